use crate::model::{Safety, Schedule, Severity};
use crate::rules::schedule::faults;
use crate::rules::{Check, Findings, Rule};
use crate::schedule::FaultKind;

pub const RULE: Rule = Rule {
    name: "seconds-field",
    summary: "Six fields written seconds-first, where Airflow reads the seconds last.",
    manual: include_str!("seconds_field.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    for located in faults::of_kind(schedule, FaultKind::SecondsFirst).filter(|_| schedule.cron().is_some()) {
        let message = faults::runs(schedule, &located.fault.message);
        located.report(findings, Severity::Warning, message).fix(located.repair(Safety::Unsafe));
    }
}
