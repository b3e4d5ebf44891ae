"""Writes a table: one JSON row a line, from a generator seeded with the table's name.

A schedule is a cron line, a list of the five fields in cron's order, or a dict of a call's keywords.

    fields table   [schedule, the five fields' values, or null if the library raises]
    runs table     [schedule, null] if it raises; else [schedule, zone, start, waits]

Times are Unix seconds. Each wait is the seconds since the run before, or since the start. No waits means never.
"""

import json
import sys
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import islice, pairwise
from pathlib import Path
from random import Random

from schedules import FIELDS

RUNS = 10
Row = list[object]


def write(count: int, make_row: Callable[[Random], Row | None]) -> None:
    """Write `count` rows with different schedules or starts. `make_row` may pass by returning None."""
    _, name, path = sys.argv
    random = Random(name)
    lines: dict[str, None] = {}
    while len(lines) < count:
        if (row := make_row(random)) is not None:
            lines[json.dumps(row, separators=(",", ":"))] = None
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="ascii")


def masks(fields: Iterable[Iterable[int]]) -> str:
    """Each field's values as the bits of a hexadecimal number, or `*` for all of them."""
    sets = [(set(values), field) for values, field in zip(fields, FIELDS, strict=True)]
    return " ".join(
        "*" if values == set(range(field.first, field.last + 1)) else f"{sum(1 << value for value in values):x}"
        for values, field in sets
    )


def waits(start: datetime, runs: Iterable[datetime], count: int = RUNS) -> list[int]:
    moments = [int(moment.timestamp()) for moment in [start, *islice(runs, count)]]
    return [later - earlier for earlier, later in pairwise(moments)]


def runs_row(schedule: object, start: datetime, runs: Iterable[datetime]) -> Row:
    return [schedule, str(start.tzinfo), int(start.timestamp()), waits(start, runs)]
