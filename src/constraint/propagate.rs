//! The engine: who is told about a change, and the loop that runs propagators until none can prune.
//!
//! The loop does a limited amount of work. If more is left, it hands the queue to the machine as a
//! goal to wake, so that a long propagation meets the limits, Ctrl-C and the collector as any other
//! computation does.

use super::agenda::Agenda;
use super::bound::new_integer;
use super::store::{
    Dialect, Kind, Propagator, Pruned, RECORD, Reaction, Record, Solver, Status, Var, as_integer,
    as_var, as_word, event, ones, require, small, word,
};
use crate::atom::{Atom, Functor};
use crate::error::Result;
use crate::machine::Machine;
use crate::term::{Cell, Tag};

/// The name of the attribute that holds a variable's record, in either dialect.
pub const ATTRIBUTE: Atom = Atom::known("clpfd");
pub const ATT: Atom = Atom::known("att");

/// The work after which the machine gets its turn.
pub const SLICE: usize = 1 << 15;

/// A list of subscribers is an array that doubles when it is full. Its first field is the number
/// of the first free one.
const FIRST_ENTRY: usize = 2;

/// A reaction's kind, the record that it acts on, an integer, a word and a list of origins.
pub const REACTION_FIELDS: usize = 5;

fn latest<I: ExactSizeIterator>(all: I, most: usize) -> impl Iterator<Item = I::Item> {
    let earlier = all.len().saturating_sub(most);
    all.skip(earlier)
}

impl<'m> Solver<'m> {
    /// Does `action`, and then draws the consequences.
    pub fn run(
        m: &'m mut Machine,
        dialect: Dialect,
        action: impl FnOnce(&mut Self) -> Pruned,
    ) -> Result<bool> {
        let mut solver = Self::new(m, dialect);
        let outcome = action(&mut solver).and_then(|()| solver.propagate());
        solver.finish(outcome).map(|it| it.is_some())
    }

    #[inline(always)]
    pub fn new(m: &'m mut Machine, dialect: Dialect) -> Self {
        let mut agenda: Agenda<Propagator, Var> = std::mem::take(m.state());
        agenda.posting += 1;
        Self {
            m,
            agenda,
            dialect,
            origin: Cell::NIL,
            work: 0,
            changes: 0,
            is_eager: false,
            is_monotonic: false,
            error: None,
        }
    }

    /// The last use of a solver.
    pub fn finish<T>(&mut self, mut outcome: Pruned<T>) -> Result<Option<T>> {
        if outcome.is_err() {
            self.abandon();
        }
        for (variable, value) in self.agenda.handed_over.drain(..) {
            let heap = &mut self.m.heap;
            outcome = outcome.and_then(|it| require(heap.unify(variable, value)).map(|()| it));
        }
        self.m.meter.charge(self.work as u64);
        std::mem::swap(self.m.state(), &mut self.agenda);
        self.error.take().map_or(Ok(outcome.ok()), Err)
    }

    /// Empties the work lists after a failure.
    pub fn abandon(&mut self) {
        for priority in 0..self.agenda.queues.len() {
            while let Some(propagator) = self.agenda.queues[priority].pop() {
                self.mark_idle(propagator);
            }
        }
        self.clear_agenda();
        self.agenda.handed_over.clear();
    }

    #[inline]
    fn clear_agenda(&mut self) {
        self.agenda.queues.iter_mut().for_each(|it| it.clear());
        self.agenda.fixed.clear();
    }

    /// A propagator that has not yet subscribed to anything.
    pub fn new_propagator(&mut self, kind: Kind, own: &[Cell]) -> Propagator {
        let priority = match kind {
            Kind::Matching | Kind::Circuit | Kind::Cumulative | Kind::Pairs => 3,
            Kind::Distinct => 2,
            Kind::Sum | Kind::AtMost | Kind::Linear if own.len() > 10 => 1,
            Kind::WideLinear | Kind::Table | Kind::Element => 1,
            _ => 0,
        };
        let common = [Cell::count(priority), kind.to_cell(), self.origin];
        let heap = self.heap();
        let record = heap.begin_compound(Functor::new(RECORD, 3 + own.len()));
        heap.cells.extend_from_slice(&common);
        heap.cells.extend_from_slice(own);
        Propagator(record.position())
    }

    /// Makes a propagator, subscribes it, and runs it for the first time.
    pub fn post(
        &mut self,
        kind: Kind,
        own: &[Cell],
        watched: impl IntoIterator<Item = (Var, u64)>,
    ) -> Pruned {
        let propagator = self.new_propagator(kind, own);
        for (x, events) in watched {
            self.watch(x, propagator, events);
        }
        self.start(propagator)
    }

