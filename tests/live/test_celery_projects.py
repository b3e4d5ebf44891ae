"""A faulty project gets the finding and shows its effect under the real beat. The corrected one has neither."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from conftest import ROOT

PULL, PUSH = "shop.tasks.pull", "shop.tasks.push"
NEW, OLD = "5.7.0", "5.6.3"
DJANGO = ("django-celery-beat==2.9.0", "Django>=5.2,<5.3")


@dataclass
class Outcome:
    findings: list
    sent: list
    crash: str | None
    flooded: bool
    handled: list
    log: str

    @property
    def tasks(self):
        assert self.crash is None, self.log
        return {message["task"] for message in self.sent}

    def times(self, task):
        return [message["at"] for message in self.sent if message["task"] == task]

    def assert_says(self, rule, claim):
        assert [(it["rule"], claim in it["message"]) for it in self.findings] == [(rule, True)], self.findings

    def assert_healthy(self, *tasks):
        assert (self.findings, self.tasks, self.flooded) == ([], set(tasks), False), self.log

    def assert_crashed_at_start(self):
        assert self.crash and not self.sent, self.log


def table(**entries):
    return "{" + ", ".join(f"{name!r}: {entry}" for name, entry in entries.items()) + "}"


def entry(task=PULL, schedule=600, more=""):
    return f"{{'task': {task!r}, 'schedule': {schedule}, {more}}}"


PULLS, PUSHES = table(pull=entry(PULL)), table(push=entry(PUSH))


@pytest.fixture(scope="session")
def empty_database(python_with, tmp_path_factory):
    folder = shutil.copytree(ROOT / "fixtures/live/django", tmp_path_factory.mktemp("migrated") / "project")
    python = python_with(f"celery=={NEW}", "time-machine", *DJANGO)
    subprocess.run([python, "-m", "django", "migrate", "--settings=shop.settings"], cwd=folder, check=True)
    return folder / "db.sqlite3"


@pytest.fixture
def observe(cronlint, python_with, tmp_path_factory, request):
    """Adds lines to the modules of a project in fixtures/live/, then checks it and runs it."""

    def run(*, base="plain", version=NEW, work=False, **modules):
        folder = shutil.copytree(ROOT / "fixtures/live" / base, tmp_path_factory.mktemp(base) / "project")
        for name, lines in modules.items():
            with (folder / "shop" / f"{name}.py").open("a") as module:
                module.write(f"\n{lines}\n")
        requirements, environment = [f"celery=={version}", "time-machine"], dict(os.environ)
        if base == "django":
            requirements += DJANGO
            environment["DJANGO_SETTINGS_MODULE"] = "shop.settings"
            shutil.copy(request.getfixturevalue("empty_database"), folder)
        (folder / "requirements.txt").write_text("\n".join(requirements))
        findings = json.loads(cronlint("--output-format=json", cwd=folder).stdout)["findings"]

        script, report = Path(__file__).parent / "oracle" / "celery_beat.py", folder / "report.json"
        command = [python_with(*requirements), script, "shop.celery", report, *(["--work"] if work else [])]
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120, check=False
        )
        assert done.returncode == 0, done.stderr
        return Outcome(findings, **json.loads(report.read_text()), log=done.stdout + done.stderr)

    return run


def on_conf(entries):
    return f"app.conf.beat_schedule = {entries}"


UNKNOWN_TASKS = {
    "defines no such function": ("shop.tasks.pul", {}, PULL),
    "is not a task": ("shop.tasks.plain", {"tasks": "def plain(): ..."}, PULL),
    "under its `name=`": ("shop.tasks.named", {"tasks": "@app.task(name='other')\ndef named(): ..."}, "other"),
    "not one that imports it": ("shop.api.pull", {"api": "from shop.tasks import pull"}, PULL),
    "no such module": ("shop.jobs.pull", {}, PULL),
    "placeholder": ("<app>.tasks.pull", {}, PULL),
}


@pytest.mark.parametrize("cause", UNKNOWN_TASKS)
def test_unknown_task(observe, cause):
    wrong, modules, right = UNKNOWN_TASKS[cause]
    faulty = observe(celery=on_conf(table(job=entry(wrong))), work=True, **modules)
    faulty.assert_says("unknown-task", f"beat sends `{wrong}`, and the worker discards it")
    faulty.assert_says("unknown-task", cause)
    assert (faulty.tasks, set(faulty.handled)) == ({wrong}, {"discarded"})

    corrected = observe(celery=on_conf(table(job=entry(right))), work=True, **modules)
    corrected.assert_healthy(right)
    assert set(corrected.handled) == {"ran"}


def handler(*calls, signal="on_after_finalize"):
    body = "".join(f"    sender.add_periodic_task({call})\n" for call in calls)
    return f"@app.{signal}.connect\ndef add_jobs(sender, **kwargs):\n{body}"


OVERWRITES = {
    "key": ("celery", on_conf(f"{{'a': {entry(PULL)}, %r: {entry(PUSH)}}}"), "a", "b"),
    "assignment": ("celery", f"{on_conf(PULLS)}\napp.conf.beat_schedule%s({PUSHES})", " = ", ".update"),
    "update": ("celery", f"{on_conf(PULLS)}\napp.conf.%s{PUSHES})", "update(beat_schedule=", "beat_schedule.update("),
    "name": ("tasks", handler("600, pull.s(), name='a'", "600, push.s(), name=%r"), "a", "b"),
}


@pytest.mark.parametrize("kind", OVERWRITES)
def test_overwritten_entry(observe, kind):
    module, code, wrong, right = OVERWRITES[kind]
    faulty = observe(**{module: code % wrong})
    faulty.assert_says("overwritten-entry", "never run")
    assert faulty.tasks == {PUSH}
    observe(**{module: code % right}).assert_healthy(PULL, PUSH)


def test_overwritten_signature(observe):
    code = handler("crontab(minute=0), pull.s()", "crontab(minute=30), pull.s()%s")
    faulty, corrected = observe(tasks=code % ""), observe(tasks=code % ", name='again'")
    faulty.assert_says("overwritten-entry", "never runs")
    corrected.assert_healthy(PULL)
    assert (faulty.times(PULL), corrected.times(PULL)) == (["09:30"], ["09:00", "09:30"])


UNLOADABLE = {
    "no key `arg`": entry(more="'arg': [1]"),
    "no key `shedule`": entry().replace("schedule", "shedule"),
    "no `schedule`": f"{{'task': {PULL!r}}}",
    "a string is not a schedule": entry(schedule="'*/10 * * * *'"),
    "a list is not a schedule": entry(schedule="[0, 30]"),
    "`crontab` is not called": entry(schedule="crontab"),
    "a tuple of the schedule": entry(schedule="(crontab(minute=0),)"),
    "a tuple of the entry": f"({entry()},)",
}
CRASHING = UNLOADABLE | {
    "no key `queue`": entry(more="'queue': 'slow'"),
    "no key `enabled`": entry(more="'enabled': True"),
    "`args` is a number": entry(more="'args': (5)"),
}


def beside_a_sound_entry(observe, code, base="plain", **options):
    return observe(base=base, celery=on_conf(table(pull=code, push=entry(PUSH))), **options)


@pytest.mark.parametrize("base", ["plain", "django"])
def test_well_formed_entry(observe, base):
    code = entry(schedule="crontab(minute='*/10')", more="'args': ('abc',), 'options': {'queue': 'slow'}")
    corrected = beside_a_sound_entry(observe, code, base)
    corrected.assert_healthy(PULL, PUSH)
    assert all(message["args"] == ["abc"] for message in corrected.sent if message["task"] == PULL)


@pytest.mark.parametrize("cause", CRASHING)
def test_malformed_entry_crashes_beat(observe, cause):
    faulty = beside_a_sound_entry(observe, CRASHING[cause])
    faulty.assert_says("malformed-entry", cause)
    faulty.assert_says("malformed-entry", "beat crashes at start")
    faulty.assert_crashed_at_start()


@pytest.mark.parametrize("cause", UNLOADABLE)
def test_malformed_entry_is_skipped_by_the_database(observe, cause):
    faulty = beside_a_sound_entry(observe, UNLOADABLE[cause], "django")
    faulty.assert_says("malformed-entry", cause)
    faulty.assert_says("malformed-entry", "django-celery-beat skips this entry")
    assert faulty.tasks == {PUSH}


def test_schedule_in_a_tuple(observe):
    faulty = observe(celery=on_conf(f"{PULLS},"))
    faulty.assert_says("malformed-entry", "beat crashes at start")
    faulty.assert_crashed_at_start()


def test_entry_without_a_task(observe):
    faulty = observe(celery=on_conf(table(pull="{'schedule': 600}")))
    faulty.assert_says("malformed-entry", "a message that no worker can run")
    assert faulty.tasks == {None}


@pytest.mark.parametrize("wrong", ["pull", "pull.s()"])
def test_object_as_the_task(observe, wrong):
    code = on_conf(table(pull="{'task': %s, 'schedule': 600}"))
    faulty = observe(tasks=code % wrong, work=True)
    faulty.assert_says("malformed-entry", "this never runs")
    assert "ran" not in faulty.handled
    corrected = observe(tasks=code % "pull.name", work=True)
    corrected.assert_healthy(PULL)
    assert set(corrected.handled) == {"ran"}


def test_string_as_the_arguments(observe):
    faulty = observe(celery=on_conf(table(pull=entry(more="'args': ('abc')"))))
    faulty.assert_says("malformed-entry", "each character as an argument")
    assert faulty.sent[0]["args"] == ["a", "b", "c"]


def load_settings(namespace):
    return "app.config_from_object('shop.settings'" + (f", namespace={namespace!r})" if namespace else ")")


SETTING_NAMES = [
    # The name, and the versions that read it without a namespace and with one.
    ("beat_schedule", [OLD, NEW], [OLD, NEW]),
    ("CELERY_BEAT_SCHEDULE", [], [OLD, NEW]),
    ("CELERYBEAT_SCHEDULE", [OLD, NEW], [NEW]),
    ("BEAT_SCHEDULE", [], []),
    ("celery_beat_schedule", [], []),
    ("CELERY_CELERYBEAT_SCHEDULE", [], []),
    ("CELERY_BEAT_SCHEDULES", [], []),
]


@pytest.mark.parametrize("version", [OLD, NEW])
@pytest.mark.parametrize("namespace", [None, "CELERY"])
@pytest.mark.parametrize(("name", "plain", "namespaced"), SETTING_NAMES, ids=[row[0] for row in SETTING_NAMES])
def test_setting_name(observe, name, plain, namespaced, namespace, version):
    outcome = observe(version=version, celery=load_settings(namespace), settings=f"{name} = {PULLS}")
    if version in (namespaced if namespace else plain):
        outcome.assert_healthy(PULL)
    else:
        outcome.assert_says("ignored-setting", "none of these entries runs")
        assert outcome.tasks == set()


@pytest.mark.parametrize("version", [OLD, NEW])
@pytest.mark.parametrize(
    ("namespace", "name"), [(None, "beat_schedule"), ("CELERY", "CELERY_BEAT_SCHEDULE"), ("CELERY", "beat_schedule")]
)
def test_settings_against_conf(observe, namespace, name, version):
    project = {"version": version, "settings": f"{name} = {PULLS}"}
    faulty = observe(celery=f"{load_settings(namespace)}\n{on_conf(PUSHES)}", **project)
    faulty.assert_says("ignored-setting", "Celery does not merge them")
    [lost] = {PULL, PUSH} - faulty.tasks
    assert faulty.findings[0]["path"] == {PULL: "shop/settings.py", PUSH: "shop/celery.py"}[lost]

    merge = f"{load_settings(namespace)}\napp.conf.beat_schedule.update({PUSHES})"
    observe(celery=merge, **project).assert_healthy(PULL, PUSH)


@pytest.mark.parametrize("version", [OLD, NEW])
def test_schedule_beside_conf(observe, version):
    faulty = observe(version=version, celery=f"app.beat_schedule = {PULLS}")
    faulty.assert_says("ignored-setting", "none of these entries runs")
    assert faulty.tasks == set()
    observe(version=version, celery=on_conf(PULLS)).assert_healthy(PULL)


LOADERS = {
    "include": "app = Celery('shop', broker='memory://', include=['shop.jobs'])",
    "imports": "app.conf.imports = ['shop.jobs']",
}


@pytest.mark.parametrize("loader", [*LOADERS, "plain", "django"])
def test_late_signal_handler(observe, loader):
    def project(signal):
        code = handler("600, pull.s()", signal=signal)
        if loader in LOADERS:
            return observe(celery=LOADERS[loader], jobs=f"from shop.tasks import app, pull\n{code}")
        # Both projects autodiscover `tasks`.
        return observe(base=loader, tasks=code)

    faulty = project("on_after_configure")
    faulty.assert_says("late-signal-handler", "never run")
    assert faulty.tasks == set()
    project("on_after_finalize").assert_healthy(PULL)


@pytest.mark.parametrize("signal", ["on_after_configure", "on_after_finalize"])
def test_error_in_a_signal_handler(observe, signal):
    schedules = {PULL: "600", PUSH: "crontab(minute=0, hour=9, day_of_week=%r)", "billing.last": "600"}
    code = handler(*(f"{when}, sender.signature({task!r})" for task, when in schedules.items()), signal=signal)
    faulty = observe(celery=code % "1-7")
    faulty.assert_says("weekday-seven", "this job and those added after it are lost")
    assert faulty.tasks == {PULL}
    observe(celery=code % "0-6").assert_healthy(*schedules)


@pytest.mark.parametrize("minutes", ["[0, 20, 40]", "(0, 20, 40)", "{0, 20, 40}", "range(0, 60, 20)"])
def test_collection_is_dropped_by_the_database(observe, minutes):
    code = entry(schedule=f"crontab(minute={minutes})")
    faulty = beside_a_sound_entry(observe, code, "django")
    faulty.assert_says("dropped-by-database", "stops within five minutes, with no log line")
    assert faulty.tasks == {PUSH}
    assert "pull" not in faulty.log
    beside_a_sound_entry(observe, code, "plain").assert_healthy(PULL, PUSH)


def test_expiry_is_dropped_by_the_database(observe):
    def project(key):
        return observe(base="django", celery=on_conf(table(pull=entry(more=f"'options': {{{key!r}: 30}}"))))

    faulty, corrected = project("expires"), project("expire_seconds")
    faulty.assert_says("dropped-by-database", "never expire")
    corrected.assert_healthy(PULL)
    assert faulty.sent[0]["expires"] is None
    assert corrected.sent[0]["expires"] is not None


def test_row_without_a_zone_runs_on_utc(observe):
    def project(arguments):
        rows = f"""
