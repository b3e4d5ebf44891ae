//! Wording, repairs and worked examples. `tests/oracle.rs` checks the run times against the libraries.

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

use super::Dialect::{self, Airflow, Apscheduler, Celery, Huey, Kailash};
use super::FaultKind::{Empty, IgnoredText, Invalid, LineAsField, NumericWeekday, Unmodelled, WeekdaySeven};
use super::Field::{Day, Hour, Minute, Weekday};
use super::*;

fn read(dialect: Dialect, line: &str) -> Cron {
    Grammar::newest(dialect).read_line(line).unwrap()
}

fn moment(text: &str) -> Timestamp {
    text.parse().unwrap()
}

#[test]
fn describes_schedules() {
    for (dialect, line, description, frequency) in [
        (Celery, "*/15 * * * *", "every 15 minutes", "96 a day"),
        (Celery, "* 3 * * *", "every minute from 03:00 to 03:59", "60 a day"),
        (Celery, "* * * * mon", "every minute on Mondays", "1,440 a week"),
        (Celery, "0 0 * * 1", "at 00:00 every Monday", "1 a week"),
        (Celery, "*/45 * * * *", "at :00 and :45 of every hour", "48 a day"),
        (Celery, "*/15 22-2 * * *", "every 15 minutes from 22:00 to 02:45", "20 a day"),
        (Celery, "0 9-17 * * 1-5", "every hour from 09:00 to 17:00, Monday to Friday", "45 a week"),
        (Celery, "0 9 1-7 * mon", "at 09:00 on the first Monday of each month", "1 a month"),
        (
            Celery,
            "0 9 2-31 * mon",
            "at 09:00 every Monday, except on the 1st of the month",
            "about 50 a year",
        ),
        (Celery, "0 0 1 */3 *", "at 00:00 on the 1st of January, April, July and October", "4 a year"),
        (
            Celery,
            "0 0 13 * fri",
            "at 00:00 on the 13th of each month, but only if that is a Friday",
            "about 2 a year",
        ),
        (Airflow, "0 0 1 * 1", "at 00:00 on the 1st of each month and every Monday", "about 62 a year"),
        (Airflow, "0 0 29 2 *", "at 00:00 on the 29th of February", "about 1 every 4 years"),
        (Airflow, "0 0 30 2 *", "never", "never"),
        (Airflow, "0 0 * * L5", "at 00:00 on the last Friday of each month", "1 a month"),
        (Airflow, "* * * * * */10", "every 10 seconds", "8,640 a day"),
    ] {
        let cron = read(dialect, line);
        assert_eq!((cron.describe().as_str(), cron.frequency().as_str()), (description, frequency));
    }
}

#[test]
fn describes_intervals() {
    for (minutes, description, frequency) in [
        (7, "every 7 minutes", "about 206 a day"),
        (90, "every 90 minutes", "16 a day"),
        (330, "every 5 hours and 30 minutes", "about 4 a day"),
        (1440, "every day", "1 a day"),
        (3 * 1440, "every 3 days", "about 122 a year"),
        (7 * 1440, "every 7 days", "1 a week"),
    ] {
        let every = SignedDuration::from_mins(minutes);
        assert_eq!(
            (describe_interval(every).as_str(), interval_frequency(every).as_str()),
            (description, frequency)
        );
    }
}

