//! The predicates that every engine has: builtins in Rust, and the library in Prolog.
//!
//! A predicate of the library costs nothing until it is called. Then the process indexes the clauses
//! of its file, once, and the engine reads just that predicate's.
//!
//! A line `%! name(Modes...)` makes a predicate public.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::{Builtin, Machine};
use crate::atom::{Atom, Atoms, Functor};
use crate::catalogue::{ModeLine, Properties, Property};
use crate::code::{BuiltinId, PredicateId, SourceId};
use crate::error::Result;
use crate::program::End;
use crate::syntax::{Bookmark, Dialect, ReadTerm, Reader, grammar};
use crate::term::Heap;

type Name = (&'static str, usize);
/// The name and arity of each clause of a file, and where it starts.
type Outline = Vec<(String, usize, Bookmark)>;

pub struct Library {
    /// Builtins and sources come from several layers, so both are lists of lists.
    families: &'static [&'static [&'static [Builtin]]],
    sources: &'static [&'static [&'static str]],
    builtins: OnceLock<(Vec<&'static Builtin>, HashMap<Name, BuiltinId>)>,
    /// The number of the file that defines each public predicate, and its properties.
    exports: OnceLock<HashMap<Name, (usize, Properties)>>,
    files: OnceLock<Vec<(&'static str, OnceLock<Outline>)>>,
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
            exports: OnceLock::new(),
            files: OnceLock::new(),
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

    fn exports(&self) -> &HashMap<Name, (usize, Properties)> {
        self.exports.get_or_init(|| {
            let exports_of = |(file, source): (usize, &'static str)| {
                let lines = source
                    .lines()
                    .filter_map(|line| ModeLine::parse(line.strip_prefix("%! ")?));
                lines.map(move |line| ((line.name, line.arity), (file, line.into())))
            };
            self.sources().enumerate().flat_map(exports_of).collect()
        })
    }

    /// Those of a builtin or of a public library predicate. Any other name has none.
    pub fn properties(&self, name: &str, arity: usize) -> Properties {
        match self.find_builtin(name, arity) {
            Some(id) => self.builtins()[id.0 as usize].properties,
            None => self
                .exports()
                .get(&(name, arity))
                .map(|export| export.1)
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
            None => self.exports().contains_key(&(name, arity)),
        }
    }

    /// Every name for which [`Self::provides`] is true, in no particular order.
    pub fn public_names(&self) -> impl Iterator<Item = Name> {
        let builtins = self.builtins().iter().filter(|builtin| !builtin.internal);
        builtins
            .map(|builtin| (builtin.name, builtin.arity()))
            .chain(self.exports().keys().copied())
    }

    /// A reader at each clause of the predicate, if the library defines it.
    fn clauses_of(&self, name: &str, arity: usize) -> Vec<Reader<'static>> {
        let unread = |source| (source, OnceLock::new());
        let files = self
            .files
            .get_or_init(|| self.sources().map(unread).collect());
        let found_in = |(source, outline): &(&'static str, OnceLock<Outline>)| {
            let all = outline.get_or_init(|| outline_of(source)).iter();
            let own = all.filter(|clause| clause.0 == name && clause.1 == arity);
            let readers = Vec::from_iter(own.map(|clause| Reader::resume(source, clause.2)));
            (!readers.is_empty()).then_some(readers)
        };
        let exporter = self
            .exports()
            .get(&(name, arity))
            .map(|&(file, _)| &files[file]);
        // A private predicate is most likely beside its caller, whose file has been outlined.
        let outlined = files.iter().filter(|file| file.1.get().is_some());
        let head = format!("\n{name}{}", if arity == 0 { ' ' } else { '(' });
        let others = files.iter().filter(|file| file.0.contains(&head));
        let mut candidates = exporter.into_iter().chain(outlined).chain(others);
        candidates.find_map(found_in).unwrap_or_default()
    }
}

fn outline_of(source: &str) -> Outline {
    let (mut heap, mut atoms) = <(Heap, Atoms)>::default();
    let mut reader = Reader::new(source);
    let entry = || {
        let start = reader.bookmark();
        let clause = read_clause(&mut reader, &mut heap, &mut atoms)?.term;
        let head = heap
            .unpack(clause, Atom::NECK)
            .map_or(clause, |[head, _]| head);
        let functor = heap.functor(head)?;
        heap.cells.truncate(0);
        Some((atoms.text(functor.name).into(), functor.arity(), start))
    };
    std::iter::from_fn(entry).collect()
}

fn read_clause(reader: &mut Reader, heap: &mut Heap, atoms: &mut Atoms) -> Option<ReadTerm> {
    const TESTED: &str = "a test reads the whole library";
    let mut read = reader
        .read(heap, atoms, &Dialect::default())
        .expect(TESTED)?;
    if heap.unpack::<2>(read.term, grammar::RULE.name).is_some() {
        read.term = grammar::translate_rule(heap, read.term, &mut read.positions, usize::MAX)
            .expect(TESTED);
    }
    Some(read)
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
            if let Some(read) = read_clause(&mut reader, &mut self.heap, &mut self.atoms) {
                let parts = self.split_clause(read.term)?;
                self.open_for_clauses(slot);
                self.insert_clause(slot, &parts, &read.positions, SourceId::LIBRARY, End::Back);
            }
            self.heap.cells.truncate(top);
        }
        Ok(())
    }
}
