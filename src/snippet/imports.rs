//! The imports that pasted code is taken to have.

use crate::python::{Implied, Node};
use crate::schedule::Dialect;

/// Each is bound to its last part.
const USUAL: &[&str] = &[
    "airflow",
    "airflow.DAG",
    "airflow.Dataset",
    "airflow.decorators.dag",
    "airflow.sdk.Asset",
    "airflow.timetables.interval.CronDataIntervalTimetable",
    "airflow.timetables.interval.DeltaDataIntervalTimetable",
    "airflow.timetables.trigger.CronTriggerTimetable",
    "airflow.timetables.trigger.DeltaTriggerTimetable",
    "airflow.utils.dates.days_ago",
    "apscheduler",
    "apscheduler.triggers.cron.CronTrigger",
    "apscheduler.triggers.interval.IntervalTrigger",
    "celery",
    "celery.schedules",
    "celery.schedules.crontab",
    "celery.schedules.schedule",
    "celery.schedules.solar",
    "datetime.UTC",
    "datetime.datetime",
    "datetime.timedelta",
    "datetime.timezone",
    "huey",
    "os",
    "pendulum",
    "pytz",
    "zoneinfo",
    "zoneinfo.ZoneInfo",
];

pub(super) fn of(dialect: Option<Dialect>) -> Implied {
    match dialect {
        Some(Dialect::Huey) => {
            |name| if name.text() == "crontab" { Some("huey.crontab") } else { usual(name) }
        }
        _ => usual,
    }
}

fn usual(name: Node) -> Option<&'static str> {
    // `datetime` is the module in `datetime.timedelta(...)`, and the class in `datetime.now()`.
    let member = name.parent().and_then(Node::last_name);
    if name.text() == "datetime"
        && member.is_some_and(|member| USUAL.contains(&format!("datetime.{member}").as_str()))
    {
        return Some("datetime");
    }
    USUAL.iter().copied().find(|dotted| dotted.rsplit('.').next() == Some(name.text()))
}
