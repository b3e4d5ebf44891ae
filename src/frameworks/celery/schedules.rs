//! What may stand as a Celery job's schedule.

use super::rows;
use crate::frameworks::Context;
use crate::frameworks::signature::Signature;
use crate::model::{Form, Refusal, Refused, Schedule, Timing};
use crate::python::{Node, Value};
use crate::schedule::{Dialect, Version};

const MODULES: [&str; 3] = ["celery.schedules.", "celery.task.schedules.", "celery.beat."];
const FROM_STRING: Version = Version::new(5, 5);
const CRONTAB: Signature = Signature {
    positional: &["minute", "hour", "day_of_week", "day_of_month", "month_of_year"],
    others: &["nowfun", "app"],
    form: Form::Call,
    prepare: Some,
};
const TZ_AWARE_CRONTAB: Signature = Signature {
    positional: &["minute", "hour", "day_of_week", "day_of_month", "month_of_year", "tz"],
    ..CRONTAB
};

/// `crontab` of `celery.schedules.crontab`.
pub(super) fn class_name<'a>(value: &'a Value) -> Option<&'a str> {
    MODULES.iter().find_map(|module| value.symbol()?.strip_prefix(module))
}

pub(super) fn construct<'p>(cx: &mut Context<'p>, callee: &Value<'p>, call: Node<'p>) -> Option<Schedule> {
    let is_tz_aware = callee.symbol() == Some("django_celery_beat.tzcrontab.TzAwareCrontab");
    let class = if is_tz_aware { "" } else { class_name(callee)? };
    let (library, arguments) = (cx.library(Dialect::Celery), cx.eval.arguments(call));
    let place = Some(call.place());
    Some(match class {
        _ if is_tz_aware => {
            let zone = arguments.get(5, "tz").map(|zone| cx.zone(zone, library));
            Schedule { zone, ..TZ_AWARE_CRONTAB.read(cx, call, &arguments, library) }
        }
        "crontab" => CRONTAB.read(cx, call, &arguments, library),
        "crontab.from_string" if library.newest < FROM_STRING => {
            let refused = Refused {
                name: "from_string".into(),
                place: call.callee()?.place(),
                why: Refusal::AddedIn(FROM_STRING),
            };
            let line = Schedule::from_line(place, library, cx.written(arguments.get(0, "crontab")?));
            Schedule { fields: None, faults: Vec::new(), ..line }.refusing(vec![refused])
        }
        "crontab.from_string" => {
            Schedule::from_line(place, library, cx.written(arguments.get(0, "crontab")?))
        }
        "schedule" => interval(cx, arguments.get(0, "run_every")?),
        "solar" => {
            let event = cx.eval.find(arguments.get(0, "event")?);
            let mut degrees = |position, name| cx.eval.value(arguments.get(position, name)?).float();
            let name = event.value.text();
            match (rows::solar_refusal(name, degrees(1, "lat"), degrees(2, "lon")), name) {
                (Some(why), _) => Schedule::invalid(place, library, why),
                (None, Some(name)) => Schedule::new(place, library, Timing::Solar(name.into())),
                (None, None) => Schedule::new(place, library, Timing::Unknown(event.why_unknown())),
            }
        }
        _ => return None,
    })
}

/// The schedules that `node` can be.
pub(super) fn of<'p>(cx: &mut Context<'p>, node: Node<'p>) -> Vec<Schedule> {
    cx.schedules(node, |cx| {
        let value = cx.eval.value(node);
        Some(cx.constructed(&value).unwrap_or_else(|| interval(cx, node)))
    })
}

fn interval<'p>(cx: &mut Context<'p>, node: Node<'p>) -> Schedule {
    let found = cx.eval.find(node);
    let timing = match (found.value.seconds(), found.value.type_name()) {
        (Some(every), _) => Timing::Interval(every),
        (_, Some("None" | "dict" | "int" | "float")) | (_, None) if class_name(&found.value).is_none() => {
            Timing::Unknown(found.why_unknown())
        }
        (_, type_name) => Timing::Invalid(format!("a {} is not a schedule", type_name.unwrap_or("class"))),
    };
    let library = cx.library(Dialect::Celery);
    cx.plain_schedule(node, library, timing)
}
