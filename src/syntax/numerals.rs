//! Number tokens (ISO 6.4.4 and 6.4.5), and the further ways that SWI-Prolog has to write them.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{opt, recognize};

use super::characters::{Parsed, before, digits, is_layout, run};
use super::dialect::Leniency;
use super::quotes::Quoting;
use crate::term::Number;

pub(super) enum TooLarge {
    Float,
    Integer,
}

/// The text that remains, and the number before it.
type Numeral<'text> = (&'text str, Result<Number, TooLarge>);

/// The longest number at the start of `input`, which is a digit: `0xg` is `0`, and then a name.
pub(super) fn number(input: &str, leniency: Leniency) -> Numeral<'_> {
    let prefixed = input
        .strip_prefix('0')
        .and_then(|rest| after_zero(rest, leniency));
    if let Some(numeral) = prefixed {
        return numeral;
    }
    let (rest, whole) = run(input, |character| character.is_ascii_digit());
    let is_swi = leniency == Leniency::Swi;
    if is_swi
        && let Some(after) = rest.strip_prefix('\'')
        && let Ok(radix @ 2..=36) = whole.parse()
        && let Some(numeral) = integer(after, radix, leniency)
    {
        return numeral;
    }
    let float = match is_swi {
        true => alt((fraction, exponent)).parse(rest),
        false => fraction(rest),
    };
    let Ok((rest, _)) = float else {
        return integer(input, 10, leniency).expect("the input starts with a digit");
    };
    let (rest, value) = match before(input, rest).parse::<f64>() {
        _ if is_swi && let Some(rest) = rest.strip_prefix("Inf") => (rest, f64::INFINITY),
        _ if is_swi && let Some(rest) = rest.strip_prefix("NaN") => (rest, f64::NAN),
        Ok(value) if value.is_finite() => (rest, value),
        _ => return (rest, Err(TooLarge::Float)),
    };
    (rest, Ok(Number::Float(value)))
}

fn fraction(input: &str) -> Parsed<'_, &str> {
    recognize((char('.'), digit1, opt(exponent))).parse(input)
}

fn exponent(input: &str) -> Parsed<'_, &str> {
    recognize((one_of("eE"), opt(one_of("+-")), digit1)).parse(input)
}

/// What can follow the `0` of `0'a`, `0b1`, `0o7` or `0xF`.
fn after_zero(input: &str, leniency: Leniency) -> Option<Numeral<'_>> {
    let mut characters = input.chars();
    let (first, rest) = (characters.next()?, characters.as_str());
    match first {
        'b' => integer(rest, 2, leniency),
        'o' => integer(rest, 8, leniency),
        'x' => integer(rest, 16, leniency),
        '\'' => {
            let quoting = Quoting {
                quote: first,
                leniency,
                spans_lines: false,
            };
            let (rest, character) = match quoting.character(rest) {
                Ok(parsed) => parsed,
                Err(_) if leniency == Leniency::Swi => (rest.strip_prefix(first)?, first),
                Err(_) => return None,
            };
            Some((rest, Ok(Number::Integer(u32::from(character).into()))))
        }
        _ => None,
    }
}

#[inline]
fn integer(input: &str, radix: u32, leniency: Leniency) -> Option<Numeral<'_>> {
    let (mut rest, first) = digits(radix).parse(input).ok()?;
    let mut all = std::borrow::Cow::Borrowed(first);
    while leniency > Leniency::Iso
        && let Some((after, group)) = digit_group(rest, radix, leniency)
    {
        all.to_mut().push_str(group);
        rest = after;
    }
    let small = i64::from_str_radix(&all, radix).map(Number::Integer);
    Some((
        rest,
        small.or_else(|_| big_integer(&all, radix).ok_or(TooLarge::Integer)),
    ))
}

/// The next group of `1_000_000`, or of `1 000 000`. After a space a group has three digits, so that
/// the comma that is missing from `[1 2]` is still reported.
fn digit_group(input: &str, radix: u32, leniency: Leniency) -> Option<(&str, &str)> {
    if let Some(rest) = input.strip_prefix('_') {
        let rest = if leniency == Leniency::Swi {
            run(rest, is_layout).0
        } else {
            rest
        };
        return digits(radix).parse(rest).ok();
    }
    let rest = input
        .strip_prefix(' ')
        .filter(|_| leniency == Leniency::Swi && radix == 10)?;
    digits(radix)
        .parse(rest)
        .ok()
        .filter(|(_, group)| group.len() == 3)
}

/// Converting digits takes more than linear time, so far too many are refused unread.
fn big_integer(digits: &str, radix: u32) -> Option<Number> {
    let digits = digits.trim_start_matches('0');
    if (digits.len() - 1) * radix.ilog2() as usize >= Number::MAX_BITS {
        return None;
    }
    let value = IBig::from_str_radix(digits, radix).expect("these are digits");
    (value.bit_len() <= Number::MAX_BITS).then_some(Number::Big(value))
}
