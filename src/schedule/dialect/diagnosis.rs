//! Says what is wrong with a field, why, and what to write.

use super::cause::range_hint;
use super::piece::{Misreading, Refusal};
use super::reading::{Outcome, Reading};
use super::{Dialect, Grammar, intent, line};
use crate::schedule::field::{Field, Values};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// A lower-case clause. It leaves the consequence to the caller.
    pub message: String,
    /// The text of the field, or of the line, as it should be written, where one meaning is plain.
    pub repair: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FaultKind {
    /// The library raises, for a reason that has no kind of its own.
    Invalid,
    /// The library raises only because it does not take 7 for Sunday.
    WeekdaySeven,
    /// A whole cron line is given as one field.
    LineAsField,
    /// The library drops or misreads text without a word.
    IgnoredText,
    /// The field is an empty collection.
    Empty,
    /// The library takes it, but its run times are unknown.
    Unmodelled,
    /// The library counts weekdays from Monday, so the numbers mean other days than in cron.
    NumericWeekday,
    /// The seconds are written first, where the library reads them last.
    SecondsFirst,
}

impl Fault {
    pub(super) fn new(kind: FaultKind, message: String) -> Self {
        Self { kind, message, repair: None }
    }

    pub(super) fn invalid(message: String) -> Self {
        Self::new(FaultKind::Invalid, message)
    }

    pub(super) fn unmodelled(what: &str) -> Self {
        Self::new(FaultKind::Unmodelled, format!("{what} is not modelled"))
    }

    pub(super) fn with_repair(self, repair: Option<String>) -> Self {
        Self { repair, ..self }
    }
}

/// The user's text, made short and safe to print.
pub(super) fn quote(text: &str) -> String {
    const LIMIT: usize = 40;
    let mut quoted = String::from("`");
    for c in text.chars().take(LIMIT) {
        if matches!(c, '\'' | '"' | '\\') { quoted.push(c) } else { quoted.extend(c.escape_debug()) }
    }
    quoted + if text.chars().nth(LIMIT).is_some() { "...`" } else { "`" }
}

impl Grammar {
    /// The field's fault. Only the first is given: mending it often mends the rest.
    pub(super) fn diagnose(
        self,
        field: Field,
        text: &str,
        outcomes: &[Outcome],
        reading: &Reading,
    ) -> Option<Fault> {
        if self.dialect.keyword(field).is_some() && line::looks_like_one(text) {
            let message = format!("{} is a whole cron line, given as the {}", quote(text), field.noun());
            return Some(Fault::new(FaultKind::LineAsField, message));
        }
        let Some(values) = reading.values else { return Some(self.refusal(field, text, outcomes)) };
        self.misreading(field, text, outcomes, values).or_else(|| self.numeric_weekday(field, text, values))
    }

    fn refusal(self, field: Field, text: &str, outcomes: &[Outcome]) -> Fault {
        if let Some(fault) = self.weekday_seven(field, outcomes) {
            return fault;
        }
        let noun = field.noun();
        let refusals = || outcomes.iter().filter_map(|(piece, outcome)| Some((*piece, outcome.err()?)));
        let (piece, refusal) = refusals()
            .min_by_key(|(_, refusal)| matches!(refusal, Refusal::Unmodelled(_) | Refusal::OutOfRange(7)))
            .unwrap_or((text, Refusal::Syntax));
        let (quoted, range) = (quote(piece), self.range(field));
        let message = match refusal {
            Refusal::Unmodelled(what) => return Fault::unmodelled(&format!("{quoted} ({what})")),
            Refusal::OutOfRange(number) => {
                let shown = if number.unsigned_abs() < 1 << 32 { number.to_string() } else { quoted };
                format!("{noun} {shown} is out of range ({range}){}", range_hint(field, number))
            }
            Refusal::Descending => {
                format!("{noun} {quoted} runs backwards, and a range cannot wrap round here")
            }
            Refusal::ZeroStep => format!("{noun} {quoted} has a step of zero"),
            Refusal::WideStep => format!("{noun} {quoted} has a step that is wider than its range"),
            Refusal::Syntax if text.trim().is_empty() => format!("the {noun} is empty; `*` means every one"),
            Refusal::Syntax => {
                format!("{} is not a valid {noun} ({range}){}", quote(text), self.because(field, piece))
            }
        };
        Fault::invalid(message).with_repair(self.repair(field, text))
    }

