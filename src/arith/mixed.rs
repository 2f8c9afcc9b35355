//! Functions of any numbers. Where an integer meets a float, it is converted first (ISO 9.1.4).

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::float::{self, finite, nearest, to_float};
use super::integer::{self, check_size, is_negative, on_integers};
use crate::error::Result;
use crate::term::Number::{self, Big, Float, Integer};

/// Like [`order`], where NaN does not matter.
#[inline]
pub fn compare(left: &Number, right: &Number) -> Ordering {
    order(left, right).unwrap_or(Ordering::Equal)
}

/// Compares by value, as `<` and `=:=` do. NaN has no place in the order.
#[inline]
pub fn order(left: &Number, right: &Number) -> Option<Ordering> {
    Some(match (left, right) {
        (Integer(left), Integer(right)) => left.cmp(right),
        (Big(left), Big(right)) => left.cmp(right),
        (Big(left), Integer(_)) => left.cmp(&IBig::ZERO),
        (Integer(_), Big(right)) => IBig::ZERO.cmp(right),
        (Big(_), Float(right)) if right.is_infinite() => 0f64.partial_cmp(right)?,
        (Float(left), Big(_)) if left.is_infinite() => left.partial_cmp(&0.0)?,
        _ => nearest(left).partial_cmp(&nearest(right))?,
    })
}

pub(super) fn either_is_float(left: &Number, right: &Number) -> bool {
    matches!((left, right), (Float(_), _) | (_, Float(_)))
}

pub fn add(left: Number, right: Number) -> Result<Number> {
    if either_is_float(&left, &right) {
        return finite(to_float(&left)? + to_float(&right)?);
    }
    on_integers(
        left,
        right,
        i64::checked_add,
        |left, right| Ok(left + right),
    )
}

pub fn subtract(left: Number, right: Number) -> Result<Number> {
    if either_is_float(&left, &right) {
        return finite(to_float(&left)? - to_float(&right)?);
    }
    on_integers(
        left,
        right,
        i64::checked_sub,
        |left, right| Ok(left - right),
    )
}

pub(super) fn multiply(left: Number, right: Number) -> Result<Number> {
    if either_is_float(&left, &right) {
        return finite(to_float(&left)? * to_float(&right)?);
    }
    on_integers(left, right, i64::checked_mul, |left, right| {
        check_size((left.bit_len() + right.bit_len()).saturating_sub(1))?;
        Ok(left * right)
    })
}

/// `^`.
pub(super) fn power(base: Number, exponent: Number) -> Result<Number> {
    if either_is_float(&base, &exponent) {
        float::power(base, exponent)
    } else {
        integer::power(base, exponent)
    }
}

pub(super) fn negate(number: Number) -> Result<Number> {
    match number {
        Float(value) if value.is_nan() => Ok(number),
        Float(value) => Ok(Float(-value)),
        _ => subtract(Integer(0), number),
    }
}

pub(super) fn absolute(number: Number) -> Result<Number> {
    match number {
        Float(value) => Ok(Float(value.abs())),
        _ if compare(&number, &Integer(0)).is_lt() => negate(number),
        _ => Ok(number),
    }
}

pub(super) fn lcm(left: Number, right: Number) -> Result<Number> {
    match integer::gcd(left.clone(), right.clone())? {
        Integer(0) => Ok(Integer(0)),
        divisor => absolute(multiply(integer::quotient(left, divisor)?, right)?),
    }
}

pub(super) fn sign(number: Number) -> Result<Number> {
    Ok(match number {
        Integer(value) => Integer(value.signum()),
        Big(value) => Integer(if is_negative(&value) { -1 } else { 1 }),
        Float(0.0) => number,
        Float(value) => Float(value.signum()),
    })
}

/// Of two equal numbers, the left one.
pub(super) fn minimum(left: Number, right: Number) -> Result<Number> {
    Ok(match compare(&left, &right) {
        Ordering::Greater => right,
        _ => left,
    })
}

/// Of two equal numbers, the left one.
pub(super) fn maximum(left: Number, right: Number) -> Result<Number> {
    Ok(match compare(&left, &right) {
        Ordering::Less => right,
        _ => left,
    })
}
