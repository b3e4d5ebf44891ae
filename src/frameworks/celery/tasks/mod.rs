//! Task names as Celery makes them, and whether a job's name is among them.

mod evidence;
mod verdict;

pub use self::verdict::link_tasks;
use crate::config::Config;
use crate::frameworks::Context;
use crate::model::{Task, TaskStatus};
use crate::python::{Definition, Loader, Module, Node, Value};

const TASK_DECORATORS: [&str; 3] = ["task", "shared_task", "periodic_task"];
/// Known to register nothing. Any other decorator might.
const INERT_DECORATORS: [&str; 6] =
    ["staticmethod", "classmethod", "atomic", "cache", "lru_cache", "contextmanager"];

/// What a function's decorators make of it.
#[derive(Clone, PartialEq, Eq)]
enum Registration {
    None,
    /// Under its module's name and its own.
    ByPath,
    Named(String),
    /// A decorator or name that cannot be followed, with the name that it seems to give.
    Custom(Option<String>),
}

fn registration<'p>(cx: &mut Context<'p>, function: Definition<'p>) -> Registration {
    let mut registration = Registration::None;
    for decorator in function.decorators() {
        let name = decorator.decorator_name().unwrap_or_default();
        let is_configured = cx.config.task_decorators.iter().any(|it| it.rsplit('.').next() == Some(name));
        let arguments = cx.eval.arguments(decorator);
        let given = arguments.keywords.get("name").or(arguments.positional.first().copied());
        let text = given.and_then(|given| cx.eval.certain_text(given));
        if TASK_DECORATORS.contains(&name) || is_configured {
            return match text {
                Some(text) => Registration::Named(text),
                None if arguments.keywords.get("name").is_some() || arguments.is_open() => {
                    Registration::Custom(None)
                }
                None => Registration::ByPath,
            };
        }
        if !INERT_DECORATORS.contains(&name) && !matches!(registration, Registration::Custom(Some(_))) {
            registration = Registration::Custom(
                text.filter(|text| arguments.keywords.get("name").is_some() || text.contains('.')),
            );
        }
    }
    registration
}

pub(super) fn of_function<'p>(cx: &mut Context<'p>, function: Definition<'p>) -> Task {
    let name = match registration(cx, function) {
        Registration::Named(name) | Registration::Custom(Some(name)) => name,
        _ => cx.dotted_name(function),
    };
    Task { name, written: None, status: TaskStatus::Found }
}

/// The task that `node` stands for: a name, a task, `task.name` or a signature.
pub(super) fn referred_to<'p>(cx: &mut Context<'p>, node: Node<'p>) -> Option<Task> {
    let mut value = cx.eval.value(node);
    loop {
        value = match value {
            Value::Text(_) => return by_name(cx, node),
            Value::Definition(function) => return Some(of_function(cx, function)),
            Value::Symbol(path) => {
                let name = [".name", ".s", ".si"]
                    .iter()
                    .find_map(|suffix| path.strip_suffix(suffix))
                    .unwrap_or(&path);
                return Some(Task { name: name.to_owned(), written: None, status: TaskStatus::OutOfView });
            }
            Value::Object(_, call)
                if call.callee_name() == Some("signature")
                    && let Some(task) = call.arguments().next().and_then(|it| by_name(cx, it.value)) =>
            {
                return Some(task);
            }
            Value::Object(inner, _) | Value::Member(inner, "name" | "s" | "si" | "set" | "signature") => {
                (*inner).clone()
            }
            _ => return None,
        };
    }
}

/// Looks in this file, and where the name says the task is. A miss is left for [`link_tasks`], which searches.
fn by_name<'p>(cx: &mut Context<'p>, node: Node<'p>) -> Option<Task> {
    let name = cx.eval.certain_text(node)?;
    let registers = |cx: &mut Context<'p>, module: &'p Module| {
        module.definition(function_name(&name)).is_some_and(|function| match registration(cx, function) {
            Registration::Named(given) | Registration::Custom(Some(given)) => given == name,
            Registration::None => false,
            _ => !std::ptr::eq(module, cx.module) || cx.dotted_name(function) == name,
        })
    };
    let status =
        if registers(cx, cx.module) || named_module(cx, &name).is_some_and(|module| registers(cx, module)) {
            TaskStatus::Found
        } else if is_foreign_task(&name, cx.config) {
            TaskStatus::OutOfView
        } else {
            TaskStatus::Pending
        };
    Some(Task { name, written: Some(cx.written(node)), status })
}

/// Celery's own, or one that the config says lives elsewhere.
pub fn is_foreign_task(name: &str, config: &Config) -> bool {
    name.starts_with("celery.") || config.is_external_task(name)
}

fn function_name(task: &str) -> &str {
    task.rsplit('.').next().unwrap_or(task)
}

fn named_module<'p>(cx: &Context<'p>, task: &str) -> Option<&'p Module> {
    let project = &cx.workspace.project;
    project.load(&project.find_module(cx.module.source.folder(), task.rsplit_once('.')?.0)?)
}
