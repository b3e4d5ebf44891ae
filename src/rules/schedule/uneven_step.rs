use super::faults;
use super::oversized_step::{as_interval, unit};
use crate::model::{Schedule, Severity};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::Field;

pub const RULE: Rule = Rule {
    name: "uneven-step",
    summary: "A step that does not divide its field leaves a short gap.",
    manual: include_str!("uneven_step.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    let Some(fields) = schedule.working_fields() else { return };
    for (slot, step) in
        fields.steps().filter(|(slot, step)| !step.over_range && (2..slot.field.size()).contains(&step.size))
    {
        let (size, unit) = (step.size, unit(slot.field));
        let gap = |length: u32| (length - 1) % size + 1;
        let message = match slot.field {
            Field::Day => {
                let shortest = (28..=31).map(gap).min().unwrap_or(size);
                let days = if shortest == 1 { "day" } else { "days" };
                format!(
                    "the gaps are {size} days, but as little as {shortest} {days} at a month's end: the step starts again on the 1st"
                )
            }
            field if gap(field.size()) == size => continue,
            field => format!(
                "the gaps are {size} {unit}, and then {}: the step starts again after {} {unit}",
                gap(field.size()),
                field.size()
            ),
        };
        let finding = faults::report_slot(findings, Severity::Note, schedule, slot, message);
        as_interval(slot.field, size).inspect(|interval| _ = finding.help(interval));
    }
}
