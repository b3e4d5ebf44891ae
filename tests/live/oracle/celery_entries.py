"""Usage: celery_entries.py START FILE. What Celery makes of each schedule in the dict that ends FILE, as JSON."""

# mypy: disable-error-code="import-not-found,import-untyped"
import ast
import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

from celery.schedules import ParseException

FIELDS = ["minute", "hour", "day_of_month", "month_of_year", "day_of_week"]


def next_runs(schedule: Any, now: datetime) -> list[str]:
    runs = []
    schedule.nowfun = lambda: now
    for _ in range(3):
        now += schedule.remaining_estimate(now)
        runs.append(now.isoformat())
    return runs


def outcome(call: ast.expr, names: dict[str, Any], start: datetime) -> dict[str, Any] | None:
    """None if it raises, at once or when beat first asks for its next run."""
    try:
        schedule = eval(compile(ast.Expression(call), "call", "eval"), names)
        return {"runs": next_runs(schedule, start), **{field: sorted(getattr(schedule, field)) for field in FIELDS}}
    except (ValueError, TypeError, AttributeError, IndexError, RuntimeError, ParseException):
        return None


def main() -> None:
    start = datetime.fromisoformat(sys.argv[1])
    module: Any = ast.parse(Path(sys.argv[2]).read_text())
    # One call that raises would end the module, so each is run alone.
    entries = module.body.pop().value
    names: dict[str, Any] = {}
    exec(compile(module, "constants", "exec"), names)  # noqa: S102
    pairs = zip(entries.keys, entries.values, strict=True)
    json.dump({name.value: outcome(entry.values[-1], names, start) for name, entry in pairs}, sys.stdout)


main()
