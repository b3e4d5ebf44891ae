"""Validity and next runs by cronsim, which follows Debian's cron."""

# mypy: disable-error-code="import-not-found,import-untyped"
from random import Random

import schedules
import table
from cronsim import CronSim, CronSimError
from schedules import DAY, WEEKDAY

SPECIALS = [
    (DAY, "L"),
    (DAY, "1,L"),
    *((WEEKDAY, text) for text in ["7", "5-7", "0-7", "*/7", "5L", "7L", "1#1", "fri#5", "1#2,3"]),
]


def row(random: Random) -> table.Row | None:
    texts, start = schedules.timed(random, oddness=0.4, specials=SPECIALS)
    line = schedules.spaced(random, texts)
    if len(line.split()) > 5:
        return None  # cronsim reads seconds, where cron reads a command.
    if str(start.tzinfo) == "Australia/Lord_Howe" and any(word.startswith("*") for word in line.split()[:2]):
        return None  # cronsim moves these on by whole hours, and so jumps over runs at a half-hour change.
    try:
        runs = CronSim(line, start)
    except CronSimError:
        return [line, None]
    return table.runs_row(line, start, runs)


table.write(4_000, row)
