//! The switch to SWI-Prolog's dialect, and to GNU Prolog's operators.

use super::Machine;
use crate::syntax::{Dialect, ReadTerm};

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

    /// Goes over to SWI-Prolog's dialect for good. The program must have no clauses yet, because
    /// what a clause is read and compiled as depends on the dialect.
    pub fn adopt_swi(&mut self) {
        if !self.is_swi() {
            self.atoms.adopt_swi();
            self.dialect = Dialect::swi(&mut self.atoms);
        }
    }
}
