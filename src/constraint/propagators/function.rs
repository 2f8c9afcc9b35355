//! `z = f(x, y)` for the functions that are not linear.
//!
//! Once the operands are known, the value is the one that `is/2` gives. Until then the bounds are
//! pruned, by code that is written once for both precisions.

use dashu_int::IBig;

use crate::arith::{self, Function};
use crate::atom::{Atom, Functor};
use crate::constraint::bound::{Bound, Precision, Span};
use crate::constraint::domain::Domain;
use crate::constraint::store::{
    Fail, Kind, Propagator, Pruned, Record, Solver, Status, Var, as_var, event, stored_enum,
};
use crate::constraint::wide::Bounded;
use crate::term::{Cell, Number};

/// The product of two operands below this is narrow.
const SMALL: i64 = 1 << 29;

stored_enum! {
    /// A function of one operand is given it twice.
    Operation {
        Times,
        Abs,
        Min,
        Max,
        // From here on, some operands have no result.
        Exact,
        Truncated,
        Floored,
        Rem,
        Mod,
        Power,
        Msb,
        Lsb,
        Popcount,
        // These only wait for their operands.
        And,
        Or,
        Xor,
        ShiftLeft,
        ShiftRight,
    }
}

impl Operation {
    fn functor(self) -> Functor {
        macro_rules! known {
            ($name:literal / $arity:literal) => {
                const { Functor::new(Atom::known($name), $arity) }
            };
        }
        match self {
            Self::Times => known!("*" / 2),
            Self::Abs => known!("abs" / 1),
            Self::Min => known!("min" / 2),
            Self::Max => known!("max" / 2),
            Self::Exact | Self::Truncated => known!("//" / 2),
            Self::Floored => known!("div" / 2),
            Self::Rem => known!("rem" / 2),
            Self::Mod => known!("mod" / 2),
            Self::Power => known!("^" / 2),
            Self::Msb => known!("msb" / 1),
            Self::Lsb => known!("lsb" / 1),
            Self::Popcount => known!("popcount" / 1),
            Self::And => known!("/\\" / 2),
            Self::Or => known!("\\/" / 2),
            Self::Xor => known!("xor" / 2),
            Self::ShiftLeft => known!("<<" / 2),
            Self::ShiftRight => known!(">>" / 2),
        }
    }

    pub fn is_partial(self) -> bool {
        (Self::Exact as u8..=Self::Popcount as u8).contains(&(self as u8))
    }

    fn is_division(self) -> bool {
        (Self::Exact as u8..=Self::Mod as u8).contains(&(self as u8))
    }
}

