//! Atoms and numbers as text (ISO 8.16). Lengths count characters, not bytes.

use std::borrow::Cow;

use super::text::Short;
use super::text::Unit::{self, Character, Code};
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::term::{Cell, ListEnd, Number};

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("atom_length", Pure, &Det(atom_length)).is("iso"),
    Builtin::public("atom_chars", Pure, &Det(|m, terms| spell_atom(m, terms, Character))).is("iso"),
    Builtin::public("atom_codes", Pure, &Det(|m, terms| spell_atom(m, terms, Code))).is("iso"),
    Builtin::public("char_code", Pure, &Det(char_code)).is("iso"),
    Builtin::public("number_chars", Pure, &Det(|m, terms| spell_number(m, terms, Character))).is("iso"),
    Builtin::public("number_codes", Pure, &Det(|m, terms| spell_number(m, terms, Code))).is("iso"),
    Builtin::public("name", Pure, &Det(name)),
    Builtin::public("atom_number", Pure, &Det(atom_number)),
    Builtin::public("upcase_atom", Pure, &Det(|m, terms| recase(m, terms, str::to_uppercase))),
    Builtin::public("downcase_atom", Pure, &Det(|m, terms| recase(m, terms, str::to_lowercase))),
    Builtin::public("atomic_list_concat", Pure, &Det(concatenate_list)),
    Builtin::public("atomic_list_concat", Pure, &Det(join_or_split)),
    Builtin::internal("require_atom_text", Pure, &Det(|m, [atom]| m.expect_atom_text(atom).map(|_| true))),
    Builtin::internal("concatenate_atoms", Pure, &Det(concatenate_atoms)),
];

/// `atom_length(+Atom, ?Length)`. ISO 8.16.1.
fn atom_length(m: &mut Machine, [atom, length]: [Cell; 2]) -> Result<bool> {
    let count = match m.is_swi() {
        true => m.text_length(atom)?,
        false => m.atoms.length(m.expect_atom(atom)?),
    };
    m.optional(length, Machine::expect_natural)?;
    m.unify_count(length, count)
}

/// `atom_concat/3` when it has at most one answer. ISO 8.16.2.
fn concatenate_atoms(m: &mut Machine, [start, end, whole]: [Cell; 3]) -> Result<bool> {
    if let (Some(start), Some(end), true) = (start.as_atom(), end.as_atom(), whole.is_variable()) {
        let (start, end) = (m.text(start).as_bytes(), m.text(end).as_bytes());
        let mut room: Short = [0; _];
        if let Some(both) = room.get_mut(..start.len() + end.len()) {
            both[..start.len()].copy_from_slice(start);
            both[start.len()..].copy_from_slice(end);
            return m.unify_atom(whole, str::from_utf8(both).expect("both parts are text"));
        }
    }
    let text = |term: Cell| {
        (!term.is_variable())
            .then(|| Ok(m.expect_atom_text(term)?.0))
            .transpose()
    };
    let texts: [Result<Option<Cow<str>>>; 3] = [start, end, whole].map(text);
    let [first, second, both] = texts;
    let (unknown, rest) = match (first?, second?, both?) {
        (Some(start), Some(end), _) => (whole, Some([start, end].concat())),
        (Some(start), None, Some(whole)) => (end, whole.strip_prefix(&*start).map(String::from)),
        (None, Some(end), Some(whole)) => (start, whole.strip_suffix(&*end).map(String::from)),
        _ => return Err(Throw::instantiation_error()),
    };
    let Some(rest) = rest else {
        return Ok(false);
    };
    m.reserve_cells(2 * rest.len() / size_of::<Cell>())?;
    m.unify_atom_text(unknown, &rest)
}

/// `atom_chars(?Atom, ?List)` and `atom_codes/2`. ISO 8.16.4 and 8.16.5.
fn spell_atom(m: &mut Machine, [atom, list]: [Cell; 2], unit: Unit) -> Result<bool> {
    if atom.is_variable() {
        if let Some(text) = unit.read_short(m, list, &mut [0; _]) {
            return m.unify_atom(atom, text);
        }
        let text = unit.read(m, list)?.ok_or_else(Throw::instantiation_error)?;
        return m.unify_long_atom(atom, &text);
    }
    if let (Some(atom), true) = (atom.as_atom(), list.is_variable())
        && let Some(own) = unit.short_list(m, atom)
    {
        m.heap.bind(list, own);
        return Ok(true);
    }
    let text = m.expect_atom_text(atom)?.0.into_owned();
    match unit.read(m, list) {
        Ok(Some(given)) => Ok(given == text),
        Err(error) if !m.is_swi() => Err(error),
        _ => unit.unify(m, list, &text),
    }
}

/// `char_code(?Character, ?Code)`. ISO 8.16.6.
fn char_code(m: &mut Machine, [character, code]: [Cell; 2]) -> Result<bool> {
    let given = m.optional(character, Machine::expect_character)?;
    match (given, m.optional(code, Machine::expect_code)?) {
        (Some(given), _) => m.unify_count(code, given as usize),
        (None, Some(code)) => m.unify_atom(character, code.encode_utf8(&mut [0; 4])),
        (None, None) => Err(Throw::instantiation_error()),
    }
}

