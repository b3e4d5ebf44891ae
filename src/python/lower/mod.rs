//! Syntax tree to facts. The only code that sees the parser's types.

mod expressions;
mod statements;

use std::sync::{Arc, OnceLock};

use ruff_python_ast::PySourceType;
use ruff_python_ast::token::TokenKind;
use ruff_text_size::Ranged;

use super::facts::{Binding, Block, BlockId, BlockKind, Bound, Expr, Kind, Module, Parent, Problem, TOP};
use super::limits;
use crate::source::{Source, Span};

impl Module {
    /// Never fails: a file with a [`Problem`] keeps the facts of what did parse.
    pub fn parse(source: Arc<Source>) -> Self {
        let lowered = limits::check(&source.text).and_then(|()| limits::with_stack(|| lower(&source)));
        lowered.unwrap_or_else(|why| Self { problem: Some(Problem::TooComplex(why)), ..Self::empty(source) })
    }

    fn empty(source: Arc<Source>) -> Self {
        Self {
            source,
            problem: None,
            comments: Vec::new(),
            exprs: vec![Expr {
                kind: Kind::Other,
                span: Span::default(),
                block: TOP,
                parent: Parent::Statement,
            }],
            calls: Vec::new(),
            aliases: Vec::new(),
            blocks: vec![Block { kind: BlockKind::Module, parent: TOP, scope: TOP, exits: false }],
            bindings: Vec::new(),
            star_imports: Vec::new(),
            definitions: Vec::new(),
            rebound_elsewhere: Default::default(),
            mentions: OnceLock::new(),
        }
    }
}

fn lower(source: &Arc<Source>) -> Result<Module, String> {
    let parsed = ruff_python_parser::parse_unchecked_source(&source.text, PySourceType::Python);
    let mut lowering =
        Lowering { module: Module::empty(source.clone()), block: TOP, depth: 0, too_deep: false };
    // Real code has about one expression to three tokens, and growing the table costs more than filling it.
    lowering.module.exprs.reserve_exact(parsed.tokens().len() * 2 / 5);
    lowering.suite(parsed.suite());
    if lowering.too_deep || limits::has_deep_parentheses(parsed.tokens().iter().map(|it| it.kind())) {
        return Err(limits::too_deep());
    }
    let mut module = lowering.module;
    let mut bindings = std::mem::take(&mut module.bindings);
    bindings.sort_unstable_by_key(|binding| (module.binding_key(binding), binding.from, binding.name));
    module.bindings = bindings;
    module.comments = parsed.tokens().iter().filter(|it| it.kind() == TokenKind::Comment).map(span).collect();
    module.problem = (parsed.errors().iter().min_by_key(|error| error.location.start()))
        .map(|error| Problem::Syntax { span: span(&error.location), message: error.error.to_string() });
    Ok(module)
}

struct Lowering {
    module: Module,
    block: BlockId,
    depth: usize,
    too_deep: bool,
}

impl Lowering {
    /// Makes a new block current, until the caller restores `self.block`.
    fn enter(&mut self, kind: BlockKind) -> BlockId {
        let id = self.module.blocks.len() as BlockId;
        let is_scope = matches!(kind, BlockKind::Body(_) | BlockKind::Lambda | BlockKind::Comprehension);
        let scope = if is_scope { id } else { self.module.block(self.block).scope };
        self.module.blocks.push(Block { kind, parent: self.block, scope, exits: false });
        self.block = id;
        id
    }

    fn within<T>(&mut self, kind: BlockKind, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.block;
        self.enter(kind);
        let lowered = lower(self);
        self.block = outer;
        lowered
    }

    fn deeper<T>(&mut self, levels: usize, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.too_deep |= self.depth + levels > limits::MAX_DEPTH;
        if self.too_deep {
            return None;
        }
        self.depth += levels;
        let lowered = lower(self);
        self.depth -= levels;
        Some(lowered)
    }

    fn binding(&self, name: Span, from: u32, bound: Bound) -> Binding {
        Binding { name, from, block: self.block, bound, unpack: Box::default() }
    }

    fn bind(&mut self, name: Span, from: u32, bound: Bound) {
        self.module.bindings.push(self.binding(name, from, bound));
    }
}

fn span(node: &impl Ranged) -> Span {
    Span { start: node.start().into(), end: node.end().into() }
}
