"""Whether Celery's crontab raises, and each field's values."""

# mypy: disable-error-code="import-not-found,import-untyped"
from random import Random

import schedules
import table
from celery import VERSION
from celery.schedules import ParseException, crontab


def non_string(random: Random, field: schedules.Field) -> object:
    def number() -> int:
        return random.randint(field.first - 1, field.last + 1)

    numbers = [number() for _ in range(random.randint(1, 4))]
    return random.choice([number(), number(), numbers, numbers, None, 5.0, ["1"], [1, "mon"], [[1]], 10**12])


def row(random: Random) -> table.Row:
    texts = schedules.fields(random, oddness=0.6)
    values: list[object] = list(texts)
    if random.random() < 0.15:
        index = random.randrange(5)
        values[index] = non_string(random, schedules.FIELDS[index])
    line = schedules.spaced(random, texts) if VERSION >= (5, 5) and random.random() < 0.1 else None
    minute, hour, day, month, weekday = values
    schedule = values if line is None else line
    try:
        if line is None:
            read = crontab(minute=minute, hour=hour, day_of_month=day, month_of_year=month, day_of_week=weekday)
        else:
            read = crontab.from_string(line)
    except (ValueError, TypeError, ParseException):
        return [schedule, None]
    return [schedule, table.masks([read.minute, read.hour, read.day_of_month, read.month_of_year, read.day_of_week])]


table.write(20_000 if VERSION >= (5, 5) else 6_000, row)
