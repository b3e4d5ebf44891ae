"""Generated `crontab` calls, read by the binary and run by the real Celery."""

import json
import re
import subprocess
from datetime import datetime
from pathlib import Path
from random import Random

import pytest
from cronsim import CronSim
from oracle import schedules

START = "2027-03-09T10:17:00+00:00"
CRON_ORDER = ["minute", "hour", "day_of_month", "month_of_year", "day_of_week"]
CELERY_ORDER = ["minute", "hour", "day_of_week", "day_of_month", "month_of_year"]
CALLEES = ["crontab", "crontab", "crontab", "cron", "schedules.crontab", "celery.schedules.crontab"]
IMPORTS = """\
import celery.schedules
from celery import schedules
from celery.schedules import crontab, crontab as cron
"""
VERSIONS = ["5.7.0", "5.4.0"]


class Module:
    """Python source with an entry on each line, whose arguments are spelled in many ways."""

    def __init__(self, seed):
        self.random, self.constants, self.calls = Random(seed), [], []

    def constant(self, code):
        name = f"VALUE_{len(self.constants)}"
        self.constants.append(f"{name} = {code}")
        return name

    def spell(self, value):
        if self.random.random() < 0.6:
            return repr(value)
        code = {int: self.number, str: self.text, list: self.collection}.get(type(value), repr)(value)
        return self.constant(code) if self.random.random() < 0.4 else code

    def number(self, number):
        other = self.random.randint(1, 9)
        sums = [f"{number - other} + {other}", f"{number + other} - {other}", f"{number * other} // {other}"]
        return self.random.choice([*sums, f"{number + 100} % 100", f"int('{number}')", hex(number), str(number)])

    def text(self, text):
        digits = re.search(r"[1-9][0-9]?", text)
        if not digits:
            return repr(text)
        before, after, number = text[: digits.start()], text[digits.end() :], self.constant(digits[0])
        return self.random.choice(
            [
                f"f{before + '{' + number + '}' + after!r}",
                f"{before + '%d' + after!r} % {number}",
                f"{before + '{}' + after!r}.format({number})",
                f"{before!r} + str({number}) + {after!r}",
                f"{before!r} {digits[0] + after!r}",
                f"','.join({text.split(',')!r})",
            ]
        )

    def collection(self, values):
        items = "".join(f"{self.spell(value)}, " for value in values)
        return self.random.choice(["[%s]", "(%s)", "set([%s])", "frozenset((%s))", "{%s}" if items else "[%s]"]) % items

    def value(self, text, field):
        """Mostly the text, and otherwise a value of another type, which is now and then out of bounds."""

        def number():
            return self.random.randint(field.first - 1, field.last + 1)

        if self.random.random() < 0.85:
            return int(text) if re.fullmatch("[0-9]{1,9}", text) and self.random.random() < 0.7 else text
        numbers = [number() for _ in range(self.random.randint(1, 4))]
        span = range(min(numbers), max(numbers) + 1, self.random.randint(1, 5))
        # With no weekday, Celery searches the calendar for minutes.
        empty = None if field is schedules.WEEKDAY else []
        wrong = self.random.choice([None, 5.0, True, empty, ["1"], [1, "mon"]])
        return self.random.choices([number(), numbers, span, wrong], [4, 4, 4, 1])[0]

    def arguments(self, values):
        by_position = self.random.choice([0, 0, 0, 1, 2, 3, 4, 5])
        arguments = [self.spell(values[name]) for name in CELERY_ORDER[:by_position]]
        names = [name for name in CELERY_ORDER[by_position:] if values[name] != "*" or self.random.random() < 0.2]
        self.random.shuffle(names)
        if self.random.random() < 0.01:
            names.append(self.random.choice(["day", "month", "second", "minutes", "tz"]))
        keywords = {name: self.spell(values.get(name, 1)) for name in names}
        if self.random.random() < 0.9:
            return ", ".join(arguments + [f"{name}={code}" for name, code in keywords.items()])
        mapping = "{" + ", ".join(f"{name!r}: {code}" for name, code in keywords.items()) + "}"
        return ", ".join([*arguments, "**" + self.random.choice([str, self.constant])(mapping)])

    def add_random_calls(self, count):
        for _ in range(count):
            texts, callee = schedules.fields(self.random, oddness=0.35), self.random.choice(CALLEES)
            if self.random.random() < 0.15:
                self.calls.append(f"{callee}.from_string({self.spell(schedules.spaced(self.random, texts))})")
            else:
                values = dict(zip(CRON_ORDER, map(self.value, texts, schedules.FIELDS), strict=True))
                self.calls.append(f"{callee}({self.arguments(values)})")
        return self

    def write(self, path):
        entries = [f"    '{name}': {{'task': 'jobs.run', 'schedule': {call}}}," for name, call in enumerate(self.calls)]
        path.write_text("\n".join([IMPORTS, *self.constants, "beat_schedule = {", *entries, "}\n"]))
        return path

    def show(self, name):
        """A call, with the constants that it reads."""
        codes = [self.calls[int(name)]]
        for code in codes:
            codes.extend(self.constants[int(n)] for n in re.findall(r"VALUE_(\d+)\b(?! =)", code))
        return "; ".join(codes)


