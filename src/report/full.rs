//! Each finding with its source, as a compiler shows it.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Patch, Renderer};

use super::excerpt::{Excerpt, code, runs, shown_edits};
use super::text::{brief, defuse, printable, relative};
use super::wording;
use crate::model::{Edit, Finding, Fix, Severity};
use crate::source::{Place, Source};

pub fn draw(findings: &[Finding], cwd: &Path, colour: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let draw = |finding| defuse(&renderer.render(&groups(finding, cwd))) + "\n\n";
    findings.iter().map(draw).collect()
}

fn groups(finding: &Finding, cwd: &Path) -> Vec<Group<'static>> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut main = Group::with_title(level.primary_title(brief(&finding.message)).id(finding.rule));
    let label = finding.label.as_deref().map(brief);
    let job = wording::job(finding);
    let notes = match &finding.place {
        Some(place) => {
            main = main.elements(marked(place, label, cwd));
            [job.map(|job| format!("in {job}")), None]
        }
        None => [job.map(|job| format!("in {job} of the {} database", wording::DATABASE)), label],
    };
    main = main
        .elements(notes.into_iter().flatten().map(|note| Level::NOTE.message(note)))
        .elements(finding.help.iter().map(|help| Level::HELP.message(brief(help))));

    // In a group of its own, a second file is marked `-->`. The usual `:::` reads as a workflow command.
    let related = finding.related.iter().map(|label| {
        Level::NOTE.secondary_title(brief(&label.text)).elements(marked(&label.place, None, cwd))
    });
    let fixes = finding.fixes.iter().map(|fix| {
        let patches = finding.place.iter().flat_map(|place| patches(fix, &place.source));
        Level::HELP.secondary_title(wording::fix(fix)).elements(patches)
    });
    [main].into_iter().chain(related).chain(fixes).collect()
}

fn marked(place: &Place, label: Option<String>, cwd: &Path) -> Vec<Element<'static>> {
    let excerpt = Excerpt::around(&place.source, place.span);
    let snippet =
        excerpt.snippet().annotation(AnnotationKind::Primary.span(excerpt.locate(place.span)).label(label));
    if excerpt.is_cut() {
        // The renderer would count the column from the cut.
        vec![snippet.into(), Level::NOTE.message(format!("at {}", wording::place(place, cwd))).into()]
    } else {
        vec![snippet.path(printable(&relative(&place.source.path, cwd))).into()]
    }
}

fn patches(fix: &Fix, source: &Source) -> Vec<Element<'static>> {
    let draw = |(span, edits): (_, Vec<&Edit>)| {
        let excerpt = Excerpt::around(source, span);
        let patches = edits.iter().map(|edit| Patch::new(excerpt.locate(edit.span), code(&edit.text)));
        excerpt.snippet().patches(patches).into()
    };
    runs(shown_edits(fix)).into_iter().map(draw).collect()
}
