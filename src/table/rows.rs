//! Sequences and sets of [rows](super::variant), packed into one vector.

use super::variant::hash;
use crate::atom::Atom;
use crate::term::{Cell, atoms_in};

#[derive(Default)]
pub struct Rows {
    cells: Vec<Cell>,
    count: usize,
    /// The length of every row, for as long as `ends` is empty.
    stride: usize,
    /// Where each row ends. Most tables have rows of one length, and do without.
    ends: Vec<usize>,
    has_raw_words: bool,
}

impl Rows {
    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[Cell] {
        if self.ends.is_empty() {
            return &self.cells[index * self.stride..][..self.stride];
        }
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.cells[start..self.ends[index]]
    }

    /// Whether the row with this number equals `row`. It mostly does, so the loop has no early exit,
    /// and can compare several cells at once.
    #[inline(always)]
    fn is(&self, number: usize, row: &[Cell]) -> bool {
        let own = self.get(number);
        let differences = own.iter().zip(row).map(|(a, b)| a.bits() ^ b.bits());
        own.len() == row.len() && differences.fold(0, |all, bits| all | bits) == 0
    }

    /// Whether any row has a float, a big integer or a string. Other rows are quicker to copy.
    #[inline(always)]
    pub fn has_raw_words(&self) -> bool {
        self.has_raw_words
    }

    #[inline]
    pub fn push(&mut self, row: &[Cell]) {
        self.has_raw_words |= row.iter().any(|cell| cell.raw_words() > 0);
        if self.count == 0 {
            self.stride = row.len();
            // Most tables never get a second answer.
            self.cells.reserve_exact(row.len());
        } else if self.ends.is_empty() && row.len() != self.stride {
            self.ends
                .extend((1..=self.count).map(|rows| rows * self.stride));
        }
        self.cells.extend_from_slice(row);
        if !self.ends.is_empty() {
            self.ends.push(self.cells.len());
        }
        self.count += 1;
    }

    pub fn shrink_to_fit(&mut self) {
        self.cells.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + size_of_val(&self.ends[..])
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        atoms_in(&self.cells)
    }
}

/// Rows without repeats, in the order of their arrival.
///
/// The index is probed linearly, and each slot has both a row's number and a part of its hash. So a
/// search misses the cache once, where a library's table, which keeps the two apart, misses it twice.
#[derive(Default)]
pub struct RowSet {
    pub rows: Rows,
    /// Empty while there are few rows. Its length is a power of two, and a free slot is zero.
    index: Vec<u64>,
}

impl RowSet {
    const FEW: usize = 8;
    /// The bits of a slot that hold the row's number plus one.
    const NUMBER: u64 = (1 << 40) - 1;

    /// The row's number, and whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, row: &[Cell]) -> (usize, bool) {
        let count = self.rows.len();
        if count < Self::FEW {
            if let Some(number) = (0..count).find(|&number| self.rows.is(number, row)) {
                return (number, false);
            }
        } else {
            if 4 * count >= 3 * self.index.len() {
                self.rebuild_index();
            }
            let hash = hash(row);
            match self.probe(hash, |number| self.rows.is(number, row)) {
                Ok(number) => return (number, false),
                Err(free) => self.index[free] = Self::slot(hash, count),
            }
        }
        self.rows.push(row);
        (count, true)
    }

    #[inline(always)]
    fn slot(hash: u64, number: usize) -> u64 {
        hash & !Self::NUMBER | (number as u64 + 1)
    }

    /// The number of the row that is wanted, or else the position of the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> Result<usize, usize> {
        let mask = self.index.len() - 1;
        let mut position = hash as usize & mask;
        loop {
            let slot = self.index[position];
            let Some(number) = (slot & Self::NUMBER).checked_sub(1) else {
                return Err(position);
            };
            if slot ^ hash <= Self::NUMBER && is_wanted(number as usize) {
                return Ok(number as usize);
            }
            position = (position + 1) & mask;
        }
    }

    #[cold]
    fn rebuild_index(&mut self) {
        drop(std::mem::take(&mut self.index));
        self.index = vec![0; (2 * self.rows.len() + 1).next_power_of_two()];
        for number in 0..self.rows.len() {
            let hash = hash(self.rows.get(number));
            if let Err(free) = self.probe(hash, |_| false) {
                self.index[free] = Self::slot(hash, number);
            }
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.rows.bytes() + size_of_val(&self.index[..])
    }
}
