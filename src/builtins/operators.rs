//! Changing the syntax: operators and character conversions (ISO 8.14.3 to 8.14.6).

use std::collections::BTreeSet;

use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine};
use crate::program::Space;
use crate::syntax::{Fixity, MAX_PRIORITY, Operators, Specifier};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("op", Access::Pure, &Det(op)).is("iso, declaration"),
    Builtin::public("char_conversion", Access::Pure, &Det(char_conversion)).is("iso, declaration"),
    Builtin::internal("matching_operators", Access::Pure, &Det(matching_operators)),
    Builtin::internal(
        "matching_conversions",
        Access::Pure,
        &Det(matching_conversions),
    ),
];

/// As an operator, `|` must bind more loosely than the comma, or it could not end a list.
const LOWEST_BAR_PRIORITY: u16 = 1001;

/// `op(+Priority, +Specifier, +Names)`: after an error, nothing has changed. ISO 8.14.3.
fn op(m: &mut Machine, arguments: [Cell; 3]) -> Result<bool> {
    let (priority, specifier, names) = operator_declaration(m, m.source_module(), arguments)?;
    for (space, name) in names {
        m.define_operator(space, name, priority, specifier);
    }
    Ok(true)
}

/// A priority, a specifier, and the names with their modules.
type Declaration = (u16, Specifier, Vec<(Space, Atom)>);

/// Checks the arguments of `op/3`. A name without a qualifier is in `space`.
pub(super) fn operator_declaration(
    m: &Machine,
    space: Space,
    [priority, specifier, names]: [Cell; 3],
) -> Result<Declaration> {
    let whole = m.strip_module_in(names, space);
    let names = m.heap.deref(whole.term);
    if [priority, specifier, names]
        .iter()
        .any(|it| it.is_variable())
    {
        return Err(Throw::instantiation_error());
    }
    m.expect_integer(priority)?;
    m.expect_atom(specifier)?;
    let names = match names.as_atom() {
        Some(name) => vec![(whole.space, name)],
        None => (m.expect_list(names)?.into_iter())
            .map(|name| m.strip_further(whole.part(name)))
            .map(|name| Ok((name.space, m.expect_atom(name.term)?)))
            .collect::<Result<_>>()?,
    };
    let (priority, specifier) = (expect_priority(priority)?, expect_specifier(m, specifier)?);
    for &(space, name) in &names {
        // SWI-Prolog's blocks, as in `matrix[1, 2]`.
        let is_block = matches!(
            (name, specifier.fixity()),
            (Atom::NIL | Atom::CURLY, Fixity::Postfix)
        );
        if !(is_block && m.is_swi()) {
            check_definition(&m.operators_of(space), name, priority, specifier.fixity())?;
        }
    }
    Ok((priority, specifier, names))
}

fn check_definition(
    operators: &Operators,
    name: Atom,
    priority: u16,
    fixity: Fixity,
) -> Result<()> {
    let has_role = |role| operators.get(name, role).is_some();
    let is_refused = match (name, fixity) {
        (Atom::COMMA, _) => return Err(Throw::permission_error("modify", "operator", name)),
        (Atom::NIL | Atom::CURLY, _) => true,
        (Atom::BAR, _) => fixity != Fixity::Infix || (1..LOWEST_BAR_PRIORITY).contains(&priority),
        (_, Fixity::Prefix) => false,
        (_, Fixity::Infix) => priority > 0 && has_role(Fixity::Postfix),
        (_, Fixity::Postfix) => priority > 0 && has_role(Fixity::Infix),
    };
    if is_refused {
        return Err(Throw::permission_error("create", "operator", name));
    }
    Ok(())
}

fn expect_priority(term: Cell) -> Result<u16> {
    let priority = term.as_small().and_then(|value| u16::try_from(value).ok());
    priority
        .filter(|&priority| priority <= MAX_PRIORITY)
        .ok_or_else(|| Throw::domain_error("operator_priority", term))
}

fn expect_specifier(m: &Machine, term: Cell) -> Result<Specifier> {
    let specifier = term
        .as_atom()
        .and_then(|name| Specifier::named(m.text(name)));
    specifier.ok_or_else(|| Throw::domain_error("operator_specifier", term))
}

/// `matching_operators(?Priority, ?Specifier, ?Name, -List)`: the answers to `current_op/3`, each
/// as `op(Priority, Specifier, Name)`. ISO 8.14.4.
fn matching_operators(
    m: &mut Machine,
    [priority, specifier, name, list]: [Cell; 4],
) -> Result<bool> {
    let priority = m.optional(priority, |_, it| expect_priority(it))?;
    let specifier = m.optional(specifier, expect_specifier)?;
    let written = m.strip_module_in(name, m.source_module());
    let name = m.optional(m.heap.deref(written.term), Machine::expect_atom)?;
    let (op, mut answers) = (m.atoms.intern("op"), Vec::new());
    for (found, operator) in m.operators_of(written.space).iter() {
        if name.is_none_or(|it| it == found)
            && priority.is_none_or(|it| it == operator.priority)
            && specifier.is_none_or(|it| it == operator.specifier)
        {
            let specifier = m.atoms.intern(operator.specifier.name());
            let name = match written.qualifiers {
                0 => found.into(),
                _ => m
                    .heap
                    .new_compound(Atom::COLON, &[written.space.module().into(), found.into()]),
            };
            answers.push(m.heap.new_compound(
                op,
                &[
                    Cell::count(operator.priority.into()),
                    specifier.into(),
                    name,
                ],
            ));
        }
    }
    m.unify_list(list, answers)
}

/// `char_conversion(+From, +To)`. ISO 8.14.5.
fn char_conversion(m: &mut Machine, [from, to]: [Cell; 2]) -> Result<bool> {
    if from.is_variable() || to.is_variable() {
        return Err(Throw::instantiation_error());
    }
    let (Some(from), Some(to)) = (m.character(from), m.character(to)) else {
        return Err(Throw::representation_error("character"));
    };
    if from == to {
        m.dialect.conversions.remove(&from);
    } else {
        m.dialect.conversions.insert(from, to);
    }
    Ok(true)
}

/// `matching_conversions(?From, ?To, -Pairs)`: the answers to `current_char_conversion/2`. Of the
/// characters that stand for themselves, only ASCII is enumerated. ISO 8.14.6.
fn matching_conversions(m: &mut Machine, [from, to, pairs]: [Cell; 3]) -> Result<bool> {
    let from = m.optional(from, Machine::expect_character)?;
    let to = m.optional(to, Machine::expect_character)?;
    let conversions = &m.dialect.conversions;
    let candidates: BTreeSet<char> = match from {
        Some(from) => [from].into(),
        None => ('\0'..='\x7F')
            .chain(conversions.keys().copied())
            .chain(to)
            .collect(),
    };
    let mut answers = Vec::new();
    for from in candidates {
        let converted = *conversions.get(&from).unwrap_or(&from);
        if to.is_none_or(|to| to == converted) {
            let pair =
                [from, converted].map(|it| m.atoms.intern(it.encode_utf8(&mut [0; 4])).into());
            answers.push(m.heap.new_compound(Atom::MINUS, &pair));
        }
    }
    m.unify_list(pairs, answers)
}
