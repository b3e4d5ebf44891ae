//! A Celery app's configuration, with Celery's own precedence.

mod discovery;
mod source;

use std::path::PathBuf;
use std::sync::Arc;

pub(super) use self::discovery::{is_app, is_test};
use self::source::Source;
use super::settings::{self, Holder, Setting, Write};
use crate::frameworks::{Context, dates};
use crate::model::{Scheduler, Written, Zone};
use crate::python::{Module, Node, Value};
use crate::schedule::{Dialect, Version};
use crate::source::Place;

/// From here `app.conf` outranks namespaced settings, and the old names are read under a namespace.
const REWORKED_SETTINGS: Version = Version::new(5, 7);
const DJANGO_DEFAULT_ZONE: &str = "America/Chicago";
const READS_DJANGO_ZONE: Version = Version::new(5, 3);

#[derive(Clone)]
pub(super) struct App {
    /// The module that configures it. `None` if no app is in view.
    pub module: Option<PathBuf>,
    /// Its one `config_from_object`, if that alone decides which names are read.
    pub configured_at: Option<Place>,
    /// Whether it loads settings, and all of them are in view.
    is_readable: bool,
    pub loads_nothing: bool,
    /// With its closing underscore.
    pub namespace: Option<String>,
    pub zone: Zone,
    pub zone_name: Option<Written>,
    /// Whether django-celery-beat gives the app's zone to a row that names none.
    pub rows_take_zone: bool,
    pub scheduler: Scheduler,
    /// The schedule in its settings, and the one that its module assigns to `conf`.
    pub settings_schedule: Option<Place>,
    pub conf_schedule: Option<Place>,
    pub settings_schedule_wins: bool,
    /// The modules that `include` and `imports` load, and where each is named.
    pub included: Vec<(String, Place)>,
    /// The module that autodiscovery loads from each package, and where it is asked for.
    pub autodiscovery: Option<(String, Place)>,
}

impl App {
    /// The names under which a settings object gives `setting`, the strongest first.
    pub fn names_read(&self, setting: Setting, newest: Version) -> Vec<String> {
        let (name, old_name) = setting.names();
        let prefixed = self.namespace.iter().map(|prefix| {
            if prefix.contains(char::is_lowercase) {
                format!("{prefix}{name}")
            } else {
                format!("{prefix}{}", name.to_uppercase())
            }
        });
        let reads_old_name = self.namespace.is_none() || newest >= REWORKED_SETTINGS;
        prefixed.chain([name.to_owned()]).chain(reads_old_name.then(|| old_name.to_owned())).collect()
    }

    fn out_of_view() -> Self {
        Self {
            module: None,
            configured_at: None,
            is_readable: false,
            loads_nothing: false,
            namespace: None,
            zone: Zone::Default,
            zone_name: None,
            rows_take_zone: false,
            scheduler: Scheduler::Unknown,
            settings_schedule: None,
            conf_schedule: None,
            settings_schedule_wins: false,
            included: Vec::new(),
            autodiscovery: None,
        }
    }

    fn set_zone<'p>(&mut self, cx: &mut Context<'p>, node: Node<'p>) {
        let found = cx.eval.find(node);
        self.zone_name = found.value.text().map(|_| cx.written(found.at));
        self.zone = match found.value.text() {
            Some(name) => dates::zone_named(name),
            None => {
                let library = cx.library(Dialect::Celery);
                cx.zone(node, library)
            }
        };
    }

    fn set_scheduler<'p>(&mut self, cx: &mut Context<'p>, node: Node<'p>) {
        let value = cx.eval.value(node);
        self.scheduler = match value.text().or(value.symbol()) {
            Some(name) if name == "django" || name.starts_with("django_celery_beat") => Scheduler::Database,
            Some(name) if name.starts_with("redbeat") => Scheduler::Redbeat,
            Some(name) if name.starts_with("celery.beat") => Scheduler::Default,
            _ => Scheduler::Unknown,
        };
    }
}

/// The app that the file's jobs belong to.
pub(super) fn of(cx: &mut Context) -> Arc<App> {
    found_by(cx, |cx| discovery::nearby(cx).or_else(|| discovery::searched(cx)))
}

/// As [`of`], for where the app is not worth a walk.
pub(super) fn nearby(cx: &mut Context) -> Arc<App> {
    found_by(cx, discovery::nearby)
}

fn found_by<'p>(cx: &mut Context<'p>, find: fn(&mut Context<'p>) -> Option<&'p Module>) -> Arc<App> {
    if let Some(app) = &cx.celery.app {
        return app.clone();
    }
    let (workspace, config) = (cx.workspace, cx.config);
    let mut app = match find(cx) {
        Some(module) => workspace
            .celery
            .apps
            .get(&module.source.path, || read(&mut Context::new(workspace, module, config)).into()),
        None => App::out_of_view().into(),
    };
    add_own_settings(cx, &mut app);
    cx.celery.app.insert(app).clone()
}

