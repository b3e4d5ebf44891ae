//! Findings for tests.

use std::path::Path;
use std::sync::Arc;

use crate::model::{Edit, Finding, Fix, Safety, Severity};
use crate::source::{Place, Source, Span};

pub fn source(path: impl AsRef<Path>, text: &str) -> Arc<Source> {
    Arc::new(Source::new(path.as_ref().to_owned(), text.as_bytes()))
}

/// Where `needle` first stands.
pub fn place(source: &Arc<Source>, needle: &str) -> Place {
    let start = source.text.find(needle).unwrap();
    Place { source: source.clone(), span: Span::new(start, start + needle.len()) }
}

/// A finding in a database row.
pub fn row(job: &str) -> Finding {
    Finding {
        rule: "never-runs",
        severity: Severity::Error,
        message: "this never runs".to_owned(),
        help: None,
        place: None,
        label: None,
        related: Vec::new(),
        job: Some(job.to_owned()),
        subject: "0 0 30 2 *".to_owned(),
        extents: Vec::new(),
        fixes: Vec::new(),
    }
}

pub fn finding(source: &Arc<Source>, needle: &str) -> Finding {
    Finding { place: Some(place(source, needle)), job: None, subject: needle.to_owned(), ..row("") }
}

/// A fix that replaces each needle.
pub fn fix(title: &str, safety: Safety, source: &Arc<Source>, edits: &[(&str, &str)]) -> Fix {
    let edit =
        |&(needle, text): &(&str, &str)| Edit { span: place(source, needle).span, text: text.to_owned() };
    Fix {
        title: title.to_owned(),
        safety,
        edits: edits.iter().map(edit).collect(),
        promise: None,
        caveat: None,
    }
}
