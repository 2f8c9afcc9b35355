//! Pushing frames and choice points, and putting a choice point off until it is needed.
//!
//! A clause that has other candidates after it starts *lazily*: its arguments stay in registers,
//! every binding is trailed, and failure undoes the trail and jumps straight to the next clause.
//! The choice point is pushed only when control leaves the clause, and never if it cuts first.

use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::{Field, WORD};
use super::generator::{Generator, Rollback};
use super::state::{Path, Term};
use crate::code::{ClauseSet, Point, Procedure};
use crate::machine::POISON;
use crate::machine::stack::{choice, frame};

impl Generator<'_, '_> {
    pub fn rollback_here(&mut self) -> Rollback {
        let trail_top = self.emit.get(Field::TRAIL_TOP);
        Rollback {
            state: self.state.clone(),
            trail_top,
            clean: None,
            dirty: None,
            heap_may_move: false,
        }
    }

    /// Emits the code that undoes the bindings made since `rollback`. Returns the paths on which a
    /// step has failed and the state has been restored.
    pub fn roll_back(&mut self, rollback: Rollback) -> Vec<Path> {
        let mut paths: Vec<Path> = rollback
            .clean
            .map(|block| Path {
                block,
                state: rollback.state.clone(),
            })
            .into_iter()
            .collect();
        if let Some(block) = rollback.dirty {
            self.resume(Path {
                block,
                state: rollback.state,
            });
            if rollback.heap_may_move {
                self.state.heap_base = self.emit.get(Field::HEAP_BASE);
            }
            self.emit.undo_to(self.state.heap_base, rollback.trail_top);
            paths.push(self.suspend());
        }
        paths
    }

    /// Pushes the choice point that has been put off, if there is one.
    pub fn settle(&mut self) {
        let (true, Some(lazy)) = (std::mem::take(&mut self.state.is_lazy), &self.lazy) else {
            return;
        };
        let (procedure, rest, rests) = (lazy.procedure, lazy.rest, lazy.possible_rests.clone());
        let (before, trail_top) = (lazy.rollback.state.clone(), lazy.rollback.trail_top);
        self.pin_levels();
        let skipped = rests.contains(&ClauseSet::EMPTY).then(|| self.fork());
        skipped
            .as_ref()
            .inspect(|skipped| self.emit.leave_unless(rest, skipped.block));

        let (alternative, rest) = match rests
            .iter()
            .filter_map(|rest| Some((rest.split_first()?.0, rest)))
            .collect::<Vec<_>>()[..]
        {
            [(first, only)] => (
                self.emit.address(&procedure.retries[first]),
                self.emit.constant(only.0 as i64),
            ),
            _ => (self.retry_point(procedure, rest), rest),
        };
        let arguments: Vec<Value> = (0..procedure.arity)
            .map(|index| self.word_of(before.registers[&index]))
            .collect();
        let heap_top = self.emit.add(before.heap_top, before.claimed);
        let record = self.push_choice(alternative, rest, heap_top, trail_top, &arguments);
        let continuation = self.emit.get(Field::CONTINUATION);
        self.emit
            .set_field(record, choice::CONTINUATION, continuation);
        if let Some(skipped) = skipped {
            let pushed = self.suspend();
            self.join(vec![pushed, skipped]);
        }
    }

    /// The newest choice point stays where it is while there are more candidates.
    pub fn keep_or_pop(&mut self, procedure: &Procedure, record: Value, rest: Value) {
        let last = self.fork();
        self.emit.leave_unless(rest, last.block);
        let alternative = self.retry_point(procedure, rest);
        self.emit.set_field(record, choice::STATE, rest);
        self.emit
            .set_field(record, choice::ALTERNATIVE, alternative);
        let more = self.suspend();
        self.resume(last);
        let previous = self.emit.get_field(record, choice::PREVIOUS);
        self.cut_to(previous);
        let last = self.suspend();
        self.join(vec![more, last]);
    }

    /// The retry point of the first of some clauses.
    pub fn retry_point(&mut self, procedure: &Procedure, clauses: Value) -> Value {
        let first = self.emit.ins().ctz(clauses);
        let offset = self.emit.ins().imul_imm_s(first, size_of::<Point>() as i64);
        let retries = self.emit.address(procedure.retries.as_ptr());
        self.emit.ins().iadd(retries, offset)
    }

    /// Pushes a choice point, and returns its address. The caller stores the continuation, except
    /// for a branch, whose frame has one.
    pub fn push_choice(
        &mut self,
        alternative: Value,
        state: Value,
        heap_top: Value,
        trail_top: Value,
        saved: &[Value],
    ) -> Value {
        self.pin_levels();
        let previous = self.choice();
        let newest = self.claim_stack(choice::HEADER + saved.len());
        let record = self.on_stack(newest);
        let header = [
            (choice::PREVIOUS, previous),
            (choice::ALTERNATIVE, alternative),
            (choice::HEAP, heap_top),
            (choice::TRAIL, trail_top),
            (choice::FRAME, self.state.frame),
            (choice::STATE, state),
        ];
        for (field, value) in header
            .into_iter()
            .chain((0..).map(choice::saved).zip(saved.iter().copied()))
        {
            self.emit.set_field(record, field, value);
        }
        if self.m.tiers.stress.is_on {
            let poison = self.emit.cell(POISON);
            self.emit.set_field(record, choice::CONTINUATION, poison);
        }
        self.emit.set(Field::CHOICE, newest);
        self.emit.set(Field::BOUNDARY, heap_top);
        self.state.choice = Some(newest);
        self.state.unchecked.choice = true;
        record
    }

    pub fn cut_to(&mut self, level: Value) {
        self.pin_levels();
        let record = self.on_stack(level);
        let boundary = self.emit.get_field(record, choice::HEAP);
        self.emit.set(Field::CHOICE, level);
        self.emit.set(Field::BOUNDARY, boundary);
        self.state.choice = Some(level);
    }

    /// Loads the actual level into the registers that hold `Term::NewestChoice`, because another
    /// choice point is about to become the newest.
    pub fn pin_levels(&mut self) {
        if self
            .state
            .registers
            .values()
            .any(|held| held.term == Term::NewestChoice)
        {
            let level = self.cell_of(Term::NewestChoice);
            self.learn(Term::NewestChoice, Term::Integer(level));
        }
    }

    pub fn push_frame(&mut self, slots: usize) {
        let new = self.claim_stack(frame::HEADER + slots);
        let (record, continuation) = (self.on_stack(new), self.emit.get(Field::CONTINUATION));
        self.emit.set_field(record, frame::PARENT, self.state.frame);
        self.emit
            .set_field(record, frame::CONTINUATION, continuation);
        self.state.frame = new;
        self.state.unchecked.frame = true;
    }

    /// Returns the continuation, which the caller must pass on or store.
    pub fn pop_frame(&mut self) -> Value {
        let record = self.on_stack(self.state.frame);
        self.state.frame = self.emit.get_field(record, frame::PARENT);
        self.state.unchecked.frame = false;
        self.emit.get_field(record, frame::CONTINUATION)
    }

    fn stack_top(&mut self) -> Value {
        let newest = self.choice();
        self.emit.ins().umax(self.state.frame, newest)
    }

    fn claim_stack(&mut self, words: usize) -> Value {
        self.state.stack_used += words;
        let top = self.stack_top();
        self.emit.add(top, words as i64 * WORD)
    }
}
