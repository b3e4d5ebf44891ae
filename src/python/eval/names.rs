//! Which binding a name refers to where it is read, and what that binding holds.

use itertools::Itertools;

use super::worlds::Question;
use super::{Evaluator, Found, Reason, Value};
use crate::python::Definition;
use crate::python::Node;
use crate::python::facts::{Binding, BlockId, BlockKind, Bound, Import, Module, Parent, TOP, Takes};

const MAX_STAR_IMPORTS: usize = 200;

/// Where a name is read.
#[derive(Clone, Copy)]
pub(super) struct Read<'p> {
    pub module: &'p Module,
    pub block: BlockId,
    pub offset: u32,
    pub frame: u32,
    /// The expression to blame for an unknown value.
    pub by: Node<'p>,
}

impl<'p> Read<'p> {
    /// After the whole of `scope` has run.
    pub fn after(module: &'p Module, scope: BlockId, by: Node<'p>) -> Self {
        Self { module, block: scope, offset: u32::MAX, frame: 0, by }
    }

    fn node(self, id: u32) -> Node<'p> {
        Node { module: self.module, id, frame: self.frame }
    }

    fn unknown(self, reason: Reason) -> Found<'p> {
        Value::Unknown(reason).at(self.by)
    }
}

enum Reach {
    Yes,
    No,
    Uncertain,
}

impl<'p> Evaluator<'p> {
    pub(super) fn name(&mut self, node: Node<'p>) -> Found<'p> {
        let (module, name) = (node.module, node.text());
        let mut read =
            Read { module, block: node.block(), offset: node.span().start, frame: node.frame, by: node };
        let mut function = None;
        for scope in module.scopes_seen_from(node.block()) {
            if scope == TOP {
                read.frame = 0;
            }
            let found = match function {
                Some(function) => self.read_later(read, scope, function, name),
                None => self.read(read, scope, name),
            };
            if let Some(found) = found {
                let is_data = found.value.type_name().is_some();
                if !(self.search.is_dead_code && is_data) {
                    return found;
                }
                self.contingencies += 1;
                return read.unknown(Reason::RuledOut);
            }
            if module.is_function(scope) {
                if !module.bindings_of(scope, name).is_empty() {
                    return read.unknown(Reason::Undefined);
                }
                function = Some(scope);
            }
        }
        match name {
            _ if let Some(symbol) = (self.implied)(node) => Value::Symbol(symbol.into()).at(node),
            "__name__" => Value::Text(self.loader.name_of(module).into()).at(node),
            _ if super::builtins::is_builtin(name) => {
                Value::Symbol(format!("builtins.{name}").into()).at(node)
            }
            _ => read.unknown(Reason::Dynamic),
        }
    }

    /// A read from inside `function`, which may be called at any time after it is defined.
    fn read_later(
        &mut self,
        read: Read<'p>,
        scope: BlockId,
        function: BlockId,
        name: &str,
    ) -> Option<Found<'p>> {
        let module = read.module;
        let at_end = Read { block: module.block(function).parent, offset: u32::MAX, ..read };
        let bindings = module.bindings_of(scope, name);
        let is_settled = match bindings {
            [first, .., last] if last.from > read.offset => {
                first.from > read.offset
                    && bindings.iter().map(|binding| binding.block).all_unique()
                    && first.block != scope
            }
            _ => true,
        };
        if is_settled { self.read(at_end, scope, name) } else { Some(read.unknown(Reason::Rebound)) }
    }

    /// The value of `name` in `scope` alone. `None` if nothing has bound it there.
    pub(super) fn read(&mut self, read: Read<'p>, scope: BlockId, name: &str) -> Option<Found<'p>> {
        let module = read.module;
        let all = module.bindings_of(scope, name);
        let stars = if scope == TOP { &module.star_imports[..] } else { &[] };
        if all.is_empty() && stars.is_empty() {
            return None;
        }
        if stars.len() > MAX_STAR_IMPORTS && all.is_empty() {
            return Some(read.unknown(Reason::TooCostly));
        }
        let stars = &stars[stars.len().saturating_sub(MAX_STAR_IMPORTS)..];
        if module.rebound_elsewhere.contains(name) {
            return Some(read.unknown(Reason::Rebound));
        }
        let earlier = |bindings: &'p [Binding]| {
            bindings[..bindings.partition_point(|it| it.from <= read.offset)].iter().rev()
        };
        for binding in earlier(all).merge_by(earlier(stars), |a, b| a.from > b.from) {
            let from_star = match &binding.bound {
                Bound::Import(import) if module.slice(binding.name) == "*" => {
                    match self.star(read, import, name) {
                        None => continue,
                        found => found,
                    }
                }
                _ => None,
            };
            match self.budgeted(|this| this.reaches(binding, read, all)) {
                Some(Reach::No) => continue,
                Some(Reach::Uncertain) => return Some(read.unknown(Reason::Rebound)),
                Some(Reach::Yes) => {}
                None => return Some(read.unknown(Reason::TooCostly)),
            }
            let found = from_star.unwrap_or_else(|| self.bound_value(binding, read));
            let is_stale = found.value.is_mutable() && self.is_mutated(module, scope, name);
            let written = if matches!(found.at.role(), Parent::Name(_)) { found.at } else { read.by };
            return Some(if is_stale { Value::Unknown(Reason::Mutated).at(written) } else { found });
        }
        None
    }

