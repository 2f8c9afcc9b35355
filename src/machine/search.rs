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
        if self.program[slot]
            .clauses()
            .is_some_and(|clauses| clauses.is_wasteful())
        {
            self.before_change(slot);
            self.program.compact(slot);
        }
        let arity = self.program.name(slot).0.arity();
        self.note_search(slot, purpose);
        if purpose == Purpose::Call {
            self.arguments[arity] = Cell::TRUE;
        }
        let epoch = self.program[slot].epoch();
        let clauses = self.program.clauses_at(slot, epoch);
        let cursor = clauses.search(
            &self.heap,
            &self.arguments[..arity],
            self.program.generation(),
        );
        self.take_clause(
            Search {
                slot,
                epoch,
                purpose,
                cursor,
            },
            arity,
            false,
        )
    }

    pub(super) fn resume_search(
        &mut self,
        saved_words: usize,
        continuation: PointAddress,
    ) -> Result<Next> {
        let (search, arity) = self.saved_search(self.stack.choice, saved_words);
        self.restore(arity + 1);
        self.stack.continuation = continuation;
        self.callee = search.slot;
        self.tick()?;
        Ok(self.take_clause(search, arity, true))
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
        let words = std::array::from_fn(|word| self.stack.saved(choice, arity + 1 + word));
        (Search::from_words(words), arity)
    }

    /// Tries the clause at the cursor, with a choice point only if another may match.
    #[inline(always)]
    fn take_clause(&mut self, mut search: Search, arity: usize, has_choice: bool) -> Next {
        self.after_walk();
        let Some(position) = search.cursor.position() else {
            return Next::Backtrack;
        };
        let clauses = self.program.clauses_at(search.slot, search.epoch);
        clauses.advance(&mut search.cursor, &self.heap, &self.arguments[..arity]);
        let newest = self.stack.choice;
        self.stack.cut_level = if has_choice {
            self.stack.previous(newest)
        } else {
            newest
        };
        if search.cursor.position().is_some() {
            if !has_choice {
                self.push_choice(&SEARCH, Cell::count(arity + 1 + WORDS), arity + 1, WORDS);
            }
            for (index, word) in search.to_words().into_iter().enumerate() {
                self.stack
                    .set_saved(self.stack.choice, arity + 1 + index, word);
            }
        } else if has_choice {
            self.pop_choice();
        }

        if self.checks_occurs() {
            let clause = self
                .program
                .clauses_at(search.slot, search.epoch)
                .get(position)
                .clone();
            if let Some(refusal) = self.refusal_of(&clause, search.purpose, arity) {
                return refusal;
            }
        }
        let clause = self
            .program
            .clauses_at(search.slot, search.epoch)
            .get(position);
        if search.purpose == Purpose::Call && clause.is_rule() {
            return match &clause.code {
                Some(code) => Next::Start(code.start.address()),
                None => self.start_stored_rule(search.slot, search.epoch, position),
            };
        }
        let mut body = self.arguments[arity];
        if search.purpose == Purpose::Locate
            && let &[inner, source, line] = self.heap.arguments(body)
        {
            self.heap
                .unify(source, Cell::count(clause.source.0 as usize));
            self.heap.unify(line, Cell::count(clause.line as usize));
            body = inner;
        } else if search.purpose == Purpose::Locate
            && let &[inner, rank] = self.heap.arguments(body)
        {
            let clauses = self.program.clauses_at(search.slot, search.epoch);
            let own = self.heap.new_integer(clauses.rank(position));
            self.heap.unify(rank, own);
            body = inner;
        }
        let unified = clause.unify(&mut self.heap, &self.arguments[..arity], body);
        if unified && search.purpose == Purpose::Retract {
            self.before_change(search.slot);
            self.program.erase(search.slot, search.epoch, position);
        }
        self.after_walk();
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
        let arguments = self.heap.arguments(head).to_vec();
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
