//! What a project asks of cronlint, and which versions of the schedulers it allows.

mod discovery;
mod options;
mod patterns;
#[cfg(test)]
mod tests;
mod versions;

use std::path::{Path, PathBuf};

use globset::GlobSet;
use jiff::tz::TimeZone;
use rustc_hash::FxHashSet;
use serde::Deserialize;

pub use discovery::Configs;
use patterns::Patterns;
pub use versions::{Allowed, Targets, Versions};

use crate::model::{Library, Severity, Zone};
use crate::schedule::Dialect;

#[derive(Clone, Copy, Debug)]
pub struct KnownRule {
    pub name: &'static str,
    pub on_by_default: bool,
}

/// What the command line says. It wins over every config file.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub select: Option<Vec<String>>,
    pub extend_select: Vec<String>,
    pub ignore: Vec<String>,
    pub exclude: Vec<String>,
    pub force_exclude: bool,
    /// As in `celery=5.4`.
    pub targets: Vec<String>,
    pub tz: Option<String>,
    pub fail_on: Option<FailOn>,
    pub baseline: Option<PathBuf>,
    pub config: Option<PathBuf>,
    pub isolated: bool,
}

/// The mildest severity that fails a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Error,
    #[default]
    Warning,
    Note,
    Never,
}

impl FailOn {
    pub fn fails(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity >= Severity::Error,
            Self::Warning => severity >= Severity::Warning,
            Self::Note => true,
            Self::Never => false,
        }
    }
}

/// The settings for one folder. The default knows no rules, so it selects all of them.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub targets: Targets,
    /// The scheduler's zone, where the source names none.
    pub zone: Option<TimeZone>,
    pub fail_on: FailOn,
    /// Absolute.
    pub baseline: Option<PathBuf>,
    pub force_exclude: bool,
    /// The project's own decorators that register a task.
    pub task_decorators: Vec<String>,
    disabled: FxHashSet<&'static str>,
    per_file_ignores: Vec<FileIgnores>,
    exclude: Patterns,
    external_tasks: GlobSet,
}

#[derive(Clone, Debug)]
struct FileIgnores {
    files: Patterns,
    /// The pattern began with `!`: it names the files where the rules stay on.
    negated: bool,
    rules: Vec<&'static str>,
}

impl Config {
    /// The versions that the target allows, else those that are `pinned`, else all.
    pub fn library(&self, dialect: Dialect, pinned: impl FnOnce() -> Option<Allowed>) -> Library {
        let Allowed { oldest, newest } =
            self.targets.get(dialect).or_else(pinned).unwrap_or(Allowed::any(dialect));
        Library { dialect, oldest, newest }
    }

    /// The zone of a scheduler that names none and would use UTC.
    pub fn default_zone(&self) -> Zone {
        self.zone.clone().map_or(Zone::Default, Zone::Named)
    }

    pub fn selects(&self, rule: &str, file: Option<&Path>) -> bool {
        let ignored_here = |ignores: &FileIgnores| {
            ignores.rules.contains(&rule)
                && file.is_some_and(|file| ignores.files.cover(file) != ignores.negated)
        };
        !self.disabled.contains(rule) && !self.per_file_ignores.iter().any(ignored_here)
    }

    /// Whether `exclude` names `path` or a folder above it.
    pub fn excludes(&self, path: &Path) -> bool {
        self.exclude.cover(path)
    }

    /// Whether the task is registered by code that cronlint cannot see.
    pub fn is_external_task(&self, name: &str) -> bool {
        self.external_tasks.is_match(name)
    }
}
