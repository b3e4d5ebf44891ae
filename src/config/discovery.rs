//! Finds the config file that governs a path.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow};
use path_clean::PathClean;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::options::{Fault, Options};
use super::{Config, Flags, KnownRule};
use crate::disk::{read_text, relative};

const OWN_FILE: &str = "cronlint.toml";
const PYPROJECT: &str = "pyproject.toml";

pub struct Configs {
    flags: Options,
    rules: Vec<KnownRule>,
    cwd: PathBuf,
    /// For paths that no file governs.
    fallback: Arc<Config>,
    /// False under `--config` and `--isolated`.
    searches: bool,
    by_folder: Mutex<FxHashMap<PathBuf, Arc<Config>>>,
}

#[derive(Deserialize)]
struct Pyproject {
    tool: Option<Tools>,
}

#[derive(Deserialize)]
struct Tools {
    cronlint: Option<Options>,
}

impl Configs {
    pub fn new(flags: Flags, rules: Vec<KnownRule>, cwd: &Path) -> Result<Self> {
        let named = flags.config.as_ref().filter(|_| !flags.isolated).map(|path| cwd.join(path).clean());
        let mut this = Self {
            searches: named.is_none() && !flags.isolated,
            flags: flags.into(),
            rules,
            cwd: cwd.to_owned(),
            fallback: Arc::default(),
            by_folder: Mutex::default(),
        };
        this.fallback = match named {
            Some(path) => this
                .load(&path, cwd)?
                .with_context(|| format!("{} has no [tool.cronlint]", relative(&path, cwd)))?,
            None => this.under_flags(this.defaults())?,
        };
        Ok(this)
    }

    /// The nearest config at or above `path`, an absolute file or folder, with the flags on top.
    pub fn for_path(&self, path: &Path) -> Result<Arc<Config>> {
        if !self.searches {
            return Ok(self.fallback.clone());
        }
        // The name of a Python file saves asking the disk.
        let is_file = path.extension().is_some_and(|extension| extension == "py") || !path.is_dir();
        self.for_folder(if is_file { path.parent() } else { Some(path) })
    }

    fn for_folder(&self, folder: Option<&Path>) -> Result<Arc<Config>> {
        let Some(folder) = folder else { return Ok(self.fallback.clone()) };
        let cache = || self.by_folder.lock().expect("nothing panics under this lock");
        if let Some(config) = cache().get(folder) {
            return Ok(config.clone());
        }
        let config = self.in_folder(folder)?.map_or_else(|| self.for_folder(folder.parent()), Ok)?;
        Ok(cache().entry(folder.to_owned()).or_insert(config).clone())
    }

    fn in_folder(&self, folder: &Path) -> Result<Option<Arc<Config>>> {
        let (own, pyproject) = (folder.join(OWN_FILE), folder.join(PYPROJECT));
        if own.is_file() {
            self.load(&own, folder)
        } else if pyproject.is_file() && read_text(&pyproject).is_ok_and(|text| text.contains("cronlint")) {
            self.load(&pyproject, folder)
        } else {
            // A broken `pyproject.toml` that never mentions cronlint is some other tool's to report.
            Ok(None)
        }
    }

    /// None for a `pyproject.toml` without our table.
    fn load(&self, path: &Path, base: &Path) -> Result<Option<Arc<Config>>> {
        let name = relative(path, &self.cwd);
        let text = read_text(path).with_context(|| format!("cannot read {name}"))?;
        let located = |fault: Fault| {
            let line = 1 + text.bytes().take(fault.span.start).filter(|&byte| byte == b'\n').count();
            anyhow!("{name}:{line}: {}", fault.cause)
        };
        let options = if path.ends_with(PYPROJECT) {
            toml::from_str(&text).map(|file: Pyproject| file.tool.and_then(|tools| tools.cronlint))
        } else {
            toml::from_str(&text).map(Some)
        };
        let Some(options) = options.map_err(|error| located(error.into()))? else { return Ok(None) };
        let mut config = self.defaults();
        options.apply(&mut config, base, &self.rules).map_err(located)?;
        self.under_flags(config).map(Some)
    }

    fn defaults(&self) -> Config {
        let disabled = self.rules.iter().filter(|rule| !rule.on_by_default).map(|rule| rule.name).collect();
        Config { disabled, ..Config::default() }
    }

    fn under_flags(&self, mut config: Config) -> Result<Arc<Config>> {
        self.flags.apply(&mut config, &self.cwd, &self.rules).map_err(|fault| anyhow!(fault.cause))?;
        Ok(Arc::new(config))
    }
}
