//! The state of the code generator. The files beside this one each give it the methods for one job.

use std::collections::BTreeMap;

use cranelift_codegen::ir::{Block, Value};

use super::emitter::Emitter;
use super::pages::Assembly;
use super::state::{Path, State, Term};
use super::stubs::Stubs;
use crate::code::{ClauseSet, Code, Label, Point, PredicateId, Procedure, Register, Step};
use crate::machine::Machine;

/// Predicates with more arguments stay interpreted.
pub const MAX_ARITY: usize = 32;

pub struct Generator<'a, 'f> {
    pub emit: Emitter<'f>,
    pub state: State,
    pub m: &'a Machine,
    pub stubs: &'a Stubs,
    pub origin: &'a Point,
    pub assembly: &'a mut Assembly,
    /// The loops around the current step, and the predicates that it is inlined from.
    pub loops: Vec<Loop>,
    pub inlining: Vec<PredicateId>,
    /// For each inlined call around the current step that is no last call, the paths that return from it.
    pub returns: Vec<Vec<Path>>,
    pub lazy: Option<Lazy<'a>>,
    pub trail_versions: u32,
    pub backtrack: Option<Block>,
}

/// A predicate whose recursive calls are jumps.
pub struct Loop {
    pub callee: PredicateId,
    pub header: Block,
    /// The length of [`Generator::returns`] inside the loop. If it is zero, the loop returns by way
    /// of the continuation, so even a call that is not last can jump to it.
    pub depth: usize,
}

/// The progress through one clause.
pub struct Walk<'a> {
    pub code: &'a Code,
    pub label: Label,
    /// The state when the current step began. `exit` caches the step's side exit, with the heap top
    /// that it was made for.
    pub before: State,
    pub exit: Option<(Block, (Value, i64))>,
    /// The paths that have jumped or failed to labels still ahead.
    pub ahead: BTreeMap<Label, Vec<Path>>,
    pub marks: BTreeMap<Register, Rollback>,
    /// What `EntryLevel` finds.
    pub entry_level: Term,
    /// A comparison that is known to hold, because it has been made early.
    pub proven: Option<Label>,
    /// The continuation, between `Deallocate` and the step that uses it.
    pub continuation: Option<Value>,
    /// Side exits from a lazy clause share the block that pushes its choice point.
    pub lazy_exit: Option<Block>,
}

impl<'a> Walk<'a> {
    pub fn step(&self) -> &'a Step {
        &self.code.steps[self.label]
    }

    pub fn is_unused(&self, register: Register) -> bool {
        self.code.last_reads[register].is_none()
    }

    pub fn has_inputs(&self) -> bool {
        let (inputs, _) = self.step().instruction.inputs_and_outputs();
        inputs
            .into_iter()
            .all(|input| self.before.registers.contains_key(&input))
    }
}

/// A moment that failure can go back to without a choice point.
pub struct Rollback {
    pub state: State,
    pub trail_top: Value,
    /// Where to fail to if nothing has been trailed since, and if something may have been.
    pub clean: Option<Block>,
    pub dirty: Option<Block>,
    pub heap_may_move: bool,
}

/// The choice point that the current clause has put off.
pub struct Lazy<'a> {
    pub procedure: &'a Procedure,
    pub rollback: Rollback,
    /// The candidates after this clause, and each value that they can have.
    pub rest: Value,
    pub possible_rests: Vec<ClauseSet>,
}

impl Rollback {
    /// The block to go to on failure in the state `now`.
    pub fn target(&mut self, now: &State, new_block: impl FnOnce() -> Block) -> Block {
        let has_moved = now.heap_base != self.state.heap_base;
        self.heap_may_move |= has_moved;
        let is_clean = now.trail_version == self.state.trail_version && !has_moved;
        *if is_clean {
            &mut self.clean
        } else {
            &mut self.dirty
        }
        .get_or_insert_with(new_block)
    }
}
