//! File patterns, read as ruff reads them.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use path_clean::PathClean;

/// Each pattern matches a path from `base`, or a bare name at any depth.
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    base: PathBuf,
    paths: GlobSet,
    names: GlobSet,
}

impl Patterns {
    pub fn new(patterns: &[Glob], base: &Path) -> Result<Self, globset::Error> {
        let literal_base = PathBuf::from(globset::escape(&base.to_string_lossy()));
        let anchored =
            |pattern: &Glob| Glob::new(&literal_base.join(pattern.glob()).clean().to_string_lossy());
        let paths = patterns.iter().map(anchored).collect::<Result<Vec<_>, _>>()?;
        Ok(Self { base: base.to_owned(), paths: GlobSet::new(paths)?, names: GlobSet::new(patterns)? })
    }

    /// Whether a pattern matches `path` or a folder above it. Where the project is kept plays no part.
    pub fn cover(&self, path: &Path) -> bool {
        let matches = |path: &Path| {
            self.paths.is_match(path) || path.file_name().is_some_and(|name| self.names.is_match(name))
        };
        !self.paths.is_empty()
            && path.ancestors().take_while(|path| !self.base.starts_with(path)).any(matches)
    }
}
