//! Compiled clauses: the one form that both the interpreter and the native tier execute.
//!
//! Code is immutable and shared between an engine and its clones, on any thread. So it holds no
//! engine's address, and names other predicates only by [`PredicateId`]. What does change in it is atomic
//! and affects nothing but speed: how hot it is, what it has seen, and its machine code.

mod expression;
mod instruction;
#[allow(unsafe_code)]
mod point;
mod procedure;
mod profile;
mod test;

use std::sync::Arc;

pub use expression::{Expression, Operation};
pub use instruction::{Instruction, Label, Pattern, Register, Step, Use};
pub use point::{Kind, Owner, Pages, Point, PointAddress, Resume};
pub use procedure::{Clauses, Column, Guard, Operand, Procedure, is_single, members, split_first};
pub use profile::Profile;
pub use test::{Comparison, TypeTest};

use crate::atom::Functor;
use crate::syntax::Position;
use crate::term::{Cell, Stored};

/// The most arguments that a predicate can have.
pub const MAX_ARGUMENTS: usize = 1024;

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

/// One clause, compiled.
pub struct Code {
    /// The clause as written. It keeps alive every atom that the steps mention.
    pub term: Stored,
    /// The [key](crate::term::Terms::key) of each argument of the head.
    pub keys: Box<[Option<Cell>]>,
    pub guard: Option<Guard>,
    /// Whether the clause cuts, or fails, before it could leave a choice point.
    pub commits: bool,
    /// On entry the arguments are in the first registers. Control only ever moves forwards.
    pub steps: Box<[Step]>,
    /// For each register, the last step that reads it.
    pub last_reads: Box<[Option<Label>]>,
    /// How many slots the frame has, if the clause makes one.
    pub frame_size: usize,
    /// Where a search of a large or dynamic predicate enters the clause.
    pub start: Point,
    /// Where calls return to, and where branches are retried.
    pub points: Box<[Point]>,
    pub profile: Profile,
    pub pages: Pages,
}

impl Code {
    pub fn arity(&self) -> usize {
        self.keys.len()
    }

    /// Roughly how much memory the code takes.
    pub fn bytes(self: &Arc<Self>) -> usize {
        size_of::<Self>()
            + 2 * size_of_val(&*self.steps)
            + size_of_val(&*self.points)
            + 3 * self.term.bytes()
    }
}
