//! Classes of characters, for `char_type/2` and `code_type/2`. They follow Unicode, not the locale.

use self::Class::{Case, Digit, Plain};
use super::text::Unit::{self, Character, Code};
use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::term::Cell;

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("char_has_type", Pure, &Det(|m, terms| has_type(m, terms, Character))),
    Builtin::internal("code_has_type", Pure, &Det(|m, terms| has_type(m, terms, Code))),
    Builtin::internal("next_code_of_type", Pure, &Det(next_code_of_type)),
    Builtin::internal("character_types", Pure, &Det(character_types)),
];

#[derive(Clone, Copy)]
enum Class {
    /// Written as an atom.
    Plain(fn(char) -> bool),
    /// Its argument is the value of a digit in this base.
    Digit(u32),
    /// Its argument is the character in the other case. The two functions convert in each direction.
    Case(fn(char) -> Option<char>, fn(char) -> Option<char>),
}

impl Class {
    fn arity(self) -> usize {
        usize::from(!matches!(self, Plain(_)))
    }
}

#[rustfmt::skip]
const CLASSES: &[(&str, Class)] = &[
    ("alpha", Plain(char::is_alphabetic)),
    ("alnum", Plain(char::is_alphanumeric)),
    ("digit", Plain(|c| c.is_ascii_digit())),
    ("space", Plain(char::is_whitespace)),
    ("white", Plain(|c| c == ' ' || c == '\t')),
    ("upper", Plain(char::is_uppercase)),
    ("lower", Plain(char::is_lowercase)),
    ("punct", Plain(|c| is_visible(c) && !c.is_alphanumeric())),
    ("csym", Plain(|c| c.is_alphanumeric() || c == '_')),
    ("csymf", Plain(|c| c.is_alphabetic() || c == '_')),
    ("prolog_var_start", Plain(|c| c.is_uppercase() || c == '_')),
    ("prolog_atom_start", Plain(|c| c.is_alphabetic() && !c.is_uppercase())),
    ("prolog_identifier_continue", Plain(|c| c.is_alphanumeric() || c == '_')),
    ("prolog_symbol", Plain(|c| "+-*/\\^<>=~:.?@#&$".contains(c))),
    ("graph", Plain(is_visible)),
    ("print", Plain(|c| !c.is_control())),
    ("cntrl", Plain(char::is_control)),
    ("ascii", Plain(|c| c.is_ascii())),
    ("end_of_line", Plain(|c| c == '\n' || c == '\r')),
    ("newline", Plain(|c| c == '\n')),
    ("period", Plain(|c| ".?!".contains(c))),
    ("quote", Plain(|c| "'\"`".contains(c))),
    ("paren", Plain(|c| "()[]{}".contains(c))),
    ("xdigit", Plain(|c| c.is_ascii_hexdigit())),
    ("digit", Digit(10)),
    ("xdigit", Digit(16)),
    ("upper", Case(lower_of_upper, upper_of_lower)),
    ("lower", Case(upper_of_lower, lower_of_upper)),
    ("to_lower", Case(|c| upper_of_lower(c).or(Some(c)), |c| lower_of_upper(c).or(Some(c)))),
    ("to_upper", Case(|c| lower_of_upper(c).or(Some(c)), |c| upper_of_lower(c).or(Some(c)))),
];

fn is_visible(character: char) -> bool {
    !character.is_control() && !character.is_whitespace()
}

fn lower_of_upper(character: char) -> Option<char> {
    character
        .is_uppercase()
        .then(|| only(character.to_lowercase()).unwrap_or(character))
}

fn upper_of_lower(character: char) -> Option<char> {
    character
        .is_lowercase()
        .then(|| only(character.to_uppercase()).unwrap_or(character))
}

fn only(mut characters: impl ExactSizeIterator<Item = char>) -> Option<char> {
    characters.next().filter(|_| characters.len() == 0)
}

