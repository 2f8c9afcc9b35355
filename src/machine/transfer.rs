//! Transfers of control in the interpreter: calling, returning and backtracking.

use super::backtrace::Blame;
use super::builtin::Flow;
use super::stack::Alternative;
use super::{Machine, Next, Outcome, Purpose};
use crate::atom::Functor;
use crate::code::{
    BuiltinId, ClauseSet, Code, Kind, Label, PredicateId, Procedure, Resume, SEARCH,
};
use crate::error::{Result, Throw};
use crate::program::Definition;
use crate::term::Cell;

/// Where a transfer leads. Like a point, it may be used until the next collection.
#[derive(Clone, Copy)]
pub(super) enum Landing<'a> {
    /// To a clause that has been chosen for the current arguments.
    Start(&'a Code),
    /// To a step whose registers are in place.
    Step(&'a Code, Label),
    /// Straight on to another transfer.
    Transfer(Next),
}

type Landed<'a> = Result<Landing<'a>, Box<Outcome>>;

impl Machine {
    /// The usual cases are in line, since this is part of the interpreter's loop.
    #[inline(always)]
    pub(super) fn transfer<'a>(&mut self, next: Next) -> Landed<'a> {
        match next {
            Next::Call(callee) => match self.tiers.procedure(callee) {
                Some(procedure) if self.meter.fuel > 0 && !self.needs_room() => {
                    self.callee = callee;
                    self.meter.fuel -= 1;
                    Ok(self.choose_clause(procedure))
                }
                _ => self.call(callee),
            },
            Next::Start(start) => Ok(Landing::Start(
                start.get().code().expect("a search chooses a clause"),
            )),
            Next::Return => self.proceed(),
            Next::Backtrack => self.backtrack(),
        }
    }

    /// Makes the transfer if it is to a search or a builtin, which neither tier has code for. Machine
    /// code leaves for these all the time, so the run loop tries this first.
    #[inline(always)]
    pub(super) fn transfer_to_rust(&mut self, next: Next) -> Option<Flow> {
        let slot = match next {
            Next::Call(slot) => slot,
            Next::Backtrack if self.stack.target(self.stack.choice) == SEARCH.address() => {
                return Some(self.retry_search());
            }
            _ => return None,
        };
        let predicate = &self.program[slot];
        match &predicate.definition {
            &Definition::Builtin(id) => Some(self.transfer_to_builtin(slot, id)),
            Definition::Clauses(clauses)
                if (predicate.dynamic || clauses.len() > Procedure::MAX_CLAUSES)
                    && !(predicate.is_tabled || predicate.single_sided)
                    && clauses.procedure().is_none()
                    && self.meter.fuel > 0
                    && !self.needs_room() =>
            {
                self.callee = slot;
                self.meter.fuel -= 1;
                let next = self.search(slot, Purpose::Call);
                Some(Ok(self.after_waking(next)))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn transfer_to_builtin(&mut self, slot: PredicateId, builtin: BuiltinId) -> Flow {
        self.callee = slot;
        match self.call_builtin(builtin) {
            Ok(next) => Ok(self.after_waking(next)),
            Err(throw) => self.raise(throw, Blame::Call(self.program.name(slot).0)),
        }
    }

    #[inline(never)]
    fn call<'a>(&mut self, slot: PredicateId) -> Landed<'a> {
        let (functor, _) = self.program.name(slot);
        self.callee = slot;
        match self.program[slot].definition {
            Definition::Clauses(_) => self.call_clauses(slot, functor),
            Definition::Alias(own) => self.call_clauses(own, functor),
            Definition::Builtin(id) => self.transfer_to_builtin(slot, id).map(Landing::Transfer),
            Definition::Unknown => match self.link(slot) {
                Ok(true) => Ok(self.go_on_with(Next::Call(slot))),
                Ok(false) => self.call_undefined(slot, functor),
                Err(throw) => self.land_in_handler(throw, Blame::Call(functor)),
            },
        }
    }

    fn call_undefined<'a>(&mut self, slot: PredicateId, functor: Functor) -> Landed<'a> {
        match self.undefined(slot) {
            Ok(()) => Ok(Landing::Transfer(Next::Backtrack)),
            Err(throw) => self.land_in_handler(throw, Blame::Caller(functor)),
        }
    }

    /// One inference. This is also where the machine looks after its limits and its memory.
    #[inline]
    fn call_clauses<'a>(&mut self, slot: PredicateId, functor: Functor) -> Landed<'a> {
        if self.meter.fuel <= 0 || self.needs_room() {
            if let Err(throw) = self.checkpoint(functor.arity()) {
                return self.land_in_handler(throw, Blame::Call(functor));
            } else if let Some(traced) = self.divert_to_tracer(slot) {
                return Ok(Landing::Transfer(traced));
            }
        }
        self.meter.fuel -= 1;
        let Some(procedure) = self.procedure_of(slot) else {
            if self.program[slot].is_tabled {
                return match self.call_tabled(slot) {
                    Ok(next) => Ok(self.go_on_with(next)),
                    Err(throw) => self.land_in_handler(throw, Blame::Call(functor)),
                };
            }
            let next = self.search_for_call(slot);
            return Ok(self.go_on_with(next));
        };
        self.tiers.remember_procedure(self.callee, procedure);
        Ok(self.choose_clause(procedure))
    }

    /// Tries the clauses of a tabled predicate. This never goes by the procedure's entry, whose machine
    /// code would turn a recursive call into a loop that passes the table by.
    pub(super) fn enter_clauses(&mut self, slot: PredicateId) -> Next {
        match self.clauses_as_procedure(slot) {
            Some(procedure) => self.enter_procedure(procedure),
            None => self.search_for_call(slot),
        }
    }

    /// Chooses a clause for the arguments. This is no inference.
    pub(super) fn enter_procedure(&mut self, procedure: &Procedure) -> Next {
        match self.choose_clause(procedure) {
            Landing::Start(code) => Next::Start(code.start.address()),
            _ => Next::Backtrack,
        }
    }

    /// Calls a predicate that has no procedure.
    fn search_for_call(&mut self, slot: PredicateId) -> Next {
        match self.has_single_sided_rules(slot) {
            true => self.match_rules(slot),
            false => self.search(slot, Purpose::Call),
        }
    }

    /// The procedure that a call enters, unless the tables must hear of the call.
    #[inline]
    pub(super) fn procedure_of<'a>(&mut self, slot: PredicateId) -> Option<&'a Procedure> {
        let predicate = &self.program[slot];
        if predicate.is_tabled || predicate.is_incremental {
            return None;
        }
        self.clauses_as_procedure(slot)
    }

    /// A small static predicate runs as a [`Procedure`]. So does a dynamic one that has long gone
    /// unchanged. The others are searched.
    ///
    /// The reference may outlive `self`'s borrow: a replaced procedure stays in `Retired` until the
    /// next collection.
    #[inline]
    fn clauses_as_procedure<'a>(&mut self, slot: PredicateId) -> Option<&'a Procedure> {
        let predicate = &self.program[slot];
        let Definition::Clauses(clauses) = &predicate.definition else {
            return None;
        };
        if clauses.procedure().is_none() {
            if predicate.dynamic
                || predicate.has_string_keys
                || clauses.len() + usize::from(predicate.single_sided) > Procedure::MAX_CLAUSES
            {
                return None;
            }
            self.make_procedure(slot, &clauses.clone());
        }
        self.program[slot]
            .clauses()?
            .procedure()?
            .entry
            .address()
            .get()
            .procedure()
    }

    #[inline(always)]
    fn choose_clause<'a>(&mut self, procedure: &'a Procedure) -> Landing<'a> {
        let candidates = procedure.candidates(self.heap.terms(), &self.arguments);
        let Some((first, rest)) = candidates.split_first() else {
            return Landing::Transfer(Next::Backtrack);
        };
        self.stack.cut_level = self.stack.choice;
        if let Some((second, _)) = rest.split_first() {
            self.push_choice(
                &procedure.retries[second],
                Cell::from_bits(rest.0),
                procedure.arity,
                0,
            );
        }
        Landing::Start(&procedure.clauses[first])
    }

    #[inline(always)]
    fn proceed<'a>(&mut self) -> Landed<'a> {
        let Kind::Return(resume) = &self.stack.continuation.get().kind else {
            return Err(Outcome::Answer.into());
        };
        if self.needs_room()
            && let Err(throw) = self.safepoint(0)
        {
            return self.land_in_handler(throw, Blame::Call(resume.site.caller));
        }
        Ok(self.resume_at(resume))
    }

    #[inline(always)]
    fn resume_at<'a>(&mut self, resume: &'a Resume) -> Landing<'a> {
        if resume.spilled.is_some() {
            self.end_detour(resume);
        }
        Landing::Step(resume.code.get(), resume.step)
    }

    #[inline(always)]
    fn backtrack<'a>(&mut self) -> Landed<'a> {
        match self.stack.alternative(self.stack.choice) {
            Alternative::Retry {
                procedure,
                candidates,
                continuation,
            } => {
                self.restore(procedure.arity);
                self.stack.continuation = continuation;
                Ok(self.retry(procedure, candidates))
            }
            Alternative::Branch { resume, .. } => {
                self.restore(0);
                self.pop_choice();
                let landing = self.resume_at(resume);
                match self.tick() {
                    Ok(()) => Ok(landing),
                    Err(throw) => self
                        .land_in_handler(throw, Blame::Step(&resume.code.get().steps[resume.step])),
                }
            }
            Alternative::Search { .. } => self.retry_search().map(Landing::Transfer),
            Alternative::Spent => {
                self.pop_choice();
                Ok(Landing::Transfer(Next::Backtrack))
            }
            Alternative::Bottom { .. } => {
                self.restore(0);
                Err(Outcome::NoMore.into())
            }
        }
    }

    /// The choice point stays where it is while there are more candidates.
    #[inline(always)]
    fn retry<'a>(&mut self, procedure: &'a Procedure, candidates: ClauseSet) -> Landing<'a> {
        let (first, rest) = candidates.split_first().expect("a retry has a candidate");
        let choice = self.stack.choice;
        self.stack.cut_level = self.stack.previous(choice);
        match rest.split_first() {
            Some((second, _)) => {
                self.stack.set_target(choice, &procedure.retries[second]);
                self.stack.set_state(choice, Cell::from_bits(rest.0));
            }
            None => self.cut_to(self.stack.cut_level),
        }
        Landing::Start(&procedure.clauses[first])
    }

    #[inline(never)]
    fn retry_search(&mut self) -> Flow {
        let Alternative::Search {
            saved_words,
            continuation,
        } = self.stack.alternative(self.stack.choice)
        else {
            unreachable!("the caller has seen the search's choice point")
        };
        match self.resume_search(saved_words, continuation) {
            Ok(next) => Ok(self.after_waking(next)),
            Err(throw) => self.raise(throw, Blame::Call(self.program.name(self.callee).0)),
        }
    }

    /// Follows a builtin or a search, either of which may have bound attributed variables.
    #[inline(always)]
    fn after_waking(&mut self, next: Next) -> Next {
        match self.heap.may_have_woken() {
            true => self.wake_before(next),
            false => next,
        }
    }

    #[inline]
    fn go_on_with<'a>(&mut self, next: Next) -> Landing<'a> {
        Landing::Transfer(self.after_waking(next))
    }

    #[cold]
    fn land_in_handler<'a>(&mut self, throw: Throw, blame: Blame) -> Landed<'a> {
        self.raise(throw, blame).map(Landing::Transfer)
    }

    /// Between clauses, nothing is being trailed beyond what the newest choice point needs.
    #[inline(always)]
    pub(super) fn check_boundary(&self) {
        debug_assert_eq!(self.heap.boundary, self.stack.heap_top(self.stack.choice));
    }
}
