//! Leaving goals early: exceptions, and the cleanup goals that they and cuts set off.
//!
//! `catch/3` and `setup_call_cleanup/3` are disjunctions that mark their own choice point. A
//! catch's choice point holds a variable, and the catch is active while that is unbound. Exiting
//! the goal binds it, and backtracking into the goal unbinds it. A cleanup's choice point holds the
//! cleanup goal. A throw stores the ball, cuts to the nearest of either, and backtracks into it.

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;

use super::backtrace::{Backtrace, Blame};
use super::builtin::Flow;
use super::stack::{Alternative, ChoiceRef, CutLevel};
use super::{Machine, Next, Outcome};
use crate::atom::{Atom, Functor};
use crate::code::{Site, SourceId};
use crate::error::{Result, Stop, Throw, Thrown};
use crate::term::Cell;

/// The ball that abandons a query. No `catch/3` sees it, but cleanup goals run on its way out.
pub const ABORTED: Atom = Atom::known("$aborted");

impl Machine {
    #[cold]
    pub(super) fn raise(&mut self, mut throw: Throw, blame: Blame) -> Flow {
        const TOP_LEVEL: Functor = Functor::known("top_level", 0);
        // With a pause hook, an interrupt gets here only if the host has chosen to abort. It
        // becomes a ball, so that the pending cleanup goals run.
        if matches!(*throw.0, Thrown::Stop(Stop::Interrupted))
            && self.meter.on_pause.is_some()
            && self.stack.cleanup != ChoiceRef::NONE
        {
            self.meter.alarm.interrupt.store(false, Relaxed);
            throw = Throw::ball(ABORTED.into());
        }
        let is_abort =
            matches!(*throw.0, Thrown::Ball(ball) if self.heap.atom(ball) == Some(ABORTED));
        if !matches!(*throw.0, Thrown::Again) {
            self.trace_back(blame, matches!(*throw.0, Thrown::Stop(_)));
            let is_limit = throw.is_resource_error() || matches!(*throw.0, Thrown::Stop(_));
            if is_limit && self.backtrace.sites.is_empty() {
                self.backtrace.generators = self.generators();
            }
            self.note_violation(&throw);
            if throw.is_resource_error() {
                self.collect_soon();
            }
            let context = match blame {
                Blame::Step(step) if step.site.source == SourceId::LIBRARY => {
                    self.public_face(step)
                }
                Blame::Step(step) => Some(step.site.goal),
                Blame::Call(predicate) => Some(predicate),
                Blame::Caller(_) => {
                    Some((self.backtrace.sites.first()).map_or(TOP_LEVEL, |site| site.caller))
                }
            };
            let ball = throw
                .into_ball(&mut self.heap, &mut self.atoms, context)
                .map_err(Outcome::Stopped)?;
            self.ball = Some(self.heap.store_with_attributes(ball));
        }
        let handler = self
            .stack
            .choices()
            .find(|&level| level == self.stack.cleanup || !is_abort && self.is_active_catch(level));
        self.cut_to(handler.unwrap_or(ChoiceRef::BOTTOM));
        self.drop_bags(self.stack.choice);
        self.tables.abandon_from(self.stack.choice.end());
        if handler.is_some() {
            return Ok(Next::Backtrack);
        }
        self.restore(0);
        let ball = self
            .ball
            .take()
            .map_or(Cell::NIL, |ball| self.heap.load(&ball));
        Err(if is_abort {
            Outcome::Stopped(Stop::Interrupted)
        } else {
            Outcome::Uncaught(ball)
        }
        .into())
    }

    /// The same error, with `predicate` for its context instead of the builtin that raises it.
    pub fn blame(&mut self, throw: Throw, predicate: Functor) -> Throw {
        let ball = throw.into_ball(&mut self.heap, &mut self.atoms, Some(predicate));
        ball.map_or_else(Throw::from, Throw::ball)
    }

