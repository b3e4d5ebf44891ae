use crate::accepted::Unused;
use crate::model::{Finding, Severity};
use crate::rules::{RULES, Rule};
use crate::spelling::nearest;

pub const RULE: Rule = Rule {
    name: "unused-suppression",
    summary: "An ignore comment that hides nothing.",
    manual: include_str!("unused_suppression.md"),
    on_by_default: true,
    // It judges what the other rules found, so the engine calls `finding` afterwards.
    checks: &[],
};

pub fn finding(unused: Unused) -> Finding {
    let name = unused.place.text().to_owned();
    let mut finding = Finding::new(RULE.name, Severity::Warning, Some(unused.place), unused.message);
    if let Some(near) = nearest(&name, RULES.iter().map(|rule| rule.name)).filter(|near| *near != name) {
        finding.help(format!("did you mean `{near}`?"));
    }
    Finding { subject: name, ..finding }
}
