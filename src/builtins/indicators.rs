//! Predicate indicators, as declarations and enquiries take them.

use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::machine::{Machine, Stripped};
use crate::program::Name;
use crate::term::{Cell, Number, View};

/// The parts of a declaration, which may be one item, or a list or a sequence of them. Any part may
/// be qualified. `kind` is the type of an item.
pub fn declared_items(m: &Machine, items: Stripped, kind: &'static str) -> Result<Vec<Stripped>> {
    if m.heap.tree_size(items.term, m.heap.top()).is_none() {
        return Err(Throw::type_error(kind, items.term));
    }
    let (mut found, mut pending) = (Vec::new(), vec![items]);
    while let Some(item) = pending.pop().map(|item| m.strip_further(item)) {
        let pair = |name| m.heap.unpack(item.term, name);
        if let Some([first, rest]) = pair(Atom::DOT).or(pair(Atom::COMMA)) {
            pending.extend([item.part(rest), item.part(first)]);
        } else if m.heap.deref(item.term) != Cell::NIL {
            found.push(item);
        }
    }
    Ok(found)
}

/// The predicates that a declaration names, with `Name/Arity` or `Name//Arity`.
pub fn all_named(m: &Machine, indicators: Stripped) -> Result<Vec<Name>> {
    const NON_TERMINAL: Atom = Atom::known("//");
    let name_of = |item: Stripped| {
        let functor = match m.heap.unpack(item.term, NON_TERMINAL) {
            Some([name, arity]) => {
                let written = named(m, name, arity)?;
                Functor::new(written.name, (written.arity() + 2).min(Functor::MAX_ARITY))
            }
            None => indicated(m, item.term)?,
        };
        Ok(Name::new(functor, item.space))
    };
    let items = declared_items(m, indicators, "predicate_indicator")?;
    items.into_iter().map(name_of).collect()
}

/// As [`all_named`], for a caller to whom modules make no difference.
pub fn all_indicated(m: &Machine, indicators: Cell) -> Result<Vec<Functor>> {
    let names = all_named(m, m.strip_module(indicators))?;
    Ok(names.into_iter().map(|name| name.functor).collect())
}

pub(super) fn indicated(m: &Machine, indicator: Cell) -> Result<Functor> {
    match m.heap.unpack(indicator, Atom::SLASH) {
        Some([name, arity]) => named(m, name, arity),
        None if m.heap.is_variable(indicator) => Err(Throw::instantiation_error()),
        None => Err(Throw::type_error("predicate_indicator", indicator)),
    }
}

pub(super) fn named(m: &Machine, name: Cell, arity: Cell) -> Result<Functor> {
    match (m.heap.view(name), m.heap.view(arity)) {
        (View::Variable(_), _) | (_, View::Variable(_)) => Err(Throw::instantiation_error()),
        (View::Atom(name), View::Number(Number::Integer(count @ 0..)))
            if count <= Functor::MAX_ARITY as i64 =>
        {
            Ok(Functor::new(name, count as usize))
        }
        (View::Atom(_), View::Number(Number::Integer(..0))) => {
            Err(Throw::domain_error("not_less_than_zero", arity))
        }
        (View::Atom(_), View::Number(Number::Integer(_) | Number::Big(_))) => {
            Err(Throw::representation_error("max_arity"))
        }
        (View::Atom(_), _) => Err(Throw::type_error("integer", arity)),
        _ => Err(Throw::type_error("atom", name)),
    }
}
