//! What a schedule means: how each scheduler reads one, when it runs, and how to say so.
//!
//! A [`Grammar`] reads text into a [`Cron`] and writes one back. A `Cron` knows no scheduler.
//! Nothing here depends on the rest of the crate.

mod calendar;
mod cron;
mod days;
mod dialect;
mod dst;
mod english;
mod field;
mod signature;
#[cfg(test)]
mod tests;
mod timetable;
mod zone;

pub use cron::Cron;
pub use days::DayJoin;
pub use dialect::{
    Dialect, Fault, FaultKind, Grammar, Input, Line, Part, Reading, Step, Translation, Version,
    beyond_debian, cut_command, plain_punctuation,
};
pub use dst::{DstPolicy, DstWindow};
pub use english::{describe_duration, describe_interval, interval_frequency};
pub use field::{Field, Values};
pub use signature::Signature;
pub use timetable::{Cadence, Timetable};
pub use zone::{ZoneFault, zone};
