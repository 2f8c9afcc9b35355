//! Modules that the program cannot name, for a grader to keep a teacher's code in.
//!
//! Such a module has a random name, which nothing gives away: it is in no list of modules, errors leave
//! it out, and a goal that it passes to the program is qualified with `user`. So that the program can
//! still call that goal, the names in a test's arguments are *lent* to `call/N` until the test ends.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashSet;

use super::Machine;
use crate::platform::entropy;
use crate::program::{Concealed, Name, Space};
use crate::term::Cell;

/// The names that tests may pass to the program as goals.
#[derive(Clone, Default)]
pub struct Lending {
    /// The names that the tests mention as data. Any other name has come from the program itself.
    pub lendable: Arc<HashSet<String>>,
    /// Every name in the given code, which may call what the rules forbid.
    pub in_given_code: Arc<HashSet<String>>,
    /// The unit of the graded test that is running.
    pub unit: Option<Space>,
    /// The lendable names that this test has handed to the program so far.
    pub lent: HashSet<String>,
}

/// A name that begins with `stem`, and that no program can guess.
pub fn secret_name(stem: &str) -> String {
    format!("{stem} {:016x}", entropy())
}

impl Machine {
    pub fn declare_concealed_module(
        &mut self,
        stem: &str,
        kind: Concealed,
        parent: Space,
    ) -> Space {
        let space = Space::named(self.atoms.intern(&secret_name(stem)));
        self.set_parent(space, parent);
        self.program.modules.make(space).concealed = Some(kind);
        space
    }

    /// Lends the names in the arguments of a call that a test makes to the program. A goal is never
    /// deep inside a large term, so only the top of one is searched.
    pub fn lend_names(&mut self, call: Cell) {
        const MAX_SUBTERMS: usize = 1000;
        let mut pending = VecDeque::from(self.heap.arguments(call).to_vec());
        let mut room = MAX_SUBTERMS;
        while let Some(term) = pending.pop_front() {
            let Some(functor) = self.heap.functor(term) else {
                continue;
            };
            let (name, lending) = (self.atoms.text(functor.name), &mut self.policy.lending);
            if lending.lendable.contains(name) && !lending.lent.contains(name) {
                lending.lent.insert(name.into());
                // Native code must now bring each meta-call to `supervise_call`.
                self.tiers.forget_callees();
            }
            let taken = functor.arity().min(room);
            pending.extend(&self.heap.arguments(term)[..taken]);
            room -= taken;
        }
    }

    /// The teacher's helper that a goal of the program's stands for, if the test has passed it.
    pub(super) fn lent_helper(&self, goal: Name) -> Option<Name> {
        let (lending, modules) = (&self.policy.lending, &self.program.modules);
        let is_lent = lending.lent.contains(self.text(goal.functor.name));
        let helper = Name::new(goal.functor, lending.unit.filter(|_| is_lent)?);
        let (_, home) = self.program.name(self.visible_predicate(helper)?);
        let is_from_tests = modules.concealed(goal.space) == Some(Concealed::Tests);
        (modules.is_concealed(home) && !is_from_tests).then_some(helper)
    }

    /// The predicate that a teacher's code changes. One that nobody has declared is shared with the
    /// program, as it is outside grading.
    pub(super) fn predicate_for_teacher(&self, name: Name) -> Name {
        let is_given = self.program.modules.concealed(name.space) == Some(Concealed::Given);
        let is_shared = self.policy.lending.unit.is_some() && (is_given || !self.is_swi());
        match self.visible_predicate(name) {
            Some(slot) if self.program[slot].dynamic => self.program.full_name(slot),
            None if is_shared => name.functor.into(),
            _ => name,
        }
    }
}
