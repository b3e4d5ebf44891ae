//! Rules about a Celery project as a whole.

pub mod dropped_by_database;
pub mod ignored_setting;
pub mod late_signal_handler;
pub mod malformed_entry;
pub mod overwritten_entry;
pub mod unknown_task;
