//! What is kept of a file after its syntax tree is dropped.
//!
//! Everything lives in flat tables and refers by index, so no depth of nesting can overflow the stack here.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::source::{Source, Span};

pub type ExprId = u32;
pub(super) type BlockId = u32;
pub(super) type DefinitionId = u32;

/// The module's own body. A scope is named by the block that is its body.
pub(super) const TOP: BlockId = 0;

pub struct Module {
    pub source: Arc<Source>,
    pub problem: Option<Problem>,
    pub comments: Vec<Span>,
    /// The first is a blank that stands for the module itself.
    pub(super) exprs: Vec<Expr>,
    /// Each with the last name of its callee, which is empty if there is none.
    pub(super) calls: Vec<(ExprId, Span)>,
    /// `b` and `a` of `import a as b` and `b = a`.
    pub(super) aliases: Vec<(Span, Span)>,
    pub(super) blocks: Vec<Block>,
    /// Sorted by scope, then name, then position.
    pub(super) bindings: Vec<Binding>,
    pub(super) star_imports: Vec<Binding>,
    pub(super) definitions: Vec<DefinitionFacts>,
    /// Names that some function rebinds through `global` or `nonlocal`.
    pub(super) rebound_elsewhere: FxHashSet<Box<str>>,
    pub(super) mentions: OnceLock<FxHashMap<Box<str>, Vec<ExprId>>>,
}

/// Why the facts are incomplete.
#[derive(Clone, Debug)]
pub enum Problem {
    Syntax { span: Span, message: String },
    TooComplex(String),
}

pub(super) struct Expr {
    pub kind: Kind,
    pub span: Span,
    pub block: BlockId,
    pub parent: Parent,
}

impl Expr {
    pub fn last_name(&self) -> Option<Span> {
        match self.kind {
            Kind::Name => Some(self.span),
            Kind::Attribute(_, name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub enum Kind {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Box<str>),
    /// An f-string: its pieces, each with its format specification.
    Format(Box<[(ExprId, Option<ExprId>)]>),
    Name,
    Attribute(ExprId, Span),
    Subscript(ExprId, ExprId),
    Slice(Option<ExprId>, Option<ExprId>),
    Call(ExprId, Box<[ArgumentFacts]>),
    Sequence(Shape, Box<[ExprId]>),
    Starred(ExprId),
    /// A pair without a key is a `**` spread.
    Dict(Box<[(Option<ExprId>, ExprId)]>),
    Comprehension {
        shape: Shape,
        element: ExprId,
        over: ExprId,
        filter: Option<ExprId>,
    },
    Not(ExprId),
    Negative(ExprId),
    Binary(Operator, ExprId, ExprId),
    Conditional {
        test: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Syntax that is never evaluated. The expressions inside it are still in the table.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    List,
    Tuple,
    Set,
    Range,
    Generator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    Union,
    Intersection,
    And,
    Or,
    /// `==` and `is`. Their negations are wrapped in [`Kind::Not`].
    Equal,
    Less,
    Greater,
    In,
}

/// What an expression is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parent {
    Expr(ExprId),
    /// It is assigned to this name.
    Name(Span),
    /// It is assigned to this attribute or item.
    Target(ExprId),
    /// It is an attribute or item that is assigned this value, or else deleted or changed in place.
    Store(Option<ExprId>),
    Decorates(DefinitionId),
    Statement,
}

#[derive(Debug)]
pub struct ArgumentFacts {
    pub(super) passing: Passing,
    pub(super) value: ExprId,
    pub(super) start: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Position,
    Keyword(Span),
    Splat,
    KeywordSplat,
}

/// Statements that run together.
pub(super) struct Block {
    pub kind: BlockKind,
    pub parent: BlockId,
    pub scope: BlockId,
    /// It ends in `return`, `raise`, `continue` or `break`, so what it binds never reaches the code below.
    pub exits: bool,
}

#[derive(Clone, Copy)]
pub(super) enum BlockKind {
    Module,
    Body(DefinitionId),
    Lambda,
    Comprehension,
    /// Runs when `test` is `outcome`.
    Branch {
        test: ExprId,
        outcome: bool,
    },
    /// What follows an `if` whose other arm exits: it too is reached only when `test` is `outcome`.
    Rest {
        test: ExprId,
        outcome: bool,
    },
    /// One arm of the `try` that starts at `statement`. Arm 0 is its body.
    Arm {
        statement: u32,
        arm: u32,
        arms: u32,
    },
    Loop(Span),
    With(ExprId),
}

pub(super) struct Binding {
    pub name: Span,
    /// The offset from which it holds.
    pub from: u32,
    pub block: BlockId,
    pub bound: Bound,
    /// For a name inside a tuple of targets: the index to take at each level.
    pub unpack: Box<[u32]>,
}

#[derive(Clone)]
pub(super) enum Bound {
    Value(ExprId),
    /// Each item of this iterable in turn.
    Each(ExprId),
    Import(Box<Import>),
    Definition(DefinitionId),
    Parameter,
    Opaque,
}

#[derive(Clone)]
pub(super) struct Import {
    /// The number of leading dots.
    pub level: u32,
    pub module: Box<str>,
    pub takes: Takes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    /// `import a.b` binds `a`.
    Root,
    Module,
    Member(Span),
}

#[derive(Default)]
pub(super) struct DefinitionFacts {
    pub name: Span,
    pub is_class: bool,
    pub body: BlockId,
    pub decorators: Vec<ExprId>,
    pub bases: Vec<ExprId>,
    pub parameters: Vec<Parameter>,
    pub returns: Vec<ExprId>,
}

pub(super) struct Parameter {
    pub name: Span,
    /// `Position` if it can be passed either way.
    pub passing: Passing,
    pub default: Option<ExprId>,
}

impl Module {
    pub fn slice(&self, span: Span) -> &str {
        &self.source.text[span.range()]
    }

    pub(super) fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id as usize]
    }

    /// `block` and the blocks around it, innermost first.
    pub(super) fn blocks_around(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&id| (id != TOP).then(|| self.block(id).parent))
    }

    pub(super) fn binding_key(&self, binding: &Binding) -> (BlockId, &str) {
        (self.block(binding.block).scope, self.slice(binding.name))
    }

    pub(super) fn bindings_of(&self, scope: BlockId, name: &str) -> &[Binding] {
        let rest = &self.bindings[self.bindings.partition_point(|it| self.binding_key(it) < (scope, name))..];
        &rest[..rest.partition_point(|it| self.binding_key(it) == (scope, name))]
    }

    /// The scopes in which code in `block` looks for a name, innermost first.
    pub(super) fn scopes_seen_from(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let outer = |&scope: &BlockId| (scope != TOP).then(|| self.block(self.block(scope).parent).scope);
        let mut in_function = false;
        std::iter::successors(Some(self.block(block).scope), outer).filter(move |&scope| {
            let hidden = in_function && self.is_class(scope);
            in_function |= self.is_function(scope);
            !hidden
        })
    }

    /// The scope whose `name` code in `block` means.
    pub(super) fn scope_of(&self, block: BlockId, name: &str) -> BlockId {
        self.scopes_seen_from(block).find(|&scope| !self.bindings_of(scope, name).is_empty()).unwrap_or(TOP)
    }

    pub(super) fn is_class(&self, scope: BlockId) -> bool {
        matches!(self.block(scope).kind, BlockKind::Body(id) if self.definitions[id as usize].is_class)
    }

    pub(super) fn is_function(&self, scope: BlockId) -> bool {
        matches!(self.block(scope).kind, BlockKind::Body(_) | BlockKind::Lambda) && !self.is_class(scope)
    }
}
