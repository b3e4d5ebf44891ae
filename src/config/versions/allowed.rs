//! From version specifiers to the range of releases that cronlint judges by.

use itertools::Itertools;
use pep440_rs::VersionSpecifier;

use super::{Pin, packages};
use crate::schedule::{Dialect, Version};
use crate::spelling::nearest;

const LIBRARIES: [Dialect; 4] = [Dialect::Celery, Dialect::Airflow, Dialect::Apscheduler, Dialect::Huey];

/// Within the supported releases, unless the project allows none of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowed {
    pub oldest: Version,
    pub newest: Version,
}

impl Allowed {
    /// Every supported release.
    pub fn any(dialect: Dialect) -> Self {
        Self::spanning(supported(dialect)).expect("the newest release is supported")
    }

    /// What the unconditional pins allow together, under any one of the conditional ones.
    pub(super) fn by_pins(dialect: Dialect, pins: &[Pin]) -> Option<Self> {
        // A bare name beside real pins says nothing, but `*` as one of several choices allows anything.
        if pins.iter().all(|pin| pin.specifiers.is_empty()) {
            return None;
        }
        let (conditional, always): (Vec<_>, Vec<_>) = pins.iter().unique().partition(|pin| pin.conditional);
        let together = |version: &pep440_rs::Version| {
            always.iter().all(|pin| pin.allows(version))
                && (conditional.is_empty() || conditional.iter().any(|pin| pin.allows(version)))
        };
        // Pins that contradict each other are for different environments.
        let apart = |version: &pep440_rs::Version| {
            pins.iter().any(|pin| !pin.specifiers.is_empty() && pin.allows(version))
        };

        let named: Vec<_> =
            pins.iter().flat_map(|pin| &pin.specifiers).map(VersionSpecifier::version).unique().collect();
        let unsupported: Vec<_> =
            named.iter().filter_map(|version| minor_of(version)).flat_map(neighbours).unique().collect();
        let span = |allows: &dyn Fn(&pep440_rs::Version) -> bool| {
            let among = |releases: &[Version]| {
                Self::spanning(
                    releases
                        .iter()
                        .copied()
                        .filter(|&release| patches(release, &named).any(|patch| allows(&patch))),
                )
            };
            among(&supported(dialect)).or_else(|| among(&unsupported))
        };
        span(&together).or_else(|| span(&apart))
    }

    fn spanning(releases: impl IntoIterator<Item = Version>) -> Option<Self> {
        let (oldest, newest) = releases.into_iter().minmax().into_option()?;
        Some(Self { oldest, newest })
    }
}

fn supported(dialect: Dialect) -> Vec<Version> {
    let series =
        |major, minors: std::ops::RangeInclusive<u16>| minors.map(move |minor| Version::new(major, minor));
    let earlier = match dialect {
        Dialect::Celery => Some(series(4, 4..=4)),
        Dialect::Airflow => Some(series(2, 0..=11)),
        _ => None,
    };
    let newest = dialect.newest();
    earlier.into_iter().flatten().chain(series(newest.major, 0..=newest.minor)).collect()
}

fn minor_of(version: &pep440_rs::Version) -> Option<Version> {
    let part = |index| u16::try_from(version.release().get(index).copied().unwrap_or(0)).ok();
    Some(Version::new(part(0)?, part(1)?))
}

/// A release that a specifier names, and one before it for the sake of `<`.
fn neighbours(named: Version) -> [Version; 2] {
    let before = match named.minor {
        0 => Version::new(named.major.saturating_sub(1), 0),
        minor => Version::new(named.major, minor - 1),
    };
    [before, named]
}

/// Enough of a release's patches to meet any range that the `named` versions bound.
fn patches(release: Version, named: &[&pep440_rs::Version]) -> impl Iterator<Item = pep440_rs::Version> {
    let patch = move |patch| pep440_rs::Version::new([release.major.into(), release.minor.into(), patch]);
    let bounds = named.iter().filter(move |version| minor_of(version) == Some(release));
    let next = move |version: &pep440_rs::Version| {
        patch(version.release().get(2).map_or(1, |number| number.saturating_add(1)))
    };
    bounds.flat_map(move |&version| [version.clone(), next(version)]).chain([patch(0)])
}

/// The versions that `--target` or the config names, which win over the project's pins.
#[derive(Clone, Debug, Default)]
pub struct Targets(Vec<(Dialect, Allowed)>);

impl Targets {
    pub fn get(&self, dialect: Dialect) -> Option<Allowed> {
        self.0.iter().rfind(|(named, _)| *named == dialect).map(|&(_, allowed)| allowed)
    }

    /// Reads `celery=5.4`.
    pub(in crate::config) fn set(&mut self, target: &str) -> Result<(), String> {
        let malformed =
            || format!("the target `{target}` is not a library and a version, as in `celery=5.4`");
        let (name, version) = target.split_once('=').ok_or_else(malformed)?;
        let name = name.trim().to_lowercase();
        let is_named = |&library: &Dialect| {
            library.name() == name || packages(library).is_some_and(|all| all.contains(&name.as_str()))
        };
        let dialect = LIBRARIES.into_iter().find(is_named).ok_or_else(|| unknown_library(&name))?;
        let pin = Pin::new(&format!("=={}.*", version.trim_start_matches('=').trim()), false);
        self.0.push((dialect, Allowed::by_pins(dialect, pin.as_slice()).ok_or_else(malformed)?));
        Ok(())
    }
}

fn unknown_library(name: &str) -> String {
    let keys = LIBRARIES.map(Dialect::name);
    match nearest(name, keys) {
        Some(meant) => format!("`{name}` is not a target: did you mean `{meant}`?"),
        None => format!("`{name}` is not a target: use one of {}", keys.join(", ")),
    }
}
