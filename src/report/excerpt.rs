//! A bounded, printable piece of a file, so that drawing a finding costs the same in a file of any size.

use std::ops::Range;

use annotate_snippets::Snippet;

use super::text::is_unprintable;
use crate::model::{Edit, Fix};
use crate::source::{Source, Span};

/// The most bytes shown on either side of a span.
const MARGIN: usize = 300;
/// The most bytes shown of a span, or of an edit's text.
const LONGEST: usize = 4000;

pub struct Excerpt<'a> {
    source: &'a Source,
    window: Range<usize>,
    lines: Range<usize>,
}

impl<'a> Excerpt<'a> {
    pub fn around(source: &'a Source, span: Span) -> Self {
        let (text, start) = (&source.text, span.start as usize);
        let end = text.floor_char_boundary((span.end as usize).min(start + LONGEST));
        let lines = source.lines_around(Span::new(start, end)).range();
        let first = text.ceil_char_boundary(start.saturating_sub(MARGIN)).max(lines.start);
        let last = text.floor_char_boundary(end + MARGIN).min(lines.end).max(end);
        Self { source, window: first..last, lines }
    }

    /// Whether the start of the first line is left out, so that columns here are not the file's.
    pub fn is_cut(&self) -> bool {
        self.window.start > self.lines.start
    }

    pub fn snippet<T: Clone>(&self) -> Snippet<'static, T> {
        let rest = if self.window.end < self.lines.end { "..." } else { "" };
        Snippet::source(self.up_to(self.window.end) + rest)
            .line_start(self.source.position(self.lines.start).line)
    }

    /// Where `span` is in the snippet.
    pub fn locate(&self, span: Span) -> Range<usize> {
        self.up_to(span.start as usize).len()..self.up_to(span.end as usize).len()
    }

    fn up_to(&self, offset: usize) -> String {
        let cut = if self.is_cut() { "..." } else { "" };
        cut.to_owned() + &code(&self.source.text[self.window.start..offset.min(self.window.end)])
    }
}

/// Source text with plain line ends. One character stands for each unprintable one, so columns hold.
pub fn code(text: &str) -> String {
    let shown = |character| match character {
        '\r' | '\n' => '\n',
        '\t' => '\t',
        _ if is_unprintable(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

/// The edits of `fix`, or none if they are too long to show.
pub fn shown_edits(fix: &Fix) -> &[Edit] {
    let size: usize = fix.edits.iter().map(|edit| edit.span.range().len() + edit.text.len()).sum();
    if size <= LONGEST { &fix.edits } else { &[] }
}

/// Runs of edits that are near enough to share an excerpt, with the span of each run.
pub fn runs(edits: &[Edit]) -> Vec<(Span, Vec<&Edit>)> {
    let mut runs: Vec<(Span, Vec<&Edit>)> = Vec::new();
    for edit in edits {
        match runs.last_mut() {
            Some((span, run))
                if edit.span.start as usize <= span.end as usize + MARGIN
                    && span.cover(edit.span).range().len() <= LONGEST =>
            {
                *span = span.cover(edit.span);
                run.push(edit);
            }
            _ => runs.push((edit.span, vec![edit])),
        }
    }
    runs
}
