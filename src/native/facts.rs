//! A predicate whose clauses are all facts about atoms and small integers runs from a table.
//!
//! Code for each fact would be slow to compile, and a jump to one of many places is often
//! mispredicted. Here the same few instructions serve every row, and all the retries share one
//! function.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::{Field, WORD};
use super::exits::Transfer;
use super::generator::Generator;
use super::state::Term;
use crate::code::{Code, Column, Instruction, Procedure, Profile};
use crate::machine::stack::choice;
use crate::term::Cell;

/// Fewer facts are quicker as code.
const FEWEST: usize = 4;
/// The most places in a column's index.
const MAX_SPAN: u64 = 1024;

pub fn is_table(procedure: &Procedure) -> bool {
    let is_row = |code: &Code| {
        let is_constant = |key: &Option<Cell>| key.is_some_and(Cell::is_constant);
        code.keys.iter().all(is_constant)
            && matches!(code.steps[code.head_steps].instruction, Instruction::Return)
    };
    let has_index = |column: &Column| !column.profile.has(Profile::BOUND) || span(column).is_some();
    procedure.clauses.len() >= FEWEST
        && procedure.clauses.iter().all(|code| is_row(code))
        && procedure.columns.iter().all(has_index)
}

/// The lowest key and the number of places from it to the highest, if the keys are close together.
fn span(column: &Column) -> Option<(u64, u64)> {
    let keys = || column.by_key.keys().map(|key| key.bits());
    let (low, high) = (keys().min()?, keys().max()?);
    let places = (high - low) / WORD as u64 + 1;
    let is_uniform = keys().all(|key| (key ^ low) & Cell::TAG_MASK == 0);
    (is_uniform && places <= MAX_SPAN).then_some((low, places))
}

impl Generator<'_, '_> {
    /// Emits a call to the predicate, after its inference has been counted. `surprise` is the block
    /// that leaves the call to the interpreter.
    pub fn call_table(&mut self, procedure: &Procedure, arguments: &[Value], surprise: Block) {
        let terms: Vec<Term> = (0..procedure.arity)
            .map(|index| self.register(index))
            .collect();
        self.state.registers.clear();
        let candidates = self.candidate_rows(procedure, &terms, surprise);
        let failure = self.backtrack();
        self.emit.leave_unless(candidates, failure);

        let (rest, single) = (self.without_first(candidates), self.fork());
        self.emit.leave_unless(rest, single.block);
        let (alternative, heap_top) = (self.retry_point(procedure, rest), self.heap_top());
        let trail_top = self.emit.get(Field::TRAIL_TOP);
        let record = self.push_choice(alternative, rest, heap_top, trail_top, arguments);
        let continuation = self.emit.get(Field::CONTINUATION);
        self.emit
            .set_field(record, choice::CONTINUATION, continuation);
        let several = self.suspend();
        self.join(vec![several, single]);

        self.match_row(procedure, candidates, &terms, |this| {
            this.emit.leave_unless(rest, surprise);
            this.choice()
        });
    }

    /// Backtracking into the call. The newest choice point has been restored.
    pub fn retry_table(&mut self, procedure: &Procedure, record: Value) {
        let terms: Vec<Term> = (0..procedure.arity)
            .map(|index| self.register(index))
            .collect();
        self.state.registers.clear();
        let (newest, candidates) = (self.choice(), self.emit.get_field(record, choice::STATE));
        let rest = self.without_first(candidates);
        self.keep_or_pop(procedure, record, rest);
        self.match_row(procedure, candidates, &terms, |_| newest);
    }

    fn without_first(&mut self, clauses: Value) -> Value {
        let below = self.emit.add(clauses, -1);
        self.emit.ins().band(clauses, below)
    }

