//! Constraints that turn a domain round, holes and all: `x + y = c`, `|x| = z` and `|x - y| = z`.

use crate::constraint::bound::Span;
use crate::constraint::store::{
    Kind, Propagator, Pruned, Record, Solver, Status, Var, as_integer, as_var, event, small,
};

impl Solver<'_> {
    /// Bit `n` says whether `top - n` is in the domain.
    #[inline]
    fn mirrored(&self, x: Var, top: i64) -> u64 {
        self.window(x, top - (Var::WORD - 1)).reverse_bits() >> (64 - Var::WORD)
    }

    /// `x + y = total`, for two different variables that need not be narrow.
    pub fn post_mirror(&mut self, x: Var, y: Var, total: i64) -> Pruned {
        let own = [x.cell(), y.cell(), small(total)];
        self.post(Kind::Mirror, &own, [(x, event::ANY), (y, event::ANY)])
    }

    pub fn run_mirror(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, y, total] = self.fields(p, Propagator::OWN);
        let (x, y, total) = (as_var(x), as_var(y), as_integer(total));
        self.reflect(x, y, total)?;
        self.reflect(y, x, total)?;
        Ok(Status::Stable)
    }

    /// Keeps the values of `x` that make up the total with some value of `y`.
    #[inline]
    fn reflect(&mut self, x: Var, y: Var, total: i64) -> Pruned {
        if let (bits @ 1.., base) = self.bits(x) {
            return self.shrink_word(x, bits, bits & self.mirrored(y, total - base));
        }
        if !(self.is_narrow(x) && self.is_narrow(y) && (!self.has_holes(y) || self.is_short(y))) {
            return self.tighten(x, &self.domain(y).negated().shifted(&total.into()));
        }
        let Span { low, high } = self.bounds(y);
        self.clamp(x, total - high, total - low)?;
        if self.has_holes(y) {
            for from in (total - high..=total - low).step_by(Var::WORD as usize) {
                self.remove_all(
                    x,
                    from,
                    self.window(x, from) & !self.mirrored(y, total - from),
                )?;
            }
        }
        Ok(())
    }

    /// `z = |x - y|`, for narrow variables.
    pub fn post_distance(&mut self, [x, y, z]: [Var; 3]) -> Pruned {
        let own = [x.cell(), y.cell(), z.cell()];
        self.post(Kind::Distance, &own, [x, y, z].map(|it| (it, event::ANY)))
    }

    pub fn run_distance(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, y, z] = self.fields(p, Propagator::OWN).map(as_var);
        let (left, right) = (self.bounds(x), self.bounds(y));
        let possible = left.plus(&right.negated()).magnitude();
        self.clamp(z, possible.low, possible.high)?;
        if possible.is_point() && left.is_point() && right.is_point() {
            return Ok(Status::Entailed);
        }
        for (own, other) in [(x, y), (y, x)] {
            self.keep_near(own, other, z)?;
            if let (Some(centre), (bits @ 1.., base)) = (self.value(other), self.bits(z)) {
                let reached = self.window(own, centre + base) | self.mirrored(own, centre - base);
                self.shrink_word(z, bits, bits & reached)?;
            }
        }
        Ok(Status::Unsure)
    }

    /// Keeps the values of `x` that can be at that distance from `y`.
    #[inline]
    fn keep_near(&mut self, x: Var, y: Var, distance: Var) -> Pruned {
        let (centres, gaps) = (self.bounds(y), self.bounds(distance));
        if let (bits @ 1.., base) = self.bits(x) {
            if centres.is_point() {
                let above = self.window(distance, base - centres.low);
                let below = self.mirrored(distance, centres.low - base);
                return self.shrink_word(x, bits, bits & (above | below));
            } else if gaps.is_point() {
                let near = self.window(y, base - gaps.low) | self.window(y, base + gaps.low);
                return self.shrink_word(x, bits, bits & near);
            }
        }
        let (own, below, above) = (
            self.bounds(x),
            centres.plus(&gaps.negated()),
            centres.plus(&gaps),
        );
        let low = if own.low > below.high {
            above.low
        } else {
            below.low
        };
        let high = if own.high < above.low {
            below.high
        } else {
            above.high
        };
        self.clamp(x, low, high)?;
        if centres.is_point() && gaps.low > 0 && !self.is_eager {
            return self.exclude_span(x, Span::new(below.high + 1, above.low - 1));
        }
        Ok(())
    }
}
