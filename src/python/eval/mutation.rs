//! Whether a list, set or dict may have changed since it was written, so that its value would be stale.

use super::{Evaluator, Value};
use crate::python::Node;
use crate::python::facts::{BlockId, Kind, Module, Parent, Passing};

const MUTATORS: &[&str] = &[
    "add",
    "append",
    "clear",
    "difference_update",
    "discard",
    "extend",
    "insert",
    "intersection_update",
    "pop",
    "popitem",
    "remove",
    "reverse",
    "setdefault",
    "sort",
    "symmetric_difference_update",
    "update",
];

impl<'p> Evaluator<'p> {
    /// Order is ignored: a change anywhere in `module` counts, as any function may run first.
    pub(super) fn is_mutated(&mut self, module: &'p Module, scope: BlockId, name: &str) -> bool {
        let Some(name) = module.mentions(name).next().and_then(Node::last_name) else { return false };
        let key = (std::ptr::from_ref(module), scope, name);
        if let Some(&known) = self.mutated.get(&key) {
            return known;
        }
        // Ends the search where two names alias each other.
        self.mutated.insert(key, false);
        let steps = self.steps;
        let mutated = module.mentions(name).any(|mention| {
            self.steps = steps;
            (mention.owner().is_some() || module.scope_of(mention.block(), name) == scope)
                && self.changes(mention)
        });
        self.mutated.insert(key, mutated);
        mutated
    }

    fn changes(&mut self, mention: Node<'p>) -> bool {
        let module = mention.module;
        let mut part = mention;
        while let Some(parent) =
            part.parent().filter(|it| matches!(it.kind(), Kind::Subscript(of, _) if *of == part.id))
        {
            part = parent;
        }
        match part.role() {
            Parent::Store(_) => true,
            Parent::Name(alias) => {
                let alias = module.slice(alias);
                self.budgeted(|this| this.is_mutated(module, module.scope_of(part.block(), alias), alias))
                    != Some(false)
            }
            Parent::Expr(_) if let Some((method, _)) = part.method_call() => MUTATORS.contains(&method),
            Parent::Expr(parent) if part == mention => {
                let parent = part.to(parent);
                // `alias += [...]` changes the list in place.
                let in_place = matches!(parent.role(), Parent::Name(name) if name == part.span());
                in_place || self.lends(parent, part)
            }
            _ => false,
        }
    }

    /// Libraries are trusted to leave their arguments alone. The project's own functions are read.
    fn lends(&mut self, call: Node<'p>, argument: Node<'p>) -> bool {
        let is_lent = (call.arguments())
            .any(|it| it.value == argument && matches!(it.passing, Passing::Position | Passing::Keyword(_)));
        let Some(callee) = call.callee().filter(|_| is_lent) else { return false };
        match self.value(callee) {
            Value::Definition(function) => function.facts().parameters.iter().any(|parameter| {
                let name = function.module.slice(parameter.name);

                self.budgeted(|this| this.is_mutated(function.module, function.facts().body, name))
                    != Some(false)
            }),
            Value::Unknown(_) => true,
            _ => false,
        }
    }
}
