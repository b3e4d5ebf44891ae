//! Python to jobs. Each scheduler has a module here, and one line in [`FRAMEWORKS`].

mod airflow;
mod apscheduler;
mod celery;
mod context;
mod dates;
mod huey;
mod kailash;
mod screen;
mod signature;

use std::path::Path;

use rustc_hash::FxHashSet;

pub use self::celery::{is_foreign_task, link_tasks, rows};
use self::context::Context;
pub use self::screen::Screen;
use crate::config::{Config, Versions};
use crate::model::{self, Detail, Inventory, Job, Library, Schedule};
use crate::project::{Files, Project};
use crate::python::{self, Implied, Module, Node, Value};
use crate::schedule::Dialect;
use crate::source::Span;

const FRAMEWORKS: [Framework; 5] =
    [celery::FRAMEWORK, airflow::FRAMEWORK, apscheduler::FRAMEWORK, kailash::FRAMEWORK, huey::FRAMEWORK];

struct Framework {
    /// A file without any of these is never parsed, so they must be rare: see [`Screen`].
    words: &'static [screen::Word],
    /// What a star import from the library can bring in.
    exports: &'static [&'static str],
    /// The last names of the calls that make a schedule by themselves.
    constructors: &'static [&'static str],
    /// The schedule that a call makes, if the callee is one of this library's.
    construct: for<'p> fn(&mut Context<'p>, &Value<'p>, Node<'p>) -> Option<Schedule>,
    /// Adds the file's jobs to the inventory.
    survey: fn(&mut Context),
}

/// What the files of one run share.
pub struct Workspace {
    pub project: Project,
    implied: Implied,
    versions: Versions,
    celery: celery::Shared,
}

impl Workspace {
    pub fn new(project: Project) -> Self {
        Self { project, implied: |_| None, versions: Versions::default(), celery: celery::Shared::default() }
    }

    /// For code that was cut out of its file, and so has neither imports nor a project.
    pub fn detached(implied: Implied) -> Self {
        Self { implied, ..Self::new(Project::new(Files::none(), Vec::new())) }
    }

    /// The versions of a scheduler that the code in `folder` may run with.
    pub fn library(&self, dialect: Dialect, folder: &Path, config: &Config) -> Library {
        let pinned =
            || self.versions.allowed(&self.project.files, dialect, folder, &self.project.root(folder));
        config.library(dialect, pinned)
    }

    /// The jobs that `module` defines. Other files are read as far as those jobs need them.
    pub fn survey(&self, module: &Module, config: &Config) -> Inventory {
        let mut cx = Context::new(self, module, config);
        FRAMEWORKS.iter().for_each(|framework| (framework.survey)(&mut cx));
        let constructors: Vec<_> =
            FRAMEWORKS.iter().flat_map(|framework| framework.constructors).copied().collect();
        add_bare(&mut cx, module.calls_named(&constructors));
        let problem = module.problem.clone().map(|problem| match problem {
            python::Problem::Syntax { span, message } => {
                model::Problem::Syntax { place: module.place(span), message }
            }
            python::Problem::TooComplex(why) => {
                model::Problem::TooComplex { place: module.place(Span::default()), why }
            }
        });
        let mut inventory = cx.inventory;
        inventory.jobs.shrink_to_fit();
        inventory.jobs.sort_by_cached_key(|job| job.place.as_ref().map(|place| place.span));
        Inventory {
            source: Some(module.source.clone()),
            problem,
            comments: module.comments.clone(),
            ..inventory
        }
    }
}

/// Schedules that no job of this file uses are judged and listed all the same.
fn add_bare<'p>(cx: &mut Context<'p>, calls: impl IntoIterator<Item = Node<'p>>) {
    let schedules = cx.inventory.jobs.iter().flat_map(|job| &job.schedules).filter(|it| !it.is_instance);
    let places = schedules.filter_map(|it| it.place.as_ref()).filter(|place| cx.owns(place));
    let used: FxHashSet<Span> = places.map(|place| place.span).collect();
    for call in calls.into_iter().filter(|call| !used.contains(&call.span())) {
        let schedules = cx.schedules(call, |cx| {
            let callee = cx.eval.value(call.callee()?);
            cx.construct(&callee, call)
        });
        if let Some(library) = schedules.first().map(|schedule| schedule.library) {
            let job = Job::new(Some(call.place()), library, schedules, Detail::Bare);
            match library.dialect {
                Dialect::Celery => celery::add(cx, job, call),
                Dialect::Apscheduler => {
                    let arguments = cx.eval.arguments(call);
                    apscheduler::add(cx, job, call, &arguments);
                }
                _ => cx.add(job, call),
            }
        }
    }
}
