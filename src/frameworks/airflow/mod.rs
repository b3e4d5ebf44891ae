//! Airflow's `DAG(...)` and `@dag`.

mod schedules;

use super::dates::When;
use super::screen::Word;
use super::{Context, Framework};
use crate::model::{Dag, Detail, Job, Library, Misplaced, Refusal, Refused, Schedule, Start, Timing, Zone};
use crate::python::{Arguments, Dict, Kind, Node, Passing, Value};
use crate::schedule::{Dialect, Version};
use crate::source::Place;

pub(super) const FRAMEWORK: Framework =
    Framework {
        words: &[
            Word::new("DAG(", |_| true),
            Word::new("@dag", |hit| hit.precedes(&["(", "\n", "\r", " "])),
            // The rare spellings are not worth a pass of their own.
            Word::new("chedule", |hit| hit.follows(&["s"]) && hit.precedes(&["=", " =", "_interval"]))
                .with(&["DAG as ", " dag as ", "DAG (", "decorators.dag(", "sdk.dag("]),
        ],
        exports: &[
            "airflow.DAG",
            "airflow.sdk.DAG",
            "airflow.sdk.dag",
            "airflow.models.DAG",
            "airflow.decorators.dag",
        ],
        constructors: &[],
        construct: |_, _, _| None,
        survey,
    };

const THREE: Version = Version::new(3, 0);
const LAST_OF_TWO: Version = Version::new(2, 11);
const SCHEDULE_KEYWORDS: [&str; 3] = ["schedule", "schedule_interval", "timetable"];
/// DAG arguments that are often put in `default_args`, which only tasks read.
const NOT_FOR_TASKS: [&str; 4] = ["schedule", "schedule_interval", "catchup", "timezone"];

fn survey(cx: &mut Context) {
    let bare_decorators =
        cx.module.definitions().flat_map(|it| it.decorators()).filter(|it| it.last_name() == Some("dag"));
    let sites: Vec<_> = cx.module.calls_named(&["DAG", "dag"]).into_iter().chain(bare_decorators).collect();
    let mut imported = None;
    for site in sites {
        let callee = cx.eval.value(site.callee().unwrap_or(site));
        if callee.symbol().is_some_and(|name| {
            name.starts_with("airflow.") && (name.ends_with(".DAG") || name.ends_with(".dag"))
        }) {
            let library = *imported.get_or_insert_with(|| library_by_imports(cx));
            dag(cx, site, library);
        }
    }
}

/// Where the pins allow both major versions, an import or keyword that only one has settles it.
fn library_by_imports(cx: &mut Context) -> Library {
    let library = cx.library(Dialect::Airflow);
    let uses_old_keyword =
        |call: Node| SCHEDULE_KEYWORDS[1..].iter().any(|keyword| call.keyword(keyword).is_some());
    if library.oldest >= THREE || library.newest < THREE {
        library
    } else if cx.module.imports_from("airflow.sdk") {
        Library { oldest: THREE, ..library }
    } else if cx.module.contains("days_ago")
        || cx.module.calls_named(&["DAG", "dag"]).into_iter().any(uses_old_keyword)
    {
        Library { newest: LAST_OF_TWO, ..library }
    } else {
        library
    }
}

fn dag<'p>(cx: &mut Context<'p>, site: Node<'p>, mut library: Library) {
    let arguments = cx.eval.arguments(site);
    if library.oldest < THREE
        && SCHEDULE_KEYWORDS[1..].iter().any(|keyword| arguments.keywords.get(keyword).is_some())
    {
        library.newest = library.newest.min(LAST_OF_TWO);
    }
    let given = SCHEDULE_KEYWORDS.into_iter().find_map(|keyword| arguments.keywords.get(keyword));
    let given = given.or(arguments.positional.get(2).copied());
    let refused = refused(site, library);
    let mut data_interval = library.newest < THREE;
    let mut schedules = cx.schedules(site, |cx| {
        let read = match given {
            Some(node) => schedules::read(cx, node, library),
            None => schedules::omitted(site, &arguments, library),
        };
        data_interval = read.data_interval.unwrap_or(data_interval);
        Some(read.schedule.refusing(refused.clone()))
    });

    let defaults = arguments.keywords.get("default_args").map(|node| (node, cx.eval.value(node)));
    let default_args = match &defaults {
        Some((_, Value::Dict(dict))) => (**dict).clone(),
        Some((_, Value::None)) | None => Dict::default(),
        Some(_) => Dict { items: Vec::new(), is_open: true },
    };
    let dates = Dates { arguments: &arguments, default_args: &default_args, site, library };
    let (start, zone) = dates.start(cx);
    let catchup = arguments.keywords.get("catchup");
    let dag = Dag {
        end: dates.end(cx, &zone),
        catchup: catchup.and_then(|catchup| cx.eval.value(catchup).truth()),
        sets_catchup: catchup.is_some() || arguments.is_open(),
        misplaced: defaults.map(|(node, _)| misplaced(node, &default_args, &arguments)).unwrap_or_default(),
        data_interval,
        start,
    };
    if let Some((node, message)) = dates.refusal(cx, &dag) {
        schedules.retain(|schedule| matches!(schedule.timing, Timing::Invalid(_)));
        schedules.push(Schedule::invalid(Some(node.place()), library, message.into()));
    }
    if let Start::Fixed { at, .. } = &dag.start {
        let once = schedules.iter_mut().filter(|schedule| schedule.timing == Timing::Once(None));
        once.for_each(|schedule| schedule.timing = Timing::Once(Some(at.timestamp())));
    }
    let name = match arguments.get(0, "dag_id") {
        Some(name) => cx.eval.certain_text(name),
        None => site.decorated().map(|function| function.name().to_owned()),
    };
    cx.add(
        Job { name, zone, ..Job::new(Some(site.place()), library, schedules, Detail::Dag(dag.into())) },
        site,
    );
}