    /// Whether `binding`, which comes earlier in the text, has run by the time of `read` in this world.
    fn reaches(&mut self, binding: &Binding, read: Read<'p>, rivals: &[Binding]) -> Reach {
        let module = read.module;
        // A block is numbered after its parent, so stepping the larger number up finds the shared one.
        let (mut theirs, mut ours) = (binding.block, read.block);
        let (mut only_theirs, mut only_ours) = (Vec::new(), Vec::new());
        while theirs != ours {
            let (block, path) =
                if theirs > ours { (&mut theirs, &mut only_theirs) } else { (&mut ours, &mut only_ours) };
            path.push(*block);
            *block = module.block(*block).parent;
            self.steps += 1;
        }
        let ours = || only_ours.iter().map(|&block| module.block(block).kind);
        let rebound_in = |span: crate::source::Span| {
            rivals
                .get(rivals.partition_point(|it| it.from <= span.start))
                .is_some_and(|it| it.from <= span.end)
        };
        if ours().any(|kind| matches!(kind, BlockKind::Loop(span) if rebound_in(span))) {
            return Reach::Uncertain;
        }
        match (only_theirs.last().map(|&block| module.block(block).kind), ours().next_back()) {
            (Some(BlockKind::Branch { test: a, .. }), Some(BlockKind::Branch { test: b, .. })) if a == b => {
                return Reach::No;
            }
            // A handler may start after any statement of its `try`.
            (Some(BlockKind::Arm { statement: a, .. }), Some(BlockKind::Arm { statement: b, .. }))
                if a == b =>
            {
                return Reach::Uncertain;
            }
            _ => {}
        }
        for &block in only_theirs.iter().rev() {
            if matches!(module.block(block).kind, BlockKind::Loop(_)) {
                return Reach::Uncertain;
            }
            if module.block(block).exits || !self.enters(read.node(0), block) {
                return Reach::No;
            }
        }
        Reach::Yes
    }

    fn bound_value(&mut self, binding: &'p Binding, read: Read<'p>) -> Found<'p> {
        let whole = match &binding.bound {
            Bound::Value(value) => self.remembered(read.node(*value)),
            Bound::Each(over) => self.current_item(read.node(*over)),
            Bound::Import(import) => self.imported(read, import),
            Bound::Definition(id) => {
                Value::Definition(Definition { module: read.module, id: *id }).at(read.by)
            }
            Bound::Parameter => {
                self.parameter(read.frame, binding.name).unwrap_or_else(|| read.unknown(Reason::Parameter))
            }
            Bound::Opaque => read.unknown(Reason::Dynamic),
        };
        binding
            .unpack
            .iter()
            .fold(whole, |whole, &index| self.item(whole, &Value::Int(index.into()), read.by))
    }

    fn current_item(&mut self, over: Node<'p>) -> Found<'p> {
        if let Some(item) = self.comprehension_item(over) {
            return item;
        }
        let iterable = self.remembered(over);
        match self.items(&iterable).filter(|items| !items.is_empty()) {
            Some(items) => {
                let index = self.choose(Question::Which(over.module, over.span().start), items.len() as u32);
                items.get(index as usize).cloned().unwrap_or_else(|| iterable.spoiled())
            }
            None => iterable.spoiled(),
        }
    }

    /// A library's name is the same at every use, and most calls start with one.
    fn imported(&mut self, read: Read<'p>, import: &'p Import) -> Found<'p> {
        if let Some(symbol) = self.symbols.get(&std::ptr::from_ref(import)) {
            return Value::Symbol(symbol.clone()).at(read.by);
        }
        let before = self.contingencies;
        let found = self.import(read, import);
        if let (Value::Symbol(symbol), true) = (&found.value, self.contingencies == before) {
            self.symbols.insert(import, symbol.clone());
        }
        found
    }

    fn import(&mut self, read: Read<'p>, import: &'p Import) -> Found<'p> {
        let path = if import.takes == Takes::Root {
            import.module.split('.').next().unwrap_or("")
        } else {
            &import.module
        };
        let module = match self.loader.locate(read.module, import.level, path) {
            Some(stem) => Value::Module(stem.into()),
            None if import.level > 0 => return read.unknown(Reason::Undefined),
            None => Value::Symbol(path.into()),
        };
        match import.takes {
            Takes::Member(name) => self.attribute(module.at(read.by), read.module.slice(name), read.by),
            _ => module.at(read.by),
        }
    }

    fn star(&mut self, read: Read<'p>, import: &Import, name: &str) -> Option<Found<'p>> {
        let Some(stem) = self.loader.locate(read.module, import.level, &import.module) else {
            let symbol = format!("{}.{name}", import.module);
            let is_known = (self.is_library_name)(&symbol) || super::builtins::is_standard_name(&symbol);
            return is_known.then(|| Value::Symbol(symbol.into()).at(read.by));
        };
        let module = self.loader.load(&stem).filter(|_| !name.starts_with('_'))?;
        if !module.bindings_of(TOP, "__all__").is_empty()
            && let Some(Value::Sequence(_, public)) =
                self.export(module, "__all__", read.by).map(|it| it.value)
            && !public.iter().any(|item| item.value.text().is_none_or(|text| text == name))
        {
            return None;
        }
        self.export(module, name, read.by)
            .filter(|found| !matches!(found.value, Value::Unknown(Reason::Cycle)))
    }

    /// What `module` holds under `name` once it has been imported. `by` is the expression that asks.
    pub fn export(&mut self, module: &'p Module, name: &str, by: Node<'p>) -> Option<Found<'p>> {
        let key = (std::ptr::from_ref(module), name.to_owned());
        if self.exporting.contains(&key) {
            self.contingencies += 1;
            return Some(Value::Unknown(Reason::Cycle).at(by));
        }
        self.exporting.push(key);
        let found = self.budgeted(|this| this.read(Read::after(module, TOP, by), TOP, name));
        self.exporting.pop();
        found.unwrap_or_else(|| Some(Value::Unknown(Reason::TooCostly).at(by)))
    }
}
