//! Arithmetic, comparison and concatenation, with Python's meaning and a limit on size.

use super::builtins::duration;
use super::{Dict, Evaluator, Found, MAX_ITEMS, Reason, Value, text};
use crate::python::Node;
use crate::python::facts::{ExprId, Operator, Shape};

impl<'p> Evaluator<'p> {
    pub(super) fn apply(
        &mut self,
        node: Node<'p>,
        operator: Operator,
        left: Found<'p>,
        right: ExprId,
    ) -> Found<'p> {
        let right = self.find(node.to(right));
        let result = match (operator, &left.value, &right.value) {
            (Operator::Union, Value::Dict(_), _) | (Operator::Union, _, Value::Dict(_)) => {
                let mut dict = Dict::default();
                self.merge(&mut dict, &left.value);
                self.merge(&mut dict, &right.value);
                Some(Value::Dict(dict.into()))
            }
            (_, Value::Unknown(_), _) => return left,
            (_, _, Value::Unknown(_)) => return right,
            (Operator::Modulo, Value::Text(template), _) => {
                return self.percent_format(template, right, node);
            }
            (Operator::Equal | Operator::Less | Operator::Greater | Operator::In, a, b) => {
                compare(operator, a, b).map(Value::Bool)
            }
            (_, a, b)
                if let (Some(a), Some(b)) = (a.int(), b.int())
                    && operator != Operator::Divide =>
            {
                integers(operator, a, b).map(Value::Int)
            }
            (_, a, b) if let (Some(a), Some(b)) = (a.float(), b.float()) => {
                floats(operator, a, b).map(Value::Float)
            }
            (_, a @ Value::Duration(_), b) | (_, a, b @ Value::Duration(_)) => durations(operator, a, b),
            (_, a, b) => self.sequences(operator, a, b),
        };
        result.unwrap_or(Value::DYNAMIC).at(node)
    }

    fn sequences(&mut self, operator: Operator, left: &Value<'p>, right: &Value<'p>) -> Option<Value<'p>> {
        let times = |count: i64, length: usize| {
            usize::try_from(count.max(0))
                .ok()
                .filter(|count| count.saturating_mul(length.max(1)) <= MAX_ITEMS)
        };
        Some(match (operator, left, right) {
            (Operator::Add, Value::Text(a), Value::Text(b)) => text::bounded(format!("{a}{b}")),
            (Operator::Multiply, Value::Text(text), Value::Int(count)) => times(*count, text.len())
                .map_or(Value::Unknown(Reason::TooCostly), |count| text::bounded(text.repeat(count))),
            (
                Operator::Add,
                Value::Sequence(shape @ (Shape::List | Shape::Tuple), a),
                Value::Sequence(other, b),
            )
            | (Operator::Union, Value::Sequence(shape @ Shape::Set, a), Value::Sequence(other, b))
                if shape == other =>
            {
                self.collection(*shape, [&a[..], &b[..]].concat())
            }
            (
                Operator::Subtract | Operator::Intersection,
                Value::Sequence(Shape::Set, items),
                Value::Sequence(Shape::Set, others),
            ) => {
                self.steps += (items.len() * others.len() / 64) as u32;
                let mut kept = Vec::new();
                for item in items.iter() {
                    if compare(Operator::In, &item.value, right)? == (operator == Operator::Intersection) {
                        kept.push(item.clone());
                    }
                }
                self.collection(Shape::Set, kept)
            }
            _ => return None,
        })
    }
}

fn compare(operator: Operator, a: &Value, b: &Value) -> Option<bool> {
    match (operator, a, b) {
        (Operator::Equal, ..) => a.equals(b),
        (Operator::Less, ..) => Some(a.float()? < b.float()?),
        (Operator::Greater, ..) => Some(a.float()? > b.float()?),
        (_, Value::Text(part), Value::Text(whole)) => Some(whole.contains(&**part)),
        (_, _, Value::Sequence(_, items)) => {
            items.iter().try_fold(false, |any, it| Some(any || it.value.equals(a)?))
        }
        (_, _, Value::Dict(dict)) if !dict.is_open => {
            dict.items.iter().try_fold(false, |any, it| Some(any || it.key.equals(a)?))
        }
        _ => None,
    }
}

fn integers(operator: Operator, a: i64, b: i64) -> Option<i64> {
    // Python rounds down where Rust rounds towards zero.
    let floor = || Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)));
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::FloorDivide => floor(),
        Operator::Modulo => a.checked_sub(floor()?.checked_mul(b)?),
        Operator::Power => a.checked_pow(b.try_into().ok()?),
        _ => None,
    }
}

fn floats(operator: Operator, a: f64, b: f64) -> Option<f64> {
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        _ => return None,
    };
    result.is_finite().then_some(result)
}

fn durations<'p>(operator: Operator, left: &Value<'p>, right: &Value<'p>) -> Option<Value<'p>> {
    match (operator, left, right) {
        (Operator::Add | Operator::Subtract, Value::Duration(a), Value::Duration(b)) => {
            duration(floats(operator, a.as_secs_f64(), b.as_secs_f64())?)
        }
        (Operator::Multiply | Operator::Divide, Value::Duration(length), factor)
        | (Operator::Multiply, factor, Value::Duration(length)) => {
            duration(floats(operator, length.as_secs_f64(), factor.float()?)?)
        }
        (Operator::Add | Operator::Subtract, Value::Object(..) | Value::Shifted(..), Value::Duration(by)) => {
            Some(Value::Shifted(left.clone().into(), if operator == Operator::Add { *by } else { -*by }))
        }
        _ => None,
    }
}
