//! Results go to standard output, and all else to standard error.

use std::io::{self, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

use super::Status;
use crate::project::Unreadable;
use crate::report::text::{printable, relative};

/// Writes exactly these bytes. A reader that has closed the pipe has seen all that it wants.
pub fn result(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// `text` must be safe to print already.
pub fn remark(text: &str) {
    // There is nowhere left to report a failure here.
    _ = writeln!(io::stderr(), "{}", text.trim_end());
}

pub fn error(message: &str) {
    remark(&format!("error: {}", message.lines().map(printable).collect::<Vec<_>>().join("\n  | ")));
}

pub fn unreadable(files: &[Unreadable], cwd: &Path) -> Status {
    for file in files {
        error(&format!("cannot read {}: {}", printable(&relative(&file.path, cwd)), file.error));
    }
    if files.is_empty() { Status::Clean } else { Status::Failed }
}

pub fn wants_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Of the terminal, or as `COLUMNS` says.
pub fn width() -> Option<u16> {
    let from_terminal = || Some(terminal_size::terminal_size_of(io::stdout())?.0.0);
    std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).or_else(from_terminal)
}
