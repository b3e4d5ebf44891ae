//! Says what is wrong with a field, why, and what to write.

use super::intent::{self, DASHES, QUOTES};
use super::piece::{Misreading, Refusal, cut};
use super::python::digits;
use super::reading::{Outcome, Reading};
use super::{Dialect, Grammar, line};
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

    fn because(self, field: Field, piece: &str) -> String {
        self.likely_cause(field, piece).map_or_else(String::new, |cause| format!(": {cause}"))
    }

    fn likely_cause(self, field: Field, piece: &str) -> Option<String> {
        let title = self.dialect.title();
        let lower = piece.trim().to_lowercase();
        let (range, step) = cut(&lower, '/');
        let word = lower.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or("");
        let owner = [Field::Weekday, Field::Month].into_iter().find(|owner| owner.named(word).is_some());
        let has_letters = !word.is_empty();
        let cause = match owner {
            _ if piece.is_empty() => "it has a stray comma",
            _ if piece.contains('–') => "the dash is an en dash, not `-`",
            _ if piece.contains(DASHES) => "the dash is a typographic one, not `-`",
            _ if piece.contains(QUOTES) => "the quotation mark is part of the text",
            Some(owner) if owner != field => return Some(format!("`{word}` names a {}", owner.noun())),
            Some(_) if self.dialect == Dialect::Huey => "Huey takes numbers, not names",
            Some(_) if !self.has_names(field) => "month names need Celery 5.5",
            _ if piece.starts_with(' ') => "there is a space before a value, or after a comma",
            _ if lower.contains([';', '&', '|', '，']) => "only a comma separates values",
            _ if lower.contains("..") || lower.contains(" to ") => "a range is written with `-`",
            _ if piece.contains(char::is_whitespace) => "a field holds no spaces; a comma separates values",
            _ if lower.contains('?') => "`?` is Quartz syntax; `*` means any",
            _ if lower.contains('#') && self.dialect == Dialect::Airflow => {
                "`#` takes a weekday and a week from 1 to 5, and cannot be mixed with plain weekdays"
            }
            _ if lower.contains('#') => return Some(format!("{title} has no `#` for the nth weekday here")),
            _ if matches!(word, "l" | "w" | "lw" | "last") => {
                return Some(format!(
                    "{title} does not take `{}` for a last or nearest day like this",
                    word.to_uppercase()
                ));
            }
            _ if word == "h" => "`H` is Jenkins syntax",
            _ if lower.contains(':') => "the hour and the minute are separate fields",
            _ if lower.contains('.') && has_letters && self.dialect == Dialect::Cron => {
                "it looks like a file name; quote the line, or the shell expands each `*`"
            }
            _ if lower.contains('.') && !has_letters => "only whole numbers are allowed",
            _ if step == Some("") => "the step is missing after `/`",
            _ if step.is_some()
                && range == "*"
                && field == Field::Weekday
                && self.dialect == Dialect::Huey =>
            {
                "Huey takes no `*/n` for weekdays"
            }
            Some(_) if step.is_some() && self.dialect.is_apscheduler() => "a step cannot follow a name",
            _ if step.is_some()
                && (range.is_empty() || digits(range).is_some() || field.named(range).is_some()) =>
            {
                "a step needs `*` or a range before it"
            }
            Some(_) if word.len() > 3 && self.dialect != Dialect::Celery => "names have three letters",
            _ => return None,
        };
        Some(cause.to_owned())
    }
}

fn range_hint(field: Field, number: i64) -> &'static str {
    match (field, number) {
        (_, ..0) => "; without quotes, a range such as 1-5 is a subtraction",
        (Field::Hour, 24) => "; midnight is 0",
        (Field::Minute, 60) => "; the full hour is 0",
        (Field::Day | Field::Month, 0) => "; counting starts at 1, and `*` means any",
        _ => "",
    }
}
