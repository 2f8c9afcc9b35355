//! Counting inferences, and stopping in time.
//!
//! An inference is a call to a predicate that has clauses. Each burns one unit of fuel, which is
//! handed out in small slices; between slices the machine looks at its limits, the clock and the
//! interrupt flag. Work that makes no inference uses up *ticks* or adds to the heap's *effort*
//! instead, and leads to the same look.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use super::{Machine, PauseHook};
use crate::atom::Atom;
use crate::error::{Result, Stop, Throw};
use crate::platform::Instant;
use crate::stream::Alarm;
use crate::term::Cell;

const SLICE: u64 = 4096;
const TICKS: i64 = 1024;
/// In cells visited.
const LONG_EFFORT: usize = 1 << 16;

const TOO_LONG: Atom = Atom::known("time_limit_exceeded");
const TOO_MANY_INFERENCES: Atom = Atom::known("inference_limit_exceeded");

#[derive(Default)]
pub struct Meter {
    /// What is left of the current slice.
    pub fuel: i64,
    pub ticks: i64,
    /// All the fuel that this engine has been given.
    pub granted: u64,
    /// The count of inferences when the query began.
    at_start: u64,
    /// The most inferences that each query may make.
    pub inference_limit: Option<u64>,
    /// The alarm's deadline, which can be read here without a lock.
    deadline: Option<Instant>,
    pub alarm: Arc<Alarm>,
    pub on_pause: Option<PauseHook>,
    /// When each [`Budget`] runs out.
    budget_ends: [std::cell::Cell<Option<u64>>; 2],
}

/// A limit that the program sets for itself. Unlike the host's, it throws a ball that can be caught.
#[derive(Clone, Copy)]
pub enum Budget {
    /// In microseconds.
    Time,
    Inferences,
}

impl Meter {
    /// Since the engine was made.
    pub fn inferences(&self) -> u64 {
        self.granted - self.fuel as u64
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        if std::mem::replace(&mut self.deadline, deadline) != deadline {
            self.alarm.set_deadline(deadline);
        }
    }

    /// Counts work that a builtin has done as so many inferences.
    pub fn charge(&mut self, inferences: u64) {
        let from_slice = inferences.min(self.fuel as u64);
        self.fuel -= from_slice as i64;
        self.granted += inferences - from_slice;
    }

    pub(super) fn restart(&mut self) {
        self.end_slice();
        self.at_start = self.granted;
        self.budget_ends = Default::default();
    }

    /// The reading of the clock that the budget is measured on.
    pub fn now(&self, budget: Budget) -> u64 {
        static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
        match budget {
            Budget::Time => ORIGIN.elapsed().as_micros() as u64,
            Budget::Inferences => self.inferences(),
        }
    }

    pub fn budget_end(&self, budget: Budget) -> Option<u64> {
        self.budget_ends[budget as usize].get()
    }

    pub fn set_budget_end(&mut self, budget: Budget, moment: Option<u64>) {
        self.budget_ends[budget as usize].set(moment);
        self.end_slice();
    }

    /// How much of the budget is left. If nothing is, this lifts the budget and throws `ball`.
    fn budget_left(&self, budget: Budget, ball: Atom) -> Result<u64> {
        match self
            .budget_end(budget)
            .map(|moment| moment.saturating_sub(self.now(budget)))
        {
            Some(0) => {
                self.budget_ends[budget as usize].set(None);
                Err(Throw::ball(ball.into()))
            }
            left => Ok(left.unwrap_or(u64::MAX)),
        }
    }

    /// Has the next inference go through [`Machine::checkpoint`].
    pub fn end_slice(&mut self) {
        self.granted -= std::mem::take(&mut self.fuel) as u64;
    }

    /// Counts an inference where there can be no checkpoint.
    pub(super) fn count_inference(&mut self) -> Result<()> {
        if self.fuel > 0 {
            self.fuel -= 1;
        } else if self
            .inference_limit
            .is_some_and(|limit| self.granted - self.at_start >= limit)
        {
            return Err(Stop::InferenceLimit.into());
        } else {
            self.granted += 1;
        }
        Ok(())
    }

    pub(super) fn fork(&self) -> Self {
        Self {
            on_pause: self.on_pause.clone(),
            ..Self::default()
        }
    }
}

impl Machine {
    /// Comes before an inference with `arity` arguments, if the fuel or the room has run out.
    #[cold]
    pub(super) fn checkpoint(&mut self, arity: usize) -> Result<()> {
        self.notice_stop()?;
        self.meter.end_slice();
        let spent = self.meter.granted - self.meter.at_start;
        let left = self
            .meter
            .inference_limit
            .map_or(u64::MAX, |limit| limit.saturating_sub(spent));
        if left == 0 {
            return Err(Stop::InferenceLimit.into());
        }
        let left = left.min(
            self.meter
                .budget_left(Budget::Inferences, TOO_MANY_INFERENCES)?,
        );
        self.safepoint(arity)?;
        // Constant collection thins out as the stacks grow, so that a test still takes linear time.
        let live = (self.heap.top() + self.stack.top()) as u64;
        let slice = if self.tracer.is_watching() {
            1
        } else if self.memory.collect_always {
            1 + spent % 3 + live / 256
        } else {
            SLICE
        };
        self.meter.fuel = slice.min(left) as i64;
        self.meter.granted += slice.min(left);
        Ok(())
    }

    /// Looks at the limits, from a place where nothing can be collected.
    pub fn poll(&self) -> Result<()> {
        self.notice_stop()?;
        // A run of builtins that each double a term would fill any memory before the next
        // inference. The margin is for garbage, which that inference would collect.
        if self.heap.top() > (self.memory.limit / size_of::<Cell>()).max(LONG_EFFORT) * 3 / 2 {
            return Err(Throw::out_of_memory());
        }
        Ok(())
    }

    /// For a builtin to call in each round of a loop whose rounds [spend](crate::term::Heap::spend)
    /// effort.
    #[inline]
    pub fn poll_after_effort(&self) -> Result<()> {
        if self.heap.effort.get() < LONG_EFFORT {
            return Ok(());
        }
        self.poll()
    }

    /// Stops the query if it has been interrupted, or is out of time.
    fn notice_stop(&self) -> Result<()> {
        self.heap.effort.set(0);
        if self.meter.alarm.interrupt.load(Relaxed) {
            self.meter.alarm.interrupt.store(false, Relaxed);
            self.pause_for_interrupt()?;
        }
        match self.meter.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::TimeLimit.into()),
            _ => self.meter.budget_left(Budget::Time, TOO_LONG).map(drop),
        }
    }

    /// Counts a retry that is no inference, and now and then looks at the limits. Such retries
    /// alone can keep a query busy for ever.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.meter.ticks -= 1;
        if self.meter.ticks > 0 && self.heap.effort.get() < LONG_EFFORT {
            return Ok(());
        }
        self.meter.ticks = TICKS;
        self.poll()
    }

    /// Any builtin may have taken long, so with a deadline each is followed by a look at the clock.
    #[inline]
    pub(super) fn after_builtin(&mut self) -> Result<()> {
        if self.meter.deadline.is_some() || self.meter.alarm.interrupt.load(Relaxed) {
            self.poll()
        } else {
            self.poll_after_effort()
        }
    }

    /// Called after a unification or a comparison, which cannot throw. If it has taken long, the
    /// next inference or tick looks at the limits.
    #[inline]
    pub fn after_walk(&mut self) {
        if self.heap.effort.get() >= LONG_EFFORT {
            self.meter.ticks = 0;
            self.meter.end_slice();
        }
    }
}
