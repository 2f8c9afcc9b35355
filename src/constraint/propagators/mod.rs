//! The propagators. Each has a method that posts it and one that runs it.
//!
//! A propagator removes only values that are in no solution, and fails at the latest when all its
//! variables are fixed to values that break it. How much it prunes before that is a matter of speed.

mod binary;
mod boolean;
mod clause;
mod distinct;
mod function;
mod global;
mod linear;
mod matching;
mod mirror;
mod power;
mod table;
mod ternary;

pub use function::Operation;
pub use linear::{Linear, Relation};
