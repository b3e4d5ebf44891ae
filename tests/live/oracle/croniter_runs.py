"""Validity and next runs by croniter, in UTC: Airflow gives it wall-clock times and handles zones itself."""

# mypy: disable-error-code="import-not-found,import-untyped"
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

import schedules
import table
from croniter import CroniterBadCronError, CroniterBadDateError, croniter
from schedules import DAY, WEEKDAY

SPECIALS = [
    *((DAY, text) for text in ["L", "1,L", "25-L", "?", "*/1", "1-31", "1-7", "15W"]),
    *(
        (WEEKDAY, text)
        for text in [
            "7",
            "5-7",
            "0-7",
            "0-6",
            "?",
            "L5",
            "L7",
            "1#1",
            "fri#5",
            "1#2,3#4",
            "1#2,3",
            "mon-wed#2",
            "1#1,L5",
            "*,1#2",
        ]
    ),
]
PRESETS = [
    "@hourly",
    "@daily",
    "@Daily",
    "@midnight",
    "@weekly",
    "@monthly",
    "@yearly",
    "@annually",
    "@reboot",
    "daily",
    "None",
]


def runs(schedule: Any) -> Iterator[datetime]:
    with suppress(CroniterBadDateError):
        while True:
            yield schedule.get_next(datetime)


def row(random: Random) -> table.Row:
    texts = schedules.fields(random, oddness=0.4, specials=SPECIALS)
    if random.random() < 0.15:
        texts.append(random.choice(["*", "?", schedules.ordinary(random, schedules.MINUTE)]))
        texts += random.choice([[], [], [], ["*"], ["2030"], ["12"]])
    line = random.choice(PRESETS) if random.random() < 0.005 else schedules.spaced(random, texts)
    start = schedules.moment(random, ZoneInfo("UTC"))
    try:
        schedule = croniter(line, start)
    except CroniterBadCronError:
        return [line, None]
    return table.runs_row(line, start, runs(schedule))


table.write(4_000, row)
