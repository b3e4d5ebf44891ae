//! Decides which job of the old revision is which of the new, in linear time.

use std::collections::VecDeque;
use std::hash::Hash;
use std::path::Path;

use itertools::Itertools;
use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::times::Times;
use crate::model::Job;

/// What a job can be recognised by.
pub struct Side<'a> {
    pub job: &'a Job,
    /// `None` also where it only repeats the task.
    pub name: Option<&'a str>,
    pub task: Option<&'a str>,
    /// The task without its module, where the code gives a function and not a string.
    pub function: Option<&'a str>,
    pub path: Option<&'a Path>,
    pub times: Times,
    is_alone_in_file: bool,
}

impl<'a> Side<'a> {
    pub fn all(jobs: &[&'a Job], from: Timestamp) -> Vec<Self> {
        let path = |job: &'a Job| Some(job.place.as_ref()?.source.path.as_path());
        let jobs_in_file = jobs.iter().copied().counts_by(path);
        let side = |&job: &&'a Job| {
            let task = job.task.as_ref().map(|task| task.name.as_str());
            let function = job.task.as_ref().filter(|task| task.written.is_none());
            Self {
                job,
                name: job.name.as_deref().filter(|name| Some(*name) != task),
                task,
                function: function.and_then(|task| task.name.rsplit(['.', ':']).next()),
                path: path(job),
                times: Times::of(job, from),
                is_alone_in_file: jobs_in_file[&path(job)] == 1,
            }
        };
        jobs.par_iter().map(side).collect()
    }

    /// Recognises a DAG that was renamed together with its file.
    fn file_without_name(&self) -> Option<String> {
        let place = self.job.place.as_ref().filter(|_| self.is_alone_in_file)?;
        Some(place.source.text.replace(self.name?, ""))
    }
}

type Pair<'s, 'a> = (Option<&'s Side<'a>>, Option<&'s Side<'a>>);

/// Every job once, with its other self if it has one.
pub fn pair<'s, 'a>(before: &'s [Side<'a>], after: &'s [Side<'a>]) -> Vec<Pair<'s, 'a>> {
    let mut pairing = Pairing {
        unpaired: before.iter().map(Some).collect(),
        pairs: after.iter().map(|it| (None, Some(it))).collect(),
    };
    // The surest signs come first, so that a new job cannot take the place of an unchanged one of its name.
    pairing.by(|it| Some((it.name, it.task, &it.times, it.path)));
    pairing.by(|it| Some((it.name, it.task, &it.times)));
    pairing.by(|it| Some((it.name, it.function?, &it.times)));
    pairing.by(|it| Some((it.name, it.task, it.path)));
    pairing.by(|it| Some((it.name?, it.task)));
    pairing.by(|it| Some((it.name?, it.path)));
    pairing.by(|it| it.name);
    // What is left has a new name, or none.
    pairing.by(|it| Some((it.task, &it.times, it.path)));
    pairing.by(|it| Some((it.task?, &it.times)));
    pairing.by(|it| Some((it.file_without_name()?, &it.times)));
    pairing.by(|it| it.function.or(it.task).filter(|_| it.name.is_none()));
    pairing.by(|it| it.name.is_none().then_some((it.task.is_some(), &it.times, it.path)));
    let removed = pairing.unpaired.into_iter().flatten().map(|it| (Some(it), None));
    pairing.pairs.into_iter().chain(removed).collect()
}

struct Pairing<'s, 'a> {
    /// The old jobs. Each is taken out when it is paired.
    unpaired: Vec<Option<&'s Side<'a>>>,
    /// One for each new job.
    pairs: Vec<Pair<'s, 'a>>,
}

impl<'s, 'a> Pairing<'s, 'a> {
    /// Pairs the jobs that have equal keys, in their order.
    fn by<K: Eq + Hash>(&mut self, key: impl Fn(&'s Side<'a>) -> Option<K>) {
        let mut waiting = FxHashMap::<_, VecDeque<_>>::default();
        for slot in &mut self.unpaired {
            if let Some(key) = slot.and_then(&key) {
                waiting.entry(key).or_default().push_back(slot);
            }
        }
        for (before, after) in self.pairs.iter_mut().filter(|(before, _)| before.is_none()) {
            *before = after.and_then(&key).and_then(|key| waiting.get_mut(&key)?.pop_front()?.take());
        }
    }
}
