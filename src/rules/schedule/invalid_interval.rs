use super::faults::consequence;
use crate::model::{Form, Schedule, Scheduler, Severity, Timing};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::Dialect;

pub const RULE: Rule = Rule {
    name: "invalid-interval",
    summary: "An interval of zero or less.",
    manual: include_str!("invalid_interval.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    let Timing::Interval(every) = schedule.timing else { return };
    let is_stored =
        schedule.form != Form::Row && findings.job.is_some_and(|job| job.scheduler == Scheduler::Database);
    let cause = match every {
        _ if every.is_zero() => "the interval is zero",
        _ if every.is_negative() => "the interval is negative",
        _ if is_stored && every.as_secs() == 0 => {
            "django-celery-beat stores an interval under a second as zero"
        }
        _ => return,
    };
    let effect = match schedule.library.dialect {
        Dialect::Celery => "beat sends this task nonstop, and floods the queue".to_owned(),
        Dialect::Apscheduler => "this job is always overdue".to_owned(),
        _ => consequence(schedule, findings),
    };
    let message = format!("{effect}: {cause}");
    match &schedule.whole {
        Some(written) => findings.report_value(Severity::Error, written, message),
        None => findings.report(Severity::Error, schedule.place.as_ref(), message),
    };
}
