//! pip's requirements files.

use std::fs;
use std::path::{Path, PathBuf};

use path_clean::PathClean;
use rustc_hash::FxHashSet;

use super::{Pin, text_of};
use crate::project::Files;

pub fn pins(files: &Files, folder: &Path, names: &[&str]) -> Vec<Pin> {
    let mut waiting = text_files(files, folder, "requirements");
    waiting.extend(text_files(files, &folder.join("requirements"), ""));
    let mut seen = FxHashSet::default();
    let mut pins = Vec::new();
    while let Some(file) = waiting.pop() {
        if !seen.insert(fs::canonicalize(&file).unwrap_or_else(|_| file.clone())) {
            continue;
        }
        for line in logical_lines(&text_of(files, &file)).lines() {
            match included(line) {
                Some(other) => waiting.push(file.with_file_name(other).clean()),
                // Options such as `--hash` follow the requirement.
                None => {
                    pins.extend(line.split("--").next().and_then(|text| Pin::from_requirement(text, names)))
                }
            }
        }
    }
    pins
}

fn text_files(files: &Files, folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let wanted = |name: &str| name.starts_with(prefix) && name.ends_with(".txt");
    (files.entries(folder))
        .filter(|path| path.file_name().is_some_and(|name| wanted(&name.to_string_lossy().to_lowercase())))
        .collect()
}

/// Without comments, and with continued lines joined.
fn logical_lines(text: &str) -> String {
    let mut joined = String::new();
    for line in text.replace("\r\n", "\n").split(['\r', '\n']) {
        let code = line.split_once('#').map_or(line, |(code, _comment)| code);
        match code.strip_suffix('\\') {
            Some(start) => joined += start,
            None => joined.extend([code, "\n"]),
        }
    }
    joined
}

/// The file that a `-r` or `-c` line names.
fn included(line: &str) -> Option<&str> {
    let rest = ["--requirement", "--constraint", "-r", "-c"]
        .into_iter()
        .find_map(|flag| line.trim().strip_prefix(flag))?;
    Some(rest.trim_start_matches('=').trim().trim_matches(['"', '\'']))
}
