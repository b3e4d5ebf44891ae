//! Writes a schedule in a dialect. Nothing counts as exact until it has been read back.

use itertools::Itertools;

use super::{Dialect, Grammar};
use crate::schedule::cron::Cron;
use crate::schedule::days::{DayJoin, Month, Places};
use crate::schedule::field::{Field, Values};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Translation {
    /// Together the expressions run at exactly the source's times, each time once.
    pub exact: bool,
    /// Python calls for Celery, APScheduler and Huey; lines for the rest. Empty unless exact.
    pub expressions: Vec<String>,
    /// Sentences: why there are several expressions, or why there are none and what comes nearest.
    pub notes: Vec<String>,
}

impl Grammar {
    /// The code works from this grammar's version on, and holds no lists.
    pub fn write(self, cron: &Cron) -> Translation {
        let cron = cron.simplified();
        let Some(expressions) = self.express_exactly(&cron) else {
            return Translation { exact: false, expressions: Vec::new(), notes: self.obstacles(&cron) };
        };
        let title = self.dialect.title();
        let notes = (expressions.len() > 1).then(|| {
            let reason = match cron.has_special_days() {
                true => format!("{title} cannot name these days in one schedule"),
                false => {
                    format!("The source needs either day field to match, and {title} needs both")
                }
            };
            format!("{reason}. So this takes {} schedules, which never fire together.", expressions.len())
        });
        Translation { exact: true, expressions, notes: notes.into_iter().collect() }
    }

    fn express_exactly(self, cron: &Cron) -> Option<Vec<String>> {
        if cron.never_runs() {
            return None;
        }
        let all = |parts: Vec<Cron>| parts.iter().map(|part| self.express(part)).collect::<Option<_>>();
        all(vec![*cron])
            .or_else(|| all(cron.split_either()))
            .or_else(|| (!depends_on_leap_years(cron)).then(|| all(plain_parts(cron)))?)
    }

    /// One expression with the same run times.
    fn express(self, cron: &Cron) -> Option<String> {
        let has_seconds = matches!(self.dialect, Dialect::Airflow | Dialect::Apscheduler);
        if !has_seconds && cron.values(Field::Second) != Values::only(0) {
            return None;
        }
        let forms = [Some(*cron), with_places_moved(cron)].into_iter().flatten();
        let spelled = forms.filter_map(|form| self.spell_fields(&form));
        let texts = spelled.chain(self.spell_with_star(cron)).find(|texts| {
            let readings = Field::ALL.map(|field| self.read_text(field, &texts[field as usize]));
            self.combine(&readings).is_some_and(|read| read.same_times(cron))
        })?;
        Some(self.render(cron, &texts))
    }

    fn spell_fields(self, cron: &Cron) -> Option<[String; 6]> {
        let texts = Field::ALL.into_iter().filter_map(|field| {
            let values = cron.values(field);
            let plain = (!values.is_empty()).then(|| match (self.dialect, field) {
                (Dialect::Celery, Field::Weekday) => self.spell_by_name(field, values),
                _ => self.spell(field, values),
            });
            Some(plain.into_iter().chain(self.spell_places(field, cron.places(field))?).join(","))
        });
        texts.collect_array()
    }

    /// Debian's cron needs both day fields to match if one starts with `*`, as `*/2` does.
    fn spell_with_star(self, cron: &Cron) -> Option<[String; 6]> {
        let mut texts = self.spell_fields(cron).filter(|_| self.dialect == Dialect::Cron)?;
        let (field, step) = [Field::Day, Field::Weekday].into_iter().find_map(|field| {
            let values = cron.values(field);
            Some((
                field,
                values
                    .stride()
                    .filter(|&step| step > 1 && values.len() > 3 && values.contains(field.first()))?,
            ))
        })?;
        texts[field as usize] = format!("*/{step}");
        Some(texts)
    }

    fn render(self, cron: &Cron, texts: &[String; 6]) -> String {
        let text = |field: Field| texts[field as usize].as_str();
        let seconds = Some(Field::Second).filter(|&field| text(field) != "0");
        let (function, fields) = match self.dialect {
            Dialect::Celery | Dialect::Huey => ("crontab", self.dialect.positional()),
            Dialect::Apscheduler => ("CronTrigger", Field::CRON.as_slice()),
            _ => return Field::CRON.into_iter().chain(seconds).map(text).join(" "),
        };
        // An omitted minute or hour reads as a mistake, and APScheduler would take it for 0.
        let written =
            seconds.iter().chain(fields).filter(|&&field| Field::TIME.contains(&field) || text(field) != "*");
        let mut arguments = written.filter_map(|&field| {
            // Beside single hours, `*` would read as a minute that was forgotten.
            let is_spelled_out = (field, text(field)) == (Field::Minute, "*")
                && !cron.values(Field::Hour).has_adjacent(Field::Hour);
            let value = if is_spelled_out { "0-59" } else { text(field) };
            let quote = if value.parse::<u8>().is_ok() { "" } else { "'" };
            Some(format!("{}={quote}{value}{quote}", self.dialect.keyword(field)?))
        });
        format!("{function}({})", arguments.join(", "))
    }

