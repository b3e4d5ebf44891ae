//! `cronlint list`. `tests/live/test_page.py` opens the HTML page in a browser.

mod common;

use common::{Project, Run};
use serde_json::json;

const FROM: &str = "--from=2027-01-04";

const DAGS: &str = "\
from datetime import datetime
from airflow import DAG
DAG('a_dag_with_a_name_that_is_wider_than_its_column', schedule='0 6 * * 1-5', start_date=datetime(2030, 1, 1))
DAG('ending', schedule='@daily', end_date=datetime(2027, 6, 1))
DAG('ended', schedule='@daily', start_date=datetime(2020, 1, 1), end_date=datetime(2021, 1, 1))
DAG('manual', schedule=None)
DAG('mystery', schedule=pick())
";

fn mixed() -> Project {
    let project = Project::copy_of("fixtures/demo");
    project.write("pipelines/of/the/warehouse/with/a/long/path/dags.py", DAGS);
    project
}

fn page_of(entries: &str) -> String {
    let text = format!(
        "from apscheduler.schedulers.blocking import BlockingScheduler\njobs = BlockingScheduler(timezone='UTC')\n{entries}"
    );
    let run = Project::new(&[("jobs.py", &text)]).run(&["list", FROM, "--output-format=html"]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

#[test]
fn the_table_fits_the_terminal() {
    for width in [80, 120] {
        let table = Run::of(mixed().command(&["list", FROM]).env("COLUMNS", width.to_string()), "").stdout;
        assert!(table.lines().all(|line| line.len() <= width), "{table}");
        insta::assert_snapshot!(format!("table_{width}"), table);
    }
}

#[test]
fn no_width_breaks_a_name_or_a_path() {
    for width in ["0", "1", "40", "65535"] {
        let table = Run::of(mixed().command(&["list"]).env("COLUMNS", width), "").stdout;
        for whole in [
            "a_dag_with_a_name_that_is_wider_than_its_column",
            "shop.tasks.send_invoices",
            "long/path/dags.py",
        ] {
            assert!(table.contains(whole), "{table}");
        }
    }
}

#[test]
fn json_gives_every_key() {
    let run = Project::copy_of("fixtures/demo").run(&["list", FROM, "--count=2", "--output-format=json"]);
    let jobs = &run.json()["jobs"];
    assert_eq!(run.status, 0);
    assert_eq!(
        jobs[0],
        json!({
            "name": "monthly-invoices", "task": "shop.tasks.send_invoices", "framework": "celery",
            "path": "shop/celery.py", "line": 9, "enabled": true, "kind": "cron", "timezone": "Europe/Berlin",
            "description": "at 00:00 every Monday",
            "next_runs": ["2027-01-11T00:00:00+01:00", "2027-01-18T00:00:00+01:00"],
            "interval_seconds": null, "unresolved": null, "default_of": null,
        })
    );
    assert_eq!(jobs[1]["kind"], "invalid");
    assert_eq!([&jobs[6]["interval_seconds"], &jobs[6]["next_runs"]], [&json!(300), &json!([])]);
}

#[test]
fn no_jobs_is_no_failure() {
    let project = Project::new(&[("a.py", "")]);
    let run = project.run(&["list"]);
    assert_eq!((run.status, &run.stdout[..], &run.stderr[..]), (0, "", "No jobs found.\n"));
    assert_eq!(project.run(&["list", "--output-format=json"]).json(), json!({"version": 1, "jobs": []}));
    assert!(project.run(&["list", "--output-format=html"]).stdout.contains("No jobs found."));
    assert_eq!(project.run(&["list", "missing"]).status, 2);
}

#[test]
fn names_stay_text() {
    let project = Project::new(&[("a.py", "from airflow import DAG\nDAG('<i>\\x1b[2J', schedule=None)")]);
    assert!(project.run(&["list"]).stdout.contains(r"<i>\u{1b}[2J"));
    assert!(project.run(&["list", "--output-format=html"]).stdout.contains(r"<b>&lt;i&gt;\u{1b}[2J</b>"));
}

#[test]
fn the_page_holds_the_weeks_minutes_as_series() {
    for (trigger, series) in [
        ("'cron', hour=6", "360,1440,7"),
        ("'cron', day_of_week='tue', hour='1,2,5'", "1500,60,2 1740,0,1"),
        ("'cron', second='*'", "0,1,10081"),
        ("'interval', seconds=0.001, start_date='2027-01-10 00:00:00'", "8640,1,1441"),
        ("'cron', month=6", ""),
    ] {
        let page = page_of(&format!("jobs.add_job(work, {trigger})"));
        assert!(
            page.contains(&format!("data-starts=\"{series}\"")) && page.len() < 25_000,
            "{trigger}: {page}"
        );
    }
}

#[test]
fn a_finding_goes_with_the_jobs_it_is_about() {
    let text = "from celery.schedules import crontab\nSHARED = crontab(hour=3)\nCELERY_BEAT_SCHEDULE = {\n\
                'a': {'task': 'x', 'schedule': SHARED},\n'b': {'task': 'y', 'schedule': crontab(minute=0)},\n\
                'c': {'task': 'z', 'schedule': SHARED}}\n# cronlint: ignore[no-such-rule]\n";
    let page = Project::new(&[("settings.py", text)]).run(&["list", "--output-format=html"]).stdout;
    let (rows, others) = page.split_once("<aside>").unwrap();
    let marked: Vec<_> = rows
        .split("<details")
        .skip(1)
        .map(|row| ["<b>b</b>", "wildcard-minute"].map(|text| row.contains(text)))
        .collect();
    assert_eq!(marked, [[true, false], [false, true], [false, true]]);
    assert!(others.contains("unused-suppression") && !others.contains("wildcard-minute"));
}

#[test]
fn an_interval_that_starts_with_its_dag_is_not_drawn() {
    let text = "from datetime import datetime, timedelta\nfrom airflow import DAG\n\
                DAG('free', schedule=timedelta(days=1), start_date=datetime(2024, 1, 1), catchup=False)\n\
                DAG('fixed', schedule=timedelta(days=1), start_date=datetime(2024, 1, 1, 6), catchup=True)\n";
    let page = Project::new(&[("dags.py", text)]).run(&["list", FROM, "--output-format=html"]).stdout;
    let (timed, floating) = page.split_once("<section class=\"floating\">").unwrap();
    assert!(timed.contains("<b>fixed</b>") && timed.contains("360,1440,7"));
    assert!(floating.contains("<b>free</b>") && floating.contains("every day (from when it is switched on)"));
}
