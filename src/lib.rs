//! Works out when a Python project's scheduled jobs really run, without importing its code.
//!
//! `docs/architecture.md` says how the layers fit together.

pub mod accepted;
pub mod config;
pub mod disk;
pub mod model;
pub mod report;
pub mod schedule;
pub mod source;
pub mod spelling;
