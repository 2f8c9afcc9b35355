//! From what the machine knows of an error to a [`Diagnostic`]: the goal, the cause and the callers.

use std::sync::{Arc, Weak};

use super::advice::{self, for_undefined};
use super::cause::{Cause, Fault};
use super::culprit::{CulpritGoal, definition_of, location_of, placed, with_callers};
use super::refinement::refine;
use super::runaway::runaway;
use crate::atom::Functor;
use crate::diagnostic::{Diagnostic, Loaded, Location, Source, running_directive, shown};
use crate::error::{Stop, Throw};
use crate::machine::{Backtrace, Machine, Violation};
use crate::program::Name;
use crate::syntax::{Position, Reader, SyntaxError};
use crate::term::Cell;

const ONLY_ASKS: &str = "a query only asks; to define a predicate, consult a file with `[file].`, or type `[user].` and then its clauses";
const LEFT_OUT: &str =
    "its clause was left out because of a syntax error; mend that, and load the file again";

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
    let top = m.heap.top();
    let throw = Throw::permission_error("call", "forbidden", violation.goal);
    let ball = throw.into_ball(&mut m.heap, &mut m.atoms, None);
    let error = explain(m, ball.unwrap_or(Cell::NIL), &violation.backtrace, origin);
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
    let (sites, is_brief) = (placed(m, &backtrace.sites), has_had_enough_advice(m));
    let note = match fault.as_ref().map(|it| (&*it.class, it.word(m), it)) {
        Some(("resource_error", "memory", _)) => return runaway(m, cause, backtrace, origin),
        Some(("existence_error", "procedure", fault)) if !is_brief => {
            undefined(m, fault, sites.first().map(|it| it.caller), &mut cause)
        }
        _ => None,
    };
    let top = m.heap.top();
    let culprit = match sites.first() {
        Some(site) => CulpritGoal::at_site(m, site),
        None => CulpritGoal::at_origin(m, origin),
    };
    let exact = culprit.map(|it| refine(m, &it, fault.as_ref(), backtrace.predicate, &mut cause));
    m.heap.cells.truncate(top);
    let cure = fault.and_then(|fault| super::switch::cure(m, &fault));
    cause.help = (cause.help.into_iter().chain(cure)).reduce(|help, cure| help + "\n" + &cure);
    let location = exact.or_else(|| location_of(m, sites.first()?));
    let error = cause.at(location.unwrap_or_else(|| origin.clone()));
    with_callers(m, error, &sites, origin).with_note(note)
}

/// Advises on a call to an undefined predicate, and gives a note at the clause that was probably meant.
fn undefined(
    m: &mut Machine,
    fault: &Fault,
    caller: Option<Functor>,
    cause: &mut Cause,
) -> Option<Diagnostic> {
    let goal = fault.indicated(m)?;
    let name = Name::new(goal, m.strip_module(fault.culprit()).space);
    if let Some((message, help)) = advice::out_of_sight(m, name) {
        (cause.message, cause.help) = (message, Some(help));
        return defined_here(m, goal);
    }
    if let Some(note) = unread_clause(m, goal) {
        cause.help = Some(LEFT_OUT.into());
        return Some(note);
    }
    let otherwise = match running_directive(m) {
        Some(directive) if is_still_to_come(m.text(goal.name), &directive) => advice::RUN_IT_LATER,
        None if caller.is_none() => ONLY_ASKS,
        _ => advice::DEFINE_IT,
    };
    let own: Vec<Functor> = m.program.user_predicates().map(|(name, _)| name).collect();
    let suggestion = for_undefined(m, goal, caller, &own);
    let suggestion = suggestion.filter(|it| it.own.is_some() || otherwise != advice::RUN_IT_LATER);
    let suggestion = suggestion.unwrap_or_else(|| otherwise.to_owned().into());
    cause.help = Some(suggestion.help);
    defined_here(m, suggestion.own?)
}

fn defined_here(m: &mut Machine, predicate: Functor) -> Option<Diagnostic> {
    definition_of(m, predicate).map(|place| advice::defined_here(m, predicate, place))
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
    let (text, end) = (&directive.source.text, directive.span.end.line as usize);
    text.lines().skip(end).any(|line| starts_clause(line, name))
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
