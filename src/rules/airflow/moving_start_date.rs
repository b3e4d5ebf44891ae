use crate::model::{Job, Severity, Start, Timing};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::describe_duration;

pub const RULE: Rule = Rule {
    name: "moving-start-date",
    summary: "A `start_date` that moves each time the file is parsed.",
    manual: include_str!("moving_start_date.md"),
    on_by_default: true,
    checks: &[Check::Job(check)],
};

fn check(job: &Job, findings: &mut Findings) {
    let Some(Start::Moving { look_back, at_midnight, place, defined_at }) = job.dag().map(|dag| &dag.start)
    else {
        return;
    };
    let timing = job.timing();
    let longest_gap = match &timing {
        Timing::Cron(cron) => cron.gaps().map(|(_, longest)| longest),
        Timing::Interval(every) => Some(*every),
        Timing::Unknown(_) => None,
        _ => return,
    };
    let (severity, message) = match longest_gap {
        Some(gap) if job.library.newest.major < 3 && *look_back < gap => {
            let effect = if look_back.is_positive() || *at_midnight { "loses runs, or never runs" } else { "never runs" };
            let wait = describe_duration(gap);
            (Severity::Error, format!("this DAG {effect}: its start moves on with the clock, and a run waits up to {wait} after the start"))
        }
        _ if job.library.newest.major >= 3 && matches!(timing, Timing::Cron(_)) && !look_back.is_positive() && !at_midnight => {
            (Severity::Warning, "this DAG can miss runs: if the file is parsed again before a run is created, the start moves past it".into())
        }
        _ => (Severity::Note, "this start moves each time the file is parsed, so backfills and catch-up cannot be repeated".into()),
    };
    let finding = findings
        .report(severity, Some(place), message)
        .help("use a fixed date, with `catchup=False` to skip the past");
    defined_at.as_ref().inspect(|place| _ = finding.related(place, "read from the clock here"));
}
