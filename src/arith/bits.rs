//! Bitwise functions (ISO 9.4). A negative integer behaves as two's complement of endless width.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::integer::{check_size, is_negative, narrow, on_integers, widen};
use crate::error::{Result, Throw};
use crate::term::Number::{self, Integer};

/// Called between slow steps. It can end the work.
pub(super) type Poll<'a> = &'a dyn Fn() -> Result<()>;

pub(super) fn and(left: Number, right: Number) -> Result<Number> {
    on_integers(left, right, |a, b| Some(a & b), |a, b| Ok(a & b))
}

pub(super) fn or(left: Number, right: Number) -> Result<Number> {
    on_integers(left, right, |a, b| Some(a | b), |a, b| Ok(a | b))
}

pub(super) fn xor(left: Number, right: Number) -> Result<Number> {
    on_integers(left, right, |a, b| Some(a ^ b), |a, b| Ok(a ^ b))
}

pub(super) fn complement(number: Number) -> Result<Number> {
    match number {
        Integer(value) => Ok(Integer(!value)),
        _ => narrow(!widen(number)?),
    }
}

pub(super) fn shift_left(value: Number, places: Number) -> Result<Number> {
    let small = |value: i64, places: i64| {
        let shifted = value.checked_shl(places.try_into().ok()?)?;
        (shifted >> places == value).then_some(shifted)
    };
    on_integers(value, places, small, shift)
}

pub(super) fn shift_right(value: Number, places: Number) -> Result<Number> {
    let small = |value: i64, places: i64| value.checked_shr(places.try_into().ok()?);
    on_integers(value, places, small, |value, places| shift(value, -places))
}

/// Shifts to the left, or to the right if `places` is negative.
fn shift(value: IBig, places: IBig) -> Result<IBig> {
    let distance = usize::try_from((&places).unsigned_abs()).unwrap_or(usize::MAX);
    let length = value.bit_len();
    if is_negative(&places) || value.is_zero() {
        return Ok(value >> distance.min(length + 1));
    }
    check_size(length.saturating_add(distance))?;
    Ok(value << distance)
}

/// The position of the highest bit that is set.
pub(super) fn msb(number: Number) -> Result<Number> {
    Ok(Integer(positive(number)?.bit_len() as i64 - 1))
}

/// The position of the lowest bit that is set.
pub(super) fn lsb(number: Number) -> Result<Number> {
    let zeros = positive(number)?.trailing_zeros();
    Ok(Integer(zeros.unwrap_or(0) as i64))
}

pub(super) fn popcount(number: Number) -> Result<Number> {
    Ok(Integer(natural(number)?.count_ones() as i64))
}

pub(super) fn getbit(number: Number, position: Number) -> Result<Number> {
    let (number, position) = (natural(number)?, natural(position)?);
    let is_set = usize::try_from(position).is_ok_and(|position| number.bit(position));
    Ok(Integer(is_set.into()))
}

/// `powm`. Each step is slow for a large modulus, so `poll` comes between them.
pub(super) fn modular_power([base, exponent, modulus]: [Number; 3], poll: Poll) -> Result<Number> {
    let (base, exponent, modulus) = (natural(base)?, natural(exponent)?, positive(modulus)?);
    let base = base % &modulus;
    let mut power = UBig::ONE % &modulus;
    for position in (0..exponent.bit_len()).rev() {
        power = power.sqr() % &modulus;
        if exponent.bit(position) {
            power = power * &base % &modulus;
        }
        poll()?;
    }
    Ok(IBig::from(power).into())
}

fn natural(number: Number) -> Result<UBig> {
    let value = widen(number)?;
    if is_negative(&value) {
        let culprit = Number::from(value);
        return Err(Throw::domain_error("not_less_than_zero", culprit));
    }
    Ok(value.unsigned_abs())
}

pub(super) fn positive(number: Number) -> Result<UBig> {
    let value = widen(number)?;
    if value < IBig::ONE {
        let culprit = Number::from(value);
        return Err(Throw::domain_error("not_less_than_one", culprit));
    }
    Ok(value.unsigned_abs())
}
