//! What an expression is worth.

use std::path::Path;
use std::rc::Rc;

use jiff::SignedDuration;
use rustc_hash::FxHashMap;

use crate::python::{Definition, Node, Parent, Shape};
use crate::source::{Span, excerpt};

#[derive(Clone)]
pub enum Value<'p> {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    /// A `timedelta`.
    Duration(SignedDuration),
    Sequence(Shape, Rc<[Found<'p>]>),
    Dict(Rc<Dict<'p>>),
    /// Something outside the project, by its dotted name: `celery.schedules.crontab`, `builtins.range`.
    Symbol(Rc<str>),
    /// A module or package of the project, by its path without `.py`.
    Module(Rc<Path>),
    Definition(Definition<'p>),
    /// What this call returns, where the callee is known and its code is not followed.
    Object(Rc<Self>, Node<'p>),
    /// An attribute of an object or function.
    Member(Rc<Self>, &'p str),
    /// An item of an object.
    Item(Rc<Self>, i64),
    /// An object plus a `timedelta`.
    Shifted(Rc<Self>, SignedDuration),
    Unknown(Reason),
}

/// A value, and the expression that made it: a constant's definition, not its use.
#[derive(Clone)]
pub struct Found<'p> {
    pub value: Value<'p>,
    pub at: Node<'p>,
}

/// Values are evaluated when asked for, so one unknown or costly value does not spoil the rest.
#[derive(Clone, Default)]
pub struct Dict<'p> {
    pub items: Vec<Item<'p>>,
    /// It may hold further keys that are not known.
    pub is_open: bool,
}

#[derive(Clone)]
pub struct Item<'p> {
    pub key: Value<'p>,
    /// In the same module as `value`.
    pub key_span: Span,
    pub value: Node<'p>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Parameter,
    Rebound,
    Mutated,
    Undefined,
    Environment,
    Overridden,
    RuledOut,
    Cycle,
    TooCostly,
    Dynamic,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Text(Rc<str>),
    Number(u64),
}

impl<'p> Value<'p> {
    pub(super) const DYNAMIC: Self = Self::Unknown(Reason::Dynamic);

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Bool(flag) => Some(i64::from(*flag)),
            _ => None,
        }
    }

    pub fn float(&self) -> Option<f64> {
        if let Self::Float(number) = self { Some(*number) } else { self.int().map(|number| number as f64) }
    }

    /// A `timedelta`, or a number of seconds.
    pub fn seconds(&self) -> Option<SignedDuration> {
        match self {
            Self::Duration(duration) => Some(*duration),
            Self::Int(_) | Self::Float(_) => super::builtins::duration(self.float()?)?.seconds(),
            _ => None,
        }
    }

    pub fn symbol(&self) -> Option<&str> {
        if let Self::Symbol(name) = self { Some(name) } else { None }
    }

    /// The library callable that made this object, and the call.
    pub fn made_by(&self) -> Option<(&str, Node<'p>)> {
        if let Self::Object(callee, call) = self { Some((callee.symbol()?, *call)) } else { None }
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::None => Some(false),
            Self::Text(text) => Some(!text.is_empty()),
            Self::Duration(duration) => Some(!duration.is_zero()),
            Self::Sequence(_, items) => Some(!items.is_empty()),
            Self::Dict(dict) if !dict.is_open || !dict.items.is_empty() => Some(!dict.items.is_empty()),
            _ => self.float().map(|number| number != 0.0),
        }
    }

    /// Python's name for the type of a plain value.
    pub fn type_name(&self) -> Option<&'static str> {
        Some(match self {
            Self::None => "None",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Text(_) => "str",
            Self::Duration(_) => "timedelta",
            Self::Dict(_) => "dict",
            Self::Sequence(Shape::List, _) => "list",
            Self::Sequence(Shape::Tuple, _) => "tuple",
            Self::Sequence(Shape::Set, _) => "set",
            Self::Sequence(Shape::Range, _) => "range",
            Self::Sequence(Shape::Generator, _) => "generator",
            _ => return None,
        })
    }

    /// Python's `==`, where it can be told.
    pub(super) fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::None, Self::None) => Some(true),
            (Self::Text(a), Self::Text(b)) => Some(a == b),
            (Self::Duration(a), Self::Duration(b)) => Some(a == b),
            _ if let (Some(a), Some(b)) = (self.float(), other.float()) => Some(a == b),
            _ => (self.type_name()? != other.type_name()?).then_some(false),
        }
    }

    /// Equal for values that a set or dict holds only once. `None` where that cannot be told.
    pub(super) fn identity(&self) -> Option<Identity> {
        if let Self::Text(text) = self {
            Some(Identity::Text(text.clone()))
        } else {
            Some(Identity::Number(self.float()?.to_bits()))
        }
    }

    pub(super) fn is_mutable(&self) -> bool {
        matches!(self, Self::Dict(_) | Self::Sequence(Shape::List | Shape::Set | Shape::Generator, _))
    }

    pub(super) fn at(self, at: Node<'p>) -> Found<'p> {
        Found { value: self, at }
    }
}

impl Found<'_> {
    /// Why this is not a plain value, as a sentence.
    pub fn why_unknown(&self) -> String {
        let reason = if let Value::Unknown(reason) = self.value { reason } else { Reason::Dynamic };
        let predicate = match reason {
            Reason::Parameter => "is a parameter",
            Reason::Rebound => "is assigned again elsewhere",
            Reason::Mutated => "is changed after it is assigned",
            Reason::Undefined => "is not defined in the project",
            Reason::Environment => "comes from the environment, with no default",
            Reason::Overridden => "comes from the environment, and this code does not run with its default",
            Reason::RuledOut => "is ruled out by an enclosing `if`",
            Reason::Cycle => "is part of an import cycle",
            Reason::TooCostly => "is too large to work out",
            Reason::Dynamic if self.value.type_name().is_some() => {
                "is not a value that cronlint can use here"
            }
            Reason::Dynamic => "is only known at run time",
        };
        let subject = match (reason, self.at.role()) {
            (Reason::Mutated, Parent::Name(name)) => self.at.module.slice(name),
            _ => self.at.text(),
        };
        format!("`{}` {predicate}", excerpt(subject))
    }

    /// Stands for a value computed from this one, keeping its reason if it has one.
    pub(super) fn spoiled(self) -> Self {
        if matches!(self.value, Value::Unknown(_)) { self } else { Value::DYNAMIC.at(self.at) }
    }
}

impl<'p> Dict<'p> {
    /// As Python iterates: a repeated key keeps its first position and its last value.
    pub(super) fn distinct_items(&self) -> Vec<&Item<'p>> {
        let (mut distinct, mut positions) = (Vec::new(), FxHashMap::default());
        for item in &self.items {
            let end = distinct.len();
            match item.key.identity().map_or(end, |key| *positions.entry(key).or_insert(end)) {
                position if position == end => distinct.push(item),
                position => distinct[position] = item,
            }
        }
        distinct
    }

    pub fn item(&self, key: &str) -> Option<&Item<'p>> {
        self.items.iter().rfind(|item| item.key.text() == Some(key))
    }

    pub fn get(&self, key: &str) -> Option<Node<'p>> {
        self.item(key).map(|item| item.value)
    }
}
