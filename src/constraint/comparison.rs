//! From arithmetic comparisons to linear constraints.

use dashu_int::IBig;

use super::expression::{Reader, Sum};
use super::propagators::{Linear, Relation};
use super::store::{Pruned, Solver, Var};
use super::wide::narrow_value;
use crate::term::Cell;

/// `Left - Right + margin` stands in the relation to zero, with the sides exchanged if `is_swapped`.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub relation: Relation,
    is_swapped: bool,
    margin: u8,
    /// GNU's `#=#`, which also makes holes.
    is_thorough: bool,
}

impl Comparison {
    fn oriented(self, [left, right]: [Cell; 2]) -> [Cell; 2] {
        if self.is_swapped {
            [right, left]
        } else {
            [left, right]
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let plain = name.strip_suffix('#');
        let (relation, is_swapped, margin) = match plain.unwrap_or(name) {
            "#=" => (Relation::Equal, false, 0),
            "#\\=" => (Relation::Differs, false, 0),
            "#=<" => (Relation::AtMost, false, 0),
            "#<" => (Relation::AtMost, false, 1),
            "#>=" => (Relation::AtMost, true, 0),
            "#>" => (Relation::AtMost, true, 1),
            _ => return None,
        };
        Some(Self {
            relation,
            is_swapped,
            margin,
            is_thorough: plain.is_some(),
        })
    }
}

impl Solver<'_> {
    /// Posts the comparison, or with a `truth` that it holds exactly if that is 1.
    pub fn post_comparison(
        &mut self,
        comparison: Comparison,
        sides: [Cell; 2],
        truth: Option<Var>,
    ) -> Pruned {
        let [mut left, mut right] = comparison
            .oriented(sides)
            .map(|side| self.m.heap.deref(side));
        let is_plain = |side: Cell| side.is_variable() && self.record_of(side).is_none();
        let is_equation = comparison.relation == Relation::Equal && truth.is_none();
        if is_equation && right.is_variable() && !is_plain(left) {
            (left, right) = (right, left);
        }
        let mut reader = Reader::new(self, truth.is_some());
        let sum = match comparison.relation {
            Relation::Equal if is_equation && left.is_variable() => {
                match reader.equate(left, right)? {
                    Some(difference) => difference,
                    None => return Ok(()),
                }
            }
            Relation::Differs if truth.is_none() && reader.keep_apart(left, right)? => {
                return Ok(());
            }
            _ => reader.difference(left, right)?,
        };
        let (linear, conditions) = reader.into_linear(sum, comparison);
        if comparison.is_thorough && is_equation {
            self.post_linear(linear.clone(), None)?;
            return self.add_pairs(linear);
        }
        self.post_conditional(linear, conditions, truth)
    }

    /// A constraint that holds exactly if the comparison does. Only the functions in it are posted.
    pub fn read_comparison(&mut self, comparison: Comparison, sides: [Cell; 2]) -> Pruned<Linear> {
        let [left, right] = comparison.oriented(sides);
        let mut reader = Reader::new(self, true);
        let sum = reader.difference(left, right)?;
        let (linear, conditions) = reader.into_linear(sum, comparison);
        if conditions.is_empty() {
            return Ok(linear);
        }
        let truth = self.new_range(0, 1);
        self.post_conditional(linear, conditions, Some(truth))?;
        Ok(Linear::is_true(truth))
    }

    /// With a `truth`, that is 1 exactly if the constraint and all the conditions hold.
    fn post_conditional(
        &mut self,
        linear: Linear,
        conditions: Vec<Var>,
        mut truth: Option<Var>,
    ) -> Pruned {
        for condition in conditions {
            let (whole, rest) = (truth.expect("it is reified"), self.new_range(0, 1));
            self.post_gate(0b1000, [condition, rest, whole])?;
            truth = Some(rest);
        }
        self.post_linear(linear, truth)
    }

    /// The sum of the terms stands in the comparison to an expression.
    pub fn post_sum(
        &mut self,
        terms: Vec<(IBig, Var)>,
        comparison: Comparison,
        right: Cell,
    ) -> Pruned {
        let mut reader = Reader::new(self, false);
        reader.terms = terms;
        let right = reader.read(right)?;
        let mut sum = reader.subtract(Sum::default(), right);
        if comparison.is_swapped {
            reader.scale(&mut sum, &IBig::NEG_ONE);
        }
        let (linear, _) = reader.into_linear(sum, comparison);
        self.post_linear(linear, None)
    }

    fn add_pairs(&mut self, mut linear: Linear) -> Pruned {
        let narrow = |value| narrow_value(value).expect("the constraint fits words");
        if self.normalize(&mut linear).is_none()
            && self.fits_words(&linear)
            && let [(a, x), (b, y)] = &linear.terms[..]
            && *a != -b
        {
            self.post_pairs([(narrow(a), *x), (narrow(b), *y)], narrow(&linear.constant))?;
        }
        Ok(())
    }
}

impl Reader<'_, '_> {
    /// The constraint that compares the sum with zero, and the conditions.
    fn into_linear(self, sum: Sum, comparison: Comparison) -> (Linear, Vec<Var>) {
        let linear = Linear {
            terms: self.terms,
            relation: comparison.relation,
            constant: -sum.constant - comparison.margin,
        };
        (linear, self.conditions.unwrap_or_default())
    }
}
