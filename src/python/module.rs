//! What can be asked of a module as a whole.

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Bound, DefinitionId, ExprId, Module, TOP, Takes};
use super::{Definition, Node};
use crate::source::{Place, Span};

impl Module {
    pub(super) fn node(&self, id: ExprId) -> Node<'_> {
        Node { module: self, id, frame: 0 }
    }

    /// Stands for the module where no expression asks.
    pub fn top(&self) -> Node<'_> {
        self.node(0)
    }

    pub fn place(&self, span: Span) -> Place {
        Place { source: self.source.clone(), span }
    }

    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(self.source.text.as_bytes(), text.as_bytes()).is_some()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.exprs.len() as ExprId).map(|id| self.node(id))
    }

    /// The names and attributes that end in one of `names`.
    pub fn nodes_named(&self, names: &[&str]) -> Vec<Node<'_>> {
        let is_wanted = |node: &Node| node.last_name().is_some_and(|name| names.contains(&name));
        if names.iter().any(|name| self.contains(name)) {
            self.nodes().filter(is_wanted).collect()
        } else {
            Vec::new()
        }
    }

    pub fn calls(&self) -> impl Iterator<Item = Node<'_>> {
        self.calls.iter().map(|&(id, _)| self.node(id))
    }

    /// Calls whose callee ends in one of `names`, or is a local alias of one. Cheap, and only a first sieve.
    pub fn calls_named<'p>(&'p self, names: &[&str]) -> Vec<Node<'p>> {
        let bytes = |span: Span| &self.source.text.as_bytes()[span.range()];
        let is_named = |span| names.iter().any(|name| name.as_bytes() == bytes(span));
        let aliases = self.aliases.iter().filter(|(_, original)| is_named(*original));
        let aliases: FxHashSet<_> = aliases.map(|(alias, _)| bytes(*alias)).collect();
        let calls = self.calls.iter().filter(|(_, name)| is_named(*name) || aliases.contains(bytes(*name)));
        calls.map(|&(id, _)| self.node(id)).collect()
    }

    pub fn definitions(&self) -> impl Iterator<Item = Definition<'_>> {
        (0..self.definitions.len() as DefinitionId).map(|id| Definition { module: self, id })
    }

    /// The last function or class of this name that the module's own scope defines.
    pub fn definition(&self, name: &str) -> Option<Definition<'_>> {
        self.bindings_of(TOP, name).iter().rev().find_map(|binding| {
            if let Bound::Definition(id) = binding.bound {
                Some(Definition { module: self, id })
            } else {
                None
            }
        })
    }

    /// Whether it imports `package` or anything in it.
    pub fn imports_from(&self, package: &str) -> bool {
        let is_within = |rest: &str| rest.is_empty() || rest.starts_with('.');
        self.imports()
            .any(|import| import.level == 0 && import.module.strip_prefix(package).is_some_and(is_within))
    }

    /// Every name, and every attribute, spelled `name`. Assigning to a plain name is not among them.
    pub fn mentions(&self, name: &str) -> impl Iterator<Item = Node<'_>> + use<'_> {
        self.mentions_from(name, 0)
    }

    /// Those of [`Self::mentions`] that start at or after `offset`, in order.
    pub fn mentions_from(&self, name: &str, offset: u32) -> impl Iterator<Item = Node<'_>> + use<'_> {
        let index = self.mentions.get_or_init(|| {
            let mut index = FxHashMap::<Box<str>, Vec<ExprId>>::default();
            for (name, id) in self.nodes().filter_map(|node| Some((node.last_name()?, node.id))) {
                match index.get_mut(name) {
                    Some(ids) => ids.push(id),
                    None => _ = index.insert(name.into(), vec![id]),
                }
            }
            index.values_mut().for_each(|ids| ids.sort_by_key(|&id| self.node(id).span()));
            index
        });
        let ids = index.get(name).map_or(&[][..], Vec::as_slice);
        ids[ids.partition_point(|&id| self.node(id).span().start < offset)..].iter().map(|&id| self.node(id))
    }

    /// Every import, in any scope.
    pub fn imports(&self) -> impl Iterator<Item = Imported<'_>> {
        self.bindings.iter().chain(&self.star_imports).filter_map(|binding| {
            let Bound::Import(import) = &binding.bound else { return None };
            let member = if let Takes::Member(name) = import.takes { Some(self.slice(name)) } else { None };
            Some(Imported { level: import.level, module: &import.module, member })
        })
    }

    /// The settings module that `os.environ.setdefault("DJANGO_SETTINGS_MODULE", ...)` or its like names.
    pub fn django_settings(&self) -> Option<&str> {
        let variable = self.nodes().find(|node| node.literal_text() == Some("DJANGO_SETTINGS_MODULE"))?;
        let parent = variable.parent()?;
        parent.stored().or_else(|| Some(parent.arguments().nth(1)?.value))?.literal_text()
    }
}

pub struct Imported<'p> {
    /// The number of leading dots.
    pub level: u32,
    pub module: &'p str,
    pub member: Option<&'p str>,
}
