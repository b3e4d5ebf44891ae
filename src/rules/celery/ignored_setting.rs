use crate::model::{Fix, Inventory, Loss, Safety, Severity};
use crate::rules::{Check, Findings, Rule, rewrite};

pub const RULE: Rule = Rule {
    name: "ignored-setting",
    summary: "A schedule under a name that the app never reads.",
    manual: include_str!("ignored_setting.md"),
    on_by_default: true,
    checks: &[Check::File(check)],
};

fn check(inventory: &Inventory, findings: &mut Findings) {
    for setting in &inventory.lost_settings {
        let (name, place) = (&setting.name, &setting.place);
        let rename = |to: &str| {
            rewrite::replace(format!("to set `{to}`"), Safety::Unsafe, place, place.text().replace(name, to))
        };
        let (cause, fix, related) = match &setting.loss {
            Loss::Unread { instead, app, can_rename } => (
                format!("the app reads `{instead}`, not `{name}`"),
                Some(if *can_rename {
                    rename(instead)
                } else {
                    Fix::new(format!("move them to `{instead}`"), Safety::Manual, Vec::new())
                }),
                Some((app, "the app is configured here")),
            ),
            Loss::BesideConf => (
                "the schedule belongs on the app's `conf`".to_owned(),
                Some(rename("conf.beat_schedule")),
                None,
            ),
            Loss::Outranked { by } => (
                "the settings and `app.conf` both give a schedule, and Celery does not merge them".to_owned(),
                None,
                Some((by, "this one wins")),
            ),
            Loss::Tuple(_) | Loss::Replaced { .. } => continue,
        };
        let finding = findings
            .report(Severity::Error, Some(place), format!("none of these entries runs: {cause}"))
            .fix(fix);
        related
            .filter(|(other, _)| *other != place)
            .inspect(|(other, text)| _ = finding.related(other, *text));
    }
}
