//! `on_after_configure` handlers that are connected after the signal has been sent.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::app;
use crate::frameworks::Context;
use crate::model::LateHandler;
use crate::project::{Project, module_stem};
use crate::python::{Kind, Loader, Module};

/// Past this many modules, the app may import anything.
const MAX_IMPORTS: usize = 300;

pub(super) fn survey(cx: &mut Context) {
    let module = cx.module;
    let adding = module.calls_named(&["add_periodic_task"]);
    let decorators = adding.iter().flat_map(|call| call.definitions_around()).flat_map(|it| it.decorators());
    let connected = decorators.filter_map(|decorator| decorator.callee().unwrap_or(decorator).owner());
    let signals: Vec<_> =
        connected.filter(|signal| signal.last_name() == Some("on_after_configure")).dedup().collect();
    if signals.is_empty() {
        return;
    }
    let (app, project) = (app::of(cx), &cx.workspace.project);
    let Some(app_module) = app.module.as_ref().and_then(|path| project.module(path)) else { return };
    let stem = module_stem(&module.source.path);
    let included =
        app.included.iter().find(|(name, _)| project.locate(app_module, 0, name).as_ref() == Some(&stem));
    let discovered = app.autodiscovery.as_ref().filter(|(name, _)| stem.ends_with(name));
    let Some((_, loaded_by)) = included.or(discovered) else { return };
    if may_import(project, app_module, &module.source.path)
        || is_imported_with_app(project, app_module, module)
    {
        return;
    }
    for signal in signals {
        if let Kind::Attribute(_, name) = signal.kind() {
            cx.inventory
                .late_handlers
                .push(LateHandler { place: module.place(*name), loaded_by: loaded_by.clone() });
        }
    }
}

/// Whether importing `start` may import `target`.
fn may_import(project: &Project, start: &Module, target: &Path) -> bool {
    let mut pending = vec![module_stem(&start.source.path)];
    let mut seen = FxHashSet::default();
    while let Some(stem) = pending.pop() {
        let Some(module) = seen.insert(stem.clone()).then(|| project.load(&stem)).flatten() else { continue };
        if module.source.path == target || seen.len() > MAX_IMPORTS {
            return true;
        }
        pending.extend(stem.parent().filter(|package| project.is_package(package)).map(Path::to_owned));
        pending.extend(imported_by(project, module));
    }
    false
}

/// Whether some module imports both, as one that `celery -A` names would.
fn is_imported_with_app(project: &Project, app: &Module, handlers: &Module) -> bool {
    let stems = [app, handlers].map(|module| module_stem(&module.source.path));
    let names = stems
        .each_ref()
        .map(|stem| memmem::Finder::new(stem.file_name().unwrap_or_default().as_encoded_bytes()));
    let names_both = |path: &Path, bytes: &[u8]| {
        names.iter().all(|name| name.find(bytes).is_some()).then(|| path.to_owned())
    };
    let scan = project.scan_folder(&project.root(handlers.source.folder()), app::is_test, names_both);
    scan.hits.iter().filter_map(|path| project.module(path)).any(|module| {
        let imported = imported_by(project, module);
        stems.iter().all(|stem| imported.contains(stem))
    })
}

fn imported_by(project: &Project, module: &Module) -> Vec<PathBuf> {
    let located = module
        .imports()
        .filter_map(|import| Some((project.locate(module, import.level, import.module)?, import.member)));
    let with_members = located.flat_map(|(stem, member)| {
        [member.map(|it| stem.join(it)).filter(|it| project.exists(it)), Some(stem)]
    });
    with_members.flatten().collect()
}
