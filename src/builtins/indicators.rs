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

/// What `as` says about the items of a declaration.
#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    pub is_incremental: bool,
    pub is_dynamic: bool,
}

/// The items of a declaration in which `Items as Options` may occur.
pub(super) fn items_with_options(m: &Machine, items: Stripped) -> Result<Vec<(Stripped, Options)>> {
    const AS: Atom = Atom::known("as");
    const KIND: &str = "predicate_indicator";
    let mut found = Vec::new();
    for item in declared_items(m, items, KIND)? {
        let (mut inner, mut chosen) = (item, Options::default());
        while let Some([items, options]) = m.heap.unpack(inner.term, AS) {
            for option in declared_items(m, inner.part(options), "table_option")? {
                m.callable_functor(option.term)?;
                match m.heap.atom(option.term).map_or("", |name| m.text(name)) {
                    "incremental" => chosen.is_incremental = true,
                    "dynamic" => chosen.is_dynamic = true,
                    // In SWI-Prolog these choose how tables are kept, and change no answer.
                    "variant" | "subsumptive" | "shared" | "private" | "opaque" => {}
                    // These are about threads and saved states, of which there are none.
                    "local" | "volatile" => {}
                    _ => return Err(Throw::domain_error("table_option", option.term)),
                }
            }
            inner = m.strip_further(inner.part(items));
        }
        if inner.term == item.term {
            found.push((item, chosen));
        } else {
            found.extend(
                declared_items(m, inner, KIND)?
                    .into_iter()
                    .map(|it| (it, chosen)),
            );
        }
    }
    Ok(found)
}

/// The predicates that a declaration names, with `Name/Arity` or `Name//Arity`.
pub fn all_named(m: &Machine, indicators: Stripped) -> Result<Vec<Name>> {
    let name_of =
        |(item, _): (Stripped, Options)| Ok(Name::new(named_by(m, item.term)?, item.space));
    items_with_options(m, indicators)?
        .into_iter()
        .map(name_of)
        .collect()
}

/// Obeys `as incremental` in a declaration whose predicates have been declared.
pub fn declare_incremental(m: &mut Machine, indicators: Stripped) -> Result<()> {
    for (item, options) in items_with_options(m, indicators)? {
        if options.is_incremental {
            let name = m.predicate_to_declare(Name::new(named_by(m, item.term)?, item.space));
            let slot = m.declare(name)?;
            m.declare_incremental(slot);
        }
    }
    Ok(())
}

/// `Name/Arity`, or `Name//Arity` for a grammar rule.
pub(super) fn named_by(m: &Machine, indicator: Cell) -> Result<Functor> {
    const NON_TERMINAL: Atom = Atom::known("//");
    let Some([name, arity]) = m.heap.unpack(indicator, NON_TERMINAL) else {
        return indicated(m, indicator);
    };
    let written = named(m, name, arity)?;
    Ok(Functor::new(
        written.name,
        (written.arity() + 2).min(Functor::MAX_ARITY),
    ))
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