/// A file may set the zone and scheduler beside its schedule, where the app cannot be seen to load it.
fn add_own_settings(cx: &mut Context, app: &mut Arc<App>) {
    let writes = settings::of(cx);
    let schedules: Vec<_> = writes.iter().filter(|write| write.is(Setting::Schedule)).collect();
    let is_apps_module = app.module.as_ref() == Some(&cx.module.source.path);
    let own = |setting, app_says: bool| {
        let applies = |write: &&Write| match write.holder {
            Holder::Conf(_) => !is_apps_module,
            _ if app_says => false,
            Holder::Variable if write.value.is_in_function() => false,
            Holder::Variable => write.name.starts_with("CELERY") || !schedules.is_empty() && !app.is_readable,
            Holder::Mapping => schedules
                .first()
                .is_some_and(|it| it.value.parent().is_some() && it.value.parent() == write.value.parent()),
            Holder::Object(_) => false,
        };
        let candidates = writes.iter().filter(|write| write.is(setting)).filter(applies);
        candidates.max_by_key(|write| write.name != "TIME_ZONE").copied()
    };
    let newest = cx.library(Dialect::Celery).newest;
    let is_read = |write: &Write| match (write.holder, write.name) {
        (_, "TIME_ZONE" | "CELERY_TIME_ZONE") => newest >= READS_DJANGO_ZONE,
        (Holder::Conf(_), name) => [write.setting.names().0, write.setting.names().1].contains(&name),
        (_, name) if app.configured_at.is_some() => {
            app.names_read(write.setting, newest).iter().any(|it| it == name)
        }
        (_, name) => name.starts_with("CELERY") || name == write.setting.names().0,
    };
    let zone = own(Setting::Zone, app.zone_name.is_some()).filter(is_read);
    let scheduler =
        own(Setting::Scheduler, matches!(app.scheduler, Scheduler::Database | Scheduler::Redbeat))
            .filter(is_read);
    zone.inspect(|zone| Arc::make_mut(app).set_zone(cx, zone.value));
    scheduler.inspect(|scheduler| Arc::make_mut(app).set_scheduler(cx, scheduler.value));
}

/// The app that `cx`'s module creates or configures.
fn read<'p>(cx: &mut Context<'p>) -> App {
    let (module, newest) = (cx.module, cx.library(Dialect::Celery).newest);
    let source = Source::of(cx);
    let mut app = App {
        module: Some(module.source.path.clone()),
        configured_at: source.configured_at.clone(),
        is_readable: source.is_readable() && source.configured_at.is_some(),
        loads_nothing: source.is_readable() && source.configured_at.is_none(),
        namespace: source.namespace.clone(),
        autodiscovery: module.calls_named(&["autodiscover_tasks"]).first().and_then(|&call| {
            let name = cx.eval.arguments(call).get(1, "related_name");
            Some((name.map_or(Some("tasks".into()), |name| cx.eval.certain_text(name))?, call.place()))
        }),
        ..App::out_of_view()
    };
    let writes = settings::of(cx);
    let on_conf = |setting| {
        writes.iter().filter(move |write| write.is(setting) && matches!(write.holder, Holder::Conf(_)))
    };
    let outranks_conf = |cx: &mut Context<'p>, app: &App, setting| {
        let prefixed = &app.names_read(setting, newest)[0];
        app.namespace.is_some() && newest < REWORKED_SETTINGS && source.get(cx, prefixed).is_some()
    };
    let effective = |cx: &mut Context<'p>, app: &App, setting| {
        let names = app.names_read(setting, newest);
        let assigned = on_conf(setting).next_back().map(|write| write.value);
        let loaded = names.iter().find_map(|name| source.get(cx, name));
        if outranks_conf(cx, app, setting) { loaded.or(assigned) } else { assigned.or(loaded) }
    };

    let djangos =
        |cx: &mut Context<'p>| ["CELERY_TIME_ZONE", "TIME_ZONE"].iter().find_map(|name| source.get(cx, name));
    match effective(cx, &app, Setting::Zone).or_else(|| djangos(cx).filter(|_| newest >= READS_DJANGO_ZONE)) {
        Some(_) if source.apps > 1 => app.zone = Zone::Unknown,
        Some(zone) => app.set_zone(cx, zone),
        None if !source.is_readable() => app.zone = Zone::Unknown,
        None if source.is_django && newest >= READS_DJANGO_ZONE => {
            app.zone = dates::zone_named(DJANGO_DEFAULT_ZONE)
        }
        None if effective(cx, &app, Setting::Utc)
            .is_some_and(|it| cx.eval.value(it).truth() == Some(false)) =>
        {
            app.zone = Zone::Machine
        }
        None => {}
    }
    app.rows_take_zone =
        source.get(cx, &format!("{}TIMEZONE", app.namespace.as_deref().unwrap_or("CELERY_"))).is_some();

    match effective(cx, &app, Setting::Scheduler) {
        Some(_) if source.apps > 1 => {}
        Some(scheduler) => app.set_scheduler(cx, scheduler),
        // Another scheduler may still be chosen on the command line, but only if it is installed.
        None if source.is_readable() && !source.mentions_other_scheduler(cx) => {
            app.scheduler = Scheduler::Default
        }
        None => {}
    }

    app.settings_schedule_wins = outranks_conf(cx, &app, Setting::Schedule);
    let schedule_names = app.names_read(Setting::Schedule, newest);
    let loaded = schedule_names.iter().find_map(|name| source.get(cx, name));
    app.settings_schedule = loaded.filter(|&it| cx.eval.value(it).truth() == Some(true)).map(Node::place);
    let assigned = on_conf(Setting::Schedule)
        .rfind(|write| write.name == "beat_schedule" && !write.value.is_conditional());
    app.conf_schedule =
        assigned.filter(|write| !write.value.text().contains("beat_schedule")).map(Write::place);

    let loaded = ["imports", "include", "CELERY_IMPORTS", "CELERY_INCLUDE"].map(|name| source.get(cx, name));
    for list in on_conf(Setting::Imports).map(|write| write.value).chain(loaded.into_iter().flatten()) {
        if let Value::Sequence(_, items) = cx.eval.value(list) {
            app.included.extend(
                items.iter().filter_map(|item| Some((item.value.text()?.to_owned(), item.at.place()))),
            );
        }
    }
    app
}
