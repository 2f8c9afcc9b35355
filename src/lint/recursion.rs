//! Recursion that cannot end.
//!
//! Some recursion is endless on purpose: `nat(N) :- nat(M), N is M + 1` after `nat(0)` counts for ever,
//! and a server's loop ends in `halt`. Each rule here says how it tells a mistake from those.

use foldhash::HashSet;

use super::left_recursion::{
    self, KIND, Recursion, is_grammar_rule, match_head, may_commit, parsers, relations,
};
use crate::analysis::{Clause, Meta, Program, branches, clash, conjuncts, is_output};
use crate::atom::{Atom, Functor};
use crate::diagnostic::{Diagnostic, indicator};
use crate::explain::advice;
use crate::machine::Machine;
use crate::term::Cell;

/// Each clause is compared with those before it, so larger predicates are left alone.
const MAX_CLAUSES: usize = 1000;
const MAX_BRANCHES: usize = 32;

pub fn check(m: &Machine, program: &Program, meta: &Meta, found: &mut Vec<Diagnostic>) {
    let recursion = Recursion {
        m,
        program,
        relations: relations(m, program),
        parsers: parsers(m, program, meta),
    };
    let mut reported = HashSet::default();
    for (name, clauses) in program.closed().filter(|it| it.1.len() <= MAX_CLAUSES) {
        let repeats = clauses.iter().enumerate().find_map(|(index, clause)| {
            let mut branches = (0..MAX_BRANCHES).zip(branches(&m.heap, clause.body));
            branches.find_map(|(number, branch)| {
                recursion.no_progress(name, clauses, index, branch, number == 0)
            })
        });
        let warning = repeats
            .or_else(|| recursion.no_base_case(name, clauses))
            .or_else(|| recursion.wrong_way(name, clauses));
        reported.extend(warning.is_some().then_some(name));
        found.extend(warning);
    }
    left_recursion::check(&recursion, reported, found);
}

