//! What a team meets in its first minutes: config, ignore comments, baselines, reports and editors.

mod common;

use common::{Project, Run};
use serde_json::Value;

const IMPORT: &str = "from celery.schedules import crontab\n";
/// `weekday-seven`, with a safe fix.
const ERROR: &str = "crontab(minute=0, hour=9, day_of_week=7)";
/// `wildcard-minute`.
const WARNING: &str = "crontab(hour=9)";
/// `uneven-step`.
const NOTE: &str = r#"crontab(minute="*/45")"#;
const NOTHING: [&str; 0] = [];

fn python(lines: &[&str]) -> String {
    format!("{IMPORT}{}\n", lines.join("\n"))
}

/// A project where each of `names` has the one error.
fn faulty(names: &[&str]) -> Project {
    let project = Project::new(&[]);
    names.iter().for_each(|name| project.write(name, python(&[ERROR])));
    project
}

fn report(project: &Project, arguments: &[&str]) -> Value {
    project.run(&[&["check", "--output-format=json"], arguments].concat()).json()
}

/// The value of `key` in each finding.
fn column(report: &Value, key: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    report["findings"].as_array().unwrap().iter().map(|finding| text(&finding[key])).collect()
}

fn paths(project: &Project, arguments: &[&str]) -> Vec<String> {
    column(&report(project, arguments), "path")
}

#[track_caller]
fn assert_refused(run: &Run, words: &[&str]) {
    assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{}", run.stderr);
    assert!(words.iter().all(|word| run.stderr.contains(word)), "{}", run.stderr);
}

#[test]
fn each_file_takes_the_nearest_config() {
    let project = faulty(&["a.py", "both/a.py", "other/a.py", "own/deep/a.py"]);
    let ignoring = "[tool.cronlint]\nignore = ['weekday-seven']";
    project.write("pyproject.toml", ignoring);
    project.write("both/pyproject.toml", ignoring);
    project.write("both/cronlint.toml", "");
    project.write("other/pyproject.toml", "[tool.ruff]");
    project.write("own/pyproject.toml", "[tool.cronlint]");
    project.write("ci/quiet.toml", "exclude = ['own']");

    assert_eq!(paths(&project, &[]), ["both/a.py", "own/deep/a.py"]);
    assert_eq!(paths(&project, &["--isolated"]).len(), 4);
    assert_eq!(paths(&project, &["--extend-select=weekday-seven"]).len(), 4);
    assert_eq!(paths(&project, &["--config=ci/quiet.toml"]), ["a.py", "both/a.py", "other/a.py"]);
    let from_below = Run::of(project.command(&[]).current_dir(project.path("other")), "");
    assert_eq!(from_below.status, 0, "{}", from_below.stdout);
}

#[test]
fn a_broken_config_is_named_with_its_line_and_cause() {
    for (setting, cause) in [
        ("ignore = ['never-run']", "there is no rule named `never-run`: did you mean `never-runs`?"),
        ("exclud = []", "did you mean `exclude`?"),
        ("fail_on = 'error'", "did you mean `fail-on`?"),
        ("fail-on = 'warnings'", "did you mean `warning`?"),
        ("tz = 'europe/berlin'", "did you mean `Europe/Berlin`?"),
        ("target = ['celery']", "celery="),
        ("exclude = ['[a']", "[a"),
        ("exclude = 'legacy'", "string"),
        ("exclude = ['a' 'b']", "comma"),
    ] {
        let project = faulty(&["shop/a.py"]);
        project.write("shop/pyproject.toml", format!("[tool.cronlint]\n\n{setting}\n"));
        assert_refused(&project.run(&[]), &["shop/pyproject.toml:3: ", cause]);
    }
    assert_refused(&faulty(&["a.py"]).run(&["--config=gone.toml"]), &["gone.toml"]);
    assert_refused(&faulty(&["a.py"]).run(&["--select=never-run"]), &["did you mean `never-runs`?"]);
}

#[test]
fn the_config_in_the_manual_is_valid() {
    let manual = include_str!("../docs/configuration.md");
    let block = |language: &str| manual.split(language).nth(1).unwrap().split("```").next().unwrap();
    let project = faulty(&["legacy/a.py"]);
    project.write("pyproject.toml", block("```toml"));
    project.write("cronlint-baseline.json", block("```json"));
    project.write(
        "shop/celery.py",
        python(&["beat_schedule = {'cleanup': {'task': 'billing.clean', 'schedule': crontab(minute=0, hour=0, day_of_month=30, month_of_year=2)}}"]),
    );
    let report = report(&project, &[]);
    assert_eq!(column(&report, "rule"), NOTHING);
    assert_eq!(report["summary"]["baselined"], 1);
}

