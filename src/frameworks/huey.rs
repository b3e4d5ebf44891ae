//! Huey's `crontab` and its `periodic_task` decorators.

use super::screen::Word;
use super::signature::Signature;
use super::{Context, Framework};
use crate::model::{Detail, Form, Job, Schedule, Task, TaskStatus};
use crate::python::{Node, Value};
use crate::schedule::Dialect;

const CRONTABS: &[&str] = &["huey.crontab", "huey.api.crontab", "huey.contrib.djhuey.crontab"];

pub(super) const FRAMEWORK: Framework = Framework {
    words: &[Word::new("cron", |hit| hit.precedes(&["tab"])).with(&["huey"])],
    exports: CRONTABS,
    constructors: &["crontab"],
    construct,
    survey,
};

const CRONTAB: Signature = Signature {
    positional: &["minute", "hour", "day", "month", "day_of_week", "strict"],
    others: &[],
    form: Form::Call,
    prepare: Some,
};

fn construct<'p>(cx: &mut Context<'p>, callee: &Value<'p>, call: Node<'p>) -> Option<Schedule> {
    callee.symbol().filter(|name| CRONTABS.contains(name))?;
    let (library, arguments) = (cx.supported(Dialect::Huey)?, cx.eval.arguments(call));
    Some(CRONTAB.read(cx, call, &arguments, library))
}

fn survey(cx: &mut Context) {
    for call in cx.module.calls_named(&["periodic_task", "db_periodic_task"]) {
        let (Some(function), Some(when)) =
            (call.decorated(), cx.eval.arguments(call).get(0, "validate_datetime"))
        else {
            continue;
        };
        let schedules = cx.schedules(when, |cx| {
            let value = cx.eval.value(when);
            cx.constructed(&value).filter(|schedule| schedule.library.dialect == Dialect::Huey)
        });
        let Some(library) = schedules.first().map(|schedule| schedule.library) else { continue };
        let name = call.keyword("name").and_then(|name| cx.eval.certain_text(name));
        let job = Job {
            name: name.or_else(|| Some(function.name().to_owned())),
            task: Some(Task { name: cx.dotted_name(function), written: None, status: TaskStatus::Found }),
            ..Job::new(Some(call.place()), library, schedules, Detail::Plain)
        };
        cx.add(job, call);
    }
}