@pytest.fixture(params=VERSIONS)
def version(request):
    return request.param


@pytest.fixture
def celery(python_with, version):
    def outcomes(path):
        script = Path(__file__).parent / "oracle" / "celery_entries.py"
        return json.loads(subprocess.check_output([python_with(f"celery=={version}"), script, START, path]))

    return outcomes


@pytest.fixture
def run(cronlint, version, tmp_path):
    return lambda *arguments: cronlint(*arguments, f"--target=celery={version}", "--tz=UTC", cwd=tmp_path).stdout


def assert_none(differences):
    assert not differences, f"{len(differences)} differ:\n" + "\n".join(differences[:20])


def test_what_raises_and_the_next_runs(celery, run, version, tmp_path):
    module = Module(seed=1).add_random_calls(20_000)
    real = celery(module.write(tmp_path / "generated.py"))
    jobs = json.loads(run("list", "--output-format=json", "--count=3", f"--from={START}"))["jobs"]
    findings = json.loads(run("check", "--output-format=json"))["findings"]
    errors = [finding for finding in findings if finding["severity"] == "error"]
    faulted = {error["job"] for error in errors}
    said_to_raise = {error["job"] for error in errors if "raises" in error["message"]}

    assert [job["name"] for job in jobs] == list(real)
    assert 4_000 < sum(outcome is None for outcome in real.values()) < 12_000
    differences = []
    for job in jobs:
        name, outcome = job["name"], real[job["name"]]
        if outcome is None:
            # Before 5.7, 30 February raises only when beat asks for its next run.
            is_late = version == "5.4.0" and job["description"] == "never"
            agrees = (job["kind"] == "invalid" or is_late) and name in faulted
        else:
            agrees = job["next_runs"] == outcome["runs"] and name not in said_to_raise
        if not agrees:
            said = (job["kind"], job["description"], job["next_runs"], name in faulted)
            differences.append(f"{module.show(name)}: Celery {outcome and outcome['runs']}, cronlint {said}")
    assert_none(differences)


def test_fixes_leave_working_schedules_equal(celery, run, tmp_path):
    module = Module(seed=2).add_random_calls(4_000)
    path = module.write(tmp_path / "generated.py")
    before, original = celery(path), path.read_text()
    run("check", "--fix", "--select=all", "--output-format=concise")
    after, fixed = celery(path), path.read_text()

    rewritten = {line.split("'")[1] for line in set(fixed.splitlines()) - set(original.splitlines()) if "task" in line}
    assert sum(before[name] is not None for name in rewritten) > 400
    assert list(after) == list(before)
    assert_none([module.show(name) for name, outcome in before.items() if outcome not in (None, after[name])])
    run("check", "--fix", "--select=all", "--output-format=concise")
    assert path.read_text() == fixed


def test_weekday_seven_is_fixed_to_the_days_of_cron(celery, run, version, tmp_path):
    ranges = [f"{first}-7{step}" for first in range(7) for step in ("", "/2", "/3")]
    texts = ["7", "07", "0,7", "7,1", "6,7", "mon,7", "1-3,7", "fri-7", "2,5-7", *ranges]
    spellings = [(text, repr(text)) for text in texts] + [("7", "7"), ("6,7", "[6, 7]"), ("1,7", "(1, 7)")]
    module, expected = Module(seed=3), []
    for text, code in spellings:
        calls = [
            f"crontab(minute=5, hour=4, day_of_week={code})",
            f"crontab(5, 4, day_of_week={code})",
            *([f"crontab.from_string('5 4 * * {text}')"] if version != "5.4.0" else []),
        ]
        cron = CronSim(f"5 4 * * {text}", datetime.fromisoformat(START))
        module.calls += calls
        expected += [([5], [4], sorted({day % 7 for day in cron.weekdays}))] * len(calls)
    path = module.write(tmp_path / "generated.py")
    assert not any(celery(path).values())

    run("check", "--fix")
    fixed = {name: it and (it["minute"], it["hour"], it["day_of_week"]) for name, it in celery(path).items()}
    assert_none([f"{module.show(name)}: {days}" for name, days in fixed.items() if days != expected[int(name)]])