    pub(super) fn is_active_catch(&self, choice: ChoiceRef) -> bool {
        matches!(self.stack.alternative(choice), Alternative::Branch { state, .. } if self.heap.is_variable(state))
    }

    /// Passes on a ball that was caught, keeping its backtrace. `site` is a caller that has no frame.
    pub fn throw_again(&mut self, ball: Cell, site: Option<Site>) -> Throw {
        let callers = self.stack.callers().take(Backtrace::MAX_FRAMES);
        let outer = Vec::from_iter(callers.map(|(resume, _)| resume.site));
        let sites = &mut self.backtrace.sites;
        let index = sites.iter().take_while(|it| !outer.contains(it)).count();
        if let Some(site) = site.filter(|_| index < Backtrace::MAX_SITES) {
            sites.insert(index, site);
        }
        if self.is_violation(ball)
            && let Some(violation) = self.violations.last_mut()
        {
            violation.backtrace = self.backtrace.clone();
        }
        self.ball = Some(self.heap.store(ball));
        Throw::again()
    }

    /// Makes the newest choice point, that of a disjunction, a catch. Returns its level.
    pub fn enter_catch(&mut self) -> CutLevel {
        let exited = self.heap.new_variable();
        self.stack.set_state(self.stack.choice, exited);
        self.choice_level()
    }

    pub fn leave_catch(&mut self, level: CutLevel) {
        if level == self.choice_level() {
            self.pop_choice();
        } else if let Alternative::Branch { state, .. } = self.stack.alternative(level.choice()) {
            self.heap.bind(state, Cell::TRUE);
        }
    }

    /// Whether backtracking has brought a ball that unifies with `catcher`. One that does not is thrown on.
    pub fn catch_ball(&mut self, catcher: Cell) -> Result<bool> {
        let Some(stored) = &self.ball else {
            return Ok(false);
        };
        let ball = self.heap.load(stored);
        if !self.heap.unify(catcher, ball) {
            return Err(Throw::again());
        }
        self.ball = None;
        Ok(true)
    }

    /// Makes the newest choice point, that of a disjunction, a cleanup. Returns its level.
    pub fn enter_cleanup(&mut self, cleanup: Cell) -> CutLevel {
        let stack = &mut self.stack;
        stack.set_state(stack.choice, cleanup);
        stack
            .older_cleanups
            .push(std::mem::replace(&mut stack.cleanup, stack.choice));
        self.choice_level()
    }

    /// Forgets the newest cleanup, whose choice point is going or gone.
    pub fn leave_cleanup(&mut self) {
        let depth = self.stack.older_cleanups.len();
        self.held.pop_if(|(owner, _)| *owner == depth);
        self.stack.cleanup = self.stack.older_cleanups.pop().unwrap_or_default();
    }

    /// Keeps `value` until the newest cleanup goes.
    pub fn hold(&mut self, value: impl Any + Send) {
        self.held
            .push((self.stack.older_cleanups.len(), Box::new(value)));
    }

    /// What was [held](Self::hold) last.
    pub fn held<T: Any>(&mut self) -> Option<&mut T> {
        self.held.last_mut()?.1.downcast_mut()
    }

    /// Removes the choice points newer than `level`. If there were cleanups among them, returns the
    /// call that runs their goals.
    #[inline]
    pub fn cut(&mut self, level: CutLevel) -> Option<Next> {
        let level = level.choice();
        let cleanups = (self.stack.cleanup > level).then(|| self.release_cleanups(level));
        self.cut_to(level);
        cleanups
    }

    #[cold]
    fn release_cleanups(&mut self, level: ChoiceRef) -> Next {
        const RUN_CLEANUPS: Functor = Functor::known("run_cleanups", 1);
        let mut goals = Vec::new();
        while self.stack.cleanup > level {
            if let Alternative::Branch { state, .. } = self.stack.alternative(self.stack.cleanup) {
                goals.push(state);
            }
            self.leave_cleanup();
        }
        self.arguments[0] = self.heap.new_list(goals);
        self.library_call(RUN_CLEANUPS)
    }
}
