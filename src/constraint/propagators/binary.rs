//! Constraints between two variables that differ by a constant, and their reified forms.

use dashu_int::IBig;

use crate::constraint::bound::{Bound, Span};
use crate::constraint::domain::Domain;
use crate::constraint::propagate::REACTION_FIELDS;
use crate::constraint::store::{
    Kind, Propagator, Pruned, Reaction, Record, Solver, Status, Var, as_integer, as_var, as_word,
    event, ones, small, word,
};
use crate::term::Cell;

/// The fields of [`Kind::Literals`]: the variable, its bits when the propagator last ran, and then
/// for each bit `[]` or the truth of the variable having that value.
const SUBJECT: usize = Propagator::OWN;
const SEEN: usize = SUBJECT + 1;
const TRUTHS: usize = SEEN + 1;

impl Solver<'_> {
    /// `x = y + offset`, holes included. The variables need not be narrow.
    pub fn post_offset(&mut self, x: Var, y: Var, offset: i64) -> Pruned {
        let own = [x.cell(), y.cell(), small(offset)];
        self.post(Kind::Offset, &own, [(x, event::ANY), (y, event::ANY)])
    }

    #[inline]
    pub fn run_offset(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, y, offset] = self.fields(p, Propagator::OWN);
        self.equalize(as_var(x), as_var(y), as_integer(offset))
    }

    #[inline]
    pub fn equalize(&mut self, x: Var, y: Var, offset: i64) -> Pruned<Status> {
        let ((x_bits, x_base), (y_bits, y_base)) = (self.bits(x), self.bits(y));
        if x_bits == 0 || y_bits == 0 {
            return self.equalize_ranges(x, y, offset);
        }
        self.shrink_word(x, x_bits, x_bits & self.window(y, x_base - offset))?;
        self.shrink_word(y, y_bits, y_bits & self.window(x, y_base + offset))?;
        Ok(Status::Stable)
    }

    fn equalize_ranges(&mut self, x: Var, y: Var, offset: i64) -> Pruned<Status> {
        if self.is_narrow(x) && self.is_narrow(y) {
            let Span { low, high } = self.bounds(y);
            self.clamp(x, low + offset, high + offset)?;
            let Span { low, high } = self.bounds(x);
            self.clamp(y, low - offset, high - offset)?;
            if !self.has_holes(x) && !self.has_holes(y) {
                return Ok(Status::Stable);
            }
            if self.is_short(x) && self.is_short(y) {
                for from in (low..=high).step_by(Var::WORD as usize) {
                    let (in_x, in_y) = (self.window(x, from), self.window(y, from - offset));
                    self.remove_all(x, from, in_x & !in_y)?;
                    self.remove_all(y, from - offset, in_y & !in_x)?;
                }
                return Ok(Status::Stable);
            }
        }
        self.tighten(x, &self.domain(y).shifted(&offset.into()))?;
        self.tighten(y, &self.domain(x).shifted(&Bound::from(-offset)))?;
        Ok(Status::Stable)
    }

    /// `x ≠ y + offset`. Neither is fixed, and they need not be narrow.
    pub fn post_differ(&mut self, x: Var, y: Var, offset: i64) {
        let (left, right) = (self.bounds(x), self.bounds(y));
        let are_apart = left.low > right.high + offset || left.high < right.low + offset;
        if !(are_apart && self.is_narrow(x) && self.is_narrow(y)) {
            self.forbid(x, y, -offset);
            self.forbid(y, x, offset);
        }
    }

    /// When `x` is fixed, `y` loses the value `x + offset`. Programs tend to post several such
    /// constraints on one pair in a row, and those become one reaction.
    fn forbid(&mut self, x: Var, y: Var, offset: i64) {
        let (array, used) = self.entries(x, Var::REACTIONS);
        if !used.is_empty() {
            let last = used.end - REACTION_FIELDS;
            let [kind, target, least, bits, origins] = self.fields(array, last);
            let (least, bits) = (as_integer(least), as_word(bits));
            let (low, high) = (
                least.min(offset),
                offset.max(least + i64::from(bits.ilog2())),
            );
            if kind == Reaction::Differ.to_cell() && target == y.cell() && high - low < Var::WORD {
                let bits = bits << (least - low) | 1 << (offset - low);
                let origins = self.m.heap.new_partial_list([self.origin], origins);
                for (at, value) in (last + 2..).zip([small(low), word(bits), origins]) {
                    self.set(array, at, value);
                }
                return;
            }
        }
        self.add_reaction(x, Reaction::Differ, y, offset);
    }

    /// `x ≤ y + offset`.
    pub fn post_less(&mut self, x: Var, y: Var, offset: i64) -> Pruned {
        let own = [x.cell(), y.cell(), small(offset)];
        self.post(Kind::Less, &own, [(x, event::LOW), (y, event::HIGH)])
    }

    #[inline]
    pub fn run_less(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, y, offset] = self.fields(p, Propagator::OWN);
        let (x, y) = (as_var(x), as_var(y));
        self.order((x, self.bounds(x)), (y, self.bounds(y)), as_integer(offset))
    }

    #[inline(always)]
    pub fn order(
        &mut self,
        (x, left): (Var, Span<i64>),
        (y, right): (Var, Span<i64>),
        offset: i64,
    ) -> Pruned<Status> {
        if left.high <= right.low + offset {
            return Ok(Status::Entailed);
        }
        if left.high > right.high + offset {
            self.at_most(x, right.high + offset)?;
        }
        if right.low < left.low - offset {
            self.at_least(y, left.low - offset)?;
        }
        Ok(Status::Stable.or_entailed(left.is_point() || right.is_point()))
    }

    /// `truth ⇔ x ≤ y + offset`.
    pub fn post_less_if(&mut self, truth: Var, x: Var, y: Var, offset: i64) -> Pruned {
        let own = [x.cell(), y.cell(), small(offset), truth.cell()];
        self.post(
            Kind::LessIf,
            &own,
            [x, y, truth].map(|it| (it, event::BOUNDS)),
        )
    }

    #[inline]
    pub fn run_less_if(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, y, offset, truth] = self.fields(p, Propagator::OWN);
        let (x, y, offset, truth) = (as_var(x), as_var(y), as_integer(offset), as_var(truth));
        let (left, right) = (self.bounds(x), self.bounds(y));
        match self.truth(truth) {
            Some(true) => self.order((x, left), (y, right), offset),
            Some(false) => self.order((y, right), (x, left), -offset - 1),
            None if left.high <= right.low + offset => self.decide(truth, true),
            None if left.low > right.high + offset => self.decide(truth, false),
            None => Ok(Status::Stable),
        }
    }

    /// `truth = sense ⇔ x = y + offset`.
    pub fn post_equal_if(
        &mut self,
        truth: Var,
        sense: bool,
        x: Var,
        y: Var,
        offset: i64,
    ) -> Pruned {
        let own = [
            x.cell(),
            y.cell(),
            small(offset),
            truth.cell(),
            word(sense.into()),
        ];
        self.post(
            Kind::EqualIf,
            &own,
            [x, y, truth].map(|it| (it, event::ANY)),
        )
    }

    #[inline]
    pub fn run_equal_if(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, y, offset, truth, sense] = self.fields(p, Propagator::OWN);
        let (x, y, offset, truth) = (as_var(x), as_var(y), as_integer(offset), as_var(truth));
        let sense = as_word(sense) != 0;
        match self.truth(truth).map(|truth| truth == sense) {
            Some(true) => {
                let status = self.equalize(x, y, offset)?;
                Ok(status.or_entailed(self.is_fixed(x) && self.is_fixed(y)))
            }
            Some(false) => self.separate(x, y, offset),
            None if !self.can_meet(x, y, offset) => self.decide(truth, !sense),
            None if self.is_fixed(x) && self.is_fixed(y) => self.decide(truth, sense),
            None => Ok(Status::Stable),
        }
    }

    /// Prunes for `x ≠ y + offset`.
    #[inline]
    pub fn separate(&mut self, x: Var, y: Var, offset: i64) -> Pruned<Status> {
        match (self.value(x), self.value(y)) {
            (Some(value), _) => self.remove(y, value - offset)?,
            (_, Some(value)) => self.remove(x, value + offset)?,
            _ => return Ok(Status::Stable),
        }
        Ok(Status::Entailed)
    }

    /// False only if `x` cannot be `y + offset`.
    #[inline]
    pub fn can_meet(&self, x: Var, y: Var, offset: i64) -> bool {
        match (self.bits(x), self.bits(y)) {
            ((bits @ 1.., base), _) => bits & self.window(y, base - offset) != 0,
            (_, (bits @ 1.., base)) => bits & self.window(x, base + offset) != 0,
            _ => match (self.bounds(x), self.bounds(y)) {
                (left, _) if left.is_point() => self.contains(y, left.low - offset),
                (_, right) if right.is_point() => self.contains(x, right.low + offset),
                (left, right) => left.low <= right.high + offset && left.high >= right.low + offset,
            },
        }
    }

    /// `truth ⇔ x = value`, for a narrow variable. All such truths about a word share one
    /// propagator, which looks only at the values that have gone.
    pub fn post_literal(&mut self, truth: Var, x: Var, value: i64) -> Pruned {
        if !self.contains(x, value) {
            return self.fix(truth, 0);
        }
        let (bits, base) = self.bits(x);
        if bits != 0 && !self.is_fixed(x) && !self.is_fixed(truth) {
            let (literals, field) = (self.literals_of(x), TRUTHS + (value - base) as usize);
            if self.get(literals, field) == Cell::NIL {
                self.set(literals, field, truth.cell());
                self.add_reaction(truth, Reaction::Literal, x, value);
                return Ok(());
            }
        }
        let constant = self.new_range(value, value);
        self.post_equal_if(truth, true, x, constant, 0)
    }

    fn literals_of(&mut self, x: Var) -> Propagator {
        if self.get(x, Var::LITERALS) == Cell::NIL {
            let bits = self.bits(x).0;
            let mut own = vec![x.cell(), word(bits)];
            own.resize(own.len() + bits.ilog2() as usize + 1, Cell::NIL);
            let literals = self.new_propagator(Kind::Literals, &own);
            self.overwrite(literals, Propagator::ORIGIN, Cell::NIL);
            self.watch(x, literals, event::ANY);
            self.set(x, Var::LITERALS, literals.cell());
        }
        Propagator(self.get(x, Var::LITERALS).position())
    }

    /// The truth values that a [`Kind::Literals`] has been given.
    pub fn literal_truths(&self, p: Propagator) -> impl Iterator<Item = Var> {
        let all = (TRUTHS..=self.length(p)).map(move |field| self.get(p, field));
        all.filter(|&truth| truth != Cell::NIL).map(as_var)
    }

    #[inline]
    pub fn run_literals(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, seen] = self.fields(p, SUBJECT);
        let bits = self.bits(as_var(x)).0;
        self.set(p, SEEN, word(bits));
        let certain = if bits.is_power_of_two() { bits } else { 0 };
        for bit in ones(as_word(seen) & !bits | certain) {
            let truth = self.get(p, TRUTHS + bit as usize);
            if truth != Cell::NIL {
                self.fix(as_var(truth), (certain >> bit & 1) as i64)?;
            }
        }
        // The variable may be one of its own truth values.
        let is_same = self.bits(as_var(x)).0 == bits;
        Ok(if is_same {
            Status::Stable
        } else {
            Status::Unsure
        })
    }

    /// `truth ⇔ x ∈ set`. The variable need not be narrow.
    pub fn post_member_if(&mut self, truth: Var, x: Var, set: &Domain) -> Pruned {
        if set.is_empty() {
            return self.fix(truth, 0);
        }
        let own = [x.cell(), self.new_var(set)?.cell(), truth.cell()];
        self.post(Kind::MemberIf, &own, [x, truth].map(|it| (it, event::ANY)))
    }

    pub fn run_member_if(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, set, truth] = self.fields(p, Propagator::OWN).map(as_var);
        let (may_be_in, may_be_out) = match (self.truth(truth), self.bits(x)) {
            (Some(is_in), _) => {
                let set = self.domain(set);
                self.restrict(x, &if is_in { set } else { set.complement() })?;
                return Ok(Status::Entailed);
            }
            (None, (0, _)) => {
                let domain = self.domain(x);
                let common = domain.intersection(&self.domain(set));
                (!common.is_empty(), common != domain)
            }
            (None, (bits, base)) => {
                let common = bits & self.window(set, base);
                (common != 0, common != bits)
            }
        };
        if may_be_in && may_be_out {
            return Ok(Status::Stable);
        }
        self.decide(truth, may_be_in)
    }

    /// Adds to `a·x + b·y = c`, on narrow variables, the removal of every value without a partner.
    pub fn post_pairs(&mut self, [(a, x), (b, y)]: [(i64, Var); 2], c: i64) -> Pruned {
        let own = [small(a), x.cell(), small(b), y.cell(), small(c)];
        self.post(Kind::Pairs, &own, [x, y].map(|it| (it, event::ANY)))
    }

    pub fn run_pairs(&mut self, p: Propagator) -> Pruned<Status> {
        let [a, x, b, y, c] = self.fields(p, Propagator::OWN);
        let mut sides = [(as_integer(a), as_var(x)), (as_integer(b), as_var(y))];
        sides.sort_by_key(|&(_, it)| self.size(it));
        let [(a, x), (b, y)] = sides;
        if self.size(x) > Self::LONGEST_VECTOR as u64 {
            return Ok(Status::Stable);
        }
        let pairs = Vec::from_iter(self.values(x).filter_map(|value| {
            let rest = as_integer(c) - a * value;
            (rest % b == 0 && self.contains(y, rest / b)).then_some([value, rest / b])
        }));
        self.work += pairs.len();
        for (side, variable) in [x, y].into_iter().enumerate() {
            let values = pairs.iter().map(|pair| IBig::from(pair[side]));
            self.restrict(variable, &values.collect())?;
        }
        Ok(Status::Stable)
    }
}
