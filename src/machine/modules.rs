//! Declaring modules, their imports and their meta-predicates.

use std::sync::Arc;

use super::Machine;
use crate::code::{PredicateId, SourceId};
use crate::error::{Result, Throw};
use crate::program::{MetaDeclaration, Module, Name, Space};

impl Machine {
    /// Begins a module that `source` declares, forgetting what an earlier load of it declared.
    pub fn declare_module(&mut self, space: Space, source: SourceId) {
        let module = self.program.modules.make(space);
        let is_reloaded = module.source.replace(source) == Some(source);
        if is_reloaded {
            *module = Module {
                source: Some(source),
                importers: std::mem::take(&mut module.importers),
                ..Module::default()
            };
        }
        if is_reloaded {
            for slot in self.program.slots() {
                let (functor, home) = self.program.name(slot);
                if home == space && self.program[slot].import.take().is_some() {
                    self.relink(functor);
                }
            }
        }
    }

    /// Lets a module inherit from another, unless that would make a circle. It has made no calls yet.
    pub fn set_parent(&mut self, space: Space, parent: Space) {
        let is_circle = self.program.modules.ancestry(parent).any(|it| it == space);
        if !is_circle {
            self.program.modules.make(parent);
            self.program.modules.make(space).parent = (parent != Space::User).then_some(parent);
        }
    }

    /// The predicate that `dynamic/1` or one of its kin declares. If the name is imported and the
    /// original is `multifile`, or `dynamic` in the default dialect, it is the original. Otherwise
    /// it is a predicate of the module's own.
    pub fn predicate_to_declare(&self, name: Name) -> Name {
        let origin = self.origin(name);
        let is_shared = self.own_predicate(origin).is_some_and(|slot| {
            self.program[slot].multifile || self.program[slot].dynamic && !self.is_swi()
        });
        if is_shared { origin } else { name }
    }

    /// Makes `name` stand for `exported`, in place of any earlier import. The module defines no such name.
    pub fn import(&mut self, name: Name, exported: Name) -> Result<()> {
        // Importing a name again changes nothing.
        if self
            .meaning(name)
            .is_none_or(|now| Some(now) != self.meaning(exported))
        {
            self.check_unsealed(name)?;
        } else if self.is_sealed(name) {
            return Ok(());
        }
        self.reserve(0)?;
        let imported = |&slot: &PredicateId| self.program[slot].import;
        let start = self.program.find(exported.functor, exported.space);
        let mut chain = std::iter::successors(start, imported);
        // Two modules may each re-export the other.
        if name == exported || chain.any(|slot| self.program.full_name(slot) == name) {
            return Ok(());
        }
        self.program.modules.make(name.space);
        let slot = self.program.slot(name.functor, name.space);
        let import = self.program.slot(exported.functor, exported.space);
        if self.program[slot].import.replace(import) != Some(import) {
            self.relink(name.functor);
            if self.policy.rules.is_some() {
                // The new name may be one for a predicate that the rules forbid.
                self.recompile_callers_of(name.functor);
            }
        }
        Ok(())
    }

    /// Lets other modules reach a predicate that a file defines without importing it, as the
    /// default dialect allows.
    pub fn publish(&mut self, slot: PredicateId) {
        let (functor, space) = self.program.name(slot);
        if self.program.modules.public(space) != Space::User && self.note_definition(slot) {
            self.relink(functor);
        }
    }

    /// `meta_predicate/1`, for one predicate.
    pub fn declare_meta(&mut self, name: Name, declaration: MetaDeclaration) -> Result<()> {
        self.check_unsealed(name)?;
        self.reserve(declaration.head.bytes())?;
        let is_mentioned = self.program.find(name.functor, name.space).is_some();
        // In the default dialect, a program without modules sees its arguments as it passed them.
        let is_bridged =
            !declaration.qualified.is_empty() && (self.is_swi() || name.space != Space::User);
        let slot = self.program.slot(name.functor, name.space);
        let predicate = &mut self.program[slot];
        predicate.meta = Some(Arc::new(declaration));
        let was_bridged = std::mem::replace(&mut predicate.is_bridged, is_bridged);
        self.relink(name.functor);
        if is_mentioned && (is_bridged || was_bridged) {
            self.tiers.forget_callees();
            self.recompile_callers_of(name.functor);
        }
        Ok(())
    }

    /// `module_transparent/1`, for one predicate.
    pub fn declare_transparent(&mut self, name: Name) -> Result<()> {
        self.check_unsealed(name)?;
        self.reserve(0)?;
        let slot = self.program.slot(name.functor, name.space);
        self.program[slot].transparent = true;
        self.relink(name.functor);
        Ok(())
    }

    /// The error for changing a predicate that the program may not change.
    pub fn protected(&mut self, action: &'static str, kind: &'static str, name: Name) -> Throw {
        Throw::permission_error(action, kind, self.culprit(name))
    }
}
