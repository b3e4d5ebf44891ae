use super::faults;
use crate::model::{Safety, Schedule};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::{Dialect, FaultKind};

pub const RULE: Rule = Rule {
    name: "weekday-seven",
    summary: "Weekday 7, which cron reads as Sunday and this scheduler refuses.",
    manual: include_str!("weekday_seven.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    // Where the week starts on Monday, the other numbers beside a 7 are in doubt too.
    let safety = if schedule.library.dialect == Dialect::Celery { Safety::Safe } else { Safety::Unsafe };
    for located in faults::of_kind(schedule, FaultKind::WeekdaySeven) {
        located.report_refusal(findings).fix(located.repair(safety));
    }
}
