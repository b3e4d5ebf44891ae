//! Jobs as a table for the terminal, under a heading for each file. A path or a name is never broken, so it can be
//! copied and searched for.

use itertools::Itertools;
use textwrap::core::display_width;

use super::listing::{Listed, short_time};
use super::text::brief;

const GAP: &str = "  ";
const WIDEST_NAME: usize = 48;
const NARROWEST_DESCRIPTION: usize = 20;

struct Row {
    line: String,
    /// The name, and the task below it.
    names: Vec<String>,
    /// A paragraph on each line.
    description: String,
    next: Vec<String>,
}

/// Fits `width` columns, if that is given.
pub fn render(jobs: &[Listed], width: Option<u16>) -> String {
    let header = Row {
        line: "LINE".into(),
        names: vec!["JOB".into()],
        description: "RUNS".into(),
        next: vec!["NEXT".into()],
    };
    let files = jobs.chunk_by(|a, b| a.path == b.path).map(|jobs| {
        let zone =
            jobs.iter().filter(|job| !job.next_runs.is_empty()).map(Listed::zone).all_equal_value().ok();
        let heading = brief(jobs[0].path.as_deref().unwrap_or("database"));
        let heading = zone.map_or_else(|| heading.clone(), |zone| format!("{heading}{GAP}[{zone}]"));
        (heading, jobs.iter().map(|job| Row::new(job, zone.is_none())).collect_vec())
    });
    let files = files.collect_vec();
    let layout = Layout::new(&files.iter().flat_map(|(_, rows)| rows).chain([&header]).collect_vec(), width);
    let mut lines = layout.lines(&header);
    for (heading, rows) in &files {
        lines.extend([String::new(), heading.clone()]);
        lines.extend(rows.iter().flat_map(|row| layout.lines(row)));
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

impl Row {
    fn new(job: &Listed, shows_zone: bool) -> Self {
        let task =
            job.task.iter().filter(|task| *task != job.title()).map(|task| format!("{GAP}{}", brief(task)));
        let overdue = job.overdue_since().map(|due| format!("\nfirst run at once, for {due}"));
        let mut next = job.next_runs.iter().map(short_time).collect_vec();
        if next.is_empty() {
            next.push("-".into());
        } else if shows_zone {
            next.push(job.zone().into());
        }
        Self {
            line: job.line.map_or_else(|| "-".into(), |line| line.to_string()),
            names: [brief(job.title())].into_iter().chain(task).collect(),
            description: brief(&job.description) + &overdue.unwrap_or_default(),
            next,
        }
    }
}

/// The widths of the columns before the last.
struct Layout {
    line: usize,
    name: usize,
    description: usize,
}

impl Layout {
    fn new(rows: &[&Row], width: Option<u16>) -> Self {
        fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
            texts.flat_map(|text| text.lines()).map(display_width).max().unwrap_or(0)
        }
        let line = widest(rows.iter().map(|row| &row.line));
        let fixed = line + widest(rows.iter().flat_map(|row| &row.next)) + 3 * GAP.len();
        let room = width.map_or(usize::MAX, usize::from).saturating_sub(fixed);
        let description = widest(rows.iter().map(|row| &row.description));
        let limit = WIDEST_NAME.min((room / 2).max(room.saturating_sub(description)));
        let name = widest(rows.iter().flat_map(|row| &row.names).filter(|name| display_width(name) <= limit));
        Self { line, name, description: description.min((room - name).max(NARROWEST_DESCRIPTION)) }
    }

    fn lines(&self, row: &Row) -> Vec<String> {
        let pad = |text: &str, width: usize| {
            text.to_owned() + &" ".repeat(width.saturating_sub(display_width(text)))
        };
        let options =
            textwrap::Options::new(self.description).word_splitter(textwrap::WordSplitter::NoHyphenation);
        let mut rest =
            textwrap::wrap(&row.description, options).into_iter().zip_longest(&row.next).peekable();
        let (mut names, mut lines) = (row.names.iter().peekable(), Vec::new());
        while names.peek().is_some() || rest.peek().is_some() {
            let number = if lines.is_empty() { &row.line[..] } else { "" };
            // A name that is too wide takes a line of its own. A task waits, so as not to split the description.
            let fits = |name: &str| display_width(name) <= self.name;
            let name = names.next_if(|name| fits(name) || lines.is_empty() || rest.peek().is_none());
            let name = name.map_or("", String::as_str);
            let (description, next) =
                rest.next_if(|_| fits(name)).map(|it| it.left_and_right()).unwrap_or_default();
            let cells = [
                format!("{number:>0$}", self.line),
                pad(name, self.name),
                pad(&description.unwrap_or_default(), self.description),
                next.cloned().unwrap_or_default(),
            ];
            lines.push(cells.join(GAP));
        }
        lines
    }
}
