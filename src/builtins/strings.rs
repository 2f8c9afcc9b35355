//! SWI-Prolog's string predicates, without a string type: they take any text and give code lists.

use super::atoms::bare_number;
use super::text::Unit::{self, Character, Code};
use crate::error::Result;
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::syntax;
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
    let count = m.expect_text(text)?.chars().count();
    m.optional(length, Machine::expect_integer)?;
    m.unify_count(length, count)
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
            bare_number(text.trim()).map_or(Ok(false), |value| m.unify_number(number, &value))
        }
        None => m.unify_string(string, &syntax::number_text(&m.expect_number(number)?)),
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