    /// Has `post` put simpler propagators in the place of one that is running.
    pub fn rewrite(
        &mut self,
        old: Propagator,
        post: impl FnOnce(&mut Self) -> Pruned,
    ) -> Pruned<Status> {
        let own = self.get(old, Propagator::ORIGIN);
        let origin = std::mem::replace(&mut self.origin, own);
        let posted = post(self);
        self.origin = origin;
        posted.map(|()| Status::Entailed)
    }

    /// Running it at once gives an intermediate result its bounds before the next constraint is
    /// posted, which can then choose the narrow precision.
    pub fn start(&mut self, propagator: Propagator) -> Pruned {
        let state = self.get(propagator, Propagator::STATE).position();
        let queued = Cell::count(state | Propagator::QUEUED);
        self.overwrite(propagator, Propagator::STATE, queued);
        self.execute(propagator)
    }

    pub fn watch(&mut self, x: Var, propagator: Propagator, events: u64) {
        if !self.is_fixed(x) {
            let wanted = as_word(self.get(x, Var::WANTED));
            if wanted | events != wanted {
                self.set(x, Var::WANTED, word(wanted | events));
            }
            self.append(x, Var::WATCHERS, &[propagator.cell(), word(events)]);
        }
    }

    /// The variable is not fixed yet.
    pub fn add_reaction(&mut self, x: Var, kind: Reaction, target: impl Record, value: i64) {
        let origins = self.m.heap.new_list([self.origin]);
        let entry: [Cell; REACTION_FIELDS] = [
            kind.to_cell(),
            target.cell(),
            small(value),
            word(1),
            origins,
        ];
        self.append(x, Var::REACTIONS, &entry);
    }

    #[inline]
    fn append<const N: usize>(&mut self, x: Var, field: usize, entry: &[Cell; N]) {
        let (mut array, used) = self.entries(x, field);
        if array == Cell::NIL || used.end + N > self.length(array) + 1 {
            array = self.enlarged(array, used.len(), 2 * used.len() + 3 * N);
            self.set(x, field, array);
        }
        for (at, &cell) in (used.end..).zip(entry) {
            self.set(array, at, cell);
        }
        self.set(array, 1, Cell::count(used.end + N));
    }

    /// A copy of an array of subscribers, with more room.
    fn enlarged(&mut self, array: Cell, used: usize, capacity: usize) -> Cell {
        let heap = self.heap();
        let larger = heap.begin_compound(Functor::new(RECORD, 1 + capacity));
        heap.cells.push(Cell::count(FIRST_ENTRY + used));
        heap.cells.fill_to(heap.top() + capacity, Cell::NIL);
        if used > 0 {
            let [from, to] = [array, larger].map(|it| it.position() + FIRST_ENTRY);
            heap.cells.copy_within(from..from + used, to);
        }
        larger
    }

    /// An array of subscribers, and its fields that are in use.
    #[inline(always)]
    pub fn entries(&self, x: Var, field: usize) -> (Cell, std::ops::Range<usize>) {
        match self.get(x, field) {
            Cell::NIL => (Cell::NIL, FIRST_ENTRY..FIRST_ENTRY),
            array => (array, FIRST_ENTRY..self.get(array, 1).position()),
        }
    }

    /// Of the latest `most` propagators that watch the variable, those that are not retired.
    pub fn watchers(&self, x: Var, most: usize) -> impl Iterator<Item = Propagator> {
        let (array, used) = self.entries(x, Var::WATCHERS);
        let all =
            latest(used.step_by(2), most).map(move |at| Propagator(self.get(array, at).position()));
        let is_clause = |it| self.get(it, Propagator::KIND) == Kind::Clause.to_cell();
        all.filter(move |&it| !(self.is_retired(it) || is_clause(it) && self.is_satisfied(it)))
    }

    /// Of the variable's latest `most` reactions, those that may still prune something.
    pub fn reactions(&self, x: Var, most: usize) -> impl Iterator<Item = [Cell; REACTION_FIELDS]> {
        let (array, used) = self.entries(x, Var::REACTIONS);
        let all = latest(used.step_by(REACTION_FIELDS), most)
            .map(move |at| self.fields::<REACTION_FIELDS>(array, at));
        all.filter(|&[kind, target, ..]| match Reaction::from_cell(kind) {
            Reaction::Differ | Reaction::Literal => self.exact_value(as_var(target)).is_none(),
            Reaction::Distinct => self.open_members(Propagator(target.position())) > 1,
            Reaction::Tally => !self.is_retired(Propagator(target.position())),
        })
    }

    /// How many constraints still wait for the variable.
    pub fn degree(&self, x: Var) -> usize {
        let origins = |[.., origins]: [Cell; REACTION_FIELDS]| self.m.heap.measure_list(origins).0;
        let reactions: usize = self.reactions(x, usize::MAX).map(origins).sum();
        reactions + self.watchers(x, usize::MAX).count()
    }

