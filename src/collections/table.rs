//! A hash table that is copied on write, a chunk at a time.

use super::Chunked;

/// Values filed under a hash, by linear probing. The table holds no keys: a caller that must tell
/// colliding keys apart does so by looking at the values. Nothing is ever removed.
#[derive(Clone, Default)]
pub struct Table<V> {
    /// A power of two of them. A tag of zero marks an empty one.
    buckets: Chunked<(u32, V)>,
    used: usize,
}

impl<V: Copy + Default> Table<V> {
    /// Where the value with this hash that satisfies `wanted` is kept.
    #[inline(always)]
    fn position(&self, hash: u64, wanted: impl Fn(&V) -> bool) -> Option<usize> {
        let mask = self.buckets.len().checked_sub(1)?;
        let tag = tag(hash);
        let mut position = home(tag) & mask;
        loop {
            match &self.buckets[position] {
                (0, _) => return None,
                (found, value) if *found == tag && wanted(value) => return Some(position),
                _ => position = (position + 1) & mask,
            }
        }
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, wanted: impl Fn(&V) -> bool) -> Option<&V> {
        self.position(hash, wanted)
            .map(|position| &self.buckets[position].1)
    }

    #[inline]
    pub fn find_mut(&mut self, hash: u64, wanted: impl Fn(&V) -> bool) -> Option<&mut V> {
        self.position(hash, wanted)
            .map(|position| &mut self.buckets[position].1)
    }

    /// Adds a value that is not in the table yet.
    pub fn insert(&mut self, hash: u64, value: V) {
        *self.claim(hash, |_| false) = value;
    }

    /// For a caller that keeps one value for each hash.
    #[inline]
    pub fn find_or_default(&mut self, hash: u64) -> &mut V {
        self.claim(hash, |found| found == tag(hash))
    }

    /// The first bucket for the hash that is empty, or whose tag is `reusable`.
    #[inline(always)]
    fn claim(&mut self, hash: u64, reusable: impl Fn(u32) -> bool) -> &mut V {
        if self.used * 4 >= self.buckets.len() * 3 {
            self.grow();
        }
        let position = probe(tag(hash), self.buckets.len() - 1, |position| {
            let (found, _) = self.buckets[position];
            found == 0 || reusable(found)
        });
        let (found, value) = &mut self.buckets[position];
        self.used += usize::from(std::mem::replace(found, tag(hash)) == 0);
        value
    }

    #[cold]
    fn grow(&mut self) {
        let size = (self.buckets.len() * 2).max(16);
        let mut buckets = vec![(0, V::default()); size];
        for &(tag, value) in self.buckets.iter().filter(|bucket| bucket.0 != 0) {
            let position = probe(tag, size - 1, |position| buckets[position].0 == 0);
            buckets[position] = (tag, value);
        }
        self.buckets = buckets[..].into();
    }
}

#[inline]
fn tag(hash: u64) -> u32 {
    (hash >> 32) as u32 | 1
}

#[inline]
fn home(tag: u32) -> usize {
    (tag >> 1) as usize
}

#[inline(always)]
fn probe(tag: u32, mask: usize, stops_at: impl Fn(usize) -> bool) -> usize {
    let mut position = home(tag) & mask;
    while !stops_at(position) {
        position = (position + 1) & mask;
    }
    position
}
