//! When Airflow creates a DAG's runs, which depends on more than its schedule.

use std::iter::successors;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::cron::Cron;
use super::dialect::{Dialect, Grammar, Version};
use super::dst::Clock;

const INSTANT: SignedDuration = SignedDuration::from_nanos(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cadence {
    Cron(Cron),
    Every(SignedDuration),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timetable {
    pub cadence: Cadence,
    /// Each run waits for the end of the interval that it covers: Airflow 2's default.
    pub data_interval: bool,
    pub start: Option<Timestamp>,
    pub end: Option<Timestamp>,
    pub catchup: bool,
    pub zone: TimeZone,
    pub version: Version,
}

/// The moments that a cadence marks.
#[derive(Clone)]
enum Ticks {
    Cron(Clock),
    Every { origin: Timestamp, period: SignedDuration },
}

impl Ticks {
    /// The last tick at or before a moment.
    fn latest(&self, moment: Timestamp) -> Option<Timestamp> {
        match self {
            Self::Cron(clock) => clock.latest(moment),
            Self::Every { origin, period } => {
                let late = moment.duration_since(*origin).as_nanos().rem_euclid(period.as_nanos());
                moment.checked_sub(SignedDuration::from_nanos_i128(late)).ok()
            }
        }
    }

    /// The first tick strictly after a moment.
    fn after(&self, moment: Timestamp) -> Option<Timestamp> {
        match self {
            Self::Cron(clock) => clock.clone().runs_after(moment).next(),
            Self::Every { period, .. } => self.latest(moment)?.checked_add(*period).ok(),
        }
    }

    /// The moment if it is a tick; else the next by the wall clock, which passes over any that a change delayed.
    fn earliest(&self, moment: Timestamp) -> Option<Timestamp> {
        match (self, self.after(moment.checked_sub(INSTANT).ok()?)?) {
            (Self::Cron(clock), tick) if tick != moment => clock.next(moment),
            (_, tick) => Some(tick),
        }
    }

    /// The number of ticks after `tick`, up to and including `until`.
    fn count(&self, tick: Timestamp, until: Timestamp) -> u64 {
        match self {
            Self::Cron(clock) => clock.count(tick, until),
            Self::Every { period, .. } => {
                u64::try_from(until.duration_since(tick).as_nanos() / period.as_nanos()).unwrap_or(u64::MAX)
            }
        }
    }
}

/// The runs of a DAG that has been switched on.
struct Plan {
    ticks: Ticks,
    first: Timestamp,
    last: Timestamp,
}

impl Timetable {
    /// Airflow's `run_after` times, from the first run that it creates.
    /// It creates those up to `switched_on` at once.
    pub fn runs(&self, switched_on: Timestamp) -> impl Iterator<Item = ZonedDateTime> + use<> {
        self.runs_from(self.plan(switched_on))
    }

    /// The runs strictly after `switched_on`.
    pub fn upcoming(&self, switched_on: Timestamp) -> impl Iterator<Item = ZonedDateTime> + use<> {
        let skip_backlog =
            |plan: Plan| Some(Plan { first: plan.ticks.after(switched_on)?.max(plan.first), ..plan });
        self.runs_from(self.plan(switched_on).and_then(skip_backlog))
    }

    /// The number of runs that are created at once.
    pub fn backlog(&self, switched_on: Timestamp) -> u64 {
        let plan = self.plan(switched_on).filter(|plan| plan.first <= switched_on);
        plan.map_or(0, |plan| plan.ticks.count(plan.first, plan.last.min(switched_on)).saturating_add(1))
    }

    fn runs_from(&self, plan: Option<Plan>) -> impl Iterator<Item = ZonedDateTime> + use<> {
        let zone = self.zone.clone();
        let runs = plan.into_iter().flat_map(|Plan { ticks, first, last }| {
            successors(Some(first), move |&run| ticks.after(run)).take_while(move |&run| run <= last)
        });
        runs.map(move |run| run.to_zoned_datetime(zone.clone()))
    }

    fn plan(&self, now: Timestamp) -> Option<Plan> {
        let (ticks, first) = match self.cadence {
            Cadence::Cron(cron) => {
                let policy = Grammar { dialect: Dialect::Airflow, version: self.version }.dst();
                let ticks = Ticks::Cron(Clock::new(&cron, &self.zone, policy));
                let first = self.first_cron_tick(&ticks, now)?;
                (ticks, first)
            }
            Cadence::Every(period) if period.is_positive() => {
                let origin = self.first_interval_tick(period, now)?;
                (Ticks::Every { origin, period }, origin)
            }
            Cadence::Every(_) => return None,
        };
        // `end_date` limits where an interval starts, so the last run of a data interval comes after it.
        let run_for = |tick| if self.data_interval { ticks.after(tick) } else { Some(tick) };
        let last = match self.end {
            Some(end) if end < first => return None,
            end => end.and_then(run_for).unwrap_or(Timestamp::MAX),
        };
        Some(Plan { first: run_for(first)?, last, ticks })
    }

    /// The first run's logical date.
    fn first_cron_tick(&self, ticks: &Ticks, now: Timestamp) -> Option<Timestamp> {
        let start = self.start.and_then(|start| ticks.earliest(start));
        if start.is_none() && !self.data_interval && self.version.major >= 3 {
            // With no start date, the last tick is run only if it was missed narrowly.
            let (past, next) = (ticks.latest(now)?, ticks.earliest(now)?);
            let grace = (next.duration_since(past) / 10).max(SignedDuration::from_mins(5));
            return Some(if now.duration_since(past) <= grace { past } else { next });
        }
        if self.catchup {
            return start;
        }
        let latest = ticks.latest(now)?;
        start.max(if self.data_interval {
            ticks.latest(latest.checked_sub(INSTANT).ok()?)
        } else {
            Some(latest)
        })
    }

    fn first_interval_tick(&self, period: SignedDuration, now: Timestamp) -> Option<Timestamp> {
        match (self.catchup, self.data_interval) {
            (true, true) => self.start,
            (true, false) => self.start.or((self.version.major >= 3).then_some(now)),
            (false, false) => self.start.max(Some(now)),
            (false, true) => {
                let grid = Ticks::Every { origin: Timestamp::UNIX_EPOCH, period };
                self.start.max(grid.latest(now)?.checked_sub(period).ok())
            }
        }
    }
}
