//! `cronlint explain`. Run times are those of cronsim and of the schedulers themselves.

mod common;

use common::{Project, Run};
use serde_json::{Value, json};

fn run(arguments: &[&str]) -> Run {
    Project::new(&[]).run(&[&["explain"], arguments].concat())
}

fn explain(text: &str, flags: &[&str]) -> Value {
    let from: &[&str] = if flags.contains(&"--from") { &[] } else { &["--from", "2027-01-02"] };
    run(&[&[text, "--output-format", "json"], from, flags].concat()).json()
}

/// Each finding's rule and the text that it points at.
fn marked(text: &str, flags: &[&str]) -> Vec<String> {
    let mark = |finding: &Value| {
        let [line, start, end] =
            ["line", "column", "end_column"].map(|key| finding[key].as_u64().unwrap() as usize - 1);
        let part: String = text.lines().nth(line).unwrap().chars().take(end).skip(start).collect();
        format!("{}: {part}", finding["rule"].as_str().unwrap())
    };
    explain(text, flags)["findings"].as_array().unwrap().iter().map(mark).collect()
}

#[test]
fn prints_a_line_and_a_call() {
    let shown = |text| run(&[text, "--tz", "Europe/Berlin", "--from", "2027-03-20", "--count", "3"]).stdout;
    insta::assert_snapshot!(
        ["0 9 1 * 1 /usr/bin/report", "crontab(0, 0, 1)", "0 25 * * *"].map(shown).join("\n")
    );
}

#[test]
fn each_dialect_reads_the_same_line_by_its_own_rules() {
    for (dialect, first) in [
        ("cron", "01-04"),
        ("airflow", "01-04"),
        ("celery", "02-01"),
        ("huey", "02-01"),
        ("apscheduler", "06-01"),
        ("kailash", "06-01"),
    ] {
        let found = explain("0 0 1 * 1 /usr/bin/report --all", &["--dialect", dialect]);
        assert_eq!(found["next_runs"][0], format!("2027-{first}T00:00:00+00:00"), "{dialect}");
        assert_eq!([&found["dialect"], &found["command"]], [dialect, "/usr/bin/report --all"]);
    }
    assert_eq!(
        explain("0 0 * * * 30", &["--dialect", "airflow"])["next_runs"][0],
        "2027-01-02T00:00:30+00:00"
    );
}

#[test]
fn bare_names_mean_their_usual_imports() {
    for (text, dialect) in [
        ("crontab(0, 0, 1)", "celery"),
        ("  crontab(minute=[0], hour='0', day_of_week='mon'),", "celery"),
        ("celery.schedules.crontab.from_string('0 0 * * 1')", "celery"),
        ("from huey import crontab\nHOUR = 0\ncrontab(0, HOUR, day_of_week=1)", "huey"),
        ("CronTrigger(day_of_week=0)", "apscheduler"),
        ("with DAG('a', schedule='0 0 * * 1', start_date=datetime(2023, 1, 1)) as dag:", "airflow"),
        ("@dag(schedule='0 0 * * 1', start_date=pendulum.datetime(2023, 1, 1))", "airflow"),
        ("0 0 * * 1 echo $(date)", "cron"),
    ] {
        let found = explain(text, &[]);
        assert_eq!(
            [&found["dialect"], &found["cron"], &found["next_runs"][0]],
            [dialect, "0 0 * * 1", "2027-01-04T00:00:00+00:00"],
            "{text}"
        );
    }
    assert_eq!(explain("crontab(0, 0, 1)", &["--dialect", "huey"])["cron"], "0 0 1 * *");
}

#[test]
fn a_trigger_keeps_to_its_zone_and_dates() {
    let text = "CronTrigger(hour=3, start_date='2030-01-01', end_date='2030-01-02')";
    assert_eq!(explain(text, &["--tz", "Asia/Tokyo"])["next_runs"], json!(["2030-01-01T03:00:00+09:00"]));
}

#[test]
fn a_timedelta_is_an_interval_in_the_dialect_given() {
    let found = explain("datetime.timedelta(minutes=30) * 3", &["--dialect", "airflow"]);
    assert_eq!(
        [&found["dialect"], &found["interval_seconds"], &found["next_runs"]],
        [&json!("airflow"), &json!(5400), &json!([])]
    );
    assert_eq!(explain("timedelta(0)", &[])["valid"], false);
    assert_eq!(explain("timedelta(days=n)", &[])["kind"], "unknown");
}

#[test]
fn the_files_around_change_nothing() {
    let project = Project::new(&[
        ("celery.py", "from celery import Celery\napp = Celery()\napp.conf.timezone = 'Asia/Tokyo'\n"),
        ("hours.py", "HOUR = 3\n"),
        ("requirements.txt", "celery==5.2\n"),
        ("cronlint.toml", "broken ="),
    ]);
    for text in ["crontab(0, 0, month_of_year='jan')", "from hours import HOUR\ncrontab(0, HOUR)"] {
        let arguments = ["explain", text, "--from", "2027-01-02"];
        assert_eq!(project.run(&arguments).stdout, Project::new(&[]).run(&arguments).stdout);
    }
}

