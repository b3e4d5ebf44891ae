//! Follows dicts of entries through a file: what is put into them, on any branch, and under which key.

use rustc_hash::FxHashSet;

use crate::frameworks::Context;
use crate::python::{Kind, Node, Operator, Parent, Passing, Shape, Value};
use crate::source::Span;

/// One key and value of a dict.
#[derive(Clone, Copy)]
pub(super) struct Member<'p> {
    pub key: Key<'p>,
    pub value: Node<'p>,
    /// The dict or call that lists it, unless it is added on its own.
    pub table: Option<Node<'p>>,
}

#[derive(Clone, Copy)]
pub(super) enum Key<'p> {
    Expression(Node<'p>),
    Keyword(Span),
    Unknown,
}

impl<'p> Member<'p> {
    pub fn key_span(&self) -> Option<Span> {
        match self.key {
            Key::Expression(key) => Some(key.span()),
            Key::Keyword(span) => Some(span),
            Key::Unknown => None,
        }
    }

    pub fn literal_key(&self) -> Option<&'p str> {
        match self.key {
            Key::Expression(key) => key.literal_text(),
            Key::Keyword(span) => Some(self.value.module.slice(span)),
            Key::Unknown => None,
        }
    }

    pub fn name(&self, cx: &mut Context<'p>) -> Option<String> {
        if let Key::Expression(key) = self.key {
            cx.eval.certain_text(key)
        } else {
            self.literal_key().map(str::to_owned)
        }
    }
}

pub(super) fn is_dict(node: Node) -> bool {
    matches!(node.kind(), Kind::Dict(_)) || matches!(node.callee_name(), Some("dict" | "OrderedDict"))
}

/// The members that a dict lists, or that a call passes as keywords.
pub(super) fn listed(table: Node) -> Vec<Member> {
    let member = |key, value| Member { key, value, table: Some(table) };
    match table.kind() {
        Kind::Dict(pairs) => pairs
            .iter()
            .filter_map(|(key, value)| Some(member(Key::Expression(table.to((*key)?)), table.to(*value))))
            .collect(),
        _ => (table.arguments())
            .filter_map(|it| {
                if let Passing::Keyword(span) = it.passing {
                    Some(member(Key::Keyword(span), it.value))
                } else {
                    None
                }
            })
            .collect(),
    }
}

/// `x` of `(x,)`.
pub(super) fn sole_item(node: Node) -> Option<Node> {
    if let Kind::Sequence(Shape::Tuple, items) = node.kind()
        && let [only] = items[..]
    {
        Some(node.to(only))
    } else {
        None
    }
}

/// Gathers members, visiting each expression once.
#[derive(Default)]
pub(super) struct Gatherer<'p> {
    pub members: Vec<Member<'p>>,
    seen: FxHashSet<Node<'p>>,
    /// The names that have been followed, each by its first assignment.
    followed: FxHashSet<Node<'p>>,
    pending: Vec<Node<'p>>,
}

impl<'p> Gatherer<'p> {
    /// Whatever this file puts into the dict that `table` is.
    pub fn contents(&mut self, cx: &mut Context<'p>, table: Node<'p>) {
        self.pending.push(table);
        self.drain(cx);
    }

    /// What is added through `reference`, as in `reference[key] = ...` or `reference.update(...)`.
    pub fn additions(&mut self, cx: &mut Context<'p>, reference: Node<'p>) {
        self.add_through(reference);
        self.drain(cx);
    }

    fn drain(&mut self, cx: &mut Context<'p>) {
        while let Some(node) = self.pending.pop() {
            if node.is_in(cx.module) && self.seen.insert(node) {
                self.visit(cx, node);
            }
        }
    }

    fn visit(&mut self, cx: &mut Context<'p>, node: Node<'p>) {
        match node.kind() {
            Kind::Dict(pairs) => {
                self.members.extend(listed(node));
                self.pending.extend(
                    pairs.iter().filter(|(key, _)| key.is_none()).map(|(_, spread)| node.to(*spread)),
                );
            }
            Kind::Call(..) if is_dict(node) => self.take_arguments(node),
            Kind::Call(callee, _) if node.to(*callee).owner().is_none() => {
                if let Value::Definition(function) = cx.eval.value(node.to(*callee)) {
                    self.pending.extend(function.returns());
                }
            }
            Kind::Binary(Operator::Union | Operator::Or, a, b)
            | Kind::Conditional { then: a, otherwise: b, .. } => {
                self.pending.extend([node.to(*a), node.to(*b)]);
            }
            Kind::Name => {
                if let Some(first) = node.assignments().next().filter(|&first| self.followed.insert(first)) {
                    first.reads_of_target().for_each(|read| self.add_through(read));
                    self.pending.extend(node.assignments().collect::<Vec<_>>().into_iter().rev());
                }
            }
            _ => self.pending.extend(sole_item(node)),
        }
    }

    fn take_arguments(&mut self, call: Node<'p>) {
        self.members.extend(listed(call));
        self.pending.extend(call.arguments().filter(|it| it.keyword().is_none()).map(|it| it.value));
    }

    fn add_through(&mut self, reference: Node<'p>) {
        match (reference.method_call(), reference.parent()) {
            (Some(("update", call)), _) => self.take_arguments(call),
            (Some(("setdefault", call)), _) => {
                self.members.extend(call.arguments().nth(1).and_then(|it| added(it.value)))
            }
            (_, Some(item)) if matches!(item.kind(), Kind::Subscript(..)) => {
                self.members.extend(item.stored().and_then(added))
            }
            _ => {}
        }
    }
}

/// `value` as the member that `table[key] = value` or `table.setdefault(key, value)` adds.
pub(super) fn added(value: Node) -> Option<Member> {
    let key = match (value.role(), value.parent()) {
        (Parent::Target(target), _) if let Kind::Subscript(_, key) = value.to(target).kind() => {
            value.to(*key)
        }
        (_, Some(call)) if call.callee_name() == Some("setdefault") => call.arguments().next()?.value,
        _ => return None,
    };
    Some(Member { key: Key::Expression(key), value, table: None })
}