    /// Why there is no exact form, and what comes nearest.
    fn obstacles(self, cron: &Cron) -> Vec<String> {
        if cron.never_runs() {
            return vec!["This schedule never runs, so there is nothing to write.".to_owned()];
        }
        let title = self.dialect.title();
        let on_the_minute = cron.with(Field::Second, Values::only(0));
        let (reason, nearest) = if let Some(nearest) = self.express_exactly(&on_the_minute) {
            (
                format!(
                    "{title} has no field for seconds. The nearest form runs once in each of those minutes"
                ),
                nearest,
            )
        } else if let Some(line) = self.last_day_test(&on_the_minute) {
            (format!("Debian's {title} has no last day of the month. A shell test can pick it"), vec![line])
        } else {
            let parts =
                if cron.has_special_days() { plain_parts(&on_the_minute) } else { vec![on_the_minute] };
            let nearest =
                parts.iter().filter_map(|part| self.express(part).or_else(|| self.weekday_test(part)));
            let reason = match self.dialect {
                _ if depends_on_leap_years(cron) => format!(
                    "{title} cannot count these days from the end of the month. The nearest form is wrong in February of leap years"
                ),
                Dialect::Cron => "The source needs both day fields to match, and cron runs when either does. A shell test can check the weekday".to_owned(),
                _ => format!(
                    "The source needs both day fields to match, and {title} runs when either does. Use the dates, and check the weekday in the task"
                ),
            };
            (reason, nearest.collect())
        };
        vec![format!("{reason}: {}", nearest.iter().map(|form| format!("`{form}`")).join(" and "))]
    }

    /// The dates alone; for cron, with a command that checks the weekday. There `%` must be escaped.
    fn weekday_test(self, cron: &Cron) -> Option<String> {
        let line = self.express(&cron.without(Field::Weekday))?;
        let weekdays = cron.values(Field::Weekday);
        Some(match (self.dialect, weekdays.single()) {
            (Dialect::Cron, Some(day)) => format!(r#"{line} [ "$(date +\%w)" = {day} ] && command"#),
            (Dialect::Cron, None) => {
                format!(r"{line} date +\%w | grep -q '[{}]' && command", weekdays.iter().join(""))
            }
            _ => line,
        })
    }

    fn last_day_test(self, cron: &Cron) -> Option<String> {
        let last_day = cron.on_all_days().with_places(Field::Day, Values::NONE, Places::LAST_DAY);
        let line = self.express(&last_day.with(Field::Day, Values::span(28, 31)))?;
        (self.dialect == Dialect::Cron && cron.same_days(&last_day))
            .then(|| format!(r#"{line} [ "$(date -d tomorrow +\%d)" = 01 ] && command"#))
    }
}

/// The first Monday is `1-7` and `mon` to Celery, `1#1` in croniter's weekday and `1st mon` in APScheduler's day.
fn with_places_moved(cron: &Cron) -> Option<Cron> {
    let (dates, weekdays) = (cron.values(Field::Day), cron.values(Field::Weekday));
    let (field, places) = match (cron.places(Field::Day), cron.places(Field::Weekday)) {
        _ if !cron.has_special_days() => (Field::Weekday, Places::of_whole_weeks(dates, weekdays)?),
        (places, _) if !places.is_empty() => (Field::Weekday, places),
        (_, places) => (Field::Day, places),
    };
    Some(cron.on_all_days().with_places(field, Values::NONE, places))
}

fn depends_on_leap_years(cron: &Cron) -> bool {
    let mut februaries = Month::forms(2, 28).zip(Month::forms(2, 29));
    februaries.any(|(usual, leap)| cron.dates_in(usual) != cron.dates_in(leap) & usual.dates())
}

/// Schedules of plain values that need both day fields and never fire together.
/// They add up to the original, unless it [`depends_on_leap_years`].
fn plain_parts(cron: &Cron) -> Vec<Cron> {
    let dates_on = |number, weekday| {
        let dates = |month: Month| cron.dates_in(month) & month.dates_on(Values::only(weekday));
        let usual = Month::forms(number, Month::usual_length(number)).map(dates);
        let leap_day = Month::forms(2, 29).filter(|_| number == 2 && !depends_on_leap_years(cron)).map(dates);
        usual.chain(leap_day).fold(Values::NONE, |all, dates| all | dates)
    };
    // Longer months come first, so that a shorter one can join a part whose last dates it lacks.
    let months = cron
        .values(Field::Month)
        .iter()
        .sorted_by_key(|&month| std::cmp::Reverse(Month::usual_length(month)));
    let mut parts: Vec<Cron> = Vec::new();
    for month in months {
        let existing = Values::span(1, Month::usual_length(month).max(29));
        let by_weekday: [Values; 7] = std::array::from_fn(|weekday| dates_on(month, weekday as u8));
        for dates in by_weekday.into_iter().filter(|dates| !dates.is_empty()).unique() {
            let weekdays = (0..7).filter(|&day| by_weekday[usize::from(day)] == dates).collect();
            let fits = |part: &&mut Cron| {
                part.values(Field::Weekday) == weekdays && part.values(Field::Day) & existing == dates
            };
            match parts.iter_mut().find(fits) {
                Some(part) => {
                    *part = part.with(Field::Month, part.values(Field::Month) | Values::only(month))
                }
                None => {
                    let days =
                        cron.with(Field::Day, dates).with(Field::Weekday, weekdays).with_join(DayJoin::Both);
                    parts.push(days.with(Field::Month, Values::only(month)));
                }
            }
        }
    }
    parts
}
