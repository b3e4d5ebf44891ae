//! The starter script. A row's text reaches it only as a string literal or a one-line comment.

use itertools::Itertools;

use super::entry::{Entry, Trigger};
use crate::report::text::{self, brief};

const TEMPLATE: &str = include_str!("starter.py");
/// The line of the template that the entries replace.
const SLOT: &str = "    # The rows.\n";

pub fn script(entries: &[Entry]) -> String {
    // A checkout on Windows may have changed the template's line ends.
    TEMPLATE.replace('\r', "").replacen(SLOT, &entries.iter().map(block).join("\n"), 1)
}

fn block(entry: &Entry) -> String {
    let notes: String =
        entry.warnings.iter().map(|warning| format!("    # Note: {}\n", brief(warning))).collect();
    if entry.trigger == Trigger::Unsupported {
        return format!(
            "    # Not registered: {}, task {}\n{notes}",
            literal(entry.name),
            literal(entry.celery_task)
        );
    }
    let unless = |text: &str, default| (text != default).then(|| literal(text));
    let keywords = [
        ("name", Some(literal(entry.name))),
        ("celery_task", Some(literal(entry.celery_task))),
        ("cron", entry.cron_expression.as_deref().map(literal)),
        ("seconds", entry.interval_seconds.as_ref().map(ToString::to_string)),
        ("timezone", unless(&entry.timezone, "UTC")),
        ("enabled", (!entry.enabled).then(|| "False".to_owned())),
        ("start_time", entry.start_time.as_deref().map(literal)),
        ("expires", entry.expires.as_deref().map(literal)),
        ("args_json", unless(entry.args, "[]")),
        ("kwargs_json", unless(entry.kwargs, "{}")),
    ];
    let keywords: String = keywords
        .into_iter()
        .filter_map(|(keyword, value)| Some(format!("        {keyword}={},\n", value?)))
        .collect();
    format!("{notes}    Job(\n{keywords}        workflow=None,  # WIRE ME\n    ),\n")
}

/// Python reads every escape in this JSON as JSON does.
fn literal(text: &str) -> String {
    let json = text::json(&text);
    let inner = &json[1..json.len() - "\"\n".len()];
    match text.contains('"') && !text.contains(['\'', '\\']) {
        true => format!("'{}'", inner.replace("\\\"", "\"")),
        false => format!("\"{inner}\""),
    }
}
