//! The places where a file gives a value to one of the Celery settings that matter here.

use std::rc::Rc;

use crate::frameworks::Context;
use crate::python::{Kind, Module, Node, Parent, Passing};
use crate::source::{Place, Span};
use crate::spelling::nearest;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Schedule,
    Scheduler,
    Zone,
    Utc,
    Imports,
}

impl Setting {
    /// Today's name, and the one from before Celery 4.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Schedule => ("beat_schedule", "CELERYBEAT_SCHEDULE"),
            Self::Scheduler => ("beat_scheduler", "CELERYBEAT_SCHEDULER"),
            Self::Zone => ("timezone", "CELERY_TIMEZONE"),
            Self::Utc => ("enable_utc", "CELERY_ENABLE_UTC"),
            Self::Imports => ("imports", "CELERY_IMPORTS"),
        }
    }

    /// The setting that `name` seems meant for, whether or not an app would read it.
    fn meant_by(name: &str) -> Option<Self> {
        if !(7..60).contains(&name.len()) {
            return None;
        }
        let ends_with = |suffix: &str| {
            name.len() >= suffix.len()
                && name.as_bytes()[name.len() - suffix.len()..].eq_ignore_ascii_case(suffix.as_bytes())
        };
        let is_misspelled = || {
            ["beat", "BEAT", "CELERY"].iter().any(|word| name.contains(word))
                && nearest(name, ["beat_schedule", "celery_beat_schedule", "celerybeat_schedule"]).is_some()
        };
        match name {
            "timezone" | "TIME_ZONE" | "CELERY_TIME_ZONE" => Some(Self::Zone),
            "enable_utc" => Some(Self::Utc),
            "imports" | "include" | "CELERY_IMPORTS" | "CELERY_INCLUDE" => Some(Self::Imports),
            _ if name.ends_with("_TIMEZONE") => Some(Self::Zone),
            _ if ends_with("beat_scheduler") => Some(Self::Scheduler),
            _ if ends_with("beat_schedule") || is_misspelled() => Some(Self::Schedule),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Write<'p> {
    pub setting: Setting,
    pub name: &'p str,
    name_span: Span,
    pub value: Node<'p>,
    pub holder: Holder<'p>,
}

#[derive(Clone, Copy)]
pub(super) enum Holder<'p> {
    /// A variable of a module, class or function.
    Variable,
    /// `app.conf`, or the arguments of `Celery(...)`. Holds the app.
    Conf(Node<'p>),
    /// An attribute of this object.
    Object(Node<'p>),
    /// A key or keyword anywhere else.
    Mapping,
}

impl Write<'_> {
    pub fn is(&self, setting: Setting) -> bool {
        self.setting == setting
    }

    pub fn place(&self) -> Place {
        self.value.module.place(self.name_span)
    }
}

/// The file's writes, in the order of its text.
pub(super) fn of<'p>(cx: &mut Context<'p>) -> Rc<[Write<'p>]> {
    cx.celery.writes.get_or_insert_with(|| writes(cx.module).into()).clone()
}

fn writes(module: &Module) -> Vec<Write<'_>> {
    let mut writes = Vec::new();
    let mut add = |name_span: Span, value, holder| {
        let name = module.slice(name_span).trim_matches(['"', '\'']);
        writes.extend(Setting::meant_by(name).map(|setting| Write {
            setting,
            name,
            name_span,
            value,
            holder,
        }));
    };
    for node in module.nodes() {
        if let Parent::Name(name) = node.role() {
            add(name, node, Holder::Variable);
        }
        match (node.kind(), node.stored()) {
            (Kind::Attribute(owner, name), Some(value)) => {
                add(*name, value, conf(node.to(*owner)).unwrap_or(Holder::Object(node.to(*owner))));
            }
            (Kind::Subscript(owner, key), Some(value)) if node.to(*key).literal_text().is_some() => {
                add(node.to(*key).span(), value, conf(node.to(*owner)).unwrap_or(Holder::Mapping));
            }
            (Kind::Call(..), _) => {
                for argument in node.arguments() {
                    if let Passing::Keyword(name) = argument.passing {
                        add(name, argument.value, holder_of_keys(node));
                    }
                }
            }
            (Kind::Dict(pairs), _) => {
                let holder =
                    node.parent().filter(|it| it.callee().is_some()).map_or(Holder::Mapping, holder_of_keys);
                let keyed = pairs.iter().filter_map(|(key, value)| Some((node.to((*key)?), node.to(*value))));
                keyed
                    .filter(|(key, _)| key.literal_text().is_some())
                    .for_each(|(key, value)| add(key.span(), value, holder));
            }
            _ => {}
        }
    }
    writes.sort_by_key(|write| write.name_span);
    writes
}

fn conf(node: Node) -> Option<Holder> {
    node.owner().filter(|_| node.last_name() == Some("conf")).map(Holder::Conf)
}

fn holder_of_keys(call: Node) -> Holder {
    match call.callee_name() {
        Some("update") => call.receiver().and_then(conf),
        Some("Celery") => Some(Holder::Conf(call)),
        _ => None,
    }
    .unwrap_or(Holder::Mapping)
}
