//! Run times in a zone: what each scheduler does when the clocks change.

use std::iter::successors;

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::calendar::Direction;
use super::cron::Cron;
use super::field::Field;

const SECOND: SignedDuration = SignedDuration::from_secs(1);
const YEAR: SignedDuration = SignedDuration::from_hours(366 * 24);

/// What a scheduler does with the times that a clock change skips or repeats.
///
/// The examples are New York's, where 02:00 becomes 03:00 in spring and 01:00 in autumn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DstPolicy {
    /// Runs whenever the clock shows the time: 02:30 is lost, and 01:30 runs twice.
    FollowClock,
    /// 02:30 runs at 03:00, and 01:30 once, on the first pass.
    CatchUp,
    /// 02:30 runs at 03:30, and 01:30 once, on the first pass.
    ShiftFirstPass,
    /// 02:30 runs at 03:30, and 01:30 once, on the second pass.
    ShiftSecondPass,
    /// 02:30 runs at 03:30, and 01:30 twice.
    ShiftBothPasses,
    /// Waits as long as the clock would take if it did not change.
    Elapsed,
    /// `FollowClock` if the minute or hour starts with `*`; else `CatchUp`.
    Debian,
    /// `ShiftSecondPass`, but a schedule with every hour takes `FollowClock`, or `Elapsed` in older versions.
    Airflow { hourly_follows_clock: bool },
}

impl DstPolicy {
    /// Settles the policies that depend on the schedule.
    fn for_schedule(self, cron: &Cron) -> Self {
        match self {
            Self::Debian if cron.starred_time => Self::FollowClock,
            Self::Debian => Self::CatchUp,
            Self::Airflow { .. } if cron.restricts(Field::Hour) => Self::ShiftSecondPass,
            Self::Airflow { hourly_follows_clock: true } => Self::FollowClock,
            Self::Airflow { hourly_follows_clock: false } => Self::Elapsed,
            policy => policy,
        }
    }
}

/// A run time that a clock change skips or repeats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DstWindow {
    /// The first such time at this change.
    pub time: DateTime,
    pub skipped: bool,
    /// When the scheduler runs it: never, once or twice.
    pub runs: Vec<ZonedDateTime>,
}

/// A clock change.
#[derive(Clone, Copy)]
struct Change {
    at: Timestamp,
    /// Positive when the clocks go forward.
    shift: SignedDuration,
}

impl Change {
    fn in_year(zone: &TimeZone, after: Timestamp) -> impl Iterator<Item = Self> {
        Self::following(zone, after).take_while(move |change| change.at.duration_since(after) <= YEAR)
    }

    /// The changes after a moment. Some of a zone's transitions only rename its time.
    fn following(zone: &TimeZone, after: Timestamp) -> impl Iterator<Item = Self> {
        let changes = zone.following(after).map(|transition| {
            let at = transition.timestamp();
            Self { at, shift: transition.offset().duration_since(zone.to_offset(moved(at, -SECOND))) }
        });
        changes.filter(|change| !change.shift.is_zero())
    }

    /// The changes whose effects are not over at a moment. None has moved the clocks by more than a day.
    fn unsettled(zone: &TimeZone, moment: Timestamp) -> impl Iterator<Item = Self> {
        Self::following(zone, moved(moment, SignedDuration::from_hours(-25)))
            .skip_while(move |change| change.settled() <= moment)
    }

    /// The last second before any run can be affected.
    fn undisturbed(self) -> Timestamp {
        moved(self.at, -self.shift.abs() - SECOND)
    }

    /// The moment after which no run is affected.
    fn settled(self) -> Timestamp {
        moved(self.at, self.shift.abs())
    }
}

/// Stops at the ends of time.
fn moved(moment: Timestamp, by: SignedDuration) -> Timestamp {
    moment.checked_add(by).unwrap_or(moment)
}

/// A schedule under one scheduler in one zone.
#[derive(Clone)]
pub(super) struct Clock {
    cron: Cron,
    zone: TimeZone,
    policy: DstPolicy,
}

impl Clock {
    pub fn new(cron: &Cron, zone: &TimeZone, policy: DstPolicy) -> Self {
        Self { cron: *cron, zone: zone.clone(), policy: policy.for_schedule(cron) }
    }

    /// The moments at which the scheduler runs a wall-clock time.
    fn resolve(&self, time: DateTime) -> [Option<Timestamp>; 2] {
        use DstPolicy::{CatchUp, Elapsed, FollowClock, ShiftFirstPass, ShiftSecondPass};
        let candidates = self.zone.to_ambiguous_timestamp(time);
        let (earlier, later) = (candidates.earlier().ok(), candidates.later().ok());
        match (candidates.offset(), self.policy) {
            (AmbiguousOffset::Gap { .. }, FollowClock | Elapsed) => [None, None],
            (AmbiguousOffset::Gap { .. }, CatchUp) => {
                [earlier.and_then(|before| Some(Change::following(&self.zone, before).next()?.at)), None]
            }
            (AmbiguousOffset::Fold { .. }, CatchUp | ShiftFirstPass) => [earlier, None],
            (AmbiguousOffset::Fold { .. }, policy) if policy != ShiftSecondPass => [earlier, later],
            _ => [later, None],
        }
    }

