//! Bridges: how a meta-predicate learns which module has called it.
//!
//! The machine has no register for the current module. Instead, a module's name for a meta-predicate
//! is linked to a clause that qualifies the arguments and jumps to the real predicate:
//!
//! ```text
//! maplist(Goal, List) :- maplist(shapes:Goal, List).
//! ```
//!
//! It is made at the first call, so it does not matter in which order the modules are loaded. Being an
//! ordinary clause, it runs in both tiers. A call to any other predicate needs no bridge.

use super::Machine;
use crate::atom::Atom;
use crate::code::{PredicateId, SourceId};
use crate::error::Result;
use crate::program::{Concealed, End, Space};
use crate::syntax::Positions;
use crate::term::{Cell, Stored};

/// What must happen to a call on its way to the predicate.
enum Crossing {
    /// The library strips any number of qualifiers, so these arguments just get one more.
    Wrap(Vec<usize>),
    /// These arguments must arrive with exactly one qualifier.
    Qualify(Vec<usize>),
    /// The body of a transparent predicate is interpreted, in the caller's module.
    Interpret,
}

impl Machine {
    pub fn needs_bridge(&self, caller: Space, target: PredicateId) -> bool {
        self.crossing(caller, target).is_some()
    }

    fn crossing(&self, caller: Space, target: PredicateId) -> Option<Crossing> {
        let (functor, home) = self.program.name(target);
        let predicate = &self.program[target];
        if home == Space::Library {
            let arguments =
                (caller != Space::User).then(|| self.properties(functor).module_sensitive());
            return arguments.filter(|it| !it.is_empty()).map(Crossing::Wrap);
        }
        let (lends, caller) = (
            self.lends(caller, target),
            self.apparent_caller(caller, target),
        );
        // An interpreted body leaves no frame, by which the rules could tell whose goals it runs.
        let is_bound = predicate.source.is_some_and(|it| self.policy.binds(it));
        let crossing = match &predicate.meta {
            Some(meta) => (predicate.is_bridged || caller != home)
                .then(|| meta.qualified.clone())
                .filter(|arguments| !arguments.is_empty())
                .map(Crossing::Qualify),
            None => (predicate.transparent && caller != home && !is_bound)
                .then_some(Crossing::Interpret),
        };
        crossing.or(lends.then_some(Crossing::Qualify(Vec::new())))
    }

    /// The program must not learn the name of a concealed module that calls it.
    fn apparent_caller(&self, caller: Space, target: PredicateId) -> Space {
        let (modules, (_, home)) = (&self.program.modules, self.program.name(target));
        if home == Space::Library || modules.is_concealed(home) {
            caller
        } else {
            modules.public(caller)
        }
    }

    /// Whether this is a call from a teacher's tests to the program, which may pass it goals.
    fn lends(&self, caller: Space, target: PredicateId) -> bool {
        self.program.modules.concealed(caller) == Some(Concealed::Tests)
            && self.apparent_caller(caller, target) != caller
            && !self.policy.lending.lendable.is_empty()
    }

    /// The predicate that a clause of `slot` may call without going through a bridge. For a
    /// bridge's own clause, that is its target. For a meta-predicate it is the predicate itself, if
    /// every recursive call passes on the already qualified arguments unchanged.
    pub(super) fn direct_callee(&self, slot: PredicateId, clause: &Stored) -> Option<PredicateId> {
        let (functor, space) = self.program.name(slot);
        let predicate = &self.program[slot];
        if let Space::Bridges(_) = space {
            return predicate.import;
        }
        let meta = predicate.meta.as_ref().filter(|_| predicate.is_bridged)?;
        // An image is laid out breadth first, so the head comes before the goals.
        let windows = clause.cells().windows(functor.arity() + 1);
        let mut terms = windows.filter(|cells| cells[0] == Cell::functor(functor));
        let head = terms.next()?;
        let is_same = |goal: &[Cell]| {
            meta.qualified
                .iter()
                .all(|index| goal[index + 1] == head[index + 1])
        };
        terms.all(is_same).then_some(slot)
    }

    /// Gives a slot among a module's bridges its clause.
    pub(super) fn build_bridge(&mut self, bridge: PredicateId, target: PredicateId) -> Result<()> {
        const QUALIFY_ARGUMENT: Atom = Atom::known("qualify_argument");
        const CALL_TRANSPARENT: Atom = Atom::known("call_transparent");
        const LEND_NAMES: Atom = Atom::known("lend_names");
        let (functor, bridges) = self.program.name(bridge);
        let (callee, home) = self.program.name(target);
        let caller = Space::named(bridges.module());
        let (crossing, lends) = (self.crossing(caller, target), self.lends(caller, target));
        let module = Cell::from(self.apparent_caller(caller, target).module());
        let heap = &mut self.heap;
        let top = heap.top();
        let mut arguments = Vec::from_iter((0..functor.arity()).map(|_| heap.new_variable()));
        let head = heap.new_compound(functor.name, &arguments);
        let mut before = Vec::from_iter(lends.then(|| heap.new_compound(LEND_NAMES, &[head])));
        match &crossing {
            Some(Crossing::Wrap(indexes)) => {
                for &index in indexes {
                    arguments[index] = heap.new_compound(Atom::COLON, &[module, arguments[index]]);
                }
            }
            Some(Crossing::Qualify(indexes)) => {
                for &index in indexes {
                    let step = [module, arguments[index], heap.new_variable()];
                    before.push(heap.new_compound(QUALIFY_ARGUMENT, &step));
                    arguments[index] = step[2];
                }
            }
            Some(Crossing::Interpret) | None => {}
        }
        let mut body = heap.new_compound(callee.name, &arguments);
        if let Some(Crossing::Interpret) = crossing {
            body = heap.new_compound(CALL_TRANSPARENT, &[body, home.module().into(), module]);
        }
        for goal in before {
            body = heap.new_compound(Atom::COMMA, &[goal, body]);
        }
        let clause = heap.new_compound(Atom::NECK, &[head, body]);
        let parts = self.split_clause(clause)?;
        self.open_for_clauses(bridge);
        self.program[bridge].import = (home != Space::Library).then_some(target);
        let positions = Positions::default();
        self.insert_clause(bridge, &parts, &positions, SourceId::LIBRARY, End::Back);
        self.heap.cells.truncate(top);
        Ok(())
    }
}
