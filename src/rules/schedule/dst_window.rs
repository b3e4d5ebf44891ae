use itertools::Itertools;

pub const RULE: Rule = Rule {
    name: "dst-window",
    summary: "A run time that a daylight-saving change skips or repeats.",
    manual: include_str!("dst_window.md"),
    on_by_default: false,
    checks: &[Check::Schedule(check)],
};

use crate::model::{Schedule, Severity, Zone};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::Field;

fn check(schedule: &Schedule, findings: &mut Findings) {
    // A job that runs in every hour has no one time to protect.
    let Some(cron) = schedule.cron().filter(|cron| cron.restricts(Field::Hour)) else { return };
    let Some(Zone::Named(zone)) = schedule.zone.as_ref().or(findings.job.map(|job| &job.zone)) else {
        return;
    };
    let windows = cron.dst_windows(findings.now, zone, schedule.library.reader().dst());
    let changes = windows.iter().unique_by(|window| window.time.date()).map(|window| {
        let what = if window.skipped { "does not exist" } else { "happens twice" };
        let runs = window.runs.iter().map(|run| run.strftime("%H:%M %Z")).join(" and ");
        let outcome = if runs.is_empty() { "skips it".to_owned() } else { format!("runs it at {runs}") };
        format!(
            "{} {what}, and {} {outcome}",
            window.time.strftime("%H:%M on %-d %B %Y"),
            schedule.library.dialect.title()
        )
    });
    if !windows.is_empty() {
        let message = format!("in {}, {}", zone.iana_name().unwrap_or("this zone"), changes.format("; "));
        findings
            .report(Severity::Warning, schedule.place.as_ref(), message)
            .help("pick a time outside the change, or schedule in UTC");
    }
}
