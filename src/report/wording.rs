//! The phrases that several formats share. All are safe to print.

use std::path::Path;

use super::text::{brief, printable, relative};
use crate::model::{Finding, Fix, Safety, Severity};
use crate::source::{Place, Position};

/// Stands for the path of a database row, in formats that must have one.
pub const DATABASE: &str = "django-celery-beat";

pub fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

/// `path:line:column`.
pub fn place(place: &Place, base: &Path) -> String {
    let Position { line, column } = place.start();
    printable(&format!("{}:{line}:{column}", relative(&place.source.path, base)))
}

pub fn location(finding: &Finding, base: &Path) -> String {
    finding.place.as_ref().map_or_else(|| DATABASE.to_owned(), |at| place(at, base))
}

pub fn job(finding: &Finding) -> Option<String> {
    finding.job.as_ref().map(|job| format!("job \"{}\"", brief(job)))
}

/// The message, with the job's name.
pub fn headline(finding: &Finding) -> String {
    let message = brief(&finding.message);
    job(finding).map_or_else(|| message.clone(), |job| format!("{message} ({job})"))
}

/// The title, with the flags that apply the fix.
pub fn fix(fix: &Fix) -> String {
    let flags = match fix.safety {
        Safety::Safe => " (--fix)",
        Safety::Unsafe => " (--fix --unsafe-fixes)",
        Safety::Manual => "",
    };
    brief(&fix.title) + flags
}

/// The headline, the label and the help, a line each, for formats that show no source.
pub fn paragraph(finding: &Finding) -> String {
    let line = |kind, text: &Option<String>| {
        text.as_ref().map(|text| format!("\n{kind}: {}", brief(text))).unwrap_or_default()
    };
    headline(finding) + &line("note", &finding.label) + &line("help", &finding.help)
}

/// `phrase` with a capital letter.
pub fn sentence(phrase: &str) -> String {
    let mut characters = phrase.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
