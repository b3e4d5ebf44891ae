//! `cronlint rule`.

use anyhow::{Result, anyhow};
use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::flags::Format;
use super::{Status, output};
use crate::report::text;
use crate::rules::{self, RULES, Rule};
use crate::spelling::nearest;

/// List the rules, or print one rule's manual page
#[derive(Args)]
#[command(after_help = "Example:\n  cronlint rule wildcard-minute")]
pub struct Arguments {
    name: Option<String>,
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    output_format: Format,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let describe = |rule: &Rule| json!({"name": rule.name, "summary": rule.summary, "default": rule.on_by_default, "manual": rule.manual});
    let line = |rule: &Rule| {
        format!(
            "{:26}{}{}\n",
            rule.name,
            rule.summary,
            if rule.on_by_default { "" } else { " (off unless selected)" }
        )
    };
    output::result(match (arguments.name.as_deref().map(find).transpose()?, arguments.output_format) {
        (Some(rule), Format::Text) => rule.page(),
        (None, Format::Text) => RULES.iter().map(line).join(""),
        (Some(rule), Format::Json) => text::json(&json!({"version": 1, "rules": [describe(rule)]})),
        (None, Format::Json) => {
            text::json(&json!({"version": 1, "rules": RULES.iter().map(describe).collect_vec()}))
        }
    })?;
    Ok(Status::Clean)
}

fn find(name: &str) -> Result<&'static Rule> {
    rules::named(name).ok_or_else(|| match nearest(name, RULES.iter().map(|rule| rule.name)) {
        Some(near) => anyhow!("there is no rule `{name}`: did you mean `{near}`?"),
        None => anyhow!("there is no rule `{name}`: `cronlint rule` lists them"),
    })
}
