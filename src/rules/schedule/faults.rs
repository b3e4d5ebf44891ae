//! The faults that a dialect's parser returned, ready for the rule that each belongs to.

use super::positional_arguments;
use crate::model::{Finding, Fix, Form, Passed, RowEffect, Safety, Schedule, Severity, Slot, Written};
use crate::rules::{Findings, rewrite};
use crate::schedule::{Cron, Dialect, Fault, FaultKind, Field};

pub struct Located<'a> {
    schedule: &'a Schedule,
    pub fault: &'a Fault,
    /// `None` for a fault of the whole line or value.
    pub slot: Option<&'a Slot>,
}

pub fn of_kind(schedule: &Schedule, kind: FaultKind) -> impl Iterator<Item = Located<'_>> {
    let whole = schedule.faults.iter().map(move |fault| Located { schedule, fault, slot: None });
    let slots = schedule.fields.iter().flat_map(|fields| fields.slots());
    let in_fields = slots.flat_map(move |slot| {
        slot.faults().iter().map(move |fault| Located { schedule, fault, slot: Some(slot) })
    });
    // A value in the wrong position is one fault, whatever Celery then makes of it.
    let is_misplaced =
        |it: &Located| it.slot.is_some_and(|slot| positional_arguments::covers(schedule, slot));
    whole.chain(in_fields).filter(move |it| it.fault.kind == kind && !is_misplaced(it))
}

impl Located<'_> {
    pub fn report<'f>(
        &self,
        findings: &'f mut Findings,
        severity: Severity,
        message: String,
    ) -> &'f mut Finding {
        match (self.slot, &self.schedule.whole) {
            (Some(slot), _) => report_slot(findings, severity, self.schedule, slot, message),
            (None, Some(whole)) => findings.report_value(severity, whole, message),
            (None, None) => findings.report(severity, self.schedule.place.as_ref(), message),
        }
    }

    /// Reports that the library refuses it, and what follows from that.
    pub fn report_refusal<'f>(&self, findings: &'f mut Findings) -> &'f mut Finding {
        let message = format!("{}: {}", consequence(self.schedule, findings), self.fault.message);
        self.report(findings, Severity::Error, message)
    }

    /// The fix that writes the fault's repair, titled by when the job then runs.
    pub fn repair(&self, safety: Safety) -> Option<Fix> {
        let repair = self.fault.repair.as_ref()?;
        let Some(slot) = self.slot else {
            let title = to_run(self.schedule.library.reader().read_line(repair).ok());
            return Some(rewrite::replace_value(title, safety, self.schedule.whole.as_ref()?, repair));
        };
        set_fields(self.schedule, safety, &[(slot.field, repair.clone())])
    }
}

/// Reports at a field's own argument, or its own part of a line.
pub fn report_slot<'f>(
    findings: &'f mut Findings,
    severity: Severity,
    schedule: &Schedule,
    slot: &Slot,
    message: String,
) -> &'f mut Finding {
    let Some(given) = &slot.given else { return findings.report(severity, schedule.place.as_ref(), message) };
    let part = || {
        let (Passed::InLine(Some(range)), Some(place)) = (&given.passed, &given.written.place) else {
            return None;
        };
        let start = place.span.range().start + place.text().find(schedule.whole.as_ref()?.text()?)?;
        Some(place.at(crate::source::Span::new(start + range.start, start + range.end)))
            .filter(|_| given.written.is_literal)
    };
    findings.report_value(
        severity,
        &Written { place: part().or(given.written.place.clone()), ..given.written.clone() },
        message,
    )
}

/// As [`rewrite::set_fields`], titled by when the job then runs.
pub fn set_fields(schedule: &Schedule, safety: Safety, changes: &[(Field, String)]) -> Option<Fix> {
    rewrite::set_fields(&to_run(schedule.fields.as_ref()?.with(changes).cron()), safety, schedule, changes)
}

/// `cause`, after when the job really runs if that is known.
pub fn runs(schedule: &Schedule, cause: &str) -> String {
    schedule.cron().map_or_else(|| cause.to_owned(), |cron| format!("this runs {}: {cause}", cron.describe()))
}

pub fn to_run(cron: Option<Cron>) -> String {
    cron.map_or_else(|| "to correct it".into(), |cron| format!("to run {}", cron.describe()))
}

/// What happens when the library refuses `schedule`.
pub fn consequence(schedule: &Schedule, findings: &Findings) -> String {
    let in_handler = findings.job.is_some_and(|job| job.surroundings.in_handler);
    match schedule.library.dialect {
        Dialect::Celery if schedule.form == Form::Row && crashes_beat(schedule) => RowEffect::Crash.describe().into(),
        Dialect::Celery if schedule.form == Form::Row => RowEffect::Dropped.describe().into(),
        Dialect::Celery if in_handler => "this raises inside a signal handler, where Celery swallows the error, so this job and those added after it are lost".into(),
        Dialect::Airflow => "Airflow fails to load this DAG".into(),
        Dialect::Cron => "cron refuses this".into(),
        dialect => format!("{} raises an error here", dialect.title()),
    }
}

/// The database scheduler catches `ValueError` alone, which is not what a bad period or a missing number raises.
fn crashes_beat(schedule: &Schedule) -> bool {
    let Some(fields) = &schedule.fields else { return true };
    // Celery reads the fields in this order, and the first piece that it refuses decides.
    let refused = [Field::Hour, Field::Minute, Field::Weekday, Field::Day, Field::Month]
        .into_iter()
        .find_map(|field| {
            let mut pieces = fields[field].given.as_ref()?.written.text()?.split(',');
            pieces.find(|&piece| fields.grammar.read(field, &piece.into()).values.is_none())
        });
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let is_range = |text: &str| {
        text.split_once('-')
            .is_some_and(|(from, to)| [from, to].iter().all(|it| !it.is_empty() && it.chars().all(is_word)))
    };
    let lacks_step =
        |(over, step): (&str, &str)| (over == "*" || is_range(over)) && !step.starts_with(is_word);
    refused.is_some_and(|piece| {
        piece.is_empty() || piece.starts_with('-') || piece.split_once('/').is_some_and(lacks_step)
    })
}
