//! Copying answers to the heap, many at a time.
//!
//! The driver goes through a list of answers in machine code, which is several times quicker than coming
//! back to Rust for each. Batches are small, so that a caller who wants one answer does not pay for all.

use super::variant::HOLDER;
use crate::atom::Functor;
use crate::term::{Cell, Heap, Tag};

/// A list of answers that is built on the heap, from the front. An answer with one value is just
/// that value. Any other is a holder: a term with an argument for each value.
pub struct Batch {
    holder: Functor,
    /// The positions of the cell that holds the list, and of its last tail.
    start: usize,
    tail: usize,
    /// The batch is full once the heap's top reaches this position.
    limit: usize,
}

impl Batch {
    /// Sizes, in cells: of the first batch of a call, and of those that follow.
    pub const FIRST: usize = 64;
    pub const LATER: usize = 512;

    /// `width` is the number of values in an answer.
    #[inline]
    pub fn new(heap: &mut Heap, width: usize, size: usize) -> Self {
        let start = heap.new_place(Cell::NIL).position();
        Self {
            holder: Functor::new(HOLDER, width),
            start,
            tail: start,
            limit: start + size,
        }
    }

    #[inline]
    pub fn has_room(&self, heap: &Heap) -> bool {
        heap.top() < self.limit
    }

    #[inline(always)]
    pub fn push(&mut self, heap: &mut Heap, row: &[Cell]) {
        let answer = match (row, self.holder.arity()) {
            (&[value], 1) if value.is_immediate() => value,
            (_, 1) => {
                let start = load_row(heap, row);
                heap.cells[start]
            }
            _ => {
                let holder = heap.begin_compound(self.holder);
                load_row(heap, row);
                holder
            }
        };
        let link = heap.top();
        heap.cells.extend_from_slice(&[answer, Cell::NIL]);
        heap.cells[self.tail] = Cell::pointer(Tag::List, link);
        self.tail = link + 1;
    }

    /// The list, ending in `tail`.
    #[inline]
    pub fn finish(self, heap: &mut Heap, tail: Cell) -> Cell {
        heap.spend(heap.top() - self.start);
        heap.cells[self.tail] = tail;
        heap.cells[self.start]
    }
}

/// As [`Heap::load_image`], but in one pass, which is quicker for the few cells that most rows have.
#[inline(always)]
fn load_row(heap: &mut Heap, row: &[Cell]) -> usize {
    let (start, mut raw_words) = (heap.top(), 0);
    heap.cells.extend_with(row, |&cell, _| {
        if raw_words > 0 {
            raw_words -= 1;
        } else if cell.is_immediate() {
            raw_words = cell.raw_words();
        } else {
            return Cell::from_bits(cell.bits() + Cell::reference(start).bits());
        }
        cell
    });
    start
}
