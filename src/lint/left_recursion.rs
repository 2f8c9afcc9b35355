//! Left recursion that passes through other predicates, or past a nonterminal that may be empty.
//!
//! The clauses form a graph. An edge leads from a clause, by a goal that it calls before doing anything
//! else, to a clause which that call is certain to reach. A cycle in the graph cannot end.

use foldhash::{HashMap, HashSet};

use crate::analysis::{
    Clause, Found, Meta, Predicate, Program, branches, conjuncts, signature, subterms,
};
use crate::atom::{Atom, Functor};
use crate::catalogue::{Control, Role};
use crate::diagnostic::{Diagnostic, indicator};
use crate::explain::advice;
use crate::machine::Machine;
use crate::term::{Cell, Heap};

pub const KIND: &str = "endless_recursion";

/// How many clauses of a predicate, and branches of a clause, are followed. It keeps the graph's size
/// in proportion to the program's.
const MAX_ALTERNATIVES: usize = 32;

/// A predicate, and the number of one of its clauses.
type Node = (Functor, usize);

pub struct Recursion<'a> {
    pub m: &'a Machine,
    pub program: &'a Program,
    /// See [`relations`].
    pub relations: HashSet<Functor>,
    /// See [`parsers`].
    pub parsers: HashSet<Functor>,
}

/// Warns once of each cycle, unless one of its predicates has been `reported` already.
pub fn check(graph: &Recursion, mut reported: HashSet<Functor>, found: &mut Vec<Diagnostic>) {
    // A depth-first search. A node maps to its place on the path, for as long as it is there.
    let mut visited = HashMap::<Node, Option<usize>>::default();
    let nodes = |(name, _)| (0..graph.reached(name).len()).map(move |index| (name, index));
    for root in graph.program.closed().flat_map(nodes) {
        let mut path: Vec<(Node, Vec<(Cell, Node)>)> = Vec::new();
        let mut next = root;
        loop {
            match visited.get(&next) {
                None => {
                    visited.insert(next, Some(path.len()));
                    path.push((next, graph.edges(next)));
                    if let Some(&(_, first)) = path[path.len() - 1].1.last() {
                        next = first;
                        continue;
                    }
                }
                Some(&Some(start))
                    if path[start..].iter().all(|it| !reported.contains(&it.0.0)) =>
                {
                    reported.extend(path[start..].iter().map(|it| it.0.0));
                    let (node, edges) = &path[start];
                    found.extend(edges.last().map(|&edge| graph.warn(*node, edge)));
                }
                Some(_) => {}
            }
            // The last edge of each node on the path is the one that is being followed.
            while let Some((node, _)) =
                path.pop_if(|(_, edges)| edges.pop().is_none() || edges.is_empty())
            {
                visited.insert(node, None);
            }
            match path.last().and_then(|(_, edges)| edges.last()) {
                Some(&(_, node)) => next = node,
                None => break,
            }
        }
    }
}

