//! Clause references: terms that stand for one clause, as `assertz/2` and `clause/3` give them.
//!
//! A reference is `'$clause'(Module:Name/Arity, Rank)`. No two clauses ever have the same rank, so a
//! reference that outlives its clause finds nothing. A program can make one up, so the predicate is
//! looked up by its name and checked just as `clause/2` and `retract/1` do.

use super::database::{changeable, readable, search};
use super::indicators::indicated;
use crate::atom::Atom;
use crate::code::PredicateId;
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine, Next, Purpose, Transfer};
use crate::program::{End, Name};
use crate::term::Cell;

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("asserta", Pure, &Det(|m, terms| assert(m, terms, End::Front))).is("meta(clause, ?)"),
    Builtin::public("assertz", Pure, &Det(|m, terms| assert(m, terms, End::Back))).is("meta(clause, ?)"),
    Builtin::public("assert", Pure, &Det(|m, terms| assert(m, terms, End::Back))).is("meta(clause, ?)"),
    Builtin::internal("ranked_clause", Pure, &Transfer(ranked_clause)),
    Builtin::internal("clause_reference", Pure, &Det(clause_reference)),
    Builtin::internal("referenced_clause", Pure, &Det(referenced_clause)),
    Builtin::internal("erase_clause", Pure, &Det(erase_clause)),
];

const CLAUSE: Atom = Atom::known("$clause");

fn new_reference(m: &mut Machine, slot: PredicateId, rank: Cell) -> Cell {
    let (functor, space) = m.program.name(slot);
    let parts = [space.module().into(), m.heap.new_indicator(functor)];
    let predicate = m.heap.new_compound(Atom::COLON, &parts);
    m.heap.new_compound(CLAUSE, &[predicate, rank])
}

/// The predicate and the rank.
fn expect_reference(m: &mut Machine, term: Cell) -> Result<(Name, i64)> {
    let parts = m.heap.unpack(term, CLAUSE);
    let [predicate, rank] = parts.ok_or_else(|| m.wrong_type("db_reference", term))?;
    let rank = m.heap.deref(rank).as_small();
    let rank = rank.ok_or_else(|| m.wrong_type("db_reference", term))?;
    let predicate = m.strip_module(predicate);
    let functor = indicated(m, predicate.term)?;
    Ok((Name::new(functor, predicate.space), rank))
}

/// `assertz(+Clause, -Reference)` and `asserta/2`.
fn assert(m: &mut Machine, [clause, reference]: [Cell; 2], end: End) -> Result<bool> {
    if !reference.is_variable() {
        return Err(Throw::uninstantiation_error(reference));
    }
    let slot = m.assert(clause, end)?;
    let rank = m.heap.new_integer(m.program.newest_rank(end));
    let made = new_reference(m, slot, rank);
    m.unify(reference, made)
}

/// `ranked_clause(+Head, ranked(?Body, -Rank))`: as `clause/2`, with each clause's rank.
fn ranked_clause(m: &mut Machine, [head, ranked]: [Cell; 2]) -> Result<Next> {
    let head = m.strip_module(head);
    let name = Name::new(m.callable_functor(head.term)?, head.space);
    let slot = readable(m, name)?;
    Ok(search(m, slot, head.term, ranked, Purpose::Locate))
}

/// `clause_reference(+Head, +Rank, -Reference)`.
fn clause_reference(m: &mut Machine, [head, rank, reference]: [Cell; 3]) -> Result<bool> {
    let head = m.strip_module(head);
    let name = Name::new(m.callable_functor(head.term)?, head.space);
    let Some(slot) = m.visible_predicate(name) else {
        return Ok(false);
    };
    let made = new_reference(m, slot, rank);
    m.unify(reference, made)
}

/// `referenced_clause(+Reference, ?Head, ?Body)`: fails if the clause has been erased.
fn referenced_clause(m: &mut Machine, [reference, head, body]: [Cell; 3]) -> Result<bool> {
    let (name, rank) = expect_reference(m, reference)?;
    let clauses = readable(m, name)?.and_then(|slot| m.program[slot].clauses());
    let Some(clause) = clauses.and_then(|it| Some(it.get(it.position_of(rank)?).clone())) else {
        return Ok(false);
    };
    let (own_head, own_body) = clause.load(&mut m.heap);
    Ok(m.unify(head, own_head)? && m.unify(body, own_body)?)
}

/// `erase_clause(+Reference)`: fails if the clause has been erased already.
fn erase_clause(m: &mut Machine, [reference]: [Cell; 1]) -> Result<bool> {
    let (name, rank) = expect_reference(m, reference)?;
    Ok(changeable(m, name)?.is_some_and(|slot| m.erase_ranked(slot, rank)))
}
