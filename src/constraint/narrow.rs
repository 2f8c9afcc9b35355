//! Reading and pruning the domain of a narrow variable, in machine words.
//!
//! A domain that spans few values is one *word* of bits, so a change is one assignment. Any other
//! keeps its two bounds, and at its first hole gains a bit vector or, if that would be long, a
//! sorted array of intervals. Bounds move without touching either.

use super::bound::Span;
use super::domain::{Domain, RANGE};
use super::store::{
    Fail, Pruned, Solver, Var, as_integer, as_word, event, ones, require, small, word,
};
use crate::term::Cell;

/// The bits that a word can have.
pub const FULL: u64 = (1 << Var::WORD) - 1;

/// A bit vector is its lowest value, and then limbs of this many bits.
pub const LIMB: i64 = 32;

/// The bits from `low` to `high`, as far as they are in a word.
#[inline]
pub fn bits_between(low: i64, high: i64) -> u64 {
    let below = |end: i64| (1u64 << end.clamp(0, Var::WORD)) - 1;
    below(high + 1) & !below(low)
}

/// `bits << places`, for any number of places of either sign.
#[inline]
pub fn shift(bits: u64, places: i64) -> u64 {
    let within = |places: i64| u64::from((places as u64) < 64).wrapping_neg();
    bits.wrapping_shl(places as u32) & within(places)
        | bits.wrapping_shr(-places as u32) & within(-places)
}

/// What has happened when a word has lost some bits. Losing all counts as being fixed.
#[inline(always)]
fn word_events(old: u64, new: u64) -> u64 {
    let (removed, lowest) = (old ^ new, old & old.wrapping_neg());
    event::ANY
        | (u64::from(removed & lowest != 0) * event::LOW)
        | (u64::from(removed > new) * event::HIGH)
        | (u64::from(new & new.wrapping_sub(1) == 0) * event::FIXED)
}

enum Holes {
    None,
    Vector(Cell),
    Intervals(Cell),
}

