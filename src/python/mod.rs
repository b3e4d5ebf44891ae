//! Python without running it: syntax, scopes, imports and constant values. Knows no scheduler.
//!
//! [`Module::parse`] lowers a file to owned facts and drops the syntax tree. A [`Node`] is a handle to one
//! expression among those facts, and an [`Evaluator`] works out its value on demand.

mod eval;
mod facts;
mod limits;
mod lower;
mod module;
mod node;

pub use eval::{Arguments, Dict, Evaluator, Found, Implied, Item, Loader, Reason, Value};
pub use facts::{Kind, Module, Operator, Parent, Passing, Problem, Shape};
pub use limits::MAX_BYTES;
pub use node::{Argument, Definition, Node};
