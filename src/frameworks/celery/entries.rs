//! The entries of beat schedules, wherever their dicts sit.
//!
//! A dict is an entry if it reaches a beat setting; or has a `task` and a plausible `schedule`; or sits beside one that does.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::settings::{Setting, Write};
use super::tables::{self, Gatherer, Member};
use super::{schedules, tasks};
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
    for reference in
        module.nodes().filter(|node| node.last_name().is_some_and(|name| SETTING_NAMES.contains(&name)))
    {
        gatherer.additions(cx, reference);
    }
    let mut found = Entries::default();
    gatherer.members.sort_by_key(|member| member.value.span());
    gatherer.members.into_iter().for_each(|member| found.add(cx, member, true));

    // Code that reads a schedule by its key can turn a cron line into a schedule itself.
    let takes_lines = LazyCell::new(|| {
        ["[\"schedule\"]", "['schedule']", "(\"schedule\"", "('schedule'"]
            .iter()
            .any(|read| module.contains(read))
    });
    for dict in module.nodes().filter(|&node| tables::is_dict(node)) {
        if !found.seen.contains(&dict) && looks_like_entry(cx, dict, || *takes_lines) {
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

fn looks_like_entry<'p>(cx: &mut Context<'p>, dict: Node<'p>, takes_lines: impl Fn() -> bool) -> bool {
    let Some(schedule) = value_under(dict, "task").and_then(|_| value_under(dict, "schedule")) else {
        return false;
    };
    let value = cx.eval.value(schedule);
    match value.text() {
        Some(line) => Grammar::newest(Dialect::Cron).read_line(line).is_ok() && !takes_lines(),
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
    seen: FxHashSet<Node<'p>>,
    /// The index in the inventory of the job that each table last listed under each name.
    by_name: FxHashMap<(Node<'p>, String), usize>,
}

impl<'p> Entries<'p> {
    fn add(&mut self, cx: &mut Context<'p>, member: Member<'p>, in_beat_setting: bool) {
        if !self.seen.insert(member.value) {
            return;
        }
        let whole = cx.eval.find(member.value);
        let wrapped = tables::sole_item(whole.at);
        let found = wrapped.map_or_else(|| whole.clone(), |inner| cx.eval.find(inner));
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
        job.name = member.name(cx);
        if let (Some(table), Some(name), Some(key)) = (member.table, &job.name, member.key_span())
            && let Some(earlier) = self.by_name.insert((table, name.clone()), cx.inventory.jobs.len())
        {
            job.replaces = Replaces::of(&mut cx.inventory.jobs[earlier], cx.module.place(key));
        }
        super::add(cx, job, member.value);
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
