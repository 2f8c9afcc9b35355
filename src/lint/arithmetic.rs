//! Arithmetic that comes too early, when a variable is still unbound, or that is never evaluated.

use foldhash::HashMap;

use crate::analysis::{Clause, Predicate, Program, conjuncts, expressions, find_unbound};
use crate::atom::{Atom, Functor};
use crate::diagnostic::Diagnostic;
use crate::machine::Machine;
use crate::term::{Cell, View};

const IS: Atom = Atom::known("is");

pub fn check(m: &Machine, program: &Program, found: &mut Vec<Diagnostic>) {
    let always = inputs(program, |clauses, index| {
        clauses.iter().all(|clause| needs(m, clause, index))
    });
    let past_base = inputs(program, |clauses, index| {
        is_count(m, clauses, index) && clauses.iter().any(|clause| needs(m, clause, index))
    });
    for (clause, goals) in program.bodies() {
        if clause.is_conditional || goals.is_caught {
            continue;
        }
        let find = |inputs: &HashMap<Functor, Vec<usize>>| {
            let inputs_of = |name| inputs.get(&name).cloned();
            find_unbound(m, clause.head, clause.body, &inputs_of)
                .into_iter()
                .take(Clause::MAX_WARNINGS)
        };
        // A count may be left unbound on purpose, for a base case to bind. It is a mistake only if the
        // clause calculates the count after the call.
        let too_late =
            find(&past_base).filter(|unbound| is_calculated(m, clause, unbound.variable));
        let written = clause.written();
        for unbound in find(&always).chain(too_late) {
            let message = unbound.message(m, written);
            let help = unbound.help(m, written, clause.body);
            found.push(written.warn("unbound_arithmetic", unbound.variable, message, help));
        }
    }
    for (name, clauses) in program.closed() {
        for index in (0..name.arity()).filter(|&index| is_count(m, clauses, index)) {
            found.extend(clauses.iter().filter_map(|it| unevaluated(m, it, index)));
        }
    }
}

/// For each of the program's predicates, the arguments for which `is_input` holds.
fn inputs(
    program: &Program,
    is_input: impl Fn(&[Clause], usize) -> bool,
) -> HashMap<Functor, Vec<usize>> {
    let of = |(&name, predicate): (&Functor, &Predicate)| {
        let clauses = predicate.all_clauses();
        let is_input = |&index: &usize| clauses.is_some_and(|clauses| is_input(clauses, index));
        (name, (0..name.arity()).filter(is_input).collect())
    };
    program.predicates.iter().map(of).collect()
}

/// Whether the clause evaluates this argument before it does anything but arithmetic.
fn needs(m: &Machine, clause: &Clause, index: usize) -> bool {
    let variable = m.heap.deref(m.heap.arguments(clause.head)[index]);
    let mentions = |term: &Cell| m.heap.occurs(variable, *term);
    let first_use = || {
        let goals = conjuncts(&m.heap, clause.body).into_iter();
        goals
            .take_while(|&goal| expressions(m, goal).next().is_some())
            .find(mentions)
    };
    variable.is_variable()
        && first_use().is_some_and(|goal| expressions(m, goal).any(|term| mentions(&term)))
        && m.heap.places(clause.head).filter(mentions).count() == 1
}

fn is_calculated(m: &Machine, clause: &Clause, variable: Cell) -> bool {
    let mut results = conjuncts(&m.heap, clause.body)
        .into_iter()
        .filter_map(|goal| m.heap.unpack(goal, IS));
    results.any(|[result, _]| m.heap.identical(result, variable))
}

/// Whether the heads have only variables and integers in this argument, and some of each.
fn is_count(m: &Machine, clauses: &[Clause], index: usize) -> bool {
    let view = |clause: &Clause| m.heap.view(m.heap.arguments(clause.head)[index]);
    let is_number = |clause| matches!(view(clause), View::Number(_));
    let is_variable = |clause| matches!(view(clause), View::Variable(_));
    clauses.iter().any(is_number) && clauses.iter().all(|it| is_number(it) || is_variable(it))
}

/// A count that is passed to, or taken from, a recursive call as the term `N - 1`, say.
fn unevaluated(m: &Machine, clause: &Clause, index: usize) -> Option<Diagnostic> {
    let (heap, written) = (&m.heap, clause.written());
    let goals = conjuncts(heap, clause.body);
    let call = goals
        .iter()
        .find(|&&goal| heap.functor(goal) == clause.predicate)?;
    let own = heap.arguments(clause.head)[index];
    let passed = heap.places(*call).nth(index)?;
    let is_step_from = |term, start| {
        let operands = heap
            .unpack(term, Atom::PLUS)
            .or(heap.unpack(term, Atom::MINUS));
        operands.is_some_and(|[left, right]| {
            heap.is_variable(left)
                && heap.identical(left, start)
                && heap.deref(right).as_small().is_some()
        })
    };
    if is_step_from(passed, own) {
        let step = written.show(m, passed);
        let message = format!(
            "`{step}` is passed as it is written, not as a number: arguments are not evaluated"
        );
        let help = format!("calculate it first, as in `Next is {step}`, and pass `Next`");
        return Some(written.warn("unevaluated_arithmetic", passed, message, help));
    }
    goals.iter().find_map(|&goal| {
        let [left, right] = heap.unpack(goal, Atom::EQUAL)?;
        let is_step = |from, to| heap.identical(left, to) && is_step_from(right, from);
        (is_step(own, passed) || is_step(passed, own)).then(|| {
            let (left, right) = (written.show(m, left), written.show(m, right));
            let message = format!(
                "`=` does not calculate: `{left}` becomes the term `{right}`, not a number"
            );
            let help = format!("write `{left} is {right}`");
            written.warn("unevaluated_arithmetic", goal, message, help)
        })
    })
}
