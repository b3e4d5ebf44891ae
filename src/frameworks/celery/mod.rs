//! Celery and django-celery-beat.

mod app;
mod entries;
mod handlers;
mod leads;
mod lost;
mod models;
mod registrations;
mod revisions;
pub mod rows;
mod schedules;
mod settings;
mod tables;
mod tasks;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use self::app::App;
use self::settings::Setting;
pub use self::tasks::{is_foreign_task, link_tasks};
use super::screen::Word;
use super::{Context, Framework};
use crate::model::{Detail, Job, ZoneName};
use crate::project::Cache;
use crate::python::Node;
use crate::schedule::{self, Dialect};

pub(super) const FRAMEWORK: Framework = Framework {
    words: &[
        Word::new("cron", |hit| hit.precedes(&["tab"])).with(&[
            "celery",
            "crontab(",
            "crontab.from_string",
            "crontab as ",
        ]),
        Word::new("Y_TIMEZONE", |hit| hit.follows(&["CELER"])),
        Word::new("T_SCHEDULE", |hit| hit.follows(&["BEA"])),
        Word::new("eriodic", |hit| hit.precedes(&["_task(", "Task(", "Task."])),
        Word::new("chedule", |hit| hit.follows(&["eat_s", "eats", "CrontabS", "IntervalS", "SolarS"])),
        Word::new("chedule", |hit| hit.follows(&["\"s", "'s"]) && hit.precedes(&["\"", "'"]))
            .with(&["\"task\"", "'task'"]),
        Word::new("chedule", |hit| hit.follows(&[" s", "(s", "\ts"]) && hit.precedes(&["="]))
            .with(&["(task=", " task=", "\ttask="]),
    ],
    exports: &[
        "celery.Celery",
        "celery.schedules.crontab",
        "celery.schedules.schedule",
        "celery.schedules.solar",
        "celery.task.schedules.crontab",
        "django_celery_beat.models.CrontabSchedule",
        "django_celery_beat.models.IntervalSchedule",
        "django_celery_beat.models.PeriodicTask",
    ],
    constructors: &["crontab", "from_string", "TzAwareCrontab"],
    construct: |cx, callee, call| {
        schedules::construct(cx, callee, call).or_else(|| models::construct(cx, callee, call))
    },
    survey,
};

/// What is worked out once for all the files of a run.
#[derive(Default)]
pub(super) struct Shared {
    /// By the module that configures it.
    apps: Cache<PathBuf, Arc<App>>,
    /// By the folder that was walked.
    leads: Cache<PathBuf, leads::Leads>,
    /// The module of an app in a usual place, at or above each folder.
    usual_apps: Cache<PathBuf, Option<PathBuf>>,
    /// By neighbourhood.
    app_modules: Cache<PathBuf, Arc<[PathBuf]>>,
    /// By project and name.
    uses: Cache<(PathBuf, String), lost::Uses>,
}

/// What is worked out on first use for one file.
#[derive(Default)]
pub(super) struct PerFile<'p> {
    app: Option<Arc<App>>,
    writes: Option<Rc<[settings::Write<'p>]>>,
}

fn survey<'p>(cx: &mut Context<'p>) {
    let writes = settings::of(cx);
    entries::survey(cx, &writes);
    registrations::survey(cx);
    models::survey(cx);
    lost::survey(cx, &writes);
    handlers::survey(cx);
    let names_no_zone = |cx: &mut Context<'p>, node| {
        cx.eval.certain_text(node).is_some_and(|name| schedule::zone(&name).is_err())
    };
    let has_bad_zone = writes.iter().any(|write| {
        write.is(Setting::Zone) && !write.value.is_in_function() && names_no_zone(cx, write.value)
    });
    if let Some(written) =
        (has_bad_zone || cx.celery.app.is_some()).then(|| app::of(cx).zone_name.clone()).flatten()
    {
        let library = cx.library(Dialect::Celery);
        cx.inventory.zone_names.push(ZoneName { written, library, job: None });
    }
}

/// Records a job that runs in the app's zone.
pub(super) fn add<'p>(cx: &mut Context<'p>, job: Job, node: Node<'p>) {
    // Only the zone of a bare schedule depends on the app.
    let app = if matches!(job.detail, Detail::Bare) { app::nearby(cx) } else { app::of(cx) };
    cx.add(Job { zone: app.zone.clone(), scheduler: app.scheduler, ..job }, node);
}
