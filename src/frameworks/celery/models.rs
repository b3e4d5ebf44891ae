//! django-celery-beat rows that code creates, in migrations too.

use itertools::Itertools;

use super::{app, entries, rows, schedules, tasks};
use crate::frameworks::Context;
use crate::frameworks::signature::Signature;
use crate::model::{Detail, Form, Job, Schedule, Timing, Zone};
use crate::python::{Arguments, Node, Value};
use crate::schedule::{Dialect, Input};

const CREATORS: [&str; 3] = ["create", "get_or_create", "update_or_create"];
const MODELS: [&str; 5] =
    ["PeriodicTask", "CrontabSchedule", "IntervalSchedule", "SolarSchedule", "ClockedSchedule"];

const CRONTAB_ROW: Signature = Signature {
    positional: &[],
    others: &["timezone", "id", "pk"],
    form: Form::Row,
    prepare: |input| Some(as_column(input)),
};

/// The columns are text, so Django stores `str(value)`.
fn as_column(input: Input) -> Input {
    match input {
        Input::Number(number) => Input::Text(number.to_string()),
        Input::Collection(items) => {
            let numbers = items
                .iter()
                .map(|item| if let Input::Number(number) = item { number.to_string() } else { "...".into() });
            Input::Text(format!("[{}]", numbers.format(", ")))
        }
        other => other,
    }
}

/// The model that `callee` creates a row of.
fn model_of(callee: &Value) -> Option<&'static str> {
    let path = match callee {
        // `Model.objects.using(alias).create`
        Value::Member(manager, method) if CREATORS.contains(method) => {
            manager.made_by()?.0.strip_suffix(".objects.using")?
        }
        _ => match callee.symbol()?.split_once(".objects.") {
            Some((model, method)) => Some(model).filter(|_| CREATORS.contains(&method))?,
            None => callee.symbol()?,
        },
    };
    let name = path.strip_prefix("django_celery_beat.models.")?;
    MODELS.into_iter().find(|model| model.eq_ignore_ascii_case(name))
}

/// The keywords of the call, with its `defaults`.
fn columns<'p>(cx: &mut Context<'p>, call: Node<'p>) -> Arguments<'p> {
    let mut columns = cx.eval.arguments(call);
    let is_defaults = |key: &Value| matches!(key.text(), Some("defaults" | "create_defaults"));
    for defaults in columns.keywords.items.extract_if(.., |item| is_defaults(&item.key)).collect::<Vec<_>>() {
        let Value::Dict(defaults) = cx.eval.value(defaults.value) else {
            columns.keywords.is_open = true;
            continue;
        };
        columns.keywords.items.retain(|item| item.key.text().is_none_or(|key| defaults.get(key).is_none()));
        columns.keywords.items.extend(defaults.items.iter().cloned());
        columns.keywords.is_open |= defaults.is_open;
    }
    // A row may be filled in after it is made, and a lookup such as `hour__in` is no column.
    let is_filled_in = call
        .reads_of_target()
        .take(100)
        .any(|row| row.parent().is_some_and(|column| column.stored().is_some()));
    let lookups = columns
        .keywords
        .items
        .extract_if(.., |item| item.key.text().is_some_and(|key| key.contains("__")))
        .count();
    columns.keywords.is_open |=
        is_filled_in || lookups > 0 || !std::mem::take(&mut columns.positional).is_empty();
    columns
}

pub(super) fn construct<'p>(cx: &mut Context<'p>, callee: &Value<'p>, call: Node<'p>) -> Option<Schedule> {
    if callee
        .symbol()
        .is_some_and(|name| name.starts_with("django_celery_beat.") && name.ends_with(".from_schedule"))
    {
        let value = cx.eval.value(call.arguments().next()?.value);
        return value
            .made_by()
            .filter(|(name, _)| name.starts_with("celery."))
            .and_then(|_| cx.constructed(&value));
    }
    let model = model_of(callee).filter(|model| *model != "PeriodicTask")?;
    let (library, columns, place) = (cx.library(Dialect::Celery), columns(cx, call), Some(call.place()));
    let mut column = |name| columns.keywords.get(name).map(|node| cx.eval.find(node));
    let unknown = |why| Schedule::new(place.clone(), library, Timing::Unknown(why));
    Some(match model {
        "CrontabSchedule" => {
            let zone = match columns.keywords.get("timezone") {
                Some(zone) => cx.zone(zone, library),
                None if columns.is_open() => Zone::Unknown,
                None => Some(app::of(cx))
                    .filter(|app| app.rows_take_zone)
                    .map_or(Zone::Default, |app| app.zone.clone()),
            };
            Schedule { zone: Some(zone), ..CRONTAB_ROW.read(cx, call, &columns, library) }
        }
        "IntervalSchedule" => {
            let (every, period) = (column("every")?, column("period"));
            let constant = |value: &Value| {
                Some(value.symbol()?.strip_prefix("django_celery_beat.")?.rsplit('.').next()?.to_lowercase())
            };
            let name =
                period.as_ref().map(|it| it.value.text().map(str::to_owned).or_else(|| constant(&it.value)));
            match (every.value.int(), name) {
                (Some(every), Some(Some(name))) => rows::interval(place, library, every, &name),
                (Some(every), None) if !columns.is_open() => rows::interval(place, library, every, ""),
                (Some(_), _) => unknown(period.unwrap_or(every).why_unknown()),
                (None, _) => unknown(every.why_unknown()),
            }
        }
        "SolarSchedule" => {
            Schedule::new(place.clone(), library, Timing::Solar(column("event")?.value.text()?.to_owned()))
        }
        _ => Schedule::new(place, library, Timing::Once(None)),
    })
}

pub(super) fn survey(cx: &mut Context) {
    // `create` is too common a name to follow in every file.
    if !cx.module.contains("django_celery_beat") {
        return;
    }
    let calls = cx.module.calls_named(&[&CREATORS[..], &MODELS].concat());
    let models: Vec<_> = calls
        .into_iter()
        .filter_map(|call| Some((call, model_of(&cx.eval.value(call.callee()?))?)))
        .collect();
    for &(call, _) in models.iter().filter(|(_, model)| *model == "PeriodicTask") {
        periodic_task(cx, call);
    }
    crate::frameworks::add_bare(cx, models.into_iter().map(|(call, _)| call));
}

fn periodic_task<'p>(cx: &mut Context<'p>, call: Node<'p>) {
    let (library, columns) = (cx.library(Dialect::Celery), columns(cx, call).keywords);
    let mut references = ["interval", "interval_id", "crontab", "crontab_id", "solar", "clocked"]
        .into_iter()
        .filter_map(|name| columns.get(name));
    let schedules = match references.find(|&it| !matches!(cx.eval.value(it), Value::None)) {
        Some(schedule) => schedules::of(cx, schedule),
        None => vec![Schedule::new(
            Some(call.place()),
            library,
            Timing::Unknown("its schedule is set elsewhere".into()),
        )],
    };
    let job = Job {
        name: columns.get("name").and_then(|name| cx.eval.certain_text(name)),
        task: columns.get("task").and_then(|task| tasks::referred_to(cx, task)),
        enabled: entries::is_enabled(cx, &columns),
        is_one_off: columns.get("one_off").and_then(|it| cx.eval.value(it).truth()) == Some(true),
        ..Job::new(Some(call.place()), library, schedules, Detail::Row(Vec::new()))
    };
    super::add(cx, job, call);
}
