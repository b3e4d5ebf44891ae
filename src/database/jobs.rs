//! Rows as jobs, which rules and reports serve like any other.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tables::{self, Crontab, Kind, Row, Tables};
use crate::config::Config;
use crate::frameworks::rows;
use crate::model::{
    Detail, Fields, Form, Given, Inventory, Job, Library, Passed, RowEffect, RowFault, Schedule, Scheduler,
    Task, TaskStatus, Timing, Written, Zone, ZoneName,
};
use crate::schedule::{self, Field, Input};
use crate::source::excerpt;

pub struct Jobs<'a> {
    tables: &'a Tables,
    library: Library,
    config: &'a Config,
    /// By their fields and zone. Rows tend to share a few, which are then read and held once.
    crontabs: FxHashMap<&'a Crontab, Schedule>,
}

impl<'a> Jobs<'a> {
    pub fn new(tables: &'a Tables, library: Library, config: &'a Config) -> Self {
        let distinct: FxHashSet<_> = tables.crontabs.values().collect();
        let crontabs = distinct.into_par_iter().map(|it| (it, crontab(it, library, config))).collect();
        Self { tables, library, config, crontabs }
    }

    pub fn inventory(&self) -> Inventory {
        let jobs = self.tables.rows.par_iter().map(|row| self.job(row)).collect();
        Inventory { jobs, zone_names: self.bad_zones(), ..Inventory::default() }
    }

    pub fn job(&self, row: &Row) -> Job {
        let (mut schedule, fault) = match self.schedule(row) {
            Ok(schedule) => (schedule, None),
            Err(fault) => (self.plain(Timing::Invalid(fault.cause.clone())), Some(fault)),
        };
        let faults: Vec<_> = fault.into_iter().chain(row.payload_faults()).collect();
        let mut time = |column, text: &Option<String>| {
            tables::time(column, text.as_ref()?).map_err(|why| schedule.timing = Timing::Unknown(why)).ok()
        };
        let (starts, ends) = (time("start_time", &row.start_time), time("expires", &row.expires));
        if let Some(fault) = faults.iter().find(|fault| fault.effect.stops_the_task()) {
            schedule.timing = Timing::Invalid(fault.cause.clone());
        }
        Job {
            name: Some(row.name.clone()),
            task: (!row.task.is_empty()).then(|| Task {
                name: row.task.clone(),
                written: Some(text(&row.task)),
                status: TaskStatus::OutOfView,
            }),
            zone: self.config.default_zone(),
            scheduler: Scheduler::Database,
            // Beat disables a one-off row only when it next looks at it.
            enabled: row.enabled && !(row.is_one_off && row.has_run),
            starts,
            ends,
            is_one_off: row.is_one_off,
            ..Job::new(None, self.library, vec![schedule], Detail::Row(faults))
        }
    }

    fn schedule(&self, row: &Row) -> Result<Schedule, RowFault> {
        let (kind, id) = row
            .schedule
            .as_ref()
            .ok_or_else(|| RowFault::new("schedule", RowEffect::Crash, "it has no schedule"))?;
        let dangling = || {
            let cause = format!("its {} schedule, id {}, does not exist", kind.name(), excerpt(id));
            RowFault::new("schedule", RowEffect::Crash, cause)
        };
        Ok(match kind {
            Kind::Crontab => self.crontabs[self.tables.crontabs.get(id).ok_or_else(dangling)?].clone(),
            Kind::Interval => {
                let interval = self.tables.intervals.get(id).ok_or_else(dangling)?;
                match interval.every.parse() {
                    Ok(every) => rows::interval(None, self.library, every, &interval.period),
                    Err(_) => self.plain(Timing::Unknown(format!(
                        "`{}` is not a whole number",
                        excerpt(&interval.every)
                    ))),
                }
            }
            Kind::Solar => {
                let solar = self.tables.solars.get(id).ok_or_else(dangling)?;
                match rows::solar_refusal(
                    Some(&solar.event),
                    solar.latitude.parse().ok(),
                    solar.longitude.parse().ok(),
                ) {
                    Some(cause) => return Err(RowFault::new("solar", RowEffect::Dropped, cause)),
                    None => self.plain(Timing::Solar(solar.event.clone())),
                }
            }
            Kind::Clocked => {
                let time =
                    tables::time("clocked_time", self.tables.clocked_times.get(id).ok_or_else(dangling)?);
                self.plain(time.map_or_else(Timing::Unknown, |time| Timing::Once(Some(time))))
            }
        })
    }

    fn plain(&self, timing: Timing) -> Schedule {
        Schedule { form: Form::Row, ..Schedule::new(None, self.library, timing) }
    }

    /// Beat reads the zone of every crontab, so one that no enabled row uses stops it all the same.
    fn bad_zones(&self) -> Vec<ZoneName> {
        let mut users = FxHashMap::<&str, Vec<_>>::default();
        let is_bad =
            |crontab: &Crontab| crontab.zone.as_ref().is_some_and(|name| schedule::zone(name).is_err());
        for row in &self.tables.rows {
            if let Some((Kind::Crontab, id)) = &row.schedule {
                users.entry(id).or_default().push(&row.name);
            }
        }
        let mut zones = Vec::new();
        for (id, crontab) in self.tables.crontabs.iter().filter(|(_, crontab)| is_bad(crontab)) {
            let unused = format!("unused crontab {id}");
            zones.extend(users.remove(id.as_str()).unwrap_or_else(|| vec![&unused]).into_iter().map(|job| {
                ZoneName {
                    written: text(crontab.zone.as_deref().unwrap_or_default()),
                    library: self.library,
                    job: Some(job.clone()),
                }
            }));
        }
        zones
    }
}

fn crontab(crontab: &Crontab, library: Library, config: &Config) -> Schedule {
    let given = crontab.fields.iter().map(|field| Given { written: text(field), passed: Passed::Indirectly });
    let fields = Fields::new(library.reader(), Field::CRON.into_iter().zip(given), false);
    let mut schedule = Schedule::from_fields(None, library, Form::Row, fields);
    schedule.zone = Some(match &crontab.zone {
        // Before the column, rows ran in the app's zone.
        None => config.zone.clone().map_or(Zone::Unknown, Zone::Named),
        Some(name) => schedule::zone(name).map(Zone::Named).unwrap_or_else(|_| {
            schedule.timing = Timing::Invalid(format!("there is no time zone `{}`", excerpt(name)));
            Zone::Unknown
        }),
    });
    schedule
}

fn text(text: &str) -> Written {
    Written::unplaced(Input::Text(text.to_owned()))
}
