//! Asking which predicates there are (ISO 8.8.2), and what is known about one.

use super::indicators::named;
use crate::atom::{Atom, Functor};
use crate::catalogue::Role;
use crate::collections::IndexSet;
use crate::error::{Result, Throw};
use crate::machine::Access::Pure;
use crate::machine::{Builtin, Det, Machine, Meaning};
use crate::program::{Name, Space};
use crate::term::{Cell, Tag};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("matching_predicates", Pure, &Det(matching_predicates)),
    Builtin::internal("predicate_properties", Pure, &Det(predicate_properties)),
    Builtin::internal("predicate_home", Pure, &Det(predicate_home)),
    Builtin::internal("bound_by_rules", Pure, &Det(bound_by_rules)),
    Builtin::internal("meta_head", Pure, &Det(meta_head)),
];

/// `matching_predicates(?Pattern, -Plain, -Indicators)`: the program's predicates that fit
/// `Name/Arity` or `Module:Name/Arity`. They have the form of `Plain`, which is the pattern without
/// the module, unless that is unknown.
fn matching_predicates(m: &mut Machine, [pattern, plain, indicators]: [Cell; 3]) -> Result<bool> {
    let stripped = m.strip_module(pattern);
    let in_any_module = (m.heap.unpack(stripped.term, Atom::COLON))
        .and_then(|[module, indicator]| m.heap.is_variable(module).then_some(indicator));
    let indicator = m.heap.deref(in_any_module.unwrap_or(stripped.term));
    let parts = m.heap.unpack(indicator, Atom::SLASH);
    let Some([name, arity]) = (parts.or(indicator.is_variable().then_some([indicator; 2])))
        .map(|parts| parts.map(|part| m.heap.deref(part)))
        .filter(|[name, arity]| {
            matches!(name.tag(), Tag::Reference | Tag::Atom)
                && (arity.is_variable() || arity.as_small().is_some_and(|arity| arity >= 0))
        })
    else {
        return Err(Throw::type_error("predicate_indicator", stripped.term));
    };
    let space = in_any_module.is_none().then_some(stripped.space);
    let mut found = Vec::new();
    for name in fitting(m, space, name, arity) {
        let indicator = m.heap.new_indicator(name.functor);
        let qualified = [name.space.module().into(), indicator];
        found.push(match space {
            Some(_) => indicator,
            None => m.heap.new_compound(Atom::COLON, &qualified),
        });
    }
    Ok(m.unify(plain, stripped.term)? && m.unify_list(indicators, found)?)
}

/// A module's list has its own predicates and its imports. One that it inherits must be asked for by name.
fn fitting(m: &Machine, space: Option<Space>, name: Cell, arity: Cell) -> IndexSet<Name> {
    let is_visible = |name: &Name| m.visible_predicate(*name).is_some();
    if let (Some(space), Ok(functor)) = (space, named(m, name, arity)) {
        return [Name::new(functor, space)]
            .into_iter()
            .filter(is_visible)
            .collect();
    }
    let fits = |pattern: Cell, value: Cell| pattern.is_variable() || pattern == value;
    let sees_all = !name.is_variable() || space == Some(Space::User) && !m.is_swi();
    let candidate = |slot| {
        let (functor, home) = m.program.name(slot);
        let predicate = &m.program[slot];
        let is_candidate = home.is_module()
            && (space.is_some() || !m.program.modules.is_concealed(home))
            && (predicate.clauses().is_some() || predicate.import.is_some())
            && (sees_all || space.is_none_or(|space| space == home))
            && fits(name, functor.name.into())
            && fits(arity, Cell::count(functor.arity()));
        is_candidate.then(|| Name::new(functor, space.unwrap_or(home)))
    };
    m.program
        .slots()
        .filter_map(candidate)
        .filter(is_visible)
        .collect()
}

fn name_of(m: &Machine, head: Cell) -> Result<Name> {
    let head = m.strip_module(head);
    Ok(Name::new(m.callable_functor(head.term)?, head.space))
}

