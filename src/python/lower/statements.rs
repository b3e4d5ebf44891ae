//! Statements become blocks, bindings and definitions.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Pattern, Stmt};

use super::{Lowering, span};
use crate::python::facts::{
    Binding, BlockKind, Bound, DefinitionFacts, DefinitionId, Import, Kind, Operator, Parameter, Parent,
    Passing, Takes,
};
use crate::source::Span;

impl Lowering {
    pub(super) fn suite(&mut self, statements: &[Stmt]) {
        let block = self.block;
        self.deeper(1, |this| {
            // Each early exit nests what follows it. Starting afresh now and then keeps a long run of them shallow.
            for run in statements.chunks(200) {
                this.block = block;
                run.iter().for_each(|statement| this.statement(statement));
            }
        });
        self.block = block;
    }

    fn branch(&mut self, kind: BlockKind, statements: &[Stmt]) {
        self.within(kind, |this| {
            this.module.blocks[this.block as usize].exits = exits(statements);
            this.suite(statements);
        });
    }

    fn statement(&mut self, statement: &Stmt) {
        let whole = span(statement);
        match statement {
            Stmt::Assign(it) => self.assign(&it.targets, &it.value, whole.end),
            Stmt::AnnAssign(it) => {
                if let Some(value) = &it.value {
                    self.assign(std::slice::from_ref(&it.target), value, whole.end);
                }
            }
            Stmt::AugAssign(it) => {
                let kind = self.binary(it.op, &it.target, &it.value);
                let value = self.push(kind, whole);
                self.target(&it.target, &Bound::Value(value), whole.end, &[]);
            }
            Stmt::Delete(it) => {
                it.targets.iter().for_each(|it| self.target(it, &Bound::Opaque, whole.end, &[]))
            }
            Stmt::TypeAlias(it) => self.target(&it.name, &Bound::Opaque, whole.end, &[]),
            Stmt::Import(it) => it.names.iter().for_each(|alias| self.import(alias, whole.end)),
            Stmt::ImportFrom(it) => it.names.iter().for_each(|alias| self.import_from(it, alias, whole.end)),
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.module.rebound_elsewhere.extend(names.iter().map(|name| name.as_str().into()));
            }
            Stmt::FunctionDef(it) => self.function(it),
            Stmt::ClassDef(it) => self.class(it),
            Stmt::Return(it) => self.return_value(it),
            Stmt::If(it) => _ = self.deeper(it.elif_else_clauses.len(), |this| this.conditional(it)),
            Stmt::For(it) => {
                let each = Bound::Each(self.expr(&it.iter));
                self.within(BlockKind::Loop(whole), |this| {
                    this.target(&it.target, &each, span(&*it.iter).end, &[]);
                    this.suite(&it.body);
                });
                self.within(BlockKind::Loop(whole), |this| this.suite(&it.orelse));
            }
            Stmt::While(it) => self.within(BlockKind::Loop(whole), |this| {
                let test = this.expr(&it.test);
                this.branch(BlockKind::Branch { test, outcome: true }, &it.body);
                this.suite(&it.orelse);
            }),
            Stmt::With(it) => _ = self.deeper(it.items.len(), |this| this.with(it)),
            Stmt::Try(it) => self.attempt(it),
            Stmt::Match(it) => _ = self.deeper(it.cases.len(), |this| this.cases(it)),
            Stmt::Expr(it) if it.value.is_string_literal_expr() => {}
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn assign(&mut self, targets: &[Expr], value: &Expr, from: u32) {
        let bound = Bound::Value(self.expr(value));
        targets.iter().for_each(|target| self.target(target, &bound, from, &[]));
    }

    pub(super) fn target(&mut self, target: &Expr, bound: &Bound, from: u32, unpack: &[u32]) {
        let value = match bound {
            Bound::Value(value) if unpack.is_empty() => Some(*value),
            _ => None,
        };
        match target {
            Expr::Name(_) => {
                let binding =
                    Binding { unpack: unpack.into(), ..self.binding(span(target), from, bound.clone()) };
                self.module.bindings.push(binding);
                if let Some(value) = value {
                    self.adopt(value, Parent::Name(span(target)));
                    let original = self.module.exprs[value as usize].last_name();
                    self.module.aliases.extend(original.map(|original| (span(target), original)));
                }
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let bound = if elts.iter().any(Expr::is_starred_expr) { &Bound::Opaque } else { bound };
                self.deeper(1, |this| {
                    for (index, part) in (0..).zip(elts) {
                        this.target(part, bound, from, &[unpack, &[index]].concat());
                    }
                });
            }
            Expr::Starred(it) => _ = self.deeper(1, |this| this.target(&it.value, &Bound::Opaque, from, &[])),
            _ => {
                let target = self.expr(target);
                self.adopt(target, Parent::Store(value));
                value.inspect(|&value| self.adopt(value, Parent::Target(target)));
            }
        }
    }

    fn import(&mut self, alias: &ast::Alias, from: u32) {
        let path = span(&alias.name);
        let root = self.module.slice(path).split('.').next().map_or(0, str::len) as u32;
        let (name, takes) = match &alias.asname {
            Some(name) => (span(name), Takes::Module),
            None => (Span { start: path.start, end: path.start + root }, Takes::Root),
        };
        let import = Import { level: 0, module: alias.name.as_str().into(), takes };
        self.bind(name, from, Bound::Import(import.into()));
    }

    fn import_from(&mut self, statement: &ast::StmtImportFrom, alias: &ast::Alias, from: u32) {
        let is_star = alias.name.as_str() == "*";
        let import = Import {
            level: statement.level,
            module: statement.module.as_ref().map_or("", |name| name.as_str()).into(),
            takes: if is_star { Takes::Module } else { Takes::Member(span(&alias.name)) },
        };
        let name = span(alias.asname.as_ref().unwrap_or(&alias.name));
        self.module.aliases.extend(alias.asname.as_ref().map(|_| (name, span(&alias.name))));
        let binding = self.binding(name, from, Bound::Import(import.into()));
        if is_star { &mut self.module.star_imports } else { &mut self.module.bindings }.push(binding);
    }

    fn function(&mut self, function: &ast::StmtFunctionDef) {
        let parameters = self.parameters(&function.parameters);
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
        let facts = DefinitionFacts { parameters, ..definition(&function.name, false) };
        self.define(facts, &function.decorator_list, span(function).end, |this| {
            names.into_iter().for_each(|name| this.bind(name, name.end, Bound::Parameter));
            this.suite(&function.body);
        });
    }

    pub(super) fn parameters(&mut self, all: &ast::Parameters) -> Vec<Parameter> {
        let by_position = all.posonlyargs.iter().chain(&all.args).map(|it| (it, Passing::Position));
        let by_keyword = all.kwonlyargs.iter().map(|it| (it, Passing::Keyword(span(it.name()))));
        let named = by_position.chain(by_keyword).map(|(it, passing)| Parameter {
            name: span(it.name()),
            passing,
            default: it.default().map(|default| self.expr(default)),
        });
        let variadic =
            [(&all.vararg, Passing::Splat), (&all.kwarg, Passing::KeywordSplat)].into_iter().filter_map(
                |(it, passing)| Some(Parameter { name: span(&it.as_ref()?.name), passing, default: None }),
            );
        named.chain(variadic).collect()
    }

    fn class(&mut self, class: &ast::StmtClassDef) {
        let bases = class.bases().iter().map(|base| self.expr(base)).collect();
        let facts = DefinitionFacts { bases, ..definition(&class.name, true) };
        self.define(facts, &class.decorator_list, span(class).end, |this| this.suite(&class.body));
    }

    fn define(
        &mut self,
        mut facts: DefinitionFacts,
        decorators: &[ast::Decorator],
        end: u32,
        body: impl FnOnce(&mut Self),
    ) {
        let id = self.module.definitions.len() as DefinitionId;
        facts.decorators = decorators.iter().map(|decorator| self.expr(&decorator.expression)).collect();
        facts.decorators.iter().for_each(|&decorator| self.adopt(decorator, Parent::Decorates(id)));
        self.bind(facts.name, end, Bound::Definition(id));
        self.within(BlockKind::Body(id), |this| {
            this.module.definitions.push(DefinitionFacts { body: this.block, ..facts });
            body(this);
        });
    }

    fn return_value(&mut self, statement: &ast::StmtReturn) {
        let value = match &statement.value {
            Some(value) => self.expr(value),
            None => self.push(Kind::None, span(statement)),
        };
        if let BlockKind::Body(id) = self.module.block(self.module.block(self.block).scope).kind {
            self.module.definitions[id as usize].returns.push(value);
        }
    }

    fn conditional(&mut self, statement: &ast::StmtIf) {
        let outer = self.block;
        let first = self.expr(&statement.test);
        self.branch(BlockKind::Branch { test: first, outcome: true }, &statement.body);
        let mut test = first;
        for clause in &statement.elif_else_clauses {
            let otherwise = BlockKind::Branch { test, outcome: false };
            if let Some(next) = &clause.test {
                self.enter(otherwise);
                test = self.expr(next);
                self.branch(BlockKind::Branch { test, outcome: true }, &clause.body);
            } else {
                self.branch(otherwise, &clause.body);
            }
        }
        self.block = outer;
        let else_exits =
            matches!(&statement.elif_else_clauses[..], [only] if only.test.is_none() && exits(&only.body));
        if exits(&statement.body) || else_exits {
            self.enter(BlockKind::Rest { test: first, outcome: !exits(&statement.body) });
        }
    }

    fn with(&mut self, statement: &ast::StmtWith) {
        let outer = self.block;
        for item in &statement.items {
            let manager = self.expr(&item.context_expr);
            self.enter(BlockKind::With(manager));
            if let Some(target) = &item.optional_vars {
                self.target(target, &Bound::Opaque, span(item).end, &[]);
            }
        }
        self.suite(&statement.body);
        self.block = outer;
    }

    fn attempt(&mut self, it: &ast::StmtTry) {
        // When every handler exits, only the body leads to the code below.
        let recovers = it.handlers.iter().any(|ast::ExceptHandler::ExceptHandler(it)| !exits(&it.body));
        let (statement, arms) = (span(it).start, if recovers { it.handlers.len() as u32 + 1 } else { 1 });
        self.within(BlockKind::Arm { statement, arm: 0, arms }, |this| {
            this.suite(&it.body);
            this.suite(&it.orelse);
        });
        for (arm, ast::ExceptHandler::ExceptHandler(handler)) in (1..).zip(&it.handlers) {
            self.within(BlockKind::Arm { statement, arm, arms }, |this| {
                this.module.blocks[this.block as usize].exits = exits(&handler.body);
                handler.name.iter().for_each(|name| this.capture(name));
                this.suite(&handler.body);
            });
        }
        self.suite(&it.finalbody);
    }

    /// As the chain of `if` and `elif` that it amounts to.
    fn cases(&mut self, it: &ast::StmtMatch) {
        let (outer, subject) = (self.block, self.expr(&it.subject));
        for case in &it.cases {
            let kind = match &case.pattern {
                Pattern::MatchValue(it) => Kind::Binary(Operator::Equal, subject, self.expr(&it.value)),
                Pattern::MatchSingleton(it) if it.value == ast::Singleton::None => {
                    Kind::Binary(Operator::Equal, subject, self.push(Kind::None, span(it)))
                }
                pattern => {
                    self.visit_pattern(pattern);
                    if pattern.is_irrefutable() { Kind::Bool(true) } else { Kind::Other }
                }
            };
            let mut test = self.push(kind, span(&case.pattern));
            if let Some(guard) = &case.guard {
                let both = Kind::Binary(Operator::And, test, self.expr(guard));
                test = self.push(both, span(&**guard));
            }
            self.branch(BlockKind::Branch { test, outcome: true }, &case.body);
            self.enter(BlockKind::Branch { test, outcome: false });
        }
        self.block = outer;
    }

    fn capture(&mut self, name: &ast::Identifier) {
        self.bind(span(name), span(name).end, Bound::Opaque);
    }
}

/// Reaches the expressions inside syntax that needs no facts of its own.
impl Visitor<'_> for Lowering {
    fn visit_expr(&mut self, expr: &Expr) {
        self.expr(expr);
    }

    fn visit_pattern(&mut self, pattern: &Pattern) {
        if let Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: Some(name), .. }) = pattern
        {
            self.capture(name);
        }
        self.deeper(1, |this| visitor::walk_pattern(this, pattern));
    }

    fn visit_interpolated_string_element(&mut self, element: &ast::InterpolatedStringElement) {
        self.deeper(1, |this| visitor::walk_interpolated_string_element(this, element));
    }
}

fn definition(name: &ast::Identifier, is_class: bool) -> DefinitionFacts {
    DefinitionFacts { name: span(name), is_class, ..DefinitionFacts::default() }
}

fn exits(statements: &[Stmt]) -> bool {
    matches!(statements.last(), Some(Stmt::Return(_) | Stmt::Raise(_) | Stmt::Continue(_) | Stmt::Break(_)))
}
