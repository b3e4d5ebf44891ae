use super::faults;
use crate::model::{Safety, Schedule, Severity};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::Field;

pub const RULE: Rule = Rule {
    name: "wildcard-hour",
    summary: "The hour is omitted, so the job runs 24 times on each of its days.",
    manual: include_str!("wildcard_hour.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    let Some(fields) = schedule.working_fields() else { return };
    let is_scattered = |field: Field| {
        fields[field].values().is_some_and(|days| !days.is_empty() && !days.has_adjacent(field))
    };
    if fields[Field::Minute].values().is_some_and(|minutes| minutes.len() == 1)
        && fields[Field::Hour].given.is_none()
        && fields[Field::Hour].values() == Some(Field::Hour.all())
        && (is_scattered(Field::Weekday) || is_scattered(Field::Day))
    {
        let when = schedule.cron().map(|cron| format!(": {}", cron.describe())).unwrap_or_default();
        findings
            .report(
                Severity::Warning,
                schedule.place.as_ref(),
                format!("this runs 24 times on each of its days{when}"),
            )
            .label("an omitted hour means every hour")
            .fix(faults::set_fields(schedule, Safety::Unsafe, &[(Field::Hour, "0".to_owned())]));
    }
}
