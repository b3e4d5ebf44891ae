//! What decides an Airflow DAG's runs, besides its schedule.

use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::{Job, Library, Timing};
use crate::schedule::{Cadence, Timetable};
use crate::source::Place;

#[derive(Clone, Debug)]
pub struct Dag {
    pub start: Start,
    pub end: Option<Timestamp>,
    /// As the DAG sets it, if that is known.
    pub catchup: Option<bool>,
    /// Whether the DAG may set `catchup`, to a known value or not.
    pub sets_catchup: bool,
    /// Each run waits for the end of the interval that it covers.
    pub data_interval: bool,
    pub misplaced: Vec<Misplaced>,
}

#[derive(Clone, Debug)]
pub enum Start {
    Absent,
    Unknown,
    Fixed {
        at: ZonedDateTime,
        place: Place,
    },
    /// It is computed from the clock each time the file is parsed.
    Moving {
        look_back: SignedDuration,
        at_midnight: bool,
        place: Place,
        defined_at: Option<Place>,
    },
}

/// A DAG argument in `default_args`, which only tasks read.
#[derive(Clone, Debug)]
pub struct Misplaced {
    pub name: String,
    pub place: Place,
    pub is_also_on_dag: bool,
}

impl Dag {
    pub fn catches_up(&self, library: Library) -> bool {
        self.catchup.unwrap_or(library.newest.major < 3)
    }

    /// As [`Self::timetable`], but only where the first run is known too.
    pub fn fixed_timetable(&self, timing: &Timing, job: &Job, now: Timestamp) -> Option<Timetable> {
        self.timetable(timing, job, now).filter(|_| matches!(self.start, Start::Fixed { .. } | Start::Absent))
    }

    /// `None` if the runs do not follow the clock, or the source does not fix them.
    pub fn timetable(&self, timing: &Timing, job: &Job, now: Timestamp) -> Option<Timetable> {
        let (zone, library) = (job.zone().or_utc(), job.library);
        let cadence = match timing {
            Timing::Cron(cron) => Cadence::Cron(*cron),
            Timing::Interval(every) if every.is_positive() => Cadence::Every(*every),
            _ => return None,
        };
        let start = match (&self.start, &cadence) {
            (Start::Fixed { at, .. }, _) => Some(at.timestamp()),
            (Start::Absent, _) if library.newest.major >= 3 => None,
            // Once a cron schedule is under way, its start no longer matters.
            (_, Cadence::Cron(_)) => now.checked_sub(SignedDuration::from_hours(24 * 366 * 8)).ok(),
            _ => return None,
        };
        let catchup = matches!(self.start, Start::Fixed { .. }) && self.catches_up(library);
        Some(Timetable {
            cadence,
            data_interval: self.data_interval,
            start,
            end: self.end,
            catchup,
            zone,
            version: library.newest,
        })
    }
}
