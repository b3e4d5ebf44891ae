//! Debian's cron, with the extensions that cronsim reads: `5/15`, `L`, `5L` and `1#2`.

use super::piece::{Piece, Refusal, Step, ascii_number, cron_value, cut, in_cron_range, week_number};
use crate::schedule::days::Places;
use crate::schedule::field::{Field, Values};

/// What Debian's cron does with the first extension in a field that has been read without a fault.
pub fn beyond_debian(field: Field, text: &str) -> Option<String> {
    text.split(',').find_map(|piece| {
        let found = read(field, piece).ok()?;
        let (range, size) = cut(piece, '/');
        match size {
            _ if piece.contains('#') => Some(format!("has no `#`, and runs `{piece}` in every week")),
            _ if !found.places.is_empty() => {
                Some(format!("refuses `{piece}`: it cannot count from a month's end"))
            }
            Some(size) if range != "*" && !range.contains('-') => {
                let (first, last) = (cron_value(field, range).ok()?, end_of_step(field));
                Some(format!("refuses `{piece}`: a step needs a range, as in `{first}-{last}/{size}`"))
            }
            _ => None,
        }
    })
}

/// Where `5/15` stops.
fn end_of_step(field: Field) -> u8 {
    field.last() + u8::from(field == Field::Weekday)
}

pub(super) fn read(field: Field, text: &str) -> Result<Piece, Refusal> {
    if field == Field::Weekday {
        let nth = |week, day: u8| Piece::at(Places::nth(week, Values::only(day % 7)));
        if let Some(day) = text.strip_suffix(['l', 'L']) {
            return Ok(nth(Places::LAST_WEEK, in_cron_range(field, ascii_number(day)?)?));
        }
        if let Some((day, week)) = text.split_once('#') {
            return Ok(nth(week_number(week)?, cron_value(field, day)?));
        }
    }
    let (range, size) = cut(text, '/');
    let (first, last) = cut(range, '-');
    let step = size.map(|size| Step::new(ascii_number(size)?, last.is_some())).transpose()?;
    match (field, range) {
        (_, "*") => return Ok(Piece::whole(field, step)),
        (Field::Day, "L" | "l") => return Ok(Piece::at(Places::LAST_DAY)),
        (Field::Day, _) if range.eq_ignore_ascii_case("lw") => {
            return Err(Refusal::Unmodelled("the last working day of the month"));
        }
        _ => {}
    }
    let first = cron_value(field, first)?;
    let last = match (last, step) {
        (Some(last), _) => cron_value(field, last)?,
        (None, Some(_)) => end_of_step(field),
        (None, None) => first,
    };
    if first > last { Err(Refusal::Descending) } else { Ok(Piece::range(field, first, last, step)) }
}
