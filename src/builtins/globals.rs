//! Changing terms in place, and global variables.

use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine, Next, Transfer};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("setarg", Access::Pure, &Det(setarg)),
    Builtin::public("nb_setarg", Access::Pure, &Transfer(nb_setarg)),
    Builtin::public("b_setval", Access::Pure, &Transfer(b_setval)),
    Builtin::public("nb_setval", Access::Pure, &Transfer(nb_setval)),
    Builtin::public("b_getval", Access::Pure, &Det(getval)),
    Builtin::public("nb_getval", Access::Pure, &Det(getval)),
    Builtin::public("nb_current", Access::Pure, &Transfer(nb_current)),
    Builtin::internal("global_value", Access::Pure, &Det(global_value)),
    Builtin::internal("global_names", Access::Pure, &Det(global_names)),
    Builtin::internal("link_argument", Access::Pure, &Transfer(link_argument)),
    Builtin::internal("link_global", Access::Pure, &Transfer(link_global)),
];

/// `setarg(+Index, +Term, ?Value)`: backtracking undoes it.
fn setarg(m: &mut Machine, [index, term, value]: [Cell; 3]) -> Result<bool> {
    Ok(argument_position(m, index, term)?
        .map(|position| m.heap.assign(position, value))
        .is_some())
}

/// `nb_setarg(+Index, +Term, ?Value)`: stores a copy, and backtracking does not undo it.
fn nb_setarg(m: &mut Machine, [index, term, value]: [Cell; 3]) -> Result<Next> {
    Ok(argument_position(m, index, term)?
        .map(|position| m.assign_for_good(position, value))
        .is_some()
        .into())
}

/// `link_argument(+Index, +Term, ?Value)`: `nb_setarg/3` without the copy.
fn link_argument(m: &mut Machine, [index, term, value]: [Cell; 3]) -> Result<Next> {
    Ok(argument_position(m, index, term)?
        .map(|position| m.link_for_good(position, value))
        .is_some()
        .into())
}

/// `link_global(+Name, +Values)`: `Values` is `[Value]`, or `[]` for none.
fn link_global(m: &mut Machine, [name, values]: [Cell; 2]) -> Result<Next> {
    m.link_global_for_good(global_name(name)?, values);
    Ok(Next::Return)
}

fn argument_position(m: &Machine, index: Cell, term: Cell) -> Result<Option<usize>> {
    if index.is_variable() || term.is_variable() {
        return Err(Throw::instantiation_error());
    }
    if !m.heap.is_integer(index) {
        return Err(Throw::type_error("integer", index));
    }
    if !term.is_compound() {
        return Err(Throw::type_error("compound", term));
    }
    let index = index
        .as_small()
        .and_then(|index| usize::try_from(index - 1).ok());
    Ok(index.and_then(|index| m.heap.argument_positions(term).nth(index)))
}

fn b_setval(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<Next> {
    m.set_global(global_name(name)?, value);
    Ok(Next::Return)
}

fn nb_setval(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<Next> {
    m.set_global_for_good(global_name(name)?, value);
    Ok(Next::Return)
}

/// `b_getval(+Name, ?Value)` and `nb_getval(+Name, ?Value)`.
fn getval(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<bool> {
    let current = m
        .global(global_name(name)?)
        .ok_or_else(|| Throw::existence_error("variable", name))?;
    m.unify(value, current)
}

/// `nb_current(?Name, ?Value)`.
fn nb_current(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<Next> {
    if name.is_variable() {
        return Ok(m.hand_over("any_global", &[name, value]));
    }
    global_value(m, [name, value]).map(Next::from)
}

fn global_names(m: &mut Machine, [names]: [Cell; 1]) -> Result<bool> {
    m.unify_list(names, m.global_names().map(Cell::from).collect())
}

/// `global_value(+Name, ?Value)`: fails where `nb_getval/2` would throw.
fn global_value(m: &mut Machine, [name, value]: [Cell; 2]) -> Result<bool> {
    Ok(m.global(global_name(name)?)
        .is_some_and(|current| m.heap.unify(value, current)))
}

fn global_name(name: Cell) -> Result<Atom> {
    name.as_atom().ok_or_else(|| {
        if name.is_variable() {
            Throw::instantiation_error()
        } else {
            Throw::type_error("atom", name)
        }
    })
}
