//! A week of jobs as one HTML page that loads nothing. Its script only draws and labels the times computed here.

mod week;

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use minijinja::value::Serde;
use minijinja::{Environment, context};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use sha2::{Digest, Sha256};

use self::week::Week;
use super::listing::Listed;
use super::text::brief;
use super::wording;
use crate::model::{Finding, Job, Severity, Zone};
use crate::source::Span;

pub struct Page<'a> {
    pub title: &'a str,
    pub jobs: &'a [&'a Job],
    pub findings: &'a [Finding],
    pub cwd: &'a Path,
    /// The week starts here.
    pub from: Timestamp,
    /// How many next runs each job shows.
    pub count: usize,
}

#[derive(Serialize)]
struct Row<'a> {
    job: Listed,
    title: String,
    place: String,
    group: &'static str,

    overdue_since: Option<String>,
    starts: Vec<[i64; 3]>,
    findings: Vec<&'a Note>,
}

#[derive(Serialize)]
struct Note {
    rule: &'static str,
    severity: Severity,
    message: String,
    remarks: Vec<String>,
    place: String,
}

/// A call or entry (none for a database row), and which of the jobs there: by name, by normalised schedule, or any.
type Anchor<'a> = (Option<(&'a Path, Span)>, Option<String>);

/// The zone that most jobs name, in which the page opens.
pub fn usual_zone(jobs: &[&Job]) -> TimeZone {
    let names = jobs.iter().filter_map(|job| match job.zone() {
        Zone::Named(zone) => zone.iana_name(),
        _ => Some("UTC"),
    });
    let usual = names.counts().into_iter().max_by_key(|&(name, jobs)| (jobs, name != "UTC", name));
    usual.and_then(|(name, _)| TimeZone::get(name).ok()).unwrap_or(TimeZone::UTC)
}

impl Page<'_> {
    pub fn render(&self) -> String {
        let week = Week { from: self.from };
        let notes = self.findings.iter().map(|finding| self.note(finding)).collect_vec();
        let by_job = self.findings_by_job();
        let rows = self.jobs.par_iter().zip(&by_job);
        let mut rows: Vec<_> =
            rows.map(|(job, own)| self.row(job, week, own.iter().map(|&at| &notes[at]).collect())).collect();
        // From the weekly jobs to those that run all the time, then those that do not run this week.
        rows.sort_by_key(|row| {
            (
                row.starts.is_empty(),
                row.starts.iter().map(|[.., count]| count).sum::<i64>(),
                row.starts.first().copied(),
            )
        });
        let mut unclaimed = notes.iter().map(Some).collect_vec();
        by_job.iter().flatten().for_each(|&at| unclaimed[at] = None);

        // A browser hashes the text with its line ends normalised, and a checkout may have changed them.
        let [style, script] =
            [include_str!("page.css"), include_str!("page.js")].map(|it| it.replace('\r', ""));
        let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(text));
        let values = context! {
            title => self.title,
            zone => usual_zone(self.jobs).iana_name(),
            first_minute => week.first_minute(),
            minutes => Week::MINUTES,
            rows => Serde(&rows),
            findings => Serde(&notes),
            other_findings => Serde(unclaimed.into_iter().flatten().collect_vec()),
            style_hash => hash(&style),
            script_hash => hash(&script),
            style,
            script,
        };
        let mut templates = Environment::new();
        templates.add_filter("brief", brief);
        // The name's extension turns escaping on.
        let page = templates.render_named_str("page.html", include_str!("page.html"), values);
        page.expect("the template fits its values") + "\n"
    }

    fn row<'a>(&self, job: &Job, week: Week, findings: Vec<&'a Note>) -> Row<'a> {
        let listed = Listed::new(job, self.cwd, self.from, self.count.max(1));
        // Times that depend on when this page was made would show pile-ups that are not there.
        let is_timed = !listed.next_runs.is_empty() && !job.counts_from_switch_on(self.from);
        Row {
            title: listed.title().to_owned(),
            place: listed.place(),
            group: match listed.kind {
                _ if is_timed => "timed",
                _ if job.is_off(self.from) => "off",
                "interval" | "solar" => "floating",
                "cron" | "once" => "undated",
                kind => kind,
            },
            overdue_since: listed.overdue_since(),
            starts: if is_timed { week.starts(job) } else { Vec::new() },
            findings,
            job: listed,
        }
    }

    fn note(&self, finding: &Finding) -> Note {
        Note {
            rule: finding.rule,
            severity: finding.severity,
            message: finding.message.clone(),
            remarks: finding.label.iter().chain(&finding.help).cloned().collect(),
            place: wording::location(finding, self.cwd),
        }
    }

    /// Indices of findings. One about a shared schedule belongs to each job that uses it.
    fn findings_by_job(&self) -> Vec<Vec<usize>> {
        let mut anchored = FxHashMap::<Anchor, Vec<usize>>::default();
        for (index, finding) in self.findings.iter().enumerate() {
            let mut anchor = |place, which| anchored.entry((place, which)).or_default().push(index);
            let Some(place) = &finding.place else {
                anchor(None, finding.job.clone());
                continue;
            };
            for extent in finding.extents.iter().map(|span| Some((&*place.source.path, *span))) {
                anchor(extent, finding.job.clone());
                anchor(extent, Some(finding.subject.clone()));
            }
        }
        let own = self.jobs.iter().map(|job| {
            let places = job
                .parts()
                .map(Some)
                .chain([job.place.as_ref()])
                .map(|it| it.map(|it| (&*it.source.path, it.span)));
            let anchors =
                places.cartesian_product([job.name.clone(), Some(job.schedule().normalised()), None]);
            anchors.filter_map(|anchor| anchored.get(&anchor)).flatten().copied().sorted().dedup().collect()
        });
        own.collect()
    }
}
