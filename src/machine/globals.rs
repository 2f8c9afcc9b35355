//! Global variables, and assignments that outlast backtracking.
//!
//! During a query each global variable is a cell on the heap, so reading one copies nothing.
//! Between queries the heap is empty, and their values are stored.

use std::ops::Range;

use super::Machine;
use super::stack::ChoiceRef;
use crate::atom::Atom;
use crate::collections::IndexMap;
use crate::term::{Cell, Heap, Stored, TrailMark};

#[derive(Default)]
pub(super) struct Globals {
    /// Each variable's heap cell, which holds `[Value]`, or `[]` while it has no value.
    places: IndexMap<Atom, Cell>,
    suspended: Vec<(Atom, Stored)>,
    /// Unused heap cells that are older than every choice point. A value that is put there outlasts
    /// backtracking, without a visit to each choice point.
    reserve: Range<usize>,
}

impl Globals {
    /// Copies the variables for a clone. If the host has leaked a query, their values are still on
    /// `heap`, and are stored from there.
    pub(super) fn fork(&self, heap: &Heap) -> Self {
        let mut suspended = self.suspended.clone();
        if !self.places.is_empty() {
            let mut copy = Heap::default();
            copy.cells.extend_from_slice(&heap.cells);
            suspended.extend(
                self.places
                    .iter()
                    .map(|(&name, &place)| (name, copy.store_with_attributes(place))),
            );
        }
        Self {
            suspended,
            ..Self::default()
        }
    }

    /// Between queries, all the variables.
    pub(super) fn idle(&mut self) -> &mut Vec<(Atom, Stored)> {
        &mut self.suspended
    }

    /// The variables' cells, for the collector. Nothing refers to the reserve, so the collection
    /// will free it, and it is forgotten here.
    pub(super) fn roots(&mut self) -> impl Iterator<Item = &mut Cell> {
        self.reserve = 0..0;
        self.places.values_mut()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = Atom> {
        self.places.keys().copied()
    }
}

impl Machine {
    pub fn global(&self, name: Atom) -> Option<Cell> {
        self.heap
            .split_list(*self.globals.places.get(&name)?)
            .map(|(value, _)| value)
    }

    /// Between queries: `[Value]`, or `[]` if it has none.
    pub fn idle_global(&self, name: Atom) -> Option<&Stored> {
        let mut all = self.globals.suspended.iter();
        all.find_map(|(other, value)| (*other == name).then_some(value))
    }

    /// `b_setval/2`. Only for a [`Transfer`](super::Transfer) builtin.
    pub fn set_global(&mut self, name: Atom, value: Cell) {
        let (place, value) = (self.global_place(name), self.heap.new_list([value]));
        self.heap.assign(place.position(), value);
    }

    /// `nb_setval/2`. Only for a [`Transfer`](super::Transfer) builtin.
    pub fn set_global_for_good(&mut self, name: Atom, value: Cell) {
        let (place, value) = (self.global_place(name), self.heap.new_list([value]));
        self.assign_for_good(place.position(), value);
    }

    /// `nb_linkval/2` with `[Value]`, and `nb_delete/1` with `[]`. Only for a
    /// [`Transfer`](super::Transfer) builtin.
    pub fn link_global_for_good(&mut self, name: Atom, values: Cell) {
        let place = self.global_place(name);
        self.link_for_good(place.position(), values);
    }

    /// The variables that have a value.
    pub fn global_names(&self) -> impl Iterator<Item = Atom> {
        (self.globals.names()).filter(|&name| self.global(name).is_some())
    }

    fn global_place(&mut self, name: Atom) -> Cell {
        self.globals.places.get(&name).copied().unwrap_or_else(|| {
            if self.globals.reserve.is_empty() {
                self.make_reserve();
            }
            let place = Cell::reference(self.globals.reserve.start);
            self.globals.reserve.start += 1;
            self.globals.places.insert(name, place);
            place
        })
    }

    /// Overwrites a cell with a copy of `value`, as `nb_setarg/3` does. Only for a [`Transfer`](super::Transfer)
    /// builtin, because it changes choice points.
    pub fn assign_for_good(&mut self, position: usize, value: Cell) {
        /// Visiting fewer choice points than this is no trouble.
        const MANY: usize = 64;
        let mut value = self.heap.deref(value);
        if !value.is_immediate() {
            let stored = self.heap.store_with_attributes(value);
            let size = stored.cells().len();
            if size <= self.globals.reserve.len() {
                value = self.heap.load_at(&stored, self.globals.reserve.start);
                self.globals.reserve.start += size;
            } else {
                value = self.heap.load(&stored);
                if self.protect_heap_from(position) >= MANY {
                    self.make_reserve();
                }
            }
        }
        self.heap.cells[position] = value;
    }

    /// Makes a new reserve. That visits every choice point, so it gets two cells for each, which
    /// keeps the cost per cell constant.
    fn make_reserve(&mut self) {
        let start = self.heap.top();
        let end = start + 1 + 2 * self.protect_heap_from(0);
        self.heap.cells.fill_to(end, Cell::NIL);
        self.protect_heap_from(0);
        self.globals.reserve = start..end;
    }

    /// Like [`Self::assign_for_good`], with `value` itself, which has been dereferenced.
    pub fn link_for_good(&mut self, position: usize, value: Cell) {
        if !value.is_immediate() {
            self.protect_heap_from(position);
        }
        self.heap.cells[position] = value;
    }

    /// Raises the heap top of the choice points that are newer than the cell at `position`, so that
    /// backtracking keeps the cell's new value. Returns how many there are.
    fn protect_heap_from(&mut self, position: usize) -> usize {
        let mut count = 0;
        let top = Cell::reference(self.heap.top());
        let mut level = self.stack.choice;
        while level != ChoiceRef::NONE && self.stack.heap_top(level).position() >= position {
            self.stack.set_heap_top(level, top);
            level = self.stack.previous(level);
            count += 1;
        }
        self.cut_to(self.stack.choice);
        count
    }

    pub(super) fn wake_globals(&mut self) {
        for (name, stored) in std::mem::take(&mut self.globals.suspended) {
            let value = self.heap.load(&stored);
            self.globals.places.insert(name, self.heap.new_place(value));
        }
    }

    pub(super) fn suspend_globals(&mut self) {
        self.globals.reserve = 0..0;
        if !self.globals.places.is_empty() {
            self.heap.undo_to(TrailMark::default());
            let suspended = self
                .globals
                .places
                .drain(..)
                .map(|(name, place)| (name, self.heap.store_with_attributes(place)));
            self.globals.suspended.extend(suspended);
        }
    }
}
