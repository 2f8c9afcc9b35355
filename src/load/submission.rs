//! What a grader changes in a submission as it is loaded.

use std::sync::Arc;

use foldhash::HashSet;

use super::test_options::compound;
use crate::atom::{Atom, Functor};
use crate::code::SourceId;
use crate::diagnostic::{Diagnostic, Location, diagnose, indicator};
use crate::error::{Result, Stop};
use crate::machine::Machine;
use crate::program::Name;
use crate::term::Cell;

/// What an earlier load of the submission has found, for the next to leave out.
#[derive(Clone, Default)]
pub struct Faults {
    /// The calls that break the rules.
    pub(super) broken_rules: Arc<[Diagnostic]>,
    /// The directives that have reached a limit, each with the message about it.
    pub(super) runaways: Vec<(Location, Diagnostic)>,
}

impl Faults {
    pub fn count(&self) -> usize {
        self.broken_rules.len() + self.runaways.len()
    }
}

#[derive(Clone, Default)]
pub(super) struct Submission {
    pub faults: Faults,
    /// The broken rule whose clause has been entered.
    pub entered: Option<usize>,
    /// The given predicates that it has been warned of defining too.
    pub warned: HashSet<Functor>,
}

/// Whether a clause inside a unit is a test.
pub fn is_test(m: &Machine, clause: Cell) -> bool {
    let [head, _] = m.heap.unpack(clause, Atom::NECK).unwrap_or([clause; 2]);
    let functor = m.heap.functor(head);
    functor.is_some_and(|it| m.text(it.name) == "test" && matches!(it.arity(), 1 | 2))
}

/// Whether the assignment comes with this predicate. The first time, it warns of that.
pub fn is_given(m: &mut Machine, functor: Functor, place: &Location) -> bool {
    let given = m
        .program
        .modules
        .given()
        .map(|space| Name::new(functor, space));
    let is_given = given.is_some_and(|name| m.own_predicate(name).is_some());
    if is_given && m.state::<Submission>().warned.insert(functor) {
        let name = indicator(m, functor);
        let message = format!("`{name}` comes with the assignment, so this definition is not used");
        diagnose(m, place.clone().warning("given_predicate", message));
    }
    is_given
}

/// The clause to add for one that was read from the source `id`, and the source to add it under.
/// One that breaks the rules keeps only its head, and ends the test that enters it.
pub fn lawful_clause(
    m: &mut Machine,
    clause: Cell,
    id: SourceId,
    place: &Location,
) -> (Cell, SourceId) {
    let [start, end] =
        [place.span.start, place.span.end].map(|it| (it.line as usize, it.column as usize));
    let is_inside = |call: &Diagnostic| {
        call.source_name() == place.source.name
            && (start..end).contains(&(call.line(), call.column()))
    };
    let broken = m
        .state::<Submission>()
        .faults
        .broken_rules
        .iter()
        .position(is_inside);
    let stripped = m.strip_module_in(clause, m.source_module());
    let Some((index, [head, _])) = broken.zip(m.heap.unpack(stripped.term, Atom::NECK)) else {
        return (clause, id);
    };
    let body = compound(m, "enter_broken_clause", &[Cell::count(index)]);
    let mut rule = m.heap.new_compound(Atom::NECK, &[head, body]);
    if stripped.qualifiers > 0 {
        rule = m
            .heap
            .new_compound(Atom::COLON, &[stripped.space.module().into(), rule]);
    }
    (rule, SourceId::LIBRARY)
}

/// `enter_broken_clause(+Index)`: ends the query in a way that `catch/3` cannot see.
pub fn enter_broken_clause(m: &mut Machine, [index]: [Cell; 1]) -> Result<bool> {
    m.state::<Submission>().entered = Some(m.expect_natural(index)?);
    Err(Stop::Interrupted.into())
}

/// The message about the broken rule that has ended the query, if one has.
pub fn broken_clause_entered(m: &mut Machine) -> Option<Diagnostic> {
    let submission = m.state::<Submission>();
    submission
        .faults
        .broken_rules
        .get(submission.entered.take()?)
        .cloned()
}
