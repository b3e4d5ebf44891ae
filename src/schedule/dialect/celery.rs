//! Celery's `crontab_parser`. Its patterns need only match a prefix, and it knows a name by three letters.

use super::Grammar;
use super::piece::{Misreading, Piece, Refusal, Step, in_range, take_while};
use super::python::{before_end, int, is_word};
use crate::schedule::field::{Field, Values};

pub(super) fn read(grammar: Grammar, field: Field, text: &str) -> Result<Piece, Refusal> {
    let (first, rest) = take_while(text, is_word);
    let (last, rest) = take_while(rest.strip_prefix('-').unwrap_or(""), is_word);
    if !first.is_empty() && !last.is_empty() {
        let (from, to) = (value(grammar, field, first)?, value(grammar, field, last)?);
        let (step, rest) = step(rest, true)?;
        // Letters after a name are dropped too, but what follows them is still read.
        let misreading = [from.1, to.1].into_iter().flatten().find(|m| matches!(m, Misreading::NameOf(_)));
        return Ok(Piece { misreading, ..Piece::range(field, from.0, to.0, step) }.dropping(text, rest));
    }
    if text.starts_with("*/") || before_end(text) == "*" {
        let (step, rest) = step(&text[1..], false)?;
        return Ok(Piece::whole(field, step).dropping(text, rest));
    }
    let (value, misreading) = value(grammar, field, text)?;
    Ok(Piece { misreading, ..Piece::of(Values::only(value)) })
}

/// A leading `/n`, and the rest.
fn step(text: &str, over_range: bool) -> Result<(Option<Step>, &str), Refusal> {
    let Some(text) = text.strip_prefix('/') else { return Ok((None, text)) };
    let (size, rest) = take_while(text, is_word);
    Ok((Some(Step::new(int(size).ok_or(Refusal::Syntax)?, over_range)?), rest))
}

fn value(grammar: Grammar, field: Field, text: &str) -> Result<(u8, Option<Misreading>), Refusal> {
    match int(text) {
        // Even `-0`.
        Some(0) if text.starts_with('-') => Err(Refusal::Syntax),
        Some(number) => Ok((in_range(field, number)?, None)),
        None => name(grammar, field, text).ok_or(Refusal::Syntax),
    }
}

/// Any field takes any name.
fn name(grammar: Grammar, field: Field, text: &str) -> Option<(u8, Option<Misreading>)> {
    let mut owners = [Field::Month, Field::Weekday].into_iter().filter(|&owner| grammar.has_names(owner));
    let (owner, value) = owners.find_map(|owner| Some((owner, owner.abbreviated(text.get(..3)?)?)))?;
    let (word, rest) = take_while(text, char::is_alphabetic);
    let misreading = match owner.named(word) {
        _ if owner != field => Some(Misreading::NameOf(owner)),
        Some(_) if rest.trim().is_empty() => None,
        Some(_) => Some(Misreading::Prefix(word.len())),
        None => Some(Misreading::Prefix(3)),
    };
    field.all().contains(value).then_some((value, misreading))
}
