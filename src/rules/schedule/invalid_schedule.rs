use super::{faults, ignored_text};
use crate::model::{Safety, Schedule, Slot};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::{FaultKind, Field};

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
            None => finding.fix(located.repair(if moves_the_day(schedule, located.slot) {
                Safety::Manual
            } else {
                Safety::Unsafe
            })),
        };
    }
}

/// 24:00 on Monday is midnight on Tuesday, so writing 0 for it may be a day out.
fn moves_the_day(schedule: &Schedule, slot: Option<&Slot>) -> bool {
    let is_24 = slot.is_some_and(|slot| {
        slot.field == Field::Hour
            && slot.place().is_some_and(|it| it.text().trim_matches(['"', '\'']) == "24")
    });
    is_24
        && schedule
            .fields
            .as_ref()
            .is_some_and(|fields| fields[Field::Day].restricts() || fields[Field::Weekday].restricts())
}
