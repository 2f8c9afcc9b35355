//! The numbers and names by which code refers to things outside itself.

use crate::atom::Functor;
use crate::syntax::Position;

/// The most arguments that a predicate can have.
pub const MAX_ARGUMENTS: usize = 1024;

pub type Register = usize;

/// A predicate's number in its engine, and in every clone of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct PredicateId(pub usize);

/// A builtin's number in the machine's catalogue.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct BuiltinId(pub u32);

/// The number of a file, or of another named text, that clauses were loaded from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SourceId(pub u32);

impl SourceId {
    /// The bundled library, whose goals no message points at.
    pub const LIBRARY: Self = Self(0);
    /// Clauses that the program asserted.
    pub const ASSERTED: Self = Self(1);
    /// Clauses that the host asserted.
    pub const HOST: Self = Self(2);
}

/// A goal as written, for error messages.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Site {
    pub goal: Functor,
    /// The predicate in whose clause the goal stands.
    pub caller: Functor,
    pub source: SourceId,
    /// Line 0 if it is not known.
    pub position: Position,
}

impl Site {
    /// Whether a last call from here is remembered, for messages. One that only repeats its own
    /// predicate is not: it would slow every loop, and hide the call that began the loop.
    #[inline]
    pub fn is_worth_recording(&self) -> bool {
        self.source != SourceId::LIBRARY && self.goal != self.caller
    }
}
