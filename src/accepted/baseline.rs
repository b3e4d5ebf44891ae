//! A file of accepted findings, so that only new ones are reported.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use path_clean::PathClean;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::fingerprints;
use crate::disk::{read_text, relative, write_atomically};
use crate::model::Finding;

/// The path that a `checked` callback is asked about for database rows.
pub const DATABASE: &str = "<database>";

const VERSION: u64 = 1;

#[derive(Debug)]
pub struct Baseline {
    /// Paths are relative to it, so the working directory does not matter.
    folder: PathBuf,
    entries: BTreeSet<Entry>,
    accepted: FxHashSet<String>,
}

#[derive(Deserialize, Serialize)]
struct Stored {
    version: KnownVersion,
    findings: BTreeSet<Entry>,
}

/// Refused while parsing, so that the error has a line.
#[derive(Deserialize, Serialize)]
#[serde(try_from = "u64")]
struct KnownVersion(u64);

impl TryFrom<u64> for KnownVersion {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        match version {
            VERSION => Ok(Self(version)),
            _ => Err(format!("this cronlint reads version {VERSION}, but found version {version}")),
        }
    }
}

/// Only the fingerprint is matched. The rest is for whoever reviews the file.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
struct Entry {
    path: Option<String>,
    rule: String,
    job: Option<String>,
    subject: String,
    fingerprint: String,
}

impl Entry {
    fn file(&self, folder: &Path) -> PathBuf {
        self.path.as_ref().map_or_else(|| DATABASE.into(), |path| folder.join(path).clean())
    }
}

impl Baseline {
    /// `path` is absolute.
    pub fn read(path: &Path) -> Result<Self> {
        let context = || format!("cannot read the baseline {}", path.display());
        let text = read_text(path).with_context(context)?;
        let Stored { findings: entries, .. } = serde_json::from_str(&text).with_context(context)?;
        let accepted = entries.iter().map(|entry| entry.fingerprint.clone()).collect();
        Ok(Self { folder: folder_of(path), entries, accepted })
    }

    /// Accepts `findings`, and keeps the entries of files that still exist and were not `checked`.
    pub fn write(path: &Path, findings: &[Finding], checked: &dyn Fn(&Path) -> bool) -> Result<()> {
        let folder = folder_of(path);
        let has_entries = path.metadata().is_ok_and(|file| file.len() > 0);
        let mut entries = if has_entries { Self::read(path)?.entries } else { BTreeSet::new() };
        entries.retain(|entry| {
            let file = entry.file(&folder);
            !checked(&file) && (entry.path.is_none() || file.exists())
        });
        entries.extend(findings.iter().zip(fingerprints(findings, &folder)).map(|(finding, fingerprint)| {
            Entry {
                path: finding.place.as_ref().map(|place| relative(&place.source.path, &folder)),
                rule: finding.rule.to_owned(),
                job: finding.job.clone(),
                subject: finding.subject.clone(),
                fingerprint,
            }
        }));
        let text =
            serde_json::to_string_pretty(&Stored { version: KnownVersion(VERSION), findings: entries })?;
        write_atomically(path, &(text + "\n"))
            .with_context(|| format!("cannot write the baseline {}", path.display()))
    }

    /// One answer for each finding. Pass all of a file's findings together.
    pub fn accepts(&self, findings: &[Finding]) -> Vec<bool> {
        fingerprints(findings, &self.folder).iter().map(|print| self.accepted.contains(print)).collect()
    }

    /// How many entries of `checked` files match none of `findings`, which include the accepted ones.
    pub fn stale(&self, findings: &[Finding], checked: &dyn Fn(&Path) -> bool) -> usize {
        let current: FxHashSet<_> = fingerprints(findings, &self.folder).into_iter().collect();
        let is_stale =
            |entry: &&Entry| !current.contains(&entry.fingerprint) && checked(&entry.file(&self.folder));
        self.entries.iter().filter(is_stale).count()
    }
}

fn folder_of(path: &Path) -> PathBuf {
    path.join("..").clean()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::accepted::sample::{finding, row, source};

    #[test]
    fn accepts_a_moved_fault_but_not_a_copy_or_another_value() {
        let root = tempfile::tempdir().unwrap();
        let (path, file) = (root.path().join("baseline.json"), root.path().join("a.py"));
        Baseline::write(&path, &[finding(&source(&file, "f(61)"), "61")], &|_| true).unwrap();
        let baseline = Baseline::read(&path).unwrap();

        let edited = source(&file, "\n\nf( 61 )\nf(61)\nf(62)");
        let findings = [finding(&edited, "61"), finding(&edited, "61"), finding(&edited, "62")];
        assert_eq!(baseline.accepts(&findings), [true, false, false]);
        assert_eq!(baseline.stale(&findings, &|_| true), 0);
        assert_eq!(baseline.stale(&findings[2..], &|checked| checked == file), 1);
        assert_eq!(baseline.stale(&[], &|_| false), 0);
    }

    #[test]
    fn a_partial_run_keeps_what_it_did_not_check() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("ci")).unwrap();
        let path = root.path().join("ci/baseline.json");
        let [mended, unchecked, deleted] = ["a.py", "b.py", "c.py"].map(|name| root.path().join(name));
        let mut findings =
            [&mended, &unchecked, &deleted].map(|file| finding(&source(file, "61"), "61")).to_vec();
        findings.push(row("nightly"));
        Baseline::write(&path, &findings, &|_| true).unwrap();
        fs::write(&mended, "").unwrap();
        fs::write(&unchecked, "").unwrap();

        Baseline::write(&path, &[], &|file| file == mended).unwrap();
        assert_eq!(Baseline::read(&path).unwrap().accepts(&findings), [false, true, false, true]);
        assert!(fs::read_to_string(&path).unwrap().contains(r#""path": "../b.py""#));

        Baseline::write(&path, &[], &|file| file == DATABASE).unwrap();
        assert_eq!(Baseline::read(&path).unwrap().accepts(&findings), [false, true, false, false]);
    }

    #[test]
    fn errors_give_file_line_and_cause() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("baseline.json");
        for (text, cause) in [
            ("{\n\"version\": 2, \"entries\": {}}", "found version 2 at line 2"),
            ("\u{feff}{\r\n\"version\": 1,\r\n<<<<<<<", "at line 3"),
        ] {
            fs::write(&path, text).unwrap();
            let error = format!("{:#}", Baseline::read(&path).unwrap_err());
            assert!(error.contains("baseline.json") && error.contains(cause), "{error}");
            assert!(Baseline::write(&path, &[], &|_| true).is_err());
        }
    }
}
