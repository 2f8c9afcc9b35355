//! Which predicate a name means in a module.
//!
//! The search tries the module's own predicates and imports, then those of the modules that it
//! inherits from (`user`, then `system`), and last the library. Outside SWI-Prolog's dialect nothing is
//! private: before the library, it tries the one module that defines the name, if there is just one.

use super::Machine;
use super::library::Library;
use crate::atom::{Atoms, Functor};
use crate::catalogue::is_library_module;
use crate::code::PredicateId;
use crate::program::{Concealed, Module, Name, Program, Space};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Program(PredicateId),
    Library {
        functor: Functor,
        /// The name under which the library offers it, which is what rules and allow-lists name.
        /// It differs from `functor` for the exports of a library that must be imported.
        public: Functor,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub program: &'a Program,
    pub library: &'static Library,
    pub atoms: &'a Atoms,
}

/// What a name is in one module, or in a module that it inherits from.
enum Entry {
    Defined(Meaning),
    Imported(PredicateId),
}

impl Scope<'_> {
    pub fn look_up(self, name: Name) -> Option<Meaning> {
        self.trace(name, &mut Vec::new())
    }

    /// As [`Self::look_up`], and lists the imports that were followed, since one may rename.
    pub fn trace(self, mut name: Name, imports: &mut Vec<PredicateId>) -> Option<Meaning> {
        if self.program.modules.is_graded(name) {
            let modules = &self.program.modules;
            let parent = modules.get(name.space)?.parent.unwrap_or_default();
            let meaning = self.trace(Name::new(name.functor, modules.public(parent)), imports);
            return meaning.filter(|it| matches!(it, Meaning::Program(_)));
        }
        while let Some(entry) = self.entry(name) {
            let import = match entry {
                Entry::Defined(meaning) => return Some(meaning),
                // An export that is never defined leads back to its importer.
                Entry::Imported(import) if imports.contains(&import) => break,
                Entry::Imported(import) => import,
            };
            imports.push(import);
            let (functor, space) = self.program.name(import);
            if space == Space::Library {
                let public = self.provides(functor).then_some(functor);
                let public = public.unwrap_or(name.functor);
                return Some(Meaning::Library { functor, public });
            }
            name = Name::new(functor, space);
        }
        let sole = self.sole_definition(name.functor).map(Meaning::Program);
        sole.or_else(|| self.in_library(name.functor))
    }

    fn entry(self, name: Name) -> Option<Entry> {
        let functor = name.functor;
        self.program.modules.ancestry(name.space).find_map(|space| {
            if let Some(slot) = self.program.find(functor, space) {
                let predicate = &self.program[slot];
                if predicate.clauses().is_some() {
                    return Some(Entry::Defined(Meaning::Program(slot)));
                } else if let Some(import) = predicate.import {
                    return Some(Entry::Imported(import));
                }
            }
            let is_next = name.space == Space::SYSTEM || self.prefers_library(space);
            let meaning = is_next.then(|| self.in_library(functor));
            meaning.flatten().map(Entry::Defined)
        })
    }

    fn prefers_library(self, space: Space) -> bool {
        let Space::Module(name) = space else {
            return false;
        };
        match self.program.modules.get(space) {
            Some(Module {
                concealed: Some(kind),
                ..
            }) => *kind == Concealed::Given,
            Some(module) if module.source.is_some() => module.prefers_library,
            // Every module inherits from `system`, and may have more places to try.
            _ => space != Space::SYSTEM && is_library_module(self.atoms.text(name)),
        }
    }

    fn sole_definition(self, functor: Functor) -> Option<PredicateId> {
        let mut definitions = self.program.modules.definitions(functor);
        let first = definitions.next().filter(|_| !self.atoms.is_swi());
        first.filter(|_| definitions.next().is_none())
    }

    fn provides(self, functor: Functor) -> bool {
        let name = self.atoms.text(functor.name);
        self.library.provides(name, functor.arity())
    }

    fn in_library(self, functor: Functor) -> Option<Meaning> {
        let public = functor;
        self.provides(functor)
            .then_some(Meaning::Library { functor, public })
    }
}

impl Machine {
    pub(super) fn scope(&self) -> Scope<'_> {
        Scope {
            program: &self.program,
            library: self.library(),
            atoms: &self.atoms,
        }
    }

    /// What a call to this name runs, if anything.
    pub fn meaning(&self, name: Name) -> Option<Meaning> {
        self.scope().look_up(name)
    }

    /// The predicate that the module itself defines or declares under this name.
    #[inline(always)]
    pub fn own_predicate(&self, name: Name) -> Option<PredicateId> {
        self.program
            .find(name.functor, name.space)
            .filter(|&slot| self.program[slot].clauses().is_some())
    }

    /// The predicate of the program's that a call to this name runs.
    #[inline(always)]
    pub fn visible_predicate(&self, name: Name) -> Option<PredicateId> {
        let own = self.own_predicate(name);
        if own.is_some() || name.space == Space::User && self.program.modules.is_empty() {
            return own;
        }
        match self.meaning(name)? {
            Meaning::Program(slot) => Some(slot),
            Meaning::Library { .. } => None,
        }
    }

    /// The predicate of the program's that this functor means in `user`.
    #[inline]
    pub fn user_predicate(&self, functor: Functor) -> Option<PredicateId> {
        self.visible_predicate(functor.into())
    }

    /// The predicates that the program's files define under this functor, that of `user` first.
    pub fn predicates_named(&self, functor: Functor) -> impl Iterator<Item = PredicateId> {
        let in_user = self.own_predicate(functor.into());
        (in_user.into_iter()).chain(self.program.modules.definitions(functor))
    }

    /// The first of [`Self::predicates_named`], for a message that knows only the functor.
    pub fn any_predicate(&self, functor: Functor) -> Option<PredicateId> {
        self.predicates_named(functor).next()
    }

    /// The name in the module that first exported this one. A name that is not imported is its own origin.
    pub fn origin(&self, name: Name) -> Name {
        let imported = |&Name { functor, space }: &Name| {
            let import = self.program[self.program.find(functor, space)?].import?;
            let (functor, space) = self.program.name(import);
            space.is_module().then_some(Name::new(functor, space))
        };
        let chain = std::iter::successors(Some(name), imported);
        chain.last().unwrap_or(name)
    }
}
