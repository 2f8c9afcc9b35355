//! Pushing, restoring and cutting choice points, which involves the heap as well as the stack.

use super::Machine;
use super::stack::{ChoiceRef, CutLevel};
use crate::atom::Functor;
use crate::code::{ClauseSet, Point, SPENT};
use crate::error::Result;
use crate::program::Space;
use crate::term::{Cell, TrailMark};

impl Machine {
    /// Pushes a choice point that saves the first `arity` arguments, and has room for `extra` words after them.
    #[inline(always)]
    pub(super) fn push_choice(&mut self, target: &Point, state: Cell, arity: usize, extra: usize) {
        self.heap.boundary = Cell::reference(self.heap.top());
        let tops = (self.heap.boundary, self.heap.trail_top());
        self.stack
            .push_choice(target, state, tops, &self.arguments[..arity], extra);
    }

    /// For a [`Transfer`](super::Transfer) builtin that has done some searching of its own: a choice
    /// point that goes back to earlier `tops` of the heap and the trail, and tries the last clause of
    /// a library predicate. The tops are no lower than those of the newest choice point.
    pub fn push_retry(
        &mut self,
        predicate: Functor,
        arguments: &[Cell],
        tops: (Cell, TrailMark),
    ) -> Result<()> {
        let slot = self.program.slot(predicate, Space::Library);
        if self.program[slot].clauses().is_none() {
            self.link(slot)?;
        }
        let procedure = self.procedure_of(slot).expect("the library defines it");
        let last = procedure.clauses.len() - 1;
        let candidates = Cell::from_bits(ClauseSet::only(last).0);
        self.stack
            .push_choice(&procedure.retries[last], candidates, tops, arguments, 0);
        self.heap.boundary = tops.0;
        Ok(())
    }

    /// Goes back to the heap, the frame and the `arity` arguments that the newest choice point saved.
    #[inline(always)]
    pub(super) fn restore(&mut self, arity: usize) {
        let stack = &mut self.stack;
        let newest = stack.choice;
        self.heap.undo_to(stack.trail_top(newest));
        self.heap.boundary = stack.heap_top(newest);
        self.heap.cells.truncate(self.heap.boundary.position());
        stack.frame = stack.frame_of(newest);
        for (index, argument) in self.arguments[..arity].iter_mut().enumerate() {
            *argument = stack.saved(newest, index);
        }
    }

    /// Makes `choice` the newest choice point. The caller has dealt with any cleanup goals.
    #[inline]
    pub(super) fn cut_to(&mut self, choice: ChoiceRef) {
        self.stack.choice = choice;
        self.heap.boundary = self.stack.heap_top(choice);
    }

    #[inline]
    pub(super) fn pop_choice(&mut self) {
        self.cut_to(self.stack.previous(self.stack.choice));
    }

    /// The newest choice point.
    #[inline]
    pub fn choice_level(&self) -> CutLevel {
        self.stack.choice.level()
    }

    /// Rules out the alternative of the choice point at `level`, but keeps the newer ones.
    pub fn soft_cut(&mut self, level: CutLevel) {
        if level == self.choice_level() {
            self.pop_choice();
        } else {
            self.stack.set_target(level.choice(), &SPENT);
        }
    }
}
