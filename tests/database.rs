//! `--django-db` and `migrate`, on SQLite. What beat does with each row here is checked in `tests/live`.

mod common;

use common::Project;

#[cfg(not(feature = "database"))]
#[test]
fn a_build_without_drivers_says_so() {
    let run = Project::new(&[]).run(&["list", "--django-db", "sqlite:///beat.db"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("feature `database`"), "{}", run.stderr);
}

#[test]
fn a_url_in_the_wrong_place_is_not_repeated() {
    let url = "postgres://me:hunter2@127.0.0.1/beat";
    let joined = format!("--output-format={url}");
    for arguments in [&[url][..], &["migrate", url], &["list", "--tz", url], &["check", &joined]] {
        let run = Project::new(&[]).run(arguments);
        assert_eq!((run.status, &*run.stderr), (2, "error: a database URL goes after --django-db\n"));
    }
}

#[cfg(feature = "database")]
mod with_drivers {
    use std::net::TcpListener;

    use serde_json::{Value, json};
    use sqlx::sqlite::SqliteConnectOptions;
    use sqlx::{AssertSqlSafe, ConnectOptions, Connection};

    use super::common::{Project, Run, files_below};

    const URL: &str = "sqlite:///beat.db";

    fn execute(project: &Project, sql: &str) {
        let options = SqliteConnectOptions::new().filename(project.path("beat.db"));
        let work = async {
            let mut connection = options.create_if_missing(true).foreign_keys(false).connect().await?;
            sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await?;
            connection.close().await
        };
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work).unwrap();
    }

    /// The sample project and its database.
    fn shop() -> Project {
        let project = Project::copy_of("fixtures/database");
        execute(&project, &(project.read("schema.sql") + &project.read("rows.sql")));
        project
    }

    fn run(project: &Project, arguments: &[&str]) -> Run {
        project.run(&[arguments, &["--django-db", URL, "--from", "2027-01-01T00:00:00Z"]].concat())
    }

    fn named<'a>(items: &'a Value, name: &str) -> &'a Value {
        items.as_array().unwrap().iter().find(|item| item["name"] == name).unwrap()
    }

    fn manifest(project: &Project, arguments: &[&str]) -> Value {
        let run = run(project, &[&["migrate", "--out", "manifest.json"], arguments].concat());
        assert_eq!(run.status, 0, "{}", run.stderr);
        serde_json::from_str(&project.read("manifest.json")).unwrap()
    }

    fn findings(project: &Project, arguments: &[&str]) -> Vec<String> {
        let report = run(project, &[&["check", "--output-format", "json"], arguments].concat()).json();
        let line = |it: &Value| ["job", "severity", "rule"].map(|key| it[key].as_str().unwrap()).join(" ");
        let mut lines: Vec<_> = report["findings"].as_array().unwrap().iter().map(line).collect();
        lines.sort();
        lines
    }

    #[test]
    fn check_judges_rows_and_only_notes_disabled_ones() {
        let expected = [
            "dangling error malformed-entry",
            "ides warning day-fields-and",
            "no-schedule error malformed-entry",
            "python-args error malformed-entry",
            "sunday error weekday-seven",
            "sunday-off note weekday-seven",
        ];
        assert_eq!(findings(&shop(), &[]), expected);
    }

    #[test]
    fn files_and_tasks_are_checked_only_if_paths_are_given() {
        let project = shop();
        let without = findings(&project, &[]);
        let mut added = findings(&project, &["."]);
        added.retain(|finding| !without.contains(finding));
        assert_eq!(added, ["gone error unknown-task"]);
        let summary = run(&project, &["check", "--output-format", "json"]).json()["summary"].take();
        assert_eq!((&summary["files"], &summary["jobs"]), (&json!(0), &json!(16)));

        project.write("cronlint.toml", "external-tasks = ['shop.tasks.removed']");
        assert_eq!(findings(&project, &["."]), without);
    }

    #[test]
    fn a_task_may_be_in_any_of_the_projects() {
        let (project, other) = (shop(), Project::new(&[("setup.py", "")]));
        let paths = [other.path(""), project.path("")].map(|path| path.to_str().unwrap().to_owned());
        let is_gone = |paths: [&str; 2]| findings(&project, &paths).iter().any(|it| it.starts_with("gone"));
        assert!(is_gone([&paths[0], &paths[1]]) && is_gone([&paths[1], &paths[0]]));
        other.write("jobs.py", "@app.task(name='shop.tasks.removed')\ndef moved(): ...");
        assert!(!is_gone([&paths[0], &paths[1]]) && !is_gone([&paths[1], &paths[0]]));
    }

    #[test]
    fn a_bad_zone_is_an_error_even_where_no_row_uses_it() {
        let project = shop();
        execute(
            &project,
            "INSERT INTO django_celery_beat_crontabschedule VALUES (9, '0', '0', '*', '*', '*', 'utc')",
        );
        assert!(findings(&project, &[]).contains(&"unused crontab 9 error invalid-timezone".to_owned()));
    }

    #[test]
    fn a_baseline_accepts_rows_and_forgets_mended_ones() {
        let project = shop();
        let stale = |run: Run| (run.status, run.json()["summary"]["stale_baseline"].take());
        let check = ["check", "--baseline", "baseline.json", "--output-format", "json"];
        assert_eq!(run(&project, &["check", "--write-baseline", "baseline.json"]).status, 0);
        execute(&project, "DELETE FROM django_celery_beat_periodictask WHERE name = 'sunday'");
        assert_eq!(stale(run(&project, &check)), (0, json!(1)));
        assert_eq!(stale(project.run(&check)), (0, json!(0)));
    }

    #[test]
    fn fixing_leaves_the_database_as_it_was() {
        let project = shop();
        project.write(
            "beat.py",
            "from celery.schedules import crontab\ncrontab(minute=0, hour=0, day_of_week=7)\n",
        );
        let before = std::fs::read(project.path("beat.db")).unwrap();
        let run = run(&project, &["check", ".", "--fix", "--unsafe-fixes", "--output-format", "concise"]);
        assert!(
            run.stdout.contains("beat.py:2: fixed") && run.stdout.contains("(job \"sunday\")"),
            "{}",
            run.stdout
        );
        assert_eq!(std::fs::read(project.path("beat.db")).unwrap(), before);
    }

    #[test]
    fn list_honours_zone_and_lifetime() {
        let jobs = run(&shop(), &["list", "--output-format", "json", "--count", "2"]).json()["jobs"].take();
        for (name, runs) in [
            ("ides", json!(["2027-02-15T09:00:00-05:00", "2027-03-15T09:00:00-04:00"])),
            ("later", json!(["2027-06-01T04:00:00+00:00", "2027-06-02T04:00:00+00:00"])),
            ("ending", json!(["2027-01-01T04:00:00+00:00"])),
            ("one-off", json!(["2027-01-01T04:00:00+00:00"])),
            ("launch", json!(["2027-05-06T07:08:09+00:00"])),
            ("one-off-done", json!([])),
            ("expired", json!([])),
            ("gone-off", json!([])),
            ("python-args", json!([])),
        ] {
            assert_eq!(named(&jobs, name)["next_runs"], runs, "{name}");
        }
    }

    #[test]
    fn the_manifest_has_an_entry_for_each_row() {
        let manifest = manifest(&shop(), &[]);
        let line = |it: &Value| {
            let keys = ["name", "trigger", "cron_expression", "interval_seconds", "enabled"];
            keys.iter()
                .filter(|key| !it[key].is_null())
                .map(|key| it[key].to_string())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let lines: Vec<_> = manifest.as_array().unwrap().iter().map(|it| line(it).replace('"', "")).collect();
        let expected = [
            "dangling unsupported true",
            "ending cron 0 4 * * * true",
            "expired cron 0 4 * * * false",
            "gone interval 7200 true",
            "gone-off interval 7200 false",
            "ides cron 0 9 15 * mon true",
            "later cron 0 4 * * * true",
            "launch unsupported true",
            "no-schedule unsupported true",
            "one-off cron 0 4 * * * false",
            "one-off-done cron 0 4 * * * false",
            "poll interval 0.25 true",
            "python-args unsupported true",
            "sunday unsupported true",
            "sunday-off unsupported false",
            "sunset unsupported true",
        ];
        assert_eq!(lines, expected);
        let poll = named(&manifest, "poll");
        assert_eq!(
            json!([poll["args"], poll["kwargs"], poll["options"]]),
            json!([[1], {"a": null}, {"queue": "fast"}])
        );
    }

    #[test]
    fn migrate_prints_counts_and_warnings() {
        insta::assert_snapshot!(run(&shop(), &["migrate", "--out", "manifest.json"]).stdout);
    }

    #[test]
    fn values_of_the_wrong_type_spoil_only_their_row() {
        let project = shop();
        execute(
            &project,
            "UPDATE django_celery_beat_intervalschedule SET every = 'often' WHERE id = 1;
             UPDATE django_celery_beat_intervalschedule SET every = 10000000, period = 'days' WHERE id = 2;
             UPDATE django_celery_beat_periodictask SET expires = 'soon' WHERE name = 'ending';
             UPDATE django_celery_beat_periodictask SET name = x'ff0a' WHERE name = 'later'",
        );
        let manifest = manifest(&project, &["--script", "register.py"]);
        let triggers =
            ["gone", "poll", "ending", "\u{fffd}\n"].map(|name| &named(&manifest, name)["trigger"]);
        assert_eq!(triggers, ["unsupported", "unsupported", "unsupported", "cron"]);
        assert!(project.read("register.py").contains("name=\"\u{fffd}\\n\","));
    }

    #[test]
    fn a_schema_without_zones_takes_the_one_that_is_given() {
        let project = shop();
        execute(&project, "ALTER TABLE django_celery_beat_crontabschedule DROP COLUMN timezone");
        assert!(named(&manifest(&project, &[]), "ides")["warnings"].to_string().contains("UTC is assumed"));
        assert_eq!(named(&manifest(&project, &["--tz", "Asia/Tokyo"]), "ides")["timezone"], "Asia/Tokyo");
    }

    #[test]
    fn migrate_writes_both_files_or_neither() {
        let project = shop();
        project.write("wired.py", "mine");
        let before = files_below(&project.path(""));
        for (out, script, cause) in [
            ("manifest.json", "wired.py", "--force"),
            ("manifest.json", "absent/register.py", "cannot write absent"),
            ("absent/manifest.json", "register.py", "cannot write absent"),
            ("shop", "register.py", "not a file"),
            ("same", "./same", "the same file"),
            ("beat.db", "register.py", "the database itself"),
        ] {
            let run = run(&project, &["migrate", "--out", out, "--script", script]);
            assert!(run.status == 2 && run.stderr.contains(cause), "{}", run.stderr);
            assert_eq!(files_below(&project.path("")), before);
        }
        assert_eq!(project.read("wired.py"), "mine");
        manifest(&project, &["--script", "wired.py", "--force"]);
        assert_eq!(project.read("wired.py").matches("WIRE ME").count(), 9);
    }

    #[test]
    fn the_url_may_be_absolute_and_come_from_a_variable() {
        let project = shop();
        let mut command =
            project.command(&["list", "--output-format", "json", "--django-db", "env:BEAT_URL"]);
        command.env("BEAT_URL", format!("sqlite:///{}", project.path("beat.db").display()));
        assert_eq!(Run::of(&mut command, "").json()["jobs"].as_array().unwrap().len(), 16);
    }

    #[test]
    fn a_database_that_cannot_be_read_gives_one_message_and_no_file() {
        let project =
            Project::new(&[("empty.db", ""), ("notes.txt", "These are not the bytes of a database.")]);
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        let stalled = silent.local_addr().unwrap();
        let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        for (url, cause) in [
            ("sqlite:///absent.db?mode=rwc".to_owned(), "absent.db"),
            ("sqlite:///empty.db".into(), "no such table"),
            ("sqlite:///notes.txt".into(), "not a database"),
            ("sqlite:///.".into(), "not a file"),
            ("sqlite://beat.db".into(), "sqlite:///relative.db"),
            ("password=hunter2".into(), "not a URL"),
            ("env:CRONLINT_UNSET".into(), "CRONLINT_UNSET is not set"),
            (format!("env:mysql://me:hunter2@{closed}/beat"), "name of a variable"),
            (format!("oracle://me:hunter2@{closed}/beat"), "not supported"),
            (format!("postgres://me:hunter2/x@{closed}/beat"), "%2F"),
            (format!("postgres://{closed}/hunter2@{closed}/beat"), "%2F"),
            (format!("postgres://me:hunter2@{closed}/beat?sslmode=hunter2"), "unknown value"),
            (format!("mysql://me:hunter2@{closed}/beat?ssl=true"), "TLS parameter"),
            (format!("mysql://me:hunter2@{closed}/beat"), "refused"),
            (format!("postgres://me@{closed}/beat?password=hunter2"), "refused"),
            (format!("mysql://me:hunter2@{stalled}/beat?connect_timeout=1"), "no answer in 1 s"),
            (format!("postgres://me:hunter2@{stalled}/beat?connect_timeout=1"), "no answer in 1 s"),
        ] {
            let Run { status, stdout, stderr } =
                project.run(&["migrate", "--out", "out.json", "--django-db", &url]);
            assert_eq!((status, &*stdout, stderr.lines().count()), (2, "", 1), "{stderr}");
            assert!(stderr.contains(cause) && !stderr.contains("hunter2"), "{stderr}");
            assert_eq!(files_below(&project.path("")).len(), 2);
        }
    }
}
