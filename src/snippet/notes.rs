//! What is worth knowing about a snippet, though it is no fault.

use itertools::Itertools;

use super::Snippet;
use crate::model::{Fields, Passed};
use crate::schedule::{Dialect, Field, Grammar, beyond_debian};

impl Snippet {
    /// Sentences on how far the run times that are given for it can be trusted.
    pub fn caveats(&self) -> Vec<String> {
        let (schedule, library) = (self.job.schedule(), self.job.library);
        let mut notes = Vec::new();
        if let Some(fields) = schedule.working_fields().filter(|_| library.dialect == Dialect::Cron) {
            let extensions = texts(fields).filter_map(|(field, text)| beyond_debian(field, text));
            notes.extend(extensions.map(|what| {
                format!("Debian's cron {what}. The times given here are those of the crons that do take it.")
            }));
            if schedule
                .whole
                .as_ref()
                .and_then(|line| line.text())
                .is_some_and(|line| line.contains('\u{a0}'))
            {
                notes.push("The line has a no-break space, which cron refuses. Type a plain one.".to_owned());
            }
        }
        if self.command.as_ref().is_some_and(|command| command.contains('\n')) {
            notes.push("Only the first line is read as a schedule.".to_owned());
        }
        if self.job.dag().is_some() && self.is_valid() && library.oldest.major != library.newest.major {
            notes.push("These are Airflow 3's runs. For Airflow 2, which starts a DAG otherwise, add --target airflow=2.".to_owned());
        }
        notes
    }

    /// Sentences on where Celery would read a line's fields otherwise than its own scheduler does.
    pub fn in_celery(&self, celery: Grammar) -> Vec<String> {
        let schedule = self.job.schedule();
        let (Some(fields), Some(cron)) = (&schedule.fields, schedule.cron().filter(|_| self.is_line)) else {
            return Vec::new();
        };
        if fields.given().all(|(_, given)| given.passed == Passed::InLine(None)) {
            return vec!["Celery has no presets.".to_owned()];
        }
        let read_as = |order: &[Field]| {
            let given = Field::CRON
                .into_iter()
                .zip(order)
                .filter_map(|(ours, &theirs)| Some((theirs, fields[ours].given.clone()?)));
            Fields::new(celery, given, false)
        };
        let mut notes = Vec::new();
        if fields[Field::Second].given.is_some() {
            notes.push("Celery has no field for seconds.".to_owned());
        }
        let named = read_as(&Field::CRON);
        let refusals = named.slots().filter_map(|slot| slot.refusal());
        notes.extend(refusals.map(|fault| format!("Celery refuses these fields: {}.", fault.message)));
        if let Some(theirs) = named
            .cron()
            .filter(|theirs| !theirs.same_times(&cron.with(Field::Second, theirs.values(Field::Second))))
        {
            let why = if theirs.with_join(cron.join()).same_times(cron) {
                "needs both day fields to match, so it would run these"
            } else {
                "would run these fields"
            };
            notes.push(format!("Celery {why} {}.", theirs.describe()));
        }
        let positional = read_as(Dialect::Celery.positional()).cron();
        if named.cron().is_some_and(|named| positional.is_none_or(|it| !it.same_times(&named))) {
            let arguments = texts(fields)
                .filter(|(field, _)| *field != Field::Second)
                .map(|(_, text)| format!("'{text}'"))
                .join(", ");
            let effect =
                positional.map_or("raises an error".to_owned(), |it| format!("runs {}", it.describe()));
            notes.push(format!(
                "Celery's third argument is the day of week, so `crontab({arguments})` {effect}."
            ));
        }
        notes
    }
}

fn texts(fields: &Fields) -> impl Iterator<Item = (Field, &str)> {
    fields.given().filter_map(|(field, given)| Some((field, given.written.text()?)))
}
