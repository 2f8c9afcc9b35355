//! From a goal's name to what it runs, within the engine's [`Policy`].
//!
//! Most names are linked at their first call. Only builtins that can be called in line are linked
//! when a clause is compiled; should the program later define that name, the clause is compiled again.
//! Any other link is simply undone when the name changes its meaning, and made again at the next call.

use std::sync::Arc;

use foldhash::HashSet;

use super::concealed::Lending;
use super::scope::{Meaning, Scope};
use super::{Access, Library, Machine, Rules, Unknown};
use crate::atom::{Atom, Atoms, Functor};
use crate::catalogue::Property;
use crate::code::{BuiltinId, PredicateId, SourceId};
use crate::compile::{ConstraintDialect, Linker, Supervision, Target};
use crate::error::{Result, Throw};
use crate::program::{Definition, Name, Program, Space};
use crate::stream::StreamId;
use crate::syntax::{Position, quoted_atom};
use crate::term::Cell;

/// Which builtins and library predicates can be called.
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
    pub lending: Lending,
    /// Whether the program has left a goal to be run later, by whoever then happens to be running.
    pub has_deferred: bool,
    /// Whether a source that the rules do not bind has named the script's main goal.
    pub is_main_exempt: bool,
    /// Whether the query is a main goal that the rules bind.
    pub binds_query: bool,
}

impl Policy {
    /// Whether each goal of `call/N` must be looked at before it runs.
    #[inline]
    pub fn supervises_calls(&self) -> bool {
        self.rules.is_some() || !self.lending.lent.is_empty()
    }

    pub fn binds(&self, source: SourceId) -> bool {
        self.rules.is_some() && source != SourceId::LIBRARY && !self.is_exempt(source)
    }

    /// The rules are for the program, so they spare the host's clauses and its tests.
    pub fn is_exempt(&self, source: SourceId) -> bool {
        source == SourceId::HOST || self.exempt.contains(&source)
    }

    fn allows(&self, library: &Library, atoms: &Atoms, goal: Functor) -> bool {
        let (name, arity) = (atoms.text(goal.name), goal.arity());
        self.allowed.as_ref().is_none_or(|allowed| {
            allowed.contains(&(name.into(), arity))
                || library.properties(name, arity).has(Property::Control)
        })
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
    /// A predicate that the clause may call without a bridge, having qualified the arguments itself.
    pub direct: Option<PredicateId>,
    pub source: SourceId,
    pub locate: &'a mut dyn FnMut(Cell, Functor) -> Position,
}

impl Link<'_> {
    fn meaning(&self, atoms: &Atoms, goal: Functor) -> Option<Meaning> {
        let scope = Scope {
            program: self.program,
            library: self.library,
            atoms,
        };
        scope.look_up(Name::new(goal, self.space))
    }

    fn direct_target(&self, goal: Functor) -> Option<PredicateId> {
        self.direct.filter(|&slot| {
            let (functor, home) = self.program.name(slot);
            functor == goal && (self.space == home || self.space == Space::Library)
        })
    }

    /// Notes that the clause relies on the goal's standard meaning, so that it is compiled again if
    /// the name comes to mean something else.
    fn assume_standard(&mut self, goal: Functor) {
        let slot = self.program.slot(goal, Space::User);
        self.program[slot].assumed_standard = true;
    }

    fn inline_builtin(&self, atoms: &Atoms, goal: Functor, space: Space) -> Option<Target> {
        let id = self
            .library
            .find_builtin(atoms.text(goal.name), goal.arity())?;
        let builtin = self.library.builtins()[id.0 as usize];
        let is_visible = space == Space::Library || !builtin.internal;
        let needs_module = || {
            matches!(space, Space::Module(_)) && !builtin.properties.module_sensitive().is_empty()
        };
        (is_visible
            && !needs_module()
            && builtin.function.is_inline()
            && self.policy.admits(builtin.access))
        .then_some(Target::Builtin {
            builtin: id,
            internal: builtin.internal,
        })
    }
}

impl Linker for Link<'_> {
    fn resolve(&mut self, atoms: &Atoms, goal: Functor) -> Target {
        if let Some(slot) = self.direct_target(goal) {
            return Target::Predicate(slot);
        }
        match self.inline_builtin(atoms, goal, self.space) {
            Some(builtin) if self.is_standard(atoms, goal) => builtin,
            _ => Target::Predicate(self.program.slot_to_call(goal, self.space)),
        }
    }

    fn is_standard(&mut self, atoms: &Atoms, goal: Functor) -> bool {
        if self.space == Space::Library {
            return self.direct_target(goal).is_none();
        }
        let is_standard = matches!(self.meaning(atoms, goal), Some(Meaning::Library { functor, .. }) if functor == goal)
            && self.policy.allows(self.library, atoms, goal);
        if is_standard {
            self.assume_standard(goal);
        }
        is_standard
    }

    fn module(&self) -> Option<Atom> {
        self.space.is_module().then(|| self.space.module())
    }

    fn set_module(&mut self, module: Option<Atom>) {
        self.space = module.map_or(Space::Library, Space::named);
    }

    fn supervision(&mut self, atoms: &Atoms, goal: Functor) -> Supervision {
        let rules = self.policy.rules.as_ref();
        let Some(rules) = rules.filter(|_| self.policy.binds(self.source)) else {
            return Supervision::None;
        };
        let is_asserted = self.source == SourceId::ASSERTED;
        let public = match self.meaning(atoms, goal) {
            Some(Meaning::Library { public, .. }) => public,
            // An asserted clause is calling the tests' code. The loader never saw it, so the call
            // is checked at run time.
            Some(Meaning::Program(slot))
                if is_asserted
                    && self.program[slot]
                        .source
                        .is_some_and(|it| self.policy.exempt.contains(&it)) =>
            {
                return Supervision::Check;
            }
            _ => return Supervision::None,
        };
        self.assume_standard(goal);
        let (name, arity) = (atoms.text(public.name), public.arity());
        // `=` is allowed here, because a grammar rule's translation has unifications that the user did
        // not write. The loader checks written ones, and the control constructs inside an expanded
        // goal.
        let is_inline = self.inline_builtin(atoms, public, self.space).is_some();
        let defers = self.library.properties(name, arity).has(Property::Defers);
        let is_allowed = rules.allows(name, arity) || (name, arity) == ("=", 2) && !is_asserted;
        match (is_allowed && !defers, is_inline) {
            (true, true) => Supervision::None,
            (true, false) if !is_asserted => Supervision::KeepFrame,
            _ => Supervision::Check,
        }
    }

    fn constraint_dialect(&self) -> Option<ConstraintDialect> {
        let flags = self.program.constraints;
        match (flags.is_clpfd, flags.is_monotonic) {
            (false, _) => Some(ConstraintDialect::Gnu),
            (true, false) => Some(ConstraintDialect::Clpfd),
            (true, true) => None,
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
