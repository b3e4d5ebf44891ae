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

/// Beat adds an interval to the last run, and Python's dates end with the year 9999.
const LONGEST: i64 = 2_900_000 * 86_400_000_000;

const SOLAR_EVENTS: [&str; 9] = [
    "sunrise",
    "sunset",
    "solar_noon",
    "dawn_civil",
    "dawn_nautical",
    "dawn_astronomical",
    "dusk_civil",
    "dusk_nautical",
    "dusk_astronomical",
];

/// Why `solar` raises, as far as its arguments are known.
pub fn solar_refusal(event: Option<&str>, latitude: Option<f64>, longitude: Option<f64>) -> Option<String> {
    if latitude.is_some_and(|it| it.abs() > 90.0) || longitude.is_some_and(|it| it.abs() > 180.0) {
        return Some("the latitude must be within 90 and the longitude within 180".into());
    }
    let event = event.filter(|event| !SOLAR_EVENTS.contains(event))?;
    Some(format!("`{}` is not a solar event, such as `sunset`", excerpt(event)))
}

pub fn interval(place: Option<Place>, library: Library, every: i64, period: &str) -> Schedule {
    let length = PERIODS
        .iter()
        .find(|(name, _)| *name == period)
        .map(|(_, length)| every.checked_mul(*length).filter(|it| *it <= LONGEST));
    let schedule = match length {
        Some(Some(micros)) => {
            Schedule::new(place, library, Timing::Interval(SignedDuration::from_micros(micros)))
        }
        // Not marked as a row: whether the error stops beat depends on Celery's version.
        Some(None) => {
            return Schedule::invalid(place, library, format!("{every} {period} is too long an interval"));
        }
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
