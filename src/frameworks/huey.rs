//! Huey's `crontab` and its `periodic_task` decorators.

use super::screen::Word;
use super::signature::Signature;
use super::{Context, Framework};
use crate::model::{Detail, Form, Job, Schedule, Task, TaskStatus, Zone};
use crate::python::{Loader, Node, Value};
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
            zone: if runs_on_local_time(cx, call) { Zone::Machine } else { Zone::Default },
            ..Job::new(Some(call.place()), library, schedules, Detail::Plain)
        };
        cx.add(job, call);
    }
}

/// `utc=False`, on the Huey instance or in Django's `HUEY` setting.
fn runs_on_local_time<'p>(cx: &mut Context<'p>, decorator: Node<'p>) -> bool {
    let instance = decorator.receiver().and_then(|huey| Some(cx.eval.value(huey).made_by()?.1));
    let utc = match instance {
        Some(call) => call.keyword("utc"),
        None => match cx
            .workspace
            .project
            .django_settings(cx.module)
            .and_then(|it| cx.eval.export(it, "HUEY", decorator))
            .map(|it| it.value)
        {
            Some(Value::Dict(options)) => options.get("utc"),
            other => other.and_then(|huey| huey.made_by()?.1.keyword("utc")),
        },
    };
    utc.is_some_and(|utc| cx.eval.value(utc).truth() == Some(false))
}
