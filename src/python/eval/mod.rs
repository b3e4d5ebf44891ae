//! Works out values on demand, following names across scopes and modules.

mod arguments;
mod attributes;
mod builtins;
mod calls;
mod environment;
mod memo;
mod mutation;
mod names;
mod operators;
mod text;
mod value;
mod worlds;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::arguments::Arguments;
pub use self::value::{Dict, Found, Item, Reason, Value};
use self::worlds::Search;
use super::facts::{ExprId, Import, Kind, Module, Operator, Shape};
use super::{Definition, Node};

/// Far above real code, and low enough that doubling strings or multiplying branches end at once.
const MAX_STEPS: u32 = 20_000;
const MAX_DEPTH: u32 = 120;
const MAX_ITEMS: usize = 2_000;

/// How the evaluator reaches the rest of the project.
pub trait Loader {
    /// The path, without `.py`, of the module that `from` imports as `name` after `level` dots.
    fn locate(&self, from: &Module, level: u32, name: &str) -> Option<PathBuf>;
    /// Whether a located path is a module or a package.
    fn exists(&self, stem: &Path) -> bool;
    fn load(&self, stem: &Path) -> Option<&Module>;
    /// Its `__name__`.
    fn name_of(&self, module: &Module) -> String;
    fn django_settings(&self, from: &Module) -> Option<&Module>;
}

/// The dotted name in a library that a name stands for, where nothing defines it.
pub type Implied = fn(Node) -> Option<&'static str>;

pub struct Evaluator<'p> {
    loader: &'p dyn Loader,
    /// Dotted names in libraries, for star imports: no library is read to learn what it exports.
    is_library_name: fn(&str) -> bool,
    implied: Implied,
    search: Search<'p>,
    frames: Vec<calls::Frame<'p>>,
    memo: memo::Memo<'p>,
    /// How many worlds have been visited, besides the first of each exploration.
    further_worlds: usize,
    symbols: FxHashMap<*const Import, Rc<str>>,
    mutated: FxHashMap<(*const Module, u32, &'p str), bool>,
    /// Module-level names being looked up, to end import cycles.
    exporting: Vec<(*const Module, String)>,
    /// Counts the events that make a value unfit for `memo`.
    contingencies: u64,
    defaults_used: Vec<Rc<str>>,
    steps: u32,
    depth: u32,
}

impl<'p> Evaluator<'p> {
    pub fn new(loader: &'p dyn Loader, is_library_name: fn(&str) -> bool, implied: Implied) -> Self {
        Self {
            loader,
            is_library_name,
            implied,
            search: Search::default(),
            frames: Vec::new(),
            memo: memo::Memo::default(),
            further_worlds: 0,
            symbols: FxHashMap::default(),
            mutated: FxHashMap::default(),
            exporting: Vec::new(),
            contingencies: 0,
            defaults_used: Vec::new(),
            steps: 0,
            depth: 0,
        }
    }