    fn range(self, field: Field) -> String {
        let takes_seven = matches!(self.dialect, Dialect::Cron | Dialect::Airflow | Dialect::Huey);
        format!("{}-{}", field.first(), field.last() + u8::from(field == Field::Weekday && takes_seven))
    }

    fn weekday_seven(self, field: Field, outcomes: &[Outcome]) -> Option<Fault> {
        if field != Field::Weekday || outcomes.iter().all(|(_, outcome)| outcome.is_ok()) {
            return None;
        }
        let days = outcomes.iter().try_fold(Values::NONE, |days, &(text, outcome)| match outcome {
            Ok(piece) => Some(days | intent::values(field, text).unwrap_or(piece.values)),
            Err(Refusal::OutOfRange(7)) => Some(days | intent::values(field, text)?),
            Err(_) => None,
        })?;
        let sunday = if self.dialect.is_apscheduler() { "`sun`" } else { "0" };
        let message = format!("day of week 7 is out of range (0-6); Sunday is {sunday}");
        Some(Fault::new(FaultKind::WeekdaySeven, message).with_repair(Some(self.spell(field, days))))
    }

    fn misreading(self, field: Field, text: &str, outcomes: &[Outcome], values: Values) -> Option<Fault> {
        let (piece, misreading) =
            outcomes.iter().find_map(|(piece, outcome)| Some((*piece, outcome.ok()?.misreading?)))?;
        if intent::values(field, text) == Some(values) {
            return None;
        }
        let (noun, quoted) = (field.noun(), quote(piece));
        let message = match misreading {
            Misreading::Prefix(0) => {
                format!("{quoted} is dropped from the {noun}{}", self.because(field, piece))
            }
            Misreading::Prefix(length) => {
                format!(
                    "only {} of the {noun} {quoted} is read{}",
                    quote(&piece[..length]),
                    self.because(field, piece)
                )
            }
            Misreading::NameOf(owner) => {
                format!("{quoted} names a {}, but is given as the {noun}", owner.noun())
            }
            Misreading::EqualEnds => format!("{quoted} has equal ends, which is read as every {noun}"),
        };
        Some(Fault::new(FaultKind::IgnoredText, message).with_repair(self.repair(field, text)))
    }

    fn numeric_weekday(self, field: Field, text: &str, days: Values) -> Option<Fault> {
        if field != Field::Weekday || !self.dialect.is_apscheduler() {
            return None;
        }
        let in_cron = Self::newest(Dialect::Cron).read_cleanly(field, &text.replace(' ', ""))?;
        let meant = self.spell(field, in_cron.values.filter(|&meant| meant != days && !meant.is_empty())?);
        let (text, read) = (quote(text), self.spell(field, days));
        let message =
            format!("weekdays count from Monday here, so {text} is `{read}`; in cron it is `{meant}`");
        Some(Fault::new(FaultKind::NumericWeekday, message).with_repair(Some(meant)))
    }

    /// The field as it was most likely meant, in names if it was written in names.
    pub(super) fn repair(self, field: Field, text: &str) -> Option<String> {
        // Under APScheduler a weekday's number has two meanings.
        if field == Field::Weekday
            && self.dialect.is_apscheduler()
            && text.contains(|c: char| c.is_numeric())
            && !text.contains(char::is_alphabetic)
        {
            return None;
        }
        let values = intent::values(field, text)?;
        Some(if text.contains(char::is_alphabetic) {
            self.spell_by_name(field, values)
        } else {
            self.spell(field, values)
        })
    }

    pub(super) fn wrong_type(self, field: Field, kind: &str) -> Fault {
        let takes = match self.dialect {
            Dialect::Celery => "a string, a whole number or a collection of whole numbers",
            _ => "a string or a whole number",
        };
        Fault::invalid(format!("the {} must be {takes}, not {kind}", field.noun()))
    }
}
