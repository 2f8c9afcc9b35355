//! The answers that each `findall/3` in progress has found so far.
//!
//! Its goal always runs to exhaustion or throws, so the newest bag is always the one to add to.

use super::{ChoiceRef, Machine};
use crate::error::Result;
use crate::term::{Bag, Cell};

impl Machine {
    pub fn open_bag(&mut self) {
        self.bags.push((self.stack.choice, Bag::default()));
    }

    #[inline]
    pub fn add_to_bag(&mut self, term: Cell) -> Result<()> {
        let Some((_, bag)) = self.bags.last_mut() else {
            return Ok(());
        };
        let before = bag.bytes();
        self.heap.add_to_bag(bag, term);
        let old_total = self.memory.in_bags;
        self.memory.in_bags += bag.bytes() - before;
        // Adding up the memory in use is slow, so it is done only when the bags cross a multiple of 64
        // KiB.
        if old_total >> 16 == self.memory.in_bags >> 16 {
            Ok(())
        } else {
            self.reserve(0)
        }
    }

    /// The newest bag's terms, as a list that ends in `tail`.
    pub fn close_bag(&mut self, tail: Cell) -> Result<Cell> {
        let (_, bag) = self.bags.pop().unwrap_or_default();
        self.memory.in_bags -= bag.bytes();
        self.reserve_heap(bag.bytes() / size_of::<Cell>())?;
        Ok(self.heap.load_bag(&bag, tail))
    }

    /// Drops the bags that were opened when `level`, or something newer, was the newest choice point.
    pub(super) fn drop_bags(&mut self, level: ChoiceRef) {
        while let Some((_, bag)) = self.bags.pop_if(|(opened, _)| *opened >= level) {
            self.memory.in_bags -= bag.bytes();
        }
    }
}
