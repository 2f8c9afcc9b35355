//! One query or consult on an engine's machine: its timing, its errors, and the cleanup after it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use super::exchange::Exchange;
use super::residue::Settings;
use super::term::Export;
use super::{Engine, Error};
use crate::atom::Atom;
use crate::diagnostic::{Location, Reporter};
use crate::error::{Stop, Throw};
use crate::explain::{explain_ball, explain_stop};
use crate::load;
use crate::machine::{Machine, Outcome};
use crate::platform::Instant;
use crate::program::Space;
use crate::rules;
use crate::term::Cell;

/// What one query or consult may spend.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    pub deadline: Option<Instant>,
    pub inferences: Option<u64>,
    pub output: Option<usize>,
}

/// The lower of a limit, if there is one, and another.
pub fn tightened<T: Ord>(limit: Option<T>, other: T) -> Option<T> {
    limit.into_iter().chain([other]).min()
}

/// However it ends, even by a panic in the host's code, the engine is left idle.
pub struct Run<'engine> {
    pub engine: &'engine mut Engine,
    /// What an error points at, if no goal of the program can be blamed.
    pub origin: Location,
    /// What to put back at the end.
    pub settings: Option<Settings>,
    is_over: bool,
    time_left: Option<Duration>,
    deadline: Option<Instant>,
}

/// The bytes that a parameter, an answer or a ball may take. A small one fits however full the engine
/// is, so that the host can always ask what is there, and remove it.
pub fn room_for_host(m: &Machine) -> usize {
    m.memory_left().max(16 << 10)
}

impl<'engine> Run<'engine> {
    pub fn new(engine: &'engine mut Engine, origin: Location, limits: Limits) -> Self {
        engine.diagnosis = None;
        let mut run = Self {
            engine,
            origin,
            settings: None,
            is_over: false,
            time_left: limits.time,
            deadline: limits.deadline,
        };
        // The host may have leaked the last run instead of dropping it.
        if run.machine().is_busy() {
            run.tidy();
        }
        let m = run.machine();
        m.streams.allowance = limits.output.unwrap_or(usize::MAX);
        m.meter.inference_limit = limits.inferences;
        run.settings = Settings::of(m);
        run
    }

    pub fn machine(&mut self) -> &mut Machine {
        &mut self.engine.machine
    }

    /// Ends the query and makes its limits whole again, but leaves any load in progress open.
    pub fn renew(&mut self) {
        self.timed(Machine::finish);
        self.time_left = self.engine.limits.time;
        self.machine().streams.allowance = self.engine.limits.output.unwrap_or(usize::MAX);
    }

    pub fn start_in_library(&mut self, goal: &str) {
        let m = self.machine();
        let goal = m.atom(goal);
        m.start(goal, Cell::NIL, Space::Library);
    }

    /// Ends a query that could not start. Such queries leave atoms behind, which are collected only
    /// when one does start.
    pub fn give_up(&mut self) {
        let m = self.machine();
        m.heap.cells.truncate(0);
        m.start(Cell::TRUE, Cell::NIL, Space::User);
        m.finish();
    }

    /// Looks for the next answer, and says whether there is one.
    pub fn step(&mut self) -> Result<bool, Error> {
        self.solve().map_err(|error| self.heeded(error))
    }

    /// Passes an error on, and clears the interrupt flag if that was the cause. An interrupted wait
    /// or copy leaves the flag set, and it must not end the next query too.
    pub fn heeded(&self, error: Error) -> Error {
        if matches!(error, Error::Interrupted) {
            let alarm = &self.engine.machine.meter.alarm;
            alarm.interrupt.store(false, Relaxed);
        }
        error
    }

