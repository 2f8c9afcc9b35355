//! Compiled clauses: the one form that both the interpreter and the native tier execute.
//!
//! Code is immutable and shared between an engine and its clones, on any thread. So it holds no
//! engine's address, and names other predicates only by [`PredicateId`]. What does change in it is
//! atomic and affects nothing but speed: how hot it is, its profile, and its machine code.

pub mod bytecode;
#[allow(unsafe_code)]
mod clause;
mod clause_set;
pub mod contract;
mod expression;
mod ids;
mod instruction;
#[allow(unsafe_code)]
mod point;
mod procedure;
mod profile;
mod test;

pub use clause::Code;
pub use clause_set::ClauseSet;
pub use expression::{Expression, Operation};
pub use ids::{BuiltinId, MAX_ARGUMENTS, PredicateId, Register, Site, SourceId};
pub use instruction::{Instruction, Label, Pattern, Step, Use};
pub use point::{
    ANSWER, BOTTOM, CodeAddress, Kind, Owner, Pages, Point, PointAddress, Resume, SEARCH, SPENT,
    SiteAddress,
};
pub use procedure::{Column, Guard, Operand, Procedure};
pub use profile::Profile;
pub use test::{Comparison, TypeTest};
