//! `cronlint list`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use rayon::prelude::*;

use super::flags::{Schedulers, Scope, Setup};
use super::{Status, output};
use crate::project::Overlay;
use crate::report::listing::{self, Listed};

/// Show every job: when it runs, in English and as dates
#[derive(Args)]
#[command(after_help = "Example:\n  cronlint list src/ --count 3")]
pub struct Arguments {
    /// Files and folders [default: .]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    output_format: Format,
    /// How many runs to give for each job [default: 1 in the table, else 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    count: Option<u32>,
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
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let setup = Setup::new(&arguments.paths, arguments.schedulers.flags(&arguments.scope))?;
    let survey = setup.request().survey(Overlay::new())?;
    let clock = arguments.schedulers.clock();
    let count =
        arguments.count.unwrap_or(if arguments.output_format == Format::Table { 1 } else { 5 }) as usize;
    let jobs = survey
        .jobs()
        .into_par_iter()
        .map(|job| Listed::new(job, &setup.cwd, clock(&job.zone().or_utc()), count));
    let jobs: Vec<_> = jobs.collect();
    match arguments.output_format {
        Format::Table if jobs.is_empty() => output::remark("No jobs found."),
        Format::Table => output::result(listing::table(&jobs, output::width()))?,
        Format::Json => output::result(listing::json(&jobs))?,
    }
    Ok(output::unreadable(&survey.unreadable, &setup.cwd))
}
