//! Small mistakes that are certain to cause an error or a failure when they are reached.

use std::sync::Arc;

use foldhash::HashSet;

use crate::analysis::{Clause, Found, Meta, Program, clash, conjuncts, subterms};
use crate::atom::{Atom, Functor};
use crate::diagnostic::{Diagnostic, indicator};
use crate::explain::advice;
use crate::machine::Machine;
use crate::term::Cell;

pub fn check(m: &Machine, program: &Program, meta: &Meta, found: &mut Vec<Diagnostic>) {
    for (clause, goals) in program
        .bodies()
        .filter(|(clause, _)| !clause.is_conditional)
    {
        for (part, what) in meta.walk(goals).filter(|(part, _)| !part.is_caught) {
            found.extend(match what {
                Found::Asserted(head) => changes_static(m, program, clause, part.place, head),
                Found::Call(goal)
                    if !program.defines(goal) && m.heap.functor(part.place) == Some(goal) =>
                {
                    match (m.text(goal.name), m.heap.arguments(part.place)) {
                        ("retract" | "retractall", &[head]) => m
                            .heap
                            .functor(head)
                            .and_then(|head| changes_static(m, program, clause, part.place, head)),
                        ("write" | "writeln" | "print", &[stream, _]) => {
                            text_for_stream(m, clause, part.place, stream)
                        }
                        _ => None,
                    }
                }
                _ => None,
            });
        }
    }
    let facts = program
        .predicates
        .values()
        .flat_map(|predicate| &predicate.clauses)
        .filter(|clause| clause.goals.is_none());
    let data: HashSet<Atom> = facts.flat_map(|fact| atoms(m, fact.head)).collect();
    found.extend(
        program
            .bodies()
            .filter_map(|(clause, _)| lower_case_variable(m, program, clause, &data)),
    );
    found.extend(
        program
            .in_time(program.directives.iter())
            .filter_map(|directive| too_soon(m, program, directive)),
    );
    let predicates: Vec<_> = program.closed().collect();
    found.extend(
        predicates
            .array_windows()
            .filter_map(|&[base, step]| misspelt_head(m, base, step)),
    );
}

fn changes_static(
    m: &Machine,
    program: &Program,
    clause: &Clause,
    goal: Cell,
    head: Functor,
) -> Option<Diagnostic> {
    // A directive may assert before the clauses come, and so make the predicate dynamic.
    clause
        .predicate
        .and(program.predicates.get(&head)?.all_clauses())?;
    let name = indicator(m, head);
    Some(clause.written().warn(
        "static_predicate",
        goal,
        advice::static_predicate(&name),
        advice::declare_dynamic(&name),
    ))
}

/// Warns of `write('Total: ', N)`, where the first argument looks like text instead of a stream's
/// alias.
fn text_for_stream(m: &Machine, clause: &Clause, goal: Cell, stream: Cell) -> Option<Diagnostic> {
    let is_prose = m
        .heap
        .atom(stream)
        .is_some_and(|atom| m.text(atom).contains([' ', ':', '=']));
    let message = "with two arguments, the first is the stream to write to".into();
    (is_prose || m.heap.split_list(stream).is_some()).then(|| {
        clause
            .written()
            .warn("not_a_stream", goal, message, advice::WRITE_SEVERAL)
    })
}

/// A directive that calls a predicate whose first clause is further down.
fn too_soon(m: &Machine, program: &Program, directive: &Clause) -> Option<Diagnostic> {
    conjuncts(&m.heap, directive.body)
        .into_iter()
        .find_map(|goal| {
            let name = m.heap.functor(goal)?;
            let predicate = program.predicates.get(&name)?;
            let (origin, place) = (
                predicate.all_clauses().and(predicate.origin.clone())?,
                directive.written().locate(goal),
            );
            let is_later =
                Arc::ptr_eq(&origin.source, &place.source) && origin.span.start > place.span.start;
            let has_other_meaning =
                directive.is_conditional || m.library().provides(m.text(name.name), name.arity());
            (is_later && !has_other_meaning).then(|| {
                let message = format!(
                    "`{}` is not defined yet when this directive runs",
                    indicator(m, name)
                );
                let warning = directive.written().warn(
                    "undefined_predicate",
                    goal,
                    message,
                    advice::RUN_IT_LATER,
                );
                warning.with_note(advice::defined_here(m, name, origin))
            })
        })
}

/// The atoms in a term's arguments.
fn atoms(m: &Machine, term: Cell) -> impl Iterator<Item = Atom> {
    subterms(&m.heap, term)
        .skip(1)
        .filter_map(|place| m.heap.atom(place))
}

/// `parent(x, y) :- father(x, y).`, where no fact mentions `x` and so the call must fail.
fn lower_case_variable(
    m: &Machine,
    program: &Program,
    clause: &Clause,
    data: &HashSet<Atom>,
) -> Option<Diagnostic> {
    /// Each call is compared with every clause of its predicate.
    const MAX_CLAUSES: usize = 1000;
    let is_name =
        |atom: &Atom| !data.contains(atom) && m.text(*atom).starts_with(char::is_lowercase);
    let in_head: HashSet<Atom> = atoms(m, clause.head).filter(is_name).collect();
    conjuncts(&m.heap, clause.body)
        .into_iter()
        .find_map(|goal| {
            let place = m.heap.places(goal).find(|&place| {
                m.heap
                    .atom(place)
                    .is_some_and(|atom| in_head.contains(&atom))
            })?;
            let clauses = program
                .predicates
                .get(&m.heap.functor(goal)?)?
                .all_clauses()?;
            let must_fail = clauses.len() <= MAX_CLAUSES
                && clauses
                    .iter()
                    .all(|called| clash(&m.heap, called.head, goal));
            let name = m.text(m.heap.atom(place)?);
            let message =
                format!("`{name}` is an atom that no fact mentions, so this goal always fails");
            (must_fail && !clause.is_conditional).then(|| {
                clause.written().warn(
                    "lower_case_variable",
                    place,
                    message,
                    advice::capitalise(name),
                )
            })
        })
}

/// A clause for `[]` and then one for `[X|Xs]` that calls it, under nearly the same name.
fn misspelt_head(
    m: &Machine,
    (meant, bases): (Functor, &[Clause]),
    (written, steps): (Functor, &[Clause]),
) -> Option<Diagnostic> {
    let ([base], [step, ..]) = (bases, steps) else {
        return None;
    };
    advice::is_near(m, written, meant).then_some(())?;
    let heap = &m.heap;
    let call = conjuncts(heap, step.body)
        .into_iter()
        .find(|&goal| heap.functor(goal) == Some(meant))?;
    let is_one_recursion = (0..meant.arity().min(written.arity())).any(|index| {
        let [empty, list, passed] =
            [base.head, step.head, call].map(|term| heap.deref(heap.arguments(term)[index]));
        empty == Cell::NIL
            && heap
                .split_list(list)
                .is_some_and(|(_, rest)| heap.identical(rest, passed))
    });
    is_one_recursion.then(|| {
        let (written, meant) = (indicator(m, written), indicator(m, meant));
        let message = format!("this clause is for `{written}`, so `{meant}` has only a base case");
        step.written().warn(
            "misspelt_head",
            step.head,
            message,
            format!("did you mean `{meant}`?"),
        )
    })
}
