//! Run times on a wall clock that never changes. Searches jump a month at a time.

use jiff::civil::{Date, DateTime, Time};

use super::cron::Cron;
use super::days::Month;
use super::field::{Field, Values};

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Forward,
    Back,
}

impl Direction {
    /// The value that is met first.
    fn nearest(self, values: Values) -> Option<u8> {
        match self {
            Self::Forward => values.first(),
            Self::Back => values.last(),
        }
    }

    /// The value that is met first after leaving `value`.
    fn beyond(self, values: Values, value: u8) -> Option<u8> {
        self.nearest(match self {
            Self::Forward => values.above(value),
            Self::Back => values.below(value),
        })
    }

    /// The nearest date in the neighbouring month.
    fn leave_month(self, date: Date) -> Option<Date> {
        match self {
            Self::Forward => date.last_of_month().tomorrow().ok(),
            Self::Back => date.first_of_month().yesterday().ok(),
        }
    }
}

/// In the order of [`Field::TIME`].
fn clock(time: Time) -> [u8; 3] {
    [time.second(), time.minute(), time.hour()].map(i8::cast_unsigned)
}

fn day(date: Date) -> u8 {
    date.day().cast_unsigned()
}

impl Cron {
    fn dates_around(&self, date: Date) -> Values {
        self.dates_in(Month {
            number: date.month().cast_unsigned(),
            length: date.days_in_month().cast_unsigned(),
            first_weekday: date.first_of_month().weekday().to_sunday_zero_offset().cast_unsigned(),
        })
    }

    fn runs_on(&self, date: Date) -> bool {
        self.dates_around(date).contains(day(date))
    }

    /// The nearest run strictly after, or before, the second that holds `from`.
    pub(super) fn wall_run(&self, from: DateTime, direction: Direction) -> Option<DateTime> {
        if self.runs_on(from.date())
            && let Some(time) = self.time_beyond(clock(from.time()), direction)
        {
            return Some(from.date().to_datetime(time));
        }
        let time = self.reset_time([0; 3], 3, direction)?;
        Some(self.date_beyond(from.date(), direction)?.to_datetime(time))
    }

    /// Moves the finest field that can move while the coarser ones still match, as an odometer does.
    fn time_beyond(&self, mut clock: [u8; 3], direction: Direction) -> Option<Time> {
        let values = Field::TIME.map(|field| self.values(field));
        let (moved, value) = (0..3)
            .filter(|&index| (index + 1..3).all(|coarser| values[coarser].contains(clock[coarser])))
            .find_map(|index| Some((index, direction.beyond(values[index], clock[index])?)))?;
        clock[moved] = value;
        self.reset_time(clock, moved, direction)
    }

    /// Sets the `count` finest fields to their nearest values.
    fn reset_time(&self, mut clock: [u8; 3], count: usize, direction: Direction) -> Option<Time> {
        for (value, field) in clock.iter_mut().zip(Field::TIME).take(count) {
            *value = direction.nearest(self.values(field))?;
        }
        let [second, minute, hour] = clock.map(u8::cast_signed);
        Time::new(hour, minute, second, 0).ok()
    }

    fn date_beyond(&self, mut date: Date, direction: Direction) -> Option<Date> {
        let mut found = direction.beyond(self.dates_around(date), day(date));
        if found.is_none() && self.never_runs() {
            return None;
        }
        while found.is_none() {
            date = direction.leave_month(date)?;
            found = direction.nearest(self.dates_around(date));
        }
        date.with().day(found?.cast_signed()).build().ok()
    }

    /// The number of runs after `after`, up to and including `until`.
    pub(super) fn count_wall_runs(&self, after: DateTime, until: DateTime) -> u64 {
        let months = std::iter::successors(Some(after.date()), |&date| Direction::Forward.leave_month(date));
        let days: usize = months
            .take_while(|&date| date < until.date().first_of_month())
            .map(|date| self.dates_around(date).len())
            .sum();
        let through_until = days as u64 * u64::from(self.runs_per_day()) + self.runs_so_far_in_month(until);
        through_until.saturating_sub(self.runs_so_far_in_month(after))
    }

    /// Counts like a number whose digits are the date, hour, minute and second.
    fn runs_so_far_in_month(&self, moment: DateTime) -> u64 {
        let time = Field::TIME.map(|field| self.values(field)).into_iter().zip(clock(moment.time()));
        let (mut count, mut runs_per_value) = (1, 1);
        for (values, value) in time.chain([(self.dates_around(moment.date()), day(moment.date()))]) {
            let within = if values.contains(value) { count } else { 0 };
            count = values.below(value).len() as u64 * runs_per_value + within;
            runs_per_value *= values.len() as u64;
        }
        count
    }
}
