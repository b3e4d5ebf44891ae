//! Rules about APScheduler, and Kailash which is built on it.

pub mod ignored_trigger_argument;
pub mod weekday_numbering;
