//! Dependencies in `pyproject.toml`: the standard tables, and Poetry's.

use std::path::Path;

use itertools::Itertools;
use pep440_rs::Version;
use toml::{Table, Value};

use super::pin::{Pin, is_one_of};
use super::text_of;
use crate::project::Files;

/// Where lists of requirements stand. `*` is any key.
const LISTS: [&str; 7] = [
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "tool.uv.dev-dependencies",
    "tool.uv.constraint-dependencies",
    "tool.pdm.dev-dependencies.*",
    "tool.hatch.envs.*.dependencies",
];

/// Where tables from a name to a constraint stand.
const POETRY_TABLES: [&str; 3] =
    ["tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.poetry.group.*.dependencies"];

pub fn pins(files: &Files, folder: &Path, names: &[&str]) -> Vec<Pin> {
    let file =
        Value::Table(text_of(files, &folder.join("pyproject.toml")).parse::<Table>().unwrap_or_default());
    let requirements = LISTS.iter().flat_map(|path| at(&file, path)).filter_map(Value::as_array).flatten();
    let standard = requirements.filter_map(|requirement| Pin::from_requirement(requirement.as_str()?, names));
    let entries = POETRY_TABLES.iter().flat_map(|path| at(&file, path)).filter_map(Value::as_table).flatten();
    standard
        .chain(entries.filter(|(name, _)| is_one_of(name, names)).flat_map(|(_, entry)| poetry_pins(entry)))
        .collect()
}

fn at<'a>(file: &'a Value, path: &str) -> Vec<&'a Value> {
    path.split('.').fold(vec![file], |values, step| {
        let entries = values.into_iter().filter_map(Value::as_table).flatten();
        entries.filter(|(key, _)| step == "*" || step == *key).map(|(_, value)| value).collect()
    })
}

/// An entry is a constraint, a table with a `version`, or a list of such tables.
fn poetry_pins(entry: &Value) -> Vec<Pin> {
    let entries = entry.as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
    let constraints = entries.iter().filter_map(|entry| entry.get("version").unwrap_or(entry).as_str());
    let choices: Vec<_> =
        constraints.flat_map(|text| text.split('|')).filter(|text| !text.is_empty()).collect();
    choices.iter().filter_map(|choice| Pin::new(&as_pep_440(choice)?, choices.len() > 1)).collect()
}

/// Poetry joins clauses with commas or spaces, and lets a space follow an operator.
fn as_pep_440(constraint: &str) -> Option<String> {
    let is_operator = |letter| "<>=!~^".contains(letter);
    let words = constraint.split([',', ' ']).filter(|word| !matches!(*word, "" | "*")).map(str::to_owned);
    let clauses =
        words.coalesce(
            |first, next| if first.ends_with(is_operator) { Ok(first + &next) } else { Err((first, next)) },
        );
    let translate = |clause: String| {
        let version = clause.trim_start_matches(is_operator);
        let keeping = |parts| {
            let series = version.parse::<Version>().ok()?.release().iter().take(parts).join(".");
            Some(format!(">={version},=={series}.*"))
        };
        match &clause[..clause.len() - version.len()] {
            "^" => keeping(1),
            "~" => keeping(2),
            "" | "=" => Some(format!("=={version}")),
            _ => Some(clause.clone()),
        }
    };
    Some(clauses.map(translate).collect::<Option<Vec<_>>>()?.join(","))
}
