//! Kailash's `WorkflowScheduler`.

use super::screen::Word;
use super::{Context, Framework};
use crate::model::{Detail, Job, Schedule, Timing, Zone};
use crate::python::{Node, Value};
use crate::schedule::Dialect;

pub(super) const FRAMEWORK: Framework = Framework {
    words: &[Word::new("chedule", |hit| hit.follows(&[".s"]) && hit.precedes(&["_cron(", "_interval("]))],
    exports: &["kailash.runtime.scheduler.WorkflowScheduler"],
    constructors: &[],
    construct: |_, _, _| None,
    survey,
};

fn survey(cx: &mut Context) {
    for call in cx.module.calls_named(&["schedule_cron", "schedule_interval"]) {
        job(cx, call);
    }
}

fn job<'p>(cx: &mut Context<'p>, call: Node<'p>) -> Option<()> {
    let receiver = cx.eval.value(call.receiver()?);
    let scheduler =
        receiver.made_by().filter(|(class, _)| class.starts_with("kailash.")).map(|(_, call)| call);
    // A scheduler that is passed in or kept on `self` is known only by the file's imports.
    let is_out_of_view = matches!(receiver, Value::Unknown(_)) && cx.module.imports_from("kailash");
    if scheduler.is_none() && !is_out_of_view {
        return None;
    }
    let (library, arguments) = (cx.library(Dialect::Kailash), cx.eval.arguments(call));
    let is_cron = call.callee_name() == Some("schedule_cron");
    let when = arguments.get(1, if is_cron { "cron_expression" } else { "seconds" })?;
    let schedules = cx.schedules(when, |cx| {
        if is_cron {
            return Some(Schedule::from_line(Some(when.place()), library, cx.written(when)));
        }
        let seconds = cx.eval.find(when);
        let timing =
            seconds.value.seconds().map_or_else(|| Timing::Unknown(seconds.why_unknown()), Timing::Interval);
        Some(cx.plain_schedule(when, library, timing))
    });
    let zone = scheduler.map_or(Zone::Unknown, |scheduler| {
        cx.eval.arguments(scheduler).get(2, "timezone").map_or(Zone::Default, |zone| cx.zone(zone, library))
    });
    let name = arguments.get(2, "name").and_then(|name| cx.eval.certain_text(name));
    cx.add(Job { name, zone, ..Job::new(Some(call.place()), library, schedules, Detail::Plain) }, call);
    Some(())
}
