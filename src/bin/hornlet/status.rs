//! Exit statuses. Where several apply, the highest wins.

use std::io::ErrorKind;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use hornlet::{Diagnostic, Error, Severity, View};

pub const SUCCESS: u8 = 0;
pub const FAILURE: u8 = 1;
pub const ERROR: u8 = 2;
pub const LIMIT: u8 = 3;

static HIGHEST: AtomicU8 = AtomicU8::new(SUCCESS);

static HAS_RULES: AtomicBool = AtomicBool::new(false);
static BROKE_RULES: AtomicBool = AtomicBool::new(false);

/// From now on, a refusal counts as a broken rule, which no `halt/1` can hide.
pub fn watch_rules() {
    HAS_RULES.store(true, Relaxed);
}

/// Notes something that has gone wrong, and gives the highest status so far.
pub fn raise(status: u8) -> u8 {
    HIGHEST.fetch_max(status, Relaxed).max(status)
}

pub fn so_far() -> u8 {
    HIGHEST.load(Relaxed)
}

/// Forgets what has gone wrong, as the top level does before each query.
pub fn reset() {
    HIGHEST.store(SUCCESS, Relaxed);
    BROKE_RULES.store(false, Relaxed);
}

pub fn of_error(error: &Error) -> u8 {
    match error {
        // A plain `halt` does not hide an earlier error.
        Error::Halt(0) => so_far(),
        Error::Halt(_) if BROKE_RULES.load(Relaxed) => so_far(),
        // The system keeps only the low byte.
        Error::Halt(status) => *status as u8,
        Error::Io(error) if error.kind() == ErrorKind::BrokenPipe => so_far(),
        Error::MemoryLimit | Error::InferenceLimit | Error::TimeLimit | Error::OutputLimit => LIMIT,
        Error::Exception(ball) => match ball.view() {
            View::Compound("error", [formal, _])
                if matches!(formal.view(), View::Compound("resource_error", _)) =>
            {
                LIMIT
            }
            _ => so_far().max(ERROR),
        },
        _ => so_far().max(ERROR),
    }
}

pub fn of_diagnostic(diagnostic: &Diagnostic) -> u8 {
    if diagnostic.kind() == "permission_error" && HAS_RULES.load(Relaxed) {
        BROKE_RULES.store(true, Relaxed);
    }
    match (diagnostic.severity(), diagnostic.kind()) {
        (Severity::Error, "resource_error") => LIMIT,
        (Severity::Error, _) => ERROR,
        _ => SUCCESS,
    }
}
