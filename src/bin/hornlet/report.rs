//! Telling the user what went wrong: drawn on standard error, or as JSON on standard output.

use std::io::ErrorKind;

use hornlet::{Diagnostic, Error, Severity};

use crate::{draw, json, screen, status};

/// Reports the diagnostic, and raises the exit status to match.
pub fn diagnostic(diagnostic: &Diagnostic) {
    status::raise(status::of_diagnostic(diagnostic));
    let is_recorded = json::is_enabled() && json::print(&json::diagnostic(diagnostic)).is_ok();
    if !is_recorded {
        screen::remark_on_new_line(&draw::diagnostic(diagnostic, draw::Ball::Shown));
    }
}

/// Reports something that has no place in a program.
pub fn message(severity: Severity, kind: &str, text: &str) {
    let is_recorded =
        json::is_enabled() && json::print(&json::message(severity, kind, text)).is_ok();
    if !is_recorded {
        screen::remark_on_new_line(&draw::message(severity, text));
    }
}

/// Reports why a query or a consult ended early, and gives the exit status that this calls for.
/// `diagnosis` is the engine's.
pub fn error(error: &Error, diagnosis: Option<&Diagnostic>) -> u8 {
    match (error, diagnosis) {
        // The diagnostics of a load were reported as they arose.
        (Error::Halt(_) | Error::Load(_), _) => {}
        (Error::Io(error), _) if error.kind() == ErrorKind::BrokenPipe => {}
        (Error::Syntax(mistake), _) => diagnostic(mistake),
        (Error::Io(_), _) | (_, None) => message(Severity::Error, kind(error), &error.to_string()),
        (_, Some(diagnosis)) => diagnostic(diagnosis),
    }
    status::of_error(error)
}

/// As [`Diagnostic::kind`].
fn kind(error: &Error) -> &'static str {
    match error {
        Error::Io(_) => "io_error",
        Error::Exception(_) => "exception",
        Error::MemoryLimit => "resource_error",
        Error::InferenceLimit => "inference_limit",
        Error::OutputLimit => "output_limit",
        Error::TimeLimit => "time_limit",
        _ => "usage",
    }
}
