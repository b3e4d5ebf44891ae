use itertools::Itertools;

pub const RULE: Rule = Rule {
    name: "day-fields-or",
    summary: "Either the date or the weekday is enough to run the job.",
    manual: include_str!("day_fields_or.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

use super::faults;
use crate::model::{Safety, Schedule, Severity};
use crate::rules::{Check, Findings, Rule};
use crate::schedule::{DayJoin, Dialect, Field};

fn check(schedule: &Schedule, findings: &mut Findings) {
    let Some(cron) =
        schedule.cron().filter(|cron| cron.join() == DayJoin::Either && !cron.has_special_days())
    else {
        return;
    };
    let (dates, weekdays) = (cron.values(Field::Day), cron.values(Field::Weekday));
    let is_every_day = cron.restricts(Field::Day) != cron.restricts(Field::Weekday);
    let is_one_week = dates.longest_run() == 7;
    if !cron.restricts(Field::Day) && !cron.restricts(Field::Weekday) {
        return;
    }
    let both = cron.with_join(DayJoin::Both);
    let message = format!(
        "this runs {}: on {:.0} days a year, where both day fields match on {:.0}",
        cron.describe(),
        cron.days_per_year(),
        both.days_per_year()
    );
    let severity = if is_every_day || is_one_week { Severity::Warning } else { Severity::Note };
    let place = schedule.whole.as_ref().and_then(|line| line.place.as_ref());
    let finding = findings.report(severity, place, message);
    finding.label(format!("{} runs it when either day field matches", schedule.library.dialect.title()));
    let week = dates
        .first()
        .filter(|first| dates.len() == 7 && is_one_week && first % 7 == 1)
        .map(|first| first / 7 + 1);
    let changes = match week {
        _ if is_every_day => {
            vec![(if cron.restricts(Field::Day) { Field::Weekday } else { Field::Day }, "*".to_owned())]
        }
        Some(week) if schedule.library.dialect == Dialect::Airflow => {
            vec![
                (Field::Day, "*".to_owned()),
                (Field::Weekday, weekdays.iter().map(|day| format!("{day}#{week}")).join(",")),
            ]
        }
        _ => return,
    };
    finding.fix(faults::set_fields(schedule, Safety::Manual, &changes));
}
