//! How each scheduler reads and writes a schedule.
//!
//! Each library has one file, which reads one comma-separated piece of a field exactly as the library does.
//! `reading` puts the pieces together, and `diagnosis` says what is wrong with them by asking `intent`
//! what a person would have meant.

mod apscheduler;
mod cause;
mod celery;
mod croniter;
mod debian;
mod diagnosis;
mod huey;
mod intent;
mod line;
mod piece;
mod python;
mod reading;
mod spell;
mod write;

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

pub use debian::beyond_debian;
pub use diagnosis::{Fault, FaultKind};
pub use intent::plain_punctuation;
pub use line::{Line, Part, cut_command};
pub use piece::Step;
pub use reading::{Input, Reading};
pub use write::Translation;

use super::dst::DstPolicy;
use super::field::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
}

impl Version {
    pub const fn new(major: u16, minor: u16) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Dialect {
    /// Debian's.
    Cron,
    Celery,
    Airflow,
    Apscheduler,
    Kailash,
    Huey,
}

impl Dialect {
    pub const ALL: [Self; 6] =
        [Self::Cron, Self::Celery, Self::Airflow, Self::Apscheduler, Self::Kailash, Self::Huey];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cron => "cron",
            Self::Celery => "celery",
            Self::Airflow => "airflow",
            Self::Apscheduler => "apscheduler",
            Self::Kailash => "kailash",
            Self::Huey => "huey",
        }
    }

    /// As in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Cron => "cron",
            Self::Celery => "Celery",
            Self::Airflow => "Airflow",
            Self::Apscheduler => "APScheduler",
            Self::Kailash => "Kailash",
            Self::Huey => "Huey",
        }
    }

    /// The newest version that is supported.
    pub fn newest(self) -> Version {
        match self {
            Self::Cron => Version::new(3, 0),
            Self::Celery => Version::new(5, 7),
            Self::Airflow => Version::new(3, 4),
            Self::Apscheduler => Version::new(3, 11),
            Self::Kailash => Version::new(2, 65),
            Self::Huey => Version::new(3, 6),
        }
    }

    /// The field's keyword in this dialect's call.
    pub fn keyword(self, field: Field) -> Option<&'static str> {
        match (self, field) {
            (Self::Cron | Self::Airflow | Self::Kailash, _) | (Self::Celery | Self::Huey, Field::Second) => {
                None
            }
            (Self::Celery, Field::Day) => Some("day_of_month"),
            (Self::Celery, Field::Month) => Some("month_of_year"),
            (_, Field::Day) => Some("day"),
            (_, Field::Weekday) => Some("day_of_week"),
            (_, field) => Some(field.noun()),
        }
    }

    /// The order of the call's positional arguments. APScheduler's begin with the year, which is no `Field`.
    pub fn positional(self) -> &'static [Field] {
        match self {
            Self::Celery => &[Field::Minute, Field::Hour, Field::Weekday, Field::Day, Field::Month],
            Self::Huey => &Field::CRON,
            _ => &[],
        }
    }

    /// Kailash hands its lines to APScheduler.
    fn is_apscheduler(self) -> bool {
        matches!(self, Self::Apscheduler | Self::Kailash)
    }
}

impl FromStr for Dialect {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|dialect| dialect.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("expected one of {}", Self::ALL.into_iter().map(Self::name).join(", ")))
    }
}

/// One version of a dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Grammar {
    pub dialect: Dialect,
    pub version: Version,
}

impl Grammar {
    pub fn newest(dialect: Dialect) -> Self {
        Self { dialect, version: dialect.newest() }
    }

    fn since(self, major: u16, minor: u16) -> bool {
        self.version >= Version::new(major, minor)
    }

    pub fn dst(self) -> DstPolicy {
        match self.dialect {
            Dialect::Cron => DstPolicy::Debian,
            Dialect::Celery if self.since(5, 5) => DstPolicy::ShiftFirstPass,
            Dialect::Celery => DstPolicy::CatchUp,
            Dialect::Airflow => DstPolicy::Airflow { hourly_follows_clock: self.since(3, 4) },
            Dialect::Apscheduler | Dialect::Kailash => DstPolicy::ShiftBothPasses,
            Dialect::Huey => DstPolicy::FollowClock,
        }
    }

    /// Whether a date that never comes, such as 30 February, raises as soon as the schedule is made.
    pub fn refuses_impossible_dates(self) -> bool {
        self.dialect == Dialect::Celery && self.since(5, 7)
    }

    /// Whether the field's values may be written as `jan` or `mon`.
    fn has_names(self, field: Field) -> bool {
        match (self.dialect, field) {
            (Dialect::Huey, _) => false,
            (Dialect::Celery, Field::Month) => self.since(5, 5),
            (_, field) => matches!(field, Field::Month | Field::Weekday),
        }
    }
}
