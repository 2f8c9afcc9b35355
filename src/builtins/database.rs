//! Reading and changing the program (ISO 8.8 and 8.9), and declarations about its predicates.

use crate::atom::{Atom, Functor};
use crate::code::PredicateId;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine, Next, Purpose, Transfer};
use crate::program::End;
use crate::term::{Cell, Number, Tag, View};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("asserta", Access::Pure, &Det(asserta)).is("iso, meta(clause)"),
    Builtin::public("assertz", Access::Pure, &Det(assertz)).is("iso, meta(clause)"),
    Builtin::public("assert", Access::Pure, &Det(assertz)).is("meta(clause)"),
    Builtin::public("clause", Access::Pure, &Transfer(clause)).is("iso, meta(:, ?)"),
    Builtin::public("retract", Access::Pure, &Transfer(retract)).is("iso, meta(:)"),
    Builtin::public("retractall", Access::Pure, &Det(retractall)).is("iso, meta(:)"),
    Builtin::public("abolish", Access::Pure, &Det(abolish)).is("iso, meta(:)"),
    Builtin::public("dynamic", Access::Pure, &Det(dynamic)).is("declaration, meta(:)"),
    Builtin::public("discontiguous", Access::Pure, &Det(discontiguous)).is("declaration, meta(:)"),
    Builtin::public("multifile", Access::Pure, &Det(multifile)).is("declaration, meta(:)"),
    Builtin::internal("any_clause", Access::Pure, &Transfer(any_clause)),
    Builtin::internal(
        "matching_predicates",
        Access::Pure,
        &Det(matching_predicates),
    ),
    Builtin::internal(
        "predicate_properties",
        Access::Pure,
        &Det(predicate_properties),
    ),
];

/// `asserta(+Clause)`. ISO 8.9.1.
fn asserta(m: &mut Machine, [clause]: [Cell; 1]) -> Result<bool> {
    m.assert(clause, End::Front).map(|()| true)
}

/// `assertz(+Clause)`. ISO 8.9.2.
fn assertz(m: &mut Machine, [clause]: [Cell; 1]) -> Result<bool> {
    m.assert(clause, End::Back).map(|()| true)
}

/// `clause(+Head, ?Body)`. ISO 8.8.1.
fn clause(m: &mut Machine, [head, body]: [Cell; 2]) -> Result<Next> {
    let functor = m.callable_functor(head)?;
    let slot = dynamic_predicate(m, functor, "access", "private_procedure")?;
    if !body.is_variable() && m.heap.functor(body).is_none() {
        return Err(Throw::type_error("callable", body));
    }
    Ok(search(m, slot, head, body, Purpose::Inspect))
}

/// `any_clause(+Head, ?Body)`: as `clause/2`, but for the program's static predicates too.
fn any_clause(m: &mut Machine, [head, body]: [Cell; 2]) -> Result<Next> {
    let slot = m.user_predicate(m.callable_functor(head)?);
    let slot = slot.filter(|&slot| !m.program[slot].is_foreign());
    Ok(search(m, slot, head, body, Purpose::Inspect))
}

/// `retract(+Clause)`. ISO 8.9.3.
fn retract(m: &mut Machine, [clause]: [Cell; 1]) -> Result<Next> {
    let [head, body] = m
        .heap
        .unpack(clause, Atom::NECK)
        .unwrap_or([clause, Cell::TRUE]);
    let slot = dynamic_predicate(m, m.callable_functor(head)?, "modify", "static_procedure")?;
    Ok(search(m, slot, head, body, Purpose::Retract))
}

fn search(
    m: &mut Machine,
    slot: Option<PredicateId>,
    head: Cell,
    body: Cell,
    purpose: Purpose,
) -> Next {
    let Some(slot) = slot else {
        return Next::Backtrack;
    };
    for (argument, &cell) in m
        .arguments
        .iter_mut()
        .zip(m.heap.arguments(head).iter().chain([&body]))
    {
        *argument = cell;
    }
    m.search(slot, purpose)
}

/// `retractall(+Head)`: also declares an unknown predicate dynamic. ISO 8.9.5.
fn retractall(m: &mut Machine, [head]: [Cell; 1]) -> Result<bool> {
    let slot = m.declare_dynamic(m.callable_functor(head)?)?;
    m.erase_all(slot, head).map(|()| true)
}

/// `abolish(+Name/Arity)`. ISO 8.9.4.
fn abolish(m: &mut Machine, [indicator]: [Cell; 1]) -> Result<bool> {
    if let Some(slot) =
        dynamic_predicate(m, indicated(m, indicator)?, "modify", "static_procedure")?
    {
        m.abolish(slot);
    }
    Ok(true)
}

/// `None` if the program has no such predicate but could have. A static one is a permission error.
#[inline]
fn dynamic_predicate(
    m: &Machine,
    functor: Functor,
    action: &'static str,
    kind: &'static str,
) -> Result<Option<PredicateId>> {
    match m.user_predicate(functor) {
        Some(slot) if m.program[slot].dynamic => Ok(Some(slot)),
        None if !m.is_iso(functor) => Ok(None),
        _ => Err(Throw::permission_error(action, kind, functor)),
    }
}

