//! How one atom or number is written, so that it reads back.

use std::borrow::Cow;

use super::characters::{CONTROL_ESCAPES, is_alphanumeric, is_layout, is_symbol, starts_name};
use crate::term::Number;

/// An atom's text as `writeq/1` shows it.
pub fn quoted_atom(text: &str) -> Cow<'_, str> {
    if !needs_quotes(text) {
        return text.into();
    }
    in_quotes(text, '\'').into()
}

pub(super) fn in_quotes(text: &str, quote: char) -> String {
    let mut quoted = String::from(quote);
    for character in text.chars() {
        match character {
            '\'' if quote == '\'' => quoted.push_str("''"),
            _ if character == '\\' || character == quote => quoted.extend(['\\', character]),
            _ if character == ' ' || !character.is_control() && !is_layout(character) => {
                quoted.push(character)
            }
            _ => match CONTROL_ESCAPES.iter().find(|escape| escape.1 == character) {
                Some(&(letter, _)) => quoted.extend(['\\', letter]),
                None => quoted += &format!("\\x{:x}\\", u32::from(character)),
            },
        }
    }
    quoted.push(quote);
    quoted
}

fn needs_quotes(text: &str) -> bool {
    if text.starts_with(starts_name) {
        !text.chars().all(is_alphanumeric)
    } else if text.starts_with(is_symbol) {
        text == "." || text.starts_with("/*") || !text.chars().all(is_symbol)
    } else {
        !matches!(text, "[]" | "{}" | "!" | ";")
    }
}

/// A float has the fewest digits that read back as it.
pub fn number_text(number: &Number) -> String {
    match number {
        Number::Integer(value) => value.to_string(),
        Number::Big(value) => value.to_string(),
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
