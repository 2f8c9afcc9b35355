//! The head of a `=>` rule, which must match a goal without binding any of its variables.

use foldhash::HashSet;

use crate::atom::Functor;
use crate::term::{Cell, Heap};

/// A goal that binds nothing but the new variables that it introduces.
pub enum Check {
    Identical([Cell; 2]),
    /// The first is bound, and unifies with the second, whose arguments are new variables.
    Shaped([Cell; 2]),
}

/// Splits `head` into a head of distinct variables, and the checks that make a goal an instance of
/// the original. `head` must be a tree of moderate size.
pub fn generalise(heap: &mut Heap, head: Cell) -> (Cell, Vec<Check>) {
    let (mut seen, mut checks, mut pending) = (HashSet::default(), Vec::new(), Vec::new());
    // One layer of the pattern. An argument stays only if it is a variable's first occurrence.
    let mut outermost = |heap: &mut Heap, pattern: Cell, pending: &mut Vec<[Cell; 2]>| {
        let functor = heap.functor(pattern).unwrap_or(Functor::LIST);
        let mut arguments = heap.arguments(pattern).to_vec();
        for argument in arguments.iter_mut().rev() {
            let part = heap.deref(*argument);
            if !(part.is_variable() && seen.insert(part)) {
                *argument = heap.new_variable();
                pending.push([*argument, part]);
            }
        }
        heap.new_compound(functor.name, &arguments)
    };
    let general = outermost(heap, head, &mut pending);
    while let Some([subject, pattern]) = pending.pop() {
        checks.push(if pattern.is_compound() {
            Check::Shaped([subject, outermost(heap, pattern, &mut pending)])
        } else {
            Check::Identical([subject, pattern])
        });
    }
    (general, checks)
}
