//! The program's own meta-predicates: those that call one of their arguments.
//!
//! An argument counts as a goal only if anything passed there would be called. If a clause first
//! inspects or tests the argument, as a meta-interpreter does, it may be data.

use foldhash::{HashMap, HashSet};

use super::goals::roles;
use super::program::{Clause, Program};
use super::{Found, Part, Walk, is_output, subterms};
use crate::atom::Functor;
use crate::catalogue::Role;
use crate::machine::Machine;
use crate::term::Cell;

pub struct Meta<'a> {
    m: &'a Machine,
    program: &'a Program,
    roles: HashMap<Functor, Vec<(usize, Role)>>,
}

impl<'a> Meta<'a> {
    /// Each round infers one more level of predicates that pass a goal on to another.
    const MAX_ROUNDS: usize = 16;

    pub fn infer(m: &'a Machine, program: &'a Program) -> Self {
        let mut meta = Self {
            m,
            program,
            roles: HashMap::default(),
        };
        for _ in 0..Self::MAX_ROUNDS {
            let mut found = Vec::new();
            for (name, clauses) in program.closed() {
                let called = clauses
                    .iter()
                    .flat_map(|clause| meta.called_parameters(clause));
                let mut tried = HashSet::default();
                let new = called.filter(|&role| !meta.has_role(name, role) && tried.insert(role));
                found.extend(
                    new.filter(|&role| meta.is_general(clauses, role))
                        .map(|role| (name, role)),
                );
            }
            if found.is_empty() {
                break;
            }
            for (name, role) in found {
                meta.roles.entry(name).or_default().push(role);
            }
        }
        meta
    }

    /// What a clause calls, also by way of the program's own predicates.
    pub fn goals<'c>(&self, clause: &'c Clause) -> &'c [(Part, Found)] {
        clause.walked.get_or_init(|| self.walk(clause).collect())
    }

    /// The same by what has been inferred so far, which is why it is not kept.
    fn walk(&self, clause: &Clause) -> impl Iterator<Item = (Part, Found)> {
        let mut walk = clause.goals.map(Walk::new);
        std::iter::from_fn(move || walk.as_mut()?.next(self.m, &|name| self.roles_of(name)))
    }

    /// The arguments that a predicate calls, if it is the program's own.
    fn roles_of(&self, name: Functor) -> Option<Vec<(usize, Role)>> {
        self.program
            .defines(name)
            .then(|| self.roles.get(&name).cloned().unwrap_or_default())
    }

    /// The arguments that any predicate calls.
    pub fn all_roles(&self, name: Functor) -> Vec<(usize, Role)> {
        self.roles_of(name).unwrap_or_else(|| roles(self.m, name))
    }

    /// Whether this variable goal is a meta-argument of the clause, so that it is checked at the
    /// clause's callers.
    pub fn traces(&self, clause: &Clause, part: Part) -> bool {
        let role = self.parameter(clause, part);
        clause
            .predicate
            .zip(role)
            .is_some_and(|(name, role)| self.has_role(name, role))
    }

    fn has_role(&self, name: Functor, role: (usize, Role)) -> bool {
        self.roles
            .get(&name)
            .is_some_and(|roles| roles.contains(&role))
    }

    fn called_parameters(&self, clause: &Clause) -> Vec<(usize, Role)> {
        let parts = self.walk(clause);
        let variables = parts.filter(|(_, found)| matches!(found, Found::Variable));
        let roles =
            variables.filter_map(|(part, _)| self.parameter(clause, part).map(|role| (role, part)));
        let mut seen = HashSet::default();
        let first_calls = roles.filter(|&(role, _)| seen.insert(role));
        first_calls
            .filter(|&(_, part)| !self.is_examined(clause, part.place))
            .map(|(role, _)| role)
            .collect()
    }

    /// Which argument of the head supplies the variable (directly, or as a list's head or tail), and in
    /// what role.
    fn parameter(&self, clause: &Clause, part: Part) -> Option<(usize, Role)> {
        let heap = &self.m.heap;
        let is_it = |term| heap.deref(term) == heap.deref(part.place);
        let role_of = |argument| match (heap.split_list(argument), part.role) {
            (None, role) if is_it(argument) => Some(role),
            (Some((first, _)), Role::Goal(extra)) if is_it(first) => Some(Role::Goals(extra)),
            (Some((_, rest)), Role::Goals(_)) if is_it(rest) => Some(part.role),
            _ => None,
        };
        let mut arguments = heap.places(clause.head).enumerate();
        arguments.find_map(|(index, argument)| Some((index, role_of(argument)?)))
    }

    /// Whether an earlier goal of the clause inspects the variable that is called at `place`.
    fn is_examined(&self, clause: &Clause, place: Cell) -> bool {
        let heap = &self.m.heap;
        let parts = self.walk(clause);
        parts
            .take_while(|(part, _)| part.place != place)
            .any(|(part, found)| {
                let Found::Call(goal) = found else {
                    return false;
                };
                let name = self.m.text(goal.name);
                let is_harmless =
                    is_output(self.m, goal) || matches!(name, "nonvar" | "callable" | "must_be");
                let called = self.all_roles(goal);
                let is_data =
                    |&(index, _): &(usize, Cell)| called.iter().all(|role| role.0 != index);
                let mut data = heap
                    .places(part.place)
                    .enumerate()
                    .filter(is_data)
                    .flat_map(|(_, argument)| subterms(heap, argument));
                !is_harmless
                    && Some(goal) != clause.predicate
                    && data.any(|term| heap.deref(term) == heap.deref(place))
            })
    }

    /// Whether every clause accepts any goal in this argument, instead of matching on its shape.
    fn is_general(&self, clauses: &[Clause], (index, role): (usize, Role)) -> bool {
        let heap = &self.m.heap;
        clauses.iter().all(|clause| {
            let argument = heap.arguments(clause.head)[index];
            match (role, heap.split_list(argument)) {
                (Role::Goals(_), Some((first, _))) => heap.is_variable(first),
                _ => {
                    heap.is_variable(argument)
                        || [Cell::NIL, Cell::TRUE].contains(&heap.deref(argument))
                }
            }
        })
    }
}
