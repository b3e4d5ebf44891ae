//! APScheduler 3: its triggers, `add_job` and `scheduled_job`.

use jiff::SignedDuration;

use super::screen::Word;
use super::signature::Signature;
use super::{Context, Framework};
use crate::model::{
    Detail, Form, Job, Library, Refusal, Refused, Schedule, Task, TaskStatus, Timing, Trigger, Zone,
};
use crate::python::{Arguments, Node, Value};
use crate::schedule::{Dialect, Input};
use crate::spelling::nearest;

pub(super) const FRAMEWORK: Framework = Framework {
    words: &[Word::new("chedule", |hit| {
        hit.follows(&["aps"]) || hit.precedes(&["r.add_job(", "d_job(", "r.task("])
    })],
    exports: &["apscheduler.triggers.cron.CronTrigger", "apscheduler.triggers.interval.IntervalTrigger"],
    constructors: &["CronTrigger", "from_crontab", "IntervalTrigger"],
    construct,
    survey,
};

const CRON_PARAMETERS: &[&str] = &[
    "year",
    "month",
    "day",
    "week",
    "day_of_week",
    "hour",
    "minute",
    "second",
    "start_date",
    "end_date",
    "timezone",
    "jitter",
];
const CRON_TRIGGER: Signature = Signature {
    positional: CRON_PARAMETERS,
    others: &[],
    form: Form::Call,
    prepare: |input| (input != Input::Other("None")).then_some(input),
};
const UNITS: [(&str, f64); 5] =
    [("weeks", 604_800.0), ("days", 86_400.0), ("hours", 3_600.0), ("minutes", 60.0), ("seconds", 1.0)];
const INTERVAL_OPTIONS: [&str; 4] = ["start_date", "end_date", "timezone", "jitter"];
/// The keywords of `add_job` that are not passed on to the trigger.
const JOB_KEYWORDS: &[&str] = &[
    "func",
    "trigger",
    "args",
    "kwargs",
    "id",
    "name",
    "misfire_grace_time",
    "coalesce",
    "max_instances",
    "next_run_time",
    "jobstore",
    "executor",
    "replace_existing",
];

fn construct<'p>(cx: &mut Context<'p>, callee: &Value<'p>, call: Node<'p>) -> Option<Schedule> {
    let name = callee.symbol()?.strip_prefix("apscheduler.triggers.")?;
    let (library, arguments) = (cx.supported(Dialect::Apscheduler)?, cx.eval.arguments(call));
    let (schedule, zone) = match name {
        "cron.CronTrigger" => (cron(cx, call, &arguments, library), arguments.get(10, "timezone")),
        "interval.IntervalTrigger" => (interval(cx, call, &arguments, library), arguments.get(7, "timezone")),
        "date.DateTrigger" => {
            (Schedule::new(Some(call.place()), library, Timing::Once(None)), arguments.get(1, "timezone"))
        }
        "cron.CronTrigger.from_crontab" => {
            let line = cx.written(arguments.get(0, "expr")?);
            (Schedule::from_line(Some(call.place()), library, line), arguments.get(1, "timezone"))
        }
        _ => return None,
    };
    let unnamed = if arguments.is_open() { Zone::Unknown } else { Zone::Machine };
    let zone = zone.map(|zone| cx.zone(zone, library)).filter(|zone| !matches!(zone, Zone::Default));
    // A trigger with no zone of its own takes that of its dates.
    let zone = zone.or_else(|| {
        let date = ["start_date", "end_date", "run_date"]
            .into_iter()
            .find_map(|name| arguments.keywords.get(name))?;
        let value = cx.eval.value(date);
        cx.date(&value, library)
            .map_or(Some(Zone::Unknown), |date| Some(date.zone).filter(|zone| !matches!(zone, Zone::Default)))
    });
    Some(Schedule { zone: Some(zone.unwrap_or(unnamed)), ..schedule })
}

fn cron<'p>(cx: &mut Context<'p>, call: Node<'p>, arguments: &Arguments<'p>, library: Library) -> Schedule {
    let schedule = CRON_TRIGGER.read(cx, call, arguments, library);
    match arguments.get(0, "year").or(arguments.get(3, "week")) {
        // These also change what the omitted fields mean.
        Some(_) if schedule.working_fields().is_some() => Schedule::new(
            schedule.place,
            library,
            Timing::Unknown("`year` and `week` are not modelled".into()),
        ),
        _ => schedule,
    }
}

fn interval<'p>(
    cx: &mut Context<'p>,
    call: Node<'p>,
    arguments: &Arguments<'p>,
    library: Library,
) -> Schedule {
    let length = cx.eval.duration_of(call, arguments, &UNITS, &INTERVAL_OPTIONS);
    let timing = match length.value {
        // APScheduler turns an empty interval into a second.
        Value::Duration(every) if every.is_zero() => Timing::Interval(SignedDuration::from_secs(1)),
        Value::Duration(every) => Timing::Interval(every),
        _ => Timing::Unknown(length.why_unknown()),
    };
    let units = UNITS.map(|(unit, _)| unit);
    let refused = arguments.keywords.items.iter().filter_map(|item| {
        let name =
            item.key.text().filter(|name| !units.contains(name) && !INTERVAL_OPTIONS.contains(name))?;
        let why = Refusal::Unknown { keywords: units.to_vec(), text: None };
        Some(Refused { name: name.to_owned(), place: item.value.module.place(item.key_span), why })
    });
    Schedule::new(Some(call.place()), library, timing).refusing(refused.collect())
}

