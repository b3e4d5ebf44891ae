use super::faults;
use crate::model::{Fields, Safety, Schedule, Severity};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::{FaultKind, Field};

pub const RULE: Rule = Rule {
    name: "wildcard-minute",
    summary: "The minute is left open, so the job runs 60 times in each of its hours.",
    manual: include_str!("wildcard_minute.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    let Some(fields) = schedule.working_fields().filter(|fields| is_accidental(fields)) else { return };
    // Seconds written first put the wrong value in every field.
    if schedule.faults.iter().any(|fault| fault.kind == FaultKind::SecondsFirst) {
        return;
    }
    let mut changes = vec![(Field::Minute, "0".to_owned())];
    if fields[Field::Hour].given.is_none() {
        changes.push((Field::Hour, "0".to_owned()));
    }
    let message = schedule.cron().map_or_else(
        || "this runs every minute of each hour that it names".to_owned(),
        |cron| format!("this runs {} times a day: {}", cron.runs_per_day(), cron.describe()),
    );
    let minute = &fields[Field::Minute];
    faults::report_slot(findings, Severity::Warning, schedule, minute, message)
        .label(if minute.given.is_some() {
            "this means every minute"
        } else {
            "an omitted minute means every minute"
        })
        .fix(faults::set_fields(schedule, Safety::Unsafe, &changes));
}

fn is_accidental(fields: &Fields) -> bool {
    let (minute, hour) = (&fields[Field::Minute], &fields[Field::Hour]);
    // A job that runs several times a minute is meant to run often.
    if minute.values() != Some(Field::Minute.all())
        || fields[Field::Second].values().is_none_or(|it| it.len() > 1)
    {
        return false;
    }
    match &minute.given {
        None => fields.given().any(|(field, _)| field != Field::Second),
        Some(given) => {
            matches!(given.written.text(), Some("*" | "*/1"))
                && hour.values().is_some_and(|it| !it.has_adjacent(Field::Hour))
        }
    }
}
