//! What a rule reports.

use serde::Serialize;

use crate::source::{Place, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Advice.
    Note,
    /// It runs, at other times than it reads.
    Warning,
    /// It raises, stops the scheduler or never runs.
    Error,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    /// What happens.
    pub message: String,
    /// What to do about it, beyond what the fixes show.
    pub help: Option<String>,
    /// What to change. A database row has no place: `job` names it.
    pub place: Option<Place>,
    /// A few words to print under `place`.
    pub label: Option<String>,
    /// Other places that explain it, perhaps in other files.
    pub related: Vec<Label>,
    pub job: Option<String>,
    /// The faulty schedule or value without its spelling or layout, for the fingerprint.
    pub subject: String,
    /// The calls and entries around `place`: an ignore comment on any of them hides the finding.
    pub extents: Vec<Span>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// Cannot move the run times of working code.
    Safe,
    /// Writes what was most likely meant.
    Unsafe,
    /// Shown, never applied.
    Manual,
}

#[derive(Clone, Debug)]
pub struct Fix {
    /// Follows "help:", as in "to keep Mondays".
    pub title: String,
    pub safety: Safety,
    /// In the finding's own file, in order, without overlaps. A manual fix may have none.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}
