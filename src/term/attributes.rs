//! Attributed variables, and the queue of those that have been bound.
//!
//! Such a variable has two cells: one that points to itself with the tag `Attributed`, and then its
//! attributes, as `att(Module, Value, More)` or `[]`. Everything else refers to it as to any variable,
//! so only dereferencing, binding, copying and the collector need to know.

use foldhash::HashSet;

use super::{Cell, Heap, Tag, TrailMark};
use crate::atom::Atom;

/// An attributed variable that was bound when the trail had grown to this height.
#[derive(Clone, Copy)]
pub struct Woken {
    variable: Cell,
    trail_top: TrailMark,
}

impl Heap {
    #[inline]
    pub fn is_attributed(&self, term: Cell) -> bool {
        let term = self.deref(term);
        term.is_variable() && self.cells[term.position()] != term
    }

    /// `[]` for anything but an attributed variable.
    #[inline]
    pub fn attributes(&self, term: Cell) -> Cell {
        let term = self.deref(term);
        if self.is_attributed(term) {
            self.cells[term.position() + 1]
        } else {
            Cell::NIL
        }
    }

    /// Those in the term and in their own attributes, each once, depth first.
    pub fn attributed_variables(&self, term: Cell) -> Vec<Cell> {
        let (mut found, mut visited, mut pending) = (Vec::new(), HashSet::default(), vec![term]);
        while let Some(term) = pending.pop() {
            let term = self.deref(term);
            if self.is_attributed(term) && visited.insert(term) {
                found.push(term);
                pending.push(self.attributes(term));
            } else if term.is_compound() && visited.insert(term) {
                pending.extend(self.arguments(term).iter().rev());
            }
        }
        self.spend(visited.len());
        found
    }

    /// Every one on the heap, oldest first, whether or not a term refers to it.
    pub fn all_attributed(&self) -> impl Iterator<Item = Cell> {
        self.spend(self.top());
        let next = |&position: &usize| Some(position + 1 + self.cells.get(position)?.raw_words());
        let positions = std::iter::successors(Some(0), next);
        let is_own = |&at: &usize| self.cells.get(at) == Some(&Cell::pointer(Tag::Attributed, at));
        positions.filter(is_own).map(Cell::reference)
    }

    /// Replaces the attributes of an unbound variable until backtracking. A plain variable is bound to
    /// a new attributed one, which is returned.
    pub fn set_attributes(&mut self, variable: Cell, attributes: Cell) -> Cell {
        let variable = self.deref(variable);
        if self.is_attributed(variable) {
            self.assign(variable.position() + 1, attributes);
            return variable;
        }
        self.may_have_attributes = true;
        let attributed = Cell::reference(self.top());
        self.cells.extend_from_slice(&[
            Cell::pointer(Tag::Attributed, attributed.position()),
            attributes,
        ]);
        self.bind(variable, attributed);
        attributed
    }

    /// Binds an unbound variable, which the caller has dereferenced, and wakes nothing.
    #[inline]
    pub fn bind_quietly(&mut self, variable: Cell, value: Cell) {
        if self.cell_at(variable, 0) == variable {
            return self.bind(variable, value);
        }
        self.forget_undone_bindings();
        self.assign(variable.position(), value);
    }

    #[cold]
    pub(super) fn bind_attributed(&mut self, variable: Cell, value: Cell) {
        let other = self.deref(value);
        if other.is_variable() && !self.is_attributed(other) {
            return self.bind(other, variable);
        }
        // The binding is trailed however young the variable is, since the queue is checked against the trail.
        let mark = self.mark();
        self.bind_quietly(variable, value);
        self.keep(mark);
        self.woken.push(Woken {
            variable,
            trail_top: self.trail_top(),
        });
    }

    /// Backtracking leaves the queue alone, so that other programs pay nothing for it.
    #[inline]
    fn forget_undone_bindings(&mut self) {
        let top = self.trail_top();
        while self.woken.pop_if(|woken| woken.trail_top > top).is_some() {}
    }

    /// Whether [`Self::take_woken`] might find something.
    #[inline]
    pub fn may_have_woken(&self) -> bool {
        !self.woken.is_empty()
    }

    /// Whether the two unify, or `None` if that depends on goals that they would wake.
    pub fn would_unify(&mut self, left: Cell, right: Cell) -> Option<bool> {
        self.tentatively(|heap| {
            let before = heap.trail_top();
            heap.forget_undone_bindings();
            let unified = heap.unify(left, right);
            let wakes = heap
                .woken
                .last()
                .is_some_and(|woken| woken.trail_top > before);
            (!(unified && wakes)).then_some(unified)
        })
    }

    /// Empties the queue. Unless backtracking has undone all of its bindings, returns a list with
    /// `Attributes-Value` for each, in order.
    pub fn take_woken(&mut self) -> Option<Cell> {
        let mut queue = std::mem::take(&mut self.woken);
        let mut list = None;
        for Woken {
            variable,
            trail_top,
        } in queue.drain(..).rev()
        {
            let position = variable.position();
            let entry = [Tag::Attributed, Self::ASSIGNMENT].map(|tag| Cell::pointer(tag, position));
            if self
                .trail
                .get(..trail_top.cells())
                .is_some_and(|trail| trail.ends_with(&entry))
            {
                let pair = self.new_compound(Atom::MINUS, &[self.cells[position + 1], variable]);
                list = Some(self.new_compound(Atom::DOT, &[pair, list.unwrap_or(Cell::NIL)]));
            }
        }
        self.woken = queue;
        list
    }
}
