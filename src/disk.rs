//! Paths, and the files other than Python that cronlint reads and writes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// `path` as seen from the folder `base`, with `/` on every system.
pub fn relative(path: &Path, base: &Path) -> String {
    let path = pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(decode(&fs::read(path)?))
}

/// UTF-8, or the encoding that a byte order mark names: PowerShell's `>` writes UTF-16.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Leaves the old file or the new one, never half of it. A link stays a link, and permissions are kept.
pub fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    Staged::new(path, text)?.commit()
}

/// A file's new text, written in full beside it. Dropping it leaves no trace.
pub struct Staged {
    file: NamedTempFile,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, text: &str) -> io::Result<Self> {
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().unwrap_or(&path);
        // `create_new` gives the usual permissions, where a temporary file would be private.
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        if let Ok(old) = fs::metadata(&path) {
            // Only root may give a file away, and only root needs to.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, path })
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.persist(&self.path)?;
        Ok(())
    }
}
