//! An assignment's rules, enforced while the program runs.
//!
//! Goals are refused in one place, `call/N`. The compiler routes each goal that the rules do not list
//! through it, and the library calls its goal arguments with it. The rules bind the program but not the
//! query. To tell which of them made a call, the machine looks at the frames, so under rules a clause
//! keeps its frame during a last call to the library.

use foldhash::HashSet;

use super::{Backtrace, Library, Machine, Meaning};
use crate::atom::{Atom, Functor};
use crate::catalogue::{Control, Property};
use crate::code::{PredicateId, Site, SourceId};
use crate::error::{Culprit, Result, Throw, Thrown};
use crate::program::{Concealed, Name, Space};
use crate::term::Cell;

/// Which builtin and library predicates a program may call, control constructs included.
pub struct Rules {
    /// What messages call the list.
    pub name: String,
    pub listed: HashSet<(String, usize)>,
    /// Whether the list is of what may not be called.
    pub is_forbidding: bool,
    /// The name of `=/2` where a grammar body that is translated at run time matches its terminals.
    /// The program cannot guess it, so its own unifications can be told from these.
    pub grammar_unification: String,
}

impl Rules {
    pub fn allows(&self, name: &str, arity: usize) -> bool {
        self.listed.contains(&(name.into(), arity)) != self.is_forbidding
    }

    /// Whether a program that has no predicate of this name may not call it.
    pub fn forbid(&self, library: &Library, name: &str, arity: usize) -> bool {
        library.provides(name, arity) && !self.allows(name, arity)
    }
}

/// A call that was refused. It is kept for the host, since the program may catch the error.
#[derive(Clone)]
pub struct Violation {
    pub goal: Functor,
    pub backtrace: Backtrace,
}

/// For whom a goal is being called.
#[derive(PartialEq)]
enum Caller {
    /// A query, or code that the rules do not bind.
    Free,
    Directive,
    Program,
}

impl Machine {
    const MAX_VIOLATIONS: usize = 32;

    /// The library's name for what this name means, if the rules forbid that.
    fn forbidden(&self, name: Name) -> Option<Functor> {
        let rules = self.policy.rules.as_ref()?;
        let Meaning::Library { public, .. } = self.meaning(name)? else {
            return None;
        };
        let name = self.text(public.name);
        (!rules.allows(name, public.arity()) && !self.policy.lending.lent.contains(name))
            .then_some(public)
    }

    /// Whether a directive may call this, although an allow-list does not have it. A list of what is
    /// forbidden means each of its entries, so that a teacher can rule out `table/1`.
    pub fn is_free_declaration(&self, goal: Functor) -> bool {
        let is_forbidding = (self.policy.rules.as_ref()).is_some_and(|it| it.is_forbidding);
        !is_forbidding && self.properties(goal).has(Property::Declaration)
    }

    pub fn is_forbidden(&self, goal: impl Into<Name>) -> bool {
        self.forbidden(goal.into()).is_some()
    }

    /// `abolish/1`. A predicate that hides a forbidden builtin stays defined, with no clauses, so that
    /// running clauses cannot reach the builtin.
    pub fn abolish(&mut self, slot: PredicateId) {
        let name = self.program.full_name(slot);
        self.undefine(slot);
        if self.forbidden(name).is_some() {
            self.open_for_clauses(slot);
            self.publish(slot);
            self.relink(name.functor);
        }
    }

    /// Checks the call that `call/N` has put together in [`Self::arguments`]. Gives the predicate to
    /// call instead, if the name stands for another.
    #[cold]
    pub(super) fn supervise_call(&mut self, goal: Name) -> Result<Option<Name>> {
        const UNIFY: Functor = Functor::known("=", 2);
        let helper = self.lent_helper(goal);
        match self.policy.rules.as_ref().filter(|_| helper.is_none()) {
            Some(rules) if self.text(goal.functor.name) == rules.grammar_unification => {
                Ok(Some(Name::new(UNIFY, Space::Library)))
            }
            Some(_) => self.check_call(goal).map(|()| None),
            None => Ok(helper),
        }
    }

