use crate::model::{Form, Safety, Schedule, Severity};
use crate::rules::schedule::faults;
use crate::rules::{Check, Findings, Rule};
use crate::schedule::FaultKind;

pub const RULE: Rule = Rule {
    name: "weekday-numbering",
    summary: "A numeric weekday in a cron line, where 0 is Monday.",
    manual: include_str!("weekday_numbering.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    // Whoever writes the keyword has read APScheduler's own manual. A line is pasted from cron.
    let Some(cron) = schedule.cron().filter(|_| schedule.form == Form::Line) else { return };
    for located in faults::of_kind(schedule, FaultKind::NumericWeekday) {
        let message = faults::runs(schedule, &located.fault.message);
        let next_runs = findings.next_runs(schedule, cron);
        located
            .report(findings, Severity::Warning, message)
            .help(next_runs)
            .fix(located.repair(Safety::Unsafe));
    }
}
