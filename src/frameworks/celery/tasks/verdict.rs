//! Settles the task names that were not where they said. A name is only called missing on clear evidence.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::evidence::{Evidence, Function, may_register};
use super::{Registration, function_name, registration};
use crate::config::Config;
use crate::frameworks::{Context, Workspace};
use crate::model::{Miss, Missing, Task, TaskStatus};
use crate::project::{module_path, module_stem};
use crate::python::{Loader, Module, Value};
use crate::spelling::nearest;

/// How many of a module's tasks a misspelled name is compared with.
const MAX_SUGGESTIONS: usize = 200;

/// Looks for each pending one among `tasks`, each of which comes with the folder that it is seen from.
///
/// The names share one pass over each neighbourhood. Only a name that then seems missing costs a pass over its
/// whole project.
pub fn link_tasks<'a>(
    workspace: &Workspace,
    tasks: impl Iterator<Item = (&'a mut Task, &'a Path, &'a Config)>,
) {
    let project = &workspace.project;
    let pending = tasks
        .filter(|(task, ..)| matches!(task.status, TaskStatus::Pending))
        .map(|(task, folder, config)| Pending { task, folder, config });
    let mut doubted = Vec::new();
    for (near, mut group) in pending.into_group_map_by(|it| project.neighbourhood(it.folder)) {
        judge_all(workspace, &near, &mut group);
        let is_doubted = |it: &Pending| {
            matches!(it.task.status, TaskStatus::Missing(_)) && *project.root(it.folder) != near
        };
        doubted.extend(group.into_iter().filter(is_doubted));
    }
    for (root, mut group) in doubted.into_iter().into_group_map_by(|it| project.root(it.folder)) {
        judge_all(workspace, &root, &mut group);
    }
}

struct Pending<'a> {
    task: &'a mut Task,
    folder: &'a Path,
    config: &'a Config,
}

fn judge_all(workspace: &Workspace, folder: &Path, group: &mut [Pending]) {
    let evidence = Evidence::gather(workspace, folder, group.iter().map(|it| &*it.task), group[0].config);
    let mut judge = Judge { workspace, evidence, modules: FxHashMap::default() };
    for pending in group {
        pending.task.status = judge.status(pending);
    }
}

struct Judge<'a> {
    workspace: &'a Workspace,
    evidence: Evidence,
    /// The names that each named module registers. `None` where it makes some that cannot be read.
    modules: FxHashMap<PathBuf, Option<Vec<String>>>,
}

impl<'a> Judge<'a> {
    fn status(&mut self, pending: &Pending) -> TaskStatus {
        let (task, evidence) = (&*pending.task, &self.evidence);
        let (name, function) = (&task.name, function_name(&task.name));
        let namesakes = evidence.functions.get(function).map_or(&[][..], Vec::as_slice);
        let path = name.rsplit_once('.').and_then(|(module, _)| module_path(module));
        // Any folder may be on `sys.path`, so a name need only match the end of a file's path.
        let is_at_path = |it: &Function| {
            path.as_ref().is_some_and(|path| module_stem(&it.place.source.path).ends_with(path))
        };
        if evidence.names.contains(name)
            || namesakes.iter().any(|it| it.registration == Registration::ByPath && is_at_path(it))
        {
            return TaskStatus::Found;
        }
        if name.split_once('<').is_some_and(|(_, rest)| rest.contains('>')) && !name.contains("<locals>") {
            return TaskStatus::Missing(Missing { why: Miss::Placeholder, meant: None, definition: None });
        }
        let own_constant = task.written.as_ref().and_then(|written| written.defined_at.as_ref());
        let is_constant = evidence
            .constants
            .get(name)
            .is_some_and(|places| places.iter().any(|it| Some(it) != own_constant));
        let is_custom = namesakes.iter().any(|it| matches!(it.registration, Registration::Custom(_)));
        if evidence.overrides_names || is_constant || is_custom || evidence.wrapped.contains(function) {
            return TaskStatus::OutOfView;
        }
        let moved = namesakes.iter().exactly_one().ok().map(|it| (real_name(it), it.place.clone()));
        let missing = match path.and_then(|path| self.module(pending, &path)) {
            Some(module) => {
                self.missing_from(module, pending).map(|missing| match (missing.why, &missing.meant, moved) {
                    (Miss::Gone, _, Some((meant, place))) => {
                        Missing { why: Miss::Gone, meant: Some(meant), definition: Some(place) }
                    }
                    _ => missing,
                })
            }
            None => moved
                .filter(|(meant, _)| !self.is_scheduled(meant, function) && !self.is_foreign(pending))
                // Run as a script, a module gives its tasks the app's name.
                .filter(|(_, place)| !place.source.text.contains("__main__"))
                .map(|(meant, place)| Missing {
                    why: Miss::Moved,
                    meant: Some(meant),
                    definition: Some(place),
                }),
        };
        missing.map_or(TaskStatus::OutOfView, TaskStatus::Missing)
    }

