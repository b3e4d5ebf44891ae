//! Module names to files and back, without knowing `sys.path`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::Project;
use crate::python::{Loader, Module};

/// Known by name and never read, even where a copy lies in the project.
const LIBRARIES: &[&str] = &[
    "airflow",
    "apscheduler",
    "celery",
    "collections",
    "datetime",
    "dateutil",
    "decouple",
    "django",
    "django_celery_beat",
    "enum",
    "environ",
    "environs",
    "functools",
    "huey",
    "kailash",
    "os",
    "pendulum",
    "pytest",
    "pytz",
    "random",
    "typing",
    "zoneinfo",
];

/// The files in which Django projects name their settings module.
const ENTRY_POINTS: [&str; 4] = ["celery.py", "manage.py", "wsgi.py", "asgi.py"];

impl Project {
    /// The folders that code in `folder` may import from, likeliest first.
    fn import_roots(&self, folder: &Path) -> Arc<[PathBuf]> {
        self.import_roots.get(folder, || {
            let plain = self.folders_above(folder).filter(|above| !self.is_package(above));
            let plain = plain.chain([self.above_packages(folder)]);
            let roots = plain.flat_map(|above| [above.to_owned(), above.join("src")]);
            // A stray `__init__.py` beside `manage.py` does not stop imports from there.
            let roots = roots.chain(self.marked_folder(folder).map(Path::to_owned));
            roots.filter(|root| self.files.exists(root)).unique().collect()
        })
    }

    /// The path, without `.py`, of the module that code in `folder` would import as `name`.
    pub fn find_module(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let relative = module_path(name)?;
        self.import_roots(folder).iter().map(|root| root.join(&relative)).find(|stem| self.exists(stem))
    }

    /// The dotted name of the module at `path`, counted from its outermost package.
    pub fn module_name(&self, path: &Path) -> String {
        let stem = module_stem(path);
        let relative = stem.strip_prefix(self.above_packages(path.parent().unwrap_or(path))).unwrap_or(&stem);
        relative.iter().map(|part| part.to_string_lossy()).join(".")
    }

    fn settings_named_by(&self, module: &Module) -> Option<PathBuf> {
        self.find_module(module.source.folder(), module.django_settings()?)
    }

    fn settings_named_in(&self, path: &Path) -> Option<PathBuf> {
        self.settings_named_by(self.files.exists(path).then(|| self.module(path))??)
    }

    fn settings_named_near(&self, folder: &Path) -> Option<PathBuf> {
        self.settings_modules.get(folder, || {
            (ENTRY_POINTS.iter().find_map(|name| self.settings_named_in(&folder.join(name)))).or_else(|| {
                match self.folders_above(folder).nth(1) {
                    Some(parent) => self.settings_named_near(parent),
                    // Without a `manage.py`, the app's package may lie beside the one that asks.
                    None => {
                        let apps =
                            folder.read_dir().ok()?.flatten().map(|entry| entry.path().join("celery.py"));
                        apps.filter_map(|path| self.settings_named_in(&path)).exactly_one().ok()
                    }
                }
            })
        })
    }
}

/// `a/b` for `a.b`. `None` unless every part is a plain name, so that no text can lead out of the project.
pub fn module_path(name: &str) -> Option<PathBuf> {
    let is_plain = |part: &str| !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || it == '_');
    name.split('.').map(|part| is_plain(part).then_some(part)).collect()
}

/// `a/b` for `a/b.py` and for `a/b/__init__.py`.
pub fn module_stem(path: &Path) -> PathBuf {
    match path.parent() {
        Some(package) if path.ends_with("__init__.py") => package.to_owned(),
        _ => path.with_extension(""),
    }
}

impl Loader for Project {
    fn locate(&self, from: &Module, level: u32, name: &str) -> Option<PathBuf> {
        if level == 0 {
            let is_library = name.split('.').next().is_some_and(|root| LIBRARIES.contains(&root));
            return if is_library { None } else { self.find_module(from.source.folder(), name) };
        }
        let package = from.source.path.ancestors().nth(level as usize)?;
        let stem = if name.is_empty() { package.to_owned() } else { package.join(module_path(name)?) };
        self.exists(&stem).then_some(stem)
    }

    fn exists(&self, stem: &Path) -> bool {
        self.files.exists(&stem.with_added_extension("py")) || self.files.exists(stem)
    }

    fn load(&self, stem: &Path) -> Option<&Module> {
        let candidates = [stem.join("__init__.py"), stem.with_added_extension("py")];
        self.module(candidates.iter().find(|path| self.files.exists(path))?)
    }

    fn name_of(&self, module: &Module) -> String {
        self.module_name(&module.source.path)
    }

    fn django_settings(&self, from: &Module) -> Option<&Module> {
        let own = from.contains("DJANGO_SETTINGS_MODULE").then(|| self.settings_named_by(from)).flatten();
        self.load(&own.or_else(|| self.settings_named_near(from.source.folder()))?)
    }
}
