//! One predicate's clauses, and searches through them under the logical update view (ISO 7.5.4).
//!
//! A new clause always takes the next position, and an erased one is only marked with the generation
//! that erased it. So a search sees the list as it was by ignoring later positions and later erasures.
//! When erased clauses pile up, the list is replaced by a compacted copy, and searches in progress
//! continue in the old one.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::clause::Clause;
pub use super::index::End;
use super::index::{Index, Link, NONE, Scope};
use crate::atom::Atom;
use crate::code::{Code, Procedure};
use crate::collections::Chunked;
use crate::term::{Cell, Heap, Terms};

#[derive(Clone)]
struct Entry {
    clause: Clause,
    /// The clause's place in the predicate's order. Unlike its position, this survives compaction.
    /// It is the number of the addition that made the clause, negated if that was at the front.
    rank: i64,
    /// The generation that erased it.
    erased: u64,
}

const NEVER: u64 = u64::MAX;

/// The most indexes that one list gets. Each makes `assertz/1` and `retract/1` a little slower.
const MAX_INDEXES: usize = 10;
/// Calls come in many shapes, and their indexes must not crowd out the others.
const MAX_SHAPES: usize = 4;
/// Looking through this many clauses is about as quick as using an index.
const FEW: u32 = 8;

#[derive(Clone, Default)]
pub struct ClauseList {
    entries: Chunked<Entry>,
    order: Index,
    /// Each index is built by the first call that needs it, in the first free element. Clones share
    /// them.
    indexes: [OnceLock<Box<Index>>; MAX_INDEXES],
    procedure: OnceLock<Arc<Procedure>>,
    /// What `clause/2` runs: a fact for each clause, with the head's arguments and then the body.
    inspector: OnceLock<Arc<Procedure>>,
    /// How many entries compaction put here. They are sorted by rank.
    inherited: usize,
    bytes: usize,
    erased_bytes: usize,
    /// The most cells that a clause has had. No index need look further than that.
    longest: usize,
    /// How many rules have no code, erased ones included.
    uncompiled: usize,
    /// How many erased clauses searches have had to step over.
    skipped: Tally,
    /// How many calls have searched the list since it last changed.
    quiet_calls: Tally,
    /// Likewise for `clause/2`.
    quiet_inspections: Tally,
}

/// A count that is kept through a shared reference. Clones may lose each other's counts.
#[derive(Default)]
struct Tally(AtomicUsize);

impl Tally {
    #[inline]
    fn get(&self) -> usize {
        self.0.load(Relaxed)
    }

    #[inline]
    fn increment(&self) {
        self.0.store(self.get() + 1, Relaxed);
    }

    /// Counts up to `due`, and says whether it has just got there.
    #[inline]
    fn reaches(&self, due: usize) -> bool {
        let count = self.get();
        if count < due {
            self.increment();
        }
        count + 1 == due
    }
}

impl Clone for Tally {
    fn clone(&self) -> Self {
        Self(self.get().into())
    }
}

/// The best index that has been found for a call.
struct Choice {
    index: usize,
    links: [Link; 2],
    /// How many are on its two chains.
    clauses: u32,
}

impl Choice {
    /// Changes to this index if it leaves fewer clauses. Returns how many are left.
    #[inline(always)]
    fn consider(&mut self, number: usize, index: &Index, hash: u64) -> u32 {
        let chain = index.chain(hash);
        if chain.length + index.open.length < self.clauses {
            *self = Self {
                index: number,
                links: [chain.first, index.open.first],
                clauses: chain.length + index.open.length,
            };
        }
        self.clauses
    }
}

const NOWHERE: usize = NONE as usize;

/// The position of a search, which is always at a clause that may match, or at the end. Its fields are
/// whole words, because reading one word that was written as two halves stalls the processor.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// Which of the list's indexes it follows, or `MAX_INDEXES` for none.
    index: usize,
    /// The next clause on each of the two chains, the earlier one first.
    links: [usize; 2],
    end: usize,
    generation: u64,
}

impl Cursor {
    pub const WORDS: usize = 5;

    #[inline]
    pub fn position(&self) -> Option<usize> {
        (self.links[0] != NOWHERE).then_some(self.links[0])
    }

    /// As integers, for a choice point to keep.
    #[inline]
    pub fn to_words(self) -> [Cell; Self::WORDS] {
        let [index, first, second, end] =
            [self.index, self.links[0], self.links[1], self.end].map(Cell::count);
        [index, first, second, end, Cell::long_count(self.generation)]
    }

