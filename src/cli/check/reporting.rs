//! Sends a run's findings wherever they were asked for.

use std::fs::OpenOptions;
use std::io::Write;

use anyhow::{Context, Result};

use super::Check;
use crate::cli::{Status, output};
use crate::engine::{Linted, Survey};
use crate::model::{TaskStatus, Timing};
use crate::report::{Format, Report, RulePage, Summary};
use crate::rules::RULES;

impl Check<'_> {
    pub(super) fn report(&self, survey: &Survey, linted: Vec<Linted>, fixed: usize) -> Result<Status> {
        let summary = Summary { fixed, ..self.summary(survey, &linted) };
        let mut files = survey.files.iter().zip(&linted);
        let fails = files
            .any(|(file, linted)| linted.findings.iter().any(|it| file.config.fail_on.fails(it.severity)));
        let findings: Vec<_> = linted.into_iter().flat_map(|file| file.findings).collect();
        let rules: Vec<_> = RULES
            .iter()
            .map(|it| RulePage { name: it.name, summary: it.summary, manual: it.manual })
            .collect();
        let cwd = &self.setup.cwd;
        let repository = survey.workspace.project.repository(cwd).unwrap_or(cwd);
        let report = Report { findings: &findings, summary: &summary, rules: &rules, cwd, repository };

        let format = self.arguments.output_format;
        // The fixed text has taken standard output.
        if self.stdin.is_some() && self.arguments.fix {
            output::remark(&report.render(format, false));
        } else {
            output::result(report.render(format, output::wants_colour()))?;
        }
        for (format, path) in &self.arguments.report {
            std::fs::write(path, report.render(*format, false))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY")
            .filter(|path| format == Format::Github && !path.is_empty())
        {
            let append = || {
                OpenOptions::new()
                    .create(true)
                    .append(true)
                    .open(&path)?
                    .write_all(report.step_summary().as_bytes())
            };
            append().context("cannot write the step summary")?;
        }
        output::remark(&report.closing_line());
        Ok(if fails { Status::Findings } else { Status::Clean })
    }

    fn summary(&self, survey: &Survey, linted: &[Linted]) -> Summary {
        let jobs = survey.jobs();
        let baselined: Vec<_> = linted.iter().flat_map(|file| &file.baselined).cloned().collect();
        let stale = self
            .linter
            .baselines
            .values()
            .map(|baseline| baseline.stale(&baselined, &|path| self.was_checked(path)));
        Summary {
            files: survey.files_read,
            has_database: self.setup.tables.is_some(),
            jobs: jobs.len(),
            unresolved: jobs.iter().filter(|job| matches!(job.timing(), Timing::Unknown(_))).count(),
            tasks_matched: jobs
                .iter()
                .filter_map(|job| job.task.as_ref())
                .filter(|it| matches!(it.status, TaskStatus::Found))
                .count(),
            suppressed: linted.iter().map(|file| file.suppressed).sum(),
            baselined: baselined.len(),
            stale_baseline: stale.sum(),
            fixed: 0,
        }
    }
}
