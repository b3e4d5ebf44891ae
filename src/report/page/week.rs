//! The minutes of one week in which a job starts.

use jiff::{SignedDuration, Timestamp};

use crate::model::Job;

#[derive(Clone, Copy)]
pub struct Week {
    pub from: Timestamp,
}

impl Week {
    pub const MINUTES: i64 = 7 * 24 * 60;

    /// In minutes since 1970.
    pub fn first_minute(self) -> i64 {
        minute_of(self.from)
    }

    /// As `[first, step, count]`, so that a job that runs all the time takes no more room than any other.
    pub fn starts(self, job: &Job) -> Vec<[i64; 3]> {
        let mut series: Vec<[i64; 3]> = Vec::new();
        for minute in self.minutes(job) {
            match series.last_mut() {
                Some([first, step, count @ 1]) => (*step, *count) = (minute - *first, 2),
                Some([first, step, count]) if *first + *step * *count == minute => *count += 1,
                _ => series.push([minute, 0, 1]),
            }
        }
        series
    }

    fn minutes(self, job: &Job) -> impl Iterator<Item = i64> {
        let mut runs = job.runs_after(self.from);
        let first = runs.next().map(|run| minute_of(run.timestamp()));
        let minutes = std::iter::successors(first, move |&last| {
            let next = minute_of(runs.next()?.timestamp());
            if next > last {
                return Some(next);
            }
            // A job may run many times a second, so the rest of the minute is skipped and not counted through.
            let next_minute = Timestamp::from_second((last + 1) * 60).ok()?;
            runs = job.runs_after(next_minute.checked_sub(SignedDuration::from_nanos(1)).ok()?);
            Some(minute_of(runs.next()?.timestamp()))
        });
        minutes.map(move |minute| minute - self.first_minute()).take_while(|minute| *minute <= Self::MINUTES)
    }
}

fn minute_of(time: Timestamp) -> i64 {
    time.as_second().div_euclid(60)
}
