//! What the tables hold, as text: every driver can give that, and no value can fail to fit it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::source::excerpt;

/// The schedules are keyed by id.
#[derive(Default)]
pub struct Tables {
    /// Sorted by name.
    pub rows: Vec<Row>,
    pub crontabs: BTreeMap<String, Crontab>,
    pub intervals: BTreeMap<String, Interval>,
    pub solars: BTreeMap<String, Solar>,
    pub clocked_times: BTreeMap<String, String>,
    /// The SQLite file that they came from.
    pub file: Option<PathBuf>,
}

/// A `PeriodicTask`. A column that is null, empty or not in the schema is `None`.
pub struct Row {
    pub name: String,
    pub task: String,
    pub schedule: Option<(Kind, String)>,
    pub enabled: bool,
    pub is_one_off: bool,
    pub has_run: bool,
    pub start_time: Option<String>,
    pub expires: Option<String>,
    pub args: Option<String>,
    pub kwargs: Option<String>,
    pub headers: Option<String>,
    /// The other columns that say how its message is sent, such as `queue`.
    pub options: Vec<(&'static str, String)>,
}

/// The table that a row's schedule is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Interval,
    Crontab,
    Solar,
    Clocked,
}

impl Kind {
    /// Where a row has several schedules, the scheduler takes the first of these.
    pub const ALL: [Self; 4] = [Self::Interval, Self::Crontab, Self::Solar, Self::Clocked];

    pub fn name(self) -> &'static str {
        match self {
            Self::Interval => "interval",
            Self::Crontab => "crontab",
            Self::Solar => "solar",
            Self::Clocked => "clocked",
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct Crontab {
    /// In cron's order.
    pub fields: [String; 5],
    /// `None` in a schema from before the column.
    pub zone: Option<String>,
}

pub struct Interval {
    pub every: String,
    pub period: String,
}

pub struct Solar {
    pub event: String,
    pub latitude: String,
    pub longitude: String,
}

/// PostgreSQL gives an offset. The others hold UTC without one.
pub fn time(column: &str, text: &str) -> Result<Timestamp, String> {
    // Python's last day, which people use for "never", ends after the last `Timestamp`.
    let in_utc = |time: DateTime| Offset::UTC.to_timestamp(time).unwrap_or(Timestamp::MAX);
    (text.parse().or_else(|_| text.parse().map(in_utc)))
        .map_err(|_| format!("its {column}, `{}`, is not a time", excerpt(text)))
}