#[test]
fn names_a_fields_fault_and_its_repair() {
    let numbers = |numbers: &[i64]| Input::Collection(numbers.iter().copied().map(Input::Number).collect());
    for (dialect, field, input, kind, cause, repair) in [
        (Celery, Hour, Input::Number(24), Invalid, "midnight is 0", Some("0")),
        (Celery, Hour, "1–5".into(), Invalid, "en dash", Some("1-5")),
        (Celery, Hour, "1, 5-7".into(), Invalid, "space after a comma", Some("1,5-7")),
        (Celery, Hour, Input::Collection(vec!["1".into()]), Invalid, "strings", Some("1")),
        (Celery, Hour, numbers(&[]), Empty, "no values", None),
        (Celery, Hour, "mon".into(), IgnoredText, "names a day of week", None),
        (Celery, Minute, "0/15".into(), Invalid, "a step needs", Some("*/15")),
        (Celery, Minute, "*/1.5".into(), IgnoredText, "only `*/1`", None),
        (Celery, Minute, "*/30 0 * * *".into(), LineAsField, "whole cron line", None),
        (Celery, Day, "L".into(), Invalid, "Quartz", None),
        (Celery, Weekday, "0-7".into(), WeekdaySeven, "Sunday is 0", Some("*")),
        (Celery, Weekday, "5-7".into(), WeekdaySeven, "Sunday is 0", Some("0,5,6")),
        (Celery, Weekday, numbers(&[6, 7]), WeekdaySeven, "Sunday is 0", Some("0,6")),
        (Celery, Weekday, "7,8".into(), Invalid, "8 is out of range", None),
        (Celery, Weekday, "mon–fri".into(), IgnoredText, "en dash", Some("mon-fri")),
        (Celery, Weekday, "mon wed fri".into(), IgnoredText, "no spaces", Some("mon,wed,fri")),
        (Airflow, Hour, "9-9".into(), IgnoredText, "every hour", Some("9")),
        (Airflow, Day, "15W".into(), Unmodelled, "nearest working day", None),
        (Apscheduler, Weekday, "6,7".into(), WeekdaySeven, "`sun`", Some("sat,sun")),
        (Kailash, Weekday, "1-5".into(), NumericWeekday, "`tue-sat`", Some("mon-fri")),
        (Huey, Hour, "1, 2".into(), IgnoredText, "dropped", Some("1,2")),
    ] {
        let fault = Grammar::newest(dialect).read(field, &input).faults.into_iter().exactly_one().unwrap();
        assert_eq!((fault.kind, fault.repair.as_deref()), (kind, repair), "{input:?}");
        assert!(fault.message.contains(cause), "{}", fault.message);
    }
}

#[test]
fn spares_what_is_read_as_meant() {
    let celery = ["monday", "tues", "thurs", "Fridays", "*/7", "mon-sun", "1, 2"].map(|text| (Celery, text));
    for (dialect, text) in celery.into_iter().chain([(Airflow, "0-7"), (Apscheduler, "0-6"), (Huey, "7")]) {
        assert_eq!(Grammar::newest(dialect).read(Weekday, &text.into()).faults, [], "{text}");
    }
}

#[test]
fn repairs_lines() {
    for (dialect, line, repair) in [
        (Celery, "0  0 * * *", "0 0 * * *"),
        (Celery, "0 0 * * 7", "0 0 * * 0"),
        (Celery, "0 0 * * 1, 2", "0 0 * * 1,2"),
        (Kailash, "@weekly", "0 0 * * sun"),
        (Airflow, "daily", "@daily"),
        (Airflow, "0 0 12 * * ?", "0 12 * * *"),
        (Dialect::Cron, "“0 0 * * *”", "0 0 * * *"),
    ] {
        assert_eq!(Grammar::newest(dialect).read_line(line).unwrap_err().repair.as_deref(), Some(repair));
    }
}

#[test]
fn warns_of_seconds_written_first() {
    let repair = |line| Grammar::newest(Airflow).split(line).unwrap().warning.map(|fault| fault.repair);
    assert_eq!(repair("0 0 12 * * *"), Some(Some("0 12 * * *".to_owned())));
    for line in ["0 0 12 * * 30", "* * * * * */10", "* * * * * *"] {
        assert_eq!(repair(line), None, "{line}");
    }
}

#[test]
fn cron_takes_a_command() {
    for line in ["0 0 * * *  /bin/backup --all ", "@daily /bin/backup --all"] {
        let command = cut_command(line).1.map(str::to_owned);
        assert_eq!(command.as_deref(), Some("/bin/backup --all"));
    }
}

