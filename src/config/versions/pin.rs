//! One statement about a library's version.

use pep440_rs::{Version, VersionSpecifier, VersionSpecifiers};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Pin {
    pub specifiers: Vec<VersionSpecifier>,
    /// It is one of several choices, as with an environment marker.
    pub conditional: bool,
}

impl Pin {
    /// From PEP 440 text, as in `>=5.2,<6`.
    pub fn new(specifiers: &str, conditional: bool) -> Option<Self> {
        let specifiers: VersionSpecifiers = specifiers.trim().trim_end_matches(',').parse().ok()?;
        Some(Self { specifiers: specifiers.into_iter().collect(), conditional })
    }

    /// From a PEP 508 requirement, as in `celery[redis]>=5.2; python_version > "3.9"`, if it is for one of `names`.
    pub fn from_requirement(requirement: &str, names: &[&str]) -> Option<Self> {
        let (requirement, marker) = requirement.split_once(';').unwrap_or((requirement, ""));
        let requirement = requirement.trim();
        let rest =
            requirement.trim_start_matches(|letter: char| letter.is_alphanumeric() || "-_.".contains(letter));
        if !is_one_of(&requirement[..requirement.len() - rest.len()], names) {
            return None;
        }
        let specifiers = rest.split_once(']').map_or(rest, |(_extras, after)| after);
        Self::new(specifiers.trim().trim_matches(['(', ')']), !marker.trim().is_empty())
    }

    pub fn allows(&self, version: &Version) -> bool {
        self.specifiers.iter().all(|specifier| specifier.contains(version))
    }
}

/// Letter case and the kind of separator are not part of a package's name.
pub fn is_one_of(package: &str, names: &[&str]) -> bool {
    names.contains(&package.to_lowercase().replace(['_', '.'], "-").as_str())
}
