//! Unification. On failure some variables may be left bound: backtracking undoes them.

use super::chains::Chains;
use super::walk::{CycleCheck, EqualPairs, SMALL};
use super::{Cell, Heap, Tag};

impl Heap {
    /// Unifies without an occurs check. Cyclic terms unify as the infinite trees they stand for.
    #[inline]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.deref(left), self.deref(right));
        self.unify_dereferenced(left, right)
    }

    /// For an atom or a small integer.
    #[inline]
    pub fn unify_constant(&mut self, term: Cell, constant: Cell) -> bool {
        let term = self.deref(term);
        if term.is_variable() {
            self.bind(term, constant);
        }
        term.is_variable() || term == constant
    }

    #[inline(always)]
    pub fn unify_dereferenced(&mut self, left: Cell, right: Cell) -> bool {
        if !(left.is_compound() && right.is_compound()) {
            return self.unify_leaf::<false>(left, right);
        }
        (self.unify_small(left, right, &mut { SMALL }))
            .unwrap_or_else(|| self.unify_compounds::<false>(left, right) == Some(true))
    }

    /// For two compound terms. `None` if it takes more than `allowance` arguments.
    fn unify_small(
        &mut self,
        mut left: Cell,
        mut right: Cell,
        allowance: &mut usize,
    ) -> Option<bool> {
        'terms: while let Some((lefts, rights, arity)) = self.paired_arguments(left, right) {
            *allowance = allowance.checked_sub(arity)?;
            for index in 0..arity {
                left = self.deref(self.cells[lefts + index]);
                right = self.deref(self.cells[rights + index]);
                let unified = if left == right {
                    true
                } else if !(left.is_compound() && right.is_compound()) {
                    self.unify_leaf::<false>(left, right)
                } else if index + 1 < arity {
                    self.unify_small(left, right, allowance)?
                } else {
                    continue 'terms;
                };
                if !unified {
                    return Some(false);
                }
            }
            return Some(true);
        }
        Some(false)
    }

    /// Each binding may take a walk over the whole heap. So after about that much work this gives
    /// `None`: the caller looks at its limits, and then calls again with the bindings left in place.
    pub fn unify_with_occurs_check(&mut self, left: Cell, right: Cell) -> Option<bool> {
        let (left, right) = (self.deref(left), self.deref(right));
        if left.is_compound() && right.is_compound() {
            self.unify_compounds::<true>(left, right)
        } else {
            Some(self.unify_leaf::<true>(left, right))
        }
    }

    /// Unifies two dereferenced terms, at most one of them compound.
    #[inline(always)]
    fn unify_leaf<const OCCURS: bool>(&mut self, left: Cell, right: Cell) -> bool {
        if left == right {
            return true;
        }
        let (variable, value) = match (left.is_variable(), right.is_variable()) {
            // The younger variable is bound to the older: it is less likely to need trailing.
            (true, true) if left.bits() < right.bits() => (right, left),
            (true, _) => (left, right),
            (false, true) => (right, left),
            (false, false) => {
                return matches!(left.tag(), Tag::Float | Tag::BigInteger)
                    && left.tag() == right.tag()
                    && self.same_raw_words(left, right);
            }
        };
        if OCCURS && self.occurs(variable, value) {
            return false;
        }
        self.bind(variable, value);
        true
    }

    fn same_raw_words(&self, left: Cell, right: Cell) -> bool {
        let left = self.raw_words(left);
        self.spend(left.len());
        left == self.raw_words(right)
    }

    /// `None` only if `OCCURS`, as [`Self::unify_with_occurs_check`] explains.
    #[inline(never)]
    fn unify_compounds<const OCCURS: bool>(
        &mut self,
        mut left: Cell,
        mut right: Cell,
    ) -> Option<bool> {
        let mut cycles = CycleCheck::<EqualPairs>::new(self);
        let mut chains = Chains::default();
        let effort_before = self.effort.get();
        self.pending.clear();
        let unified = 'pairs: loop {
            let Some((lefts, rights, arity)) = self.paired_arguments(left, right) else {
                break Some(false);
            };
            // Leaves are done at once, so a clash is found early, and a list needs no work list.
            let mut next = None;
            if left != right && cycles.admits((left, right), arity) {
                for index in 0..arity {
                    let left = chains.deref(self, self.cells[lefts + index]);
                    let right = chains.deref(self, self.cells[rights + index]);
                    if left.is_compound() && right.is_compound() {
                        match next {
                            None => next = Some((left, right)),
                            Some(_) => self.pending.push((left, right)),
                        }
                    } else if cycles.admits_leaves(self, left, right)
                        && !self.unify_leaf::<OCCURS>(left, right)
                    {
                        break 'pairs Some(false);
                    } else if OCCURS
                        // Pausing only after a binding makes sure that the next call gets further.
                        && left != right
                        && (left.is_variable() || right.is_variable())
                        && self.effort.get().wrapping_sub(effort_before) > 4 * self.top()
                    {
                        break 'pairs None;
                    }
                }
            }
            match next.or_else(|| self.pending.pop()) {
                Some(pair) => (left, right) = pair,
                None => break Some(true),
            }
        };
        self.spend(cycles.spent());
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
