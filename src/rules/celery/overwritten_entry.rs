use crate::model::{Inventory, Job, Loss, Severity};
use crate::rules::{Check, Findings, Rule};

pub const RULE: Rule = Rule {
    name: "overwritten-entry",
    summary: "A later entry or assignment silently replaces an earlier one.",
    manual: include_str!("overwritten_entry.md"),
    on_by_default: true,
    checks: &[Check::Job(check_job), Check::File(check_settings)],
};

fn check_job(job: &Job, findings: &mut Findings) {
    let Some(replaces) = &job.replaces else { return };
    findings
        .report(
            Severity::Error,
            Some(&replaces.place),
            "this replaces an earlier entry of the same name, which never runs".into(),
        )
        .related(&replaces.earlier, "this one is lost")
        .help("give each entry its own name")
        .subject = job.schedule().normalised();
}

fn check_settings(inventory: &Inventory, findings: &mut Findings) {
    for setting in &inventory.lost_settings {
        if let Loss::Replaced { by } = &setting.loss {
            findings
                .report(
                    Severity::Error,
                    Some(by),
                    "this replaces the whole schedule, so the earlier entries never run".into(),
                )
                .related(&setting.place, "these are lost")
                .help(format!("add to it with `{}.update(...)`", setting.name));
        }
    }
}
