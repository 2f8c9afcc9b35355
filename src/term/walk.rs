//! Walks over whole terms, and the cycle check that makes every walk end.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::chains::Chains;
use super::{Cell, Heap, Tag};

/// A walk recurses over at most this many arguments, which is quickest and covers most terms. A longer
/// one starts again, with a work list and a [`CycleCheck`].
pub(super) const SMALL: usize = 256;

/// Stops a walk from going round a cycle, or through shared subterms exponentially often.
///
/// Remembering what has been visited is slow, and needless for a tree. A tree has no more arguments
/// than the heap has cells, so the cycle check starts to remember only after that many.
pub(super) struct CycleCheck<V> {
    allowance: usize,
    spent: usize,
    visited: Option<V>,
}

impl<V: Visited> CycleCheck<V> {
    #[inline]
    pub(super) fn new(heap: &Heap) -> Self {
        Self {
            allowance: heap.top(),
            spent: 0,
            visited: None,
        }
    }

    /// Whether the walk should go on into the `size` arguments or words of `node`.
    #[inline]
    pub(super) fn admits(&mut self, node: V::Node, size: usize) -> bool {
        self.spent += size;
        self.spent <= self.allowance || self.is_new(node)
    }

    #[cold]
    fn is_new(&mut self, node: V::Node) -> bool {
        self.visited.get_or_insert_default().visit(node)
    }

    pub(super) fn spent(&self) -> usize {
        self.spent
    }
}

impl CycleCheck<EqualPairs> {
    /// Whether two cells that are not both compound still have to be compared. Two big integers
    /// or strings may have been found equal already, and comparing them again could take long.
    #[inline(always)]
    pub(super) fn admits_leaves(&mut self, heap: &Heap, left: Cell, right: Cell) -> bool {
        left.tag() != Tag::BigInteger
            || right.tag() != Tag::BigInteger
            || self.admits((left, right), heap.raw_words(left).len())
    }
}

/// What a [`CycleCheck`] remembers.
pub(super) trait Visited: Default {
    type Node;

    /// Notes the node, and says whether it is new.
    fn visit(&mut self, node: Self::Node) -> bool;
}

impl Visited for HashSet<Cell> {
    type Node = Cell;

    fn visit(&mut self, term: Cell) -> bool {
        self.insert(term)
    }
}

/// The subterms that a walk over two terms has paired, as a union-find forest (Hopcroft and Karp).
/// The walk ends at the first difference, so until then each pair is taken to be equal. A set of
/// pairs would not do, since there can be as many as the product of the two terms' sizes.
#[derive(Default)]
pub(super) struct EqualPairs {
    parents: HashMap<Cell, Cell>,
}

impl EqualPairs {
    fn root(&mut self, mut term: Cell) -> Cell {
        while let Some(&parent) = self.parents.get(&term) {
            let Some(&grandparent) = self.parents.get(&parent) else {
                return parent;
            };
            self.parents.insert(term, grandparent);
            term = grandparent;
        }
        term
    }
}

impl Visited for EqualPairs {
    type Node = (Cell, Cell);

    fn visit(&mut self, (left, right): (Cell, Cell)) -> bool {
        let (left, right) = (self.root(left), self.root(right));
        if left != right {
            self.parents.insert(left, right);
        }
        left != right
    }
}

impl Heap {
    /// Notes work that takes time but makes no inference.
    #[inline]
    pub fn spend(&self, cells: usize) {
        self.effort.set(self.effort.get().wrapping_add(cells));
    }

    /// Calls `visit` with each variable from left to right, perhaps more than once.
    fn each_variable(
        &self,
        term: Cell,
        mut visit: impl FnMut(Cell) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if let Some(outcome) = self.each_variable_of_small(term, &mut { SMALL }, &mut visit) {
            return outcome;
        }
        let mut cycles = CycleCheck::<HashSet<Cell>>::new(self);
        let mut chains = Chains::default();
        let mut pending = Vec::new();
        let mut next = Some(term);
        while let Some(term) = next {
            let term = chains.deref(self, term);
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

    /// `None` if it takes more than `allowance` arguments.
    fn each_variable_of_small(
        &self,
        term: Cell,
        allowance: &mut usize,
        visit: &mut impl FnMut(Cell) -> ControlFlow<()>,
    ) -> Option<ControlFlow<()>> {
        let term = self.deref(term);
        if term.is_variable() {
            return Some(visit(term));
        }
        let arguments = self.arguments(term);
        *allowance = allowance.checked_sub(arguments.len())?;
        for &argument in arguments.iter().filter(|it| !it.is_immediate()) {
            if self
                .each_variable_of_small(argument, allowance, visit)?
                .is_break()
            {
                return Some(ControlFlow::Break(()));
            }
        }
        Some(ControlFlow::Continue(()))
    }

    /// The unbound variables, each once, in order of first appearance.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        /// So many are quicker to look through than to hash.
        const FEW: usize = 16;
        let (mut variables, mut later) = (Vec::new(), None::<HashSet<Cell>>);
        let _ = self.each_variable(term, |variable| {
            let first = &variables[..variables.len().min(FEW)];
            if !first.contains(&variable)
                && (first.len() < FEW || later.get_or_insert_default().insert(variable))
            {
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
        self.measure_tree(term, limit, |_| 0)
    }

    /// As [`Self::tree_size`], but the words of each big integer and string count too.
    pub fn tree_size_with_numbers(&self, term: Cell, limit: usize) -> Option<usize> {
        self.measure_tree(term, limit, |leaf| match leaf.tag() {
            Tag::BigInteger => self.raw_words(leaf).len(),
            _ => 0,
        })
    }

    /// As [`Self::tree_size_with_numbers`], but a shared subterm counts only once.
    pub fn graph_size(&self, term: Cell) -> usize {
        let (mut seen, mut chains) = (HashSet::default(), Chains::default());
        let (mut size, mut pending) = (0, vec![term]);
        while let Some(term) = pending.pop() {
            let term = chains.deref(self, term);
            if term.is_compound() && seen.insert(term) {
                size += self.arguments(term).len();
                pending.extend(self.arguments(term));
            } else if term.tag() == Tag::BigInteger && seen.insert(term) {
                size += self.raw_words(term).len();
            }
        }
        self.spend(size);
        size
    }

    #[inline]
    fn measure_tree(
        &self,
        term: Cell,
        limit: usize,
        size_of_leaf: impl Fn(Cell) -> usize,
    ) -> Option<usize> {
        let mut size = 0;
        let mut chains = Chains::default();
        let mut pending = Vec::new();
        let mut next = Some(term);
        while let Some(term) = next {
            let arguments = self.arguments(term);
            size += arguments.len();
            if size > limit {
                break;
            }
            for &argument in arguments.iter().rev() {
                match chains.deref(self, argument) {
                    inner if inner.is_compound() => pending.push(inner),
                    leaf => size += size_of_leaf(leaf),
                }
            }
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
        let mut chains = Chains::default();
        let mut path = vec![(self.deref(term), self.argument_positions(term))];
        inside.insert(self.deref(term), true);
        while let Some((parent, positions)) = path.last_mut() {
            let Some(position) = positions.next() else {
                inside.insert(*parent, false);
                path.pop();
                continue;
            };
            let child = chains.deref(self, self.cells[position]);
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
