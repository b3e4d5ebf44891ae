//! SARIF 2.1.0, with the properties that GitHub's code scanning requires.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::text::{self, brief, relative};
use super::{Report, RulePage, wording};
use crate::model::Finding;
use crate::source::Place;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(report: &Report) -> String {
    let mut document = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "cronlint",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": report.rules.iter().map(rule).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
        }],
    });
    // Moved in, because `json!` would copy them.
    document["runs"][0]["results"] =
        report.fingerprinted().map(|(finding, print)| result(finding, &print, report.repository)).collect();
    text::json(&document)
}

fn rule(page: &RulePage) -> Value {
    json!({
        "id": page.name,
        "shortDescription": {"text": page.summary},
        "fullDescription": {"text": page.summary},
        "help": {"text": page.manual, "markdown": page.manual},
    })
}

fn result(finding: &Finding, fingerprint: &str, root: &Path) -> Value {
    let mut message = literal(&wording::paragraph(finding));
    let mut related = Vec::new();
    for (id, label) in (1..).zip(&finding.related) {
        let text = literal(&brief(&label.text));
        // GitHub shows a related location only where the message links to it.
        message += &format!("\n[{text}]({id})");
        related.push(
            json!({"id": id, "message": {"text": text}, "physicalLocation": physical(&label.place, root)}),
        );
    }
    // GitHub refuses a whole upload if one result has no file, so a database row gets a stand-in.
    let location = finding
        .place
        .as_ref()
        .map_or_else(|| location(wording::DATABASE, [1; 4]), |place| physical(place, root));
    json!({
        "ruleId": finding.rule,
        "level": wording::severity(finding.severity),
        "message": {"text": message},
        "locations": [{"physicalLocation": location}],
        "relatedLocations": related,
        "partialFingerprints": {"cronlint/v1": fingerprint},
    })
}

fn physical(place: &Place, root: &Path) -> Value {
    let (start, end) = (place.start(), place.end());
    location(&relative(&place.source.path, root), [start.line, start.column, end.line, end.column])
}

fn location(path: &str, [line, column, end_line, end_column]: [usize; 4]) -> Value {
    json!({
        "artifactLocation": {"uri": utf8_percent_encode(path, ESCAPED_IN_URI).to_string()},
        "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
    })
}

/// In a message, braces are placeholders and brackets are links.
fn literal(text: &str) -> String {
    text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}")
}