impl Solver<'_> {
    /// The result, if there is one.
    pub fn apply(&mut self, operation: Operation, x: IBig, y: IBig) -> Pruned<Option<IBig>> {
        let is_undefined = match operation {
            _ if operation.is_division() && y.is_zero() => true,
            Operation::Exact => !(&x % &y).is_zero(),
            Operation::Power => y < IBig::ZERO && !x.is_one() && x != IBig::NEG_ONE,
            Operation::Msb | Operation::Lsb => x <= IBig::ZERO,
            Operation::Popcount => x < IBig::ZERO,
            _ => false,
        };
        if is_undefined {
            return Ok(None);
        }
        let result = match arith::function(&self.m.atoms, operation.functor()) {
            Some(Function::Unary(unary)) => unary(x.into()),
            Some(Function::Binary(binary)) => binary(x.into(), y.into()),
            _ => unreachable!("every operation is an evaluable functor"),
        };
        match self.checked(result)? {
            Number::Integer(value) => Ok(Some(value.into())),
            Number::Big(value) => {
                let polled = self.m.poll();
                self.checked(polled).map(|()| Some(value))
            }
            Number::Float(_) => unreachable!("integers give an integer"),
        }
    }

    /// With `defined`, operands that have no result are allowed, and make that false and `z` zero.
    pub fn post_function(
        &mut self,
        operation: Operation,
        [x, y, z]: [Var; 3],
        defined: Option<Var>,
    ) -> Pruned {
        if matches!(operation, Operation::Max | Operation::Min)
            && (x != y && y != z && z != x)
            && (self.is_narrow(x) && self.is_narrow(y))
        {
            self.restrict_to_span(z, self.span(x).hull(self.span(y)))?;
            return self.post_maximum([x, y, z], if operation == Operation::Max { 1 } else { -1 });
        }
        if operation == Operation::Times && x != y && self.is_truth(x) && self.is_truth(y) {
            self.enclose(z, Span::new(0, 1))?;
            return self.post_gate(0b1000, [x, y, z]);
        } else if operation == Operation::Abs && self.is_narrow(x) {
            let zero = self.new_range(0, 0);
            self.enclose(z, self.bounds(x).magnitude())?;
            return self.post_distance([x, zero, z]);
        } else if operation == Operation::Times && self.are_small(x, y) {
            self.enclose(z, self.bounds(x).times(&self.bounds(y)))?;
        }
        let defined_cell = defined.map_or(Cell::NIL, Record::cell);
        let own = [
            operation.to_cell(),
            x.cell(),
            y.cell(),
            z.cell(),
            defined_cell,
        ];
        let watched = [x, z]
            .into_iter()
            .chain((y != x).then_some(y))
            .chain(defined);
        self.post(Kind::Function, &own, watched.map(|it| (it, event::BOUNDS)))
    }

    #[inline]
    pub fn run_function(&mut self, p: Propagator) -> Pruned<Status> {
        let [operation, x, y, z, defined] = self.fields(p, Propagator::OWN);
        let (operation, [x, y, z]) = (Operation::from_cell(operation), [x, y, z].map(as_var));
        if operation == Operation::Abs && self.is_narrow(x) {
            return self.rewrite(p, |it| it.post_function(operation, [x, y, z], None));
        }
        let (left, right) = (self.bounds(x), self.bounds(y));
        let are_small = self.are_small(x, y) && self.is_narrow(z);
        if are_small && operation as u8 <= Operation::Max as u8 {
            if operation == Operation::Times && x != y && left.low.min(right.low) >= 0 {
                self.prune_natural_product([x, y, z])?;
            } else {
                self.prune_function::<i64>(operation, [x, y, z])?;
            }
            return Ok(Status::Unsure.or_entailed(left.is_point() && right.is_point()));
        }
        let defined = (defined != Cell::NIL).then(|| as_var(defined));
        let operands = match self.exact_value(y) {
            Some(zero) if zero.is_zero() && operation.is_division() => Some((IBig::ZERO, zero)),
            Some(right) => self.exact_value(x).map(|left| (left, right)),
            None => None,
        };
        if let Some((left, right)) = operands {
            let result = self.apply(operation, left, right)?;
            match defined {
                Some(defined) => self.fix(defined, result.is_some().into())?,
                None if result.is_none() => return Err(Fail),
                None => {}
            }
            self.settle(z, &result.unwrap_or_default())?;
            return Ok(Status::Entailed);
        }
        if let Some(defined) = defined {
            if self.is_always_defined(operation, x, y) {
                self.fix(defined, 1)?;
            } else if self.truth(defined) != Some(true) {
                return Ok(Status::Stable);
            }
        }
        if operation.is_division() {
            self.remove(y, 0)?;
        }
        match operation {
            Operation::Power => self.prune_power(x, y, z)?,
            _ if are_small && self.bounds(z).magnitude().high <= SMALL => {
                self.prune_function::<i64>(operation, [x, y, z])?;
            }
            _ => self.prune_function::<Bound>(operation, [x, y, z])?,
        }
        Ok(Status::Unsure)
    }

    #[inline]
    fn are_small(&self, x: Var, y: Var) -> bool {
        let both = self.bounds(x).hull(self.bounds(y));
        both.low >= -SMALL && both.high <= SMALL
    }

    fn is_always_defined(&self, operation: Operation, x: Var, y: Var) -> bool {
        match operation {
            Operation::Exact => false,
            Operation::Power => self.bounds(y).low >= 0,
            _ if operation.is_division() => !self.contains(y, 0),
            _ => self.bounds(x).low > 0,
        }
    }

    #[inline]
    fn prune_function<N: Bounded>(&mut self, operation: Operation, [x, y, z]: [Var; 3]) -> Pruned {
        match operation {
            Operation::Times if x == y => self.prune_square::<N>(x, z),
            Operation::Times => self.prune_product::<N>(x, y, z),
            Operation::Exact => {
                let most = N::span(self, x).magnitude().high;
                N::keep(self, z, Span::new(most.negated(), most))?;
                self.prune_product::<N>(z, y, x)
            }
            Operation::Abs => {
                N::keep(self, z, N::span(self, x).magnitude())?;
                self.keep_magnitude(x, N::span(self, z).magnitude())
            }
            Operation::Max => self.prune_maximum::<N>([x, y, z], |span| span),
            Operation::Min => self.prune_maximum::<N>([x, y, z], |span| span.negated()),
            Operation::Truncated | Operation::Floored => {
                self.prune_quotient::<N>(operation == Operation::Floored, [x, y, z])
            }
            Operation::Rem | Operation::Mod => {
                self.prune_remainder::<N>(operation == Operation::Mod, [x, y, z])
            }
            Operation::Msb | Operation::Lsb | Operation::Popcount => {
                let least = i64::from(operation != Operation::Popcount);
                Bound::keep(self, x, Span::new(least.into(), Bound::Sup))?;
                let high = self.span(x).high;
                let most = high
                    .finite()
                    .map_or(Bound::Sup, |_| (high.bits() as i64).into());
                Bound::keep(self, z, Span::new(0.into(), most))
            }
            _ => self.prune_bitwise(operation, [x, y, z]),
        }
    }

    /// Gives the result finite bounds where the operands are natural numbers.
    fn prune_bitwise(&mut self, operation: Operation, [x, y, z]: [Var; 3]) -> Pruned {
        let (left, right) = (self.span(x), self.span(y));
        let most = match operation {
            _ if left.low.is_negative() || right.low.is_negative() => return Ok(()),
            Operation::And => left.high.min(right.high),
            Operation::Or | Operation::Xor => left.high.plus(&right.high),
            Operation::ShiftRight => left.high,
            _ => left.high.times(&Self::capped_power(&2.into(), &right.high)),
        };
        Bound::keep(self, z, Span::new(0.into(), most))
    }

    /// Keeps the values whose absolute value is in the span.
    #[inline]
    pub fn keep_magnitude<N: Bounded>(&mut self, x: Var, magnitude: Span<N>) -> Pruned {
        let (span, opposite) = (N::span(self, x), magnitude.negated());
        if span.low > opposite.high {
            return N::keep(self, x, magnitude);
        } else if span.high < magnitude.low {
            return N::keep(self, x, opposite);
        } else if !magnitude.low.is_positive() {
            return N::keep(self, x, opposite.hull(magnitude));
        }
        let wide = |span: Span<N>| Span::new(span.low.to_bound(), span.high.to_bound());
        self.tighten(x, &Domain::from_iter([wide(opposite), wide(magnitude)]))
    }

    #[inline]
    fn prune_square<N: Bounded>(&mut self, x: Var, z: Var) -> Pruned {
        let Span { low, high } = N::span(self, x).magnitude();
        let squares = Span::new(low.times(&low), high.times(&high));
        N::keep(self, z, squares.clone())?;
        let left = N::span(self, z);
        let least = if left.low > squares.low {
            left.low.shifted(-1).floor_root().shifted(1)
        } else {
            low
        };
        let most = if left.high < squares.high {
            left.high.floor_root()
        } else {
            high
        };
        if least > most {
            return Err(Fail);
        }
        self.keep_magnitude(x, Span::new(least, most))
    }

    #[inline]
    fn prune_product<N: Bounded>(&mut self, x: Var, y: Var, z: Var) -> Pruned {
        N::keep(self, z, N::span(self, x).times(&N::span(self, y)))?;
        let product = N::span(self, z);
        for (factor, other) in [(x, y), (y, x)] {
            let divisor = N::span(self, other);
            if divisor.has_zero() && product.has_zero() && self.contains(z, 0) {
                continue;
            }
            let quotient = product.divided(&divisor, |product, divisor| {
                let (for_least, for_most) = product.extreme_divisors(divisor);
                Span::new(
                    product.low.ceiling_by(for_least),
                    product.high.floor_by(for_most),
                )
            });
            N::keep(self, factor, quotient.ok_or(Fail)?)?;
            if !product.has_zero() {
                self.remove(factor, 0)?;
            }
        }
        Ok(())
    }

    /// `turn` is its own inverse, and makes the function a maximum.
    #[inline]
    fn prune_maximum<N: Bounded>(
        &mut self,
        [x, y, z]: [Var; 3],
        turn: impl Fn(Span<N>) -> Span<N>,
    ) -> Pruned {
        let (left, right) = (turn(N::span(self, x)), turn(N::span(self, y)));
        let least = left.low.clone().max(right.low.clone());
        let most = left.high.clone().max(right.high.clone());
        N::keep(self, z, turn(Span::new(least, most)))?;
        let result = turn(N::span(self, z));
        for (operand, own, other) in [(x, &left, &right), (y, &right, &left)] {
            let least = if other.high < result.low {
                &result.low
            } else {
                &own.low
            };
            if *least > own.low || result.high < own.high {
                N::keep(
                    self,
                    operand,
                    turn(Span::new(least.clone(), result.high.clone())),
                )?;
            }
        }
        Ok(())
    }

    fn prune_quotient<N: Bounded>(&mut self, is_floored: bool, [x, y, z]: [Var; 3]) -> Pruned {
        let (dividend, divisor) = (N::span(self, x), N::span(self, y));
        let divide = |dividend: &N, divisor: &N| {
            if is_floored || !dividend.is_negative() {
                dividend.floor_by(divisor)
            } else {
                dividend.ceiling_by(divisor)
            }
        };
        let quotient = dividend.divided(&divisor, |dividend, divisor| {
            let (for_least, for_most) = dividend.extreme_divisors(divisor);
            Span::new(
                divide(&dividend.low, for_least),
                divide(&dividend.high, for_most),
            )
        });
        N::keep(self, z, quotient.ok_or(Fail)?)?;
        let (quotient, remainder) = (
            N::span(self, z),
            remainders(is_floored, &dividend, &divisor),
        );
        N::keep(self, x, quotient.times(&divisor).plus(&remainder))?;
        if quotient.low.is_positive() {
            // The divisor has the dividend's sign, and is no further from zero.
            N::keep(self, y, dividend.clone().hull(Span::point(0.into())))?;
        }
        if !dividend.low.is_negative() && divisor.low.is_positive() && !quotient.low.is_negative() {
            let least = dividend.low.floor_by(&quotient.high.shifted(1)).shifted(1);
            let most = if quotient.low.is_positive() {
                dividend.high.floor_by(&quotient.low)
            } else {
                divisor.high
            };
            N::keep(self, y, Span::new(least, most))?;
        }
        Ok(())
    }

    fn prune_remainder<N: Bounded>(&mut self, is_floored: bool, [x, y, z]: [Var; 3]) -> Pruned {
        let (dividend, divisor) = (N::span(self, x), N::span(self, y));
        N::keep(self, z, remainders(is_floored, &dividend, &divisor))?;
        let remainder = N::span(self, z);
        let is_natural = is_floored || !dividend.low.is_negative();
        if !is_natural || !divisor.low.is_positive() || remainder.low.is_negative() {
            return Ok(());
        }
        N::keep(
            self,
            y,
            Span::new(remainder.low.shifted(1), divisor.high.clone()),
        )?;
        if !divisor.is_point() {
            return Ok(());
        }
        // Each end of the dividend moves inward to the nearest value with an allowed remainder.
        let period = &divisor.low;
        let start_below = |value: &N| value.floor_by(period).times(period);
        let first = start_below(&dividend.low.minus(&remainder.high).shifted(-1)).plus(period);
        let last = start_below(&dividend.high.minus(&remainder.low));
        N::keep(
            self,
            x,
            Span::new(first.plus(&remainder.low), last.plus(&remainder.high)),
        )?;
        if first == last {
            N::keep(self, z, dividend.plus(&Span::point(first.negated())))?;
        }
        Ok(())
    }
}

/// The bounds of `mod` if `is_floored`, and otherwise of `rem`.
fn remainders<N: Precision>(is_floored: bool, dividend: &Span<N>, divisor: &Span<N>) -> Span<N> {
    let zero = || N::from(0);
    let are_natural = !dividend.low.is_negative() && !divisor.low.is_negative();
    if is_floored && !are_natural {
        let (low, high) = (divisor.low.shifted(1), divisor.high.shifted(-1));
        return Span::new(low.min(zero()), high.max(zero()));
    }
    let most = divisor.magnitude().high.shifted(-1);
    Span::new(
        dividend.low.clone().min(zero()).max(most.negated()),
        dividend.high.clone().max(zero()).min(most),
    )
}
