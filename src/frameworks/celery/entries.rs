//! The entries of beat schedules, wherever their dicts sit.
//!
//! A dict is an entry if it reaches a beat setting; or has a `task` and a plausible `schedule`; or sits beside one that does.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::revisions::Revisions;
use super::settings::{Setting, Write};
use super::tables::{self, Gatherer, Member};
use super::{app, schedules, tasks};
use crate::frameworks::Context;
use crate::model::{Detail, Entry, Job, Key, KeyValue, Replaces, Schedule, Timing};
use crate::python::{Dict, Item, Kind, Node, Value};
use crate::schedule::{Dialect, Grammar};

const SETTING_NAMES: [&str; 3] = ["beat_schedule", "CELERY_BEAT_SCHEDULE", "CELERYBEAT_SCHEDULE"];

pub(super) fn survey<'p>(cx: &mut Context<'p>, writes: &[Write<'p>]) {
    let mut gatherer = Gatherer::default();
    for write in writes
        .iter()
        .filter(|write| write.is(Setting::Schedule) && write.name.to_lowercase().ends_with("beat_schedule"))
    {
        gatherer.contents(cx, write.value);
    }
    let module = cx.module;
    for reference in module.nodes_named(&SETTING_NAMES) {
        gatherer.additions(cx, reference);
    }
    let mut found = Entries { revisions: Revisions::of(module), ..Entries::default() };
    gatherer.members.sort_by_key(|member| member.value.span());
    gatherer.members.into_iter().for_each(|member| found.add(cx, member, true));

    for dict in module.nodes().filter(|&node| tables::is_dict(node)) {
        if !found.seen.contains(&dict) && looks_like_entry(cx, dict, &mut found) {
            neighbours(dict).into_iter().for_each(|member| found.add(cx, member, false));
        }
    }
}

fn value_under<'p>(dict: Node<'p>, key: &str) -> Option<Node<'p>> {
    tables::listed(dict)
        .into_iter()
        .rfind(|member| member.literal_key() == Some(key))
        .map(|member| member.value)
}

fn looks_like_entry<'p>(cx: &mut Context<'p>, dict: Node<'p>, entries: &mut Entries) -> bool {
    let Some(schedule) = value_under(dict, "task").and_then(|_| value_under(dict, "schedule")) else {
        return false;
    };
    let value = cx.eval.value(schedule);
    match value.text() {
        Some(line) => {
            Grammar::newest(Dialect::Cron).read_line(line).is_ok()
                && !entries.revisions.reads_schedules
                && entries.is_about_celery(cx)
        }
        None => {
            value.seconds().is_some()
                || matches!(&value, Value::Object(class, _) if schedules::class_name(class).is_some())
        }
    }
}

/// `dict` under the key that it has, and the entries beside it.
fn neighbours(dict: Node) -> Vec<Member> {
    let value = dict
        .parent()
        .filter(|&parent| tables::sole_item(parent).is_some() && is_keyed(parent))
        .unwrap_or(dict);
    let value = if is_keyed(value) {
        value
    } else {
        value.reads_of_target().find(|&read| is_keyed(read)).unwrap_or(value)
    };
    let Some(table) = value.parent().filter(|&parent| is_table(parent)) else {
        return vec![tables::added(value).unwrap_or(Member {
            key: tables::Key::Unknown,
            value,
            table: None,
        })];
    };
    let is_entry = |member: &Member| {
        let dict = tables::sole_item(member.value).unwrap_or(member.value);
        member.value == value
            || tables::is_dict(dict)
                && ["task", "schedule"].iter().any(|key| value_under(dict, key).is_some())
    };
    tables::listed(table).into_iter().filter(is_entry).collect()
}

fn is_table(node: Node) -> bool {
    tables::is_dict(node) || node.callee_name() == Some("update")
}

fn is_keyed(value: Node) -> bool {
    value.parent().is_some_and(is_table) || tables::added(value).is_some()
}

#[derive(Default)]
struct Entries<'p> {
    revisions: Revisions<'p>,
    is_about_celery: Option<bool>,
    seen: FxHashSet<Node<'p>>,
    /// The index in the inventory of the job that each table last listed under each name.
    by_name: FxHashMap<(Node<'p>, String), usize>,
}

impl<'p> Entries<'p> {
    /// Many a program besides Celery keeps a task and a schedule in a dict.
    fn is_about_celery(&mut self, cx: &mut Context) -> bool {
        *self.is_about_celery.get_or_insert_with(|| {
            ["elery", "CELERY", "beat", "BEAT"].iter().any(|word| cx.module.contains(word))
                || app::of(cx).module.is_some()
        })
    }

