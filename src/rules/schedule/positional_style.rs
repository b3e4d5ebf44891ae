use super::positional_arguments;
use crate::model::{Passed, Safety, Schedule, Severity};
use crate::rules::{Check, Findings, Rule, rewrite};
use crate::schedule::{Dialect, FaultKind};

pub const RULE: Rule = Rule {
    name: "positional-style",
    summary: "A positional argument to Celery's `crontab`.",
    manual: include_str!("positional_style.md"),
    on_by_default: false,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    let Some(fields) = schedule.fields.as_ref().filter(|_| schedule.library.dialect == Dialect::Celery)
    else {
        return;
    };
    let holds_line =
        fields.slots().flat_map(|slot| slot.faults()).any(|fault| fault.kind == FaultKind::LineAsField);
    let is_positional = fields.given().any(|(_, given)| matches!(given.passed, Passed::Position { .. }));
    if is_positional && !holds_line && positional_arguments::first_suspect(schedule).is_none() {
        let message = "these arguments are passed by position, and Celery's order is not cron's".into();
        let fix = rewrite::name_arguments(schedule, "to name them", Safety::Safe, |field| field);
        findings.report(Severity::Note, schedule.place.as_ref(), message).fix(fix);
    }
}
