//! Which consumer to resume next, and when a group of tables is complete.
//!
//! Incomplete tables form a stack, as in Tarjan's search for strongly connected components. Each first
//! call begins an *evaluation*, which runs the clauses and then resumes consumers until none has an
//! answer left to see. Its table and all newer ones are then complete. But once any of them has waited
//! for an older table, the evaluation just hands its work to the one that it is inside.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashTable;

use super::incomplete::{Consumer, Continuation, IncompleteTable};
use crate::code::PredicateId;
use crate::program::{InUse, Mode};
use crate::term::Cell;

/// A position in the stack of incomplete tables.
#[derive(Clone, Copy)]
pub struct TableId(usize);

impl TableId {
    #[inline]
    pub fn term(self) -> Cell {
        Cell::count(self.0)
    }

    #[inline]
    pub fn from_term(term: Cell) -> Self {
        Self(term.position())
    }
}

/// Consumers that may have answers to see.
struct Task {
    table: usize,
    /// `None` for all that the table has when the task begins.
    consumers: Option<Range<usize>>,
}

pub struct Evaluation {
    table: usize,
    /// The oldest table that it has waited for, or else its own.
    oldest: usize,
    /// Where its tasks begin, and the first that is not done. They are taken in order, which gives a
    /// consumer many answers at once, and finds short paths before long ones.
    first_task: usize,
    next_task: usize,
    /// The table whose clause is running.
    running: usize,
    /// Where the newest choice point ended when it began.
    pub height: usize,
    /// How often the running clause has been suspended.
    pub generation: usize,
    /// The predicate that it waited for last.
    pub awaited: PredicateId,
}

/// What the innermost evaluation does next.
pub enum Progress {
    /// It resumes the consumer with this number.
    Resume(TableId, usize),
    /// It is over, and its table is complete.
    Complete,
    /// It is over, and its caller must wait for the table like any other consumer.
    Merged(TableId),
}

#[derive(Default)]
pub struct Schedule {
    tables: Vec<IncompleteTable>,
    index: HashTable<usize>,
    evaluations: Vec<Evaluation>,
    tasks: Vec<Task>,
    /// What the continuations point into. The collector keeps it, as it does for the stack.
    pub code: InUse,
    bytes: usize,
}

impl Schedule {
    #[inline]
    pub fn innermost(&self) -> Option<&Evaluation> {
        self.evaluations.last()
    }

    fn innermost_mut(&mut self) -> &mut Evaluation {
        self.evaluations
            .last_mut()
            .expect("the driver runs inside an evaluation")
    }

    /// The predicate whose clause is running.
    #[inline]
    pub fn running(&self) -> Option<PredicateId> {
        Some(self.tables[self.innermost()?.running].predicate)
    }

    pub fn is_evaluating(&self, predicate: PredicateId) -> bool {
        self.tables.iter().any(|table| table.predicate == predicate)
    }

    #[inline]
    pub fn table(&self, table: TableId) -> &IncompleteTable {
        &self.tables[table.0]
    }

    #[inline]
    pub fn find(&self, predicate: PredicateId, hash: u64, call: &[Cell]) -> Option<TableId> {
        let is_it = |&position: &usize| {
            let table = &self.tables[position];
            table.hash == hash && table.predicate == predicate && *table.call == *call
        };
        self.index.find(hash, is_it).copied().map(TableId)
    }

    pub fn begin(
        &mut self,
        predicate: PredicateId,
        hash: u64,
        call: &[Cell],
        modes: Option<Arc<[Mode]>>,
        height: usize,
    ) -> TableId {
        let (table, position) = (
            IncompleteTable::new(predicate, hash, call, modes),
            self.tables.len(),
        );
        self.bytes += table.bytes();
        self.tables.push(table);
        self.index
            .insert_unique(hash, position, |&position| self.tables[position].hash);
        self.evaluations.push(Evaluation {
            table: position,
            oldest: position,
            first_task: self.tasks.len(),
            next_task: self.tasks.len(),
            running: position,
            height,
            generation: 0,
            awaited: predicate,
        });
        TableId(position)
    }

    /// Lets `change` add to the table, and has the consumers see any new answer.
    #[inline]
    pub fn update<R>(
        &mut self,
        table: TableId,
        change: impl FnOnce(&mut IncompleteTable) -> R,
    ) -> R {
        let (position, table) = (table.0, &mut self.tables[table.0]);
        let (count, bytes) = (table.answer_count(), table.bytes());
        let result = change(table);
        self.bytes += table.bytes() - bytes;
        if table.answer_count() > count && !table.is_queued && !table.consumers.is_empty() {
            table.is_queued = true;
            self.tasks.push(Task {
                table: position,
                consumers: None,
            });
        }
        result
    }

