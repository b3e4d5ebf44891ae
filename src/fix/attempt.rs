//! One round of fixes to one file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Applied;
use crate::model::{Finding, Fix, Inventory, Problem, Safety};
use crate::source::Span;

pub(super) struct Attempt {
    pub contents: String,
    chosen: Vec<Chosen>,
}

struct Chosen {
    /// Of its finding.
    index: usize,
    fix: Fix,
    /// How far the text before this fix has moved.
    shift: i64,
    /// Where the text that it changes now starts.
    start: u32,
}

impl Attempt {
    /// `None` if nothing is left to fix.
    pub fn new(findings: &[Finding], refused: &FxHashSet<usize>, riskiest: Safety) -> Option<Self> {
        let source = &findings.first()?.place.as_ref()?.source;
        let mut candidates: Vec<_> = (findings.iter().enumerate())
            .filter(|(index, _)| !refused.contains(index))
            .filter_map(|(index, finding)| {
                let fix =
                    finding.fixes.iter().filter(|fix| fix.safety <= riskiest).max_by_key(|fix| fix.safety)?;
                // A promise holds for one fix at a time, so a fix claims its whole schedule.
                let schedule = finding.extents.first().filter(|_| fix.promise.is_some());
                let claim =
                    fix.edits.iter().map(|edit| edit.span).chain(schedule.copied()).reduce(Span::cover)?;
                Some((claim, index, fix))
            })
            .collect();
        candidates.sort_by_key(|(claim, index, _)| (claim.start, *index));
        let (mut text, mut copied, mut claimed, mut chosen) = (String::new(), 0, 0, Vec::new());
        for (claim, index, fix) in candidates {
            if claim.start < claimed {
                continue;
            }
            claimed = claim.end + 1;
            let shift = text.len() as i64 - copied as i64;
            for edit in &fix.edits {
                text.push_str(&source.text[copied..edit.span.range().start]);
                text.push_str(&edit.text);
                copied = edit.span.range().end;
            }
            chosen.push(Chosen {
                index,
                fix: fix.clone(),
                shift,
                start: (i64::from(claim.start) + shift) as u32,
            });
        }
        text.push_str(&source.text[copied..]);
        (!chosen.is_empty()).then(|| Self { contents: source.encode(&text), chosen })
    }

    /// The findings whose fix did not do what it promised, given what was read from the new text.
    pub fn broken(&self, result: &Inventory) -> Vec<usize> {
        if let Some(Problem::Syntax { place, .. } | Problem::TooComplex { place, .. }) = &result.problem {
            let nearest =
                self.chosen.partition_point(|chosen| chosen.start <= place.span.start).saturating_sub(1);
            return vec![self.chosen[nearest].index];
        }
        let mut schedules = FxHashMap::<i64, Vec<_>>::default();
        for schedule in result.jobs.iter().flat_map(|job| &job.schedules) {
            if let (Some(place), Some(fields)) = (&schedule.place, &schedule.fields) {
                schedules.entry(place.span.start.into()).or_default().push(fields.values());
            }
        }
        let is_kept = |chosen: &Chosen| {
            chosen.fix.promise.as_ref().is_none_or(|promise| {
                schedules
                    .get(&(i64::from(promise.offset) + chosen.shift))
                    .is_some_and(|found| found.contains(&promise.values))
            })
        };
        self.chosen.iter().filter(|chosen| !is_kept(chosen)).map(|chosen| chosen.index).collect()
    }

    pub fn applied(&self, findings: &[Finding]) -> impl Iterator<Item = Applied> {
        self.chosen
            .iter()
            .map(|chosen| Applied { finding: findings[chosen.index].clone(), fix: chosen.fix.clone() })
    }
}
