//! What every framework needs while it reads one file.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{FRAMEWORKS, Workspace, celery};
use crate::config::Config;
use crate::model::{Inventory, Job, Library, Schedule, Surroundings, Timing, Written, Zone};
use crate::python::{Definition, Evaluator, Found, Kind, Module, Node, Operator, Value};
use crate::schedule::{Dialect, Input};
use crate::source::Place;

pub(super) struct Context<'p> {
    pub workspace: &'p Workspace,
    pub module: &'p Module,
    pub config: &'p Config,
    pub eval: Evaluator<'p>,
    pub inventory: Inventory,
    pub celery: celery::PerFile<'p>,
    libraries: FxHashMap<Dialect, Library>,
    module_name: OnceCell<String>,
    in_migration: bool,
}

impl<'p> AsMut<Evaluator<'p>> for Context<'p> {
    fn as_mut(&mut self) -> &mut Evaluator<'p> {
        &mut self.eval
    }
}

impl<'p> Context<'p> {
    pub fn new(workspace: &'p Workspace, module: &'p Module, config: &'p Config) -> Self {
        let is_library_name =
            |name: &str| FRAMEWORKS.iter().any(|framework| framework.exports.contains(&name));
        Self {
            workspace,
            module,
            config,
            eval: Evaluator::new(&workspace.project, is_library_name, workspace.implied),
            inventory: Inventory::default(),
            celery: celery::PerFile::default(),
            libraries: FxHashMap::default(),
            module_name: OnceCell::new(),
            in_migration: module
                .source
                .folder()
                .ancestors()
                .take(2)
                .any(|above| above.ends_with("migrations")),
        }
    }

    pub fn owns(&self, place: &Place) -> bool {
        Arc::ptr_eq(&place.source, &self.module.source)
    }

    pub fn library(&mut self, dialect: Dialect) -> Library {
        let folder = self.module.source.folder();
        *self.libraries.entry(dialect).or_insert_with(|| self.workspace.library(dialect, folder, self.config))
    }

    /// The library, unless the project is on a major version that behaves otherwise and is not modelled.
    pub fn supported(&mut self, dialect: Dialect) -> Option<Library> {
        Some(self.library(dialect)).filter(|library| library.newest.major == dialect.newest().major)
    }

    /// Records a job that is defined at `node`.
    pub fn add(&mut self, mut job: Job, node: Node<'p>) {
        job.surroundings = self.surroundings(node);
        if let (Some(zone), false) = (&self.config.zone, matches!(job.zone, Zone::Named(_))) {
            job.zone = Zone::Named(zone.clone());
            let unnamed = job.schedules.iter_mut().filter(|it| matches!(it.zone, Some(Zone::Machine)));
            unnamed.for_each(|schedule| schedule.zone = Some(job.zone.clone()));
        }
        self.inventory.jobs.push(job);
    }

    /// What `read` makes of the code on each branch that can reach `site`.
    pub fn schedules(
        &mut self,
        site: Node<'p>,
        mut read: impl FnMut(&mut Self) -> Option<Schedule>,
    ) -> Vec<Schedule> {
        let mut schedules: Vec<Schedule> = Vec::with_capacity(1);
        Evaluator::explore_with(self, site, |cx| {
            let Some(schedule) = read(cx) else { return };
            let is_same = |it: &Schedule| {
                it.place == schedule.place
                    && it.timing == schedule.timing
                    && it.normalised() == schedule.normalised()
            };
            if !schedules.iter().any(is_same) {
                schedules.push(Schedule { overrides_defaults: cx.eval.overrides_defaults(), ..schedule });
            }
        });
        schedules
    }

    /// The schedule that `call` makes, if `callee` is a schedule class of any framework.
    pub fn construct(&mut self, callee: &Value<'p>, call: Node<'p>) -> Option<Schedule> {
        let schedule = FRAMEWORKS.iter().find_map(|framework| (framework.construct)(self, callee, call))?;
        Some(Schedule { is_instance: call.is_instance(), ..schedule })
    }

