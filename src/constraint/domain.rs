//! Sets of integers as plain values: the general form that every variable's domain can be read as.

use dashu_int::IBig;

use super::bound::{Bound, Precision, Span, read_integer};
use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::term::{Cell, Heap};

pub const RANGE: Atom = Atom::known("..");
const UNION: Atom = Atom::known("\\/");

/// Intervals in increasing order, with a gap between each two.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Domain(Vec<Span<Bound>>);

impl Domain {
    pub fn range(low: Bound, high: Bound) -> Self {
        Self::from_iter([Span::new(low, high)])
    }

    pub fn all() -> Self {
        Self::range(Bound::Inf, Bound::Sup)
    }

    pub fn single(value: IBig) -> Self {
        Self::from_iter([value])
    }

    pub fn intervals(&self) -> &[Span<Bound>] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The least and the greatest value, unless the set is empty.
    pub fn span(&self) -> Option<Span<Bound>> {
        let (first, last) = (self.0.first()?, self.0.last()?);
        Some(Span::new(first.low.clone(), last.high.clone()))
    }

    pub fn size(&self) -> Bound {
        let sizes = self.0.iter().map(|it| it.high.minus(&it.low).shifted(1));
        sizes.fold(0.into(), |sum, size| sum.plus(&size))
    }

    /// The value with `index` smaller ones before it. The set is finite, and has such a value.
    pub fn nth(&self, mut index: Bound) -> Bound {
        for interval in &self.0 {
            let value = interval.low.plus(&index);
            if value <= interval.high {
                return value;
            }
            index = value.minus(&interval.high).shifted(-1);
        }
        unreachable!("the index is below the size")
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let (mut lefts, mut rights, mut common) = (&self.0[..], &other.0[..], Vec::new());
        while let ([left, ..], [right, ..]) = (lefts, rights) {
            let (low, high) = ((&left.low).max(&right.low), (&left.high).min(&right.high));
            if low <= high {
                common.push(Span::new(low.clone(), high.clone()));
            }
            if left.high < right.high {
                lefts = &lefts[1..];
            } else {
                rights = &rights[1..];
            }
        }
        Self(common)
    }

    pub fn complement(&self) -> Self {
        let lows = std::iter::once(Bound::Inf).chain(self.0.iter().map(|it| it.high.shifted(1)));
        let highs = (self.0.iter().map(|it| it.low.shifted(-1))).chain([Bound::Sup]);
        (lows.zip(highs).map(|(low, high)| Span::new(low, high))).collect()
    }

    pub fn negated(&self) -> Self {
        Self(self.0.iter().rev().map(Span::negated).collect())
    }

    pub fn shifted(&self, amount: &Bound) -> Self {
        let amount = Span::point(amount.clone());
        Self(self.0.iter().map(|it| it.plus(&amount)).collect())
    }

    /// A term like `1..3 \/ 5 \/ 7..sup`.
    pub fn read(heap: &Heap, term: Cell) -> Result<Self> {
        let invalid = || Throw::domain_error("clpfd_domain", term);
        let end = |end| match Bound::read(heap, end) {
            None if heap.is_variable(end) => Err(Throw::instantiation_error()),
            bound => bound.ok_or_else(invalid),
        };
        let (mut parts, mut intervals) = (vec![term], Vec::new());
        let mut unions = foldhash::HashSet::default();
        while let Some(part) = parts.pop() {
            if let Some(both) = heap.unpack::<2>(part, UNION) {
                if unions.insert(heap.deref(part)) {
                    parts.extend(both);
                } else if !heap.is_acyclic(part) {
                    return Err(invalid());
                }
            } else if let Some([low, high]) = heap.unpack(part, RANGE) {
                match (end(low)?, end(high)?) {
                    (Bound::Sup, _) | (_, Bound::Inf) => return Err(invalid()),
                    (low, high) => intervals.push(Span::new(low, high)),
                }
            } else {
                end(part)?;
                let value = read_integer(heap, part).ok_or_else(invalid)?;
                intervals.push(Span::point(Bound::At(value)));
            }
        }
        Ok(Self::from_iter(intervals))
    }

    /// What [`Self::read`] reads. The empty set is `1..0`.
    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        let mut whole = None;
        for interval in &self.0 {
            let mut part = interval.low.to_term(heap);
            if !interval.is_point() || self.0.len() == 1 {
                let high = interval.high.to_term(heap);
                part = heap.new_compound(RANGE, &[part, high]);
            }
            whole = Some(whole.map_or(part, |left| heap.new_compound(UNION, &[left, part])));
        }
        whole.unwrap_or_else(|| heap.new_compound(RANGE, &[Cell::count(1), Cell::count(0)]))
    }
}

/// The union of intervals that come in any order, and may overlap or be empty.
impl FromIterator<Span<Bound>> for Domain {
    fn from_iter<I: IntoIterator<Item = Span<Bound>>>(intervals: I) -> Self {
        let mut all = Vec::from_iter(intervals);
        all.retain(|it| !it.is_empty() && it.low != Bound::Sup && it.high != Bound::Inf);
        all.sort_by(|left, right| left.low.cmp(&right.low));
        all.dedup_by(|next, kept| {
            let touches = next.low <= kept.high.shifted(1);
            if touches && next.high > kept.high {
                std::mem::swap(&mut kept.high, &mut next.high);
            }
            touches
        });
        Self(all)
    }
}

impl FromIterator<IBig> for Domain {
    fn from_iter<I: IntoIterator<Item = IBig>>(values: I) -> Self {
        let points = values.into_iter().map(Bound::At).map(Span::point);
        points.collect()
    }
}
