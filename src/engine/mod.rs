//! The phases of a run, in order: find and screen files, survey them, then judge what was found.

mod lint;
mod stored;
mod survey;

pub use self::lint::{Linted, Linter};
pub use self::survey::{Request, Survey, Surveyed};
