//! Making the [`Seal`], and holding the program to it.
//!
//! A seal covers the predicates that are defined, and the names that their clauses call. A clause may
//! also call a goal that it builds or looks up. Then any name that the sealed clauses mention could be
//! that goal's, so all of those are covered too.

use std::sync::Arc;

use foldhash::HashSet;

use super::Machine;
use crate::atom::{Atom, Functor};
use crate::catalogue::{Control, Role};
use crate::code::PredicateId;
use crate::error::{Result, Throw};
use crate::program::{Clause, Name, Seal, Space};
use crate::term::{Cell, ListEnd, Stored};

const CARET: Atom = Atom::known("^");

/// A term that is called in this module, with this many more arguments.
type Call = (Cell, Space, usize);

/// A seal that is being made or widened.
struct Sealing {
    seal: Seal,
    /// For each goal that the clauses do not show, how many arguments the call adds to it.
    unseen_calls: HashSet<usize>,
}

impl Machine {
    /// Seals every predicate that there is now. No query is running.
    pub fn seal(&mut self) {
        let mut sealing = self.sealing();
        sealing.seal.syntax = self.dialect.clone();
        // A definition of `(:)/2` would change the meaning of every qualified goal.
        sealing.add(self, Functor::QUALIFIED.into());
        let slots = self.program.slots();
        let slots = Vec::from_iter(slots.filter(|&slot| self.program.name(slot).1.is_module()));
        for &slot in &slots {
            let predicate = &self.program[slot];
            if predicate.clauses().is_some() || predicate.import.is_some() {
                for slot in predicate.import.into_iter().chain([slot]) {
                    sealing.add(self, self.program.full_name(slot));
                }
            }
            for rule in Vec::from_iter(
                self.written_clauses(slot)
                    .filter(|it| it.is_rule())
                    .cloned(),
            ) {
                let (_, body) = rule.load(&mut self.heap);
                sealing.add_calls(self, body, self.program.name(slot).1);
                self.heap.cells.truncate(0);
            }
        }
        for &slot in &slots {
            for clause in self.written_clauses(slot) {
                sealing.add_mentions(&clause.term);
            }
        }
        self.program.seal = Some(Arc::new(sealing.seal));
    }

    /// Widens the seal to what a rule calls, which the host has just added to a sealed predicate. Its
    /// body runs in this module.
    pub(super) fn seal_calls(&mut self, rule: Cell, space: Space) {
        let mut sealing = self.sealing();
        sealing.add_calls(self, self.heap.arguments(rule)[1], space);
        sealing.add_mentions(&self.heap.store(rule));
        self.program.seal = Some(Arc::new(sealing.seal));
    }

    fn sealing(&mut self) -> Sealing {
        Sealing {
            seal: self
                .program
                .seal
                .take()
                .map(Arc::unwrap_or_clone)
                .unwrap_or_default(),
            unseen_calls: HashSet::default(),
        }
    }

    fn written_clauses(&self, slot: PredicateId) -> impl Iterator<Item = &Clause> {
        let predicate = &self.program[slot];
        let clauses = predicate.clauses().filter(|_| !predicate.is_foreign());
        clauses.into_iter().flat_map(|clauses| clauses.iter())
    }

    /// For the host, which the seal does not bind. `change` must not run any of the program's code.
    pub fn unsealed<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let seal = self.program.seal.take();
        let result = change(self);
        self.program.seal = seal;
        result
    }

    #[inline]
    pub fn is_sealed(&self, name: Name) -> bool {
        self.program
            .seal
            .as_ref()
            .is_some_and(|seal| seal.covers(name))
    }

    /// Comes before anything that changes a predicate, or what its name means.
    #[inline]
    pub fn check_unsealed(&mut self, name: Name) -> Result<()> {
        if self.is_sealed(name) {
            return Err(self.protected("modify", "sealed_procedure", name));
        }
        Ok(())
    }

    /// Lets other modules fall back on a definition, unless a sealed clause would then reach it. Says
    /// whether that is news.
    pub(super) fn note_definition(&mut self, slot: PredicateId) -> bool {
        let (functor, _) = self.program.name(slot);
        !self.is_sealed(functor.into()) && self.program.modules.note_definition(functor, slot)
    }

    /// Comes before anything that changes where a module looks for its names.
    pub fn check_module_unsealed(&self, space: Space) -> Result<()> {
        match &self.program.seal {
            Some(seal) if seal.modules.contains(&space.module()) => Err(Throw::permission_error(
                "modify",
                "sealed_module",
                space.module(),
            )),
            _ => Ok(()),
        }
    }
}

