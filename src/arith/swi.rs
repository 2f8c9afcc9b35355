//! The functions whose results differ in SWI-Prolog's dialect: an integer stays one where it can.

use std::cmp::Ordering;

use super::float::{self, finite, nearest, to_float};
use super::integer;
use super::mixed::{either_is_float, order};
use crate::error::{Result, Throw};
use crate::term::Number::{self, Float, Integer};

/// `/`.
pub(super) fn divide(left: Number, right: Number) -> Result<Number> {
    if let Float(divisor) = right
        && divisor.is_infinite()
    {
        return finite(nearest(&left) / divisor);
    }
    if !either_is_float(&left, &right)
        && integer::remainder(left.clone(), right.clone())? == Integer(0)
    {
        return integer::quotient(left, right);
    }
    float::divide(left, right)
}

/// `**` and `^`.
pub(super) fn power(base: Number, exponent: Number) -> Result<Number> {
    let is_reciprocal = nearest(&exponent) < 0.0;
    if is_reciprocal && nearest(&base) == 0.0 {
        return Err(Throw::evaluation_error("zero_divisor"));
    }
    if base == Integer(1) || nearest(&exponent) == 0.0 {
        return Ok(Integer(1));
    }
    if either_is_float(&base, &exponent) || is_reciprocal && base != Integer(-1) {
        return float::power(base, exponent);
    }
    integer::power(base, exponent)
}

pub(super) fn minimum(left: Number, right: Number) -> Result<Number> {
    Ok(extreme(left, right, Ordering::Less))
}

pub(super) fn maximum(left: Number, right: Number) -> Result<Number> {
    Ok(extreme(left, right, Ordering::Greater))
}

/// Of two equal numbers, the float. NaN is passed over.
fn extreme(left: Number, right: Number, wanted: Ordering) -> Number {
    let is_left = match order(&left, &right) {
        Some(Ordering::Equal) => matches!(left, Float(_)),
        Some(found) => found == wanted,
        None => nearest(&right).is_nan(),
    };
    if is_left { left } else { right }
}

pub(super) fn atan2(y: Number, x: Number) -> Result<Number> {
    finite(to_float(&y)?.atan2(to_float(&x)?))
}
