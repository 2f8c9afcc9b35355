//! Going through the clauses of a dynamic or a large predicate: for a call, `clause/2` or `retract/1`.

use std::sync::Arc;

use super::stack::ChoiceRef;
use super::{Machine, Next};
use crate::code::{PointAddress, PredicateId, SEARCH};
use crate::error::Result;
use crate::program::{Cursor, Definition};
use crate::term::Cell;

/// What to do with each clause that is found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Call,
    /// Unify its body with the term that follows the head's arguments.
    Inspect,
    /// Likewise, and then erase it.
    Retract,
    /// As `Inspect`, but also tells where the clause is. The term after the head's arguments is
    /// compound, and holds either the body, the source and the line, or the body and the rank.
    Locate,
}

#[derive(Clone, Copy)]
struct Search {
    slot: PredicateId,
    epoch: u32,
    purpose: Purpose,
    cursor: Cursor,
}

/// A search's choice point saves the arguments and the body, then the search as this many integers.
const WORDS: usize = 3 + Cursor::WORDS;

impl Search {
    #[inline(always)]
    fn to_words(self) -> [Cell; WORDS] {
        let own = [self.slot.0, self.epoch as usize, self.purpose as usize].map(Cell::count);
        let cursor = self.cursor.to_words();
        std::array::from_fn(|word| {
            if word < own.len() {
                own[word]
            } else {
                cursor[word - own.len()]
            }
        })
    }

    #[inline(always)]
    fn from_words([slot, epoch, purpose, cursor @ ..]: [Cell; WORDS]) -> Self {
        Self {
            slot: PredicateId(slot.position()),
            epoch: epoch.position() as u32,
            purpose: [
                Purpose::Call,
                Purpose::Inspect,
                Purpose::Retract,
                Purpose::Locate,
            ][purpose.position()],
            cursor: Cursor::from_words(cursor),
        }
    }
}

impl Machine {
    /// Begins with the head's arguments in [`Machine::arguments`]. The predicate is defined by clauses.
    pub fn search(&mut self, slot: PredicateId, purpose: Purpose) -> Next {
        if self.program[slot].is_incremental {
            self.note_incremental_use(slot);
        }
        if purpose == Purpose::Inspect
            && let Some(next) = self.inspect_by_code(slot)
        {
            return next;
        }
        let (mut epoch, mut clauses) = self.program.current_clauses(slot);
        if clauses.wastes_time() || self.is_due_for_code(slot, clauses, purpose) {
            self.speed_up(slot, purpose);
            (epoch, clauses) = self.program.current_clauses(slot);
        }
        let arity = self.program.name(slot).0.arity();
        if purpose == Purpose::Call {
            self.arguments[arity] = Cell::TRUE;
        }
        let arguments = &mut self.arguments[..arity];
        for argument in &mut *arguments {
            *argument = self.heap.deref(*argument);
        }
        let mut cursor = clauses.search(&self.heap, arguments, self.program.generation());
        let Some(position) = cursor.position() else {
            self.after_walk();
            return Next::Backtrack;
        };
        // It leaves a choice point only if another clause may match.
        clauses.advance(&mut cursor, &self.heap, arguments);
        let search = Search {
            slot,
            epoch,
            purpose,
            cursor,
        };
        self.stack.cut_level = self.stack.choice;
        if cursor.position().is_some() {
            self.push_choice(&SEARCH, Cell::count(arity + 1 + WORDS), arity + 1, WORDS);
            *self.stack.saved_array_mut(self.stack.choice, arity + 1) = search.to_words();
        }
        self.take_clause(search, position, arity)
    }

    #[cold]
    fn speed_up(&mut self, slot: PredicateId, purpose: Purpose) {
        if self.program.current_clauses(slot).1.wastes_time() {
            self.before_change(slot);
            self.program.compact(slot);
        } else {
            self.make_code(slot, purpose);
        }
    }

    #[inline(always)]
    pub(super) fn resume_search(
        &mut self,
        saved_words: usize,
        continuation: PointAddress,
    ) -> Result<Next> {
        let choice = self.stack.choice;
        let (mut search, arity) = self.saved_search(choice, saved_words);
        self.restore(arity + 1);
        self.stack.continuation = continuation;
        self.callee = search.slot;
        self.tick()?;
        let position = search.cursor.position().expect("a clause is left");
        let clauses = self.program.clauses_at(search.slot, search.epoch);
        clauses.advance(&mut search.cursor, &self.heap, &self.arguments[..arity]);
        self.stack.cut_level = self.stack.previous(choice);
        match search.cursor.position() {
            Some(_) => *self.stack.saved_array_mut(choice, arity + 1) = search.to_words(),
            None => self.cut_to(self.stack.cut_level),
        }
        Ok(self.take_clause(search, position, arity))
    }

