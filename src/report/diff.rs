//! Changes to schedules as text, Markdown and JSON.

use std::path::Path;

use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;

use super::count;
use super::listing::{Listed, short_time};
use super::text::{self, brief, clip, markdown};
use crate::changes::{Change, Kind};
use crate::model::{Job, Timing};
use crate::schedule::interval_frequency;

/// GitHub refuses a comment of over 65,536 characters. This leaves room for the last line.
const COMMENT_BYTES: usize = 65_000;

pub struct Diff<'a> {
    pub revision: &'a str,
    pub changes: &'a [Change<'a>],
    /// All those of the working tree.
    pub jobs: &'a [&'a Job],
    pub cwd: &'a Path,
    pub from: Timestamp,
}

/// A change in words, not yet safe to print.
struct Told {
    kind: &'static str,
    name: String,
    place: String,
    before: Option<String>,
    after: Option<String>,
    frequency: Option<String>,
}

impl Diff<'_> {
    pub fn text(&self) -> String {
        let blocks = self.changes.iter().map(|change| {
            let told = self.tell(change);
            let lines = [("before:", told.before), ("after:", told.after), ("runs:", told.frequency)];
            let lines =
                lines.into_iter().filter_map(|(label, text)| Some(format!("  {label:8}{}\n", brief(&text?))));
            format!("{}: {} ({})\n{}\n", told.kind, brief(&told.name), brief(&told.place), lines.format(""))
        });
        blocks.chain([self.closing_line(brief), "\n".into()]).collect()
    }

    pub fn markdown(&self) -> String {
        let mut page = format!("### Schedule changes\n\n{}\n", self.closing_line(markdown));
        if !self.changes.is_empty() {
            page += "\n| Change | Job | Before | After | Runs |\n|---|---|---|---|---|\n";
        }
        for (shown, change) in self.changes.iter().enumerate() {
            let told = self.tell(change);
            let [name, place, before, after, frequency] =
                [Some(told.name), Some(told.place), told.before, told.after, told.frequency]
                    .map(|cell| markdown(&clip(&cell.unwrap_or_default())));
            let row = format!(
                "| {} | {name}<br><sub>{place}</sub> | {before} | {after} | {frequency} |\n",
                told.kind
            );
            if page.len() + row.len() > COMMENT_BYTES {
                return format!(
                    "{page}\n`cronlint diff` shows {}.\n",
                    count(self.changes.len() - shown, "more change")
                );
            }
            page += &row;
        }
        page
    }

    /// With `runs` next runs for each job.
    pub fn json(&self, runs: usize) -> String {
        #[derive(Serialize)]
        struct Changes {
            version: u32,
            changes: Vec<Entry>,
        }
        #[derive(Serialize)]
        struct Entry {
            change: Kind,
            name: Option<String>,
            frequency: Option<String>,
            before: Option<Listed>,
            after: Option<Listed>,
        }
        let entries = self.changes.iter().map(|change| {
            let [before, after] = self.listed(change, runs);
            let name = change.after.or(change.before).and_then(|job| job.name.clone());
            Entry { change: change.kind, name, frequency: self.frequency(change), before, after }
        });
        text::json(&Changes { version: 1, changes: entries.collect() })
    }

    fn listed(&self, change: &Change, runs: usize) -> [Option<Listed>; 2] {
        [change.before, change.after].map(|job| Some(Listed::new(job?, self.cwd, self.from, runs)))
    }

    /// Each side gets its English, and whatever else it takes to tell it from the other.
    fn tell(&self, change: &Change) -> Told {
        let [before, after] = self.listed(change, 1);
        let both = before.as_ref().zip(after.as_ref());
        let names_zone = before.iter().chain(&after).any(|job| job.timezone.is_some());
        let schedule = |job: &Listed| match job.kind {
            "cron" if names_zone => format!("{}, {}", job.description, job.zone()),
            _ => job.description.clone(),
        };
        let reads_alike = both.is_some_and(|(a, b)| schedule(a) == schedule(b));
        let side = |job: &Listed| {
            let mut text = schedule(job);
            if change.kind == Kind::Retimed && reads_alike {
                let next =
                    job.next_runs.first().map(|run| format!("next on {} {}", short_time(run), job.zone()));
                text += &format!(", {}", next.as_deref().unwrap_or("with no known next run"));
            }
            if change.kind == Kind::Renamed {
                text = format!("{}, {text}", job.title());
            }
            match &job.task {
                Some(task) if both.map_or(task != job.title(), |(a, b)| a.task != b.task) => {
                    format!("{task}, {text}")
                }
                _ => text,
            }
        };
        let job = after.as_ref().or(before.as_ref()).expect("a change has a job");
        Told {
            kind: word(change.kind),
            name: job.title().to_owned(),
            place: job.place(),
            before: before.as_ref().map(side),
            after: after.as_ref().map(side),
            frequency: self.frequency(change),
        }
    }

    /// "2 a day to 120 a day". `None` unless it is known for one side at least.
    fn frequency(&self, change: &Change) -> Option<String> {
        let of = |job: &Job| match job.timing() {
            _ if job.is_off(self.from) => Some("never".to_owned()),
            Timing::Invalid(_) => Some("never".to_owned()),
            Timing::Once(_) => Some("once".to_owned()),
            _ if job.is_one_off => Some("once".to_owned()),
            Timing::Cron(cron) => Some(cron.frequency()),
            Timing::Interval(every) => Some(interval_frequency(every)),
            Timing::Solar(_) => Some("1 a day".to_owned()),
            Timing::Manual(_) => Some("on demand".to_owned()),
            Timing::Unknown(_) => None,
        };
        match (change.before.map(of), change.after.map(of)) {
            (Some(before), Some(after)) if before == after => Some(format!("still {}", after?)),
            (Some(before), Some(after)) => {
                Some([before, after].iter().map(|it| it.as_deref().unwrap_or("unknown")).join(" to "))
            }
            (before, after) => before.or(after).flatten(),
        }
    }

    fn closing_line(&self, escape: fn(&str) -> String) -> String {
        let revision = escape(self.revision);
        let kinds = self.changes.iter().map(|change| change.kind).dedup_with_count();
        let kinds = kinds.map(|(number, kind)| format!("{number} {}", word(kind))).join(", ");
        let line = match self.changes.len() {
            0 => format!("No schedule has changed since {revision} ({}).", count(self.jobs.len(), "job")),
            number => format!("{} since {revision}: {kinds}.", count(number, "change")),
        };
        match self.jobs.iter().filter(|job| matches!(job.timing(), Timing::Unknown(_))).count() {
            0 => line,
            unknown => {
                format!("{line} Could not compare {}: `cronlint list` says why.", count(unknown, "schedule"))
            }
        }
    }
}

fn word(kind: Kind) -> &'static str {
    match kind {
        Kind::Retimed => "retimed",
        Kind::Added => "added",
        Kind::Removed => "removed",
        Kind::Retargeted => "retargeted",
        Kind::Renamed => "renamed",
    }
}
