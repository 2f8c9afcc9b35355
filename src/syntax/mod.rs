//! Prolog text: reading it into terms, and writing terms as it.

mod position;

pub use position::{Position, Positions, Span};
