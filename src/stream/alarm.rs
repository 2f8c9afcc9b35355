//! What ends a query from outside: an interrupt, or its deadline.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use crate::error::Stop;
use crate::platform::Instant;

/// The machine shares it with the host's interrupt handles, and with the pipes that it may wait for.
#[derive(Debug, Default)]
pub struct Alarm {
    /// Any thread may set it. The engine clears it once it has taken notice.
    pub interrupt: AtomicBool,
    deadline: Mutex<Option<Instant>>,
}

impl Alarm {
    pub fn set_deadline(&self, deadline: Option<Instant>) {
        *self.deadline.lock().unwrap_or_else(PoisonError::into_inner) = deadline;
    }

    pub fn check(&self) -> Result<(), Stop> {
        match *self.deadline.lock().unwrap_or_else(PoisonError::into_inner) {
            _ if self.interrupt.load(Relaxed) => Err(Stop::Interrupted),
            Some(deadline) if Instant::now() >= deadline => Err(Stop::TimeLimit),
            _ => Ok(()),
        }
    }
}
