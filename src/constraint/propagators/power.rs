//! The bounds of `z = x ^ y`. Powers soon outgrow a word, so there is only the wide precision.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use crate::constraint::bound::{Bound, Precision, Span};
use crate::constraint::store::{Pruned, Solver, Var};
use crate::constraint::wide::Bounded;

/// A bound with more bits than this is not worth computing.
const LONGEST: usize = 1 << 14;

/// The power of a natural number, unless it is too long.
fn power(base: &Bound, exponent: &Bound) -> Option<Bound> {
    if *exponent == 0.into() {
        return Some(1.into());
    } else if *base <= 1.into() {
        return Some(base.clone());
    }
    let exponent = usize::try_from(exponent.to_i64()?).ok()?;
    let base = base
        .finite()
        .filter(|_| base.bits().saturating_mul(exponent) <= LONGEST)?;
    Some(Bound::At(base.pow(exponent)))
}

/// The greatest exponent whose power is at most `value`. The base is finite and above one.
fn floor_logarithm(value: &IBig, base: &IBig) -> i64 {
    if *value < IBig::ONE {
        return -1;
    }
    value.unsigned_abs().ilog(&base.unsigned_abs()) as i64
}

impl Solver<'_> {
    /// At least the power of a natural number.
    pub fn capped_power(base: &Bound, exponent: &Bound) -> Bound {
        power(base, exponent).unwrap_or(Bound::Sup)
    }

    pub fn prune_power(&mut self, x: Var, y: Var, z: Var) -> Pruned {
        let (zero, one) = (Bound::from(0), Bound::from(1));
        let (signed, base) = (self.span(x), self.span(x).magnitude());
        if base.low > one {
            Bound::keep(self, y, Span::new(zero.clone(), Bound::Sup))?;
        }
        let exponent = self.span(y);
        let (least_exponent, most_exponent) = (exponent.low.clone(), exponent.high.clone());
        let most = Self::capped_power(
            &base.high.clone().max(one.clone()),
            &most_exponent.max(zero.clone()),
        );
        let least = if base.low.is_positive() {
            power(&base.low, &least_exponent.max(zero.clone())).unwrap_or(one.clone())
        } else {
            zero.clone()
        };
        let parity = exponent
            .low
            .finite()
            .filter(|_| exponent.is_point())
            .map(|it| it.bit(0));
        if !signed.low.is_negative() || parity == Some(false) {
            Bound::keep(self, z, Span::new(least, most))?;
        } else {
            self.keep_magnitude(z, Span::new(least, most))?;
        }
        self.prune_base(x, &exponent, parity == Some(true), z)?;

        let result = self.span(z).magnitude();
        if let (true, Some(base), Some(most)) =
            (base.low > one, base.low.finite(), result.high.finite())
        {
            Bound::keep(
                self,
                y,
                Span::new(Bound::Inf, floor_logarithm(most, base).into()),
            )?;
        }
        if let (true, Some(base), Some(least)) = (
            base.high > one && result.low > one,
            base.high.finite(),
            result.low.finite(),
        ) {
            let least = floor_logarithm(&(least - 1), base) + 1;
            Bound::keep(self, y, Span::new(least.into(), Bound::Sup))?;
        }
        if result.low > one {
            Bound::keep(self, y, Span::new(one, Bound::Sup))?;
        }
        Ok(())
    }

    fn prune_base(&mut self, x: Var, exponent: &Span<Bound>, is_odd: bool, z: Var) -> Pruned {
        let degree = |bound: &Bound| {
            let degree = usize::try_from(bound.to_i64()?).ok();
            degree.filter(|degree| (1..=LONGEST).contains(degree))
        };
        let Some(least_degree) = degree(&exponent.low) else {
            return Ok(());
        };
        let result = self.span(z);
        if is_odd {
            let least = result.low.negated().nth_root(least_degree).negated();
            return Bound::keep(
                self,
                x,
                Span::new(least, result.high.nth_root(least_degree)),
            );
        }
        let result = result.magnitude();
        let least = match degree(&exponent.high) {
            _ if !result.low.is_positive() => 0.into(),
            Some(degree) => result.low.shifted(-1).nth_root(degree).shifted(1),
            None => result.low.clone().min(2.into()),
        };
        self.keep_magnitude(x, Span::new(least, result.high.nth_root(least_degree)))
    }
}
