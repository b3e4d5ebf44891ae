//! The examples in the README and the rule pages do what they say, and the rules reference is current.

mod common;

use std::fs;

use common::{Project, repository};
use cronlint::rules::RULES;

/// What the examples of the rule pages take for granted.
const PRELUDE: &str = "\
from datetime import datetime, timedelta
from airflow import DAG
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.cron import CronTrigger
from celery import Celery
from celery.schedules import crontab
app = Celery()
scheduler = BackgroundScheduler()
";
/// Their examples need several files or a vast one. `tests/cases.rs` and `tests/files.rs` cover them.
const WITHOUT_EXAMPLE: [&str; 2] = ["late-signal-handler", "file-too-complex"];

fn blocks<'a>(markdown: &'a str, language: &str) -> Vec<&'a str> {
    markdown
        .split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split_once("```").unwrap().0)
        .collect()
}

#[test]
fn each_page_shows_a_fault_and_its_cure() {
    for rule in RULES.iter().filter(|rule| !WITHOUT_EXAMPLE.contains(&rule.name)) {
        let rules_for = |code: &str| {
            let project = Project::new(&[("example.py", &format!("{PRELUDE}{code}"))]);
            let json = project
                .run(&["--extend-select", rule.name, "--output-format", "json", "--from", "2027-01-01"])
                .json();
            json["findings"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["rule"].as_str().unwrap().to_owned())
                .collect::<Vec<_>>()
        };
        let [fault, cure] = blocks(rule.manual, "python")[..] else {
            panic!("{} needs two examples", rule.name)
        };
        assert_eq!(rules_for(fault), [rule.name]);
        assert_eq!(rules_for(cure), [""; 0], "{}", rule.name);
    }
}

#[test]
fn the_rules_reference_is_current() {
    let mut reference = String::from(
        "# Rules\n\n<!-- Made from the pages in src/rules/ by `UPDATE_DOCS=1 cargo test --test manual`. -->\n\n\
         Severity follows the effect. An **error** raises, stops the scheduler or never runs. A **warning** runs, at other\n\
         times than it reads. A **note** is advice, and fails no build. Inside tests, only what raises is reported.\n\n\
         | Rule | Reports |\n|---|---|\n",
    );
    for rule in RULES {
        let off = if rule.on_by_default { "" } else { " Off unless selected." };
        reference += &format!("| [{0}](#{0}) | {1}{off} |\n", rule.name, rule.summary);
    }
    RULES.iter().for_each(|rule| reference += &format!("\n{}", rule.page()));
    let path = repository().join("docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &reference).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == reference, "run UPDATE_DOCS=1 cargo test --test manual");
}

#[test]
fn rule_prints_a_page_or_suggests_a_name() {
    let project = Project::new(&[]);
    assert_eq!(project.run(&["rule"]).stdout.lines().count(), RULES.len());
    assert!(project.run(&["rule", "weekday-seven"]).stdout.contains("### Fix"));
    let run = project.run(&["rule", "weekday-sevn"]);
    assert!(run.status == 2 && run.stderr.contains("did you mean `weekday-seven`"));
}

#[test]
fn the_readme_shows_what_the_commands_do() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let project = Project::new(&[]);
    for file in common::files_below(&repository().join("fixtures/demo")) {
        project.write(file.strip_prefix(repository()).unwrap(), fs::read(&file).unwrap());
    }
    let commands = blocks(&readme, "sh")
        .into_iter()
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("cronlint "));
    let outputs = commands.map(|command| {
        let command = command.split_once("  #").unwrap().0;
        let parts = command.split('"').enumerate();
        let words =
            parts.flat_map(
                |(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
            );
        let run = project.run(&words.collect::<Vec<_>>());
        assert!(run.status < 2 && !run.stdout.is_empty(), "{command}: {}", run.stderr);
        run.stdout
    });
    let outputs: Vec<_> = outputs.collect();
    assert!(outputs[0].starts_with(blocks(&readme, "text")[0]), "{}", outputs[0]);
    assert!(outputs[0].contains("error[weekday-seven]") && outputs[0].contains("warning[day-fields-and]"));
    let changed = outputs[1].lines().filter(|line| line.starts_with("- ") || line.starts_with("+ "));
    assert_eq!(changed.collect::<Vec<_>>(), blocks(&readme, "diff")[0].lines().collect::<Vec<_>>());
}

#[test]
fn each_command_has_an_example_in_its_help() {
    for command in ["check", "list", "explain", "convert", "diff", "migrate", "rule", "completions"] {
        let help = Project::new(&[]).run(&[command, "--help"]).stdout;
        assert!(
            help.split_once("Example").is_some_and(|(_, example)| example.contains("cronlint ")),
            "{command}"
        );
    }
}
