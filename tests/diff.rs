//! `cronlint diff`, in scratch repositories.

mod common;

use std::fs;
use std::process::Command;

use common::{Project, Run};

const FROM: &str = "--from=2027-01-04";
const NONE: [&str; 0] = [];

fn git(project: &Project, arguments: &[&str]) {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
    let run = Run::of(command.args(arguments).current_dir(project.path("")), "");
    assert_eq!(run.status, 0, "{}", run.stderr);
}

fn commit(project: Project) -> Project {
    for arguments in [&["init"][..], &["add", "--all", "--force"], &["commit", "--allow-empty", "-m", "Save"]]
    {
        git(&project, arguments);
    }
    project
}

fn committed(files: &[(&str, &str)]) -> Project {
    commit(Project::new(files))
}

/// A Celery app with an entry for each name, task and schedule.
fn beat(entries: &[(&str, &str, &str)]) -> String {
    let entries = entries
        .iter()
        .map(|(name, task, when)| format!("    {name:?}: {{'task': '{task}', 'schedule': {when}}},\n"));
    format!(
        "from celery import Celery\nfrom celery.schedules import crontab\nfrom conf import *\napp = Celery()\n\
         app.conf.beat_schedule = {{\n{}}}\n",
        entries.collect::<String>()
    )
}

fn daily(name: &str, hour: u8) -> String {
    beat(&[(name, name, &format!("crontab(minute=0, hour={hour})"))])
}

fn dag(name: &str, arguments: &str) -> String {
    format!(
        "from datetime import datetime, timedelta\nfrom airflow import DAG\ndag = DAG('{name}', {arguments})\n"
    )
}

fn changes_of(command: &mut Command) -> Vec<String> {
    let run = Run::of(command.args(["--output-format=json", FROM]), "");
    assert_eq!((run.status, &run.stderr[..]), (0, ""));
    let line = |it: &serde_json::Value| {
        format!("{} {}", it["change"].as_str().unwrap(), it["name"].as_str().unwrap_or("-"))
    };
    run.json()["changes"].as_array().unwrap().iter().map(line).collect()
}

fn changes(project: &Project, paths: &[&str]) -> Vec<String> {
    changes_of(project.command(&["diff", "HEAD"]).args(paths))
}

fn between(before: &str, after: &str) -> Vec<String> {
    let project = committed(&[("jobs.py", before), ("conf.py", "")]);
    project.write("jobs.py", after);
    changes(&project, &[])
}

fn rescheduled(before: &str, after: &str) -> bool {
    between(&beat(&[("job", "t", before)]), &beat(&[("job", "t", after)])) == ["retimed job"]
}

fn every_kind() -> Project {
    let project = committed(&[(
        "jobs.py",
        &beat(&[
            ("sync", "shop.sync", "crontab(minute=0, hour='*/12')"),
            ("old", "shop.old", "300"),
            ("mail", "shop.mail", "crontab(minute=0, hour=9, day_of_week='mon')"),
            ("backup", "shop.backup", "crontab(minute=0, hour=3)"),
        ]),
    )]);
    let after = beat(&[
        ("sync", "shop.sync", "crontab(minute='*', hour='*/12')"),
        ("<b>|@team", "shop.new", "3600"),
        ("digest", "shop.mail", "crontab(minute=0, hour=9, day_of_week=1)"),
        ("backup", "ops.backup", "crontab(minute=0, hour=3)"),
    ]);
    project.write("jobs.py", after);
    project
}

#[test]
fn text_and_markdown() {
    let project = every_kind();
    insta::assert_snapshot!("text", project.run(&["diff", "HEAD", FROM]).stdout);
    insta::assert_snapshot!(
        "markdown",
        project.run(&["diff", "HEAD", FROM, "--output-format=markdown"]).stdout
    );
}

#[test]
fn json_holds_list_jobs() {
    let project = every_kind();
    let changes = &project.run(&["diff", "HEAD", FROM, "--output-format=json"]).json()["changes"];
    assert_eq!(changes[0]["after"], project.run(&["list", FROM, "--output-format=json"]).json()["jobs"][0]);
    assert_eq!(changes[0]["before"]["next_runs"][0], "2027-01-04T12:00:00+00:00");
    assert_eq!(changes[0]["frequency"], "2 a day to 120 a day");
    assert!(changes[1]["before"].is_null() && changes[2]["after"].is_null());
}

