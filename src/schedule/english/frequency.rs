//! How often something runs: "120 a day", "about 2 a year".

use itertools::Itertools;
use jiff::SignedDuration;

use super::grouped;
use crate::schedule::cron::Cron;
use crate::schedule::days::Month;
use crate::schedule::field::Field;

impl Cron {
    /// By the shortest period that always has the same number of runs; else the average of a year.
    pub fn frequency(&self) -> String {
        if self.never_runs() {
            return "never".to_owned();
        }
        let cron = self.simplified();
        let per = |days: usize, period| {
            format!("{} a {period}", grouped(days as u64 * u64::from(cron.runs_per_day())))
        };
        let weekly = !cron.restricts(Field::Day) && !cron.restricts(Field::Month) && !cron.has_special_days();
        if weekly {
            return match cron.values(Field::Weekday).len() {
                7 => per(1, "day"),
                days => per(days, "week"),
            };
        }
        if let Ok(days) = Month::all_forms().map(|month| cron.dates_in(month).len()).all_equal_value() {
            return per(days, "month");
        }
        match cron.days_by_year().into_iter().all_equal_value() {
            Ok(days) => per(days as usize, "year"),
            Err(_) => roughly(cron.runs_per_year()),
        }
    }
}

/// As [`Cron::frequency`].
pub fn interval_frequency(every: SignedDuration) -> String {
    if !every.is_positive() {
        return "nonstop".to_owned();
    }
    let day = SignedDuration::from_hours(24);
    let exactly = |period: SignedDuration, name| {
        let (count, rest) = (period.as_nanos() / every.as_nanos(), period.as_nanos() % every.as_nanos());
        (rest == 0).then(|| format!("{} a {name}", grouped(count as u64)))
    };
    exactly(day, "day").unwrap_or_else(|| match day.div_duration_f64(every) {
        per_day @ 3.0.. => format!("about {} a day", grouped(per_day.round() as u64)),
        per_day => exactly(day * 7, "week").unwrap_or_else(|| roughly(per_day * 365.25)),
    })
}

fn roughly(per_year: f64) -> String {
    match (1.0 / per_year).round() as u64 {
        0 | 1 => format!("about {} a year", grouped(per_year.round() as u64)),
        years => format!("about 1 every {} years", grouped(years)),
    }
}
