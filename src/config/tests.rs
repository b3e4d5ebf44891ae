use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use tempfile::TempDir;

use super::{Config, Configs, FailOn, Flags, KnownRule};
use crate::schedule::{Dialect, Version};

const RULES: [(&str, bool); 3] = [("never-runs", true), ("unknown-task", true), ("busy-minute", false)];

pub fn project(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::Builder::new().prefix("[legacy]").tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn config(root: &TempDir, flags: Flags, path: &str) -> Result<Arc<Config>> {
    let rules = RULES.map(|(name, on_by_default)| KnownRule { name, on_by_default });
    Configs::new(flags, rules.to_vec(), root.path())?.for_path(&root.path().join(path))
}

fn selected(config: &Config, file: Option<&Path>) -> [bool; 3] {
    RULES.map(|(rule, _)| config.selects(rule, file))
}

fn words(text: &str) -> Vec<String> {
    text.split(',').map(str::to_owned).collect()
}

#[test]
fn the_nearest_file_wins_whole() {
    let root = project(&[
        ("pyproject.toml", "\u{feff}[tool.cronlint]\r\nfail-on = 'note'\r\ntz = 'Asia/Tokyo'\r\n"),
        ("a/pyproject.toml", "project.dependencies = ['cronlint']"),
        ("a/b/pyproject.toml", "broken ["),
        ("c/cronlint.toml", "fail-on = 'error'\nbaseline = '../accepted.json'"),
        ("c/pyproject.toml", "tool.cronlint.fail-on = 'never'"),
    ]);
    let at = |path| config(&root, Flags::default(), path).unwrap();
    assert_eq!(at("a/b/x.py").fail_on, FailOn::Note);
    assert_eq!(at("x.py").zone.as_ref().unwrap().iana_name(), Some("Asia/Tokyo"));
    assert_eq!((at("c").fail_on, at("c/x.py").zone.is_none()), (FailOn::Error, true));
    assert_eq!(at("c").baseline, Some(root.path().join("accepted.json")));

    let fail_on = |flags| config(&root, flags, "c/x.py").unwrap().fail_on;
    assert_eq!(fail_on(Flags { isolated: true, ..Flags::default() }), FailOn::Warning);
    assert_eq!(fail_on(Flags { config: Some("c/pyproject.toml".into()), ..Flags::default() }), FailOn::Never);
    assert_eq!(fail_on(Flags { fail_on: Some(FailOn::Note), ..Flags::default() }), FailOn::Note);
}

#[test]
fn rule_selection() {
    let none = Flags::default;
    for (text, flags, expected) in [
        ("", none(), [true, true, false]),
        ("select = ['all']\nignore = ['never-runs']", none(), [false, true, true]),
        ("select = ['never-runs']\nignore = ['all']", none(), [true, false, false]),
        (
            "extend-select = ['busy-minute']",
            Flags { ignore: words("unknown-task"), ..none() },
            [true, false, true],
        ),
        (
            "ignore = ['never-runs']",
            Flags { select: Some(words("never-runs")), ..none() },
            [true, false, false],
        ),
        (
            "ignore = ['never-runs']",
            Flags { extend_select: words("never-runs"), ..none() },
            [true, true, false],
        ),
    ] {
        let root = project(&[("cronlint.toml", text)]);
        assert_eq!(selected(&config(&root, flags, "x.py").unwrap(), None), expected, "{text}");
    }
}

#[test]
fn patterns() {
    let text = "exclude = ['old', 'src/gen/', '*_pb2.py', '*legacy*']\nexternal-tasks = ['billing.*']\n\
        [per-file-ignores]\n'tests/*' = ['all']\n'!src/**' = ['unknown-task']";
    let root = project(&[("cronlint.toml", text)]);
    let config = config(&root, Flags::default(), "").unwrap();
    for (path, excluded) in [
        ("a/old/b/x.py", true),
        ("src/gen/x.py", true),
        ("a/x_pb2.py", true),
        ("a/src/gen/x.py", false),
        ("older.py", false),
    ] {
        assert_eq!(config.excludes(&root.path().join(path)), excluded, "{path}");
    }
    let at = |path| selected(&config, Some(&root.path().join(path)));
    assert_eq!(
        [at("tests/a/x.py"), at("src/x.py"), at("x.py")],
        [[false; 3], [true, true, false], [true, false, false]]
    );
    assert!(config.is_external_task("billing.tasks.run") && !config.is_external_task("shop.billing.run"));
}

#[test]
fn a_target_flag_replaces_only_its_own_library() {
    let root = project(&[("cronlint.toml", "target = ['celery=5.2', 'airflow=2.9']")]);
    let config = config(&root, Flags { targets: words("celery=5.4"), ..Flags::default() }, "x.py").unwrap();
    let newest = |dialect| config.targets.get(dialect).map(|allowed| allowed.newest);
    assert_eq!(
        [Dialect::Celery, Dialect::Airflow, Dialect::Huey].map(newest),
        [Some(Version::new(5, 4)), Some(Version::new(2, 9)), None]
    );
}

#[test]
fn errors_give_file_line_and_cause() {
    for (line, cause) in [
        ("selcet = []", "did you mean `select`?"),
        ("colour = true", "unknown key `colour`"),
        ("fail-on = 'warnings'", "did you mean `warning`?"),
        ("ignore = ['never_run']", "did you mean `never-runs`?"),
        ("per-file-ignores.x = ['E501']", "no rule named `E501`"),
        ("exclude = ['a[']", "unclosed character class"),
        ("target = ['celry=5']", "did you mean `celery`?"),
        ("tz = 'Mars/Olympus'", "Mars/Olympus"),
        ("select = 'all'", "expected a sequence"),
        ("select = = 1", "="),
    ] {
        let root = project(&[("a/pyproject.toml", &format!("[tool.cronlint]\n\n{line}\n"))]);
        let error = config(&root, Flags::default(), "a/x.py").unwrap_err().to_string();
        assert!(error.starts_with("a/pyproject.toml:3: ") && error.contains(cause), "{error}");
    }
    let error = |flags| config(&project(&[]), flags, "x.py").unwrap_err().to_string();
    assert_eq!(
        error(Flags { ignore: words("ALL"), ..Flags::default() }),
        "there is no rule named `ALL`: did you mean `all`?"
    );
    assert_eq!(
        error(Flags { config: Some("gone.toml".into()), ..Flags::default() }),
        "cannot read gone.toml"
    );
}
