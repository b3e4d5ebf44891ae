//! The flags that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use jiff::Timestamp;
use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use path_clean::PathClean;

use super::django_db::DjangoDb;
use crate::config::{Configs, Flags};
use crate::database::Tables;
use crate::engine::{Request, Survey};
use crate::project::Overlay;
use crate::rules;

/// The output formats of a command that has no others.
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// How the schedulers are set up, where the source does not say.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Schedulers")]
pub struct Schedulers {
    /// A library's version, such as celery=5.4. Repeatable [default: from the lock or requirements files]
    #[arg(long, value_name = "LIB=VERSION")]
    pub target: Vec<String>,
    /// The scheduler's time zone, where the source names none
    #[arg(long, value_name = "ZONE")]
    pub tz: Option<String>,
    /// Give runs after this time: RFC 3339, or a date or time in the zone [default: now]
    #[arg(long, value_name = "TIME", value_parser = Moment::parse)]
    pub from: Option<Moment>,
}

/// Which files and settings a run uses.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Files")]
pub struct Scope {
    /// Leave out these files and folders, in place of the config's list
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    pub exclude: Vec<String>,
    /// Apply the excludes to named files too
    #[arg(long)]
    pub force_exclude: bool,
    /// Use this config file, not the nearest one
    #[arg(long, value_name = "FILE", conflicts_with = "isolated")]
    pub config: Option<PathBuf>,
    /// Use no config file
    #[arg(long)]
    pub isolated: bool,
}

#[derive(Clone, Copy)]
pub enum Moment {
    Instant(Timestamp),
    Local(DateTime),
    TimeToday(Time),
}

impl Moment {
    fn parse(text: &str) -> Result<Self, &'static str> {
        (text.parse().map(Self::Instant))
            .or_else(|_| text.parse().map(Self::Local))
            .or_else(|_| text.parse().map(Self::TimeToday))
            .map_err(|_| "write it as 2027-03-14, \"2027-03-14 09:30\" or 2027-03-14T09:30:00Z")
    }
}

impl Schedulers {
    /// The time that runs are counted from, for a job in `zone`.
    pub fn clock(&self) -> impl Fn(&TimeZone) -> Timestamp + Sync + use<> {
        let (from, now) = (self.from, Timestamp::now());
        move |zone| {
            let local = match from {
                None => return now,
                Some(Moment::Instant(instant)) => return instant,
                Some(Moment::Local(local)) => local,
                Some(Moment::TimeToday(time)) => zone.to_datetime(now).date().to_datetime(time),
            };
            zone.to_timestamp(local).unwrap_or(if local.year() < 0 { Timestamp::MIN } else { Timestamp::MAX })
        }
    }

    pub fn flags(&self, scope: &Scope) -> Flags {
        Flags {
            targets: self.target.clone(),
            tz: self.tz.clone(),
            exclude: scope.exclude.clone(),
            force_exclude: scope.force_exclude,
            config: scope.config.clone(),
            isolated: scope.isolated,
            ..Flags::default()
        }
    }
}

/// Where a command runs, on what, and with which settings.
pub struct Setup {
    pub cwd: PathBuf,
    /// Absolute.
    pub paths: Vec<PathBuf>,
    pub configs: Configs,
    pub tables: Option<Tables>,
    /// The current folder stands in for paths that were not given.
    has_default_path: bool,
}

impl Setup {
    pub fn new(paths: &[PathBuf], flags: Flags) -> Result<Self> {
        let cwd = std::env::current_dir().context("cannot find the current folder")?;
        let configs = Configs::new(flags, rules::known(), &cwd)?;
        let has_default_path = paths.is_empty();
        let paths = if has_default_path {
            vec![cwd.clone()]
        } else {
            paths.iter().map(|path| cwd.join(path).clean()).collect()
        };
        start_threads(&paths)?;
        Ok(Self { cwd, paths, configs, tables: None, has_default_path })
    }

    /// Reads the database, if one is named. Files are then read only if paths were given.
    pub fn with_database(mut self, flag: &DjangoDb) -> Result<Self> {
        self.tables = flag.read()?;
        if self.tables.is_some() && self.has_default_path {
            self.paths.clear();
        }
        Ok(self)
    }

    /// Of the files and the database.
    pub fn survey(&self, overlay: Overlay) -> Result<Survey> {
        let mut survey = self.request().survey(overlay)?;
        if let Some(tables) = &self.tables {
            self.request().add_database(&mut survey, tables)?;
        }
        Ok(survey)
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        self.cwd.join(path).clean()
    }

    pub fn request(&self) -> Request<'_> {
        Request { paths: &self.paths, cwd: &self.cwd, configs: &self.configs, screens: true }
    }
}

/// For one file, starting threads would take longer than the work.
fn start_threads(paths: &[PathBuf]) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new();
    let pool = match paths {
        [only] if !only.is_dir() => pool.num_threads(1).use_current_thread(),
        // Stacks that the parser need not grow. Untouched, they cost only address space.
        _ => pool
            .num_threads(std::thread::available_parallelism().map_or(1, usize::from).min(16))
            .stack_size(64 << 20),
    };
    Ok(pool.build_global()?)
}
