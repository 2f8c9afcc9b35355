//! The switch to SWI-Prolog's dialect.

use super::Machine;
use crate::syntax::Dialect;

impl Machine {
    /// Whether the engine is in SWI-Prolog's dialect.
    #[inline]
    pub fn is_swi(&self) -> bool {
        self.atoms.is_swi()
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