#[test]
fn exit_code_is_opt_in() {
    let project = every_kind();
    assert_eq!(project.run(&["diff", "HEAD"]).status, 0);
    assert_eq!(project.run(&["diff", "HEAD", "--exit-code"]).status, 1);
    assert_eq!(commit(project).run(&["diff", "HEAD", "--exit-code"]).status, 0);
}

#[test]
fn spelling_is_no_change() {
    assert!(!rescheduled("crontab(0, '*/12')", "crontab(hour=[12, 0], minute='0')"));
    assert!(!rescheduled(
        "crontab(0, 0, day_of_month=31)",
        "crontab(0, 0, day_of_month=31, month_of_year='1,3-12')"
    ));
    assert!(!rescheduled("60", "60.0"));
    assert!(!rescheduled("one()", "another()"));
    assert!(!rescheduled("crontab(minute=60)", "crontab(minute=61)"));
    assert!(rescheduled("crontab(minute=60)", "crontab(minute=0)"));
    assert!(rescheduled("one()", "60"));
    assert!(rescheduled("3600", "crontab(minute=0)"));
}

#[test]
fn a_safe_fix_changes_only_what_was_broken() {
    let project = commit(Project::copy_of("fixtures/demo"));
    project.run(&["check", "--fix"]);
    assert!(!project.read("shop/celery.py").contains("crontab(0, 0, 1)"));
    assert_eq!(changes(&project, &[]), ["retimed weekly-report"]);
}

#[test]
fn a_constant_outside_the_paths() {
    let project =
        committed(&[("jobs.py", &beat(&[("job", "t", "crontab(0, HOUR)")])), ("conf.py", "HOUR = 1")]);
    project.write("conf.py", "HOUR = 2");
    assert_eq!(changes(&project, &["jobs.py"]), ["retimed job"]);
}

#[test]
fn a_zone_counts_where_it_moves_runs() {
    let jobs = beat(&[
        ("daily", "a", "crontab(0, 9)"),
        ("weekly", "b", "crontab(0, 9, 'mon')"),
        ("hourly", "c", "crontab(0)"),
        ("interval", "d", "60"),
    ]);
    let zoned = |zone| format!("{jobs}app.conf.timezone = '{zone}'\n");
    assert_eq!(between(&jobs, &zoned("Etc/UTC")), NONE);
    assert_eq!(between(&zoned("Europe/Paris"), &zoned("Europe/Berlin")), NONE);
    assert_eq!(between(&jobs, &zoned("Europe/London")), ["retimed daily", "retimed weekly"]);
    assert_eq!(between(&jobs, &zoned("Asia/Kolkata")), ["retimed daily", "retimed weekly", "retimed hourly"]);
    assert_eq!(between(&daily("job", 0), &(daily("job", 9) + "app.conf.timezone = 'Asia/Tokyo'")), NONE);
}

#[test]
fn a_start_counts_where_it_moves_runs() {
    let moves = |schedule: &str, start: &str| {
        let text =
            |start| dag("etl", &format!("schedule={schedule}, catchup=True, start_date=datetime({start})"));
        between(&text("2024, 1, 1"), &text(start)) == ["retimed etl"]
    };
    assert!(!moves("'@daily'", "2025, 1, 1"));
    assert!(moves("'@daily'", "2030, 1, 1"));
    assert!(!moves("timedelta(days=2)", "2024, 1, 3"));
    assert!(moves("timedelta(days=2)", "2024, 1, 2"));
    assert!(moves("'@daily', end_date=datetime(2029, 1, 1)", "2030, 1, 1"));
    let ending = dag("etl", "schedule='@daily', end_date=datetime(2029, 1, 1)");
    assert_eq!(between(&dag("etl", "schedule='@daily'"), &ending), ["retimed etl"]);
}

