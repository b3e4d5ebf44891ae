//! Splits a whole cron line into fields, as each dialect does.

use std::ops::Range;

use itertools::Itertools;

use super::diagnosis::{Fault, FaultKind, quote};
use super::intent::QUOTES;
use super::piece::Refusal;
use super::reading::Reading;
use super::{Dialect, Grammar, croniter};
use crate::schedule::cron::Cron;
use crate::schedule::field::Field;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// In the order written: cron's five, then croniter's seconds.
    pub parts: Vec<Part>,
    /// The library takes the line, but not as it was meant.
    pub warning: Option<Fault>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub field: Field,
    pub text: String,
    /// Bytes in the line. `None` for a preset's fields.
    pub span: Option<Range<usize>>,
}

const ORDER: [Field; 6] =
    [Field::Minute, Field::Hour, Field::Day, Field::Month, Field::Weekday, Field::Second];

/// Airflow's own preset, which unlike croniter's is case-sensitive.
const QUARTERLY: &str = "@quarterly";

fn preset(name: &str) -> Option<&'static str> {
    Some(match name.to_ascii_lowercase().as_str() {
        "@hourly" => "0 * * * *",
        "@daily" | "@midnight" => "0 0 * * *",
        "@weekly" => "0 0 * * 0",
        "@monthly" => "0 0 1 * *",
        QUARTERLY => "0 0 1 */3 *",
        "@yearly" | "@annually" => "0 0 1 1 *",
        _ => return None,
    })
}

/// Whether the text of one field is really a whole line.
pub(super) fn looks_like_one(text: &str) -> bool {
    let words = || text.split_whitespace();
    let fields = (5..=7).contains(&words().count()) && words().all(|word| word.trim_matches(',') == word);
    (fields && text.contains('*')) || (text.starts_with('@') && preset(text).is_some())
}

/// Whether a word after the fifth is one more field, and not a command.
fn is_field(word: &str) -> bool {
    let range = word.split(['/', '#', ',', '-']).next().unwrap_or(word);
    matches!(range, "*" | "?") || range.parse::<u32>().is_ok() || Field::Weekday.abbreviated(range).is_some()
}

/// The schedule of a crontab's line, and the command that follows it.
pub fn cut_command(line: &str) -> (&str, Option<&str>) {
    let words = line.split_whitespace().take(6).collect_vec();
    let command = match words[..] {
        [preset, command, ..] if preset.starts_with('@') => command,
        [first, _, _, _, _, command] if !is_field(command) && !first.starts_with(QUOTES) => command,
        _ => return (line, None),
    };
    let (schedule, command) = line.split_at(offset(line, command));
    (schedule.trim_end(), Some(command.trim_end()))
}

impl Line {
    fn of<'a>(texts: impl IntoIterator<Item = (&'a str, Option<Range<usize>>)>) -> Self {
        let parts = ORDER.into_iter().zip(texts).map(|(field, (text, span))| Part {
            field,
            text: text.to_owned(),
            span,
        });
        Self { parts: parts.collect(), warning: None }
    }

    fn of_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        Self::of(words.into_iter().map(|word| (word, None)))
    }

    fn written(line: &str, words: &[&str]) -> Self {
        Self::of(words.iter().map(|&word| (word, Some(offset(line, word)..offset(line, word) + word.len()))))
    }
}

/// Where a slice of `line` starts.
fn offset(line: &str, word: &str) -> usize {
    word.as_ptr().addr() - line.as_ptr().addr()
}