    /// Whether the name starts with a package that the project depends on.
    fn is_foreign(&self, pending: &Pending) -> bool {
        let (Workspace { project, versions, .. }, folder) = (self.workspace, pending.folder);
        let Some((root, _)) = pending.task.name.split_once('.') else { return false };
        let packages =
            [root.to_owned(), format!("django-{root}")].map(|name| name.replace('_', "-").to_lowercase());
        project.find_module(folder, root).is_none()
            && versions.requires(
                &project.files,
                &packages.each_ref().map(String::as_str),
                folder,
                &project.root(folder),
            )
    }

    fn is_scheduled(&self, name: &str, function: &str) -> bool {
        [name, function].iter().any(|it| self.evidence.scheduled.contains(*it))
    }

    /// The project's module at `path`: one that the job's file could import, or the only one in an import root.
    fn module(&self, pending: &Pending, path: &Path) -> Option<&'a Module> {
        let project = &self.workspace.project;
        let importable = project.find_module(pending.folder, pending.task.name.rsplit_once('.')?.0);
        importable.and_then(|stem| project.load(&stem)).or_else(|| {
            let is_in_root = |file: &&PathBuf| {
                let stem = module_stem(file);
                stem.ends_with(path)
                    && stem.ancestors().nth(path.iter().count()).is_some_and(|root| !project.is_package(root))
            };
            // A lone `tasks` could be any service's.
            let files = self.evidence.modules.get(path.file_name()?).filter(|_| path.iter().count() > 1)?;
            project.module(files.iter().filter(is_in_root).exactly_one().ok()?)
        })
    }

    fn missing_from(&mut self, module: &'a Module, pending: &Pending) -> Option<Missing> {
        let mut cx = Context::new(self.workspace, module, pending.config);
        let (prefix, function) = pending.task.name.rsplit_once('.')?;
        let names = self
            .modules
            .entry(module.source.path.clone())
            .or_insert_with(|| registered_names(&mut cx, prefix))
            .as_ref()?;
        let near = || {
            nearest(
                function,
                names
                    .iter()
                    .take(MAX_SUGGESTIONS)
                    .filter_map(|name| name.strip_prefix(prefix)?.strip_prefix('.')),
            )
        };
        let Some(found) = cx.eval.export(module, function, module.top()) else {
            return Some(Missing {
                why: Miss::Gone,
                meant: near().map(|near| format!("{prefix}.{near}")),
                definition: None,
            });
        };
        let Value::Definition(definition) = found.value else { return None };
        let (why, meant) = match registration(&mut cx, definition) {
            _ if definition.is_class() => return None,
            Registration::None => (Miss::Undecorated, None),
            Registration::Named(name) => (Miss::Renamed, Some(name)),
            Registration::ByPath
                if definition.module.source.path != module.source.path || definition.name() != function =>
            {
                (Miss::ReExported, Some(cx.dotted_name(definition)))
            }
            _ => return None,
        };
        Some(Missing { why, meant, definition: Some(definition.place()) })
    }
}

fn real_name(function: &Function) -> String {
    if let Registration::Named(name) = &function.registration { name } else { &function.dotted_name }.clone()
}

fn registered_names(cx: &mut Context, prefix: &str) -> Option<Vec<String>> {
    let module = cx.module;
    let mut given = module.calls().filter(|&call| may_register(call)).filter_map(|call| call.keyword("name"));
    if module.problem.is_some() || given.any(|name| cx.eval.certain_text(name).is_none()) {
        return None;
    }
    let names = module.definitions().filter_map(|definition| match registration(cx, definition) {
        Registration::None => None,
        Registration::Named(name) | Registration::Custom(Some(name)) => Some(name),
        _ => Some(format!("{prefix}.{}", definition.name())),
    });
    Some(names.collect())
}
