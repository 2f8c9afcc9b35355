//! `all_different/1`: a value that one variable takes is removed from the others.

use std::hint::select_unpredictable;

use dashu_int::IBig;

use crate::constraint::store::{
    Kind, Propagator, Pruned, Reaction, Record, Solver, Status, Var, as_var, event, require,
};
use crate::constraint::wide::narrow_value;
use crate::term::Cell;

/// The fields of [`Kind::Distinct`]. The members before the field that `END` names are still open.
/// Those after it are fixed, and their values have been removed from the others.
const END: usize = Propagator::OWN;
const MEMBERS: usize = END + 1;

impl Solver<'_> {
    /// The variables and the `taken` values are all different. `is_thorough` adds the matching that
    /// `all_distinct/1` promises.
    pub fn post_distinct(
        &mut self,
        all: Vec<Var>,
        mut taken: Vec<IBig>,
        is_thorough: bool,
    ) -> Pruned {
        let mut members = all;
        members.retain(|&x| self.exact_value(x).map(|value| taken.push(value)).is_none());
        members.sort_unstable();
        taken.sort_unstable();
        require(members.is_sorted_by(|a, b| a < b) && taken.is_sorted_by(|a, b| a < b))?;
        if members.len() > 1 {
            let mut own = vec![Cell::count(MEMBERS + members.len())];
            own.extend(members.iter().map(|x| x.cell()));
            let group = self.new_propagator(Kind::Distinct, &own);
            for &x in &members {
                self.add_reaction(x, Reaction::Distinct, group, 0);
            }
            if is_thorough {
                let matching = self.new_propagator(Kind::Matching, &[group.cell()]);
                members
                    .iter()
                    .for_each(|&x| self.watch(x, matching, event::ANY));
                self.schedule(matching);
            }
        }
        for value in &taken {
            self.work += members.len() / 16;
            for &x in &members {
                match narrow_value(value) {
                    Some(value) => self.remove(x, value)?,
                    None => self.exclude(x, value)?,
                }
            }
        }
        Ok(())
    }

    pub fn open_members(&self, group: Propagator) -> usize {
        self.get(group, END).position() - MEMBERS
    }

    pub fn members(&self, group: Propagator) -> impl Iterator<Item = Var> {
        (MEMBERS..self.get(group, END).position()).map(move |at| as_var(self.get(group, at)))
    }

    /// The member `x` has been fixed.
    #[inline]
    pub fn take_value(&mut self, group: Propagator, x: Var, value: i64) -> Pruned {
        let last = self.get(group, END).position() - 1;
        self.set(group, END, Cell::count(last));
        let stand_in = self.get(group, last);
        let mut place = last;
        for at in MEMBERS..last {
            let member = self.get(group, at);
            let is_own = member == x.cell();
            place = select_unpredictable(is_own, at, place);
            self.strike(
                as_var(select_unpredictable(is_own, stand_in, member)),
                value,
                1,
            )?;
        }
        self.swap(group, place, last);
        if self.is_eager && last > MEMBERS + 1 {
            self.schedule(group);
        }
        Ok(())
    }

    #[cold]
    pub fn take_wide_value(&mut self, group: Propagator, x: Var, value: &IBig) -> Pruned {
        let last = self.get(group, END).position() - 1;
        self.set(group, END, Cell::count(last));
        for at in MEMBERS..last {
            if self.get(group, at) == x.cell() {
                self.swap(group, at, last);
            }
            self.exclude(as_var(self.get(group, at)), value)?;
        }
        Ok(())
    }

    /// Counts the values that are left. If there are only as many as members, then a value that
    /// just one member can take must go to it. This only ever speeds up a search.
    pub fn run_distinct(&mut self, group: Propagator) -> Pruned<Status> {
        let end = self.get(group, END).position();
        let common_base = self.bits(as_var(self.get(group, MEMBERS))).1;
        let (mut once, mut twice) = (0u64, 0);
        for at in MEMBERS..end {
            let (bits, base) = self.bits(as_var(self.get(group, at)));
            if bits == 0 || base != common_base {
                return Ok(Status::Stable);
            }
            twice |= once & bits;
            once |= bits;
        }
        let (values, members) = (once.count_ones() as usize, end - MEMBERS);
        require(values >= members)?;
        if values > members || once == twice {
            return Ok(Status::Stable);
        }
        for at in MEMBERS..end {
            let x = as_var(self.get(group, at));
            let bits = self.bits(x).0;
            let own = bits & !twice;
            if own != 0 {
                require(own.is_power_of_two())?;
                self.shrink_word(x, bits, own)?;
            }
        }
        Ok(Status::Stable)
    }
}
