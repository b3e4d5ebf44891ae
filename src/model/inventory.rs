//! Everything that the rules need to know about one file, or one database.

use std::sync::Arc;

use super::{Job, Library, Written};
use crate::source::{Place, Source, Span};

#[derive(Default)]
pub struct Inventory {
    /// `None` for a database.
    pub source: Option<Arc<Source>>,
    pub problem: Option<Problem>,
    pub comments: Vec<Span>,
    pub jobs: Vec<Job>,
    pub lost_settings: Vec<LostSetting>,
    pub late_handlers: Vec<LateHandler>,
    pub zone_names: Vec<ZoneName>,
}

/// Why a file could not be read in full.
pub enum Problem {
    Syntax { place: Place, message: String },
    TooComplex { place: Place, why: String },
}

/// A beat schedule that Celery never uses.
pub struct LostSetting {
    pub name: String,
    /// Its name.
    pub place: Place,
    pub loss: Loss,
}

pub enum Loss {
    /// The app reads `instead`. `app` is where it is configured.
    /// Renaming it is only enough if neither name stands anywhere else.
    Unread { instead: String, app: Place, can_rename: bool },
    /// It is set on the app itself, not on its `conf`.
    BesideConf,
    /// The settings and `app.conf` both give a schedule, and the other one wins.
    Outranked { by: Place },
    /// A stray comma has made a tuple of it.
    Tuple(Place),
    /// It is assigned again, at `by`.
    Replaced { by: Place },
}

/// An `on_after_configure` handler in a module that is loaded after the signal.
pub struct LateHandler {
    /// The word `on_after_configure` in its decorator.
    pub place: Place,
    /// What loads the module.
    pub loaded_by: Place,
}

/// A time zone that is named by a string.
pub struct ZoneName {
    pub written: Written,
    pub library: Library,
    /// The database row that holds it.
    pub job: Option<String>,
}
