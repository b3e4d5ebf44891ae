"""The real django-celery-beat, in a process of its own, since Django is set up only once.

Usage: beat.py COMMAND < REQUEST. The request is JSON with Django's `database` settings, and the answer is JSON too.
A row is a dict of PeriodicTask columns, whose `crontab`, `interval`, `solar` or `clocked` is a dict of columns.
"""

# mypy: disable-error-code="import-untyped"

import json
import logging
import shutil
import sys
from datetime import datetime, timedelta
from logging.handlers import BufferingHandler
from typing import Any

import django
import pymysql
import time_machine
from celery import Celery
from celery.signals import before_task_publish
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

Json = dict[str, Any]
APP = "django_celery_beat"
KINDS = ("crontab", "interval", "solar", "clocked")
# The task and args of each message, by row.
SENT: dict[str, list[Any]] = {}


def create(registry: Any, row: Json) -> None:
    """`raw` holds what only SQL could write: values by model, set after the row is saved."""
    columns = {name: value for name, value in row.items() if name != "raw"}
    made = {}
    for kind in set(KINDS) & set(row):
        made[kind] = registry.get_model(APP, f"{kind}schedule").objects.create(**row[kind])
    made["task"] = registry.get_model(APP, "periodictask").objects.create(**{**columns, **made})
    with connection.constraint_checks_disabled(), connection.cursor() as cursor:
        for kind, values in row.get("raw", {}).items():
            for column, value in values.items():
                table = made[kind]._meta.db_table
                cursor.execute(f"UPDATE {table} SET {column} = %s WHERE id = %s", [value, made[kind].id])


def fill(request: Json) -> None:
    migration = request.get("migration")
    call_command("migrate", APP, *[migration] if migration else [], verbosity=0)
    registry = MigrationLoader(connection).project_state((APP, migration)).apps if migration else apps
    for row in request["rows"]:
        create(registry, row)


def runs(request: Json) -> dict[str, list[float]]:
    """The next runs of each crontab row, by asking its schedule as beat does."""
    start, found = datetime.fromisoformat(request["from"]), {}
    with time_machine.travel(start, tick=False) as clock:
        for row in apps.get_model(APP, "periodictask").objects.exclude(crontab=None):
            schedule, last, now = row.schedule, start, start
            times: list[float] = []
            while len(times) < request["count"]:
                clock.move_to(now)
                is_due, wait = schedule.is_due(last)
                if is_due:
                    times.append(now.timestamp())
                    last = now
                # A long wait can be an hour out across a clock change. Beat never sleeps that long.
                now += timedelta(seconds=round(wait - 7200 if wait > 7200 else wait))
            found[row.name] = times
    return found


def record(headers: Json, body: Any, **_: Any) -> None:
    SENT.setdefault(headers["periodic_task_name"], []).append((headers["task"], body[0]))


def outcome(app: Celery) -> str:
    """What becomes of the row `subject` in three minutes beside the row `healthy`."""
    from django_celery_beat.schedulers import DatabaseScheduler

    SENT.clear()
    log = BufferingHandler(10_000)
    logging.getLogger().handlers = [log]
    with time_machine.travel(datetime.now().astimezone(), tick=False) as clock:
        try:
            scheduler = DatabaseScheduler(app=app)
            for _ in range(18):
                clock.shift(10)
                for _ in range(3):
                    scheduler.tick()
            scheduler.sync()
        except Exception:  # noqa: BLE001
            return "crash"
    row, messages = apps.get_model(APP, "periodictask").objects.get(name="subject"), SENT.get("subject", [])
    if len(messages) > 18:
        return "flood"
    if not messages and log.buffer:
        return "unsent" if row.enabled else "disabled"
    if "healthy" not in SENT:
        return "stall"
    if not messages:
        return "dropped" if row.enabled and "subject" not in scheduler.schedule else "idle"
    task, args = messages[0]
    return "unsent" if not task else "split" if args and not row.args.startswith("[") else "runs"


def outcomes(request: Json) -> list[str]:
    """Leaves a copy of the SQLite file for each row, as it was before beat saw it."""
    file, found = request["database"]["NAME"], []
    fill({"rows": [{"name": "healthy", "task": "shop.tasks.ping", "crontab": {}}]})
    shutil.copy(file, f"{file}.start")
    app = Celery(broker="memory://")
    app.conf.result_expires = None
    before_task_publish.connect(record)
    for index, row in enumerate(request["rows"]):
        connection.close()
        shutil.copy(f"{file}.start", file)
        create(apps, {"name": "subject", "task": "shop.tasks.ping", **row})
        shutil.copy(file, f"{file}.{index}")
        found.append(outcome(app))
    return found


def main() -> None:
    request = json.load(sys.stdin)
    pymysql.install_as_MySQLdb()
    settings.configure(DATABASES={"default": request["database"]}, INSTALLED_APPS=[APP], TIME_ZONE="Europe/Berlin")
    django.setup()
    json.dump({"fill": fill, "runs": runs, "outcomes": outcomes}[sys.argv[1]](request), sys.stdout)


if __name__ == "__main__":
    main()
