//! Jobs as `list` shows them, and as `diff` and the HTML page build on.

use std::path::Path;

use comfy_table::{ColumnConstraint, ContentArrangement, Table, presets};
use itertools::Itertools;
use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;

use super::text::{self, brief, relative};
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
            job.ends.filter(|end| *end <= from).map(|_| "expired".to_owned()),
            unfixed_start(job, &timing, from).map(str::to_owned),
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
                Zone::Named(zone) => zone.iana_name().map(str::to_owned),
                Zone::Default => Some("UTC".into()),
                Zone::Machine | Zone::Unknown => None,
            },
            description: if remarks.is_empty() {
                timing.describe()
            } else {
                format!("{} ({remarks})", timing.describe())
            },
            next_runs,
            interval_seconds: match timing {
                Timing::Interval(every) if every.subsec_nanos() == 0 => Some(every.as_secs().into()),
                Timing::Interval(every) => serde_json::Number::from_f64(every.as_secs_f64()),
                _ => None,
            },
            first_run: timetable.and_then(|timetable| timetable.runs(from).next()).as_ref().map(rfc3339),
            unresolved: if let Timing::Unknown(why) = timing { Some(why) } else { None },
            default_of,
            catchup_runs,
        }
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

/// Fits `width` columns, if that is given.
pub fn table(jobs: &[Listed], width: Option<u16>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(["JOB", "RUNS", "NEXT", "PLACE"]);
    for job in jobs {
        let name = job.name.iter().chain(&job.task).dedup().map(|text| brief(text)).join("\n");
        let runs = job.next_runs.iter().map(|run| {
            run.strftime(if run.second() == 0 { "%a %Y-%m-%d %H:%M" } else { "%a %Y-%m-%d %H:%M:%S" })
                .to_string()
        });
        let zone = job.timezone.clone().unwrap_or_else(|| "UTC (zone not known)".into());
        let next = runs.chain((!job.next_runs.is_empty()).then_some(zone)).join("\n");
        let first = job
            .first_run
            .as_ref()
            .filter(|_| job.catchup_runs > Some(0))
            .map(|run| format!("\nfirst run at once, for {}", run[..16].replace('T', " ")));
        let or_dash = |text: String| if text.is_empty() { "-".into() } else { text };
        table.add_row([
            or_dash(name),
            brief(&job.description) + &first.unwrap_or_default(),
            or_dash(next),
            brief(&job.place()),
        ]);
    }
    if let Some(width) = width {
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index == 2 {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    table.trim_fmt() + "\n"
}
