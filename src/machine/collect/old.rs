//! The old generation: the bottom of the heap, which has survived a collection.
//!
//! A young collection takes the old cells to be live, so it neither marks nor moves them. It only
//! reads them once, in order, to find those that point to young cells. That is some twenty times
//! quicker than marking, and spares the running program a write barrier. Choice points keep their
//! heap tops, so backtracking frees old cells as it does young ones.

use crate::term::{Cell, Heap};

/// The *fence* is a float with these bits, put on the heap just after the old generation. If
/// backtracking frees old cells, the fence goes with them, which is how that is noticed. It is a
/// NaN that no arithmetic produces.
const FENCE: u64 = 0x7FF4_01D6_E4E7_A710;

/// How many cells were old after the last collection. Backtracking may have freed some since, so
/// read it through [`Self::intact`].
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
        // Both tests are nearly always false, so their branches are well predicted.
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
        // If the scan has overshot, what looked like the fence was a word inside a big integer or a
        // string. Then no cell counts as old.
        if position > old.len() {
            return Remembered::default();
        }
        Remembered {
            old_cells: old.len(),
            positions,
        }
    }
}
