//! `cronlint explain`.

use anyhow::Result;
use clap::Args;

use super::flags::Format;
use super::text::{Read, Text};
use super::{Status, output};
use crate::report::explanation::Explanation;
use crate::schedule::Dialect;
use crate::snippet::library;

/// Say what a cron line or a pasted call means, and when it runs
#[derive(Args)]
#[command(
    after_help = "Examples:\n  cronlint explain '0 9 1-7 * 1' --tz Europe/Berlin\n  cronlint explain 'crontab(0, 0, 1)'"
)]
pub struct Arguments {
    /// How many runs to give
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(..=100_000))]
    count: u32,
    #[command(flatten)]
    text: Text,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let Read { snippet, config, from } = arguments.text.read()?;
    let celery = library(Dialect::Celery, &config).reader();
    let explanation = Explanation::new(&snippet, celery, from, arguments.count as usize);
    output::result(match arguments.text.output_format {
        Format::Text => explanation.text(output::wants_colour()),
        Format::Json => explanation.json(),
    })?;
    let fails = snippet.findings.iter().any(|finding| config.fail_on.fails(finding.severity));
    Ok(if fails || !snippet.is_valid() { Status::Findings } else { Status::Clean })
}
