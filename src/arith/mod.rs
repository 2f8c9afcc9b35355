//! Arithmetic (ISO 9): the evaluable functors, and the evaluation of expressions.
//!
//! Integers have up to [`MAX_BITS`](crate::term::Number::MAX_BITS) bits and floats are finite. A result outside those is an
//! error, which for a long computation is raised before the work starts. SWI-Prolog's dialect has
//! `inf` and `nan`, but there too no operation overflows into them.

mod bits;
mod evaluate;
mod float;
mod functions;
mod integer;
mod mixed;
pub mod sources;
mod swi;

pub use evaluate::evaluate;
pub use float::to_float;
pub use functions::{Function, evaluable_functors, function};
pub use mixed::{add, compare, order, subtract};

#[cfg(test)]
mod tests;
