//! Functions of integers alone: division, divisors and powers, and the limit on size.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem, EstimatedLog2, Gcd, UnsignedAbs};

use crate::error::{Result, Throw};
use crate::term::Number::{self, Big, Float, Integer};

/// The most bits in the smaller operand of `gcd`, whose time grows with the square of that.
const MAX_GCD_BITS: usize = 3 << 19;

pub(super) fn widen(number: Number) -> Result<IBig> {
    match number {
        Integer(value) => Ok(value.into()),
        Big(value) => Ok(value),
        Float(_) => Err(Throw::type_error("integer", number)),
    }
}

/// Converts a result to a `Number`, and checks its size. Only for operations whose result is not much
/// larger than their operands.
pub(super) fn narrow(value: IBig) -> Result<Number> {
    check_size(value.bit_len())?;
    Ok(value.into())
}

pub(super) fn check_size(bits: usize) -> Result<()> {
    if bits > Number::MAX_BITS {
        return Err(Throw::out_of_memory());
    }
    Ok(())
}

/// Tries `small` on machine words, and falls back on `big` if that returns `None`.
#[inline]
pub(super) fn on_integers(
    left: Number,
    right: Number,
    small: impl FnOnce(i64, i64) -> Option<i64>,
    big: impl FnOnce(IBig, IBig) -> Result<IBig>,
) -> Result<Number> {
    if let (Integer(left), Integer(right)) = (&left, &right)
        && let Some(result) = small(*left, *right)
    {
        return Ok(Integer(result));
    }
    narrow(big(widen(left)?, widen(right)?)?)
}

pub(super) fn is_negative(value: &IBig) -> bool {
    *value < IBig::ZERO
}

/// The quotient rounded toward zero, and its remainder.
fn divide_truncating(left: IBig, right: &IBig) -> Result<(IBig, IBig)> {
    if right.is_zero() {
        return Err(Throw::evaluation_error("zero_divisor"));
    }
    Ok(left.div_rem(right))
}

/// The quotient rounded down, and its remainder.
fn divide_flooring(left: IBig, right: &IBig) -> Result<(IBig, IBig)> {
    let (quotient, remainder) = divide_truncating(left, right)?;
    if !remainder.is_zero() && is_negative(&remainder) != is_negative(right) {
        return Ok((quotient - 1, remainder + right));
    }
    Ok((quotient, remainder))
}

fn divide_words_flooring(left: i64, right: i64) -> Option<(i64, i64)> {
    let (quotient, remainder) = (left.checked_div(right)?, left % right);
    if remainder != 0 && (remainder < 0) != (right < 0) {
        return Some((quotient - 1, remainder + right));
    }
    Some((quotient, remainder))
}

/// `//`.
pub(super) fn quotient(left: Number, right: Number) -> Result<Number> {
    on_integers(left, right, i64::checked_div, |left, right| {
        Ok(divide_truncating(left, &right)?.0)
    })
}

/// `rem`.
pub(super) fn remainder(left: Number, right: Number) -> Result<Number> {
    on_integers(left, right, i64::checked_rem, |left, right| {
        Ok(divide_truncating(left, &right)?.1)
    })
}

/// `div`.
pub(super) fn floor_quotient(left: Number, right: Number) -> Result<Number> {
    on_integers(
        left,
        right,
        |left, right| Some(divide_words_flooring(left, right)?.0),
        |left, right| Ok(divide_flooring(left, &right)?.0),
    )
}

/// `mod`.
pub(super) fn modulo(left: Number, right: Number) -> Result<Number> {
    on_integers(
        left,
        right,
        |left, right| Some(divide_words_flooring(left, right)?.1),
        |left, right| Ok(divide_flooring(left, &right)?.1),
    )
}

pub(super) fn gcd(left: Number, right: Number) -> Result<Number> {
    let euclid = |left: i64, right: i64| {
        let (mut left, mut right) = (left.unsigned_abs(), right.unsigned_abs());
        while right != 0 {
            (left, right) = (right, left % right);
        }
        left.try_into().ok()
    };
    on_integers(left, right, euclid, |left, right| {
        if left.bit_len().min(right.bit_len()) > MAX_GCD_BITS {
            return Err(Throw::out_of_memory());
        }
        Ok(left.gcd(right).into())
    })
}

pub(super) fn successor(number: Number) -> Result<Number> {
    narrow(widen(number)? + 1)
}

/// `^` on two integers. ISO 9.3.10.
pub(super) fn power(base: Number, exponent: Number) -> Result<Number> {
    let small = |base: i64, exponent: i64| base.checked_pow(exponent.try_into().ok()?);
    on_integers(base, exponent, small, |base, exponent| {
        if base.is_one() || base == IBig::NEG_ONE {
            return Ok(if exponent.bit(0) { base } else { IBig::ONE });
        }
        match (base.is_zero(), is_negative(&exponent)) {
            (true, true) => Err(Throw::evaluation_error("undefined")),
            (false, true) => Err(Throw::type_error("float", Number::from(base))),
            (true, false) => Ok(base),
            (false, false) => {
                let exponent = usize::try_from(&exponent).unwrap_or(usize::MAX);
                let (bits_at_least, _) = (&base).unsigned_abs().log2_bounds();
                check_size((f64::from(bits_at_least) * exponent as f64) as usize)?;
                Ok(base.pow(exponent))
            }
        }
    })
}
