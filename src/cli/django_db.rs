//! The flag `--django-db`, whose value may hold a password.

use std::env;

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;

use crate::database::{self, Tables};

const FLAG: &str = "--django-db";

#[derive(Args)]
#[command(next_help_heading = "Database")]
pub struct DjangoDb {
    /// Read django-celery-beat's tables: sqlite:///FILE, postgres://..., mysql://..., or env:NAME for the URL in
    /// that variable. `check` and `list` then read files only if paths are given
    // Plain text, as clap would quote a value that its parser refused.
    #[arg(long, value_name = "URL")]
    django_db: Option<String>,
}

impl DjangoDb {
    pub fn read(&self) -> Result<Option<Tables>> {
        let Some(given) = &self.django_db else { return Ok(None) };
        let Some(name) = given.strip_prefix("env:") else { return database::read(given).map(Some) };
        let is_name = !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        ensure!(is_name, "`env:` takes the name of a variable, as in {FLAG} env:DATABASE_URL");
        let url = env::var(name).ok().filter(|url| !url.is_empty());
        database::read(&url.with_context(|| format!("the variable {name} is not set"))?).map(Some)
    }
}

/// Taken for a path or another flag's value, a URL would be quoted in an error, password and all.
pub fn refuse_stray_url() -> Result<()> {
    let has_password = |text: &str| {
        let is_scheme =
            |scheme: &str| scheme.chars().all(|it| it.is_ascii_alphanumeric() || "+:".contains(it));
        text.trim_start().split_once("://").is_some_and(|(scheme, rest)| {
            is_scheme(scheme) && (rest.contains('@') || rest.contains("password="))
        })
    };
    for (before, argument) in env::args_os().map(|it| it.to_string_lossy().into_owned()).tuple_windows() {
        let joined = argument.split_once('=').filter(|(flag, _)| !flag.contains(':'));
        let (flag, value) = joined.unwrap_or((&before, &argument));
        ensure!(flag == FLAG || !has_password(value), "a database URL goes after {FLAG}");
    }
    Ok(())
}