impl Recursion<'_> {
    fn clauses(&self, name: Functor) -> &[Clause] {
        let predicate = self.program.predicates.get(&name);
        predicate
            .and_then(Predicate::all_clauses)
            .unwrap_or_default()
    }

    fn is_nonterminal(&self, name: Functor) -> bool {
        self.clauses(name).first().is_some_and(is_grammar_rule)
    }

    /// Endless answers are a mistake in a finite relation or a grammar. Any other predicate may be a
    /// generator, whose later clauses and branches recurse on purpose.
    pub fn is_finite(&self, name: Functor) -> bool {
        self.relations.contains(&name) || self.is_nonterminal(name)
    }

    /// The clauses that a search for every answer is certain to try.
    fn reached(&self, name: Functor) -> &[Clause] {
        let clauses = self.clauses(name);
        let limit = if self.is_finite(name) {
            MAX_ALTERNATIVES
        } else {
            1
        };
        let clauses = &clauses[..clauses.len().min(limit)];
        let commit = clauses.iter().position(|it| may_commit(self.m, it));
        &clauses[..commit.map_or(clauses.len(), |index| index + 1)]
    }

    /// The edges from a clause, the first one last.
    fn edges(&self, (name, index): Node) -> Vec<(Cell, Node)> {
        let (heap, clause) = (&self.m.heap, &self.clauses(name)[index]);
        let tries_all = self.is_finite(name) && !may_commit(self.m, clause);
        let branches = branches(heap, clause.body).into_iter();
        let mut edges = Vec::new();
        for branch in branches.take(if tries_all { MAX_ALTERNATIVES } else { 1 }) {
            for (skipped, call) in conjuncts(heap, branch)
                .into_iter()
                .take(MAX_ALTERNATIVES)
                .enumerate()
            {
                let builds_tree = self.parsers.contains(&name) && has_only_variables(heap, call);
                // Otherwise a predicate that calls itself at once is for `recursion.rs` to judge.
                let is_ours = |&callee: &Functor| callee != name || skipped > 0 || builds_tree;
                let Some(callee) = heap.functor(call).filter(is_ours) else {
                    break;
                };
                for (index, target) in self.reached(callee).iter().enumerate() {
                    let fits = builds_tree && is_grammar_rule(target)
                        || match_head(heap, target.head, call).is_some();
                    let is_rule_for_it = target.goals.is_some() && fits;
                    edges.extend(is_rule_for_it.then_some((call, (callee, index))));
                }
                if !(self.is_nonterminal(name) && self.may_be_empty(call, callee)) {
                    break;
                }
            }
        }
        edges.reverse();
        edges
    }

    /// Whether a call in a grammar rule is certain to have an answer that consumes nothing.
    fn may_be_empty(&self, call: Cell, callee: Functor) -> bool {
        let heap = &self.m.heap;
        let is_empty = |body| {
            heap.unpack::<2>(body, Atom::EQUAL)
                .is_some_and(|sides| sides.iter().all(|&it| heap.is_variable(it)))
        };
        let has_empty_branch = |clause: &Clause| {
            !may_commit(self.m, clause) && branches(heap, clause.body).into_iter().any(is_empty)
        };
        // A nonterminal with arguments might bind one that the recursion depends on.
        callee.arity() == 2
            && self.is_nonterminal(callee)
            && self.reached(callee).iter().any(has_empty_branch)
            || is_empty(call)
    }

    fn warn(&self, (name, index): Node, (call, (callee, _)): (Cell, Node)) -> Diagnostic {
        let (own, other) = (indicator(self.m, name), indicator(self.m, callee));
        let is_nonterminal = self.is_nonterminal(name);
        let cause = match callee == name {
            true => "it can call itself before it has read anything".into(),
            false => format!("it begins by calling `{other}`, which leads straight back to it"),
        };
        let message = format!("the recursion in `{own}` cannot end: {cause} (left recursion)");
        let mut help = String::from(match is_nonterminal {
            true => "read something before the call that leads back",
            false => {
                "define only one of them in terms of the other, or give the facts a name of their own"
            }
        });
        if self.is_finite(name) {
            help += "\nor keep it as it is: ";
            help += &advice::table_it(self.m, name, is_nonterminal);
        }
        self.clauses(name)[index]
            .written()
            .warn(KIND, call, message, help)
    }
}

/// The nonterminals that the program calls with nothing but unbound variables, to get a parse tree.
///
/// `sum(A+B) --> sum(A), "+", sum(B)` ends if it is given a tree to write out, so only such a call shows
/// that it is a mistake.
pub fn parsers(m: &Machine, program: &Program, meta: &Meta) -> HashSet<Functor> {
    let heap = &m.heap;
    let add_calls = |clause: &Clause, mut bound: HashSet<Cell>, called: &mut Vec<Functor>| {
        let goals = meta.goals(clause);
        if goals.iter().all(|(part, _)| part.role != Role::Grammar) {
            return;
        }
        for &(part, found) in goals {
            // A goal such as `phrase/2` or `,/2` only holds the calls that follow it.
            if let Found::Call(goal) = found
                && Control::of(goal).is_none()
                && meta.all_roles(goal).is_empty()
            {
                let is_new = |&it: &Cell| heap.is_variable(it) && !bound.contains(&heap.deref(it));
                let is_unbound = heap.arguments(part.place).iter().all(is_new);
                called.extend((part.role == Role::Grammar && is_unbound).then_some(goal));
                bound.extend(heap.variables(part.place));
            }
        }
    };
    let (mut pending, mut parsers) = (Vec::new(), HashSet::default());
    for (clause, _) in program.bodies() {
        add_calls(
            clause,
            HashSet::from_iter(heap.variables(clause.head)),
            &mut pending,
        );
    }
    while let Some(name) = pending.pop() {
        let predicate = program
            .predicates
            .get(&name)
            .filter(|_| parsers.insert(name));
        for clause in program.in_time(predicate.into_iter().flat_map(|it| &it.clauses)) {
            add_calls(clause, HashSet::default(), &mut pending);
        }
    }
    parsers
}

