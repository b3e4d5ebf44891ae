//! `cronlint check`.

mod arguments;
mod fixing;
mod reporting;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::tz::TimeZone;

pub use self::arguments::Arguments;
use super::flags::Setup;
use super::{Status, output};
use crate::accepted::{Baseline, DATABASE};
use crate::engine::{Linted, Linter, Survey};
use crate::project::Overlay;
use crate::report::text::{printable, relative};

/// A run in progress.
struct Check<'a> {
    arguments: &'a Arguments,
    setup: Setup,
    /// The path that standard input stands in for, if it is read.
    stdin: Option<PathBuf>,
    overlay: Overlay,
    linter: Linter,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let mut check = Check::new(arguments)?;
    let mut outcome = check.lint()?;
    let (mut status, mut fixed) = (Status::Clean, 0);
    if arguments.diff {
        return Ok(check
            .show_diff(&outcome)?
            .max(output::unreadable(&outcome.0.unreadable, &check.setup.cwd)));
    }
    if arguments.fix {
        (status, fixed) = check.fix(&outcome)?;
        if fixed > 0 {
            outcome = check.lint()?;
        }
    }
    status = status.max(output::unreadable(&outcome.0.unreadable, &check.setup.cwd));
    let (survey, linted) = outcome;
    let found = match &arguments.write_baseline {
        Some(path) => check.write_baseline(path, linted)?,
        None => check.report(&survey, linted, fixed)?,
    };
    // The process is about to end, and freeing every module first is a measurable part of a run.
    std::mem::forget(survey);
    Ok(status.max(found))
}

impl<'a> Check<'a> {
    fn new(arguments: &'a Arguments) -> Result<Self> {
        let mut setup =
            Setup::new(&arguments.paths, arguments.flags())?.with_database(&arguments.database)?;
        let mut overlay = Overlay::new();
        let is_dash = |path: &PathBuf| path.as_os_str() == "-";
        let reads_stdin = arguments.stdin_filename.is_some() || arguments.paths.iter().any(is_dash);
        let stdin = reads_stdin
            .then(|| setup.absolute(arguments.stdin_filename.as_deref().unwrap_or(Path::new("-"))));
        if let Some(path) = &stdin {
            ensure!(
                arguments.paths.iter().all(is_dash),
                "standard input cannot be checked together with other paths"
            );
            let mut bytes = Vec::new();
            std::io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
            overlay.insert(path.clone(), Some(bytes.into()));
            setup.paths = vec![path.clone()];
        }
        let mut linter =
            Linter::new(arguments.schedulers.clock()(&TimeZone::UTC), arguments.write_baseline.is_none());
        linter.load_baseline(&*setup.configs.for_path(setup.paths.first().unwrap_or(&setup.cwd))?)?;
        Ok(Self { arguments, setup, stdin, overlay, linter })
    }

    fn lint(&mut self) -> Result<(Survey, Vec<Linted>)> {
        let survey = self.setup.survey(self.overlay.clone())?;
        let linted = self.linter.lint(&survey)?;
        Ok((survey, linted))
    }

    fn was_checked(&self, path: &Path) -> bool {
        if path == DATABASE { self.setup.tables.is_some() } else { self.setup.request().covers(path) }
    }

    fn name(&self, path: &Path) -> String {
        printable(&relative(path, &self.setup.cwd))
    }

    fn write_baseline(&self, path: &Path, linted: Vec<Linted>) -> Result<Status> {
        let (path, findings) = (
            self.setup.absolute(path),
            linted.into_iter().flat_map(|file| file.findings).collect::<Vec<_>>(),
        );
        Baseline::write(&path, &findings, &|file| self.was_checked(file))?;
        output::remark(&format!(
            "Accepted {} in {}.",
            crate::report::count(findings.len(), "finding"),
            self.name(&path)
        ));
        Ok(Status::Clean)
    }
}
