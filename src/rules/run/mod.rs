//! Rules about the run itself.

pub mod file_too_complex;
pub mod syntax_error;
pub mod unused_suppression;