#[test]
fn config_tells_of_decorators_and_of_tasks_elsewhere() {
    let project = Project::new(&[
        (
            "jobs.py",
            "beat_schedule = {'a': {'task': 'tasks.gone', 'schedule': 5}, 'b': {'task': 'tasks.own', 'schedule': 5}}",
        ),
        ("tasks.py", "from company import job\n@job(name='other')\ndef own(): ..."),
    ]);
    assert_eq!(column(&report(&project, &[]), "job"), ["a"]);
    project.write("cronlint.toml", "task-decorators = ['company.job']\nexternal-tasks = ['tasks.g*']");
    assert_eq!(column(&report(&project, &[]), "job"), ["b"]);
}

#[test]
fn a_flag_wins_over_the_config_and_that_over_a_pin() {
    let project = Project::new(&[
        ("a.py", &python(&["crontab.from_string('0 9 * * *')"])),
        ("requirements.txt", "celery[redis]==5.4.0"),
    ]);
    assert_eq!(project.run(&[]).status, 1);
    project.write("cronlint.toml", "target = ['celery=5.5']");
    assert_eq!(project.run(&[]).status, 0);
    assert_eq!(project.run(&["--target=celery=5.4"]).status, 1);
}

#[test]
fn per_file_ignores_take_rules_off_some_files() {
    let project = faulty(&["examples/deep/a.py", "src/a.py", "src/a_pb2.py", "tools/a.py"]);
    for (table, left) in [
        ("'examples/*' = ['weekday-seven']\n'*_pb2.py' = ['all']", ["src/a.py", "tools/a.py"]),
        ("'!src/*' = ['weekday-seven']\n'src' = ['never-runs']", ["src/a.py", "src/a_pb2.py"]),
    ] {
        project.write("cronlint.toml", format!("[per-file-ignores]\n{table}"));
        assert_eq!(paths(&project, &[]), left);
    }
}

#[test]
fn excludes_spare_a_named_file_only_when_forced() {
    let project = faulty(&[".venv/a.py", "ignored/a.py", "src/a.py", "src/legacy/a.py"]);
    project.write(".git/HEAD", "");
    project.write(".gitignore", "ignored/");
    project.write("cronlint.toml", "exclude = ['legacy']");
    assert_eq!(paths(&project, &[]), ["src/a.py"]);
    assert_eq!(paths(&project, &["--exclude=src/a.py"]), ["src/legacy/a.py"]);
    for named in ["src/legacy/a.py", ".venv/a.py"] {
        assert_eq!(paths(&project, &[named]), [named]);
        assert_eq!(project.run(&["--force-exclude", named]).status, 0);
    }
    project.write("cronlint.toml", "exclude = ['legacy']\nforce-exclude = true");
    assert_eq!(paths(&project, &["src/legacy/a.py", "src/a.py"]), ["src/a.py"]);
}

#[test]
fn comments_hide_findings_and_their_fixes() {
    let text = python(&[
        &format!("{ERROR}  # noqa: E501  # cronlint: ignore[never-runs, weekday-seven] on purpose"),
        "beat_schedule = {",
        "    # cronlint: ignore[weekday-seven]",
        "    'above': {",
        "        'task': 'other.job',",
        &format!("        'schedule': {ERROR},"),
        "    },",
        "}",
        "# cronlint: file-ignore[wildcard-minute]",
        "",
        WARNING,
    ]);
    let project = Project::new(&[("a.py", &text)]);
    let report = report(&project, &["--fix", "--unsafe-fixes", "--ignore=unused-suppression"]);
    assert_eq!(column(&report, "rule"), NOTHING);
    assert_eq!(report["summary"]["suppressed"], 3);
    assert_eq!(project.read("a.py"), text);
}

