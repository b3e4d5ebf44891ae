//! The days: "every Monday", "on the 1st and 15th of each month".

use itertools::Itertools;

use super::{list, ordinal, rank, spans};
use crate::schedule::cron::Cron;
use crate::schedule::days::{DayJoin, Places};
use crate::schedule::field::{Field, Values};

/// What follows the times of day, with its leading space or comma. After times that already say "every"
/// (`repeats`), "every day" goes without saying.
pub(super) fn describe(cron: &Cron, repeats: bool) -> String {
    let days = Days { cron, repeats };
    match (cron.restricts(Field::Day), cron.restricts(Field::Weekday)) {
        (false, false) if repeats => days.in_months(),
        (false, false) => format!(" every day{}", days.in_months()),
        (true, false) => days.by_date(),
        (false, true) => days.by_weekday(),
        (true, true) if cron.join() == DayJoin::Either => {
            format!("{} and{}", days.by_date(), days.by_weekday().trim_start_matches(','))
        }
        (true, true) => days.by_both(),
    }
}

struct Days<'a> {
    cron: &'a Cron,
    repeats: bool,
}

fn weekday(day: u8) -> String {
    Field::Weekday.name_of(day).to_owned()
}

fn monday_first(weekdays: Values) -> impl Iterator<Item = u8> {
    (1..=7).map(|day| day % 7).filter(move |&day| weekdays.contains(day))
}

/// The ends of the one stretch that the values form, if it has at least three. It may wrap round.
fn stretch(field: Field, values: Values) -> Option<String> {
    let (first, last) = match values.runs().collect_vec()[..] {
        [run] => run,
        [(low, last), (first, high)] if (low, high) == (field.first(), field.last()) => (first, last),
        _ => return None,
    };
    (values.len() >= 3).then(|| format!("{} to {}", field.name_of(first), field.name_of(last)))
}

/// "first and third Monday", "last day".
pub(super) fn place_names(places: Places) -> Vec<String> {
    let week_name = |week| if week == Places::LAST_WEEK { "last".to_owned() } else { rank(week) };
    let weekday_sets = places.weeks().map(|(_, weekdays)| weekdays).unique();
    let names = weekday_sets.map(|weekdays| {
        let weeks = places.weeks().filter(|&(_, picked)| picked == weekdays).map(|(week, _)| week_name(week));
        format!("{} {}", list(weeks, "and"), list(monday_first(weekdays).map(weekday), "and"))
    });
    names.chain(places.last_day.then(|| "last day".to_owned())).collect()
}

impl Days<'_> {
    fn months(&self) -> String {
        let months = self.cron.values(Field::Month);
        let names =
            |months: Values| list(months.iter().map(|month| Field::Month.name_of(month).to_owned()), "and");
        match (months.len(), stretch(Field::Month, months)) {
            (12, _) => "each month".to_owned(),
            (11, _) | (9.., None) => format!("each month except {}", names(months.complement(Field::Month))),
            (_, Some(stretch)) => format!("each month from {stretch}"),
            (_, None) => names(months),
        }
    }

    fn in_months(&self) -> String {
        match self.months().as_str() {
            "each month" => String::new(),
            months => match months.strip_prefix("each month from ") {
                Some(stretch) => format!(" from {stretch}"),
                None => format!(" in {months}"),
            },
        }
    }

    fn on_the(&self, days: Vec<String>) -> String {
        format!(" on the {} of {}", list(days, "and"), self.months())
    }

    fn by_date(&self) -> String {
        let (dates, places) = (self.cron.values(Field::Day), self.cron.places(Field::Day));
        let stride = dates.stride().filter(|&stride| stride > 1 && dates.len() > 5 && places.is_empty());
        match (stride, dates.first(), dates.last()) {
            (Some(2), Some(1), Some(31)) => self.on_the(vec!["odd-numbered days".to_owned()]),
            (Some(2), Some(2), Some(30)) => self.on_the(vec!["even-numbered days".to_owned()]),
            (Some(stride), Some(first), Some(last)) => {
                let (first, last) = (ordinal(first), ordinal(last));
                format!(" on every {} day from the {first} to the {last} of {}", rank(stride), self.months())
            }
            _ => self.on_the([spans(dates, ordinal), place_names(places)].concat()),
        }
    }

    fn by_weekday(&self) -> String {
        let (weekdays, places) = (self.cron.values(Field::Weekday), self.cron.places(Field::Weekday));
        let plain = match (weekdays.complement(Field::Weekday).single(), stretch(Field::Weekday, weekdays)) {
            _ if weekdays.is_empty() => None,
            (Some(rest), _) if rest != 0 => Some(format!(" on every day except {}", weekday(rest))),
            (_, Some(stretch)) => Some(format!(", {stretch}")),
            _ if self.repeats => {
                Some(format!(" on {}", list(monday_first(weekdays).map(|day| weekday(day) + "s"), "and")))
            }
            _ => Some(format!(" every {}", list(monday_first(weekdays).map(weekday), "and"))),
        };
        let placed = (!places.is_empty()).then(|| self.on_the(place_names(places)));
        plain.map(|days| days + &self.in_months()).into_iter().chain(placed).join(" and")
    }

    fn by_both(&self) -> String {
        let (dates, weekdays) = (self.cron.values(Field::Day), self.cron.values(Field::Weekday));
        if !self.cron.has_special_days() {
            if let Some(places) = Places::of_whole_weeks(dates, weekdays).filter(|_| weekdays.len() <= 2) {
                return self.on_the(place_names(places));
            }
            if let (Some(day), &[(first, last)]) = (weekdays.single(), dates.runs().collect_vec().as_slice())
                && last - first == 6
            {
                let (first, last) = (ordinal(first), ordinal(last));
                return self.on_the(vec![format!("{} between the {first} and the {last}", weekday(day))]);
            }
            let left_out = dates.complement(Field::Day);
            if left_out.len() <= 7 {
                return format!(
                    "{}, except on the {} of the month",
                    self.by_weekday(),
                    list(spans(left_out, ordinal), "and")
                );
            }
        }
        let plain = (!weekdays.is_empty()).then(|| {
            let days = stretch(Field::Weekday, weekdays).map(|stretch| format!("day from {stretch}"));
            format!("a {}", days.unwrap_or_else(|| list(monday_first(weekdays).map(weekday), "or")))
        });
        let placed =
            place_names(self.cron.places(Field::Weekday)).into_iter().map(|name| format!("the {name}"));
        format!("{}, but only if that is {}", self.by_date(), list(plain.into_iter().chain(placed), "or"))
    }
}
