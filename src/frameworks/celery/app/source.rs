//! The object that an app loads its settings from.

use std::rc::Rc;

use super::discovery::apps_in;
use crate::frameworks::Context;
use crate::python::{Argument, Definition, Dict, Kind, Loader, Module, Node, Passing, Value};
use crate::source::Place;

pub(super) struct Source<'p> {
    object: Object<'p>,
    pub configured_at: Option<Place>,
    pub namespace: Option<String>,
    pub is_django: bool,
    /// How many the module creates.
    pub apps: usize,
}

enum Object<'p> {
    /// The app loads none.
    Absent,
    Module(&'p Module),
    Class(Definition<'p>),
    Dict(Rc<Dict<'p>>),
    Unknown,
}

impl<'p> Source<'p> {
    pub fn of(cx: &mut Context<'p>) -> Self {
        let apps = apps_in(cx, cx.module);
        let loads = cx.module.calls_named(&["config_from_object"]);
        let creation = apps.first().copied().or_else(|| Some(cx.eval.find(loads.first()?.receiver()?).at));
        let class = creation.and_then(Node::callee).map(|class| cx.eval.value(class));
        let is_plain = class.as_ref().is_some_and(|class| class.symbol().is_some());
        let options = creation.map(|call| cx.eval.arguments(call)).unwrap_or_default();
        let load = match loads[..] {
            [] if is_plain && apps.len() == 1 => {
                options.keywords.get("config_source").map(|object| (apps[0], object))
            }
            [load]
                if apps.len() < 2
                    && let Some(object) = cx.eval.arguments(load).get(0, "obj") =>
            {
                Some((load, object))
            }
            _ => {
                return Self {
                    object: Object::Unknown,
                    configured_at: None,
                    namespace: None,
                    is_django: false,
                    apps: apps.len(),
                };
            }
        };
        let namespace =
            load.and_then(|(call, _)| call.keyword("namespace")).or(options.keywords.get("namespace"));
        let may_hide_namespace = match class {
            Some(Value::Definition(subclass)) => subclass.module.contains("namespace"),
            _ => options.is_open() || !is_plain,
        };
        let prefix = namespace
            .filter(|it| !matches!(it.kind(), Kind::None))
            .map(|it| cx.eval.certain_text(it).map(|name| format!("{}_", name.trim_end_matches('_'))));
        // Other ways in could bring any name, under any spelling.
        let is_sole = prefix.as_ref().map_or(!may_hide_namespace, Option::is_some) && !loads_more(cx.module);
        let object = match load {
            _ if !is_sole => Object::Unknown,
            Some((_, object)) => resolve(cx, object).unwrap_or(Object::Unknown),
            None => Object::Absent,
        };
        Self {
            object,
            configured_at: load.filter(|_| is_sole).map(|(call, _)| call.place()),
            namespace: prefix.flatten(),
            is_django: load.is_some_and(|(_, object)| is_django_settings(&cx.eval.value(object))),
            apps: apps.len(),
        }
    }

    /// Whether every setting that it gives is in view.
    pub fn is_readable(&self) -> bool {
        match self.object {
            // These fill a settings module from code that cannot be followed.
            Object::Module(module) => !["split_settings", "configurations", "dynaconf", "globals()", "exec("]
                .iter()
                .any(|it| module.contains(it)),
            Object::Unknown => false,
            _ => true,
        }
    }

    /// The expression that gives `name` its value. Where branches disagree, one that is not known.
    pub fn get(&self, cx: &mut Context<'p>, name: &str) -> Option<Node<'p>> {
        let by = cx.module.top();
        let mut found = cx
            .eval
            .explore(by, |eval| {
                let found = match &self.object {
                    Object::Module(module) => eval.export(module, name, by),
                    Object::Class(class) => eval.class_attribute(*class, name, by),
                    Object::Dict(dict) => dict.get(name).map(|value| eval.find(value)),
                    Object::Absent | Object::Unknown => None,
                };
                found.filter(|_| !eval.overrides_defaults()).map(|found| found.at)
            })
            .into_iter()
            .flatten();
        let first = found.next()?;
        Some(if found.all(|other| other == first) { first } else { by })
    }

    pub fn mentions_other_scheduler(&self, cx: &mut Context<'p>) -> bool {
        let settings = if let Object::Module(module) = self.object { Some(module) } else { None };
        let installed = settings.and_then(|module| cx.eval.export(module, "INSTALLED_APPS", cx.module.top()));
        let is_unknown = |value: &Value| !matches!(value, Value::Sequence(_, apps) if apps.iter().all(|it| it.value.text().is_some_and(|app| !app.contains("beat"))));
        let mentions = |module: &Module| {
            ["django_celery_beat", "redbeat", "REDBEAT"].iter().any(|word| module.contains(word))
        };
        installed.is_some_and(|apps| is_unknown(&apps.value))
            || settings.is_some_and(mentions)
            || mentions(cx.module)
    }
}

fn loads_more(module: &Module) -> bool {
    module
        .calls_named(&["update", "add_defaults", "config_from_envvar", "config_from_cmdline"])
        .into_iter()
        .any(|call| {
            let is_written_out = |argument: Argument| {
                matches!(argument.passing, Passing::Keyword(_))
                    || matches!(argument.value.kind(), Kind::Dict(_))
            };
            call.callee_name() != Some("update")
                || call.receiver().and_then(Node::last_name) == Some("conf")
                    && !call.arguments().all(is_written_out)
        })
}

fn is_django_settings(value: &Value) -> bool {
    matches!(value.text().or(value.symbol()), Some("django.conf:settings" | "django.conf.settings"))
}

fn resolve<'p>(cx: &mut Context<'p>, node: Node<'p>) -> Option<Object<'p>> {
    let project = &cx.workspace.project;
    let mut value = cx.eval.value(node);
    if is_django_settings(&value) {
        return project.django_settings(cx.module).map(Object::Module);
    }
    if let Some(path) = value.text() {
        let load = |name| project.load(&project.locate(cx.module, 0, name)?);
        if let Some(module) = load(path) {
            return Some(Object::Module(module));
        }
        let (module, name) = path.rsplit_once([':', '.'])?;
        value = cx.eval.export(load(module)?, name, node)?.value;
    }
    match value {
        Value::Module(stem) => project.load(&stem).map(Object::Module),
        Value::Definition(class) => Some(Object::Class(class)),
        Value::Object(class, _) if let Value::Definition(class) = *class => Some(Object::Class(class)),
        Value::Dict(dict) if !dict.is_open => Some(Object::Dict(dict)),
        _ => None,
    }
}
