//! Calls to tabled predicates.
//!
//! A call whose table is complete reads it. One whose table is incomplete is
//! [suspended](super::continuation), and fails for now. Any other begins an evaluation, which the
//! driver in `library/tabling.pl` carries out, so that it runs in either tier and within every limit.
//! No answer leaves a group of tables that depend on each other until all of them are complete.

use std::sync::Arc;

use super::continuation::EVALUATE_TABLE;
use super::{Machine, Next};
use crate::atom::Functor;
use crate::code::PredicateId;
use crate::error::{Result, Throw};
use crate::program::Mode;
use crate::table::{HOLDER, IncompleteTable, Progress, TableId, unify_row};
use crate::term::Cell;

impl Machine {
    /// `table/1`, for a predicate that has been declared. If there are modes, not all are `Index`.
    pub fn declare_tabled(&mut self, slot: PredicateId, modes: Option<Arc<[Mode]>>) -> Result<()> {
        if self.program[slot].is_tabled && self.program[slot].modes == modes {
            return Ok(());
        }
        self.undo_tabling(slot)?;
        (self.program[slot].is_tabled, self.program[slot].modes) = (true, modes);
        Ok(())
    }

    /// `untable/1`.
    pub fn undo_tabling(&mut self, slot: PredicateId) -> Result<()> {
        if self.tables.schedule.is_evaluating(slot) {
            return Err(self.incomplete_table("modify", slot));
        }
        (self.program[slot].is_tabled, self.program[slot].modes) = (false, None);
        self.forget_entries(slot);
        self.tables.drop_all();
        Ok(())
    }

    /// `as incremental`, for a tabled or a dynamic predicate.
    pub fn declare_incremental(&mut self, slot: PredicateId) {
        if !std::mem::replace(&mut self.program[slot].is_incremental, true) {
            self.forget_entries(slot);
            self.tables.drop_all();
        }
    }

    /// An incremental predicate is being called or read.
    #[cold]
    pub(super) fn note_incremental_use(&mut self, slot: PredicateId) {
        let running = self.tables.schedule.running();
        if let Some(dependent) = running.filter(|&it| self.program[it].is_incremental) {
            self.tables.note_dependency(dependent, slot);
        }
    }

    /// Drops the tables that depend on changed incremental predicates. A change is only noted when
    /// it is made, and this acts on it when a table is next wanted.
    #[inline]
    fn drop_outdated_tables(&mut self) {
        while let Some(changed) = self.program.take_change() {
            self.tables.drop_affected_by(changed);
        }
    }

    /// The call's arguments are in [`Machine::arguments`].
    pub fn call_tabled(&mut self, slot: PredicateId) -> Result<Next> {
        self.drop_outdated_tables();
        if self.program[slot].is_incremental {
            self.note_incremental_use(slot);
        }
        let wanted = self.encode_call(slot)?;
        let (hash, call) = (self.tables.hash(), self.tables.encoder.row());
        if let Some(table) = self.tables.complete.find(slot, hash, call) {
            // Most tables have one answer, and those need not be kept alive for a reader.
            return Ok(match table.answers.len() {
                1 => unify_row(&mut self.heap, table.answers.get(0), wanted).into(),
                _ => self.read_table(table.clone(), wanted),
            });
        }
        match self.tables.schedule.find(slot, hash, call) {
            Some(table) => self.wait_for(table, wanted),
            None => self.begin_evaluation(slot, hash, wanted),
        }
    }

    fn wait_for(&mut self, table: TableId, wanted: Cell) -> Result<Next> {
        match self.tables.schedule.table(table).is_proven() {
            true => Ok(Next::Return),
            false => self.suspend(table, wanted).map(|()| Next::Backtrack),
        }
    }

    /// Encodes the arguments without a mode. Returns a holder of their variables and the other arguments.
    #[inline]
    fn encode_call(&mut self, slot: PredicateId) -> Result<Cell> {
        let (functor, _) = self.program.name(slot);
        let arguments = &self.arguments[..functor.arity()];
        match self.program[slot].modes.as_deref() {
            None => self.tables.encoder.begin(arguments.iter().copied()),
            Some(modes) => self.tables.encoder.begin(those(arguments, modes, true)),
        }
        self.finish_encoding(|m| {
            m.heap
                .new_compound(functor.name, &m.arguments[..functor.arity()])
        })?;

        let modes = self.program[slot].modes.as_deref().unwrap_or_default();
        let (variables, moded) = (self.tables.encoder.variables(), || {
            those(&self.arguments, modes, false)
        });
        let holder = Functor::new(HOLDER, variables.len() + moded().count());
        let holder = self.heap.begin_compound(holder);
        for term in variables.chain(moded()) {
            self.heap.cells.push(term);
        }
        Ok(holder)
    }

    /// Finishes the row that the encoder has begun. If the row is suspiciously large, `whole` is
    /// asked for a term that contains all of its terms, to check for a cycle and for room.
    #[inline]
    pub(super) fn finish_encoding(&mut self, whole: impl FnOnce(&mut Self) -> Cell) -> Result<()> {
        // Only terms that share parts, or are cyclic, can outgrow the heap.
        let limit = self.heap.top() + self.arguments.len();
        if !self.tables.encoder.scan(&self.heap, limit) {
            let whole = whole(self);
            if !self.heap.is_acyclic(whole) {
                return Err(Throw::type_error("acyclic_term", whole));
            }
            // The table will need a second copy.
            let limit = self.memory_left() / size_of::<Cell>() / 2;
            if self.heap.tree_size_with_numbers(whole, limit).is_none()
                || !self.tables.encoder.scan(&self.heap, limit)
            {
                return Err(Throw::out_of_memory());
            }
        }
        Ok(())
    }

