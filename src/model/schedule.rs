//! One schedule as it was written, valid or not.

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

use super::{Fields, Given, Passed, Written, Zone};
use crate::schedule::{Cron, Dialect, Fault, FaultKind, Grammar, Input, Version, describe_interval};
use crate::source::Place;

/// A scheduler, and the versions of it that the project allows.
#[derive(Clone, Copy, Debug)]
pub struct Library {
    pub dialect: Dialect,
    pub oldest: Version,
    pub newest: Version,
}

impl Library {
    /// Code is judged by the newest version.
    pub fn reader(self) -> Grammar {
        Grammar { dialect: self.dialect, version: self.newest }
    }

    /// What cronlint writes must work on the oldest.
    pub fn writer(self) -> Grammar {
        Grammar { dialect: self.dialect, version: self.oldest }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A call with an argument for each field.
    Call,
    /// A cron line or preset.
    Line,
    /// A django-celery-beat schedule, in a database or made in code.
    Row,
    /// A number, a `timedelta` or anything else without fields.
    Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Timing {
    Cron(Cron),
    Interval(SignedDuration),
    Once(Option<Timestamp>),
    /// At this event of the sun.
    Solar(String),
    /// Never by the clock. Says what starts it.
    Manual(String),
    /// The library refuses it, for this reason.
    Invalid(String),
    /// The source does not say, for this reason.
    Unknown(String),
}

impl Timing {
    pub fn describe(&self) -> String {
        match self {
            Self::Cron(cron) => cron.describe(),
            Self::Interval(every) if every.is_positive() => describe_interval(*every),
            Self::Interval(_) => "invalid: the interval is not positive".into(),
            Self::Once(None) => "once".into(),
            Self::Once(Some(at)) => format!("once, at {}", at.strftime("%Y-%m-%d %H:%M UTC")),
            Self::Solar(event) => format!("every day at {}", event.replace('_', " ")),
            Self::Manual(what) => what.clone(),
            Self::Invalid(why) => format!("invalid: {why}"),
            Self::Unknown(why) => format!("unknown: {why}"),
        }
    }
}

/// An argument for which the call itself raises.
#[derive(Clone, Debug)]
pub struct Refused {
    pub name: String,
    pub place: Place,
    pub why: Refusal,
}

#[derive(Clone, Debug)]
pub enum Refusal {
    /// With the keywords that it may be a slip for, and its value if that is a string.
    Unknown {
        keywords: Vec<&'static str>,
        text: Option<String>,
    },
    Repeated,
    /// One positional argument too many.
    Surplus,
    AddedIn(Version),
    RemovedIn(Version),
}

/// A `*` argument whose items are not written out.
#[derive(Clone, Debug)]
pub struct Splat {
    /// Without the star.
    pub place: Place,
    /// `line` of `crontab(*line.split())`, if that is the whole call.
    pub line: Option<Place>,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    /// The call, or the value. `None` in a database row or on the command line.
    pub place: Option<Place>,
    pub library: Library,
    pub form: Form,
    pub timing: Timing,
    pub fields: Option<Fields>,
    /// The line or value, where one argument gives the whole schedule.
    pub whole: Option<Written>,
    /// Those that belong to no single field.
    pub faults: Vec<Fault>,
    pub refused: Vec<Refused>,
    /// Whether any argument has a `*`, which a keyword may not precede.
    pub has_splat: bool,
    pub splat: Option<Splat>,
    /// Its own, which overrides its scheduler's.
    pub zone: Option<Zone>,
    /// It was worked out for one call of a function. The function's own text is judged in its place.
    pub is_instance: bool,
    /// It only comes about if an environment variable differs from its default.
    pub overrides_defaults: bool,
}

impl Schedule {
    pub fn new(place: Option<Place>, library: Library, timing: Timing) -> Self {
        Self {
            place,
            library,
            form: Form::Value,
            timing,
            fields: None,
            whole: None,
            faults: Vec::new(),
            refused: Vec::new(),
            has_splat: false,
            splat: None,
            zone: None,
            is_instance: false,
            overrides_defaults: false,
        }
    }

    pub fn invalid(place: Option<Place>, library: Library, message: String) -> Self {
        let schedule = Self::new(place, library, Timing::Invalid(message.clone()));
        Self { faults: vec![Fault { kind: FaultKind::Invalid, message, repair: None }], ..schedule }
    }

    pub fn from_fields(place: Option<Place>, library: Library, form: Form, fields: Fields) -> Self {
        let schedule = Self::new(place, library, timing_of(&fields, library));
        Self { form, fields: Some(fields), ..schedule }
    }

    pub fn from_line(place: Option<Place>, library: Library, written: Written) -> Self {
        let split = match &written.input {
            Ok(Input::Text(line)) => library.reader().split(line),
            Ok(_) => Err(Fault {
                kind: FaultKind::Invalid,
                message: "a cron line must be a string".into(),
                repair: None,
            }),
            Err(why) => {
                return Self { form: Form::Line, ..Self::new(place, library, Timing::Unknown(why.clone())) };
            }
        };
        let schedule = match split {
            Ok(line) => {
                let given = line.parts.into_iter().map(|part| {
                    let written = Written { input: Ok(Input::Text(part.text)), ..written.clone() };
                    (part.field, Given { written, passed: Passed::InLine(part.span) })
                });
                let fields = Fields::new(library.reader(), given, false);
                Self {
                    faults: Vec::from_iter(line.warning),
                    ..Self::from_fields(place, library, Form::Line, fields)
                }
            }
            Err(fault) => {
                let timing =
                    if fault.kind == FaultKind::Unmodelled { Timing::Unknown } else { Timing::Invalid };
                let schedule = Self::new(place, library, timing(fault.message.clone()));
                Self { faults: vec![fault], ..schedule }
            }
        };
        Self { form: Form::Line, whole: Some(written), ..schedule }
    }

    pub fn refusing(mut self, refused: Vec<Refused>) -> Self {
        if let Some(first) = refused.first() {
            self.timing =
                Timing::Invalid(format!("{} refuses `{}`", self.library.dialect.title(), first.name));
        }
        Self { refused, ..self }
    }

    pub fn cron(&self) -> Option<&Cron> {
        if let Timing::Cron(cron) = &self.timing { Some(cron) } else { None }
    }

    /// The fields, unless the library refuses the schedule: then there are no run times to judge.
    pub fn working_fields(&self) -> Option<&Fields> {
        self.fields.as_ref().filter(|_| !matches!(self.timing, Timing::Invalid(_)))
    }

    /// The environment variable or setting whose default this rests on.
    pub fn default_of(&self) -> Option<&str> {
        let fields = self.fields.iter().flat_map(Fields::given).map(|(_, given)| &given.written);
        self.whole.iter().chain(fields).find_map(|written| written.default_of.as_deref())
    }

    /// The same for every spelling and layout of the same values. Stored in baselines, so it must never change.
    pub fn normalised(&self) -> String {
        let Some(fields) = &self.fields else {
            return match &self.timing {
                Timing::Interval(every) => format!("{}us", every.as_micros()),
                _ => self.whole.as_ref().map(|whole| plain(whole.input.as_ref().ok())).unwrap_or_default(),
            };
        };
        let slots = fields.slots().map(|slot| match slot.values() {
            Some(values) if values == slot.field.all() => "*".to_owned(),
            Some(values) => values.iter().join(","),
            None => plain(slot.given.as_ref().and_then(|given| given.written.input.as_ref().ok())),
        });
        slots.chain(self.refused.iter().map(|refused| refused.name.clone())).join(" ")
    }
}

fn plain(input: Option<&Input>) -> String {
    match input {
        Some(Input::Text(text)) => text.clone(),
        Some(Input::Number(number)) => number.to_string(),
        Some(Input::Collection(items)) => items.iter().map(|item| plain(Some(item))).join(","),
        Some(Input::Other(type_name)) => (*type_name).to_owned(),
        None => "?".to_owned(),
    }
}

fn timing_of(fields: &Fields, library: Library) -> Timing {
    if let Some(fault) = fields.slots().find_map(|slot| slot.refusal()) {
        return Timing::Invalid(fault.message.clone());
    }
    if library.reader().refuses_impossible_dates() && fields.days().is_some_and(|days| days.never_runs()) {
        return Timing::Invalid("no date matches, so it never runs".into());
    }
    fields.cron().map(Timing::Cron).unwrap_or_else(|| {
        let unknown = fields.given().find_map(|(_, given)| given.written.input.clone().err());
        let unmodelled =
            || Some(fields.slots().find(|slot| slot.values().is_none())?.faults().first()?.message.clone());
        Timing::Unknown(
            unknown
                .or_else(unmodelled)
                .unwrap_or_else(|| "its arguments are unpacked from a value that is not known".into()),
        )
    })
}
