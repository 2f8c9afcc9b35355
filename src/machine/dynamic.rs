//! How much is spent on making a dynamic predicate fast, which depends on how it is used.
//!
//! An asserted rule is only stored. If its body is a few plain goals, its first calls run those by way
//! of `call/1`, since many rules are retracted before compiling them would pay. Otherwise it is compiled
//! at its first call. A small predicate that is called often and changed seldom becomes a
//! [`Procedure`], as a static one is, and so gets machine code. One that `clause/2` reads often gets an
//! *inspector*, which is a procedure of facts that build its clauses. None of this changes an answer, a
//! choice point or the count of inferences.

use std::sync::Arc;

use super::{Machine, Next, Purpose};
use crate::atom::{Atom, Functor};
use crate::code::{Code, MAX_ARGUMENTS, PredicateId, Procedure, SourceId};
use crate::compile::{Source, places_variables_as_stored};
use crate::program::{Clause, ClauseList, Definition, Name, Space};
use crate::syntax::Position;
use crate::term::{Cell, Tag};

/// Compiling a rule costs about as much as running it this many times by way of `call/1`.
const CALLS_BEFORE_COMPILING: u8 = 24;
/// The most goals that the library's `call_each` takes.
const MAX_PLAIN_GOALS: usize = 6;
/// How many calls without a change make a predicate a procedure, the first time.
const QUIET_CALLS: usize = 256;
/// A larger clause is about as quick to copy as to build by code.
const MAX_INSPECTED_CELLS: usize = 256;

impl Machine {
    /// Runs the rule that a search has found, which has no code.
    #[inline(never)]
    pub(super) fn start_stored_rule(
        &mut self,
        slot: PredicateId,
        epoch: u32,
        position: usize,
    ) -> Next {
        const CALL_EACH: Atom = Atom::known("call_each");
        let (functor, space) = self.program.name(slot);
        let clause = self.program.clauses_at(slot, epoch).get(position);
        let patience = if self.tiers.stress.is_on {
            1
        } else {
            CALLS_BEFORE_COMPILING
        };
        // A head that wakes goals would cost one more inference on the way to `call_each`.
        let is_cold = clause.count_call() < patience
            && !self.program[slot].is_bridged
            && !self.heap.may_have_attributes
            && places_variables_as_stored(&clause.term);
        let Some(count) = is_cold.then(|| self.plain_goals(clause, space)).flatten() else {
            let code = self.compile_stored(slot, &clause.clone(), Vec::new());
            let start = code.start.address();
            self.program.set_code(slot, epoch, position, code);
            return Next::Start(start);
        };
        let mut body = self.heap.new_variable();
        if !clause.unify(&mut self.heap, &self.arguments[..functor.arity()], body) {
            return Next::Backtrack;
        }
        for index in 0..count {
            let [goal, rest] = self.heap.unpack(body, Atom::COMMA).unwrap_or([body; 2]);
            (self.arguments[index], body) = (self.qualify(space, goal), rest);
        }
        // Calling `call_each` will count as an inference, but entering a compiled clause would not.
        // Give that unit of fuel back.
        self.meter.fuel += 1;
        self.library_call(Functor::new(CALL_EACH, count))
    }

    /// The number of goals in the body, if it is a short conjunction that behaves the same when
    /// each goal is passed to `call/1`. So it has no cut or other control construct.
    fn plain_goals(&self, clause: &Clause, space: Space) -> Option<usize> {
        let terms = clause.term.terms();
        let is_plain = |goal: Cell| {
            let functor = match goal.tag() {
                Tag::Atom | Tag::Structure => terms.key(goal)?.to_functor(),
                _ => return None,
            };
            let is_inline_builtin = || {
                let id = self
                    .library()
                    .find_builtin(self.text(functor.name), functor.arity());
                id.map(|id| self.builtin(id)).is_some_and(|it| {
                    !it.internal && it.function.is_inline() && functor.name != Atom::CUT
                })
            };
            let is_own = functor != Functor::QUALIFIED
                && self.visible_predicate(Name::new(functor, space)).is_some();
            (is_own || is_inline_builtin()).then_some(())
        };
        let mut body = clause.body();
        for count in 1..=MAX_PLAIN_GOALS {
            let is_conjunction =
                terms.key(body) == Some(Cell::functor(Functor::new(Atom::COMMA, 2)));
            match *terms.arguments(body) {
                [first, rest] if is_conjunction => body = is_plain(first).map(|()| rest)?,
                _ => return is_plain(body).map(|()| count),
            }
        }
        None
    }

    /// Gives code to the predicate's rules that have none, up to `most` of them. Returns how many.
    pub(super) fn compile_stored_rules(&mut self, slot: PredicateId, most: usize) -> usize {
        let epoch = self.program[slot].epoch();
        let clauses = self.program[slot].clauses().into_iter();
        let positions = Vec::from_iter(clauses.flat_map(|it| it.uncompiled()).take(most));
        for &position in &positions {
            let clause = self.program.clauses_at(slot, epoch).get(position).clone();
            let code = self.compile_stored(slot, &clause, Vec::new());
            self.program.set_code(slot, epoch, position, code);
        }
        positions.len()
    }

