//! Facts about predicates, for the layers that treat some of them specially.
//!
//! Each fact is written once, beside the predicate's definition. This layer defines the notation, and
//! `Library::properties` looks a predicate up.

mod control;
mod libraries;
mod mode_line;
mod properties;

pub use control::Control;
pub use libraries::{is_bundled_library, is_library_module};
pub use mode_line::ModeLine;
pub use properties::{Properties, Property, Role};