/// `number_chars(?Number, ?List)` and `number_codes/2`. ISO 8.16.7 and 8.16.8.
fn spell_number(m: &mut Machine, [number, list]: [Cell; 2], unit: Unit) -> Result<bool> {
    let (given, mut room) = (m.optional(number, Machine::expect_number)?, [0; _]);
    let text = match unit.read_short(m, list, &mut room) {
        Some(text) => Some(Cow::from(text)),
        None => unit.read(m, list)?.map(Cow::from),
    };
    match (given, text) {
        (_, Some(text)) => match m.dialect.read_number(&text) {
            Some(value) => m.unify_number(number, &value),
            None => Err(Throw::syntax_error("illegal_number")),
        },
        (Some(number), None) => unit.unify(m, list, &m.dialect.number_text(&number)),
        (None, None) => Err(Throw::instantiation_error()),
    }
}

/// `name(?Atomic, ?Codes)`: text that reads as a number gives one.
fn name(m: &mut Machine, [atomic, codes]: [Cell; 2]) -> Result<bool> {
    if atomic.is_compound() {
        return Err(Throw::type_error("atomic", atomic));
    }
    if let Some(atom) = atomic.as_atom() {
        return Code.unify(m, codes, &m.atoms.shared_text(atom));
    }
    if let Some(text) = m.known_text(atomic)? {
        return Code.unify(m, codes, &text);
    }
    let text = m.expect_text(codes)?;
    match bare_number(m, &text) {
        Some(number) => m.unify_number(atomic, &number),
        None => m.unify_long_atom(atomic, &text),
    }
}

/// The number, if the text is nothing else: no layout, but perhaps a sign.
fn bare_number(m: &Machine, text: &str) -> Option<Number> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !digits.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    m.dialect
        .read_number(text.strip_prefix('+').unwrap_or(text))
}

/// Likewise, but in either dialect it may be `1e3`, as other languages write a float in data.
pub(super) fn number_in_data(m: &Machine, text: &str) -> Option<Number> {
    bare_number(m, text).or_else(|| {
        let (digits, exponent) = text
            .split_once(['e', 'E'])
            .filter(|_| !text.contains('.'))?;
        let float = bare_number(m, &format!("{digits}.0e{exponent}"))?;
        matches!(float, Number::Float(_)).then_some(float)
    })
}

/// `atom_number(?Atom, ?Number)`: fails if the atom is not a number.
fn atom_number(m: &mut Machine, [atom, number]: [Cell; 2]) -> Result<bool> {
    match m.known_text(atom)? {
        Some(text) => {
            number_in_data(m, &text).map_or(Ok(false), |value| m.unify_number(number, &value))
        }
        None => m.unify_long_atom(atom, &m.dialect.number_text(&m.expect_number(number)?)),
    }
}

/// `upcase_atom(+Text, -Atom)` and `downcase_atom/2`.
fn recase(m: &mut Machine, [text, atom]: [Cell; 2], convert: fn(&str) -> String) -> Result<bool> {
    m.unify_atom_text(atom, &convert(&m.expect_text(text)?))
}

/// `atomic_list_concat(+Parts, ?Atom)`.
fn concatenate_list(m: &mut Machine, [parts, whole]: [Cell; 2]) -> Result<bool> {
    let text = join(m, parts, "")?.ok_or_else(Throw::instantiation_error)?;
    unify_joined(m, whole, &text)
}

/// `atomic_list_concat(?Parts, +Separator, ?Atom)`.
fn join_or_split(m: &mut Machine, [parts, separator, whole]: [Cell; 3]) -> Result<bool> {
    let separator = m.expect_text(separator)?;
    if let Some(text) = join(m, parts, &separator)? {
        return unify_joined(m, whole, &text);
    }
    if separator.is_empty() {
        return Err(Throw::instantiation_error());
    }
    let mut atoms = Vec::new();
    for part in m.expect_text(whole)?.split(&separator) {
        m.reserve_cells(2 * atoms.len())?;
        atoms.push(m.atom(part));
    }
    m.unify_list(parts, atoms)
}

/// Joins the elements' texts. Returns `None` if the list is partial or has an unbound element.
fn join(m: &mut Machine, list: Cell, separator: &str) -> Result<Option<String>> {
    let parts = match m.heap.list_elements(list) {
        (parts, ListEnd::Nil) => parts,
        (_, ListEnd::Variable(_)) => return Ok(None),
        (_, ListEnd::Other) => return Err(Throw::type_error("list", list)),
    };
    let mut text = String::new();
    for (index, &part) in parts.iter().enumerate() {
        let Some(part) = m.known_text(part)? else {
            return Ok(None);
        };
        text.extend([if index == 0 { "" } else { separator }, &part]);
        m.reserve(2 * text.len())?;
        m.heap.spend(part.len() + separator.len());
        m.tick()?;
    }
    Ok(Some(text))
}

fn unify_joined(m: &mut Machine, whole: Cell, text: &str) -> Result<bool> {
    match (whole.as_atom(), m.known_text(whole)?) {
        (None, Some(given)) => Ok(given == text),
        _ => m.unify_long_atom(whole, text),
    }
}
