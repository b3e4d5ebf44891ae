"""Makes a large django-celery-beat SQLite file, with the standard library alone. Usage: large.py FILE [ROWS]"""

import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

SCHEMA = Path(__file__).resolve().parents[3] / "fixtures/database/schema.sql"
ZONES = ["UTC", "UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata"]
PERIODS = ["days", "hours", "minutes", "seconds"]


def make_database(path: Path, rows: int = 100_000) -> None:
    """Four rows in five have a crontab of their own, and one such crontab in a hundred has weekday 7."""
    pick = random.Random(0)
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(SCHEMA.read_text())

        def insert(table: str, **columns: object) -> int | None:
            names, marks = ", ".join(columns), ", ".join("?" * len(columns))
            statement = f"INSERT INTO django_celery_beat_{table} ({names}) VALUES ({marks})"
            return database.execute(statement, list(columns.values())).lastrowid

        for index in range(rows):
            crontab = interval = None
            if index % 5:
                crontab = insert(
                    "crontabschedule",
                    minute=pick.randrange(60),
                    hour=pick.choice([pick.randrange(24), pick.randrange(24), "*/6", "9-17"]),
                    day_of_week="7" if pick.random() < 0.01 else pick.choice(["*", "*", "1-5", pick.randrange(7)]),
                    day_of_month="*",
                    month_of_year="*",
                    timezone=pick.choice(ZONES),
                )
            else:
                interval = insert("intervalschedule", every=pick.randint(1, 60), period=pick.choice(PERIODS))
            insert(
                "periodictask",
                name=f"customer-{index}",
                task=f"shop.tasks.task_{index % 200}",
                crontab_id=crontab,
                interval_id=interval,
                args=f"[{index}]",
                kwargs="{}",
                headers="{}",
                enabled=pick.random() < 0.9,
                one_off=False,
                total_run_count=0,
                date_changed="2026-01-01 00:00:00",
                description="",
            )


if __name__ == "__main__":
    make_database(Path(sys.argv[1]), *map(int, sys.argv[2:]))
