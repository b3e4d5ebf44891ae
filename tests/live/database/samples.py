"""The rows that the tests store, in the form that beat.py takes."""

import random
from typing import Any

Row = dict[str, Any]
MINUTELY: Row = {"crontab": {}}
ZONES = ["UTC", "America/New_York", "Europe/Berlin", "Asia/Kolkata", "Australia/Lord_Howe"]
NAMES = ['"""\nraise SystemExit(9) #', "it's \\ a {name} \\", "'\"", "naïve 🎉 \u202e\u2028\x1b[2J\r", '"quoted"']


def working(count: int) -> list[Row]:
    """Rows that Celery runs, in the spellings that Kailash refuses or reads otherwise, too."""
    pick = random.Random(7)

    def field(first: int, last: int, *special: str) -> str:
        a, b, step = pick.randint(first, last), pick.randint(first, last), pick.randint(1, last + 2)
        return pick.choice(["*", f"{a}", f"{a},{b}", f"{a}-{b}", f"{a}-{b}/{step}", f"*/{step}", *special])

    def schedule(index: int) -> Row:
        if index % 6 == 0:
            period = ["days", "hours", "minutes", "seconds", "microseconds"][index // 6 % 5]
            return {"interval": {"every": pick.randint(1, 90) * (25_000 if period[2] == "c" else 1), "period": period}}
        crontab: Row = {
            "minute": field(0, 59, "1, 2"),
            "hour": field(0, 23),
            "day_of_week": field(0, 6, "*", "monday", "fri-mon", "sun-thu", "mon-fri/2", "mon-5", "SAT,sun"),
            "day_of_month": field(1, 28, "*", "*", "*", "15,31"),
            "month_of_year": field(1, 12, "*", "*", "*", "nov-feb", "jan-dec/3"),
            "timezone": pick.choice(ZONES),
        }
        return {"crontab": crontab}

    names = NAMES + [f"{pick.choice('aBé_')}-{index}" for index in range(count - len(NAMES))]
    return [
        {"name": name, "task": f"shop.tasks.t{index}", "enabled": index % 7 != 6, **schedule(index)}
        for index, name in enumerate(names)
    ]


BY_NAME: dict[str, Row] = {
    "solar": {"solar": {"event": "sunset", "latitude": "52.5", "longitude": "-13.4"}},
    "clocked": {"clocked": {"clocked_time": "2031-05-06T07:08:09+02:00"}, "one_off": True},
    "one-off": {**MINUTELY, "one_off": True},
    "expired": {**MINUTELY, "expires": "2020-01-01T00:00:00.250000+00:00"},
    "later": {**MINUTELY, "start_time": "2090-06-01T12:00:00+02:00", "expires": "9999-12-31T00:00:00+00:00"},
    "seven": {"crontab": {"day_of_week": "7"}},
    "python-args": {**MINUTELY, "args": "['a']"},
    "routed": {
        **MINUTELY,
        "args": '[12345678901234567890123, "é\\n"]',
        "kwargs": '{"z": null, "a": true}',
        "queue": "slow",
        "priority": 3,
        "expire_seconds": 60,
        "headers": '{"a": 1}',
    },
}
SPECIAL = [{"name": name, "task": "shop.tasks.ping", **columns} for name, columns in BY_NAME.items()]


def faulty() -> list[Row]:
    """Rows that beat may not take, and some that only look so."""
    fields = [
        "7",
        "1-7",
        "",
        "1,",
        "-1",
        "*/",
        "1-2/",
        "*/ 5",
        "*/-5",
        "5/15",
        "*/0",
        "99,",
        ",99",
        "a-b/",
        "1/",
        "[1]",
    ]
    payloads = ["['a']", "{'a': 1}", "[1]", '{"a": 1}', '"abc"', "5", "true", "null", "0", "", " ", "[NaN]", "[1,]"]
    intervals = [(0, "seconds"), (-5, "seconds"), (1, "minute"), (1, "MINUTES"), (1, ""), (1, "weeks")]
    sunset = {"event": "sunset", "latitude": 1, "longitude": 1}
    schedules: Row = {
        **MINUTELY,
        "interval": {"every": 1, "period": "minutes"},
        "solar": sunset,
        "clocked": {"clocked_time": "2020-01-01T00:00:00+00:00"},
    }
    return [
        *({"crontab": {"day_of_week": text}} for text in fields),
        {"crontab": {"minute": "", "hour": "24"}},
        {"crontab": {"minute": "60", "hour": ""}},
        {"crontab": {"day_of_month": "", "day_of_week": "7"}},
        {"crontab": {"day_of_month": "30", "month_of_year": "2"}},
        {"crontab": {"day_of_week": ""}, "enabled": False},
        *(
            {**MINUTELY, "raw": {"task": {column: text}}}
            for column in ("args", "kwargs", "headers")
            for text in payloads
        ),
        *({"interval": {"every": every, "period": period}} for every, period in intervals),
        *({**MINUTELY, "raw": {"crontab": {"timezone": zone}}} for zone in ("PST", "europe/berlin", "")),
        {**MINUTELY, "enabled": False, "raw": {"crontab": {"timezone": "PST"}}},
        {**MINUTELY, "enabled": False, "raw": {"crontab": {"timezone": "PST"}, "task": {"crontab_id": None}}},
        *(
            {kind: schedule, "one_off": True, "raw": {"task": {f"{kind}_id": reference}}}
            for kind, schedule in schedules.items()
            for reference in (None, 999)
        ),
        {"solar": {**sunset, "event": "noon"}},
        {"solar": {**sunset, "latitude": 91}},
        {**MINUTELY, "task": ""},
        {"interval": schedules["interval"], "raw": {"task": {"crontab_id": 999}}},
    ]