#[test]
fn a_dag_first_runs_when_its_version_says() {
    for (schedule, target, first) in [
        ("'@daily'", "airflow=2", "03T00"),
        ("'@daily'", "airflow=3", "02T00"),
        ("timedelta(days=1)", "airflow=2", "02T08"),
        ("timedelta(days=1)", "airflow=3", "01T08"),
    ] {
        let dag = |start| format!("DAG('a', schedule={schedule}, start_date={start}(2023, 1, 1, 8))");
        let flags = ["--target", target, "--from", "2022-12-01"];
        let file = format!(
            "from datetime import datetime, timedelta\nfrom airflow import DAG\n{}\n",
            dag("datetime")
        );
        let listed = Project::new(&[("dags.py", &file)])
            .run(&[&["list", "--output-format", "json"], &flags[..]].concat());
        let first = format!("2023-01-{first}:00:00+00:00");
        for found in [
            explain(&dag("datetime"), &flags),
            explain(&dag("datetime.datetime"), &flags),
            listed.json()["jobs"][0].clone(),
        ] {
            assert_eq!(
                [&found["first_run"], &found["next_runs"][0]],
                [&first, &first],
                "{schedule} {target}"
            );
        }
    }
}

#[test]
fn counts_the_runs_of_a_catch_up() {
    let dag = "DAG('a', schedule='@daily', start_date=datetime(2023, 1, 1, 8), catchup=True)";
    assert_eq!(explain(dag, &["--from", "2023-01-10 12:00"])["catchup_runs"], 9);
}

#[test]
fn shows_the_short_gap_of_a_step_in_days() {
    let found = explain("0 0 */3 * *", &["--dialect", "airflow", "--from", "2027-01-29", "--count", "2"]);
    assert_eq!(found["next_runs"], json!(["2027-01-31T00:00:00+00:00", "2027-02-01T00:00:00+00:00"]));
    assert!(found["findings"][0]["help"].as_str().unwrap().contains("timedelta(days=3)"));
}

#[test]
fn findings_point_into_the_text() {
    assert_eq!(marked("  0 25 * * * /bin/true", &[]), ["invalid-schedule: 25"]);
    assert_eq!(marked("0 0 * * 7", &["--dialect", "celery"]), ["weekday-seven: 7"]);
    assert_eq!(marked("crontab(\n    minute=61,\n)", &[]), ["invalid-schedule: 61"]);
    assert_eq!(marked("crontab(minute=“0”)", &[]), ["syntax-error: “"]);
    assert_eq!(marked("CronTrigger(hour=3, timezone='Mars')", &[]), ["invalid-timezone: 'Mars'"]);
}

#[test]
fn bad_input_is_told_what_to_type() {
    for (text, cause, repair) in [
        ("0 25 * * *", "(0-23)", None),
        ("0 0 12 * * ?", "6 fields", Some("0 12 * * *")),
        ("*/5 * * * * *", "leave out", None),
        ("0 9 * * /bin/true", "a field is missing", None),
        ("0 9 ** *", "a space is missing", None),
        ("0 9 * * 1–5 /bin/true", "en dash", Some("0 9 * * 1-5")),
        ("“0 9 * * 1”", "quotation marks", Some("0 9 * * 1")),
        ("crontab(hour=‘9–17’)", "typographic", Some("crontab(hour='9-17')")),
        ("crontab(minute=0", "not Python", None),
        ("", "empty", None),
    ] {
        let found = explain(text, &[]);
        assert_eq!([&found["valid"], &found["next_runs"]], [&json!(false), &json!([])], "{text}");
        let finding = &found["findings"][0];
        assert!(finding["message"].as_str().unwrap().contains(cause), "{finding}");
        assert_eq!(finding["fixes"][0]["edits"][0]["text"].as_str(), repair, "{text}");
        assert_eq!(run(&[text]).status, 1, "{text}");
    }
}

#[test]
fn says_why_it_cannot_start() {
    for (arguments, cause) in [
        (&["@daily", "--tz", "Berlin"][..], "did you mean `Europe/Berlin`"),
        (&["print(1)"], "no schedule"),
        (&["[crontab(0), crontab(1)]"], "2 schedules"),
        (&["crontab(0)", "--dialect", "airflow"], "this call is Celery's"),
        (&["timedelta(1)", "--dialect", "cron"], "no intervals"),
    ] {
        let run = run(arguments);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn undoes_what_the_shell_did_to_an_unquoted_line() {
    let project = Project::new(&[("a b", ""), ("Notes", ""), (".hidden", "")]);
    let run = project.run(&["explain", "0", "9", "a b", "Notes", "a b", "Notes", "1"]);
    assert!(run.status == 2 && run.stderr.ends_with("'0 9 * * 1'\n"), "{}", run.stderr);
    assert!(
        project
            .run(&["explain", "0", "9", "1", "1", "*"])
            .stdout
            .starts_with("At 09:00 on the 1st of January")
    );
}

#[test]
fn notes_where_celery_and_debian_differ() {
    for (text, note) in [
        ("0 0 1 * 1", "Celery needs both day fields"),
        ("0 0 1 * *", "`crontab('0', '0', '1', '*', '*')` runs at 00:00 every Monday"),
        ("0 0 * * 7", "Sunday is 0"),
        ("@daily", "no presets"),
        ("5/15 * * * *", "Debian's cron refuses `5/15`: a step needs a range, as in `5-59/15`"),
        ("0 0 L * *", "Debian's cron refuses `L`"),
        ("0 0 * * 5L", "Debian's cron refuses `5L`"),
        ("0 0 * * 1#2", "Debian's cron has no `#`"),
    ] {
        let found = explain(text, &[]);
        assert!(found["notes"].to_string().contains(note) && found["next_runs"][0].is_string(), "{found}");
    }
    assert_eq!(explain("*/15 9-17 * * *", &[])["notes"], json!([]));
}
