//! Reading and pruning any domain, however large its values. Propagators use this only while some
//! variable of theirs is not narrow.

use dashu_int::IBig;

use super::bound::{Bound, Precision, Span};
use super::domain::{Domain, RANGE};
use super::narrow::bits_between;
use super::store::{Fail, Pruned, Solver, Var, event, ones, require, small, word};
use crate::term::Cell;

/// How a propagator that is written once for both precisions reaches a domain.
pub trait Bounded: Precision {
    fn span(solver: &Solver, x: Var) -> Span<Self>;
    /// May leave values in that it could remove: see [`Solver::tighten`].
    fn keep(solver: &mut Solver, x: Var, span: Span<Self>) -> Pruned;
}

impl Bounded for i64 {
    #[inline]
    fn span(solver: &Solver, x: Var) -> Span<Self> {
        solver.bounds(x)
    }

    #[inline]
    fn keep(solver: &mut Solver, x: Var, span: Span<Self>) -> Pruned {
        solver.clamp(x, span.low, span.high)
    }
}

impl Bounded for Bound {
    fn span(solver: &Solver, x: Var) -> Span<Self> {
        solver.span(x)
    }

    fn keep(solver: &mut Solver, x: Var, span: Span<Self>) -> Pruned {
        let old = solver.span(x);
        if span.low <= old.low && span.high >= old.high {
            return Ok(());
        }
        match (narrow_end(&span.low), narrow_end(&span.high)) {
            (Some(low), Some(high)) => solver.enclose(x, Span::new(low, high)),
            _ => solver.tighten(x, &Domain::range(span.low, span.high)),
        }
    }
}

fn narrow_end(bound: &Bound) -> Option<i64> {
    narrow_value(bound.finite()?)
}

/// The bounds as a record holds them, if each is narrow or infinite.
pub fn plain_span(span: &Span<Bound>) -> Option<Span<i64>> {
    let end = |bound: &Bound, infinite, open| {
        if *bound == infinite {
            Some(open)
        } else {
            narrow_end(bound)
        }
    };
    Some(Span::new(
        end(&span.low, Bound::Inf, -Var::OPEN)?,
        end(&span.high, Bound::Sup, Var::OPEN)?,
    ))
}

pub fn narrow_value(value: &IBig) -> Option<i64> {
    (i64::try_from(value).ok()).filter(|value| value.unsigned_abs() <= Var::NARROW as u64)
}

/// The nearest bound that a word's arithmetic can take.
fn saturate(bound: &Bound) -> i64 {
    match bound.to_i64() {
        Some(value) => value.clamp(-Var::OPEN, Var::OPEN),
        None if bound.is_negative() => -Var::OPEN,
        None => Var::OPEN,
    }
}

fn saturated_intervals(domain: &Domain) -> impl Iterator<Item = Span<i64>> {
    (domain.intervals().iter()).map(|it| Span::new(saturate(&it.low), saturate(&it.high)))
}

fn to_word(domain: &Domain, base: i64) -> u64 {
    let parts = saturated_intervals(domain).map(|it| bits_between(it.low - base, it.high - base));
    parts.fold(0, |all, bits| all | bits)
}

