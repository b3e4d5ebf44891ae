//! A schedule's run times as a value to compare and hash, whatever its spelling and its zone's name.

use itertools::{Itertools, iproduct};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::cron::Cron;
use super::days::Month;
use super::field::{Field, Values};

/// Zones whose clocks agree for this long count as one.
const HORIZON: SignedDuration = SignedDuration::from_hours(4 * 366 * 24);
const DAY_MINUTES: i32 = 24 * 60;

/// Equal for schedules that run at the same moments, the hour of a clock change aside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Signature {
    Never,
    /// The minutes of the UTC day, from each moment at which they change. "Every hour" is the same in most zones.
    Daily {
        seconds: Values,
        minutes: Vec<(Timestamp, Vec<i32>)>,
    },
    OnDates {
        times: [Values; 3],
        dates: Vec<Values>,
        offsets: Vec<(Timestamp, Offset)>,
    },
}

impl Cron {
    pub fn signature(&self, zone: &TimeZone, from: Timestamp) -> Signature {
        let changes = zone.following(from).map(|change| (change.timestamp(), change.offset()));
        let offsets = std::iter::once((from, zone.to_offset(from)))
            .chain(changes.take_while(|(at, _)| at.duration_since(from) <= HORIZON))
            .dedup_by(|a, b| a.1 == b.1);
        if self.never_runs() {
            Signature::Never
        } else if self.runs_every_day() {
            let minutes =
                offsets.map(|(at, offset)| (at, self.utc_minutes(offset))).dedup_by(|a, b| a.1 == b.1);
            Signature::Daily { seconds: self.values(Field::Second), minutes: minutes.collect() }
        } else {
            Signature::OnDates {
                times: Field::TIME.map(|field| self.values(field)),
                dates: Month::all_forms().map(|month| self.dates_in(month)).collect(),
                offsets: offsets.collect(),
            }
        }
    }

    pub fn runs_every_hour(&self) -> bool {
        self.runs_every_day() && !self.restricts(Field::Hour)
    }

    fn runs_every_day(&self) -> bool {
        self.runs_on_all_days() && !self.restricts(Field::Month)
    }

    fn utc_minutes(&self, offset: Offset) -> Vec<i32> {
        let [hours, minutes] =
            [Field::Hour, Field::Minute].map(|field| self.values(field).iter().map(i32::from).collect_vec());
        iproduct!(hours, minutes)
            .map(|(hour, minute)| (hour * 60 + minute - offset.seconds() / 60).rem_euclid(DAY_MINUTES))
            .sorted_unstable()
            .collect()
    }
}