    fn add(&mut self, cx: &mut Context<'p>, member: Member<'p>, in_beat_setting: bool) {
        if !self.seen.insert(member.value) {
            return;
        }
        let whole = cx.eval.find(member.value);
        let wrapped = tables::sole_item(whole.at);
        let mut found = wrapped.map_or_else(|| whole.clone(), |inner| cx.eval.find(inner));
        let name = member.name(cx);
        if let (Value::Dict(keys), false) = (&mut found.value, self.revisions.is_empty()) {
            self.revisions.apply(name.as_deref(), Rc::make_mut(keys));
        }
        self.seen.insert(found.at);
        let library = cx.library(Dialect::Celery);
        let place = cx
            .module
            .place(member.key_span().map_or(member.value.span(), |key| key.cover(member.value.span())));
        let unscheduled = |timing| vec![Schedule::new(Some(place.clone()), library, timing)];
        let mut job = match &found.value {
            Value::Dict(dict) => {
                let schedules = match dict.get("schedule") {
                    Some(schedule) => schedules::of(cx, schedule),
                    None if dict.is_open || !in_beat_setting => {
                        unscheduled(Timing::Unknown("its `schedule` is set elsewhere".into()))
                    }
                    None => unscheduled(Timing::Invalid("it has no `schedule`".into())),
                };
                let entry = Entry {
                    dict: found.at.place(),
                    keys: dict.items.iter().filter_map(|item| key(cx, item)).collect(),
                    is_open: dict.is_open || has_spread(found.at),
                    tuple: wrapped.map(|_| whole.at.place()),
                    in_beat_setting,
                };
                Job {
                    task: dict.get("task").and_then(|task| tasks::referred_to(cx, task)),
                    enabled: is_enabled(cx, dict),
                    ..Job::new(Some(place.clone()), library, schedules, Detail::Entry(entry))
                }
            }
            // Options kept beside the entries, or a schedule that is only a setting's name.
            value if value.type_name().is_some() => return,
            _ => Job::new(
                Some(place.clone()),
                library,
                unscheduled(Timing::Unknown(found.why_unknown())),
                Detail::Plain,
            ),
        };
        job.name = name;
        if !in_beat_setting && (self.revisions.reads_schedules || !self.is_about_celery(cx)) {
            job.schedules.iter_mut().for_each(leave_to_the_code);
            job.detail = Detail::Plain;
        }
        if let (Some(table), Some(name), Some(key)) = (member.table, &job.name, member.key_span())
            && let Some(earlier) = self.by_name.insert((table, name.clone()), cx.inventory.jobs.len())
        {
            job.replaces = Replaces::of(&mut cx.inventory.jobs[earlier], cx.module.place(key));
        }
        super::add(cx, job, member.value);
    }
}

/// A value that beat would refuse may mean something to the code that reads it, such as "off".
fn leave_to_the_code(schedule: &mut Schedule) {
    let is_refused = matches!(schedule.timing, Timing::Invalid(_))
        || matches!(schedule.timing, Timing::Interval(every) if !every.is_positive());
    if is_refused && schedule.fields.is_none() && schedule.faults.is_empty() {
        schedule.timing =
            Timing::Unknown("it is not clear that Celery is given this `schedule` as it is".into());
    }
}

fn has_spread(dict: Node) -> bool {
    matches!(dict.kind(), Kind::Dict(pairs) if pairs.iter().any(|(key, _)| key.is_none()))
}

pub(super) fn is_enabled<'p>(cx: &mut Context<'p>, keys: &Dict<'p>) -> bool {
    keys.get("enabled").and_then(|enabled| cx.eval.value(enabled).truth()) != Some(false)
}

fn key<'p>(cx: &mut Context<'p>, item: &Item<'p>) -> Option<Key> {
    let name = item.key.text()?;
    let value = match cx.eval.value(item.value) {
        Value::Dict(dict) => {
            let keys = dict
                .items
                .iter()
                .filter_map(|it| Some((it.key.text()?.to_owned(), it.value.module.place(it.key_span))));
            KeyValue::Dict(keys.collect())
        }
        Value::Definition(function) if !function.is_class() => KeyValue::Task,
        Value::Object(method, _) if matches!(*method, Value::Member(_, "s" | "si")) => KeyValue::Signature,
        value if let Some("crontab" | "solar" | "schedule") = schedules::class_name(&value) => {
            KeyValue::Class
        }
        value => value.type_name().map_or(KeyValue::Other, KeyValue::Plain),
    };
    Some(Key {
        name: name.to_owned(),
        place: item.value.module.place(item.key_span),
        written: (!matches!(value, KeyValue::Other | KeyValue::Dict(_)))
            .then(|| cx.written(item.value).into()),
        value,
    })
}
