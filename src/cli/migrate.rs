//! `cronlint migrate`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use jiff::tz::TimeZone;

use super::django_db::DjangoDb;
use super::flags::{Format, Schedulers, Scope, Setup};
use super::{Status, output};
use crate::database::Jobs;
use crate::disk::Staged;
use crate::migrate;
use crate::project::Overlay;

/// Turn a django-celery-beat database into a manifest and a starter script for Kailash
#[derive(Args)]
#[command(mut_arg("django_db", |flag| flag.required(true)))]
#[command(
    after_help = "Example:\n  cronlint migrate --django-db env:DATABASE_URL --out manifest.json --script register.py"
)]
pub struct Arguments {
    /// Write the JSON manifest here
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write a Python script that registers the schedules
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Overwrite the script if it exists
    #[arg(long, requires = "script")]
    force: bool,
    /// How to print the counts and warnings
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    output_format: Format,
    #[command(flatten)]
    database: DjangoDb,
    #[command(flatten)]
    schedulers: Schedulers,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let setup =
        Setup::new(&[], arguments.schedulers.flags(&Scope::default()))?.with_database(&arguments.database)?;
    let tables = setup.tables.as_ref().expect("clap requires the flag");
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| setup.absolute(path));
    for path in [&arguments.out].into_iter().chain(&arguments.script) {
        ensure!(tables.file != Some(real(path)), "{} is the database itself", path.display());
        ensure!(path.is_file() || !path.exists(), "cannot write {}: it is not a file", path.display());
    }
    if let Some(script) = &arguments.script {
        ensure!(real(script) != real(&arguments.out), "--out and --script name the same file");
        ensure!(
            arguments.force || !script.exists(),
            "{} exists, and may hold your wiring: pass --force to overwrite it",
            script.display()
        );
    }

    let request = setup.request();
    let (library, config) = request.database_settings(&request.survey(Overlay::new())?.workspace)?;
    let now = arguments.schedulers.clock()(&TimeZone::UTC);
    let entries = migrate::entries(&tables.rows, &Jobs::new(tables, library, &config), now);

    // Both are written in full before either takes its name.
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    let stage = |path, text: String| {
        Staged::new(path, &text).map(|it| (path, it)).with_context(|| cannot_write(path))
    };
    let manifest = stage(arguments.out.as_path(), migrate::manifest(&entries))?;
    let script =
        arguments.script.as_deref().map(|path| stage(path, migrate::script(&entries))).transpose()?;
    for (path, staged) in script.into_iter().chain([manifest]) {
        staged.commit().with_context(|| cannot_write(path))?;
    }
    output::result(match arguments.output_format {
        Format::Text => migrate::summary::text(&entries),
        Format::Json => migrate::summary::json(&entries),
    })?;
    Ok(Status::Clean)
}