#[test]
fn comments_that_hide_nothing_are_reported() {
    let text = python(&[
        "# cronlint: ignore[never-runs]",
        "# cronlint: ignore[no-such-rule]",
        "# cronlint: disable",
        &format!("{ERROR}, '# cronlint: ignore[weekday-seven]'  # noqa"),
    ]);
    let project = Project::new(&[("a.py", &text)]);
    let all = report(&project, &[]);
    assert_eq!(column(&all, "line"), ["2", "3", "4", "5"]);
    assert_eq!(column(&all, "rule")[2..], ["unused-suppression", "weekday-seven"]);
    assert_eq!(column(&report(&project, &["--ignore=never-runs"]), "line"), ["3", "4", "5"]);
}

fn with_baseline(files: &[&str]) -> Project {
    let project = Project::new(&[("cronlint.toml", "baseline = 'baseline.json'")]);
    files.iter().for_each(|name| project.write(name, python(&["crontab(minute=61)"])));
    assert_eq!(project.run(&["--write-baseline=baseline.json"]).status, 0);
    project
}

#[test]
fn a_baseline_accepts_a_moved_fault_but_not_a_copy_or_another_value() {
    let project = with_baseline(&["a.py"]);
    for (lines, new, stale) in [
        (&["", "crontab(", "    minute = 61,", ")"][..], &[][..], 0),
        (&["crontab(minute=61)", "crontab(minute=61)"], &["3"], 0),
        (&["crontab(minute=62)"], &["2"], 1),
        (&["crontab(minute=1)"], &[], 1),
    ] {
        project.write("a.py", python(lines));
        let report = report(&project, &[]);
        assert_eq!(column(&report, "line"), new, "{lines:?}");
        assert_eq!(report["summary"]["stale_baseline"], stale, "{lines:?}");
        assert_eq!(project.run(&[]).status, i32::from(!new.is_empty()));
    }
}

#[test]
fn stale_entries_are_counted_and_dropped_in_checked_files_only() {
    let project = with_baseline(&["mended.py", "deleted.py", "kept/a.py"]);
    project.write("mended.py", "");
    std::fs::remove_file(project.path("deleted.py")).unwrap();
    let stale = |arguments| report(&project, arguments)["summary"]["stale_baseline"].clone();
    assert_eq!([stale(&[]), stale(&["mended.py"]), stale(&["kept"])], [2, 1, 0]);

    project.run(&["mended.py", "--write-baseline=baseline.json"]);
    assert_eq!(column(&serde_json::from_str(&project.read("baseline.json")).unwrap(), "path"), ["kept/a.py"]);
    assert_eq!(Run::of(project.command(&[]).current_dir(project.path("kept")), "").status, 0);
}

#[test]
fn fix_leaves_accepted_findings_alone() {
    let project = faulty(&["old.py"]);
    project.run(&["--write-baseline=baseline.json"]);
    project.write("new.py", python(&[ERROR]));
    assert_eq!(project.run(&["--fix", "--baseline=baseline.json"]).status, 0);
    assert_eq!([project.read("old.py").contains("=7"), project.read("new.py").contains("=7")], [true, false]);
}

#[test]
fn a_baseline_that_cannot_be_read_stops_the_run() {
    let project = faulty(&["a.py"]);
    assert_refused(&project.run(&["--baseline=baseline.json"]), &["baseline.json"]);
    let future = "{\n\"version\": 2, \"findings\": []}";
    project.write("baseline.json", future);
    for flag in ["--baseline=baseline.json", "--write-baseline=baseline.json"] {
        assert_refused(&project.run(&[flag]), &["baseline.json", "version 2", "line 2"]);
    }
    assert_eq!(project.read("baseline.json"), future);
}

#[test]
fn fail_on_sets_the_mildest_severity_that_fails() {
    for (call, statuses) in [(ERROR, [1, 1, 1, 0]), (WARNING, [1, 1, 0, 0]), (NOTE, [1, 0, 0, 0])] {
        let project = Project::new(&[("a.py", &python(&[call]))]);
        let status = |level| project.run(&["--extend-select=uneven-step", "--fail-on", level]).status;
        assert_eq!(project.run(&["--extend-select=uneven-step"]).status, statuses[1], "{call}");
        project.write("cronlint.toml", "fail-on = 'never'");
        assert_eq!(project.run(&[]).status, 0);
        assert_eq!(["note", "warning", "error", "never"].map(status), statuses, "{call}");
    }
}