    #[inline]
    pub fn from_words([words @ .., generation]: [Cell; Self::WORDS]) -> Self {
        let [index, first, second, end] = words.map(Cell::position);
        Self {
            index,
            links: [first, second],
            end,
            generation: generation.as_long_count(),
        }
    }
}

impl ClauseList {
    pub fn len(&self) -> usize {
        self.order.open.length as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, position: usize) -> &Clause {
        &self.entries[position].clause
    }

    /// The clauses that have not been erased, in order.
    pub fn iter(&self) -> impl Iterator<Item = &Clause> {
        self.live_positions()
            .map(|position| self.get(position as usize))
    }

    /// The clauses as a procedure, if they have been made into one since they last changed.
    #[inline]
    pub fn procedure(&self) -> Option<&Procedure> {
        self.procedure.get().map(|procedure| &**procedure)
    }

    /// Caches the procedure. `make` is not called if a clone that shares the list has cached one
    /// already.
    pub fn set_procedure(&self, make: impl FnOnce() -> Arc<Procedure>) {
        self.procedure.get_or_init(make);
    }

    #[inline]
    pub fn inspector(&self) -> Option<&Procedure> {
        self.inspector.get().map(|procedure| &**procedure)
    }

    pub fn set_inspector(&self, make: impl FnOnce() -> Arc<Procedure>) {
        self.inspector.get_or_init(make);
    }

    /// Begins a search for clauses whose heads may unify with `arguments`, which have been dereferenced.
    #[inline(always)]
    pub fn search(&self, heap: &Heap, arguments: &[Cell], generation: u64) -> Cursor {
        debug_assert!(arguments.iter().all(|&it| heap.deref(it) == it));
        let (index, links) = self.choose_index(heap.terms(), arguments);
        let mut cursor = Cursor {
            index,
            links: links.map(|link| link as usize),
            end: self.entries.len(),
            generation,
        };
        self.settle(&mut cursor, heap, arguments);
        cursor
    }

    /// Moves on to the next clause that may match.
    #[inline(always)]
    pub fn advance(&self, cursor: &mut Cursor, heap: &Heap, arguments: &[Cell]) {
        cursor.links[0] = self.index(cursor).next(cursor.links[0] as Link) as usize;
        self.settle(cursor, heap, arguments);
    }

    #[inline(always)]
    fn settle(&self, cursor: &mut Cursor, heap: &Heap, arguments: &[Cell]) {
        // Clauses added since the search began come last on their chain, so the first of them ends it.
        let within = |link: usize| if link < cursor.end { link } else { NOWHERE };
        let (mut first, mut second) = (within(cursor.links[0]), within(cursor.links[1]));
        loop {
            let rank = |link: usize| self.entries[link].rank;
            if second != NOWHERE && (first == NOWHERE || rank(second) < rank(first)) {
                (first, second) = (second, first);
            }
            if first == NOWHERE {
                break;
            }
            let entry = &self.entries[first];
            if entry.erased <= cursor.generation {
                self.skipped.increment();
            } else if !entry.clause.clashes(heap.terms(), arguments) {
                break;
            }
            heap.spend(entry.clause.term.cells().len());
            first = within(self.index(cursor).next(first as Link) as usize);
        }
        cursor.links = [first, second];
    }

    #[inline]
    fn index(&self, cursor: &Cursor) -> &Index {
        self.indexes
            .get(cursor.index)
            .and_then(OnceLock::get)
            .map_or(&self.order, |index| index)
    }

    /// Chooses an index for the call. Returns its number, and where its two chains begin.
    #[inline(always)]
    fn choose_index(&self, terms: Terms, arguments: &[Cell]) -> (usize, [Link; 2]) {
        let mut best = Choice {
            index: MAX_INDEXES,
            links: [self.order.open.first, NONE],
            clauses: self.order.open.length,
        };
        if best.clauses > FEW {
            let bound = Scope::of_bound(arguments.iter().copied());
            if bound.arguments != 0 && !self.try_built(&mut best, bound, terms, arguments) {
                best = self.try_new(best, bound, terms, arguments);
            }
        }
        (best.index, best.links)
    }