fn refused(site: Node, library: Library) -> Vec<Refused> {
    // Code for several versions picks its keyword by testing Airflow's.
    let tests_version =
        || site.is_conditional() && ["version", "AIRFLOW_V"].iter().any(|word| site.module.contains(word));
    let mut schedules = 0;
    let refusals = site.arguments().filter_map(|argument| {
        let (Passing::Keyword(span), Some(name)) = (argument.passing, argument.keyword()) else {
            return None;
        };
        schedules += usize::from(SCHEDULE_KEYWORDS.contains(&name));
        let why = match name {
            "timezone" => Refusal::Unknown { keywords: Vec::new(), text: None },
            "schedule_interval" | "timetable" if library.oldest >= THREE && !tests_version() => {
                Refusal::RemovedIn(THREE)
            }
            _ if schedules > 1 && SCHEDULE_KEYWORDS.contains(&name) => Refusal::Repeated,
            _ => return None,
        };
        Some(Refused { name: name.to_owned(), place: site.module.place(span), why })
    });
    refusals.collect()
}

/// `start_date` and `end_date`, which a DAG also takes from `default_args`.
struct Dates<'a, 'p> {
    arguments: &'a Arguments<'p>,
    default_args: &'a Dict<'p>,
    site: Node<'p>,
    library: Library,
}

impl<'p> Dates<'_, 'p> {
    /// The value, and the place to report it at.
    fn find(&self, name: &str) -> Option<(Node<'p>, Place)> {
        if let Some(value) = self.arguments.keywords.get(name) {
            return Some((value, if value.is_in(self.site.module) { value } else { self.site }.place()));
        }
        let item = self.default_args.item(name)?;
        let passed = self.site.keyword("default_args").unwrap_or(self.site);
        Some((
            item.value,
            if item.value.is_in(self.site.module) {
                item.value.module.place(item.key_span)
            } else {
                passed.place()
            },
        ))
    }

    fn start(&self, cx: &mut Context<'p>) -> (Start, Zone) {
        let Some((node, place)) = self.find("start_date") else {
            let is_open = self.arguments.is_open() || self.default_args.is_open;
            return if is_open { (Start::Unknown, Zone::Unknown) } else { (Start::Absent, Zone::Default) };
        };
        let found = cx.eval.find(node);
        let Some(date) = cx.date(&found.value, self.library) else {
            return if matches!(found.value, Value::None) {
                (Start::Absent, Zone::Default)
            } else {
                (Start::Unknown, Zone::Unknown)
            };
        };
        let start = match date.when {
            When::Moving { look_back, at_midnight } => {
                let defined_at = (found.at != node || !node.is_in(cx.module)).then(|| found.at.place());
                Start::Moving { look_back, at_midnight, place, defined_at }
            }
            When::Fixed(_) => {
                let default = cx.config.default_zone();
                date.fixed(&default).map_or(Start::Unknown, |at| Start::Fixed { at, place })
            }
        };
        (start, date.zone)
    }

    /// An argument for which the constructor raises, whatever the schedule.
    fn refusal(&self, cx: &mut Context<'p>, dag: &Dag) -> Option<(Node<'p>, &'static str)> {
        if let Some(start) = self.arguments.keywords.get("start_date") {
            let value = cx.eval.value(start);
            let is_refused =
                value.text().is_some() || value.made_by().is_some_and(|(class, _)| class == "datetime.date");
            return is_refused.then_some((start, "`start_date` must be a `datetime`"));
        }
        let has_schedule =
            self.arguments.keywords.get("schedule").is_some_and(|it| cx.eval.value(it).truth() == Some(true));
        let catchup = self
            .arguments
            .keywords
            .get("catchup")
            .filter(|_| has_schedule && self.library.oldest >= THREE)?;
        (dag.catchup == Some(true) && matches!(dag.start, Start::Absent))
            .then_some((catchup, "`catchup=True` needs a `start_date`"))
    }

    fn end(&self, cx: &mut Context<'p>, zone: &Zone) -> Option<jiff::Timestamp> {
        cx.instant(self.find("end_date")?.0, zone, self.library)
    }
}

fn misplaced<'p>(passed: Node<'p>, default_args: &Dict<'p>, arguments: &Arguments<'p>) -> Vec<Misplaced> {
    let uses: Vec<_> =
        passed.last_name().into_iter().flat_map(|name| passed.module.mentions(name)).take(200).collect();
    let is_splatted = |it: &Node<'p>| {
        it.parent().is_some_and(|call| {
            call.arguments()
                .any(|argument| argument.value == *it && argument.passing == Passing::KeywordSplat)
        })
    };
    let reads = |it: &Node<'p>, key: &str| {
        let index = match it.parent().map(Node::kind) {
            Some(Kind::Subscript(_, index)) => Some(it.to(*index)),
            _ => it.method_call().and_then(|(_, call)| Some(call.arguments().next()?.value)),
        };
        index.and_then(Node::literal_text) == Some(key)
    };
    let ignored = NOT_FOR_TASKS.into_iter().filter_map(|name| {
        let item =
            default_args.item(name).filter(|_| !uses.iter().any(|it| is_splatted(it) || reads(it, name)))?;
        let twins: &[&str] = if name.starts_with("schedule") { &SCHEDULE_KEYWORDS } else { &[name] };
        Some(Misplaced {
            name: name.to_owned(),
            place: if item.value.is_in(passed.module) {
                passed.module.place(item.key_span)
            } else {
                passed.place()
            },
            is_also_on_dag: arguments.is_open()
                || twins.iter().any(|twin| arguments.keywords.get(twin).is_some()),
        })
    });
    ignored.collect()
}
