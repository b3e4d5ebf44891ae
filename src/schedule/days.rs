//! Which days of a month the two day fields pick.

use super::field::{Field, Values};

/// How the day of month and the day of week combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DayJoin {
    Both,
    Either,
}

/// All that a schedule can tell about a month.
#[derive(Clone, Copy)]
pub(super) struct Month {
    pub number: u8,
    pub length: u8,
    pub first_weekday: u8,
}

impl Month {
    /// The length of a month in a year that is not a leap year.
    pub fn usual_length(number: u8) -> u8 {
        [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][usize::from(number - 1)]
    }

    /// Every form that a month of this length can take.
    pub fn forms(number: u8, length: u8) -> impl Iterator<Item = Self> {
        (0..7).map(move |first_weekday| Self { number, length, first_weekday })
    }

    /// Every form that any month can take.
    pub fn all_forms() -> impl Iterator<Item = Self> {
        (1..=12).flat_map(|number| Self::forms(number, Self::usual_length(number))).chain(Self::forms(2, 29))
    }

    /// From 1901 to 2099, the calendar repeats after this many years.
    pub const CYCLE_YEARS: u8 = 28;

    /// The months of one such cycle, in order.
    pub fn cycle() -> impl Iterator<Item = Self> + Clone {
        let months = (0..Self::CYCLE_YEARS).flat_map(|year| (1..=12).map(move |number| (year, number)));
        months.scan(0, |weekday, (year, number)| {
            let length = Self::usual_length(number) + u8::from(number == 2 && year % 4 == 0);
            let month = Self { number, length, first_weekday: *weekday };
            *weekday = (*weekday + length) % 7;
            Some(month)
        })
    }

    pub fn dates(self) -> Values {
        Values::span(1, self.length)
    }

    /// The dates that fall on these weekdays.
    pub fn dates_on(self, weekdays: Values) -> Values {
        const SIX_WEEKS: u64 = 1 | 1 << 7 | 1 << 14 | 1 << 21 | 1 << 28 | 1 << 35;
        Values((weekdays.0 * SIX_WEEKS) >> self.first_weekday << 1) & self.dates()
    }
}

/// Days that are named by their place in the month: `L`, `1#2`, `last fri`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Places {
    pub last_day: bool,
    /// The weekdays picked in the first to fifth seven days of the month, then in its last seven.
    weeks: [u8; 6],
}

impl Places {
    pub const LAST_DAY: Self = Self { last_day: true, weeks: [0; 6] };
    pub const LAST_WEEK: u8 = 6;

    /// The `week`th of each of these weekdays, from 1 to 5 or [`Self::LAST_WEEK`].
    pub fn nth(week: u8, weekdays: Values) -> Self {
        let mut places = Self::default();
        places.weeks[usize::from(week - 1)] = weekdays.0 as u8;
        places
    }

    /// The same days as `weekdays` that fall on `dates`, if the dates are whole weeks from the 1st.
    pub fn of_whole_weeks(dates: Values, weekdays: Values) -> Option<Self> {
        let week_dates = |week| Self::dates_of(week, 31) & Field::Day.all();
        let weeks = (1..=5).filter(|&week| !(dates & week_dates(week)).is_empty());
        (weeks.clone().map(week_dates).fold(Values::NONE, |a, b| a | b) == dates)
            .then(|| weeks.map(|week| Self::nth(week, weekdays)).fold(Self::default(), Self::union))
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn union(self, other: Self) -> Self {
        let weeks = std::array::from_fn(|index| self.weeks[index] | other.weeks[index]);
        Self { last_day: self.last_day || other.last_day, weeks }
    }

    /// Each week that has picks, with its weekdays.
    pub fn weeks(self) -> impl Iterator<Item = (u8, Values)> {
        (1..).zip(self.weeks).filter(|&(_, bits)| bits != 0).map(|(week, bits)| (week, Values(bits.into())))
    }

    fn dates_of(week: u8, month_length: u8) -> Values {
        let last = if week == Self::LAST_WEEK { month_length } else { week * 7 };
        Values::span(last - 6, last)
    }

    pub fn dates_in(self, month: Month) -> Values {
        let last_day = if self.last_day { Values::only(month.length) } else { Values::NONE };
        self.weeks().fold(last_day, |dates, (week, weekdays)| {
            dates | (month.dates_on(weekdays) & Self::dates_of(week, month.length))
        })
    }
}
