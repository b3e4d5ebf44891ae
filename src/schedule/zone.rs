//! Time zones by name, as Python's `zoneinfo` finds them on Linux.

use jiff::tz::{self, TimeZone};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ZoneFault {
    /// Holds the right spelling.
    WrongCase(String),
    Unknown {
        near: Option<String>,
    },
}

/// Abbreviations that people take for zones, where one zone is nearly always meant.
const ABBREVIATIONS: [(&[&str], &str); 8] = [
    (&["PST", "PDT", "PT"], "America/Los_Angeles"),
    (&["MDT", "MT"], "America/Denver"),
    (&["CDT", "CT"], "America/Chicago"),
    (&["EDT", "ET"], "America/New_York"),
    (&["CEST"], "Europe/Berlin"),
    (&["IST"], "Asia/Kolkata"),
    (&["JST"], "Asia/Tokyo"),
    (&["MSK"], "Europe/Moscow"),
];

pub fn zone(name: &str) -> Result<TimeZone, ZoneFault> {
    // jiff ignores case, and has a zone of its own called `Etc/Unknown`.
    let found = TimeZone::get(name).ok();
    match found.as_ref().and_then(|zone| Some((zone, zone.iana_name()?))) {
        Some((zone, spelling)) if spelling == name => Ok(zone.clone()),
        Some((_, spelling)) => Err(ZoneFault::WrongCase(spelling.to_owned())),
        None => Err(ZoneFault::Unknown { near: near(name.trim()) }),
    }
}

fn near(name: &str) -> Option<String> {
    let abbreviation = ABBREVIATIONS.iter().find(|(short, _)| short.contains(&name));
    abbreviation
        .map(|(_, zone)| (*zone).to_owned())
        .or_else(|| fixed_offset(name))
        .or_else(|| misspelled(name))
}

/// `UTC+3` is `Etc/GMT-3`: these zones have POSIX's sign.
fn fixed_offset(name: &str) -> Option<String> {
    let offset = name.strip_prefix("UTC").or_else(|| name.strip_prefix("GMT"))?;
    let hours: i8 = offset.strip_suffix(":00").unwrap_or(offset).parse().ok()?;
    Some(format!("Etc/GMT{:+}", -i16::from(hours))).filter(|zone| TimeZone::get(zone).is_ok())
}

/// The zone with the nearest city, which also finds one that was put on the wrong continent.
fn misspelled(name: &str) -> Option<String> {
    let city = |zone: &str| zone.rsplit('/').next().unwrap_or(zone).to_lowercase().replace(' ', "_");
    let wanted = Some(city(name)).filter(|city| (4..40).contains(&city.len()))?;
    let zones = tz::db().available().map(|zone| zone.as_str().to_owned());
    let (distance, zone) = zones.map(|zone| (strsim::osa_distance(&wanted, &city(&zone)), zone)).min()?;
    (distance <= wanted.len() / 4).then_some(zone)
}
