use crate::model::{Fix, Inventory, Job, Key, KeyValue, Loss, Safety, Scheduler, Severity, Written};
use crate::rules::{Check, Findings, Rule, rewrite};
use crate::schedule::{Dialect, Grammar};
use crate::source::{Place, Span, excerpt};
use crate::spelling::nearest;

pub const RULE: Rule = Rule {
    name: "malformed-entry",
    summary: "An entry that beat cannot load as it is written.",
    manual: include_str!("malformed_entry.md"),
    on_by_default: true,
    checks: &[Check::File(check_settings), Check::Job(check_entry), Check::Job(check_row)],
};

const COMMON_KEYS: &[&str] =
    &["task", "schedule", "args", "kwargs", "options", "relative", "last_run_at", "total_run_count"];
const DEFAULT_KEYS: &[&str] = &["name", "app"];
const REDBEAT_KEYS: &[&str] = &["name", "app", "enabled"];
const DATABASE_KEYS: &[&str] = &[
    "enabled",
    "one_off",
    "description",
    "start_time",
    "expires",
    "expire_seconds",
    "queue",
    "exchange",
    "routing_key",
    "priority",
    "headers",
];

fn check_settings(inventory: &Inventory, findings: &mut Findings) {
    for setting in &inventory.lost_settings {
        if let Loss::Tuple(tuple) = &setting.loss {
            stray_comma(findings, tuple, "beat crashes at start", "the schedule");
        }
    }
}

fn check_row(job: &Job, findings: &mut Findings) {
    for fault in job.row_faults() {
        let severity = if fault.effect.stops_the_task() { Severity::Error } else { Severity::Warning };
        findings.report(severity, None, fault.describe()).subject = fault.column.to_owned();
    }
}

fn check_entry(job: &Job, findings: &mut Findings) {
    let Some(entry) = job.entry() else { return };
    let (effect, own_keys) = match job.scheduler {
        Scheduler::Default => ("beat crashes at start", DEFAULT_KEYS),
        Scheduler::Redbeat => ("RedBeat skips this entry", REDBEAT_KEYS),
        Scheduler::Database => ("django-celery-beat skips this entry", DATABASE_KEYS),
        Scheduler::Unknown => ("beat cannot load this entry", DATABASE_KEYS),
    };
    if let Some(tuple) = &entry.tuple {
        stray_comma(findings, tuple, effect, "the entry");
    }
    let legal = || COMMON_KEYS.iter().chain(own_keys).copied();
    let mut misspelled = Vec::new();
    for key in &entry.keys {
        if legal().any(|name| name == key.name) {
            check_value(job, key, effect, findings);
            continue;
        }
        let unused = legal().filter(|name| entry.key(name).is_none());
        let near = unused
            .clone()
            .find(|name| name.strip_suffix('s') == Some(&key.name))
            .or_else(|| nearest(&key.name, unused));
        if near.is_some() || job.scheduler != Scheduler::Unknown && entry.in_beat_setting {
            let finding = findings.report(
                Severity::Error,
                Some(&key.place),
                format!("{effect}: there is no key `{}`", excerpt(&key.name)),
            );
            match near {
                Some(near) => finding.fix(rewrite::replace(
                    format!("to name it `{near}`"),
                    Safety::Unsafe,
                    &key.place,
                    key.place.text().replace(&key.name, near),
                )),
                None if matches!(key.name.as_str(), "queue" | "expires" | "priority" | "routing_key") => {
                    finding.help("it belongs inside `options`")
                }
                None => finding,
            };
            misspelled.extend(near);
        }
    }
    let is_missing = |name: &&str| {
        entry.in_beat_setting && !entry.is_open && entry.key(name).is_none() && !misspelled.contains(name)
    };
    if let Some(name) = ["schedule", "task"].into_iter().find(is_missing) {
        let effect = if name == "task" { "beat sends a message that no worker can run" } else { effect };
        findings
            .report(Severity::Error, Some(&entry.dict), format!("{effect}: the entry has no `{name}`"))
            .subject = name.to_owned();
    }
}

