//! Jobs as `list` shows them, and as `diff` and the HTML page build on.

use std::path::Path;

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::Serialize;

use super::text::{self, relative};
use crate::model::{Job, Timing, Zone};
use crate::schedule::Dialect;

#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    pub name: Option<String>,
    pub task: Option<String>,
    pub framework: &'static str,
    pub path: Option<String>,
    pub line: Option<usize>,
    pub enabled: bool,
    pub kind: &'static str,
    /// `None` where the source does not say. Run times are then given in UTC.
    pub timezone: Option<String>,
    pub description: String,
    #[serde(serialize_with = "serialize_runs")]
    pub next_runs: Vec<ZonedDateTime>,
    pub interval_seconds: Option<serde_json::Number>,
    pub unresolved: Option<String>,
    /// The environment variable or setting whose default the schedule rests on.
    pub default_of: Option<String>,
    /// When the first run of a DAG that is switched on now is due, which may be in the past.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_run: Option<String>,
    /// How many runs such a DAG creates at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub catchup_runs: Option<u64>,
}

pub fn rfc3339(time: &ZonedDateTime) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

pub fn short_time(time: &ZonedDateTime) -> String {
    time.strftime(if time.second() == 0 { "%a %Y-%m-%d %H:%M" } else { "%a %Y-%m-%d %H:%M:%S" }).to_string()
}

/// A whole number, if it is one.
pub fn seconds(duration: SignedDuration) -> Option<serde_json::Number> {
    match duration.subsec_nanos() {
        0 => Some(duration.as_secs().into()),
        _ => serde_json::Number::from_f64(duration.as_micros() as f64 / 1e6),
    }
}

fn serialize_runs<S: serde::Serializer>(runs: &[ZonedDateTime], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(runs.iter().map(rfc3339))
}

impl Listed {
    pub fn new(job: &Job, cwd: &Path, from: Timestamp, count: usize) -> Self {
        let timing = job.timing();
        let next_runs: Vec<_> = job.runs_after(from).take(count).collect();
        let timetable = job.dag().and_then(|dag| dag.fixed_timetable(&timing, job, from));
        let catchup_runs = timetable.as_ref().map(|timetable| timetable.backlog(from));
        let default_of = job.schedule().default_of().map(str::to_owned);
        let remarks = [
            (!job.enabled).then(|| "disabled".to_owned()),
            job.is_one_off.then(|| "only once".to_owned()),
            job.end().map(|end| match job.has_expired(from) {
                true => "expired".to_owned(),
                false => format!("until {}", short_time(&end.to_zoned_datetime(job.zone().or_utc()))),
            }),
            unfixed_start(job, &timing, from).map(str::to_owned),
            job.counts_from_switch_on(from).then(|| "from when it is switched on".to_owned()),
            catchup_runs.filter(|runs| *runs > 1).map(|runs| format!("catches up with {runs} runs")),
            default_of.as_ref().map(|name| format!("by the default of {name}")),
        ];
        let remarks = remarks.into_iter().flatten().join("; ");
        Self {
            name: job.name.clone(),
            task: job.task.as_ref().map(|task| task.name.clone()),
            framework: job.library.dialect.name(),
            path: job.place.as_ref().map(|place| relative(&place.source.path, cwd)),
            line: job.place.as_ref().map(|place| place.start().line),
            enabled: job.enabled,
            kind: kind(&timing),
            timezone: match job.zone() {
                Zone::Named(zone) => (zone.iana_name().map(str::to_owned))
                    .or_else(|| Some(from.to_zoned_datetime(zone.clone()).strftime("%:z").to_string())),
                Zone::Default => Some("UTC".into()),
                Zone::Machine | Zone::Unknown => None,
            },
            description: if remarks.is_empty() {
                timing.describe()
            } else {
                format!("{} ({remarks})", timing.describe())
            },
            next_runs,
            interval_seconds: if let Timing::Interval(every) = timing { seconds(every) } else { None },
            first_run: timetable.and_then(|timetable| timetable.runs(from).next()).as_ref().map(rfc3339),
            unresolved: if let Timing::Unknown(why) = timing { Some(why) } else { None },
            default_of,
            catchup_runs,
        }
    }

    pub fn title(&self) -> &str {
        self.name.as_deref().or(self.task.as_deref()).unwrap_or("(unnamed)")
    }

    pub fn zone(&self) -> &str {
        self.timezone.as_deref().unwrap_or("zone not known")
    }

    /// When the first run was due, for a DAG that creates it as soon as it is switched on.
    pub fn overdue_since(&self) -> Option<String> {
        self.first_run_short().filter(|_| self.catchup_runs > Some(0))
    }

    /// The first run's date and minute, without its offset.
    pub fn first_run_short(&self) -> Option<String> {
        Some(self.first_run.as_ref()?[..16].replace('T', " "))
    }

    /// `path:line`, or where a database row lives.
    pub fn place(&self) -> String {
        self.path
            .as_ref()
            .zip(self.line)
            .map_or_else(|| "database".into(), |(path, line)| format!("{path}:{line}"))
    }
}

fn kind(timing: &Timing) -> &'static str {
    match timing {
        Timing::Cron(_) => "cron",
        Timing::Interval(every) if every.is_positive() => "interval",
        Timing::Once(_) => "once",
        Timing::Solar(_) => "solar",
        Timing::Manual(_) => "manual",
        Timing::Invalid(_) | Timing::Interval(_) => "invalid",
        Timing::Unknown(_) => "unknown",
    }
}

/// Why an interval has no dates.
fn unfixed_start(job: &Job, timing: &Timing, from: Timestamp) -> Option<&'static str> {
    let is_open =
        job.enabled && job.ends.is_none_or(|end| end > from) && job.dag().is_none_or(|dag| dag.end.is_none());
    (kind(timing) == "interval" && is_open && job.runs_after(from).next().is_none()).then_some(
        match job.library.dialect {
            Dialect::Celery if job.place.is_none() => "from its last run",
            Dialect::Celery => "from when beat starts",
            Dialect::Airflow => "from a start that is not fixed",
            _ => "from when the scheduler starts",
        },
    )
}

pub fn json(jobs: &[Listed]) -> String {
    #[derive(Serialize)]
    struct Listing<'a> {
        version: u32,
        jobs: &'a [Listed],
    }
    text::json(&Listing { version: 1, jobs })
}
