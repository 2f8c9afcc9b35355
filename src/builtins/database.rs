//! Reading and changing the program (ISO 8.8 and 8.9), and declarations about its predicates.

use super::indicators::{all_named, declare_incremental, indicated};
use crate::atom::Atom;
use crate::code::PredicateId;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine, Next, Purpose, Transfer};
use crate::program::{End, Name};
use crate::term::Cell;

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
    Builtin::internal("make_public", Access::Pure, &Det(make_public)),
    Builtin::internal("any_clause", Access::Pure, &Transfer(any_clause)),
    Builtin::internal("placed_clause", Access::Pure, &Transfer(placed_clause)),
];

/// `asserta(+Clause)`. ISO 8.9.1.
fn asserta(m: &mut Machine, [clause]: [Cell; 1]) -> Result<bool> {
    m.assert(clause, End::Front).map(|_| true)
}

/// `assertz(+Clause)`. ISO 8.9.2.
fn assertz(m: &mut Machine, [clause]: [Cell; 1]) -> Result<bool> {
    m.assert(clause, End::Back).map(|_| true)
}

/// `clause(+Head, ?Body)`. ISO 8.8.1.
fn clause(m: &mut Machine, [head, body]: [Cell; 2]) -> Result<Next> {
    let head = m.strip_module(head);
    let name = Name::new(m.callable_functor(head.term)?, head.space);
    let slot = readable(m, name)?;
    if !body.is_variable() && m.heap.functor(body).is_none() {
        return Err(Throw::type_error("callable", body));
    }
    Ok(search(m, slot, head.term, body, Purpose::Inspect))
}

/// `any_clause(+Head, ?Body)`: as `clause/2`, but for the program's static predicates too.
fn any_clause(m: &mut Machine, [head, body]: [Cell; 2]) -> Result<Next> {
    let head = m.strip_module(head);
    let slot = m.visible_predicate(Name::new(m.callable_functor(head.term)?, head.space));
    let slot = slot.filter(|&slot| !m.program[slot].is_foreign());
    Ok(search(m, slot, head.term, body, Purpose::Inspect))
}

/// `placed_clause(+Head, placed(-Body, -Source, -Line))`: as `any_clause/2`, with the number of each
/// clause's source and its line.
fn placed_clause(m: &mut Machine, [head, placed]: [Cell; 2]) -> Result<Next> {
    let head = m.strip_module(head);
    let slot = m.visible_predicate(Name::new(m.callable_functor(head.term)?, head.space));
    Ok(search(m, slot, head.term, placed, Purpose::Locate))
}

/// `retract(+Clause)`. ISO 8.9.3.
fn retract(m: &mut Machine, [clause]: [Cell; 1]) -> Result<Next> {
    let context = m.strip_module(clause);
    let [head, mut body] = m
        .heap
        .unpack(context.term, Atom::NECK)
        .unwrap_or([context.term, Cell::TRUE]);
    let head = m.strip_further(context.part(head));
    let name = m.predicate_to_change(head, m.callable_functor(head.term)?);
    let slot = changeable(m, name)?;
    // A body is stored with its module, if that is not the predicate's.
    let module = m.body_module(context, head, name.space);
    if module != name.space
        && m.heap.deref(body) != Cell::TRUE
        && m.heap
            .functor(body)
            .is_some_and(|body| body.name != Atom::COLON)
    {
        body = m
            .heap
            .new_compound(Atom::COLON, &[module.module().into(), body]);
    }
    Ok(search(m, slot, head.term, body, Purpose::Retract))
}

#[inline(always)]
pub(super) fn search(
    m: &mut Machine,
    slot: Option<PredicateId>,
    head: Cell,
    body: Cell,
    purpose: Purpose,
) -> Next {
    let Some(slot) = slot else {
        return Next::Backtrack;
    };
    let arguments = m.heap.arguments(head);
    for (argument, &cell) in m.arguments.iter_mut().zip(arguments) {
        *argument = m.heap.deref(cell);
    }
    m.arguments[arguments.len()] = body;
    m.search(slot, purpose)
}

/// `retractall(+Head)`: also declares an unknown predicate dynamic. ISO 8.9.5.
fn retractall(m: &mut Machine, [head]: [Cell; 1]) -> Result<bool> {
    let head = m.strip_module(head);
    let name = m.predicate_to_change(head, m.callable_functor(head.term)?);
    let slot = m.declare_dynamic(name)?;
    m.erase_all(slot, head.term).map(|()| true)
}

/// `abolish(+Name/Arity)`. ISO 8.9.4.
fn abolish(m: &mut Machine, [indicator]: [Cell; 1]) -> Result<bool> {
    let indicator = m.strip_module(indicator);
    let name = m.predicate_to_change(indicator, indicated(m, indicator.term)?);
    let slot = changeable(m, name)?;
    slot.inspect(|&slot| m.abolish(slot));
    Ok(true)
}

/// The predicate, if there is one. The program must be allowed to read its clauses.
#[inline(always)]
pub(super) fn readable(m: &mut Machine, name: Name) -> Result<Option<PredicateId>> {
    let slot = m.visible_predicate(name);
    let is_readable =
        |slot: PredicateId| m.program[slot].public || m.is_swi() && !m.program[slot].is_foreign();
    if !slot.is_some_and(is_readable) {
        check_dynamic(m, slot, name, "access", "private_procedure")?;
    }
    Ok(slot)
}

/// The predicate, if there is one. The program must be allowed to remove its clauses.
#[inline(always)]
pub(super) fn changeable(m: &mut Machine, name: Name) -> Result<Option<PredicateId>> {
    m.check_unsealed(name)?;
    let slot = m.own_predicate(name);
    check_dynamic(m, slot, name, "modify", "static_procedure")?;
    Ok(slot)
}

/// The predicate must be dynamic, or one that the program does not have but could.
#[inline(always)]
fn check_dynamic(
    m: &mut Machine,
    slot: Option<PredicateId>,
    name: Name,
    action: &'static str,
    kind: &'static str,
) -> Result<()> {
    match slot {
        Some(slot) if m.program[slot].dynamic => Ok(()),
        Some(slot) => Err(m.protected(action, kind, m.program.full_name(slot))),
        None if m.is_iso(name.functor) => Err(Throw::permission_error(action, kind, name.functor)),
        None => Ok(()),
    }
}

fn declared(m: &Machine, indicators: Cell) -> Result<Vec<Name>> {
    let names = all_named(m, m.strip_module(indicators))?.into_iter();
    Ok(names.map(|name| m.predicate_to_declare(name)).collect())
}

/// `make_public(+Indicators)`. It does not define a predicate, and it never exposes the host's.
fn make_public(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<bool> {
    // Other systems have other forms of this directive, which are ignored.
    for name in declared(m, indicators).unwrap_or_default() {
        m.check_unsealed(name)?;
        let slot = m.program.slot(name.functor, name.space);
        m.program[slot].public = !m.program[slot].is_foreign();
    }
    Ok(true)
}

fn dynamic(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<bool> {
    for name in declared(m, indicators)? {
        m.declare_dynamic(name)?;
    }
    declare_incremental(m, m.strip_module(indicators))?;
    Ok(true)
}

fn discontiguous(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<bool> {
    for name in declared(m, indicators)? {
        let slot = m.declare(name)?;
        m.program[slot].discontiguous = true;
    }
    Ok(true)
}

fn multifile(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<bool> {
    for name in declared(m, indicators)? {
        let slot = m.declare(name)?;
        m.program[slot].multifile = true;
    }
    Ok(true)
}
