//! Hash indexes on a list of clauses.
//!
//! An index threads each clause on one chain: that of its hash, or the *open* chain if it has a
//! variable where the index looks. Chains keep the clauses' order, so a call finds its candidates by
//! merging two of them. An index only saves time: it never decides what matches.

use super::End;
use crate::collections::{Chunked, Table};
use crate::term::{Cell, Terms};

/// A position in a list of clauses.
pub(super) type Link = u32;
pub(super) const NONE: Link = Link::MAX;

/// What an index hashes: a bit for each of the first 32 arguments.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct Scope {
    /// The arguments whose key counts.
    pub arguments: u32,
    /// Those among them whose first subterms count too.
    pub deep: u32,
}

impl Scope {
    /// `None` if the arguments have a variable within the scope.
    #[inline]
    pub(super) fn hash(self, terms: Terms, arguments: &[Cell]) -> Option<u64> {
        let mut hash = 0u64;
        let mut mix = |key: u64| {
            let product = u128::from(hash ^ key) * 0x9E37_79B9_7F4A_7C15;
            hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        };
        let mut left = self.arguments;
        while left != 0 {
            let argument = left.trailing_zeros();
            left &= left - 1;
            if self.deep & 1 << argument == 0 {
                mix(terms.fine_key(arguments[argument as usize])?);
            } else {
                terms.each_key(arguments[argument as usize], &mut mix)?;
            }
        }
        (self.arguments != 0).then_some(hash)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Chain {
    /// The first clause that has not been erased.
    pub first: Link,
    last: Link,
    /// How many have not been erased.
    pub length: u32,
}

impl Default for Chain {
    fn default() -> Self {
        Self {
            first: NONE,
            last: NONE,
            length: 0,
        }
    }
}

/// With an empty scope, every clause is on the open chain, which is then simply their order.
#[derive(Clone, Default)]
pub(super) struct Index {
    pub scope: Scope,
    chains: Table<Chain>,
    pub open: Chain,
    next: Chunked<Link>,
}

impl Index {
    pub(super) fn new(scope: Scope) -> Self {
        Self {
            scope,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn chain(&self, hash: u64) -> Chain {
        self.chains
            .find(hash, |_| true)
            .copied()
            .unwrap_or_default()
    }

    #[inline]
    pub(super) fn next(&self, position: Link) -> Link {
        self.next[position as usize]
    }

    pub(super) fn add(&mut self, position: Link, hash: Option<u64>, end: End) {
        while self.next.len() <= position as usize {
            self.next.push(NONE);
        }
        let alone = Chain {
            first: position,
            last: position,
            length: 1,
        };
        let chain = match hash {
            None => &mut self.open,
            Some(hash) => match self.chains.find_mut(hash, |_| true) {
                Some(chain) => chain,
                None => return self.chains.insert(hash, alone),
            },
        };
        chain.length += 1;
        match end {
            _ if chain.length == 1 => *chain = alone,
            End::Front => {
                self.next[position as usize] = std::mem::replace(&mut chain.first, position)
            }
            End::Back => {
                self.next[std::mem::replace(&mut chain.last, position) as usize] = position
            }
        }
    }

    /// An erased clause keeps its links, for the searches that began before it was erased.
    pub(super) fn note_erasure(&mut self, hash: Option<u64>, is_erased: impl Fn(Link) -> bool) {
        let chain = match hash {
            None => Some(&mut self.open),
            Some(hash) => self.chains.find_mut(hash, |_| true),
        };
        let Some(chain) = chain else { return };
        chain.length -= 1;
        while chain.first != NONE && is_erased(chain.first) {
            chain.first = self.next[chain.first as usize];
        }
    }
}