from django_celery_beat.models import CrontabSchedule, PeriodicTask
schedule = CrontabSchedule.objects.create(minute='0', {arguments})
PeriodicTask.objects.create(name='pull', task={PULL!r}, crontab=schedule)
"""
        return observe(base="django", settings="TIME_ZONE = 'Asia/Kolkata'", tasks=rows)

    faulty, corrected = project(""), project("timezone='Asia/Kolkata'")
    faulty.assert_says("dropped-by-database", "runs on UTC")
    corrected.assert_healthy(PULL)
    assert (faulty.times(PULL), corrected.times(PULL)) == (["09:00"], ["09:30"])


@pytest.mark.parametrize(
    ("base", "interval"),
    [("plain", "0"), ("plain", "timedelta(0)"), ("plain", "-5"), ("django", "0"), ("django", "0.9")],
)
def test_invalid_interval(observe, base, interval):
    faulty = observe(base=base, celery=on_conf(table(pull=entry(schedule=interval))))
    faulty.assert_says("invalid-interval", "beat sends this task nonstop")
    assert faulty.flooded
    observe(base=base, celery=on_conf(PULLS)).assert_healthy(PULL)


@pytest.mark.parametrize(
    ("wrong", "right"), [("PST", "US/Pacific"), ("UTC+3", "Etc/GMT-3"), ("europe/berlin", "Europe/Berlin")]
)
def test_invalid_timezone(observe, wrong, right):
    code = f"app.conf.timezone = %r\n{on_conf(PULLS)}"
    faulty = observe(celery=code % wrong)
    faulty.assert_says("invalid-timezone", "beat crashes at start")
    faulty.assert_crashed_at_start()
    observe(celery=code % right).assert_healthy(PULL)
