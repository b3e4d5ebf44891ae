use super::faults::{self, to_run};
use crate::model::{Edit, Fix, Passed, Safety, Schedule, Severity};
use crate::rules::{Check, Findings, Rule, rewrite};
use crate::schedule::{DayJoin, Dialect, FaultKind, Field, Grammar};

pub const RULE: Rule = Rule {
    name: "cron-line-as-field",
    summary: "A whole cron line is passed as one field.",
    manual: include_str!("cron_line_as_field.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    for located in faults::of_kind(schedule, FaultKind::LineAsField) {
        let finding = match located.slot.and_then(|slot| slot.values()) {
            None => located.report_refusal(findings),
            Some(_) => {
                located.report(findings, Severity::Warning, faults::runs(schedule, &located.fault.message))
            }
        };
        finding.fix(as_keywords(schedule));
    }
}

fn as_keywords(schedule: &Schedule) -> Option<Fix> {
    let fields = schedule.fields.as_ref()?;
    let (_, given) = itertools::Itertools::exactly_one(fields.given()).ok()?;
    let place = given.written.place.as_ref()?;
    let cron = Grammar::newest(Dialect::Cron).read_line(given.written.text()?).ok();
    let cron = cron.filter(|cron| cron.join() == DayJoin::Both && !cron.has_special_days())?;
    let wanted =
        Field::CRON.into_iter().filter(|&field| cron.restricts(field) || Field::TIME.contains(&field));
    let changes: Vec<_> =
        wanted.map(|field| (field, schedule.library.writer().spell(field, cron.values(field)))).collect();
    let span = match given.passed {
        Passed::Keyword(keyword) => keyword.cover(place.span),
        Passed::Position { start: Some(_), .. } => place.span,
        _ => return None,
    };
    let text =
        rewrite::keywords(schedule, changes.iter().map(|(field, text)| (*field, text.as_str())), place);
    let safety = if given.written.is_literal { Safety::Unsafe } else { Safety::Manual };
    Some(rewrite::promising(
        Fix::new(to_run(Some(cron)), safety, vec![Edit { span, text }]),
        schedule,
        &fields.with(&changes),
    ))
}
