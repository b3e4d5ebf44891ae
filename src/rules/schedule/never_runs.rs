use super::faults;
use crate::model::{Form, Schedule, Severity};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::{Dialect, FaultKind, Field};

pub const RULE: Rule = Rule {
    name: "never-runs",
    summary: "No date matches the schedule.",
    manual: include_str!("never_runs.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    for located in faults::of_kind(schedule, FaultKind::Empty) {
        located.report(findings, Severity::Error, format!("this never runs: {}", located.fault.message));
    }
    let Some(fields) =
        schedule.fields.as_ref().filter(|fields| fields.days().is_some_and(|days| days.never_runs()))
    else {
        return;
    };
    let cause = "that day does not occur in that month";
    let message = match (schedule.library.dialect, schedule.library.reader().refuses_impossible_dates()) {
        (Dialect::Celery, true) if schedule.form == Form::Row => {
            format!("this never runs, and is dropped without a log line: {cause}")
        }
        (Dialect::Celery, true) => format!("{}: {cause}", faults::consequence(schedule, findings)),
        (Dialect::Celery, false) => {
            format!("this never runs, and stops beat at its first tick, so no job runs: {cause}")
        }
        _ => format!("this never runs: {cause}"),
    };
    faults::report_slot(findings, Severity::Error, schedule, &fields[Field::Day], message);
}
