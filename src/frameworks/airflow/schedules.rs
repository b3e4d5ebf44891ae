//! What may be passed as a DAG's `schedule`.

use jiff::SignedDuration;

use super::THREE;
use crate::frameworks::Context;
use crate::model::{Library, Schedule, Timing};
use crate::python::{Arguments, Kind, Node, Operator, Value};

const ASSETS: &str = "when its assets are updated";
const BY_HAND: &str = "only when triggered";
const UNTIMED: [&str; 2] = [".NullTimetable", ".PartitionedAtRuntime"];

pub(super) struct Read {
    pub schedule: Schedule,
    /// Set by a timetable class, which means the same in every version.
    pub data_interval: Option<bool>,
}

pub(super) fn omitted(site: Node, arguments: &Arguments, library: Library) -> Read {
    let timing = if arguments.is_open() {
        Timing::Unknown("its arguments are unpacked from a value that is not known".into())
    } else if library.newest < THREE {
        Timing::Interval(SignedDuration::from_hours(24))
    } else {
        Timing::Manual(BY_HAND.into())
    };
    Read { schedule: Schedule::new(Some(site.place()), library, timing), data_interval: None }
}

pub(super) fn read<'p>(cx: &mut Context<'p>, node: Node<'p>, library: Library) -> Read {
    let found = cx.eval.find(node);
    let usual = |schedule| Read { schedule, data_interval: None };
    let invalid = |message: &str| usual(Schedule::invalid(Some(node.place()), library, message.to_owned()));
    let timing = match &found.value {
        Value::None => Timing::Manual(BY_HAND.into()),
        Value::Text(preset) if **preset == *"@once" => Timing::Once(None),
        Value::Text(preset) if **preset == *"@continuous" => {
            Timing::Manual("again as soon as each run ends".into())
        }
        Value::Text(_) => return usual(Schedule::from_line(Some(node.place()), library, cx.written(node))),
        Value::Duration(every) => Timing::Interval(*every),
        Value::Int(_) | Value::Float(_) => {
            return invalid("a number is not a schedule; write `timedelta(seconds=...)`");
        }
        Value::Sequence(_, items) if items.iter().any(|item| item.value.text().is_some()) => {
            return invalid("a list holds assets, not cron lines; use `MultipleCronTriggerTimetable`");
        }
        Value::Sequence(..) => Timing::Manual(ASSETS.into()),
        value if let Some(read) = timetable(cx, value, library) => return read,
        value if value.made_by().is_some_and(|(class, _)| UNTIMED.iter().any(|it| class.ends_with(it))) => {
            Timing::Manual(BY_HAND.into())
        }
        _ if is_asset(cx, found.at) => Timing::Manual(ASSETS.into()),
        _ => Timing::Unknown(found.why_unknown()),
    };
    usual(cx.plain_schedule(node, library, timing))
}

fn timetable<'p>(cx: &mut Context<'p>, value: &Value<'p>, library: Library) -> Option<Read> {
    let (class, call) = value.made_by().filter(|(class, _)| class.starts_with("airflow."))?;
    let class = class.rsplit('.').next()?;
    let arguments = cx.eval.arguments(call);
    let inner = match class {
        "CronTriggerTimetable" | "CronDataIntervalTimetable" | "CronPartitionTimetable" => {
            arguments.get(0, "cron")
        }
        "DeltaTriggerTimetable" | "DeltaDataIntervalTimetable" => arguments.get(0, "delta"),
        "AssetOrTimeSchedule" | "DatasetOrTimeSchedule" => arguments.get(0, "timetable"),
        _ => None,
    };
    // A timetable that holds itself is unknown, and ends here.
    let inner = inner.filter(|&inner| {
        cx.eval.value(inner).made_by().is_none_or(|(name, _)| !name.ends_with("OrTimeSchedule"))
    })?;
    if class.ends_with("OrTimeSchedule") {
        return Some(read(cx, inner, library));
    }
    cx.eval.value(inner).made_by().is_none().then_some(())?;
    let zone = arguments.get(1, "timezone").map(|zone| cx.zone(zone, library));
    Some(Read {
        schedule: Schedule { zone, ..read(cx, inner, library).schedule },
        data_interval: Some(class.contains("DataInterval")),
    })
}

/// An asset, a condition on assets, or a timetable that waits for them.
fn is_asset<'p>(cx: &mut Context<'p>, mut node: Node<'p>) -> bool {
    while let Kind::Binary(Operator::Union | Operator::Intersection, left, _) = node.kind() {
        node = node.to(*left);
    }
    match cx.eval.value(node) {
        Value::Definition(function) => function.decorators().any(|it| it.decorator_name() == Some("asset")),
        value => value.made_by().is_some_and(|(class, _)| {
            class.starts_with("airflow.") && (class.contains("Asset") || class.contains("Dataset"))
        }),
    }
}
