//! What `explain` says about one schedule.

use std::path::Path;

use comfy_table::{Table, presets};
use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;

use super::listing::{Listed, rfc3339, short_time};
use super::text::{self, brief};
use super::{draw, findings_json, wording};
use crate::model::{Passed, Slot, Timing};
use crate::schedule::{Dialect, Field, Grammar, describe_duration, interval_frequency};
use crate::snippet::Snippet;
use crate::source::excerpt;

pub struct Explanation<'a> {
    snippet: &'a Snippet,
    listed: Listed,
    /// The one line that Debian's cron runs at the same times.
    cron: Option<String>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    field: &'static str,
    /// `None` if it is omitted.
    written: Option<String>,
    /// Among a call's arguments, from 1, if it has no keyword.
    position: Option<usize>,
    /// `None` if they are not known, or the field is refused.
    values: Option<Vec<u8>>,
    meaning: String,
}

impl<'a> Explanation<'a> {
    /// `celery` is what a line is compared with.
    pub fn new(snippet: &'a Snippet, celery: Grammar, from: Timestamp, count: usize) -> Self {
        let count = if snippet.is_valid() { count } else { 0 };
        let listed = Listed::new(&snippet.job, Path::new(""), from, count);
        let cron = match snippet.job.timing() {
            Timing::Cron(cron) => {
                Grammar::newest(Dialect::Cron).write(&cron).expressions.into_iter().exactly_one().ok()
            }
            _ => None,
        };
        let mut notes = snippet.caveats();
        if listed.timezone.is_none() && !listed.next_runs.is_empty() {
            notes.push(
                "The text does not say which zone this runs in, so UTC stands in. Name it with --tz."
                    .to_owned(),
            );
        }
        notes.extend(snippet.in_celery(celery));
        Self { snippet, listed, cron, notes }
    }

    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Document<'a, F> {
            version: u32,
            valid: bool,
            dialect: &'a str,
            kind: &'a str,
            description: &'a str,
            cron: Option<&'a str>,
            command: Option<&'a str>,
            fields: Vec<Row>,
            interval_seconds: Option<&'a serde_json::Number>,
            timezone: &'a str,
            first_run: Option<&'a str>,
            catchup_runs: Option<u64>,
            next_runs: Vec<String>,
            notes: &'a [String],
            findings: F,
        }
        let Self { snippet, listed, .. } = self;
        text::json(&Document {
            version: 1,
            valid: snippet.is_valid(),
            dialect: listed.framework,
            kind: listed.kind,
            description: &listed.description,
            cron: self.cron.as_deref(),
            command: snippet.command.as_deref(),
            fields: self.rows(),
            interval_seconds: listed.interval_seconds.as_ref(),
            timezone: self.zone(),
            first_run: listed.first_run.as_deref(),
            catchup_runs: listed.catchup_runs,
            next_runs: listed.next_runs.iter().map(rfc3339).collect(),
            notes: &self.notes,
            findings: findings_json(&snippet.findings, Path::new("")),
        })
    }

    pub fn text(&self, colour: bool) -> String {
        let findings = draw(&self.snippet.findings, Path::new(""), colour);
        // The findings say all that there is to say about a schedule that cannot run.
        if !self.snippet.is_valid() && !findings.is_empty() {
            return findings.trim_end().to_owned() + "\n";
        }
        let fields = self.rows().into_iter().map(|row| {
            let position = row.position.map(|position| format!(" (positional argument {position})"));
            let written = row.written.unwrap_or_else(|| "omitted".to_owned()) + &position.unwrap_or_default();
            vec![row.field.to_owned(), brief(&written), row.meaning]
        });
        let parts = [
            wording::sentence(&brief(&self.listed.description)),
            columns(fields, 2),
            columns(self.facts().into_iter().map(|(name, fact)| vec![name.to_owned(), fact]), 0),
            self.notes.iter().map(|note| format!("note: {}", brief(note))).join("\n"),
            findings.trim_end().to_owned(),
        ];
        parts.iter().filter(|part| !part.is_empty()).join("\n\n") + "\n"
    }

    fn zone(&self) -> &str {
        self.listed.timezone.as_deref().unwrap_or("UTC")
    }

    fn rows(&self) -> Vec<Row> {
        let slots = self.snippet.job.schedule().fields.iter().flat_map(|fields| fields.slots());
        slots.filter(|slot| slot.field != Field::Second || slot.given.is_some()).map(row).collect()
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let (job, listed) = (&self.snippet.job, &self.listed);
        let scheduler = match job.library.dialect {
            Dialect::Cron => "cron (Debian)".to_owned(),
            dialect => format!("{} {}", dialect.title(), job.library.newest),
        };
        let (line, frequency, gaps) = match job.timing() {
            Timing::Cron(cron) if !cron.never_runs() => {
                let line = self.cron.clone().unwrap_or_else(|| {
                    "none is equal; `cronlint convert --to cron` gives the nearest".to_owned()
                });
                (
                    Some(line),
                    Some(cron.frequency()),
                    cron.gaps().filter(|(shortest, longest)| shortest != longest),
                )
            }
            Timing::Interval(every) => (None, Some(interval_frequency(every)), None),
            _ => (None, None, None),
        };
        // At a clock change, only the offset tells two runs apart.
        let shows_offsets = !listed.next_runs.iter().map(|run| run.offset()).all_equal();
        let mut runs = listed.next_runs.iter().map(|run| {
            if shows_offsets {
                format!("{} {}", short_time(run), run.strftime("%:z"))
            } else {
                short_time(run)
            }
        });
        let overdue = listed.overdue_since().map(|run| format!("at once, for {run}"));
        let first_run = overdue.or_else(|| listed.first_run_short());
        let facts = [
            ("Scheduler", Some(scheduler)),
            ("Cron line", line),
            ("Command", self.snippet.command.as_deref().map(brief)),
            ("Runs", frequency),
            (
                "Gaps",
                gaps.map(|(shortest, longest)| {
                    format!("from {} to {}", describe_duration(shortest), describe_duration(longest))
                }),
            ),
            ("Time zone", (!listed.next_runs.is_empty()).then(|| self.zone().to_owned())),
            ("First run", first_run),
            ("Next runs", Some(runs.join("\n")).filter(|runs| !runs.is_empty())),
        ];
        facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
    }
}

fn row(slot: &Slot) -> Row {
    let written = slot.given.as_ref().and_then(|given| match given.passed {
        Passed::InLine(_) => given.written.text(),
        _ => Some(given.written.place.as_ref()?.text()),
    });
    Row {
        field: slot.field.noun(),
        written: written.map(excerpt),
        position: match slot.given.as_ref().map(|given| &given.passed) {
            Some(Passed::Position { index, .. }) => Some(index + 1),
            _ => None,
        },
        values: slot.values().map(|values| values.iter().collect()),
        meaning: (slot.reading.as_ref().and_then(|reading| reading.describe(slot.field)))
            .unwrap_or_else(|| if slot.refusal().is_some() { "invalid" } else { "unknown" }.to_owned()),
    }
}

fn columns(rows: impl Iterator<Item = Vec<String>>, indent: u16) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { indent } else { 0 }, 2));
    }
    table.trim_fmt()
}