    /// The run that the scheduler plans after running at `last`.
    pub fn next(&self, last: Timestamp) -> Option<Timestamp> {
        let wall = self.zone.to_datetime(last);
        if self.policy == DstPolicy::Elapsed {
            let wait = self.cron.wall_run(wall, Direction::Forward)?.duration_since(wall);
            return last.checked_add(wait).ok();
        }
        let onward = self.first_run(wall, last);
        let runs_both_passes = matches!(self.policy, DstPolicy::FollowClock | DstPolicy::ShiftBothPasses);
        if !runs_both_passes || !self.zone.to_ambiguous_timestamp(wall).is_ambiguous() {
            return onward;
        }
        // The clocks may go back before that run, and show an earlier time again.
        let again = Change::following(&self.zone, last)
            .next()
            .filter(|change| onward.is_none_or(|run| change.at <= run))
            .and_then(|change| {
                self.first_run(self.zone.to_datetime(change.at).checked_sub(SECOND).ok()?, last)
            });
        onward.into_iter().chain(again).min()
    }

    /// The first run later than `last` among the wall-clock times after `wall`.
    fn first_run(&self, wall: DateTime, last: Timestamp) -> Option<Timestamp> {
        let next = |time: &DateTime| self.cron.wall_run(*time, Direction::Forward);
        successors(next(&wall), next).flat_map(|time| self.resolve(time)).flatten().find(|&run| run > last)
    }

    /// The runs of a scheduler that was already running at `after`, and so may owe a run that a change moved.
    pub fn runs_after(self, after: Timestamp) -> impl Iterator<Item = Timestamp> {
        let change = Change::unsettled(&self.zone, after).next();
        let start = change.map_or(after, |change| change.undisturbed().min(after));
        successors(self.next(start), move |&last| self.next(last)).skip_while(move |&run| run <= after)
    }

    /// The last run at or before `until`.
    pub fn latest(&self, until: Timestamp) -> Option<Timestamp> {
        let previous = |time: &DateTime| self.cron.wall_run(*time, Direction::Back);
        successors(previous(&self.zone.to_datetime(moved(until, SECOND))), previous).find_map(|time| {
            let before = moved(self.zone.to_ambiguous_timestamp(time).earlier().ok()?, -SECOND);
            self.clone().runs_after(before).take_while(|&run| run <= until).last()
        })
    }

    /// The number of runs after `after`, up to and including `until`. Only those near a change are visited.
    pub fn count(&self, mut after: Timestamp, until: Timestamp) -> u64 {
        let steady =
            |from, to| self.cron.count_wall_runs(self.zone.to_datetime(from), self.zone.to_datetime(to));
        let mut count = 0;
        for change in Change::unsettled(&self.zone, after).take_while(|change| change.undisturbed() < until) {
            let (from, to) = (change.undisturbed().max(after), change.settled().min(until));
            count += steady(after, from);
            count += self.clone().runs_after(from).take_while(|&run| run <= to).count() as u64;
            after = to;
        }
        count + steady(after, until)
    }

    fn window(&self, change: Change) -> Option<DstWindow> {
        let skipped = change.shift.is_positive();
        let shown = self.zone.to_datetime(change.at);
        let start = if skipped { shown.checked_sub(change.shift).ok()? } else { shown };
        let time = self.cron.wall_run(start.checked_sub(SECOND).ok()?, Direction::Forward)?;
        let runs =
            self.resolve(time).into_iter().flatten().map(|run| run.to_zoned_datetime(self.zone.clone()));
        (time.duration_since(start) < change.shift.abs()).then(|| DstWindow {
            time,
            skipped,
            runs: runs.collect(),
        })
    }
}

impl Cron {
    /// The runs strictly after a moment. It ends if there are no more.
    pub fn runs_after(
        &self,
        after: Timestamp,
        zone: &TimeZone,
        policy: DstPolicy,
    ) -> impl Iterator<Item = ZonedDateTime> + use<> {
        let zone = zone.clone();
        Clock::new(self, &zone, policy).runs_after(after).map(move |run| run.to_zoned_datetime(zone.clone()))
    }

    /// For each clock change in the year after a moment, the first run time that it skips or repeats.
    pub fn dst_windows(&self, after: Timestamp, zone: &TimeZone, policy: DstPolicy) -> Vec<DstWindow> {
        let clock = Clock::new(self, zone, policy);
        Change::in_year(zone, after).filter_map(|change| clock.window(change)).collect()
    }

    /// The first clock change of the next year at which two policies run it at different times.
    pub fn first_parting(
        &self,
        after: Timestamp,
        zone: &TimeZone,
        policies: [DstPolicy; 2],
    ) -> Option<Timestamp> {
        const NEAR: SignedDuration = SignedDuration::from_hours(3);
        let parts = |&change: &Timestamp| {
            let [ours, theirs] = policies.map(|policy| {
                let runs = Clock::new(self, zone, policy).runs_after(moved(change, -NEAR));
                runs.take_while(move |&run| run <= moved(change, NEAR))
            });
            ours.ne(theirs)
        };
        Change::in_year(zone, after).map(|change| change.at).find(parts)
    }
}
