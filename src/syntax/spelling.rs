//! How one atom or number is written, so that it reads back.

use std::borrow::Cow;

use super::Dialect;
use super::characters::{CONTROL_ESCAPES, is_alphanumeric, is_layout, is_symbol, starts_name};
use crate::term::Number;

/// An atom's text as `writeq/1` shows it.
pub fn quoted_atom(text: &str) -> Cow<'_, str> {
    if !needs_quotes(text) {
        return text.into();
    }
    in_quotes(text, '\'', false).into()
}

pub(super) fn in_quotes(text: &str, quote: char, is_swi: bool) -> String {
    let mut quoted = String::from(quote);
    for character in text.chars() {
        match character {
            '\'' if quote == '\'' && !is_swi => quoted.push_str("''"),
            _ if character == '\\' || character == quote => quoted.extend(['\\', character]),
            _ if character == ' ' || !character.is_control() && !is_layout(character) => {
                quoted.push(character)
            }
            _ => match CONTROL_ESCAPES.iter().find(|escape| escape.1 == character) {
                Some(&(letter, _)) => quoted.extend(['\\', letter]),
                None if is_swi => quoted += &format!("\\x{:X}\\", u32::from(character)),
                None => quoted += &format!("\\x{:x}\\", u32::from(character)),
            },
        }
    }
    quoted.push(quote);
    quoted
}

pub(super) fn needs_quotes(text: &str) -> bool {
    if text.starts_with(starts_name) {
        !text.chars().all(is_alphanumeric)
    } else if text.starts_with(is_symbol) {
        text == "." || text.starts_with("/*") || !text.chars().all(is_symbol)
    } else {
        !matches!(text, "[]" | "{}" | "!" | ";")
    }
}

impl Dialect {
    /// Like [`number_text`], but SWI-Prolog gives every exponent a sign.
    pub fn number_text(&self, number: &Number) -> String {
        let text = number_text(number);
        match number {
            Number::Float(value) if self.is_swi && value.abs() > 1.0 => text.replace('e', "e+"),
            _ => text,
        }
    }
}

/// A float has the fewest digits that read back as it.
fn number_text(number: &Number) -> String {
    match number {
        Number::Integer(value) => value.to_string(),
        Number::Big(value) => value.to_string(),
        Number::Float(value) if value.is_nan() => "1.5NaN".into(),
        Number::Float(f64::INFINITY) => "1.0Inf".into(),
        Number::Float(f64::NEG_INFINITY) => "-1.0Inf".into(),
        Number::Float(value) => {
            let is_moderate = *value == 0.0 || (1e-4..1e15).contains(&value.abs());
            let mut text = if is_moderate {
                format!("{value}")
            } else {
                format!("{value:e}")
            };
            if !text.contains('.') {
                text.insert_str(text.find('e').unwrap_or(text.len()), ".0");
            }
            text
        }
    }
}
