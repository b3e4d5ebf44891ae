//! A snippet in another scheduler's spelling.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::{NAME, Snippet, imports, library};
use crate::config::Config;
use crate::frameworks::Workspace;
use crate::model::{Library, Timing, Zone};
use crate::python::Module;
use crate::rules;
use crate::schedule::{Cron, Dialect, Field, Translation};
use crate::source::Source;

pub struct Conversion {
    pub to: Dialect,
    pub translation: Translation,
    /// What the expressions mean. `None` unless they are exact.
    pub sense: Option<Sense>,
}

pub struct Sense {
    pub description: String,
    pub is_interval: bool,
    /// `None` for UTC.
    pub zone: Option<String>,
    /// Under the scheduler that is converted to.
    pub next_runs: Vec<ZonedDateTime>,
}

impl Snippet {
    pub fn convert(&self, to: Dialect, config: &Config, from: Timestamp, count: usize) -> Conversion {
        let (target, timing, zone) = (library(to, config), self.job.timing(), self.job.zone().or_utc());
        let mut translation = match &timing {
            Timing::Unknown(why) => inexact(format!("The schedule is not known: {why}.")),
            _ if !self.is_valid() => {
                inexact("The schedule is invalid, so there is nothing to write.".to_owned())
            }
            Timing::Cron(cron) => self.convert_cron(cron, target, &zone, from),
            Timing::Interval(every) => self.convert_interval(*every, target),
            other => inexact(format!(
                "This runs {}, which neither cron fields nor an interval can say.",
                other.describe()
            )),
        };
        translation.notes.extend(self.caveats().into_iter().filter(|_| self.is_line));
        let sense = translation.exact.then(|| Sense {
            description: timing.describe(),
            is_interval: matches!(timing, Timing::Interval(_)),
            zone: zone.iana_name().filter(|name| *name != "UTC").map(str::to_owned),
            next_runs: match timing {
                Timing::Cron(cron) => {
                    cron.runs_after(from, &zone, target.reader().dst()).take(count).collect()
                }
                _ => Vec::new(),
            },
        });
        Conversion { to, translation, sense }
    }

    /// `code`, which was written for this snippet, with an ignore comment wherever a call needs both day
    /// fields only so as to keep the snippet's times.
    pub fn vouch_for(&self, code: &str, to: Dialect) -> String {
        const RULE: &str = "day-fields-and";
        if self.findings.iter().any(|finding| finding.rule == RULE) {
            return code.to_owned();
        }
        let module = Module::parse(Source::new(NAME.into(), code.as_bytes()).into());
        let inventory = Workspace::detached(imports::of(Some(to))).survey(&module, &Config::default());
        let findings = rules::check(&inventory, |rule| rule == RULE, Timestamp::UNIX_EPOCH);
        let places = findings.iter().filter_map(|finding| finding.place.as_ref());
        let flagged: Vec<_> = places.map(|place| place.start().line).collect();
        let lines = (1..).zip(code.lines()).map(|(number, line)| match flagged.contains(&number) {
            true => format!("{line}  # cronlint: ignore[{RULE}] both are meant\n"),
            false => format!("{line}\n"),
        });
        lines.collect()
    }

    fn convert_cron(&self, cron: &Cron, target: Library, zone: &TimeZone, from: Timestamp) -> Translation {
        let mut translation = target.writer().write(cron);
        let (source, title) = (self.job.library, target.dialect.title());
        if let (Dialect::Apscheduler, Zone::Named(zone)) = (target.dialect, self.job.zone())
            && let Some(name) = zone.iana_name()
        {
            // A trigger does not take its scheduler's zone.
            for call in &mut translation.expressions {
                call.insert_str(call.len() - 1, &format!(", timezone='{name}'"));
            }
        }
        if !translation.exact {
            return translation;
        }
        if let Some(change) = cron.first_parting(from, zone, [source, target].map(|it| it.reader().dst())) {
            translation.notes.push(format!(
                "When the clocks change, as on {}, {title} and {} treat the skipped or repeated hour differently.",
                zone.to_datetime(change).date(),
                source.dialect.title()
            ));
        }
        if self.job.dag().is_some() || self.job.starts.is_some() || self.job.ends.is_some() {
            translation.notes.push(
                "Only the schedule is converted, not its start, its end or any catching up.".to_owned(),
            );
        }
        translation
    }

    fn convert_interval(&self, every: SignedDuration, target: Library) -> Translation {
        let title = target.dialect.title();
        let expression = match target.dialect {
            Dialect::Celery | Dialect::Airflow => format!("timedelta({})", length(every)),
            Dialect::Apscheduler => format!("IntervalTrigger({})", length(every)),
            Dialect::Kailash => every.as_secs_f64().to_string(),
            Dialect::Cron | Dialect::Huey => {
                let nearest =
                    on_the_clock(every).and_then(|cron| target.writer().write(&cron).expressions.pop());
                return inexact(match nearest {
                    Some(form) => format!(
                        "An interval counts from when it starts, and {title} goes by the clock. The nearest form has the same gaps: `{form}`"
                    ),
                    None => format!(
                        "There are no intervals in {title}, and no step keeps this gap: a step starts again with its field."
                    ),
                });
            }
        };
        if (self.job.dag().is_some() || self.job.starts.is_some())
            && target.dialect != self.job.library.dialect
        {
            return inexact(format!(
                "{title} would count the interval from another start. The nearest form has the same gaps: `{expression}`"
            ));
        }
        let note = (target.dialect == Dialect::Kailash)
            .then(|| "These are the `seconds` of `schedule_interval`.".to_owned());
        Translation { exact: true, expressions: vec![expression], notes: Vec::from_iter(note) }
    }
}

fn inexact(why: String) -> Translation {
    Translation { exact: false, expressions: Vec::new(), notes: vec![why] }
}

/// As a keyword argument, in the largest unit that measures it.
fn length(every: SignedDuration) -> String {
    let mut units = [("days", 86_400), ("hours", 3600), ("minutes", 60)].into_iter();
    match units.find(|(_, size)| every.subsec_nanos() == 0 && every.as_secs() % size == 0) {
        Some((unit, size)) => format!("{unit}={}", every.as_secs() / size),
        None => format!("seconds={}", every.as_secs_f64()),
    }
}

/// The schedule with exactly these gaps that runs at the start of each week, if there is one.
fn on_the_clock(every: SignedDuration) -> Option<Cron> {
    let stepped = [(Field::Minute, 60), (Field::Hour, 3600), (Field::Weekday, 86_400)].into_iter();
    let cron = stepped.fold(Cron::every_minute(), |cron, (field, unit)| {
        let step = usize::try_from(every.as_secs() / unit).unwrap_or(usize::MAX).max(1);
        cron.with(field, field.all().iter().step_by(step).collect())
    });
    (cron.gaps() == Some((every, every))).then_some(cron)
}
