//! Findings, jobs and changes as text, one file for each format. Nothing here prints.

mod concise;
pub mod conversion;
pub mod diff;
mod excerpt;
pub mod explanation;
mod full;
mod github;
mod gitlab;
mod json;
mod junit;
pub mod listing;
pub mod page;
mod sarif;
mod summary;
pub mod table;
#[cfg(test)]
mod tests;
pub mod text;
mod wording;

use std::path::Path;

pub use full::draw;
pub use json::findings_json;
pub use summary::{Summary, count};

use crate::accepted::fingerprints;
use crate::model::Finding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source excerpts and fixes
    Full,
    /// One line for each finding
    Concise,
    /// For scripts
    Json,
    /// GitHub Actions annotations
    Github,
    /// GitLab Code Quality
    Gitlab,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML
    Junit,
}

#[derive(Clone, Copy, Debug)]
pub struct RulePage {
    pub name: &'static str,
    pub summary: &'static str,
    /// Markdown.
    pub manual: &'static str,
}

#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// Sorted by path and place.
    pub findings: &'a [Finding],
    pub summary: &'a Summary,
    pub rules: &'a [RulePage],
    pub cwd: &'a Path,
    /// What paths in CI formats and fingerprints are relative to.
    pub repository: &'a Path,
}

impl Report<'_> {
    /// Ends with a line end, unless it is empty.
    pub fn render(&self, format: Format, colour: bool) -> String {
        match format {
            Format::Full => full::draw(self.findings, self.cwd, colour),
            Format::Concise => concise::render(self, colour),
            Format::Json => json::render(self),
            Format::Github => github::render(self),
            Format::Gitlab => gitlab::render(self),
            Format::Sarif => sarif::render(self),
            Format::Junit => junit::render(self),
        }
    }

    /// Markdown for `$GITHUB_STEP_SUMMARY`.
    pub fn step_summary(&self) -> String {
        github::step_summary(self)
    }

    /// What was found, what could not be checked and what can be fixed. It has no line end.
    pub fn closing_line(&self) -> String {
        summary::closing_line(self.findings, self.summary)
    }

    fn fingerprinted(&self) -> impl Iterator<Item = (&Finding, String)> {
        self.findings.iter().zip(fingerprints(self.findings, self.repository))
    }
}
