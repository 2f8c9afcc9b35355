//! Copying answers to the heap, many at a time.
//!
//! The driver goes through a list of answers in machine code, which is several times quicker than coming
//! back to Rust for each. Batches are small, so that a caller who wants one answer does not pay for all.

use std::ops::Range;

use super::rows::Rows;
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
        let start = heap.top();
        heap.cells.push(Cell::pointer(Tag::List, start + 1));
        Self {
            holder: Functor::new(HOLDER, width),
            start,
            tail: start,
            limit: start + size,
        }
    }

    /// Adds the wanted ones among these rows, until the batch is full. Returns the number of the first
    /// row that it has not come to.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        heap: &mut Heap,
        rows: &Rows,
        numbers: Range<usize>,
        is_wanted: impl Fn(usize) -> bool,
    ) -> usize {
        let mut number = numbers.start;
        while number < numbers.end && heap.top() < self.limit {
            if is_wanted(number) {
                self.push(heap, rows.get(number), rows.has_raw_words());
            }
            number += 1;
        }
        number
    }

    /// Writes a list cell, and then the answer's cells. So its tail can point to the next list cell
    /// before there is one.
    #[inline(always)]
    fn push(&mut self, heap: &mut Heap, row: &[Cell], has_raw_words: bool) {
        let link = heap.top();
        let next = |size| Cell::pointer(Tag::List, link + size);
        self.tail = link + 1;
        let (cells, start) = match (row, self.holder.arity()) {
            ([], _) => return heap.cells.extend_from_slice(&[HOLDER.into(), next(2)]),
            (&[value], _) => {
                return (heap.cells).extend_from_slice(&[value.relocated(link), next(2)]);
            }
            // The row's first cell becomes the head. No other cell points to it.
            (&[value, ref cells @ ..], 1) => {
                let list = [value.relocated(link + 1), next(2 + cells.len())];
                heap.cells.extend_from_slice(&list);
                (cells, link + 1)
            }
            _ => {
                let holder = Cell::pointer(Tag::Structure, link + 2);
                let cells = [holder, next(3 + row.len()), Cell::functor(self.holder)];
                heap.cells.extend_from_slice(&cells);
                (row, link + 3)
            }
        };
        if has_raw_words {
            heap.load_part(cells, start);
        } else {
            (heap.cells).extend_with(cells, |cell, _| cell.relocated(start));
        }
    }

    /// The list, ending in `tail`.
    #[inline]
    pub fn finish(self, heap: &mut Heap, tail: Cell) -> Cell {
        heap.spend(heap.top() - self.start);
        heap.cells[self.tail] = tail;
        heap.cells[self.start]
    }
}
