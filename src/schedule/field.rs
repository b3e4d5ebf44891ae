//! The fields of a schedule, and the sets of values they hold.

use std::fmt;
use std::ops::{BitAnd, BitOr};

use itertools::Itertools;

const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Field {
    Second,
    Minute,
    Hour,
    Day,
    Month,
    Weekday,
}

impl Field {
    pub const ALL: [Self; 6] =
        [Self::Second, Self::Minute, Self::Hour, Self::Day, Self::Month, Self::Weekday];
    /// The five fields of a cron line, in its order.
    pub const CRON: [Self; 5] = [Self::Minute, Self::Hour, Self::Day, Self::Month, Self::Weekday];
    /// The fields that give the time of day, finest first.
    pub const TIME: [Self; 3] = [Self::Second, Self::Minute, Self::Hour];

    pub fn first(self) -> u8 {
        u8::from(matches!(self, Self::Day | Self::Month))
    }

    pub fn last(self) -> u8 {
        match self {
            Self::Second | Self::Minute => 59,
            Self::Hour => 23,
            Self::Day => 31,
            Self::Month => 12,
            Self::Weekday => 6,
        }
    }

    pub fn size(self) -> u32 {
        u32::from(self.last() - self.first()) + 1
    }

    pub fn all(self) -> Values {
        Values::span(self.first(), self.last())
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Second => "second",
            Self::Minute => "minute",
            Self::Hour => "hour",
            Self::Day => "day of month",
            Self::Month => "month",
            Self::Weekday => "day of week",
        }
    }

    /// The English names of the values, from the first. Only months and weekdays have any.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Month => &MONTHS,
            Self::Weekday => &WEEKDAYS,
            _ => &[],
        }
    }

    /// "January" or "Monday".
    pub(super) fn name_of(self, value: u8) -> &'static str {
        self.names()[usize::from(value - self.first())]
    }

    /// The values for a person to read: "0, 15, 30, 45", "Monday to Friday".
    pub(super) fn show(self, values: Values) -> String {
        let word = |value: u8| {
            if self.names().is_empty() { value.to_string() } else { self.name_of(value).to_owned() }
        };
        values.in_ranges(" to ", word).join(", ")
    }

    /// "jan" or "mon".
    pub(super) fn abbreviate(self, value: u8) -> String {
        self.name_of(value)[..3].to_ascii_lowercase()
    }

    /// The value that these three letters stand for, in any case.
    pub(super) fn abbreviated(self, letters: &str) -> Option<u8> {
        let mut names = (self.first()..).zip(self.names());
        names.find(|(_, name)| name[..3].eq_ignore_ascii_case(letters)).map(|(value, _)| value)
    }

    /// The value that a person would mean by this word: `mon`, `tues`, `weds`, `Fridays`, `sept`.
    pub(super) fn named(self, word: &str) -> Option<u8> {
        let value = self.abbreviated(word.get(..3)?)?;
        let rest = word[3..].to_ascii_lowercase();
        self.name_of(value)[3..].starts_with(rest.strip_suffix('s').unwrap_or(&rest)).then_some(value)
    }
}

/// A set of one field's values. Weekdays are always 0 for Sunday to 6 for Saturday.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Values(pub(super) u64);

impl Values {
    pub const NONE: Self = Self(0);

    pub fn only(value: u8) -> Self {
        Self::span(value, value)
    }

    /// From `first` to `last`, both included.
    pub fn span(first: u8, last: u8) -> Self {
        let from = |value: u32| u64::MAX.checked_shl(value).unwrap_or(0);
        Self(from(first.into()) & !from(u32::from(last) + 1))
    }

    /// In ascending order.
    pub fn iter(self) -> impl Iterator<Item = u8> + Clone {
        let mut rest = self;
        std::iter::from_fn(move || {
            let value = rest.first()?;
            rest.0 &= rest.0 - 1;
            Some(value)
        })
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, value: u8) -> bool {
        !(self & Self::only(value)).is_empty()
    }

    pub fn first(self) -> Option<u8> {
        (!self.is_empty()).then(|| self.0.trailing_zeros() as u8)
    }

    pub fn last(self) -> Option<u8> {
        self.0.checked_ilog2().map(|value| value as u8)
    }

    /// The value, if there is exactly one.
    pub fn single(self) -> Option<u8> {
        self.first().filter(|_| self.len() == 1)
    }

    /// Whether two values are neighbours. The field's last and first values are.
    pub fn has_adjacent(self, field: Field) -> bool {
        self.longest_run() > 1 || (self.contains(field.first()) && self.contains(field.last()))
    }

    /// The most consecutive values, without wrapping.
    pub fn longest_run(self) -> usize {
        self.runs().map(|(first, last)| usize::from(last - first) + 1).max().unwrap_or(0)
    }

    pub fn complement(self, field: Field) -> Self {
        Self(field.all().0 & !self.0)
    }

    pub(super) fn above(self, value: u8) -> Self {
        self & Self::span(value + 1, 63)
    }

    pub(super) fn below(self, value: u8) -> Self {
        Self(self.0 & !Self::span(value, 63).0)
    }

    /// The first and last value of each stretch of consecutive values.
    pub(super) fn runs(self) -> impl Iterator<Item = (u8, u8)> {
        Self(self.0 & !(self.0 << 1)).iter().zip(Self(self.0 & !(self.0 >> 1)).iter())
    }

    /// A word for each value, but three or more in a row as their ends with `to` between.
    pub(super) fn in_ranges(self, to: &str, word: impl Fn(u8) -> String) -> Vec<String> {
        let words = self.runs().flat_map(|(first, last)| match last - first {
            0 | 1 => (first..=last).map(&word).collect(),
            _ => vec![format!("{}{to}{}", word(first), word(last))],
        });
        words.collect()
    }

    /// The distance between neighbours, if there are some and it is always the same.
    pub(super) fn stride(self) -> Option<u8> {
        self.iter().tuple_windows().map(|(a, b)| b - a).all_equal_value().ok()
    }

    /// The stride, if it also holds from the last value round to the first.
    pub(super) fn period(self, field: Field) -> Option<u8> {
        self.stride().filter(|&stride| usize::from(stride) * self.len() == field.size() as usize)
    }
}

impl FromIterator<u8> for Values {
    fn from_iter<I: IntoIterator<Item = u8>>(values: I) -> Self {
        values.into_iter().map(Self::only).fold(Self::NONE, BitOr::bitor)
    }
}

impl BitOr for Values {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Values {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
