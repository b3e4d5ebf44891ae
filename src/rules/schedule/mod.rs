//! Rules about one schedule. They serve every scheduler in which the fault can occur.

pub mod cron_line_as_field;
pub mod cron_line_splat;
pub mod day_fields_and;
pub mod day_fields_or;
pub mod dst_window;
pub(super) mod faults;
pub mod ignored_text;
pub mod invalid_interval;
pub mod invalid_schedule;
pub mod invalid_timezone;
pub mod name_mismatch;
pub mod never_runs;
pub mod oversized_step;
pub mod positional_arguments;
pub mod positional_style;
pub mod uneven_step;
pub mod unknown_argument;
pub mod weekday_seven;
pub mod wildcard_hour;
pub mod wildcard_minute;
