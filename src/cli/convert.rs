//! `cronlint convert`.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::flags::Format;
use super::text::{Read, Text, dialects};
use super::{Status, output};
use crate::report::conversion::{Converted, Entry};
use crate::report::draw;
use crate::schedule::Dialect;

/// Write a schedule in another scheduler's spelling
#[derive(Args)]
#[command(
    after_help = "Examples:\n  cronlint convert '0 9 1 * 1' --task shop.tasks.report --tz Europe/Berlin\n  \
                        cronlint convert \"crontab(minute=0, hour=9, day_of_week='fri-mon')\""
)]
pub struct Arguments {
    /// The scheduler to write for [default: celery for a line or with --task, and cron for a call]
    #[arg(long, value_name = "DIALECT", value_parser = dialects())]
    to: Option<Dialect>,
    /// Write a whole beat_schedule block that runs this Celery task
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    task: Option<String>,
    /// The name of the block's entry [default: the last part of the task's]
    #[arg(long, requires = "task", value_parser = NonEmptyStringValueParser::new())]
    name: Option<String>,
    /// How many runs to give
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    #[command(flatten)]
    text: Text,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let Read { snippet, config, from } = arguments.text.read()?;
    let entry = arguments.task.as_deref().map(|task| {
        let function = task.rsplit_once('.').map_or(task, |(_, function)| function);
        Entry { task, name: arguments.name.as_deref().unwrap_or(function) }
    });
    let to = arguments.to.unwrap_or(if snippet.is_line || entry.is_some() {
        Dialect::Celery
    } else {
        Dialect::Cron
    });
    ensure!(
        entry.is_none() || to == Dialect::Celery,
        "--task writes a Celery beat_schedule, so it cannot go with --to {}",
        to.name()
    );
    let conversion = snippet.convert(to, &config, from, arguments.count as usize);
    let converted = Converted { snippet: &snippet, conversion, entry };
    match arguments.text.output_format {
        Format::Json => output::result(converted.json())?,
        Format::Text => {
            let remarks = draw(&snippet.findings, Path::new(""), false) + &converted.remarks();
            if !remarks.is_empty() {
                output::remark(&remarks);
            }
            output::result(converted.code())?;
        }
    }
    Ok(if converted.conversion.translation.exact { Status::Clean } else { Status::Findings })
}
