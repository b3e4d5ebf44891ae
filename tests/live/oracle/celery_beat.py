"""Usage: celery_beat.py APP REPORT [--work]. Runs `celery beat` for an hour of a faked clock, and reports as JSON.

With --work, a real worker then takes the messages. The broker is `memory://`, so both run in this process.
"""

# mypy: disable-error-code="import-not-found,import-untyped,untyped-decorator"
import json
import os
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from unittest.mock import patch

import time_machine
from celery import signals
from celery.beat import Scheduler
from celery.bin.celery import celery
from celery.worker import state

START = datetime(2027, 3, 9, 8, 50, 30, tzinfo=UTC)
END = START + timedelta(hours=1)
# So many messages with no sleep between them end the run.
FLOOD = 200

sent: list[dict[str, Any]] = []
handled: list[str] = []
since_sleep: list[str] = []


def command(*arguments: str) -> None:
    celery.main(["--app", sys.argv[1], "--broker", "memory://", *arguments], standalone_mode=False)


def beat() -> None:
    with time_machine.travel(START, tick=False) as clock:

        def advance(seconds: float) -> None:
            clock.shift(seconds)
            if datetime.now(UTC) > END or len(since_sleep) >= FLOOD:
                raise SystemExit

        def sleep(seconds: float) -> None:
            since_sleep.clear()
            advance(seconds)

        @signals.after_task_publish.connect
        def record(headers: dict[str, Any], body: Any, **_: object) -> None:
            at = datetime.now(UTC).strftime("%H:%M")
            sent.append({"task": headers["task"], "at": at, "args": body[0], "expires": headers["expires"]})
            since_sleep.append(headers["task"])

        def tick(scheduler: Any) -> Any:
            # A turn of the loop takes time, also when beat does not sleep.
            advance(0.01)
            return real_tick(scheduler)

        real_tick = Scheduler.tick
        with patch.object(time, "sleep", sleep), patch.object(Scheduler, "tick", tick):
            command("beat", "--loglevel=warning")


def work() -> None:
    def note(what: str) -> None:
        handled.append(what)
        if len(handled) == len(sent):
            state.should_stop = 0

    signals.task_success.connect(lambda **_: note("ran"), weak=False)
    signals.task_unknown.connect(lambda **_: note("discarded"), weak=False)
    command("worker", "--pool=solo", "--prefetch-multiplier=0", "--without-mingle", "--without-gossip")


def main() -> None:
    sys.path.insert(0, os.getcwd())
    if "DJANGO_SETTINGS_MODULE" in os.environ:
        import django

        django.setup()
    crash = None
    try:
        beat()
    except Exception as error:  # noqa: BLE001
        crash = repr(error)
    try:
        if "--work" in sys.argv and sent:
            work()
    finally:
        report = {"sent": sent, "crash": crash, "flooded": len(since_sleep) >= FLOOD, "handled": handled}
        Path(sys.argv[2]).write_text(json.dumps(report, default=repr))


main()