fn dynamic(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<bool> {
    for functor in all_indicated(m, indicators)? {
        m.declare_dynamic(functor)?;
    }
    Ok(true)
}

fn discontiguous(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<bool> {
    for functor in all_indicated(m, indicators)? {
        let slot = m.declare(functor)?;
        m.program[slot].discontiguous = true;
    }
    Ok(true)
}

fn multifile(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<bool> {
    for functor in all_indicated(m, indicators)? {
        let slot = m.declare(functor)?;
        m.program[slot].multifile = true;
    }
    Ok(true)
}

/// The predicates in a declaration: one indicator, or a list or a sequence of them.
pub fn all_indicated(m: &Machine, indicators: Cell) -> Result<Vec<Functor>> {
    const NON_TERMINAL: Atom = Atom::known("//");
    const QUALIFIED: Atom = Atom::known(":");
    if m.heap.tree_size(indicators, m.heap.top()).is_none() {
        return Err(Throw::type_error("predicate_indicator", indicators));
    }
    let (mut functors, mut pending) = (Vec::new(), vec![indicators]);
    while let Some(term) = pending.pop() {
        if let Some([first, rest]) = m
            .heap
            .unpack(term, Atom::DOT)
            .or(m.heap.unpack(term, Atom::COMMA))
        {
            pending.extend([rest, first]);
        } else if let Some([_module, inner]) = m.heap.unpack(term, QUALIFIED) {
            pending.push(inner);
        } else if let Some([name, arity]) = m.heap.unpack(term, NON_TERMINAL) {
            let functor = named(m, name, arity)?;
            functors.push(Functor::new(
                functor.name,
                (functor.arity() + 2).min(Functor::MAX_ARITY),
            ));
        } else if m.heap.deref(term) != Cell::NIL {
            functors.push(indicated(m, term)?);
        }
    }
    Ok(functors)
}

fn indicated(m: &Machine, indicator: Cell) -> Result<Functor> {
    match m.heap.unpack(indicator, Atom::SLASH) {
        Some([name, arity]) => named(m, name, arity),
        None if m.heap.is_variable(indicator) => Err(Throw::instantiation_error()),
        None => Err(Throw::type_error("predicate_indicator", indicator)),
    }
}

fn named(m: &Machine, name: Cell, arity: Cell) -> Result<Functor> {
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

/// `matching_predicates(?Name/Arity, -Indicators)`: the program's predicates that fit. ISO 8.8.2.
fn matching_predicates(m: &mut Machine, [pattern, indicators]: [Cell; 2]) -> Result<bool> {
    let parts = m
        .heap
        .unpack(pattern, Atom::SLASH)
        .or(pattern.is_variable().then_some([pattern; 2]));
    let Some([name, arity]) = parts
        .map(|parts| parts.map(|part| m.heap.deref(part)))
        .filter(|[name, arity]| {
            matches!(name.tag(), Tag::Reference | Tag::Atom)
                && (arity.is_variable() || arity.as_small().is_some_and(|arity| arity >= 0))
        })
    else {
        return Err(Throw::type_error("predicate_indicator", pattern));
    };
    let fits = |pattern: Cell, value: Cell| pattern.is_variable() || pattern == value;
    let found: Vec<Functor> = match named(m, name, arity) {
        Ok(functor) => m
            .user_predicate(functor)
            .map(|_| functor)
            .into_iter()
            .collect(),
        Err(_) => (m.program.user_predicates().map(|(functor, _)| functor))
            .filter(|functor| {
                fits(name, functor.name.into()) && fits(arity, Cell::count(functor.arity()))
            })
            .collect(),
    };
    let found: Vec<Cell> = found
        .into_iter()
        .map(|functor| m.heap.new_indicator(functor))
        .collect();
    let found = m.heap.new_list(found);
    m.unify(indicators, found)
}

/// `predicate_properties(+Head, -Properties)`: none if there is no such predicate.
fn predicate_properties(m: &mut Machine, [head, properties]: [Cell; 2]) -> Result<bool> {
    let functor = m.callable_functor(head)?;
    let own = m.user_predicate(functor).map(|slot| &m.program[slot]);
    let is_built_in = own.is_none() && m.library().provides(m.text(functor.name), functor.arity());
    let flags = [
        ("defined", is_built_in || own.is_some()),
        ("built_in", is_built_in),
        ("foreign", own.is_some_and(|own| own.is_foreign())),
        ("static", is_built_in || own.is_some_and(|own| !own.dynamic)),
        ("dynamic", own.is_some_and(|own| own.dynamic)),
        ("discontiguous", own.is_some_and(|own| own.discontiguous)),
        ("multifile", own.is_some_and(|own| own.multifile)),
    ];
    let count = own
        .filter(|own| !own.is_foreign())
        .and_then(|own| own.clauses())
        .map(|clauses| Cell::count(clauses.len()));
    let mut found: Vec<Cell> = flags
        .iter()
        .filter(|flag| flag.1)
        .map(|flag| m.atom(flag.0))
        .collect();
    found.extend(count.map(|count| {
        m.heap
            .new_compound(m.atoms.intern("number_of_clauses"), &[count])
    }));
    let found = m.heap.new_list(found);
    m.unify(properties, found)
}
