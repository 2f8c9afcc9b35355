//! Running the goals that binding an attributed variable has woken.
//!
//! They run after the head, or after the step or the builtin that made the binding, as a call to the
//! library's `wake/1`. Native code leaves all of this to the interpreter. In the middle of a clause,
//! the call takes a [`Detour`]: the clause's frame is replaced by a copy that also holds its registers.
//!
//! A condition such as `X = 1` in `( X = 1 -> A ; B )` normally runs without a choice point. Woken
//! goals may fail or leave choice points of their own, so there the `Mark` is turned into a real one.

use std::sync::{Arc, OnceLock};

use super::stack::{ChoiceRef, CutLevel};
use super::{Machine, Next};
use crate::atom::Functor;
use crate::code::bytecode::Detour;
use crate::code::{Code, Instruction, Label, Point, Resume, SourceId};
use crate::compile;
use crate::program::{Definition, Space};
use crate::term::{Cell, TrailMark};

const WAKE: Functor = Functor::known("wake", 1);

/// What the register of a `Mark` holds.
pub(super) enum Condition {
    Marked(TrailMark),
    /// It has been given a choice point, above this level.
    Chosen(CutLevel),
}

impl Condition {
    /// A mark is a natural number, and a level is stored negated.
    #[inline]
    pub(super) fn from_term(term: Cell) -> Self {
        match term.as_small() {
            Some(negated @ ..0) => {
                Self::Chosen(CutLevel::from_term(Cell::count(-negated as usize)))
            }
            _ => Self::Marked(TrailMark::after(term.position())),
        }
    }

    fn chosen_above(choice: ChoiceRef) -> Cell {
        Cell::small(-(choice.end() as i64)).expect("a level is a small integer")
    }
}

impl Code {
    /// If step `label` wakes goals, they run just before the step that this returns. The whole head
    /// counts as one unification, so they never run in the middle of it.
    #[inline]
    pub(super) fn wakes_before(&self, label: Label) -> Label {
        (label + 1).max(self.head_steps)
    }

    fn detour(&self, step: Label) -> &Detour {
        let none_yet = || self.steps.iter().map(|_| OnceLock::new()).collect();
        let detours = self.bytecode(compile::lower).detours.get_or_init(none_yet);
        detours[step].get_or_init(|| compile::detour(self, step).into())
    }
}

impl Machine {
    /// From now on a woken goal may have effects. So it must run even if the comparison that follows the
    /// head is false, and the procedures that make such a comparison early are built again.
    pub fn expect_woken_effects(&mut self) {
        if self.program.constraints.wakes_effects {
            return;
        }
        self.program.constraints.wakes_effects = true;
        for slot in self.program.slots() {
            let is_own = self.program.name(slot).1 != Space::Library;
            if let Some(clauses) = self.program[slot].clauses().filter(|_| is_own)
                && (clauses.iter().filter_map(|clause| clause.code.as_ref()))
                    .any(|code| code.compares_after_binding())
            {
                // Even with no procedure yet: a clone that shares the list may build one.
                let same = clauses.filter_map(|clause| Some(clause.clone()));
                self.redefine(slot, Definition::Clauses(Arc::new(same)));
            }
        }
    }

    /// The transfer to make in place of `next`, which a builtin or a search has asked for.
    #[cold]
    pub(super) fn wake_before(&mut self, next: Next) -> Next {
        const WAKE_THEN_CALL: Functor = Functor::known("wake_then_call", 3);
        match (self.heap.take_woken(), next) {
            (Some(woken), Next::Return) => {
                self.arguments[0] = woken;
                self.library_call(WAKE)
            }
            (Some(woken), Next::Call(callee)) => {
                let arity = self.program.name(callee).0.arity();
                let arguments = self.heap.new_list(self.arguments[..arity].iter().copied());
                self.arguments[..3].copy_from_slice(&[woken, Cell::count(callee.0), arguments]);
                self.library_call(WAKE_THEN_CALL)
            }
            _ => next,
        }
    }

    /// The transfer that comes before step `label`, if the step before it has woken anything.
    #[cold]
    pub(super) fn wake_in_clause(&mut self, code: &Code, label: Label) -> Option<Next> {
        let woken = self.heap.take_woken()?;
        // If the clause begins with a comparison that is false, fail without running the goals that
        // the head has woken. Clause selection and native code both make that comparison early, and
        // the tiers must agree. This stops once woken goals may have side effects.
        let next = &code.steps[label];
        if label == code.head_steps
            && (!self.program.constraints.wakes_effects || next.site.source == SourceId::LIBRARY)
            && matches!(next.instruction, Instruction::Compare { .. })
            && next.on_failure.is_none()
            && matches!(self.perform(next), Ok(false))
        {
            return Some(Next::Backtrack);
        }

        let slots = self.take_frame(code, label);
        let (continuation, frame) = (self.stack.continuation, self.stack.frame);
        let failures = std::iter::successors(code.steps[label - 1].on_failure, |&undo| {
            code.steps[undo].on_failure
        });
        for undo in Vec::from_iter(failures).into_iter().rev() {
            let Instruction::Undo(mark) = code.steps[undo].instruction else {
                unreachable!("a condition that binds is undone when it fails")
            };
            if let Condition::Marked(trail_top) = Condition::from_term(self.registers[mark]) {
                let otherwise = &code.detour(undo + 1).on_backtrack;
                self.registers[mark] = Condition::chosen_above(self.stack.choice);
                self.push_detour_frame(otherwise, &slots);
                self.push_choice(otherwise, Cell::NIL, 0, 0);
                self.stack.set_trail_top(self.stack.choice, trail_top);
                (self.stack.continuation, self.stack.frame) = (continuation, frame);
            }
        }
        self.cut_to(self.stack.choice);
        self.push_detour_frame(&code.detour(label).on_return, &slots);
        self.arguments[0] = woken;
        Some(self.library_call(WAKE))
    }

    /// Has the next call return to step `label`, with the registers as they are now.
    #[cold]
    pub(super) fn detour_before(&mut self, code: &Code, label: Label) {
        let slots = self.take_frame(code, label);
        self.push_detour_frame(&code.detour(label).on_return, &slots);
    }

    /// Pops the clause's frame, if it has one at step `label`, and returns what its slots held.
    fn take_frame(&mut self, code: &Code, label: Label) -> Vec<Cell> {
        if !code.steps[label].framed {
            return vec![Cell::NIL; code.frame_size];
        }
        let slots = (0..code.frame_size)
            .map(|slot| self.stack.slot(self.stack.frame, slot))
            .collect();
        self.stack.pop_frame();
        slots
    }

    fn push_detour_frame(&mut self, point: &Point, slots: &[Cell]) {
        let resume = point.resume().expect("a detour is inside a clause");
        self.stack.push_frame(resume.frame_size());
        let registers = resume
            .spilled
            .iter()
            .flatten()
            .map(|&register| &self.registers[register]);
        for (slot, &word) in slots.iter().chain(registers).enumerate() {
            self.stack.set_slot(self.stack.frame, slot, word);
        }
        self.stack.continuation = point.address();
    }

    /// Comes back from a detour. The clause keeps the detour's frame, unless it had none.
    #[cold]
    pub(super) fn end_detour(&mut self, resume: &Resume) {
        let code = resume.code.get();
        self.registers.fill_to(code.last_reads.len(), Cell::NIL);
        for (slot, &register) in (code.frame_size..).zip(resume.spilled.iter().flatten()) {
            self.registers[register] = self.stack.slot(self.stack.frame, slot);
        }
        if !code.steps[resume.step].framed {
            self.stack.pop_frame();
        }
    }
}