/// The class, and its argument if it has one.
fn expect_class(m: &Machine, term: Cell) -> Result<(Class, Cell)> {
    let name = m.text(m.expect_callable(term)?.name);
    let arguments = m.heap.arguments(term);
    match CLASSES
        .iter()
        .find(|row| row.0 == name && row.1.arity() == arguments.len())
    {
        Some(row) => Ok((row.1, m.heap.deref(*arguments.first().unwrap_or(&term)))),
        None => Err(Throw::domain_error("char_type", term)),
    }
}

/// A character in any form: `a`, `0'a` or `"a"`.
fn expect_any_character(m: &Machine, term: Cell) -> Result<char> {
    if let Some(mut characters) = m.heap.string(term).map(str::chars)
        && let (Some(only), None) = (characters.next(), characters.next())
    {
        return Ok(only);
    }
    let term = match m.heap.split_list(term) {
        Some((only, tail)) if m.heap.deref(tail) == Cell::NIL => m.heap.deref(only),
        _ => term,
    };
    match term.as_small() {
        Some(_) => m.expect_code(term),
        None => m.expect_character(term),
    }
}

/// `char_has_type(?Character, +Type)`. `Character` may be unbound only if `Type` determines it.
fn has_type(m: &mut Machine, [subject, kind]: [Cell; 2], unit: Unit) -> Result<bool> {
    let (class, argument) = expect_class(m, kind)?;
    // The end of a file is in no class.
    if subject.as_small() == Some(-1) || subject == Atom::END_OF_FILE.into() {
        return Ok(false);
    }
    let (from, to, function) = match class {
        Plain(test) => return Ok(test(expect_any_character(m, subject)?)),
        Digit(base) => {
            let value = expect_any_character(m, subject)?.to_digit(base);
            return value.map_or(Ok(false), |value| m.unify_count(argument, value as usize));
        }
        Case(forward, _) if argument.is_variable() => (subject, argument, forward),
        Case(_, back) => (argument, subject, back),
    };
    let Some(character) = function(expect_any_character(m, from)?) else {
        return Ok(false);
    };
    if !to.is_variable() {
        return Ok(expect_any_character(m, to)? == character);
    }
    let term = unit.term(m, character);
    m.unify(to, term)
}

/// `next_code_of_type(+Type, +From, -Code)`: the lowest code from `From` on that has the type.
fn next_code_of_type(m: &mut Machine, [kind, from, code]: [Cell; 3]) -> Result<bool> {
    let (class, argument) = expect_class(m, kind)?;
    let from = m.expect_natural(from)? as u32;
    let codes = |last: char| (from..=last as u32).filter_map(char::from_u32);
    let found = match class {
        Plain(test) => codes(char::MAX).find(|&character| test(character)),
        Digit(base) => codes('z').find(|character| {
            let fits = |value| argument.is_variable() || argument == Cell::count(value as usize);
            character.to_digit(base).is_some_and(fits)
        }),
        Case(forward, _) if argument.is_variable() => {
            codes(char::MAX).find(|&c| forward(c).is_some())
        }
        Case(_, back) => back(expect_any_character(m, argument)?).filter(|&c| c as u32 >= from),
    };
    m.heap
        .spend((found.unwrap_or(char::MAX) as usize).saturating_sub(from as usize));
    found.map_or(Ok(false), |character| {
        m.unify_count(code, character as usize)
    })
}

/// `character_types(-Types)`: every type, with a variable for its argument.
fn character_types(m: &mut Machine, [types]: [Cell; 1]) -> Result<bool> {
    let mut terms = Vec::new();
    // Those of Prolog's own syntax are given only when they are asked for.
    for (name, class) in CLASSES.iter().filter(|row| !row.0.starts_with("prolog_")) {
        terms.push(
            m.heap
                .new_skeleton(Functor::new(m.atoms.intern(name), class.arity())),
        );
    }
    m.unify_list(types, terms)
}
