//! Tells from a file's bytes whether it is worth parsing. The speed of a run rests on this.
//!
//! Each word costs one pass over every file, so frameworks share words, and make up for a common word
//! with a second look at each place where it stands.

use std::sync::LazyLock;

use itertools::Itertools;
use memchr::memmem::{self, Finder};

use super::FRAMEWORKS;
use crate::python::MAX_BYTES;

pub(super) struct Word {
    pub text: &'static str,
    pub second_look: fn(&Hit) -> bool,
    /// The file must also hold one of these, if there are any.
    pub companions: &'static [&'static str],
}

impl Word {
    pub const fn new(text: &'static str, second_look: fn(&Hit) -> bool) -> Self {
        Self { text, second_look, companions: &[] }
    }

    pub const fn with(self, companions: &'static [&'static str]) -> Self {
        Self { companions, ..self }
    }
}

/// The bytes on either side of a word.
pub(super) struct Hit<'a> {
    before: &'a [u8],
    after: &'a [u8],
}

impl Hit<'_> {
    pub fn follows(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.before.ends_with(text.as_bytes()))
    }

    pub fn precedes(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.after.starts_with(text.as_bytes()))
    }
}

/// An ignore comment in a file without schedules is worth a finding too.
const COMMENT: Word = Word::new("cron", |hit| hit.precedes(&["lint:"]));

pub struct Screen {
    finders: Vec<(Finder<'static>, Vec<&'static Word>)>,
}

impl Screen {
    pub fn get() -> &'static Self {
        static SCREEN: LazyLock<Screen> = LazyLock::new(Screen::new);
        &SCREEN
    }

    fn new() -> Self {
        let words = FRAMEWORKS
            .iter()
            .flat_map(|framework| framework.words)
            .chain([&COMMENT])
            .into_group_map_by(|word| word.text);
        Self { finders: words.into_iter().map(|(text, words)| (Finder::new(text), words)).collect() }
    }

    /// Whether the file may define a schedule. One that is too large to read in full may.
    pub fn passes(&self, file: &[u8]) -> bool {
        file.len() > MAX_BYTES
            || self.finders.iter().any(|(finder, words)| {
                // A bit for each word whose companions the file is known to lack.
                let mut ruled_out = 0_u64;
                finder.find_iter(file).any(|at| {
                    let hit = Hit { before: &file[..at], after: &file[at + finder.needle().len()..] };
                    words.iter().enumerate().any(|(index, word)| {
                        if ruled_out & 1 << index != 0 || !(word.second_look)(&hit) {
                            return false;
                        }
                        ruled_out |= 1 << index;
                        word.companions.is_empty() || holds_any(file, word.companions)
                    })
                })
            })
    }

    /// Whether the file may set a scheduler's zone. Too common to ask of every file in a walk, where the
    /// settings are reached from their jobs instead.
    pub fn may_set_zone(file: &[u8]) -> bool {
        holds_any(file, &["TIMEZONE", "TIME_ZONE", "timezone =", "timezone=\"", "timezone='"])
    }
}

fn holds_any(file: &[u8], texts: &[&str]) -> bool {
    texts.iter().any(|text| memmem::find(file, text.as_bytes()).is_some())
}