#[test]
fn each_side_has_its_own_library_versions() {
    // With no schedule, Airflow 2 runs a DAG daily and Airflow 3 never.
    let text = dag("etl", "start_date=datetime(2024, 1, 1)");
    let project = committed(&[("etl.py", &text), ("requirements-old.txt", "apache-airflow==2.10.0")]);
    fs::remove_file(project.path("requirements-old.txt")).unwrap();
    project.write("requirements.txt", "apache-airflow==3.1.0");
    assert_eq!(changes(&project, &[]), ["retimed etl"]);
}

#[test]
fn disabling_is_a_change() {
    let row = |enabled, minute| {
        format!(
            "from django_celery_beat.models import *\nwhen = CrontabSchedule.objects.create(minute='{minute}')\n\
             PeriodicTask.objects.create(name='job', task='t', crontab=when, enabled={enabled})\n"
        )
    };
    assert_eq!(between(&row("True", 0), &row("False", 0)), ["retimed job"]);
    assert_eq!(between(&row("False", 0), &row("False", 5)), NONE);
}

#[test]
fn jobs_without_a_name_of_their_own() {
    let bare = |hours: &[u8]| {
        let calls: String = hours.iter().map(|hour| format!("use(crontab(0, {hour}))\n")).collect();
        format!("from celery.schedules import crontab\n{calls}")
    };
    assert_eq!(between(&bare(&[1, 2]), &bare(&[2, 1])), NONE);
    assert_eq!(between(&bare(&[1, 2]), &bare(&[3, 1, 2])), ["added -"]);
    assert_eq!(between(&bare(&[1, 2]), &bare(&[1, 3])), ["retimed -"]);

    let project = committed(&[("b/jobs.py", &daily("job", 1)), ("c/jobs.py", &daily("job", 2))]);
    project.write("a/jobs.py", daily("job", 3));
    project.write("c/jobs.py", daily("job", 4));
    let changes = &project.run(&["diff", "HEAD", "--output-format=json"]).json()["changes"];
    assert_eq!([&changes[0]["before"]["path"], &changes[0]["after"]["path"]], ["c/jobs.py"; 2]);
    assert_eq!(changes[1]["after"]["path"], "a/jobs.py");
}

#[test]
fn a_move_is_no_change() {
    let huey = "from huey import RedisHuey, crontab\nhuey = RedisHuey()\n\
                @huey.periodic_task(crontab(minute='0'))\ndef tidy(): pass\n";
    let project = committed(&[("a.py", &daily("job", 1)), ("b.py", huey)]);
    git(&project, &["mv", "a.py", "staged.py"]);
    fs::rename(project.path("b.py"), project.path("unstaged.py")).unwrap();
    assert_eq!(changes(&project, &[]), NONE);
}

#[test]
fn a_dag_renamed_with_its_file() {
    let project = committed(&[("a.py", &dag("first", "schedule='@daily'"))]);
    fs::remove_file(project.path("a.py")).unwrap();
    project.write("b.py", dag("second", "schedule='@daily'"));
    assert_eq!(changes(&project, &[]), ["renamed second"]);
    project.write("b.py", dag("second", "schedule='@daily'") + "other_work()");
    assert_eq!(changes(&project, &[]), ["added second", "removed first"]);
}

#[test]
fn every_state_of_a_file() {
    let names = ["deleted", "forced", "staged", "uncached", "unstaged"];
    let project = Project::new(&[(".gitignore", "forced.py\nignored.py")]);
    names.iter().for_each(|name| project.write(format!("{name}.py"), daily(name, 1)));
    let project = commit(project);
    for name in ["added", "forced", "ignored", "staged", "unstaged", "untracked"] {
        project.write(format!("{name}.py"), daily(name, 2));
    }
    fs::remove_file(project.path("deleted.py")).unwrap();
    git(&project, &["add", "added.py", "staged.py"]);
    git(&project, &["rm", "--cached", "uncached.py"]);
    assert_eq!(
        changes(&project, &[]),
        [
            "retimed forced",
            "retimed staged",
            "retimed unstaged",
            "added added",
            "added untracked",
            "removed deleted"
        ]
    );
}

