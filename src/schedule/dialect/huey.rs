//! Huey 3's `crontab`. It knows no names, and drops any piece that it does not understand.

use super::piece::{Misreading, Piece, Refusal, Step, cut, in_cron_range};
use super::python::digits;
use crate::schedule::field::Field;

pub(super) fn read(field: Field, text: &str) -> Result<Piece, Refusal> {
    let (range, size) = cut(text, '/');
    let (first, last) = cut(range, '-');
    match (range, digits(first), last.map(digits), size.map(digits)) {
        ("*", _, _, None) => Ok(Piece::whole(field, None)),
        ("*", _, _, Some(Some(_))) if field == Field::Weekday => Err(Refusal::Syntax),
        ("*", _, _, Some(Some(size))) => Ok(Piece::whole(field, Some(Step::new(size, false)?))),
        (_, Some(number), None, None) => {
            let value = in_cron_range(field, number)?;
            Ok(Piece::range(field, value, value, None))
        }
        (_, Some(first), Some(Some(last)), size @ (None | Some(Some(_)))) => {
            let step = size.flatten().map(|size| Step::new(size, true)).transpose()?;
            Ok(Piece::range(field, in_cron_range(field, first)?, in_cron_range(field, last)?, step))
        }
        // `²` passes `isdigit()`, and then fails `int()`.
        _ if !text.is_empty() && text.chars().all(char::is_numeric) => Err(Refusal::Syntax),
        _ => Ok(Piece { misreading: Some(Misreading::Prefix(0)), ..Piece::default() }),
    }
}
