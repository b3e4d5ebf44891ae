//! Beat schedules that are written down and never used.

use std::path::Path;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::app;
use super::settings::{self, Holder, Setting, Write};
use super::tables::{self, Gatherer};
use crate::frameworks::Context;
use crate::model::{Loss, LostSetting};
use crate::project::Project;
use crate::python::{Kind, Module, Node, Parent, Value};
use crate::schedule::Dialect;

pub(super) fn survey<'p>(cx: &mut Context<'p>, writes: &[Write<'p>]) {
    let mut latest = FxHashMap::<_, &Write>::default();
    for write in writes.iter().filter(|write| write.is(Setting::Schedule) || write.is(Setting::Scheduler)) {
        if cx.surroundings(write.value).in_test {
            continue;
        }
        let holder = match write.holder {
            Holder::Variable if !write.value.is_in_function() => Some(""),
            Holder::Conf(app) => Some(app.text()),
            _ => None,
        };
        if let Some(earlier) =
            holder.and_then(|holder| latest.insert((write.value.branch(), holder, write.name), write))
            && !is_read_between(earlier, write)
            && holds_entries(cx, earlier.value)
        {
            lose(cx, earlier, Loss::Replaced { by: write.place() });
        }
        if let Some(loss) = holds_entries(cx, write.value).then(|| loss(cx, write)).flatten() {
            lose(cx, write, loss);
        }
    }
}

fn lose(cx: &mut Context, write: &Write, loss: Loss) {
    cx.inventory.lost_settings.push(LostSetting { name: write.name.to_owned(), place: write.place(), loss });
}

fn holds_entries<'p>(cx: &mut Context<'p>, table: Node<'p>) -> bool {
    let is_entry = |cx: &mut Context<'p>, value| matches!(cx.eval.value(value), Value::Dict(keys) if keys.get("task").is_some());
    if tables::listed(table).iter().any(|member| is_entry(cx, member.value)) {
        return true;
    }
    let mut gatherer = Gatherer::default();
    gatherer.contents(cx, table);
    gatherer.members.iter().any(|member| is_entry(cx, member.value))
        || matches!(cx.eval.value(table), Value::Dict(imported) if imported.items.iter().any(|item| is_entry(cx, item.value)))
}

/// Whether the later value may be built from the earlier one.
fn is_read_between(earlier: &Write, later: &Write) -> bool {
    let (module, end) = (later.value.module, later.value.span().end);
    let between = module.source.text.get(earlier.value.span().end as usize..end as usize).unwrap_or_default();
    let is_read_by_key = ['"', '\''].iter().any(|quote| {
        between.matches(&format!("{quote}{}{quote}", later.name)).count()
            > usize::from(later.place().text().starts_with(*quote))
    });
    let mut mentions =
        module.mentions_from(later.name, earlier.value.span().end).take_while(|it| it.span().start < end);
    let shares_a_variable =
        matches!(earlier.value.kind(), Kind::Name) && later.value.text().contains(earlier.value.text());
    shares_a_variable || is_read_by_key || mentions.any(is_read)
}

/// Not a store into it, nor a method that only adds to it.
fn is_read(mention: Node) -> bool {
    let is_item_store = mention.parent().is_some_and(|item| matches!(item.role(), Parent::Store(_)));
    let is_assigned = matches!(mention.role(), Parent::Store(_));
    !is_assigned && !is_item_store && !matches!(mention.method_call(), Some(("update" | "setdefault", _)))
}

fn loss<'p>(cx: &mut Context<'p>, write: &Write<'p>) -> Option<Loss> {
    if tables::sole_item(write.value).is_some() {
        return Some(Loss::Tuple(write.value.place()));
    }
    let is_on_conf = match write.holder {
        Holder::Object(owner) => {
            let owner = cx.eval.value(owner);
            return app::is_app(cx, &owner).then_some(Loss::BesideConf);
        }
        Holder::Conf(_) => true,
        Holder::Variable if !write.value.is_in_function() => false,
        _ => return None,
    };
    let (app, newest) = (app::of(cx), cx.library(Dialect::Celery).newest);
    let names = app.names_read(Setting::Schedule, newest);
    // The old name works on `conf` as long as nothing has read the configuration yet.
    let is_readable =
        names.iter().any(|name| name == write.name) || is_on_conf && write.name == "CELERYBEAT_SCHEDULE";
    let mut loss = match (is_readable, is_on_conf) {
        (false, true) => {
            // An app that loads no settings reads nothing but its `conf`.
            let app = app.configured_at.clone().or_else(|| app.loads_nothing.then(|| write.place()))?;
            return Some(Loss::Unread {
                instead: "beat_schedule".into(),
                app,
                can_rename: is_alone(cx, write, "beat_schedule"),
            });
        }
        (false, false) => {
            let is_upper =
                |name: &&String| name.contains(char::is_lowercase) == write.name.contains(char::is_lowercase);
            let instead = names.iter().find(|name| app.namespace.is_some() || is_upper(name))?.clone();
            // The same dict may stand under a name that is read, as well.
            let dict = cx.eval.find(write.value).at;
            if names
                .iter()
                .any(|name| cx.eval.export(cx.module, name, write.value).is_some_and(|it| it.at == dict))
            {
                return None;
            }
            let can_rename = is_alone(cx, write, &instead) && app.settings_schedule.is_none();
            Loss::Unread { instead, app: app.configured_at.clone()?, can_rename }
        }
        (true, true) => {
            return app
                .settings_schedule
                .clone()
                .filter(|_| app.settings_schedule_wins && write.name == "beat_schedule")
                .map(|by| Loss::Outranked { by });
        }
        (true, false) => {
            let is_loaded = app.settings_schedule == Some(cx.eval.find(write.value).at.place());
            Loss::Outranked {
                by: app.conf_schedule.clone().filter(|_| is_loaded && !app.settings_schedule_wins)?,
            }
        }
    };
    let root = cx.workspace.project.root(cx.module.source.folder());
    let key = (root.to_path_buf(), write.name.to_owned());
    let uses = cx.workspace.celery.uses.get(&key, || uses(&cx.workspace.project, &root, write.name));
    if let Loss::Unread { can_rename, .. } = &mut loss {
        *can_rename &= uses == Uses::Nowhere;
    }
    (uses != Uses::Read).then_some(loss)
}

/// Whether `write` can take the name `instead` without meeting another write, or leaving one behind.
fn is_alone<'p>(cx: &mut Context<'p>, write: &Write<'p>, instead: &str) -> bool {
    let writes = settings::of(cx);
    writes.iter().filter(|other| other.name == write.name || other.name == instead).take(2).count() == 1
}

/// What a project does with a name, besides assigning to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Uses {
    Nowhere,
    AddedTo,
    Read,
}

fn uses(project: &Project, root: &Path, name: &str) -> Uses {
    let finder = memmem::Finder::new(name);
    let scan =
        project.scan_folder(root, |_| false, |path, bytes| finder.find(bytes).map(|_| path.to_owned()));
    let uses = |module: &Module| {
        let is_read = module.problem.is_some()
            || module.mentions(name).any(is_read)
            || module.imports().any(|import| import.member == Some(name))
            || module.nodes().any(|node| node.literal_text() == Some(name));
        if is_read {
            Uses::Read
        } else {
            module.mentions(name).next().map_or(Uses::Nowhere, |_| Uses::AddedTo)
        }
    };
    scan.hits.iter().filter_map(|path| project.module(path)).map(uses).max().unwrap_or(Uses::Nowhere)
}
