//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::text::{self, relative};
use super::{Report, wording};
use crate::model::Severity;
use crate::source::Position;

pub fn render(report: &Report) -> String {
    let issues = report.fingerprinted().map(|(finding, fingerprint)| {
        let position = |at: Position| json!({"line": at.line, "column": at.column});
        let location = match &finding.place {
            Some(place) => json!({
                "path": relative(&place.source.path, report.repository),
                "positions": {"begin": position(place.start()), "end": position(place.end())},
            }),
            None => json!({"path": wording::DATABASE, "lines": {"begin": 1}}),
        };
        let severity = match finding.severity {
            Severity::Error => "critical",
            Severity::Warning => "major",
            Severity::Note => "info",
        };
        json!({
            "check_name": finding.rule,
            "description": wording::headline(finding),
            "fingerprint": fingerprint,
            "severity": severity,
            "location": location,
        })
    });
    text::json(&issues.collect::<Value>())
}
