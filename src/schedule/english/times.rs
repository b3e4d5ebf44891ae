//! The times of day: "at 09:00", "every 15 minutes from 09:00 to 17:45".

use itertools::{Itertools, iproduct};
use jiff::SignedDuration;

use super::{describe_interval, list, rank, spans};
use crate::schedule::cron::Cron;
use crate::schedule::field::{Field, Values};

/// Up to this many times read better as a list than as a rhythm.
const FEW: u32 = 4;
/// Up to this many read better as a list than as minutes and hours apart.
const SEVERAL: u32 = 9;

pub(super) struct Phrase {
    pub text: String,
    /// It says "every", so it needs no "every day".
    pub repeats: bool,
}

/// A window may cross midnight only if the schedule is `daily`: else its two parts are on different days.
pub(super) fn describe(cron: &Cron, daily: bool) -> Phrase {
    let [seconds, minutes, hours] = Field::TIME.map(|field| cron.values(field));
    let times = Times { seconds, minutes, hours, daily };
    let count = cron.runs_per_day();
    match times.rhythm().filter(|_| count > FEW) {
        Some(text) => Phrase { text, repeats: true },
        None if count <= SEVERAL => Phrase { text: times.listed(), repeats: false },
        None if times.shows_seconds() => {
            let Phrase { text, repeats } = describe(&cron.with(Field::Second, Values::only(0)), daily);
            let noun = if seconds.len() == 1 { "second" } else { "seconds" };
            let seconds = list(spans(seconds, |second| second.to_string()), "and");
            Phrase { text: format!("{text} (at {noun} {seconds})"), repeats }
        }
        None => Phrase { text: times.by_field(), repeats: true },
    }
}

struct Times {
    seconds: Values,
    minutes: Values,
    hours: Values,
    daily: bool,
}

fn every(seconds: u32) -> String {
    describe_interval(SignedDuration::from_secs(seconds.into()))
}

fn past(minute: u8) -> String {
    format!(":{minute:02}")
}

impl Times {
    fn shows_seconds(&self) -> bool {
        self.seconds != Values::only(0)
    }

    fn time(&self, hour: u8, minute: u8, second: u8) -> String {
        let seconds = if self.shows_seconds() { past(second) } else { String::new() };
        format!("{hour:02}:{minute:02}{seconds}")
    }

    fn listed(&self) -> String {
        let times = iproduct!(self.hours.iter(), self.minutes.iter(), self.seconds.iter());
        format!("at {}", list(times.map(|(hour, minute, second)| self.time(hour, minute, second)), "and"))
    }

    /// From the first run of one hour to the last run of another.
    fn window(&self, (from, to): (u8, u8)) -> Option<String> {
        let first = self.time(from, self.minutes.first()?, self.seconds.first()?);
        Some(format!("from {first} to {}", self.time(to, self.minutes.last()?, self.seconds.last()?)))
    }

    fn whole_window(&self) -> Option<String> {
        self.window((self.hours.first()?, self.hours.last()?))
    }

    /// The stretches of consecutive hours.
    fn stretches(&self) -> Vec<(u8, u8)> {
        let mut runs = self.hours.runs().collect_vec();
        if let (true, &[(0, morning), .., (evening, 23)]) = (self.daily, runs.as_slice()) {
            runs.retain(|&(from, to)| from != 0 && to != 23);
            runs.push((evening, morning));
        }
        runs
    }

    /// The seconds between the runs of one hour, if there are several and they are evenly spaced.
    fn stride_in_hour(&self) -> Option<u32> {
        if self.seconds.len() == 1 {
            return self.minutes.stride().map(|minutes| u32::from(minutes) * 60);
        }
        let one_minute = self.minutes.len() == 1;
        let unbroken = self.minutes.stride() == Some(1) && self.seconds.period(Field::Second).is_some();
        self.seconds.stride().filter(|_| one_minute || unbroken).map(u32::from)
    }

    /// For runs that are evenly spaced, all day or in a few windows.
    fn rhythm(&self) -> Option<String> {
        let per_hour = (self.minutes.len() * self.seconds.len()) as u32;
        if per_hour == 1 && self.hours.stride().is_some_and(|hours| hours > 1) {
            return self.every_few_hours();
        }
        let stride = if per_hour == 1 { 3600 } else { self.stride_in_hour()? };
        let unbroken = stride * per_hour == 3600;
        if self.hours == Field::Hour.all() {
            return self.all_day(stride).filter(|_| unbroken);
        }
        // Windows in neighbouring hours would read as one, with a gap that is easy to miss.
        if !unbroken && self.hours.longest_run() > 1 {
            return None;
        }
        let windows =
            if unbroken { self.stretches() } else { self.hours.iter().map(|hour| (hour, hour)).collect() };
        if windows.len() > 3 || (per_hour <= 2 && windows.iter().any(|(from, to)| from == to)) {
            return None;
        }
        Some(format!(
            "{} {}",
            every(stride),
            list(windows.into_iter().filter_map(|hours| self.window(hours)), "and")
        ))
    }

    fn every_few_hours(&self) -> Option<String> {
        let rhythm = every(u32::from(self.hours.stride()?) * 3600);
        let round_the_clock = self.hours.period(Field::Hour).is_some() && self.hours.contains(0);
        Some(match self.minutes.first()? {
            _ if !round_the_clock || self.shows_seconds() => format!("{rhythm} {}", self.whole_window()?),
            0 => rhythm,
            minute => format!("{rhythm} at {}", past(minute)),
        })
    }

    fn all_day(&self, stride: u32) -> Option<String> {
        let rhythm = every(stride);
        Some(match (self.minutes.first()?, self.seconds.first()?) {
            (0, 0) => rhythm,
            (_, 0) if self.minutes.len() as u32 <= FEW => {
                format!("{rhythm} at {}", list(self.minutes.iter().map(past), "and"))
            }
            (minute, 0) => format!("{rhythm} starting at {}", past(minute)),
            _ => format!("{rhythm} {}", self.whole_window()?),
        })
    }

    /// The minutes, then the hours that they are in.
    fn by_field(&self) -> String {
        let hours = self.hour_phrase();
        match (self.minutes.stride(), self.minutes.first(), self.minutes.last()) {
            _ if self.minutes == Field::Minute.all() => format!("every minute of {hours}"),
            (Some(stride), Some(first), Some(last)) if self.minutes.len() as u32 > FEW => {
                let rhythm = every(u32::from(stride) * 60);
                if first == 0 && self.minutes.period(Field::Minute).is_some() {
                    return format!("{rhythm} during {hours}");
                }
                format!("{rhythm} from {} to {} of {hours}", past(first), past(last))
            }
            _ => format!("at {} of {hours}", list(spans(self.minutes, past), "and")),
        }
    }

    fn hour_phrase(&self) -> String {
        let window = match self.stretches().as_slice() {
            [(0, 23)] => return "every hour".to_owned(),
            &[(from, to)] if from != to => {
                self.window((from, to)).map(|window| format!("every hour {window}"))
            }
            _ => self
                .hours
                .stride()
                .filter(|_| self.hours.len() as u32 >= FEW)
                .and_then(|stride| Some(format!("every {} hour {}", rank(stride), self.whole_window()?))),
        };
        let noun = if self.hours.len() == 1 { "hour" } else { "hours" };
        window.unwrap_or_else(|| {
            format!("{noun} {}", list(spans(self.hours, |hour| format!("{hour:02}")), "and"))
        })
    }
}
