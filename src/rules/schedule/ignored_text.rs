use super::faults;
use crate::model::{Safety, Schedule, Severity, Slot};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::FaultKind;

pub const RULE: Rule = Rule {
    name: "ignored-text",
    summary: "Text that the parser drops or misreads without a word.",
    manual: include_str!("ignored_text.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    for located in faults::of_kind(schedule, FaultKind::IgnoredText) {
        located
            .report(findings, Severity::Warning, faults::runs(schedule, &located.fault.message))
            .fix(located.repair(Safety::Unsafe));
    }
    for slot in
        schedule.fields.iter().flat_map(|fields| fields.slots()).filter(|slot| slot.values().is_some())
    {
        if let Some(range) = unquoted_range(slot) {
            let message = faults::runs(schedule, &format!("without quotes, `{range}` is a subtraction"));
            let fix = faults::set_fields(schedule, Safety::Unsafe, &[(slot.field, range)]);
            faults::report_slot(findings, Severity::Warning, schedule, slot, message).fix(fix);
        }
    }
}

/// `17-9` for `hour=17-9`, if both ends are values of the field.
pub(super) fn unquoted_range(slot: &Slot) -> Option<String> {
    let (first, last) = slot.place()?.text().split_once('-')?;
    let value = |text: &str| text.trim().parse().ok().filter(|&value| slot.field.all().contains(value));
    Some(format!("{}-{}", value(first)?, value(last)?))
}
