//! Disjunctions that must hold: at least one of some comparisons between two variables.
//!
//! Connectives would give each comparison a truth value, and wake it whenever it might have become true
//! or false. A clause needs no truth values, and is woken only when a comparison might have become false.

use dashu_int::IBig;

use super::{Linear, Relation};
use crate::constraint::bound::Span;
use crate::constraint::domain::Domain;
use crate::constraint::store::{
    Fail, Kind, Propagator, Pruned, Record, Solver, Status, Var, as_integer, as_var, event, small,
};
use crate::constraint::wide::narrow_value;

/// `x` stands in the relation to `y + offset`. Both are narrow.
#[derive(Clone, Copy)]
struct Disjunct {
    relation: Relation,
    x: Var,
    y: Var,
    offset: i64,
}

const DISJUNCT_FIELDS: usize = 4;

/// The values, if each constraint gives one to the same variable.
fn alternative_values(all: &[Linear]) -> Option<(Var, Domain)> {
    let subject = all.first()?.terms[0].1;
    let value = |it: &Linear| match &it.terms[..] {
        [(sign, x)] if *x == subject && it.relation == Relation::Equal => Some(sign * &it.constant),
        _ => None,
    };
    Some((subject, all.iter().map(value).collect::<Option<_>>()?))
}

impl Solver<'_> {
    /// At least one of the constraints holds.
    pub fn post_clause(&mut self, all: Vec<Linear>) -> Pruned {
        let mut open = Vec::new();
        for mut linear in all {
            match self.normalize(&mut linear) {
                Some(true) => return Ok(()),
                Some(false) => {}
                None => open.push(linear),
            }
        }
        if let Some((x, values)) = alternative_values(&open) {
            return self.restrict(x, &values);
        } else if open.len() < 2 {
            return self.post_linear(open.pop().ok_or(Fail)?, None);
        }
        let (mut own, mut watched) = (Vec::new(), Vec::new());
        for linear in open {
            let it = self.disjunct(linear)?;
            let (x, y) = (it.x, it.y);
            own.extend([it.relation.to_cell(), x.cell(), y.cell(), small(it.offset)]);
            watched.extend(match it.relation {
                Relation::Equal => [(x, event::ANY), (y, event::ANY)],
                Relation::Differs => [(x, event::FIXED), (y, event::FIXED)],
                Relation::AtMost => [(x, event::LOW), (y, event::HIGH)],
            });
        }
        self.post(Kind::Clause, &own, watched)
    }

    /// A constraint of any other form is reified.
    fn disjunct(&mut self, linear: Linear) -> Pruned<Disjunct> {
        let are_narrow = linear.terms.iter().all(|&(_, x)| self.is_narrow(x));
        let offset = narrow_value(&linear.constant).filter(|_| are_narrow);
        let (sign, x, y, offset) = match (&linear.terms[..], offset) {
            ([(a, x)], Some(offset)) => (a, *x, self.new_range(0, 0), offset),
            ([(a, x), (b, y)], Some(offset)) if *a == -b => (a, *x, *y, offset),
            _ => {
                let truth = self.new_range(0, 1);
                self.post_linear(linear, Some(truth))?;
                return self.disjunct(Linear::is_true(truth));
            }
        };
        let (x, y) = if *sign == IBig::ONE { (x, y) } else { (y, x) };
        Ok(Disjunct {
            relation: linear.relation,
            x,
            y,
            offset,
        })
    }

    #[inline(always)]
    fn disjuncts(&self, p: Propagator) -> impl Iterator<Item = Disjunct> {
        let all = self.cells_from(p, Propagator::OWN);
        let chunks = all.as_chunks::<DISJUNCT_FIELDS>().0.iter();
        chunks.map(|&[relation, x, y, offset]| Disjunct {
            relation: Relation::from_cell(relation),
            x: as_var(x),
            y: as_var(y),
            offset: as_integer(offset),
        })
    }

    /// Whether it is true, if the domains show that.
    #[inline(always)]
    fn outcome(&self, it: Disjunct) -> Option<bool> {
        let difference = self.bounds(it.x).plus(&self.bounds(it.y).negated());
        let Span { low, high } = difference.plus(&Span::point(-it.offset));
        match it.relation {
            Relation::AtMost => (high <= 0 || low > 0).then_some(high <= 0),
            _ if low > 0 || high < 0 => Some(it.relation == Relation::Differs),
            _ if low == high => Some(it.relation == Relation::Equal),
            Relation::Differs => None,
            Relation::Equal => (!self.can_meet(it.x, it.y, it.offset)).then_some(false),
        }
    }

    /// Whether one of the comparisons is sure to hold. A clause is not woken when that happens, so
    /// it can be satisfied without having retired.
    pub fn is_satisfied(&self, clause: Propagator) -> bool {
        self.disjuncts(clause).any(|it| match it.relation {
            Relation::Differs => !self.can_meet(it.x, it.y, it.offset),
            _ => self.outcome(it) == Some(true),
        })
    }

    pub fn run_clause(&mut self, p: Propagator) -> Pruned<Status> {
        let mut last = None;
        for disjunct in self.disjuncts(p) {
            match self.outcome(disjunct) {
                Some(true) => return Ok(Status::Entailed),
                Some(false) => {}
                None if last.is_some() => return Ok(Status::Stable),
                None => last = Some(disjunct),
            }
        }
        let it = last.ok_or(Fail)?;
        let (x, y) = (it.x, it.y);
        match it.relation {
            Relation::AtMost => self.order((x, self.bounds(x)), (y, self.bounds(y)), it.offset),
            Relation::Differs => self.separate(x, y, it.offset),
            Relation::Equal => {
                let status = self.equalize(x, y, it.offset)?;
                Ok(status.or_entailed(self.is_fixed(x) && self.is_fixed(y)))
            }
        }
    }
}
