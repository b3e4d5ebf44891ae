//! pip's requirements files.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Pin, text_of};

pub fn pins(folder: &Path, names: &[&str]) -> Vec<Pin> {
    let mut waiting = text_files(folder, "requirements");
    waiting.extend(text_files(&folder.join("requirements"), ""));
    let mut seen = FxHashSet::default();
    let mut pins = Vec::new();
    while let Some(file) = waiting.pop() {
        if !fs::canonicalize(&file).is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        for line in logical_lines(&text_of(&file)).lines() {
            match included(line) {
                Some(other) => waiting.push(file.with_file_name(other)),
                // Options such as `--hash` follow the requirement.
                None => {
                    pins.extend(line.split("--").next().and_then(|text| Pin::from_requirement(text, names)))
                }
            }
        }
    }
    pins
}

fn text_files(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let wanted = |name: &str| name.starts_with(prefix) && name.ends_with(".txt");
    entries
        .filter(|entry| wanted(&entry.file_name().to_string_lossy().to_lowercase()))
        .map(|entry| entry.path())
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
