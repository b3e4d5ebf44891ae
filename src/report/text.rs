//! Keeps users' text from acting on a terminal, a CI runner or a page.

use std::borrow::Cow;
use std::fmt::Write;

use serde::Serialize;

pub use crate::disk::relative;

/// GitHub's runner obeys this anywhere in a line.
const LEGACY_COMMAND: &str = "##[";

/// The most bytes of a message or a name that are shown.
const LONGEST: usize = 1000;

/// One line, with control and bidirectional characters spelled out, that cannot start a workflow command.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    if text.trim_start().starts_with("::") {
        shown.push('\\');
    }
    for character in text.chars() {
        if is_unprintable(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    defuse(&shown)
}

/// Stays text in a table cell: no markup, links, emoji codes or mentions.
pub fn markdown(text: &str) -> String {
    let text = printable(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        if r"\`*_[]<>|~&$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
        // GitHub finds these after it has removed backslashes, so only a zero-width space stops them.
        let starts_link = match character {
            '@' | '#' => true,
            ':' => text[at + 1..].starts_with(|next: char| next == '/' || next.is_ascii_alphabetic()),
            '.' => {
                text.get(at.saturating_sub(3)..at).is_some_and(|before| before.eq_ignore_ascii_case("www"))
            }
            _ => false,
        };
        if starts_link {
            escaped.push_str("&#8203;");
        }
    }
    escaped
}

/// Indented JSON and a line end. It is safe in a terminal or a CI log, and parses to exactly `value`.
pub fn json(value: &impl Serialize) -> String {
    let plain = serde_json::to_string_pretty(value).expect("reports have only string keys");
    let needs_escape = |character| character != '\n' && is_unprintable(character);
    // A listing of a large database is too big to copy for nothing.
    if !plain.contains(LEGACY_COMMAND) && !plain.contains(needs_escape) {
        return plain + "\n";
    }
    let mut escaped = String::with_capacity(plain.len() + 1);
    for character in plain.replace(LEGACY_COMMAND, r"##\u005b").chars() {
        if needs_escape(character) {
            write!(escaped, r"\u{:04x}", u32::from(character)).expect("a String takes any text");
        } else {
            escaped.push(character);
        }
    }
    escaped + "\n"
}

/// `text`, or its start if it is too long to read.
pub fn clip(text: &str) -> Cow<'_, str> {
    if text.len() <= LONGEST {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(LONGEST)]).into()
    }
}

pub fn brief(text: &str) -> String {
    printable(&clip(text))
}

/// Swaps in a look-alike of the same width. An invisible character would not do: .NET's search skips those.
pub(super) fn defuse(text: &str) -> String {
    text.replace(LEGACY_COMMAND, "#♯[")
}

/// Controls, what reorders or breaks a line, and the two characters that XML forbids besides.
pub(super) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printable_spells_out_what_would_act() {
        assert_eq!(printable("é\x1b[2J\n\u{202e}🎉"), r"é\u{1b}[2J\n\u{202e}🎉");
        assert_eq!(printable(" ::error::x ###[error]"), r"\ ::error::x ##♯[error]");
    }

    #[test]
    fn markdown_stays_text() {
        assert_eq!(markdown("*/5 | <b> [a](b) at 09:00"), r"\*/5 \| \<b\> \[a\](b) at 09:00");
        assert_eq!(
            markdown("@team #1 http://a www.b"),
            "@&#8203;team #&#8203;1 http:&#8203;//a www.&#8203;b"
        );
    }

    #[test]
    fn json_keeps_the_value() {
        let value = "\\##[error]\u{9b}\u{202e}\n🎉";
        assert_eq!(serde_json::from_str::<String>(&json(&value)).unwrap(), value);
    }
}