#[test]
fn one_run_feeds_the_log_and_files() {
    let project = faulty(&["a.py"]);
    let run = project.run(&["--output-format=concise", "--report=sarif=out.sarif", "--report=junit=out.xml"]);
    assert_eq!(run.status, 1, "{}", run.stderr);
    assert!(run.stdout.starts_with("a.py:2:39: error[weekday-seven]: "), "{}", run.stdout);
    assert_eq!(project.read("out.sarif"), project.run(&["--output-format=sarif"]).stdout);
    assert_eq!(project.read("out.xml"), project.run(&["--output-format=junit"]).stdout);

    assert_refused(&project.run(&["--report=pdf=out.pdf"]), &["`pdf` is not a format"]);
    let unwritable = project.run(&["--report=json=a.py/out.json"]);
    assert!(unwritable.status == 2 && unwritable.stderr.contains("cannot write a.py/out.json"));
}

#[test]
fn github_gets_the_worst_first_and_a_step_summary() {
    let project = Project::new(&[
        (".git/HEAD", ""),
        ("src/a.py", &python(&[WARNING, ERROR])),
        ("summary.md", "Earlier output\n"),
    ]);
    let run = |format| {
        let mut command = project.command(&["--output-format", format]);
        Run::of(
            command.current_dir(project.path("src")).env("GITHUB_STEP_SUMMARY", project.path("summary.md")),
            "",
        )
    };
    run("concise");
    assert_eq!(project.read("summary.md"), "Earlier output\n");

    let log = run("github").stdout;
    let heads: Vec<_> = log.lines().map(|line| line.split(",endLine").next().unwrap()).collect();
    assert_eq!(
        heads,
        [
            "::error title=cronlint (weekday-seven),file=src/a.py,line=3",
            "::warning title=cronlint (wildcard-minute),file=src/a.py,line=2"
        ]
    );
    let summary = project.read("summary.md");
    assert!(summary.starts_with("Earlier output\n## cronlint"), "{summary}");
    assert!(summary.find("| error | `weekday-seven`").unwrap() < summary.find("| warning |").unwrap());
}

#[test]
fn standard_input_stands_in_for_a_file_of_the_project() {
    let project =
        Project::new(&[("shop/days.py", "SUNDAY = 7"), ("shop/__init__.py", ""), ("shop/a.py", "")]);
    let text = python(&["from shop.days import SUNDAY", &ERROR.replace('7', "SUNDAY")]);
    let run =
        |arguments: &[&str]| Run::of(project.command(arguments).args(["--output-format=json", "-"]), &text);
    assert_eq!(column(&run(&["--stdin-filename=shop/a.py"]).json(), "path"), ["shop/a.py"]);
    assert_eq!(column(&run(&["--stdin-filename=shop/unsaved.py"]).json(), "rule"), ["weekday-seven"]);
    assert_eq!(Run::of(&mut project.command(&["-"]), &python(&[ERROR])).status, 1);
    assert_refused(&run(&["shop"]), &["standard input"]);
    project.write("shop/cronlint.toml", "ignore = ['weekday-seven']");
    assert_eq!(run(&["--stdin-filename=shop/a.py"]).status, 0);
}

/// An editor replaces its buffer with the output, so that is the whole text whatever happens.
#[test]
fn standard_input_is_fixed_to_standard_output() {
    let project = Project::new(&[("a.py", "saved"), ("cronlint.toml", "exclude = ['legacy']")]);
    let fixed = ERROR.replace('7', "0");
    for (name, before, after, status) in [
        ("a.py", python(&[ERROR]), python(&[&fixed]), 0),
        ("a.py", python(&[ERROR, WARNING]), python(&[&fixed, WARNING]), 1),
        ("a.py", "x = 1".into(), "x = 1".into(), 0),
        ("legacy/a.py", python(&[ERROR]), python(&[ERROR]), 0),
    ] {
        let run =
            Run::of(&mut project.command(&["--fix", "--force-exclude", "--stdin-filename", name]), &before);
        assert_eq!((run.stdout, run.status), (after, status), "{}", run.stderr);
    }
    assert_eq!(project.read("a.py"), "saved");
}

#[test]
fn completions_know_the_flags() {
    let project = Project::new(&[]);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let run = project.run(&["completions", shell]);
        assert!(run.status == 0 && run.stdout.contains("write-baseline"), "{shell}");
    }
    assert_refused(&project.run(&["completions", "dos"]), &["bash"]);
}
