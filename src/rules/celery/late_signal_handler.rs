use crate::model::{Inventory, Safety, Severity};
use crate::rules::{Check, Findings, Rule, rewrite};

pub const RULE: Rule = Rule {
    name: "late-signal-handler",
    summary: "An `on_after_configure` handler is connected after the signal was sent.",
    manual: include_str!("late_signal_handler.md"),
    on_by_default: true,
    checks: &[Check::File(check)],
};

fn check(inventory: &Inventory, findings: &mut Findings) {
    for handler in &inventory.late_handlers {
        let message = "the jobs that this handler adds never run: Celery loads its module after `on_after_configure` has been sent";
        findings
            .report(Severity::Error, Some(&handler.place), message.into())
            .related(&handler.loaded_by, "the module is loaded through this")
            .fix(rewrite::replace(
                "to add them once the tasks are loaded",
                Safety::Unsafe,
                &handler.place,
                "on_after_finalize",
            ));
    }
}
