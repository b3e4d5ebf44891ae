"""Validity and next runs of APScheduler's CronTrigger, by keywords and by from_crontab."""

# mypy: disable-error-code="import-not-found,import-untyped"
from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from typing import Any

import schedules
import table
from apscheduler.triggers.cron import CronTrigger
from schedules import DAY

KEYWORDS = ["minute", "hour", "day", "month", "day_of_week"]
SPECIALS = [(DAY, text) for text in ["last", "1,last", "1st mon", "last fri", "5th sun, 15", "2nd tue,4th tue"]]


def runs(trigger: Any, start: datetime) -> Iterator[datetime]:
    run = trigger.get_next_fire_time(None, start + timedelta(microseconds=1))
    while run is not None:
        yield run
        run = trigger.get_next_fire_time(run, run)


def keywords(random: Random, texts: list[str]) -> dict[str, object]:
    """Leaves out most of what is `*`, so that the defaults come into play."""
    given: dict[str, object] = {
        keyword: int(text) if text.isascii() and text.isdigit() and len(text) < 9 else text
        for keyword, text in zip(KEYWORDS, texts, strict=True)
        if random.random() < (0.2 if text == "*" else 0.8)
    }
    if random.random() < 0.15:
        given["second"] = random.choice([0, 60, None, [1, 2], 1.0, schedules.ordinary(random, schedules.MINUTE)])
    return given


def row(random: Random) -> table.Row:
    texts, start = schedules.timed(random, oddness=0.4, specials=SPECIALS)
    schedule = schedules.spaced(random, texts) if random.random() < 0.5 else keywords(random, texts)
    try:
        if isinstance(schedule, str):
            trigger = CronTrigger.from_crontab(schedule, timezone=start.tzinfo)
        else:
            trigger = CronTrigger(**schedule, timezone=start.tzinfo)
    except ValueError:
        return [schedule, None]
    return table.runs_row(schedule, start, runs(trigger, start))


table.write(5_000, row)
