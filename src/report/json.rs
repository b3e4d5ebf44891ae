//! The format for scripts. `docs/integrations.md` lists its keys.

use std::borrow::Cow;
use std::path::Path;

use serde::Serialize;

use super::excerpt::shown_edits;
use super::text::{self, clip, relative};
use super::{Report, Summary};
use crate::model::{Finding, Fix, Safety, Severity};
use crate::source::Place;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    findings: Vec<JsonFinding<'a>>,
    summary: &'a Summary,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    rule: &'a str,
    severity: Severity,
    message: Cow<'a, str>,
    help: Option<Cow<'a, str>>,
    label: Option<Cow<'a, str>>,
    path: Option<String>,
    #[serde(flatten)]
    region: Region,
    job: Option<Cow<'a, str>>,
    related: Vec<Related<'a>>,
    fixes: Vec<JsonFix<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fingerprint: Option<String>,
}

#[derive(Default, Serialize)]
struct Region {
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
}

#[derive(Serialize)]
struct Related<'a> {
    message: Cow<'a, str>,
    path: String,
    #[serde(flatten)]
    region: Region,
}

#[derive(Serialize)]
struct JsonFix<'a> {
    title: Cow<'a, str>,
    safety: Safety,
    edits: Vec<JsonEdit<'a>>,
}

#[derive(Serialize)]
struct JsonEdit<'a> {
    #[serde(flatten)]
    region: Region,
    text: &'a str,
}

pub fn render(report: &Report) -> String {
    let findings =
        report.fingerprinted().map(|(found, print)| finding(found, report.cwd, Some(print))).collect();
    text::json(&Document { version: 1, findings, summary: report.summary })
}

/// The `findings` array, without fingerprints.
pub fn findings_json(findings: &[Finding], cwd: &Path) -> impl Serialize {
    findings.iter().map(|found| finding(found, cwd, None)).collect::<Vec<_>>()
}

fn finding<'a>(finding: &'a Finding, cwd: &Path, fingerprint: Option<String>) -> JsonFinding<'a> {
    let place = finding.place.as_ref();
    let related = finding.related.iter().map(|label| Related {
        message: clip(&label.text),
        path: relative(&label.place.source.path, cwd),
        region: region(&label.place),
    });
    JsonFinding {
        rule: finding.rule,
        severity: finding.severity,
        message: clip(&finding.message),
        help: finding.help.as_deref().map(clip),
        label: finding.label.as_deref().map(clip),
        path: place.map(|place| relative(&place.source.path, cwd)),
        region: place.map(region).unwrap_or_default(),
        job: finding.job.as_deref().map(clip),
        related: related.collect(),
        fixes: finding.fixes.iter().map(|each| fix(each, place)).collect(),
        fingerprint,
    }
}

fn fix<'a>(fix: &'a Fix, place: Option<&Place>) -> JsonFix<'a> {
    let edits = shown_edits(fix)
        .iter()
        .filter_map(|edit| Some(JsonEdit { region: region(&place?.at(edit.span)), text: &edit.text }));
    JsonFix { title: clip(&fix.title), safety: fix.safety, edits: edits.collect() }
}

fn region(place: &Place) -> Region {
    let (start, end) = (place.start(), place.end());
    Region {
        line: Some(start.line),
        column: Some(start.column),
        end_line: Some(end.line),
        end_column: Some(end.column),
    }
}