#[test]
fn paths_on_one_side_only() {
    let project = committed(&[("old/jobs.py", &daily("old", 1)), ("kept/jobs.py", &daily("kept", 2))]);
    fs::remove_dir_all(project.path("old")).unwrap();
    project.write("new/jobs.py", daily("new", 3));
    project.write("kept/jobs.py", daily("kept", 4));
    for (path, change) in [
        ("old", "removed old"),
        ("old/jobs.py", "removed old"),
        ("new", "added new"),
        ("new/jobs.py", "added new"),
    ] {
        assert_eq!(changes(&project, &[path]), [change]);
    }
    let inside = |paths: &[&str]| {
        changes_of(project.command(&["diff", "HEAD"]).args(paths).current_dir(project.path("kept")))
    };
    assert_eq!(inside(&[]), ["retimed kept"]);
    assert_eq!(inside(&["../old"]), ["removed old"]);
}

#[cfg(target_os = "linux")]
#[test]
fn awkward_names() {
    use std::os::unix::ffi::OsStrExt;
    let names =
        [&b"? a\tb\n\"c\".py"[..], b"-x.py", b":(glob)*.py", b"caf\xe9.py"].map(std::ffi::OsStr::from_bytes);
    let project = Project::new(&[]);
    names.iter().for_each(|name| project.write(name, daily("job", 1)));
    let project = commit(project);
    names.iter().for_each(|name| project.write(name, daily("job", 2)));
    assert_eq!(changes(&project, &[]), ["retimed job"; 4]);
}

#[cfg(unix)]
#[test]
fn settings_behind_a_link() {
    let jobs = beat(&[("job", "t", "crontab(0, HOUR)")]);
    let project = Project::new(&[("jobs.py", &jobs), ("one.py", "HOUR = 1"), ("two.py", "HOUR = 1")]);
    let link = project.path("conf.py");
    std::os::unix::fs::symlink("one.py", &link).unwrap();
    let project = commit(project);
    project.write("one.py", "HOUR = 2");
    assert_eq!(changes(&project, &[]), ["retimed job"]);
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("two.py", &link).unwrap();
    assert_eq!(changes(&project, &[]), NONE);
}

#[test]
fn a_comment_stays_within_githubs_limit() {
    let names: Vec<_> = (0..1500).map(|number| format!("job-{number}")).collect();
    let project = committed(&[]);
    project.write("jobs.py", beat(&names.iter().map(|name| (&name[..], "t", "60")).collect::<Vec<_>>()));
    let page = project.run(&["diff", "HEAD", "--output-format=markdown"]).stdout;
    assert!(
        page.len() < 65_536 && page.contains("1500 added") && page.ends_with(" more changes.\n"),
        "{page}"
    );
}

#[test]
fn bad_input_says_what_to_do() {
    let refuses = |command: &mut Command, advice: &str| {
        let run = Run::of(command, "");
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(advice), "{}", run.stderr);
    };
    refuses(&mut Project::new(&[]).command(&["diff", "HEAD"]), "git work tree");
    let project = commit(committed(&[("jobs.py", "")]));
    for (arguments, advice) in [
        (&["diff", "nope"][..], "no commit `nope`: name a commit, branch or tag"),
        (&["diff", "--", "--output=written"], "no commit `--output=written`"),
        (&["diff", "HEAD:jobs.py"], "no commit"),
        (&["diff", "HEAD~1...HEAD"], "git merge-base"),
        (&["diff", "HEAD", "missing"], "missing exists neither now nor in `HEAD`"),
        (&["diff", "HEAD", ".", ".."], ".. is outside"),
    ] {
        refuses(&mut project.command(arguments), advice);
    }
    assert!(!project.path("written").exists());
    refuses(project.command(&["diff", "HEAD"]).env("PATH", project.path("")), "cannot run git");
    git(&project, &["clone", "--depth=1", "--no-local", ".", "shallow"]);
    refuses(&mut project.command(&["diff", "HEAD~1", "shallow"]), "git fetch --unshallow");
}

#[test]
fn a_file_that_does_not_parse_gets_a_warning() {
    let project = committed(&[("jobs.py", &daily("job", 1))]);
    project.write("jobs.py", daily("job", 1).replace("= {", "= {{"));
    assert!(
        project.run(&["diff", "HEAD"]).stderr.contains("cannot parse all of jobs.py in the working tree")
    );
}
