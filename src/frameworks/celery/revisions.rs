//! What a file does to its entries after writing them, which makes the written values stale.

use rustc_hash::FxHashSet;

use crate::python::{Dict, Kind, Module, Node, Parent};

#[derive(Default)]
pub(super) struct Revisions<'p> {
    /// Keys that are assigned, popped or deleted, each with the name of its entry if the code says which.
    changed: FxHashSet<(Option<&'p str>, &'p str)>,
    /// Keys that are popped or deleted, among them the names of entries.
    removed: FxHashSet<&'p str>,
    /// The file reads a `schedule` by its key, so it may turn any value into a real one, or pass it over.
    pub reads_schedules: bool,
}

impl<'p> Revisions<'p> {
    pub fn of(module: &'p Module) -> Self {
        let mut revisions = Self::default();
        for node in module.nodes() {
            let Some((owner, key)) = keyed_access(node) else { continue };
            let is_removed = node.role() == Parent::Store(None) || node.callee_name() == Some("pop");
            let is_changed =
                is_removed || node.stored().is_some() || node.callee_name() == Some("setdefault");
            revisions.changed.extend(is_changed.then(|| (keyed_access(owner).map(|(_, entry)| entry), key)));
            revisions.removed.extend(is_removed.then_some(key));
            revisions.reads_schedules |= key == "schedule" && node.stored().is_none();
        }
        revisions
    }

    /// Drops what may no longer hold from the keys of the entry called `name`.
    pub fn apply(&self, name: Option<&str>, keys: &mut Dict) {
        let is_changed =
            |key: &str| self.changed.contains(&(None, key)) || self.changed.contains(&(name, key));
        // An entry that is removed again may only hold a placeholder.
        let may_be_removed = name.is_some_and(|name| self.removed.contains(name));
        let is_stale = |key: &str| is_changed(key) || may_be_removed && key == "schedule";
        keys.items.retain(|item| !item.key.text().is_some_and(is_stale));
        keys.is_open |= ["task", "schedule"].into_iter().any(is_stale);
    }

    pub fn is_empty(&self) -> bool {
        self.changed.is_empty()
    }
}

/// `a` and `key` of `a["key"]`, `a.get("key")`, `a.pop("key")` or `a.setdefault("key", ...)`.
fn keyed_access<'p>(node: Node<'p>) -> Option<(Node<'p>, &'p str)> {
    let (owner, key) = match node.kind() {
        Kind::Subscript(owner, key) => (node.to(*owner), node.to(*key)),
        Kind::Call(..) if matches!(node.callee_name()?, "get" | "pop" | "setdefault") => {
            (node.receiver()?, node.arguments().next()?.value)
        }
        _ => return None,
    };
    Some((owner, key.literal_text()?))
}
