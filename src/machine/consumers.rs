//! Handing a table's answers to a call.
//!
//! The driver is given a [batch](Batch) of them as a list. If there may be others, the list ends in
//! `more(Source)`, where the source is the number of a reader, or `Table-Consumer`.

use std::sync::Arc;

use super::{Machine, Next};
use crate::atom::{Atom, Functor};
use crate::table::{Batch, CompleteTable, TableId, unify_row};
use crate::term::Cell;

const MORE: Atom = Atom::known("more");

impl Machine {
    /// Unifies the arguments of `wanted` with each answer in turn.
    pub(super) fn read_table(&mut self, table: Arc<CompleteTable>, wanted: Cell) -> Next {
        match table.answers.len() {
            0 => Next::Backtrack,
            1 => unify_row(&mut self.heap, table.answers.get(0), wanted).into(),
            _ => {
                let (width, height) = (self.heap.arguments(wanted).len(), self.stack.choice.end());
                let reader = self.tables.readers.open(table, width, height);
                let answers = self.read_on(reader, Batch::FIRST);
                self.give_answers(answers, wanted)
            }
        }
    }

    /// Goes on with a suspended call, once for each answer that it has not seen.
    pub fn resume_consumer(&mut self, table: TableId, consumer: usize) -> Next {
        let wanted = self.restore_consumer(table, consumer);
        let answers = self.consume(table, consumer);
        self.give_answers(answers, wanted)
    }

    /// The batch that follows the one which ended in `more(source)`.
    #[inline]
    pub fn next_answers(&mut self, source: Cell) -> Cell {
        match *self.heap.arguments(source) {
            [table, consumer] => self.consume(TableId::from_term(table), consumer.position()),
            _ => self.read_on(source.position(), Batch::LATER),
        }
    }

    fn read_on(&mut self, reader: usize, size: usize) -> Cell {
        let heap = &mut self.heap;
        let (batch, has_more) = self.tables.readers.take_batch(reader, heap, size);
        let tail = match has_more {
            true => heap.new_compound(MORE, &[Cell::count(reader)]),
            false => Cell::NIL,
        };
        batch.finish(heap, tail)
    }

    /// The consumer's next batch. It usually ends in `more/1`, so that the consumer also takes the
    /// answers that it has just caused, without having to be resumed again.
    fn consume(&mut self, table: TableId, consumer: usize) -> Cell {
        let heap = &mut self.heap;
        let (batch, may_come_back) = self.tables.schedule.take_batch(table, consumer, heap);
        let tail = match may_come_back {
            true => {
                let source = heap.new_compound(Atom::MINUS, &[table.term(), Cell::count(consumer)]);
                heap.new_compound(MORE, &[source])
            }
            false => Cell::NIL,
        };
        batch.finish(heap, tail)
    }

    /// Most answers have one value or two, and machine code binds those without a call to Rust.
    fn give_answers(&mut self, answers: Cell, wanted: Cell) -> Next {
        const GIVE_ANSWERS: Functor = Functor::known("give_answers", 3);
        const GIVE_PAIRS: Functor = Functor::known("give_pairs", 4);
        let Some((first, others)) = self.heap.split_list(answers) else {
            return Next::Backtrack;
        };
        match *self.heap.arguments(wanted) {
            [only] => self.call_driver(GIVE_ANSWERS, [others, first, only]),
            [left, right] => self.call_driver(GIVE_PAIRS, [others, first, left, right]),
            _ => self.call_driver(GIVE_ANSWERS, [others, first, wanted]),
        }
    }
}
