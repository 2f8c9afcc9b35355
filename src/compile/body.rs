//! Converting a term to a body (ISO 7.6.2), as `call/1` and `assertz/1` must before anything runs.

use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::term::{Cell, Heap};

/// Whether both arguments are goals that a cut can be part of.
#[inline]
pub fn is_control(functor: Functor) -> bool {
    functor.arity() == 2
        && matches!(
            functor.name,
            Atom::COMMA | Atom::SEMICOLON | Atom::ARROW | Atom::SOFT_ARROW
        )
}

/// The term with `call/1` around each variable that stands for a goal. If it has no such variable,
/// the term itself is returned, not a copy.
pub fn to_body(heap: &mut Heap, term: Cell) -> Result<Cell> {
    if has_variable_goal(heap, term)? {
        Ok(wrap_goals(heap, term, Atom::USER))
    } else {
        Ok(term)
    }
}

/// As [`to_body`], for a term that stood after `module:`. Each of its goals is qualified instead.
pub fn to_body_in(heap: &mut Heap, term: Cell, module: Atom) -> Result<Cell> {
    if module == Atom::USER {
        return to_body(heap, term);
    }
    has_variable_goal(heap, term)?;
    Ok(wrap_goals(heap, term, module))
}

pub(super) fn has_variable_goal(heap: &Heap, body: Cell) -> Result<bool> {
    let mut found = false;
    let mut pending = Vec::new();
    let mut next = Some(body);
    // The bound on the loop catches cyclic bodies. A tree has fewer nodes than the heap has cells,
    // and the extra million allows for shared subterms.
    for _ in 0..heap.top() + (1 << 20) {
        let Some(goal) = next else { return Ok(found) };
        match heap.functor(goal) {
            Some(functor) if is_control(functor) => {
                let arguments = heap.arguments(goal);
                pending.push(arguments[1]);
                next = Some(arguments[0]);
                heap.spend(2);
                if pending.len() > heap.top() {
                    break;
                }
                continue;
            }
            Some(_) => {}
            None if heap.is_variable(goal) => found = true,
            None => return Err(Throw::type_error("callable", body)),
        }
        next = pending.pop();
    }
    Err(Throw::representation_error("acyclic_term"))
}

/// Copies the control constructs from the top down, mending each new argument in its place.
fn wrap_goals(heap: &mut Heap, term: Cell, module: Atom) -> Cell {
    let qualified = |heap: &mut Heap, goal| match module {
        Atom::USER => goal,
        _ => heap.new_compound(Atom::COLON, &[module.into(), goal]),
    };
    let root = heap.new_place(term);
    let mut pending = vec![root];
    while let Some(place) = pending.pop() {
        let goal = heap.deref(place);
        heap.cells[place.position()] = match heap.functor(goal) {
            None => {
                let goal = qualified(heap, goal);
                heap.new_compound(Atom::CALL, &[goal])
            }
            Some(functor) if is_control(functor) => {
                let arguments = heap.arguments(goal);
                let copy = heap.new_compound(functor.name, &[arguments[0], arguments[1]]);
                pending.extend(heap.places(copy));
                copy
            }
            Some(_) if goal == Atom::CUT.into() => goal,
            Some(_) => qualified(heap, goal),
        };
    }
    heap.deref(root)
}