    fn check_call(&mut self, goal: Name) -> Result<()> {
        let concealed = self.program.modules.concealed(goal.space);
        if concealed == Some(Concealed::Tests) {
            return Ok(());
        }
        let lending = &self.policy.lending;
        let culprit = match self.meaning(goal) {
            Some(Meaning::Program(slot)) => {
                let is_passed = || lending.lendable.contains(self.text(goal.functor.name));
                (self.is_beyond_rules(slot) && !is_passed()).then_some(goal.functor)
            }
            _ if Control::of(goal.functor).is_some() => self
                .forbidden(goal)
                .or_else(|| self.forbidden_control(&self.arguments[..2])),
            _ => self.forbidden(goal),
        };
        let Some(culprit) = culprit else {
            let defers = self.properties(goal.functor).has(Property::Defers);
            self.policy.has_deferred |=
                defers && concealed.is_none() && self.caller() != Caller::Free;
            return Ok(());
        };
        // Given code is free to call its own goals, but not whatever the program hands it.
        let name = self.text(culprit.name);
        let is_allowed = match concealed {
            Some(_) => lending.in_given_code.contains(name) || lending.lendable.contains(name),
            None => match self.caller() {
                Caller::Free => true,
                Caller::Directive => self.is_free_declaration(culprit),
                Caller::Program => false,
            },
        };
        if is_allowed {
            Ok(())
        } else {
            Err(refusal(culprit))
        }
    }

    /// Whether the predicate comes from a file of tests, and may do what the rules forbid. The program
    /// may not have it do that on its behalf.
    pub fn is_beyond_rules(&self, slot: PredicateId) -> bool {
        let is_exempt = |&slot: &PredicateId| {
            let source = self.program[slot].source;
            source.is_some_and(|it| self.policy.exempt.contains(&it))
                && !self.program.modules.is_concealed(self.program.name(slot).1)
        };
        let mut pending = Vec::from_iter(Some(slot).filter(is_exempt));
        let mut seen = HashSet::default();
        while let Some(slot) = pending.pop() {
            let clauses = self.program[slot]
                .clauses()
                .into_iter()
                .flat_map(|it| it.iter());
            let codes = clauses.filter_map(|clause| clause.code.as_ref());
            for step in codes.flat_map(|code| code.steps.iter()) {
                let goal = Name::new(step.site.goal, self.program.name(slot).1);
                match self.meaning(goal) {
                    Some(Meaning::Program(next)) => {
                        pending.extend(Some(next).filter(|it| is_exempt(it) && seen.insert(*it)))
                    }
                    Some(_)
                        if self.forbidden(goal).is_some()
                            || !self.properties(goal.functor).roles().is_empty() =>
                    {
                        return true;
                    }
                    _ => {}
                }
            }
        }
        false
    }

    /// Refuses to let the program give a forbidden predicate another name, which its tests might call.
    pub fn check_renaming(&self, name: Name, original: Name) -> Result<()> {
        match self.forbidden(original) {
            Some(culprit) if culprit != name.functor && self.caller() != Caller::Free => {
                Err(refusal(culprit))
            }
            _ => Ok(()),
        }
    }

    /// Checks the control constructs of a body that is being asserted. Its other goals are checked when
    /// they are called.
    #[cold]
    pub(super) fn check_asserted(&mut self, body: Cell) -> Result<()> {
        match self.forbidden_control(&[body]) {
            Some(goal) => Err(refusal(goal)),
            None => Ok(()),
        }
    }

