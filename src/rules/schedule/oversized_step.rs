use super::faults;
use crate::model::{Safety, Schedule, Severity};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::Field;

pub const RULE: Rule = Rule {
    name: "oversized-step",
    summary: "A step larger than its field runs far more often than it reads.",
    manual: include_str!("oversized_step.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    let Some(fields) = schedule.working_fields() else { return };
    // `*/60` minutes is an odd way to say hourly, but it does mean hourly.
    for (slot, step) in fields.steps().filter(|(slot, step)| step.size > slot.field.size()) {
        let cause =
            format!("a step of {} starts again after {} {}", step.size, slot.field.size(), unit(slot.field));
        let message = faults::runs(schedule, &cause);
        let finding = faults::report_slot(findings, Severity::Warning, schedule, slot, message);
        let hours = step.size / 60;
        if slot.field == Field::Minute
            && step.size % 60 == 0
            && 24 % hours == 0
            && !fields[Field::Hour].restricts()
        {
            let changes = [
                (Field::Minute, "0".to_owned()),
                (Field::Hour, if hours == 24 { "0".into() } else { format!("*/{hours}") }),
            ];
            finding.fix(faults::set_fields(schedule, Safety::Manual, &changes));
        } else if let Some(interval) = as_interval(slot.field, step.size) {
            finding.help(interval);
        }
    }
}

pub(super) fn unit(field: Field) -> &'static str {
    match field {
        Field::Second => "seconds",
        Field::Minute => "minutes",
        Field::Hour => "hours",
        Field::Day | Field::Weekday => "days",
        Field::Month => "months",
    }
}

pub(super) fn as_interval(field: Field, size: u32) -> Option<String> {
    let unit = unit(field);
    (field != Field::Month)
        .then(|| format!("to run every {size} {unit}, use an interval: `timedelta({unit}={size})`"))
}