    /// The schedule that `value` is, if a schedule class made it.
    pub fn constructed(&mut self, value: &Value<'p>) -> Option<Schedule> {
        match value {
            Value::Object(callee, call) => self.construct(callee, *call),
            // `get_or_create` returns the row and a flag.
            Value::Item(pair, 0) => self.constructed(pair),
            Value::Member(row, "id" | "pk") => self.constructed(row),
            _ => None,
        }
    }

    /// A schedule that is one plain value, such as an interval.
    pub fn plain_schedule(&mut self, node: Node<'p>, library: Library, timing: Timing) -> Schedule {
        Schedule {
            whole: Some(self.written(node)),
            is_instance: node.is_instance(),
            ..Schedule::new(Some(node.place()), library, timing)
        }
    }

    pub fn written(&mut self, node: Node<'p>) -> Written {
        let (found, default_of) = self.eval.trace(node);
        let is_elsewhere = !(found.at.is_in(node.module) && node.span().contains(found.at.span()));
        // `9-17` without its quotes.
        let is_bare_range = matches!(node.kind(), Kind::Binary(Operator::Subtract, a, b) if node.to(*a).is_literal() && node.to(*b).is_literal());
        // Before Python 3.12, quotes written there could end the f-string.
        let in_f_string = std::iter::successors(node.parent(), |it| it.parent())
            .any(|it| matches!(it.kind(), Kind::Format(_)));
        Written {
            place: Some(node.place()),
            input: input(&found),
            is_literal: (node.is_literal() || is_bare_range) && !in_f_string,
            defined_at: (is_elsewhere && found.value.type_name().is_some()).then(|| found.at.place()),
            default_of,
        }
    }

    /// `module.function`.
    pub fn dotted_name(&self, definition: Definition) -> String {
        let name_of = |module: &Module| self.workspace.project.module_name(&module.source.path);
        if std::ptr::eq(definition.module, self.module) {
            format!("{}.{}", self.module_name.get_or_init(|| name_of(self.module)), definition.name())
        } else {
            format!("{}.{}", name_of(definition.module), definition.name())
        }
    }

    pub fn surroundings(&self, node: Node<'p>) -> Surroundings {
        let expects_error = |call: Node| {
            call.callee_name().is_some_and(|it| it == "raises" || it.starts_with("assertRaises"))
        };
        let handles =
            |it: Definition| it.decorators().any(|decorator| decorator.text().contains(".on_after_"));
        Surroundings {
            in_test: node.definitions_around().any(is_test),
            expects_error: node.managers().any(expects_error),
            in_migration: self.in_migration,
            in_handler: node.definitions_around().any(handles),
        }
    }
}

fn is_test(definition: Definition) -> bool {
    let name = definition.name();
    if definition.is_class() {
        name.strip_prefix("Test").is_some_and(|rest| !rest.starts_with(char::is_lowercase))
            || name.ends_with("Test")
            || name.ends_with("Tests")
            || definition.bases().any(|base| base.text().ends_with("TestCase"))
    } else {
        name == "test" || name.starts_with("test_")
    }
}

fn input(found: &Found) -> Result<Input, String> {
    match &found.value {
        Value::Text(text) => Ok(Input::Text(text.to_string())),
        Value::Sequence(_, items) => {
            // Nested collections are refused whatever they hold, and shared ones could be vast.
            let item = |it: &Found| {
                if matches!(it.value, Value::Sequence(..)) { Ok(Input::Other("list")) } else { input(it) }
            };
            items.iter().map(item).collect::<Result<_, _>>().map(Input::Collection)
        }
        value if let Some(number) = value.int() => Ok(Input::Number(number)),
        Value::Dict(dict) if !dict.is_open && dict.items.is_empty() => Ok(Input::Collection(Vec::new())),
        Value::Dict(_) => Err(found.why_unknown()),
        value => value.type_name().map(Input::Other).ok_or_else(|| found.why_unknown()),
    }
}
