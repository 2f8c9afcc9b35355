//! The reader and the writer, tested against each other and on people's mistakes.

mod leniency;
mod mistakes;
mod random;

use super::*;
use crate::atom::Atoms;
use crate::term::{Cell, Heap};

#[derive(Default)]
struct Bench {
    heap: Heap,
    atoms: Atoms,
    dialect: Dialect,
    is_source: bool,
}

impl Bench {
    fn for_source(is_swi: bool) -> Self {
        let mut bench = Self {
            is_source: true,
            ..Self::default()
        };
        if is_swi {
            bench.atoms.adopt_swi();
            bench.dialect = Dialect::swi(&mut bench.atoms);
        }
        bench
    }

    fn read(&mut self, text: &str) -> Result<ReadTerm, SyntaxError> {
        read_whole(text, &mut self.heap, &mut self.atoms, &self.dialect)
    }

    fn writer(&self) -> Writer<'_> {
        Writer::new(&self.heap, &self.atoms, &self.dialect)
    }

    fn write(&self, term: Cell) -> String {
        self.writer().text(term, &WriteOptions::quoted()).unwrap()
    }

    /// Each clause of the text, written again, or its error.
    fn read_all(&mut self, text: &str) -> Vec<Result<String, SyntaxError>> {
        let reader = Reader::new(text);
        let mut reader = if self.is_source {
            reader
        } else {
            reader.strict()
        };
        let mut clauses = Vec::new();
        while let Some(read) = reader
            .read(&mut self.heap, &mut self.atoms, &self.dialect)
            .transpose()
        {
            clauses.push(read.map(|read| self.write(read.term)));
            assert!(
                clauses.len() <= text.len(),
                "the reader is stuck in {text:?}"
            );
        }
        clauses
    }

    /// The source text of each part of a term, outermost first.
    fn sources<'text>(&self, line: &'text str, read: &ReadTerm) -> Vec<&'text str> {
        let mut sources = Vec::new();
        let mut pending = vec![read.term];
        while let Some(place) = pending.pop() {
            let column = |position: Position| position.column as usize - 1;
            sources.extend(
                read.positions
                    .get(place)
                    .map(|span| &line[column(span.start)..column(span.end)]),
            );
            pending.extend(self.heap.places(place).rev());
        }
        sources
    }
}

#[test]
fn every_part_of_a_term_has_its_span() {
    let (mut bench, text) = (Bench::default(), "p([a, X|T]) :- (X + 1) * -2");
    let read = bench.read(text).unwrap();
    let expected = [
        text,
        "p([a, X|T])",
        "[a, X|T]",
        "a",
        "X|T]",
        "X",
        "T",
        "(X + 1) * -2",
        "(X + 1)",
        "X",
        "1",
        "-2",
    ];
    assert_eq!(bench.sources(text, &read), expected);
    let counts: Vec<_> = read
        .variables
        .iter()
        .map(|it| (it.name.as_str(), it.occurrences))
        .collect();
    assert_eq!(counts, [("X", 2), ("T", 1)]);
}

#[test]
fn a_grammar_rule_keeps_its_positions() {
    let (mut bench, text) = (Bench::default(), "s(X) --> np(X), {ok}");
    let mut read = bench.read(text).unwrap();
    read.term =
        grammar::translate_rule(&mut bench.heap, read.term, &mut read.positions, usize::MAX)
            .unwrap();
    let expected = [
        text,
        "s(X)",
        "X",
        "np(X), {ok}",
        "np(X)",
        "X",
        "{ok}",
        "ok",
        "{ok}",
    ];
    assert_eq!(bench.sources(text, &read), expected);
}

#[test]
fn depth_is_no_limit() {
    for (opening, closing) in [
        ("f(", ")"),
        ("[", "]"),
        ("{", "}"),
        ("a^", ""),
        ("", "-a"),
        ("\\ ", ""),
    ] {
        let text = format!("{} \\a{}", opening.repeat(100_000), closing.repeat(100_000));
        let mut bench = Bench::default();
        let read = bench.read(&text).unwrap();
        assert!(bench.write(read.term).replace(' ', "") == text.replace(' ', ""));
    }
}

#[test]
fn a_term_without_end_is_refused_or_abbreviated() {
    let mut bench = Bench::default();
    let cyclic = bench.read("[a|T]").unwrap();
    assert!(bench.heap.unify(cyclic.variables[0].cell, cyclic.term));
    let shared = (0..100).fold(Cell::NIL, |term, _| bench.heap.new_list([term, term]));
    let options = WriteOptions::quoted();
    assert!(bench.writer().text(cyclic.term, &options).is_err());
    assert!(bench.writer().text(shared, &options).is_err());
    assert_eq!(
        bench.writer().abbreviated(cyclic.term, &options),
        "[a,a,a,a,a,a,a,a,a|...]"
    );
    assert!(bench.writer().abbreviated(shared, &options).len() < 2010);
}

#[test]
fn only_an_unfinished_clause_is_incomplete() {
    let is_incomplete = |text| {
        Bench::default()
            .read_all(text)
            .remove(0)
            .unwrap_err()
            .incomplete
    };
    for text in [
        "p(X)",
        "p(X,\n",
        "p /* note",
        "p('a\\\n",
        "p :-",
        "p(- ",
        "X = -",
    ] {
        assert!(is_incomplete(text), "{text}");
    }
    for text in ["p(X.", "p q", "p('a).\n"] {
        assert!(!is_incomplete(text), "{text}");
    }
}

#[test]
fn source_is_decoded_however_it_was_saved() {
    let clean = "% é\np('€').\n";
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let saved: [Vec<u8>; 7] = [
        format!("\u{FEFF}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        format!("{}\x1A", clean.replace('\n', "\r")).into(),
        b"% \xE9\np('\x80').\n".into(),
        utf16(&format!("\u{FEFF}{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{FEFF}{clean}"), u16::to_be_bytes),
        utf16(clean, u16::to_le_bytes),
    ];
    for bytes in saved {
        assert_eq!(decode(&bytes).as_deref(), Ok(clean));
    }
    assert!(decode(b"\x7FELF\x02\x01\x01\0\0").is_err());
}
