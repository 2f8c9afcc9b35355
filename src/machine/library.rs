//! The predicates that every engine has: builtins in Rust, and the library in Prolog.
//!
//! A file of the library costs nothing until one of its predicates is called; then all of it is
//! read. A line `%! name(Modes...)` makes a predicate public.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::{Builtin, Machine};
use crate::atom::{Atom, Functor};
use crate::code::{BuiltinId, SourceId};
use crate::error::{Result, Throw};
use crate::program::{End, Space};
use crate::syntax::{Dialect, Reader, SyntaxError, grammar};

type Name = (&'static str, usize);

pub struct Library {
    /// Builtins and sources come from several layers, so both are lists of lists.
    families: &'static [&'static [&'static [Builtin]]],
    sources: &'static [&'static [&'static str]],
    builtins: OnceLock<(Vec<&'static Builtin>, HashMap<Name, BuiltinId>)>,
    /// The number of the file that defines each public predicate.
    exports: OnceLock<HashMap<Name, usize>>,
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

    /// The file that exports the predicate, or else the first with a clause that starts with its name.
    fn file_of(&self, name: &str, arity: usize) -> Option<usize> {
        let head = if arity == 0 {
            format!("\n{name} ")
        } else {
            format!("\n{name}(")
        };
        self.exports()
            .get(&(name, arity))
            .copied()
            .or_else(|| self.sources().position(|source| source.contains(&head)))
    }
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
    files: Vec<usize>,
}

impl Loaded {
    pub(super) fn new(library: &'static Library) -> Self {
        Self {
            all: library,
            builtins: library.builtins(),
            files: Vec::new(),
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

    /// Reads the file that defines the predicate, if there is one that has not been read yet.
    pub(super) fn load_library_for(&mut self, functor: Functor) -> Result<()> {
        let file = self
            .library()
            .file_of(self.text(functor.name), functor.arity());
        match file.filter(|file| !self.library.files.contains(file)) {
            Some(file) => self.load_library_file(file),
            None => Ok(()),
        }
    }

    fn load_library_file(&mut self, file: usize) -> Result<()> {
        const RULE: Atom = Atom::known("-->");
        self.library.files.push(file);
        let mut reader = Reader::new(self.library().sources().nth(file).unwrap_or_default());
        let (dialect, top) = (Dialect::default(), self.heap.top());
        let broken = |error: SyntaxError| {
            Throw::syntax_error(format!(
                "library file {file}, line {}: {}",
                error.span.start.line, error.message
            ))
        };
        while let Some(mut read) = reader
            .read(&mut self.heap, &mut self.atoms, &dialect)
            .map_err(broken)?
        {
            if self.heap.unpack::<2>(read.term, RULE).is_some() {
                read.term =
                    grammar::translate_rule(&mut self.heap, read.term, &mut read.positions)?;
            }
            let parts = self.split_clause(read.term)?;
            let slot = self.program.slot(parts.functor, Space::Library);
            self.open_for_clauses(slot);
            self.insert_clause(slot, &parts, &read.positions, SourceId::LIBRARY, End::Back);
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
