use crate::model::{Safety, Schedule, Severity};
use crate::rules::{Check, Findings, Rule, rewrite};
use crate::schedule::{Dialect, Version};

pub const RULE: Rule = Rule {
    name: "cron-line-splat",
    summary: "A split cron line is passed to `crontab` in the wrong order.",
    manual: include_str!("cron_line_splat.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    let (Some(splat), Some(call), Dialect::Celery) =
        (&schedule.splat, &schedule.place, schedule.library.dialect)
    else {
        return;
    };
    let message = "if this is a cron line, its day of month becomes the weekday, its month the day and its weekday the month";
    let finding = findings.report(Severity::Warning, Some(&splat.place), message.into());
    finding.label("Celery's order is minute, hour, day_of_week, day_of_month, month_of_year");
    match (&splat.line, call.text().split_once('(')) {
        (Some(line), Some((callee, _))) if schedule.library.oldest >= Version::new(5, 5) => {
            let text = format!("{callee}.from_string({})", line.text());
            finding.fix(rewrite::replace("to read it in cron's order", Safety::Unsafe, call, text))
        }
        _ => finding.help(
            "unpack it as `minute, hour, day_of_month, month_of_year, day_of_week` and pass those by keyword; \
             Celery 5.5 and later also have `crontab.from_string(line)`",
        ),
    };
}
