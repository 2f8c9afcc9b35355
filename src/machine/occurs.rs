//! The flag `occurs_check`, which keeps every unification from making a cyclic term.
//!
//! Machine code never makes the check, so while the flag is set everything is interpreted.

use super::{Machine, Next, Purpose};
use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::program::Clause;
use crate::term::Cell;

/// What a unification does that would make a cyclic term.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum OccursCheck {
    #[default]
    Off,
    Fail,
    Error,
}

impl Machine {
    /// The caller must be a builtin that is not in line, so that no machine code is running.
    pub fn set_occurs_check(&mut self, check: OccursCheck) {
        self.occurs_check = check;
        self.tiers.suspend(check != OccursCheck::Off);
    }

    #[inline(always)]
    pub fn checks_occurs(&self) -> bool {
        self.occurs_check != OccursCheck::Off
    }

    /// `unify_with_occurs_check/2`.
    pub fn unify_finitely(&mut self, left: Cell, right: Cell) -> Result<bool> {
        loop {
            match self.heap.unify_with_occurs_check(left, right) {
                Some(unified) => return Ok(unified),
                None => self.poll()?,
            }
        }
    }

    /// Unifies as the flag asks, when it is set.
    #[cold]
    pub(super) fn unify_checked(&mut self, left: Cell, right: Cell) -> Result<bool> {
        const OCCURS_CHECK: Atom = Atom::known("occurs_check");
        if self.unify_finitely(left, right)? {
            return Ok(true);
        }
        if self.occurs_check == OccursCheck::Fail
            || self.heap.would_unify(left, right) == Some(false)
        {
            return Ok(false);
        }
        let parts = [
            self.heap.new_compound(OCCURS_CHECK, &[left, right]),
            self.heap.new_variable(),
        ];
        Err(Throw::ball(self.heap.new_compound(Atom::ERROR, &parts)))
    }

    /// What a search does instead, if the check keeps a clause from unifying with the arguments.
    #[cold]
    pub(super) fn refusal_of(
        &mut self,
        clause: &Clause,
        purpose: Purpose,
        arity: usize,
    ) -> Option<Next> {
        const UNIFY: Functor = Functor::known("=", 2);
        let (head, body) = clause.load(&mut self.heap);
        let body = match purpose {
            Purpose::Call => Cell::TRUE,
            // Only the head is checked. A proof passes a new variable for the body, which fits any.
            Purpose::Locate => self.arguments[arity],
            Purpose::Inspect | Purpose::Retract => body,
        };
        let own = [self.heap.arguments(head), &[body]].concat();
        let (own, given) = (
            self.heap.new_list(own),
            self.heap.new_list(self.arguments[..=arity].iter().copied()),
        );
        let mark = self.heap.mark();
        let passes = self.unify_checked(given, own);
        self.heap.undo(mark);
        // A search cannot throw, so `=/2` makes the same attempt and fails or throws in its place.
        (!matches!(passes, Ok(true))).then(|| {
            self.arguments[..2].copy_from_slice(&[given, own]);
            self.library_call(UNIFY)
        })
    }
}
