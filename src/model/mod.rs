//! What cronlint knows about a project, in terms that no longer mention Python's syntax tree.

mod finding;

pub use finding::{Edit, Finding, Fix, Label, Safety, Severity};
