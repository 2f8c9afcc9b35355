//! The trail: the changes that backtracking must undo.
//!
//! Every changed cell below the heap's boundary has an entry here. Younger ones need none, because
//! backtracking discards the part of the heap they live in. A binding is one entry, the variable
//! itself. An assignment is two: the old content, then the position with the tag
//! [`Heap::ASSIGNMENT`].

use super::{Cell, Heap, Tag};

/// A height of the trail, in bytes. The collector moves the ones that choice points hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct TrailMark(usize);

impl TrailMark {
    #[inline]
    pub fn after(cells: usize) -> Self {
        Self(cells * size_of::<Cell>())
    }

    #[inline]
    pub fn cells(self) -> usize {
        self.0 / size_of::<Cell>()
    }

    /// As a choice point holds it.
    #[inline]
    pub fn word(self) -> Cell {
        Cell::from_bits(self.0 as u64)
    }

    #[inline]
    pub fn from_word(word: Cell) -> Self {
        Self(word.bits() as usize)
    }
}

/// A state of the heap and the trail that can be restored. It is valid only until the next collection.
#[derive(Clone, Copy)]
pub struct Mark {
    trail: TrailMark,
    boundary: Cell,
}

impl Heap {
    pub const ASSIGNMENT: Tag = Tag::Integer;
    /// A boundary above every cell, so that every change is trailed.
    pub const TRAIL_EVERYTHING: Cell = Cell::from_bits(!Cell::TAG_MASK);

    /// Binds an unbound variable, which the caller has dereferenced. If it has attributes, their
    /// goals are queued.
    #[inline(always)]
    pub fn bind(&mut self, variable: Cell, value: Cell) {
        let cell = self.cells.at_byte_mut(variable.bits() as usize);
        if *cell != variable {
            return self.bind_attributed(variable, value);
        }
        *cell = value;
        if variable.bits() < self.boundary.bits() {
            self.trail.push(variable);
        }
    }

    /// Overwrites a cell until backtracking, as `setarg/3` does.
    #[inline]
    pub fn assign(&mut self, position: usize, value: Cell) {
        let offset = Cell::reference(position).bits();
        let old = std::mem::replace(self.cells.at_byte_mut(offset as usize), value);
        if offset < self.boundary.bits() {
            self.trail
                .extend_from_slice(&[old, Cell::pointer(Self::ASSIGNMENT, position)]);
        }
    }

    /// Like [`Self::assign`], for a value that is often the old one. It takes no branch on that, which
    /// the processor would seldom foresee.
    #[inline(always)]
    pub fn reassign(&mut self, position: usize, value: Cell) {
        let offset = Cell::reference(position).bits();
        let old = std::mem::replace(self.cells.at_byte_mut(offset as usize), value);
        let is_needed = (old != value) & (offset < self.boundary.bits());
        (self.trail).extend_if(is_needed, [old, Cell::pointer(Self::ASSIGNMENT, position)]);
    }

    #[inline]
    pub fn trail_top(&self) -> TrailMark {
        TrailMark::after(self.trail.len())
    }

    /// Undoes the changes made since the trail was that high.
    #[inline]
    pub fn undo_to(&mut self, mark: TrailMark) {
        while self.trail_top() > mark
            && let Some(entry) = self.trail.pop()
        {
            let old = if entry.tag() == Self::ASSIGNMENT {
                self.trail.pop()
            } else {
                None
            };
            self.cells[entry.position()] = old.unwrap_or(entry);
        }
    }

    /// Starts trailing every change, until [`Self::undo`] or [`Self::keep`].
    pub fn mark(&mut self) -> Mark {
        let boundary = std::mem::replace(&mut self.boundary, Self::TRAIL_EVERYTHING);
        Mark {
            trail: self.trail_top(),
            boundary,
        }
    }

    pub fn undo(&mut self, mark: Mark) {
        self.undo_to(mark.trail);
        self.keep(mark);
    }

    pub fn keep(&mut self, mark: Mark) {
        self.boundary = mark.boundary;
    }

    /// Runs `action`, then undoes its bindings.
    pub fn tentatively<R>(&mut self, action: impl FnOnce(&mut Self) -> R) -> R {
        let mark = self.mark();
        let result = action(self);
        self.undo(mark);
        result
    }
}
