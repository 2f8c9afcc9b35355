//! A compiled clause.

use std::sync::Arc;

use super::bytecode::{Bytecode, LazyBytecode};
use super::{Guard, Instruction, Label, Pages, Pattern, Point, Profile, Step};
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
    /// How many of the steps belong to the head.
    pub head_steps: usize,
    pub bytecode: LazyBytecode,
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

    /// Whether the body begins with a comparison, and the head can bind a variable before it.
    pub fn compares_after_binding(&self) -> bool {
        let can_bind = |step: &Step| matches!(&step.instruction, Instruction::Match { pattern, .. } if !matches!(pattern, Pattern::First(_)));
        let (head, body) = self.steps.split_at(self.head_steps);
        (self.guard.is_some() || matches!(body[0].instruction, Instruction::Compare { .. }))
            && head.iter().any(can_bind)
    }

    #[inline(always)]
    pub fn bytecode(&self, lower: fn(&Self) -> Bytecode<'_>) -> &Bytecode<'_> {
        self.bytecode.0.get_or_init(|| {
            // SAFETY: the bytecode borrows only from this `Code`'s boxed steps and points, which never
            // move or change, and it is handed out only with the lifetime of `self`.
            unsafe { std::mem::transmute::<Bytecode<'_>, Bytecode<'static>>(lower(self)) }
        })
    }

    /// Roughly how much memory the code takes.
    pub fn bytes(self: &Arc<Self>) -> usize {
        size_of::<Self>()
            + 3 * size_of_val(&*self.steps)
            + size_of_val(&*self.points)
            + 3 * self.term.bytes()
    }
}
