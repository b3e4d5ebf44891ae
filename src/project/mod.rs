//! The files of a project: reading them, walking them, and finding one by its module name.

mod cache;
mod files;
mod git;
mod modules;
mod walk;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;

pub use self::cache::Cache;
pub use self::files::{Files, Overlay};
pub use self::git::{Repository, Sides};
pub use self::modules::{module_path, module_stem};
pub use self::walk::{Scan, Unreadable, is_skipped_below};
use crate::python::Module;
use crate::source::Source;

const MARKERS: [&str; 4] = ["pyproject.toml", "setup.py", "setup.cfg", "manage.py"];

/// Reads each file at most once, whichever thread asks first.
pub struct Project {
    pub files: Files,
    /// Stand in for the root of a file that has neither a repository nor a marker above it.
    fallback_roots: Vec<PathBuf>,
    modules: FrozenMap<OsString, Box<OnceLock<Option<Module>>>>,
    roots: Cache<PathBuf, Arc<Path>>,
    import_roots: Cache<PathBuf, Arc<[PathBuf]>>,
    settings_modules: Cache<PathBuf, Option<PathBuf>>,
}

impl Project {
    pub fn new(files: Files, fallback_roots: Vec<PathBuf>) -> Self {
        Self {
            files,
            fallback_roots,
            modules: FrozenMap::new(),
            roots: Cache::default(),
            import_roots: Cache::default(),
            settings_modules: Cache::default(),
        }
    }

    pub fn module(&self, path: &Path) -> Option<&Module> {
        self.module_from(path, || self.files.source(path))
    }

    /// The module for a source that has been read already.
    pub fn parse(&self, source: &Arc<Source>) -> Option<&Module> {
        self.module_from(&source.path, || Some(source.clone()))
    }

    fn module_from(&self, path: &Path, read: impl FnOnce() -> Option<Arc<Source>>) -> Option<&Module> {
        let key = path.as_os_str();
        let cell =
            self.modules.get(key).unwrap_or_else(|| self.modules.insert(key.to_owned(), Box::default()));
        cell.get_or_init(|| read().map(Module::parse)).as_ref()
    }

    /// The git work tree that holds `folder`, if there is one.
    pub fn repository<'a>(&self, folder: &'a Path) -> Option<&'a Path> {
        folder.ancestors().find(|above| self.files.exists(&above.join(".git")))
    }

    /// The top of the project that `folder` belongs to. Nothing above it is read for context.
    pub fn root(&self, folder: &Path) -> Arc<Path> {
        self.roots.get(folder, || {
            (self.repository(folder))
                .or_else(|| self.marked_folder(folder))
                .or_else(|| {
                    self.fallback_roots.iter().map(PathBuf::as_path).find(|root| folder.starts_with(root))
                })
                .unwrap_or_else(|| self.above_packages(folder))
                .into()
        })
    }

    /// The part of the project that most likely holds whatever code in `folder` refers to.
    pub fn neighbourhood(&self, folder: &Path) -> PathBuf {
        let root = self.root(folder);
        let near = self.marked_folder(folder).unwrap_or_else(|| self.above_packages(folder));
        if near.starts_with(&root) { near.to_owned() } else { root.to_path_buf() }
    }

    /// `folder` and those above it, up to its project's root.
    pub fn folders_above<'a>(&self, folder: &'a Path) -> impl Iterator<Item = &'a Path> + use<'a> {
        let root = self.root(folder);
        folder.ancestors().take_while(move |above| above.starts_with(&root))
    }

    fn marked_folder<'a>(&self, folder: &'a Path) -> Option<&'a Path> {
        // Deep in a package, `setup.py` or `manage.py` is just a module.
        let is_subpackage =
            |above: &Path| self.is_package(above) && above.parent().is_some_and(|it| self.is_package(it));
        let is_marked = |above: &Path| MARKERS.iter().any(|marker| self.files.exists(&above.join(marker)));
        folder.ancestors().find(|above| is_marked(above) && !is_subpackage(above))
    }

    pub fn is_package(&self, folder: &Path) -> bool {
        self.files.exists(&folder.join("__init__.py"))
    }

    /// The folder that holds the outermost package around `folder`.
    fn above_packages<'a>(&self, folder: &'a Path) -> &'a Path {
        folder.ancestors().find(|above| !self.is_package(above)).unwrap_or(folder)
    }
}
