use super::{faults, ignored_text};
use crate::model::{Safety, Schedule};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::FaultKind;

pub const RULE: Rule = Rule {
    name: "invalid-schedule",
    summary: "A value that the scheduler refuses.",
    manual: include_str!("invalid_schedule.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    for located in faults::of_kind(schedule, FaultKind::Invalid) {
        let finding = located.report_refusal(findings);
        match located.slot.and_then(|slot| Some((slot.field, ignored_text::unquoted_range(slot)?))) {
            Some(range) => finding.label("without quotes this is a subtraction").fix(faults::set_fields(
                schedule,
                Safety::Unsafe,
                &[range],
            )),
            None => finding.fix(located.repair(Safety::Unsafe)),
        };
    }
}
