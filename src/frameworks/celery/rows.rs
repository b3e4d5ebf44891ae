//! What django-celery-beat's columns mean, for rows in a database and rows made in code.

use jiff::SignedDuration;

use crate::model::{Library, Schedule, Timing};
use crate::source::{Place, excerpt};

/// In microseconds. `weeks` is not among the admin's choices, but it loads.
const PERIODS: [(&str, i64); 7] = [
    ("weeks", 604_800_000_000),
    ("days", 86_400_000_000),
    ("hours", 3_600_000_000),
    ("minutes", 60_000_000),
    ("seconds", 1_000_000),
    ("milliseconds", 1_000),
    ("microseconds", 1),
];

pub fn interval(place: Option<Place>, library: Library, every: i64, period: &str) -> Schedule {
    let length =
        PERIODS.iter().find(|(name, _)| *name == period).map(|(_, length)| every.checked_mul(*length));
    let schedule = match length {
        Some(Some(micros)) => {
            Schedule::new(place, library, Timing::Interval(SignedDuration::from_micros(micros)))
        }
        Some(None) => Schedule::invalid(place, library, format!("{every} {period} is too long an interval")),
        None => {
            let message = format!(
                "`{}` is not a period: write days, hours, minutes, seconds or microseconds",
                excerpt(period)
            );
            Schedule::invalid(place, library, message)
        }
    };
    Schedule { form: crate::model::Form::Row, ..schedule }
}