fn survey(cx: &mut Context) {
    // Flask-APScheduler's decorator has a name that many others share.
    let names_trigger = |call: &Node| {
        call.arguments().any(|it| matches!(it.value.literal_text(), Some("cron" | "interval" | "date")))
    };
    let calls = cx.module.calls_named(&["add_job", "scheduled_job", "task"]).into_iter();
    for call in calls.filter(|call| call.callee_name() != Some("task") || names_trigger(call)) {
        job(cx, call);
    }
}

fn job<'p>(cx: &mut Context<'p>, call: Node<'p>) -> Option<()> {
    let receiver = cx.eval.value(call.receiver()?);
    let scheduler =
        receiver.made_by().filter(|(class, _)| class.contains("apscheduler.")).map(|(_, call)| call);
    // A scheduler that is passed in or kept on `self` is known only by its name and the file's imports.
    let is_out_of_view = matches!(receiver, Value::Unknown(_))
        && call.receiver()?.text().to_lowercase().contains("sched")
        && cx.module.imports_from("apscheduler");
    if scheduler.is_none() && !is_out_of_view {
        return None;
    }
    let (library, all) = (cx.supported(Dialect::Apscheduler)?, cx.eval.arguments(call));
    let is_decorator = call.callee_name() != Some("add_job");
    let trigger = all.keywords.get("trigger").or(all.positional.get(usize::from(!is_decorator)).copied())?;
    let mut own = Arguments { positional: Vec::new(), splat: None, ..all.clone() };
    own.keywords.items.retain(|item| item.key.text().is_none_or(|key| !JOB_KEYWORDS.contains(&key)));
    // With other keywords than APScheduler's, it is more likely the project's own wrapper.
    let is_foreign = |key| {
        nearest(key, CRON_PARAMETERS.iter().copied().chain(UNITS.map(|(unit, _)| unit)).chain(["run_date"]))
            .is_none()
    };
    if is_out_of_view && own.keywords.items.iter().filter_map(|item| item.key.text()).any(is_foreign) {
        return None;
    }
    let schedules = cx.schedules(call, |cx| {
        let found = cx.eval.find(trigger);
        Some(match found.value.text() {
            Some("cron") => cron(cx, call, &own, library),
            Some("interval") => interval(cx, call, &own, library),
            Some("date") => Schedule::new(Some(call.place()), library, Timing::Once(None)),
            _ if let Some(schedule) = cx.constructed(&found.value) => schedule,
            _ => cx.plain_schedule(trigger, library, Timing::Unknown(found.why_unknown())),
        })
    });

    let scheduler_zone = scheduler.and_then(|scheduler| scheduler.keyword("timezone"));
    let trigger_call = cx.eval.value(trigger).made_by().map(|(_, call)| call);
    let named = own.keywords.get("timezone").filter(|_| trigger_call.is_none()).or(scheduler_zone);
    let zone = named.map_or(if scheduler.is_some() { Zone::Machine } else { Zone::Unknown }, |zone| {
        cx.zone(zone, library)
    });
    let mut detail = Trigger::default();
    if schedules.iter().all(|schedule| schedule.zone.is_some()) {
        let keywords = own.keywords.items.iter().filter(|item| item.value.is_in(cx.module));
        detail.dropped = keywords.map(|item| cx.module.place(item.key_span)).collect();
        let misses_zone =
            schedules.iter().all(|it| it.cron().is_some() && matches!(it.zone, Some(Zone::Machine)));
        // Django sets the process's zone to its `TIME_ZONE`, so the trigger gets that one anyway.
        let ignored = scheduler_zone.filter(|zone| {
            misses_zone && !zone.text().contains("TIME_ZONE") && !zone.text().contains("get_")
        });
        detail.ignored_zone = ignored.map(|zone| cx.written(zone));
    }
    let dates = trigger_call.map_or(own, |call| cx.eval.arguments(call));

    let function = match call.decorated() {
        Some(function) => Some(Value::Definition(function)),
        None => all.get(0, "func").filter(|_| !is_decorator).map(|function| cx.eval.value(function)),
    };
    let task = function.and_then(|function| match function {
        Value::Definition(function) => Some((cx.dotted_name(function), TaskStatus::Found)),
        other => Some((other.text()?.to_owned(), TaskStatus::OutOfView)),
    });
    let name =
        ["id", "name"].into_iter().find_map(|keyword| cx.eval.certain_text(all.keywords.get(keyword)?));
    let job = Job {
        name: name.or_else(|| Some(task.as_ref()?.0.rsplit(['.', ':']).next()?.to_owned())),
        task: task.map(|(name, status)| Task { name, written: None, status }),
        zone,
        enabled: all
            .keywords
            .get("next_run_time")
            .is_none_or(|first| !matches!(cx.eval.value(first), Value::None)),
        ..Job::new(Some(call.place()), library, schedules, Detail::Trigger(detail))
    };
    add(cx, job, call, &dates);
    Some(())
}

/// Records a job that runs between the `start_date` and the `end_date` among `dates`.
pub(super) fn add<'p>(cx: &mut Context<'p>, mut job: Job, call: Node<'p>, dates: &Arguments<'p>) {
    let zone = match (job.zone(), &cx.config.zone) {
        (Zone::Named(zone), _) | (_, Some(zone)) => Zone::Named(zone.clone()),
        (unnamed, None) => unnamed.clone(),
    };
    let mut date = |name| cx.instant(dates.keywords.get(name)?, &zone, job.library);
    let (starts, last, once) = (date("start_date"), date("end_date"), date("run_date"));
    job.schedules
        .iter_mut()
        .filter(|it| it.timing == Timing::Once(None))
        .for_each(|it| it.timing = Timing::Once(once));
    let ends = last.and_then(|last| last.checked_add(SignedDuration::from_nanos(1)).ok());
    cx.add(Job { starts, ends, ..job }, call);
}
