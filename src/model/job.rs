//! Something that runs on a schedule.

use itertools::Itertools;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::{Dag, Library, RowFault, Schedule, Timing, Written};
use crate::source::Place;

#[derive(Clone, Debug)]
pub struct Job {
    pub name: Option<String>,
    pub task: Option<Task>,
    /// The whole entry or call. `None` for a database row.
    pub place: Option<Place>,
    pub library: Library,
    /// One for each branch that the code can take. Never empty.
    pub schedules: Vec<Schedule>,
    /// The scheduler's. A schedule may have its own.
    pub zone: Zone,
    /// Which of Celery's runs it.
    pub scheduler: Scheduler,
    pub enabled: bool,
    /// It runs at or after this time.
    pub starts: Option<Timestamp>,
    /// It runs before this time.
    pub ends: Option<Timestamp>,
    /// It is disabled after its first run.
    pub is_one_off: bool,
    pub replaces: Option<Replaces>,
    pub surroundings: Surroundings,
    pub detail: Detail,
}

#[derive(Clone, Debug)]
pub enum Zone {
    Named(TimeZone),
    /// None is named, and the scheduler then uses UTC.
    Default,
    /// None is named, and the scheduler then uses the machine's.
    Machine,
    Unknown,
}

impl Zone {
    /// UTC stands in where the source does not say.
    pub fn or_utc(&self) -> TimeZone {
        if let Self::Named(zone) = self { zone.clone() } else { TimeZone::UTC }
    }
}

/// What the code around a job means for its faults.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    pub in_test: bool,
    /// Under `pytest.raises` or `assertRaises`.
    pub expects_error: bool,
    pub in_migration: bool,
    /// In a Celery signal handler, which swallows exceptions.
    pub in_handler: bool,
}

/// An earlier job that this one overwrites.
#[derive(Clone, Debug)]
pub struct Replaces {
    pub earlier: Place,
    /// The key or call that repeats it.
    pub place: Place,
}

impl Replaces {
    /// Disables `earlier`, which no longer runs.
    pub fn of(earlier: &mut Job, place: Place) -> Option<Self> {
        earlier.enabled = false;
        Some(Self { earlier: earlier.place.clone()?, place })
    }
}

#[derive(Clone, Debug)]
pub struct Task {
    pub name: String,
    /// The name as written, where a string refers to the task.
    pub written: Option<Written>,
    pub status: TaskStatus,
}

#[derive(Clone, Debug)]
pub enum TaskStatus {
    /// Not looked for yet.
    Pending,
    Found,
    /// It may well live in another package or service.
    OutOfView,
    Missing(Missing),
}

#[derive(Clone, Debug)]
pub struct Missing {
    pub why: Miss,
    /// The one task that was most likely meant.
    pub meant: Option<String>,
    pub definition: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    Placeholder,
    /// Its module defines nothing of that name.
    Gone,
    Undecorated,
    /// The function is registered under a `name=`.
    Renamed,
    /// Its module only imports it.
    ReExported,
    /// There is no such module, and the task is in another.
    Moved,
}

#[derive(Clone, Debug)]
pub enum Detail {
    /// A schedule that belongs to no job in its file.
    Bare,
    /// A job with nothing more to know.
    Plain,
    Entry(Entry),
    Dag(Box<Dag>),
    Trigger(Trigger),
    /// A `PeriodicTask`, in a database or made in code.
    Row(Vec<RowFault>),
}

/// A dict of a Celery beat schedule.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The dict, where the job's place starts at its name.
    pub dict: Place,
    pub keys: Box<[Key]>,
    /// It may have keys that are not in view.
    pub is_open: bool,
    pub in_beat_setting: bool,
    /// The tuple that a stray comma has made of it.
    pub tuple: Option<Place>,
}

impl Entry {
    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().rfind(|key| key.name == name)
    }
}

#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    pub place: Place,
    /// Kept only for the kinds of value that can be a mistake.
    pub written: Option<Box<Written>>,
    pub value: KeyValue,
}

