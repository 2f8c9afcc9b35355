//! Which variables of a body are sure to be unbound when arithmetic needs them.
//!
//! A goal that mentions a variable is assumed to bind it, unless it is known not to. So every finding
//! is certain, but many unbound variables are missed.

use indexmap::IndexSet;

use super::goals::{branches, conjuncts};
use super::written::subterms;
use crate::atom::Functor;
use crate::catalogue::Property;
use crate::machine::Machine;
use crate::term::Cell;

/// The places of the expressions that a goal evaluates.
pub fn expressions(m: &Machine, goal: Cell) -> impl Iterator<Item = Cell> {
    let indices = m
        .heap
        .functor(goal)
        .map(|goal| m.properties(goal).evaluated());
    indices
        .into_iter()
        .flatten()
        .filter_map(move |index| m.heap.places(goal).nth(index))
}

/// Whether a builtin only writes: it succeeds once, and binds nothing.
pub fn is_output(m: &Machine, goal: Functor) -> bool {
    m.properties(goal).has(Property::Output)
}

/// An occurrence of a variable that has no value, and the goal that needs one.
#[derive(Clone, Copy)]
pub struct Unbound {
    pub goal: Cell,
    pub variable: Cell,
}

/// The variables that are certainly unbound when a goal of `body` evaluates them. For a predicate of
/// the program's own, `inputs` gives the arguments that it evaluates.
pub fn find_unbound(
    m: &Machine,
    head: Cell,
    body: Cell,
    inputs: &dyn Fn(Functor) -> Option<Vec<usize>>,
) -> Vec<Unbound> {
    let mut flow = Flow {
        m,
        inputs,
        bound: IndexSet::default(),
        found: Vec::new(),
    };
    flow.bind(head);
    flow.pass(body, 0);
    flow.found
}

struct Flow<'a> {
    m: &'a Machine,
    inputs: &'a dyn Fn(Functor) -> Option<Vec<usize>>,
    /// The variables that may have a value, oldest first.
    bound: IndexSet<Cell, foldhash::fast::RandomState>,
    found: Vec<Unbound>,
}

impl Flow<'_> {
    /// Goals that are nested more deeply are not looked into.
    const MAX_DEPTH: usize = 32;

    fn bind(&mut self, term: Cell) {
        self.bound.extend(self.m.heap.variables(term));
    }

    fn pass(&mut self, body: Cell, depth: usize) {
        for goal in conjuncts(&self.m.heap, body) {
            match self.m.heap.functor(goal) {
                Some(functor) if depth < Self::MAX_DEPTH => {
                    self.pass_goal(goal, functor, depth + 1)
                }
                _ => self.bind(goal),
            }
        }
    }

    fn pass_goal(&mut self, goal: Cell, functor: Functor, depth: usize) {
        if let Some(inputs) = (self.inputs)(functor) {
            return self.evaluate(goal, &inputs);
        }
        let (name, before) = (self.m.text(functor.name), self.bound.len());
        let arguments: Vec<Cell> = self.m.heap.places(goal).collect();
        match (name, &arguments[..]) {
            (";", [_, _]) => self.pass_branches(goal, depth),
            ("->" | "*->", [_, _]) | ("once" | "ignore" | "call", [_]) => {
                arguments.iter().for_each(|&inner| self.pass(inner, depth));
            }
            ("\\+" | "not", [_]) | ("forall", [_, _]) => {
                arguments.iter().for_each(|&inner| self.pass(inner, depth));
                self.bound.truncate(before);
            }
            ("findall", &[_, inner, list]) => {
                self.pass(inner, depth);
                self.bound.truncate(before);
                self.bind(list);
            }
            _ if is_output(self.m, functor) => {}
            _ => self.evaluate(goal, &self.m.properties(functor).evaluated()),
        }
    }

    fn pass_branches(&mut self, choice: Cell, depth: usize) {
        let (before, mut bound_in_some) = (self.bound.len(), Vec::new());
        for branch in branches(&self.m.heap, choice) {
            self.pass(branch, depth);
            bound_in_some.extend(self.bound.drain(before..));
        }
        self.bound.extend(bound_in_some);
    }

    fn evaluate(&mut self, goal: Cell, inputs: &[usize]) {
        let heap = &self.m.heap;
        let expressions = inputs
            .iter()
            .filter_map(|&index| heap.places(goal).nth(index));
        let unbound = expressions
            .flat_map(|expression| subterms(heap, expression))
            .find(|&place| heap.is_variable(place) && !self.bound.contains(&heap.deref(place)));
        self.found
            .extend(unbound.map(|variable| Unbound { goal, variable }));
        self.bind(goal);
    }
}
