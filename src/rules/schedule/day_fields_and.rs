use itertools::Itertools;

pub const RULE: Rule = Rule {
    name: "day-fields-and",
    summary: "Both the date and the weekday must match, where cron needs only one.",
    manual: include_str!("day_fields_and.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

use super::faults;
use crate::model::{Edit, Fix, Form, Job, Safety, Schedule, Severity};
use crate::rules::{Check, Findings, Rule, rewrite};
use crate::schedule::{Cron, DayJoin, Dialect, Field, Values};
use crate::source::Span;

fn check(schedule: &Schedule, findings: &mut Findings) {
    let Some(fields) = schedule.working_fields() else { return };
    let Some(both) = fields.days().filter(|days| days.join() == DayJoin::Both && !days.has_special_days())
    else {
        return;
    };
    let dates = both.values(Field::Day);
    if !both.restricts(Field::Day)
        || !both.restricts(Field::Weekday)
        || both.never_runs()
        || findings.task_also_runs_on(dates.complement(Field::Day))
    {
        return;
    }
    // Seven dates in a row pick the nth weekday of the month, which is the usual way to say that.
    let is_deliberate = dates.longest_run() >= 7 || both.runs_in_every_named_month();
    let is_pasted = schedule.form == Form::Line && schedule.library.dialect == Dialect::Celery;
    if is_deliberate && !is_pasted {
        return;
    }
    let when = schedule
        .cron()
        .map_or_else(|| "only when both the date and the weekday match".into(), Cron::describe);
    let (ours, crons) = (both.days_per_year(), both.with_join(DayJoin::Either).days_per_year());
    let message = format!(
        "this runs {when}: on {} a year, where cron's \"either day\" gives {}",
        days(ours),
        days(crons)
    );
    let next_runs = schedule.cron().map(|cron| findings.next_runs(schedule, cron));
    let either = schedule.cron().and_then(|cron| either_day(schedule, cron, findings.job));
    let severity = if is_deliberate { Severity::Note } else { Severity::Warning };
    let finding = findings.report(severity, schedule.place.as_ref(), message).fix(either);
    finding.label(format!("{} needs both day fields to match", schedule.library.dialect.title()));
    next_runs.inspect(|runs| _ = finding.help(runs));
    if !is_deliberate && both.values(Field::Weekday).len() == 1 {
        let weeks: Values = dates
            .iter()
            .filter(|&date| date <= 28)
            .flat_map(|date| (1..=7).map(move |day| (date - 1) / 7 * 7 + day))
            .collect();
        let change = (Field::Day, schedule.library.writer().spell(Field::Day, weeks));
        finding.fix(
            faults::set_fields(schedule, Safety::Manual, &[change])
                .filter(|_| (1..=21).contains(&weeks.len())),
        );
    }
}

fn days(count: f64) -> String {
    match count {
        ..0.95 => "less than 1 day".into(),
        ..1.5 => "about 1 day".into(),
        _ => format!("about {count:.0} days"),
    }
}

/// Two schedules that never fire together: as two complete entries, if the job is an entry.
fn either_day(schedule: &Schedule, cron: &Cron, job: Option<&Job>) -> Option<Fix> {
    let halves = schedule.library.writer().write(&cron.with_join(DayJoin::Either)).expressions;
    let quote = schedule.place.as_ref().map_or('\'', rewrite::quote_near).to_string();
    let halves: Vec<_> = halves.iter().map(|half| half.replace('\'', &quote)).collect();
    let title = "to run on either day, and once when both match";
    let entries = || {
        let (entry, call) =
            (job.filter(|job| job.entry().is_some())?.place.as_ref()?, schedule.place.as_ref()?);
        let quote = entry
            .text()
            .chars()
            .next()
            .filter(|it| matches!(it, '"' | '\'') && entry.span.contains(call.span))?;
        let before = entry.at(Span { start: entry.span.start, end: call.span.start });
        let after = entry.at(Span { start: call.span.end, end: entry.span.end });
        let (name, rest) = before.text()[1..].split_once(quote).filter(|(_, rest)| rest.starts_with(':'))?;
        let [dates, weekdays] = &halves[..] else { return None };
        let second = format!(
            ",{}{quote}{name}-weekday{quote}{rest}{weekdays}{}",
            rewrite::separator_before(entry),
            after.text()
        );
        let end = Span { start: entry.span.end, end: entry.span.end };
        Some(vec![Edit { span: call.span, text: dates.clone() }, Edit { span: end, text: second }])
    };
    Some(match entries() {
        Some(edits) => Fix::new(title, Safety::Manual, edits),
        None if halves.is_empty() => return None,
        None => Fix::new(
            format!("{title}, schedule it twice: `{}`", halves.iter().join("` and `")),
            Safety::Manual,
            Vec::new(),
        ),
    })
}
