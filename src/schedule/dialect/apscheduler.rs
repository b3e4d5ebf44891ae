//! APScheduler 3's `CronTrigger`. Its weekday 0 is Monday, its ranges never wrap, and it drops what follows a name.

use super::piece::{Piece, Refusal, Step, cut, in_range, take_while};
use super::python::{before_end, digits, is_word};
use crate::schedule::days::Places;
use crate::schedule::field::{Field, Values};

/// How `day='2nd mon'` counts the weeks.
pub(super) const WEEKS: [&str; 6] = ["1st", "2nd", "3rd", "4th", "5th", "last"];

/// From the coarsest, as far as defaults go: weekdays never get one.
const FIELDS: [Field; 6] =
    [Field::Month, Field::Day, Field::Weekday, Field::Hour, Field::Minute, Field::Second];

/// Whether an omitted field takes its first value: it does if it is finer than all that are given.
pub(super) fn defaults_to_first(field: Field, given: &[Field]) -> bool {
    let rank = |field: &Field| FIELDS.iter().position(|other| other == field);
    field != Field::Weekday && given.iter().map(rank).max().is_some_and(|finest| rank(&field) > finest)
}

pub(super) fn read(field: Field, text: &str) -> Result<Piece, Refusal> {
    let piece = match (numbers(field, before_end(text)), field) {
        (Err(Refusal::Syntax), Field::Day) => place(text)?,
        (Err(Refusal::Syntax), Field::Month | Field::Weekday) => names(field, text)?,
        (numbers, _) => numbers?,
    };
    let from_sunday = |day| if field == Field::Weekday { (day + 1) % 7 } else { day };
    Ok(Piece { values: piece.values.iter().map(from_sunday).collect(), ..piece })
}

fn numbers(field: Field, text: &str) -> Result<Piece, Refusal> {
    let number = |text| digits(text).ok_or(Refusal::Syntax);
    let (range, size) = cut(text, '/');
    let (first, last) =
        if range == "*" { (None, None) } else { (Some(cut(range, '-').0), cut(range, '-').1) };
    let (first, last) = (first.map(number).transpose()?, last.map(number).transpose()?);
    let step = size.map(|size| Step::new(number(size)?, last.is_some())).transpose()?;
    let from = first.map_or(Ok(field.first()), |first| in_range(field, first))?;
    let to = match last {
        Some(last) => in_range(field, last)?,
        None if first.is_some() && step.is_none() => from,
        None => field.last(),
    };
    // The library takes an end of 0 for no end when it checks the step.
    let width = (if to == 0 { field.last() } else { to }).saturating_sub(from);
    match step {
        _ if from > to => Err(Refusal::Descending),
        Some(step) if step.size > width.into() => Err(Refusal::WideStep),
        _ => Ok(Piece::range(field, from, to, step)),
    }
}

fn names(field: Field, text: &str) -> Result<Piece, Refusal> {
    let value = |name| {
        let value = field.abbreviated(name).ok_or(Refusal::Syntax)?;
        Ok(if field == Field::Weekday { (value + 6) % 7 } else { value })
    };
    let letters = |text| take_while(text, |c| c.is_ascii_alphabetic());
    let (first, rest) = letters(text);
    let (last, rest) =
        rest.strip_prefix('-').map(letters).filter(|(last, _)| !last.is_empty()).unwrap_or((first, rest));
    match (value(first)?, value(last)?) {
        (from, to) if from > to => Err(Refusal::Descending),
        (from, to) => Ok(Piece::range(field, from, to, None).dropping(text, rest)),
    }
}

/// `2nd mon`, `last fri` or `last`.
fn place(text: &str) -> Result<Piece, Refusal> {
    let (week, rest) = (1..)
        .zip(WEEKS)
        .find(|(_, name)| text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)))
        .map(|(week, name)| (week, &text[name.len()..]))
        .ok_or(Refusal::Syntax)?;
    let (name, after_name) = take_while(rest.trim_start_matches(' '), is_word);
    if rest.starts_with(' ') && !name.is_empty() {
        let weekday = Field::Weekday.abbreviated(name).ok_or(Refusal::Syntax)?;
        return Ok(Piece::at(Places::nth(week, Values::only(weekday))).dropping(text, after_name));
    }
    if week == Places::LAST_WEEK {
        Ok(Piece::at(Places::LAST_DAY).dropping(text, rest))
    } else {
        Err(Refusal::Syntax)
    }
}
