//! How the jobs of two revisions differ. It compares run times, never text.

mod pairing;
mod times;

use jiff::Timestamp;
use serde::Serialize;

use self::pairing::Side;
use crate::model::Job;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Its task may have changed too.
    Retimed,
    Added,
    Removed,
    /// It runs another task.
    Retargeted,
    Renamed,
}

pub struct Change<'a> {
    pub kind: Kind,
    pub before: Option<&'a Job>,
    pub after: Option<&'a Job>,
}

/// By kind, then in the order given. Only runs after `from` count.
pub fn between<'a>(before: &[&'a Job], after: &[&'a Job], from: Timestamp) -> Vec<Change<'a>> {
    let (before, after) = (Side::all(before, from), Side::all(after, from));
    let changes = pairing::pair(&before, &after).into_iter().filter_map(|(before, after)| {
        let kind = match (before, after) {
            (None, _) => Kind::Added,
            (_, None) => Kind::Removed,
            (Some(before), Some(after)) => difference(before, after)?,
        };
        Some(Change { kind, before: before.map(|it| it.job), after: after.map(|it| it.job) })
    });
    let mut changes: Vec<_> = changes.collect();
    changes.sort_by_key(|change| change.kind);
    changes
}

fn difference(before: &Side, after: &Side) -> Option<Kind> {
    // A function that moves with its schedule takes its new module's name.
    let moved_along =
        before.path != after.path && before.function.is_some() && before.function == after.function;
    if before.times != after.times {
        Some(Kind::Retimed)
    } else if before.task != after.task && !moved_along {
        Some(Kind::Retargeted)
    } else {
        (before.name != after.name).then_some(Kind::Renamed)
    }
}
