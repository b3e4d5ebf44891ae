"""The runs that Airflow's own timetables create for a DAG that is switched on at some moment.

A row is [settings, zone, switched on, the first runs, the number created at once, the runs after those].
"""

# mypy: disable-error-code="import-not-found,import-untyped"
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice, pairwise
from random import Random
from typing import Any

import pendulum
import schedules
import table
import time_machine
from airflow.timetables.base import TimeRestriction
from airflow.timetables.interval import CronDataIntervalTimetable, DeltaDataIntervalTimetable
from airflow.timetables.trigger import CronTriggerTimetable, DeltaTriggerTimetable
from croniter import croniter

LONGEST_BACKLOG = 400
PRESETS = ["@hourly", "@daily", "@weekly", "@monthly", "@quarterly", "@yearly"]
PERIODS = [300, 5400, 3600, 6 * 3600, 86400, 3 * 86400, 7 * 86400]


def utc(seconds: int | None) -> Any:
    return None if seconds is None else pendulum.from_timestamp(seconds)


def runs(timetable: Any, restriction: Any, now: datetime) -> Iterator[datetime]:
    """Asks for each run as soon as the one before has been created, as the scheduler does."""
    interval, seconds = None, now.timestamp()
    while True:
        with time_machine.travel(seconds, tick=False):
            info = timetable.next_dagrun_info(last_automated_data_interval=interval, restriction=restriction)
        if info is None:
            return
        interval, seconds = info.data_interval, max(seconds, info.run_after.timestamp())
        yield info.run_after


def keeps_its_own_steps(timetable: Any, created: list[datetime]) -> bool:
    """Across a clock change, Airflow 2's steps forward and back can disagree. It then loses or repeats a run."""
    return all(timetable._get_next(earlier) == later for earlier, later in pairwise(created))


def row(random: Random) -> table.Row | None:
    texts, now = schedules.timed(random)
    line = random.choice(PRESETS) if random.random() < 0.15 else " ".join(texts)
    if line not in PRESETS and not croniter.is_valid(line, strict=True):
        return None
    period = random.choice(PERIODS) if random.random() < 0.25 else None
    data_interval, catchup = random.random() < 0.5, random.random() < 0.5
    reach = random.choice([3600, 86400, 10 * 86400, 400 * 86400])
    start = int(now.timestamp()) + random.randint(-reach, reach // 4)
    start -= start % random.choice([1, 3600, 86400])
    end = start + random.randint(-reach // 10, 2 * reach) if random.random() < 0.2 else None
    earliest = start if random.random() < 0.85 else None

    if period is None:
        timetable = (CronDataIntervalTimetable if data_interval else CronTriggerTimetable)(
            line, timezone=str(now.tzinfo)
        )
    else:
        timetable = (DeltaDataIntervalTimetable if data_interval else DeltaTriggerTimetable)(timedelta(seconds=period))
    created = runs(timetable, TimeRestriction(utc(earliest), utc(end), catchup), now)
    backlog, upcoming = [], []
    for run in created:
        if run.timestamp() > now.timestamp():
            upcoming = [run, *islice(created, 5)]
            break
        backlog.append(run)
        if len(backlog) > LONGEST_BACKLOG:
            return None
    if period is None and not keeps_its_own_steps(timetable, backlog + upcoming):
        return None
    settings = [period or line, data_interval, catchup, earliest, end]
    first = table.waits(now, backlog + upcoming, 3)
    return [settings, str(now.tzinfo), int(now.timestamp()), first, len(backlog), table.waits(now, upcoming)]


def sound_row(random: Random) -> table.Row | None:
    try:
        return row(random)
    except AssertionError:
        return None  # Near a clock change, Airflow 2 can find its next run to be in the past, and gives up.


table.write(2_000, sound_row)
