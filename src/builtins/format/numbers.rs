//! The numeric directives of `format/2`. Floats are shown as C's `printf` shows them.

use dashu_int::IBig;

use crate::term::Number;

/// No float has a digit other than zero after this many.
const MAX_PRECISION: usize = 1100;

/// `~Nd`, with a point before the last `decimals` digits, and `~ND`, which also groups thousands.
pub(super) fn decimal(integer: &IBig, decimals: usize, is_grouped: bool) -> String {
    let signed = integer.to_string();
    let digits = signed.trim_start_matches('-');
    let mut text = signed[..signed.len() - digits.len()].to_owned();
    let digits = "0".repeat((decimals + 1).saturating_sub(digits.len())) + digits;
    let whole = digits.len() - decimals;
    for (index, digit) in digits.chars().enumerate() {
        if index == whole {
            text.push('.');
        } else if is_grouped && (1..whole).contains(&index) && (whole - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `~NI`: underscores between groups of digits, as in source text.
pub(super) fn in_groups(integer: &IBig, size: usize) -> String {
    let signed = integer.to_string();
    let digits = signed.trim_start_matches('-');
    let groups = digits.as_bytes().rchunks(size.max(1)).rev();
    let groups: Vec<_> = groups.map(String::from_utf8_lossy).collect();
    signed[..signed.len() - digits.len()].to_owned() + &groups.join("_")
}

/// `~Nr` and `~NR`. The radix is from 2 to 36.
pub(super) fn in_radix(integer: &IBig, radix: usize, is_upper_case: bool) -> String {
    let text = integer.in_radix(radix as _).to_string();
    if is_upper_case {
        text.to_ascii_uppercase()
    } else {
        text
    }
}

/// `~Nf`. An integer is shown exactly, whatever its size.
pub(super) fn fixed(number: &Number, precision: usize) -> String {
    let point = if precision > 0 { "." } else { "" };
    let shown = precision.min(MAX_PRECISION);
    match number {
        Number::Integer(value) => format!("{value}{point}{}", "0".repeat(precision)),
        Number::Big(value) => format!("{value}{point}{}", "0".repeat(precision)),
        Number::Float(value) => format!("{value:.shown$}{}", "0".repeat(precision - shown)),
    }
}

/// `~Ne`.
pub(super) fn scientific(value: f64, precision: usize) -> String {
    let (mantissa, exponent) = split(value, precision);
    format!(
        "{mantissa}{}e{exponent:+03}",
        "0".repeat(precision.saturating_sub(MAX_PRECISION))
    )
}

/// `~Ng`: at most `significant` digits, with an exponent only for a very large or small number.
pub(super) fn general(value: f64, significant: usize) -> String {
    let precision = significant.clamp(1, MAX_PRECISION) - 1;
    let (mantissa, exponent) = split(value, precision);
    match precision.checked_add_signed(-exponent) {
        Some(decimals) if exponent >= -4 => {
            without_final_zeros(&format!("{value:.decimals$}")).into()
        }
        _ => format!("{}e{exponent:+03}", without_final_zeros(&mantissa)),
    }
}

/// The mantissa, rounded to `precision` decimals, and the exponent.
fn split(value: f64, precision: usize) -> (String, isize) {
    let text = format!("{value:.*e}", precision.min(MAX_PRECISION));
    let (mantissa, exponent) = text.split_once('e').expect("the format has an exponent");
    (
        mantissa.into(),
        exponent.parse().expect("an exponent is an integer"),
    )
}

fn without_final_zeros(digits: &str) -> &str {
    if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        digits
    }
}
