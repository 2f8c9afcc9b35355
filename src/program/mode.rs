//! Answer modes: how a tabled predicate chooses among answers that differ only in some arguments.

use crate::code::PredicateId;

/// What an argument does when an answer arrives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It tells answers apart, as every argument does where there are no modes.
    Index,
    First,
    Last,
    Min,
    Max,
    Sum,
    /// This predicate joins the old value and the new one.
    Lattice(PredicateId),
    /// The old value stays if this predicate holds of it and the new one.
    PartialOrder(PredicateId),
}
