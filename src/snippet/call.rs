//! Pasted Python, which is surveyed as a file would be.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::{imports, library, lone_job};
use crate::config::Config;
use crate::frameworks::Workspace;
use crate::model::{Edit, Finding, Fix, Inventory, Job, Problem, Safety, Schedule, Severity, Timing};
use crate::python::{Evaluator, Kind, Module, Node, Value};
use crate::schedule::{Dialect, plain_punctuation};
use crate::source::{Place, Source, Span, excerpt};

/// An inventory of exactly one job, or the syntax error that hides it.
pub(super) fn survey(
    source: &Arc<Source>,
    dialect: Option<Dialect>,
    config: &Config,
) -> Result<Result<Inventory, Finding>> {
    let (module, workspace) = (Module::parse(source.clone()), Workspace::detached(imports::of(dialect)));
    let mut inventory = workspace.survey(&module, config);
    if inventory.jobs.is_empty() {
        inventory.jobs.extend(interval(&module, &workspace, dialect, config)?);
    }
    match inventory.problem.take() {
        Some(Problem::TooComplex { why, .. }) => bail!("the text is too complex to read: {why}"),
        Some(Problem::Syntax { place, message }) if !inventory.jobs.first().is_some_and(is_intact) => {
            return Ok(Err(syntax_error(place, &message)));
        }
        _ => {}
    }
    let found = match &inventory.jobs[..] {
        [job] => job.library.dialect,
        [] => bail!(
            "there is no schedule in `{}`: give a cron line, or a call such as crontab(...), timedelta(...), CronTrigger(...) or DAG(...)",
            excerpt(&source.text)
        ),
        jobs => {
            bail!("the text holds {} schedules: give one, or run `cronlint list` on its file", jobs.len())
        }
    };
    ensure!(
        dialect.is_none_or(|dialect| dialect == found),
        "this call is {}'s: leave out --dialect, or use `convert --to` for another scheduler's spelling",
        found.title()
    );
    Ok(Ok(inventory))
}

/// A `timedelta` is a schedule only by where it stands, so the survey passes over a bare one.
fn interval(
    module: &Module,
    workspace: &Workspace,
    dialect: Option<Dialect>,
    config: &Config,
) -> Result<Option<Job>> {
    let Some(&call) = module.calls_named(&["timedelta"]).first() else { return Ok(None) };
    let in_arithmetic = |node: &Node| matches!(node.kind(), Kind::Binary(..) | Kind::Negative(_));
    let whole = std::iter::successors(call.parent(), |node| node.parent())
        .take_while(in_arithmetic)
        .last()
        .unwrap_or(call);
    let found = Evaluator::new(&workspace.project, |_| false, imports::of(dialect)).find(whole);
    let timing = match found.value {
        Value::Duration(every) => Timing::Interval(every),
        _ => Timing::Unknown(found.why_unknown()),
    };
    let dialect = dialect.unwrap_or(Dialect::Celery);
    ensure!(
        !matches!(dialect, Dialect::Cron | Dialect::Huey),
        "{} has no intervals: `cronlint convert --to {}` gives the nearest form",
        dialect.title(),
        dialect.name()
    );
    Ok(Some(lone_job(Schedule::new(Some(whole.place()), library(dialect, config), timing), config)))
}

/// Whether a syntax error comes only from how the job was cut out: `with DAG(...):`, `@dag(...)`.
fn is_intact(job: &Job) -> bool {
    job.place.as_ref().is_some_and(|place| {
        let alone = Source::new(place.source.path.clone(), place.text().as_bytes());
        Module::parse(alone.into()).problem.is_none()
            && !place.source.text[place.span.range().end..].contains(')')
    })
}

fn syntax_error(place: Place, message: &str) -> Finding {
    let text = &place.source.text;
    let plain = plain_punctuation(text);
    let is_restyled = plain != *text && plain_punctuation(place.text()) != place.text();
    let cause = if is_restyled {
        "it has typographic quotes, dashes or spaces, as a web page writes them"
    } else {
        message
    };
    let message = format!("this is not Python: {cause}");
    let mut finding = Finding::new("syntax-error", Severity::Error, Some(place.clone()), message);
    if is_restyled {
        let edits = vec![Edit { span: Span::new(0, text.len()), text: plain }];
        finding.fix(Fix::new("to write it in plain characters", Safety::Manual, edits));
    } else {
        finding.help("give one whole call, as in `crontab(minute=0, hour=9)`");
    }
    finding
}
