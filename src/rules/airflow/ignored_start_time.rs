use jiff::civil::Time;

pub const RULE: Rule = Rule {
    name: "ignored-start-time",
    summary: "A time of day in `start_date` that the schedule will not keep.",
    manual: include_str!("ignored_start_time.md"),
    on_by_default: true,
    checks: &[Check::Job(check)],
};

use crate::model::{Job, Severity, Start, Timing};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::Field;

fn check(job: &Job, findings: &mut Findings) {
    let Some((dag, Start::Fixed { at, place })) = job.dag().map(|dag| (dag, &dag.start)) else { return };
    let (timing, zone) = (job.timing(), job.zone().or_utc());
    if at.time() == Time::midnight() || dag.sets_catchup && dag.catchup.is_none() {
        return;
    }
    let start = zone.to_datetime(at.timestamp());
    let first = dag.timetable(&timing, job, findings.now).and_then(|it| it.runs(findings.now).next());
    let Some(first) = first else { return };
    let help = match &timing {
        Timing::Cron(cron)
            if cron.values(Field::Hour).contains(start.hour() as u8)
                && cron.values(Field::Minute).contains(start.minute() as u8) =>
        {
            return;
        }
        Timing::Interval(every)
            if first.timestamp().duration_since(at.timestamp()).as_nanos() % every.as_nanos() == 0 =>
        {
            return;
        }
        Timing::Cron(_) => "the schedule alone sets the time of day",
        _ => "without catch-up an interval loses its start; to keep a time of day, use a cron line",
    };
    let message = format!(
        "this DAG does not keep to {}: switched on now, its first run is due {}",
        at.strftime("%H:%M"),
        first.strftime("on %-d %B %Y at %H:%M")
    );
    findings.report(Severity::Note, Some(place), message).help(help);
}
