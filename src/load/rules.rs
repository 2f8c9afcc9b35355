//! An assignment's rules: reading the list, and reporting the calls that break it.

use std::sync::Arc;

use foldhash::HashSet;

use super::advice::near_in_library;
use super::cause::indicator;
use super::goals::{Found, Part, Walk};
use super::report::diagnose;
use super::{Diagnostic, Location, Severity, Source, Written, subterms};
use crate::atom::{Atom, Functor};
use crate::machine::{Library, Machine, Rules, is_declaration};
use crate::program::is_iso;
use crate::syntax::{Position, Span, decode};
use crate::term::Cell;

/// Reads `name/arity` words, separated by white space, with `%` comments.
pub fn read_rules(library: &Library, name: &str, bytes: &[u8]) -> Result<Rules, Vec<Diagnostic>> {
    const MAX_MISTAKES: usize = 20;
    let text = decode(bytes).map_err(|error| {
        let location = Location {
            source: Source::new(name, ""),
            ..Location::default()
        };
        vec![Diagnostic::new(
            Severity::Error,
            "rules_file",
            location,
            error.to_string(),
        )]
    })?;
    let source = Source::new(name, text);
    let (mut allowed, mut mistakes) = (HashSet::default(), Vec::new());
    for (number, line) in (1..).zip(source.text.lines()) {
        let mut end = Position {
            line: number,
            column: 1,
        };
        for piece in line
            .split('%')
            .next()
            .unwrap_or_default()
            .split_inclusive(char::is_whitespace)
        {
            let (word, start) = (piece.trim_end(), end);
            end = start.after(piece.as_bytes());
            match entry(library, word) {
                Some(entry) => allowed.extend([entry]),
                None if word.is_empty() || mistakes.len() == MAX_MISTAKES => {}
                None => {
                    let span = Span {
                        start,
                        end: start.after(word.as_bytes()),
                    };
                    mistakes.push(unknown_entry(
                        library,
                        word,
                        Location {
                            source: source.clone(),
                            span,
                        },
                    ));
                }
            }
        }
    }
    if mistakes.is_empty() {
        Ok(Rules {
            name: name.into(),
            allowed,
        })
    } else {
        Err(mistakes)
    }
}

/// The builtin or library predicate that a word names. A comma or a full stop may follow it.
fn entry(library: &Library, word: &str) -> Option<(String, usize)> {
    let (name, arity) = word.trim_end_matches([',', '.']).rsplit_once('/')?;
    let arity: u16 = arity.parse().ok()?;
    let readings = [
        Some((name, 0)),
        name.strip_suffix('/').map(|nonterminal| (nonterminal, 2)),
    ];
    readings.into_iter().flatten().find_map(|(name, added)| {
        let name = name
            .strip_prefix('(')
            .and_then(|name| name.strip_suffix(')'))
            .unwrap_or(name);
        let quoted = name
            .strip_prefix('\'')
            .and_then(|name| name.strip_suffix('\''));
        let (name, arity) = (
            quoted.map_or(name.into(), |name| name.replace("\\\\", "\\")),
            usize::from(arity) + added,
        );
        library.provides(&name, arity).then_some((name, arity))
    })
}

fn unknown_entry(library: &Library, word: &str, location: Location) -> Diagnostic {
    let (name, arity) = word.rsplit_once('/').unwrap_or((word, ""));
    let arity = arity.parse().ok();
    let message = match arity {
        Some(_) => "this is not a builtin or library predicate",
        None => "expected a `name/arity` word",
    };
    let help = match near_in_library(library, name, arity) {
        Some((name, arity)) => format!("did you mean `{name}/{arity}`?"),
        None => "list only builtin and library predicates: arithmetic functions and a program's own need no entry".into(),
    };
    Diagnostic::new(Severity::Error, "rules_file", location, message).with_help(help)
}