    fn begin_evaluation(&mut self, slot: PredicateId, hash: u64, wanted: Cell) -> Result<Next> {
        let ((functor, _), modes) = (self.program.name(slot), self.program[slot].modes.clone());
        let (encoder, width) = (&self.tables.encoder, self.heap.arguments(wanted).len());
        let is_constrained = encoder.variables().any(|it| self.heap.is_attributed(it));
        let table = IncompleteTable::new(slot, hash, encoder.row(), width, modes.clone());
        let table = self.tables.schedule.begin(table, self.stack.choice.end());

        // The table must hold every answer to the plain call. So the clauses run on a goal without
        // this caller's constraints, and with new variables for the arguments that have a mode.
        let arguments = &mut self.arguments[..functor.arity()];
        if is_constrained {
            let goal = self.heap.new_compound(functor.name, arguments);
            let plain = self.heap.store(goal);
            let plain = self.heap.load(&plain);
            arguments.copy_from_slice(self.heap.arguments(plain));
        }
        for (argument, &mode) in arguments
            .iter_mut()
            .zip(modes.as_deref().unwrap_or_default())
        {
            if mode != Mode::Index {
                *argument = self.heap.new_variable();
            }
        }
        let goal = self.heap.new_compound(functor.name, arguments);
        let found = match is_constrained || modes.is_some() {
            true => self.encode_call(slot)?,
            false => wanted,
        };
        self.after_tables_grew()?;
        Ok(self.call_driver(EVALUATE_TABLE, [table.term(), goal, found, wanted]))
    }

    /// Runs the clauses of a new table's predicate.
    pub fn run_tabled_clauses(&mut self, table: TableId, goal: Cell) -> Next {
        const TRACE_CLAUSES: Functor = Functor::known("trace_clauses", 1);
        let slot = self.tables.schedule.table(table).predicate;
        if self.tracer.is_watching() {
            let goal = self.qualify(self.program.name(slot).1, goal);
            return self.call_driver(TRACE_CLAUSES, [goal]);
        }
        let arguments = self.heap.arguments(goal);
        self.arguments[..arguments.len()].copy_from_slice(arguments);
        self.enter_clauses(slot)
    }

    /// The next thing for the innermost evaluation to do, once its clauses have run. In the end, that is
    /// to give its answers to `wanted`.
    pub fn settle_table(&mut self, wanted: Cell) -> Result<Next> {
        const RESUME_THEN_SETTLE: Functor = Functor::known("resume_then_settle", 3);
        match self.tables.schedule.progress() {
            Progress::Resume(table, consumer) => Ok(self.call_driver(
                RESUME_THEN_SETTLE,
                [table.term(), Cell::count(consumer), wanted],
            )),
            Progress::Merged(table) => self.wait_for(table, wanted),
            Progress::Complete => {
                self.drop_outdated_tables();
                let table = self.tables.complete_innermost();
                Ok(self.read_table(table, wanted))
            }
        }
    }

    /// Cuts the running clause, and the later ones, since its table needs no other answer.
    pub fn skip_other_proofs(&mut self) -> Next {
        let height = self.tables.schedule.innermost().map_or(0, |it| it.height);
        let newer = self.stack.choices().take_while(|it| it.end() > height);
        let drivers = newer.last().expect("the driver has a choice point");
        self.cut(drivers.level()).unwrap_or(Next::Return)
    }

    #[inline]
    pub(super) fn call_driver<const ARITY: usize>(
        &mut self,
        predicate: Functor,
        arguments: [Cell; ARITY],
    ) -> Next {
        self.arguments[..ARITY].copy_from_slice(&arguments);
        self.library_call(predicate)
    }

    /// Checks the memory limit if the tables have grown noticeably. Adding up all the memory in use
    /// is too slow to do for every answer.
    #[inline]
    pub(super) fn after_tables_grew(&mut self) -> Result<()> {
        match self.tables.has_changed_much() {
            true => self.reserve(0),
            false => Ok(()),
        }
    }

    /// `abolish_table_subgoals/1`: drops the complete tables whose calls unify with `goal`.
    pub fn abolish_tables(&mut self, slot: PredicateId, goal: Cell) -> Result<()> {
        let arguments = self.heap.arguments(goal).to_vec();
        let indexed = match self.program[slot].modes.as_deref() {
            Some(modes) => those(&arguments, modes, true).collect(),
            None => arguments,
        };
        let heap = &mut self.heap;
        let pattern = heap.new_compound(HOLDER, &indexed);
        // The copy has no attributes, so it wakes nothing.
        let pattern = heap.store(pattern);
        let pattern = heap.load(&pattern);
        self.tables.drop_some(slot, |table| {
            let top = heap.top();
            let unifies = heap.tentatively(|heap| unify_row(heap, &table.call, pattern));
            heap.cells.truncate(top);
            unifies
        });
        self.poll()
    }
}

/// The arguments whose mode is `Index`, or else the others.
#[inline]
fn those(arguments: &[Cell], modes: &[Mode], indexed: bool) -> impl Iterator<Item = Cell> {
    let pairs = arguments.iter().zip(modes);
    pairs.filter_map(move |(&argument, &mode)| {
        ((mode == Mode::Index) == indexed).then_some(argument)
    })
}
