//! Works out when a Python project's scheduled jobs really run, without importing its code.
//!
//! `docs/architecture.md` says how the layers fit together.

pub mod accepted;
pub mod changes;
pub mod cli;
pub mod config;
pub mod database;
pub mod disk;
pub mod engine;
pub mod fix;
pub mod frameworks;
pub mod migrate;
pub mod model;
pub mod project;
pub mod python;
pub mod report;
pub mod rules;
pub mod schedule;
pub mod snippet;
pub mod source;
pub mod spelling;
