//! The standard order of terms (ISO 7.2): variables, floats, integers, atoms, compound terms.
//!
//! SWI-Prolog's dialect orders floats and integers together, by value, and puts strings before atoms.

use std::cmp::Ordering;

use dashu_int::IBig;

use super::chains::Chains;
use super::walk::{CycleCheck, EqualPairs, SMALL};
use super::{Cell, Heap, Tag};
use crate::atom::{Atom, Atoms, Functor};

impl Heap {
    #[inline]
    pub fn compare(&self, atoms: &Atoms, left: Cell, right: Cell) -> Ordering {
        self.compare_by(left, right, Some(atoms))
    }

    /// `==/2`.
    #[inline]
    pub fn identical(&self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.deref(left), self.deref(right));
        !self.differ_at_once(left, right) && self.compare_by(left, right, None).is_eq()
    }

    /// Most structures that differ do so in their functors or their first arguments.
    #[inline]
    fn differ_at_once(&self, left: Cell, right: Cell) -> bool {
        if left.tag() != Tag::Structure || right.tag() != Tag::Structure {
            return false;
        }
        let functor = self.cell_at(left, 0);
        functor != self.cell_at(right, 0)
            || functor.to_functor().arity() > 0 && {
                let first = self.deref(self.cell_at(left, 1));
                first.is_immediate() && first != self.deref(self.cell_at(right, 1))
            }
    }

    /// Without `atoms`, the order tells only whether the terms are identical.
    #[inline]
    fn compare_by(&self, left: Cell, right: Cell, atoms: Option<&Atoms>) -> Ordering {
        let (left, right) = (self.deref(left), self.deref(right));
        match (left.as_small(), right.as_small()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ if left == right => Ordering::Equal,
            _ => (self.compare_small(left, right, &mut { SMALL }, atoms))
                .unwrap_or_else(|| self.compare_large(left, right, atoms)),
        }
    }

    /// For two different cells. `None` if it takes more than `allowance` arguments.
    fn compare_small(
        &self,
        mut left: Cell,
        mut right: Cell,
        allowance: &mut usize,
        atoms: Option<&Atoms>,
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
                match self.compare_small(left, right, allowance, atoms)? {
                    Ordering::Equal => {}
                    order => return Some(order),
                }
            }
            return Some(Ordering::Equal);
        }
        Some(match (left.as_atom(), right.as_atom()) {
            (Some(left), Some(right)) => self.by_name(atoms, left, right),
            _ => self.compare_outermost(left, right, atoms),
        })
    }

    #[cold]
    fn compare_large(&self, left: Cell, right: Cell, atoms: Option<&Atoms>) -> Ordering {
        let mut cycles = CycleCheck::<EqualPairs>::new(self);
        let mut chains = Chains::default();
        // A run is the remaining arguments of two terms. Nothing is saved when descending into a last
        // argument, so lists and most small terms never push on `interrupted`.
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
                    None if !cycles.admits_leaves(self, left, right) => {}
                    None => match self.compare_outermost(left, right, atoms) {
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
            left = chains.deref(self, self.cells[run.0]);
            right = chains.deref(self, self.cells[run.1]);
            run = (run.0 + 1, run.1 + 1, run.2 - 1);
        };
        self.spend(cycles.spent());
        order
    }

    /// Orders two different cells that are not compound terms with the same functor.
    #[inline]
    fn compare_outermost(&self, left: Cell, right: Cell, atoms: Option<&Atoms>) -> Ordering {
        let by_value = atoms.is_some_and(Atoms::is_swi);
        let kinds = (self.kind(left), self.kind(right));
        match kinds {
            (Kind::Float, Kind::Integer) if by_value => self.float_to_integer(left, right),
            (Kind::Integer, Kind::Float) if by_value => {
                self.float_to_integer(right, left).reverse()
            }
            _ if kinds.0 != kinds.1 => kinds.0.cmp(&kinds.1),
            (Kind::Variable, _) => left.position().cmp(&right.position()),
            (Kind::Float, _) => {
                let (left, right) = (self.float(left), self.float(right));
                (right.is_nan().cmp(&left.is_nan())).then(left.total_cmp(&right))
            }
            (Kind::Integer, _) => match (left.as_small(), right.as_small()) {
                (Some(left), Some(right)) => left.cmp(&right),
                _ => self.any_integer(left).cmp(&self.any_integer(right)),
            },
            (Kind::String, _) => {
                self.spend(self.raw_words(left).len() + self.raw_words(right).len());
                self.string(left).cmp(&self.string(right))
            }
            (Kind::Atom | Kind::Compound, _) => {
                let [left, right] =
                    [left, right].map(|term| self.functor(term).unwrap_or(Functor::LIST));
                (left.arity().cmp(&right.arity()))
                    .then_with(|| self.by_name(atoms, left.name, right.name))
            }
        }
    }

    /// Orders two different atoms.
    #[inline]
    fn by_name(&self, atoms: Option<&Atoms>, left: Atom, right: Atom) -> Ordering {
        let note_work = |bytes: usize| self.spend(bytes / size_of::<Cell>());
        atoms.map_or(Ordering::Less, |atoms| {
            atoms.compare(left, right, note_work)
        })
    }

    /// By exact value. A float comes before an integer that is equal to it, and NaN before all.
    #[cold]
    fn float_to_integer(&self, float: Cell, integer: Cell) -> Ordering {
        let value = self.float(float);
        let is_greater = match IBig::try_from(value.ceil()) {
            Ok(ceiling) => ceiling > self.any_integer(integer),
            Err(_) => value > 0.0,
        };
        if is_greater {
            Ordering::Greater
        } else {
            Ordering::Less
        }
    }

    fn any_integer(&self, integer: Cell) -> IBig {
        integer
            .as_small()
            .map_or_else(|| self.big_integer(integer), IBig::from)
    }

    #[inline]
    fn kind(&self, term: Cell) -> Kind {
        match term.tag() {
            Tag::Reference | Tag::Attributed => Kind::Variable,
            Tag::Float => Kind::Float,
            Tag::BigInteger if self.is_string(term) => Kind::String,
            Tag::Integer | Tag::BigInteger => Kind::Integer,
            Tag::Atom => Kind::Atom,
            Tag::Structure | Tag::List => Kind::Compound,
        }
    }
}

/// In the standard order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Variable,
    Float,
    Integer,
    String,
    Atom,
    Compound,
}
