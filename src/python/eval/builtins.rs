//! The built-in functions and methods that schedules are computed with.

use jiff::SignedDuration;

use super::{Arguments, Dict, Evaluator, Found, MAX_ITEMS, Reason, Value, text};
use crate::python::{Node, Shape};

const BUILTINS: &[&str] = &[
    "abs",
    "bool",
    "dict",
    "enumerate",
    "float",
    "frozenset",
    "getattr",
    "int",
    "isinstance",
    "len",
    "list",
    "map",
    "max",
    "min",
    "print",
    "range",
    "repr",
    "set",
    "sorted",
    "staticmethod",
    "classmethod",
    "str",
    "sum",
    "tuple",
    "zip",
];

/// `timedelta`'s parameters in order, in seconds.
const TIMEDELTA: [(&str, f64); 7] = [
    ("days", 86_400.0),
    ("seconds", 1.0),
    ("microseconds", 1e-6),
    ("milliseconds", 1e-3),
    ("minutes", 60.0),
    ("hours", 3_600.0),
    ("weeks", 604_800.0),
];

pub(super) fn is_builtin(name: &str) -> bool {
    BUILTINS.contains(&name)
}

pub(super) fn is_standard_name(name: &str) -> bool {
    matches!(
        name,
        "datetime.timedelta" | "datetime.datetime" | "datetime.timezone" | "os.environ" | "os.getenv"
    )
}

/// `int(value)`, `float(value)` or `str(value)`.
pub(super) fn convert<'p>(to: &str, value: &Value) -> Option<Value<'p>> {
    Some(match (to, value) {
        ("int", Value::Text(text)) => Value::Int(text.trim().parse().ok()?),
        ("int", Value::Float(number)) if number.abs() < 1e18 => Value::Int(*number as i64),
        ("int", _) => Value::Int(value.int()?),
        ("float", Value::Text(text)) => Value::Float(text.trim().parse().ok()?),
        ("float", _) => Value::Float(value.float()?),
        ("str", _) => Value::Text(text::display(value)?.into()),
        _ => return None,
    })
}

pub(super) fn duration<'p>(seconds: f64) -> Option<Value<'p>> {
    // As in Python: whole microseconds, and under a billion days.
    let micros = (seconds * 1e6).round_ties_even();
    (micros.abs() < 9e18).then(|| Value::Duration(SignedDuration::from_micros(micros as i64)))
}

