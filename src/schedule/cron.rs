//! A schedule's meaning, whichever scheduler it was written for.

use itertools::Itertools;
use jiff::SignedDuration;

use super::days::{DayJoin, Month, Places};
use super::field::{Field, Values};

const DAY_SECONDS: i64 = 24 * 60 * 60;

/// `==` compares how two schedules are put together; [`Cron::same_times`] compares when they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cron {
    pub(super) values: [Values; 6],
    /// What each field picks besides its values. Only the two day fields have any.
    pub(super) places: [Places; 6],
    pub(super) join: DayJoin,
    /// The minute or hour was written with a leading `*`, which Debian's cron treats apart at clock changes.
    pub(super) starred_time: bool,
}

impl Cron {
    /// `* * * * *`, from which [`Cron::with`] builds any plain schedule.
    pub fn every_minute() -> Self {
        let values = Field::ALL.map(Field::all);
        Self { values, places: Default::default(), join: DayJoin::Both, starred_time: false }
            .with(Field::Second, Values::only(0))
    }

    pub fn values(&self, field: Field) -> Values {
        self.values[field as usize]
    }

    pub(super) fn places(&self, field: Field) -> Places {
        self.places[field as usize]
    }

    /// The same schedule with only these values in one field.
    pub fn with(&self, field: Field, values: Values) -> Self {
        self.with_places(field, values, Places::default())
    }

    pub(super) fn with_places(&self, field: Field, values: Values, places: Places) -> Self {
        let mut cron = *self;
        cron.values[field as usize] = values & field.all();
        cron.places[field as usize] = places;
        cron
    }

    /// `Either` only where the scheduler counts both day fields as written, even if one holds every value.
    pub fn join(&self) -> DayJoin {
        self.join
    }

    pub fn with_join(&self, join: DayJoin) -> Self {
        Self { join, ..*self }
    }

    pub fn restricts(&self, field: Field) -> bool {
        self.values(field) != field.all()
    }

    /// Whether it names the last day of the month, or the nth or last of a weekday.
    pub fn has_special_days(&self) -> bool {
        !self.places(Field::Day).is_empty() || !self.places(Field::Weekday).is_empty()
    }

    /// The dates of a month on which it runs.
    pub(super) fn dates_in(&self, month: Month) -> Values {
        if !self.values(Field::Month).contains(month.number) || self.runs_per_day() == 0 {
            return Values::NONE;
        }
        let mut by_date = self.values(Field::Day) & month.dates();
        let mut by_weekday = month.dates_on(self.values(Field::Weekday));
        if self.has_special_days() {
            by_date = by_date | self.places(Field::Day).dates_in(month);
            by_weekday = by_weekday | self.places(Field::Weekday).dates_in(month);
        }
        match self.join {
            DayJoin::Both => by_date & by_weekday,
            DayJoin::Either => by_date | by_weekday,
        }
    }

    pub(super) fn same_days(&self, other: &Self) -> bool {
        Month::all_forms().all(|month| self.dates_in(month) == other.dates_in(month))
    }

    pub fn same_times(&self, other: &Self) -> bool {
        let same = |field| self.values(field) == other.values(field);
        self.same_days(other) && (self.never_runs() || Field::TIME.into_iter().all(same))
    }

    pub fn never_runs(&self) -> bool {
        Month::all_forms().all(|month| self.dates_in(month).is_empty())
    }

    /// On a day that it runs.
    pub fn runs_per_day(&self) -> u32 {
        Field::TIME.into_iter().map(|field| self.values(field).len() as u32).product()
    }

    /// The number of days that it runs in each year of the calendar's cycle.
    pub(super) fn days_by_year(&self) -> [u32; Month::CYCLE_YEARS as usize] {
        let mut years = [0; _];
        for (index, month) in Month::cycle().enumerate() {
            years[index / 12] += self.dates_in(month).len() as u32;
        }
        years
    }

    /// On average.
    pub fn days_per_year(&self) -> f64 {
        f64::from(self.days_by_year().iter().sum::<u32>()) / f64::from(Month::CYCLE_YEARS)
    }

    pub fn runs_per_year(&self) -> f64 {
        self.days_per_year() * f64::from(self.runs_per_day())
    }

    /// Whether every month that it names has a run, in every year.
    pub fn runs_in_every_named_month(&self) -> bool {
        let mut named = Month::all_forms().filter(|month| self.values(Field::Month).contains(month.number));
        !self.never_runs() && named.all(|month| !self.dates_in(month).is_empty())
    }

    /// The shortest and the longest time from one run to the next, on a clock that never changes.
    pub fn gaps(&self) -> Option<(SignedDuration, SignedDuration)> {
        let (fewest_days, most_days) = self.day_gaps()?;
        let mut gaps = Vec::new();
        // A gap between two values of a field is shortened by the time that the finer fields' runs cover.
        let mut covered = 0;
        for (field, unit) in Field::TIME.into_iter().zip([1, 60, 3600]) {
            let values = self.values(field);
            gaps.extend(values.iter().tuple_windows().map(|(a, b)| i64::from(b - a) * unit - covered));
            covered += i64::from(values.last()? - values.first()?) * unit;
        }
        gaps.extend([fewest_days, most_days].map(|days| days * DAY_SECONDS - covered));
        gaps.into_iter().map(SignedDuration::from_secs).minmax().into_option()
    }

    fn day_gaps(&self) -> Option<(i64, i64)> {
        let (mut first, mut previous) = (None, None);
        let (mut fewest, mut most) = (i64::MAX, 0);
        let mut note = |gap: i64| (fewest, most) = (fewest.min(gap), most.max(gap));
        let mut days_before = 0;
        for month in Month::cycle() {
            for (from, to) in self.dates_in(month).runs() {
                let start = days_before + i64::from(from);
                first.get_or_insert(start);
                if let Some(previous) = previous.replace(days_before + i64::from(to)) {
                    note(start - previous);
                }
                if to > from {
                    note(1);
                }
            }
            days_before += i64::from(month.length);
        }
        note(days_before + first? - previous?);
        Some((fewest, most))
    }

    /// Whether it runs on every day of the months that it names.
    pub(super) fn runs_on_all_days(&self) -> bool {
        self.same_days(&self.on_all_days())
    }

    pub(super) fn on_all_days(&self) -> Self {
        self.without(Field::Day).without(Field::Weekday)
    }

    /// The same schedule with one day field left to the other.
    pub(super) fn without(&self, field: Field) -> Self {
        self.with(field, field.all()).with_join(DayJoin::Both)
    }

    /// The same run times, without any day field that makes no difference.
    pub(super) fn simplified(&self) -> Self {
        let simpler = [self.on_all_days(), self.without(Field::Weekday), self.without(Field::Day)];
        simpler.into_iter().find(|cron| cron.same_days(self)).unwrap_or(*self)
    }

    /// Cron's "either day" as schedules that need both day fields and never fire together: the dates, then
    /// the weekdays on the other dates. With special days no such pair exists, and it is returned whole.
    pub fn split_either(&self) -> Vec<Self> {
        let cron = self.simplified();
        if cron.join == DayJoin::Both || !cron.places(Field::Day).is_empty() {
            return vec![cron];
        }
        let other_dates = cron.values(Field::Day).complement(Field::Day);
        vec![cron.without(Field::Weekday), cron.with(Field::Day, other_dates).with_join(DayJoin::Both)]
    }
}
