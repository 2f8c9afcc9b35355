//! Saving the program's buffered output when the process ends in the middle of a query.
//!
//! The output is flushed before a signal takes effect, and also a few times a second, since
//! `SIGKILL` gives no warning.

use std::sync::{Mutex, Once, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{process, thread};

use hornlet::{Engine, Error, FlushHandle};

use crate::{report, status};

const FLUSH_EVERY: Duration = Duration::from_millis(250);
/// How long a signal waits for the output to be saved.
const PATIENCE: Duration = Duration::from_millis(500);

static OUTPUT: Mutex<Option<FlushHandle>> = Mutex::new(None);

/// From now on it is this engine's output that is saved. Call it before starting any thread.
pub fn protect(engine: &mut Engine) {
    static WATCH: Once = Once::new();
    *OUTPUT.lock().unwrap_or_else(PoisonError::into_inner) = Some(engine.flush_handle());
    WATCH.call_once(watch);
}

/// Ends the process if it is still there well after the deadline. The engine cannot stop a write to
/// a standard stream that nobody reads.
pub fn enforce(deadline: Instant) {
    const GRACE: Duration = Duration::from_secs(3);
    in_background(move || {
        thread::sleep((deadline + GRACE).saturating_duration_since(Instant::now()));
        within(GRACE / 10, || {
            flush();
            report::error(&Error::TimeLimit, None);
        });
        process::exit(status::LIMIT.into());
    });
}

fn flush() {
    let output = OUTPUT
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .clone();
    output.inspect(FlushHandle::flush);
}

fn flush_for_ever() {
    loop {
        thread::sleep(FLUSH_EVERY);
        flush();
    }
}

/// The signals are blocked everywhere, and one thread takes them. It raises each again after
/// flushing, so that one which is ignored, as under `nohup`, or handled, as Ctrl-C is at the top
/// level, still is.
#[cfg(unix)]
fn watch() {
    use nix::sys::signal::{SigSet, Signal, raise};

    let signals = SigSet::from_iter([
        Signal::SIGINT,
        Signal::SIGTERM,
        Signal::SIGHUP,
        Signal::SIGALRM,
        Signal::SIGXCPU,
    ]);
    // None of these calls can fail, given signals that exist.
    let deliver = move |signal| {
        let _ = (
            signals.thread_unblock(),
            raise(signal),
            signals.thread_block(),
        );
    };
    let _ = signals.thread_block();
    let is_watching = in_background(move || {
        in_background(flush_for_ever);
        while let Ok(signal) = signals.wait() {
            let flush_and_deliver = move || {
                flush();
                // The program runs on meanwhile, and must not be cut off inside a JSON record.
                let _output = std::io::stdout().lock();
                deliver(signal);
            };
            if !within(PATIENCE, flush_and_deliver) {
                deliver(signal);
            }
        }
    });
    if !is_watching {
        let _ = signals.thread_unblock();
    }
}

#[cfg(windows)]
fn watch() {
    crate::terminal::before_ending(|| _ = within(PATIENCE, flush));
    in_background(flush_for_ever);
}

/// Does work that may block on a full pipe, and says whether it ended in time.
fn within(time: Duration, work: impl FnOnce() + Send + 'static) -> bool {
    let (done, ended) = mpsc::channel();
    in_background(move || {
        work();
        let _ = done.send(());
    });
    ended.recv_timeout(time).is_ok()
}

/// Says whether the system has allowed another thread.
fn in_background(work: impl FnOnce() + Send + 'static) -> bool {
    const STACK_BYTES: usize = 256 << 10;
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(work).is_ok()
}
