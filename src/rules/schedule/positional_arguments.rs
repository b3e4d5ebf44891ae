use super::faults::{self, to_run};
use crate::model::{Fields, Fix, Given, Passed, Safety, Schedule, Severity, Slot};
use crate::rules::{Check, Findings, Rule, rewrite};
use crate::schedule::{Cron, Dialect, FaultKind, Field};

pub const RULE: Rule = Rule {
    name: "positional-arguments",
    summary: "Celery's positional order is not cron's: the third argument is the weekday.",
    manual: include_str!("positional_arguments.md"),
    on_by_default: true,
    checks: &[Check::Schedule(check)],
};

/// The field that cron has where Celery has `field`.
fn in_cron_order(field: Field) -> Field {
    match field {
        Field::Weekday => Field::Day,
        Field::Day => Field::Month,
        Field::Month => Field::Weekday,
        time => time,
    }
}

fn is_late(slot: &Slot) -> bool {
    slot.given.as_ref().is_some_and(|given| matches!(given.passed, Passed::Position { index: 2.., .. }))
}

/// The first argument that may stand in the wrong position.
pub(super) fn first_suspect(schedule: &Schedule) -> Option<&Slot> {
    let fields = schedule.fields.as_ref().filter(|_| schedule.library.dialect == Dialect::Celery)?;
    [Field::Weekday, Field::Day, Field::Month]
        .into_iter()
        .map(|field| &fields[field])
        .filter(|slot| is_late(slot))
        .find(|slot| {
            slot.given.as_ref().is_some_and(|given| {
                let is_constant =
                    given.written.defined_at.as_ref().is_some_and(|it| !it.text().ends_with(')'))
                        && given.written.default_of.is_none();
                given.written.text() != Some("*") && (is_constant || named_for(given) != Some(slot.field))
            })
        })
}

/// Whether this rule speaks for whatever is wrong with `slot`'s value.
pub(super) fn covers(schedule: &Schedule, slot: &Slot) -> bool {
    is_late(slot) && first_suspect(schedule).is_some()
}

/// The field that an argument's name, or its index into a split cron line, says it holds.
fn named_for(given: &Given) -> Option<Field> {
    let text = given.written.place.as_ref().filter(|_| !given.written.is_literal)?.text().to_lowercase();
    if let Some(index) = text.strip_suffix(']').and_then(|it| it.rsplit_once('[')?.1.parse::<usize>().ok()) {
        return Field::CRON.get(index).copied();
    }
    let name = text.rsplit(['.', '[', '(']).next()?;
    let words: Vec<_> = name.split(|it: char| !it.is_alphabetic()).collect();
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.strip_suffix('s').unwrap_or(word)));
    match () {
        () if name.contains("week") || has(&["dow", "dw", "wday"]) => Some(Field::Weekday),
        () if has(&["day", "dom", "dm", "mday", "date", "dayofmonth", "monthday"]) => Some(Field::Day),
        () if name.contains("month") || has(&["moy", "my", "mon"]) => Some(Field::Month),
        () => None,
    }
}

fn check(schedule: &Schedule, findings: &mut Findings) {
    let (Some(suspect), Some(fields)) = (first_suspect(schedule), &schedule.fields) else { return };
    let late = || fields.slots().filter(|slot| is_late(slot));
    let moved = |to: &dyn Fn(Field) -> Field| {
        let to = |field| if is_late(&fields[field]) { to(field) } else { field };
        let targets: Vec<_> = fields.given().map(|(field, _)| to(field)).collect();
        let moved = fields.given().map(|(field, given)| (to(field), given.clone()));
        itertools::Itertools::all_unique(&mut targets.iter())
            .then(|| Fields::new(fields.grammar, moved, fields.is_open))
    };
    let name = |title: &str, safety, to: &dyn Fn(Field) -> Field| {
        rewrite::name_arguments(schedule, title, safety, |field| {
            if is_late(&fields[field]) { to(field) } else { field }
        })
    };
    let is_known = late().all(|slot| slot.reading.is_some());
    // Cron takes 7 for Sunday, so that does not count against its reading.
    let is_sound = |slot: &Slot| slot.faults().iter().all(|fault| fault.kind == FaultKind::WeekdaySeven);
    let as_cron = moved(&in_cron_order)
        .filter(|it| is_known && it.slots().all(|slot| !is_late(slot) || is_sound(slot)));
    let cron_times = as_cron.as_ref().and_then(with_sunday_as_zero);
    let cron_fix = |safety| as_cron.as_ref().and_then(|_| name(&to_run(cron_times), safety, &in_cron_order));
    let keyword = |field| Dialect::Celery.keyword(field).unwrap_or_default();
    let label = |field| {
        format!("Celery reads this as {}; cron has the {} here", keyword(field), in_cron_order(field).noun())
    };

    if let Some((slot, fault)) = late().find_map(|slot| Some((slot, slot.refusal()?))) {
        let message = format!("{}: {}", faults::consequence(schedule, findings), fault.message);
        let finding =
            faults::report_slot(findings, Severity::Error, schedule, slot, message).label(label(slot.field));
        if let (FaultKind::WeekdaySeven, Some(sunday)) = (fault.kind, &fault.repair) {
            finding.fix(faults::set_fields(schedule, Safety::Manual, &[(Field::Weekday, sunday.clone())]));
            finding.fix(cron_fix(Safety::Manual));
        } else {
            finding.fix(cron_fix(Safety::Unsafe));
        }
        return;
    }

    let runs = schedule
        .cron()
        .map(|cron| (format!("this runs {}", cron.describe()), findings.next_runs(schedule, cron)));
    let (message, next_runs) = runs.unzip();
    let message = message.unwrap_or_else(|| {
        "Celery takes the weekday third, then the day of the month, then the month".into()
    });
    let finding = faults::report_slot(findings, Severity::Warning, schedule, suspect, message)
        .label(label(suspect.field));
    let by_name = |field: Field| fields[field].given.as_ref().and_then(named_for).unwrap_or(field);
    if late().any(|slot| by_name(slot.field) != slot.field) {
        let title = "to pass each variable as the field that it is named for";
        finding.fix(moved(&by_name).and_then(|_| name(title, Safety::Unsafe, &by_name)));
        return;
    }
    let differs = as_cron.as_ref().is_some_and(|as_cron| as_cron.values() != fields.values());
    let keep = name("to keep Celery's reading", Safety::Safe, &|field| field);
    if !differs {
        finding.fix(keep);
        return;
    }
    let readings = schedule.cron().zip(cron_times.as_ref()).map_or_else(
        || "Celery reads the third argument as the weekday, and cron as the day of the month".to_owned(),
        |(celery, cron)| {
            format!("it runs {}; read in cron's order it would run {}", celery.describe(), cron.describe())
        },
    );
    finding.fix(keep.map(|fix| Fix { caveat: Some(readings), ..fix })).fix(cron_fix(Safety::Unsafe));
    next_runs.inspect(|runs| _ = finding.help(runs));
}

fn with_sunday_as_zero(fields: &Fields) -> Option<Cron> {
    let sunday = fields[Field::Weekday].refusal().and_then(|fault| fault.repair.clone());
    fields.with(&Vec::from_iter(sunday.map(|text| (Field::Weekday, text)))).cron()
}
