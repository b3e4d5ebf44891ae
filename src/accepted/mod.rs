//! Findings that users have accepted, by a comment or in a baseline.

mod baseline;
mod comment;
mod fingerprint;
#[cfg(test)]
pub(crate) mod sample;
mod suppressions;

pub use baseline::{Baseline, DATABASE};
pub use comment::{Directive, parse_comment};
pub use fingerprint::fingerprints;
pub use suppressions::{Suppressions, Unused};
