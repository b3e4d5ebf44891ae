"""Runs django-celery-beat's schedules under Kailash. Written by `cronlint migrate`, and yours to edit.

What a task does cannot be translated. Give each job below a `workflow`: a function that takes the job and returns
its WorkflowBuilder.

    def send_report(job: Job) -> WorkflowBuilder:
        builder = WorkflowBuilder()
        builder.add_node("PythonCodeNode", "report", {"code": f"result = {job.kwargs!r}"})
        return builder

Then: pip install "kailash[scheduler,db-sqlite]", and run this file. Stop beat first, or each job runs twice.
"""

from __future__ import annotations

import asyncio
import json
import logging
from collections.abc import Callable
from datetime import datetime
from functools import partial
from time import time
from typing import Any, NamedTuple

from kailash.runtime.scheduler import WorkflowScheduler
from kailash.runtime.scheduler_admin import SchedulerAdminAPI
from kailash.workflow.builder import WorkflowBuilder

# Whom Kailash's audit log names for a pause.
ACTOR = "celery-migration"


class Job(NamedTuple):
    name: str
    celery_task: str
    workflow: Callable[[Job], WorkflowBuilder] | None
    # Write weekdays by name: Kailash counts them from Monday.
    cron: str | None = None
    seconds: float = 0
    timezone: str = "UTC"
    enabled: bool = True
    start_time: str | None = None
    expires: str | None = None
    args_json: str = "[]"
    kwargs_json: str = "{}"

    @property
    def args(self) -> list[Any]:
        return list(json.loads(self.args_json))

    @property
    def kwargs(self) -> dict[str, Any]:
        return dict(json.loads(self.kwargs_json))


# Your workflow functions go here.


JOBS: list[Job] = [
    # The rows.
]


def build(jobs: list[Job]) -> list[WorkflowBuilder]:
    """Refuses a workflow that is missing or empty, since Kailash would report each of its runs as a success."""
    builders = [job.workflow(job) if job.workflow else WorkflowBuilder() for job in jobs]
    unwired = [f"\n  {job.name!r}" for index, job in enumerate(jobs) if not builders[index].nodes]
    if unwired:
        raise SystemExit(f"Not started: {len(unwired)} of {len(jobs)} jobs are unwired:{''.join(unwired)}")
    return builders


def seconds_until(moment: str) -> float:
    return datetime.fromisoformat(moment).timestamp() - time()


def register(scheduler: WorkflowScheduler, job: Job, builder: WorkflowBuilder) -> None:
    if job.cron:
        schedule_id = scheduler.schedule_cron(builder, job.cron, name=job.name)
    else:
        schedule_id = scheduler.schedule_interval(builder, job.seconds, name=job.name)

    admin, loop = SchedulerAdminAPI(scheduler), asyncio.get_running_loop()
    pause = partial(admin.disable_schedule, schedule_id, actor=ACTOR)
    resume = partial(admin.enable_schedule, schedule_id, actor=ACTOR)
    starts_in = seconds_until(job.start_time) if job.start_time else 0
    ends_in = seconds_until(job.expires) if job.expires else float("inf")
    if not job.enabled or ends_in <= max(starts_in, 0):
        pause()
        return
    if starts_in > 0:
        pause()
        loop.call_later(starts_in, resume)
    if job.expires:
        loop.call_later(ends_in, pause)


def start(jobs: list[Job]) -> dict[str, WorkflowScheduler]:
    """Call this inside a running event loop. Returns the schedulers by zone, as each has only one."""
    builders = build(jobs)
    # Kailash's SQLite store cannot hold these jobs, so they are registered afresh at each start.
    schedulers = {
        zone: WorkflowScheduler(job_store_path=None, timezone=zone) for zone in {job.timezone for job in jobs}
    }
    # A schedule can only be paused once its scheduler has started.
    for scheduler in schedulers.values():
        scheduler.start()
    for index, job in enumerate(jobs):
        register(schedulers[job.timezone], job, builders[index])
    return schedulers


async def main() -> None:
    schedulers = start(JOBS)
    try:
        await asyncio.Event().wait()
    finally:
        for scheduler in schedulers.values():
            scheduler.shutdown(wait=False)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO)
    asyncio.run(main())
