//! Finding a clause's [`Guard`].

use super::goal::{Action, Goal, Simple};
use crate::code::{Guard, Operand};
use crate::term::{Cell, Heap};

/// Only the body's first goal can be a guard. Skipping the clause because of a later goal could
/// hide an error in an earlier one.
pub fn find(heap: &Heap, head: Cell, body: &Goal) -> Option<Guard> {
    let Goal::Simple(Simple {
        action: Action::Compare(comparison),
        arguments,
        ..
    }) = body.conjuncts().first()?
    else {
        return None;
    };
    let operands = [
        operand(heap, head, arguments[0])?,
        operand(heap, head, arguments[1])?,
    ];
    Some(Guard {
        comparison: *comparison,
        operands,
    })
}

fn operand(heap: &Heap, head: Cell, term: Cell) -> Option<Operand> {
    let term = heap.deref(term);
    if term.as_small().is_some() {
        return Some(Operand::Integer(term));
    }
    let position_in = |outer| {
        heap.arguments(outer)
            .iter()
            .position(|&argument| heap.deref(argument) == term)
    };
    let inside = |(argument, &outer)| {
        Some(Operand::Inside {
            argument,
            key: heap.terms().key(outer)?,
            index: position_in(outer)?,
        })
    };
    let direct = position_in(head).map(Operand::Argument);
    let nested = heap.arguments(head).iter().enumerate().find_map(inside);
    // Inputs tend to come before outputs, so the earlier argument is the likelier to be bound.
    let argument = |operand: &Operand| match *operand {
        Operand::Argument(argument) | Operand::Inside { argument, .. } => argument,
        Operand::Integer(_) => 0,
    };
    direct.into_iter().chain(nested).min_by_key(argument)
}
