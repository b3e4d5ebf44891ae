//! Schedules in words. A description is complete: the run times can be worked out from it.

mod days;
mod frequency;
mod times;

use itertools::Itertools;
use jiff::SignedDuration;

pub use frequency::interval_frequency;

use super::cron::Cron;
use super::dialect::Reading;
use super::field::{Field, Values};

impl Cron {
    /// To follow "this runs": "at 09:00 on the first Monday of each month".
    pub fn describe(&self) -> String {
        if self.never_runs() {
            return "never".to_owned();
        }
        let cron = self.simplified();
        let daily = cron.runs_on_all_days() && !cron.restricts(Field::Month);
        let times = times::describe(&cron, daily);
        times.text + &days::describe(&cron, times.repeats)
    }
}

impl Reading {
    /// What the field picks: "0, 15, 30, 45", "1, the last day". `None` if the library refuses it.
    pub fn describe(&self, field: Field) -> Option<String> {
        let values = self.values?;
        let plain = (!values.is_empty())
            .then(|| if values == field.all() { "all".to_owned() } else { field.show(values) });
        let placed = days::place_names(self.places).into_iter().map(|name| format!("the {name}"));
        Some(plain.into_iter().chain(placed).join(", "))
    }
}

/// "every 90 minutes", "every day".
pub fn describe_interval(every: SignedDuration) -> String {
    let duration = describe_duration(every);
    format!("every {}", duration.strip_prefix("1 ").filter(|unit| !unit.contains(' ')).unwrap_or(&duration))
}

/// "90 minutes", "1 day", "2 days and 3 hours".
pub fn describe_duration(duration: SignedDuration) -> String {
    const UNITS: [(u64, &str); 4] = [(86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")];
    let sign = if duration.is_negative() { "-" } else { "" };
    if duration.subsec_nanos() != 0 || duration.is_zero() {
        return format!("{} seconds", duration.as_secs_f64());
    }
    let mut rest = duration.as_secs().unsigned_abs();
    // One unit reads best, until the count grows too large to picture.
    let whole = UNITS.into_iter().find(|&(size, _)| rest.is_multiple_of(size));
    if let Some((size, unit)) = whole.filter(|&(size, _)| rest / size <= 100) {
        return format!("{sign}{}", counted(rest / size, unit));
    }
    let parts = UNITS.into_iter().filter_map(|(size, unit)| {
        let count = rest / size;
        rest %= size;
        (count > 0).then(|| counted(count, unit))
    });
    format!("{sign}{}", list(parts, "and"))
}

fn counted(count: u64, unit: &str) -> String {
    format!("{} {unit}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// "1,440".
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "a, b and c".
fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    match items.into_iter().collect_vec().split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// The values one by one, but three or more in a row as "a to b".
fn spans(values: Values, word: impl Fn(u8) -> String) -> Vec<String> {
    values.in_ranges(" to ", word)
}

/// "1st".
fn ordinal(number: u8) -> String {
    let suffix = match (number % 10, number / 10) {
        (1, 0 | 2..) => "st",
        (2, 0 | 2..) => "nd",
        (3, 0 | 2..) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

/// "second", as in "every second day" or "the second Monday".
fn rank(number: u8) -> String {
    const WORDS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
    WORDS.get(usize::from(number - 1)).map_or_else(|| ordinal(number), |word| (*word).to_owned())
}
