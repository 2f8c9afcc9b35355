//! A growable array of cells whose layout generated code can rely on.
//!
//! It is a `Vec<Cell>` taken apart: `base` and `capacity` always describe a vector's allocation, and
//! the cells below `top` are initialised. Generated code that moves `top` keeps to that too.

use std::collections::TryReserveError;
use std::mem::{ManuallyDrop, offset_of};
use std::ops::{Deref, DerefMut};
use std::slice;

use super::Cell;

const CELL: usize = size_of::<Cell>();

pub struct Stack {
    base: *mut Cell,
    /// In bytes, which makes it a reference to the next free cell.
    top: usize,
    /// In bytes.
    capacity: usize,
    /// The position and the value of a word that [`Self::plant_canary`] wrote in this allocation.
    canary: Option<(usize, Cell)>,
}

// SAFETY: the stack owns its allocation, as the `Vec` did, and cells are plain numbers.
unsafe impl Send for Stack {}

impl Stack {
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub const BASE_OFFSET: usize = offset_of!(Self, base);
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub const TOP_OFFSET: usize = offset_of!(Self, top);

    pub fn capacity(&self) -> usize {
        self.capacity / CELL
    }

    /// The cell that holds byte number `offset`. It saves the shifts that indexing would need.
    #[inline(always)]
    pub fn at_byte(&self, offset: usize) -> Cell {
        assert!(offset < self.top);
        // SAFETY: the offset, rounded down to a cell, is below the top.
        unsafe { *self.base.byte_add(offset & !(CELL - 1)) }
    }

    /// `N` cells in a row, for the price of one check.
    #[inline(always)]
    pub fn array_at_byte<const N: usize>(&self, offset: usize) -> [Cell; N] {
        let offset = offset & !(CELL - 1);
        assert!(offset < self.top && (N - 1) * CELL < self.top - offset);
        // SAFETY: the offset is aligned, and all `N` cells are below `top`, so they are initialised.
        unsafe { self.base.byte_add(offset).cast::<[Cell; N]>().read() }
    }

    #[inline(always)]
    pub fn at_byte_mut(&mut self, offset: usize) -> &mut Cell {
        assert!(offset < self.top);
        // SAFETY: as for `at_byte`, and `self` is borrowed mutably.
        unsafe { &mut *self.base.byte_add(offset & !(CELL - 1)) }
    }

    /// Writes a word within the capacity, perhaps above the top, to see later whether it is still there.
    pub fn plant_canary(&mut self, position: usize, word: Cell) {
        assert!(position < self.capacity());
        // SAFETY: the position is inside the allocation.
        unsafe { self.base.add(position).write(word) };
        self.canary = Some((position, word));
    }

    pub fn is_canary_alive(&self) -> bool {
        // SAFETY: the word was initialised in this allocation, since reallocating forgets the canary.
        (self.canary).is_none_or(|(position, word)| unsafe { *self.base.add(position) } == word)
    }

    #[inline]
    pub fn push(&mut self, cell: Cell) {
        self.extend_from_slice(&[cell]);
    }

    #[inline]
    pub fn extend_from_slice(&mut self, cells: &[Cell]) {
        if self.capacity - self.top < size_of_val(cells) {
            self.grow(cells.len());
        }
        // SAFETY: there is room for `cells` above the top, and they cannot overlap it, because
        // `self` is borrowed mutably.
        unsafe {
            self.base
                .byte_add(self.top)
                .copy_from_nonoverlapping(cells.as_ptr(), cells.len())
        };
        self.top += size_of_val(cells);
    }

    /// Pushes the cells if `is_wanted`, without a branch on that.
    #[inline(always)]
    pub fn extend_if<const N: usize>(&mut self, is_wanted: bool, cells: [Cell; N]) {
        self.extend_from_slice(&cells);
        self.top -= usize::from(!is_wanted) * N * CELL;
    }

    /// Pushes what `make` gives for each item, and for a reference to the place that it will take.
    #[inline(always)]
    pub fn extend_with<T>(&mut self, items: &[T], mut make: impl FnMut(&T, Cell) -> Cell) {
        if self.capacity - self.top < items.len() * CELL {
            self.grow(items.len());
        }
        let (base, mut top) = (self.base, self.top);
        for item in items {
            let cell = make(item, Cell::from_bits(top as u64));
            // SAFETY: there is room for a cell for each item.
            unsafe { base.byte_add(top).write(cell) };
            top += CELL;
        }
        self.top = top;
    }

    /// Pushes `cell` until there are at least `length` cells.
    #[inline]
    pub fn fill_to(&mut self, length: usize, cell: Cell) {
        if self.len() < length {
            self.resize(length, cell);
        }
    }

    #[cold]
    fn resize(&mut self, length: usize, cell: Cell) {
        self.as_vector(|vector| vector.resize(length, cell));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Cell> {
        let cell = *self.last()?;
        self.top -= CELL;
        Some(cell)
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.top = self.top.min(length * CELL);
    }

    /// Makes the capacity at least `cells`, unless the system refuses.
    pub fn try_reserve_total(&mut self, cells: usize) -> Result<(), TryReserveError> {
        self.as_vector(|vector| vector.try_reserve_exact(cells.saturating_sub(vector.len())))
    }

    pub fn shrink_to(&mut self, cells: usize) {
        self.as_vector(|vector| vector.shrink_to(cells));
    }

    #[cold]
    fn grow(&mut self, additional: usize) {
        self.as_vector(|vector| vector.reserve_exact(additional + vector.len() / 2 + 64));
    }

    fn as_vector<R>(&mut self, action: impl FnOnce(&mut Vec<Cell>) -> R) -> R {
        // `self` is left empty meanwhile, so a panic in `action` frees the allocation only once.
        let parts = ManuallyDrop::new(std::mem::take(self));
        // SAFETY: the parts came from a vector (the module's invariant), and nothing else owns them.
        let mut vector = unsafe { Vec::from_raw_parts(parts.base, parts.len(), parts.capacity()) };
        let result = action(&mut vector);
        *self = Self::from(vector);
        result
    }
}

impl From<Vec<Cell>> for Stack {
    fn from(vector: Vec<Cell>) -> Self {
        let mut vector = ManuallyDrop::new(vector);
        let (top, capacity) = (vector.len() * CELL, vector.capacity() * CELL);
        Self {
            base: vector.as_mut_ptr(),
            top,
            capacity,
            canary: None,
        }
    }
}

impl Default for Stack {
    fn default() -> Self {
        Self::from(Vec::new())
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: the parts came from a vector (the module's invariant), and are not used again.
        drop(unsafe { Vec::from_raw_parts(self.base, 0, self.capacity()) });
    }
}

impl Deref for Stack {
    type Target = [Cell];

    #[inline]
    fn deref(&self) -> &[Cell] {
        // SAFETY: the cells below `top` are allocated and initialised (the module's invariant).
        unsafe { slice::from_raw_parts(self.base, self.top / CELL) }
    }
}

impl DerefMut for Stack {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Cell] {
        // SAFETY: as for `deref`, and `self` is borrowed mutably.
        unsafe { slice::from_raw_parts_mut(self.base, self.top / CELL) }
    }
}
