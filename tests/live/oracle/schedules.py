"""Random schedules, from the ordinary to the broken, and moments to start them at."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo


class Field(NamedTuple):
    first: int
    last: int
    names: Sequence[str] = ()


MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"]
MINUTE, HOUR, DAY, MONTH, WEEKDAY = FIELDS = (
    Field(0, 59),
    Field(0, 23),
    Field(1, 31),
    Field(1, 12, MONTHS),
    Field(0, 6, WEEKDAYS),
)
ZONES = ["UTC", "America/New_York", "Europe/Berlin", "Australia/Sydney", "Australia/Lord_Howe", "Asia/Kathmandu"]
YEAR = datetime(2027, 1, 1, tzinfo=UTC)

# Other schedulers' syntax, slips of the hand, and what Python's int() takes.
ODD_WORDS = [
    *[
        "?",
        "L",
        "l",
        "LW",
        "5L",
        "L5",
        "15W",
        "W",
        "1#2",
        "mon#2",
        "1-5#1",
        "5#5",
        "1#6",
        "last",
        "H",
        "1~5",
        "9:30",
        "9am",
        "1st",
        "@daily",
        "weekday",
        "mo",
        "monkey",
    ],
    *[
        "tues",
        "thurs",
        "sept",
        "05",
        "007",
        "+5",
        "-0",
        "-1",
        "1_0",
        "1__0",
        "5.0",
        "0x10",
        "**",
        "99999999999999999999999",
    ],
    *["\u0663", "\uff11", "\u00b2", "2nd mon", "last fri", "1st 1", "", "*", "* * * * *"],
]
ODD_MARKS = [*",-/*#;&. \n\t_?", "\u2013", "..", " to ", ", ", " - ", "/2", "/0", "-1", ".5", "L"]


def value(random: Random, field: Field, *, names: bool) -> str:
    number = random.randint(field.first, field.last)
    if names and field.names:
        return random.choice([str.lower, str.lower, str.upper])(field.names[number - field.first][:3])
    return str(number)


def piece(random: Random, field: Field) -> str:
    """A value, range or step that most libraries take."""
    names = random.random() < 0.3
    first, last = value(random, field, names=names), value(random, field, names=names)
    if not names and random.random() < 0.85:
        first, last = sorted([first, last], key=int)
    step = random.choice([1, 2, 2, 3, 4, 5, 6, 7, 10, 15, 20, 30, random.randint(1, field.last + 2)])
    return random.choices([first, f"{first}-{last}", f"*/{step}", f"{first}-{last}/{step}"], [5, 3, 2, 1])[0]


def ordinary(random: Random, field: Field) -> str:
    return ",".join(piece(random, field) for _ in range(random.choice([1, 1, 1, 2, 3])))


def odd(random: Random, field: Field) -> str:
    """Text near the edges of a grammar. About half of it is refused."""

    def word() -> str:
        edge = random.choice([field.first - 1, field.first, field.last, field.last + 1])
        name = random.choice(field.names or MONTHS + WEEKDAYS)
        plain = value(random, field, names=random.random() < 0.4)
        return random.choice([plain, plain, plain, str(edge), name, random.choice(ODD_WORDS)])

    match random.randrange(5):
        case 0:
            return random.choice([word(), random.choice(ODD_WORDS)])
        case 1:
            return random.choice(["{}-{}", "{}/{}", "{},{}", "{0}-{0}", "{}-{}/2", "*/{}", "*,{}"]).format(
                word(), word()
            )
        case 2:
            return word() + random.choice(ODD_MARKS) + word()
        case 3:
            text = ordinary(random, field)
            cut = random.choice([0, len(text), random.randint(0, len(text))])
            return text[:cut] + random.choice(ODD_MARKS) + text[cut:]
        case _:
            return f"{piece(random, field)},{word()}"


def fields(random: Random, *, oddness: float = 0, specials: Sequence[tuple[Field, str]] = ()) -> list[str]:
    """Five fields in cron's order. One is odd with this probability, and some have a dialect's special days."""
    texts = [ordinary(random, f) if random.random() < p else "*" for f, p in zip(FIELDS, [0.9, 0.6, 0.3, 0.2, 0.3])]
    if specials and random.random() < 0.2:
        field, text = random.choice(specials)
        texts[FIELDS.index(field)] = text
    if random.random() < oddness:
        index = random.choice([0, 1, 2, 2, 3, 4, 4, 4])
        texts[index] = odd(random, FIELDS[index])
    return texts


def small_hours(random: Random) -> list[str]:
    """Five fields whose runs fall in and around the hours that clock changes skip and repeat."""
    minutes = ["0", "30", "15,45", "*/20", "*/30", "10,35,50", "0-59/25", str(random.randrange(60))]
    hours = ["*", "*", "1", "2", "2", "3", "1-3", "2,3", "1,2", "*/2", "0-23", "2,14"]
    return [random.choice(minutes), random.choice(hours), "*", "*", random.choice(["*", "*", "*", "sun", "sat,sun"])]


def spaced(random: Random, texts: Sequence[str]) -> str:
    """A line, now and then with odd spacing or a field missing."""
    line = " ".join(texts)
    slips = [f" {line}", f"{line} ", line.replace(" ", "  ", 1), line.replace(" ", "\t", 1), " ".join(texts[1:])]
    return random.choice(slips) if random.random() < 0.05 else line


@cache
def clock_changes(zone: ZoneInfo) -> list[datetime]:
    moments = (YEAR + timedelta(minutes=30 * step) for step in range(366 * 48))
    second = timedelta(seconds=1)
    return [m for m in moments if m.astimezone(zone).utcoffset() != (m - second).astimezone(zone).utcoffset()]


def moment(random: Random, zone: ZoneInfo) -> datetime:
    """Any moment of the year, but not within an hour of a clock change, where a run may still be owed."""
    while True:
        start = YEAR + timedelta(seconds=random.randrange(0, 365 * 86400, random.choice([1, 60, 3600])))
        if all(abs(start - change) > timedelta(hours=1) for change in clock_changes(zone)):
            return start.astimezone(zone)


def before_a_change(random: Random) -> datetime:
    zone = ZoneInfo(random.choice([name for name in ZONES if clock_changes(ZoneInfo(name))]))
    minutes = random.choice([random.randint(61, 150), random.randint(61, 150), random.randint(150, 2000)])
    return (random.choice(clock_changes(zone)) - timedelta(minutes=minutes)).astimezone(zone)


def timed(
    random: Random, *, oddness: float = 0, specials: Sequence[tuple[Field, str]] = ()
) -> tuple[list[str], datetime]:
    """Five fields and a start. A third are made to meet a clock change."""
    if random.random() < 1 / 3:
        return small_hours(random), before_a_change(random)
    return fields(random, oddness=oddness, specials=specials), moment(random, ZoneInfo(random.choice(ZONES)))
