//! The predicates that every engine has: builtins in Rust, and the library in Prolog.
//!
//! A predicate of the library costs nothing until it is called. Then the process outlines its file,
//! once, and the engine reads just its clauses. A line `%! name(Modes...)` makes a predicate public.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::{Builtin, Machine};
use crate::atom::{Atom, Atoms};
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
    /// The number of the file that defines each public predicate.
    exports: OnceLock<HashMap<Name, usize>>,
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

    fn catalogue(&self) -> &(Vec<&'static Builtin>, HashMap<Name, BuiltinId>) {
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
        &self.catalogue().0
    }

    pub fn find_builtin(&self, name: &str, arity: usize) -> Option<BuiltinId> {
        self.catalogue().1.get(&(name, arity)).copied()
    }

    pub fn sources(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.sources.iter().copied().flatten().copied()
    }

    fn exports(&self) -> &HashMap<Name, usize> {
        self.exports.get_or_init(|| {
            let exports_of = |(file, source): (usize, &'static str)| {
                source
                    .lines()
                    .filter_map(export)
                    .map(move |name| (name, file))
            };
            self.sources().enumerate().flat_map(exports_of).collect()
        })
    }

    /// Whether programs can call a builtin or a library predicate by this name.
    pub fn provides(&self, name: &str, arity: usize) -> bool {
        match self.find_builtin(name, arity) {
            Some(id) => !self.builtins()[id.0 as usize].internal,
            None => self.exports().contains_key(&(name, arity)),
        }
    }

    /// Everything that [`Self::provides`] says yes to, in no particular order.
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
        let exporter = self.exports().get(&(name, arity)).map(|&file| &files[file]);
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

fn export(line: &'static str) -> Option<Name> {
    declared_predicate(line.strip_prefix("%! ")?)
}

/// The predicate that a mode line, `name(Modes...)` or `name(Modes...)//`, declares.
pub fn declared_predicate(head: &'static str) -> Option<Name> {
    let (name, rest) = match head.strip_prefix('\'') {
        Some(quoted) => quoted.split_once('\'')?,
        None if head.starts_with(char::is_alphabetic) => {
            head.split_at(head.find(['(', '/', ' ']).unwrap_or(head.len()))
        }
        None => head.split_at(head.find('(').unwrap_or(head.len())),
    };
    let (mut arity, mut depth) = (0, 0);
    let mut characters = rest.chars();
    while (depth > 0 || (arity == 0 && characters.as_str().starts_with('(')))
        && let Some(character) = characters.next()
    {
        arity += usize::from(depth == 0 || (depth == 1 && character == ','));
        depth +=
            i32::from(matches!(character, '(' | '[')) - i32::from(matches!(character, ')' | ']'));
    }
    Some((
        name,
        if characters.as_str().starts_with("//") {
            arity + 2
        } else {
            arity
        },
    ))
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

#[cfg(test)]
mod tests {
    use super::export;

    #[test]
    fn a_mode_line_gives_a_name_and_an_arity() {
        assert_eq!(export("%! repeat"), Some(("repeat", 0)));
        assert_eq!(
            export("%! f(+A, ?g(B, C), -[D, E]) is det."),
            Some(("f", 3))
        );
        assert_eq!(export("%! blanks//"), Some(("blanks", 2)));
        assert_eq!(export("%! digit(?Code)//"), Some(("digit", 3)));
        assert_eq!(export("%! ','(:First, :Second)"), Some((",", 2)));
        assert_eq!(export("%! /(+Free, +Lambda)"), Some(("/", 2)));
        assert_eq!(export("% f(A)"), None);
    }
}
