//! `--fix` and `--diff` change what they should, and nothing else.

mod common;

use std::fs;

use common::Project;
use cronlint::fix::FixedFile;
use cronlint::source::Source;

const IMPORT: &str = "from celery.schedules import crontab\n";

fn project(code: &str) -> Project {
    Project::new(&[("jobs.py", &format!("{IMPORT}{code}"))])
}

/// The exit status, and the code after the fix. A second run must change nothing.
fn fixed(code: &str, flags: &[&str]) -> (i32, String) {
    let project = project(code);
    let arguments = [&["--fix"], flags].concat();
    let status = project.run(&arguments).status;
    let once = project.read("jobs.py");
    project.run(&arguments);
    assert_eq!(project.read("jobs.py"), once);
    (status, once[IMPORT.len()..].to_owned())
}

#[test]
fn positional_arguments_follow_their_table() {
    for (call, status, safe, daring) in [
        (
            "0, 9, 'mon-fri'",
            0,
            "minute=0, hour=9, day_of_week='mon-fri'",
            "minute=0, hour=9, day_of_week='mon-fri'",
        ),
        ("a, b, c", 0, "minute=a, hour=b, day_of_week=c", "minute=a, hour=b, day_of_week=c"),
        ("0, 0, 1", 1, "minute=0, hour=0, day_of_week=1", "minute=0, hour=0, day_of_month=1"),
        ("0, 0, 15", 1, "0, 0, 15", "minute=0, hour=0, day_of_month=15"),
        (
            "0, 0, day, month",
            1,
            "0, 0, day, month",
            "minute=0, hour=0, day_of_month=day, month_of_year=month",
        ),
        ("0, 0, 7", 1, "0, 0, 7", "0, 0, 7"),
        ("0, 0, '1-7'", 1, "0, 0, '1-7'", "0, 0, '1-7'"),
        (
            "0, 0, '*', '*', 0",
            1,
            "0, 0, '*', '*', 0",
            "minute=0, hour=0, day_of_month='*', month_of_year='*', day_of_week=0",
        ),
        (
            "0, 0, 1, day_of_month='1-7'",
            0,
            "minute=0, hour=0, day_of_week=1, day_of_month='1-7'",
            "minute=0, hour=0, day_of_week=1, day_of_month='1-7'",
        ),
    ] {
        let code = format!("crontab({call})\n");
        assert_eq!(fixed(&code, &[]), (status, format!("crontab({safe})\n")), "{call}");
        assert_eq!(fixed(&code, &["--unsafe-fixes"]).1, format!("crontab({daring})\n"), "{call}");
    }
}

#[test]
fn an_ambiguous_fix_prints_both_readings() {
    let run = project("crontab(0, 0, 1)\n").run(&["--fix"]);
    assert!(run.stdout.contains("every Monday") && run.stdout.contains("on the 1st"), "{}", run.stdout);
}

#[test]
fn sunday_becomes_zero() {
    for (before, after) in
        [("7", "0"), ("'7'", "'0'"), ("\"1-7\"", "\"*\""), ("'5-7'", "'0,5,6'"), ("[6, 7]", "\"0,6\"")]
    {
        let call = |days| format!("crontab(minute=0, hour=8, day_of_week={days})\n");
        assert_eq!(fixed(&call(before), &[]), (0, call(after)));
    }
    assert_eq!(fixed("crontab.from_string('0 8 * * 7')\n", &[]).1, "crontab.from_string('0 8 * * 0')\n");
}

#[test]
fn unsafe_fixes_wait_to_be_asked_for() {
    for (before, after) in [
        ("crontab(hour=3)", "crontab(minute=0, hour=3)"),
        ("crontab(\n\thour=3,  # night\n)", "crontab(\n\tminute=0,\n\thour=3,  # night\n)"),
        ("crontab(day_of_week='mon')", "crontab(minute=0, hour=0, day_of_week='mon')"),
        ("crontab(5, day_of_month=1)", "crontab(5, hour=0, day_of_month=1)"),
        ("crontab(hour=24)", "crontab(minute=0, hour=0)"),
        ("crontab(hour=3, day=1)", "crontab(minute=0, hour=3, day_of_month=1)"),
        ("crontab(minute=0, hour=3, day='mon')", "crontab(minute=0, hour=3, day_of_week='mon')"),
        ("crontab('*/30 0 * * *')", "crontab(minute='*/30', hour=0)"),
        ("crontab(*line.split())", "crontab.from_string(line)"),
    ] {
        assert_eq!(fixed(before, &["--target", "celery=5.7"]), (1, before.to_owned()));
        assert_eq!(fixed(before, &["--target", "celery=5.7", "--unsafe-fixes"]), (0, after.to_owned()));
    }
}

#[test]
fn what_cannot_be_fixed_safely_is_left_alone() {
    for code in [
        "SUNDAY = 7\ncrontab(minute=0, hour=8, day_of_week=SUNDAY)\n",
        "crontab(minute=0, hour=8, day_of_week=[\n    6,  # Saturday\n    7,\n])\n",
        "crontab(minute=0, hour=8, day_of_week=7)  # cronlint: ignore[weekday-seven]\n",
        "crontab(minute=0, hour=8, day_of_week=7)\nif broken\n",
        "crontab(minute=0, hour=24, day_of_week=1)\n",
        "f\"{crontab(minute=0, hour=8, day_of_week=[6, 7])}\"\n",
        // An older Celery, which nothing rules out, has no `from_string`.
        "crontab(*line.split())\n",
    ] {
        assert_eq!(fixed(code, &["--unsafe-fixes"]).1, code);
    }
}

