//! Remembers the assigned values that are the same in every world, within limits on what they may pile up to.

use rustc_hash::FxHashMap;

use super::{Evaluator, Found, Reason, Value};
use crate::python::Node;

/// A dict that is rebuilt again and again would otherwise leave every version of itself here.
const MAX_ITEMS: usize = 500_000;
/// Of values that hold remembered values. Walking or dropping one recurses through them all.
const MAX_HEIGHT: u32 = 24;

#[derive(Default)]
pub(super) struct Memo<'p> {
    values: FxHashMap<Node<'p>, (Found<'p>, u32)>,
    items: usize,
    /// The greatest height among the values that the one being worked out has used.
    height_used: u32,
}

impl<'p> Evaluator<'p> {
    pub(super) fn remembered(&mut self, node: Node<'p>) -> Found<'p> {
        let (found, height) =
            self.memo.values.get(&node).cloned().unwrap_or_else(|| self.find_and_remember(node));
        self.memo.height_used = self.memo.height_used.max(height);
        found
    }

    fn find_and_remember(&mut self, node: Node<'p>) -> (Found<'p>, u32) {
        let (contingencies, outer_height) = (self.contingencies, std::mem::take(&mut self.memo.height_used));
        let found = self.find(node);
        let above = std::mem::replace(&mut self.memo.height_used, outer_height) + 1;
        let (height, items) = match &found.value {
            // Its values are not held, only where to find them.
            Value::Dict(dict) if dict.items.iter().all(|item| item.key.text().is_some()) => {
                (0, dict.items.len())
            }
            Value::Dict(dict) => (above, dict.items.len()),
            Value::Sequence(_, items)
                if items.iter().all(|item| item.value.int().is_some() || item.value.text().is_some()) =>
            {
                (0, items.len())
            }
            Value::Sequence(_, items) => (above, items.len()),
            Value::Object(..) | Value::Member(..) | Value::Item(..) | Value::Shifted(..) => (above, 0),
            _ => (0, 0),
        };
        let result = if height > MAX_HEIGHT {
            (Value::Unknown(Reason::TooCostly).at(node), 0)
        } else {
            (found, height)
        };
        if self.contingencies == contingencies {
            if self.memo.items > MAX_ITEMS {
                self.memo.values.clear();
                self.memo.items = 0;
            }
            self.memo.items += items;
            self.memo.values.insert(node, result.clone());
        }
        result
    }
}
