//! A vector that is copied on write, a chunk at a time.

use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::sync::atomic::{Ordering::Acquire, fence};

const CHUNK: usize = 512;

/// A growable vector whose `clone` costs one reference count for each chunk.
///
/// The last, partly filled chunk is owned outright, so small vectors and appends need no atomic
/// operation.
#[derive(Clone)]
pub struct Chunked<T> {
    full: Vec<Arc<[T; CHUNK]>>,
    last: Vec<T>,
}

impl<T> Default for Chunked<T> {
    fn default() -> Self {
        Self {
            full: Vec::new(),
            last: Vec::new(),
        }
    }
}

impl<T: Clone> Chunked<T> {
    pub fn len(&self) -> usize {
        self.full.len() * CHUNK + self.last.len()
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.last.len() == CHUNK {
            self.seal_last();
        }
        self.last.push(item);
    }

    #[cold]
    fn seal_last(&mut self) {
        let chunk: Arc<[T]> = self.last.drain(..).collect();
        self.full.extend(chunk.try_into().ok());
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.full
            .iter()
            .flat_map(|chunk| chunk.iter())
            .chain(&self.last)
    }
}

impl<T> Index<usize> for Chunked<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        match self.full.get(index / CHUNK) {
            Some(chunk) => &chunk[index % CHUNK],
            None => &self.last[index - self.full.len() * CHUNK],
        }
    }
}

impl<T: Clone> IndexMut<usize> for Chunked<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let in_full = self.full.len() * CHUNK;
        match self.full.get_mut(index / CHUNK) {
            Some(chunk) => &mut unshared(chunk)[index % CHUNK],
            None => &mut self.last[index - in_full],
        }
    }
}

/// `Arc::make_mut`, but without its atomic write in the usual case.
#[inline]
fn unshared<T: Clone>(chunk: &mut Arc<[T; CHUNK]>) -> &mut [T; CHUNK] {
    if Arc::strong_count(chunk) > 1 {
        *chunk = copy(chunk);
    }
    fence(Acquire);
    // SAFETY: this is the only strong reference, and it is borrowed mutably, so no other can be made.
    // No chunk ever has a weak one. The fence puts this after the last use by any earlier owner.
    unsafe { &mut *Arc::as_ptr(chunk).cast_mut() }
}

#[cold]
fn copy<T: Clone>(chunk: &[T; CHUNK]) -> Arc<[T; CHUNK]> {
    Arc::new(chunk.clone())
}

impl<T: Clone> From<&[T]> for Chunked<T> {
    fn from(items: &[T]) -> Self {
        let (full, last) = items.as_chunks();
        Self {
            full: full.iter().map(copy).collect(),
            last: last.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_does_not_reach_a_clone() {
        let original = Chunked::from(&Vec::from_iter(0..3 * CHUNK + 7)[..]);
        let mut copy = original.clone();
        copy[5] = 0;
        copy[3 * CHUNK + 1] = 0;
        copy.push(0);
        assert!(original.iter().copied().eq(0..3 * CHUNK + 7));
        assert_eq!((copy[5], copy[6], copy[3 * CHUNK + 1]), (0, 6, 0));
        assert_eq!(copy.len(), original.len() + 1);
    }
}
