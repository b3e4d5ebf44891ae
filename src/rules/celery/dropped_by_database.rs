use crate::model::{Detail, Form, Job, KeyValue, Safety, Schedule, Scheduler, Severity, Zone};
use crate::rules::schedule::faults;
use crate::rules::{Check, Findings, Rule, rewrite};
use crate::schedule::Input;

pub const RULE: Rule = Rule {
    name: "dropped-by-database",
    summary: "Something that django-celery-beat's scheduler cannot store.",
    manual: include_str!("dropped_by_database.md"),
    on_by_default: true,
    checks: &[Check::Job(check)],
};

fn check(job: &Job, findings: &mut Findings) {
    if job.scheduler != Scheduler::Database {
        return;
    }
    for schedule in job.schedules.iter().filter(|schedule| !schedule.is_instance) {
        match (schedule.form, &job.detail) {
            (Form::Row, _) => row_zone(job, schedule, findings),
            (_, Detail::Entry(_) | Detail::Plain) => collections(schedule, findings),
            _ => {}
        }
    }
    if let Some(KeyValue::Dict(options)) =
        job.entry().and_then(|entry| entry.key("options")).map(|key| &key.value)
        && let Some((_, place)) = options.iter().find(|(name, _)| name == "expires")
        && options.iter().all(|(name, _)| name != "expire_seconds")
    {
        findings
            .report(
                Severity::Note,
                Some(place),
                "these messages never expire: django-celery-beat discards the option `expires`".into(),
            )
            .help("give `expire_seconds` as well");
    }
}

fn collections(schedule: &Schedule, findings: &mut Findings) {
    for slot in schedule.working_fields().into_iter().flat_map(|fields| fields.slots()) {
        let is_collection =
            slot.given.as_ref().is_some_and(|given| matches!(given.written.input, Ok(Input::Collection(_))));
        let Some(values) = slot.values().filter(|_| is_collection) else { continue };
        let message = "this stops within five minutes, with no log line: django-celery-beat stores a collection as text that it cannot read back";
        let change = (slot.field, schedule.library.writer().spell(slot.field, values));
        let fix =
            rewrite::set_fields("to write the same values as a string", Safety::Safe, schedule, &[change]);
        faults::report_slot(findings, Severity::Error, schedule, slot, message.into()).fix(fix).subject =
            schedule.normalised();
    }
}

fn row_zone(job: &Job, schedule: &Schedule, findings: &mut Findings) {
    if let (Some(Zone::Default), Zone::Named(zone), Some(_)) = (&schedule.zone, &job.zone, &schedule.place)
        && let Some(name) = zone.iana_name().filter(|name| !name.ends_with("UTC"))
    {
        findings
            .report(
                Severity::Note,
                schedule.place.as_ref(),
                format!("this row runs on UTC, while the project is on {name}"),
            )
            .help("pass `timezone=`")
            .subject = schedule.normalised();
    }
}
