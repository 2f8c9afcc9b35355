//! A small static predicate, and the rule by which a call chooses among its clauses.
//!
//! A clause is a *candidate* unless the key of some argument clashes with the call's, or its guard
//! is false for the call's integers. A choice point is left only while there is another candidate.
//! Users can see choice points, so both tiers follow this one rule.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{ClauseSet, Code, Comparison, Kind, Owner, Pages, Point, PredicateId, Profile};
use crate::collections::IndexMap;
use crate::term::{Cell, Terms};

/// The clauses that a predicate had at one moment. A call that began then goes on with these.
pub struct Procedure {
    pub slot: PredicateId,
    pub arity: usize,
    pub clauses: Box<[Arc<Code>]>,
    /// The arguments that can tell clauses apart.
    pub columns: Box<[Column]>,
    /// The clauses whose guard can rule them out.
    pub guarded: ClauseSet,
    /// Whether unifying a head may wake goals that have side effects. If so, a clause's first
    /// comparison must wait until those goals have run.
    pub keeps_order: bool,
    pub all: ClauseSet,
    pub entry: Point,
    /// One for each clause.
    pub retries: Box<[Point]>,
    pub pages: Pages,
}

/// The keys that the clauses have for one argument.
pub struct Column {
    pub argument: usize,
    /// The clauses that have a variable there.
    pub open: ClauseSet,
    /// The candidates for each key, the open ones included.
    pub by_key: IndexMap<Cell, ClauseSet>,
    /// The candidates for a list cell. That is the most frequent key, so it is spared the look-up.
    of_list: ClauseSet,
    pub profile: Profile,
}

/// An arithmetic comparison that begins a clause's body, and whose operands can be read straight
/// from a call's arguments. So it can rule the clause out before the head is unified.
#[derive(Clone, Copy, PartialEq)]
pub struct Guard {
    pub comparison: Comparison,
    pub operands: [Operand; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Integer(Cell),
    Argument(usize),
    /// Argument `index` of the compound term with this key that the head has as its `argument`.
    Inside {
        argument: usize,
        key: Cell,
        index: usize,
    },
}

impl Procedure {
    pub const MAX_CLAUSES: usize = ClauseSet::CAPACITY;

    pub fn new(
        slot: PredicateId,
        arity: usize,
        clauses: Box<[Arc<Code>]>,
        keeps_order: bool,
    ) -> Arc<Self> {
        let columns = (0..arity)
            .filter_map(|argument| Column::new(argument, &clauses))
            .collect();
        let guarded = select(&clauses, |code| {
            code.guard.is_some() && !(keeps_order && code.compares_after_binding())
        });
        Arc::new_cyclic(|this| Self {
            slot,
            arity,
            columns,
            guarded,
            keeps_order,
            all: ClauseSet::first(clauses.len()),
            entry: Point::new(Kind::Entry(Owner::new(this))),
            retries: (0..clauses.len())
                .map(|clause| Point::new(Kind::Retry(Owner::new(this), clause)))
                .collect(),
            clauses,
            pages: Pages::default(),
        })
    }

    #[inline(always)]
    pub fn candidates(&self, terms: Terms, arguments: &[Cell]) -> ClauseSet {
        let mut candidates = self.all;
        for column in &self.columns {
            if !candidates.has_several() {
                return candidates;
            }
            let key = terms.key(arguments[column.argument]);
            column.profile.note(if key.is_some() {
                Profile::BOUND
            } else {
                Profile::UNBOUND
            });
            if let Some(key) = key {
                candidates = candidates & column.candidates(key);
            }
        }
        for clause in (candidates & self.guarded).iter() {
            let code = &self.clauses[clause];
            match code.guard.and_then(|guard| guard.holds(terms, arguments)) {
                Some(true) => {}
                Some(false) => candidates = candidates - ClauseSet::only(clause),
                None => code.profile.note(Profile::UNDECIDED),
            }
        }
        if let Some((first, rest)) = candidates.split_first()
            && !rest.is_empty()
        {
            self.clauses[first].profile.note(Profile::CONTESTED);
        }
        candidates
    }
}

impl Column {
    #[inline(always)]
    pub fn candidates(&self, key: Cell) -> ClauseSet {
        /// Up to this many keys are quicker to compare than to hash.
        const FEW: usize = 8;
        if key == Terms::LIST_KEY {
            return self.of_list;
        }
        let found = if self.by_key.len() <= FEW {
            self.by_key
                .iter()
                .find(|row| *row.0 == key)
                .map(|row| row.1)
        } else {
            self.by_key.get(&key)
        };
        found.copied().unwrap_or(self.open)
    }

    fn new(argument: usize, clauses: &[Arc<Code>]) -> Option<Self> {
        let open = select(clauses, |code| code.keys[argument].is_none());
        let mut by_key = IndexMap::default();
        for (clause, code) in clauses.iter().enumerate() {
            if let Some(key) = code.keys[argument] {
                let same = by_key.entry(key).or_insert(open);
                *same = *same | ClauseSet::only(clause);
            }
        }
        (by_key.len() + usize::from(!open.is_empty()) > 1).then_some(Self {
            argument,
            open,
            of_list: by_key.get(&Terms::LIST_KEY).copied().unwrap_or(open),
            by_key,
            profile: Profile::default(),
        })
    }
}

impl Guard {
    /// `None` unless both operands are small integers.
    #[inline(always)]
    fn holds(&self, terms: Terms, arguments: &[Cell]) -> Option<bool> {
        let [left, right] = self.operands;
        let (left, right) = (
            left.value(terms, arguments)?,
            right.value(terms, arguments)?,
        );
        Some(self.comparison.accepts(left.cmp(&right)))
    }

    /// Whether the guard holds if these operands are in this order. `None` if it has other operands.
    pub fn holds_given(&self, [left, right]: [Operand; 2], order: Ordering) -> Option<bool> {
        let order = if self.operands == [left, right] {
            order
        } else {
            order.reverse()
        };
        (self.operands == [left, right] || self.operands == [right, left])
            .then(|| self.comparison.accepts(order))
    }
}

impl Operand {
    #[inline(always)]
    fn value(self, terms: Terms, arguments: &[Cell]) -> Option<i64> {
        let term = match self {
            Self::Integer(integer) => integer,
            Self::Argument(argument) => arguments[argument],
            Self::Inside {
                argument,
                key,
                index,
            } => {
                let outer = terms.deref(arguments[argument]);
                (terms.key(outer) == Some(key)).then(|| terms.arguments(outer)[index])?
            }
        };
        terms.deref(term).as_small()
    }
}

fn select(clauses: &[Arc<Code>], wanted: impl Fn(&Code) -> bool) -> ClauseSet {
    (0..clauses.len())
        .filter(|&clause| wanted(&clauses[clause]))
        .collect()
}
