//! Which versions of each scheduler a project allows.

mod allowed;
mod locks;
mod pin;
mod pyproject;
mod requirements;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use allowed::{Allowed, Targets};
use pin::Pin;

use crate::disk::decode;
use crate::project::{Cache, Files};
use crate::schedule::Dialect;

/// Finds the pins of a library, given by its package names, in one kind of file of one folder.
type Reader = fn(&Files, &Path, &[&str]) -> Vec<Pin>;

/// The most exact first.
const READERS: [Reader; 3] = [locks::pins, requirements::pins, pyproject::pins];

/// Reads a folder's files once for each library, and only when asked.
#[derive(Default)]
pub struct Versions {
    by_folder: Cache<(Dialect, PathBuf), Option<Allowed>>,
}

impl Versions {
    /// From the nearest folder at or above `folder`, within the project, that pins the library.
    pub fn allowed(
        &self,
        files: &Files,
        dialect: Dialect,
        folder: &Path,
        project_root: &Path,
    ) -> Option<Allowed> {
        folder.ancestors().take_while(|folder| folder.starts_with(project_root)).find_map(|folder| {
            self.by_folder.get(&(dialect, folder.to_owned()), || {
                let names = packages(dialect)?;
                READERS.iter().find_map(|read| Allowed::by_pins(dialect, &read(files, folder, names)))
            })
        })
    }

    /// Whether the project depends on any of `packages`, at whatever version.
    pub fn requires(&self, files: &Files, packages: &[&str], folder: &Path, project_root: &Path) -> bool {
        let mut folders = folder.ancestors().take_while(|folder| folder.starts_with(project_root));
        folders.any(|folder| READERS.iter().any(|read| !read(files, folder, packages).is_empty()))
    }
}

fn packages(dialect: Dialect) -> Option<&'static [&'static str]> {
    match dialect {
        Dialect::Celery => Some(&["celery"]),
        Dialect::Airflow => Some(&["apache-airflow", "apache-airflow-core"]),
        Dialect::Apscheduler => Some(&["apscheduler"]),
        Dialect::Huey => Some(&["huey"]),
        Dialect::Cron | Dialect::Kailash => None,
    }
}

/// Empty unless `path` is a readable file: an unreadable pin is no pin, and a pipe would never end.
fn text_of(files: &Files, path: &Path) -> String {
    files.contents(path).map(|bytes| decode(&bytes)).unwrap_or_default()
}
