use crate::model::{Inventory, Problem, Severity};
use crate::rules::{Check, Findings, Rule};

pub const RULE: Rule = Rule {
    name: "syntax-error",
    summary: "A file that mentions a scheduler does not parse.",
    manual: include_str!("syntax_error.md"),
    on_by_default: true,
    checks: &[Check::File(check)],
};

fn check(inventory: &Inventory, findings: &mut Findings) {
    if let Some(Problem::Syntax { place, message }) = &inventory.problem {
        findings
            .report(Severity::Warning, Some(place), format!("this file does not parse: {message}"))
            .help("what did parse is still checked, and nothing in the file is fixed");
    }
}
