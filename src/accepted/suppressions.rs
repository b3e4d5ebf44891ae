//! One file's ignore comments, and which of them hide something.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Directive, parse_comment};
use crate::model::Finding;
use crate::source::{Place, Source, Span};

/// Stands for the line of a `file-ignore`. Real lines start at 1.
const WHOLE_FILE: usize = 0;

#[derive(Debug)]
pub struct Suppressions {
    source: Arc<Source>,
    by_rule: FxHashMap<String, Mentions>,
    malformed: Vec<Span>,
}

/// The places where comments name one rule.
#[derive(Debug, Default)]
struct Mentions {
    lines: BTreeSet<usize>,
    /// Each mention under every line that it covers, until a finding reaches that line. So however many
    /// findings share a long entry, its comments are visited once.
    unreached: BTreeSet<(usize, Span)>,
    unused: BTreeSet<Span>,
}

#[derive(Debug)]
pub struct Unused {
    /// The rule's name in the comment, or all of a malformed directive.
    pub place: Place,
    pub message: String,
}

impl Suppressions {
    pub fn parse(source: &Arc<Source>, comments: &[Span]) -> Self {
        let mut this = Self { source: source.clone(), by_rule: FxHashMap::default(), malformed: Vec::new() };
        for &comment in comments {
            let start = comment.start as usize;
            let in_file = |range: Range<usize>| Span::new(start + range.start, start + range.end);
            for directive in parse_comment(&source.text[comment.range()]) {
                match directive {
                    Directive::Malformed(range) => this.malformed.push(in_file(range)),
                    Directive::Ignore { whole_file, rules } => {
                        let lines = if whole_file { [WHOLE_FILE; 2] } else { covered_lines(source, comment) };
                        rules.into_iter().for_each(|rule| this.add(in_file(rule), lines));
                    }
                }
            }
        }
        this
    }

    fn add(&mut self, name: Span, lines: [usize; 2]) {
        let mentions = self.by_rule.entry(self.source.text[name.range()].to_owned()).or_default();
        mentions.lines.extend(lines);
        mentions.unreached.extend(lines.map(|line| (line, name)));
        mentions.unused.insert(name);
    }

    /// Whether a comment hides `finding`. Every comment that does then counts as used.
    pub fn hides(&mut self, finding: &Finding) -> bool {
        let place = finding.place.as_ref().filter(|place| place.source.path == self.source.path);
        let (Some(place), Some(mentions)) = (place, self.by_rule.get_mut(finding.rule)) else {
            return false;
        };
        let mut hidden = mentions.reach(WHOLE_FILE, WHOLE_FILE);
        for span in finding.extents.iter().chain([&place.span]) {
            hidden |= mentions.reach(line_of(&self.source, span.start), line_of(&self.source, span.end));
        }
        hidden
    }

    /// What is left once every finding has been through `hides`, in the order of the file.
    pub fn unused(&self, exists: &dyn Fn(&str) -> bool, ran: &dyn Fn(&str) -> bool) -> Vec<Unused> {
        let at = |span, message: &str| Unused {
            place: Place { source: self.source.clone(), span },
            message: message.to_owned(),
        };
        let malformed =
            "this comment hides nothing: write `# cronlint: ignore[rule]` or `# cronlint: file-ignore[rule]`";
        let mut found: Vec<_> = self.malformed.iter().map(|&span| at(span, malformed)).collect();
        for (rule, mentions) in &self.by_rule {
            let message = if !exists(rule) {
                format!("there is no rule named `{rule}`")
            } else if ran(rule) {
                format!("there is no `{rule}` finding for this comment to hide")
            } else {
                continue;
            };
            found.extend(mentions.unused.iter().map(|&span| at(span, &message)));
        }
        found.sort_by_key(|unused| unused.place.span);
        found
    }
}

impl Mentions {
    /// Marks the mentions that cover these lines as used, and says whether there are any.
    fn reach(&mut self, first: usize, last: usize) -> bool {
        let lines = (first, Span::default())..(last + 1, Span::default());
        for (_, name) in self.unreached.extract_if(lines, |_| true) {
            self.unused.remove(&name);
        }
        self.lines.range(first..=last).next().is_some()
    }
}

/// A comment covers its own line and, if it stands alone, the next.
fn covered_lines(source: &Source, comment: Span) -> [usize; 2] {
    let before = &source.text[source.lines_around(comment).start as usize..comment.start as usize];
    let line = line_of(source, comment.start);
    [line, line + usize::from(before.trim_start().is_empty())]
}

/// Asks at the start of the line, where there are no columns to count.
fn line_of(source: &Source, offset: u32) -> usize {
    source.position(source.lines_around(Span { start: offset, end: offset }).start as usize).line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::accepted::sample::{finding, place, source};

    const IGNORE: &str = "# cronlint: ignore[never-runs] on purpose";

    fn parse(file: &Arc<Source>) -> Suppressions {
        let comments = file.text.split(['\r', '\n']).filter_map(|line| Some(&line[line.find('#')?..]));
        Suppressions::parse(file, &comments.map(|text| place(file, text).span).collect::<Vec<_>>())
    }

    #[test]
    fn a_comment_counts_on_the_call_or_alone_above_it() {
        for (template, hidden) in [
            ("f(\n  61,  IGNORE\n)", true),
            ("f(  IGNORE\n  1,\n  61,\n)", true),
            ("f(\n  61,\n)  # noqa  IGNORE", true),
            ("  IGNORE\nf(\n  61,\n)", true),
            ("f(61)\n\n# cronlint: file-ignore[other, never-runs]", true),
            ("x = 1  IGNORE\nf(61)", false),
            ("IGNORE\n\nf(61)", false),
            ("f(61)\nIGNORE", false),
            ("f(61)  # cronlint: ignore[other]", false),
        ] {
            for line_end in ["\n", "\r\n", "\r"] {
                let file = source("/a.py", &template.replace("IGNORE", IGNORE).replace('\n', line_end));
                let call = place(&file, "f(").span.cover(place(&file, ")").span);
                let found = Finding { extents: vec![call], ..finding(&file, "61") };
                let mut suppressions = parse(&file);
                // The second time, the comment is already used.
                assert_eq!(
                    [suppressions.hides(&found), suppressions.hides(&found)],
                    [hidden; 2],
                    "{template}"
                );
                assert_eq!(
                    suppressions.unused(&|_| true, &|rule| rule == "never-runs").is_empty(),
                    hidden || template.contains("[other]")
                );
            }
        }
    }

    #[test]
    fn reports_idle_unknown_and_malformed_comments() {
        let file =
            source("/a.py", "f(61)  # cronlint: ignore[never-runs, idle, off, typo]\n# cronlint: disable\n");
        let mut suppressions = parse(&file);
        assert!(!suppressions.hides(&finding(&source("/b.py", "f(61)"), "61")));
        assert!(suppressions.hides(&finding(&file, "61")));
        let unused = suppressions.unused(&|rule| rule != "typo", &|rule| rule != "off" && rule != "typo");
        let texts: Vec<_> = unused.iter().map(|unused| unused.place.text()).collect();
        assert_eq!(texts, ["idle", "typo", "cronlint: disable"]);
        assert_eq!(unused[1].message, "there is no rule named `typo`");
    }
}