    #[inline]
    pub fn is_retired(&self, propagator: Propagator) -> bool {
        self.get(propagator, Propagator::STATE) == Cell::count(Propagator::RETIRED)
    }

    #[inline]
    pub fn retire(&mut self, propagator: Propagator) {
        // Backtracking must find it idle.
        self.mark_idle(propagator);
        let retired = Cell::count(Propagator::RETIRED);
        self.set(propagator, Propagator::STATE, retired);
    }

    #[inline]
    fn mark_idle(&mut self, propagator: Propagator) {
        let state = self.get(propagator, Propagator::STATE).position();
        let idle = Cell::count(state & !Propagator::QUEUED);
        self.overwrite(propagator, Propagator::STATE, idle);
    }

    #[inline(always)]
    pub fn schedule(&mut self, propagator: Propagator) {
        let state = self.get(propagator, Propagator::STATE).position();
        if state < Propagator::QUEUED {
            self.agenda.queues[state].push(propagator);
            self.overwrite(
                propagator,
                Propagator::STATE,
                Cell::count(state | Propagator::QUEUED),
            );
        }
    }

    /// Tells whoever waits for one of these events.
    #[inline(always)]
    pub fn announce(&mut self, x: Var, events: u64) {
        self.changes += 1;
        self.agenda.fixed.push_if(events & event::FIXED != 0, x);
        if as_word(self.get(x, Var::WANTED)) & events != 0 {
            self.schedule_watchers(x, events);
        }
    }

    /// Queues the watchers that wait for these events. Whether one is due is hard to predict, so
    /// the loop does not branch on that.
    fn schedule_watchers(&mut self, x: Var, events: u64) {
        let (array, used) = self.entries(x, Var::WATCHERS);
        let (cells, start) = (&mut self.m.heap.cells[..], array.position());
        let cells = std::cell::Cell::from_mut(cells).as_slice_of_cells();
        let watchers = cells[start + used.start..start + used.end].as_chunks().0;
        let (events, idle_end) = (
            events << Cell::TAG_BITS,
            Cell::count(Propagator::QUEUED).bits(),
        );
        self.agenda.queues[0].fill(watchers.len(), |room| {
            let mut count = 0;
            for [propagator, wanted] in watchers {
                let propagator = Propagator(propagator.get().position());
                let state = &cells[propagator.0 + Propagator::STATE];
                let is_due = (wanted.get().bits() & events != 0) & (state.get().bits() < idle_end);
                state.set(Cell::from_bits(
                    state.get().bits() | (u64::from(is_due) * idle_end),
                ));
                room[count] = propagator;
                count += usize::from(is_due);
            }
            count
        });
    }

    #[inline(always)]
    fn next_queued(&mut self) -> Option<Propagator> {
        while let Some(propagator) = self.agenda.queues[0].pop() {
            match self.get(propagator, Propagator::STATE).position() % Propagator::QUEUED {
                0 => return Some(propagator),
                priority => self.agenda.queues[priority].push(propagator),
            }
        }
        self.agenda.queues[1..]
            .iter_mut()
            .find_map(|queue| queue.pop())
    }

    /// Prunes until nothing changes, and binds the variables whose values are now known.
    pub fn propagate(&mut self) -> Pruned {
        let limit = self.work + SLICE;
        loop {
            while let Some(x) = self.agenda.fixed.pop() {
                self.react(x)?;
            }
            let Some(propagator) = self.next_queued() else {
                break;
            };
            if self.work > limit {
                self.pause(propagator);
                break;
            }
            if !self.is_retired(propagator) {
                self.execute(propagator)?;
            }
        }
        self.agenda.fixed.rewind();
        while let Some(x) = self.agenda.fixed.pop() {
            self.bind_term(x);
        }
        self.clear_agenda();
        Ok(())
    }

