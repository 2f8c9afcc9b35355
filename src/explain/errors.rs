//! From what the machine knows of an error to a [`Diagnostic`]: the goal, the cause and the callers.

use std::sync::{Arc, Weak};

use super::advice::{self, for_undefined};
use super::cause::{Cause, Fault};
use super::culprit::{CulpritGoal, definition_of, location_of, placed, with_callers};
use super::refinement::Refinement;
use super::runaway::runaway;
use crate::atom::Functor;
use crate::diagnostic::{Diagnostic, Loaded, Location, Source, running_directive, shown};
use crate::error::{Stop, Throw};
use crate::machine::{Backtrace, Machine, Violation};
use crate::program::Name;
use crate::syntax::{Position, Reader, SyntaxError};
use crate::term::Cell;

const ONLY_ASKS: &str = "a query only asks; to define a predicate, consult a file with `[file].`, or type `[user].` and then its clauses";

pub fn explain_syntax(error: SyntaxError, source: &Location) -> Diagnostic {
    let cause = Cause::new("syntax_error", error.message, error.help);
    cause
        .at(source.at(error.span))
        .with_fixes(error.fixes)
        .incomplete_if(error.incomplete)
}

/// Explains the latest ball, which the query or directive at `origin` did not catch.
pub fn explain_ball(m: &mut Machine, ball: Cell, origin: &Location) -> Diagnostic {
    explain(m, ball, &m.backtrace.clone(), origin).with_ball(shown(m, ball))
}

/// Explains a call that the rules refused, even if the program caught the error.
pub fn explain_violation(m: &mut Machine, violation: &Violation, origin: &Location) -> Diagnostic {
    let (top, throw) = (
        m.heap.top(),
        Throw::permission_error("call", "forbidden", violation.goal),
    );
    let ball = throw
        .into_ball(&mut m.heap, &mut m.atoms, None)
        .unwrap_or(Cell::NIL);
    let error = explain(m, ball, &violation.backtrace, origin);
    m.heap.cells.truncate(top);
    error
}

/// Explains why the query at `origin` was stopped, if a limit or an interrupt did it.
pub fn explain_stop(m: &mut Machine, stop: Stop, origin: &Location) -> Option<Diagnostic> {
    let (kind, message) = match stop {
        Stop::Interrupted => ("interrupted", "the program was interrupted"),
        Stop::TimeLimit => ("time_limit", "the time limit was reached"),
        Stop::InferenceLimit => ("inference_limit", "the inference limit was reached"),
        Stop::OutputLimit => ("output_limit", "the output limit was reached"),
        Stop::Host => ("host_error", "a predicate of the host has ended the query"),
        Stop::Halt(_) | Stop::OutputClosed => return None,
    };
    let origin = running_directive(m).unwrap_or_else(|| origin.clone());
    let (cause, backtrace) = (Cause::new(kind, message, None), m.backtrace.clone());
    Some(runaway(m, cause, &backtrace, &origin))
}

