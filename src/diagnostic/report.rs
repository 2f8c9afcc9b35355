//! Where the loader's messages go.

use std::sync::Arc;

use super::{Diagnostic, Severity};
use crate::machine::Machine;
use crate::stream::StreamId;

/// An event during loading. See [`Builder::on_report`](crate::Builder::on_report).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Report<'a> {
    /// It is about to load this file, or `user`.
    Loading(&'a str),
    /// It has read the last clause of this file, or of `user`.
    Loaded(&'a str),
    /// It has found an error, or has a warning.
    Diagnostic(&'a Diagnostic),
}

type Hook = Arc<dyn Fn(Report) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Reporter {
    pub hook: Option<Hook>,
    /// The diagnostics to return from the host's consult, while one is in progress.
    pub collected: Option<Vec<Diagnostic>>,
    /// How many errors the engine has reported since it was made.
    pub errors: usize,
}

impl Reporter {
    /// The most diagnostics that one consult returns. The first error is kept even past this limit.
    const MAX_COLLECTED: usize = 10_000;
}

/// Calls the host's hook, after flushing the program's output so that the two appear in order.
pub fn send(m: &mut Machine, report: Report) {
    if let Some(hook) = m.state::<Reporter>().hook.clone() {
        // A stream that fails here fails again at the program's next write.
        let _ = m.streams.flush_output(StreamId::OUTPUT);
        hook(report);
    }
}

pub fn diagnose(m: &mut Machine, diagnostic: Diagnostic) {
    send(m, Report::Diagnostic(&diagnostic));
    let is_error = |diagnostic: &Diagnostic| diagnostic.severity() == Severity::Error;
    let reporter = m.state::<Reporter>();
    reporter.errors += usize::from(is_error(&diagnostic));
    match &mut reporter.collected {
        Some(all) if all.len() < Reporter::MAX_COLLECTED => all.push(diagnostic),
        Some(all) if is_error(&diagnostic) && !all.iter().any(is_error) => all.push(diagnostic),
        None if reporter.hook.is_none() => {
            // If standard error cannot be written, there is nowhere left to say so.
            let _ = m
                .streams
                .write(StreamId::ERROR, format!("{diagnostic}\n").as_bytes());
        }
        _ => {}
    }
}
