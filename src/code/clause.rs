//! A compiled clause.

use std::sync::Arc;

use super::{Guard, Label, Pages, Point, Profile, Step};
use crate::term::{Cell, Stored};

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
