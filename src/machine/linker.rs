//! What the compiler is told about the goals of a clause.

use super::scope::{Meaning, Scope};
use super::{Library, Policy};
use crate::atom::{Atom, Atoms, Functor};
use crate::catalogue::Property;
use crate::code::{PredicateId, SourceId};
use crate::compile::{ConstraintDialect, Linker, Supervision, Target};
use crate::program::{Name, Program, Space};
use crate::syntax::Position;
use crate::term::Cell;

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
