//! A call's arguments, with known splats spread out.

use super::{Dict, Evaluator, Found, Item, Value};
use crate::python::{Kind, Node, Passing};

#[derive(Clone, Default)]
pub struct Arguments<'p> {
    /// Up to the first splat that is not a list or tuple written out.
    pub positional: Vec<Node<'p>>,
    /// That splat's operand.
    pub splat: Option<Node<'p>>,
    /// Open if there is a `**` of something unknown.
    pub keywords: Dict<'p>,
    /// That something, or the splat's operand.
    pub unknown: Option<Found<'p>>,
}

impl<'p> Arguments<'p> {
    pub fn get(&self, position: usize, keyword: &str) -> Option<Node<'p>> {
        self.positional.get(position).copied().or_else(|| self.keywords.get(keyword))
    }

    /// Whether an argument that is not in view may still be passed.
    pub fn is_open(&self) -> bool {
        self.splat.is_some() || self.keywords.is_open
    }
}

impl<'p> Evaluator<'p> {
    pub fn arguments(&mut self, call: Node<'p>) -> Arguments<'p> {
        let mut all = Arguments::default();
        for argument in call.arguments() {
            let value = argument.value;
            match argument.passing {
                Passing::Position | Passing::Splat if all.splat.is_some() => {}
                Passing::Position => all.positional.push(value),
                Passing::Splat => match self.written_items(value) {
                    Some(items) => all.positional.extend(items),
                    None => (all.splat, all.unknown) = (Some(value), Some(self.find(value))),
                },
                Passing::Keyword(key_span) => {
                    let key = Value::Text(call.module.slice(key_span).into());
                    all.keywords.items.push(Item { key, key_span, value });
                }
                // Python refuses a keyword given twice, so an unknown spread cannot replace the others.
                Passing::KeywordSplat => match self.find(value) {
                    Found { value: Value::Dict(dict), .. } => {
                        let is_last = |item: &&Item<'p>| {
                            item.key
                                .text()
                                .and_then(|key| dict.get(key))
                                .is_some_and(|last| last == item.value)
                        };
                        all.keywords
                            .items
                            .extend(dict.items.iter().take(super::MAX_ITEMS).filter(is_last).cloned());
                        all.keywords.is_open |= dict.is_open;
                    }
                    other => (all.keywords.is_open, all.unknown) = (true, Some(other)),
                },
            }
        }
        all
    }

    fn written_items(&mut self, splat: Node<'p>) -> Option<Vec<Node<'p>>> {
        let found = self.find(splat);
        let (Value::Sequence(..), Kind::Sequence(_, items)) = (&found.value, found.at.kind()) else {
            return None;
        };
        let items = items.iter().map(|&item| found.at.to(item));
        items.map(|item| (!matches!(item.kind(), Kind::Starred(_))).then_some(item)).collect()
    }
}