    /// The first forbidden control construct in the bodies. These are compiled inline, so they never
    /// reach `call/N`.
    fn forbidden_control(&self, bodies: &[Cell]) -> Option<Functor> {
        let mut pending = bodies.to_vec();
        let mut seen = HashSet::default();
        while let Some(body) = pending.pop() {
            let body = self.strip_module(body).term;
            let Some(goal) = self.heap.functor(body) else {
                continue;
            };
            let is_construct = Control::of(goal).is_some()
                || goal.arity() == 0
                    && matches!(goal.name, Atom::CUT | Atom::TRUE | Atom::FAIL | Atom::FALSE);
            if is_construct && self.is_forbidden(goal) {
                return Some(goal);
            }
            if is_construct && seen.insert(self.heap.deref(body)) {
                pending.extend(self.heap.arguments(body));
            }
        }
        None
    }

    /// Finds for whom the current goal is called. The nearest frame outside the library decides,
    /// unless a nearer one runs a goal that was handed to the library earlier: a woken goal, a
    /// cleanup, a directive or a table's join.
    fn caller(&self) -> Caller {
        const WAKE: Atom = Atom::known("wake");
        const RUN_CLEANUPS: Atom = Atom::known("run_cleanups");
        const RUN_DIRECTIVE: Atom = Atom::known("run_directive");
        const RUN_CONDITION: Atom = Atom::known("run_condition");
        const CALL_FOR_PROGRAM: Atom = Atom::known("call_for_program");
        const JOIN_TABLE_VALUES: Atom = Atom::known("join_table_values");
        let bound_if = |is_bound, caller| if is_bound { caller } else { Caller::Free };
        let decide = |site: Site| match site.caller.name {
            _ if site.source != SourceId::LIBRARY => {
                Some(bound_if(self.policy.binds(site.source), Caller::Program))
            }
            WAKE | RUN_CLEANUPS => Some(bound_if(self.policy.has_deferred, Caller::Program)),
            RUN_DIRECTIVE | RUN_CONDITION => Some(bound_if(
                self.policy.binds(self.directive_source),
                Caller::Directive,
            )),
            CALL_FOR_PROGRAM | JOIN_TABLE_VALUES => Some(Caller::Program),
            _ => None,
        };
        let caller = self
            .stack
            .callers()
            .find_map(|(resume, _)| decide(resume.site));
        caller.unwrap_or(bound_if(self.policy.binds_query, Caller::Program))
    }

    /// Whether the ball is the one for a call in [`Self::violations`].
    pub fn is_violation(&self, ball: Cell) -> bool {
        let Some([formal, _]) = self.heap.unpack(ball, Atom::ERROR) else {
            return false;
        };
        let &[_, kind, _] = self.heap.arguments(formal) else {
            return false;
        };
        !self.violations.is_empty()
            && self
                .heap
                .atom(kind)
                .is_some_and(|kind| self.text(kind) == "forbidden")
    }

    /// Keeps the error for the host if it is a [`refusal`]. The run loop calls this once it has found
    /// the callers, which a builtin cannot do for itself.
    pub(super) fn note_violation(&mut self, throw: &Throw) {
        let Thrown::Error {
            words,
            culprit: Some(Culprit::Indicator(goal)),
            ..
        } = &*throw.0
        else {
            return;
        };
        if words[..] != REFUSED {
            return;
        }
        let goal = *goal;
        // Registering the predicate keeps its name from being freed by the atom collector.
        self.program.slot(goal, Space::User);
        self.backtrace.predicate = Some(goal);
        let place = self.backtrace.sites.first();
        let is_same = |old: &Violation| old.goal == goal && old.backtrace.sites.first() == place;
        if self.violations.len() < Self::MAX_VIOLATIONS && !self.violations.iter().any(is_same) {
            let backtrace = self.backtrace.clone();
            self.violations.push(Violation { goal, backtrace });
        }
    }
}

const REFUSED: [&str; 2] = ["call", "forbidden"];

fn refusal(goal: Functor) -> Throw {
    Throw::permission_error(REFUSED[0], REFUSED[1], goal)
}
