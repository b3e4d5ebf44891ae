//! What a rule reports through, and what holds for every rule's findings.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;
use jiff::Timestamp;
use rustc_hash::FxHashSet;

use super::Rule;
use crate::model::{Finding, Inventory, Job, Safety, Schedule, Severity, Written, Zone};
use crate::schedule::{Cron, Field, Values};
use crate::source::{Place, excerpt};

/// The rules whose errors are raised by the call itself. A test may well hold any other fault on purpose.
const RAISING: [&str; 5] =
    ["positional-arguments", "cron-line-as-field", "weekday-seven", "invalid-schedule", "unknown-argument"];

pub(super) struct Findings<'a> {
    pub inventory: &'a Inventory,
    pub now: Timestamp,
    /// The job being judged, or that the schedule being judged belongs to.
    pub job: Option<&'a Job>,
    dates_by_task: OnceCell<FxHashSet<(&'a str, Values)>>,
    fresh: Vec<Finding>,
    done: Vec<Finding>,
}

impl<'a> Findings<'a> {
    pub fn new(inventory: &'a Inventory, now: Timestamp) -> Self {
        Self {
            inventory,
            now,
            job: None,
            dates_by_task: OnceCell::new(),
            fresh: Vec::new(),
            done: Vec::new(),
        }
    }

    pub fn report(&mut self, severity: Severity, place: Option<&Place>, message: String) -> &mut Finding {
        self.fresh.push_mut(Finding::new("", severity, place.cloned(), message))
    }

    /// Reports a value where it is passed, with a second label where it is defined.
    pub fn report_value(&mut self, severity: Severity, written: &Written, message: String) -> &mut Finding {
        let finding = self.report(severity, written.place.as_ref(), message);
        if let Some(place) = &written.defined_at {
            let default =
                written.default_of.as_ref().map(|name| format!("the default of {name} is set here"));
            finding.related(place, default.unwrap_or_else(|| "defined here".into()));
        }
        finding
    }

    /// "next runs: ...", for where dates make a fault plain.
    pub fn next_runs(&self, schedule: &Schedule, cron: &Cron) -> String {
        let zone =
            schedule.zone.as_ref().or(self.job.map(|job| &job.zone)).unwrap_or(&Zone::Default).or_utc();
        let runs = cron.runs_after(self.now, &zone, schedule.library.reader().dst()).take(3);
        format!("next runs: {}", runs.map(|run| run.strftime("%a %-d %b %Y %H:%M").to_string()).join(", "))
    }

    /// Whether some job of this job's task runs on exactly `dates`, whatever the weekday.
    pub fn task_also_runs_on(&self, dates: Values) -> bool {
        let known = self.dates_by_task.get_or_init(|| {
            let dates = |job: &'a Job| {
                let fields =
                    job.schedule().fields.as_ref().filter(|fields| !fields[Field::Weekday].restricts())?;
                Some((job.task.as_ref()?.name.as_str(), fields[Field::Day].values()?))
            };
            self.inventory.jobs.iter().filter_map(dates).collect()
        });
        self.job
            .and_then(|job| job.task.as_ref())
            .is_some_and(|task| known.contains(&(task.name.as_str(), dates)))
    }

    /// Runs one check, and completes what it reported.
    pub fn gather(
        &mut self,
        rule: &Rule,
        job: Option<&'a Job>,
        schedule: Option<&Schedule>,
        check: impl FnOnce(&mut Self),
    ) {
        self.job = job;
        check(self);
        let surroundings = job.map(|job| job.surroundings).unwrap_or_default();
        for mut finding in self.fresh.drain(..) {
            let raises = finding.severity == Severity::Error
                && (RAISING.contains(&rule.name)
                    || rule.name == "never-runs"
                        && schedule.is_some_and(|it| it.library.reader().refuses_impossible_dates()));
            let is_own = |place: &Place| {
                self.inventory.source.as_ref().is_some_and(|it| Arc::ptr_eq(it, &place.source))
            };
            // A fault in another file is reported when that file is checked.
            if surroundings.expects_error
                || surroundings.in_test && !raises
                || !finding.place.iter().all(is_own)
            {
                continue;
            }
            finding.rule = rule.name;
            finding.job = finding.job.or_else(|| job?.name.clone());
            if finding.subject.is_empty() {
                let written =
                    || finding.place.as_ref().map(|place| excerpt(&place.text().replace(['"', '\''], "")));
                finding.subject = schedule.map(Schedule::normalised).or_else(written).unwrap_or_default();
            }
            let extents = [schedule.and_then(|it| it.place.as_ref()), job.and_then(|it| it.place.as_ref())];
            finding
                .extents
                .extend(extents.into_iter().flatten().filter(|place| is_own(place)).map(|place| place.span));
            if surroundings.in_migration && !finding.fixes.is_empty() {
                finding.fixes.iter_mut().for_each(|fix| fix.safety = Safety::Manual);
                finding.help("editing an applied migration leaves the stored row as it was: make the change in a new one");
            }
            // Beat never loads a disabled row.
            if job.is_some_and(|job| job.place.is_none() && !job.enabled) {
                finding.severity = Severity::Note;
                finding.message.insert_str(0, "once enabled, ");
            }
            self.done.push(finding);
        }
    }

    pub fn finish(mut self) -> Vec<Finding> {
        let is_lossy = self.inventory.source.as_ref().is_some_and(|source| !source.is_utf8);
        // Such a file is checked, and never rewritten.
        let is_frozen = is_lossy || self.inventory.problem.is_some();
        for finding in self.done.iter_mut().filter(|finding| is_frozen && !finding.fixes.is_empty()) {
            finding.fixes.iter_mut().for_each(|fix| fix.safety = Safety::Manual);
            if is_lossy {
                finding.help("this file is not valid UTF-8, so `--fix` leaves it alone");
            }
        }
        self.done
    }
}
