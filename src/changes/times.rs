//! When a job runs, as a value to compare and hash.

use jiff::{SignedDuration, Timestamp};

use crate::model::{Job, Timing, Zone};
use crate::schedule::Signature;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Times {
    pattern: Pattern,
    /// Stands for the start date, which matters only if it holds runs back or sets an interval's phase.
    next: Option<Timestamp>,
    end: Option<Timestamp>,
    is_one_off: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Pattern {
    /// Disabled or expired, whatever its schedule.
    Off,
    Cron {
        signature: Signature,
        knows_zone: bool,
    },
    Interval(SignedDuration),
    Once(Option<Timestamp>),
    Solar(String),
    Manual(String),
    Invalid,
    Unknown,
}

impl Times {
    pub fn of(job: &Job, from: Timestamp) -> Self {
        let pattern = match job.timing() {
            _ if job.is_off(from) => Pattern::Off,
            Timing::Cron(cron) => Pattern::Cron {
                signature: cron.signature(&job.zone().or_utc(), from),
                knows_zone: cron.runs_every_hour() || matches!(job.zone(), Zone::Named(_) | Zone::Default),
            },
            Timing::Interval(every) if every.is_positive() => Pattern::Interval(every),
            Timing::Once(at) => Pattern::Once(at),
            Timing::Solar(event) => Pattern::Solar(event),
            Timing::Manual(trigger) => Pattern::Manual(trigger),
            Timing::Invalid(_) | Timing::Interval(_) => Pattern::Invalid,
            Timing::Unknown(_) => Pattern::Unknown,
        };
        let repeats = matches!(pattern, Pattern::Cron { .. } | Pattern::Interval(_) | Pattern::Solar(_));
        Self {
            pattern,
            next: job.runs_after(from).next().map(|run| run.timestamp()),
            end: job.end().filter(|_| repeats),
            is_one_off: job.is_one_off && repeats,
        }
    }
}
