"""Whether Huey's crontab raises, and each field's values."""

# mypy: disable-error-code="import-not-found,import-untyped"
from inspect import getclosurevars
from random import Random

import schedules
import table
from huey import crontab


def row(random: Random) -> table.Row:
    values: list[object] = list(schedules.fields(random, oddness=0.5))
    if random.random() < 0.1:
        values[random.randrange(5)] = random.choice([random.randint(-1, 60), 7, [1, 2], None, 1.0])
    try:
        matches = crontab(*values)
    except (ValueError, AttributeError):
        return [values, None]
    month, day, weekday, hour, minute = getclosurevars(matches).nonlocals["cron_settings"]
    return [values, table.masks([minute, hour, day, month, [number % 7 for number in weekday]])]


table.write(4_000, row)
