//! Dates and time zones, as `datetime`, pendulum, pytz and Airflow spell them.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::Context;
use crate::model::{Library, Zone, ZoneName};
use crate::python::{Node, Value};
use crate::schedule::{self, ZoneFault};

const DATE_PARTS: [&str; 6] = ["year", "month", "day", "hour", "minute", "second"];
const PENDULUM_UNITS: [(&str, f64); 7] = [
    ("years", 366.0 * 86_400.0),
    ("months", 31.0 * 86_400.0),
    ("weeks", 604_800.0),
    ("days", 86_400.0),
    ("hours", 3_600.0),
    ("minutes", 60.0),
    ("seconds", 1.0),
];

pub(super) struct Date {
    pub when: When,
    /// `Zone::Default` if it is naive.
    pub zone: Zone,
}

pub(super) enum When {
    Fixed(DateTime),
    /// Read from the clock, and then moved back.
    Moving {
        look_back: SignedDuration,
        at_midnight: bool,
    },
}

impl Date {
    /// A naive date is taken to be in `default`.
    pub fn fixed(&self, default: &Zone) -> Option<ZonedDateTime> {
        let When::Fixed(civil) = self.when else { return None };
        civil
            .to_zoned_datetime(if matches!(self.zone, Zone::Default) { default } else { &self.zone }.or_utc())
            .ok()
    }

    fn shifted(self, by: SignedDuration) -> Option<Self> {
        let when = match self.when {
            When::Fixed(civil) => When::Fixed(civil.checked_add(by).ok()?),
            When::Moving { look_back, at_midnight } => {
                When::Moving { look_back: look_back.checked_sub(by)?, at_midnight }
            }
        };
        Some(Self { when, ..self })
    }
}

/// The zone of a name, as the libraries that forgive its letter case read it.
pub(super) fn zone_named(name: &str) -> Zone {
    match schedule::zone(name) {
        Ok(zone) => Zone::Named(zone),
        Err(ZoneFault::WrongCase(right)) => zone_named(&right),
        Err(_) => Zone::Unknown,
    }
}

impl<'p> Context<'p> {
    /// The zone that `node` gives, by name or as an object.
    pub fn zone(&mut self, node: Node<'p>, library: Library) -> Zone {
        let value = self.eval.value(node);
        match (&value, value.made_by()) {
            (Value::None, _) => Zone::Default,
            (Value::Text(name), _) if **name == *"local" => Zone::Machine,
            (Value::Text(name), _) => {
                let written = self.written(node);
                self.inventory.zone_names.push(ZoneName { written, library, job: None });
                zone_named(name)
            }
            (Value::Symbol(name), _) if name.to_lowercase().ends_with(".utc") => Zone::Named(TimeZone::UTC),
            (
                _,
                Some((
                    "zoneinfo.ZoneInfo" | "pytz.timezone" | "pendulum.timezone" | "pendulum.tz.timezone",
                    call,
                )),
            ) => {
                let name = call
                    .arguments()
                    .next()
                    .map(|it| it.value)
                    .filter(|&it| self.eval.value(it).text().is_some());
                name.map_or(Zone::Unknown, |name| self.zone(name, library))
            }
            _ => Zone::Unknown,
        }
    }

    pub fn date(&mut self, value: &Value<'p>, library: Library) -> Option<Date> {
        match value {
            Value::Text(text) => parse(text),
            Value::Shifted(date, by) => self.date(date, library)?.shifted(*by),
            Value::Object(callee, call) => match &**callee {
                Value::Symbol(name) => self.new_date(name, *call, library),
                Value::Member(date, method) => {
                    let date = self.date(date, library)?;
                    self.changed_date(date, method, *call, library)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// The fixed date that `node` gives. A naive one is in `zone`.
    pub fn instant(&mut self, node: Node<'p>, zone: &Zone, library: Library) -> Option<Timestamp> {
        let value = self.eval.value(node);
        Some(self.date(&value, library)?.fixed(zone)?.timestamp())
    }

    fn new_date(&mut self, symbol: &str, call: Node<'p>, library: Library) -> Option<Date> {
        let (owner, function) = symbol.rsplit_once('.')?;
        if !["datetime", "pendulum", "airflow"].iter().any(|root| owner.starts_with(root)) {
            return None;
        }
        let arguments = self.eval.arguments(call);
        let is_clock = matches!(function, "now" | "today" | "yesterday");
        let zone = arguments.get(if is_clock { 0 } else { 7 }, "tzinfo").or(arguments.keywords.get("tz"));
        let zone = zone.map_or(Zone::Default, |zone| self.zone(zone, library));
        let moving = |days: i64, at_midnight| {
            Some(When::Moving {
                look_back: SignedDuration::from_secs(days.checked_mul(86_400)?),
                at_midnight,
            })
        };
        let when = match function {
            _ if arguments.is_open() => None,
            "now" | "utcnow" => moving(0, false),
            "today" => moving(0, owner != "datetime.datetime"),
            "yesterday" => moving(1, true),
            "days_ago" => moving(self.eval.value(arguments.get(0, "n")?).int()?, true),
            "parse" | "fromisoformat" => {
                let date = parse(self.eval.value(*arguments.positional.first()?).text()?)?;
                return Some(if matches!(date.zone, Zone::Default) { Date { zone, ..date } } else { date });
            }
            "datetime" | "DateTime" => {
                let mut part = |index: usize| {
                    arguments.get(index, DATE_PARTS[index]).map_or(Some(0), |it| self.eval.value(it).int())
                };
                let year = part(0)?.try_into().ok()?;
                let [month, day, hour, minute, second] =
                    [1, 2, 3, 4, 5].map(|index| i8::try_from(part(index)?).ok());
                DateTime::new(year, month?, day?, hour?, minute?, second?, 0).ok().map(When::Fixed)
            }
            _ => None,
        };
        Some(Date { when: when?, zone })
    }

    fn changed_date(&mut self, date: Date, method: &str, call: Node<'p>, library: Library) -> Option<Date> {
        match (method, &date.when) {
            ("replace", _)
                if call.arguments().count() == 1
                    && let Some(zone) = call.keyword("tzinfo") =>
            {
                Some(Date { zone: self.zone(zone, library), ..date })
            }
            ("replace", &When::Moving { look_back, .. })
                if call.arguments().all(|it| it.value.text() == "0") =>
            {
                Some(Date {
                    when: When::Moving { look_back, at_midnight: call.keyword("hour").is_some() },
                    ..date
                })
            }
            ("add" | "subtract", When::Moving { .. }) => {
                let arguments = self.eval.arguments(call);
                let Value::Duration(by) = self.eval.duration_of(call, &arguments, &PENDULUM_UNITS, &[]).value
                else {
                    return None;
                };
                date.shifted(if method == "add" { by } else { -by })
            }
            _ => None,
        }
    }
}

fn parse(text: &str) -> Option<Date> {
    Some(match text.parse::<Timestamp>() {
        Ok(instant) => {
            Date { when: When::Fixed(TimeZone::UTC.to_datetime(instant)), zone: Zone::Named(TimeZone::UTC) }
        }
        Err(_) => Date { when: When::Fixed(text.parse().ok()?), zone: Zone::Default },
    })
}
