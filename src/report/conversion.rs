//! What `convert` writes: lines, or Python that is ready to paste.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::listing::{rfc3339, short_time};
use super::text::{self, is_unprintable, printable};
use super::{findings_json, wording};
use crate::schedule::Dialect;
use crate::snippet::{Conversion, Sense, Snippet};

/// What makes a whole `beat_schedule` of a Celery schedule.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'a str,
    pub task: &'a str,
}

pub struct Converted<'a> {
    pub snippet: &'a Snippet,
    pub conversion: Conversion,
    pub entry: Option<Entry<'a>>,
}

impl Converted<'_> {
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Document<'a, F> {
            version: u32,
            to: &'a str,
            exact: bool,
            code: String,
            notes: Vec<String>,
            expressions: &'a [String],
            next_runs: Vec<String>,
            findings: F,
        }
        let Conversion { to, translation, sense } = &self.conversion;
        text::json(&Document {
            version: 1,
            to: to.name(),
            exact: translation.exact,
            code: self.code(),
            notes: self.notes(),
            expressions: &translation.expressions,
            next_runs: sense.iter().flat_map(|sense| &sense.next_runs).map(rfc3339).collect(),
            findings: findings_json(&self.snippet.findings, Path::new("")),
        })
    }

    /// Empty unless the conversion is exact.
    pub fn code(&self) -> String {
        let Some(sense) = &self.conversion.sense else { return String::new() };
        let expressions = &self.conversion.translation.expressions;
        let lines = match (self.entry, &self.snippet.command) {
            (Some(entry), _) => self.block(sense, entry),
            _ if self.is_python() => [self.comments(sense), expressions.clone()].concat(),
            (_, Some(command)) if self.conversion.to == Dialect::Cron => expressions
                .iter()
                .map(|line| format!("{line} {}", printable(&command.replace('\t', " "))))
                .collect(),
            _ => expressions.clone(),
        };
        let code = lines.join("\n") + "\n";
        if self.is_python() { self.snippet.vouch_for(&code, self.conversion.to) } else { code }
    }

    /// The notes that the code does not carry as comments, a line each.
    pub fn remarks(&self) -> String {
        let notes = if self.is_python() { Vec::new() } else { self.notes() };
        notes.iter().map(|note| format!("note: {}\n", printable(note))).collect()
    }

    fn is_python(&self) -> bool {
        self.conversion.sense.as_ref().is_some_and(|sense| match self.conversion.to {
            Dialect::Cron | Dialect::Kailash => false,
            Dialect::Airflow => sense.is_interval,
            Dialect::Celery | Dialect::Apscheduler | Dialect::Huey => true,
        })
    }

    fn notes(&self) -> Vec<String> {
        let Conversion { to, translation, sense } = &self.conversion;
        let is_zone_written = self.entry.is_some() || *to == Dialect::Apscheduler;
        let zone = sense
            .as_ref()
            .filter(|sense| !sense.is_interval && !is_zone_written)
            .and_then(|sense| sense.zone.as_ref());
        let zone =
            zone.map(|zone| format!("{} must run this in the zone {zone}.", wording::sentence(to.title())));
        translation.notes.iter().cloned().chain(zone).collect()
    }

    fn comments(&self, sense: &Sense) -> Vec<String> {
        let mut lines = vec![wording::sentence(&sense.description)];
        if !sense.next_runs.is_empty() {
            lines.push(format!("Next runs ({}):", sense.zone.as_deref().unwrap_or("UTC")));
            lines.extend(sense.next_runs.iter().map(|run| format!("  {}", short_time(run))));
        }
        for note in self.notes() {
            lines.extend(note.split_inclusive(". ").map(|sentence| sentence.trim_end().to_owned()));
        }
        // It comes after the runs, as Python looks in the first two lines for an encoding.
        // A second `#` could start a directive to a linter.
        lines.extend(
            self.snippet
                .command
                .iter()
                .map(|command| format!("The line's command: {}", command.replace('#', "♯"))),
        );
        lines.iter().map(|line| format!("# {}", printable(line))).collect()
    }

    fn block(&self, sense: &Sense, Entry { name, task }: Entry) -> Vec<String> {
        let import = if sense.is_interval {
            "from datetime import timedelta"
        } else {
            "from celery.schedules import crontab"
        };
        let mut lines = vec![import.to_owned(), String::new()];
        lines.extend(sense.zone.iter().map(|zone| format!("app.conf.timezone = {}", literal(zone))));
        lines.push("app.conf.beat_schedule = {".to_owned());
        lines.extend(self.comments(sense).iter().map(|comment| format!("    {comment}")));
        for (number, schedule) in (1..).zip(&self.conversion.translation.expressions) {
            let name = if number == 1 { name.to_owned() } else { format!("{name}-{number}") };
            lines.extend([
                format!("    {}: {{", literal(&name)),
                format!("        'task': {},", literal(task)),
                format!("        'schedule': {schedule},"),
                "    },".to_owned(),
            ]);
        }
        lines.push("}".to_owned());
        lines
    }
}

/// A Python string whose value is exactly `text`, and which is safe to print.
fn literal(text: &str) -> String {
    let mut escaped = text.chars().map(|character| match character {
        '\'' | '\\' => format!("\\{character}"),
        _ if is_unprintable(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("'{}'", escaped.join("").replace("##[", r"##\x5b"))
}
