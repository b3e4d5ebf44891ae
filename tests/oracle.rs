//! Compares `schedule` with the tables that the real libraries wrote.
//!
//! `tests/live/oracle/table.py` describes the rows, and `tests/live/oracle/refresh` rewrites them.

use cronlint::schedule::{
    Cadence, Cron, Dialect, FaultKind, Field, Grammar, Input, Timetable, Version, zone,
};
use itertools::Itertools;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde_json::{Value, json};

/// Why a schedule has no run times here.
enum Unread {
    Refused,
    Unmodelled,
}

/// Checks every row of a table. `answer` gives the row as cronlint would write it, or `None` if it cannot know.
fn compare(name: &str, answer: fn(Grammar, &Value) -> Option<Value>) {
    let (dialect, major, minor, _) = name.split(['-', '.']).collect_tuple().unwrap();
    let version = Version::new(major.parse().unwrap(), minor.parse().unwrap());
    let grammar = Grammar { dialect: dialect.parse().unwrap(), version };
    let table =
        std::fs::read_to_string(format!("{}/fixtures/oracle/{name}.jsonl", env!("CARGO_MANIFEST_DIR")));
    let rows = table.unwrap().lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect_vec();
    let answered = rows.iter().filter_map(|row| Some((row, answer(grammar, row)?))).collect_vec();
    assert!(answered.len() > 1000 && answered.len() * 100 > rows.len() * 95, "too few rows are modelled");
    let wrong = answered.iter().filter(|(row, ours)| *row != ours).collect_vec();
    let shown =
        wrong.iter().take(15).map(|(row, ours)| format!(" library: {row}\ncronlint: {ours}")).join("\n");
    assert!(wrong.is_empty(), "{} of {} rows differ:\n{shown}", wrong.len(), rows.len());
}

fn input(value: &Value) -> Input {
    match value {
        Value::String(text) => Input::Text(text.clone()),
        Value::Array(items) => Input::Collection(items.iter().map(input).collect()),
        Value::Null => Input::Other("None"),
        number => number.as_i64().map_or(Input::Other("float"), Input::Number),
    }
}

fn read(grammar: Grammar, schedule: &Value) -> Result<Cron, Unread> {
    let unread = |kind| if kind == FaultKind::Unmodelled { Unread::Unmodelled } else { Unread::Refused };
    let argument = |field: Field| match schedule {
        Value::Array(fields) => fields.get(Field::CRON.iter().position(|&other| other == field)?),
        keywords => keywords.get(grammar.dialect.keyword(field)?).filter(|value| !value.is_null()),
    };
    let cron = if let Some(line) = schedule.as_str() {
        grammar.read_line(line).map_err(|fault| unread(fault.kind))?
    } else {
        let given = Field::ALL.into_iter().filter(|&field| argument(field).is_some()).collect_vec();
        let inputs =
            Field::ALL.map(|field| argument(field).map_or_else(|| grammar.omitted(field, &given), input));
        let readings = Field::ALL.map(|field| grammar.read(field, &inputs[field as usize]));
        let refusal = readings.iter().find(|reading| reading.values.is_none());
        grammar.combine(&readings).ok_or_else(|| unread(refusal.unwrap().faults[0].kind))?
    };
    // cronsim refuses 30 February, where cron itself waits for ever.
    let refuses = grammar.refuses_impossible_dates() || grammar.dialect == Dialect::Cron;
    let dates_alone = cron.with(Field::Weekday, Field::Weekday.all());
    if refuses && !cron.has_special_days() && dates_alone.never_runs() {
        Err(Unread::Refused)
    } else {
        Ok(cron)
    }
}

fn answer(grammar: Grammar, row: &Value, then: impl Fn(Cron) -> Value) -> Option<Value> {
    match read(grammar, &row[0]) {
        Ok(cron) => Some(then(cron)),
        Err(Unread::Refused) => Some(json!([row[0], null])),
        Err(Unread::Unmodelled) => None,
    }
}

fn fields(grammar: Grammar, row: &Value) -> Option<Value> {
    answer(grammar, row, |cron| {
        let mask = |field| match cron.restricts(field) {
            true => format!("{:x}", cron.values(field).iter().map(|value| 1_u64 << value).sum::<u64>()),
            false => "*".to_owned(),
        };
        json!([row[0], Field::CRON.map(mask).join(" ")])
    })
}

fn moment(seconds: &Value) -> Option<Timestamp> {
    Timestamp::from_second(seconds.as_i64()?).ok()
}

fn zone_and_start(row: &Value) -> Option<(TimeZone, Timestamp)> {
    Some((zone(row[1].as_str()?).unwrap(), moment(&row[2])?))
}

fn waits(start: Timestamp, runs: impl Iterator<Item = ZonedDateTime>, count: usize) -> Vec<i64> {
    let moments = [start].into_iter().chain(runs.take(count).map(|run| run.timestamp()));
    moments.tuple_windows().map(|(earlier, later)| later.duration_since(earlier).as_secs()).collect()
}

fn runs(grammar: Grammar, row: &Value) -> Option<Value> {
    answer(grammar, row, |cron| {
        let Some((zone, start)) = zone_and_start(row) else { return json!([row[0], "valid"]) };
        let count = row[3].as_array().unwrap().len().max(1);
        json!([row[0], row[1], row[2], waits(start, cron.runs_after(start, &zone, grammar.dst()), count)])
    })
}

fn timetables(grammar: Grammar, row: &Value) -> Option<Value> {
    let (settings, (zone, now)) = (&row[0], zone_and_start(row).unwrap());
    let timetable = Timetable {
        cadence: match settings[0].as_i64() {
            Some(seconds) => Cadence::Every(SignedDuration::from_secs(seconds)),
            None => Cadence::Cron(grammar.read_line(settings[0].as_str().unwrap()).unwrap()),
        },
        data_interval: settings[1] == true,
        catchup: settings[2] == true,
        start: moment(&settings[3]),
        end: moment(&settings[4]),
        zone,
        version: grammar.version,
    };
    let (first, upcoming) = (waits(now, timetable.runs(now), 3), waits(now, timetable.upcoming(now), 6));
    Some(json!([settings, row[1], row[2], first, timetable.backlog(now), upcoming]))
}

#[test]
fn celery_fields() {
    compare("celery-5.7-fields", fields);
}

#[test]
fn older_celery_fields() {
    compare("celery-5.4-fields", fields);
}

#[test]
fn celery_runs() {
    compare("celery-5.7-runs", runs);
}

#[test]
fn older_celery_runs() {
    compare("celery-5.4-runs", runs);
}

#[test]
fn cronsim_runs() {
    compare("cron-3.0-runs", runs);
}

#[test]
fn croniter_runs() {
    compare("airflow-3.4-runs", runs);
}

#[test]
fn apscheduler_runs() {
    compare("apscheduler-3.11-runs", runs);
}

#[test]
fn huey_fields() {
    compare("huey-3.6-fields", fields);
}

#[test]
fn huey_runs() {
    compare("huey-3.6-runs", runs);
}

#[test]
fn airflow_2_timetables() {
    compare("airflow-2.11-timetables", timetables);
}

#[test]
fn airflow_3_timetables() {
    compare("airflow-3.4-timetables", timetables);
}