#[derive(Clone, Debug)]
pub enum KeyValue {
    /// Of this Python type.
    Plain(&'static str),
    /// The keys of a dict, and where they stand.
    Dict(Vec<(String, Place)>),
    /// A schedule class that was not called.
    Class,
    Task,
    Signature,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduler {
    Default,
    Database,
    Redbeat,
    Unknown,
}

/// A trigger object passed to APScheduler.
#[derive(Clone, Debug, Default)]
pub struct Trigger {
    /// Trigger keywords passed beside it.
    pub dropped: Vec<Place>,
    /// The scheduler's zone, if it names one and the trigger does not.
    pub ignored_zone: Option<Written>,
}

impl Job {
    pub fn new(place: Option<Place>, library: Library, schedules: Vec<Schedule>, detail: Detail) -> Self {
        Self {
            name: None,
            task: None,
            place,
            library,
            schedules,
            zone: Zone::Default,
            scheduler: Scheduler::Unknown,
            enabled: true,
            starts: None,
            ends: None,
            is_one_off: false,
            replaces: None,
            surroundings: Surroundings::default(),
            detail,
        }
    }

    /// The schedules that hold while every environment variable has its default.
    fn usual_schedules(&self) -> impl Iterator<Item = &Schedule> {
        let has_default = self.schedules.iter().any(|schedule| !schedule.overrides_defaults);
        self.schedules.iter().filter(move |schedule| !(has_default && schedule.overrides_defaults))
    }

    pub fn schedule(&self) -> &Schedule {
        self.usual_schedules().next().unwrap_or(&self.schedules[0])
    }

    pub fn timing(&self) -> Timing {
        let first = &self.schedule().timing;
        let is_unknown = |schedule: &Schedule| matches!(schedule.timing, Timing::Unknown(_));
        if self.usual_schedules().all(|it| it.timing == *first) || self.usual_schedules().all(is_unknown) {
            return first.clone();
        }
        let options =
            self.usual_schedules().map(|schedule| schedule.timing.describe()).unique().take(4).join("; or ");
        Timing::Unknown(format!("it depends on a branch: {options}"))
    }

    pub fn zone(&self) -> &Zone {
        self.schedule().zone.as_ref().unwrap_or(&self.zone)
    }

    pub fn entry(&self) -> Option<&Entry> {
        if let Detail::Entry(entry) = &self.detail { Some(entry) } else { None }
    }

    pub fn row_faults(&self) -> &[RowFault] {
        if let Detail::Row(faults) = &self.detail { faults } else { &[] }
    }

    /// Where its schedules and its entry's dict are written, which may be far from the job itself.
    pub fn parts(&self) -> impl Iterator<Item = &Place> {
        self.schedules.iter().filter_map(|it| it.place.as_ref()).chain(self.entry().map(|entry| &entry.dict))
    }

    pub fn dag(&self) -> Option<&Dag> {
        if let Detail::Dag(dag) = &self.detail { Some(dag) } else { None }
    }

    /// Its own end, or its DAG's.
    pub fn end(&self) -> Option<Timestamp> {
        self.ends.or_else(|| self.dag()?.end)
    }

    /// Whether it is a DAG whose runs would all come later if it were switched on later than `now`.
    pub fn counts_from_switch_on(&self, now: Timestamp) -> bool {
        const INSTANT: SignedDuration = SignedDuration::from_nanos(1);
        let first = |now| Some(self.runs_after(now).next()?.timestamp());
        let delay = || Some(first(now.checked_add(INSTANT).ok()?)?.duration_since(first(now)?));
        self.dag().is_some() && delay() == Some(INSTANT)
    }

    /// A DAG's last run may come after its end.
    pub fn has_expired(&self, now: Timestamp) -> bool {
        self.end().is_some_and(|end| end <= now) && self.runs_after(now).next().is_none()
    }

    pub fn is_off(&self, now: Timestamp) -> bool {
        !self.enabled || self.has_expired(now)
    }

    /// The runs strictly after `after`. None where the source does not fix them.
    pub fn runs_after(&self, after: Timestamp) -> Box<dyn Iterator<Item = ZonedDateTime> + '_> {
        let (timing, zone) = (self.timing(), self.zone().or_utc());
        let just_before = |start: Timestamp| start.checked_sub(SignedDuration::from_nanos(1)).ok();
        let from = self.starts.and_then(just_before).map_or(after, |start| start.max(after));
        let runs: Box<dyn Iterator<Item = ZonedDateTime>> = match (timing, self.dag()) {
            _ if !self.enabled => Box::new(std::iter::empty()),
            (Timing::Once(at), _) => {
                Box::new(at.filter(|at| *at > after).map(|at| at.to_zoned_datetime(zone)).into_iter())
            }
            (timing, Some(dag)) => Box::new(
                dag.timetable(&timing, self, after).into_iter().flat_map(move |it| it.upcoming(after)),
            ),
            (Timing::Cron(cron), _) => Box::new(cron.runs_after(from, &zone, self.library.reader().dst())),
            (Timing::Interval(every), _) if let Some(start) = self.starts.filter(|_| every.is_positive()) => {
                // Celery counts an interval from its last run, so a past start fixes nothing. APScheduler keeps the grid.
                let skipped =
                    (after.duration_since(start).as_nanos().div_euclid(every.as_nanos()) + 1).max(0);
                let first =
                    Timestamp::from_nanosecond(start.as_nanosecond() + skipped * every.as_nanos()).ok();
                let first = first.filter(|_| skipped == 0 || !matches!(self.detail, Detail::Row(_)));
                let times = std::iter::successors(first, move |time| time.checked_add(every).ok());
                Box::new(times.map(move |time| time.to_zoned_datetime(zone.clone())))
            }
            _ => Box::new(std::iter::empty()),
        };
        let limit = if self.is_one_off { 1 } else { usize::MAX };
        Box::new(runs.take_while(|run| self.ends.is_none_or(|end| run.timestamp() < end)).take(limit))
    }
}
