//! The flags of `cronlint check`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::django_db::DjangoDb;
use crate::cli::flags::{Schedulers, Scope};
use crate::config::{FailOn, Flags};
use crate::report::Format;

/// Report schedules that do not run as they read (the default command)
#[derive(Args)]
#[command(after_help = "Example:\n  cronlint check src/ --fix")]
pub struct Arguments {
    /// Files and folders, or - for standard input [default: .]
    pub(super) paths: Vec<PathBuf>,
    /// Apply the fixes that cannot move the run times of working code
    #[arg(long)]
    pub(super) fix: bool,
    /// With --fix or --diff: also the fixes that write what was most likely meant
    #[arg(long)]
    pub(super) unsafe_fixes: bool,
    /// Print the fixes as a unified diff, and write nothing
    #[arg(long, conflicts_with_all = ["write_baseline", "report"])]
    pub(super) diff: bool,
    #[arg(long, value_enum, default_value = "full", value_name = "FORMAT")]
    pub(super) output_format: Format,
    /// Write this report too, such as sarif=cronlint.sarif. Repeatable
    #[arg(long, value_name = "FORMAT=FILE", value_parser = parse_report)]
    pub(super) report: Vec<(Format, PathBuf)>,
    /// The mildest finding that gives exit status 1 [default: warning]
    #[arg(long, value_enum, value_name = "SEVERITY")]
    fail_on: Option<FailOn>,
    /// Report only the findings that this file does not accept
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept today's findings in this file
    #[arg(long, value_name = "FILE")]
    pub(super) write_baseline: Option<PathBuf>,
    /// Read standard input as if it were this file
    #[arg(long, value_name = "FILE")]
    pub(super) stdin_filename: Option<PathBuf>,
    /// Run only these rules, or `all`
    #[arg(long, value_name = "RULES", value_delimiter = ',', help_heading = "Rules")]
    select: Option<Vec<String>>,
    /// Run these rules too
    #[arg(long, value_name = "RULES", value_delimiter = ',', help_heading = "Rules")]
    extend_select: Vec<String>,
    /// Do not run these rules
    #[arg(long, value_name = "RULES", value_delimiter = ',', help_heading = "Rules")]
    ignore: Vec<String>,
    #[command(flatten)]
    pub(super) database: DjangoDb,
    #[command(flatten)]
    pub(super) schedulers: Schedulers,
    #[command(flatten)]
    scope: Scope,
}

impl Arguments {
    pub(super) fn flags(&self) -> Flags {
        Flags {
            select: self.select.clone(),
            extend_select: self.extend_select.clone(),
            ignore: self.ignore.clone(),
            fail_on: self.fail_on,
            baseline: self.baseline.clone(),
            ..self.schedulers.flags(&self.scope)
        }
    }
}

fn parse_report(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) =
        text.split_once('=').filter(|(_, file)| !file.is_empty()).ok_or("write it as FORMAT=FILE")?;
    let format = Format::from_str(format, false)
        .map_err(|_| format!("`{format}` is not a format: see --output-format"))?;
    Ok((format, file.into()))
}
