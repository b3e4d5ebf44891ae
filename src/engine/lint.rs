//! From jobs to the findings that the user has not accepted.

use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Survey, Surveyed};
use crate::accepted::{Baseline, Suppressions};
use crate::config::Config;
use crate::model::Finding;
use crate::rules::{self, unused_suppression};

pub struct Linter {
    now: Timestamp,
    /// By the path that the config gives.
    pub baselines: FxHashMap<PathBuf, Baseline>,
    obeys_baselines: bool,
}

/// The findings of one file.
#[derive(Default)]
pub struct Linted {
    pub findings: Vec<Finding>,
    pub baselined: Vec<Finding>,
    pub suppressed: usize,
}

impl Linter {
    pub fn new(now: Timestamp, obeys_baselines: bool) -> Self {
        Self { now, baselines: FxHashMap::default(), obeys_baselines }
    }

    pub fn load_baseline(&mut self, config: &Config) -> Result<()> {
        if let Some(path) = config
            .baseline
            .as_ref()
            .filter(|path| self.obeys_baselines && !self.baselines.contains_key(*path))
        {
            self.baselines.insert(path.clone(), Baseline::read(path)?);
        }
        Ok(())
    }

    /// One for each of the survey's files.
    pub fn lint(&mut self, survey: &Survey) -> Result<Vec<Linted>> {
        survey.files.iter().try_for_each(|file| self.load_baseline(&file.config))?;
        Ok(survey.files.par_iter().map(|file| self.lint_file(file)).collect())
    }

    fn lint_file(&self, file: &Surveyed) -> Linted {
        let is_selected = |rule: &str| file.config.selects(rule, file.path());
        let mut findings = rules::check(&file.inventory, is_selected, self.now);
        let mut suppressed = 0;
        if let Some(source) = &file.inventory.source {
            let mut comments = Suppressions::parse(source, &file.inventory.comments);
            suppressed = findings.extract_if(.., |finding| comments.hides(finding)).count();
            // In a file that does not parse, a comment may be waiting for a fault that could not be seen.
            if is_selected(unused_suppression::RULE.name) && file.inventory.problem.is_none() {
                let ran = |rule: &str| rule != unused_suppression::RULE.name && is_selected(rule);
                let unused = comments.unused(&|rule| rules::named(rule).is_some(), &ran);
                findings.extend(
                    unused
                        .into_iter()
                        .map(unused_suppression::finding)
                        .filter(|finding| !comments.hides(finding)),
                );
                findings.sort_by_key(|finding| finding.place.as_ref().map(|place| place.span));
            }
        }
        let baseline = file.config.baseline.as_ref().and_then(|path| self.baselines.get(path));
        let mut accepted =
            baseline.map(|baseline| baseline.accepts(&findings)).unwrap_or_default().into_iter();
        let baselined = findings.extract_if(.., |_| accepted.next() == Some(true)).collect();
        Linted { findings, baselined, suppressed }
    }
}
