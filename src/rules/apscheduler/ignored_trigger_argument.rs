use crate::model::{Detail, Job, Severity};
use crate::rules::{Check, Findings, Rule};
use crate::source::excerpt;

pub const RULE: Rule = Rule {
    name: "ignored-trigger-argument",
    summary: "Fields or a zone that a trigger object never sees.",
    manual: include_str!("ignored_trigger_argument.md"),
    on_by_default: true,
    checks: &[Check::Job(check)],
};

fn check(job: &Job, findings: &mut Findings) {
    let Detail::Trigger(trigger) = &job.detail else { return };
    for keyword in &trigger.dropped {
        let message = format!(
            "APScheduler drops `{}` without a word, because the trigger is already an object",
            excerpt(keyword.text())
        );
        findings.report(Severity::Warning, Some(keyword), message).help("pass it to the trigger itself");
    }
    let names_zone = trigger.dropped.iter().any(|keyword| keyword.text() == "timezone");
    if let Some(zone) =
        trigger.ignored_zone.as_ref().and_then(|zone| zone.place.as_ref()).filter(|_| !names_zone)
    {
        let message =
            "this runs in the machine's zone: a trigger object does not take its scheduler's".to_owned();
        let own = job
            .schedule()
            .place
            .as_ref()
            .filter(|place| job.place.as_ref().is_some_and(|job| job.source.path == place.source.path));
        findings
            .report(Severity::Warning, own.or(job.place.as_ref()), message)
            .related(zone, "the scheduler's zone")
            .help(format!("pass `timezone={}` to the trigger", excerpt(zone.text())));
    }
}
