//! A name for a finding that survives reformatting and moves within its file.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::disk::relative;
use crate::model::Finding;

/// One for each finding. Equal findings are told apart by their order, so pass all of a file's together.
///
/// Users' baselines store these: a change to the recipe needs a new baseline version.
pub fn fingerprints(findings: &[Finding], root: &Path) -> Vec<String> {
    let mut seen = FxHashMap::<_, usize>::default();
    let fingerprint = |finding: &Finding| {
        let path = finding.place.as_ref().map(|place| relative(&place.source.path, root)).unwrap_or_default();
        let mut hash = Sha256::new();
        for part in [finding.rule, &path, finding.job.as_deref().unwrap_or_default(), &finding.subject] {
            feed(&mut hash, part);
        }
        let occurrence = seen.entry(hash.clone().finalize().to_vec()).or_default();
        *occurrence += 1;
        feed(&mut hash, &occurrence.to_string());
        format!("{:02x}", hash.finalize()[..16].iter().format(""))
    };
    findings.iter().map(fingerprint).collect()
}

/// The length keeps one part from running into the next.
fn feed(hash: &mut Sha256, part: &str) {
    hash.update(format!("{}:", part.len()));
    hash.update(part);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::accepted::sample::{finding, row, source};

    /// The values are from Python's `hashlib`, by the recipe in `docs/configuration.md`.
    #[test]
    fn values_are_fixed() {
        let file = source("/repo/shop/celery.py", "\n\ncrontab(61)");
        let findings = [finding(&file, "61"), row("nächtlich"), finding(&file, "61")];
        assert_eq!(
            fingerprints(&findings, Path::new("/repo")),
            [
                "72daa7b6eab57fefedef25a14912f1fb",
                "2fcaeb114424794e1c1a4c545b71568b",
                "f4c706c218cc1b60d996536e70ea70de"
            ]
        );
    }
}
