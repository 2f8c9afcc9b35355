//! The run loop, and the life of a query: start, solve, solve again, finish.
//!
//! The loop never calls itself. Whatever needs Prolog to run (a cleanup goal, a directive, the goal
//! of `findall/3`) is itself written in Prolog.

use super::stack::{Alternative, ChoiceRef, FrameRef, LocalStack};
use super::{LastCall, Machine, Next, Outcome, Stripped};
use crate::atom::{Atom, Functor};
use crate::code::{ANSWER, BOTTOM, MAX_ARGUMENTS};
use crate::compile;
use crate::error::{Result, Throw, Thrown};
use crate::program::{Name, Space};
use crate::term::Cell;

impl Machine {
    /// Begins a query, whose terms the caller has just built on the heap. The collector moves them,
    /// so `kept` is the way back to its variables. The query must later be [finished](Self::finish).
    ///
    /// In [`Space::Library`] the goal is a single call, and may be to a private predicate.
    pub fn start(&mut self, goal: Cell, kept: Cell, space: Space) {
        const CALL: Functor = Functor::known("call", 1);
        const TRACE_QUERY: Functor = Functor::known("trace_query", 1);
        self.wake_globals();
        self.push_choice(&BOTTOM, kept, 0, 0);
        self.meter.restart();
        self.tracer.restart();
        self.backtrace.sites.clear();
        self.backtrace.predicate = None;
        self.resume = Some(match (space, self.heap.functor(goal)) {
            (Space::Library, Some(functor)) => {
                self.arguments[..functor.arity()].copy_from_slice(self.heap.arguments(goal));
                self.library_call(functor)
            }
            _ => {
                self.arguments[0] = goal;
                self.library_call(if self.tracer.is_watching() {
                    TRACE_QUERY
                } else {
                    CALL
                })
            }
        });
        // A query that makes no inference reaches no other safepoint, yet may leave atoms to
        // collect. An error can be ignored here, because the next safepoint raises it again.
        if space == Space::User {
            let _ = self.safepoint(1);
        }
    }

    /// Looks for the next answer.
    pub fn solve(&mut self) -> Outcome {
        // `resume` stays empty while the query runs, so that a panic leaves the query ended.
        let Some(next) = self.resume.take() else {
            return Outcome::NoMore;
        };
        let outcome = match self.poll().map_err(|throw| *throw.0) {
            Err(Thrown::Stop(stop)) => Outcome::Stopped(stop),
            _ => self.run(next),
        };
        if matches!(outcome, Outcome::Answer) {
            self.resume = Some(Next::Backtrack);
        }
        outcome
    }

    /// After an answer, has the next [`Self::solve`] call a library predicate with [`Self::kept`]
    /// instead of backtracking. It is to succeed once, and so give the same answer again.
    pub fn extend_answer(&mut self, predicate: Functor) {
        self.arguments[0] = self.kept();
        (self.stack.continuation, self.stack.frame) = (ANSWER.address(), FrameRef::default());
        self.resume = Some(self.library_call(predicate));
    }

    pub fn kept(&self) -> Cell {
        match self.stack.alternative(ChoiceRef::BOTTOM) {
            Alternative::Bottom { kept } => kept,
            _ => unreachable!("a query begins with its bottom choice point"),
        }
    }

    /// Whether anything is left on the heap or the stack for [`Self::finish`] to clear.
    pub fn is_busy(&self) -> bool {
        self.heap.top() > 0 || self.stack.choice != ChoiceRef::NONE
    }

    /// Whether the latest answer left a choice point.
    pub fn may_have_more(&self) -> bool {
        self.resume.is_some() && self.stack.choice != ChoiceRef::BOTTOM
    }

    /// Cuts the query. Says whether that has left cleanup goals for [`Self::solve`] to run.
    pub fn cut_query(&mut self) -> bool {
        self.resume = self
            .resume
            .take()
            .and_then(|_| self.cut(ChoiceRef::BOTTOM.level()));
        self.resume.is_some()
    }

    /// Cuts the query and empties the stacks. Cleanup goals run, unless the query was stopped.
    /// It is safe to call at any time, also after a panic.
    pub fn finish(&mut self) {
        self.stack.is_stale = false;
        if self.resume.take().is_some()
            && let Some(cleanups) = self.cut(ChoiceRef::BOTTOM.level())
        {
            self.run(cleanups);
        }
        self.held.clear();
        self.policy.binds_query = false;
        self.suspend_globals();
        self.streams.abandon_captures();
        self.drop_bags(ChoiceRef::NONE);
        self.tables.end_query();
        self.heap.cells.truncate(0);
        self.heap.trail.truncate(0);
        self.heap.boundary = Cell::default();
        self.stack = LocalStack {
            words: std::mem::take(&mut self.stack.words),
            ..LocalStack::default()
        };
        (self.ball, self.last_call) = (None, LastCall::default());
        self.release_idle_memory();
    }

    fn run(&mut self, mut next: Next) -> Outcome {
        loop {
            self.check_boundary();
            let flow = if let Some(flow) = self.transfer_to_rust(next) {
                flow
            } else if let Some(code) = self.native_code_for(next) {
                self.run_native(code)
            } else {
                self.interpret_transfer(next)
            };
            match flow {
                Ok(following) => next = following,
                Err(outcome) => return *outcome,
            }
        }
    }

    /// `call/N`: the transfer to `goal` with `extra` arguments added. A cut in it is local to it.
    #[inline]
    pub fn call_goal(&mut self, goal: Cell, extra: &[Cell]) -> Result<Next> {
        let Stripped { space, term, .. } = self.strip_module(goal);
        let goal = self.heap.deref(term);
        let named = self.callable_functor(goal)?;
        let functor = Functor::new(named.name, named.arity() + extra.len());
        if functor.arity() > MAX_ARGUMENTS {
            return Err(Throw::representation_error("max_procedure_arity"));
        }
        for (argument, &cell) in self
            .arguments
            .iter_mut()
            .zip(self.heap.arguments(goal).iter().chain(extra))
        {
            *argument = cell;
        }
        if self.policy.supervises_calls()
            && let Some(other) = self.supervise_call(Name::new(functor, space))?
        {
            return Ok(Next::Call(
                self.program.slot_to_call(other.functor, other.space),
            ));
        }
        // `call/N` of itself counts, or a cyclic goal would pass any limit on inferences.
        if functor.name == Atom::CALL {
            self.meter.count_inference()?;
        }
        if compile::is_control(functor) {
            return self.call_control(functor, space);
        }
        Ok(Next::Call(self.program.slot_to_call(functor, space)))
    }

    fn call_control(&mut self, functor: Functor, space: Space) -> Result<Next> {
        const CALL_BODY: Functor = Functor::known("call_body", 2);
        let goal = self.heap.new_compound(functor.name, &self.arguments[..2]);
        self.arguments[0] = compile::to_body_in(&mut self.heap, goal, space.module())?;
        self.arguments[1] = self.level_term(self.choice_level());
        Ok(self.library_call(CALL_BODY))
    }

    /// The transfer to a builtin or a library predicate, whatever the program has redefined.
    pub fn library_call(&mut self, functor: Functor) -> Next {
        Next::Call(self.program.slot_to_call(functor, Space::Library))
    }
}
