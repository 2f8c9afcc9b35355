//! What a program has declared about its modules. Their predicates are in the [`Program`](super::Program).

use foldhash::HashMap;

use super::name::{Name, Space};
use crate::atom::{Atom, Functor};
use crate::code::{PredicateId, SourceId};
use crate::collections::{IndexMap, IndexSet};
use crate::syntax::{Operators, Specifier};
use crate::term::Stored;

/// The latest priority and specifier for each name and fixity.
#[derive(Clone, Default)]
pub struct OperatorDeclarations(IndexMap<(Atom, usize), (u16, Specifier)>);

impl OperatorDeclarations {
    pub fn declare(&mut self, name: Atom, priority: u16, specifier: Specifier) {
        self.0
            .insert((name, specifier.fixity() as usize), (priority, specifier));
    }

    pub fn iter(&self) -> impl Iterator<Item = (Atom, u16, Specifier)> {
        (self.0.iter()).map(|(&(name, _), &(priority, specifier))| (name, priority, specifier))
    }
}

/// What a module that the program cannot name is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Concealed {
    /// A teacher's tests, or their helpers.
    Tests,
    /// The code that a teacher gives to students.
    Given,
}

#[derive(Clone, Default)]
pub struct Module {
    /// The source whose header declared it. A qualified clause makes a module that has none.
    pub source: Option<SourceId>,
    /// Where it looks for a name before it looks in `user`. A unit of tests has one.
    pub parent: Option<Space>,
    /// Whether it has imported a bundled library, whose names then come before those of `user`.
    pub prefers_library: bool,
    pub exports: IndexSet<PredicateId>,
    pub exported_operators: OperatorDeclarations,
    /// What it adds to the operators that it inherits.
    pub operators: OperatorDeclarations,
    /// The modules that have imported all of it, and do so again when it is reloaded.
    pub importers: IndexSet<Space>,
    pub concealed: Option<Concealed>,
    /// The names that a unit of tests takes only from the program. Each has a slot in the unit.
    pub graded: IndexSet<Functor>,
}

/// A `meta_predicate/1` declaration.
pub struct MetaDeclaration {
    pub head: Stored,
    /// The arguments that arrive qualified with the caller's module, counted from 0.
    pub qualified: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Modules {
    table: IndexMap<Space, Module>,
    /// The predicates that files have defined outside `user`.
    definitions: HashMap<Functor, IndexSet<PredicateId>>,
    /// The slots whose links depend on what this functor means in some module.
    links: HashMap<Functor, IndexSet<PredicateId>>,
    /// The module that is being loaded, whose operators are in force.
    pub current: Space,
    /// The operators of `user`, while those of another module are in force.
    pub user_operators: Option<Operators>,
}

impl Modules {
    const BYTES_PER_MODULE: usize = 2 * size_of::<Module>();

    /// Whether the program has declared nothing about modules, so that every name is in `user`.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    #[inline]
    pub fn get(&self, space: Space) -> Option<&Module> {
        self.table.get(&space)
    }

    /// The module, which is made now if there is none.
    pub fn make(&mut self, space: Space) -> &mut Module {
        debug_assert!(space.is_module());
        self.table.entry(space).or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Space, &Module)> {
        self.table.iter().map(|(&space, module)| (space, module))
    }

    pub fn has_header(&self, space: Space) -> bool {
        self.get(space).is_some_and(|it| it.source.is_some())
    }

    pub fn concealed(&self, space: Space) -> Option<Concealed> {
        self.get(space)?.concealed
    }

    pub fn is_concealed(&self, space: Space) -> bool {
        self.concealed(space).is_some()
    }

    /// The module to name to the program: `user` in place of a concealed one, and otherwise itself.
    pub fn public(&self, space: Space) -> Space {
        if self.is_concealed(space) {
            Space::User
        } else {
            space
        }
    }

    /// The module of a teacher's given code, if the engine is grading.
    pub fn given(&self) -> Option<Space> {
        let given = self
            .iter()
            .find(|it| it.1.concealed == Some(Concealed::Given));
        given.map(|(space, _)| space)
    }

    pub fn is_graded(&self, name: Name) -> bool {
        self.get(name.space)
            .is_some_and(|it| it.graded.contains(&name.functor))
    }

    /// The module, and then those that it inherits from.
    pub fn ancestry(&self, space: Space) -> impl Iterator<Item = Space> {
        let own = std::iter::successors(Some(space), |&space| self.get(space)?.parent);
        let shared = [Space::User, Space::SYSTEM].into_iter();
        own.chain(shared.filter(move |&shared| shared != space))
    }

    pub fn definitions(&self, functor: Functor) -> impl Iterator<Item = PredicateId> {
        self.definitions
            .get(&functor)
            .into_iter()
            .flatten()
            .copied()
    }

    /// Records a definition outside `user`. Returns true if it was not recorded before.
    pub fn note_definition(&mut self, functor: Functor, slot: PredicateId) -> bool {
        self.definitions.entry(functor).or_default().insert(slot)
    }

    pub fn forget_definition(&mut self, functor: Functor, slot: PredicateId) {
        if let Some(slots) = self.definitions.get_mut(&functor) {
            slots.swap_remove(&slot);
        }
    }

    pub fn note_link(&mut self, functor: Functor, slot: PredicateId) {
        self.links.entry(functor).or_default().insert(slot);
    }

    #[inline]
    pub fn links(&self, functor: Functor) -> impl Iterator<Item = PredicateId> {
        self.links.get(&functor).into_iter().flatten().copied()
    }

    pub fn take_links(&mut self, functor: Functor) -> IndexSet<PredicateId> {
        self.links.remove(&functor).unwrap_or_default()
    }

    pub(super) fn bytes(&self) -> usize {
        self.table.len() * Self::BYTES_PER_MODULE
    }

    pub(super) fn each_atom(&self, mut visit: impl FnMut(Atom)) {
        visit(self.current.module());
        for (space, module) in &self.table {
            visit(space.module());
            let operators = module
                .operators
                .iter()
                .chain(module.exported_operators.iter());
            operators.for_each(|(name, ..)| visit(name));
        }
        let operators = self.user_operators.iter().flat_map(Operators::iter);
        operators.for_each(|(name, _)| visit(name));
    }
}
