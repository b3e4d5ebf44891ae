//! `a.b` and `a[b]`.

use std::path::Path;

use super::names::Read;
use super::{Evaluator, Found, Reason, Value};
use crate::python::facts::{Kind, Parent};
use crate::python::{Definition, Node, Shape};

pub(super) const DJANGO_SETTINGS: &str = "django.conf.settings";

impl<'p> Evaluator<'p> {
    pub(super) fn attribute_at(&mut self, node: Node<'p>, owner: Node<'p>) -> Found<'p> {
        let name = node.last_name().unwrap_or_default();
        let owner = self.find(owner);
        let found = self.attribute(owner, name, node);
        if found.value.type_name().is_none() {
            return found;
        }
        let is_assigned = |it: Node| it.owner().is_some() && matches!(it.role(), Parent::Store(_));
        if [node.module, found.at.module]
            .iter()
            .any(|module| module.mentions(name).take(1000).any(is_assigned))
        {
            return Value::Unknown(Reason::Rebound).at(node);
        }
        if found.value.is_mutable() && self.is_mutated(node.module, u32::MAX, name) {
            return Value::Unknown(Reason::Mutated).at(node);
        }
        found
    }

    pub(super) fn attribute(&mut self, owner: Found<'p>, name: &'p str, by: Node<'p>) -> Found<'p> {
        let found = match &owner.value {
            Value::Unknown(_) => return owner,
            Value::Symbol(symbol) if **symbol == *DJANGO_SETTINGS => self.django_setting(name, by),
            Value::Symbol(symbol) => Some(Value::Symbol(format!("{symbol}.{name}").into()).at(by)),
            Value::Module(stem) => self.module_attribute(stem, name, by),
            Value::Definition(class) if class.is_class() => {
                self.class_attribute(*class, name, by).or(Some(Value::DYNAMIC.at(by)))
            }
            Value::Object(class, call) if let Some(found) = self.settings_field(class, *call, name, by) => {
                Some(found)
            }
            _ => Some(Value::Member(owner.value.into(), name).at(by)),
        };
        found.unwrap_or_else(|| Value::Unknown(Reason::Undefined).at(by))
    }

    pub(super) fn django_setting(&mut self, name: &str, by: Node<'p>) -> Option<Found<'p>> {
        self.export(self.loader.django_settings(by.module)?, name, by)
    }

    fn module_attribute(&mut self, stem: &Path, name: &str, by: Node<'p>) -> Option<Found<'p>> {
        let exported = self.loader.load(stem).and_then(|module| self.export(module, name, by));
        let submodule = stem.join(name);
        // A package that imports its own submodule looks like a cycle.
        if exported.as_ref().is_none_or(|it| matches!(it.value, Value::Unknown(Reason::Cycle)))
            && self.loader.exists(&submodule)
        {
            return Some(Value::Module(submodule.into()).at(by));
        }
        exported
    }

    /// What `class` or a class that it derives from holds under `name`.
    pub fn class_attribute(&mut self, class: Definition<'p>, name: &str, by: Node<'p>) -> Option<Found<'p>> {
        if self.inherits(class, &|base| base.starts_with("enum.") || base.ends_with("Choices")) {
            return Some(Value::DYNAMIC.at(by));
        }
        let body = class.facts().body;
        self.read(Read::after(class.module, body, by), body, name).or_else(|| {
            class.bases().find_map(|base| match self.value(base) {
                Value::Definition(base) => self.budgeted(|this| this.class_attribute(base, name, by))?,
                _ => None,
            })
        })
    }

    pub(super) fn subscript(&mut self, node: Node<'p>, owner: Node<'p>, index: Node<'p>) -> Found<'p> {
        let owner = self.find(owner);
        let Kind::Slice(lower, upper) = index.kind() else {
            let index = self.find(index);
            return if matches!(index.value, Value::Unknown(_)) {
                index
            } else {
                self.item(owner, &index.value, node)
            };
        };
        let Value::Sequence(shape @ (Shape::List | Shape::Tuple | Shape::Range), items) = &owner.value else {
            return owner.spoiled();
        };
        let length = items.len() as i64;
        let mut bound = |bound: &Option<u32>, default| {
            let index = bound.map_or(Some(default), |id| self.value(node.to(id)).int())?;
            Some((if index < 0 { index + length } else { index }).clamp(0, length) as usize)
        };
        match (bound(lower, 0), bound(upper, length)) {
            (Some(start), Some(end)) => Value::Sequence(*shape, items[start..end.max(start)].into()).at(node),
            _ => Value::DYNAMIC.at(node),
        }
    }

    pub(super) fn item(&mut self, owner: Found<'p>, index: &Value<'p>, by: Node<'p>) -> Found<'p> {
        let found = match (&owner.value, index.int()) {
            (Value::Unknown(_), _) => return owner,
            (Value::Symbol(name), _) if **name == *"os.environ" => {
                Some(Value::Unknown(Reason::Environment).at(by))
            }
            (Value::Sequence(shape, items), Some(index)) if *shape != Shape::Set => {
                let index = if index < 0 { index + items.len() as i64 } else { index };
                usize::try_from(index).ok().and_then(|index| items.get(index)).cloned()
            }
            (Value::Dict(dict), _) => self.lookup(dict, index),
            (Value::Object(..), Some(index)) => Some(Value::Item(owner.value.into(), index).at(by)),
            _ => None,
        };
        found.unwrap_or_else(|| Value::DYNAMIC.at(by))
    }

    pub(super) fn lookup(&mut self, dict: &super::Dict<'p>, key: &Value<'p>) -> Option<Found<'p>> {
        let item = dict.items.iter().rfind(|item| item.key.equals(key) == Some(true))?;
        Some(self.find(item.value))
    }
}