pub fn is_grammar_rule(clause: &Clause) -> bool {
    clause.goals.is_some_and(|it| it.role == Role::Grammar)
}

fn has_only_variables(heap: &Heap, goal: Cell) -> bool {
    heap.arguments(goal).iter().all(|&it| heap.is_variable(it))
}

/// Whether the clause might keep those after it from being tried.
pub fn may_commit(m: &Machine, clause: &Clause) -> bool {
    let commits = |place| {
        matches!(
            signature(m, place),
            Some(("!" | "->" | "*->" | "throw" | "halt", _))
        )
    };
    subterms(&m.heap, clause.body).any(commits)
}

/// The predicates that make no new terms or numbers, and so have only so many different answers.
pub fn relations(m: &Machine, program: &Program) -> HashSet<Functor> {
    const UNIFY: Functor = Functor::known("=", 2);
    let heap = &m.heap;
    let is_flat = |goal| {
        heap.arguments(goal)
            .iter()
            .all(|&argument| heap.is_variable(argument) || heap.is_ground(argument))
    };
    let tests = Vec::from_iter(r"true \= \== == < > =< >= =\= @< \+ not".split(' '));
    let is_test = |name: Functor| tests.contains(&m.text(name.name));
    let mut relations: HashSet<Functor> = program.closed().map(|(name, _)| name).collect();
    // Facts that are asserted later are assumed to be ground, like the written ones.
    for (&name, predicate) in &program.predicates {
        let has_only_facts = predicate.clauses.iter().all(|it| it.goals.is_none());
        relations.extend(has_only_facts.then_some(name));
    }
    let mut callers = HashMap::<Functor, Vec<Functor>>::default();
    let mut others = Vec::new();
    for (name, clauses) in program.closed() {
        for clause in clauses {
            let mut is_relation = is_flat(clause.head);
            for goal in branches(heap, clause.body)
                .into_iter()
                .flat_map(|branch| conjuncts(heap, branch))
            {
                match heap.functor(goal) {
                    Some(called) if relations.contains(&called) && is_flat(goal) => {
                        callers.entry(called).or_default().push(name)
                    }
                    Some(UNIFY) => is_relation &= is_flat(goal),
                    called => is_relation &= called.is_some_and(is_test),
                }
            }
            others.extend((!is_relation).then_some(name));
        }
    }
    while let Some(other) = others.pop() {
        relations.remove(&other);
        others.extend(callers.remove(&other).unwrap_or_default());
    }
    relations
}

/// What the head's variables stand for in the goal, if the goal is an instance of the head.
pub fn match_head(heap: &Heap, head: Cell, goal: Cell) -> Option<HashMap<Cell, Cell>> {
    let mut bindings = HashMap::default();
    let mut pending = vec![(head, goal)];
    while let Some((pattern, term)) = pending.pop() {
        let (pattern, term) = (heap.deref(pattern), heap.deref(term));
        let matches = if pattern.is_variable() {
            heap.identical(*bindings.entry(pattern).or_insert(term), term)
        } else if pattern.is_compound() {
            pending.extend(heap.places(pattern).zip(heap.places(term)));
            heap.functor(pattern) == heap.functor(term)
        } else {
            heap.identical(pattern, term)
        };
        if !matches {
            return None;
        }
    }
    Some(bindings)
}
