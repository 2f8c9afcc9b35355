//! SWI-Prolog's string predicates. They take any text. They give strings in its dialect, and
//! otherwise code lists.

use super::atoms::number_in_data;
use super::slices::character_at;
use super::text::Unit::{self, Character, Code};
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::term::Cell;

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("string_chars", Pure, &Det(|m, terms| spell_string(m, terms, Character))),
    Builtin::public("string_codes", Pure, &Det(|m, terms| spell_string(m, terms, Code))),
    Builtin::public("string_lower", Pure, &Det(|m, terms| convert(m, terms, str::to_lowercase))),
    Builtin::public("string_upper", Pure, &Det(|m, terms| convert(m, terms, str::to_uppercase))),
    Builtin::public("text_to_string", Pure, &Det(|m, terms| convert(m, terms, str::to_owned))),
    Builtin::public("string_length", Pure, &Det(string_length)),
    Builtin::public("atom_string", Pure, &Det(atom_string)),
    Builtin::public("number_string", Pure, &Det(number_string)),
    Builtin::public("split_string", Pure, &Det(split_string)),
    Builtin::internal("text_code", Pure, &Det(string_code)),
    Builtin::internal("text_bytes", Pure, &Det(string_bytes)),
    Builtin::internal("join_strings", Pure, &Det(join_strings)),
    Builtin::internal("text_atom", Pure, &Det(text_atom)),
    Builtin::internal("collapse_space", Pure, &Det(|m, terms| convert(m, terms, collapse_space))),
];

/// `string_chars(?Text, ?Characters)` and `string_codes/2`.
fn spell_string(m: &mut Machine, [string, list]: [Cell; 2], unit: Unit) -> Result<bool> {
    match m.known_text(string)? {
        Some(text) => unit.unify(m, list, &text),
        None => m.unify_string(string, &m.expect_text(list)?),
    }
}

fn convert(m: &mut Machine, [from, to]: [Cell; 2], function: fn(&str) -> String) -> Result<bool> {
    m.unify_string(to, &function(&m.expect_text(from)?))
}

fn collapse_space(text: &str) -> String {
    let words = text.split_whitespace().flat_map(|word| [" ", word]);
    words.skip(1).collect()
}

/// `string_length(+Text, ?Length)`.
fn string_length(m: &mut Machine, [text, length]: [Cell; 2]) -> Result<bool> {
    let count = m.text_length(text)?;
    m.optional(length, Machine::expect_integer)?;
    m.unify_count(length, count)
}

/// `string_code(+Index, +Text, ?Code)`, which counts from 1.
fn string_code(m: &mut Machine, [index, text, code]: [Cell; 3]) -> Result<bool> {
    let index = m.expect_natural(index)?.wrapping_sub(1);
    character_at(m, text, index)?.map_or(Ok(false), |found| m.unify_count(code, found as usize))
}

/// `string_concat/3`, when its first two arguments are given.
fn join_strings(m: &mut Machine, [start, end, whole]: [Cell; 3]) -> Result<bool> {
    let text = m.expect_text(start)? + &m.expect_text(end)?;
    m.unify_string(whole, &text)
}

/// `string_bytes(?String, ?Bytes, +Encoding)`.
fn string_bytes(m: &mut Machine, [string, bytes, encoding]: [Cell; 3]) -> Result<bool> {
    let (width, is_big_endian) = match m.text(m.expect_atom(encoding)?) {
        "utf8" | "text" => (None, false),
        "iso_latin_1" | "octet" => (Some(1), false),
        "utf16le" => (Some(2), false),
        "utf16be" => (Some(2), true),
        _ => return Err(Throw::domain_error("encoding", encoding)),
    };
    let unfit = || Throw::representation_error("encoding");
    let narrow = |text: &str| -> Result<Vec<u8>> {
        text.chars()
            .map(|code| code.try_into().map_err(|_| unfit()))
            .collect()
    };
    let order = |unit: u16| {
        if is_big_endian {
            unit.swap_bytes()
        } else {
            unit
        }
    };
    if let Some(text) = m.known_text(string)? {
        let encoded = match width {
            None => text.into_bytes(),
            Some(1) => narrow(&text)?,
            Some(_) => text
                .encode_utf16()
                .flat_map(|unit| order(unit).to_le_bytes())
                .collect(),
        };
        let list = m.new_list(encoded.into_iter().map(|byte| Cell::count(byte.into())))?;
        return m.unify(bytes, list);
    }
    let as_characters = m.expect_text(bytes)?;
    let encoded = narrow(&as_characters)?;
    let text = match (width, encoded.as_chunks()) {
        (None, _) => str::from_utf8(&encoded).ok().map(String::from),
        (Some(1), _) => Some(as_characters),
        (_, (pairs, [])) => {
            let units = pairs.iter().map(|&pair| order(u16::from_le_bytes(pair)));
            String::from_utf16(&Vec::from_iter(units)).ok()
        }
        _ => None,
    };
    m.unify_string(string, &text.ok_or_else(unfit)?)
}

/// `atom_string(?Atom, ?String)`.
fn atom_string(m: &mut Machine, [atom, string]: [Cell; 2]) -> Result<bool> {
    match m.known_text(atom)? {
        Some(text) => m.unify_string(string, &text),
        None => text_atom(m, [string, atom]),
    }
}

/// `text_atom(+Text, -Atom)`.
fn text_atom(m: &mut Machine, [text, atom]: [Cell; 2]) -> Result<bool> {
    m.unify_long_atom(atom, &m.expect_text(text)?)
}

/// `number_string(?Number, ?String)`: allows layout on both sides, and fails on other text.
fn number_string(m: &mut Machine, [number, string]: [Cell; 2]) -> Result<bool> {
    match m.known_text(string)? {
        Some(text) => {
            number_in_data(m, text.trim()).map_or(Ok(false), |value| m.unify_number(number, &value))
        }
        None => m.unify_string(string, &m.dialect.number_text(&m.expect_number(number)?)),
    }
}

/// `split_string(+Text, +Separators, +Padding, -Strings)`. Padding is skipped before a separator is
/// looked for, so a run of characters that are both acts as one separator.
fn split_string(m: &mut Machine, [text, separators, padding, strings]: [Cell; 4]) -> Result<bool> {
    let text = m.expect_text(text)?;
    let (is_separator, is_padding) = (one_of(m, separators)?, one_of(m, padding)?);
    let mut parts = Vec::new();
    let mut rest = Some(text.trim_end_matches(&is_padding));
    while let Some(unsplit) = rest {
        let mut halves = unsplit
            .trim_start_matches(&is_padding)
            .splitn(2, &is_separator);
        let part = halves
            .next()
            .unwrap_or_default()
            .trim_end_matches(&is_padding);
        m.reserve_cells(2 * parts.len())?;
        parts.push(m.new_string(part)?);
        rest = halves.next();
    }
    m.unify_list(strings, parts)
}

fn one_of(m: &Machine, characters: Cell) -> Result<impl Fn(char) -> bool + use<>> {
    let mut set: Vec<char> = m.expect_text(characters)?.chars().collect();
    set.sort_unstable();
    Ok(move |character| set.binary_search(&character).is_ok())
}
