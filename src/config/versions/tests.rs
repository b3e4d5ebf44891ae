use std::fs;

use super::{Allowed, Targets, Versions};
use crate::config::tests::project;
use crate::project::Files;
use crate::schedule::Dialect::{self, Airflow, Apscheduler, Celery, Huey};

fn shown(allowed: Option<Allowed>) -> String {
    allowed.map_or("none".to_owned(), |allowed| format!("{} to {}", allowed.oldest, allowed.newest))
}

fn allowed(dialect: Dialect, files: &[(&str, &str)]) -> String {
    let root = project(files);
    shown(Versions::default().allowed(&Files::default(), dialect, &root.path().join("app/jobs"), root.path()))
}

#[test]
fn requirement_lines() {
    for (dialect, text, expected) in [
        (Celery, "Celery[redis, sqs] == 5.3.6  # pinned", "5.3 to 5.3"),
        (Celery, "celery==5.2.7 \\\r\n    --hash=sha256:00 \\\r\n    --hash=sha256:11\r\n", "5.2 to 5.2"),
        (Celery, "celery>=5.2.3,\\\n<5.5", "5.2 to 5.4"),
        (Celery, "celery (>5.2.1,<5.2.3)", "5.2 to 5.2"),
        (Celery, "celery~=5.3", "5.3 to 5.7"),
        (Celery, "celery<5", "4.4 to 4.4"),
        (Celery, "celery==5.6.0rc1", "5.6 to 5.6"),
        (Celery, "celery==5.9.1", "5.9 to 5.9"),
        (Celery, "celery==5.2.7; python_version<'3.8'\rcelery>=5.4; python_version>='3.8'", "5.2 to 5.7"),
        (Celery, "celery\ncelery-redbeat==2.0\ndjango-celery==3.1\n# celery==5.0", "none"),
        (Celery, "celery @ git+https://example.com/celery@v5.1\ncelery==five\n-r\n-r ..", "none"),
        (Airflow, "apache_airflow[celery]>=2.7,<3\napache-airflow-providers-celery==3.1", "2.7 to 2.11"),
        (Airflow, "apache-airflow-core==3.1.*", "3.1 to 3.1"),
        (Apscheduler, "APScheduler>=4.0.0a5", "4.0 to 4.0"),
        (Huey, "huey>=2.5,<3", "2.5 to 2.5"),
        (Huey, "huey<3", "2.0 to 2.0"),
    ] {
        assert_eq!(allowed(dialect, &[("requirements.txt", text)]), expected, "{text}");
    }
}

#[test]
fn several_requirements_files() {
    let constrained = [
        ("requirements/prod.txt", "-r base.txt\n--constraint=../pins/all.in"),
        ("requirements/base.txt", "-rprod.txt\ncelery>=5"),
        ("pins/all.in", "celery==5.1.2"),
    ];
    assert_eq!(allowed(Celery, &constrained), "5.1 to 5.1");
    let apart =
        [("requirements-old.txt", "celery==5.0.5"), ("requirements.txt", "celery==5.4.0\ncelery[redis]")];
    assert_eq!(allowed(Celery, &apart), "5.0 to 5.4");
}

#[test]
fn files_as_people_save_them() {
    let text = "\u{feff}celery==5.3.6\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let root = project(&[]);
        fs::write(root.path().join("requirements.txt"), bytes).unwrap();
        assert_eq!(
            shown(Versions::default().allowed(&Files::default(), Celery, root.path(), root.path())),
            "5.3 to 5.3"
        );
    }
}

#[test]
fn lock_files() {
    let lock = "[[package]]\nname = \"celery\"\nversion = \"5.2.7\"\n\n\
        [[package]]\r\ncategory = \"main\"\r\nname = \"celery\"\r\nversion = \"5.4.0\"\r\n\n\
        [[package]]\nname = \"celery\"\nsource = { editable = \".\" }\n\n\
        [[package]]\nname = \"shop\"\nversion = \"5.6.0\"\ndependencies = [\n    { name = \"celery\" },\n]\n";
    for name in ["uv.lock", "poetry.lock", "pdm.lock"] {
        assert_eq!(allowed(Celery, &[(name, lock), ("requirements.txt", "celery==5.0.0")]), "5.2 to 5.4");
    }
    let pipfile = r#"{"_meta": {"sources": []}, "default": {"celery": {"version": "==5.1.2"}}}"#;
    assert_eq!(allowed(Celery, &[("Pipfile.lock", pipfile), ("uv.lock", "broken [")]), "5.1 to 5.1");
}

#[test]
fn pyproject_tables() {
    for (text, expected) in [
        ("project.dependencies = ['celery[redis]>=5.3']", "5.3 to 5.7"),
        ("project.optional-dependencies.jobs = ['celery<5.2']", "4.4 to 5.1"),
        ("dependency-groups.dev = [{include-group = 'a'}, 'celery==5.5.*']", "5.5 to 5.5"),
        ("tool.poetry.dependencies.Celery = '^4.3'", "4.4 to 4.4"),
        ("tool.poetry.dependencies.celery = {version = '~5.2.3', extras = ['redis']}", "5.2 to 5.2"),
        ("tool.poetry.dependencies.celery = '~5'", "5.0 to 5.7"),
        ("tool.poetry.dependencies.celery = '5.1.2 || >= 5.3 <5.5'", "5.1 to 5.4"),
        (
            "tool.poetry.group.jobs.dependencies.celery = [{version = '5.0.*'}, {version = '~=5.3.1'}]",
            "5.0 to 5.3",
        ),
        ("tool.poetry.dependencies.celery = '*'", "none"),
        ("project.dependencies = ['celery==5.3'", "none"),
    ] {
        assert_eq!(allowed(Celery, &[("pyproject.toml", text)]), expected, "{text}");
    }
}

#[test]
fn the_nearest_pin_within_the_project_wins() {
    let files =
        [("requirements.txt", "celery==5.0.0\nhuey==3.0.0"), ("app/requirements.txt", "celery==5.4.0\nhuey")];
    assert_eq!(allowed(Celery, &files), "5.4 to 5.4");
    assert_eq!(allowed(Huey, &files), "3.0 to 3.0");
    let root = project(&files);
    let app = root.path().join("app");
    assert_eq!(Versions::default().allowed(&Files::default(), Huey, &app, &app), None);
}

#[test]
fn targets() {
    assert_eq!(shown(Some(Allowed::any(Celery))), "4.4 to 5.7");
    assert_eq!(shown(Some(Allowed::any(Airflow))), "2.0 to 3.4");
    let mut targets = Targets::default();
    for (target, dialect, expected) in [
        ("celery=5", Celery, "5.0 to 5.7"),
        ("celery=5.4.1", Celery, "5.4 to 5.4"),
        ("Airflow=2", Airflow, "2.0 to 2.11"),
        ("apscheduler=4", Apscheduler, "4.0 to 4.0"),
    ] {
        targets.set(target).unwrap();
        assert_eq!(shown(targets.get(dialect)), expected);
    }
    for target in ["celery", "celery=", "celery=five", "celery=99999", "cron=1"] {
        assert!(targets.set(target).is_err(), "{target}");
    }
}