impl Grammar {
    /// Splits a line as this dialect takes one: Celery in `from_string`, APScheduler in `from_crontab`.
    pub fn split(self, line: &str) -> Result<Line, Fault> {
        if line.starts_with(QUOTES) {
            let message =
                "the quotation marks are part of the line; only the shell's or Python's own belong round it";
            let bare = line.trim_matches(|c: char| QUOTES.contains(&c) || c.is_whitespace());
            return Err(Fault::invalid(message.to_owned()).with_repair(self.if_clean(bare.to_owned())));
        }
        let line = if self.dialect == Dialect::Cron { cut_command(line).0 } else { line };
        let words = match self.dialect {
            Dialect::Airflow => line
                .split([' ', '\t', '\n', '\r', '\x0b', '\x0c'])
                .filter(|word| !word.is_empty())
                .collect_vec(),
            Dialect::Celery => line.split(' ').filter(|word| !word.is_empty()).collect_vec(),
            _ => line.split_whitespace().collect_vec(),
        };
        match (self.dialect, words.as_slice()) {
            (Dialect::Cron, [name]) if name.starts_with('@') => self.expand(name),
            (Dialect::Celery, _)
                if line.split_whitespace().count() == 5 && (words.len() != 5 || words.join(" ") != line) =>
            {
                let message = "the five fields must be separated by single spaces, with none around them";
                Err(Fault::invalid(message.to_owned())
                    .with_repair(self.if_clean(line.split_whitespace().join(" "))))
            }
            (_, [_]) => self.expand(line),
            (Dialect::Celery, _) if words.join(" ") != line => {
                Err(self.wrong_count(line, &line.split(' ').collect_vec()))
            }
            (_, [_, _, _, _, _]) => Ok(Line::written(line, &words)),
            (Dialect::Airflow, [_, _, _, _, _, _] | [_, _, _, _, _, _, _]) => {
                self.split_with_seconds(line, &words)
            }
            _ => Err(self.wrong_count(line, &words)),
        }
    }

    /// A line of one word, which can only be a preset.
    fn expand(self, name: &str) -> Result<Line, Fault> {
        let takes = |name: &str| match self.dialect {
            Dialect::Cron => name != QUARTERLY && !name.contains(char::is_uppercase),
            Dialect::Airflow => name == QUARTERLY || !name.eq_ignore_ascii_case(QUARTERLY),
            _ => false,
        };
        if let Some(fields) = preset(name).filter(|_| takes(name)) {
            return Ok(Line::of_words(fields.split(' ')));
        }
        let (title, quoted) = (self.dialect.title(), quote(name));
        let meant = format!("@{}", name.trim().trim_start_matches('@').to_lowercase());
        let message = match (self.dialect, meant.as_str()) {
            (Dialect::Cron, "@reboot") if meant == name => {
                let message = format!("{quoted} runs when the machine starts, at no fixed time");
                return Err(Fault::new(FaultKind::Unmodelled, message));
            }
            (Dialect::Airflow, "@once" | "@continuous") if meant == name => {
                return Err(Fault::new(FaultKind::Unmodelled, format!("{quoted} has no fixed times")));
            }
            (Dialect::Airflow, "@none") => {
                format!("{quoted} is a string; for no schedule, write `None` without quotes")
            }
            (Dialect::Airflow, "@once" | "@continuous") => {
                format!("{quoted} is not a preset; write `{meant}`")
            }
            (Dialect::Cron | Dialect::Airflow, _) if name.starts_with('@') || preset(&meant).is_some() => {
                format!("{quoted} is not one of {title}'s presets")
            }
            _ if name.starts_with('@') => format!("{title} has no presets such as {quoted}"),
            _ => return Err(self.wrong_count(name, &[name])),
        };
        let repair = preset(&meant).and_then(|fields| match self.dialect {
            _ if takes(&meant) => Some(meant.clone()),
            _ => self.if_clean(fields.to_owned()).or_else(|| self.if_clean(fields.replace("* 0", "* sun"))),
        });
        Err(Fault::invalid(message).with_repair(repair))
    }

    /// croniter's sixth field is the seconds and its seventh the year. Quartz and Spring put the seconds first.
    fn split_with_seconds(self, line: &str, words: &[&str]) -> Result<Line, Fault> {
        let parsed = Line::written(line, words);
        let refused = |line: &Line| {
            self.read_parts(line).iter().any(|reading| {
                reading.values.is_none()
                    && reading.faults.iter().all(|fault| fault.kind != FaultKind::Unmodelled)
            })
        };
        let moved = Line::of_words(words[1..6].iter().chain(&words[..1]).copied());
        let seconds_first = |kind| {
            let message = "the seconds are written first, but Airflow reads the sixth field as seconds";
            Fault::new(kind, message.to_owned()).with_repair(self.without_leading_seconds(words))
        };
        match (refused(&parsed), words.get(6).map(|year| (year, croniter::read_year(year)))) {
            (true, _) if !refused(&moved) => Err(seconds_first(FaultKind::Invalid)),
            (true, _) => Ok(parsed),
            (_, Some((_, Err(Refusal::Unmodelled(what))))) => Err(Fault::unmodelled(what)),
            (_, Some((year, Err(_)))) => {
                Err(Fault::invalid(format!("{} is not a valid year (1970-2099)", quote(year))))
            }
            _ => {
                // Nobody asks for every second, or for seconds 1 to 5, of one minute.
                let reads_as_weekdays =
                    words[5] == "*" || (words[5].contains('-') && !words[5].contains('/'));
                let misplaced = reads_as_weekdays && words[0] != "*" && !refused(&moved);
                Ok(Line { warning: misplaced.then(|| seconds_first(FaultKind::SecondsFirst)), ..parsed })
            }
        }
    }

