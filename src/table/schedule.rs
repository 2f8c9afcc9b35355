//! Which consumer to resume next, and when a group of tables is complete.
//!
//! Incomplete tables form a stack, as in Tarjan's search for strongly connected components. Each first
//! call begins an *evaluation*, which runs the clauses and then resumes consumers until none has an
//! answer left to see. Its table and all newer ones are then complete. But once any of them has waited
//! for an older table, the evaluation just hands its work to the one that it is inside.

use std::ops::Range;

use hashbrown::HashTable;

use super::batch::Batch;
use super::incomplete::{Consumer, Continuation, IncompleteTable};
use crate::code::PredicateId;
use crate::program::InUse;
use crate::term::{Cell, Heap};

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
    /// The positions in `tasks` of its first task, and of the first that is not done. Tasks are
    /// taken oldest first, which gives a consumer many answers at once, and finds short paths
    /// before long ones.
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

    /// Begins an evaluation, when the newest choice point ends at `height`.
    #[inline]
    pub fn begin(&mut self, mut table: IncompleteTable, height: usize) -> TableId {
        let (predicate, hash, position) = (table.predicate, table.hash, self.tables.len());
        table.counted_bytes = table.bytes();
        self.bytes += table.counted_bytes;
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

    /// For a table without modes. Says whether the answer is new.
    #[inline(always)]
    pub fn add(&mut self, table: TableId, answer: &[Cell]) -> bool {
        let is_new = self.tables[table.0].add(answer);
        if is_new {
            self.note_answer(table);
        }
        is_new
    }

    /// Lets `change` add to the table.
    #[inline]
    pub fn update<R>(
        &mut self,
        table: TableId,
        change: impl FnOnce(&mut IncompleteTable) -> R,
    ) -> R {
        let count = self.table(table).answer_count();
        let result = change(&mut self.tables[table.0]);
        if self.table(table).answer_count() != count {
            self.note_answer(table);
        }
        result
    }

    /// Has the consumers see the table's new answer.
    #[inline]
    fn note_answer(&mut self, TableId(position): TableId) {
        let table = &mut self.tables[position];
        let bytes = table.bytes();
        self.bytes += bytes - std::mem::replace(&mut table.counted_bytes, bytes);
        if !table.is_queued && !table.consumers.is_empty() {
            table.is_queued = true;
            self.tasks.push(Task {
                table: position,
                consumers: None,
            });
        }
    }

    /// The running clause waits for the table.
    pub fn suspend(&mut self, table: TableId, continuation: Continuation) {
        for point in continuation.points.iter() {
            self.code.note_point(point.get());
        }
        let evaluation = self.innermost_mut();
        evaluation.oldest = evaluation.oldest.min(table.0);
        let consumer = Consumer {
            has_catch: continuation.has_catch(),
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
            let table = &tables[task.table];
            let is_due = |consumer: &Consumer| {
                consumer.seen < table.answer_count() && !tables[consumer.owner].is_proven()
            };
            match consumers.find(|&number| is_due(&table.consumers[number])) {
                Some(number) => return Progress::Resume(TableId(task.table), number),
                None => evaluation.next_task += 1,
            }
        }
        Progress::Complete
    }

    /// Makes the consumer's clause the running one.
    pub fn resume(&mut self, TableId(table): TableId, number: usize) -> &Continuation {
        let table = &self.tables[table];
        let (consumer, evaluation) = (&table.consumers[number], self.evaluations.last_mut());
        let evaluation = evaluation.expect("the driver runs inside an evaluation");
        evaluation.running = consumer.owner;
        evaluation.generation = consumer.continuation.generation + 1;
        evaluation.awaited = table.predicate;
        &consumer.continuation
    }

    /// Answers that the consumer has not seen, and whether it should come back for more.
    #[inline]
    pub fn take_batch(&mut self, id: TableId, number: usize, heap: &mut Heap) -> (Batch, bool) {
        let table = &mut self.tables[id.0];
        let Consumer {
            seen, has_catch, ..
        } = table.consumers[number];
        // A consumer inside `catch/3` gets one answer at a time. Catching a ball cuts the choice
        // point that holds the rest of a batch, and those answers would be lost.
        let end = match has_catch {
            true => seen + 1,
            false => table.answer_count(),
        };
        let mut batch = Batch::new(heap, table.width, Batch::LATER);
        let next = batch.fill(heap, table.rows(), seen..end, |it| table.is_current(it));
        table.consumers[number].seen = next;
        if has_catch {
            self.revisit(id, number);
        }
        (batch, next > seen && !has_catch)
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
                table.counted_bytes + table.consumers.iter().map(Consumer::bytes).sum::<usize>();
            take(table);
        }
        // An abandoned evaluation may have left consumers waiting on older tables. Remove them:
        // they are the last in each table's list.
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
