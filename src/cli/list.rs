//! `cronlint list`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rayon::prelude::*;

use super::django_db::DjangoDb;
use super::flags::{Schedulers, Scope, Setup};
use super::{Status, output};
use crate::engine::{Linter, Survey};
use crate::project::Overlay;
use crate::report::listing::{self, Listed};
use crate::report::page::{self, Page};
use crate::report::table;

/// Show every job: when it runs, in English and as dates
#[derive(Args)]
#[command(
    after_help = "Examples:\n  cronlint list src/ --count 3\n  cronlint list --output-format html > week.html"
)]
pub struct Arguments {
    /// Files and folders [default: .]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    output_format: Format,
    /// How many runs to give for each job [default: 1 in the table, else 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    count: Option<u32>,
    #[command(flatten)]
    database: DjangoDb,
    #[command(flatten)]
    schedulers: Schedulers,
    #[command(flatten)]
    scope: Scope,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Table,
    Json,
    /// A week's timeline, as one page that loads nothing
    Html,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let setup = Setup::new(&arguments.paths, arguments.schedulers.flags(&arguments.scope))?;
    let setup = setup.with_database(&arguments.database)?;
    let survey = setup.survey(Overlay::new())?;
    let clock = arguments.schedulers.clock();
    let count =
        arguments.count.unwrap_or(if arguments.output_format == Format::Table { 1 } else { 5 }) as usize;
    let listed = || -> Vec<_> {
        let jobs = survey.jobs().into_par_iter();
        jobs.map(|job| Listed::new(job, &setup.cwd, clock(&job.zone().or_utc()), count)).collect()
    };
    match arguments.output_format {
        Format::Table if survey.jobs().is_empty() => output::remark("No jobs found."),
        Format::Table => output::result(table::render(&listed(), output::width()))?,
        Format::Json => output::result(listing::json(&listed()))?,
        Format::Html => output::result(html(&survey, &setup, &clock, count)?)?,
    }
    Ok(output::unreadable(&survey.unreadable, &setup.cwd))
}

fn html(
    survey: &Survey,
    setup: &Setup,
    clock: impl Fn(&TimeZone) -> Timestamp,
    count: usize,
) -> Result<String> {
    let jobs = survey.jobs();
    // All jobs share one timeline, so a `--from` without an offset is read in one zone.
    let from = clock(&page::usual_zone(&jobs));
    let findings: Vec<_> =
        Linter::new(from, true).lint(survey)?.into_iter().flat_map(|file| file.findings).collect();
    let subject = if let [path] = &setup.paths[..] { path } else { &setup.cwd };
    let title = subject.file_name().unwrap_or(subject.as_os_str()).to_string_lossy();
    Ok(Page { title: &title, jobs: &jobs, findings: &findings, cwd: &setup.cwd, from, count }.render())
}
