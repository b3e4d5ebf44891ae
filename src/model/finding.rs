//! What a rule reports.

use serde::Serialize;

use crate::schedule::Values;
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

impl Finding {
    pub fn new(rule: &'static str, severity: Severity, place: Option<Place>, message: String) -> Self {
        Self {
            rule,
            severity,
            message,
            help: None,
            place,
            label: None,
            related: Vec::new(),
            job: None,
            subject: String::new(),
            extents: Vec::new(),
            fixes: Vec::new(),
        }
    }

    /// Adds to any help that there is.
    pub fn help(&mut self, text: impl AsRef<str>) -> &mut Self {
        let earlier = self.help.take().map(|earlier| earlier + "; ").unwrap_or_default();
        self.help = Some(earlier + text.as_ref());
        self
    }

    pub fn label(&mut self, text: impl Into<String>) -> &mut Self {
        self.label = Some(text.into());
        self
    }

    pub fn related(&mut self, place: &Place, text: impl Into<String>) -> &mut Self {
        self.related.push(Label { place: place.clone(), text: text.into() });
        self
    }

    pub fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.fixes.extend(fix.into());
        self
    }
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
    pub promise: Option<Promise>,
    /// Set where the fix keeps a reading that may not be the one meant: what the user must still decide.
    pub caveat: Option<String>,
}

impl Fix {
    pub fn new(title: impl Into<String>, safety: Safety, mut edits: Vec<Edit>) -> Self {
        edits.sort_by_key(|edit| edit.span);
        Self { title: title.into(), safety, edits, promise: None, caveat: None }
    }
}

/// The schedule that a fix must produce. The fixed text is read again and compared with it.
#[derive(Clone, Debug)]
pub struct Promise {
    /// Where the schedule starts, before the fix.
    pub offset: u32,
    /// For each field. `None` where it is not known, or still refused.
    pub values: [Option<Values>; 6],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}
