use crate::model::{Job, Miss, Safety, Severity, TaskStatus};
use crate::rules::{Check, Findings, Rule, rewrite};
use crate::source::excerpt;

pub const RULE: Rule = Rule {
    name: "unknown-task",
    summary: "An entry names a task that nothing registers.",
    manual: include_str!("unknown_task.md"),
    on_by_default: true,
    checks: &[Check::Job(check)],
};

fn check(job: &Job, findings: &mut Findings) {
    // A migration records what was true when it was written.
    let Some(task) =
        job.task.as_ref().filter(|_| !job.surroundings.in_migration && (job.enabled || job.place.is_some()))
    else {
        return;
    };
    let (TaskStatus::Missing(missing), Some(written)) = (&task.status, &task.written) else { return };
    let (cause, at_definition) = match missing.why {
        Miss::Placeholder => ("the name still holds a placeholder", ""),
        Miss::Gone => ("its module defines no such function", "a task of that name is here"),
        Miss::Undecorated => ("the function is not a task", "this needs `@shared_task` or `@app.task`"),
        Miss::Renamed => ("the function is registered under its `name=`", "registered here"),
        Miss::ReExported => {
            ("a task is named after the module that defines it, not one that imports it", "defined here")
        }
        Miss::Moved => ("the project has no such module", "a task of that name is here"),
    };
    let message = format!("beat sends `{}`, and the worker discards it: {cause}", excerpt(&task.name));
    let finding = findings.report_value(Severity::Error, written, message);
    finding.subject = task.name.clone();
    missing.definition.as_ref().inspect(|place| _ = finding.related(place, at_definition));
    finding.fix(
        missing
            .meant
            .as_ref()
            .map(|meant| rewrite::replace_value(format!("to run `{meant}`"), Safety::Unsafe, written, meant)),
    );
}
