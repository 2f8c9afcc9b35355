//! Small mistakes that show only beside the clauses of another predicate.

use std::sync::Arc;

use foldhash::HashSet;

use crate::analysis::{Clause, Program, clash, conjuncts, subterms};
use crate::atom::{Atom, Functor};
use crate::diagnostic::{Diagnostic, indicator};
use crate::explain::advice;
use crate::machine::Machine;
use crate::term::Cell;

pub fn check(m: &Machine, program: &Program, found: &mut Vec<Diagnostic>) {
    let facts = program.clauses().filter(|clause| clause.goals.is_none());
    let data: HashSet<Atom> = facts.flat_map(|fact| atoms(m, fact.head)).collect();
    for (clause, _) in program.bodies() {
        found.extend(lower_case_variable(m, program, clause, &data));
        found.extend(too_soon(m, program, clause));
    }
    for &[base, step] in Vec::from_iter(program.closed()).array_windows() {
        found.extend(misspelt_head(m, base, step));
    }
}

/// A directive that calls a predicate whose first clause is further down.
fn too_soon(m: &Machine, program: &Program, clause: &Clause) -> Option<Diagnostic> {
    if clause.predicate.is_some() || clause.is_conditional {
        return None;
    }
    conjuncts(&m.heap, clause.body)
        .into_iter()
        .find_map(|goal| {
            let name = m.heap.functor(goal)?;
            let predicate = program.predicates.get(&name)?;
            let origin = predicate.all_clauses().and(predicate.origin.clone())?;
            let is_later = Arc::ptr_eq(&origin.source, &clause.source)
                && origin.span.start > clause.span.start;
            (is_later && !m.library().provides(m.text(name.name), name.arity())).then_some(())?;
            let (shown, help) = (indicator(m, name), advice::RUN_IT_LATER);
            let message = format!("`{shown}` is not defined yet when this directive runs");
            let warning = clause
                .written()
                .warn("undefined_predicate", goal, message, help);
            Some(warning.with_note(advice::defined_here(m, name, origin)))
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
    let is_in_head = |&place: &Cell| m.heap.atom(place).is_some_and(|it| in_head.contains(&it));
    let must_fail = |goal: Cell| {
        let place = m.heap.places(goal).find(is_in_head)?;
        let callee = program.predicates.get(&m.heap.functor(goal)?)?;
        let clauses = callee.all_clauses().filter(|it| it.len() <= MAX_CLAUSES)?;
        let clashes = |called: &Clause| clash(&m.heap, called.head, goal);
        (clauses.iter().all(clashes) && !clause.is_conditional).then_some(place)
    };
    let mut goals = conjuncts(&m.heap, clause.body).into_iter();
    let place = goals.find_map(must_fail)?;
    let (name, written) = (m.text(m.heap.atom(place)?), clause.written());
    let message = format!("`{name}` is an atom that no fact mentions, so this goal always fails");
    let help = advice::capitalise(name);
    Some(written.warn("lower_case_variable", place, message, help))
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
