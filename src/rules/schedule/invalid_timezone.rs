use crate::model::{Inventory, Safety, Severity};
use crate::rules::{Check, Findings, Rule, rewrite};
use crate::schedule::{self, Dialect, Version, ZoneFault};
use crate::source::excerpt;

pub const RULE: Rule = Rule {
    name: "invalid-timezone",
    summary: "A time zone that does not exist.",
    manual: include_str!("invalid_timezone.md"),
    on_by_default: true,
    checks: &[Check::File(check)],
};

/// Celery looked zones up through pytz before this, which forgives letter case.
const EXACT_CASE: Version = Version::new(5, 3);

fn check(inventory: &Inventory, findings: &mut Findings) {
    for zone in &inventory.zone_names {
        let Some((name, Err(fault))) = zone.written.text().map(|name| (excerpt(name), schedule::zone(name)))
        else {
            continue;
        };
        let is_celery = zone.library.dialect == Dialect::Celery;
        let effect = if is_celery { "beat crashes at start" } else { "this raises an error" };
        let finding = match fault {
            ZoneFault::WrongCase(right)
                if is_celery && (zone.library.oldest >= EXACT_CASE || zone.job.is_some()) =>
            {
                findings
                    .report_value(
                        Severity::Error,
                        &zone.written,
                        format!("{effect}: `{name}` has the wrong letter case"),
                    )
                    .fix(rewrite::replace_value(
                        format!("to name it `{right}`"),
                        Safety::Unsafe,
                        &zone.written,
                        &right,
                    ))
            }
            ZoneFault::WrongCase(_) => continue,
            ZoneFault::Unknown { near } => findings
                .report_value(
                    Severity::Error,
                    &zone.written,
                    format!("{effect}: there is no time zone `{name}`"),
                )
                .help(near.map_or("use an IANA name, such as `America/Los_Angeles`".into(), |near| {
                    format!("did you mean `{near}`?")
                })),
        };
        (finding.job, finding.subject) = (zone.job.clone(), name);
    }
}