/// `predicate_properties(+Head, -Properties)`: none if there is no such predicate.
fn predicate_properties(m: &mut Machine, [head, properties]: [Cell; 2]) -> Result<bool> {
    let name = name_of(m, head)?;
    let meaning = m.meaning(name);
    let slot = m.visible_predicate(name);
    let own = slot.map(|slot| &m.program[slot]);
    let home = slot.map(|slot| m.program.name(slot).1);
    let module = home.and_then(|home| m.program.modules.get(home));
    let is_exported = module
        .zip(slot)
        .is_some_and(|(module, slot)| module.exports.contains(&slot));
    let flags = [
        ("defined", meaning.is_some()),
        ("built_in", meaning.is_some() && own.is_none()),
        ("foreign", own.is_some_and(|own| own.is_foreign())),
        (
            "static",
            meaning.is_some() && own.is_none_or(|own| !own.dynamic),
        ),
        ("dynamic", own.is_some_and(|own| own.dynamic)),
        ("discontiguous", own.is_some_and(|own| own.discontiguous)),
        ("multifile", own.is_some_and(|own| own.multifile)),
        ("transparent", own.is_some_and(|own| own.transparent)),
        ("tabled", own.is_some_and(|own| own.is_tabled)),
        ("incremental", own.is_some_and(|own| own.is_incremental)),
        (
            "ssu",
            slot.is_some_and(|slot| m.has_single_sided_rules(slot)),
        ),
        ("exported", is_exported),
    ];
    let clauses = own
        .filter(|own| !own.is_foreign())
        .and_then(|own| own.clauses());
    let count = clauses.map(|clauses| Cell::count(clauses.len()));
    let other_module = home
        .map(|home| m.program.modules.public(home))
        .filter(|&home| home != name.space);
    let values = [
        ("number_of_clauses", count),
        (
            "imported_from",
            other_module.map(|home| home.module().into()),
        ),
    ];
    let set = flags.into_iter().filter(|flag| flag.1);
    let mut found = Vec::from_iter(set.map(|flag| m.atom(flag.0)));
    for (property, value) in values {
        found.extend(value.map(|value| m.heap.new_compound(m.atoms.intern(property), &[value])));
    }
    m.unify_list(properties, found)
}

/// `predicate_home(+Head, -Module, -Plain)`: the program's predicate that `Head` means is defined in
/// `Module`, with the head `Plain`. That has another name if the predicate was renamed on import.
fn predicate_home(m: &mut Machine, [head, module, plain]: [Cell; 3]) -> Result<bool> {
    let name = name_of(m, head)?;
    let Some(slot) = m.visible_predicate(name) else {
        return Ok(false);
    };
    let (functor, home) = m.program.name(slot);
    let home = if m.program.modules.is_concealed(home) {
        name.space
    } else {
        home
    };
    let arguments = m.heap.arguments(m.strip_module(head).term).to_vec();
    let renamed = m.heap.new_compound(functor.name, &arguments);
    Ok(m.unify(module, home.module().into())? && m.unify(plain, renamed)?)
}

/// `bound_by_rules(+Head)`: an assignment's rules bind the clauses of the program's predicate.
fn bound_by_rules(m: &mut Machine, [head]: [Cell; 1]) -> Result<bool> {
    let slot = m.visible_predicate(name_of(m, head)?);
    let first = slot.and_then(|slot| m.program[slot].clauses()?.iter().next());
    Ok(first.is_some_and(|clause| m.policy.binds(clause.source)))
}

/// `meta_head(+Head, -Declaration)`: as `meta_predicate/1` was given it, or as the catalogue has it.
fn meta_head(m: &mut Machine, [head, declaration]: [Cell; 2]) -> Result<bool> {
    let name = name_of(m, head)?;
    let slot = match m.meaning(name) {
        Some(Meaning::Library { functor, .. }) => {
            let found = library_meta_head(m, functor);
            return found.map_or(Ok(false), |found| m.unify(declaration, found));
        }
        Some(Meaning::Program(slot)) => Some(slot),
        // The declaration comes before the clauses.
        None => m.program.find(name.functor, name.space),
    };
    let Some(meta) = slot.and_then(|slot| m.program[slot].meta.clone()) else {
        return Ok(false);
    };
    let found = m.heap.load(&meta.head);
    m.unify(declaration, found)
}

fn library_meta_head(m: &mut Machine, functor: Functor) -> Option<Cell> {
    let properties = m.properties(functor);
    let mut specifiers = vec![m.atom("?"); functor.arity()];
    let sensitive = properties.module_sensitive();
    for &index in &sensitive {
        specifiers[index] = Atom::COLON.into();
    }
    for (index, role) in properties.roles() {
        specifiers[index] = match role {
            Role::Goal(extra) => Cell::count(extra),
            Role::Quantified => m.atom("^"),
            Role::Grammar => m.atom("//"),
            Role::Goals(_) | Role::Clause => continue,
        };
    }
    (!sensitive.is_empty()).then(|| m.heap.new_compound(functor.name, &specifiers))
}
