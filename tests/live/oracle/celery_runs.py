"""When Celery's real scheduler sends a task, under a faked clock."""

# mypy: disable-error-code="import-not-found,import-untyped"
from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from math import ceil
from random import Random
from typing import Any

import schedules
import table
import time_machine
from celery import Celery
from celery.beat import Scheduler
from celery.schedules import crontab

# Long enough to jump, and too short to hold two clock changes.
LONGEST_SLEEP = timedelta(days=60).total_seconds()


@cache
def app_in(zone: str) -> Any:
    app = Celery(broker="memory://", set_as_current=False)
    app.conf.timezone = zone
    return app


def wake(now: datetime, seconds: int, zone: tzinfo | None) -> datetime:
    """The end of a sleep. Beat really wakes every five minutes, which matters only at a clock change."""

    def changed(after: int) -> bool:
        return (now + timedelta(seconds=after)).astimezone(zone).utcoffset() != now.astimezone(zone).utcoffset()

    return now + timedelta(seconds=bisect_left(range(seconds), True, key=changed) if changed(seconds) else seconds)


def runs(schedule: Any, start: datetime, clock: Any) -> Iterator[datetime]:
    now = start.astimezone(UTC)
    sent: list[datetime] = []
    scheduler = Scheduler(app_in(str(start.tzinfo)), max_interval=LONGEST_SLEEP, lazy=True)
    scheduler.producer = None
    scheduler.apply_entry = lambda *_, **__: sent.append(now)
    scheduler.add(name="job", task="job", schedule=schedule)
    while True:
        now = wake(now, ceil(scheduler.tick()), start.tzinfo)
        clock.move_to(now.timestamp())
        if sent:
            yield sent.pop()


def row(random: Random) -> table.Row | None:
    texts, start = schedules.timed(random)
    minute, hour, day, month, weekday = texts
    with time_machine.travel(start.timestamp(), tick=False) as clock:
        try:
            schedule = crontab(minute, hour, weekday, day, month, app=app_in(str(start.tzinfo)))
            schedule.is_due(start)
        except (ValueError, RuntimeError):
            return None  # The fields table covers what raises.
        return table.runs_row(texts, start, runs(schedule, start, clock))


table.write(3_000, row)
