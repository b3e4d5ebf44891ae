//! Guesses why a person wrote something that a library does not read.

use super::intent::{DASHES, QUOTES};
use super::piece::cut;
use super::python::digits;
use super::{Dialect, Grammar};
use crate::schedule::field::Field;

impl Grammar {
    /// The likely cause, to end a message with: ": the dash is an en dash". Empty if none is likely.
    pub(super) fn because(self, field: Field, piece: &str) -> String {
        let lower = piece.trim().to_lowercase();
        let word = lower.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or("");
        let cause = typography(piece)
            .or_else(|| self.misplaced_name(field, word))
            .or_else(|| separators(piece))
            .or_else(|| self.foreign_syntax(&lower, word))
            .or_else(|| self.misplaced_step(field, &lower))
            .or_else(|| self.long_name(field, word));
        cause.map_or_else(String::new, |cause| format!(": {cause}"))
    }

    fn misplaced_name(self, field: Field, word: &str) -> Option<&'static str> {
        let owner = [Field::Weekday, Field::Month].into_iter().find(|owner| owner.named(word).is_some())?;
        Some(match owner {
            Field::Weekday if field != owner => "it names a day of week",
            _ if field != owner => "it names a month",
            _ if self.dialect == Dialect::Huey => "Huey takes numbers, not names",
            _ if !self.has_names(field) => "month names need Celery 5.5",
            _ => return None,
        })
    }

    fn long_name(self, field: Field, word: &str) -> Option<&'static str> {
        let too_long = self.dialect != Dialect::Celery && word.len() > 3 && field.named(word).is_some();
        too_long.then_some("names have three letters")
    }

    /// `word` is the first run of letters in the piece.
    fn foreign_syntax(self, piece: &str, word: &str) -> Option<&'static str> {
        Some(match (word, self.dialect) {
            _ if piece.contains('?') => "`?` is Quartz syntax; `*` means any",
            (_, Dialect::Airflow | Dialect::Cron) if piece.contains('#') => {
                "`#` takes a weekday and a week from 1 to 5, in a field of its own"
            }
            _ if piece.contains('#') => "`#` for the nth weekday is Quartz syntax",
            ("l", Dialect::Airflow) => "the last day of the month is `L`, and its last Friday `L5`",
            ("l", Dialect::Apscheduler | Dialect::Kailash) => "the last day of the month is `last`",
            ("l" | "w" | "lw", _) => "`L` and `W` are Quartz syntax",
            (_, Dialect::Cron) if piece.starts_with(['/', '~']) && !word.is_empty() => {
                "it looks like the command, so a field is missing"
            }
            ("h", _) => "`H` is Jenkins syntax",
            _ if piece.contains(':') => "the hour and the minute are separate fields",
            ("", _) if piece.contains('.') => "only whole numbers are allowed",
            (_, Dialect::Cron) if piece.contains('.') => {
                "it looks like a file name; quote the line, or the shell expands each `*`"
            }
            _ => return None,
        })
    }

    fn misplaced_step(self, field: Field, piece: &str) -> Option<&'static str> {
        let (range, step) = cut(piece, '/');
        Some(match (range, step?, self.dialect) {
            (_, "", _) => "the step is missing after `/`",
            ("*", _, Dialect::Huey) if field == Field::Weekday => "Huey takes no `*/n` for weekdays",
            _ if self.dialect.is_apscheduler() && field.named(cut(range, '-').0).is_some() => {
                "a step cannot follow a name"
            }
            _ if range.is_empty() || digits(range).is_some() || field.named(range).is_some() => {
                "a step needs `*` or a range before it"
            }
            _ => return None,
        })
    }
}

fn typography(piece: &str) -> Option<&'static str> {
    Some(match piece {
        "" => "it has a stray comma",
        _ if piece.contains('–') => "the dash is an en dash, not `-`",
        _ if piece.contains(DASHES) => "the dash is a typographic one, not `-`",
        _ if piece.contains(QUOTES) => "the quotation mark is part of the text",
        _ => return None,
    })
}

fn separators(piece: &str) -> Option<&'static str> {
    Some(match piece {
        _ if piece.starts_with(' ') => "there is a space after a comma or at the start",
        _ if piece.contains([';', '&', '|', '，']) => "only a comma separates values",
        _ if piece.contains("..") || piece.contains(" to ") => "a range is written with `-`",
        _ if piece.contains(char::is_whitespace) => "a field holds no spaces; a comma separates values",
        _ => return None,
    })
}

/// What to add to "is out of range".
pub(super) fn range_hint(field: Field, number: i64) -> &'static str {
    match (field, number) {
        (_, ..0) => "; without quotes, a range such as 1-5 is a subtraction",
        (Field::Hour, 24) => "; midnight is 0",
        (Field::Minute, 60) => "; the full hour is 0",
        (Field::Day | Field::Month, 0) => "; counting starts at 1, and `*` means any",
        _ => "",
    }
}