    /// A seconds-first line in this dialect's order.
    fn without_leading_seconds(self, words: &[&str]) -> Option<String> {
        let ([seconds, fields @ ..], [] | ["*"]) = words.split_at_checked(6)? else { return None };
        // Quartz, which `?` gives away, numbers weekdays from Sunday as 1.
        if words.contains(&"?") && fields[4].contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let seconds = Some(seconds).filter(|&&seconds| seconds != "0");
        let line = fields.iter().chain(seconds).join(" ").replace('?', "*");
        let fits = seconds.is_none() || self.dialect == Dialect::Airflow;
        // Checked field by field, as splitting it again could lead back here.
        let clean = self.is_clean(&Line::of_words(line.split(' ')));
        (fits && clean && seconds.is_none_or(|seconds| !seconds.contains('-') && *seconds != "*"))
            .then_some(line)
    }

    fn wrong_count(self, line: &str, words: &[&str]) -> Fault {
        let count = words.len();
        let needs = "a cron line has five (minute, hour, day of month, month, day of week)";
        let found = format!(
            "{} has {count} field{}, but {needs}",
            quote(line.trim()),
            if count == 1 { "" } else { "s" }
        );
        let joined = line.split(',').map(str::trim).join(",");
        if count > 5 && joined.split_whitespace().count() == 5 {
            return Fault::invalid(format!("{found}: there is a space after a comma"))
                .with_repair(self.if_clean(joined));
        }
        match count {
            0 => Fault::invalid("the cron line is empty".to_owned()),
            6 | 7 if is_field(words[5]) => {
                // `0 9 * * * *` may as well have one `*` too many.
                let plain = words.contains(&"?") || words[2] != "*";
                let message = format!("{found}; {} has no field for seconds or years", self.dialect.title());
                let repair = self.without_leading_seconds(words).filter(|_| plain);
                let advice = if repair.is_none() { ", so leave out the first or the last" } else { "" };
                Fault::invalid(message + advice).with_repair(repair)
            }
            _ if words.iter().any(|word| word.contains("**")) => {
                Fault::invalid(format!("{found}: a space is missing between two `*`"))
            }
            _ => Fault::invalid(found),
        }
    }

    /// For repairs, which must read back without a fault.
    fn if_clean(self, line: String) -> Option<String> {
        let split = self.split(&line).ok()?;
        (split.warning.is_none() && self.is_clean(&split)).then_some(line)
    }

    fn is_clean(self, line: &Line) -> bool {
        self.read_parts(line).iter().all(|reading| reading.faults.is_empty())
    }

    /// Every field of a line, indexed by `field as usize`.
    pub fn read_parts(self, line: &Line) -> [Reading; 6] {
        Field::ALL.map(|field| match line.parts.iter().find(|part| part.field == field) {
            Some(part) => self.read_text(field, &part.text),
            None => self.read(field, &self.omitted(field, &Field::CRON)),
        })
    }

    /// The schedule, or the first reason that there is none. A repair is of the whole line.
    pub fn read_line(self, line: &str) -> Result<Cron, Fault> {
        let split = self.split(line)?;
        let readings = self.read_parts(&split);
        self.combine(&readings).ok_or_else(|| {
            let refused = split.parts.iter().map(|part| (part, &readings[part.field as usize]));
            let (part, fault) = refused
                .filter(|(_, reading)| reading.values.is_none())
                .flat_map(|(part, reading)| reading.faults.iter().map(move |fault| (part, fault)))
                .min_by_key(|(_, fault)| fault.kind == FaultKind::Unmodelled)
                .expect("a field without values has a fault");
            let repair = part.span.as_ref().zip(fault.repair.as_ref()).and_then(|(span, text)| {
                self.if_clean(format!("{}{text}{}", &line[..span.start], &line[span.end..]))
            });
            fault.clone().with_repair(repair)
        })
    }
}
