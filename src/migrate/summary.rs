//! The counts and warnings that a migration prints.

use serde::Serialize;

use super::entry::{Entry, Trigger};
use crate::report::count;
use crate::report::text::{self, brief};

#[derive(Serialize)]
struct Counts {
    rows: usize,
    cron: usize,
    interval: usize,
    unsupported: usize,
    disabled: usize,
    with_warnings: usize,
}

#[derive(Serialize)]
struct Warning<'a> {
    name: &'a str,
    message: &'a str,
}

fn counts(entries: &[Entry]) -> Counts {
    let with = |trigger| entries.iter().filter(|entry| entry.trigger == trigger).count();
    Counts {
        rows: entries.len(),
        cron: with(Trigger::Cron),
        interval: with(Trigger::Interval),
        unsupported: with(Trigger::Unsupported),
        disabled: entries.iter().filter(|entry| !entry.enabled).count(),
        with_warnings: entries.iter().filter(|entry| !entry.warnings.is_empty()).count(),
    }
}

fn warnings<'a>(entries: &'a [Entry]) -> impl Iterator<Item = Warning<'a>> {
    entries
        .iter()
        .flat_map(|entry| entry.warnings.iter().map(|message| Warning { name: entry.name, message }))
}

pub fn text(entries: &[Entry]) -> String {
    let Counts { rows, cron, interval, unsupported, disabled, with_warnings } = counts(entries);
    let mut text = format!(
        "{}: {cron} cron, {interval} interval, {unsupported} unsupported; {disabled} disabled, {with_warnings} with warnings\n",
        count(rows, "row")
    );
    text.extend(
        warnings(entries).map(|it| format!("warning: \"{}\": {}\n", brief(it.name), brief(it.message))),
    );
    text
}

pub fn json(entries: &[Entry]) -> String {
    #[derive(Serialize)]
    struct Summary<'a> {
        version: u32,
        summary: Counts,
        warnings: Vec<Warning<'a>>,
    }
    text::json(&Summary { version: 1, summary: counts(entries), warnings: warnings(entries).collect() })
}
