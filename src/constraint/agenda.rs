//! The solver's work lists.

use crate::term::Cell;

pub const PRIORITIES: usize = 4;

/// A first-in, first-out queue that is emptied often.
#[derive(Default)]
pub struct Queue<T> {
    /// The elements from `end` on are spare room, so an item can be written before it is known to
    /// be wanted.
    items: Vec<T>,
    next: usize,
    end: usize,
}

impl<T: Copy + Default> Queue<T> {
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.push_if(true, item);
    }

    /// Takes no branch on `is_wanted`, which the processor would seldom foresee.
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, item: T) {
        self.fill(1, |room| {
            room[0] = item;
            is_wanted.into()
        });
    }

    /// Gives `write` room for at least `most` items. It says how many it has written.
    #[inline(always)]
    pub fn fill(&mut self, most: usize, write: impl FnOnce(&mut [T]) -> usize) {
        if self.end + most > self.items.len() {
            self.grow(most);
        }
        self.end += write(&mut self.items[self.end..]);
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        self.items.resize(2 * (self.end + more), T::default());
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        (self.next < self.end).then(|| {
            self.next += 1;
            self.items[self.next - 1]
        })
    }

    /// Has the items that were taken come again.
    #[inline]
    pub fn rewind(&mut self) {
        self.next = 0;
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.next, self.end) = (0, 0);
    }
}

/// The lists are empty between uses of the solver, and kept only to save allocating them.
#[derive(Default)]
pub struct Agenda<Propagator, Var> {
    /// One for each priority, cheapest first. A costly propagator may pass through the first.
    pub queues: [Queue<Propagator>; PRIORITIES],
    /// The variables that this propagation has fixed.
    pub fixed: Queue<Var>,
    /// Bindings that wake other goals, which are made when the solver has finished.
    pub handed_over: Vec<(Cell, Cell)>,
    pub words: Vec<u64>,
    /// Numbers the postings, so that a variable can count how often it has crept during each.
    pub posting: usize,
}

/// The lists are empty between uses, so a clone of an engine does not copy their buffers.
impl<Propagator: Default, Var: Default> Clone for Agenda<Propagator, Var> {
    fn clone(&self) -> Self {
        Self {
            posting: self.posting,
            ..Self::default()
        }
    }
}