    /// [`Procedure::candidates`], from an index for each column.
    fn candidate_rows(&mut self, procedure: &Procedure, terms: &[Term], surprise: Block) -> Value {
        // The set of rows is kept in a pseudo-register, so that `join` merges it where paths meet.
        const SET: usize = 0;
        let all = self.emit.constant(procedure.all.0 as i64);
        self.set_register(SET, Term::Any(all));
        let mut settled = Vec::new();
        for (number, column) in procedure.columns.iter().enumerate() {
            let so_far = self.cell_of(self.register(SET));
            if number > 0 {
                let (others, single) = (self.without_first(so_far), self.fork());
                self.emit.leave_unless(others, single.block);
                settled.push(single);
            }
            let (cell, unbound) = self.split(terms[column.argument]);
            let mut paths = Vec::from_iter(unbound);
            if let Some(found) = self.look_up(column, cell, surprise) {
                let both = self.emit.ins().band(so_far, found);
                self.set_register(SET, Term::Any(both));
                paths.push(self.suspend());
            } else if paths.is_empty() {
                // What follows is never reached.
                paths.push(self.fork());
            }
            self.join(paths);
        }
        settled.push(self.suspend());
        self.join(settled);
        let candidates = self.cell_of(self.register(SET));
        self.state.registers.clear();
        candidates
    }

    /// The rows that have `cell` in the column. Without an index, this goes to `surprise`.
    fn look_up(&mut self, column: &Column, cell: Value, surprise: Block) -> Option<Value> {
        let Some((low, places)) = span(column) else {
            self.emit.jump(surprise, &[]);
            return None;
        };
        let rows_at = |place| {
            column
                .candidates(Cell::from_bits(low + place * WORD as u64))
                .0
        };
        let (index, failure) = (self.keep((0..places).map(rows_at)), self.backtrack());
        let place = self.emit.place_among(cell, low, places, failure);
        let offset = self.emit.ins().ishl_imm_s(place, i64::from(Cell::TAG_BITS));
        let address = self.emit.ins().iadd(index, offset);
        Some(self.emit.load(address, 0))
    }

    /// Unifies the arguments with the first candidate row, and returns to the caller. Binding an
    /// attributed variable is left to the interpreter: the choice point that `choice_point` gives
    /// is set to retry this same row, and the interpreter backtracks into it.
    fn match_row(
        &mut self,
        procedure: &Procedure,
        candidates: Value,
        terms: &[Term],
        choice_point: impl FnOnce(&mut Self) -> Value,
    ) {
        let (here, attributed) = (self.suspend(), self.emit.cold_block());
        self.emit.enter(attributed);
        let level = choice_point(self);
        self.cut_to(level);
        let (record, alternative) = (
            self.on_stack(level),
            self.retry_point(procedure, candidates),
        );
        self.emit.set_field(record, choice::STATE, candidates);
        self.emit
            .set_field(record, choice::ALTERNATIVE, alternative);
        let decline = self.declining(Transfer::Backtrack);
        self.emit.jump(decline, &[]);
        self.resume(here);

        let keys = procedure
            .clauses
            .iter()
            .flat_map(|code| code.keys.iter().flatten());
        let (rows, first) = (
            self.keep(keys.map(|key| key.bits())),
            self.emit.ins().ctz(candidates),
        );
        let offset = self.emit.ins().imul_imm_s(first, terms.len() as i64 * WORD);
        let row = self.emit.ins().iadd(rows, offset);
        for (index, &term) in (0..).zip(terms) {
            let value = self.emit.load(row, index * WORD);
            let (cell, unbound) = self.split(term);
            let (is_same, failure) = (
                self.emit.ins().icmp(IntCC::Equal, cell, value),
                self.backtrack(),
            );
            self.emit.leave_unless(is_same, failure);
            if let Some(unbound) = unbound {
                let matched = self.suspend();
                self.resume(unbound);
                self.expect_plain(cell, attributed);
                self.bind(cell, value, false);
                let bound = self.suspend();
                self.join(vec![matched, bound]);
            }
        }
        self.proceed(None);
    }

    /// The address of a copy of the words, which lasts as long as the code.
    fn keep(&mut self, words: impl Iterator<Item = u64>) -> Value {
        let words: Vec<u64> = words.collect();
        let address = self.emit.address(words.as_ptr());
        self.assembly.tables.push(words);
        address
    }
}