impl Solver<'_> {
    /// A variable that only the solver knows.
    pub fn new_var(&mut self, domain: &Domain) -> Pruned<Var> {
        require(!domain.is_empty())?;
        let fields = self.represent(domain);
        Ok(self.new_var_from(fields))
    }

    /// The same for a range that is not empty. Each end is narrow or open.
    pub fn new_range(&mut self, low: i64, high: i64) -> Var {
        self.new_var_from(Self::represent_range(Span::new(low, high)))
    }

    #[inline]
    fn represent_range(span: Span<i64>) -> [Cell; 4] {
        let (Span { low, high }, base) = (span, Self::base_for(span));
        if high - low < Var::WORD {
            let bits = bits_between(low - base, high - base);
            [word(bits), small(base), small(high), Cell::NIL]
        } else {
            [word(0), small(low), small(high), Cell::NIL]
        }
    }

    pub fn new_span(&mut self, span: Span<Bound>) -> Pruned<Var> {
        match plain_span(&span) {
            Some(Span { low, high }) if low <= high => Ok(self.new_range(low, high)),
            _ => self.new_var(&Domain::range(span.low, span.high)),
        }
    }

    pub fn new_unbounded(&mut self) -> Var {
        self.new_range(-Var::OPEN, Var::OPEN)
    }

    pub fn new_constant(&mut self, value: IBig) -> Var {
        if let Some(value) = narrow_value(&value) {
            return self.new_range(value, value);
        }
        let fields = self.represent(&Domain::single(value));
        self.new_var_from(fields)
    }

    fn new_var_from(&mut self, domain: [Cell; 4]) -> Var {
        let mut fields = [Cell::NIL; Var::FUNCTOR.arity()];
        fields[..4].copy_from_slice(&domain);
        fields[Var::WANTED - 1] = word(0);
        fields[Var::DIALECT - 1] = self.dialect.to_cell();
        fields[Var::CREEP - 1] = word(0);
        Var(self.new_record(&fields).position())
    }

    /// The fields from [`Var::BITS`] to [`Var::HOLES`] for a domain that is not empty.
    fn represent(&mut self, domain: &Domain) -> [Cell; 4] {
        let exact = domain.span().expect("the domain is not empty");
        let low = narrow_end(&exact.low).unwrap_or(-Var::OPEN);
        let span = Span::new(low, narrow_end(&exact.high).unwrap_or(Var::OPEN));
        if span.high - low < Var::WORD {
            let base = Self::base_for(span);
            let bits = to_word(domain, base);
            return [word(bits), small(base), small(span.high), Cell::NIL];
        }
        let is_plain = |end: &Bound| end.finite().is_none() || narrow_end(end).is_some();
        let holes = match domain.intervals() {
            [only] if is_plain(&only.low) && is_plain(&only.high) => Cell::NIL,
            _ if span.high - low < Self::LONGEST_VECTOR => {
                self.new_vector(span, saturated_intervals(domain))
            }
            intervals => {
                let ends = intervals.iter().flat_map(|it| [&it.low, &it.high]);
                let ends = Vec::from_iter(ends.map(|end| end.to_term(&mut self.m.heap)));
                self.work += ends.len() / 4 + (exact.low.bits() + exact.high.bits()) / 256;
                self.heap().new_compound(RANGE, &ends)
            }
        };
        [word(0), small(low), small(span.high), holes]
    }

    fn stored_bound(&self, cell: Cell) -> Bound {
        Bound::read(&self.m.heap, cell).expect("intervals are made of bounds")
    }

    /// An end of a stored interval, as near as a word comes to it.
    #[inline]
    pub fn saturated(&self, cell: Cell) -> i64 {
        (cell.as_small()).unwrap_or_else(|| saturate(&self.stored_bound(cell)))
    }

    /// The exact bounds.
    pub fn span(&self, x: Var) -> Span<Bound> {
        let Span { low, high } = self.bounds(x);
        let ends = self.m.heap.arguments(self.get(x, Var::HOLES));
        let exact = |bound: i64, end: Option<&Cell>, infinite| match end {
            _ if bound.abs() != Var::OPEN => bound.into(),
            Some(&end) => self.stored_bound(end),
            None => infinite,
        };
        Span::new(
            exact(low, ends.first(), Bound::Inf),
            exact(high, ends.last(), Bound::Sup),
        )
    }

    /// The value, if it is known.
    #[inline]
    pub fn exact_value(&self, x: Var) -> Option<IBig> {
        match self.bounds(x) {
            Span { low, high } if low == high => Some(low.into()),
            Span { low, high } if low == -Var::OPEN && high == Var::OPEN => {
                let span = self.span(x);
                span.low.finite().filter(|_| span.is_point()).cloned()
            }
            _ => None,
        }
    }

    pub fn domain(&self, x: Var) -> Domain {
        let span = self.span(x);
        let Span { low, high } = self.bounds(x);
        if !self.has_holes(x) {
            return Domain::range(span.low, span.high);
        }
        if self.bits(x).0 != 0 || self.is_short(x) {
            let mut runs = Vec::new();
            for from in (low..=high).step_by(Var::WORD as usize) {
                let bits = self.window(x, from);
                let ends = ones(bits & !(bits << 1)).zip(ones(bits & !(bits >> 1)));
                runs.extend(ends.map(|(a, b)| Span::new((from + a).into(), (from + b).into())));
            }
            return Domain::from_iter(runs);
        }
        let ends = self.m.heap.arguments(self.get(x, Var::HOLES));
        let interval = |&[low, high]: &[Cell; 2]| {
            let (low, high) = (self.stored_bound(low), self.stored_bound(high));
            Span::new(low.max(span.low.clone()), high.min(span.high.clone()))
        };
        ends.as_chunks().0.iter().map(interval).collect()
    }

    /// Keeps exactly the values that are in `allowed`.
    pub fn restrict(&mut self, x: Var, allowed: &Domain) -> Pruned {
        self.intersect(x, allowed, false)
    }

    pub fn restrict_to_span(&mut self, x: Var, span: Span<Bound>) -> Pruned {
        if self.is_narrow(x) {
            return self.clamp(x, saturate(&span.low), saturate(&span.high));
        }
        match (narrow_end(&span.low), narrow_end(&span.high)) {
            (Some(low), Some(high)) => self.enclose(x, Span::new(low, high)),
            _ => self.restrict(x, &Domain::range(span.low, span.high)),
        }
    }

    /// Keeps the values in a narrow span. The variable need not be narrow before.
    pub fn enclose(&mut self, x: Var, span: Span<i64>) -> Pruned {
        if self.is_narrow(x) {
            return self.clamp(x, span.low, span.high);
        } else if self.has_holes(x) {
            return self.restrict(x, &Domain::range(span.low.into(), span.high.into()));
        }
        let old = self.bounds(x);
        let new = Span::new(old.low.max(span.low), old.high.min(span.high));
        require(!new.is_empty())?;
        for (field, value) in (Var::BITS..Var::HOLES).zip(Self::represent_range(new)) {
            self.set(x, field, value);
        }
        let fixed = u64::from(new.is_point()) * event::FIXED;
        self.announce(x, event::ANY | event::BOUNDS | fixed);
        Ok(())
    }

    pub fn exclude_span(&mut self, x: Var, span: Span<i64>) -> Pruned {
        self.restrict(
            x,
            &Domain::range(span.low.into(), span.high.into()).complement(),
        )
    }

    pub fn exclude(&mut self, x: Var, value: &IBig) -> Pruned {
        self.restrict(x, &Domain::single(value.clone()).complement())
    }

    /// Gives the variable this value.
    #[inline]
    pub fn settle(&mut self, x: Var, value: &IBig) -> Pruned {
        match narrow_value(value) {
            Some(value) if self.is_narrow(x) => self.fix(x, value),
            _ => self.restrict(x, &Domain::single(value.clone())),
        }
    }

    /// Like [`Self::restrict`], but gives up on a wide domain that only creeps, as those of
    /// `X #> Y, Y #> X, X #> 0` would for ever. No solution is lost and none is gained, because a
    /// change that fixes or empties the domain is always made.
    pub fn tighten(&mut self, x: Var, allowed: &Domain) -> Pruned {
        self.intersect(x, allowed, true)
    }

    fn intersect(&mut self, x: Var, allowed: &Domain, may_give_up: bool) -> Pruned {
        if let (bits @ 1.., base) = self.bits(x) {
            return self.shrink_word(x, bits, bits & to_word(allowed, base));
        }
        let old = self.domain(x);
        let new = old.intersection(allowed);
        if new == old {
            return Ok(());
        }
        let (Some(before), Some(after)) = (old.span(), new.span()) else {
            return Err(Fail);
        };
        if may_give_up && self.is_creeping(x, &before, &after) {
            return Ok(());
        }
        for (field, value) in (Var::BITS..).zip(self.represent(&new)) {
            self.set(x, field, value);
        }
        let events = event::ANY
            | (u64::from(after.low != before.low) * event::LOW)
            | (u64::from(after.high != before.high) * event::HIGH)
            | (u64::from(after.is_point()) * event::FIXED);
        self.announce(x, events);
        Ok(())
    }

    fn is_creeping(&mut self, x: Var, before: &Span<Bound>, after: &Span<Bound>) -> bool {
        const COUNTS: u64 = 1 << 10;
        /// Repeated squaring would soon fill the memory with the finite end of an infinite domain.
        const LONGEST_END: usize = 1 << 14;
        let infinite_ends = |span: &Span<Bound>| {
            usize::from(span.low == Bound::Inf) + usize::from(span.high == Bound::Sup)
        };
        let allowance = match infinite_ends(after) {
            _ if after.is_point() => return false,
            ends if ends < infinite_ends(before) => return false,
            0 => COUNTS - 1,
            _ if after.low.bits() + after.high.bits() > LONGEST_END => return true,
            _ => 16,
        };
        let fresh = self.agenda.posting as u64 * COUNTS;
        let count = self.get(x, Var::CREEP).as_long_count().wrapping_sub(fresh);
        let count = if count < COUNTS { count } else { 0 };
        if count >= allowance {
            return true;
        }
        self.overwrite(x, Var::CREEP, Cell::long_count(fresh + count + 1));
        false
    }
}