fn explain(m: &mut Machine, ball: Cell, backtrace: &Backtrace, origin: &Location) -> Diagnostic {
    let (mut cause, fault) = (Cause::of(m, ball), Fault::of(m, ball));
    let (sites, mut unread) = (placed(m, &backtrace.sites), None);
    let is_brief = has_had_enough_advice(m);
    match fault
        .as_ref()
        .map(|fault| (&*fault.class, fault.word(m), fault.indicated(m)))
    {
        Some(("resource_error", "memory", _)) => return runaway(m, cause, backtrace, origin),
        Some(("existence_error", "procedure", _)) if is_brief => {}
        Some(("existence_error", "procedure", Some(goal))) => {
            let otherwise = match running_directive(m) {
                Some(directive) if is_still_to_come(m.text(goal.name), &directive) => {
                    advice::RUN_IT_LATER
                }
                None if sites.is_empty() => ONLY_ASKS,
                _ => advice::DEFINE_IT,
            };
            let own: Vec<Functor> = m.program.user_predicates().map(|(name, _)| name).collect();
            let suggestion = for_undefined(m, goal, sites.first().map(|site| site.caller), &own);
            let suggestion =
                suggestion.filter(|it| it.own.is_some() || otherwise != advice::RUN_IT_LATER);
            cause.meant = suggestion.as_ref().and_then(|suggestion| suggestion.own);
            cause.help = Some(suggestion.map_or(otherwise.into(), |suggestion| suggestion.help));
            let culprit = fault.as_ref().and_then(|fault| fault.arguments.last());
            let caller = culprit.map(|&culprit| m.strip_module(culprit).space);
            if let Some((message, help)) =
                advice::out_of_sight(m, Name::new(goal, caller.unwrap_or_default()))
            {
                (cause.message, cause.help, cause.meant) = (message, Some(help), Some(goal));
            }
            unread = unread_clause(m, goal).filter(|_| cause.meant != Some(goal));
            if unread.is_some() {
                cause.help = Some("its clause was left out because of a syntax error; mend that, and load the file again".into());
                cause.meant = None;
            }
        }
        _ => {}
    }
    let top = m.heap.top();
    let culprit = match sites.first() {
        Some(site) => CulpritGoal::at_site(m, site),
        None => CulpritGoal::at_origin(m, origin),
    };
    let exact = culprit.map(|culprit| {
        Refinement {
            m,
            culprit: &culprit,
            fault: fault.as_ref(),
        }
        .refine(backtrace.predicate, &mut cause)
    });
    m.heap.cells.truncate(top);
    if let Some(cure) = fault.and_then(|fault| super::switch::cure(m, &fault)) {
        cause.help = Some(
            cause
                .help
                .map_or(cure.clone(), |help| format!("{help}\n{cure}")),
        );
    }
    let location = exact.or_else(|| location_of(m, sites.first()?));
    let meant = cause
        .meant
        .and_then(|meant| Some((meant, definition_of(m, meant)?)));
    let error = cause.at(location.unwrap_or_else(|| origin.clone()));
    let error = unread.into_iter().fold(error, Diagnostic::with_note);
    let error = with_callers(m, error, &sites, origin);
    meant.into_iter().fold(error, |error, (meant, place)| {
        error.with_note(advice::defined_here(m, meant, place))
    })
}

/// Advice on a missing predicate takes a look at the whole program, so a load that has had many errors
/// gets no more.
fn has_had_enough_advice(m: &mut Machine) -> bool {
    const MAX_ERRORS: usize = 100;
    #[derive(Clone, Default)]
    struct Advised(Weak<Source>, usize);
    let Some(directive) = running_directive(m) else {
        return false;
    };
    let (Advised(source, count), now) = (m.state(), Arc::downgrade(&directive.source));
    *count = if source.ptr_eq(&now) { *count + 1 } else { 1 };
    *source = now;
    *count > MAX_ERRORS
}

/// Whether some line below a directive starts with this name, as a clause for it would.
fn is_still_to_come(name: &str, directive: &Location) -> bool {
    let mut lines = directive
        .source
        .text
        .lines()
        .skip(directive.span.end.line as usize);
    lines.any(|line| starts_clause(line, name))
}

fn starts_clause(line: &str, name: &str) -> bool {
    let rest = line.strip_prefix(name);
    rest.is_some_and(|rest| rest.starts_with(['(', ' ', ':', '.']))
}

/// A note at the syntax error in a clause that seems to be for this predicate.
fn unread_clause(m: &mut Machine, predicate: Functor) -> Option<Diagnostic> {
    /// The most clauses of each source that are read again.
    const MAX_CLAUSES: usize = 100;
    let (name, top) = (m.atoms.shared_text(predicate.name), m.heap.top());
    let mut sources = Vec::from_iter(m.state::<Loaded>().sources.values().cloned());
    sources.sort_by(|one, other| one.name.cmp(&other.name));
    sources.iter().find_map(|source| {
        let lines = (1..).zip(source.text.lines());
        let heads = lines.filter(|(_, text)| starts_clause(text, &name));
        heads.take(MAX_CLAUSES).find_map(|(line, _)| {
            let start = source.bookmark(Position { line, column: 1 })?;
            let read =
                Reader::resume(&source.text, start).read(&mut m.heap, &mut m.atoms, &m.dialect);
            m.heap.cells.truncate(top);
            let error = read.err()?;
            Some(Location::new(source, error.span).note("syntax_error", error.message))
        })
    })
}
