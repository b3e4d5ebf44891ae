//! Writes one field, in forms that every supported version reads alike.

use itertools::Itertools;

use super::{Dialect, Grammar, apscheduler};
use crate::schedule::days::Places;
use crate::schedule::field::{Field, Values};

/// Shorter progressions read better as lists.
const LONG: usize = 5;

impl Grammar {
    /// The shortest natural text that reads back as these values: "*", "*/15", "1-7", "0,5,6".
    pub fn spell(self, field: Field, values: Values) -> String {
        if values == field.all() {
            return "*".to_owned();
        }
        if field == Field::Weekday && self.dialect.is_apscheduler() {
            return self.spell_by_name(field, values);
        }
        // `*/n` only where the gaps are really even, so that it says what it does.
        let even = values.period(field).filter(|_| values.contains(field.first()));
        match (even, values.stride(), values.first(), values.last()) {
            (Some(step), ..) if field != Field::Month || values.len() > 2 => format!("*/{step}"),
            (_, Some(step @ 2..), Some(first), Some(last)) if values.len() >= LONG => {
                format!("{first}-{last}/{step}")
            }
            _ => values.in_ranges("-", |value| value.to_string()).join(","),
        }
    }

    /// As [`Grammar::spell`], but with `mon` or `jan` where this version knows them.
    pub fn spell_by_name(self, field: Field, values: Values) -> String {
        if !self.has_names(field) || values == field.all() {
            return self.spell(field, values);
        }
        // Sunday stays out of ranges: it begins some schedulers' week and ends others'.
        let sunday = values.contains(0).then(|| field.abbreviate(0));
        values.above(0).in_ranges("-", |value| field.abbreviate(value)).into_iter().chain(sunday).join(",")
    }

    /// The pieces for a day field's special days, if the dialect has them there.
    pub(super) fn spell_places(self, field: Field, places: Places) -> Option<Vec<String>> {
        let last_day = places.last_day.then_some(match self.dialect {
            Dialect::Airflow => Some("L".to_owned()),
            Dialect::Apscheduler | Dialect::Kailash => Some("last".to_owned()),
            _ => None,
        });
        let picks = places.weeks().flat_map(|(week, weekdays)| weekdays.iter().map(move |day| (week, day)));
        let weekdays = picks.map(|(week, day)| match (self.dialect, field) {
            (Dialect::Airflow, Field::Weekday) if week == Places::LAST_WEEK => Some(format!("L{day}")),
            (Dialect::Airflow, Field::Weekday) => Some(format!("{day}#{week}")),
            (Dialect::Apscheduler, Field::Day) => Some(format!(
                "{} {}",
                apscheduler::WEEKS[usize::from(week - 1)],
                Field::Weekday.abbreviate(day)
            )),
            _ => None,
        });
        weekdays.chain(last_day).collect()
    }
}
