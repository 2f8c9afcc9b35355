//! Facts about predicates, for the layers that treat some of them specially.
//!
//! Each fact is written once, beside the predicate's definition. This layer defines the notation, and
//! `Library::properties` looks a predicate up.

mod control;
mod mode_line;
mod properties;

pub use control::Control;
pub use mode_line::ModeLine;
pub use properties::{Properties, Property, Role};
