//! Which operators are in force, which in SWI-Prolog's dialect depends on the module.

use super::Machine;
use crate::atom::Atom;
use crate::program::Space;
use crate::syntax::{Operators, Specifier};

impl Machine {
    /// The module that is being loaded, or else `user`.
    pub fn source_module(&self) -> Space {
        self.program.modules.current
    }

    /// Also puts the module's operators in force.
    pub fn set_source_module(&mut self, space: Space) {
        if let Some(operators) = self.program.modules.user_operators.take() {
            self.dialect.operators = operators;
        }
        self.program.modules.current = space;
        if self.has_own_operators(space) {
            let own = self.inherited_operators(self.dialect.operators.clone(), space);
            let user = std::mem::replace(&mut self.dialect.operators, own);
            self.program.modules.user_operators = Some(user);
        }
    }

    /// In the default dialect there is one table of operators, as the standard has it.
    fn has_own_operators(&self, space: Space) -> bool {
        self.is_swi() && space != Space::User && space != Space::SYSTEM
    }

    pub fn operators_of(&self, space: Space) -> Operators {
        if space == self.source_module() {
            return self.dialect.operators.clone();
        }
        let user = self.program.modules.user_operators.as_ref();
        self.inherited_operators(user.unwrap_or(&self.dialect.operators).clone(), space)
    }

    fn inherited_operators(&self, mut operators: Operators, space: Space) -> Operators {
        let modules = &self.program.modules;
        let ancestry = Vec::from_iter(modules.ancestry(space).filter_map(|it| modules.get(it)));
        for (name, priority, specifier) in ancestry.iter().rev().flat_map(|it| it.operators.iter())
        {
            operators.define(name, priority, specifier);
        }
        operators
    }

    /// The caller has made the checks of `op/3`.
    pub fn define_operator(
        &mut self,
        space: Space,
        name: Atom,
        priority: u16,
        specifier: Specifier,
    ) {
        let current = self.source_module();
        let has_own = self.has_own_operators(space);
        let modules = &mut self.program.modules;
        if has_own {
            modules
                .make(space)
                .operators
                .declare(name, priority, specifier);
        } else if let Some(user) = &mut modules.user_operators {
            user.define(name, priority, specifier);
        }
        if space == current || !has_own && modules.user_operators.is_none() {
            self.dialect.operators.define(name, priority, specifier);
        } else {
            self.set_source_module(current);
        }
    }
}
