//! The standard order of terms (ISO 7.2): variables, floats, integers, atoms, compound terms.

use std::cmp::Ordering;

use dashu_int::IBig;

use super::walk::{CycleCheck, SMALL};
use super::{Cell, Heap, Tag};
use crate::atom::{Atom, Atoms};

impl Heap {
    #[inline]
    pub fn compare(&self, atoms: &Atoms, left: Cell, right: Cell) -> Ordering {
        self.compare_by(left, right, |left, right| atoms.compare(left, right))
    }

    /// `==/2`.
    #[inline]
    pub fn identical(&self, left: Cell, right: Cell) -> bool {
        self.compare_by(left, right, |_, _| Ordering::Less).is_eq()
    }

    /// `by_name` orders two different atoms.
    #[inline]
    fn compare_by(
        &self,
        left: Cell,
        right: Cell,
        by_name: impl Fn(Atom, Atom) -> Ordering + Copy,
    ) -> Ordering {
        let (left, right) = (self.deref(left), self.deref(right));
        match (left.as_small(), right.as_small()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ if left == right => Ordering::Equal,
            _ => (self.compare_small(left, right, &mut { SMALL }, by_name))
                .unwrap_or_else(|| self.compare_large(left, right, by_name)),
        }
    }

    /// For two different cells. `None` if it takes more than `allowance` arguments.
    fn compare_small(
        &self,
        mut left: Cell,
        mut right: Cell,
        allowance: &mut usize,
        by_name: impl Fn(Atom, Atom) -> Ordering + Copy,
    ) -> Option<Ordering> {
        'terms: while let Some((lefts, rights, arity)) = self.paired_arguments(left, right) {
            *allowance = allowance.checked_sub(arity)?;
            for index in 0..arity {
                left = self.deref(self.cells[lefts + index]);
                right = self.deref(self.cells[rights + index]);
                if left == right {
                    continue;
                } else if index + 1 == arity || left.is_immediate() {
                    continue 'terms;
                }
                match self.compare_small(left, right, allowance, by_name)? {
                    Ordering::Equal => {}
                    order => return Some(order),
                }
            }
            return Some(Ordering::Equal);
        }
        Some(match (left.as_atom(), right.as_atom()) {
            (Some(left), Some(right)) => by_name(left, right),
            _ => self.compare_outermost(left, right, by_name),
        })
    }

    #[cold]
    fn compare_large(
        &self,
        left: Cell,
        right: Cell,
        by_name: impl Fn(Atom, Atom) -> Ordering,
    ) -> Ordering {
        let mut cycles = CycleCheck::new(self);
        // A run is the arguments of two terms that are still to be compared. A last argument
        // leaves no run behind, so lists and most small terms never touch `interrupted`.
        let mut run = (0, 0, 0);
        let mut interrupted = Vec::new();
        let (mut left, mut right) = (left, right);
        let order = loop {
            if left != right {
                match self.paired_arguments(left, right) {
                    Some(inner) if cycles.admits((left, right), inner.2) => {
                        if run.2 > 0 {
                            interrupted.push(run);
                        }
                        run = inner;
                    }
                    Some(_) => {}
                    None => match self.compare_outermost(left, right, &by_name) {
                        Ordering::Equal => {}
                        order => break order,
                    },
                }
            }
            if run.2 == 0 {
                let Some(outer) = interrupted.pop() else {
                    break Ordering::Equal;
                };
                run = outer;
            }
            (left, right) = (self.deref(self.cells[run.0]), self.deref(self.cells[run.1]));
            run = (run.0 + 1, run.1 + 1, run.2 - 1);
        };
        self.spend(cycles.spent());
        order
    }

    /// Orders two different cells that are not compound terms with the same functor.
    #[inline]
    fn compare_outermost(
        &self,
        left: Cell,
        right: Cell,
        by_name: impl Fn(Atom, Atom) -> Ordering,
    ) -> Ordering {
        rank(left)
            .cmp(&rank(right))
            .then_with(|| match (left.tag(), right.tag()) {
                (Tag::Reference | Tag::Integer, Tag::Reference | Tag::Integer) => {
                    (left.bits() as i64).cmp(&(right.bits() as i64))
                }
                (Tag::Float, _) => self.float(left).total_cmp(&self.float(right)),
                _ => match (self.functor(left), self.functor(right)) {
                    (Some(left), Some(right)) => left
                        .arity()
                        .cmp(&right.arity())
                        .then_with(|| by_name(left.name, right.name)),
                    _ => self.any_integer(left).cmp(&self.any_integer(right)),
                },
            })
    }

    fn any_integer(&self, integer: Cell) -> IBig {
        integer
            .as_small()
            .map_or_else(|| self.big_integer(integer), IBig::from)
    }
}

fn rank(term: Cell) -> u8 {
    match term.tag() {
        Tag::Reference | Tag::Forward => 0,
        Tag::Float => 1,
        Tag::Integer | Tag::BigInteger => 2,
        Tag::Atom => 3,
        Tag::Structure | Tag::List => 4,
    }
}
