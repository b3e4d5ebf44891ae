//! A file's text, and places in it.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ruff_source_file::LineIndex;
use ruff_text_size::TextSize;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Debug)]
pub struct Source {
    /// Absolute.
    pub path: PathBuf,
    /// Without the byte order mark.
    pub text: String,
    /// False if decoding replaced bytes, so that writing `text` back would damage the file.
    pub is_utf8: bool,
    has_byte_order_mark: bool,
    lines: OnceLock<LineIndex>,
}

impl Source {
    pub fn new(path: PathBuf, bytes: &[u8]) -> Self {
        let decoded = String::from_utf8_lossy(bytes);
        let stripped = decoded.strip_prefix(BYTE_ORDER_MARK);
        Self {
            path,
            text: stripped.unwrap_or(&decoded).to_owned(),
            is_utf8: matches!(decoded, Cow::Borrowed(_)),
            has_byte_order_mark: stripped.is_some(),
            lines: OnceLock::new(),
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// What the file holds when `text` is saved as this source was.
    pub fn encode(&self, text: &str) -> String {
        let mark = if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" };
        format!("{mark}{text}")
    }

    pub fn position(&self, offset: usize) -> Position {
        let found = self.lines().line_column(TextSize::new(offset as u32), &self.text);
        Position { line: found.line.get(), column: found.column.get() }
    }

    /// The whole lines that `span` touches, without the last line end.
    pub fn lines_around(&self, span: Span) -> Span {
        let line = |offset: u32| self.lines().line_index(TextSize::new(offset));
        let start = self.lines().line_start(line(span.start), &self.text).to_usize();
        let end = self.lines().line_end(line(span.end), &self.text).to_usize();
        Span::new(start, start + self.text[start..end].trim_end_matches(['\r', '\n']).len())
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::from_source_text(&self.text))
    }
}

/// Both start at 1, and the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A range of bytes in a [`Source`]'s text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn cover(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn text(&self) -> &str {
        &self.source.text[self.span.range()]
    }

    pub fn start(&self) -> Position {
        self.source.position(self.span.start as usize)
    }

    pub fn end(&self) -> Position {
        self.source.position(self.span.end as usize)
    }

    /// Another place in the same file.
    pub fn at(&self, span: Span) -> Self {
        Self { source: self.source.clone(), span }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && self.source.path == other.source.path
    }
}

/// Source text on one short line, to quote in a message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    let mut characters = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let start: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    if characters.next().is_some() { start + "..." } else { start }
}
