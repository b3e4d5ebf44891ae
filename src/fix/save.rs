//! What becomes of a fixed file: it is written, or shown as a diff.

use std::{fs, io};

use similar::{Algorithm, TextDiff};

use super::FixedFile;
use crate::disk;

impl FixedFile {
    /// Leaves the file as it is on any error.
    pub fn save(&self) -> io::Result<()> {
        let path = &self.original.path;
        // Replacing a file needs no permission on the file itself, so its wish has to be looked up.
        if fs::metadata(path)?.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        if fs::read(path)? != self.original.encode(&self.original.text).as_bytes() {
            return Err(io::Error::other("it has changed since it was read"));
        }
        disk::write_atomically(path, &self.contents)
    }

    pub fn unified_diff(&self, name: &str) -> String {
        let before = self.original.encode(&self.original.text);
        let diff = TextDiff::configure().algorithm(Algorithm::Patience).diff_lines(&before, &self.contents);
        diff.unified_diff().header(name, name).to_string()
    }
}
