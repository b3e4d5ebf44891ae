//! What cronlint knows about a project, in terms that no longer mention Python's syntax.

mod dag;
mod fields;
mod finding;
mod inventory;
mod job;
mod row;
mod schedule;

pub use dag::{Dag, Misplaced, Start};
pub use fields::{Fields, Given, Passed, Slot, Written};
pub use finding::{Edit, Finding, Fix, Label, Promise, Safety, Severity};
pub use inventory::{Inventory, LateHandler, Loss, LostSetting, Problem, ZoneName};
pub use job::{
    Detail, Entry, Job, Key, KeyValue, Miss, Missing, Replaces, Scheduler, Surroundings, Task, TaskStatus,
    Trigger, Zone,
};
pub use row::{RowEffect, RowFault};
pub use schedule::{Form, Library, Refusal, Refused, Schedule, Splat, Timing};
