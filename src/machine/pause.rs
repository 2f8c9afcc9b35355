//! Pausing a query for the host: on an interrupt, and at the tracer's ports.
//!
//! The tracer is a meta-interpreter in the library (`tracer.pl`). While it is on, the machine gets one
//! unit of fuel at a time, so every call in either tier reaches a checkpoint and can be diverted to it.
//! When it is off, it costs nothing.

use std::cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Machine, Next};
use crate::atom::Functor;
use crate::code::PredicateId;
use crate::error::{Result, Stop};
use crate::stream::StreamId;
use crate::syntax::quoted_atom;

/// Why a query has paused. See [`Builder::on_pause`](crate::Builder::on_pause).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pause<'a> {
    /// It was interrupted in this predicate, which is given as `name/arity`.
    Interrupt(&'a str),
    /// The tracer has reached a port, which this line describes.
    Port(&'a str),
    /// As `Port`, but `leash/1` has asked that nobody be made to wait here. The answer is ignored.
    UnleashedPort(&'a str),
}

/// How a query goes on after a [`Pause`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resume {
    /// It runs on. From a port, this is a leap to the next spy point.
    Continue,
    /// It pauses at the next port.
    Creep,
    /// It pauses when the port's goal has exited, failed or thrown.
    Skip,
    /// Its cleanup goals run, and it ends with [`Error::Interrupted`](crate::Error::Interrupted).
    Abort,
    /// It goes back to the Call port of the port's goal, and undoes the bindings made since.
    Retry,
}

pub type PauseHook = Arc<dyn Fn(Pause) -> Resume + Send + Sync>;

/// Which ports the tracer stops at.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stops {
    #[default]
    Nowhere,
    Everywhere,
    AtSpyPoints,
    /// Only on leaving the goal with this number.
    After(usize),
}

#[derive(Clone, Default)]
pub struct Tracer {
    /// In a cell because an interrupt, which may come in the middle of a builtin, can change it.
    stops: cell::Cell<Stops>,
    /// What `stops` is when a query begins.
    initial: Stops,
    /// Whether `trace/0` and spy points do nothing.
    pub is_disabled: bool,
    pub spy_points: BTreeSet<(String, usize)>,
    /// The ports that are shown without a question.
    pub unleashed: Vec<&'static str>,
    /// Whether the answer at the latest port was [`Resume::Retry`].
    pub is_retrying: bool,
    /// How many goals this query has traced.
    pub goals: usize,
    /// How many traced goals are running.
    pub depth: usize,
}

impl Tracer {
    pub fn stops(&self) -> Stops {
        self.stops.get()
    }

    /// Whether goals must go through the tracer.
    pub fn is_watching(&self) -> bool {
        matches!(self.stops(), Stops::Everywhere | Stops::AtSpyPoints)
    }

    pub(super) fn restart(&mut self) {
        self.stops.set(self.initial);
        (self.goals, self.depth) = (0, 0);
    }
}

impl Machine {
    /// For the rest of this query, and for later ones.
    pub fn set_tracing(&mut self, stops: Stops) {
        if !self.tracer.is_disabled {
            self.tracer.initial = stops;
            self.stop_next(stops);
        }
    }

    fn stop_next(&mut self, stops: Stops) {
        self.tracer.stops.set(stops);
        self.meter.end_slice();
    }

    /// Without a hook, an interrupt ends the query.
    #[cold]
    pub(super) fn pause_for_interrupt(&self) -> Result<()> {
        let (running, _) = self.program.name(self.callee);
        let running = format!(
            "{}/{}",
            quoted_atom(self.text(running.name)),
            running.arity()
        );
        let hook = self.meter.on_pause.as_ref();
        match hook.map_or(Resume::Abort, |hook| hook(Pause::Interrupt(&running))) {
            Resume::Continue => {}
            Resume::Creep | Resume::Skip | Resume::Retry => {
                self.tracer.stops.set(Stops::Everywhere)
            }
            Resume::Abort => return Err(Stop::Interrupted.into()),
        }
        Ok(())
    }

    /// `entered` is the goal's number, at a port that leads into it. Without a hook, the line goes
    /// to standard error and the tracer creeps on.
    pub fn pause_at_port(&mut self, line: &str, entered: Option<usize>, waits: bool) -> Result<()> {
        self.streams.flush_output(StreamId::OUTPUT)?;
        let resume = match &self.meter.on_pause {
            Some(hook) if waits => hook(Pause::Port(line)),
            Some(hook) => {
                hook(Pause::UnleashedPort(line));
                Resume::Creep
            }
            None => {
                self.streams
                    .write(StreamId::ERROR, format!("{line}\n").as_bytes())?;
                Resume::Creep
            }
        };
        self.tracer.is_retrying = resume == Resume::Retry;
        self.stop_next(match resume {
            Resume::Continue if self.tracer.spy_points.is_empty() => Stops::Nowhere,
            Resume::Continue => Stops::AtSpyPoints,
            Resume::Creep | Resume::Retry => Stops::Everywhere,
            Resume::Skip => entered.map_or(Stops::Everywhere, Stops::After),
            Resume::Abort => return Err(Stop::Interrupted.into()),
        });
        Ok(())
    }

    /// The transfer that takes the place of a call, if the tracer must see it.
    #[cold]
    pub(super) fn divert_to_tracer(&mut self, slot: PredicateId) -> Option<Next> {
        const TRACE_GOAL: Functor = Functor::known("trace_goal", 1);
        let (functor, space) = self.program.name(slot);
        if !self.tracer.is_watching() || !space.is_module() || self.program[slot].is_foreign() {
            return None;
        }
        let goal = match &self.arguments[..functor.arity()] {
            [] => functor.name.into(),
            arguments => self.heap.new_compound(functor.name, arguments),
        };
        self.arguments[0] = self.qualify(space, goal);
        Some(self.library_call(TRACE_GOAL))
    }
}
