//! Branches. A world is one way that the conditions which cannot be known turn out.
//!
//! Within a world every expression has one value, so two arguments set under the same `if` stay paired.
//! [`Evaluator::explore`] replays a question once for each world that it turns out to depend on.

use std::rc::Rc;

use super::{Evaluator, Value};
use crate::python::Node;
use crate::python::facts::{BlockId, BlockKind, Kind, Module, Operator};

const MAX_WORLDS: usize = 32;
/// Past this, two are enough to show that a value depends on a branch.
const MAX_WORLDS_IN_FILE: usize = 20_000;
/// Only the nearest conditions are weighed, which keeps a long run of early returns linear.
const MAX_GUARDS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question<'p> {
    /// By its text, so that a repeated test has the same answer.
    Test(&'p str),
    Comparison(Operator, &'p str, &'p str),
    /// Which arm of the statement at this offset runs, or which item its loop has reached.
    Which(*const Module, u32),
}

#[derive(Clone, Default)]
struct World<'p> {
    answers: Vec<(Question<'p>, u32)>,
    /// Variables that must be set to something other than their default for this world to come about.
    overridden: Vec<Rc<str>>,
}

#[derive(Default)]
pub(super) struct Search<'p> {
    world: World<'p>,
    /// `None` outside an exploration.
    pending: Option<Vec<World<'p>>>,
    /// The code in question never runs, so its variables hold nothing worth judging.
    pub is_dead_code: bool,
}

impl AsMut<Self> for Evaluator<'_> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl<'p> Evaluator<'p> {
    /// Asks `question` in each world where `site` runs, starting with the one where every default holds.
    pub fn explore<T>(&mut self, site: Node<'p>, mut question: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut answers = Vec::new();
        Self::explore_with(self, site, |this| answers.push(question(this)));
        answers
    }

    /// As [`Self::explore`], for a caller that owns the evaluator and needs the rest of itself too.
    pub fn explore_with<O: AsMut<Self>>(owner: &mut O, site: Node<'p>, mut visit: impl FnMut(&mut O)) {
        let fresh = Search { pending: Some(vec![World::default()]), ..Search::default() };
        let outer = std::mem::replace(&mut owner.as_mut().search, fresh);
        let mut is_reached = false;
        let limit = if owner.as_mut().further_worlds < MAX_WORLDS_IN_FILE { MAX_WORLDS } else { 2 };
        for index in 0..limit {
            let search = &mut owner.as_mut().search;
            let Some(world) = search.pending.as_mut().and_then(Vec::pop) else { break };
            search.world = world;
            owner.as_mut().further_worlds += usize::from(index > 0);
            if owner.as_mut().assume_reached(site) {
                is_reached = true;
                visit(owner);
            }
        }
        if !is_reached {
            owner.as_mut().search = Search { is_dead_code: true, ..Search::default() };
            visit(owner);
        }
        owner.as_mut().search = outer;
    }

    /// Whether this world needs an environment variable to differ from its default.
    pub fn overrides_defaults(&self) -> bool {
        !self.search.world.overridden.is_empty()
    }

    pub(super) fn is_overridden(&self, variable: &str) -> bool {
        self.search.world.overridden.iter().any(|name| **name == *variable)
    }

    fn assume_reached(&mut self, site: Node<'p>) -> bool {
        let blocks: Vec<_> = site.module.blocks_around(site.block()).take(MAX_GUARDS).collect();
        blocks.into_iter().rev().all(|block| match site.module.block(block).kind {
            BlockKind::Branch { test, outcome } | BlockKind::Rest { test, outcome } => {
                self.settle(site.to(test), Some(outcome)) == outcome
            }
            _ => true,
        })
    }

    /// Whether `block` of `context`'s module runs in this world, given that its parent does.
    pub(super) fn enters(&mut self, context: Node<'p>, block: BlockId) -> bool {
        match context.module.block(block).kind {
            BlockKind::Branch { test, outcome } => self.decide(context.to(test)) == outcome,
            BlockKind::Arm { statement, arm, arms } => {
                self.choose(Question::Which(context.module, statement), arms) == arm
            }
            _ => true,
        }
    }

    pub(super) fn decide(&mut self, test: Node<'p>) -> bool {
        self.settle(test, None)
    }

    /// Decides `test`. Where it cannot be known and only `wanted` is of interest, that is the answer.
    fn settle(&mut self, test: Node<'p>, wanted: Option<bool>) -> bool {
        let question = match test.kind() {
            Kind::Not(operand) => {
                return !self
                    .budgeted(|this| this.settle(test.to(*operand), wanted.map(|it| !it)))
                    .unwrap_or(false);
            }
            Kind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let settles = *operator == Operator::Or;
                let both = |this: &mut Self| {
                    let left = this.settle(test.to(*left), wanted.filter(|&it| it != settles));
                    if left == settles { settles } else { this.settle(test.to(*right), wanted) }
                };
                return self.budgeted(both).unwrap_or(false);
            }
            Kind::Binary(operator, left, right) => {
                Question::Comparison(*operator, test.to(*left).text(), test.to(*right).text())
            }
            _ => Question::Test(test.text()),
        };
        let mark = self.defaults_used.len();
        // Any module may be the one that is run.
        let value = if test.text().contains("__main__") { Value::DYNAMIC } else { self.value(test) };
        let defaults = self.defaults_used[mark..].to_vec();
        match (value.truth(), wanted) {
            (Some(truth), _) if defaults.is_empty() => truth,
            _ if let Some(answer) = self.answer(question) => answer == 0,
            (Some(truth), _) => {
                self.fork(question, u32::from(truth), defaults);
                self.record(question, u32::from(!truth)) == 0
            }
            (None, Some(wanted)) => self.record(question, u32::from(!wanted)) == 0,
            (None, None) => self.choose(question, 2) == 0,
        }
    }

    pub(super) fn choose(&mut self, question: Question<'p>, options: u32) -> u32 {
        if options < 2 {
            return 0;
        }
        self.answer(question).unwrap_or_else(|| {
            (1..options.min(MAX_WORLDS as u32))
                .rev()
                .for_each(|option| self.fork(question, option, Vec::new()));
            self.record(question, 0)
        })
    }

    fn answer(&mut self, question: Question<'p>) -> Option<u32> {
        self.contingencies += 1;
        self.search.world.answers.iter().find(|(asked, _)| *asked == question).map(|(_, answer)| *answer)
    }

    fn record(&mut self, question: Question<'p>, answer: u32) -> u32 {
        if self.search.pending.is_some() && self.search.world.answers.len() < MAX_WORLDS * MAX_GUARDS {
            self.search.world.answers.push((question, answer));
        }
        answer
    }

    fn fork(&mut self, question: Question<'p>, answer: u32, overridden: Vec<Rc<str>>) {
        let Some(pending) = self.search.pending.as_mut().filter(|it| it.len() < MAX_WORLDS) else { return };
        let mut world = self.search.world.clone();
        world.answers.push((question, answer));
        world.overridden.extend(overridden);
        pending.push(world);
    }
}