    /// Counts a call or a `clause/2` that a search is about to serve. Returns true if that makes it
    /// time to [make code](Self::make_code).
    #[inline(always)]
    pub(super) fn is_due_for_code(
        &self,
        slot: PredicateId,
        clauses: &ClauseList,
        purpose: Purpose,
    ) -> bool {
        if clauses.len() > Procedure::MAX_CLAUSES {
            return false;
        }
        let least = if self.tiers.stress.is_on {
            2
        } else {
            QUIET_CALLS
        };
        // Each change of a procedure wastes its machine code, so the next one must wait longer.
        let due = least << (2 * self.program[slot].procedures_lost.min(10));
        match purpose {
            Purpose::Call => clauses.count_call(due),
            Purpose::Inspect => clauses.count_inspection(due),
            _ => false,
        }
    }

    pub(super) fn make_code(&mut self, slot: PredicateId, purpose: Purpose) {
        if self.afford_code(slot) {
            match purpose {
                Purpose::Call => self.make_dynamic_procedure(slot),
                _ => self.make_inspector(slot),
            }
        }
    }

    /// Runs `clause/2` by way of the predicate's inspector, if it has one and the body argument is
    /// unbound. An inspector would index on a bound body too, and so leave fewer choice points than
    /// a search does.
    #[inline]
    pub(super) fn inspect_by_code(&mut self, slot: PredicateId) -> Option<Next> {
        let inspector = self.program[slot].clauses()?.inspector()?;
        // Going through the entry's address ends the borrow of `self`. That is sound because a
        // replaced procedure stays in `Retired` until the next collection.
        let inspector = inspector.entry.address().get().procedure()?;
        let body = self.arguments[inspector.arity - 1];
        self.heap
            .is_variable(body)
            .then(|| self.enter_procedure(inspector))
    }

    /// Whether the predicate's clauses may get code, which is then charged for. An engine spends no more
    /// than a sixteenth of its memory limit so, since a search does the same job with none.
    #[cold]
    fn afford_code(&mut self, slot: PredicateId) -> bool {
        /// About how many bytes of code a byte of a clause becomes.
        const GROWTH: usize = 24;
        let clauses = self.program[slot]
            .clauses()
            .into_iter()
            .flat_map(ClauseList::iter);
        let bytes = GROWTH * clauses.map(|clause| clause.term.bytes()).sum::<usize>();
        let can_afford = self.memory.optional_code + bytes <= self.memory.limit / 16;
        if can_afford {
            self.memory.optional_code += bytes;
        }
        can_afford
    }

    #[cold]
    fn make_inspector(&mut self, slot: PredicateId) {
        let Definition::Clauses(clauses) = self.program[slot].definition.clone() else {
            return;
        };
        let arity = self.program.name(slot).0.arity() + 1;
        let is_small = |clause: &Clause| {
            clause.term.cells().len() <= MAX_INSPECTED_CELLS
                && places_variables_as_stored(&clause.term)
        };
        if arity <= MAX_ARGUMENTS && clauses.iter().all(is_small) && clauses.can_be_chosen_by_keys()
        {
            clauses.set_inspector(|| {
                let facts = clauses
                    .iter()
                    .map(|clause| self.compile_as_fact(slot, clause));
                Procedure::new(slot, arity, facts.collect(), false)
            });
        }
    }

    fn compile_as_fact(&mut self, slot: PredicateId, clause: &Clause) -> Arc<Code> {
        let top = self.heap.top();
        let (head, body) = clause.load(&mut self.heap);
        let arguments = [self.heap.arguments(head), &[body]].concat();
        let fact = Source {
            head: self
                .heap
                .new_compound(self.program.name(slot).0.name, &arguments),
            body: Cell::TRUE,
            term: clause.term.clone(),
            origin: SourceId::LIBRARY,
            is_single_sided: false,
            is_dynamic: true,
        };
        let code = self.compile(slot, Space::Library, fact, &mut |_, _| Position::default());
        self.heap.cells.truncate(top);
        code
    }

    #[cold]
    fn make_dynamic_procedure(&mut self, slot: PredicateId) {
        let predicate = &self.program[slot];
        let needs_search =
            predicate.is_tabled || predicate.is_incremental || predicate.single_sided;
        let Some(clauses) = predicate
            .clauses()
            .filter(|_| predicate.dynamic && !needs_search)
        else {
            return;
        };
        // Clauses from before it was declared dynamic may have guards, which a search does not use.
        let has_guard = |clause: &Clause| clause.code.as_ref().is_some_and(|it| it.guard.is_some());
        let is_same = |it: &Clause| it.is_rule() || places_variables_as_stored(&it.term);
        if !clauses.iter().any(has_guard)
            && clauses.iter().all(is_same)
            && clauses.can_be_chosen_by_keys()
        {
            self.compile_stored_rules(slot, Procedure::MAX_CLAUSES);
            if let Definition::Clauses(clauses) = self.program[slot].definition.clone() {
                self.make_procedure(slot, &clauses);
            }
        }
    }

    /// Must come before any change to a predicate's list of clauses.
    #[inline]
    pub(super) fn before_change(&mut self, slot: PredicateId) {
        let has_procedure = |it: &ClauseList| it.procedure().or(it.inspector()).is_some();
        if self.program[slot].clauses().is_some_and(has_procedure) {
            let lost = &mut self.program[slot].procedures_lost;
            *lost = lost.saturating_add(1);
            self.forget_entries(slot);
        }
    }
}
