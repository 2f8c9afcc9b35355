//! Functions that take or give floats. Each result passes through [`finite`].

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::integer::{is_negative, widen};
use crate::error::{Result, Throw};
use crate::term::Number::{self, Big, Float, Integer};

/// The nearest float, which is infinite for a huge integer.
#[inline]
pub(super) fn nearest(number: &Number) -> f64 {
    match number {
        Integer(value) => *value as f64,
        Big(value) => value.to_f64().value(),
        Float(value) => *value,
    }
}

#[inline]
pub fn to_float(number: &Number) -> Result<f64> {
    check(nearest(number))
}

#[inline]
pub(super) fn finite(value: f64) -> Result<Number> {
    check(value).map(Float)
}

#[inline]
fn check(value: f64) -> Result<f64> {
    if value.is_finite() {
        Ok(value)
    } else if value.is_nan() {
        Err(undefined())
    } else {
        Err(Throw::evaluation_error("float_overflow"))
    }
}

fn undefined() -> Throw {
    Throw::evaluation_error("undefined")
}

#[inline]
pub(super) fn apply(number: Number, function: impl FnOnce(f64) -> f64) -> Result<Number> {
    finite(function(to_float(&number)?))
}

/// Like [`apply`], for a function whose only infinite values are at its poles.
pub(super) fn apply_between_poles(number: Number, function: fn(f64) -> f64) -> Result<Number> {
    let value = function(to_float(&number)?);
    finite(if value.is_finite() { value } else { f64::NAN })
}

/// The integer that `round` picks. An integer, an infinity or NaN is left as it is.
#[inline]
pub(super) fn to_integer(number: Number, round: fn(f64) -> f64) -> Result<Number> {
    let Float(value) = number else {
        return Ok(number);
    };
    if !value.is_finite() {
        return Ok(number);
    }
    let whole = round(value);
    if whole.abs() < i64::MAX as f64 {
        return Ok(Integer(whole as i64));
    }
    Ok(IBig::try_from(whole).map_err(|_| undefined())?.into())
}

/// `/`, whose result is always a float.
pub(super) fn divide(left: Number, right: Number) -> Result<Number> {
    let (dividend, divisor) = (nearest(&left), nearest(&right));
    if divisor == 0.0 {
        return Err(match dividend {
            0.0 => undefined(),
            _ => Throw::evaluation_error("zero_divisor"),
        });
    }
    match (&left, &right) {
        (Big(_), Big(_) | Integer(_)) | (Integer(_), Big(_)) => {
            divide_big_integers(widen(left)?, widen(right)?)
        }
        _ => finite(check(dividend)? / check(divisor)?),
    }
}

/// The quotient may be a float even when the operands are too large to be.
fn divide_big_integers(left: IBig, right: IBig) -> Result<Number> {
    let sign = if is_negative(&left) == is_negative(&right) {
        1.0
    } else {
        -1.0
    };
    let (left, right) = (left.into_parts().1, right.into_parts().1);
    // Scaled so that the quotient has a dozen more bits than a float. Its lowest bit records whether
    // anything was left over, which is all that rounding needs to know.
    let scale = 66 + right.bit_len() as i32 - left.bit_len() as i32;
    let (left, right) = (
        left << scale.max(0) as usize,
        right << (-scale).max(0) as usize,
    );
    let quotient = &left / &right;
    let inexact = &quotient * right != left;
    let digits = (quotient | u8::from(inexact)).to_f64().value();
    finite(sign * digits * 2f64.powi(-scale / 2) * 2f64.powi(-scale - -scale / 2))
}

/// `**`, and `^` when an operand is a float. ISO 9.3.1.
pub(super) fn power(base: Number, exponent: Number) -> Result<Number> {
    let (base, exponent) = (to_float(&base)?, to_float(&exponent)?);
    if base == 0.0 && exponent < 0.0 {
        return Err(undefined());
    }
    finite(base.powf(exponent))
}

/// A logarithm by `function`, also of an integer that is too large to be a float.
pub(super) fn logarithm(number: Number, function: fn(f64) -> f64) -> Result<Number> {
    match number {
        Big(value) if value.bit_len() > 1000 => {
            let excess = value.bit_len() - 64;
            let leading = (value >> excess).to_f64().value();
            finite(function(leading) + excess as f64 * function(2.0))
        }
        _ => apply_between_poles(number, function),
    }
}

pub(super) fn logarithm_to_base(base: Number, number: Number) -> Result<Number> {
    let base = logarithm(base, f64::ln)?;
    divide(logarithm(number, f64::ln)?, base)
}

pub(super) fn atan2(y: Number, x: Number) -> Result<Number> {
    match (to_float(&y)?, to_float(&x)?) {
        (0.0, 0.0) => Err(undefined()),
        (y, x) => finite(y.atan2(x)),
    }
}

pub(super) fn copysign(magnitude: Number, sign: Number) -> Result<Number> {
    match magnitude {
        Float(value) if value.is_infinite() => Ok(Float(value.copysign(nearest(&sign)))),
        _ => apply(magnitude, |magnitude| magnitude.copysign(nearest(&sign))),
    }
}

/// The float next to `from`, in the direction of `toward`.
pub(super) fn next_toward(from: Number, toward: Number) -> Result<Number> {
    apply(from, |from| libm::nextafter(from, nearest(&toward)))
}