/// Whether the rules forbid a call, supposing that the program has no predicate of that name.
pub fn is_refused(m: &Machine, goal: Functor, is_directive: bool) -> bool {
    let (name, arity) = (m.text(goal.name), goal.arity());
    let forbid = |rules: &Arc<Rules>| rules.forbid(m.library(), name, arity);
    m.policy.rules.as_ref().is_some_and(forbid) && !(is_directive && is_declaration(name, arity))
}

/// The message for a forbidden call, and its help.
pub fn refusal(m: &Machine, goal: Functor) -> (String, String) {
    let rules = m.policy.rules.as_ref().map_or("", |rules| &rules.name);
    let message = format!(
        "`{}` is not allowed by the rules in {rules}",
        indicator(m, goal)
    );
    let under = if is_iso(m.text(goal.name), goal.arity()) {
        "another name"
    } else {
        "this name or another"
    };
    (
        message,
        format!("do without it, or define a predicate of your own, under {under}"),
    )
}

pub fn forbidden(m: &Machine, goal: Functor, location: Location) -> Diagnostic {
    let (message, help) = refusal(m, goal);
    Diagnostic::new(Severity::Error, "permission_error", location, message).with_help(help)
}

#[derive(Clone, Default)]
struct Refusals {
    /// Calls that are forbidden unless the program goes on to define the predicate.
    pending: Vec<(String, usize, Location)>,
    /// What has been reported since loading began: a directive is both read and run.
    reported: HashSet<String>,
}

/// Notes the forbidden calls of a clause or a directive.
pub fn check(m: &mut Machine, written: Written) {
    let Some(body) = Part::body_of(&m.heap, written.read.term) else {
        return;
    };
    let is_directive = m.heap.arguments(written.read.term).len() == 1;
    let is_refused = |goal| m.user_predicate(goal).is_none() && is_refused(m, goal, is_directive);
    // What the program may yet define may take data where the library's takes a goal.
    let is_own = |goal: Functor| {
        m.user_predicate(goal).is_some()
            || is_refused(goal) && !is_iso(m.text(goal.name), goal.arity())
    };
    let is_main = is_directive && is_main_goal(m, body.place);
    let mut hidden = None;
    let (mut walk, mut seen, mut found) = (Walk::new(body), HashSet::default(), Vec::new());
    while let Some((part, what)) = walk.next(m, &|goal| is_own(goal).then(Vec::new)) {
        if is_main && matches!(what, Found::Variable) {
            hidden = Some(written.locate(part.place));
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
    if let Some(location) = hidden {
        let message = "the rules cannot follow a goal that is built inside a script's main goal";
        let error = Diagnostic::new(Severity::Error, "permission_error", location, message);
        diagnose(
            m,
            error.with_help("move it into a predicate, and name that here".to_owned()),
        );
    }
}

/// The host runs such a goal as a query, which the rules do not bind.
fn is_main_goal(m: &Machine, directive: Cell) -> bool {
    const INITIALIZATION: Atom = Atom::known("initialization");
    let is_main =
        |[_, when]: [Cell; 2]| m.heap.atom(when).is_none_or(|when| m.text(when) == "main");
    subterms(&m.heap, directive)
        .filter_map(|goal| m.heap.unpack(goal, INITIALIZATION))
        .any(is_main)
}

/// Reports what has been noted, now that the whole program has been read.
pub fn report_pending(m: &mut Machine) {
    for (name, arity, location) in std::mem::take(&mut m.state::<Refusals>().pending) {
        let goal = Functor::new(m.atoms.intern(&name), arity);
        if m.user_predicate(goal).is_none() {
            report_once(m, forbidden(m, goal, location));
        }
    }
}

/// Reports the calls that have been refused while the query or directive at `origin` ran.
pub fn report_violations(m: &mut Machine, origin: &Location) {
    for violation in std::mem::take(&mut m.violations) {
        let error = super::explain::explain_violation(m, &violation, origin);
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