    /// Tries the indexes that there are. Returns true if no other could do much better.
    #[inline(always)]
    fn try_built(&self, best: &mut Choice, bound: Scope, terms: Terms, arguments: &[Cell]) -> bool {
        let built = self.built_indexes().count();
        // The newest comes first, since it was built when the others proved too coarse.
        for number in (0..built).rev() {
            if let Some(index) = self.indexes[number].get()
                && index.scope.arguments & !bound.arguments == 0
                && let Some(hash) = index.scope.hash(terms, arguments)
            {
                let sees_all = || {
                    index.scope.arguments == bound.arguments
                        && index.open.length <= FEW
                        && !arguments.iter().any(|argument| argument.is_compound())
                };
                if best.consider(number, index, hash) <= FEW || sees_all() {
                    return true;
                }
            }
        }
        false
    }

    /// Builds other indexes, until few clauses are left.
    #[inline(never)]
    fn try_new(&self, mut best: Choice, bound: Scope, terms: Terms, arguments: &[Cell]) -> Choice {
        let try_scope = |best: &mut Choice, scope: Scope| {
            if self.built_indexes().all(|index| index.scope != scope)
                && let Some(hash) = scope.hash(terms, arguments)
                && let Some((number, index)) = self.index_for(scope)
            {
                best.consider(number, index, hash);
            }
        };
        for scope in bound.refinements(terms, arguments) {
            try_scope(&mut best, scope);
            if best.clauses <= FEW {
                return best;
            }
        }
        let shapes = self.built_indexes().filter(|it| it.scope.reach != 0);
        if best.clauses > 4 * FEW && shapes.count() < MAX_SHAPES {
            let typical = self.get(best.links[0].min(best.links[1]) as usize);
            let heads = [
                (terms, arguments),
                (typical.term.terms(), typical.arguments()),
            ];
            if let Some(shape) = bound.shape(heads, self.longest) {
                try_scope(&mut best, shape);
            }
        }
        best
    }

    #[inline]
    fn built_indexes(&self) -> impl Iterator<Item = &Index> {
        self.indexes.iter().map_while(|index| Some(&**index.get()?))
    }

    fn index_for(&self, scope: Scope) -> Option<(usize, &Index)> {
        let indexes = self
            .indexes
            .iter()
            .map(|index| &**index.get_or_init(|| self.build_index(scope)));
        indexes.enumerate().find(|(_, index)| index.scope == scope)
    }

    /// Indexes the first argument of a large list that has no index yet. Otherwise each clone of the
    /// engine that changed the list would build that index for itself.
    pub(super) fn index_if_large(&self) {
        const LARGE: usize = 8192;
        if self.len() == LARGE && !self.get(0).arguments().is_empty() {
            self.indexes[0].get_or_init(|| {
                self.build_index(Scope {
                    arguments: 1,
                    ..Scope::default()
                })
            });
        }
    }

    #[cold]
    fn build_index(&self, scope: Scope) -> Box<Index> {
        let mut index = Box::new(Index::new(scope));
        for position in self.live_positions() {
            index.add(
                position,
                hash(self.get(position as usize), &scope),
                End::Back,
            );
        }
        index
    }

    fn live_positions(&self) -> impl Iterator<Item = Link> {
        let existing = |link| (link != NONE).then_some(link);
        std::iter::successors(existing(self.order.open.first), move |&link| {
            existing(self.order.next(link))
        })
        .filter(|&link| self.entries[link as usize].erased == NEVER)
    }

    pub(super) fn add(&mut self, clause: Clause, rank: i64, end: End) {
        let entry = Entry {
            clause,
            rank,
            erased: NEVER,
        };
        self.add_entry(entry, end);
    }

    fn add_entry(&mut self, entry: Entry, end: End) {
        let position = self.entries.len() as Link;
        self.order.add(position, None, end);
        for index in self.indexes.iter_mut().map_while(OnceLock::get_mut) {
            index.add(position, hash(&entry.clause, &index.scope), end);
        }
        self.bytes += entry.clause.bytes();
        self.uncompiled += usize::from(entry.clause.is_rule() && entry.clause.code.is_none());
        self.longest = self.longest.max(entry.clause.term.cells().len());
        self.entries.push(entry);
    }

    pub(super) fn erase(&mut self, position: usize, generation: u64) {
        if self.entries[position].erased != NEVER {
            return;
        }
        self.entries[position].erased = generation;
        let clause = &self.entries[position].clause;
        self.erased_bytes += clause.bytes();
        let is_erased = |link: Link| self.entries[link as usize].erased != NEVER;
        self.order.note_erasure(None, is_erased);
        for index in self.indexes.iter_mut().map_while(OnceLock::get_mut) {
            index.note_erasure(hash(clause, &index.scope), is_erased);
        }
    }