impl Solver<'_> {
    /// The bits and the value of the lowest one. The bits are zero unless the domain is a word.
    #[inline(always)]
    pub fn bits(&self, x: Var) -> (u64, i64) {
        let [bits, base] = self.fields(x, Var::BITS);
        (as_word(bits), as_integer(base))
    }

    /// For a variable that is not narrow, these only enclose the narrow values.
    #[inline(always)]
    pub fn bounds(&self, x: Var) -> Span<i64> {
        let [bits, low, high] = self.fields(x, Var::BITS);
        let (bits, low) = (as_word(bits), as_integer(low));
        if bits == 0 {
            return Span::new(low, as_integer(high));
        }
        Span::new(
            low + i64::from(bits.trailing_zeros()),
            low + i64::from(bits.ilog2()),
        )
    }

    #[inline]
    pub fn is_narrow(&self, x: Var) -> bool {
        let Span { low, high } = self.bounds(x);
        low != -Var::OPEN && high != Var::OPEN
    }

    /// The value, if it is known and narrow.
    #[inline(always)]
    pub fn value(&self, x: Var) -> Option<i64> {
        let [bits, low, high] = self.fields(x, Var::BITS);
        match as_word(bits) {
            0 => (low == high).then_some(as_integer(low)),
            bits => {
                (bits & (bits - 1) == 0).then(|| as_integer(low) + i64::from(bits.trailing_zeros()))
            }
        }
    }

    #[inline(always)]
    pub fn is_fixed(&self, x: Var) -> bool {
        self.value(x).is_some()
    }

    /// How many values are left. A count that is not narrow is only roughly right.
    #[inline]
    pub fn size(&self, x: Var) -> u64 {
        match self.bits(x).0 {
            0 => self.size_of_range(x),
            bits => bits.count_ones().into(),
        }
    }

    fn size_of_range(&self, x: Var) -> u64 {
        let Span { low, high } = self.bounds(x);
        match self.holes(x) {
            Holes::None => (high - low + 1) as u64,
            Holes::Vector(_) => (low..=high)
                .step_by(Var::WORD as usize)
                .map(|from| u64::from(self.window(x, from).count_ones()))
                .sum(),
            Holes::Intervals(_) => {
                (self.domain(x).size().to_i64()).map_or(u64::MAX, |size| size as u64)
            }
        }
    }

    #[inline]
    pub fn contains(&self, x: Var, value: i64) -> bool {
        match self.bits(x) {
            (0, _) => self.range_contains(x, value),
            (bits, base) => ((value - base) as u64) < 64 && bits >> (value - base) & 1 != 0,
        }
    }

    #[inline]
    fn range_contains(&self, x: Var, value: i64) -> bool {
        let Span { low, high } = self.bounds(x);
        (low..=high).contains(&value) && self.next_value(x, value) == value
    }

    /// Which of the [`Var::WORD`] values that start at `from` are in the domain.
    #[inline]
    pub fn window(&self, x: Var, from: i64) -> u64 {
        match self.bits(x) {
            (0, _) => self.window_of_range(x, from),
            (bits, base) => shift(bits, base - from) & FULL,
        }
    }

    fn window_of_range(&self, x: Var, from: i64) -> u64 {
        let Span { low, high } = self.bounds(x);
        let inside = bits_between(low - from, high - from);
        match self.holes(x) {
            _ if inside == 0 => 0,
            Holes::None => inside,
            Holes::Vector(vector) => {
                let base = as_integer(self.get(vector, 1));
                let (first, last) = (low.max(from), high.min(from + Var::WORD - 1));
                let limbs = ((first - base) / LIMB..=(last - base) / LIMB).map(|limb| {
                    let bits = as_word(self.get(vector, 2 + limb as usize));
                    shift(bits, base + limb * LIMB - from)
                });
                inside & limbs.fold(0, |all, bits| all | bits)
            }
            Holes::Intervals(_) => ones(inside)
                .filter(|bit| self.next_value(x, from + bit) == from + bit)
                .fold(0, |all, bit| all | 1 << bit),
        }
    }

    #[inline]
    pub fn has_holes(&self, x: Var) -> bool {
        self.bits(x).0 != 0 || self.get(x, Var::HOLES) != Cell::NIL
    }

    #[inline]
    fn holes(&self, x: Var) -> Holes {
        match self.get(x, Var::HOLES) {
            Cell::NIL => Holes::None,
            holes if self.get(holes, 0).to_functor().name == RANGE => Holes::Intervals(holes),
            holes => Holes::Vector(holes),
        }
    }

    /// Whether [`Self::window`] is a quick way through the whole domain.
    pub fn is_short(&self, x: Var) -> bool {
        let Span { low, high } = self.bounds(x);
        high - low < Self::LONGEST_VECTOR && !matches!(self.holes(x), Holes::Intervals(_))
    }

    /// The start of the first interval that reaches up to `value`, and the end of the one before.
    fn interval_near(&self, intervals: Cell, value: i64) -> (i64, Option<i64>) {
        let end = |cell: Cell| self.saturated(cell);
        let pairs = self.m.heap.arguments(intervals).as_chunks::<2>().0;
        let index = pairs.partition_point(|&[_, high]| end(high) < value);
        let start = pairs.get(index).map_or(i64::MAX, |&[low, _]| end(low));
        (start, index.checked_sub(1).map(|it| end(pairs[it][1])))
    }

    /// The least value from `value` on, which lies between the bounds. The domain is no word.
    #[inline]
    fn next_value(&self, x: Var, value: i64) -> i64 {
        match self.holes(x) {
            Holes::None => value,
            Holes::Intervals(intervals) => value.max(self.interval_near(intervals, value).0),
            Holes::Vector(vector) => {
                let mut offset = value - as_integer(self.get(vector, 1));
                let base = value - offset;
                loop {
                    let limb = as_word(self.get(vector, 2 + (offset / LIMB) as usize));
                    match limb >> (offset % LIMB) {
                        0 => offset += LIMB - offset % LIMB,
                        rest => return base + offset + i64::from(rest.trailing_zeros()),
                    }
                }
            }
        }
    }

    /// The mirror image of [`Self::next_value`].
    #[inline]
    fn previous_value(&self, x: Var, value: i64) -> i64 {
        match self.holes(x) {
            Holes::None => value,
            Holes::Intervals(intervals) => match self.interval_near(intervals, value) {
                (start, Some(before)) if start > value => before,
                _ => value,
            },
            Holes::Vector(vector) => {
                let mut offset = value - as_integer(self.get(vector, 1));
                let base = value - offset;
                loop {
                    let limb = as_word(self.get(vector, 2 + (offset / LIMB) as usize));
                    match limb << (63 - offset % LIMB) {
                        0 => offset -= 1 + offset % LIMB,
                        rest => return base + offset - i64::from(rest.leading_zeros()),
                    }
                }
            }
        }
    }

    /// The least value above `value`.
    #[inline]
    pub fn value_after(&self, x: Var, value: i64) -> Option<i64> {
        let Span { low, high } = self.bounds(x);
        match self.bits(x) {
            _ if value >= high => None,
            _ if value < low => Some(low),
            (0, _) => Some(self.next_value(x, value + 1)),
            (bits, base) => ones(bits >> (value + 1 - base))
                .next()
                .map(|it| value + 1 + it),
        }
    }

    pub fn values(&self, x: Var) -> impl Iterator<Item = i64> {
        let least = self.bounds(x).low;
        std::iter::successors(Some(least), move |&value| self.value_after(x, value))
    }

    /// Replaces the bits of a word with a subset of them.
    #[inline(always)]
    pub fn shrink_word(&mut self, x: Var, old: u64, new: u64) -> Pruned {
        if new == old {
            return Ok(());
        }
        require(new != 0)?;
        self.set(x, Var::BITS, word(new));
        self.announce(x, word_events(old, new));
        Ok(())
    }

    /// [`Self::remove_all`] for reactions, where it is a toss-up whether anything goes. It branches
    /// only on whether anyone must be told, and does not count as one of the [`Self::changes`].
    #[inline(always)]
    pub fn strike(&mut self, x: Var, from: i64, values: u64) -> Pruned {
        let [old, base, _, _, wanted] = self.fields(x, Var::BITS);
        let old = as_word(old);
        if old == 0 {
            return self.remove_all_from_range(x, from, values);
        }
        let new = old & !shift(values, from - as_integer(base));
        self.m.heap.reassign(x.0 + Var::BITS, word(new));
        let events = word_events(old, new) & u64::from(old != new).wrapping_neg();
        if events & (as_word(wanted) | event::FIXED) != 0 {
            require(new != 0)?;
            self.announce(x, events);
        }
        Ok(())
    }

    #[inline(never)]
    fn remove_all_from_range(&mut self, x: Var, from: i64, values: u64) -> Pruned {
        ones(values).try_for_each(|bit| self.remove_from_range(x, from + bit))
    }

    /// Keeps the values from `low` to `high`.
    #[inline(always)]
    pub fn clamp(&mut self, x: Var, low: i64, high: i64) -> Pruned {
        match self.bits(x) {
            (0, _) => self.clamp_range(x, low, high),
            (bits, base) => self.shrink_word(x, bits, bits & bits_between(low - base, high - base)),
        }
    }

    #[inline]
    fn clamp_range(&mut self, x: Var, low: i64, high: i64) -> Pruned {
        let [old_low, old_high] = self.fields(x, Var::LOW).map(as_integer);
        if low <= old_low && high >= old_high {
            return Ok(());
        }
        self.move_bounds(x, Span::new(old_low, old_high), low, high)
    }

    fn move_bounds(&mut self, x: Var, old: Span<i64>, low: i64, high: i64) -> Pruned {
        debug_assert!(self.is_narrow(x));
        let (mut low, mut high) = (low.max(old.low), high.min(old.high));
        require(low <= high)?;
        let mut events = event::ANY;
        if low != old.low {
            low = self.next_value(x, low);
            require(low <= high)?;
            self.set(x, Var::LOW, small(low));
            events |= event::LOW;
        }
        if high != old.high {
            high = self.previous_value(x, high);
            self.set(x, Var::HIGH, small(high));
            events |= event::HIGH;
        }
        self.announce(x, events | (u64::from(low == high) * event::FIXED));
        Ok(())
    }

    #[inline]
    pub fn at_least(&mut self, x: Var, low: i64) -> Pruned {
        self.clamp(x, low, Var::OPEN)
    }

    #[inline]
    pub fn at_most(&mut self, x: Var, high: i64) -> Pruned {
        self.clamp(x, -Var::OPEN, high)
    }

    #[inline(always)]
    pub fn fix(&mut self, x: Var, value: i64) -> Pruned {
        match self.bits(x) {
            (0, _) => self.clamp_range(x, value, value),
            (bits, base) => self.shrink_word(x, bits, bits & shift(1, value - base)),
        }
    }

    /// The variable need not be narrow.
    #[inline]
    pub fn remove(&mut self, x: Var, value: i64) -> Pruned {
        self.remove_all(x, value, 1)
    }

    /// Removes `from + n` for each bit `n` of `values`. The variable need not be narrow.
    #[inline(always)]
    pub fn remove_all(&mut self, x: Var, from: i64, values: u64) -> Pruned {
        match self.bits(x) {
            (0, _) => self.remove_all_from_range(x, from, values),
            (bits, base) => self.shrink_word(x, bits, bits & !shift(values, from - base)),
        }
    }

    #[inline]
    fn remove_from_range(&mut self, x: Var, value: i64) -> Pruned {
        let [low, high] = self.fields(x, Var::LOW).map(as_integer);
        match self.bits(x) {
            (0, _) if value < low || value > high => Ok(()),
            (0, _) => self.make_hole(x, Span::new(low, high), value),
            // An earlier hole has turned it into a word.
            (bits, base) => self.shrink_word(x, bits, bits & !shift(1, value - base)),
        }
    }

    fn make_hole(&mut self, x: Var, old: Span<i64>, value: i64) -> Pruned {
        let Span { low, high } = old;
        match self.holes(x) {
            _ if low == high => return Err(Fail),
            _ if self.next_value(x, value) != value => return Ok(()),
            _ if !self.is_narrow(x) => return self.exclude(x, &value.into()),
            _ if value == low => return self.move_bounds(x, old, low + 1, high),
            _ if value == high => return self.move_bounds(x, old, low, high - 1),
            Holes::None | Holes::Vector(_) if high - low < Var::WORD => {
                let base = Self::base_for(old);
                let bits = self.window(x, base) & !(1 << (value - base));
                self.set(x, Var::BITS, word(bits));
                self.set(x, Var::LOW, small(base));
            }
            Holes::None if high - low < Self::LONGEST_VECTOR => {
                let vector = self.new_vector(old, [old].into_iter());
                self.set(x, Var::HOLES, vector);
                return self.make_hole(x, old, value);
            }
            Holes::Vector(vector) => {
                let offset = value - as_integer(self.get(vector, 1));
                let field = 2 + (offset / LIMB) as usize;
                let limb = as_word(self.get(vector, field));
                self.set(vector, field, word(limb & !(1 << (offset % LIMB))));
            }
            _ => return self.restrict(x, &Domain::single(value.into()).complement()),
        }
        self.announce(x, event::ANY);
        Ok(())
    }

    pub const LONGEST_VECTOR: i64 = 4096;

    /// Words start at zero where they can, so that most pairs of them line up.
    pub fn base_for(span: Span<i64>) -> i64 {
        if span.low >= 0 && span.high < Var::WORD {
            0
        } else {
            span.low
        }
    }

    pub fn new_vector(
        &mut self,
        span: Span<i64>,
        intervals: impl Iterator<Item = Span<i64>>,
    ) -> Cell {
        let limb_of = |value: i64| (value - span.low) / LIMB;
        let mut fields = vec![word(0); 2 + limb_of(span.high) as usize];
        fields[0] = small(span.low);
        for Span { low, high } in intervals {
            for limb in limb_of(low)..=limb_of(high) {
                let start = span.low + limb * LIMB;
                let bits = bits_between(low - start, (high - start).min(LIMB - 1));
                let field = &mut fields[1 + limb as usize];
                *field = word(as_word(*field) | bits);
            }
        }
        self.new_record(&fields)
    }
}
