//! The two precisions that propagators compute in: machine words, and integers of any size with
//! infinite ends.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem};

use crate::atom::Atom;
use crate::term::{Cell, Heap, Number};

const INF: Atom = Atom::known("inf");
const SUP: Atom = Atom::known("sup");

/// An end of an interval of integers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Bound {
    Inf,
    At(IBig),
    Sup,
}

/// The arithmetic of bounds. A caller that uses `i64` has ruled out overflow.
pub trait Precision: Clone + Ord + From<i64> {
    /// Opposite infinities are never added.
    fn plus(&self, other: &Self) -> Self;
    /// Zero times an infinity is zero, since every value of a domain is finite.
    fn times(&self, other: &Self) -> Self;
    fn negated(&self) -> Self;
    /// The quotient rounded down. The divisor is positive, and at most one of the two is infinite.
    fn floor_by(&self, divisor: &Self) -> Self;
    /// The square root rounded down, of a bound that is not negative.
    fn floor_root(&self) -> Self;
    fn to_bound(&self) -> Bound;

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    #[inline]
    fn shifted(&self, amount: i64) -> Self {
        self.plus(&amount.into())
    }

    #[inline]
    fn ceiling_by(&self, divisor: &Self) -> Self {
        self.negated().floor_by(divisor).negated()
    }

    #[inline]
    fn is_negative(&self) -> bool {
        *self < 0.into()
    }

    #[inline]
    fn is_positive(&self) -> bool {
        *self > 0.into()
    }
}

impl Precision for i64 {
    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn negated(&self) -> Self {
        -self
    }

    #[inline]
    fn floor_by(&self, divisor: &Self) -> Self {
        self.div_euclid(*divisor)
    }

    #[inline]
    fn floor_root(&self) -> Self {
        // The processor's root is quicker than `isqrt`, and exact this low.
        if *self < 1 << 50 {
            (*self as f64).sqrt() as Self
        } else {
            self.isqrt()
        }
    }

    fn to_bound(&self) -> Bound {
        (*self).into()
    }
}

impl Precision for Bound {
    fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::At(left), Self::At(right)) => Self::At(left + right),
            (Self::At(_), infinite) | (infinite, _) => infinite.clone(),
        }
    }

    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::At(left), Self::At(right)) => Self::At(left * right),
            (Self::At(zero), _) | (_, Self::At(zero)) if zero.is_zero() => 0.into(),
            _ if self.is_negative() == other.is_negative() => Self::Sup,
            _ => Self::Inf,
        }
    }

    fn negated(&self) -> Self {
        match self {
            Self::Inf => Self::Sup,
            Self::At(value) => Self::At(-value),
            Self::Sup => Self::Inf,
        }
    }

    fn floor_by(&self, divisor: &Self) -> Self {
        match (self, divisor) {
            (Self::At(value), Self::At(divisor)) => {
                let (quotient, remainder) = value.div_rem(divisor);
                Self::At(quotient - u8::from(remainder < IBig::ZERO))
            }
            (Self::At(_), _) => Self::from(-i64::from(self.is_negative())),
            _ => self.clone(),
        }
    }

    fn floor_root(&self) -> Self {
        self.nth_root(2)
    }

    fn to_bound(&self) -> Bound {
        self.clone()
    }
}

impl From<i64> for Bound {
    fn from(value: i64) -> Self {
        Self::At(value.into())
    }
}

impl Bound {
    /// An integer, or the atom `inf` or `sup`.
    pub fn read(heap: &Heap, term: Cell) -> Option<Self> {
        match heap.atom(term) {
            Some(INF) => Some(Self::Inf),
            Some(SUP) => Some(Self::Sup),
            _ => read_integer(heap, term).map(Self::At),
        }
    }

    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        match self {
            Self::Inf => INF.into(),
            Self::At(value) => new_integer(heap, value),
            Self::Sup => SUP.into(),
        }
    }

    pub fn finite(&self) -> Option<&IBig> {
        match self {
            Self::At(value) => Some(value),
            _ => None,
        }
    }

    pub fn to_i64(&self) -> Option<i64> {
        i64::try_from(self.finite()?).ok()
    }

    /// How many bits a finite bound takes, or zero.
    pub fn bits(&self) -> usize {
        self.finite().map_or(0, IBig::bit_len)
    }

    /// The root rounded down. The degree is odd, or the bound is not negative.
    pub fn nth_root(&self, degree: usize) -> Self {
        let Self::At(value) = self else {
            return self.clone();
        };
        let root = value.nth_root(degree);
        let is_above = self.is_negative() && root.pow(degree) != *value;
        Self::At(root - u8::from(is_above))
    }
}

pub fn read_integer(heap: &Heap, term: Cell) -> Option<IBig> {
    match heap.number(term)? {
        Number::Integer(value) => Some(value.into()),
        Number::Big(value) => Some(value),
        Number::Float(_) => None,
    }
}

pub fn new_integer(heap: &mut Heap, value: &IBig) -> Cell {
    heap.new_number(&value.clone().into())
}

/// The integers from `low` to `high`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Span<N> {
    pub low: N,
    pub high: N,
}

impl<N: Precision> Span<N> {
    #[inline]
    pub fn new(low: N, high: N) -> Self {
        Self { low, high }
    }

    #[inline]
    pub fn point(value: N) -> Self {
        Self::new(value.clone(), value)
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        self.low == self.high
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    #[inline]
    pub fn has_zero(&self) -> bool {
        !self.low.is_positive() && !self.high.is_negative()
    }

    #[inline]
    pub fn negated(&self) -> Self {
        Self::new(self.high.negated(), self.low.negated())
    }

    #[inline]
    pub fn plus(&self, other: &Self) -> Self {
        Self::new(self.low.plus(&other.low), self.high.plus(&other.high))
    }

    #[inline]
    pub fn scaled(&self, factor: &N) -> Self {
        let (one, other) = (self.low.times(factor), self.high.times(factor));
        if factor.is_negative() {
            Self::new(other, one)
        } else {
            Self::new(one, other)
        }
    }

    #[inline]
    pub fn times(&self, other: &Self) -> Self {
        self.scaled(&other.low).hull(self.scaled(&other.high))
    }

    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The absolute values.
    #[inline]
    pub fn magnitude(&self) -> Self {
        let low = self.low.clone().max(self.high.negated()).max(0.into());
        Self::new(low, self.high.clone().max(self.low.negated()))
    }

    /// The hull of what `divide` makes of a dividend and a positive divisor, over both signs of
    /// `divisor`. There is none if the divisor is zero.
    #[inline]
    pub fn divided(&self, divisor: &Self, divide: impl Fn(&Self, &Self) -> Self) -> Option<Self> {
        let by_positive = |dividend: &Self, divisor: &Self| {
            let positive = Self::new(divisor.low.clone().max(1.into()), divisor.high.clone());
            let quotient = (!positive.is_empty()).then(|| divide(dividend, &positive));
            quotient.filter(|quotient| !quotient.is_empty())
        };
        let by_negative = by_positive(&self.negated(), &divisor.negated());
        match (by_positive(self, divisor), by_negative) {
            (Some(one), Some(other)) => Some(one.hull(other)),
            (one, other) => one.or(other),
        }
    }

    /// The ends of a positive divisor that make the least and the greatest quotient.
    #[inline]
    pub fn extreme_divisors<'a>(&self, divisor: &'a Self) -> (&'a N, &'a N) {
        let by = |is_least: bool| {
            if is_least {
                &divisor.low
            } else {
                &divisor.high
            }
        };
        (by(self.low.is_negative()), by(self.high.is_positive()))
    }
}
