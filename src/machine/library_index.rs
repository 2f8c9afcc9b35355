//! Finds the library's predicates in its Prolog sources, while parsing as little as it can.
//!
//! Every process pays for the index of public names, so making it only searches for `%!` lines. A
//! mode line is parsed when its name is looked up, and a clause when a predicate of its name is
//! wanted. This relies on layout, which a test checks: a clause starts at the start of a line, and
//! its other lines are indented.

use std::iter;
use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt};
use memchr::memmem::Finder;

use crate::atom::{Atom, Atoms};
use crate::catalogue::ModeLine;
use crate::syntax::{Bookmark, Dialect, Position, ReadTerm, Reader, grammar};
use crate::term::Heap;

pub(super) struct Index {
    files: Vec<File>,
    exports: Vec<Export>,
    /// The last export of each name.
    by_name: HashMap<&'static str, u32>,
}

struct File {
    text: &'static str,
    clauses: OnceLock<Vec<Clause>>,
}

/// A `%!` line.
struct Export {
    file: u32,
    offset: u32,
    /// The export before this one that has the same name.
    namesake: Option<u32>,
    parsed: OnceLock<Box<ModeLine>>,
}

struct Clause {
    start: Bookmark,
    /// The name of its head, if that is a plain word.
    word: &'static str,
    head: OnceLock<(String, usize)>,
}

impl Index {
    pub(super) fn new(sources: impl Iterator<Item = &'static str>) -> Self {
        const MARK: &str = "%! ";
        let (finder, mut files, mut exports) = (Finder::new(MARK), Vec::new(), Vec::new());
        let mut by_name = HashMap::with_capacity(1024);
        for (file, text) in (0..).zip(sources) {
            let begins_line = |&at: &usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
            for at in finder.find_iter(text.as_bytes()).filter(begins_line) {
                let offset = at + MARK.len();
                let name = match leading_word(&text[offset..]) {
                    "" => mode_line(&text[offset..]).name,
                    word => word,
                };
                exports.push(Export {
                    file,
                    offset: offset as u32,
                    namesake: by_name.insert(name, exports.len() as u32),
                    parsed: OnceLock::new(),
                });
            }
            let clauses = OnceLock::new();
            files.push(File { text, clauses });
        }
        Self {
            files,
            exports,
            by_name,
        }
    }

    fn parsed(&self, export: &Export) -> ModeLine {
        let text = &self.files[export.file as usize].text[export.offset as usize..];
        **export.parsed.get_or_init(|| Box::new(mode_line(text)))
    }

    fn export(&self, name: &str, arity: usize) -> Option<&Export> {
        let numbered = |number: u32| &self.exports[number as usize];
        let last = self.by_name.get(name).copied().map(numbered);
        iter::successors(last, |export| export.namesake.map(numbered))
            .find(|export| self.parsed(export).arity == arity)
    }

    /// `None` unless the predicate is public.
    pub(super) fn mode_line(&self, name: &str, arity: usize) -> Option<ModeLine> {
        self.export(name, arity).map(|export| self.parsed(export))
    }

    pub(super) fn mode_lines(&self) -> impl Iterator<Item = ModeLine> {
        self.exports.iter().map(|export| self.parsed(export))
    }

    /// A reader at each clause of the predicate, if the library defines it.
    pub(super) fn clauses_of(&self, name: &str, arity: usize) -> Vec<Reader<'static>> {
        let exporter = (self.export(name, arity)).map(|it| &self.files[it.file as usize]);
        // A private predicate is most likely beside its caller, whose file has been looked into.
        let known = (self.files.iter()).filter(|file| file.clauses.get().is_some());
        let head = format!("\n{name}");
        let others = self.files.iter().filter(|file| file.text.contains(&head));
        let candidates = exporter.into_iter().chain(known).chain(others);
        (candidates.map(|file| file.clauses_of(name, arity)))
            .find(|readers| !readers.is_empty())
            .unwrap_or_default()
    }
}

impl File {
    fn clauses_of(&self, name: &str, arity: usize) -> Vec<Reader<'static>> {
        let reader = |clause: &Clause| Reader::resume(self.text, clause.start);
        let word = leading_word(name);
        let is_own = |clause: &&Clause| {
            clause.word == word && {
                let head = clause.head.get_or_init(|| head_of(reader(clause)));
                (&*head.0, head.1) == (name, arity)
            }
        };
        let clauses = self.clauses.get_or_init(|| clause_starts(self.text));
        clauses.iter().filter(is_own).map(reader).collect()
    }
}

fn leading_word(text: &str) -> &str {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    match text.as_bytes() {
        bytes @ [b'a'..=b'z', ..] => &text[..bytes.iter().copied().take_while(is_part).count()],
        _ => "",
    }
}

fn mode_line(text: &'static str) -> ModeLine {
    let line = text.lines().next().and_then(ModeLine::parse);
    line.expect("a test reads every mode line")
}

fn clause_starts(text: &'static str) -> Vec<Clause> {
    let line_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    let clause_at = |(line, offset)| match text.as_bytes().get(offset) {
        None | Some(b' ' | b'%' | b'\n' | b'\r') => None,
        Some(_) => Some(Clause {
            start: Bookmark {
                offset,
                position: Position { line, column: 1 },
            },
            word: leading_word(&text[offset..]),
            head: OnceLock::new(),
        }),
    };
    let lines = (1..).zip(iter::once(0).chain(line_starts));
    lines.filter_map(clause_at).collect()
}

fn head_of(mut reader: Reader) -> (String, usize) {
    let (mut heap, mut atoms) = <(Heap, Atoms)>::default();
    let clause = read_clause(&mut reader, &mut heap, &mut atoms).term;
    let head = (heap.unpack(clause, Atom::NECK)).map_or(clause, |[head, _]| head);
    let functor = heap.functor(head).expect("a head is callable");
    (atoms.text(functor.name).into(), functor.arity())
}

pub(super) fn read_clause(reader: &mut Reader, heap: &mut Heap, atoms: &mut Atoms) -> ReadTerm {
    const TESTED: &str = "a test reads the whole library";
    let read = reader.read(heap, atoms, &Dialect::default());
    let mut read = read.ok().flatten().expect(TESTED);
    if heap.unpack::<2>(read.term, grammar::RULE.name).is_some() {
        read.term = grammar::translate_rule(heap, read.term, &mut read.positions, usize::MAX)
            .expect(TESTED);
    }
    read
}
