//! Unification. On failure some variables may be left bound: backtracking undoes them.

use super::walk::Guard;
use super::{Cell, Heap, Tag};

impl Heap {
    /// Unifies without an occurs check. Cyclic terms unify as the infinite trees they stand for.
    #[inline]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        self.unify_checking::<false>(left, right)
    }

    pub fn unify_with_occurs_check(&mut self, left: Cell, right: Cell) -> bool {
        self.unify_checking::<true>(left, right)
    }

    #[inline]
    fn unify_checking<const OCCURS: bool>(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.deref(left), self.deref(right));
        if left.is_compound() && right.is_compound() {
            self.unify_compounds::<OCCURS>(left, right)
        } else {
            self.unify_leaf::<OCCURS>(left, right)
        }
    }

    /// Unifies two dereferenced terms, at most one of them compound.
    #[inline(always)]
    fn unify_leaf<const OCCURS: bool>(&mut self, left: Cell, right: Cell) -> bool {
        if left == right {
            return true;
        }
        let (variable, value) = match (left.tag(), right.tag()) {
            // The younger variable is bound to the older: it is less likely to need trailing.
            (Tag::Reference, Tag::Reference) if left.bits() < right.bits() => (right, left),
            (Tag::Reference, _) => (left, right),
            (_, Tag::Reference) => (right, left),
            (Tag::Float, Tag::Float) | (Tag::BigInteger, Tag::BigInteger) => {
                return self.raw_words(left) == self.raw_words(right);
            }
            _ => return false,
        };
        if OCCURS && self.occurs(variable, value) {
            return false;
        }
        self.bind(variable, value);
        true
    }

    fn unify_compounds<const OCCURS: bool>(&mut self, mut left: Cell, mut right: Cell) -> bool {
        let mut guard = Guard::new(self);
        self.pending.clear();
        let unified = 'pairs: loop {
            let Some((lefts, rights, arity)) = self.paired_arguments(left, right) else {
                break false;
            };
            // Leaves are done at once, so a clash is found early, and a list needs no work list.
            let mut next = None;
            if left != right && guard.admits((left, right), arity) {
                for index in 0..arity {
                    let left = self.deref(self.cells[lefts + index]);
                    let right = self.deref(self.cells[rights + index]);
                    if left.is_compound() && right.is_compound() {
                        match next {
                            None => next = Some((left, right)),
                            Some(_) => self.pending.push((left, right)),
                        }
                    } else if !self.unify_leaf::<OCCURS>(left, right) {
                        break 'pairs false;
                    }
                }
            }
            match next.or_else(|| self.pending.pop()) {
                Some(pair) => (left, right) = pair,
                None => break true,
            }
        };
        self.spend(guard.spent());
        unified
    }

    /// Where the arguments of two compound terms start, and how many there are, if the functors agree.
    #[inline]
    pub(super) fn paired_arguments(
        &self,
        left: Cell,
        right: Cell,
    ) -> Option<(usize, usize, usize)> {
        let (lefts, rights) = (left.position(), right.position());
        match (left.tag(), right.tag()) {
            (Tag::List, Tag::List) => Some((lefts, rights, 2)),
            (Tag::Structure, Tag::Structure) if self.cells[lefts] == self.cells[rights] => Some((
                lefts + 1,
                rights + 1,
                self.cells[lefts].to_functor().arity(),
            )),
            _ => None,
        }
    }
}
