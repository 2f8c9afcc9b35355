//! One predicate's clauses, and searches through them under the logical update view (ISO 7.5.4).
//!
//! A new clause always takes the next position, and an erased one only gets a stamp. So a search
//! sees the list as it was by ignoring later positions and later stamps. When erased clauses pile
//! up, the list is replaced by a compacted copy; searches in progress go on in the old one.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::index::{Index, Link, NONE, Scope};
use crate::atom::Atom;
use crate::code::{Code, Procedure, SourceId};
use crate::collections::Chunked;
use crate::term::{Cell, Heap, Stored, Terms};

#[derive(Clone)]
pub struct Clause {
    /// `Head :- Body` if there is code, and just `Head` if not.
    pub term: Stored,
    /// A fact needs none: unifying with it is all there is to do.
    pub code: Option<Arc<Code>>,
    pub source: SourceId,
    /// 0 if it is not known.
    pub line: u32,
}

impl Clause {
    /// An entry, the term's allocation, and a share of an index or two.
    const OVERHEAD: usize = size_of::<Entry>() + 80;

    /// The head's arguments, which point into `self.term`.
    #[inline]
    pub fn arguments(&self) -> &[Cell] {
        let terms = self.term.terms();
        let outer = terms.arguments(self.term.root());
        if self.code.is_some() {
            terms.arguments(outer[0])
        } else {
            outer
        }
    }

    /// A copy of the head and of the body.
    #[inline]
    pub fn load(&self, heap: &mut Heap) -> (Cell, Cell) {
        let term = heap.load(&self.term);
        match *heap.arguments(term) {
            [head, body] if self.code.is_some() => (head, body),
            _ => (term, Cell::TRUE),
        }
    }

    pub fn bytes(&self) -> usize {
        Self::OVERHEAD + self.term.bytes() + self.code.as_ref().map_or(0, Code::bytes)
    }

    fn hash(&self, scope: Scope) -> Option<u64> {
        scope.hash(self.term.terms(), self.arguments())
    }

