//! From a goal's name to what it runs, within the engine's [`Policy`](super::Policy).
//!
//! Most names are linked at their first call. Only builtins that can be called in line are linked
//! when a clause is compiled; should the program later define that name, the clause is compiled again.
//! Any other link is simply undone when the name changes its meaning, and made again at the next call.

use super::scope::Meaning;
use super::{Machine, Unknown};
use crate::atom::Functor;
use crate::catalogue::Property;
use crate::code::{BuiltinId, PredicateId};
use crate::error::{Result, Throw};
use crate::program::{Definition, Name, Space};
use crate::stream::StreamId;
use crate::syntax::quoted_atom;

impl Machine {
    /// Finds the definition of a predicate that has none yet. Says whether there is one.
    #[cold]
    pub(super) fn link(&mut self, slot: PredicateId) -> Result<bool> {
        let (functor, space) = self.program.name(slot);
        if space == Space::Library {
            return self.link_in_library(slot);
        }
        let caller = Space::named(space.module());
        let mut imports = Vec::new();
        let target = match self.scope().trace(Name::new(functor, caller), &mut imports) {
            None => return Ok(false),
            Some(Meaning::Program(target)) => target,
            Some(Meaning::Library { functor, public }) => {
                if !self.policy.allows(self.library(), &self.atoms, public) {
                    return Err(Throw::permission_error("call", "disallowed", public));
                }
                if self.policy.sandbox && self.properties(functor).has(Property::Outside) {
                    return Err(Throw::permission_error("call", "sandboxed", public));
                }
                let target = self
                    .program
                    .slot(self.version_in_dialect(functor), Space::Library);
                if !self.link_in_library(target)? {
                    return Ok(false);
                }
                target
            }
        };
        let mut callee = target;
        if let Space::Bridges(_) = space {
            self.build_bridge(slot, target)?;
        } else {
            if self.needs_bridge(caller, target) {
                callee = self.program.slot(functor, Space::Bridges(caller.module()));
                if self.program[callee].clauses().is_none() {
                    self.link(callee)?;
                }
            }
            self.program[slot].definition = match self.program[callee].definition {
                Definition::Builtin(id) => Definition::Builtin(id),
                _ => Definition::Alias(callee),
            };
        }
        // `relink` always looks at the slot in `user`, so a program without modules needs no list.
        if space != Space::User || !self.program.modules.is_empty() {
            let renamed = Vec::from_iter(imports.iter().map(|&it| self.program.name(it).0));
            for functor in renamed.into_iter().chain([functor]) {
                self.program.modules.note_link(functor, slot);
            }
        }
        Ok(true)
    }

    fn link_in_library(&mut self, slot: PredicateId) -> Result<bool> {
        let (functor, _) = self.program.name(slot);
        if let Some(id) = self
            .library()
            .find_builtin(self.text(functor.name), functor.arity())
        {
            self.program[slot].definition = Definition::Builtin(self.admitted(id, functor)?);
            return Ok(true);
        }
        if self.program[slot].clauses().is_none() {
            self.load_from_library(slot)?;
        }
        Ok(self.program[slot].clauses().is_some())
    }

    /// What this functor means has changed in some module. Undoes the links that depend on it.
    pub(super) fn relink(&mut self, functor: Functor) {
        let in_user = self.program.find(functor, Space::User);
        for slot in self
            .program
            .modules
            .take_links(functor)
            .into_iter()
            .chain(in_user)
        {
            let is_definition =
                self.program[slot].clauses().is_some() && self.program.name(slot).1.is_module();
            if !is_definition {
                self.program.replace(slot, Definition::Unknown);
                self.tiers.forget_entry(slot);
            }
        }
        if in_user.is_some_and(|slot| std::mem::take(&mut self.program[slot].assumed_standard)) {
            self.recompile_callers_of(functor);
        }
    }

    /// The predicate's machine code is out of date, under its own name and under its aliases.
    #[inline]
    pub(super) fn forget_entries(&mut self, slot: PredicateId) {
        self.tiers.forget_entry(slot);
        for alias in self.program.modules.links(self.program.name(slot).0) {
            self.tiers.forget_entry(alias);
        }
    }

    fn admitted(&self, id: BuiltinId, functor: Functor) -> Result<BuiltinId> {
        if self.policy.admits(self.builtin(id).access) {
            Ok(id)
        } else {
            Err(Throw::permission_error("call", "sandboxed", functor))
        }
    }

    /// Compiles asserted rules, and reads the parts of the library that the program mentions, so that
    /// its clones need not each do so.
    pub fn link_all(&mut self) {
        self.link_all_from(self.program.slots().len());
    }

    /// As [`Self::link_all`], and also for the library's own slots from number `before` on.
    pub fn link_all_from(&mut self, before: usize) {
        let mut next = 0;
        // No query's limits apply here, so the number of rules to compile is capped instead.
        let mut rules = (self.memory_left() >> 16).min(4096);
        for slot in self.program.slots() {
            rules -= self.compile_stored_rules(slot, rules);
        }
        while next < self.program.slots().len() {
            let slot = PredicateId(next);
            // Library predicates that were mentioned before this call are the loader's, and the program
            // may not need them.
            let is_wanted = next >= before || self.program.name(slot).1 != Space::Library;
            if is_wanted && !self.program[slot].assumed_standard {
                self.link_ahead(slot);
            }
            next += 1;
        }
    }

    /// Links a name before any call to it, unless it is linked already.
    pub fn link_ahead(&mut self, slot: PredicateId) {
        if matches!(self.program[slot].definition, Definition::Unknown) {
            // A predicate that is refused now will be refused again if it is ever called.
            let _ = self.link(slot);
        }
    }

    /// Handles a call to an undefined predicate as the flag `unknown` says. `Ok` means that the call
    /// fails.
    #[cold]
    pub(super) fn undefined(&mut self, slot: PredicateId) -> Result<()> {
        let name = self.program.full_name(slot);
        let functor = name.functor;
        // A program's flags do not reach the tests that grade it.
        let is_teachers = self.program.modules.is_concealed(name.space);
        match if is_teachers {
            Unknown::Error
        } else {
            self.unknown
        } {
            Unknown::Error => Err(Throw::existence_error("procedure", self.culprit(name))),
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
