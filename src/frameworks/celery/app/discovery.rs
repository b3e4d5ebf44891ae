//! Which module configures the app that a file's jobs belong to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use crate::frameworks::Context;
use crate::frameworks::celery::leads::Lead;
use crate::python::{Module, Node, Value};

const USUAL_FILES: [&str; 4] = ["celery.py", "celery_app.py", "celeryapp.py", "worker.py"];
/// Attributes whose owner is an app.
const APP_ATTRIBUTES: [&str; 4] = ["on_after_configure", "on_after_finalize", "conf", "add_periodic_task"];

pub(in crate::frameworks::celery) fn is_app<'p>(cx: &mut Context<'p>, value: &Value<'p>) -> bool {
    let is_celery =
        |name: &str| matches!(name, "celery.Celery" | "celery.app.Celery" | "celery.app.base.Celery");
    match value {
        Value::Object(class, _) if let Value::Definition(class) = **class => {
            cx.eval.inherits(class, &is_celery)
        }
        _ => value.made_by().is_some_and(|(class, _)| is_celery(class)),
    }
}

/// The calls in `module` that create an app.
pub(super) fn apps_in<'p>(cx: &mut Context<'p>, module: &'p Module) -> Vec<Node<'p>> {
    let candidates =
        module.calls().filter(|call| call.callee_name().is_some_and(|name| name.ends_with("Celery")));
    let creates = |&call: &Node<'p>| {
        let value = cx.eval.value(call);
        is_app(cx, &value)
    };
    candidates.filter(creates).collect()
}

fn configures<'p>(cx: &mut Context<'p>, module: &'p Module) -> bool {
    module.contains("config_from_object(") || !apps_in(cx, module).is_empty()
}

/// The file itself, the module of an app that it uses, or one in a usual place above it.
pub(super) fn nearby<'p>(cx: &mut Context<'p>) -> Option<&'p Module> {
    let (module, project) = (cx.module, &cx.workspace.project);
    if configures(cx, module) {
        return Some(module);
    }
    let attributes = module.nodes_named(&APP_ATTRIBUTES);
    for owner in attributes.into_iter().filter_map(Node::owner) {
        let found = cx.eval.find(owner);
        if is_app(cx, &found.value) {
            return Some(found.at.module);
        }
    }
    let (workspace, folder) = (cx.workspace, module.source.folder());
    let usual = workspace.celery.usual_apps.get(folder, || {
        let mut usual =
            project.folders_above(folder).flat_map(|above| USUAL_FILES.map(|name| above.join(name)));
        usual.find(|path| {
            project.files.exists(path) && project.module(path).is_some_and(|it| configures(cx, it))
        })
    });
    project.module(&usual?)
}

/// The one module in the neighbourhood that is nearer to the file than any other with an app.
pub(super) fn searched<'p>(cx: &mut Context<'p>) -> Option<&'p Module> {
    let (folder, project) = (cx.module.source.folder(), &cx.workspace.project);
    let shared_depth = |path: &&PathBuf| path.iter().zip(folder).take_while(|(a, b)| a == b).count();
    let modules = app_modules(cx, &project.neighbourhood(folder));
    project.module(modules.iter().max_set_by_key(shared_depth).into_iter().exactly_one().ok()?)
}

/// The modules below `folder` that configure an app, tests aside.
fn app_modules(cx: &mut Context, folder: &Path) -> Arc<[PathBuf]> {
    let workspace = cx.workspace;
    workspace.celery.app_modules.get(folder, || {
        let in_tests = |path: &Path| path.ancestors().take_while(|above| *above != folder).any(is_test);
        let leads = workspace.leads(folder);
        let apps = leads.iter().filter(|(path, lead)| *lead >= Lead::CreatesApp && !in_tests(path));
        // Where one module creates the app and another configures it, the second says more.
        let best = apps.max_set_by_key(|(_, lead)| *lead).into_iter().map(|(path, _)| path.clone());
        best.filter(|path| workspace.project.module(path).is_some_and(|module| configures(cx, module)))
            .collect()
    })
}

/// Whether a file or folder is named as tests are.
pub(in crate::frameworks::celery) fn is_test(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"test") || name == "conftest.py")
}