    /// The value in the current world: see [`Self::explore`]. Outside that, the first branch of each choice.
    pub fn find(&mut self, node: Node<'p>) -> Found<'p> {
        self.budgeted(|this| this.compute(node)).unwrap_or_else(|| Value::Unknown(Reason::TooCostly).at(node))
    }

    pub fn value(&mut self, node: Node<'p>) -> Value<'p> {
        self.find(node).value
    }

    /// As [`Self::find`], with the name of the environment variable or setting whose default the value rests on.
    pub fn trace(&mut self, node: Node<'p>) -> (Found<'p>, Option<String>) {
        self.defaults_used.clear();
        let found = self.find(node);
        (found, self.defaults_used.first().map(|name| name.to_string()))
    }

    /// The text that `node` is on every branch.
    pub fn certain_text(&mut self, node: Node<'p>) -> Option<String> {
        if let Some(text) = node.literal_text() {
            return Some(text.to_owned());
        }
        let mut texts = self.explore(node, |this| this.value(node).text().map(str::to_owned));
        texts.dedup();
        texts.pop().filter(|_| texts.is_empty())?
    }

    fn budgeted<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == 0 {
            self.steps = 0;
        }
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            self.contingencies += 1;
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    fn compute(&mut self, node: Node<'p>) -> Found<'p> {
        let value = match node.kind() {
            Kind::None => Value::None,
            Kind::Bool(flag) => Value::Bool(*flag),
            Kind::Int(number) => Value::Int(*number),
            Kind::Float(number) => Value::Float(*number),
            Kind::Text(text) => Value::Text((**text).into()),
            Kind::Name => return self.name(node),
            Kind::Attribute(owner, _) => return self.attribute_at(node, node.to(*owner)),
            Kind::Subscript(owner, index) => return self.subscript(node, node.to(*owner), node.to(*index)),
            Kind::Call(callee, _) => return self.call(node, node.to(*callee)),
            Kind::Format(pieces) => return self.f_string(node, pieces),
            Kind::Sequence(shape, items) => return self.sequence(node, *shape, items),
            Kind::Comprehension { shape, element, over, filter } => {
                return self.comprehension(node, *shape, *element, *over, *filter);
            }
            Kind::Dict(pairs) => self.dict(node, pairs),
            Kind::Not(operand) => {
                self.value(node.to(*operand)).truth().map_or(Value::DYNAMIC, |it| Value::Bool(!it))
            }
            Kind::Negative(operand) => {
                return self.apply(node, Operator::Multiply, Value::Int(-1).at(node), *operand);
            }
            Kind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let settles = self.decide(node.to(*left)) == (*operator == Operator::Or);
                return self.find(node.to(if settles { *left } else { *right }));
            }
            Kind::Binary(operator, left, right) => {
                let left = self.find(node.to(*left));
                return self.apply(node, *operator, left, *right);
            }
            Kind::Conditional { test, then, otherwise } => {
                let taken = if self.decide(node.to(*test)) { then } else { otherwise };
                return self.find(node.to(*taken));
            }
            Kind::Slice(..) | Kind::Starred(_) | Kind::Other => Value::DYNAMIC,
        };
        value.at(node)
    }

    fn sequence(&mut self, node: Node<'p>, shape: Shape, parts: &[ExprId]) -> Found<'p> {
        let mut items = Vec::new();
        for part in parts.iter().map(|&id| node.to(id)) {
            if let Kind::Starred(inner) = part.kind() {
                let inner = self.find(node.to(*inner));
                let Some(spread) = self.items(&inner) else { return inner.spoiled() };
                items.extend_from_slice(&spread);
            } else {
                items.push(self.find(part));
            }
            if items.len() > MAX_ITEMS {
                break;
            }
        }
        self.collection(shape, items).at(node)
    }

    fn collection(&mut self, shape: Shape, mut items: Vec<Found<'p>>) -> Value<'p> {
        self.steps += items.len() as u32 / 8;
        if items.len() > MAX_ITEMS {
            return Value::Unknown(Reason::TooCostly);
        }
        if shape == Shape::Set {
            let mut seen = FxHashSet::default();
            items.retain(|item| item.value.identity().is_none_or(|identity| seen.insert(identity)));
        }
        Value::Sequence(shape, items.into())
    }

    /// What iterating over `found` yields.
    fn items(&mut self, found: &Found<'p>) -> Option<Rc<[Found<'p>]>> {
        match &found.value {
            Value::Sequence(_, items) => Some(items.clone()),
            Value::Dict(dict) if !dict.is_open && dict.items.len() <= MAX_ITEMS => {
                Some(dict.distinct_items().iter().map(|item| item.key.clone().at(found.at)).collect())
            }
            _ => None,
        }
    }

    fn dict(&mut self, node: Node<'p>, pairs: &[(Option<ExprId>, ExprId)]) -> Value<'p> {
        let skipped = pairs.len().saturating_sub(MAX_ITEMS);
        let mut dict = Dict { items: Vec::with_capacity(pairs.len() - skipped), is_open: skipped > 0 };
        for &(key, value) in &pairs[skipped..] {
            let value = node.to(value);
            let Some(key) = key.map(|key| node.to(key)) else {
                let spread = self.value(value);
                self.merge(&mut dict, &spread);
                continue;
            };
            let item = Item { key: self.value(key), key_span: key.span(), value };
            dict.is_open |= item.key.type_name().is_none();
            dict.items.push(item);
        }
        Value::Dict(dict.into())
    }

    fn merge(&mut self, dict: &mut Dict<'p>, other: &Value<'p>) {
        let Value::Dict(other) = other else { return dict.forget() };
        self.steps += other.items.len() as u32 / 8;
        if other.is_open || dict.items.len() + other.items.len() > MAX_ITEMS {
            dict.forget();
        }
        dict.items.extend(other.items.iter().take(MAX_ITEMS).cloned());
    }

    /// Whether `class` derives from something whose dotted name passes `wanted`.
    pub fn inherits(&mut self, class: Definition<'p>, wanted: &dyn Fn(&str) -> bool) -> bool {
        class.bases().any(|base| match self.value(base) {
            Value::Symbol(name) => wanted(&name),
            Value::Definition(base) => self.budgeted(|this| this.inherits(base, wanted)) == Some(true),
            _ => false,
        })
    }
}

impl Dict<'_> {
    /// After an unknown spread, any earlier value may have been replaced.
    fn forget(&mut self) {
        self.items.clear();
        self.is_open = true;
    }
}
