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
use crate::program::Name;
use crate::term::Cell;

/// The builtin and library predicates that a program may call, control constructs included.
#[derive(Default)]
pub struct Rules {
    /// What messages call the list.
    pub name: String,
    pub allowed: HashSet<(String, usize)>,
}

impl Rules {
    pub fn lists(&self, name: &str, arity: usize) -> bool {
        self.allowed.contains(&(name.into(), arity))
    }

    /// Whether a program that has no predicate of this name may not call it.
    pub fn forbid(&self, library: &Library, name: &str, arity: usize) -> bool {
        library.provides(name, arity) && !self.lists(name, arity)
    }
}

/// A call that was refused. It is kept for the host, since the program may catch the error.
#[derive(Clone)]
pub struct Violation {
    pub goal: Functor,
    pub backtrace: Backtrace,
}

/// For whom a goal is being called.
enum Caller {
    Query,
    Directive,
    Clause(Site),
}

impl Machine {
    const MAX_VIOLATIONS: usize = 32;

    /// The library's name for what this name means, if the rules forbid that.
    fn forbidden(&self, name: Name) -> Option<Functor> {
        let rules = self.policy.rules.as_ref()?;
        let Meaning::Library { public, .. } = self.meaning(name)? else {
            return None;
        };
        (!rules.lists(self.text(public.name), public.arity())).then_some(public)
    }

    pub fn is_forbidden(&self, goal: Functor) -> bool {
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

    /// Checks the call that `call/N` has put together in [`Self::arguments`].
    #[cold]
    pub(super) fn check_call(&mut self, goal: Name) -> Result<()> {
        const UNIFY: Functor = Functor::known("=", 2);
        const PHRASE: Atom = Atom::known("phrase");
        let forbidden = match self.forbidden(goal) {
            None if Control::of(goal.functor).is_some() => {
                self.forbidden_control(&self.arguments[..2])
            }
            forbidden => forbidden,
        };
        let Some(goal) = forbidden else {
            return Ok(());
        };
        match self.caller() {
            Caller::Query => Ok(()),
            Caller::Directive if !self.policy.binds(self.directive_source) => Ok(()),
            Caller::Clause(site) if self.policy.is_exempt(site.source) => Ok(()),
            Caller::Directive if self.properties(goal).has(Property::Declaration) => Ok(()),
            // This is how a grammar body matches its terminals.
            Caller::Clause(site) if goal == UNIFY && site.goal.name == PHRASE => Ok(()),
            _ => Err(refusal(goal)),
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

    fn caller(&self) -> Caller {
        const RUN_CLEANUPS: Functor = Functor::known("run_cleanups", 1);
        const RUN_DIRECTIVE: Atom = Atom::known("run_directive");
        // A cleanup goal may run after the clause that set it up has gone. It is blamed on the program
        // if the rules let the program set one up.
        let may_clean_up = |rules: &std::sync::Arc<Rules>| {
            rules.lists("setup_call_cleanup", 3) || rules.lists("call_cleanup", 2)
        };
        for (resume, _) in self.stack.callers() {
            let site = resume.site;
            if site.source != SourceId::LIBRARY
                || site.caller == RUN_CLEANUPS
                    && self.policy.rules.as_ref().is_some_and(may_clean_up)
            {
                return Caller::Clause(site);
            }
            if site.caller.name == RUN_DIRECTIVE {
                return Caller::Directive;
            }
        }
        Caller::Query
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
        self.program.slot(goal, crate::program::Space::User);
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
