//! The counts of a run, and the sentences that close it.

use itertools::Itertools;
use serde::Serialize;

use super::wording;
use crate::model::{Finding, Safety, Severity};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    pub files: usize,
    #[serde(skip)]
    pub has_database: bool,
    pub jobs: usize,
    /// Jobs whose schedule cannot be known from the source.
    pub unresolved: usize,
    /// Jobs whose task was found in the project.
    pub tasks_matched: usize,
    pub suppressed: usize,
    pub baselined: usize,
    pub stale_baseline: usize,
    pub fixed: usize,
}

pub fn closing_line(findings: &[Finding], summary: &Summary) -> String {
    let mut found = [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(|severity| {
        let number = findings.iter().filter(|finding| finding.severity == severity).count();
        (number > 0).then(|| count(number, wording::severity(severity)))
    });
    let found = if findings.is_empty() { "no problems".to_owned() } else { found.join(", ") };
    let checked = match (summary.files, summary.has_database) {
        (0, true) => "the database".to_owned(),
        (files, true) => count(files, "file") + " and the database",
        (files, false) => count(files, "file"),
    };
    let mut line = format!("Found {found} in {checked} ({}).", count(summary.jobs, "job"));

    let by_safety = findings.iter().filter_map(|finding| finding.fixes.iter().map(|fix| fix.safety).min());
    let fixable = |safety| by_safety.clone().filter(|&safest| safest == safety).count();
    let (safe, risky) = (fixable(Safety::Safe), fixable(Safety::Unsafe));
    let more = if safe > 0 { " more" } else { "" };
    for (number, sentence) in [
        (summary.fixed, format!("Fixed {}.", summary.fixed)),
        (
            summary.unresolved,
            format!("Could not resolve {}: `cronlint list` says why.", count(summary.unresolved, "schedule")),
        ),
        (summary.suppressed, format!("Comments hide {}.", summary.suppressed)),
        (summary.baselined, format!("The baseline accepts {}.", summary.baselined)),
        (
            summary.stale_baseline,
            format!("--write-baseline would drop {}.", count(summary.stale_baseline, "stale finding")),
        ),
        (safe, format!("--fix would fix {safe}.")),
        (risky, format!("--fix --unsafe-fixes would fix {risky}{more}.")),
    ] {
        if number > 0 {
            line = format!("{line} {sentence}");
        }
    }
    line
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