impl Recursion<'_> {
    /// Warns of a branch whose recursive call is certain to reach the same branch again.
    fn no_progress(
        &self,
        name: Functor,
        clauses: &[Clause],
        index: usize,
        branch: Cell,
        is_first: bool,
    ) -> Option<Diagnostic> {
        let (heap, clause) = (&self.m.heap, &clauses[index]);
        let goals = conjuncts(heap, branch);
        let position = self.first_call(name, &goals)?;
        let (before, call) = (&goals[..position], goals[position]);
        let mut seen: HashSet<Cell> = heap.variables(clause.head).into_iter().collect();
        // The variables that must already be numbers, and those that a test depends on.
        let (mut numbers, mut tested) = (HashSet::default(), HashSet::default());
        for &goal in before {
            let builtin = self.builtin(goal)?;
            let text = self.m.text(builtin.name);
            let arguments = heap.arguments(goal);
            if !is_output(self.m, builtin) {
                let inputs = Some(self.m.properties(builtin).evaluated())
                    .filter(|inputs| !inputs.is_empty())?;
                numbers.extend(
                    inputs
                        .iter()
                        .flat_map(|&index| heap.variables(arguments[index])),
                );
                let result = heap.deref(arguments[0]);
                if text == "is" && result.is_variable() && heap.occurs(result, arguments[1]) {
                    return None;
                } else if text != "is" || !result.is_variable() || seen.contains(&result) {
                    tested.extend(heap.variables(goal));
                }
                seen.extend(heap.variables(goal));
            }
        }
        let bindings = match_head(heap, clause.head, call)?;
        let is_kept = |variable: &Cell| bindings.get(variable) == Some(variable);
        let keeps_numbers = numbers
            .iter()
            .filter(|variable| bindings.contains_key(variable))
            .all(is_kept);
        if !keeps_numbers && !tested.is_empty() {
            return None;
        }
        let is_stuck = keeps_numbers && !numbers.is_empty();
        let exits = clauses[..index]
            .iter()
            .filter(|earlier| !clash(heap, earlier.head, call));
        let only_at_the_start = |earlier: &Clause| {
            let mut pairs = heap
                .arguments(earlier.head)
                .iter()
                .zip(heap.arguments(call));
            is_stuck
                && pairs.any(|(&own, &passed)| {
                    heap.deref(own).as_small().is_some() && numbers.contains(&heap.deref(passed))
                })
        };
        let is_certain = is_first && exits.clone().all(only_at_the_start);
        let (is_grammar, is_finite) = (is_grammar_rule(clause), self.is_finite(name));
        let is_repeat = goals.len() == 1 && heap.identical(clause.head, call);
        let mut exits = exits.chain((!is_first).then_some(clause));
        let may_be_meant = !is_finite || is_repeat || position > 0;
        if !is_certain && (may_be_meant || exits.any(|exit| may_commit(self.m, exit))) {
            return None;
        }
        let is_unreached = |later: &Clause| later.goals.is_none() && !clash(heap, later.head, call);
        let tabling = (is_finite && !is_stuck && !is_repeat)
            .then(|| advice::table_it(self.m, name, is_grammar));
        let name = indicator(self.m, name);
        let is_changed = !keeps_numbers || !bindings.values().all(|term| term.is_variable());
        let (what, help) = if is_changed && clauses[index + 1..].iter().any(is_unreached) {
            (
                "nothing stops this clause from calling itself",
                "clauses are tried in order: put the base case first, and guard this clause with a test such as `N > 0`",
            )
        } else if is_changed {
            (
                "nothing stops this clause from calling itself",
                "add a base case before it, and guard this clause with a test such as `N > 0`",
            )
        } else if is_stuck || !heap.places(call).all(|it| heap.is_variable(it)) {
            (
                "it calls itself with the same input that it was given",
                "pass on something smaller, such as the tail of the list or the next number",
            )
        } else if is_grammar {
            (
                "it calls itself before it has read anything (left recursion)",
                "read something first, as in `sum --> number, \"+\", sum`",
            )
        } else if position + 1 == goals.len() {
            (
                "it calls itself before it has done anything",
                "give the facts another name than the rule, and let the rule call only them",
            )
        } else {
            (
                "it calls itself before it has done anything (left recursion)",
                "put a goal that makes progress before the recursive call, and the base case first",
            )
        };
        let when = if is_certain {
            ""
        } else {
            " once its answers run out"
        };
        let message = format!("the recursion in `{name}` cannot end{when}: {what}");
        let help = match tabling.filter(|_| !is_changed) {
            Some(tabling) => format!("{help}\nor keep it as it is: {tabling}"),
            None => help.into(),
        };
        Some(clause.written().warn(KIND, call, message, help))
    }

    /// Every clause calls the predicate again, and it is not a loop that is run for its effects.
    fn no_base_case(&self, name: Functor, clauses: &[Clause]) -> Option<Diagnostic> {
        let heap = &self.m.heap;
        let mut first_call = None;
        let (mut has_effects, mut goes_on) = (false, false);
        for clause in clauses {
            let goals = conjuncts(heap, clause.body);
            let position = self.first_call(name, &goals)?;
            let is_plain = |builtin| {
                is_output(self.m, builtin)
                    || !self.m.properties(builtin).evaluated().is_empty()
                    || matches!(builtin.name, Atom::EQUAL | Atom::CUT)
            };
            has_effects |= !goals[..position]
                .iter()
                .all(|&goal| self.builtin(goal).is_some_and(is_plain));
            goes_on |= position + 1 < goals.len();
            first_call.get_or_insert(goals[position]);
        }
        let takes_a_list = |&index: &usize| {
            clauses.iter().all(|clause| {
                heap.split_list(heap.arguments(clause.head)[index])
                    .is_some()
            })
        };
        let list = (0..name.arity()).find(takes_a_list);
        if has_effects && !goes_on && list.is_none() {
            return None;
        }
        let is_meant_for_it = |&(other, clauses): &(Functor, &[Clause])| {
            advice::is_near(self.m, name, other) && matches!(clauses, [Clause { goals: None, .. }])
        };
        let position = self.program.predicates.get_index_of(&name)?;
        let neighbours = [position.wrapping_sub(1), position + 1]
            .into_iter()
            .filter_map(|position| self.program.predicates.get_index(position));
        let stray = neighbours
            .map(|(&other, predicate)| (other, &predicate.clauses[..]))
            .find(is_meant_for_it);
        let help = match (stray, list) {
            (Some((other, _)), _) => format!(
                "the fact next to it is for `{}`; a base case needs the same name and number of arguments",
                indicator(self.m, other)
            ),
            (None, Some(index)) => {
                let arguments: Vec<_> = (0..name.arity())
                    .map(|each| if each == index { "[]" } else { "..." })
                    .collect();
                format!(
                    "add a clause for the empty list, such as `{}({}).`",
                    self.m.text(name.name),
                    arguments.join(", ")
                )
            }
            (None, None) => {
                "add a clause that says when to stop, and does not call it again".into()
            }
        };
        let message = format!(
            "`{}` can never succeed: every clause is recursive, so there is no base case",
            indicator(self.m, name)
        );
        Some(clauses[0].written().warn(KIND, first_call?, message, help))
    }

    /// `N > 0, M is N + 1` and then a call with `M`, where the other clauses are for fixed numbers.
    fn wrong_way(&self, name: Functor, clauses: &[Clause]) -> Option<Diagnostic> {
        let heap = &self.m.heap;
        let (clause, bases) = clauses.split_last()?;
        let goals = conjuncts(heap, clause.body);
        let [guard, rest @ ..] = &goals[..] else {
            return None;
        };
        let &[count, bound] = heap.arguments(*guard) else {
            return None;
        };
        let (bound, away, direction) = match self.m.text(self.builtin(*guard)?.name) {
            ">" | ">=" => (heap.deref(bound).as_small()?, Atom::PLUS, 1),
            "<" | "=<" => (heap.deref(bound).as_small()?, Atom::MINUS, -1),
            _ => return None,
        };
        let index = heap
            .arguments(clause.head)
            .iter()
            .position(|&argument| heap.identical(argument, count))?;
        let position = self.first_call(name, rest)?;
        let passed = heap.arguments(rest[position])[index];
        let is_behind = |base: &Clause| {
            heap.deref(heap.arguments(base.head)[index])
                .as_small()
                .is_some_and(|value| (value - bound) * direction <= 0)
        };
        let is_harmless = |&goal: &Cell| {
            self.builtin(goal).is_some_and(|builtin| {
                self.m.text(builtin.name) == "is" || is_output(self.m, builtin)
            })
        };
        let is_step_away = |goal: &&Cell| match heap.arguments(**goal) {
            &[result, step] if heap.identical(result, passed) => {
                heap.unpack(step, away).is_some_and(|[from, by]| {
                    heap.identical(from, count) && heap.deref(by).as_small() > Some(0)
                })
            }
            _ => false,
        };
        let step = *rest[..position].iter().find(is_step_away)?;
        (!bases.is_empty()
            && bases.iter().all(is_behind)
            && rest[..position].iter().all(is_harmless))
        .then(|| {
            let written = clause.written();
            let message = format!(
                "the recursion in `{}` cannot end: `{}` moves away from the base case",
                indicator(self.m, name),
                written.show(self.m, count)
            );
            let help = format!(
                "`{}` stays true for ever; count the other way",
                written.show(self.m, *guard)
            );
            written.warn(KIND, step, message, help)
        })
    }

    fn first_call(&self, name: Functor, goals: &[Cell]) -> Option<usize> {
        let is_call = |&goal: &Cell| self.m.heap.functor(goal) == Some(name);
        goals.iter().position(is_call)
    }

    /// The goal's name and arity, unless it is one of the program's own.
    fn builtin(&self, goal: Cell) -> Option<Functor> {
        let name = self.m.heap.functor(goal);
        name.filter(|&name| !self.program.defines(name))
    }
}
