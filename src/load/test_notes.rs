//! What the loader notes about tests as it reads them: what they call, and what they pass on.

use std::sync::Arc;

use foldhash::HashSet;

use crate::analysis::{Found, Part, Walk, subterms};
use crate::atom::{Atom, Functor};
use crate::catalogue::{Role, is_library_module};
use crate::code::SourceId;
use crate::collections::IndexSet;
use crate::diagnostic::{Location, diagnose, indicator, loaded_source};
use crate::machine::{Machine, Meaning};
use crate::program::{Name, Space};
use crate::syntax::{Position, Span};
use crate::term::Cell;

/// One of a teacher's tests.
#[derive(Clone)]
pub struct NotedTest {
    pub unit: String,
    pub name: String,
    pub points: f64,
    pub is_hidden: bool,
    pub is_blocked: bool,
    /// The body, as it was written.
    pub goal: String,
    pub module: Space,
    /// The first argument of its clause.
    pub key: String,
    pub place: Location,
}

#[derive(Clone, Default)]
pub struct TestNotes {
    /// Only those in concealed modules.
    pub tests: Vec<NotedTest>,
    /// The unit that is being read has the option `blocked`.
    pub is_unit_blocked: bool,
    /// Where tests call a predicate that the library has. Each name has a slot, which keeps its atom.
    library_calls: IndexSet<(Name, SourceId)>,
}

/// Notes the calls to the library in `goals`, and the names that occur as data there or in `data`,
/// any of which may be a goal for the program to call.
pub fn note_calls(m: &mut Machine, source: SourceId, goals: &[Cell], data: &[Cell]) {
    let (space, mut not_data) = (m.source_module(), HashSet::default());
    let is_teachers = m.program.modules.is_concealed(space);
    for &goal in goals {
        let mut walk = Walk::new(Part::body(goal, Role::Goal(0)));
        while let Some((part, found)) = walk.next(m, &|_| None) {
            let Found::Call(functor) = found else {
                continue;
            };
            not_data.insert(part.place);
            if is_teachers && functor == Functor::QUALIFIED {
                pin_to_library(m, part.place);
            }
            let is_provided = m.library().provides(m.text(functor.name), functor.arity());
            if is_provided && !m.is_iso(functor) && part.module.is_none() {
                m.program.slot(functor, space);
                let call = (Name::new(functor, space), source);
                m.state::<TestNotes>().library_calls.insert(call);
            }
        }
    }
    if is_teachers || m.policy.exempt.contains(&source) && m.policy.rules.is_some() {
        let lendable = Arc::make_mut(&mut m.policy.lending.lendable);
        let places = goals
            .iter()
            .chain(data)
            .flat_map(|&term| subterms(&m.heap, term));
        let functors = places
            .filter(|it| !not_data.contains(it))
            .filter_map(|it| m.heap.functor(it));
        let names = functors
            .map(|functor| functor.name)
            .filter(|&name| name != Atom::DOT);
        lendable.extend(names.map(|name| m.atoms.text(name).to_owned()));
    }
}

/// A submission can add clauses to a module such as `lists`. So a teacher's `lists:last(Xs, X)` is
/// looked up in the module of the given code instead, where the library comes before the submission.
fn pin_to_library(m: &mut Machine, qualified: Cell) {
    let Some([module, goal]) = m.heap.unpack_places(qualified, Atom::COLON) else {
        return;
    };
    let (Some(name), Some(goal)) = (m.heap.atom(module), m.heap.functor(goal)) else {
        return;
    };
    let is_library = is_library_module(m.text(name));
    let is_provided = (0..8).any(|extra| {
        m.library()
            .provides(m.text(goal.name), goal.arity() + extra)
    });
    if let Some(given) = m
        .program
        .modules
        .given()
        .filter(|_| is_library && is_provided)
    {
        m.heap.cells[module.position()] = given.module().into();
    }
}

/// Warns, once each, of the library's names that tests call and that the program defines too.
pub fn warn_of_shared_names(m: &mut Machine) {
    let mut calls = std::mem::take(&mut m.state::<TestNotes>().library_calls);
    let mut warned = HashSet::<Functor>::default();
    calls.retain(|&(name, source)| {
        let Some(place) = rival_definition(m, name, source) else {
            return true;
        };
        let predicate = indicator(m, name.functor);
        let whose = match m.meaning(name) {
            Some(Meaning::Library { .. }) => "the library's, and not this one",
            _ => "this one, and not the library's",
        };
        let message = format!("the tests that call `{predicate}` get {whose}");
        let help = format!(
            "a unit that is meant to test this one needs the option `graded([{predicate}])`"
        );
        if warned.insert(name.functor) {
            diagnose(m, place.warning("library_name", message).with_help(help));
        }
        false
    });
    m.state::<TestNotes>().library_calls = calls;
}

/// Where the program defines a name that the tests in `source` call, unless they ask for that one.
fn rival_definition(m: &mut Machine, name: Name, source: SourceId) -> Option<Location> {
    let slot = m.user_predicate(name.functor)?;
    let is_another = m.visible_predicate(name).is_some_and(|seen| seen != slot);
    let modules = &m.program.modules;
    let is_meant = modules.is_graded(name) || modules.is_concealed(m.program.name(slot).1);
    let clause = m.program[slot].clauses()?.iter().next()?;
    let (home, line) = (clause.source, clause.line);
    let text = loaded_source(m, home).filter(|_| home != source && !is_meant && !is_another)?;
    let start = Position { line, column: 1 };
    let end = start.after(m.text(name.functor.name).as_bytes());
    Some(Location::new(&text, Span { start, end }))
}
