//! One pass over a folder, for everything that bears on a set of task names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use aho_corasick::{AhoCorasick, MatchKind};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Registration, function_name, registration};
use crate::config::Config;
use crate::frameworks::celery::leads::Lead;
use crate::frameworks::celery::tables;
use crate::frameworks::{Context, Workspace};
use crate::model::Task;
use crate::project::{module_path, module_stem};
use crate::python::{Module, Node, Parent};
use crate::source::Place;

const NAME_HOOK: &str = "gen_task_name";
/// Their `name=` is an entry's or a row's, not a task's.
const NOT_REGISTERING: [&str; 8] = [
    "add_periodic_task",
    "create",
    "get_or_create",
    "update_or_create",
    "filter",
    "get",
    "dict",
    "PeriodicTask",
];

#[derive(Default)]
pub(super) struct Evidence {
    /// Every `name=`, and every class's `name`.
    pub names: FxHashSet<String>,
    /// Decorated functions, by their own names.
    pub functions: FxHashMap<String, Vec<Function>>,
    /// Functions that are passed to something that may register them.
    pub wrapped: FxHashSet<String>,
    /// Strings that are assigned to a constant, and where.
    pub constants: FxHashMap<String, Vec<Place>>,
    /// Task names that stand in a dict, and the names of functions that a signature is made of.
    pub scheduled: FxHashSet<String>,
    /// Modules whose path ends as a wanted module's does, by their last part.
    pub modules: FxHashMap<OsString, Vec<PathBuf>>,
    pub overrides_names: bool,
}

pub(super) struct Function {
    pub registration: Registration,
    pub dotted_name: String,
    pub place: Place,
}

impl Evidence {
    pub fn gather<'a>(
        workspace: &Workspace,
        folder: &Path,
        tasks: impl Iterator<Item = &'a Task> + Clone,
        config: &Config,
    ) -> Self {
        let words = tasks.clone().flat_map(words).chain([NAME_HOOK.to_owned()]).unique();
        // This kind of match lets the search use vector instructions.
        let Ok(words) = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(words) else {
            return Self { overrides_names: true, ..Self::default() };
        };
        let last_part =
            |task: &Task| Some(module_path(task.name.rsplit_once('.')?.0)?.file_name()?.to_owned());
        let last_parts: FxHashSet<_> = tasks.filter_map(last_part).collect();
        let leads = workspace.leads(folder);
        let about_tasks: Vec<_> = leads
            .iter()
            .filter(|(_, lead)| *lead == Lead::MentionsTasks)
            .map(|(path, _)| path.clone())
            .collect();
        let scan = workspace.project.scan_files(&about_tasks, |path, bytes| {
            let is_module = module_stem(path).file_name().is_some_and(|part| last_parts.contains(part));
            let is_relevant = words.is_match(bytes);
            (is_module || is_relevant).then(|| (path.to_owned(), is_module, is_relevant))
        });
        let parts = scan.hits.into_par_iter().map(|(path, is_module, is_relevant)| {
            let mut part = Self::default();
            if let Some(module) = is_relevant.then(|| workspace.project.module(&path)).flatten() {
                part.read(&mut Context::new(workspace, module, config), module);
            }
            if let Some(name) = module_stem(&path).file_name().filter(|_| is_module) {
                part.modules.insert(name.to_owned(), vec![path]);
            }
            part
        });
        parts.collect::<Vec<_>>().into_iter().fold(Self::default(), Self::merge)
    }

    fn merge(mut self, other: Self) -> Self {
        self.names.extend(other.names);
        self.wrapped.extend(other.wrapped);
        self.scheduled.extend(other.scheduled);
        self.overrides_names |= other.overrides_names;
        other
            .functions
            .into_iter()
            .for_each(|(name, more)| self.functions.entry(name).or_default().extend(more));
        other
            .constants
            .into_iter()
            .for_each(|(text, more)| self.constants.entry(text).or_default().extend(more));
        other.modules.into_iter().for_each(|(name, more)| self.modules.entry(name).or_default().extend(more));
        self
    }

    pub fn read<'p>(&mut self, cx: &mut Context<'p>, module: &'p Module) {
        for definition in module.definitions() {
            self.overrides_names |= definition.name() == NAME_HOOK;
            if definition.is_class() {
                let name = cx.eval.class_attribute(definition, "name", module.top());
                self.names.extend(name.and_then(|name| name.value.text().map(str::to_owned)));
                continue;
            }
            let registration = registration(cx, definition);
            if let Registration::Named(name) | Registration::Custom(Some(name)) = &registration {
                self.names.insert(name.clone());
            }
            if registration != Registration::None {
                let function = Function {
                    registration,
                    dotted_name: cx.dotted_name(definition),
                    place: definition.place(),
                };
                self.functions.entry(definition.name().to_owned()).or_default().push(function);
            }
        }
        for call in module
            .calls()
            .filter(|call| call.callee_name().is_none_or(|name| !NOT_REGISTERING.contains(&name)))
        {
            if let Some(name) = call.keyword("name").filter(|name| name.is_literal() || may_register(call)) {
                self.names.extend(cx.eval.certain_text(name));
            }
            if may_register(call) {
                self.wrapped
                    .extend(call.arguments().filter_map(|it| it.value.last_name()).map(str::to_owned));
            }
            if let (Some("s" | "si"), Some(function)) =
                (call.callee_name(), call.receiver().and_then(Node::last_name))
            {
                self.scheduled.insert(function.to_owned());
            }
        }
        for node in module.nodes() {
            self.overrides_names |= node.last_name() == Some(NAME_HOOK) && node.stored().is_some();
            match (node.literal_text(), node.role()) {
                (Some(text), Parent::Name(_)) => {
                    self.constants.entry(text.to_owned()).or_default().push(node.place())
                }
                (Some(text), _) if node.parent().is_some_and(tables::is_dict) => {
                    _ = self.scheduled.insert(text.to_owned())
                }
                _ => {}
            }
        }
    }
}

/// `app.task(function)`, `register_task(...)`, `shared_task(name=...)(function)` and their like.
pub(super) fn may_register(call: Node) -> bool {
    let name = call.callee_name().or_else(|| call.callee()?.callee_name()).unwrap_or_default();
    name != "add_periodic_task" && (name.ends_with("task") || name.starts_with("register"))
}

/// How a file that registers or defines `task` would spell it.
fn words(task: &Task) -> Vec<String> {
    let (name, function) = (&task.name, function_name(&task.name));
    let constant =
        task.written.as_ref().filter(|it| it.defined_at.is_some()).and_then(|it| it.place.as_ref());
    let quoted = ['"', '\'']
        .into_iter()
        .flat_map(|quote| [format!("{quote}{name}{quote}"), format!(".{function}{quote}")]);
    let in_code = [format!("def {function}("), format!("task({function}"), format!("{function}.s(")];
    quoted.chain(in_code).chain(constant.map(|place| function_name(place.text()).to_owned())).collect()
}
