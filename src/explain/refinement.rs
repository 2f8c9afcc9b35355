//! Making an error's message more precise, from the text of the goal that raised it.

use super::advice::{self, for_unevaluable};
use super::cause::{Cause, DIVISION_BY_ZERO, Fault};
use super::culprit::CulpritGoal;
use crate::analysis::{Part, Unbound, conjuncts, expressions, find_unbound, signature, subterms};
use crate::atom::Functor;
use crate::diagnostic::{Location, title};
use crate::machine::Machine;
use crate::term::Cell;

/// Improves the cause, and gives the innermost goal that is sure to be to blame. `callee` is the
/// predicate that was being called or run.
pub fn refine(
    m: &Machine,
    culprit: &CulpritGoal,
    fault: Option<&Fault>,
    callee: Option<Functor>,
    cause: &mut Cause,
) -> Location {
    let blamed = fault
        .and_then(|it| it.predicate(m))
        .into_iter()
        .chain(callee);
    let mut calls = blamed.map(|predicate| culprit.calls_to(m, predicate));
    let calls = &calls.find(|calls| !calls.is_empty()).unwrap_or_default();
    let refinement = Refinement { m, culprit, calls };
    let precise = |fault: &Fault| match (&*fault.class, fault.word(m)) {
        ("instantiation_error", _) => refinement.unbound(cause),
        ("type_error", "evaluable") => refinement.unevaluable(fault, cause),
        ("evaluation_error", "zero_divisor" | "undefined") => refinement.division(cause),
        ("existence_error", "procedure") | ("permission_error", "call") => {
            let (call, help) = (calls.first()?, cause.help.take());
            cause.help = help.map(|help| advice::with_added_arguments(help, call.role));
            Some(call.place)
        }
        _ => {
            let term = *fault.arguments.last()?;
            let has_it = |&goal: &Cell| m.heap.places(goal).any(|it| m.heap.identical(it, term));
            only(refinement.goals().filter(has_it))
        }
    };
    let place = fault.and_then(precise).or(only(refinement.goals()));
    (culprit.written()).locate(place.unwrap_or(culprit.goal.place))
}

struct Refinement<'a> {
    m: &'a Machine,
    culprit: &'a CulpritGoal,
    /// The calls in the culprit that may have raised the error.
    calls: &'a [Part],
}

impl Refinement<'_> {
    fn goals(&self) -> impl Iterator<Item = Cell> {
        self.calls.iter().map(|call| call.place)
    }

    /// The parts of the expressions that a goal evaluates.
    fn operands(&self, goal: Cell) -> impl Iterator<Item = Cell> {
        expressions(self.m, goal).flat_map(|expression| subterms(&self.m.heap, expression))
    }

    fn unbound(&self, cause: &mut Cause) -> Option<Cell> {
        let (m, written) = (self.m, self.culprit.written());
        let CulpritGoal { head, body, .. } = *self.culprit;
        let certain = find_unbound(m, head, body, &|it| m.any_predicate(it).map(|_| Vec::new()));
        let is_blamed = |unbound: &Unbound| self.goals().any(|goal| goal == unbound.goal);
        if let Some(unbound) = certain.into_iter().find(is_blamed) {
            cause.message = unbound.message(m, written);
            cause.help = Some(unbound.help(m, written, body));
            return Some(unbound.goal);
        }
        let goal = only(self.goals())?;
        let variable = self.only_doubtful_variable(goal)?;
        let unbound = Unbound { goal, variable };
        let is_it = |&argument: &Cell| m.heap.occurs(m.heap.deref(variable), argument);
        let help = m.heap.arguments(head).iter().position(is_it).map(|index| {
            let (name, position) = (written.show(m, variable), index + 1);
            format!("`{name}` comes from argument {position}, so the caller must give it a value: arithmetic does not solve for a variable, as the constraint `#=` does")
        });
        cause.message = unbound.message(m, written);
        cause.help = (unbound.reordering(m, written, body)).or(help.or(cause.help.take()));
        Some(goal)
    }

    /// The one variable of an arithmetic goal that may not be a number, because earlier arithmetic has
    /// used all the others.
    fn only_doubtful_variable(&self, goal: Cell) -> Option<Cell> {
        let heap = &self.m.heap;
        let earlier = conjuncts(heap, self.culprit.body)
            .into_iter()
            .take_while(|&other| subterms(heap, other).all(|place| place != goal));
        let numbers = earlier
            .filter(|&other| self.operands(other).next().is_some())
            .flat_map(|other| heap.variables(other));
        let mut known: foldhash::HashSet<Cell> = numbers.collect();
        only(
            self.operands(goal)
                .filter(|&place| heap.is_variable(place) && known.insert(heap.deref(place))),
        )
    }

    fn unevaluable(&self, fault: &Fault, cause: &mut Cause) -> Option<Cell> {
        let (m, term) = (self.m, fault.indicated(self.m)?);
        let has_it = |&goal: &Cell| {
            self.operands(goal)
                .any(|place| m.heap.functor(place) == Some(term))
        };
        if let Some(goal) = self.goals().find(has_it) {
            cause.help = Some(for_unevaluable(m, term, m.heap.functor(goal), |name| {
                m.any_predicate(name).is_some()
            }));
            return Some(goal);
        }
        let place = only(self.goals())?;
        let variable = self.only_doubtful_variable(place)?;
        let name = self.culprit.written().show(m, variable);
        let goal = title(m, fault.context?);
        cause.help = Some(format!(
            "it is the value of `{name}`, but {goal} needs a number; to match or compare other terms, use `=`, `==` or `@<`"
        ));
        Some(place)
    }

    fn division(&self, cause: &mut Cause) -> Option<Cell> {
        let m = self.m;
        let is_division = |&(_, place): &(Cell, Cell)| {
            matches!(
                signature(m, place),
                Some(("/" | "//" | "mod" | "rem" | "div", 2))
            )
        };
        let operands =
            (self.goals()).flat_map(|goal| self.operands(goal).map(move |it| (goal, it)));
        let (goal, division) = only(operands.filter(is_division))?;
        let divisor = m.heap.arguments(division)[1];
        // `undefined` may come from another function, so the division is blamed only if it is the only
        // candidate.
        let is_function =
            |&it: &Cell| !matches!(signature(m, it), None | Some(("+" | "-" | "*", _)));
        if self.operands(goal).filter(is_function).count() == 1 {
            cause.message = DIVISION_BY_ZERO.into();
        }
        if cause.message == DIVISION_BY_ZERO && !m.heap.is_ground(divisor) {
            cause.help = Some(format!(
                "`{}` is 0 here; test for that before you divide",
                self.culprit.written().show(m, divisor)
            ));
        }
        Some(goal)
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
