//! From what the machine knows of an error to a [`Diagnostic`]: the goal, the cause and the callers.

use super::advice::{self, for_undefined};
use super::cause::{Cause, Fault};
use super::culprit::{CulpritGoal, definition_of, location_of};
use super::refinement::Refinement;
use crate::atom::Functor;
use crate::code::Site;
use crate::diagnostic::{
    Diagnostic, Loaded, Location, Severity, indicator, running_directive, shown,
};
use crate::error::{Stop, Throw};
use crate::machine::{Backtrace, Machine, Violation};
use crate::syntax::SyntaxError;
use crate::term::Cell;

const ONLY_ASKS: &str = "a query only asks; to define a predicate, consult a file with `[file].`, or type `[user].` and then its clauses";

pub fn explain_syntax(error: SyntaxError, source: &Location) -> Diagnostic {
    let cause = Cause::new("syntax_error", error.message, error.help);
    cause
        .at(source.at(error.span))
        .incomplete_if(error.incomplete)
}

/// For the latest ball, which the query or directive at `origin` did not catch.
pub fn explain_ball(m: &mut Machine, ball: Cell, origin: &Location) -> Diagnostic {
    explain(m, ball, &m.backtrace.clone(), origin).with_ball(shown(m, ball))
}

/// For a call that the rules refused, whatever became of its ball.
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

/// For the query at `origin`, if it was stopped against its will.
pub fn explain_stop(m: &mut Machine, stop: Stop, origin: &Location) -> Option<Diagnostic> {
    let (kind, message) = match stop {
        Stop::Interrupted => ("interrupted", "the program was interrupted"),
        Stop::TimeLimit => ("time_limit", "the time limit was reached"),
        Stop::InferenceLimit => ("inference_limit", "the inference limit was reached"),
        Stop::OutputLimit => ("output_limit", "the output limit was reached"),
        Stop::Halt(_) | Stop::OutputClosed => return None,
    };
    let origin = running_directive(m).unwrap_or_else(|| origin.clone());
    Some(runaway(
        m,
        Cause::new(kind, message, None),
        &m.backtrace.clone(),
        &origin,
    ))
}

fn explain(m: &mut Machine, ball: Cell, backtrace: &Backtrace, origin: &Location) -> Diagnostic {
    let (mut cause, fault) = (Cause::of(m, ball), Fault::of(m, ball));
    let sites = placed(m, &backtrace.sites);
    match fault
        .as_ref()
        .map(|fault| (&*fault.class, fault.word(m), fault.indicated(m)))
    {
        Some(("resource_error", "memory", _)) => return runaway(m, cause, backtrace, origin),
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
    let error = with_callers(m, error, &sites);
    meant.into_iter().fold(error, |error, (meant, place)| {
        error.with_note(advice::defined_here(m, meant, place))
    })
}

/// Whether some line below a directive starts with this name, as a clause for it would.
fn is_still_to_come(name: &str, directive: &Location) -> bool {
    let mut lines = directive
        .source
        .text
        .lines()
        .skip(directive.span.end.line as usize);
    lines.any(|line| {
        line.strip_prefix(name)
            .is_some_and(|rest| rest.starts_with(['(', ' ', ':', '.']))
    })
}

/// For a program that has used up its memory, its time or the user's patience.
fn runaway(
    m: &mut Machine,
    mut cause: Cause,
    backtrace: &Backtrace,
    origin: &Location,
) -> Diagnostic {
    /// A goal that is this often among the callers is taken for the one that recurses.
    const MANY: usize = 3;
    let all = &backtrace.sites;
    let is_recursive = |site: &Site| all.iter().filter(|&other| other == site).count() >= MANY;
    let mut sites = placed(m, all);
    let recursive = sites.iter().position(is_recursive);
    sites.drain(..recursive.unwrap_or_default());
    let running = backtrace
        .predicate
        .filter(|&predicate| m.user_predicate(predicate).is_some());
    let predicate = sites.first().map(|site| site.caller).or(running);
    if let Some(predicate) = predicate {
        let is_recursion =
            recursive.is_some() || sites.first().is_some_and(|site| site.goal == predicate);
        let inside = if is_recursion {
            "in the recursion of"
        } else {
            "in"
        };
        cause.message = format!("{} {inside} `{}`", cause.message, indicator(m, predicate));
        cause.help = (is_recursion && cause.kind != "interrupted").then(|| {
            "if it should have ended, check that each call gets nearer to a base case, and that the base case stops it; `hornlet check` finds the usual causes".into()
        });
    }
    let location = sites.first().and_then(|site| location_of(m, site));
    let location = location.or_else(|| definition_of(m, predicate?));
    with_callers(
        m,
        cause.at(location.unwrap_or_else(|| origin.clone())),
        &sites,
    )
}

/// The sites that are in some source, each once.
fn placed(m: &mut Machine, sites: &[Site]) -> Vec<Site> {
    let sources = &m.state::<Loaded>().sources;
    let is_new = |&(index, site): &(usize, &Site)| {
        sources.contains_key(&site.source) && !sites[..index].contains(site)
    };
    sites
        .iter()
        .enumerate()
        .filter(is_new)
        .map(|(_, site)| *site)
        .collect()
}

/// The first site is the error's own.
fn with_callers(m: &mut Machine, error: Diagnostic, sites: &[Site]) -> Diagnostic {
    let mut error = error.with_predicate(sites.first().map(|site| indicator(m, site.caller)));
    for site in sites.iter().skip(1) {
        if let Some(location) = location_of(m, site) {
            let caller = indicator(m, site.caller);
            let note = Diagnostic::new(
                Severity::Note,
                "caller",
                location,
                format!("called from `{caller}`"),
            );
            error = error.with_note(note.with_predicate(Some(caller)));
        }
    }
    error
}
