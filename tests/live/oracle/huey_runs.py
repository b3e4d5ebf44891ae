"""The minutes of the next two days that Huey's crontab accepts. Its consumer asks once a minute."""

# mypy: disable-error-code="import-not-found,import-untyped"
from datetime import datetime
from random import Random

import schedules
import table
from huey import crontab


def row(random: Random) -> table.Row | None:
    texts, start = schedules.timed(random)
    try:
        matches = crontab(*texts)
    except ValueError:
        return None  # The fields table covers what raises.
    first = int(start.timestamp()) // 60 + 1
    minutes = (datetime.fromtimestamp(minute * 60, start.tzinfo) for minute in range(first, first + 2 * 24 * 60))
    found = table.runs_row(texts, start, filter(matches, minutes))
    return found if found[-1] else None


table.write(2_000, row)
