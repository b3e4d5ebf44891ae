use crate::model::{Inventory, Job, Severity, Timing};
use crate::rules::{Check, Findings, Rule};
use crate::source::{Place, excerpt};

pub const RULE: Rule = Rule {
    name: "name-mismatch",
    summary: "A name or comment states another frequency than the schedule has.",
    manual: include_str!("name_mismatch.md"),
    on_by_default: false,
    checks: &[Check::Job(check)],
};

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// Words that make a frequency mean something else: "twice daily", "not every hour".
const QUALIFIERS: [&str; 8] = ["twice", "times", "bi", "semi", "half", "not", "of", "was"];

fn check(job: &Job, findings: &mut Findings) {
    let timing = job.timing();
    let gaps = match &timing {
        Timing::Cron(cron) => cron.gaps(),
        Timing::Interval(every) if every.is_positive() => Some((*every, *every)),
        _ => None,
    };
    let Some((shortest, longest)) = gaps else { return };
    // The margin lets "monthly" stand for 28 to 31 days.
    let fits = |period: f64| (shortest.as_secs_f64() * 0.9..=longest.as_secs_f64() * 1.1).contains(&period);
    let contradicts = |text: &str| {
        let periods = stated_periods(text);
        !periods.is_empty() && !periods.into_iter().any(fits)
    };
    let comment = job
        .place
        .as_ref()
        .and_then(|place| adjacent_comments(findings.inventory, place).find(|it| contradicts(it.text())));
    let (place, claim) = match (&comment, &job.name) {
        (Some(comment), _) => (
            Some(comment),
            format!("the comment says \"{}\"", excerpt(comment.text().trim_start_matches('#'))),
        ),
        (None, Some(name)) if contradicts(name) => {
            (job.place.as_ref(), format!("it is named \"{}\"", excerpt(name)))
        }
        _ => return,
    };
    findings
        .report(Severity::Warning, place, format!("this runs {}, but {claim}", timing.describe()))
        .subject = job.schedule().normalised();
}

/// The comments on the lines of `place`, and one alone on the line above. Code that is commented out does not count.
fn adjacent_comments<'a>(inventory: &'a Inventory, place: &'a Place) -> impl Iterator<Item = Place> + 'a {
    let lines = place.source.lines_around(place.span);
    let first = inventory.comments.partition_point(|comment| comment.start < lines.start);
    let above = first.checked_sub(1).map(|index| place.at(inventory.comments[index])).filter(|comment| {
        comment.start().line + 1 == place.start().line
            && comment.at(comment.source.lines_around(comment.span)).text().trim_start().starts_with('#')
    });
    let within = inventory.comments[first..]
        .iter()
        .take_while(move |comment| comment.start <= lines.end)
        .map(|&span| place.at(span));
    above.into_iter().chain(within).filter(|comment| {
        !comment.text().contains(['=', '{', '}'])
            && !comment.text().contains("\":")
            && !comment.text().contains("cronlint:")
    })
}

/// In seconds: each "every 10 minutes", "once a day" or "hourly" in `text`.
fn stated_periods(text: &str) -> Vec<f64> {
    let text = text.to_lowercase();
    let is_same_word = |a: &u8, b: &u8| {
        a.is_ascii_digit() && b.is_ascii_digit() || a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
    };
    let words = text.as_bytes().chunk_by(is_same_word).filter(|word| word[0].is_ascii_alphanumeric());
    let words: Vec<_> = words.filter_map(|word| str::from_utf8(word).ok()).collect();
    // A plan is no claim, and "every hour at 25 and 55" names the cycle, not the frequency.
    if words.contains(&"todo") || words.iter().skip_while(|word| **word != "at").any(|word| *word == "and") {
        return Vec::new();
    }
    let count = |word: &str| {
        word.parse().ok().or_else(|| Some(NUMBERS.iter().position(|it| *it == word)? as f64 + 1.0))
    };
    let period = |index: usize| match words[index..] {
        _ if index > 0 && QUALIFIERS.contains(&words[index - 1]) => None,
        ["every" | "each", number, name, ..] if let Some(count) = count(number) => Some(count * unit(name)?),
        ["every" | "each", name, ..] | ["once", "a" | "an" | "per", name, ..] if !name.ends_with('s') => {
            unit(name)
        }
        ["hourly", ..] => Some(HOUR),
        ["daily" | "nightly", ..] => Some(DAY),
        [word @ ("weekly" | "monthly" | "quarterly" | "yearly"), ..] => unit(word.trim_end_matches("ly")),
        _ => None,
    };
    (0..words.len()).filter_map(period).collect()
}

fn unit(word: &str) -> Option<f64> {
    Some(match word.strip_suffix('s').unwrap_or(word) {
        "sec" | "" => 1.0,
        "second" if word != "second" => 1.0,
        "minute" | "min" | "m" => MINUTE,
        "hour" | "hr" | "h" => HOUR,
        "day" | "night" | "morning" => DAY,
        "week" => 7.0 * DAY,
        "month" => 30.0 * DAY,
        "quarter" => 91.0 * DAY,
        "year" => 365.0 * DAY,
        _ => return None,
    })
}
