//! Linear constraints: their normal form, the choice of a propagator, and pruning by bounds.
//!
//! The precision is chosen when posting, and stays right because domains only shrink. A constraint
//! that does not fit machine words starts as [`Kind::WideLinear`], and is posted again once it does.

use dashu_int::IBig;
use dashu_int::ops::{Abs, Gcd};

use crate::constraint::bound::{Bound, Precision, Span, new_integer, read_integer};
use crate::constraint::domain::Domain;
use crate::constraint::store::{
    Kind, Propagator, Pruned, Record, Solver, Status, Var, as_integer, as_var, event, require,
    small, stored_enum,
};
use crate::constraint::wide::{Bounded, narrow_value};
use crate::term::Cell;

stored_enum! {
    Relation {
        Equal,
        Differs,
        AtMost,
    }
}

/// The sum of the terms stands in the relation to the constant.
#[derive(Clone)]
pub struct Linear {
    pub terms: Vec<(IBig, Var)>,
    pub relation: Relation,
    pub constant: IBig,
}

impl Linear {
    pub fn is_true(truth: Var) -> Self {
        Self {
            terms: vec![(IBig::ONE, truth)],
            relation: Relation::Differs,
            constant: IBig::ZERO,
        }
    }

    fn negate_sides(&mut self) {
        for (factor, _) in &mut self.terms {
            *factor = -&*factor;
        }
        self.constant = -&self.constant;
    }

    pub fn negate(&mut self) {
        self.relation = match self.relation {
            Relation::Equal => Relation::Differs,
            Relation::Differs => Relation::Equal,
            Relation::AtMost => {
                self.constant += 1;
                self.negate_sides();
                Relation::AtMost
            }
        };
    }

    /// Whether the relation holds for every sum in the span, or for none.
    fn verdict<N: Precision>(relation: Relation, sum: &Span<N>, constant: &N) -> Option<bool> {
        match relation {
            _ if sum.low > *constant => Some(relation == Relation::Differs),
            Relation::AtMost => (sum.high <= *constant).then_some(true),
            _ if sum.high < *constant => Some(relation == Relation::Differs),
            _ => sum.is_point().then_some(relation == Relation::Equal),
        }
    }
}

/// The fields of the four linear kinds. The truth is `[]` unless the constraint is reified. A term
/// is a factor and a variable, and those from the field `END` names on have been fixed and moved
/// into the constant.
const RELATION: usize = Propagator::OWN;
const TRUTH: usize = RELATION + 1;
const CONSTANT: usize = TRUTH + 1;
const END: usize = CONSTANT + 1;
const TERMS: usize = END + 1;

/// Fixed terms are moved into the constant once there are this many. For fewer, the extra pass and
/// two trailed assignments cost more than they save.
const WORTH_MOVING: usize = 5;

/// What one pass over the terms finds.
struct Totals {
    sum: Span<i64>,
    /// The most that any one term can vary by.
    widest: i64,
    constant: i64,
    end: usize,
}

