//! The disk, seen through an overlay. The overlay serves standard input, fixes not yet written and git revisions.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Cache;
use crate::python::MAX_BYTES;
use crate::source::Source;

/// Contents by absolute path. `None` hides a file that is on the disk.
pub type Overlay = BTreeMap<PathBuf, Option<Arc<[u8]>>>;

#[derive(Default)]
pub struct Files {
    pub(super) overlay: Overlay,
    existing: Cache<OsString, bool>,
    hides_disk: bool,
}

impl Files {
    pub fn new(overlay: Overlay) -> Self {
        Self { overlay, ..Self::default() }
    }

    /// For code that stands alone, and belongs to no project.
    pub fn none() -> Self {
        Self { hides_disk: true, ..Self::default() }
    }

    pub fn hides_disk(&self) -> bool {
        self.hides_disk
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.existing.get(path.as_os_str(), || match self.overlay.get(path) {
            Some(contents) => contents.is_some(),
            None => !self.hides_disk && path.exists() || self.overlaid_below(path).next().is_some(),
        })
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        !self.overlay.contains_key(path) && (path.is_dir() || self.overlaid_below(path).next().is_some())
    }

    pub(super) fn overlaid_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let below =
            self.overlay.range(folder.to_owned()..).take_while(move |(path, _)| path.starts_with(folder));
        below.filter(|(_, contents)| contents.is_some()).map(|(path, _)| path.as_path())
    }

    /// What is directly in `folder`, in no fixed order.
    pub fn entries<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = PathBuf> {
        let listing = (!self.hides_disk).then(|| folder.read_dir().ok()).flatten();
        let on_disk = listing.into_iter().flatten().flatten().map(|entry| entry.path());
        let overlaid = self.overlaid_below(folder).filter(move |path| path.parent() == Some(folder));
        on_disk.filter(|path| !self.overlay.contains_key(path)).chain(overlaid.map(Path::to_owned))
    }

    /// `None` for what is missing, unreadable or not a regular file.
    pub fn contents(&self, path: &Path) -> Option<Vec<u8>> {
        if self.hides_disk {
            return None;
        }
        let mut bytes = Vec::new();
        self.read_named(path, &mut bytes).ok().map(|()| bytes)
    }

    pub fn source(&self, path: &Path) -> Option<Arc<Source>> {
        Some(Source::new(path.to_owned(), &self.contents(path)?).into())
    }

    /// Refuses a pipe or device, whose read might never end.
    pub(super) fn read_named(&self, path: &Path, buffer: &mut Vec<u8>) -> io::Result<()> {
        if !self.overlay.contains_key(path) && !path.metadata()?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        self.read_regular(path, buffer)
    }

    /// Reads one byte past the size limit at most, which is enough to refuse the file.
    pub(super) fn read_regular(&self, path: &Path, buffer: &mut Vec<u8>) -> io::Result<()> {
        buffer.clear();
        match self.overlay.get(path) {
            Some(contents) => buffer.extend_from_slice(contents.as_ref().ok_or(io::ErrorKind::NotFound)?),
            None => _ = File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(buffer)?,
        }
        Ok(())
    }
}
