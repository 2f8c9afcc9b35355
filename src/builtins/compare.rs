//! Unification (ISO 8.2) and comparison of terms (ISO 8.4).

use std::cmp::Ordering;

use foldhash::HashSet;

use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine, Next, Transfer};
use crate::term::{Cell, Heap};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("=", Pure, &Det(unify)).is("iso"),
    Builtin::public("\\=", Pure, &Transfer(not_unifiable)).is("iso"),
    Builtin::public(
        "unify_with_occurs_check",
        Pure,
        &Det(unify_with_occurs_check),
    )
    .is("iso"),
    Builtin::public("subsumes_term", Pure, &Transfer(subsumes_term)).is("iso"),
    Builtin::public("==", Pure, &Det(identical::<true>)).is("iso, enquiry"),
    Builtin::public("\\==", Pure, &Det(identical::<false>)).is("iso"),
    Builtin::public("=@=", Pure, &Det(variant::<true>)),
    Builtin::public("\\=@=", Pure, &Det(variant::<false>)),
    Builtin::public("@<", Pure, &Det(|m, terms| Ok(order(m, terms).is_lt()))).is("iso"),
    Builtin::public("@>", Pure, &Det(|m, terms| Ok(order(m, terms).is_gt()))).is("iso"),
    Builtin::public("@=<", Pure, &Det(|m, terms| Ok(order(m, terms).is_le()))).is("iso"),
    Builtin::public("@>=", Pure, &Det(|m, terms| Ok(order(m, terms).is_ge()))).is("iso"),
    Builtin::public("compare", Pure, &Det(compare)).is("iso"),
];

/// `?Left = ?Right`. ISO 8.2.1.
fn unify(m: &mut Machine, [left, right]: [Cell; 2]) -> Result<bool> {
    m.unify(left, right)
}

/// `@Left \= @Right`. ISO 8.2.3.
fn not_unifiable(m: &mut Machine, [left, right]: [Cell; 2]) -> Result<Next> {
    const WITH_WAKING: Functor = Functor::known("unification_fails", 2);
    Ok(match m.heap.would_unify(left, right) {
        Some(unifies) if !m.checks_occurs() => (!unifies).into(),
        _ => m.library_call(WITH_WAKING),
    })
}

/// `unify_with_occurs_check(?Left, ?Right)`. ISO 8.2.2.
fn unify_with_occurs_check(m: &mut Machine, [left, right]: [Cell; 2]) -> Result<bool> {
    m.unify_finitely(left, right)
}

/// `subsumes_term(@General, @Specific)`. ISO 8.2.4.
fn subsumes_term(m: &mut Machine, [general, specific]: [Cell; 2]) -> Result<Next> {
    const WITH_WAKING: Functor = Functor::known("subsumes_with_waking", 2);
    let holds = subsumes(&mut m.heap, general, specific);
    // A goal that waits for one of the general term's variables may still object.
    let is_attributed = |variable| m.heap.is_attributed(variable);
    if holds
        && m.heap.may_have_attributes
        && m.heap.variables(general).into_iter().any(is_attributed)
    {
        return Ok(m.library_call(WITH_WAKING));
    }
    Ok(holds.into())
}

/// Whether the two unify and leave the variables of `specific` unbound and distinct.
fn subsumes(heap: &mut Heap, general: Cell, specific: Cell) -> bool {
    let variables = heap.variables(specific);
    heap.tentatively(|heap| {
        let mut seen = HashSet::default();
        heap.unify(general, specific)
            && (variables.iter().map(|&variable| heap.deref(variable)))
                .all(|value| value.is_variable() && seen.insert(value))
    })
}

/// `@Left == @Right` and its negation. ISO 8.4.1.
fn identical<const WANTED: bool>(m: &mut Machine, [left, right]: [Cell; 2]) -> Result<bool> {
    Ok(m.heap.identical(left, right) == WANTED)
}

/// `@Left =@= @Right` and its negation. ISO 7.1.6.1 defines variants.
fn variant<const WANTED: bool>(m: &mut Machine, [left, right]: [Cell; 2]) -> Result<bool> {
    // The copy shares no variable with the other side.
    let right = m.heap.store(right);
    let right = m.heap.load(&right);
    let alike = subsumes(&mut m.heap, left, right) && subsumes(&mut m.heap, right, left);
    Ok(alike == WANTED)
}

fn order(m: &Machine, [left, right]: [Cell; 2]) -> Ordering {
    m.heap.compare(&m.atoms, left, right)
}

/// `compare(?Order, @Left, @Right)`. ISO 8.4.2.
fn compare(m: &mut Machine, [result, left, right]: [Cell; 3]) -> Result<bool> {
    let given = m.optional(result, Machine::expect_atom)?;
    if !matches!(given, None | Some(Atom::LESS | Atom::EQUAL | Atom::GREATER)) {
        return Err(Throw::domain_error("order", result));
    }
    let symbol = match order(m, [left, right]) {
        Ordering::Less => Atom::LESS,
        Ordering::Equal => Atom::EQUAL,
        Ordering::Greater => Atom::GREATER,
    };
    m.unify(result, symbol.into())
}
