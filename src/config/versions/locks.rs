//! The lock files of uv, Poetry, PDM and Pipenv.

use std::path::Path;

use memchr::memmem;
use serde_json::Value;

use super::pin::{Pin, is_one_of};
use super::text_of;
use crate::project::Files;

/// A lock may hold several versions of a package, for different Pythons, so its pins are conditional.
pub fn pins(files: &Files, folder: &Path, names: &[&str]) -> Vec<Pin> {
    ["uv.lock", "poetry.lock", "pdm.lock"]
        .into_iter()
        .map(|file| toml_lock(&text_of(files, &folder.join(file)), names))
        .find(|pins| !pins.is_empty())
        .unwrap_or_else(|| pipfile_lock(&text_of(files, &folder.join("Pipfile.lock")), names))
}

/// Tools write these files, a key on each line. Parsing megabytes of hashes would take longer than the check.
fn toml_lock(text: &str, names: &[&str]) -> Vec<Pin> {
    let pin = |start: usize| {
        let keys = text[start..].lines().skip(1).take_while(|line| !line.starts_with('['));
        let value = |key: &str| {
            keys.clone().find_map(|line| {
                line.strip_prefix(key)?.trim_start().strip_prefix('=')?.split(['"', '\'']).nth(1)
            })
        };
        is_one_of(value("name")?, names).then(|| Pin::new(&format!("=={}", value("version")?), true))?
    };
    memmem::find_iter(text.as_bytes(), "\n[[package]]")
        .map(|at| at + 1)
        .chain(text.starts_with("[[package]]").then_some(0))
        .filter_map(pin)
        .collect()
}

fn pipfile_lock(text: &str, names: &[&str]) -> Vec<Pin> {
    let Ok(Value::Object(groups)) = serde_json::from_str(text) else { return Vec::new() };
    let packages = groups.values().filter_map(Value::as_object).flatten();
    packages
        .filter(|(name, _)| is_one_of(name, names))
        .filter_map(|(_, entry)| Pin::new(entry["version"].as_str()?, true))
        .collect()
}