    /// The rule by which a search skips a clause, whatever indexes there are.
    #[inline]
    fn clashes(&self, terms: Terms, arguments: &[Cell]) -> bool {
        let own = self.term.terms();
        self.arguments()
            .iter()
            .zip(arguments)
            .any(|(&mine, &theirs)| own.clashes(mine, terms, theirs))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

#[derive(Clone)]
struct Entry {
    clause: Clause,
    /// Ranks follow the clauses' order, and survive compaction.
    rank: i64,
    /// The generation that erased it.
    erased: u64,
}

const NEVER: u64 = u64::MAX;

/// The most indexes that one list gets. Each makes `assertz/1` and `retract/1` a little slower.
const MAX_INDEXES: usize = 8;
/// Looking through this many clauses is about as quick as using an index.
const FEW: u32 = 8;

#[derive(Clone, Default)]
pub struct ClauseList {
    entries: Chunked<Entry>,
    order: Index,
    /// Made when a call first wants them. They fill from the front, and clones share them.
    indexes: [OnceLock<Box<Index>>; MAX_INDEXES],
    procedure: OnceLock<Arc<Procedure>>,
    /// The lowest and the highest rank given out.
    ranks: (i64, i64),
    /// How many entries compaction put here. They are sorted by rank.
    inherited: usize,
    bytes: usize,
    erased_bytes: usize,
    skipped: Tally,
}

/// How many erased clauses searches have had to step over.
#[derive(Default)]
struct Tally(AtomicUsize);

impl Clone for Tally {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

/// How far a search has got. It always rests on a clause that may match, or at the end.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// Which of the list's indexes it follows; one past them for none.
    index: u32,
    /// The next clause on each of the two chains, the earlier one first.
    links: [Link; 2],
    end: Link,
    generation: u64,
}

impl Cursor {
    pub const WORDS: usize = 5;

    #[inline]
    pub fn position(&self) -> Option<usize> {
        (self.links[0] != NONE).then_some(self.links[0] as usize)
    }

    /// As integers, for a choice point to keep.
    #[inline]
    pub fn to_words(self) -> [Cell; Self::WORDS] {
        [
            self.index.into(),
            self.links[0].into(),
            self.links[1].into(),
            self.end.into(),
            self.generation,
        ]
        .map(|word| Cell::count(word as usize))
    }

    #[inline]
    pub fn from_words(words: [Cell; Self::WORDS]) -> Self {
        let [index, first, second, end, generation] = words.map(|word| word.position() as u64);
        Self {
            index: index as u32,
            links: [first as Link, second as Link],
            end: end as Link,
            generation,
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

    /// `make` is not called if a clone has got there first.
    pub fn set_procedure(&self, make: impl FnOnce() -> Arc<Procedure>) {
        self.procedure.get_or_init(make);
    }

    /// Begins a search for clauses whose heads may unify with `arguments`.
    #[inline]
    pub fn search(&self, terms: Terms, arguments: &[Cell], generation: u64) -> Cursor {
        let (index, links) = self.choose_index(terms, arguments);
        let mut cursor = Cursor {
            index: index as u32,
            links,
            end: self.entries.len() as Link,
            generation,
        };
        self.settle(&mut cursor, terms, arguments);
        cursor
    }

    /// Moves on to the next clause that may match.
    #[inline]
    pub fn advance(&self, cursor: &mut Cursor, terms: Terms, arguments: &[Cell]) {
        cursor.links[0] = self.index(cursor).next(cursor.links[0]);
        self.settle(cursor, terms, arguments);
    }

    #[inline]
    fn settle(&self, cursor: &mut Cursor, terms: Terms, arguments: &[Cell]) {
        loop {
            // What was added since the search began is at the very end of any chain it can reach.
            let [first, second] = cursor
                .links
                .map(|link| if link < cursor.end { link } else { NONE });
            let rank = |link: Link| self.entries[link as usize].rank;
            let swap = second != NONE && (first == NONE || rank(second) < rank(first));
            cursor.links = if swap {
                [second, first]
            } else {
                [first, second]
            };
            let Some(position) = cursor.position() else {
                return;
            };
            let entry = &self.entries[position];
            if entry.erased <= cursor.generation {
                self.skipped
                    .0
                    .store(self.skipped.0.load(Relaxed) + 1, Relaxed);
            } else if !entry.clause.clashes(terms, arguments) {
                return;
            }
            cursor.links[0] = self.index(cursor).next(cursor.links[0]);
        }
    }

    #[inline]
    fn index(&self, cursor: &Cursor) -> &Index {
        self.indexes
            .get(cursor.index as usize)
            .and_then(OnceLock::get)
            .map_or(&self.order, |index| index)
    }

    /// Tries each bound argument in turn, then all of them together, until few clauses are left.
    fn choose_index(&self, terms: Terms, arguments: &[Cell]) -> (usize, [Link; 2]) {
        let mut best = (MAX_INDEXES, [self.order.open.first, NONE]);
        let mut fewest = self.order.open.length;
        if fewest <= FEW {
            return best;
        }
        let mut is_enough = |scope| {
            if let Some(hash) = Scope::hash(scope, terms, arguments)
                && let Some((number, index)) = self.index_for(scope)
            {
                let chain = index.chain(hash);
                if chain.length + index.open.length < fewest {
                    fewest = chain.length + index.open.length;
                    best = (number, [chain.first, index.open.first]);
                }
            }
            fewest <= FEW
        };
        let mut together = Scope::default();
        for (number, &argument) in arguments.iter().enumerate().take(32) {
            let argument = terms.deref(argument);
            if argument.is_variable() {
                continue;
            }
            if is_enough(Scope {
                arguments: 1 << number,
                deep: 0,
            }) {
                return best;
            }
            together.arguments |= 1 << number;
            if argument.is_compound() && terms.each_key(argument, &mut |_| {}).is_some() {
                together.deep |= 1 << number;
            }
        }
        if together.arguments.count_ones() > 1 || together.deep != 0 {
            is_enough(together);
        }
        best
    }

    #[inline]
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
                    deep: 0,
                })
            });
        }
    }

    #[cold]
    fn build_index(&self, scope: Scope) -> Box<Index> {
        let mut index = Box::new(Index::new(scope));
        for position in self.live_positions() {
            index.add(position, self.get(position as usize).hash(scope), End::Back);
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

    pub(super) fn add(&mut self, clause: Clause, end: End) {
        let rank = match end {
            End::Front => &mut self.ranks.0,
            End::Back => &mut self.ranks.1,
        };
        *rank += if end == End::Front { -1 } else { 1 };
        let entry = Entry {
            clause,
            rank: *rank,
            erased: NEVER,
        };
        self.add_entry(entry, end);
    }

    fn add_entry(&mut self, entry: Entry, end: End) {
        let position = self.entries.len() as Link;
        self.order.add(position, None, end);
        for index in self.indexes.iter_mut().map_while(OnceLock::get_mut) {
            index.add(position, entry.clause.hash(index.scope), end);
        }
        self.bytes += entry.clause.bytes();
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
            index.note_erasure(clause.hash(index.scope), is_erased);
        }
    }

    /// Whether erased clauses have cost as much, in memory or in time, as compacting would.
    #[inline]
    pub fn is_wasteful(&self) -> bool {
        2 * self.erased_bytes > self.bytes + (16 << 10)
            || self.skipped.0.load(Relaxed) > 16 * self.len() + 256
    }

    /// The position here of a clause that had `position` in an older list.
    pub(super) fn find_again(&self, older: &Self, position: usize) -> Option<usize> {
        let Entry { rank, clause, .. } = &older.entries[position];
        let (mut low, mut high) = (0, self.inherited);
        while low < high {
            let middle = low.midpoint(high);
            match self.entries[middle].rank.cmp(rank) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => {
                    // Ranks start afresh when a predicate is abolished and defined again.
                    return std::ptr::eq(self.get(middle).term.cells(), clause.term.cells())
                        .then_some(middle);
                }
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// A compacted copy, with what `change` makes of each clause.
    pub fn filter_map(&self, mut change: impl FnMut(&Clause) -> Option<Clause>) -> Self {
        let mut mapped = Self {
            ranks: self.ranks,
            ..Self::default()
        };
        for position in self.live_positions() {
            let entry = &self.entries[position as usize];
            if let Some(clause) = change(&entry.clause) {
                mapped.add_entry(Entry { clause, ..*entry }, End::Back);
            }
        }
        mapped.inherited = mapped.len();
        mapped
    }

    pub(super) fn take_procedure(&mut self) -> Option<Arc<Procedure>> {
        self.procedure.take()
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