    /// The predicate and the epoch of the clause list that this choice point is searching.
    pub(super) fn searched_list(
        &self,
        choice: ChoiceRef,
        saved_words: usize,
    ) -> (PredicateId, u32) {
        let (search, _) = self.saved_search(choice, saved_words);
        (search.slot, search.epoch)
    }

    #[inline(always)]
    fn saved_search(&self, choice: ChoiceRef, saved_words: usize) -> (Search, usize) {
        let arity = saved_words - WORDS - 1;
        let words = self.stack.saved_array(choice, arity + 1);
        (Search::from_words(words), arity)
    }

    /// Does what the search is for with the clause that it has found. A call to a fact is the usual
    /// case, and is in line.
    #[inline(always)]
    fn take_clause(&mut self, search: Search, position: usize, arity: usize) -> Next {
        let Search {
            slot,
            epoch,
            purpose,
            ..
        } = search;
        let clause = self.program.clauses_at(slot, epoch).get(position);
        let next = if purpose == Purpose::Call && !clause.is_rule() && !self.checks_occurs() {
            (clause.unify(&mut self.heap, &self.arguments[..arity], Cell::TRUE)).into()
        } else {
            self.take_any_clause((slot, epoch), purpose, position, arity)
        };
        self.after_walk();
        next
    }

    #[inline(never)]
    fn take_any_clause(
        &mut self,
        (slot, epoch): (PredicateId, u32),
        purpose: Purpose,
        position: usize,
        arity: usize,
    ) -> Next {
        if self.checks_occurs() {
            let clause = self.program.clauses_at(slot, epoch).get(position).clone();
            if let Some(refusal) = self.refusal_of(&clause, purpose, arity) {
                return refusal;
            }
        }
        let clause = self.program.clauses_at(slot, epoch).get(position);
        if purpose == Purpose::Call && clause.is_rule() {
            return match &clause.code {
                Some(code) => Next::Start(code.start.address()),
                None => self.start_stored_rule(slot, epoch, position),
            };
        }
        let mut body = self.arguments[arity];
        if purpose == Purpose::Locate
            && let &[inner, source, line] = self.heap.arguments(body)
        {
            self.heap
                .unify(source, Cell::count(clause.source.0 as usize));
            self.heap.unify(line, Cell::count(clause.line as usize));
            body = inner;
        } else if purpose == Purpose::Locate
            && let &[inner, rank] = self.heap.arguments(body)
        {
            let clauses = self.program.clauses_at(slot, epoch);
            let own = self.heap.new_integer(clauses.rank(position));
            self.heap.unify(rank, own);
            body = inner;
        }
        let unified = clause.unify(&mut self.heap, &self.arguments[..arity], body);
        if unified && purpose == Purpose::Retract {
            self.before_change(slot);
            self.program.erase(slot, epoch, position);
        }
        unified.into()
    }

    /// Erases the clause with this rank, and says whether there was one.
    pub fn erase_ranked(&mut self, slot: PredicateId, rank: i64) -> bool {
        let predicate = &self.program[slot];
        let epoch = predicate.epoch();
        let Some(position) = predicate.clauses().and_then(|it| it.position_of(rank)) else {
            return false;
        };
        self.before_change(slot);
        self.program.erase(slot, epoch, position);
        true
    }

    /// `retractall/1`, for a dynamic predicate.
    pub fn erase_all(&mut self, slot: PredicateId, head: Cell) -> Result<()> {
        /// Fewer clauses than this are quicker to erase than their list is to replace.
        const MANY: usize = 16;
        let arguments = Vec::from_iter(self.heap.places(head).map(|it| self.heap.deref(it)));
        if self.program[slot]
            .clauses()
            .is_some_and(|clauses| clauses.len() >= MANY)
            && arguments
                .iter()
                .all(|&argument| self.heap.is_variable(argument))
            && self.heap.variables(head).len() == arguments.len()
        {
            self.program.note_change(slot);
            self.before_change(slot);
            self.program
                .replace(slot, Definition::Clauses(Arc::default()));
            self.meter.end_slice();
            return Ok(());
        }
        let (epoch, top) = (self.program[slot].epoch(), self.heap.top());
        let mut cursor = self.program.clauses_at(slot, epoch).search(
            &self.heap,
            &arguments,
            self.program.generation(),
        );
        while let Some(position) = cursor.position() {
            let clauses = self.program.clauses_at(slot, epoch);
            clauses.advance(&mut cursor, &self.heap, &arguments);
            let body = self.heap.new_variable();
            if self
                .heap
                .tentatively(|heap| clauses.get(position).unify(heap, &arguments, body))
            {
                self.before_change(slot);
                self.program.erase(slot, epoch, position);
            }
            self.heap.cells.truncate(top);
            self.tick()?;
        }
        Ok(())
    }
}
