use super::faults::consequence;
use crate::model::{Refusal, Refused, Safety, Schedule, Severity};
use crate::rules::{Check, Findings, Rule, rewrite};
use crate::schedule::{Dialect, Field};
use crate::source::excerpt;
use crate::spelling::nearest;

pub const RULE: Rule = Rule {
    name: "unknown-argument",
    summary: "An argument that the call does not take.",
    manual: include_str!("unknown_argument.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

fn check(schedule: &Schedule, findings: &mut Findings) {
    let library = schedule.library.dialect.title();
    for refused in &schedule.refused {
        let name = excerpt(&refused.name);
        let cause = match &refused.why {
            Refusal::Unknown { .. } => format!("there is no argument `{name}`"),
            Refusal::Repeated => format!("`{name}` repeats an argument that is already given"),
            Refusal::Surplus => format!("`{name}` is one positional argument too many"),
            Refusal::AddedIn(version) => {
                format!("`{name}` needs {library} {version}, and the project has {}", schedule.library.newest)
            }
            Refusal::RemovedIn(version) => format!("`{name}` was removed in {library} {}", version.major),
        };
        let message = format!("{}: {cause}", consequence(schedule, findings));
        let finding = findings.report(Severity::Error, Some(&refused.place), message);
        match (meant(schedule, refused), schedule.library.dialect, refused.name.as_str()) {
            (Some(meant), ..) if refused.place.text() == refused.name => finding.fix(rewrite::replace(
                format!("to pass it as `{meant}`"),
                Safety::Unsafe,
                &refused.place,
                meant,
            )),
            (Some(meant), ..) => finding.help(format!("write `{meant}`")),
            (_, Dialect::Celery, "timezone" | "tz") => {
                finding.help("a crontab runs in the app's `timezone` setting")
            }
            (_, Dialect::Airflow, "timezone") => finding.help("a DAG takes its zone from its `start_date`"),
            (_, Dialect::Celery | Dialect::Huey, "second" | "seconds") => {
                finding.help("a crontab cannot go below a minute; use an interval")
            }
            _ => finding,
        };
    }
}

fn meant(schedule: &Schedule, refused: &Refused) -> Option<&'static str> {
    let (keywords, text) = match &refused.why {
        Refusal::RemovedIn(_) => return Some("schedule"),
        Refusal::Unknown { keywords, text } => (keywords, text.as_deref().unwrap_or_default()),
        _ => return None,
    };
    let Some(fields) = &schedule.fields else { return nearest(&refused.name, keywords.iter().copied()) };
    let dialect = schedule.library.dialect;
    let keyword = match refused.name.as_str() {
        "day" | "days" if text.starts_with(char::is_alphabetic) => dialect.keyword(Field::Weekday),
        "min" => dialect.keyword(Field::Minute),
        "day" | "days" | "dom" | "day_of_month" => dialect.keyword(Field::Day),
        "month" | "months" | "month_of_year" => dialect.keyword(Field::Month),
        "weekday" | "weekdays" | "dow" => dialect.keyword(Field::Weekday),
        other => nearest(other, keywords.iter().copied()),
    };
    keyword.filter(|_| fields.given().all(|(field, _)| dialect.keyword(field) != keyword))
}
