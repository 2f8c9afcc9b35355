//! Keys for choosing clauses, from the outermost parts of a term. They work on the heap and on stored
//! images.

use super::{Cell, Heap, Stored, Tag};
use crate::atom::Functor;

/// How deep a walk goes into arguments other than the last. This bounds the recursion here.
const MAX_NESTING: usize = 32;

/// How many words at each end of a number or a string its key is taken from.
const END_WORDS: usize = 16;

/// What a [walk](Terms::walk) does after visiting a subterm.
pub enum Visit {
    Enter,
    Skip,
    Stop,
}

/// The cells that a term points into.
#[derive(Clone, Copy)]
pub struct Terms<'a>(&'a [Cell]);

impl Heap {
    #[inline]
    pub fn terms(&self) -> Terms<'_> {
        Terms(&self.cells)
    }
}

impl Stored {
    #[inline]
    pub fn terms(&self) -> Terms<'_> {
        Terms(self.cells())
    }

    #[inline]
    pub fn root(&self) -> Cell {
        self.cells()[0]
    }
}

impl<'a> Terms<'a> {
    /// The key of every list cell.
    pub const LIST_KEY: Cell = Cell::functor(Functor::LIST);

    #[inline]
    pub fn deref(self, mut term: Cell) -> Cell {
        while term.tag() == Tag::Reference {
            let target = self.0[term.position()];
            if term.is_unbound_in(target) {
                break;
            }
            term = target;
        }
        term
    }

    /// The arguments of a term that has been dereferenced.
    #[inline]
    pub fn arguments(self, term: Cell) -> &'a [Cell] {
        let start = term.position();
        match term.tag() {
            Tag::Structure => &self.0[start + 1..][..self.0[start].to_functor().arity()],
            Tag::List => &self.0[start..][..2],
            _ => &[],
        }
    }

    /// One cell that is equal for any two bound terms that unify: the constant, or the functor.
    /// All floats have the same key, as have all big integers.
    #[inline]
    pub fn key(self, term: Cell) -> Option<Cell> {
        let term = self.deref(term);
        match term.tag() {
            Tag::Reference | Tag::Attributed => None,
            Tag::Integer | Tag::Atom => Some(term),
            Tag::Structure => Some(self.0[term.position()]),
            Tag::List => Some(Self::LIST_KEY),
            Tag::Float | Tag::BigInteger => Some(term.moved_to(0)),
        }
    }

    /// Like [`Self::key`], but tells most floats and big integers apart.
    #[inline(always)]
    pub fn fine_key(self, term: Cell) -> Option<u64> {
        let term = self.deref(term);
        match term.tag() {
            Tag::Float | Tag::BigInteger => Some(self.hash_raw_words(term)),
            _ => self.key(term).map(Cell::bits),
        }
    }

    #[inline(never)]
    fn hash_raw_words(self, term: Cell) -> u64 {
        let raw = &self.0[term.position() + 1..][..self.0[term.position()].raw_words()];
        let (start, rest) = raw.split_at(raw.len().min(END_WORDS));
        let ends = start.iter().chain(rest.iter().rev().take(END_WORDS));
        ends.fold(0, |hash, word| hash.rotate_left(7) ^ word.bits())
    }

    /// Visits a term's subterms in the order in which they are written, dereferenced, until `visit` stops
    /// it. Says whether it came to the end. `visit` must stop the walk of a cyclic term.
    #[inline]
    pub fn walk(self, term: Cell, visit: &mut impl FnMut(Cell) -> Visit) -> bool {
        self.walk_within(term, 0, visit)
    }

    fn walk_within(
        self,
        mut term: Cell,
        nesting: usize,
        visit: &mut impl FnMut(Cell) -> Visit,
    ) -> bool {
        loop {
            term = self.deref(term);
            let arguments = match visit(term) {
                Visit::Enter => self.arguments(term),
                Visit::Skip => return true,
                Visit::Stop => return false,
            };
            let Some((&last, others)) = arguments.split_last() else {
                return true;
            };
            for &other in others.iter().take_while(|_| nesting < MAX_NESTING) {
                let goes_on = match other.is_immediate() {
                    true => !matches!(visit(other), Visit::Stop),
                    false => self.walk_within(other, nesting + 1, visit),
                };
                if !goes_on {
                    return false;
                }
            }
            term = last;
        }
    }

    /// Whether a part of this image differs from another term in one of the subterms that a
    /// [walk](Self::walk) visits, so that they cannot unify.
    #[inline]
    pub fn clashes(self, term: Cell, others: Self, other: Cell) -> bool {
        if term.is_variable() {
            return false;
        }
        let other = others.deref(other);
        if other.is_variable() {
            false
        } else if term.is_immediate() || other.is_immediate() {
            term != other
        } else {
            // Only a term that shares its parts has more of them than its image has cells.
            self.clashes_within(term, others, other, 0, &mut self.0.len())
        }
    }

    /// Neither is a variable. In an image, nothing needs dereferencing.
    fn clashes_within(
        self,
        mut term: Cell,
        others: Self,
        mut other: Cell,
        nesting: usize,
        reach: &mut usize,
    ) -> bool {
        loop {
            if term.tag() != other.tag() {
                return true;
            }
            match term.tag() {
                Tag::List => {}
                Tag::Structure if self.0[term.position()] == others.0[other.position()] => {}
                _ => return self.fine_key(term) != others.fine_key(other),
            }
            let (mine, theirs) = (self.arguments(term), others.arguments(other));
            let Some(left) = reach.checked_sub(mine.len()) else {
                return false;
            };
            *reach = left;
            let mut pairs = mine
                .iter()
                .zip(theirs)
                .map(|(&mine, &theirs)| (mine, others.deref(theirs)));
            let is_bound =
                |(mine, theirs): &(Cell, Cell)| !mine.is_variable() && !theirs.is_variable();
            let last = pairs.next_back().filter(is_bound);
            let differs = |(mine, theirs): (Cell, Cell)| match mine.is_immediate() {
                true => mine != theirs,
                false => self.clashes_within(mine, others, theirs, nesting + 1, reach),
            };
            if nesting < MAX_NESTING && pairs.filter(is_bound).any(differs) {
                return true;
            }
            let Some(pair) = last else {
                return false;
            };
            (term, other) = pair;
        }
    }
}