fn check_value(job: &Job, key: &Key, effect: &str, findings: &mut Findings) {
    let Some((written, place)) = key.written.as_deref().and_then(|it| Some((it, it.place.as_ref()?))) else {
        return;
    };
    let edit = |title: &str, text: String| {
        written.defined_at.is_none().then(|| rewrite::replace(title, Safety::Unsafe, place, text))
    };
    let (severity, message, fix) = match (key.name.as_str(), &key.value) {
        ("schedule" | "task", KeyValue::Plain("tuple")) if written.defined_at.is_none() => {
            return stray_comma(findings, place, effect, &format!("the {}", key.name));
        }
        ("schedule", KeyValue::Plain("str")) => (
            Severity::Error,
            format!("{effect}: a string is not a schedule"),
            as_schedule(job, written, place),
        ),
        ("schedule", KeyValue::Plain(kind @ ("tuple" | "list" | "set"))) => {
            (Severity::Error, format!("{effect}: a {kind} is not a schedule"), None)
        }
        ("schedule", KeyValue::Class) => {
            (Severity::Error, format!("{effect}: `{}` is not called", excerpt(place.text())), None)
        }
        ("task", KeyValue::Task) => {
            let fix = edit("to pass its name", format!("{}.name", place.text()));
            (Severity::Error, "this never runs: `task` takes the task's name, not the task".into(), fix)
        }
        ("task", KeyValue::Signature) => {
            (Severity::Error, "this never runs: `task` takes the task's name, not a signature".into(), None)
        }
        ("args", KeyValue::Plain("int" | "float")) => {
            (Severity::Error, format!("{effect}: `args` is a number, not a tuple"), as_tuple(written, place))
        }
        // One character splits into itself.
        ("args", KeyValue::Plain("str"))
            if written.text().is_some_and(|text| text.chars().count() > 1 && !text.starts_with('[')) =>
        {
            (
                Severity::Warning,
                "the task gets each character as an argument: `args` is a string, not a tuple".into(),
                as_tuple(written, place),
            )
        }
        _ => return,
    };
    findings.report_value(severity, written, message).fix(fix);
}

fn stray_comma(findings: &mut Findings, tuple: &Place, effect: &str, what: &str) {
    let comma = tuple
        .text()
        .trim_end_matches(')')
        .trim_end()
        .strip_suffix(',')
        .map(|before| tuple.span.range().start + before.len());
    let comma = comma.map(|offset| tuple.at(Span::new(offset, offset + 1)));
    let finding = findings.report(
        Severity::Error,
        Some(tuple),
        format!("{effect}: a stray comma makes a tuple of {what}"),
    );
    finding
        .fix(comma.map(|comma| rewrite::replace("to remove the comma", Safety::Unsafe, &comma, "")))
        .subject = what.to_owned();
}

fn as_tuple(written: &Written, place: &Place) -> Option<Fix> {
    let is_parenthesised = place.source.text[..place.span.range().start].trim_end().ends_with('(');
    let text = if is_parenthesised { format!("{},", place.text()) } else { format!("({},)", place.text()) };
    written.is_literal.then(|| rewrite::replace("to pass it as one argument", Safety::Unsafe, place, text))
}

fn as_schedule(job: &Job, written: &Written, place: &Place) -> Option<Fix> {
    let text = written.text()?;
    let (title, code, is_in_scope) = match text.parse::<u32>() {
        Ok(seconds) => (format!("to run every {seconds} seconds"), seconds.to_string(), true),
        Err(_) => {
            let cron = Grammar::newest(Dialect::Cron).read_line(text).ok()?;
            let [call] = job.library.writer().write(&cron).expressions.try_into().ok()?;
            let imports_crontab = place
                .source
                .text
                .lines()
                .take(500)
                .any(|line| line.trim_end() == "from celery.schedules import crontab");
            (format!("to run {}", cron.describe()), call, imports_crontab)
        }
    };
    Some(rewrite::replace(
        title,
        if written.is_literal && is_in_scope { Safety::Unsafe } else { Safety::Manual },
        place,
        code,
    ))
}
