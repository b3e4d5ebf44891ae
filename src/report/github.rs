//! GitHub Actions: annotations, and the step summary.

use std::cmp::Reverse;

use itertools::Itertools;

use super::summary::count;
use super::text::{markdown, printable, relative};
use super::{Report, wording};
use crate::model::{Finding, Severity};

/// GitHub refuses a summary over 1 MiB. This leaves room for the last line.
const SUMMARY_BYTES: usize = 1_000_000;

pub fn render(report: &Report) -> String {
    worst_first(report).map(|finding| annotation(finding, report)).collect()
}

/// GitHub shows only the first few annotations.
fn worst_first<'a>(report: &Report<'a>) -> impl Iterator<Item = &'a Finding> {
    report.findings.iter().sorted_by_key(|finding| Reverse(finding.severity))
}

fn annotation(finding: &Finding, report: &Report) -> String {
    let level = match finding.severity {
        Severity::Note => "notice",
        other => wording::severity(other),
    };
    let mut properties = format!("title=cronlint ({})", finding.rule);
    if let Some(place) = &finding.place {
        let path = printable(&relative(&place.source.path, report.repository));
        let file = escape(&path).replace(':', "%3A").replace(',', "%2C");
        let (start, end) = (place.start(), place.end());
        properties += &format!(",file={file},line={},endLine={}", start.line, end.line);
        // The runner takes columns only within one line.
        if start.line == end.line {
            properties += &format!(",col={},endColumn={}", start.column, end.column);
        }
    }
    // The log shows only the message, so it repeats the location.
    let message =
        format!("{}: {}", wording::location(finding, report.repository), wording::paragraph(finding));
    format!("::{level} {properties}::{}\n", escape(&message))
}

/// For printable lines, which hold no carriage return.
fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

pub fn step_summary(report: &Report) -> String {
    let mut page = format!("## cronlint\n\n{}\n", report.closing_line());
    if !report.findings.is_empty() {
        page += "\n| Severity | Rule | Where | What happens |\n|---|---|---|---|\n";
    }
    for (shown, finding) in worst_first(report).enumerate() {
        let row = format!(
            "| {} | `{}` | {} | {} |\n",
            wording::severity(finding.severity),
            finding.rule,
            markdown(&wording::location(finding, report.repository)),
            markdown(&wording::headline(finding)),
        );
        if page.len() + row.len() > SUMMARY_BYTES {
            return format!(
                "{page}\nThe log has {}.\n",
                count(report.findings.len() - shown, "more finding")
            );
        }
        page += &row;
    }
    page
}
