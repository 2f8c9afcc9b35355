//! A set of a procedure's clauses, in one word.

use std::ops::{BitAnd, BitOr, Sub};

/// A bit for each clause, the first clause lowest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct ClauseSet(pub u64);

impl ClauseSet {
    pub const EMPTY: Self = Self(0);
    pub const CAPACITY: usize = u64::BITS as usize;

    #[inline]
    pub fn only(clause: usize) -> Self {
        Self(1 << clause)
    }

    /// The clauses before number `count`.
    #[inline]
    pub fn first(count: usize) -> Self {
        Self(u64::MAX.unbounded_shr(u64::BITS - count as u32))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn contains(self, clause: usize) -> bool {
        !(self & Self::only(clause)).is_empty()
    }

    /// Whether there is more than one clause to choose from.
    #[inline]
    pub fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline]
    pub fn split_first(self) -> Option<(usize, Self)> {
        (self.0 != 0).then(|| {
            (
                self.0.trailing_zeros() as usize,
                Self(self.0 & (self.0 - 1)),
            )
        })
    }

    pub fn without_last(self) -> Self {
        self.0
            .checked_ilog2()
            .map_or(self, |last| self - Self::only(last as usize))
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let first;
            (first, self) = self.split_first()?;
            Some(first)
        })
    }
}

impl FromIterator<usize> for ClauseSet {
    fn from_iter<I: IntoIterator<Item = usize>>(clauses: I) -> Self {
        clauses
            .into_iter()
            .map(Self::only)
            .fold(Self::EMPTY, Self::bitor)
    }
}

impl BitAnd for ClauseSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for ClauseSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for ClauseSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
