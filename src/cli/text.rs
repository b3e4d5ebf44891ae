//! The schedule that `explain` and `convert` are given.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::Timestamp;

use super::flags::{Format, Schedulers, Scope};
use crate::config::{Config, Configs, Flags};
use crate::model::Job;
use crate::rules;
use crate::schedule::{Dialect, plain_punctuation};
use crate::snippet::Snippet;

#[derive(Args)]
pub struct Text {
    /// A cron line, with or without its command, or a call such as crontab(...), in quotes
    #[arg(value_name = "TEXT", required = true)]
    words: Vec<String>,
    /// Whose rules read it [default: cron for a line, and its own library for a call]
    #[arg(long, value_parser = dialects())]
    dialect: Option<Dialect>,
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    pub output_format: Format,
    /// Run these rules too
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    extend_select: Vec<String>,
    #[command(flatten)]
    schedulers: Schedulers,
}

pub struct Read {
    pub snippet: Snippet,
    pub config: Arc<Config>,
    /// The time that runs are counted from.
    pub from: Timestamp,
}

pub fn dialects() -> impl TypedValueParser<Value = Dialect> {
    PossibleValuesParser::new(Dialect::ALL.map(Dialect::name)).try_map(|name| name.parse::<Dialect>())
}

impl Text {
    pub fn read(&self) -> Result<Read> {
        if let Some(line) = unexpanded(&self.words) {
            let line = plain_punctuation(&line);
            bail!(
                "the shell has replaced each `*` with the names of the files here; put the line in quotes: '{}'",
                line.trim_matches(['\'', '"']).replace('\'', r"'\''")
            );
        }
        let flags = self.schedulers.flags(&Scope { isolated: true, ..Scope::default() });
        let flags = Flags { extend_select: self.extend_select.clone(), ..flags };
        let config = Configs::new(flags, rules::known(), Path::new(""))?.for_path(Path::new(""))?;
        let clock = self.schedulers.clock();
        let from = |job: &Job| clock(&job.zone().or_utc());
        let snippet = Snippet::read(&self.words.join(" "), self.dialect, &config, from)?;
        Ok(Read { from: from(&snippet.job), snippet, config })
    }
}

/// The line as it was typed, if it came without quotes and the shell put the folder's files for a `*`.
fn unexpanded(words: &[String]) -> Option<String> {
    if words.len() < 5 {
        return None;
    }
    let names = std::fs::read_dir(".").ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let names: BTreeSet<_> = names.filter(|name| !name.starts_with('.')).collect();
    let (mut typed, mut rest) = (Vec::new(), words);
    while let [word, after @ ..] = rest {
        // Only a field can have been a `*`: the command may well name the folder's one file.
        let listing = rest.split_at_checked(names.len()).filter(|(run, _)| {
            typed.len() < 5 && !run.is_empty() && run.iter().all(|word| names.contains(word))
        });
        typed.push(if listing.is_some() { "*" } else { word });
        rest = listing.map_or(after, |(_, after)| after);
    }
    (typed != words).then(|| typed.join(" "))
}
