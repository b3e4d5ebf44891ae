//! One line for each finding, in the shape that editors parse.

use annotate_snippets::renderer::{DEFAULT_ERROR_STYLE, DEFAULT_NOTE_STYLE, DEFAULT_WARNING_STYLE, Style};

use super::{Report, wording};
use crate::model::{Finding, Severity};

pub fn render(report: &Report, colour: bool) -> String {
    let line = |finding: &Finding| {
        let style = match finding.severity {
            _ if !colour => Style::new(),
            Severity::Error => DEFAULT_ERROR_STYLE,
            Severity::Warning => DEFAULT_WARNING_STYLE,
            Severity::Note => DEFAULT_NOTE_STYLE,
        };
        format!(
            "{}: {style}{}[{}]{style:#}: {}\n",
            wording::location(finding, report.cwd),
            wording::severity(finding.severity),
            finding.rule,
            wording::headline(finding),
        )
    };
    report.findings.iter().map(line).collect()
}
