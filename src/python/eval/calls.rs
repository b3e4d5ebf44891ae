//! Calls of the project's own functions, and comprehensions: code that runs with names bound for it.

use super::{Dict, Evaluator, Found, Reason, Value};
use crate::python::facts::{BlockKind, ExprId, Passing, Shape};
use crate::python::{Definition, Node};
use crate::source::Span;

/// Decorators that leave what a function returns alone.
const TRANSPARENT: &[&str] = &["staticmethod", "cache", "lru_cache"];

pub(super) struct Frame<'p> {
    /// Each under the span of a parameter's name, or of a comprehension's iterable.
    bound: Vec<(Span, Passed<'p>)>,
    outer: u32,
}

#[derive(Clone)]
enum Passed<'p> {
    Lazily(Node<'p>),
    Already(Found<'p>),
}

impl<'p> Evaluator<'p> {
    pub(super) fn call(&mut self, call: Node<'p>, callee: Node<'p>) -> Found<'p> {
        if let Some(model) = self.historical_model(call) {
            return model.at(call);
        }
        let callee = self.find(callee);
        if let Some(found) = self.environment_lookup(&callee.value, call) {
            return found;
        }
        let result = match &callee.value {
            Value::Unknown(_) => return callee,
            Value::Symbol(name) => self.builtin(name, call),
            Value::Member(owner, method) if owner.type_name().is_some() => {
                Some(self.method(owner, method, call))
            }
            Value::Definition(function) if is_plain_function(*function) => Some(self.run(*function, call)),
            _ => None,
        };
        result.unwrap_or_else(|| Value::Object(callee.value.into(), call).at(call))
    }

    /// Django's `apps.get_model("app", "Model")`, as migrations name their models.
    fn historical_model(&mut self, call: Node<'p>) -> Option<Value<'p>> {
        call.callee_name().filter(|name| *name == "get_model")?;
        let parts = call.arguments().map(|it| self.value(it.value).text().map(str::to_owned));
        let label = parts.collect::<Option<Vec<_>>>()?.join(".");
        Some(Value::Symbol(label.replacen('.', ".models.", 1).into()))
    }

    fn run(&mut self, function: Definition<'p>, call: Node<'p>) -> Found<'p> {
        let Some(bound) = self.bind_parameters(function, call) else { return Value::DYNAMIC.at(call) };
        let frame = self.push_frame(Frame { bound, outer: 0 });
        let (module, body) = (function.module, function.facts().body);
        for value in function.returns().map(|value| Node { frame, ..value }) {
            let blocks: Vec<_> =
                module.blocks_around(value.block()).take_while(|&block| block != body).collect();
            self.steps += blocks.len() as u32;
            if self.steps > super::MAX_STEPS
                || blocks.iter().any(|&it| matches!(module.block(it).kind, BlockKind::Loop(_)))
            {
                break;
            }
            if blocks.into_iter().rev().all(|block| self.enters(value, block)) {
                return self.find(value);
            }
        }
        Value::DYNAMIC.at(call)
    }

    fn bind_parameters(
        &mut self,
        function: Definition<'p>,
        call: Node<'p>,
    ) -> Option<Vec<(Span, Passed<'p>)>> {
        let arguments = Some(self.arguments(call)).filter(|arguments| !arguments.is_open())?;
        let mut positional = arguments.positional.into_iter();
        let mut keywords = arguments.keywords.items;
        let mut bound = Vec::new();
        for parameter in &function.facts().parameters {
            let passed = match parameter.passing {
                Passing::Splat => {
                    let rest = positional.by_ref().map(|node| self.find(node)).collect();
                    Passed::Already(Value::Sequence(Shape::Tuple, rest).at(call))
                }
                Passing::KeywordSplat => {
                    let rest = Dict { items: std::mem::take(&mut keywords), is_open: false };
                    Passed::Already(Value::Dict(rest.into()).at(call))
                }
                passing => {
                    let name = function.module.slice(parameter.name);
                    let by_position = if passing == Passing::Position { positional.next() } else { None };
                    let by_keyword = keywords.extract_if(.., |item| item.key.text() == Some(name)).last();
                    let default = parameter.default.map(|default| function.module.node(default));
                    Passed::Lazily(by_position.or(by_keyword.map(|item| item.value)).or(default)?)
                }
            };
            bound.push((parameter.name, passed));
        }
        Some(bound)
    }

    fn push_frame(&mut self, frame: Frame<'p>) -> u32 {
        self.frames.push(frame);
        self.frames.len() as u32
    }

    /// What was passed for the parameter whose name is at `key`.
    pub(super) fn parameter(&mut self, frame: u32, key: Span) -> Option<Found<'p>> {
        let frame = self.frames.get(frame.checked_sub(1)? as usize)?;
        match frame.bound.iter().find(|(span, _)| *span == key).map(|(_, passed)| passed.clone()) {
            Some(Passed::Lazily(node)) => Some(self.find(node)),
            Some(Passed::Already(found)) => Some(found),
            None => self.parameter(frame.outer, key),
        }
    }

    pub(super) fn comprehension_item(&mut self, over: Node<'p>) -> Option<Found<'p>> {
        self.parameter(over.frame, over.span())
    }

    pub(super) fn comprehension(
        &mut self,
        node: Node<'p>,
        shape: Shape,
        element: ExprId,
        over: ExprId,
        filter: Option<ExprId>,
    ) -> Found<'p> {
        let over = node.to(over);
        let iterable = self.find(over);
        let Some(items) = self.items(&iterable) else { return iterable.spoiled() };
        let mut results = Vec::new();
        for item in items.iter() {
            if self.steps > super::MAX_STEPS {
                return Value::Unknown(Reason::TooCostly).at(node);
            }
            let bound = vec![(over.span(), Passed::Already(item.clone()))];
            let inside = Node { frame: self.push_frame(Frame { bound, outer: node.frame }), ..node };
            match filter.map_or(Some(true), |filter| self.value(inside.to(filter)).truth()) {
                Some(true) => results.push(self.find(inside.to(element))),
                Some(false) => {}
                None => return Value::DYNAMIC.at(node),
            }
        }
        self.collection(shape, results).at(node)
    }
}

fn is_plain_function(definition: Definition) -> bool {
    let is_transparent =
        |decorator: Node| decorator.decorator_name().is_some_and(|it| TRANSPARENT.contains(&it));
    !definition.is_class() && definition.decorators().all(is_transparent)
}
