//! Builds fixes that look as if the file's author had written them.

use itertools::Itertools;

use crate::model::{Edit, Fields, Fix, Form, Given, Passed, Promise, Safety, Schedule, Written};
use crate::schedule::Field;
use crate::source::{Place, Span};

/// Replaces the text at `place`.
pub(super) fn replace(
    title: impl Into<String>,
    safety: Safety,
    place: &Place,
    text: impl Into<String>,
) -> Fix {
    Fix::new(title, safety, vec![Edit { span: place.span, text: text.into() }])
}

/// Replaces a value with a string. Only shown unless the value is a literal there.
pub(super) fn replace_value(title: impl Into<String>, safety: Safety, written: &Written, text: &str) -> Fix {
    let edits =
        written.place.iter().map(|place| Edit { span: place.span, text: literal(text, place) }).collect();
    Fix::new(title, if is_editable(written, text) { safety } else { Safety::Manual }, edits)
}

/// Gives each field in `changes` a new text, whether it was passed, omitted or part of a line.
pub(super) fn set_fields(
    title: &str,
    safety: Safety,
    schedule: &Schedule,
    changes: &[(Field, String)],
) -> Option<Fix> {
    let fields = schedule.fields.as_ref()?;
    let fix = if schedule.form == Form::Line {
        rewritten_line(schedule, fields, changes)
            .zip(schedule.whole.as_ref())
            .map(|(line, whole)| replace_value(title, safety, whole, &line))
    } else {
        let edits = changes
            .iter()
            .map(|(field, text)| set_field(schedule, fields, *field, text))
            .collect::<Option<Vec<_>>>();
        let is_editable = |(field, text): &(Field, String)| {
            fields[*field].given.as_ref().is_none_or(|it| is_editable(&it.written, text))
        };
        edits.map(|edits| {
            Fix::new(title, if changes.iter().all(is_editable) { safety } else { Safety::Manual }, edits)
        })
    };
    let Some(fix) = fix.filter(|fix| !fix.edits.is_empty()) else {
        let spelled =
            changes.iter().map(|(field, text)| format!("the {} to `{text}`", field.noun())).join(" and ");
        return Some(Fix::new(format!("{title}, set {spelled}"), Safety::Manual, Vec::new()));
    };
    Some(promising(fix, schedule, &fields.with(changes)))
}

pub(super) fn promising(fix: Fix, schedule: &Schedule, fields: &Fields) -> Fix {
    Fix {
        promise: schedule
            .place
            .as_ref()
            .map(|place| Promise { offset: place.span.start, values: fields.values() }),
        ..fix
    }
}

/// Puts a keyword before each positional argument: that of the field which `field_of` picks for it.
pub(super) fn name_arguments(
    schedule: &Schedule,
    title: &str,
    safety: Safety,
    field_of: impl Fn(Field) -> Field,
) -> Option<Fix> {
    let fields = schedule.fields.as_ref()?;
    let mut edits = Vec::new();
    for (field, given) in fields.given() {
        if let Passed::Position { start, .. } = given.passed {
            let keyword = schedule.library.dialect.keyword(field_of(field))?;
            edits.push(Edit { span: empty_at(start? as usize), text: format!("{keyword}=") });
        }
    }
    let moved = Fields::new(
        fields.grammar,
        fields.given().map(|(field, given)| (field_of(field), given.clone())),
        fields.is_open,
    );
    Some(promising(Fix::new(title, safety, edits), schedule, &moved)).filter(|_| !schedule.has_splat)
}

fn empty_at(offset: usize) -> Span {
    Span::new(offset, offset)
}

fn rewritten_line(schedule: &Schedule, fields: &Fields, changes: &[(Field, String)]) -> Option<String> {
    let mut line = schedule.whole.as_ref()?.text()?.to_owned();
    let ranges = changes.iter().map(|(field, text)| match &fields[*field].given.as_ref()?.passed {
        Passed::InLine(range) => Some((range.clone()?, text)),
        _ => None,
    });
    for (range, text) in
        ranges.collect::<Option<Vec<_>>>()?.into_iter().sorted_by_key(|(range, _)| range.start).rev()
    {
        line.replace_range(range, text);
    }
    Some(line)
}

fn set_field(schedule: &Schedule, fields: &Fields, field: Field, text: &str) -> Option<Edit> {
    if let Some(given) = &fields[field].given {
        let place = given.written.place.as_ref()?;
        return Some(Edit { span: place.span, text: literal(text, place) });
    }
    // An omitted field goes before the first coarser one that is passed by keyword.
    let keyword_span = |(other, given): (Field, &Given)| {
        if let Passed::Keyword(span) = given.passed
            && other > field
        {
            Some(span)
        } else {
            None
        }
    };
    let anchor = schedule.place.as_ref()?.at(fields.given().filter_map(keyword_span).min()?);
    let is_number = text.parse::<u8>().is_ok() && schedule.form != Form::Row;
    let value = if is_number { text.to_owned() } else { quoted(text, schedule.place.as_ref()?) };
    let keyword = schedule.library.dialect.keyword(field)?;
    Some(Edit {
        span: empty_at(anchor.span.range().start),
        text: format!("{keyword}={value},{}", separator_before(&anchor)),
    })
}

/// A line end and indent if `place` starts its line, else a space.
pub(super) fn separator_before(place: &Place) -> &str {
    let before = &place.source.text[..place.span.range().start];
    let code = before.trim_end_matches([' ', '\t']);
    match ["\r\n", "\n", "\r"].iter().find_map(|end| code.strip_suffix(end)) {
        Some(above) => &before[above.len()..],
        None => " ",
    }
}

fn is_editable(written: &Written, text: &str) -> bool {
    let holds_comment = |place: &Place| place.text().contains('\n') && place.text().contains('#');
    written.is_literal
        && !written.place.as_ref().is_some_and(holds_comment)
        && !text.contains(['"', '\'', '\\', '\n'])
}

/// `text` as a Python literal to stand at `old`: a number stays a number, and a string keeps its quotes.
fn literal(text: &str, old: &Place) -> String {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    // A line given on the command line has no quotes.
    let is_bare_line = old.source.text[..old.span.range().start].trim_start().is_empty();
    if is_bare_line || is_number(text) && is_number(old.text()) { text.to_owned() } else { quoted(text, old) }
}

fn quoted(text: &str, place: &Place) -> String {
    format!("{0}{text}{0}", quote_near(place))
}

/// The kind of quotes that is used at or nearest before `place`.
pub(super) fn quote_near(place: &Place) -> char {
    let is_quote = |byte: &u8| matches!(byte, b'"' | b'\'');
    let before = place.source.text.as_bytes()[..place.span.range().start].iter().rev().take(2_000);
    place.text().as_bytes().iter().chain(before).copied().find(is_quote).map_or('"', char::from)
}

/// Keyword arguments for `values`, as in `minute=0, hour="9-17"`.
pub(super) fn keywords<'t>(
    schedule: &Schedule,
    values: impl IntoIterator<Item = (Field, &'t str)>,
    place: &Place,
) -> String {
    let argument = |(field, text): (Field, &str)| {
        let value = text.parse::<u8>().map_or_else(|_| quoted(text, place), |number| number.to_string());
        Some(format!("{}={value}", schedule.library.dialect.keyword(field)?))
    };
    values.into_iter().filter_map(argument).join(", ")
}
