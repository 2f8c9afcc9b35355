//! Hash indexes on a list of clauses.
//!
//! An index threads each clause on one chain: that of its hash, or the *open* chain if it has a
//! variable where the index looks. Chains keep the clauses' order, so a call finds its candidates by
//! merging two of them. An index only saves time: it never decides what matches.

use std::iter::{once, once_with};

use crate::collections::{Chunked, Table};
use crate::term::{Cell, Terms, Visit};

/// Where a clause is added: by `asserta/1` or by `assertz/1`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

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
    /// For a single argument that is only partly bound: those of its own arguments whose key counts.
    pub inner: u32,
    /// If this is not zero, the scope is a [shape](Self::shape), and this many of the arguments'
    /// subterms count.
    pub reach: u32,
    /// For a shape, a bit for each of the first subterms that is passed over, with all that is inside it.
    pub skipped: u64,
}

/// How many subterms of a `deep` argument count.
const DEEP: usize = 32;

/// Calls `mix` with the keys of the first `reach` subterms, less the `skipped` ones, and returns how
/// many subterms there were. The error is the number of the first that is unbound.
#[inline]
fn each_key(
    terms: Terms,
    mut roots: impl Iterator<Item = Cell>,
    reach: usize,
    skipped: u64,
    mix: &mut impl FnMut(u64),
) -> Result<usize, usize> {
    let (mut count, mut is_bound) = (0, true);
    let mut visit = |term| {
        let visit = if count == reach {
            return Visit::Stop;
        } else if count < 64 && skipped >> count & 1 != 0 {
            Visit::Skip
        } else if let Some(key) = terms.fine_key(term) {
            mix(key);
            Visit::Enter
        } else {
            is_bound = false;
            return Visit::Stop;
        };
        count += 1;
        visit
    };
    roots.all(|root| terms.walk(root, &mut visit));
    if is_bound { Ok(count) } else { Err(count) }
}

impl Scope {
    /// The scope of all the arguments that are bound. They have been dereferenced.
    #[inline(always)]
    pub(super) fn of_bound(arguments: impl Iterator<Item = Cell>) -> Self {
        let (mut bound, mut bit) = (Self::default(), 1u32);
        for argument in arguments {
            bound.arguments |= if argument.is_variable() { 0 } else { bit };
            bit <<= 1;
        }
        bound
    }

    /// The scopes to try for a call with these bound arguments, in order: the first argument alone;
    /// all of them together, with their subterms; each other argument alone; and each partly bound
    /// argument with those of its own arguments that are bound.
    pub(super) fn refinements(
        self,
        terms: Terms,
        arguments: &[Cell],
    ) -> impl Iterator<Item = Self> {
        let alone = |number: usize| Self {
            arguments: 1 << number,
            ..Self::default()
        };
        let is_deep = move |&number: &usize| {
            let argument = terms.deref(arguments[number]);
            argument.is_compound() && each_key(terms, once(argument), DEEP, 0, &mut |_| {}).is_ok()
        };
        let together = once_with(move || {
            let deep = bits(self.arguments)
                .filter(is_deep)
                .map(|number| 1 << number)
                .sum();
            Self { deep, ..self }
        });
        let inside = bits(self.arguments)
            .filter(move |number| !is_deep(number))
            .map(move |number| {
                let parts = terms.arguments(terms.deref(arguments[number]));
                Self {
                    inner: Self::of_bound(parts.iter().take(32).map(|&it| terms.deref(it)))
                        .arguments,
                    ..alone(number)
                }
            });
        (bits(self.arguments).take(1).map(alone))
            .chain(together.filter(|scope| !scope.arguments.is_power_of_two() || scope.deep != 0))
            .chain(bits(self.arguments).skip(1).map(alone))
            .chain(inside.filter(|scope| scope.inner != 0))
    }

    /// A *shape*: the scope of the subterms, at any depth, that are bound in both `heads`, which
    /// are a call and a typical clause. It looks at no more than `limit` subterms. `None` if it
    /// would add nothing to the [refinements](Self::refinements).
    pub(super) fn shape(self, heads: [(Terms, &[Cell]); 2], limit: usize) -> Option<Self> {
        let mut shape = Self {
            reach: limit.min(1 << 24) as u32,
            ..self
        };
        loop {
            let extents = heads.map(|(terms, arguments)| shape.extent(terms, arguments));
            shape.reach = match (
                extents.into_iter().filter_map(Result::err).min(),
                extents[0],
            ) {
                (Some(hole @ ..64), _) => {
                    shape.skipped |= 1 << hole;
                    continue;
                }
                // The reach is rounded, so that calls of about the same size share an index.
                (Some(hole), _) => 1 << hole.ilog2(),
                (None, Ok(count)) if count > 2 || count > self.arguments.count_ones() as usize => {
                    let size = count.max(256).next_power_of_two();
                    1 << size.ilog2().next_multiple_of(4)
                }
                (None, _) => return None,
            };
            return Some(shape);
        }
    }

    /// How many subterms a shape takes in, or else how many come before one that is unbound.
    fn extent(self, terms: Terms, arguments: &[Cell]) -> Result<usize, usize> {
        let roots = bits(self.arguments).map(|number| arguments[number]);
        each_key(terms, roots, self.reach as usize, self.skipped, &mut |_| {})
    }

    /// Whether it looks at nothing inside the arguments.
    #[inline(always)]
    pub(super) fn is_shallow(&self) -> bool {
        self.deep | self.inner | self.reach == 0
    }

    /// `None` if the arguments have a variable within the scope, which is not empty.
    #[inline(always)]
    pub(super) fn hash(&self, terms: Terms, arguments: &[Cell]) -> Option<u64> {
        if !self.is_shallow() {
            return self.hash_within(terms, arguments);
        }
        let (mut hash, mut rest) = (0, self.arguments);
        while rest != 0 {
            let argument = arguments[rest.trailing_zeros() as usize];
            let key = match argument.is_immediate() {
                true => argument.bits(),
                false => terms.fine_key(argument)?,
            };
            (hash, rest) = (mixed(hash, key), rest & (rest - 1));
        }
        Some(hash)
    }

    #[inline(never)]
    fn hash_within(&self, terms: Terms, arguments: &[Cell]) -> Option<u64> {
        let mut hash = 0;
        let mut mix = |key| hash = mixed(hash, key);
        if self.reach != 0 {
            let roots = bits(self.arguments).map(|number| arguments[number]);
            each_key(terms, roots, self.reach as usize, self.skipped, &mut mix).ok()?;
            return Some(hash);
        }
        for number in bits(self.arguments) {
            let argument = terms.deref(arguments[number]);
            if self.deep & 1 << number != 0 {
                each_key(terms, once(argument), DEEP, 0, &mut mix).ok()?;
                continue;
            }
            mix(terms.fine_key(argument)?);
            for &part in bits(self.inner).map_while(|part| terms.arguments(argument).get(part)) {
                mix(terms.fine_key(part)?);
            }
        }
        Some(hash)
    }
}

#[inline(always)]
fn mixed(hash: u64, key: u64) -> u64 {
    let product = u128::from(hash ^ key) * 0x9E37_79B9_7F4A_7C15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

#[inline]
fn bits(set: u32) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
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
        assert!(scope.arguments != 0);
        Self {
            scope,
            ..Self::default()
        }
    }

    #[inline(always)]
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

    #[inline(always)]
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
            Some(hash) => self.chains.find_or_default(hash),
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
    #[inline(always)]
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