impl Sealing {
    fn add(&mut self, m: &Machine, name: Name) {
        self.seal.functors.insert(name.functor);
        let ancestry = m.program.modules.ancestry(name.space);
        self.seal.modules.extend(ancestry.map(Space::module));
    }

    fn add_calls(&mut self, m: &Machine, body: Cell, space: Space) {
        let mut pending = vec![(body, space, 0)];
        let mut seen = HashSet::default();
        while let Some((goal, space, extra)) = pending.pop() {
            if seen.insert((m.heap.deref(goal), space, extra)) {
                self.add_call(m, (goal, space, extra), &mut pending);
            }
        }
    }

    fn add_call(&mut self, m: &Machine, (goal, space, extra): Call, inner: &mut Vec<Call>) {
        let stripped = m.strip_module_in(goal, space);
        let (goal, space) = (stripped.term, stripped.space);
        let Some(written) = m.heap.functor(goal).filter(|&it| it != Functor::QUALIFIED) else {
            self.unseen_calls.insert(extra);
            return;
        };
        let functor = Functor::new(written.name, written.arity() + extra);
        self.add(m, Name::new(functor, space));
        let roles = match Control::of(functor) {
            Some(_) => vec![(0, Role::Goal(0)), (1, Role::Goal(0))],
            None => m.properties(functor).roles(),
        };
        if extra > 0 && (!roles.is_empty() || is_construct(m, written)) {
            self.unseen_calls.insert(extra);
        }
        let arguments = m.heap.arguments(goal);
        for (index, role) in roles {
            let Some(&argument) = arguments.get(index) else {
                self.unseen_calls.insert(added_by(role));
                continue;
            };
            match (role, m.heap.list_elements(argument)) {
                (Role::Clause, _) => {}
                (Role::Goals(extra), (goals, ListEnd::Nil)) => {
                    inner.extend(goals.into_iter().map(|goal| (goal, space, extra)));
                }
                (Role::Goals(extra), _) => drop(self.unseen_calls.insert(extra)),
                _ => inner.push((argument, space, added_by(role))),
            }
        }
        if let Some([_, goal]) = m.heap.unpack(goal, CARET) {
            inner.push((goal, space, extra));
        }
    }

    /// Adds every name in the clause, as each of the unseen calls would complete it.
    fn add_mentions(&mut self, clause: &Stored) {
        if self.unseen_calls.is_empty() {
            return;
        }
        for mentioned in clause.functors() {
            for extra in self.unseen_calls.iter().chain([&0]) {
                let arity = (mentioned.arity() + extra).min(Functor::MAX_ARITY);
                self.seal
                    .functors
                    .insert(Functor::new(mentioned.name, arity));
            }
        }
    }
}

fn added_by(role: Role) -> usize {
    match role {
        Role::Goal(extra) | Role::Goals(extra) => extra,
        Role::Grammar => 2,
        Role::Quantified | Role::Clause => 0,
    }
}

/// Whether a closure or a grammar body with this functor has goals inside it.
fn is_construct(m: &Machine, functor: Functor) -> bool {
    Control::of(functor).is_some()
        || matches!(m.text(functor.name), ">>" | "\\" | "^" | "{}" | "\\+" | "|")
}
