//! Strings built from parts: f-strings, `%`, `.format` and the string methods.

use super::{Arguments, Evaluator, Found, Reason, Value};
use crate::python::facts::ExprId;
use crate::python::{Node, Shape};

const MAX_TEXT: usize = 4_000;

pub(super) fn bounded<'p>(text: String) -> Value<'p> {
    if text.len() > MAX_TEXT { Value::Unknown(Reason::TooCostly) } else { Value::Text(text.into()) }
}

/// `str(value)`.
pub(super) fn display(value: &Value) -> Option<String> {
    match value {
        Value::None => Some("None".into()),
        Value::Bool(flag) => Some(if *flag { "True" } else { "False" }.into()),
        Value::Int(number) => Some(number.to_string()),
        Value::Float(number) if *number == 0.0 || (1e-4..1e16).contains(&number.abs()) => {
            Some(format!("{number:?}"))
        }
        Value::Text(text) if text.len() <= MAX_TEXT => Some(text.to_string()),
        _ => None,
    }
}

/// `format(value, specification)`, for the specifications that numbers in a schedule are given: `d` and `02d`.
fn formatted(value: &Value, specification: &str) -> Option<String> {
    match (value, specification.trim_end_matches('d')) {
        _ if specification.is_empty() => display(value),
        (Value::Text(_), "s") => display(value),
        (Value::Int(number), "") => Some(number.to_string()),
        (Value::Int(number), width) => {
            let width = usize::from(width.strip_prefix('0')?.parse::<u8>().ok()?);
            Some(format!("{number:0width$}"))
        }
        _ => None,
    }
}

/// The text so far, or the part that spoiled it.
type Built<'p> = Result<String, Option<Found<'p>>>;

fn append<'p>(text: &mut String, part: Found<'p>, specification: &str) -> Result<(), Option<Found<'p>>> {
    let piece = formatted(&part.value, specification).filter(|_| text.len() <= MAX_TEXT);
    text.push_str(&piece.ok_or(part)?);
    Ok(())
}

fn finish<'p>(built: Built<'p>, node: Node<'p>) -> Found<'p> {
    match built {
        Ok(text) => bounded(text).at(node),
        Err(part) => part.map_or(Value::DYNAMIC.at(node), Found::spoiled),
    }
}

impl<'p> Evaluator<'p> {
    pub(super) fn f_string(&mut self, node: Node<'p>, pieces: &[(ExprId, Option<ExprId>)]) -> Found<'p> {
        let built = pieces.iter().try_fold(String::new(), |mut text, &(value, specification)| {
            let specification = specification.map_or(Value::Text("".into()), |it| self.value(node.to(it)));
            append(&mut text, self.find(node.to(value)), specification.text().ok_or(None)?)?;
            Ok(text)
        });
        finish(built, node)
    }

    pub(super) fn percent_format(&mut self, template: &str, values: Found<'p>, node: Node<'p>) -> Found<'p> {
        finish(self.fill_percents(template, &values), node)
    }

    fn fill_percents(&mut self, mut template: &str, values: &Found<'p>) -> Built<'p> {
        let positional = if let Value::Sequence(Shape::Tuple, items) = &values.value {
            items
        } else {
            std::slice::from_ref(values)
        };
        let mut positional = positional.iter().cloned();
        let mut text = String::new();
        while let Some((before, rest)) = template.split_once('%') {
            text.push_str(before);
            let (key, rest) = rest
                .strip_prefix('(')
                .and_then(|it| it.split_once(')'))
                .map_or((None, rest), |(key, rest)| (Some(key), rest));
            let width = &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()];
            let mut after = rest[width.len()..].chars();
            let conversion = after.next();
            template = after.as_str();
            if conversion == Some('%') {
                text.push('%');
                continue;
            }
            let part = match (key, &values.value) {
                (Some(key), Value::Dict(dict)) => dict.get(key).map(|node| self.find(node)),
                _ => positional.next(),
            };
            let part = part.ok_or(None)?;
            match conversion {
                Some('s') if width.is_empty() => append(&mut text, part, "")?,
                Some('d' | 'i') if part.value.float().is_some() => {
                    let whole = super::builtins::convert("int", &part.value).ok_or(None)?;
                    append(&mut text, whole.at(part.at), width)?;
                }
                _ => return Err(Some(part)),
            }
        }
        Ok(text + template)
    }

    fn fill_braces(&mut self, mut template: &str, arguments: &Arguments<'p>) -> Built<'p> {
        let mut text = String::new();
        let mut automatic = 0..;
        while let Some((before, rest)) = template.split_once('{') {
            let (hole, rest) = rest
                .split_once('}')
                .filter(|(hole, _)| !hole.contains('{') && !before.contains('}'))
                .ok_or(None)?;
            let (name, specification) = hole.split_once(':').unwrap_or((hole, ""));
            let position = if name.is_empty() { automatic.next() } else { name.parse().ok() };
            let part = arguments.get(position.unwrap_or(usize::MAX), name).ok_or(None)?;
            text.push_str(before);
            append(&mut text, self.find(part), specification)?;
            template = rest;
        }
        if template.contains('}') { Err(None) } else { Ok(text + template) }
    }

    pub(super) fn text_method(
        &mut self,
        text: &str,
        name: &str,
        arguments: &Arguments<'p>,
        call: Node<'p>,
    ) -> Found<'p> {
        if name == "format" {
            return finish(self.fill_braces(text, arguments), call);
        }
        let values: Vec<_> = arguments.positional.iter().map(|&node| self.find(node)).collect();
        let texts: Option<Vec<_>> = values.iter().map(|it| it.value.text()).collect();
        let mut list = |parts: &mut dyn Iterator<Item = &str>| {
            let parts =
                parts.take(super::MAX_ITEMS + 1).map(|part| Value::Text(part.into()).at(call)).collect();
            self.collection(Shape::List, parts).at(call)
        };
        let built = match (name, texts.as_deref(), &values[..]) {
            _ if !arguments.keywords.items.is_empty() || text.len() > MAX_TEXT => Err(None),
            ("split", Some([]), _) => return list(&mut text.split_whitespace()),
            ("split", Some([separator]), _) if !separator.is_empty() => {
                return list(&mut text.split(separator));
            }
            ("strip", Some([]), _) => Ok(text.trim().to_owned()),
            ("lower", Some([]), _) => Ok(text.to_lowercase()),
            ("upper", Some([]), _) => Ok(text.to_uppercase()),
            ("replace", Some([old, new]), _) if new.len() <= 100 => Ok(text.replace(old, new)),
            ("join", _, [Found { value: Value::Sequence(_, items), .. }]) => {
                items.iter().enumerate().try_fold(String::new(), |mut joined, (index, item)| {
                    joined.push_str(if index == 0 { "" } else { text });
                    append(&mut joined, item.clone(), "s")?;
                    Ok(joined)
                })
            }
            _ => Err(values.first().cloned()),
        };
        finish(built, call)
    }
}
