//! A schedule that is given as text, outside any project: a cron line, or pasted Python.

mod call;
mod conversion;
mod imports;
mod notes;

use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;

pub use self::conversion::{Conversion, Sense};
use crate::config::Config;
use crate::model::{Detail, Finding, Inventory, Job, Library, Safety, Schedule, Timing, Written};
use crate::rules;
use crate::schedule::{Dialect, Input, cut_command};
use crate::source::{Place, Source, Span};

/// Stands for a file's name in findings.
const NAME: &str = "<text>";

pub struct Snippet {
    pub job: Job,
    pub findings: Vec<Finding>,
    pub is_line: bool,
    /// What follows the schedule in a crontab's line.
    pub command: Option<String>,
}

impl Snippet {
    /// Fails if `text` is Python that holds no schedule, or several. An invalid schedule is no failure.
    /// `clock` gives the present in the job's zone.
    pub fn read(
        text: &str,
        dialect: Option<Dialect>,
        config: &Config,
        clock: impl Fn(&Job) -> Timestamp,
    ) -> Result<Self> {
        let source = Arc::new(Source::new(NAME.into(), text.as_bytes()));
        let is_line = !is_python(&source.text);
        let (mut inventory, command) = if is_line {
            line(source, dialect.unwrap_or(Dialect::Cron), config)
        } else {
            match call::survey(&source, dialect, config)? {
                Ok(inventory) => (inventory, None),
                Err(finding) => {
                    let library = library(dialect.unwrap_or(Dialect::Celery), config);
                    let schedule = Schedule::new(None, library, Timing::Invalid(finding.message.clone()));
                    return Ok(Self {
                        job: lone_job(schedule, config),
                        findings: vec![finding],
                        is_line,
                        command: None,
                    });
                }
            }
        };
        let mut findings =
            rules::check(&inventory, |rule| config.selects(rule, None), clock(&inventory.jobs[0]));
        // There is no file to apply them to.
        findings
            .iter_mut()
            .flat_map(|finding| &mut finding.fixes)
            .for_each(|fix| fix.safety = Safety::Manual);
        Ok(Self { job: inventory.jobs.swap_remove(0), findings, is_line, command })
    }

    /// Whether its scheduler takes it, as far as that is known.
    pub fn is_valid(&self) -> bool {
        let has_zone = self.findings.iter().all(|finding| finding.rule != "invalid-timezone");
        match self.job.timing() {
            Timing::Invalid(_) => false,
            Timing::Interval(every) => has_zone && every.is_positive(),
            _ => has_zone,
        }
    }
}

/// Every schedule in Python is a call. A line has brackets only in its command, after a field or a preset.
fn is_python(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    let starts_line =
        first_word.starts_with('@') || !first_word.contains(|c: char| c.is_alphabetic() || "#{[".contains(c));
    first_word.contains('(') || text.contains('(') && !starts_line
}

fn line(source: Arc<Source>, dialect: Dialect, config: &Config) -> (Inventory, Option<String>) {
    let library = library(dialect, config);
    let start = source.text.len() - source.text.trim_start().len();
    let text = source.text.trim();
    // What is a command to cron may be a sixth field to Airflow.
    let is_whole = dialect == Dialect::Airflow && library.reader().read_line(text).is_ok();
    let (text, command) = if is_whole { (text, None) } else { cut_command(text) };
    let place = Some(Place { source: source.clone(), span: Span::new(start, start + text.len()) });
    let written =
        Written { place: place.clone(), is_literal: true, ..Written::unplaced(Input::Text(text.to_owned())) };
    let jobs = vec![lone_job(Schedule::from_line(place, library, written), config)];
    (Inventory { source: Some(source.clone()), jobs, ..Inventory::default() }, command.map(str::to_owned))
}

/// The versions that `--target` allows.
pub fn library(dialect: Dialect, config: &Config) -> Library {
    config.library(dialect, || None)
}

fn lone_job(schedule: Schedule, config: &Config) -> Job {
    let zone = config.default_zone();
    Job { zone, ..Job::new(schedule.place.clone(), schedule.library, vec![schedule], Detail::Bare) }
}
