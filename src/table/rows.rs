//! Sequences and sets of [rows](super::variant), packed into one vector.

use hashbrown::HashTable;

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
}

impl Rows {
    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[Cell] {
        if self.ends.is_empty() {
            return &self.cells[index * self.stride..][..self.stride];
        }
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.cells[start..self.ends[index]]
    }

    #[inline]
    pub fn push(&mut self, row: &[Cell]) {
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
#[derive(Default)]
pub struct RowSet {
    pub rows: Rows,
    /// The numbers of the rows, once there are more than a few.
    index: HashTable<usize>,
}

impl RowSet {
    const FEW: usize = 8;

    /// The row's number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, row: &[Cell]) -> (usize, bool) {
        let count = self.rows.len();
        let is_it = |&number: &usize| self.rows.get(number) == row;
        if count < Self::FEW {
            if let Some(number) = (0..count).find(is_it) {
                return (number, false);
            }
        } else {
            let hash = hash(row);
            if let Some(&number) = self.index.find(hash, is_it) {
                return (number, false);
            }
            self.index_row(hash, count);
        }
        self.rows.push(row);
        if count + 1 == Self::FEW {
            self.rebuild_index();
        }
        (count, true)
    }

    #[inline]
    fn index_row(&mut self, hash: u64, number: usize) {
        if self.index.len() == self.index.capacity() {
            self.rebuild_index();
        }
        let rehash = |_: &usize| unreachable!("the index has room");
        self.index.insert_unique(hash, number, rehash);
    }

    /// Doubles its room. Left to grow by itself, it would visit the rows in no order, and miss the cache.
    #[cold]
    fn rebuild_index(&mut self) {
        drop(std::mem::take(&mut self.index));
        self.index = HashTable::with_capacity(2 * self.rows.len());
        for number in 0..self.rows.len() {
            self.index_row(hash(self.rows.get(number)), number);
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        // On average, a hash table is about half full.
        self.rows.bytes() + 2 * self.index.len() * size_of::<usize>()
    }
}