    /// Whether erased clauses take more than this many times the memory of the others.
    #[inline]
    pub(super) fn wastes_memory(&self, times: usize) -> bool {
        self.erased_bytes / times > self.bytes - self.erased_bytes + (16 << 10)
    }

    /// Whether stepping over erased clauses has taken as long as compacting would.
    #[inline]
    pub fn wastes_time(&self) -> bool {
        self.skipped.get() > 16 * self.len() + 256
    }

    pub fn rank(&self, position: usize) -> i64 {
        self.entries[position].rank
    }

    /// The position of the clause with this rank, unless it has been erased.
    pub fn position_of(&self, rank: i64) -> Option<usize> {
        let find = |mut range: Range<usize>, key: fn(i64) -> i64| {
            while !range.is_empty() {
                let middle = range.start.midpoint(range.end);
                match key(self.rank(middle)).cmp(&key(rank)) {
                    Ordering::Less => range.start = middle + 1,
                    Ordering::Equal => return Some(middle),
                    Ordering::Greater => range.end = middle,
                }
            }
            None
        };
        // The entries after the inherited ones are in the order of their addition.
        let position = find(0..self.inherited, |rank| rank)
            .or_else(|| find(self.inherited..self.entries.len(), i64::abs))?;
        let entry = &self.entries[position];
        (entry.rank == rank && entry.erased == NEVER).then_some(position)
    }

    /// A compacted copy, with what `change` makes of each clause.
    pub fn filter_map(&self, mut change: impl FnMut(&Clause) -> Option<Clause>) -> Self {
        let mut mapped = Self::default();
        for position in self.live_positions() {
            let entry = &self.entries[position as usize];
            if let Some(clause) = change(&entry.clause) {
                mapped.add_entry(Entry { clause, ..*entry }, End::Back);
            }
        }
        mapped.inherited = mapped.len();
        mapped
    }

    /// Gives a rule the code that it did not have.
    pub(super) fn set_code(&mut self, position: usize, code: Arc<Code>) {
        let entry = &mut self.entries[position];
        self.bytes += code.bytes();
        if entry.erased != NEVER {
            self.erased_bytes += code.bytes();
        }
        entry.clause.code = Some(code);
        self.uncompiled -= 1;
    }

    /// The positions of the rules that have no code yet.
    pub fn uncompiled(&self) -> impl Iterator<Item = usize> {
        let positions = self.live_positions().map(|position| position as usize);
        positions
            .filter(|&position| self.get(position).is_rule() && self.get(position).code.is_none())
            .take(self.uncompiled)
    }

    /// Whether a [`Procedure`] would leave exactly the choice points that a search does. A
    /// procedure compares only keys, while a search also looks inside arguments. So a clause with
    /// more to an argument than its key must not follow one that the same key selects.
    pub fn can_be_chosen_by_keys(&self) -> bool {
        let clauses = Vec::from_iter(self.iter());
        let key = |clause: &Clause, argument: usize| {
            clause.term.terms().key(clause.arguments()[argument])
        };
        clauses.iter().enumerate().all(|(number, clause)| {
            let is_hidden = |argument| {
                let mut earlier = clauses[..number]
                    .iter()
                    .map(|earlier| key(earlier, argument));
                clause.is_detailed(argument)
                    && earlier.any(|other| other.is_none() || other == key(clause, argument))
            };
            !(0..clause.arguments().len()).any(is_hidden)
        })
    }

    /// Counts a call, and says whether that makes `due` of them since the last change.
    #[inline]
    pub fn count_call(&self, due: usize) -> bool {
        self.quiet_calls.reaches(due)
    }

    /// Likewise for `clause/2`.
    #[inline]
    pub fn count_inspection(&self, due: usize) -> bool {
        self.quiet_inspections.reaches(due)
    }

    /// Removes the procedure and the inspector, and restarts the counts of quiet calls. It comes
    /// before each change to the list.
    #[inline]
    pub(super) fn take_procedures(&mut self) -> impl Iterator<Item = Arc<Procedure>> + use<> {
        (self.quiet_calls, self.quiet_inspections) = Default::default();
        self.procedure
            .take()
            .into_iter()
            .chain(self.inspector.take())
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.entries
            .iter()
            .flat_map(|entry| entry.clause.term.atoms())
    }
}

#[inline(always)]
fn hash(clause: &Clause, scope: &Scope) -> Option<u64> {
    scope.hash(clause.term.terms(), clause.arguments())
}
