//! From a goal's name to what it runs, within the engine's [`Policy`].
//!
//! Most names are linked at their first call. Only builtins that can be called in line are linked
//! when a clause is compiled; should the program later define that name, the clause is compiled again.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Access, Library, Machine, Rules, Unknown};
use crate::atom::{Atoms, Functor};
use crate::catalogue::Property;
use crate::code::{BuiltinId, PredicateId, SourceId};
use crate::compile::{Linker, Supervision, Target};
use crate::error::{Result, Throw};
use crate::program::{Definition, Program, Space};
use crate::stream::StreamId;
use crate::syntax::{Position, quoted_atom};
use crate::term::Cell;

/// Which builtins and library predicates can be called. It is the same in every clone.
#[derive(Clone, Default)]
pub struct Policy {
    /// Refuses whatever has [`Access::Outside`], to the library as well as to the program.
    pub sandbox: bool,
    /// All that the program itself may call, besides the control constructs.
    pub allowed: Option<Arc<HashSet<(String, usize)>>>,
    /// Unlike `allowed`, these bind only the clauses and directives of the program.
    pub rules: Option<Arc<Rules>>,
    /// The sources that the rules do not bind.
    pub exempt: Vec<SourceId>,
}

impl Policy {
    pub fn binds(&self, source: SourceId) -> bool {
        self.rules.is_some() && source != SourceId::LIBRARY && !self.exempt.contains(&source)
    }

    fn allows(&self, library: &Library, name: &str, arity: usize, space: Space) -> bool {
        let Some(allowed) = self.allowed.as_ref().filter(|_| space == Space::User) else {
            return true;
        };
        allowed.contains(&(name.into(), arity))
            || library.properties(name, arity).has(Property::Control)
    }

    fn admits(&self, access: Access) -> bool {
        !self.sandbox || access == Access::Pure
    }
}

/// The compiler's view of the machine.
pub(super) struct Link<'a> {
    pub program: &'a mut Program,
    pub library: &'static Library,
    pub policy: &'a Policy,
    pub space: Space,
    pub source: SourceId,
    pub locate: &'a mut dyn FnMut(Cell, Functor) -> Position,
}

impl Link<'_> {
    fn inline_builtin(&self, atoms: &Atoms, goal: Functor, space: Space) -> Option<Target> {
        let id = self
            .library
            .find_builtin(atoms.text(goal.name), goal.arity())?;
        let builtin = self.library.builtins()[id.0 as usize];
        let is_visible = space == Space::Library || !builtin.internal;
        (is_visible && builtin.function.is_inline() && self.policy.admits(builtin.access))
            .then_some(Target::Builtin {
                builtin: id,
                internal: builtin.internal,
            })
    }
}

impl Linker for Link<'_> {
    fn resolve(&mut self, atoms: &Atoms, goal: Functor) -> Target {
        match self.inline_builtin(atoms, goal, self.space) {
            Some(builtin) if self.is_standard(atoms, goal) => builtin,
            _ => Target::Predicate(self.program.slot(goal, self.space)),
        }
    }

    fn is_standard(&mut self, atoms: &Atoms, goal: Functor) -> bool {
        if self.space == Space::Library {
            return true;
        }
        let slot = self.program.slot(goal, Space::User);
        let predicate = &mut self.program[slot];
        let is_standard = predicate.clauses().is_none()
            && self.policy.allows(
                self.library,
                atoms.text(goal.name),
                goal.arity(),
                self.space,
            );
        predicate.assumed_standard |= is_standard;
        is_standard
    }

    fn supervision(&mut self, atoms: &Atoms, goal: Functor) -> Supervision {
        let rules = self.policy.rules.as_ref();
        let Some(rules) = rules.filter(|_| self.policy.binds(self.source)) else {
            return Supervision::None;
        };
        let (name, arity) = (atoms.text(goal.name), goal.arity());
        let slot = self.program.slot(goal, Space::User);
        if self.program[slot].clauses().is_some() || !self.library.provides(name, arity) {
            return Supervision::None;
        }
        self.program[slot].assumed_standard = true;
        // Only the loader can tell a unification that was written from one that a grammar rule
        // stands for, or see the control constructs inside a goal that is expanded.
        let is_inline = self.inline_builtin(atoms, goal, Space::User).is_some();
        let is_asserted = self.source == SourceId::ASSERTED;
        let is_allowed = rules.lists(name, arity) || (name, arity) == ("=", 2) && !is_asserted;
        match (is_allowed, is_inline) {
            (true, true) => Supervision::None,
            (true, false) if !is_asserted => Supervision::KeepFrame,
            _ => Supervision::Check,
        }
    }

    fn helper(&mut self, atoms: &Atoms, helper: Functor) -> Target {
        let builtin = self.inline_builtin(atoms, helper, Space::Library);
        builtin.unwrap_or_else(|| Target::Predicate(self.program.slot(helper, Space::Library)))
    }

    fn locate(&mut self, place: Cell, goal: Functor) -> Position {
        (self.locate)(place, goal)
    }
}

impl Machine {
    /// Finds the definition of a predicate that has none yet. Says whether there is one.
    #[cold]
    pub(super) fn link(&mut self, slot: PredicateId) -> Result<bool> {
        let (functor, space) = self.program.name(slot);
        let (name, arity) = (self.atoms.text(functor.name), functor.arity());
        if space == Space::User && !self.library().provides(name, arity) {
            return Ok(false);
        }
        if !self.policy.allows(self.library(), name, arity, space) {
            return Err(Throw::permission_error("call", "disallowed", functor));
        }
        if let Some(id) = self.library().find_builtin(name, arity) {
            self.program[slot].definition = Definition::Builtin(self.admitted(id, functor)?);
            return Ok(true);
        }
        let own = self.program.slot(functor, Space::Library);
        if self.program[own].clauses().is_none() {
            self.load_from_library(own)?;
        }
        let is_defined = self.program[own].clauses().is_some();
        if is_defined && space == Space::User {
            self.program[slot].definition = Definition::Library(own);
        }
        Ok(is_defined)
    }

    fn admitted(&self, id: BuiltinId, functor: Functor) -> Result<BuiltinId> {
        if self.policy.admits(self.builtin(id).access) {
            Ok(id)
        } else {
            Err(Throw::permission_error("call", "sandboxed", functor))
        }
    }

    /// Reads the parts of the library that the program mentions, so that its clones need not each do so.
    pub fn link_all(&mut self) {
        let (mut next, before) = (0, self.program.slots().len());
        while next < self.program.slots().len() {
            let slot = PredicateId(next);
            // What the library mentioned before now is for the loader's sake, not the program's.
            let is_wanted = next >= before || self.program.name(slot).1 == Space::User;
            if is_wanted
                && matches!(self.program[slot].definition, Definition::Unknown)
                && !self.program[slot].assumed_standard
            {
                // A predicate that is refused now will be refused again if it is ever called.
                let _ = self.link(slot);
            }
            next += 1;
        }
    }

    /// What a call to an undefined predicate comes to, if it is not to fail.
    #[cold]
    pub(super) fn undefined(&mut self, functor: Functor) -> Result<()> {
        match self.unknown {
            Unknown::Error => Err(Throw::existence_error("procedure", functor)),
            Unknown::Fail => Ok(()),
            Unknown::Warning => {
                let warning = format!(
                    "warning: unknown procedure {}/{}\n",
                    quoted_atom(self.text(functor.name)),
                    functor.arity()
                );
                self.streams.write(StreamId::ERROR, warning.as_bytes())
            }
        }
    }
}
