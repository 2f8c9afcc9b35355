//! The global constraints that need no file of their own: `element/3` over variables, `circuit/1`,
//! `cumulative/2` and `fd_prime/1`.

use dashu_int::IBig;

use crate::constraint::bound::{Bound, Span, new_integer, read_integer};
use crate::constraint::domain::Domain;
use crate::constraint::store::{
    Fail, Kind, Propagator, Pruned, Record, Solver, Status, Var, as_var, as_word, event, require,
    word,
};
use crate::constraint::wide::{Bounded, narrow_value};
use crate::error::Throw;

/// A stretch of time, and how much of a resource is certainly in use during it.
struct Load<N> {
    start: N,
    end: N,
    height: N,
}

impl Solver<'_> {
    /// `value` is the item at `index`, which counts from one.
    pub fn post_element(&mut self, index: Var, items: &[Var], value: Var) -> Pruned {
        let row = |(place, &item)| Some(vec![place, self.value(item)?]);
        if let Some(rows) = (1..).zip(items).map(row).collect::<Option<Vec<_>>>() {
            return self.post_table(&[vec![index, value]], &rows);
        }
        self.restrict(index, &Domain::range(1.into(), (items.len() as i64).into()))?;
        let all = Vec::from_iter([index, value].iter().chain(items).copied());
        let own = Vec::from_iter(all.iter().map(|x| x.cell()));
        self.post(
            Kind::Element,
            &own,
            all.into_iter().map(|x| (x, event::ANY)),
        )
    }

    pub fn run_element(&mut self, p: Propagator) -> Pruned<Status> {
        let [index, value] = self.fields(p, Propagator::OWN).map(as_var);
        let item = |it: &Self, place: i64| as_var(it.get(p, Propagator::OWN + 1 + place as usize));
        if let Some(place) = self.value(index) {
            let item = item(self, place);
            self.equalize(value, item, 0)?;
            return Ok(Status::Stable.or_entailed(self.is_fixed(value) && self.is_fixed(item)));
        }
        let (wanted, base) = self.bits(value);
        let (mut bits, mut parts, mut next) = (0, Vec::new(), self.value_after(index, 0));
        while let Some(place) = next {
            let item = item(self, place);
            let is_possible = if wanted != 0 {
                let common = wanted & self.window(item, base);
                bits |= common;
                common != 0
            } else {
                let can_meet = !self.is_narrow(item) || self.can_meet(value, item, 0);
                parts.extend(can_meet.then(|| self.span(item)));
                can_meet
            };
            if !is_possible {
                self.remove(index, place)?;
            }
            self.work += 1;
            next = self.value_after(index, place);
        }
        if wanted == 0 {
            self.tighten(value, &Domain::from_iter(parts))?;
        } else {
            self.remove_all(value, base, wanted & !bits)?;
        }
        Ok(Status::Unsure)
    }

    /// Following the successors, which count from one, leads through every node and back.
    pub fn post_circuit(&mut self, successors: &[Var]) -> Pruned {
        let nodes = Domain::range(1.into(), (successors.len() as i64).into());
        successors
            .iter()
            .try_for_each(|&x| self.restrict(x, &nodes))?;
        self.post_distinct(successors.to_vec(), Vec::new(), true)?;
        let own = Vec::from_iter(successors.iter().map(|x| x.cell()));
        self.post(
            Kind::Circuit,
            &own,
            successors.iter().map(|&x| (x, event::FIXED)),
        )
    }

    /// Keeps each path from closing before it has every node.
    pub fn run_circuit(&mut self, p: Propagator) -> Pruned<Status> {
        let successors = self.variables_from(p, Propagator::OWN);
        let next = Vec::from_iter(
            successors
                .iter()
                .map(|&x| Some(self.value(x)? as usize - 1)),
        );
        let count = next.len();
        self.work += count / 4;
        let mut is_entered = vec![false; count];
        for &node in next.iter().flatten() {
            require(!std::mem::replace(&mut is_entered[node], true))?;
        }
        if next.iter().all(Option::is_some) {
            let tour = std::iter::successors(next.first().copied().flatten(), |&it| next[it]);
            let length = tour.take_while(|&node| node != 0).count() + 1;
            return require(length >= count).map(|()| Status::Entailed);
        }
        let mut on_paths = 0;
        for start in (0..count).filter(|&node| !is_entered[node]) {
            let path = std::iter::successors(Some(start), |&node| next[node]);
            let (end, length) = path.fold((start, 0), |(_, length), node| (node, length + 1));
            on_paths += length;
            if length < count {
                self.remove(successors[end], start as i64 + 1)?;
            }
        }
        // Any other node is on a cycle that is too short.
        require(on_paths == count).map(|()| Status::Unsure)
    }

    /// A task is a start, a positive length, an end and a use. Together they never use more than `limit`.
    pub fn post_cumulative(&mut self, tasks: &[[Var; 4]], limit: &IBig) -> Pruned {
        let mut own = vec![new_integer(self.heap(), limit)];
        own.extend(tasks.iter().flatten().map(|x| x.cell()));
        self.post(
            Kind::Cumulative,
            &own,
            tasks.iter().flatten().map(|&x| (x, event::BOUNDS)),
        )
    }

    pub fn run_cumulative(&mut self, p: Propagator) -> Pruned<Status> {
        let limit = read_integer(&self.m.heap, self.get(p, Propagator::OWN));
        let limit = limit.expect("the limit is an integer");
        let variables = self.variables_from(p, Propagator::OWN + 1);
        self.work += variables.len();
        let is_small = |&x: &Var| self.bounds(x).magnitude().high <= i32::MAX.into();
        let are_fixed = variables.iter().all(|&x| self.exact_value(x).is_some());
        match narrow_value(&limit).filter(|_| variables.iter().all(is_small)) {
            Some(limit) => self.prune_timetable(variables.as_chunks().0, limit)?,
            None => self.prune_timetable(variables.as_chunks().0, Bound::At(limit))?,
        }
        Ok(Status::Unsure.or_entailed(are_fixed))
    }

    /// Adds up what tasks use between their latest start and their earliest end, and moves each
    /// task off the stretches where it would not fit.
    fn prune_timetable<N: Bounded>(&mut self, tasks: &[[Var; 4]], limit: N) -> Pruned {
        let tasks = Vec::from_iter(
            tasks
                .iter()
                .map(|task| (task, task.map(|x| N::span(self, x)))),
        );
        let mut steps = Vec::new();
        for (_, [start, _, end, used]) in &tasks {
            require(used.low <= limit)?;
            if start.high < end.low {
                steps.push((start.high.clone(), used.low.clone()));
                steps.push((end.low.clone(), used.low.negated()));
            }
        }
        steps.sort_unstable();
        let (mut profile, mut height) = (Vec::new(), N::from(0));
        for pair in steps.windows(2) {
            height = height.plus(&pair[0].1);
            if pair[0].0 < pair[1].0 && height.is_positive() {
                require(height <= limit)?;
                profile.push(Load {
                    start: pair[0].0.clone(),
                    end: pair[1].0.clone(),
                    height: height.clone(),
                });
            }
        }
        for (variables, [start, length, end, used]) in tasks {
            let is_own = |load: &Load<N>| start.high <= load.start && load.end <= end.low;
            let full = profile
                .iter()
                .filter(|it| !is_own(it) && it.height.plus(&used.low) > limit);
            let (mut earliest, mut latest) = (start.low.clone(), end.high.clone());
            for load in full.clone() {
                if earliest < load.end && earliest.plus(&length.low) > load.start {
                    earliest = load.end.clone();
                }
            }
            for load in full.rev() {
                if latest > load.start && latest.minus(&length.low) < load.end {
                    latest = load.start.clone();
                }
            }
            N::keep(self, variables[0], Span::new(earliest, start.high.clone()))?;
            N::keep(self, variables[2], Span::new(end.low.clone(), latest))?;
        }
        Ok(())
    }

    /// Whether `x` is a prime is as `is_wanted` says.
    pub fn post_primality(&mut self, x: Var, is_wanted: bool) -> Pruned {
        if !self.is_narrow(x) {
            return Err(self.raise(Throw::representation_error("max_integer")));
        }
        self.post(
            Kind::Primality,
            &[x.cell(), word(is_wanted.into())],
            [(x, event::BOUNDS)],
        )
    }

    pub fn run_primality(&mut self, p: Propagator) -> Pruned<Status> {
        let [x, is_wanted] = self.fields(p, Propagator::OWN);
        let (x, suits) = (as_var(x), |&it: &i64| {
            is_prime(it) == (as_word(is_wanted) != 0)
        });
        if self.size(x) <= Self::LONGEST_VECTOR as u64 {
            let left = Domain::from_iter(self.values(x).filter(suits).map(IBig::from));
            return self.restrict(x, &left).map(|()| Status::Entailed);
        }
        let Span { low, high } = self.bounds(x);
        let low = if as_word(is_wanted) != 0 {
            low.max(2)
        } else {
            low
        };
        let (low, high) = ((low..=high).find(suits), (low..=high).rfind(suits));
        self.clamp(x, low.ok_or(Fail)?, high.ok_or(Fail)?)?;
        Ok(Status::Unsure)
    }
}

/// Miller and Rabin's test, with enough bases to be certain about every 64-bit number.
fn is_prime(number: i64) -> bool {
    const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let number = number.max(0) as u128;
    if number < 2 || BASES.iter().any(|&base| number.is_multiple_of(base)) {
        return BASES.contains(&number);
    }
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES.iter().all(|&base| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            power * power % number * if odd >> bit & 1 == 1 { base } else { 1 } % number
        });
        let mut squares = std::iter::successors(Some(power), |it| Some(it * it % number));
        power == 1
            || squares
                .by_ref()
                .take(twos as usize)
                .any(|it| it == number - 1)
    })
}
