//! The switch to SWI-Prolog's dialect, and to GNU Prolog's operators.

use super::Machine;
use crate::atom::Functor;
use crate::program::Definition;
use crate::syntax::ReadTerm;

impl Machine {
    /// Whether the engine is in SWI-Prolog's dialect.
    #[inline]
    pub fn is_swi(&self) -> bool {
        self.atoms.is_swi()
    }

    /// Declares GNU Prolog's operators for constraints, if the term that was just read needed them.
    pub fn adopt_operators_of(&mut self, read: &ReadTerm) {
        if read.needs_constraint_operators && !self.is_swi() {
            self.dialect.operators = self.dialect.operators.with_spares(&mut self.atoms, false);
        }
    }

    /// What the program's calls to this predicate of the library run.
    pub(super) fn version_in_dialect(&self, functor: Functor) -> Functor {
        const ARG: Functor = Functor::known("arg", 3);
        const ANY_ARG: Functor = Functor::known("any_arg", 3);
        if functor == ARG && self.is_swi() {
            ANY_ARG
        } else {
            functor
        }
    }

    /// Goes over to SWI-Prolog's dialect for good. The program must have no clauses yet, because
    /// what a clause is read and compiled as depends on the dialect.
    pub fn adopt_swi(&mut self) {
        if !self.is_swi() {
            self.atoms.adopt_swi();
            self.dialect.adopt_swi(&mut self.atoms);
            self.set_source_module(self.source_module());
            self.unlink_library();
        }
    }

    /// What has run so far was compiled and linked for the other dialect. This has each predicate of
    /// the library read again, and each name linked again, at its next call.
    fn unlink_library(&mut self) {
        for slot in self.program.slots() {
            let predicate = &self.program[slot];
            let is_own = predicate.clauses().is_some() && self.program.name(slot).1.is_module();
            if !is_own && !predicate.dynamic {
                self.program.replace(slot, Definition::Unknown);
                self.tiers.forget_entry(slot);
            }
        }
    }
}
