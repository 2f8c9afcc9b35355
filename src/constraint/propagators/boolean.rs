//! Truth values: variables whose domain is part of `0..1`.

use crate::constraint::bound::Span;
use crate::constraint::store::{
    Kind, Propagator, Pruned, Reaction, Record, Solver, Status, Var, as_integer, as_var, as_word,
    event, small, word,
};
use crate::term::Cell;

/// The fields of [`Kind::Tally`]. `COUNTS` packs the least and the greatest possible count into one
/// integer, with `HALF` bits for each.
const COUNTS: usize = Propagator::OWN;
const MEMBERS: usize = COUNTS + 4;
const HALF: u32 = 30;

#[inline]
fn count_span(counts: Cell) -> Span<i64> {
    let counts = as_integer(counts);
    Span::new(counts & ((1 << HALF) - 1), counts >> HALF)
}

impl Solver<'_> {
    #[inline(always)]
    pub fn truth(&self, x: Var) -> Option<bool> {
        self.value(x).map(|value| value != 0)
    }

    #[inline]
    pub fn is_truth(&self, x: Var) -> bool {
        self.bounds(x) == Span::new(0, 1)
    }

    /// Fixes the truth value of a reified constraint whose outcome is certain, and retires it.
    #[inline]
    pub fn decide(&mut self, truth: Var, holds: bool) -> Pruned<Status> {
        self.fix(truth, holds.into())?;
        Ok(Status::Entailed)
    }

    /// `z = f(x, y)`, where bit `2x + y` of `table` is the value of `f`.
    pub fn post_gate(&mut self, table: u64, [x, y, z]: [Var; 3]) -> Pruned {
        // Bit `4z + 2x + y` says whether that row is allowed.
        let rows = table << 4 | (!table & 0b1111);
        let own = [word(rows), x.cell(), y.cell(), z.cell()];
        self.post(Kind::Gate, &own, [x, y, z].map(|it| (it, event::FIXED)))
    }

    #[inline]
    pub fn run_gate(&mut self, p: Propagator) -> Pruned<Status> {
        const WHERE_TRUE: [u64; 3] = [0b1100_1100, 0b1010_1010, 0b1111_0000];
        let [allowed, x, y, z] = self.fields(p, Propagator::OWN);
        let variables = [x, y, z].map(as_var);
        let mut possible = 0xff;
        for (variable, rows) in variables.into_iter().zip(WHERE_TRUE) {
            possible &= self
                .truth(variable)
                .map_or(0xff, |it| if it { rows } else { !rows });
        }
        let left = possible & as_word(allowed);
        for (variable, rows) in variables.into_iter().zip(WHERE_TRUE) {
            if left & rows == 0 {
                self.fix(variable, 0)?;
                possible &= !rows;
            }
            if left & !rows == 0 {
                self.fix(variable, 1)?;
                possible &= rows;
            }
        }
        Ok(Status::Unsure.or_entailed(possible == left))
    }

    /// The number of `truths` that hold is `sign · total + offset`. None of them is fixed.
    ///
    /// Each is counted as it becomes known, so a run does not have to look at them all.
    pub fn post_tally(&mut self, truths: &[Var], sign: i64, total: Var, offset: i64) -> Pruned {
        let counts = word((truths.len() as u64) << HALF);
        let mut own = vec![counts, total.cell(), small(sign), small(offset)];
        own.extend(truths.iter().map(|truth| truth.cell()));
        let tally = self.new_propagator(Kind::Tally, &own);
        for &truth in truths {
            self.add_reaction(truth, Reaction::Tally, tally, 0);
        }
        self.watch(total, tally, event::BOUNDS);
        self.start(tally)
    }

    #[inline]
    pub fn count_truth(&mut self, tally: Propagator, value: i64) {
        if self.is_retired(tally) {
            return;
        }
        let [counts, total, sign, offset] = self.fields(tally, COUNTS);
        let step = if value == 0 { -1 << HALF } else { 1 };
        let counts = word(as_word(counts).wrapping_add_signed(step));
        self.set(tally, COUNTS, counts);
        let possible = count_span(counts).plus(&Span::point(-as_integer(offset)));
        let allowed = self.bounds(as_var(total)).scaled(&as_integer(sign));
        let margin = i64::from(allowed.is_point());
        if possible.low + margin > allowed.low || possible.high - margin < allowed.high {
            self.schedule(tally);
        }
    }

    #[inline]
    pub fn run_tally(&mut self, p: Propagator) -> Pruned<Status> {
        let [counts, total, sign, offset]: [Cell; 4] = self.fields(p, COUNTS);
        let (total, sign, offset) = (as_var(total), as_integer(sign), as_integer(offset));
        let Span {
            low: least,
            high: most,
        } = count_span(counts);
        let wanted = Span::new(least - offset, most - offset).scaled(&sign);
        self.clamp(total, wanted.low, wanted.high)?;
        let rest = match self.value(total).map(|total| sign * total + offset) {
            _ if least == most => return Ok(Status::Entailed),
            Some(count) if count == least => 0,
            Some(count) if count == most => 1,
            _ => return Ok(Status::Stable),
        };
        for field in MEMBERS..=self.length(p) {
            let truth = as_var(self.get(p, field));
            if !self.is_fixed(truth) {
                self.fix(truth, rest)?;
            }
        }
        Ok(Status::Entailed)
    }
}