impl<'p> Evaluator<'p> {
    /// `None` for a function that is not modelled.
    pub(super) fn builtin(&mut self, symbol: &str, call: Node<'p>) -> Option<Found<'p>> {
        let name = match symbol {
            "datetime.timedelta" | "pendulum.duration" | "django.utils.timezone.timedelta" => {
                let arguments = self.arguments(call);
                return Some(self.duration_of(call, &arguments, &TIMEDELTA, &[]));
            }
            "builtins.dict" | "collections.OrderedDict" => return Some(self.dict_call(call).at(call)),
            _ => symbol.strip_prefix("builtins.")?,
        };
        let arguments = self.arguments(call);
        let values: Vec<_> = arguments.positional.iter().map(|&node| self.find(node)).collect();
        if let Some(unknown) = values.iter().find(|it| matches!(it.value, Value::Unknown(_))) {
            return Some(unknown.clone());
        }
        let is_plain = !arguments.is_open() && arguments.keywords.items.is_empty();
        let result = if is_plain { self.function(name, &values, call) } else { None };
        // A conversion keeps pointing at the constant that it converts.
        let at = if let ("int" | "str" | "float", [only]) = (name, &values[..]) { only.at } else { call };
        Some(result.map_or(Value::DYNAMIC.at(call), |value| value.at(at)))
    }

    fn function(&mut self, name: &str, arguments: &[Found<'p>], call: Node<'p>) -> Option<Value<'p>> {
        let ints = |items: &[Found]| items.iter().map(|it| it.value.int()).collect::<Option<Vec<_>>>();
        let sequence = |shape, ints: Vec<i64>| {
            Value::Sequence(shape, ints.into_iter().map(|it| Value::Int(it).at(call)).collect())
        };
        Some(match (name, arguments) {
            ("int" | "str" | "float", [only]) => convert(name, &only.value)?,
            ("bool", [only]) => Value::Bool(only.value.truth()?),
            ("abs", [only]) => Value::Int(only.value.int()?.checked_abs()?),
            ("range", _) => {
                let (start, stop, step) = match ints(arguments)?[..] {
                    [stop] => (0, stop, 1),
                    [start, stop] => (start, stop, 1),
                    [start, stop, step] if step != 0 => (start, stop, step),
                    _ => return None,
                };
                let numbers = std::iter::successors(Some(start), |it| it.checked_add(step));
                let within = numbers.take_while(|&it| if step > 0 { it < stop } else { it > stop });
                self.collection(
                    Shape::Range,
                    within.take(MAX_ITEMS + 1).map(|it| Value::Int(it).at(call)).collect(),
                )
            }
            ("list", [only]) => Value::Sequence(Shape::List, self.items(only)?),
            ("tuple", [only]) => Value::Sequence(Shape::Tuple, self.items(only)?),
            ("set" | "frozenset", [only]) => {
                let items = self.items(only)?;
                self.collection(Shape::Set, items.to_vec())
            }
            ("list", []) => sequence(Shape::List, Vec::new()),
            ("set", []) => sequence(Shape::Set, Vec::new()),
            ("sorted", [only]) => {
                let mut numbers = ints(&self.items(only)?)?;
                numbers.sort_unstable();
                sequence(Shape::List, numbers)
            }
            (
                "len",
                [
                    Found {
                        value: Value::Sequence(Shape::List | Shape::Tuple | Shape::Range, items), ..
                    },
                ],
            ) => Value::Int(items.len() as i64),
            ("min" | "max", _) => {
                let numbers =
                    if let [only] = arguments { ints(&self.items(only)?) } else { ints(arguments) }?
                        .into_iter();
                Value::Int(if name == "min" { numbers.min() } else { numbers.max() }?)
            }
            ("map", [function, over]) => {
                let to = function.value.symbol()?.strip_prefix("builtins.")?;
                let items = self.items(over)?;
                let converted = items.iter().map(|it| Some(convert(to, &it.value)?.at(call)));
                Value::Sequence(Shape::Generator, converted.collect::<Option<_>>()?)
            }
            ("isinstance", [value, types]) => {
                let actual = value.value.type_name().filter(|name| *name != "bool")?;
                let types = self.items(types).unwrap_or_else(|| [types.clone()].into());
                let names = types
                    .iter()
                    .map(|it| it.value.symbol()?.strip_prefix("builtins."))
                    .collect::<Option<Vec<_>>>()?;
                Value::Bool(names.contains(&actual))
            }
            _ => return None,
        })
    }

    fn dict_call(&mut self, call: Node<'p>) -> Value<'p> {
        let arguments = self.arguments(call);
        let mut dict = Dict { items: Vec::new(), is_open: arguments.splat.is_some() };
        for &base in &arguments.positional {
            let base = self.value(base);
            self.merge(&mut dict, &base);
        }
        self.merge(&mut dict, &Value::Dict(arguments.keywords.into()));
        Value::Dict(dict.into())
    }

    /// Adds up a call's arguments, given its parameters in order with their lengths in seconds.
    /// Keywords other than those and `ignored` make it unknown.
    pub fn duration_of(
        &mut self,
        call: Node<'p>,
        arguments: &Arguments<'p>,
        units: &[(&str, f64)],
        ignored: &[&str],
    ) -> Found<'p> {
        let is_expected = |key| ignored.contains(&key) || units.iter().any(|(unit, _)| *unit == key);
        if arguments.is_open()
            || !arguments.keywords.items.iter().all(|item| item.key.text().is_some_and(is_expected))
        {
            return Value::DYNAMIC.at(call);
        }
        let mut seconds = 0.0;
        for (position, (unit, length)) in units.iter().enumerate() {
            let Some(amount) = arguments.get(position, unit).map(|node| self.find(node)) else { continue };
            let Some(number) = amount.value.float() else { return amount.spoiled() };
            seconds += number * length;
        }
        duration(seconds).unwrap_or(Value::Unknown(Reason::TooCostly)).at(call)
    }

    pub(super) fn method(&mut self, owner: &Value<'p>, name: &str, call: Node<'p>) -> Found<'p> {
        let arguments = self.arguments(call);
        let result = match (owner, name) {
            _ if arguments.is_open() => None,
            (Value::Text(text), _) => return self.text_method(text, name, &arguments, call),
            (Value::Duration(duration), "total_seconds") => Some(Value::Float(duration.as_secs_f64())),
            (Value::Dict(_) | Value::Sequence(..), "copy") => Some(owner.clone()),
            (Value::Dict(dict), "get") if let Some(&key) = arguments.positional.first() => {
                let key = self.find(key);
                if key.value.type_name().is_none() {
                    return key.spoiled();
                }
                match (self.lookup(dict, &key.value), arguments.positional.get(1)) {
                    (Some(found), _) => return found,
                    _ if dict.is_open => None,
                    (None, Some(&default)) => return self.find(default),
                    (None, None) => Some(Value::None),
                }
            }
            (Value::Dict(dict), "items" | "values") if !dict.is_open => {
                let items = dict.distinct_items().into_iter().take(MAX_ITEMS + 1).map(|item| {
                    let value = self.find(item.value);
                    let pair = |value| {
                        Value::Sequence(Shape::Tuple, [item.key.clone().at(call), value].into()).at(call)
                    };
                    if name == "items" { pair(value) } else { value }
                });
                let items = items.collect();
                Some(self.collection(Shape::List, items))
            }
            _ => None,
        };
        result.unwrap_or(Value::DYNAMIC).at(call)
    }
}
