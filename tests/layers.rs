//! Imports point one way.

mod common;

use std::fs;

use common::{files_below, repository};

/// A module may use those before it.
const LAYERS: &[&str] = &[
    "source",
    "disk",
    "spelling",
    "schedule",
    "python",
    "project",
    "model",
    "config",
    "accepted",
    "frameworks",
    "database",
    "rules",
    "snippet",
    "engine",
    "fix",
    "changes",
    "report",
    "migrate",
    "cli",
    "lib",
    "main",
];

#[test]
fn each_layer_uses_only_those_below_it() {
    let (root, mut wrong) = (repository().join("src"), Vec::new());
    let rank = |name: &str| {
        LAYERS.iter().position(|layer| *layer == name).unwrap_or_else(|| panic!("no layer {name}"))
    };
    for file in files_below(&root).iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap();
        let (layer, text) = (name.split(['/', '\\', '.']).next().unwrap(), fs::read_to_string(file).unwrap());
        let paths = text.split("crate::").skip(1).map(|rest| rest.split(';').next().unwrap());
        // `crate::{a, b}` names several.
        let used = paths
            .flat_map(|path| path.strip_prefix('{').map_or(vec![path], |group| group.split(", ").collect()));
        let used = used.filter_map(|path| path.split(|it: char| !it.is_alphabetic()).next());
        wrong.extend(used.filter(|used| rank(used) > rank(layer)).map(|used| format!("{name} uses {used}")));
        if text.contains("ruff_python_") && layer != "python" {
            wrong.push(format!("{name} uses the parser"));
        }
        if ["println!", "std::env::", "Timestamp::now"].iter().any(|it| text.contains(it)) && layer != "cli" {
            wrong.push(format!("{name} prints, or reads the environment or the clock"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
