//! The old generation: the bottom of the heap, which has survived a collection.
//!
//! A young collection takes the old cells to be live, so it neither marks nor moves them. It only
//! reads them once, in order, to find those that point to young cells. That is some twenty times
//! quicker than marking, and spares the running program a write barrier. Choice points keep their
//! heap tops, so backtracking frees old cells as it does young ones.

use crate::term::{Cell, Heap};

/// The bits of a float that ends the old generation. It is a NaN, which no arithmetic gives.
const FENCE: u64 = 0x7FF4_01D6_E4E7_A710;

/// How many cells are old. It is a claim that [`Self::intact`] checks.
#[derive(Clone, Copy, Default)]
pub struct Old(usize);

/// An old generation, and its cells that point to young ones.
#[derive(Default)]
pub(super) struct Remembered {
    pub(super) old_cells: usize,
    pub(super) positions: Vec<usize>,
}

impl Old {
    /// Makes all of the heap old.
    pub(super) fn promote(heap: &mut Heap) -> Self {
        heap.new_float(f64::from_bits(FENCE));
        Self(heap.top())
    }

    /// The number of old cells, or zero if backtracking has gone below their end.
    pub fn intact(self, heap: &Heap) -> usize {
        match heap.cells.get(..self.0) {
            Some([.., last]) if last.bits() == FENCE => self.0,
            _ => 0,
        }
    }

    pub(super) fn scan(self, heap: &Heap) -> Remembered {
        let old = &heap.cells[..self.intact(heap)];
        let first_young = Cell::reference(old.len()).bits();
        let young_bytes = Cell::reference(heap.top()).bits() - first_young;
        let (mut position, mut positions) = (0, Vec::new());
        // Both tests seldom hold, so the processor foresees them.
        while let Some(&cell) = old.get(position) {
            if cell.bits().wrapping_sub(first_young) < young_bytes && !cell.is_immediate() {
                positions.push(position);
            }
            if cell.raw_words() > 0 {
                std::hint::cold_path();
                position += cell.raw_words();
            }
            position += 1;
        }
        // The fence's bits can also turn up in the middle of a big integer or a string.
        if position > old.len() {
            return Remembered::default();
        }
        Remembered {
            old_cells: old.len(),
            positions,
        }
    }
}
