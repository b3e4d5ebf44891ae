//! What a library makes of one comma-separated piece of a field.

use crate::schedule::days::Places;
use crate::schedule::field::{Field, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub size: u32,
    /// Written as `a-b/n`, and not over the whole field.
    pub over_range: bool,
}

impl Step {
    pub(super) fn new(size: i64, over_range: bool) -> Result<Self, Refusal> {
        match size {
            ..=0 => Err(Refusal::ZeroStep),
            _ => Ok(Self { size: size.try_into().unwrap_or(u32::MAX), over_range }),
        }
    }
}

/// Why a library raises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    Syntax,
    OutOfRange(i64),
    Descending,
    ZeroStep,
    WideStep,
    /// The library takes it, but this crate does not know when it runs. Holds what it is.
    Unmodelled(&'static str),
}

/// How a library goes wrong without raising.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Misreading {
    /// Only this many bytes are read.
    Prefix(usize),
    /// A name that belongs to this other field is read as its number.
    NameOf(Field),
    /// A range with equal ends is read as the whole field.
    EqualEnds,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    pub values: Values,
    pub places: Places,
    pub step: Option<Step>,
    pub misreading: Option<Misreading>,
}

impl Piece {
    pub fn of(values: Values) -> Self {
        Self { values, ..Self::default() }
    }

    pub fn at(places: Places) -> Self {
        Self { places, ..Self::default() }
    }

    /// From `first` to `last`, round the end of the field if need be. A step counts on through the wrap.
    /// Weekday 7 is Sunday.
    pub fn range(field: Field, first: u8, last: u8, step: Option<Step>) -> Self {
        let (end, wrapped) = if first <= last { (last, 0) } else { (field.last(), last + 1) };
        let values =
            (first..=end).chain(field.first()..wrapped).step_by(step.map_or(1, |step| step.size as usize));
        let values = values.map(|value| if field == Field::Weekday { value % 7 } else { value });
        Self { values: values.collect(), step, ..Self::default() }
    }

    pub fn whole(field: Field, step: Option<Step>) -> Self {
        Self::range(field, field.first(), field.last(), step)
    }

    /// Notes that the library stops reading `text` where `rest` begins.
    pub fn dropping(self, text: &str, rest: &str) -> Self {
        let dropped = (!rest.trim().is_empty()).then(|| Misreading::Prefix(text.len() - rest.len()));
        Self { misreading: self.misreading.or(dropped), ..self }
    }
}

pub(super) fn in_range(field: Field, number: i64) -> Result<u8, Refusal> {
    u8::try_from(number).ok().filter(|&value| field.all().contains(value)).ok_or(Refusal::OutOfRange(number))
}

/// For the libraries that take 7 as Sunday.
pub(super) fn in_cron_range(field: Field, number: i64) -> Result<u8, Refusal> {
    if (field, number) == (Field::Weekday, 7) { Ok(7) } else { in_range(field, number) }
}

/// A number in ASCII digits, or a three-letter name.
pub(super) fn cron_value(field: Field, text: &str) -> Result<u8, Refusal> {
    field.abbreviated(text).map_or_else(|| in_cron_range(field, ascii_number(text)?), Ok)
}

pub(super) fn ascii_number(text: &str) -> Result<i64, Refusal> {
    super::python::digits(text).filter(|_| text.is_ascii()).ok_or(Refusal::Syntax)
}

/// The `2` of `1#2`.
pub(super) fn week_number(text: &str) -> Result<u8, Refusal> {
    u8::try_from(ascii_number(text)?).ok().filter(|week| (1..=5).contains(week)).ok_or(Refusal::Syntax)
}

/// The text before the separator, and what follows if there is one.
pub(super) fn cut(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
}

/// The longest prefix whose characters all pass, and the rest.
pub(super) fn take_while(text: &str, passes: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !passes(c)).unwrap_or(text.len()))
}
