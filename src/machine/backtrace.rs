//! Where an error has happened, as far as the stack and the latest last call can tell.

use super::Machine;
use super::scope::Meaning;
use crate::atom::Functor;
use crate::code::{ANSWER, Kind, PointAddress, Site, SiteAddress, SourceId, Step};
use crate::program::Space;

/// Where something went wrong.
#[derive(Clone, Default)]
pub struct Backtrace {
    /// The predicate that was being called or run.
    pub predicate: Option<Functor>,
    /// The program's goal that led to it, then the goals that led to that one, as far as last calls
    /// have left a trace.
    pub sites: Vec<Site>,
    /// If a limit was reached outside the program's clauses, the predicates whose next answers were
    /// about to be tried, the newest first.
    pub generators: Vec<Functor>,
}

impl Backtrace {
    pub(super) const MAX_SITES: usize = 12;
    pub(super) const MAX_FRAMES: usize = 48;
}

/// The program's latest last call, whose place no frame remembers. Both tiers record the same calls:
/// those for which [`Site::is_worth_recording`] holds.
pub struct LastCall {
    pub site: SiteAddress,
    /// Where the clause that made it returns to.
    pub continuation: PointAddress,
    /// A copy of the latest site, which is used when `site` is empty.
    copy: Option<Site>,
}

impl Default for LastCall {
    fn default() -> Self {
        Self {
            site: SiteAddress::default(),
            continuation: ANSWER.address(),
            copy: None,
        }
    }
}

impl LastCall {
    /// Returns the site, and keeps a copy of it, so that the code which holds it may be dropped.
    pub(super) fn copy_site(&mut self) -> Option<Site> {
        self.copy = self.site.take().or(self.copy);
        self.copy
    }
}

#[derive(Clone, Copy)]
pub(super) enum Blame<'a> {
    Step(&'a Step),
    /// The predicate being called.
    Call(Functor),
    /// Whoever called this predicate.
    Caller(Functor),
}

impl Machine {
    /// After a stop, the whole stack is searched for more sites, since the loop that is to blame may
    /// lie far below the top.
    pub(super) fn trace_back(&mut self, blame: Blame, is_stop: bool) {
        let mut sites = std::mem::take(&mut self.backtrace.sites);
        sites.clear();
        let (mut continuation, mut frame) = (self.stack.continuation, self.stack.frame);
        let predicate = match blame {
            Blame::Call(predicate) | Blame::Caller(predicate) => predicate,
            Blame::Step(step) => {
                sites.extend(Some(step.site).filter(|site| site.source != SourceId::LIBRARY));
                if step.framed {
                    (continuation, frame) = self.stack.caller_of(frame);
                }
                step.site.caller
            }
        };
        let (mut inner, mut last_call) = (predicate, self.last_call.copy_site());
        for _ in 0..Backtrace::MAX_FRAMES {
            // The recorded last call belongs here if it returns to this continuation and called the
            // predicate that is running. A dynamic callee is accepted too, since an asserted rule
            // may run by way of the library and leave no site of its own.
            let still_runs = |site: &mut Site| {
                let is_dynamic = |slot| self.program[slot].dynamic;
                self.last_call.continuation == continuation
                    && (site.goal == inner || self.predicates_named(site.goal).all(is_dynamic))
            };
            sites.extend(last_call.take_if(still_runs));
            let Kind::Return(resume) = &continuation.get().kind else {
                break;
            };
            sites.extend(Some(resume.site).filter(|site| site.source != SourceId::LIBRARY));
            if sites.len() >= Backtrace::MAX_SITES {
                break;
            }
            inner = resume.site.caller;
            (continuation, frame) = self.stack.caller_of(frame);
        }
        if is_stop {
            for (resume, _) in self.stack.frames_from(continuation, frame) {
                let is_new =
                    resume.site.source != SourceId::LIBRARY && !sites.contains(&resume.site);
                sites.extend(is_new.then_some(resume.site));
                if sites.len() >= 2 * Backtrace::MAX_SITES {
                    break;
                }
            }
        }
        self.backtrace = Backtrace {
            predicate: Some(predicate),
            sites,
            generators: Vec::new(),
        };
    }

    /// The program's predicates that the newest choice points would retry. The list ends at the
    /// first choice point that is neither a retry nor a search.
    pub(super) fn generators(&self) -> Vec<Functor> {
        let choices = self.stack.choices().take(Backtrace::MAX_SITES);
        let retried = choices.map_while(|choice| match &self.stack.target(choice).get().kind {
            Kind::Retry(procedure, _) => {
                let (functor, space) = self.program.name(procedure.get().slot);
                space.is_module().then_some(Some(functor))
            }
            Kind::Search => Some(None),
            _ => None,
        });
        retried.flatten().collect()
    }

    /// The predicate to name for an error inside the library: one that a program can call.
    pub(super) fn public_face(&self, step: &Step) -> Option<Functor> {
        let called = self.backtrace.sites.first().map(|site| site.goal);
        let is_public = |goal: &Functor| {
            let name = self.text(goal.name);
            name != "call" && self.library().provides(name, goal.arity())
        };
        let (mut continuation, mut frame) = (self.stack.continuation, self.stack.frame);
        if step.framed {
            (continuation, frame) = self.stack.caller_of(frame);
        }
        let waiting = self
            .stack
            .frames_from(continuation, frame)
            .map(|(it, _)| it.site);
        let callers = (std::iter::once(step.site)
            .chain(waiting)
            .take(Backtrace::MAX_SITES))
        .take_while(|site| site.source == SourceId::LIBRARY)
        .map(|site| site.caller);
        let runs_goals = |goal: &Functor| !self.properties(*goal).roles().is_empty();
        let nearest = || {
            let mut outer = callers.take_while(|caller| !runs_goals(caller));
            outer.find_map(|it| Some(it).filter(is_public).or_else(|| self.exported_as(it)))
        };
        let direct = [step.site.caller].into_iter().chain(called).find(is_public);
        let is_imported = |&goal: &Functor| matches!(self.meaning(goal.into()), Some(Meaning::Library { functor, .. }) if functor != goal);
        (direct.or(called.filter(is_imported)).or_else(nearest))
            .or(Some(step.site.goal).filter(is_public))
    }

    /// The name that a program has imported a private predicate of the library under.
    fn exported_as(&self, private: Functor) -> Option<Functor> {
        let own = self.program.find(private, Space::Library)?;
        let importer =
            (self.program.slots()).find(|&slot| self.program[slot].import == Some(own))?;
        Some(self.program.name(importer).0)
    }
}
