//! Jobs that code adds: `add_periodic_task(...)` and `@periodic_task(run_every=...)`.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{schedules, tasks};
use crate::frameworks::Context;
use crate::model::{Detail, Job, Replaces};
use crate::python::{Arguments, Node, Value};
use crate::schedule::Dialect;

pub(super) fn survey(cx: &mut Context) {
    let mut by_key = FxHashMap::default();
    for call in cx.module.calls_named(&["add_periodic_task"]) {
        let arguments = cx.eval.arguments(call);
        let (Some(schedule), Some(signature)) = (arguments.get(0, "schedule"), arguments.get(1, "sig"))
        else {
            continue;
        };
        let (library, schedules) = (cx.library(Dialect::Celery), schedules::of(cx, schedule));
        let name = arguments.get(4, "name").and_then(|name| cx.eval.certain_text(name));
        let task = tasks::referred_to(cx, signature);
        let mut job = Job { name, task, ..Job::new(Some(call.place()), library, schedules, Detail::Plain) };
        // All handlers run. Other functions and branches may be alternatives to each other.
        let always_runs = cx.surroundings(call).in_handler && !call.is_conditional();
        let group = (!always_runs).then(|| (call.branch(), call.receiver().map(Node::text)));
        if let Some(key) = key(cx, &job, signature, &arguments)
            && let Some(earlier) = by_key.insert((group, key), cx.inventory.jobs.len())
        {
            job.replaces = Replaces::of(&mut cx.inventory.jobs[earlier], call.place());
        }
        job.name = job.name.or_else(|| Some(job.task.as_ref()?.name.clone()));
        super::add(cx, job, call);
    }
    for call in cx.module.calls_named(&["periodic_task"]) {
        let (Some(function), Some(schedule)) = (call.decorated(), call.keyword("run_every")) else {
            continue;
        };
        let (library, schedules) = (cx.library(Dialect::Celery), schedules::of(cx, schedule));
        let task = tasks::of_function(cx, function);
        let job = Job::new(Some(call.place()), library, schedules, Detail::Plain);
        super::add(cx, Job { name: Some(task.name.clone()), task: Some(task), ..job }, call);
    }
}

/// What Celery files the entry under: its name, or else its task and arguments.
fn key<'p>(
    cx: &mut Context<'p>,
    job: &Job,
    signature: Node<'p>,
    arguments: &Arguments<'p>,
) -> Option<String> {
    if arguments.is_open() || arguments.get(4, "name").is_some() {
        return job.name.clone();
    }
    let mut passed: Vec<_> = [(2, "args"), (3, "kwargs")]
        .iter()
        .filter_map(|(at, name)| Some((*name, arguments.get(*at, name)?)))
        .collect();
    let mut value = cx.eval.value(signature);
    while let Value::Object(callee, call) = value {
        if call.callee_name() != Some("set") {
            passed.extend(call.arguments().map(|it| (it.keyword().unwrap_or_default(), it.value)));
        }
        let Value::Member(owner, _) = &*callee else { break };
        value = (**owner).clone();
    }
    // Anything but a literal may differ between two calls that look alike.
    let passed =
        passed.iter().map(|(name, value)| value.is_literal().then(|| format!("{name}={}", value.text())));
    Some(format!("{}({})", job.task.as_ref()?.name, passed.collect::<Option<Vec<_>>>()?.iter().join(",")))
}
