//! Walks over whole terms, and the cycle check that makes every walk end.

use std::hash::Hash;
use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::{Cell, Heap};

/// Most terms have no more arguments than this in all, and a walk over those is quickest by plain
/// recursion. One that turns out to be longer starts again, with a work list and a [`CycleCheck`].
pub(super) const SMALL: usize = 256;

/// Stops a walk from going round a cycle, or through shared subterms exponentially often.
///
/// Remembering what has been visited is slow, and needless for a tree. A tree has no more arguments
/// than the heap has cells, so the cycle check starts to remember only after that many.
pub(super) struct CycleCheck<K> {
    allowance: usize,
    spent: usize,
    visited: Option<HashSet<K>>,
}

impl<K: Hash + Eq> CycleCheck<K> {
    #[inline]
    pub(super) fn new(heap: &Heap) -> Self {
        Self {
            allowance: heap.top(),
            spent: 0,
            visited: None,
        }
    }

    /// Whether the walk should go on into the `arity` arguments of `node`.
    #[inline]
    pub(super) fn admits(&mut self, node: K, arity: usize) -> bool {
        self.spent += arity;
        self.spent <= self.allowance || self.is_new(node)
    }

    #[cold]
    fn is_new(&mut self, node: K) -> bool {
        self.visited.get_or_insert_default().insert(node)
    }

    pub(super) fn spent(&self) -> usize {
        self.spent
    }
}

impl Heap {
    /// Notes work that takes time but makes no inference.
    #[inline]
    pub fn spend(&self, cells: usize) {
        self.effort.set(self.effort.get().wrapping_add(cells));
    }

    /// Shows `visit` the variables from left to right, some perhaps more than once.
    fn each_variable(
        &self,
        term: Cell,
        mut visit: impl FnMut(Cell) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut cycles = CycleCheck::new(self);
        let mut pending = Vec::new();
        let mut next = Some(term);
        while let Some(term) = next {
            let term = self.deref(term);
            let arguments = self.arguments(term);
            if term.is_variable() && visit(term).is_break() {
                break;
            }
            if !arguments.is_empty() && cycles.admits(term, arguments.len()) {
                pending.extend(
                    arguments
                        .iter()
                        .rev()
                        .filter(|argument| !argument.is_immediate()),
                );
            }
            next = pending.pop();
        }
        self.spend(cycles.spent());
        if next.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// The unbound variables, each once, in order of first appearance.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        let mut seen = HashSet::default();
        let mut variables = Vec::new();
        let _ = self.each_variable(term, |variable| {
            if seen.insert(variable) {
                variables.push(variable);
            }
            ControlFlow::Continue(())
        });
        variables
    }

    pub fn is_ground(&self, term: Cell) -> bool {
        self.each_variable(term, |_| ControlFlow::Break(()))
            .is_continue()
    }

    /// Whether an unbound variable, which the caller has dereferenced, occurs in the term.
    pub fn occurs(&self, variable: Cell, term: Cell) -> bool {
        let stop_at_it = |found| {
            if found == variable {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        self.each_variable(term, stop_at_it).is_break()
    }

    /// How many arguments the term has when written out as a tree, unless that is over `limit`.
    pub fn tree_size(&self, term: Cell, limit: usize) -> Option<usize> {
        let mut size = 0;
        let mut pending = Vec::new();
        let mut next = Some(term);
        while let Some(term) = next {
            let arguments = self.arguments(term);
            size += arguments.len();
            if size > limit {
                break;
            }
            pending.extend(
                arguments
                    .iter()
                    .rev()
                    .filter(|&&argument| self.deref(argument).is_compound()),
            );
            next = pending.pop();
        }
        self.spend(size);
        (size <= limit).then_some(size)
    }

    pub fn is_acyclic(&self, term: Cell) -> bool {
        if self.tree_size(term, self.top()).is_some() {
            return true;
        }
        // Depth first. A compound term maps to whether the walk is still inside it.
        let mut inside = HashMap::default();
        let mut path = vec![(self.deref(term), self.argument_positions(term))];
        inside.insert(self.deref(term), true);
        while let Some((parent, positions)) = path.last_mut() {
            let Some(position) = positions.next() else {
                inside.insert(*parent, false);
                path.pop();
                continue;
            };
            let child = self.deref(self.cells[position]);
            match inside.get(&child) {
                Some(true) => return false,
                None if child.is_compound() => {
                    inside.insert(child, true);
                    path.push((child, self.argument_positions(child)));
                }
                _ => {}
            }
        }
        true
    }
}