#[test]
fn translates() {
    let write = |from, line, to| Grammar::newest(to).write(&read(from, line));
    assert_eq!(
        write(Dialect::Cron, "0 0 1 * 1", Celery).expressions,
        [
            "crontab(minute=0, hour=0, day_of_month=1)",
            "crontab(minute=0, hour=0, day_of_week='mon', day_of_month='2-31')"
        ]
    );
    assert_eq!(write(Celery, "0 9 15 * 1", Kailash).expressions, ["0 9 15 * mon"]);
    assert_eq!(write(Celery, "0 0 1-7 * mon", Airflow).expressions, ["0 0 * * 1#1"]);
    assert_eq!(
        write(Airflow, "0 9 * * L5", Apscheduler).expressions,
        ["CronTrigger(minute=0, hour=9, day='last fri')"]
    );
    let first_monday = write(Celery, "0 0 1-7 * mon", Dialect::Cron);
    assert!(
        !first_monday.exact && first_monday.notes[0].contains(r#"0 0 1-7 * * [ "$(date +\%w)" = 1 ] &&"#)
    );
}

#[test]
fn finds_the_times_that_clock_changes_move() {
    let new_york = zone("America/New_York").unwrap();
    let window = |dialect, line| {
        let windows = read(dialect, line).dst_windows(
            moment("2027-01-01T00:00Z"),
            &new_york,
            Grammar::newest(dialect).dst(),
        );
        let runs = |window: &DstWindow| window.runs.iter().map(|run| run.strftime("%H:%M %Z")).join(", ");
        windows
            .iter()
            .map(|window| format!("{} {}: {}", window.time, window.skipped, runs(window)))
            .join("; ")
    };
    assert_eq!(window(Celery, "30 2 * * *"), "2027-03-14T02:30:00 true: 03:30 EDT");
    assert_eq!(window(Dialect::Cron, "30 2 * * *"), "2027-03-14T02:30:00 true: 03:00 EDT");
    assert_eq!(window(Huey, "30 2 * * *"), "2027-03-14T02:30:00 true: ");
    assert_eq!(window(Airflow, "30 1 * * *"), "2027-11-07T01:30:00 false: 01:30 EST");
    assert_eq!(window(Huey, "30 1 * * *"), "2027-11-07T01:30:00 false: 01:30 EDT, 01:30 EST");
    assert_eq!(window(Celery, "30 2 * * mon"), "");
}

#[test]
fn a_run_that_a_change_delayed_is_still_owed() {
    let (new_york, policy) = (zone("America/New_York").unwrap(), Grammar::newest(Celery).dst());
    let next =
        read(Celery, "30 2 * * *").runs_after(moment("2027-03-14T03:10-04:00"), &new_york, policy).next();
    assert_eq!(next.unwrap().timestamp(), moment("2027-03-14T03:30-04:00"));
}

#[test]
fn counts_a_long_backlog_and_survives_the_ends_of_time() {
    let (start, now) = (moment("2015-01-01T00:00Z"), moment("2027-01-01T00:00Z"));
    let every_minute = Timetable {
        cadence: Cadence::Cron(Cron::every_minute()),
        data_interval: true,
        start: Some(start),
        end: None,
        catchup: true,
        zone: zone("America/New_York").unwrap(),
        version: Airflow.newest(),
    };
    assert_eq!(every_minute.backlog(now).cast_signed(), now.duration_since(start).as_mins());

    let cadences =
        [every_minute.cadence, Cadence::Every(SignedDuration::MAX), Cadence::Every(SignedDuration::ZERO)];
    for (cadence, catchup) in cadences.into_iter().cartesian_product([true, false]) {
        let timetable = Timetable { cadence, catchup, start: Some(Timestamp::MAX), ..every_minute.clone() };
        assert_eq!((timetable.backlog(Timestamp::MIN), timetable.upcoming(Timestamp::MAX).count()), (0, 0));
    }
}

#[test]
fn looks_up_zones_by_exact_name() {
    let near = |name: &str| Err(ZoneFault::Unknown { near: Some(name.to_owned()) });
    assert!(zone("UTC").is_ok() && zone("US/Eastern").is_ok());
    assert_eq!(zone("utc"), Err(ZoneFault::WrongCase("UTC".to_owned())));
    assert_eq!(zone("PST"), near("America/Los_Angeles"));
    assert_eq!(zone("UTC+3"), near("Etc/GMT-3"));
    assert_eq!(zone("America/NewYork"), near("America/New_York"));
    assert_eq!(zone("Etc/Unknown"), Err(ZoneFault::Unknown { near: None }));
}
