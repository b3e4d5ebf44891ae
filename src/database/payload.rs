//! The columns that make a row's message: `task`, and the JSON in `args`, `kwargs` and `headers`.

use serde_json::Value;
use serde_json::value::RawValue;

use super::tables::Row;
use crate::model::{RowEffect, RowFault};
use crate::source::excerpt;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Json {
    Invalid,
    List,
    Object,
    Text,
    Scalar,
}

impl Json {
    /// As Python's `json` reads it, which takes three words more than the standard does.
    fn of(text: &str) -> Self {
        let standard = ["NaN", "-Infinity", "Infinity"]
            .iter()
            .fold(text.to_owned(), |text, word| text.replace(word, " 1 "));
        match serde_json::from_str::<&RawValue>(&standard).map(|value| value.get().as_bytes()[0]) {
            Err(_) => Self::Invalid,
            Ok(b'[') => Self::List,
            Ok(b'{') => Self::Object,
            Ok(b'"') => Self::Text,
            Ok(_) => Self::Scalar,
        }
    }
}

/// Beat takes any value that Python finds false for no arguments.
fn is_false(text: &str) -> bool {
    serde_json::from_str(text).is_ok_and(|value| match value {
        Value::Null => true,
        Value::Bool(value) => !value,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(items) => items.is_empty(),
    })
}

impl Row {
    /// The text of `args`, unless it stands for none.
    pub fn given_args(&self) -> Option<&str> {
        self.args.as_deref().filter(|text| !is_false(text))
    }

    pub fn given_kwargs(&self) -> Option<&str> {
        self.kwargs.as_deref().filter(|text| !is_false(text))
    }

    pub(super) fn payload_faults(&self) -> impl Iterator<Item = RowFault> {
        let columns = [
            ("args", self.given_args()),
            ("kwargs", self.given_kwargs()),
            ("headers", self.headers.as_deref()),
        ];
        let no_task =
            self.task.is_empty().then(|| RowFault::new("task", RowEffect::Unsent, "it names no task"));
        columns.into_iter().filter_map(|(column, text)| fault(column, text?)).chain(no_task)
    }
}

fn fault(column: &'static str, text: &str) -> Option<RowFault> {
    let (effect, wanted) = match (column, Json::of(text)) {
        ("args", Json::List) | ("kwargs" | "headers", Json::Object) => return None,
        ("headers", Json::Invalid) => (RowEffect::Dropped, "JSON"),
        ("headers", _) => (RowEffect::Crash, "a JSON object"),
        (_, Json::Invalid) => (RowEffect::Disabled, "JSON"),
        ("args", Json::Text | Json::Object) => (RowEffect::Split, "a JSON list"),
        ("args", _) => (RowEffect::Unsent, "a JSON list"),
        _ => (RowEffect::Unsent, "a JSON object"),
    };
    Some(RowFault::new(column, effect, format!("`{column}` is not {wanted}: {}", excerpt(text))))
}
