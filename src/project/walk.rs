//! Reads every Python file under some paths, in parallel.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};
use rayon::prelude::*;

use super::Project;

/// Ruff's defaults.
const SKIPPED_FOLDERS: &[&str] = &[
    ".bzr",
    ".direnv",
    ".eggs",
    ".git",
    ".git-rewrite",
    ".hg",
    ".ipynb_checkpoints",
    ".mypy_cache",
    ".nox",
    ".pants.d",
    ".pyenv",
    ".pytest_cache",
    ".pytype",
    ".ruff_cache",
    ".svn",
    ".tox",
    ".venv",
    ".vscode",
    "__pycache__",
    "__pypackages__",
    "_build",
    "buck-out",
    "dist",
    "node_modules",
    "site-packages",
    "venv",
];

pub struct Scan<T> {
    /// In no fixed order.
    pub hits: Vec<T>,
    pub files: usize,
    pub unreadable: Vec<Unreadable>,
}

pub struct Unreadable {
    pub path: PathBuf,
    pub error: io::Error,
}

impl<T> Scan<T> {
    fn of(files: usize, results: impl IntoIterator<Item = Result<T, Unreadable>>) -> Self {
        let (hits, unreadable) = itertools::Itertools::partition_result(results.into_iter());
        Self { hits, files, unreadable }
    }
}

impl Project {
    /// Shows `sieve` each of `paths`, whatever its name.
    pub fn scan_files<T: Send>(
        &self,
        paths: &[PathBuf],
        sieve: impl Fn(&Path, &[u8]) -> Option<T> + Sync,
    ) -> Scan<T> {
        let results: Vec<_> = (paths.par_iter())
            .map_init(Vec::new, |buffer, path| match self.files.read_named(path, buffer) {
                Ok(()) => sieve(path, buffer).map(Ok),
                Err(error) => Some(Err(Unreadable { path: path.clone(), error })),
            })
            .flatten()
            .collect();
        Scan::of(paths.len() - results.iter().filter(|result| result.is_err()).count(), results)
    }

    /// Shows `sieve` each Python file below `folder` that git does not ignore, outside virtual environments.
    pub fn scan_folder<T: Send>(
        &self,
        folder: &Path,
        excludes: impl Fn(&Path) -> bool + Sync,
        sieve: impl Fn(&Path, &[u8]) -> Option<T> + Sync,
    ) -> Scan<T> {
        if self.files.hides_disk() {
            return Scan::of(0, []);
        }
        let (sender, results) = mpsc::channel();
        let files = AtomicUsize::new(0);
        let visit = |path: &Path, read: io::Result<()>, bytes: &[u8]| {
            files.fetch_add(usize::from(read.is_ok()), Ordering::Relaxed);
            let result = read
                .map(|()| sieve(path, bytes))
                .map_err(|error| Unreadable { path: path.to_owned(), error });
            result.transpose().map(|result| sender.send(result));
        };
        // Outside a repository nothing bounds the search for `.gitignore` files above, so none is made.
        let in_git = self.repository(folder).is_some();
        let mut walk = WalkBuilder::new(folder);
        walk.hidden(false).require_git(in_git).parents(in_git).git_global(in_git).git_exclude(in_git);
        walk.build_parallel().run(|| {
            let (mut buffer, visit, excludes) = (Vec::new(), &visit, &excludes);
            Box::new(move |entry| {
                match entry {
                    // The folder is only in the overlay.
                    Err(_) if !folder.exists() => {}
                    Err(error) => {
                        report_walk_error(error, folder, |path, error| visit(path, Err(error), &[]))
                    }
                    Ok(entry) if entry.file_type().is_some_and(|it| it.is_dir()) => {
                        if entry.depth() > 0
                            && (is_skipped(entry.path(), entry.depth()) || excludes(entry.path()))
                        {
                            return WalkState::Skip;
                        }
                    }
                    Ok(entry) if self.is_source(&entry, folder) && !excludes(entry.path()) => {
                        visit(entry.path(), self.files.read_regular(entry.path(), &mut buffer), &buffer);
                    }
                    Ok(_) => {}
                }
                WalkState::Continue
            })
        });
        let mut buffer = Vec::new();
        for path in self.files.overlaid_below(folder).filter(|path| is_python(path) && !excludes(path)) {
            if !is_skipped_below(path, folder) {
                visit(path, self.files.read_regular(path, &mut buffer), &buffer);
            }
        }
        Scan::of(files.load(Ordering::Relaxed), results.try_iter())
    }

    fn is_source(&self, entry: &DirEntry, folder: &Path) -> bool {
        // A link to a file that the walk reaches anyway would have it reported and fixed twice.
        let leads_outside = || {
            let (Ok(target), Ok(folder)) = (entry.path().canonicalize(), folder.canonicalize()) else {
                return false;
            };
            target.is_file() && !(target.starts_with(folder) && is_python(&target))
        };
        is_python(entry.path())
            && entry.file_type().is_some_and(|it| it.is_file() || it.is_symlink() && leads_outside())
            && !self.files.overlay.contains_key(entry.path())
    }
}

/// Whether `path` lies in a folder below `root` that a walk leaves out by default.
pub fn is_skipped_below(path: &Path, root: &Path) -> bool {
    let depth = |above: &Path| Some(above.strip_prefix(root).ok()?.iter().count()).filter(|depth| *depth > 0);
    path.ancestors().skip(1).any(|above| depth(above).is_some_and(|depth| is_skipped(above, depth)))
}

fn is_python(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".py")
}

/// Looking into every folder for `pyvenv.cfg` costs 4% of a run. Further down, `site-packages` gives one away.
fn is_skipped(folder: &Path, depth: usize) -> bool {
    folder.file_name().is_some_and(|name| SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped))
        || depth <= 3 && folder.join("pyvenv.cfg").exists()
}

/// A bad pattern in a `.gitignore` is not reported: git passes over it too.
fn report_walk_error(error: ignore::Error, path: &Path, report: impl FnOnce(&Path, io::Error)) {
    match error {
        ignore::Error::WithPath { path, err } => report_walk_error(*err, &path, report),
        ignore::Error::WithDepth { err, .. } => report_walk_error(*err, path, report),
        ignore::Error::Io(error) => report(path, error),
        _ => {}
    }
}
