//! Runs the projects in `fixtures/cases/`, whose `# expect: rule` comments give their findings.
//!
//! A case is one file or one folder in an area. Errors and warnings must match exactly; a note counts only where it
//! is expected.

mod common;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use common::{Project, files_below, repository};
use cronlint::config::{Configs, Flags};
use cronlint::engine::{Linter, Request};
use cronlint::rules;
use serde_json::Value;

type Found = (String, u64, String);

struct Case {
    name: String,
    project: Project,
    python_files: Vec<String>,
    expected: BTreeSet<Found>,
}

fn cases() -> Vec<Case> {
    let listed = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = listed(&repository().join("fixtures/cases"))
        .flat_map(|area| listed(&area))
        .map(|it| lay_out(&it))
        .collect();
    assert!(cases.len() > 30);
    cases
}

fn lay_out(path: &Path) -> Case {
    let mut case = Case {
        name: path.display().to_string(),
        project: Project::new(&[]),
        python_files: Vec::new(),
        expected: BTreeSet::new(),
    };
    for file in files_below(path) {
        let name = file
            .strip_prefix(if path.is_dir() { path } else { path.parent().unwrap() })
            .unwrap()
            .display()
            .to_string();
        let mut text = String::new();
        for (number, line) in (1..).zip(fs::read_to_string(&file).unwrap().lines()) {
            let (code, rules) = line.split_once("  # expect: ").unwrap_or((line, ""));
            case.expected
                .extend(rules.split_terminator(", ").map(|rule| (name.clone(), number, rule.to_owned())));
            text = text + code + "\n";
        }
        case.project.write(&name, text);
        case.python_files.extend(name.ends_with(".py").then_some(name));
    }
    case
}

fn findings(project: &Project, path: &str) -> Vec<Value> {
    let run = project.run(&[path, "--output-format", "json", "--from", "2027-01-01"]);
    run.json()["findings"].as_array().unwrap().clone()
}

fn located(finding: &Value) -> Found {
    let text = |key: &str| finding[key].as_str().unwrap().to_owned();
    (text("path"), finding["line"].as_u64().unwrap(), text("rule"))
}

#[test]
fn cases_have_their_expected_findings() {
    let mut wrong = Vec::new();
    for case in cases() {
        let counts =
            |finding: &&Value| finding["severity"] != "note" || case.expected.contains(&located(finding));
        let found: BTreeSet<_> = findings(&case.project, ".").iter().filter(counts).map(located).collect();
        wrong.extend(case.expected.difference(&found).map(|it| format!("{}: missed {it:?}", case.name)));
        wrong.extend(found.difference(&case.expected).map(|it| format!("{}: unexpected {it:?}", case.name)));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_file_named_alone_gets_the_findings_that_it_has_in_its_project() {
    for mut case in cases().into_iter().filter(|case| case.python_files.len() > 1) {
        case.python_files.sort_by(|a, b| Path::new(a).cmp(Path::new(b)));
        let alone: Vec<_> = case.python_files.iter().flat_map(|file| findings(&case.project, file)).collect();
        assert_eq!(alone, findings(&case.project, "."), "{}", case.name);
    }
}

#[test]
fn the_screen_changes_no_result() {
    for case in cases() {
        let root = case.project.path("");
        let configs = Configs::new(Flags::default(), rules::known(), &root).unwrap();
        let [screened, unscreened] = [true, false].map(|screens| {
            let request =
                Request { paths: std::slice::from_ref(&root), cwd: &root, configs: &configs, screens };
            let survey = request.survey(Default::default()).unwrap();
            let linted = Linter::new(jiff::Timestamp::UNIX_EPOCH, true).lint(&survey).unwrap();
            let messages: Vec<_> =
                linted.into_iter().flat_map(|file| file.findings).map(|it| it.message).collect();
            (survey.jobs().len(), messages)
        });
        assert_eq!(screened, unscreened, "{}", case.name);
    }
}

#[test]
fn fixes_keep_the_syntax_valid_and_converge() {
    for case in cases() {
        let broken =
            |project| findings(project, ".").iter().filter(|it| it["rule"] == "syntax-error").count();
        let before = broken(&case.project);
        case.project.run(&["--fix", "--unsafe-fixes"]);
        assert_eq!(broken(&case.project), before, "{}", case.name);
        let fixes =
            findings(&case.project, ".").into_iter().flat_map(|it| it["fixes"].as_array().unwrap().clone());
        assert_eq!(
            fixes.filter(|fix| fix["safety"] != "manual").collect::<Vec<_>>(),
            [] as [Value; 0],
            "{}",
            case.name
        );
    }
}

#[test]
fn wording() {
    let mut cases = cases();
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    let mut lines = Vec::new();
    for finding in cases.iter().flat_map(|case| findings(&case.project, ".")) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let fixes = finding["fixes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|fix| format!("\n    {}: {}", text(&fix["safety"]), text(&fix["title"])));
        let help = finding["help"].as_str().map(|help| format!("\n    help: {help}")).unwrap_or_default();
        let line = format!(
            "{}[{}]: {}{help}",
            text(&finding["severity"]),
            text(&finding["rule"]),
            text(&finding["message"])
        );
        lines.push(line + &fixes.collect::<String>());
    }
    insta::assert_snapshot!(itertools::join(lines.into_iter().collect::<BTreeSet<_>>(), "\n"));
}
