//! Handles for walking a module's facts.

use std::hash::{Hash, Hasher};

use super::facts::{
    BlockId, BlockKind, Bound, DefinitionFacts, DefinitionId, Expr, ExprId, Kind, Module, Parent, Passing,
};
use crate::source::{Place, Span};

/// One expression.
#[derive(Clone, Copy)]
pub struct Node<'p> {
    pub module: &'p Module,
    pub(super) id: ExprId,
    /// The call whose arguments its function's parameters stand for. 0 outside any call.
    pub(super) frame: u32,
}

#[derive(Clone, Copy)]
pub struct Argument<'p> {
    pub passing: Passing,
    pub value: Node<'p>,
    /// Where the value starts, with any parentheses around it.
    pub start: u32,
}

/// A function or class.
#[derive(Clone, Copy)]
pub struct Definition<'p> {
    pub module: &'p Module,
    pub(super) id: DefinitionId,
}

impl<'p> Node<'p> {
    fn expr(self) -> &'p Expr {
        &self.module.exprs[self.id as usize]
    }

    pub(super) fn block(self) -> BlockId {
        self.expr().block
    }

    pub fn kind(self) -> &'p Kind {
        &self.expr().kind
    }

    pub fn span(self) -> Span {
        self.expr().span
    }

    pub fn place(self) -> Place {
        self.module.place(self.span())
    }

    pub fn text(self) -> &'p str {
        self.module.slice(self.span())
    }

    /// The expression that an index in this one's [`Kind`] or [`Parent`] refers to.
    pub fn to(self, id: ExprId) -> Self {
        Self { id, ..self }
    }

    pub fn is_in(self, module: &Module) -> bool {
        std::ptr::eq(self.module, module)
    }

    /// Whether it is seen through one call of the function that holds it.
    pub fn is_instance(self) -> bool {
        self.frame != 0
    }

    pub fn role(self) -> Parent {
        self.expr().parent
    }

    pub fn parent(self) -> Option<Self> {
        if let Parent::Expr(id) = self.role() { Some(self.to(id)) } else { None }
    }

    /// What is assigned to this attribute or item.
    pub fn stored(self) -> Option<Self> {
        if let Parent::Store(value) = self.role() { value.map(|id| self.to(id)) } else { None }
    }

    pub fn literal_text(self) -> Option<&'p str> {
        if let Kind::Text(text) = self.kind() { Some(text) } else { None }
    }

    /// Whether it is a constant written out, or a collection of those.
    pub fn is_literal(self) -> bool {
        match self.kind() {
            Kind::None | Kind::Bool(_) | Kind::Int(_) | Kind::Float(_) | Kind::Text(_) => true,
            Kind::Sequence(_, items) => items.iter().all(|&item| self.to(item).is_literal()),
            _ => false,
        }
    }

    /// `b` of `b` or `a.b`.
    pub fn last_name(self) -> Option<&'p str> {
        self.expr().last_name().map(|name| self.module.slice(name))
    }

    /// `a` of `a.b`.
    pub fn owner(self) -> Option<Self> {
        if let Kind::Attribute(owner, _) = self.kind() { Some(self.to(*owner)) } else { None }
    }

    pub fn callee(self) -> Option<Self> {
        if let Kind::Call(callee, _) = self.kind() { Some(self.to(*callee)) } else { None }
    }

    pub fn callee_name(self) -> Option<&'p str> {
        self.callee()?.last_name()
    }

    /// `b` of `@a.b` or `@a.b()`.
    pub fn decorator_name(self) -> Option<&'p str> {
        self.last_name().or(self.callee_name())
    }

    /// `a` of `a.b()`.
    pub fn receiver(self) -> Option<Self> {
        self.callee()?.owner()
    }

    /// The call `self.method(...)`, if that is where this stands.
    pub fn method_call(self) -> Option<(&'p str, Self)> {
        let call = self.parent()?.parent()?;
        (call.receiver()? == self).then_some((call.callee_name()?, call))
    }

    pub fn arguments(self) -> impl Iterator<Item = Argument<'p>> {
        let arguments = if let Kind::Call(_, arguments) = self.kind() { &arguments[..] } else { &[] };
        arguments.iter().map(move |it| Argument {
            passing: it.passing,
            value: self.to(it.value),
            start: it.start,
        })
    }

    pub fn keyword(self, name: &str) -> Option<Self> {
        self.arguments().find(|argument| argument.keyword() == Some(name)).map(|argument| argument.value)
    }

    /// The definition that this expression is a decorator of.
    pub fn decorated(self) -> Option<Definition<'p>> {
        if let Parent::Decorates(id) = self.role() {
            Some(Definition { module: self.module, id })
        } else {
            None
        }
    }

    fn block_kinds(self) -> impl Iterator<Item = BlockKind> {
        self.module.blocks_around(self.block()).map(move |id| self.module.block(id).kind)
    }

    /// The functions and classes that hold or are decorated by this expression, innermost first.
    pub fn definitions_around(self) -> impl Iterator<Item = Definition<'p>> {
        let whole = std::iter::successors(Some(self), |node| node.parent()).last();
        whole.and_then(Self::decorated).into_iter().chain(self.block_kinds().filter_map(move |kind| {
            if let BlockKind::Body(id) = kind { Some(Definition { module: self.module, id }) } else { None }
        }))
    }

    /// The context managers of the `with` statements around this expression.
    pub fn managers(self) -> impl Iterator<Item = Self> {
        self.block_kinds()
            .filter_map(move |kind| if let BlockKind::With(id) = kind { Some(self.to(id)) } else { None })
    }

    /// Equal for expressions that run together: in one body, under the same branches.
    pub fn branch(self) -> impl Copy + Eq + Hash + use<> {
        self.block()
    }

    pub fn is_conditional(self) -> bool {
        self.module.block(self.block()).scope != self.block()
    }

    pub fn is_in_function(self) -> bool {
        self.module.is_function(self.module.block(self.block()).scope)
    }

    /// Every value that the scope of this name assigns to it, on any branch.
    pub fn assignments(self) -> impl Iterator<Item = Self> {
        let bindings = self.module.bindings_of(self.module.scope_of(self.block(), self.text()), self.text());
        bindings.iter().filter_map(move |binding| match binding.bound {
            Bound::Value(value) if binding.unpack.is_empty() => Some(self.to(value)),
            _ => None,
        })
    }

    /// The later reads of the variable that this expression is assigned to.
    pub fn reads_of_target(self) -> impl Iterator<Item = Self> {
        let name = if let Parent::Name(name) = self.role() { self.module.slice(name) } else { "" };
        let scope = self.module.scope_of(self.block(), name);
        self.module
            .mentions_from(name, self.span().end)
            .filter(move |it| it.owner().is_some() || it.module.scope_of(it.block(), name) == scope)
    }

    /// Whether this name is the `*args` of a function around it.
    pub fn is_variadic_parameter(self) -> bool {
        let is_this = |name| self.module.slice(name) == self.text();
        self.assignments().next().is_none()
            && (self.definitions_around().flat_map(|function| &function.facts().parameters))
                .any(|parameter| parameter.passing == Passing::Splat && is_this(parameter.name))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.is_in(other.module) && (self.id, self.frame) == (other.id, other.frame)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.module), self.id, self.frame).hash(state);
    }
}

impl<'p> Argument<'p> {
    pub fn keyword(self) -> Option<&'p str> {
        if let Passing::Keyword(name) = self.passing { Some(self.value.module.slice(name)) } else { None }
    }
}

impl<'p> Definition<'p> {
    pub(super) fn facts(self) -> &'p DefinitionFacts {
        &self.module.definitions[self.id as usize]
    }

    pub fn name(self) -> &'p str {
        self.module.slice(self.facts().name)
    }

    pub fn place(self) -> Place {
        self.module.place(self.facts().name)
    }

    pub fn is_class(self) -> bool {
        self.facts().is_class
    }

    pub fn decorators(self) -> impl Iterator<Item = Node<'p>> {
        self.facts().decorators.iter().map(move |&id| self.module.node(id))
    }

    pub fn bases(self) -> impl Iterator<Item = Node<'p>> {
        self.facts().bases.iter().map(move |&id| self.module.node(id))
    }

    pub fn returns(self) -> impl Iterator<Item = Node<'p>> {
        self.facts().returns.iter().map(move |&id| self.module.node(id))
    }
}
