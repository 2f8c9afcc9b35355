//! From what the machine knows of an error to a [`Diagnostic`].

use super::cause::{Cause, indicator, shown};
use super::{Diagnostic, Loader, Location, Severity};
use crate::code::Site;
use crate::error::Stop;
use crate::machine::Machine;
use crate::syntax::{Position, Span, SyntaxError};
use crate::term::Cell;

pub fn explain_syntax(error: SyntaxError, source: &Location) -> Diagnostic {
    Diagnostic::new(
        Severity::Error,
        "syntax_error",
        source.at(error.span),
        error.message,
    )
    .with_help(error.help)
    .incomplete_if(error.incomplete)
}

/// For the latest ball, which the query or directive at `origin` did not catch.
pub fn explain_ball(m: &mut Machine, ball: Cell, origin: &Location) -> Diagnostic {
    let ball_text = shown(m, ball);
    at_backtrace(m, Cause::of(m, ball), origin).with_ball(ball_text)
}

/// For the query at `origin`, if it was stopped against its will.
pub fn explain_stop(m: &mut Machine, stop: Stop, origin: &Location) -> Option<Diagnostic> {
    let (kind, message) = match stop {
        Stop::Interrupted => ("interrupted", "the program was interrupted"),
        Stop::TimeLimit => ("time_limit", "the time limit was reached"),
        Stop::InferenceLimit => ("inference_limit", "the inference limit was reached"),
        Stop::Halt(_) | Stop::OutputClosed => return None,
    };
    let directive = m.state::<Loader>().open.last().map(|load| load.running());
    let cause = Cause {
        kind: kind.into(),
        message: message.into(),
    };
    Some(at_backtrace(m, cause, directive.as_ref().unwrap_or(origin)))
}

/// Points at the innermost goal that has a place, and notes the goals that led to it.
fn at_backtrace(m: &mut Machine, cause: Cause, origin: &Location) -> Diagnostic {
    let mut sites = m.backtrace.sites.clone();
    sites.dedup();
    let placed = sites
        .iter()
        .filter_map(|site| Some((location_of(m, site)?, indicator(m, site.caller))));
    let mut placed = placed.collect::<Vec<_>>().into_iter();
    let (location, predicate) = placed.next().unzip();
    let location = location.unwrap_or_else(|| origin.clone());
    let first = Diagnostic::new(Severity::Error, cause.kind, location, cause.message);
    placed.fold(
        first.with_predicate(predicate),
        |diagnostic, (location, caller)| {
            let note = Diagnostic::new(
                Severity::Note,
                "caller",
                location,
                format!("called from `{caller}`"),
            );
            diagnostic.with_note(note.with_predicate(Some(caller)))
        },
    )
}

/// A goal in an asserted clause has none.
pub fn location_of(m: &mut Machine, site: &Site) -> Option<Location> {
    let source = m
        .state::<Loader>()
        .records
        .get(&site.source)?
        .source
        .clone();
    let start = site.position;
    let end = Position {
        column: start.column.saturating_add(1),
        ..start
    };
    Some(Location {
        source,
        span: Span { start, end },
    })
}