    /// The running clause waits for the table.
    pub fn suspend(&mut self, table: TableId, continuation: Continuation) {
        for point in continuation.points.iter() {
            self.code.note_point(point.get());
        }
        let evaluation = self.innermost_mut();
        evaluation.oldest = evaluation.oldest.min(table.0);
        let consumer = Consumer {
            continuation,
            owner: evaluation.running,
            seen: 0,
        };
        self.bytes += consumer.bytes();
        let consumers = &mut self.tables[table.0].consumers;
        consumers.push(consumer);
        let number = consumers.len() - 1;
        self.revisit(table, number);
    }

    fn revisit(&mut self, TableId(position): TableId, consumer: usize) {
        let table = &self.tables[position];
        if !table.is_queued && table.consumers[consumer].seen < table.answer_count() {
            self.tasks.push(Task {
                table: position,
                consumers: Some(consumer..consumer + 1),
            });
        }
    }

    pub fn progress(&mut self) -> Progress {
        let Self {
            tables,
            evaluations,
            tasks,
            ..
        } = self;
        let evaluation = evaluations
            .last_mut()
            .expect("the driver runs inside an evaluation");
        let done = evaluation.first_task..evaluation.next_task;
        if evaluation.oldest < evaluation.table {
            tasks.drain(done);
            let (table, oldest) = (evaluation.table, evaluation.oldest);
            evaluations.pop();
            let outer = self.innermost_mut();
            outer.oldest = outer.oldest.min(oldest);
            return Progress::Merged(TableId(table));
        }
        if done.len() > tasks.len() - done.end {
            evaluation.next_task = done.start;
            tasks.drain(done);
        }
        while let Some(task) = tasks.get_mut(evaluation.next_task) {
            let table = &mut tables[task.table];
            let consumers = task.consumers.get_or_insert_with(|| {
                table.is_queued = false;
                0..table.consumers.len()
            });
            match consumers.find(|&number| table.consumers[number].seen < table.answer_count()) {
                Some(number) => return Progress::Resume(TableId(task.table), number),
                None => evaluation.next_task += 1,
            }
        }
        Progress::Complete
    }

    /// Makes the consumer's clause the running one. Returns the numbers of the answers to give it.
    pub fn resume(&mut self, table: TableId, number: usize) -> (Range<usize>, &Continuation) {
        let (count, awaited) = (
            self.tables[table.0].answer_count(),
            self.tables[table.0].predicate,
        );
        let consumer = &mut self.tables[table.0].consumers[number];
        // A ball that is caught would take the remaining answers with it, so those wait their turn.
        let end = if consumer.continuation.has_catch() {
            consumer.seen + 1
        } else {
            count
        };
        let answers = std::mem::replace(&mut consumer.seen, end)..end;
        let (running, generation) = (consumer.owner, consumer.continuation.generation + 1);
        let evaluation = self.innermost_mut();
        (
            evaluation.running,
            evaluation.generation,
            evaluation.awaited,
        ) = (running, generation, awaited);
        self.revisit(table, number);
        (
            answers,
            &self.tables[table.0].consumers[number].continuation,
        )
    }

    /// Ends the innermost evaluation, and hands over its tables, its own last.
    pub(super) fn end(&mut self, mut take: impl FnMut(IncompleteTable)) {
        let Some(evaluation) = self.evaluations.pop() else {
            return;
        };
        self.tasks.truncate(evaluation.first_task);
        while self.tables.len() > evaluation.table
            && let Some(table) = self.tables.pop()
        {
            let position = self.tables.len();
            let entry = self
                .index
                .find_entry(table.hash, |&other| other == position);
            entry
                .expect("each incomplete table is in the index")
                .remove();
            self.bytes -=
                table.bytes() + table.consumers.iter().map(Consumer::bytes).sum::<usize>();
            take(table);
        }
        // Only an evaluation that is abandoned has left consumers with older tables. They are the newest.
        for table in &mut self.tables[evaluation.oldest..] {
            while let Some(consumer) = table.consumers.pop_if(|it| it.owner >= evaluation.table) {
                self.bytes -= consumer.bytes();
            }
        }
        if self.evaluations.is_empty() {
            self.code = InUse::default();
        }
    }

    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.bytes + size_of_val(&self.tasks[..]) + size_of_val(&self.evaluations[..])
    }

    pub(super) fn tables(&self) -> &[IncompleteTable] {
        &self.tables
    }
}
