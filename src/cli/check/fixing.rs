//! `--fix` and `--diff`.

use std::fmt::Write;

use anyhow::Result;

use super::Check;
use crate::cli::{Status, output};
use crate::engine::{Linted, Survey};
use crate::fix::{self, Applied, FixedFile};
use crate::model::Safety;
use crate::report::text::brief;
use crate::report::{Format, count};

impl Check<'_> {
    fn fixed_files(&mut self, (survey, linted): &(Survey, Vec<Linted>)) -> Result<Vec<FixedFile>> {
        let riskiest = if self.arguments.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        fix::fix(&self.setup.request(), self.overlay.clone(), (survey, linted), &mut self.linter, riskiest)
    }

    pub(super) fn show_diff(&mut self, outcome: &(Survey, Vec<Linted>)) -> Result<Status> {
        let files = self.fixed_files(outcome)?;
        output::result(
            files.iter().map(|file| file.unified_diff(&self.name(&file.original.path))).collect::<String>(),
        )?;
        let applied = files.iter().flat_map(|file| &file.applied);
        for caveat in applied.clone().filter_map(|applied| self.caveat(applied)) {
            output::remark(&caveat);
        }
        output::remark(&format!("Would fix {} in {}.", applied.count(), count(files.len(), "file")));
        Ok(if files.is_empty() { Status::Clean } else { Status::Findings })
    }

    /// Returns the status that the fixes alone give the run, and their number.
    pub(super) fn fix(&mut self, outcome: &(Survey, Vec<Linted>)) -> Result<(Status, usize)> {
        let (mut status, mut fixed, mut log) = (Status::Clean, 0, String::new());
        for file in self.fixed_files(outcome)? {
            if self.stdin.is_some() {
                self.overlay.insert(file.original.path.clone(), Some(file.contents.as_bytes().into()));
            } else if let Err(error) = file.save() {
                output::error(&format!("did not fix {}: {error}", self.name(&file.original.path)));
                status = Status::Failed;
                continue;
            }
            for applied in &file.applied {
                fixed += 1;
                writeln!(
                    log,
                    "{}: fixed[{}]: {}",
                    self.line_of(applied),
                    applied.finding.rule,
                    brief(&applied.fix.title)
                )?;
                if let Some(caveat) = self.caveat(applied) {
                    writeln!(log, "{caveat}")?;
                    status = status.max(Status::Findings);
                }
            }
        }
        match self.stdin.as_ref().and_then(|path| self.overlay.get(path)?.as_ref()) {
            None if matches!(self.arguments.output_format, Format::Full | Format::Concise) => {
                output::result(log)?
            }
            text => {
                text.map(output::result).transpose()?;
                (!log.is_empty()).then(|| output::remark(&log));
            }
        }
        Ok((status, fixed))
    }

    fn line_of(&self, applied: &Applied) -> String {
        let place = applied.finding.place.as_ref();
        place
            .map(|place| format!("{}:{}", self.name(&place.source.path), place.start().line))
            .unwrap_or_default()
    }

    fn caveat(&self, applied: &Applied) -> Option<String> {
        Some(format!(
            "{}: check this by hand: {}",
            self.line_of(applied),
            brief(applied.fix.caveat.as_ref()?)
        ))
    }
}
