//! croniter, which reads Airflow's cron lines.

use super::piece::{
    Misreading, Piece, Refusal, Step, ascii_number, cron_value, cut, in_cron_range, week_number,
};
use crate::schedule::days::Places;
use crate::schedule::field::{Field, Values};

/// `alone` says that the piece is the whole field.
pub(super) fn read(field: Field, text: &str, alone: bool) -> Result<Piece, Refusal> {
    let text = &text.to_ascii_lowercase();
    match (field, text.as_str()) {
        (Field::Day | Field::Weekday, "?") if alone => return Ok(Piece::whole(field, None)),
        (Field::Day, "l") => return Ok(Piece::at(Places::LAST_DAY)),
        _ if alone && is_random(text) => return Err(Refusal::Unmodelled("a random value")),
        _ => {}
    }
    if field == Field::Day
        && let Some(date) = text.strip_suffix('w').or_else(|| text.strip_prefix('w')).filter(|_| alone)
    {
        in_cron_range(field, ascii_number(date)?)?;
        return Err(Refusal::Unmodelled("the nearest working day"));
    }
    if field == Field::Weekday {
        if let Some(day) = text.strip_prefix('l') {
            let day = in_cron_range(field, ascii_number(day)?)? % 7;
            return Ok(Piece::at(Places::nth(Places::LAST_WEEK, Values::only(day))));
        }
        if let Some((days, week)) = text.split_once('#') {
            // Both ends are names, or both are numbers.
            if !days.split('-').all(|day| day.parse::<u64>().is_ok())
                && days.contains(|c: char| !matches!(c, 'a'..='z' | '-'))
            {
                return Err(Refusal::Syntax);
            }
            let days = range(field, days)?;
            let places = Places::nth(week_number(week)?, days.values);
            return Ok(Piece { misreading: days.misreading, ..Piece::at(places) });
        }
    }
    range(field, text)
}

/// `r`, `r(0-30)`, `r/5`.
fn is_random(text: &str) -> bool {
    text.strip_prefix('r').is_some_and(|rest| rest.is_empty() || rest.starts_with(['(', '/']))
}

fn range(field: Field, text: &str) -> Result<Piece, Refusal> {
    let value =
        |text| cron_value(field, text).map(|value| if field == Field::Weekday { value % 7 } else { value });
    let (range, size) = cut(text, '/');
    let (first, last) = cut(range, '-');
    let step = size.map(|size| Step::new(ascii_number(size)?, last.is_some())).transpose()?;
    if range == "*" {
        return Ok(Piece::whole(field, step));
    }
    let first = value(first)?;
    let last = match last {
        None if step.is_none() => first,
        None => field.last(),
        Some("l") if field == Field::Day => field.last(),
        Some(last) if value(last)? == first => {
            return Ok(Piece { misreading: Some(Misreading::EqualEnds), ..Piece::whole(field, step) });
        }
        Some(last) => value(last)?,
    };
    Ok(Piece::range(field, first, last, step))
}

/// Checks a seventh field. `Ok` means every year.
pub(super) fn read_year(text: &str) -> Result<(), Refusal> {
    if text == "*" {
        return Ok(());
    }
    if !is_random(&text.to_ascii_lowercase()) {
        let ranges = text.split(',').map(|piece| cut(piece, '/').0).filter(|&range| range != "*");
        for year in ranges.flat_map(|range| range.split('-')) {
            if !(1970..=2099).contains(&ascii_number(year)?) {
                return Err(Refusal::Syntax);
            }
        }
    }
    Err(Refusal::Unmodelled("a year field"))
}
