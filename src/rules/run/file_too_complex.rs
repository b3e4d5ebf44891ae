use crate::model::{Inventory, Problem, Severity};
use crate::rules::{Check, Findings, Rule};

pub const RULE: Rule = Rule {
    name: "file-too-complex",
    summary: "A file is past a limit of size or nesting, and was not checked.",
    manual: include_str!("file_too_complex.md"),
    on_by_default: true,
    checks: &[Check::File(check)],
};

fn check(inventory: &Inventory, findings: &mut Findings) {
    if let Some(Problem::TooComplex { place, why }) = &inventory.problem {
        findings
            .report(Severity::Warning, Some(place), format!("this file was not checked: {why}"))
            .help("exclude it if it holds no schedule");
    }
}
