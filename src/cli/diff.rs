//! `cronlint diff`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use jiff::tz::TimeZone;

use super::flags::{Schedulers, Scope, Setup};
use super::{Status, output};
use crate::changes;
use crate::disk::relative;
use crate::engine::{Request, Survey, Surveyed};
use crate::project::{Files, Overlay, Repository};
use crate::report::diff::Diff;
use crate::report::text::printable;

/// Show how run times have changed since a git revision
#[derive(Args)]
#[command(after_help = "Example:\n  cronlint diff origin/main --output-format markdown")]
pub struct Arguments {
    /// The commit, branch or tag to compare the working tree with
    #[arg(value_name = "REV")]
    revision: String,
    /// Files and folders [default: .]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    output_format: Format,
    /// Exit with status 1 if anything has changed
    #[arg(long)]
    exit_code: bool,
    /// How many runs to give for each job in JSON
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(..=100_000))]
    count: u32,
    #[command(flatten)]
    schedulers: Schedulers,
    #[command(flatten)]
    scope: Scope,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    /// For a pull-request comment or a step summary
    Markdown,
    Json,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let mut setup = Setup::new(&arguments.paths, arguments.schedulers.flags(&arguments.scope))?;
    setup.paths = setup.paths.iter().map(|path| without_links(path)).collect();
    let repository =
        Repository::around(setup.paths[0].ancestors().find(|it| it.is_dir()).unwrap_or(&setup.cwd))?;
    let sides = repository.sides(&arguments.revision, &setup.paths)?;
    let old_files = Files::new(sides.before.clone());
    for path in &setup.paths {
        let name = relative(path, &setup.cwd);
        ensure!(path.starts_with(&repository.root), "{name} is outside {}", repository.root.display());
        ensure!(
            path.exists() || old_files.exists(path),
            "{name} exists neither now nor in `{}`",
            arguments.revision
        );
    }
    let survey = |overlay: Overlay| {
        let files = Files::new(overlay.clone());
        let paths: Vec<_> = setup.paths.iter().filter(|path| files.exists(path)).cloned().collect();
        Request { paths: &paths, ..setup.request() }.survey(overlay)
    };
    let (before, after) = rayon::join(|| survey(sides.before), || survey(sides.after));
    let (after, before) = (after?, before?);

    warn_of_partial_files(&before, &format!("in {}", arguments.revision), &setup.cwd);
    warn_of_partial_files(&after, "in the working tree", &setup.cwd);

    let (from, jobs) = (arguments.schedulers.clock()(&TimeZone::UTC), after.jobs());
    let changes = changes::between(&before.jobs(), &jobs, from);
    let diff = Diff { revision: &arguments.revision, changes: &changes, jobs: &jobs, cwd: &setup.cwd, from };
    output::result(match arguments.output_format {
        Format::Text => diff.text(),
        Format::Markdown => diff.markdown(),
        Format::Json => diff.json(arguments.count as usize),
    })?;
    let found = if arguments.exit_code && !changes.is_empty() { Status::Findings } else { Status::Clean };
    let status = found.max(output::unreadable(&after.unreadable, &setup.cwd));
    // As in `check`: freeing every module is a measurable part of a run.
    std::mem::forget((before, after));
    Ok(status)
}

/// Their jobs may be missing from one side, and so seem added or removed.
fn warn_of_partial_files(survey: &Survey, side: &str, cwd: &Path) {
    for path in survey.files.iter().filter(|file| file.inventory.problem.is_some()).filter_map(Surveyed::path)
    {
        let name = relative(path, cwd);
        output::remark(&printable(&format!(
            "warning: cannot parse all of {name} {side}, so jobs may be missing"
        )));
    }
}

/// Git names files by their real paths. The end of `path` may not exist any more.
fn without_links(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => without_links(parent).join(name),
        None => path.to_owned(),
    })
}
