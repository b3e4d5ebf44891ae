//! What a person most likely meant by a field, whatever a library makes of it.

use itertools::Itertools;

use super::piece::{Piece, Step, cut, in_cron_range};
use super::python::digits;
use crate::schedule::field::{Field, Values};

/// What word processors and web pages put for a hyphen.
pub(super) const DASHES: [char; 6] = ['\u{2010}', '\u{2011}', '\u{2012}', '–', '—', '−'];
pub(super) const QUOTES: [char; 6] = ['\'', '"', '‘', '’', '“', '”'];

/// `text` as it was before a word processor or a web page restyled it.
pub fn plain_punctuation(text: &str) -> String {
    text.replace(DASHES, "-").replace(['‘', '’'], "'").replace(['“', '”'], "\"").replace('\u{a0}', " ")
}

/// The values, with weekdays numbered as in cron, if one meaning is plain.
pub(super) fn values(field: Field, text: &str) -> Option<Values> {
    let text = tidy(text);
    let pieces = text.split([',', ' ']).filter(|piece| !piece.is_empty()).collect_vec();
    // `0 9` and `*/5 *` are more likely the start of a cron line than a list.
    let is_list =
        pieces.len() == 1 || !text.contains(' ') || text.contains(char::is_alphabetic) || pieces.len() > 2;
    let values =
        pieces.iter().try_fold(Values::NONE, |values, piece| Some(values | piece_values(field, piece)?))?;
    (is_list && !values.is_empty() && !(text.contains(' ') && text.contains('*'))).then_some(values)
}

/// The text in cron's punctuation, with spaces left only where they separate items.
fn tidy(text: &str) -> String {
    let mut text = text.to_lowercase().replace(DASHES, "-").replace(QUOTES, "").split_whitespace().join(" ");
    for (written, meant) in [(" to ", "-"), (" through ", "-"), ("..", "-"), (" and ", ","), ("\\", "/")] {
        text = text.replace(written, meant);
    }
    text = text.replace([';', '&', '|', '，', '、'], ",");
    for mark in [",", "-", "/"] {
        text = text.split(mark).map(str::trim).join(mark);
    }
    text.trim_start_matches(['[', '(', '{']).trim_end_matches([']', ')', '}']).to_owned()
}

fn piece_values(field: Field, text: &str) -> Option<Values> {
    let (range, size) = cut(text, '/');
    let step = match size {
        // A step beyond the field is a mistake of its own.
        Some(size) => Some(Step::new(digits(size).filter(|&size| size <= field.size().into())?, false).ok()?),
        None => None,
    };
    let (first, last) = match (cut(range, '-'), field) {
        (("*" | "", None), _) | (("?", None), Field::Day | Field::Weekday) => (field.first(), field.last()),
        (("weekday" | "weekdays", None), Field::Weekday) => (1, 5),
        (("weekend" | "weekends", None), Field::Weekday) => (6, 0),
        // `mon/2` is every other Monday, which no field can say.
        ((_, None), Field::Weekday) if step.is_some() => return None,
        ((first, None), _) if step.is_some() => (value(field, first)?, field.last()),
        ((first, None), _) => (value(field, first)?, value(field, first)?),
        // `0-24` is the whole day, though 24 is 0.
        (("0", Some(last)), _) if is_full_turn(field, last) => (0, field.last()),
        ((first, Some(last)), _) => (value(field, first)?, value(field, last)?),
    };
    Some(Piece::range(field, first, last, step).values)
}

/// Hour 24, or minute 60.
fn is_full_turn(field: Field, text: &str) -> bool {
    Field::TIME.contains(&field) && digits(text) == Some(field.size().into())
}

fn value(field: Field, text: &str) -> Option<u8> {
    let turned = is_full_turn(field, text).then_some(0);
    turned.or_else(|| field.named(text)).or_else(|| in_cron_range(field, digits(text)?).ok())
}
