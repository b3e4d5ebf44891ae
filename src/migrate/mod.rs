//! From django-celery-beat's rows to Kailash: a manifest, and a script that registers its entries.

mod entry;
mod script;
pub mod summary;

use jiff::Timestamp;
use rayon::prelude::*;

pub use self::entry::Entry;
pub use self::script::script;
use crate::database::{Jobs, Row};

/// One for each row.
pub fn entries<'a>(rows: &'a [Row], jobs: &Jobs, now: Timestamp) -> Vec<Entry<'a>> {
    rows.par_iter().map(|row| Entry::new(row, &jobs.job(row), now)).collect()
}

pub fn manifest(entries: &[Entry]) -> String {
    serde_json::to_string_pretty(entries).expect("entries have only string keys") + "\n"
}