impl Solver<'_> {
    /// Posts the constraint, or with a `truth` that it holds exactly if that is 1.
    pub fn post_linear(&mut self, mut linear: Linear, truth: Option<Var>) -> Pruned {
        let known = truth.and_then(|truth| self.truth(truth));
        if known == Some(false) {
            linear.negate();
        }
        let truth = truth.filter(|_| known.is_none());
        if let Some(holds) = self.normalize(&mut linear) {
            return truth.map_or(require(holds), |truth| self.fix(truth, holds.into()));
        }
        if let Some((x, span)) = self.implied_span(&linear).filter(|_| truth.is_none()) {
            self.enclose(x, span)?;
            if self.is_fixed(x) {
                return self.post_linear(linear, None);
            }
        }
        let are_narrow = linear.terms.iter().all(|&(_, x)| self.is_narrow(x));
        let offset = narrow_value(&linear.constant);
        match (&linear.terms[..], offset) {
            ([(factor, x)], _) => {
                return self.post_unary(factor.is_one(), *x, &linear, truth);
            }
            ([(a, x), (b, y)], Some(offset)) if *a == -b => {
                let (x, y) = if a.is_one() { (*x, *y) } else { (*y, *x) };
                match (linear.relation, truth) {
                    (Relation::Equal, None) if offset == 0 => return self.post_equal(x, y),
                    (Relation::Equal, None) => return self.post_offset(x, y, offset),
                    (Relation::Differs, None) => {
                        self.post_differ(x, y, offset);
                        return Ok(());
                    }
                    _ if !are_narrow => {}
                    (Relation::AtMost, None) => return self.post_less(x, y, offset),
                    (Relation::AtMost, Some(it)) => return self.post_less_if(it, x, y, offset),
                    (relation, Some(it)) => {
                        return self.post_equal_if(it, relation == Relation::Equal, x, y, offset);
                    }
                }
            }
            ([(a, x), (b, y)], Some(total))
                if a == b && linear.relation == Relation::Equal && truth.is_none() =>
            {
                let total = if a.is_one() { total } else { -total };
                if total == 1 && self.is_truth(*x) && self.is_truth(*y) {
                    self.post_differ(*x, *y, 0);
                    return Ok(());
                }
                return self.post_mirror(*x, *y, total);
            }
            ([_, _, _], Some(offset))
                if linear.relation == Relation::Equal && truth.is_none() && are_narrow =>
            {
                for turn in 0..3 {
                    let [(a, x), (b, y), (c, z)] =
                        [0, 1, 2].map(|at| &linear.terms[(at + turn) % 3]);
                    if a == b && *a == -c {
                        return self.post_addition(
                            [*x, *y, *z],
                            if a.is_one() { offset } else { -offset },
                        );
                    }
                }
            }
            _ => {}
        }
        let kind = match (linear.relation, truth) {
            _ if !self.fits_words(&linear) => Kind::WideLinear,
            (Relation::Equal | Relation::AtMost, None) if self.try_tally(&linear)? => return Ok(()),
            (Relation::Equal, None) => Kind::Sum,
            (Relation::AtMost, None) => Kind::AtMost,
            _ => Kind::Linear,
        };
        let mut own = vec![
            linear.relation.to_cell(),
            truth.map_or(Cell::NIL, Record::cell),
            new_integer(self.heap(), &linear.constant),
            Cell::count(TERMS + 2 * linear.terms.len()),
        ];
        for (factor, x) in &linear.terms {
            own.extend([new_integer(self.heap(), factor), x.cell()]);
        }
        let events = |factor: &IBig| match (kind, linear.relation, truth) {
            (Kind::AtMost, ..) if *factor > IBig::ZERO => event::LOW,
            (Kind::AtMost, ..) => event::HIGH,
            (_, Relation::Differs, None) => event::FIXED,
            _ => event::BOUNDS,
        };
        let watched = linear.terms.iter().map(|(factor, x)| (*x, events(factor)));
        self.post(
            kind,
            &own,
            watched.chain(truth.map(|it| (it, event::FIXED))),
        )
    }

    /// Folds known values into the constant, merges the terms of each variable and divides by the
    /// common factor. Says whether the constraint holds, if that settles it.
    pub fn normalize(&self, linear: &mut Linear) -> Option<bool> {
        let Linear {
            terms,
            relation,
            constant,
        } = linear;
        terms.sort_by_key(|&(_, x)| x);
        terms.dedup_by(|(factor, x), (kept, y)| {
            if x == y {
                *kept += &*factor;
            }
            x == y
        });
        terms.retain(|(factor, x)| match self.exact_value(*x) {
            Some(value) => {
                *constant -= factor * value;
                false
            }
            None => !factor.is_zero(),
        });
        let Some(((first, _), rest)) = terms.split_first() else {
            let constant = Bound::At(constant.clone());
            return Linear::verdict(*relation, &Span::point(0.into()), &constant);
        };
        let mut divisor = first.clone().abs();
        for (factor, _) in rest {
            if !divisor.is_one() {
                divisor = divisor.gcd(factor).into();
            }
        }
        if !divisor.is_one() {
            let remainder = &*constant % &divisor;
            if !remainder.is_zero() && *relation != Relation::AtMost {
                return Some(*relation == Relation::Differs);
            }
            *constant = &*constant / &divisor - u8::from(remainder < IBig::ZERO);
            terms.iter_mut().for_each(|(factor, _)| *factor /= &divisor);
        }
        None
    }

    /// The narrow bounds that an equation gives to its one variable that is not narrow. That is the
    /// usual way to name a result, and it saves a start in the wide precision.
    fn implied_span(&self, linear: &Linear) -> Option<(Var, Span<i64>)> {
        let (sign, result) = linear.terms.iter().find(|&&(_, x)| !self.is_narrow(x))?;
        let sign = narrow_value(sign)
            .filter(|sign| sign.abs() == 1 && linear.relation == Relation::Equal)?;
        let others = || linear.terms.iter().filter(|(_, x)| x != result);
        self.greatest_total(others(), &linear.constant)?;
        let mut rest = Span::point(narrow_value(&linear.constant)?);
        for (factor, x) in others() {
            rest = rest.plus(&self.bounds(*x).scaled(&-narrow_value(factor)?));
        }
        Some((*result, rest.scaled(&sign)))
    }

    /// A bound on the magnitude of every partial sum, if there is a narrow one.
    fn greatest_total<'a>(
        &self,
        terms: impl Iterator<Item = &'a (IBig, Var)>,
        constant: &IBig,
    ) -> Option<i64> {
        let mut total = narrow_value(constant)?.abs();
        for (factor, x) in terms {
            let largest = self.bounds(*x).magnitude().high.max(1);
            total = total.checked_add(narrow_value(factor)?.abs().checked_mul(largest)?)?;
        }
        (total <= Var::NARROW).then_some(total)
    }

    pub fn fits_words(&self, linear: &Linear) -> bool {
        self.greatest_total(linear.terms.iter(), &linear.constant)
            .is_some()
    }

    /// A constraint on `x` if `is_positive`, and otherwise on `-x`.
    fn post_unary(&mut self, is_positive: bool, x: Var, it: &Linear, truth: Option<Var>) -> Pruned {
        let value = if is_positive {
            it.constant.clone()
        } else {
            -&it.constant
        };
        if let Some(value) = narrow_value(&value).filter(|_| self.is_narrow(x)) {
            return match (it.relation, truth) {
                (Relation::Equal, None) => self.fix(x, value),
                (Relation::Differs, None) => self.remove(x, value),
                (Relation::AtMost, None) if is_positive => self.at_most(x, value),
                (Relation::AtMost, None) => self.at_least(x, value),
                (Relation::Equal, Some(truth)) => self.post_literal(truth, x, value),
                (relation, Some(truth)) => match (relation, self.new_range(value, value)) {
                    (Relation::Differs, y) => self.post_equal_if(truth, false, x, y, 0),
                    (_, y) if is_positive => self.post_less_if(truth, x, y, 0),
                    (_, y) => self.post_less_if(truth, y, x, 0),
                },
            };
        }
        let allowed = match it.relation {
            Relation::Equal => Domain::single(value),
            Relation::Differs => Domain::single(value).complement(),
            Relation::AtMost if is_positive => Domain::range(Bound::Inf, Bound::At(value)),
            Relation::AtMost => Domain::range(Bound::At(value), Bound::Sup),
        };
        match truth {
            Some(truth) => self.post_member_if(truth, x, &allowed),
            None => self.restrict(x, &allowed),
        }
    }

    /// Posts a sum that fits words as a [`Kind::Tally`], if it counts truth values.
    fn try_tally(&mut self, linear: &Linear) -> Pruned<bool> {
        let unit = |factor| narrow_value(factor).filter(|factor| factor.abs() == 1);

        let ([(a, _), (b, _), (c, _), _, ..], Some(constant)) =
            (&linear.terms[..], narrow_value(&linear.constant))
        else {
            return Ok(false);
        };
        // At most one term is the total, so two of any three have the sign of the truth values.
        let sign = if a + b + c > IBig::ZERO { 1 } else { -1 };
        let (mut truths, mut others) = (Vec::new(), Vec::new());
        for (factor, x) in &linear.terms {
            match unit(factor) {
                Some(factor) if factor == sign && self.is_truth(*x) => truths.push(*x),
                Some(factor) if others.is_empty() => others.push((factor, *x)),
                _ => return Ok(false),
            }
        }
        let (factor, total) = match (linear.relation, others.pop()) {
            (Relation::Equal, Some(other)) => other,
            (Relation::Equal, None) => (1, self.new_range(0, 0)),
            (_, Some(_)) => return Ok(false),
            (_, None) => {
                return self
                    .post_limited_tally(&truths, sign, constant)
                    .map(|()| true);
            }
        };
        self.post_tally(&truths, -sign * factor, total, sign * constant)?;
        Ok(true)
    }

    /// `sign · count ≤ limit`.
    fn post_limited_tally(&mut self, truths: &[Var], sign: i64, limit: i64) -> Pruned {
        let possible = Span::new(0, truths.len() as i64).scaled(&sign);
        require(possible.low <= limit)?;
        if possible.high <= limit {
            return Ok(());
        }
        let total = self.new_range(possible.low, limit);
        self.post_tally(truths, sign, total, 0)
    }

    #[inline(always)]
    fn term(&self, p: Propagator, at: usize) -> (i64, Var) {
        let [factor, x] = self.fields(p, at);
        (as_integer(factor), as_var(x))
    }

    #[inline(always)]
    fn totals(&mut self, p: Propagator) -> Totals {
        let [constant, end] = self.fields(p, CONSTANT);
        let (constant, end) = (as_integer(constant), end.position());
        let (mut sum, mut widest, mut fixed) = (Span::point(0), 0, 0);
        for &[factor, x] in self.m.heap.cells[p.0 + TERMS..p.0 + end].as_chunks().0 {
            let (factor, bounds) = (as_integer(factor), self.bounds(as_var(x)));
            let (one, other) = (factor * bounds.low, factor * bounds.high);
            let (least, most) = (one.min(other), one.max(other));
            sum = Span::new(sum.low + least, sum.high + most);
            widest = widest.max(most - least);
            fixed += usize::from(one == other);
        }
        self.work += end / 32;
        let mut totals = Totals {
            sum,
            widest,
            constant,
            end,
        };
        if fixed >= WORTH_MOVING {
            self.move_fixed_terms(p, &mut totals);
        }
        totals
    }

    fn move_fixed_terms(&mut self, p: Propagator, totals: &mut Totals) {
        let (mut at, mut moved) = (TERMS, 0);
        while at < totals.end {
            let (factor, x) = self.term(p, at);
            if let Some(value) = self.value(x) {
                moved += factor * value;
                totals.end -= 2;
                self.swap(p, at, totals.end);
                self.swap(p, at + 1, totals.end + 1);
            } else {
                at += 2;
            }
        }
        totals.constant -= moved;
        totals.sum = totals.sum.plus(&Span::point(-moved));
        self.set(p, CONSTANT, small(totals.constant));
        self.set(p, END, Cell::count(totals.end));
    }

    /// Lets no term be more than `up` above its least value, or more than `down` below its greatest.
    /// What one term loses leaves less for the others. Says whether nothing more could be pruned.
    #[inline(always)]
    fn limit_terms(
        &mut self,
        p: Propagator,
        totals: &Totals,
        mut up: i64,
        mut down: i64,
    ) -> Pruned<bool> {
        /// With factors other than one, rounding can keep shaving bounds for very long. The passes
        /// are capped because the engine's limits are checked only between runs.
        const PASSES: usize = 4;
        require(up.min(down) >= 0)?;
        if totals.widest <= up.min(down) {
            return Ok(true);
        }
        for _ in 0..PASSES {
            let (mut at, mut is_exact) = (TERMS, true);
            while at < totals.end {
                let (factor, x) = self.term(p, at);
                let (Span { low, high }, size) = (self.bounds(x), factor.abs());
                at += 2;
                if size * (high - low) <= up.min(down) {
                    continue;
                }
                let (rise, fall) = if factor > 0 {
                    (&mut up, &mut down)
                } else {
                    (&mut down, &mut up)
                };
                let steps = |slack: i64| match size {
                    _ if slack >= size * (high - low) => high - low,
                    1 => slack,
                    _ => slack / size,
                };
                let wanted = Span::new(high - steps(*fall), low + steps(*rise));
                self.clamp(x, wanted.low, wanted.high)?;
                let left = self.bounds(x);
                *rise -= size * (left.low - low);
                *fall -= size * (high - left.high);
                require(up.min(down) >= 0)?;
                is_exact &= size == 1 && left == wanted;
            }
            // An inequality moves only the bounds that it does not read.
            if is_exact || up.max(down) > Var::OPEN / 2 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    pub fn run_sum(&mut self, p: Propagator) -> Pruned<Status> {
        let totals = self.totals(p);
        let (up, down) = (
            totals.constant - totals.sum.low,
            totals.sum.high - totals.constant,
        );
        Ok(if self.limit_terms(p, &totals, up, down)? {
            Status::Stable
        } else {
            Status::Unsure
        })
    }

    #[inline]
    pub fn run_at_most(&mut self, p: Propagator) -> Pruned<Status> {
        let totals = self.totals(p);
        if totals.sum.high <= totals.constant {
            return Ok(Status::Entailed);
        }
        self.limit_terms(p, &totals, totals.constant - totals.sum.low, Var::OPEN)?;
        // With one variable left, its new bound says it all.
        Ok(Status::Stable.or_entailed(totals.widest == totals.sum.high - totals.sum.low))
    }

    /// A disequality, or any relation that is reified.
    pub fn run_linear(&mut self, p: Propagator) -> Pruned<Status> {
        let [relation, truth] = self.fields(p, RELATION);
        let relation = Relation::from_cell(relation);
        let wanted = if truth == Cell::NIL {
            Some(true)
        } else {
            self.truth(as_var(truth))
        };
        let totals = self.totals(p);
        let (up, down) = (
            totals.constant - totals.sum.low,
            totals.sum.high - totals.constant,
        );
        match (
            Linear::verdict(relation, &totals.sum, &totals.constant),
            wanted,
            relation,
        ) {
            (Some(holds), Some(wanted), _) => {
                return require(holds == wanted).map(|()| Status::Entailed);
            }
            (Some(holds), None, _) => return self.decide(as_var(truth), holds),
            (None, None, _) => return Ok(Status::Stable),
            (None, Some(true), Relation::AtMost) => self.limit_terms(p, &totals, up, Var::OPEN)?,
            (None, _, Relation::AtMost) => self.limit_terms(p, &totals, Var::OPEN, down - 1)?,
            (None, Some(wanted), _) if wanted == (relation == Relation::Equal) => {
                self.limit_terms(p, &totals, up, down)?
            }
            _ => return self.avoid_sum(p, &totals),
        };
        Ok(Status::Unsure)
    }

    fn avoid_sum(&mut self, p: Propagator, totals: &Totals) -> Pruned<Status> {
        if totals.widest < totals.sum.high - totals.sum.low {
            return Ok(Status::Stable);
        }
        let mut terms = (TERMS..totals.end).step_by(2).map(|at| self.term(p, at));
        if let Some((factor, x)) = terms.find(|&(_, x)| !self.is_fixed(x)) {
            let least = self.bounds(x).scaled(&factor).low;
            let product = totals.constant - (totals.sum.low - least);
            if product % factor == 0 {
                self.remove(x, product / factor)?;
            }
        }
        Ok(Status::Entailed)
    }

    pub fn run_wide_linear(&mut self, p: Propagator) -> Pruned<Status> {
        let integer = |cell| read_integer(&self.m.heap, cell).expect("a factor is an integer");
        let term = |at| (integer(self.get(p, at)), as_var(self.get(p, at + 1)));
        let [relation, truth, constant, end] = self.fields(p, RELATION);
        let mut linear = Linear {
            terms: (TERMS..end.position()).step_by(2).map(term).collect(),
            relation: Relation::from_cell(relation),
            constant: integer(constant),
        };
        let (truth, length) = (
            (truth != Cell::NIL).then(|| as_var(truth)),
            linear.terms.len(),
        );
        self.work += length;
        let is_settled = self.normalize(&mut linear).is_some();
        if is_settled
            || (linear.terms.len() < length && linear.terms.len() <= 2)
            || truth.is_some_and(|truth| self.is_fixed(truth))
            || self.fits_words(&linear)
            || (truth.is_none() && self.implied_span(&linear).is_some())
        {
            return self.rewrite(p, |solver| solver.post_linear(linear, truth));
        }
        let spans = linear
            .terms
            .iter()
            .map(|(a, x)| self.span(*x).scaled(&Bound::At(a.clone())));
        let sum = spans.fold(Span::point(0.into()), |sum, span| sum.plus(&span));
        let constant = Bound::At(linear.constant.clone());
        match (Linear::verdict(linear.relation, &sum, &constant), truth) {
            (Some(holds), Some(truth)) => return self.decide(truth, holds),
            (Some(holds), None) => return require(holds).map(|()| Status::Entailed),
            (None, None) if linear.relation != Relation::Differs => {}
            (None, _) => return Ok(Status::Stable),
        }
        self.limit_wide_terms(&linear)?;
        if linear.relation == Relation::Equal {
            linear.negate_sides();
            self.limit_wide_terms(&linear)?;
        }
        Ok(Status::Unsure)
    }

    /// Prunes so that the sum can be at most the constant.
    fn limit_wide_terms(&mut self, linear: &Linear) -> Pruned {
        let least = |(a, x): &(IBig, Var)| self.span(*x).scaled(&Bound::At(a.clone())).low;
        let leasts = Vec::from_iter(linear.terms.iter().map(least));
        let infinite = leasts.iter().filter(|it| it.finite().is_none()).count();
        let slack = &linear.constant - leasts.iter().filter_map(Bound::finite).sum::<IBig>();
        for ((factor, x), least) in linear.terms.iter().zip(&leasts) {
            let most = match (least.finite(), infinite) {
                (Some(least), 0) => Bound::At(&slack + least),
                (None, 1) => Bound::At(slack.clone()),
                _ => continue,
            };
            let allowed = Span::new(Bound::Inf, most.floor_by(&Bound::At(factor.clone().abs())));
            let is_positive = *factor > IBig::ZERO;
            Bound::keep(
                self,
                *x,
                if is_positive {
                    allowed
                } else {
                    allowed.negated()
                },
            )?;
        }
        Ok(())
    }
}
