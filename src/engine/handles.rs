//! What other threads can do to an engine while it runs.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::stream::{Alarm, Flusher};

/// Stops an [`Engine`](crate::Engine) from another thread.
///
/// ```
/// let mut engine = hornlet::Engine::new();
/// let stop = engine.interrupt_handle();
/// let worker = std::thread::spawn(move || engine.query("repeat, fail").holds());
/// stop.interrupt();
/// assert!(matches!(worker.join().unwrap(), Err(hornlet::Error::Interrupted)));
/// ```
#[derive(Clone, Debug)]
pub struct InterruptHandle(pub(super) Arc<Alarm>);

impl InterruptHandle {
    /// Ends the call in progress with [`Error::Interrupted`](crate::Error::Interrupted). If the
    /// engine is idle, it ends the next.
    pub fn interrupt(&self) {
        self.0.interrupt.store(true, Relaxed);
    }

    /// Withdraws an interrupt that the engine has not noticed yet.
    pub fn reset(&self) {
        self.0.interrupt.store(false, Relaxed);
    }
}

/// Sends on an [`Engine`](crate::Engine)'s buffered output from another thread, whatever the engine
/// is doing. A host needs it only if the process may end in the middle of a query.
///
/// ```
/// let mut engine = hornlet::Engine::new();
/// let output = engine.flush_handle();
/// std::thread::spawn(move || output.flush());
/// ```
#[derive(Clone)]
pub struct FlushHandle(pub(super) Flusher);

impl FlushHandle {
    /// Flushes the standard streams and every open file. The program hears of a failure when it
    /// next uses that stream.
    pub fn flush(&self) {
        self.0.flush();
    }
}

impl fmt::Debug for FlushHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("FlushHandle")
            .finish_non_exhaustive()
    }
}