#[test]
fn a_fix_that_breaks_the_syntax_is_dropped_and_the_others_stay() {
    let (_, code) = fixed("crontab(a, b, 'mon')\ncrontab(m := 0, b, 'mon')\ncrontab(c, d, 'tue')\n", &[]);
    assert_eq!(
        code,
        "crontab(minute=a, hour=b, day_of_week='mon')\ncrontab(m := 0, b, 'mon')\ncrontab(minute=c, hour=d, day_of_week='tue')\n"
    );
}

#[test]
fn layout_and_encoding_survive() {
    let text = |arguments| format!("\u{feff}{IMPORT}é = '🎉'; crontab(  # (why)\r\n\t{arguments},\r\n)");
    let project = Project::new(&[("jobs.py", &text("(0), # (\r\n\t9, ('mon')"))]);
    assert_eq!(project.run(&["--fix"]).status, 0);
    assert_eq!(project.read("jobs.py"), text("minute=(0), # (\r\n\thour=9, day_of_week=('mon')"));
}

#[test]
fn a_file_that_is_not_utf8_is_checked_and_never_rewritten() {
    let project = Project::new(&[]);
    let bytes = [IMPORT.as_bytes(), b"# caf\xe9\ncrontab(minute=0, hour=8, day_of_week=7)\n"].concat();
    project.write("jobs.py", &bytes);
    let run = project.run(&["--fix"]);
    assert!(run.status == 1 && run.stdout.contains("weekday-seven"));
    assert_eq!(fs::read(project.path("jobs.py")).unwrap(), bytes);
}

#[test]
fn diff_writes_nothing() {
    let project = project("crontab(minute=0, hour=8, day_of_week=7)\n");
    let (before, run) = (project.read("jobs.py"), project.run(&["--diff"]));
    assert!(
        run.status == 1 && run.stdout.contains("\n+crontab(minute=0, hour=8, day_of_week=0)\n"),
        "{}",
        run.stdout
    );
    assert_eq!(project.read("jobs.py"), before);
    project.run(&["--fix"]);
    assert_eq!(project.run(&["--diff"]).status, 0);
}

#[test]
fn a_file_that_changed_since_it_was_read_is_kept() {
    let project = Project::new(&[("jobs.py", "edited meanwhile\n")]);
    let original = Source::new(project.path("jobs.py"), b"as read\n").into();
    let error = FixedFile { original, contents: "fixed\n".into(), applied: Vec::new() }.save().unwrap_err();
    assert!(error.to_string().contains("changed"));
    assert_eq!(project.read("jobs.py"), "edited meanwhile\n");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    const FAULTY: &str = "crontab(minute=0, hour=8, day_of_week=7)\n";

    #[test]
    fn mode_and_link_survive() {
        let project = project(FAULTY);
        fs::set_permissions(project.path("jobs.py"), fs::Permissions::from_mode(0o751)).unwrap();
        symlink("jobs.py", project.path("link.py")).unwrap();
        assert_eq!(project.run(&["--output-format", "concise"]).stdout.lines().count(), 1);
        assert_eq!(project.run(&["--fix", "link.py"]).status, 0);
        assert!(project.path("link.py").is_symlink() && project.read("jobs.py").contains("day_of_week=0"));
        assert_eq!(fs::metadata(project.path("jobs.py")).unwrap().permissions().mode() & 0o777, 0o751);
    }

    #[test]
    fn a_read_only_file_is_kept() {
        let project = project(FAULTY);
        fs::set_permissions(project.path("jobs.py"), fs::Permissions::from_mode(0o444)).unwrap();
        let run = project.run(&["--fix"]);
        assert!(run.status == 2 && run.stderr.contains("read-only"), "{}", run.stderr);
        assert!(project.read("jobs.py").ends_with(FAULTY));
    }

    /// A limit on file size kills the process in the middle of its write; with the signal ignored, the write fails as
    /// on a full disk.
    #[test]
    fn a_write_that_fails_or_is_killed_loses_nothing() {
        for (signal, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
            let project = project(&FAULTY.repeat(100));
            let before = project.read("jobs.py");
            let script = format!("{signal} ulimit -c 0; ulimit -f 1; exec \"$0\" --fix");
            let run = Command::new("sh")
                .args(["-c", &script, env!("CARGO_BIN_EXE_cronlint")])
                .current_dir(project.path(""))
                .output();
            assert_eq!(run.unwrap().status.code(), status);
            assert_eq!(project.read("jobs.py"), before);
        }
    }
}

#[test]
fn a_setting_is_renamed_only_where_that_is_enough() {
    let app =
        "from celery import Celery\napp = Celery()\napp.config_from_object('settings', namespace='CELERY')\n";
    let old = "CELERYBEAT_SCHEDULE = {'a': {'task': 'remote.a', 'schedule': 5}}\n";
    for (rest, is_renamed) in [
        ("", true),
        ("CELERYBEAT_SCHEDULE['b'] = {'task': 'remote.b', 'schedule': 5}\n", false),
        ("CELERY_BEAT_SCHEDULE = {'b': {'task': 'remote.b', 'schedule': 5}}\n", false),
    ] {
        let project = Project::new(&[("worker.py", app), ("settings.py", &format!("{old}{rest}"))]);
        assert_eq!(
            project.run(&["--fix", "--unsafe-fixes", "--target=celery=5.4"]).status,
            i32::from(!is_renamed)
        );
        assert_eq!(project.read("settings.py").starts_with("CELERY_BEAT_SCHEDULE"), is_renamed, "{rest}");
    }
}
