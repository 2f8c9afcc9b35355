//! The predicates that every engine has: builtins in Rust, and the library in Prolog.
//!
//! A predicate of the library costs nothing until it is called. Then the engine reads just
//! that predicate's clauses, which the [`Index`] finds.
//!
//! A line `%! name(Modes...)` makes a predicate public.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::library_index::{Index, read_clause};
use super::{Builtin, Machine};
use crate::atom::{Atom, Atoms, Functor};
use crate::catalogue::{Properties, Property};
use crate::code::{BuiltinId, PredicateId, SourceId};
use crate::error::Result;
use crate::program::End;
use crate::syntax::Reader;
use crate::term::{Cell, Heap};

type Name = (&'static str, usize);

pub struct Library {
    /// Builtins and sources come from several layers, so both are lists of lists.
    families: &'static [&'static [&'static [Builtin]]],
    sources: &'static [&'static [&'static str]],
    builtins: OnceLock<(Vec<&'static Builtin>, HashMap<Name, BuiltinId>)>,
    index: OnceLock<Index>,
}

impl Library {
    pub const fn new(
        families: &'static [&'static [&'static [Builtin]]],
        sources: &'static [&'static [&'static str]],
    ) -> Self {
        Self {
            families,
            sources,
            builtins: OnceLock::new(),
            index: OnceLock::new(),
        }
    }

    fn table(&self) -> &(Vec<&'static Builtin>, HashMap<Name, BuiltinId>) {
        self.builtins.get_or_init(|| {
            let all: Vec<&Builtin> = self
                .families
                .iter()
                .copied()
                .flatten()
                .copied()
                .flatten()
                .collect();
            let names = (0..)
                .zip(&all)
                .map(|(id, builtin)| ((builtin.name, builtin.arity()), BuiltinId(id)))
                .collect();
            (all, names)
        })
    }

    /// Every builtin, in the order of their numbers.
    pub fn builtins(&self) -> &[&'static Builtin] {
        &self.table().0
    }

    pub fn find_builtin(&self, name: &str, arity: usize) -> Option<BuiltinId> {
        self.table().1.get(&(name, arity)).copied()
    }

    pub fn sources(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.sources.iter().copied().flatten().copied()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self.sources()))
    }

    /// Those of a builtin or of a public library predicate. Any other name has none.
    pub fn properties(&self, name: &str, arity: usize) -> Properties {
        match self.find_builtin(name, arity) {
            Some(id) => self.builtins()[id.0 as usize].properties,
            None => self
                .index()
                .mode_line(name, arity)
                .map(Properties::from)
                .unwrap_or_default(),
        }
    }

    /// Whether a program may not define it. `:-/2` is not a predicate, but it cannot be a head either.
    pub fn is_iso(&self, name: &str, arity: usize) -> bool {
        (name, arity) == (":-", 2) || self.properties(name, arity).has(Property::Iso)
    }

    /// Whether programs can call a builtin or a library predicate by this name.
    pub fn provides(&self, name: &str, arity: usize) -> bool {
        match self.find_builtin(name, arity) {
            Some(id) => !self.builtins()[id.0 as usize].internal,
            None => self.index().mode_line(name, arity).is_some(),
        }
    }

    /// Whether programs can call a predicate by this name once they have imported `library(clpfd)`.
    pub fn exports(&self, name: &str, arity: usize) -> bool {
        let (mut heap, mut atoms) = (Heap::default(), Atoms::default());
        let wanted = |term, heap: &Heap, atoms: &Atoms| {
            let [indicator, _] = heap.unpack(term, Atom::EQUAL)?;
            let [exported, count] = heap.unpack(indicator, Atom::SLASH)?;
            Some(
                atoms.text(heap.atom(exported)?) == name && heap.deref(count) == Cell::count(arity),
            )
        };
        self.clauses_of("clpfd_exports", 1)
            .iter_mut()
            .any(|reader| {
                let fact = read_clause(reader, &mut heap, &mut atoms).term;
                let (exports, _) = heap.list_elements(heap.arguments(fact)[0]);
                exports
                    .into_iter()
                    .any(|term| wanted(term, &heap, &atoms) == Some(true))
            })
    }

    /// Every name for which [`Self::provides`] is true, in no particular order.
    pub fn public_names(&self) -> impl Iterator<Item = Name> {
        let builtins = self.builtins().iter().filter(|builtin| !builtin.internal);
        builtins
            .map(|builtin| (builtin.name, builtin.arity()))
            .chain(
                self.index()
                    .mode_lines()
                    .map(|line| (line.name, line.arity)),
            )
    }

    /// A reader at each clause of the predicate, if the library defines it.
    pub fn clauses_of(&self, name: &str, arity: usize) -> Vec<Reader<'static>> {
        self.index().clauses_of(name, arity)
    }
}

/// The library as one engine has it.
#[derive(Clone)]
pub(super) struct Loaded {
    pub all: &'static Library,
    pub builtins: &'static [&'static Builtin],
}

impl Loaded {
    pub(super) fn new(library: &'static Library) -> Self {
        Self {
            all: library,
            builtins: library.builtins(),
        }
    }
}

impl Machine {
    pub fn library(&self) -> &'static Library {
        self.library.all
    }

    /// See [`Library::properties`]. It makes no difference whether the program has redefined the name.
    pub fn properties(&self, predicate: Functor) -> Properties {
        self.library()
            .properties(self.text(predicate.name), predicate.arity())
    }

    pub fn is_iso(&self, predicate: Functor) -> bool {
        self.library()
            .is_iso(self.text(predicate.name), predicate.arity())
    }

    #[inline]
    pub fn builtin(&self, id: BuiltinId) -> &'static Builtin {
        self.library.builtins[id.0 as usize]
    }

    /// Gives a predicate in the library's name space its clauses, if there are any.
    pub(super) fn load_from_library(&mut self, slot: PredicateId) -> Result<()> {
        let (functor, _) = self.program.name(slot);
        let top = self.heap.top();
        for mut reader in self
            .library()
            .clauses_of(self.text(functor.name), functor.arity())
        {
            let read = read_clause(&mut reader, &mut self.heap, &mut self.atoms);
            let parts = self.split_clause(read.term)?;
            self.open_for_clauses(slot);
            self.insert_clause(slot, &parts, &read.positions, SourceId::LIBRARY, End::Back);
            self.heap.cells.truncate(top);
        }
        Ok(())
    }
}
