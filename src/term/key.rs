//! Keys for choosing clauses, from the outermost parts of a term. They work on the heap and on stored
//! images.

use super::{Cell, Heap, Stored, Tag};
use crate::atom::Functor;

/// The most subterms that a key is taken from. It also bounds the recursion here.
const REACH: usize = 32;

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
    #[inline]
    pub fn fine_key(self, term: Cell) -> Option<u64> {
        let term = self.deref(term);
        match term.tag() {
            Tag::Float | Tag::BigInteger => {
                let raw = &self.0[term.position() + 1..][..self.0[term.position()].raw_words()];
                Some(
                    raw.iter()
                        .take(REACH)
                        .fold(0, |hash, word| hash.rotate_left(7) ^ word.bits()),
                )
            }
            _ => self.key(term).map(Cell::bits),
        }
    }

    /// Calls `visit` with the fine keys of a term's first subterms. Returns `None` if one of those is
    /// unbound.
    pub fn each_key(self, term: Cell, visit: &mut impl FnMut(u64)) -> Option<()> {
        self.each_key_within(term, &mut { REACH }, visit)
    }

    fn each_key_within(
        self,
        term: Cell,
        reach: &mut usize,
        visit: &mut impl FnMut(u64),
    ) -> Option<()> {
        visit(self.fine_key(term)?);
        for &argument in self.arguments(self.deref(term)) {
            let Some(left) = reach.checked_sub(1) else {
                break;
            };
            *reach = left;
            self.each_key_within(argument, reach, visit)?;
        }
        Some(())
    }

    /// Whether two terms differ in one of the subterms that [`Self::each_key`] visits, and so cannot
    /// unify.
    #[inline]
    pub fn clashes(self, term: Cell, others: Self, other: Cell) -> bool {
        let other = others.deref(other);
        if other.is_variable() {
            false
        } else if term.is_immediate() {
            term != other
        } else {
            self.clashes_within(term, others, other, &mut { REACH })
        }
    }

    fn clashes_within(self, term: Cell, others: Self, other: Cell, reach: &mut usize) -> bool {
        let (term, other) = (self.deref(term), others.deref(other));
        if term.is_variable() || other.is_variable() {
            return false;
        }
        if term.tag() != other.tag() || self.fine_key(term) != others.fine_key(other) {
            return true;
        }
        for (&argument, &other) in self.arguments(term).iter().zip(others.arguments(other)) {
            let Some(left) = reach.checked_sub(1) else {
                break;
            };
            *reach = left;
            if self.clashes_within(argument, others, other, reach) {
                return true;
            }
        }
        false
    }
}
