"""What `convert` writes, under the real Celery; and what `explain` says of Debian's cron, against its `crontab`."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from heapq import merge
from itertools import islice, takewhile
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

import pytest
from celery import Celery
from celery.beat import Scheduler
from celery.schedules import crontab
from cronsim import CronSim, CronSimError

sys.path.insert(0, str(Path(__file__).parent / "oracle"))
import schedules

LINES = 3_000
RUNS = 25
# Clock changes are left to the oracle tables: there the schedulers differ, whatever is written.
ZONES = ["UTC", "Asia/Kathmandu"]
SPECIALS = [(schedules.WEEKDAY, text) for text in ["7", "5-7", "0-7", "*/2", "1#1", "fri#5", "2/2"]]
SPECIALS += [(schedules.MINUTE, text) for text in ["0-59", "5/15"]]


def random_lines():
    random = Random(1)
    while True:
        fields = schedules.fields(random, specials=SPECIALS)
        if random.random() < 0.3:
            fields[2], fields[4] = (schedules.ordinary(random, field) for field in (schedules.DAY, schedules.WEEKDAY))
        line, start = " ".join(fields), schedules.moment(random, ZoneInfo(random.choice(ZONES)))
        try:
            if runs := list(islice(CronSim(line, start), RUNS)):
                yield line, start, runs
        except CronSimError:
            continue


@pytest.fixture(scope="module")
def converted(cronlint):
    def convert(case):
        line, start, _ = case
        flags = ["--task", "shop.tasks.report", "--tz", start.tzinfo, "--output-format", "json"]
        return (*case, json.loads(cronlint("convert", line, *flags, status=(0,)).stdout))

    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(convert, islice(random_lines(), LINES)))


def load(code):
    app = Celery(broker="memory://", set_as_current=False)
    exec(code, {"app": app})  # noqa: S102
    scheduler = Scheduler(app, lazy=True)
    scheduler.merge_inplace(app.conf.beat_schedule)
    return scheduler.schedule


def fires(schedule, last):
    """Sleeps for as long as Celery says, and insists that the task is then due."""
    now = last
    schedule.nowfun = lambda: now
    while True:
        now += timedelta(seconds=round(schedule.is_due(last).next))
        assert schedule.is_due(last).is_due
        yield (last := now)


def test_the_calls_fire_at_cronsims_times_each_once(converted):
    for line, start, expected, result in converted:
        calls = [entry.schedule for _, entry in sorted(load(result["code"]).items())]
        assert calls == [eval(call, {"crontab": crontab}) for call in result["expressions"]], line
        assert {str(call.tz) for call in calls} == {str(start.tzinfo)}, line
        fired = merge(*(fires(call, start) for call in calls))
        assert list(takewhile(lambda run, end=expected[-1]: run <= end, fired)) == expected, line
    assert Counter(len(result["expressions"]) for *_, result in converted)[2] > LINES / 10


def test_the_block_raises_no_finding_that_the_line_does_not(cronlint, converted, tmp_path):
    for number, (*_, result) in enumerate(converted):
        (tmp_path / f"{number}.py").write_text("from celery import Celery\napp = Celery()\n" + result["code"])
    report = json.loads(cronlint("check", "--output-format", "json", cwd=tmp_path).stdout)
    assert report["summary"]["jobs"] == sum(len(result["expressions"]) for *_, result in converted)
    for finding in report["findings"]:
        line, *_, result = converted[int(Path(finding["path"]).stem)]
        assert finding["rule"] in {own["rule"] for own in result["findings"]}, (line, finding)


@pytest.mark.parametrize(
    "text", ["it's", 'a"""b\\', "x\nimport sys; sys.exit(1)", "\r\x0c\x1b\u2028é🎉", "coding: rot13"]
)
def test_the_users_text_stays_text(cronlint, text):
    code = cronlint("convert", f"0 0 * * * run {text}", "--task", text, "--name", text, status=(0,)).stdout
    assert {name: entry.task for name, entry in load(code.encode()).items()} == {text: text}
    compile(cronlint("convert", f"0 0 * * * run {text}", status=(0,)).stdout.encode(), "code", "eval")


@pytest.mark.parametrize(
    "line",
    ["5/15 * * * *", "0 0 L * *", "0 0 * * 5L", "0 0 1,L * *", "0 0 * * 1#2", "5-59/15 * * jan 7", "0\xa00 * * *"],
)
def test_explain_says_what_debian_refuses(cronlint, line, tmp_path):
    if not shutil.which("crontab"):
        subprocess.run(["apt-get", "update", "--quiet"], check=True)
        subprocess.run(["apt-get", "install", "--yes", "--no-install-recommends", "cron"], check=True)
    (tmp_path / "table").write_text(f"{line} true\n")
    # With -n, it checks the file and installs nothing.
    refused = subprocess.run(["crontab", "-n", "table"], cwd=tmp_path, check=False).returncode != 0
    start = datetime(2027, 1, 1, tzinfo=UTC)
    result = json.loads(cronlint("explain", line, "--from", start.isoformat(), "--output-format", "json").stdout)
    assert any("cron refuses" in note for note in result["notes"]) == refused
    assert result["next_runs"] == [run.isoformat() for run in islice(CronSim(line, start), 5)]
