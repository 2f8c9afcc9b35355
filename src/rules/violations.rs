//! Finding and reporting the calls that break an assignment's rules.

use std::sync::Arc;

use foldhash::HashSet;

use crate::analysis::{Found, Part, Walk, Written, subterms};
use crate::atom::{Atom, Functor};
use crate::catalogue::Role;
use crate::collections::IndexMap;
use crate::diagnostic::{Diagnostic, Location, diagnose};
use crate::explain::advice::refusal;
use crate::explain::explain_violation;
use crate::machine::{Machine, Rules};
use crate::program::Name;
use crate::term::Cell;

/// Whether the rules forbid a call, supposing that the program has no predicate of that name.
pub fn is_refused(m: &Machine, goal: Functor, is_directive: bool) -> bool {
    let (name, arity) = (m.text(goal.name), goal.arity());
    let forbid = |rules: &Arc<Rules>| rules.forbid(m.library(), name, arity);
    let is_imported = || m.is_forbidden(Name::new(goal, m.source_module()));
    (m.policy.rules.as_ref().is_some_and(forbid) || is_imported())
        && !(is_directive && m.is_free_declaration(goal))
}

pub fn forbidden(m: &Machine, goal: Functor, location: Location) -> Diagnostic {
    let (message, help) = refusal(m, goal);
    location.error("permission_error", message).with_help(help)
}

#[derive(Clone, Default)]
struct Refusals {
    /// Calls that are forbidden unless the program goes on to define the predicate.
    pending: Vec<(String, usize, Location)>,
    /// The predicates that the program asserts clauses for, which become its own as it runs. A call that
    /// comes too early is refused then.
    asserted: HashSet<(String, usize)>,
    /// What has been reported since loading began. Without this, a directive would be reported both
    /// when read and when run.
    reported: HashSet<String>,
}

/// Where the program first calls each name that is not the library's. A file of tests that is loaded
/// later may define it. Each name has a slot, which keeps its atoms.
#[derive(Clone, Default)]
struct Calls(IndexMap<Name, Location>);

/// Notes the forbidden calls of a clause or a directive.
pub fn check(m: &mut Machine, written: Written) {
    const SINGLE_SIDED: Atom = Atom::known("=>");
    let term = written.read.term;
    let single_sided = m
        .heap
        .unpack_places(m.strip_module(term).term, SINGLE_SIDED);
    match single_sided.filter(|_| m.is_swi()) {
        Some([head, body]) => {
            let guard = m
                .heap
                .unpack_places(head, Atom::COMMA)
                .map(|[_, guard]| guard);
            for goals in guard.into_iter().chain([body]) {
                check_body(m, written, Part::body(goals, Role::Goal(0)));
            }
        }
        None => Part::body_of(&m.heap, term)
            .into_iter()
            .for_each(|body| check_body(m, written, body)),
    }
}

fn check_body(m: &mut Machine, written: Written, body: Part) {
    let is_directive = m.heap.arguments(written.read.term).len() == 1;
    let is_refused = |goal| m.any_predicate(goal).is_none() && is_refused(m, goal, is_directive);
    // The program may go on to define a forbidden name itself, with data where the library's takes a
    // goal. So its arguments are not walked.
    let is_own =
        |goal: Functor| m.any_predicate(goal).is_some() || is_refused(goal) && !m.is_iso(goal);
    let is_main = is_directive && is_main_goal(m, body.place);
    let (mut hidden, mut asserted) = (None, Vec::new());
    let mut calls = Vec::new();
    let (mut walk, mut seen, mut found) = (Walk::new(body), HashSet::default(), Vec::new());
    while let Some((part, what)) = walk.next(m, &|goal| is_own(goal).then(Vec::new)) {
        if is_main && matches!(what, Found::Variable) {
            hidden = Some(written.locate(part.place));
        }
        if let Found::Asserted(head) = what
            && !m.is_iso(head)
        {
            asserted.push((m.text(head.name).to_owned(), head.arity()));
        }
        if let Found::Call(goal) = what
            && !m.is_iso(goal)
        {
            let name = Name::new(goal, part.module.unwrap_or(m.source_module()));
            calls.push((name, written.locate(part.place)));
        }
        if let Found::Call(goal) = what
            && is_refused(goal)
            && seen.insert(goal)
        {
            found.push((
                m.text(goal.name).to_owned(),
                goal.arity(),
                written.locate(part.place),
            ));
        }
    }
    m.state::<Refusals>().pending.extend(found);
    m.state::<Refusals>().asserted.extend(asserted);
    for (name, location) in calls {
        m.program.slot(name.functor, name.space);
        m.state::<Calls>().0.entry(name).or_insert(location);
    }
    if let Some(location) = hidden {
        let message = "the rules cannot follow a goal that is built inside a script's main goal";
        let error = location.error("permission_error", message);
        diagnose(
            m,
            error.with_help("move it into a predicate, and name that here".to_owned()),
        );
    }
}

/// Whether the directive names a script's main goal. The host runs that as a query, which the rules do
/// not bind.
fn is_main_goal(m: &Machine, directive: Cell) -> bool {
    const INITIALIZATION: Atom = Atom::known("initialization");
    let is_main =
        |[_, when]: [Cell; 2]| m.heap.atom(when).is_none_or(|when| m.text(when) == "main");
    subterms(&m.heap, directive)
        .filter_map(|goal| m.heap.unpack(goal, INITIALIZATION))
        .any(is_main)
}

/// Reports what has been noted, now that the whole program has been read. Gives those messages.
pub fn report_pending(m: &mut Machine) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (name, arity, location) in std::mem::take(&mut m.state::<Refusals>().pending) {
        let goal = Functor::new(m.atoms.intern(&name), arity);
        let is_asserted = m.state::<Refusals>().asserted.contains(&(name, arity));
        if !is_asserted && m.any_predicate(goal).is_none() {
            errors.push(forbidden(m, goal, location));
        }
    }
    if m.policy.rules.is_some() && !m.policy.exempt.is_empty() {
        let mut calls = std::mem::take(m.state::<Calls>());
        let is_beyond = |name: &Name| {
            m.visible_predicate(*name)
                .is_some_and(|it| m.is_beyond_rules(it))
        };
        let refused = calls.0.extract_if(.., |name, _| is_beyond(name));
        errors.extend(refused.map(|(name, location)| forbidden(m, name.functor, location)));
        *m.state() = calls;
    }
    errors
        .iter()
        .for_each(|error| report_once(m, error.clone()));
    errors
}

/// Reports the calls that have been refused while the query or directive at `origin` ran.
pub fn report_violations(m: &mut Machine, origin: &Location) {
    for violation in std::mem::take(&mut m.violations) {
        let error = explain_violation(m, &violation, origin);
        report_once(m, error);
    }
}

fn report_once(m: &mut Machine, error: Diagnostic) {
    if m.state::<Refusals>().reported.insert(error.to_string()) {
        diagnose(m, error);
    }
}

/// Forgets what has been noted and reported, as a query or a consult ends.
pub fn reset(m: &mut Machine) {
    *m.state() = Refusals::default();
}
