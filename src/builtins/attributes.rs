//! Attributed variables. The library's `attributes.pl` runs their hooks.

use crate::atom::Atom;
use crate::code::PredicateId;
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine, Next, Transfer};
use crate::term::{Cell, Heap};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("attvar", Pure, &Det(attvar)),
    Builtin::public("put_attr", Pure, &Det(put_attr)).is("defers"),
    Builtin::public("get_attr", Pure, &Det(get_attr)),
    Builtin::public("del_attr", Pure, &Det(del_attr)),
    Builtin::public("get_attrs", Pure, &Det(get_attrs)),
    Builtin::public("del_attrs", Pure, &Det(del_attrs)),
    Builtin::public("term_attvars", Pure, &Det(term_attvars)),
    Builtin::public("copy_term_nat", Pure, &Det(copy_term_nat)),
    Builtin::internal(
        "attribute_chain",
        Pure,
        &Det(|m, [term, chain]| m.unify(chain, m.heap.attributes(term))),
    ),
    Builtin::internal("call_predicate", Pure, &Transfer(call_predicate)),
];

const ATT: Atom = Atom::known("att");
/// The solver trusts what it keeps under this name, so a program can neither give it nor get at it.
const SOLVER: Atom = Atom::known("clpfd");

/// As [`attributes`], with an atom in place of the solver's state.
fn shown_attributes(heap: &Heap, variable: Cell) -> impl Iterator<Item = (Cell, Cell)> {
    const HIDDEN: Atom = Atom::known("$fd");
    attributes(heap, variable).map(|(module, value)| match module.as_atom() {
        Some(SOLVER) => (module, HIDDEN.into()),
        _ => (module, value),
    })
}

/// Each `Module` and `Value` of a variable's attributes.
fn attributes(heap: &Heap, variable: Cell) -> impl Iterator<Item = (Cell, Cell)> {
    let first = heap.unpack(heap.attributes(variable), ATT);
    std::iter::successors(first, |&[_, _, more]| heap.unpack(more, ATT))
        .map(|[module, value, _]| (heap.deref(module), value))
}

/// A variable that is left with no attribute becomes a plain one again.
fn replace_attributes(heap: &mut Heap, variable: Cell, all: &[(Cell, Cell)]) {
    if !all.is_empty() {
        let link =
            |more, &(module, value): &(Cell, Cell)| heap.new_compound(ATT, &[module, value, more]);
        let chain = all.iter().rev().fold(Cell::NIL, link);
        heap.set_attributes(variable, chain);
    } else if heap.is_attributed(variable) {
        let plain = heap.new_variable();
        heap.bind_quietly(variable, plain);
    }
}

/// `attvar(@Term)`.
fn attvar(m: &mut Machine, [term]: [Cell; 1]) -> Result<bool> {
    Ok(m.heap.is_attributed(term))
}

/// `put_attr(-Variable, +Module, ?Value)`.
fn put_attr(m: &mut Machine, [variable, module, value]: [Cell; 3]) -> Result<bool> {
    if !variable.is_variable() {
        return Err(Throw::uninstantiation_error(variable));
    }
    if m.expect_atom(module)? == SOLVER {
        return Err(Throw::permission_error("modify", "attribute", module));
    }
    // Nobody can tell when `dif/2` is woken, so long as it is before the clause succeeds.
    if !m.program.constraints.wakes_effects && m.text(m.expect_atom(module)?) != "dif" {
        m.expect_woken_effects();
    }
    let mut all = Vec::from_iter(attributes(&m.heap, variable));
    match all.iter_mut().find(|(other, _)| *other == module) {
        Some(attribute) => attribute.1 = value,
        None => all.push((module, value)),
    }
    replace_attributes(&mut m.heap, variable, &all);
    Ok(true)
}

/// `get_attr(@Term, +Module, ?Value)`.
fn get_attr(m: &mut Machine, [term, module, value]: [Cell; 3]) -> Result<bool> {
    m.expect_atom(module)?;
    let found = shown_attributes(&m.heap, term).find(|(other, _)| *other == module);
    Ok(found.is_some_and(|(_, found)| m.heap.unify(value, found)))
}

/// `del_attr(@Term, +Module)`.
fn del_attr(m: &mut Machine, [term, module]: [Cell; 2]) -> Result<bool> {
    m.expect_atom(module)?;
    let others = Vec::from_iter(attributes(&m.heap, term).filter(|(other, _)| *other != module));
    replace_attributes(&mut m.heap, term, &others);
    Ok(true)
}

/// `get_attrs(@Term, ?Attributes)`. The chain is a copy, so that `setarg/3` cannot spoil the variable's own.
fn get_attrs(m: &mut Machine, [term, chain]: [Cell; 2]) -> Result<bool> {
    let all = Vec::from_iter(shown_attributes(&m.heap, term));
    let link =
        |more, &(module, value): &(Cell, Cell)| m.heap.new_compound(ATT, &[module, value, more]);
    let copy = all.iter().rev().fold(Cell::NIL, link);
    Ok(!all.is_empty() && m.heap.unify(chain, copy))
}

/// `del_attrs(@Term)`.
fn del_attrs(m: &mut Machine, [term]: [Cell; 1]) -> Result<bool> {
    replace_attributes(&mut m.heap, term, &[]);
    Ok(true)
}

/// `term_attvars(@Term, ?Variables)`: also those that only attributes mention.
fn term_attvars(m: &mut Machine, [term, variables]: [Cell; 2]) -> Result<bool> {
    let found = m.heap.attributed_variables(term);
    let list = m.heap.new_list(found);
    m.unify(variables, list)
}

/// `copy_term_nat(@Term, ?Copy)`.
fn copy_term_nat(m: &mut Machine, [term, copy]: [Cell; 2]) -> Result<bool> {
    let plain = m.heap.store(term);
    let plain = m.heap.load(&plain);
    m.unify(copy, plain)
}

/// `call_predicate(+Number, +Arguments)`: makes the call that waking has put off.
fn call_predicate(m: &mut Machine, [number, mut arguments]: [Cell; 2]) -> Result<Next> {
    let mut index = 0;
    while let Some((argument, rest)) = m.heap.split_list(arguments) {
        m.arguments[index] = argument;
        (index, arguments) = (index + 1, rest);
    }
    Ok(Next::Call(PredicateId(number.position())))
}
