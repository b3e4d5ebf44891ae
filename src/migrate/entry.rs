//! What becomes of one row under Kailash, and what is lost on the way.

use std::collections::BTreeMap;

use itertools::Itertools;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Serialize, Serializer};
use serde_json::Number;
use serde_json::value::RawValue;

use crate::database::Row;
use crate::model::{Job, Timing, Zone};
use crate::report::listing::seconds;
use crate::schedule::{Cron, Dialect, Field, Grammar};
use crate::source::excerpt;

#[derive(Serialize)]
pub struct Entry<'a> {
    pub name: &'a str,
    pub celery_task: &'a str,
    pub trigger: Trigger,
    pub cron_expression: Option<String>,
    pub interval_seconds: Option<Number>,
    /// Whether it is to run under Kailash, which a one-off or expired row is not.
    pub enabled: bool,
    pub warnings: Vec<String>,
    pub timezone: String,
    /// The row's own text, so that no number is rounded and no key moves.
    #[serde(serialize_with = "as_json")]
    pub args: &'a str,
    #[serde(serialize_with = "as_json")]
    pub kwargs: &'a str,
    pub one_off: bool,
    pub start_time: Option<String>,
    pub expires: Option<String>,
    /// `queue` and the other columns that say how Celery sends the message.
    pub options: BTreeMap<&'static str, &'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trigger {
    Cron,
    Interval,
    Unsupported,
}

fn standard_json(text: &str) -> Option<&RawValue> {
    serde_json::from_str(text).ok()
}

fn as_json<S: Serializer>(text: &&str, serializer: S) -> Result<S::Ok, S::Error> {
    standard_json(text).serialize(serializer)
}

/// As Python's `fromisoformat` reads it in every version.
fn iso(time: Timestamp) -> String {
    let format = if time.subsec_microsecond() == 0 {
        "%Y-%m-%dT%H:%M:%S+00:00"
    } else {
        "%Y-%m-%dT%H:%M:%S%.6f+00:00"
    };
    time.strftime(format).to_string()
}

impl<'a> Entry<'a> {
    pub(super) fn new(row: &'a Row, job: &Job, now: Timestamp) -> Self {
        let options = row.options.iter().map(|(column, value)| (*column, value.as_str()));
        let mut entry = Self {
            name: &row.name,
            celery_task: &row.task,
            trigger: Trigger::Unsupported,
            cron_expression: None,
            interval_seconds: None,
            enabled: job.enabled,
            warnings: Vec::new(),
            timezone: "UTC".into(),
            args: row.given_args().unwrap_or("[]"),
            kwargs: row.given_kwargs().unwrap_or("{}"),
            one_off: job.is_one_off,
            start_time: job.starts.map(iso),
            expires: job.ends.map(iso),
            options: options.chain(row.headers.as_deref().map(|headers| ("headers", headers))).collect(),
        };
        // Only a crontab has a zone of its own.
        if let Some(Zone::Named(zone)) = &job.schedule().zone {
            entry.timezone = zone.iana_name().unwrap_or("UTC").to_owned();
        }
        match entry.set_trigger(job, now) {
            Ok(()) => {
                entry.limit_life(job, now);
                entry.warn_of_message(job);
            }
            Err(why) => entry.warn(why),
        }
        for (column, text) in [("args", entry.args), ("kwargs", entry.kwargs)] {
            if standard_json(text).is_none() {
                entry.warn(format!(
                    "`{column}` is null in the manifest, as standard JSON cannot hold it: {text}"
                ));
            }
        }
        entry
    }

    fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// Or why the row is unsupported.
    fn set_trigger(&mut self, job: &Job, now: Timestamp) -> Result<(), String> {
        let refused = |why: &str| Err(format!("Celery cannot run this row: {why}"));
        match job.timing() {
            Timing::Cron(cron) if cron.never_runs() => refused("no date matches, so it never runs"),
            Timing::Cron(cron) => {
                self.set_cron(&cron, job, now);
                Ok(())
            }
            Timing::Interval(every) if every.is_positive() => {
                (self.trigger, self.interval_seconds) = (Trigger::Interval, seconds(every));
                if every < SignedDuration::from_secs(1) {
                    self.warn("the interval is under a second: Kailash skips a run while the last one is still going");
                }
                Ok(())
            }
            Timing::Interval(_) => refused("the interval is not positive"),
            Timing::Invalid(why) => refused(&why),
            Timing::Unknown(why) => Err(format!("this row cannot be read: {why}")),
            timing @ Timing::Solar(_) => {
                Err(format!("a solar schedule has no cron form: it runs {}", timing.describe()))
            }
            timing => Err(format!("a clocked schedule does not recur: it runs {}", timing.describe())),
        }
    }

    fn set_cron(&mut self, cron: &Cron, job: &Job, now: Timestamp) {
        let kailash = Grammar::newest(Dialect::Kailash);
        // Kailash too needs both day fields to match, so each field keeps its values.
        self.cron_expression =
            Some(Field::CRON.map(|field| kailash.spell(field, cron.values(field))).join(" "));
        self.trigger = Trigger::Cron;
        let Zone::Named(zone) = job.zone() else {
            self.warn("this schema has no time zones, so UTC is assumed: give Celery's with --tz");
            return;
        };
        if !is_utc(zone) {
            self.warn(format!("runs on {}, not UTC: Kailash needs a scheduler for each zone", self.timezone));
        }
        let [before, after] = [job.library.reader(), kailash].map(|it| cron.dst_windows(now, zone, it.dst()));
        if let Some((window, _)) = before.iter().zip(&after).find(|(before, after)| before != after) {
            let time = window.time.strftime("%H:%M");
            self.warn(match window.skipped {
                true => format!("when the clocks skip {time}, Kailash runs it later than Celery does"),
                false => format!("when the clocks repeat {time}, Kailash runs it twice and Celery once"),
            });
        }
    }

    /// Kailash's recurring schedules have no start, end or count.
    fn limit_life(&mut self, job: &Job, now: Timestamp) {
        if job.is_one_off {
            self.enabled = false;
            self.warn("`one_off` is set, and Kailash would repeat it: it is disabled");
        }
        if let Some(start) = job.starts.filter(|start| *start > now) {
            self.warn(format!(
                "`start_time` is {}: Kailash has none, so keep it paused until then, as the script does",
                iso(start)
            ));
        }
        match job.ends {
            Some(end) if end <= now => {
                self.enabled = false;
                self.warn(format!("it expired at {}: it is disabled", iso(end)));
            }
            Some(end) => self.warn(format!(
                "`expires` is {}: Kailash has no end, so pause it then, as the script does",
                iso(end)
            )),
            None => {}
        }
    }

    fn warn_of_message(&mut self, job: &Job) {
        self.warnings
            .extend(job.row_faults().iter().map(|fault| format!("under Celery {}", fault.describe())));
        if !self.options.is_empty() {
            let options =
                self.options.iter().map(|(column, value)| format!("{column}={}", excerpt(value))).join(", ");
            self.warn(format!("Kailash sends no message, so these have no effect: {options}"));
        }
        if self.celery_task == "celery.backend_cleanup" {
            self.warn("this is Celery's own clean-up of results: leave it out once Celery is gone");
        }
    }
}

fn is_utc(zone: &TimeZone) -> bool {
    matches!(zone.iana_name(), Some("UTC" | "Etc/UTC"))
}