    #[inline(always)]
    fn execute(&mut self, p: Propagator) -> Pruned {
        let before = self.changes;
        self.work += 1;
        let status = match Kind::from_cell(self.get(p, Propagator::KIND)) {
            Kind::Offset => self.run_offset(p),
            Kind::Mirror => self.run_mirror(p),
            Kind::Distance => self.run_distance(p),
            Kind::Clause => self.run_clause(p),
            Kind::Less => self.run_less(p),
            Kind::LessIf => self.run_less_if(p),
            Kind::EqualIf => self.run_equal_if(p),
            Kind::MemberIf => self.run_member_if(p),
            Kind::Literals => self.run_literals(p),
            Kind::Pairs => self.run_pairs(p),
            Kind::Gate => self.run_gate(p),
            Kind::Tally => self.run_tally(p),
            Kind::Addition => self.run_addition(p),
            Kind::Maximum => self.run_maximum(p),
            Kind::Sum => self.run_sum(p),
            Kind::AtMost => self.run_at_most(p),
            Kind::Linear => self.run_linear(p),
            Kind::WideLinear => self.run_wide_linear(p),
            Kind::Function => self.run_function(p),
            Kind::Distinct => self.run_distinct(p),
            Kind::Matching => self.run_matching(p),
            Kind::Table => self.run_table(p),
            Kind::Element => self.run_element(p),
            Kind::Circuit => self.run_circuit(p),
            Kind::Cumulative => self.run_cumulative(p),
            Kind::Primality => self.run_primality(p),
        };
        self.mark_idle(p);
        match status? {
            Status::Entailed => self.set(p, Propagator::STATE, Cell::count(Propagator::RETIRED)),
            Status::Unsure if self.changes != before => self.schedule(p),
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn react(&mut self, x: Var) -> Pruned {
        let (array, used) = self.entries(x, Var::REACTIONS);
        let Some(value) = self.value(x) else {
            return self.react_to_wide(x);
        };
        let mut at = used.start;
        while at < used.end {
            let [kind, target, datum, bits] = self.fields(array, at);
            let (other, datum) = (as_var(target), as_integer(datum));
            let group = Propagator(target.position());
            if kind == Reaction::Differ.to_cell() {
                self.strike(other, value + datum, as_word(bits))?;
            } else {
                match Reaction::from_cell(kind) {
                    Reaction::Distinct => self.take_value(group, x, value)?,
                    Reaction::Tally => self.count_truth(group, value),
                    _ if value == 0 => self.remove(other, datum)?,
                    _ => self.fix(other, datum)?,
                }
            }
            at += REACTION_FIELDS;
        }
        Ok(())
    }

    #[cold]
    fn react_to_wide(&mut self, x: Var) -> Pruned {
        let value = self.exact_value(x).expect("the variable has been fixed");
        let (array, used) = self.entries(x, Var::REACTIONS);
        for at in used.step_by(REACTION_FIELDS) {
            let [kind, target, datum, bits] = self.fields(array, at);
            if Reaction::from_cell(kind) == Reaction::Distinct {
                self.take_wide_value(Propagator(target.position()), x, &value)?;
                continue;
            }
            for bit in ones(as_word(bits)) {
                self.exclude(as_var(target), &(&value + (as_integer(datum) + bit)))?;
            }
        }
        Ok(())
    }

    /// Binds the Prolog variable of a record that has been fixed. If it has been unified meanwhile,
    /// it is left alone: either its own waking checks the value, or the other variable's record has
    /// been fixed too.
    #[inline]
    fn bind_term(&mut self, x: Var) {
        let variable = self.get(x, Var::TERM);
        if variable.tag() != Tag::Reference || self.m.heap.deref(variable) != variable {
            return;
        }
        let value = match self.value(x) {
            Some(value) => small(value),
            None => {
                let value = self.exact_value(x).expect("the variable has been fixed");
                new_integer(self.heap(), &value)
            }
        };
        let attributes = self.m.heap.attributes(variable);
        let is_only_attribute = attributes.tag() == Tag::Structure
            && self.length(attributes) == 3
            && self.fields(attributes, 2) == [x.cell(), Cell::NIL];
        if is_only_attribute {
            self.m.heap.bind_quietly(variable, value);
        } else {
            self.agenda.handed_over.push((variable, value));
        }
    }

    /// Interrupts a long propagation. The queue is stored as the attribute of a new variable, which
    /// is then bound. The machine wakes it like any other, and `resume` goes on.
    #[cold]
    fn pause(&mut self, first: Propagator) {
        let mut waiting = vec![first];
        waiting.extend(std::iter::from_fn(|| self.next_queued()));
        waiting.iter().for_each(|&it| self.mark_idle(it));
        let list = self.heap().new_list(waiting.into_iter().map(Record::cell));
        let paused = self.new_record(&[list, Cell::count(self.agenda.posting)]);
        let heap = self.heap();
        let attributes = heap.new_compound(ATT, &[ATTRIBUTE.into(), paused, Cell::NIL]);
        let variable = heap.new_variable();
        let variable = heap.set_attributes(variable, attributes);
        self.agenda.handed_over.push((variable, Cell::NIL));
    }

    /// Goes on with what [`Self::pause`] left, if the term is such a thing.
    pub fn resume(&mut self, paused: Cell) -> Option<()> {
        let [list, posting] = self.m.heap.unpack(paused, RECORD)?;
        self.agenda.posting = posting.position();
        for propagator in self.m.heap.list_elements(list).0 {
            self.schedule(Propagator(propagator.position()));
        }
        Some(())
    }
}
