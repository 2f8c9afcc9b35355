//! The commonest constraints on three narrow variables, without the loops and the choices of
//! their general forms.

use crate::constraint::bound::Span;
use crate::constraint::store::{
    Dialect, Kind, Propagator, Pruned, Record, Solver, Status, Var, as_integer, as_var, event,
    small,
};

impl Solver<'_> {
    /// Keeps the part of `old` that is in `limits`. Says whether both ends are then as asked.
    #[inline(always)]
    fn narrow_to(&mut self, x: Var, old: Span<i64>, limits: Span<i64>) -> Pruned<bool> {
        let wanted = Span::new(old.low.max(limits.low), old.high.min(limits.high));
        if wanted == old {
            return Ok(true);
        }
        self.clamp(x, wanted.low, wanted.high)?;
        Ok(self.bounds(x) == wanted)
    }

    /// `x + y = z + offset`, for three different variables.
    pub fn post_addition(&mut self, [x, y, z]: [Var; 3], offset: i64) -> Pruned {
        let own = [x.cell(), y.cell(), z.cell(), small(offset)];
        self.post(
            Kind::Addition,
            &own,
            [x, y, z].map(|it| (it, event::BOUNDS)),
        )
    }

    #[inline]
    pub fn run_addition(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, y, z, offset] = self.fields(p, Propagator::OWN);
        let (x, y, z, offset) = (as_var(x), as_var(y), as_var(z), as_integer(offset));
        let (left, right, result) = (self.bounds(x), self.bounds(y), self.bounds(z));
        if self.is_eager && (left.is_point() | right.is_point()) {
            // One operand is known, so the other two differ by a constant. Copying the holes
            // between them saves moving their bounds past one hole at a time.
            let (known, other) = if left.is_point() {
                (left, y)
            } else {
                (right, x)
            };
            if self.bits(z).0 != 0 && self.bits(other).0 != 0 {
                let status = self.equalize(z, other, known.low - offset)?;
                return Ok(status.or_entailed(self.is_fixed(z)));
            }
        }
        if !self.is_eager && self.dialect_of(z) == Dialect::Clpfd {
            // SWI-Prolog carries holes across from now on, and programs may count on that.
            match [left, right, result].map(|it| it.is_point()) {
                [true, false, false] => {
                    return self.rewrite(p, |it| it.post_offset(z, y, left.low - offset));
                }
                [false, true, false] => {
                    return self.rewrite(p, |it| it.post_offset(z, x, right.low - offset));
                }
                [false, false, true] => {
                    return self.rewrite(p, |it| it.post_mirror(x, y, result.low + offset));
                }
                _ => {}
            }
        }
        let sum = result.plus(&Span::point(offset));
        let is_exact = self.narrow_to(x, left, sum.plus(&right.negated()))?
            & self.narrow_to(y, right, sum.plus(&left.negated()))?
            & self.narrow_to(z, result, left.plus(&right).plus(&Span::point(-offset)))?;
        Ok(if is_exact {
            Status::Stable
        } else {
            Status::Unsure
        })
    }

    /// Prunes for `x · y = z`, where the two are different natural numbers whose product is narrow.
    #[inline]
    pub fn prune_natural_product(&mut self, [x, y, z]: [Var; 3]) -> Pruned {
        let (left, right) = (self.bounds(x), self.bounds(y));
        self.clamp(z, left.low * right.low, left.high * right.high)?;
        let product = self.bounds(z);
        for (factor, own, other) in [(x, left, right), (y, right, left)] {
            // The multiplications show whether a division, which is slow, would prune.
            if own.low * other.high < product.low {
                self.at_least(factor, (product.low + other.high - 1) / other.high)?;
            }
            if own.high * other.low > product.high {
                self.at_most(factor, product.high / other.low)?;
            }
        }
        Ok(())
    }

    /// `z = max(x, y)` for three different variables, or `min` if `sign` is -1.
    pub fn post_maximum(&mut self, [x, y, z]: [Var; 3], sign: i64) -> Pruned {
        let own = [x.cell(), y.cell(), z.cell(), small(sign)];
        self.post(Kind::Maximum, &own, [x, y, z].map(|it| (it, event::BOUNDS)))
    }

    #[inline]
    pub fn run_maximum(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, y, z, sign] = self.fields(p, Propagator::OWN);
        let variables = [as_var(x), as_var(y), as_var(z)];
        if as_integer(sign) > 0 {
            self.prune_greater(variables, |span| span)
        } else {
            self.prune_greater(variables, |span| span.negated())
        }
    }

    #[inline(always)]
    fn prune_greater(
        &mut self,
        [x, y, z]: [Var; 3],
        turn: impl Fn(Span<i64>) -> Span<i64>,
    ) -> Pruned<Status> {
        let (old_x, old_y, old_z) = (self.bounds(x), self.bounds(y), self.bounds(z));
        let (left, right, result) = (turn(old_x), turn(old_y), turn(old_z));
        let certain = left.low.max(right.low);
        let result = Span::new(
            result.low.max(certain),
            result.high.min(left.high.max(right.high)),
        );
        // An operand must reach the result if the other one cannot.
        let limits = |other: Span<i64>| {
            let least = if other.high < result.low {
                result.low
            } else {
                -Var::OPEN
            };
            turn(Span::new(least, result.high))
        };
        let is_exact = self.narrow_to(z, old_z, turn(result))?
            & self.narrow_to(x, old_x, limits(right))?
            & self.narrow_to(y, old_y, limits(left))?;
        let status = if is_exact {
            Status::Stable
        } else {
            Status::Unsure
        };
        Ok(status.or_entailed(result.high == certain))
    }
}