    fn solve(&mut self) -> Result<bool, Error> {
        let outcome = self.timed(Machine::solve);
        let flushed = self.machine().streams.flush();
        let m = &mut *self.engine.machine;
        if !m.violations.is_empty() {
            // A violation that ended the query becomes its diagnosis, so it is not reported twice.
            if matches!(outcome, Outcome::Uncaught(ball) if m.is_violation(ball)) {
                m.violations.retain(|violation| {
                    violation.backtrace.sites.first() != m.backtrace.sites.first()
                });
            }
            rules::report_violations(m, &self.origin);
        }
        match outcome {
            Outcome::Answer => Ok(flushed.map(|()| true)?),
            Outcome::NoMore => Ok(flushed.map(|()| false)?),
            Outcome::Uncaught(ball) => Err(self.uncaught(ball)),
            Outcome::Stopped(stop) => {
                // Output must be flushed even when the program halts.
                if matches!(stop, Stop::Halt(_)) {
                    flushed?;
                }
                self.engine.diagnosis = explain_stop(&mut self.engine.machine, stop, &self.origin);
                Err(self.take_failure().unwrap_or(stop.into()))
            }
        }
    }

    /// Ends the run, as dropping it does, but returns any failure to write its cleanup goals' output,
    /// or an error that the host's predicates gave them.
    pub fn close(mut self) -> Result<(), Error> {
        let failure = self.tidy();
        self.is_over = true;
        let flushed = self.machine().streams.flush();
        let failure = failure.or(flushed.err().map(Error::from));
        failure.map_or(Ok(()), |error| Err(self.heeded(error)))
    }

    /// What the host is told of an error that arose outside any goal.
    pub fn error(&mut self, throw: Throw) -> Error {
        let m = self.machine();
        match throw.into_ball(&mut m.heap, &mut m.atoms, None) {
            Ok(ball) => self.uncaught(ball),
            Err(stop) => stop.into(),
        }
    }

    fn uncaught(&mut self, ball: Cell) -> Error {
        let m = &mut *self.engine.machine;
        self.engine.diagnosis = Some(explain_ball(m, ball, &self.origin));
        let resource = m.heap.unpack(ball, Atom::ERROR).and_then(|[formal, _]| {
            let [resource] = m.heap.unpack(formal, m.atoms.find("resource_error")?)?;
            m.heap.atom(resource)
        });
        if resource.is_some_and(|resource| m.text(resource) == "memory") {
            return Error::MemoryLimit;
        }
        Error::Exception(Export::new(&m.heap, &m.atoms, room_for_host(m)).abridged(ball))
    }

    /// The time limit counts only what the engine spends, not what the host does between answers.
    pub fn timed<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        let m = &mut *self.engine.machine;
        let Some(left) = &mut self.time_left else {
            m.meter.set_deadline(self.deadline);
            return work(m);
        };
        let start = Instant::now();
        let deadlines = start.checked_add(*left).into_iter().chain(self.deadline);
        m.meter.set_deadline(deadlines.min());
        let result = work(m);
        *left = left.saturating_sub(start.elapsed());
        result
    }

    fn take_failure(&mut self) -> Option<Error> {
        let m = self.machine();
        m.read_state::<Exchange>()?;
        m.state::<Exchange>().failure.take()
    }

    /// Ends the query and restores the engine's settings. Returns the error, if one of the host's
    /// predicates failed with one during a cleanup goal.
    fn tidy(&mut self) -> Option<Error> {
        self.timed(Machine::finish);
        let m = &mut *self.engine.machine;
        rules::report_violations(m, &self.origin);
        load::abandon(m);
        m.restore_sealed_state();
        if let Some(settings) = self.settings.take() {
            settings.restore(m);
        }
        if m.read_state()
            .is_some_and(|it: &Reporter| it.collected.is_some())
        {
            m.state::<Reporter>().collected = None;
        }
        m.read_state::<Exchange>()?;
        let exchange = std::mem::take(m.state::<Exchange>());
        if exchange.has_reached_tables {
            m.tables.drop_all();
        }
        exchange.failure
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        if !self.is_over {
            self.tidy();
            // There is no way to report a failure here, and a panic during another would abort.
            let streams = &mut self.machine().streams;
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| streams.flush()))
                && !thread::panicking()
            {
                resume_unwind(panic);
            }
        }
    }
}
