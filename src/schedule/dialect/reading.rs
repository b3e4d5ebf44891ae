//! Reads whole fields, and puts them together as a schedule.

use itertools::Itertools;

use super::diagnosis::{Fault, FaultKind};
use super::piece::{Piece, Refusal, Step};
use super::{Dialect, Grammar, apscheduler, celery, croniter, debian, huey};
use crate::schedule::cron::Cron;
use crate::schedule::days::{DayJoin, Places};
use crate::schedule::field::{Field, Values};

/// A field's Python value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Text(String),
    Number(i64),
    Collection(Vec<Input>),
    /// The name of any other type: "None", "float".
    Other(&'static str),
}

impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// What a library makes of one field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// `None` if the library refuses it, or it is not modelled. Empty for a field such as `L`.
    pub values: Option<Values>,
    pub faults: Vec<Fault>,
    pub steps: Vec<Step>,
    pub(in crate::schedule) places: Places,
    /// Written in the way that the dialect takes for "no restriction", whatever its values.
    pub(super) starred: bool,
}

impl From<Fault> for Reading {
    fn from(fault: Fault) -> Self {
        Self { faults: vec![fault], ..Self::default() }
    }
}

/// A piece's text, and what the library makes of it.
pub(super) type Outcome<'a> = (&'a str, Result<Piece, Refusal>);

impl Grammar {
    /// Reads one field exactly as the library does.
    pub fn read(self, field: Field, input: &Input) -> Reading {
        match input {
            Input::Text(text) => self.read_text(field, text),
            Input::Number(number) => self.read_text(field, &number.to_string()),
            Input::Collection(items) => self.read_collection(field, items),
            // Celery takes whatever it can iterate over, and APScheduler takes `None` for an omitted field.
            Input::Other(kind) => match (self.dialect, *kind) {
                (Dialect::Celery, "bool" | "bytes" | "dict" | "generator")
                | (Dialect::Apscheduler, "None") => {
                    Fault::unmodelled(&format!("{kind} as the {}", field.noun())).into()
                }
                _ => self.wrong_type(field, kind).into(),
            },
        }
    }

    pub(super) fn read_text(self, field: Field, text: &str) -> Reading {
        let outcomes = self.outcomes(field, text);
        let mut reading = self.assemble(field, text, &outcomes).unwrap_or_default();
        reading.faults.extend(self.diagnose(field, text, &outcomes, &reading));
        reading
    }

    /// The reading, if the library takes all of the text. It looks for no causes or repairs.
    pub(super) fn read_cleanly(self, field: Field, text: &str) -> Option<Reading> {
        let outcomes = self.outcomes(field, text);
        let clean = outcomes.iter().all(|(_, outcome)| outcome.is_ok_and(|piece| piece.misreading.is_none()));
        self.assemble(field, text, &outcomes).filter(|_| clean)
    }

    fn outcomes(self, field: Field, text: &str) -> Vec<Outcome<'_>> {
        let trims = self.dialect.is_apscheduler();
        let pieces = (if trims { text.trim() } else { text }).split(',');
        let outcomes = pieces.map(|piece| if trims { piece.trim_matches(' ') } else { piece }).map(|piece| {
            let outcome = match self.dialect {
                Dialect::Cron => debian::read(field, piece),
                Dialect::Celery => celery::read(self, field, piece),
                Dialect::Airflow => croniter::read(field, piece, piece.len() == text.len()),
                Dialect::Apscheduler | Dialect::Kailash => apscheduler::read(field, piece),
                Dialect::Huey => huey::read(field, piece),
            };
            (piece, outcome)
        });
        outcomes.collect()
    }

    fn assemble(self, field: Field, text: &str, outcomes: &[Outcome]) -> Option<Reading> {
        let mut reading = Reading::default();
        let mut values = Values::NONE;
        for (_, outcome) in outcomes {
            let piece = outcome.ok()?;
            values = values | piece.values;
            reading.places = reading.places.union(piece.places);
            reading.steps.extend(piece.step);
        }
        reading.starred = match self.dialect {
            Dialect::Cron => text.starts_with('*'),
            Dialect::Airflow => outcomes.iter().any(|(piece, _)| matches!(*piece, "*" | "?")),
            _ => false,
        };
        if self.dialect == Dialect::Airflow && field == Field::Weekday && !reading.places.is_empty() {
            // croniter refuses plain weekdays beside `1#2`, unless they cover the week: then it ignores them.
            let plain =
                outcomes.iter().filter(|(piece, _)| *piece != "*").filter_map(|(_, piece)| piece.ok());
            let plain = plain.fold(Values::NONE, |days, piece| days | piece.values);
            let named = reading.places.weeks().fold(plain, |days, (_, weekdays)| days | weekdays);
            if !plain.is_empty() && named.len() + usize::from(reading.starred) != 7 {
                return None;
            }
            (values, reading.starred) = (Values::NONE, true);
        }
        (!values.is_empty() || !reading.places.is_empty())
            .then_some(Reading { values: Some(values), ..reading })
    }

    fn read_collection(self, field: Field, items: &[Input]) -> Reading {
        let texts = items.iter().map(|item| match item {
            Input::Number(number) => Some(number.to_string()),
            Input::Text(text) => Some(text.clone()),
            _ => None,
        });
        let text = texts.collect::<Option<Vec<_>>>().map(|texts| texts.join(","));
        let odd_one = items.iter().find_map(|item| match item {
            Input::Number(_) => None,
            Input::Text(_) => Some("a collection of strings".to_owned()),
            Input::Collection(_) => Some("a collection of collections".to_owned()),
            Input::Other(kind) => Some(format!("a collection that holds {kind}")),
        });
        let kind = match (self.dialect, odd_one, &text) {
            (Dialect::Celery, None, _) if items.is_empty() => {
                return Fault::new(FaultKind::Empty, format!("the {} has no values", field.noun())).into();
            }
            (Dialect::Celery, None, Some(numbers)) => return self.read_text(field, numbers),
            (Dialect::Celery, Some(kind), _) => kind,
            _ => "a collection".to_owned(),
        };
        self.wrong_type(field, &kind).with_repair(text.and_then(|text| self.repair(field, &text))).into()
    }

    /// What a field stands for when a call leaves it out.
    pub fn omitted(self, field: Field, given: &[Field]) -> Input {
        let takes_first = match self.dialect {
            Dialect::Apscheduler => apscheduler::defaults_to_first(field, given),
            _ => field == Field::Second,
        };
        if takes_first { Input::Number(field.first().into()) } else { "*".into() }
    }

    /// The schedule that these fields make, indexed by `field as usize`. `None` if any has no values.
    pub fn combine(self, readings: &[Reading; 6]) -> Option<Cron> {
        let starred = |fields: [Field; 2]| fields.iter().any(|&field| readings[field as usize].starred);
        let either = matches!(self.dialect, Dialect::Cron | Dialect::Airflow)
            && !starred([Field::Day, Field::Weekday]);
        Some(Cron {
            values: readings.iter().filter_map(|reading| reading.values).collect_array()?,
            places: readings.each_ref().map(|reading| reading.places),
            join: if either { DayJoin::Either } else { DayJoin::Both },
            starred_time: self.dialect == Dialect::Cron && starred([Field::Minute, Field::Hour]),
        })
    }
}
