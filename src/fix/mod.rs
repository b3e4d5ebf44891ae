//! Applies fixes in memory, reads the result again and keeps it only if each fix did what it promised.

mod attempt;
mod save;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use self::attempt::Attempt;
use crate::engine::{Linted, Linter, Request, Survey};
use crate::model::{Finding, Fix, Safety};
use crate::project::Overlay;
use crate::source::Source;

/// A round applies one fix to each schedule, and no schedule has nearly this many faults.
const MAX_ROUNDS: usize = 16;

pub struct FixedFile {
    pub original: Arc<Source>,
    /// What the file should now hold.
    pub contents: String,
    pub applied: Vec<Applied>,
}

pub struct Applied {
    /// Its place is in the text as it was in that round.
    pub finding: Finding,
    pub fix: Fix,
}

/// A file that is being fixed.
struct Progress {
    fixed: FixedFile,
    findings: Vec<Finding>,
    /// The findings, by their index, whose fix broke its promise.
    refused: FxHashSet<usize>,
}

/// The files that change, sorted by path. Nothing is written. `riskiest` is the most daring kind of fix to apply.
pub fn fix(
    request: &Request,
    mut overlay: Overlay,
    (survey, linted): (&Survey, &[Linted]),
    linter: &mut Linter,
    riskiest: Safety,
) -> Result<Vec<FixedFile>> {
    let mut files = BTreeMap::<PathBuf, Progress>::new();
    for (file, linted) in survey.files.iter().zip(linted) {
        let is_fixable =
            linted.findings.iter().flat_map(|finding| &finding.fixes).any(|fix| fix.safety <= riskiest);
        if let Some(original) = file.inventory.source.clone().filter(|_| is_fixable) {
            let fixed =
                FixedFile { contents: original.encode(&original.text), applied: Vec::new(), original };
            files.insert(
                fixed.original.path.clone(),
                Progress { fixed, findings: linted.findings.clone(), refused: FxHashSet::default() },
            );
        }
    }
    for _ in 0..MAX_ROUNDS {
        let attempts = files.iter().filter_map(|(path, file)| {
            Some((path.clone(), Attempt::new(&file.findings, &file.refused, riskiest)?))
        });
        let attempts: BTreeMap<_, _> = attempts.collect();
        if attempts.is_empty() {
            break;
        }
        for (path, file) in &files {
            let contents = attempts.get(path).map_or(&file.fixed.contents, |attempt| &attempt.contents);
            overlay.insert(path.clone(), Some(contents.as_bytes().into()));
        }
        let paths: Vec<_> = attempts.keys().cloned().collect();
        let survey = Request { paths: &paths, screens: false, ..*request }.survey(overlay.clone())?;
        for (surveyed, linted) in survey.files.iter().zip(linter.lint(&survey)?) {
            let Some((attempt, file)) =
                surveyed.path().and_then(|path| attempts.get(path).zip(files.get_mut(path)))
            else {
                continue;
            };
            let broken = attempt.broken(&surveyed.inventory);
            if broken.is_empty() {
                file.fixed.applied.extend(attempt.applied(&file.findings));
                file.fixed.contents.clone_from(&attempt.contents);
                file.findings = linted.findings;
                file.refused.clear();
            }
            file.refused.extend(broken);
        }
    }
    Ok(files.into_values().map(|file| file.fixed).filter(|file| !file.applied.is_empty()).collect())
}
