//! `cronlint convert`. `tests/live/test_convert.py` runs what it writes under Celery.

mod common;

use common::{Project, Run};
use serde_json::{Value, json};

fn run(text: &str, flags: &[&str]) -> Run {
    Project::new(&[]).run(&[&["convert", text, "--from", "2027-01-20"], flags].concat())
}

fn convert(text: &str, flags: &[&str]) -> Value {
    run(text, &[flags, &["--output-format", "json"]].concat()).json()
}

#[test]
fn writes_code_to_paste() {
    let block = run("0 9 1 * 1 /usr/bin/report", &["--task", "shop.tasks.report", "--tz", "Europe/Berlin"]);
    let interval = run("timedelta(seconds=5400)", &["--task", "shop.tasks.poll", "--name", "poll often"]);
    insta::assert_snapshot!([run("@weekly", &[]), block, interval].map(|run| run.stdout).join("\n"));
}

#[test]
fn a_line_becomes_celery_calls() {
    for (line, calls) in [
        ("0 9 * * 7", &["crontab(minute=0, hour=9, day_of_week='sun')"][..]),
        ("@monthly run", &["crontab(minute=0, hour=0, day_of_month=1)"]),
        ("0-59 3 * * *", &["crontab(minute='0-59', hour=3)"]),
        // Month names need Celery 5.5.
        ("5/30 0 * jan *", &["crontab(minute='5,35', hour=0, month_of_year=1)"]),
        ("0 0 */2 * 1", &["crontab(minute=0, hour=0, day_of_week='mon', day_of_month='1-31/2')"]),
        (
            "0 0 1 * 1",
            &[
                "crontab(minute=0, hour=0, day_of_month=1)",
                "crontab(minute=0, hour=0, day_of_week='mon', day_of_month='2-31')",
            ],
        ),
    ] {
        let found = convert(line, &[]);
        assert_eq!(
            [&found["to"], &found["exact"], &found["expressions"]],
            [&json!("celery"), &json!(true), &json!(calls)]
        );
    }
}

#[test]
fn the_code_raises_no_finding_of_its_own() {
    for line in ["0 0 1,8,15,22,29 * 1", "0 0 2 * 1#1", "0 0 1 * 1", "0-59 3 * * *"] {
        for flags in [&[][..], &["--task", "a.b"]] {
            let code = format!("from celery.schedules import crontab\n{}", run(line, flags).stdout);
            let report =
                Project::new(&[("beat.py", &code)]).run(&["check", "--output-format", "json"]).json();
            assert!(report["findings"] == json!([]) && report["summary"]["jobs"] != 0, "{code}");
        }
    }
}

#[test]
fn a_call_becomes_a_line() {
    let run = run("crontab(minute=0, hour=9, day_of_week='fri-mon')", &[]);
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, "0 9 * * 0,1,5,6\n", ""));
}

#[test]
fn every_dialect_reads_back_what_was_written_for_it() {
    let (line, project) = ("15 9-17/4 * 2-11 fri-sat", Project::new(&[]));
    let runs = convert(line, &["--to", "cron"])["next_runs"].clone();
    assert_eq!(runs[0], "2027-02-05T09:15:00+00:00");
    for dialect in ["cron", "celery", "airflow", "apscheduler", "kailash", "huey"] {
        let code = run(line, &["--to", dialect]).stdout;
        let back = project.run(&[
            "convert",
            &code,
            "--dialect",
            dialect,
            "--to",
            "cron",
            "--from",
            "2027-01-20",
            "--output-format",
            "json",
        ]);
        assert_eq!(back.json()["next_runs"], runs, "{code}");
    }
}

#[test]
fn an_interval_stays_an_interval() {
    for (to, expression) in [
        ("celery", "timedelta(minutes=90)"),
        ("apscheduler", "IntervalTrigger(minutes=90)"),
        ("kailash", "5400"),
    ] {
        assert_eq!(convert("timedelta(hours=1.5)", &["--to", to])["expressions"], json!([expression]));
    }
}

#[test]
fn says_what_comes_nearest() {
    for (text, to, note) in [
        (
            "crontab(minute=0, hour=9, day_of_week=1, day_of_month='1-7')",
            "cron",
            r#"0 9 1-7 * * [ "$(date +\%w)" = 1 ]"#,
        ),
        ("CronTrigger(second='*/10')", "celery", "no field for seconds"),
        ("timedelta(minutes=15)", "cron", "`*/15 * * * *`"),
        ("timedelta(minutes=45)", "cron", "no step keeps this gap"),
        ("DAG('a', schedule=timedelta(days=1))", "celery", "another start"),
        ("DAG('a', schedule=None)", "cron", "only when triggered"),
        ("crontab(minute=0, hour=HOUR)", "cron", "`HOUR`"),
        ("@reboot", "celery", "no fixed time"),
        ("0 0 30 2 *", "celery", "never runs"),
        ("0 25 * * *", "celery", "invalid"),
    ] {
        let (found, run) = (convert(text, &["--to", to]), run(text, &["--to", to]));
        assert_eq!([&found["exact"], &found["expressions"]], [&json!(false), &json!([])], "{text}");
        assert!(run.status == 1 && run.stdout.is_empty() && run.stderr.contains(note), "{}", run.stderr);
    }
}

#[test]
fn the_zone_is_written_or_named() {
    let zoned = |to| convert("30 2 * * *", &["--tz", "Europe/Berlin", "--to", to]);
    assert_eq!(
        zoned("apscheduler")["expressions"][0],
        "CronTrigger(minute=30, hour=2, timezone='Europe/Berlin')"
    );
    let notes = zoned("celery")["notes"].to_string();
    assert!(notes.contains("2027-03-28") && notes.contains("in the zone Europe/Berlin"), "{notes}");
    assert!(!run("@daily", &["--task", "a.b", "--tz", "UTC"]).stdout.contains("timezone"));
}

#[test]
fn the_users_text_stays_text() {
    let (task, name) = ("a.b'\\", "x': {}, \n\u{202e}'y");
    let code =
        run("0 0 * * 7 run\rcrontab(61) # cronlint: ignore[x]", &["--task", task, "--name", name]).stdout;
    let project = Project::new(&[("beat.py", &code)]);
    let jobs = project.run(&["list", "--output-format", "json"]).json()["jobs"].clone();
    assert_eq!(jobs.as_array().unwrap().len(), 1);
    assert_eq!([&jobs[0]["task"], &jobs[0]["name"]], [task, name]);
    assert_eq!(project.run(&["check", "--output-format", "json"]).json()["findings"], json!([]));
}

#[test]
fn a_block_is_only_for_a_celery_task() {
    for flags in [&["--name", "a"][..], &["--task", "a.b", "--to", "huey"]] {
        let run = run("@daily", flags);
        assert!(run.status == 2 && run.stderr.contains("--task"), "{}", run.stderr);
    }
}
