//! Reading terms (ISO 8.14.1), from a stream or from a text.

use super::flags::available;
use super::streams::{Content, split_stream};
use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine};
use crate::program::Space;
use crate::stream::StreamId;
use crate::syntax::{
    Bookmark, DoubleQuotes, NamedVariable, Reader, SyntaxError, WriteOptions, clause_length,
    read_whole,
};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("read", Access::Pure, &Det(read::<1>)).is("iso"),
    Builtin::public("read", Access::Pure, &Det(read::<2>)).is("iso"),
    Builtin::public("read_term", Access::Pure, &Det(read_term::<2>)).is("iso"),
    Builtin::public("read_term", Access::Pure, &Det(read_term::<3>)).is("iso"),
    Builtin::public(
        "read_term_from_atom",
        Access::Pure,
        &Det(read_term_from_atom),
    ),
    Builtin::public("atom_to_term", Access::Pure, &Det(atom_to_term)),
    Builtin::public("term_to_atom", Access::Pure, &Det(term_to_atom)),
    Builtin::public(
        "term_string",
        Access::Pure,
        &Det(|m, [term, string]| term_string(m, [term, string, Cell::NIL])),
    ),
    Builtin::internal("term_and_string", Access::Pure, &Det(term_string)),
];

/// The list that a read option asks for.
#[derive(Clone, Copy)]
enum Report {
    Variables,
    Names,
    Singletons,
}

#[derive(Default)]
struct Options {
    /// Each with the term that is to receive its answer.
    reports: Vec<(Report, Cell)>,
    double_quotes: Option<DoubleQuotes>,
    /// The module whose operators count.
    module: Option<Space>,
    fails_on_error: bool,
}

impl Options {
    fn of(m: &Machine, list: Cell) -> Result<Self> {
        use DoubleQuotes::{Atom, Chars, Codes, String};
        const QUOTES: &[(&str, DoubleQuotes)] = &[
            ("codes", Codes),
            ("chars", Chars),
            ("atom", Atom),
            ("string", String),
        ];
        const ON_ERROR: &[(&str, bool)] = &[("error", false), ("fail", true), ("quiet", true)];
        let mut options = Self::default();
        for option in m.expect_options(list, "read_option")? {
            let mut report = |report| options.reports.push((report, option.value));
            match m.text(option.name) {
                "variables" => report(Report::Variables),
                "variable_names" => report(Report::Names),
                "singletons" => report(Report::Singletons),
                "double_quotes" => {
                    options.double_quotes = Some(available(m, option.choice(m, QUOTES)?))
                }
                "module" => options.module = Some(Space::named(option.atom()?)),
                "syntax_errors" | "syntax_error" => {
                    options.fails_on_error = option.choice(m, ON_ERROR)?
                }
                _ => return Err(option.invalid()),
            }
        }
        Ok(options)
    }

    /// Reads with these options, and unifies `term` with what is read.
    fn read(
        self,
        m: &mut Machine,
        term: Cell,
        read: impl FnOnce(&mut Machine) -> Result<Attempt>,
    ) -> Result<bool> {
        let usual = m.dialect.double_quotes;
        m.dialect.double_quotes = self.double_quotes.unwrap_or(usual);
        let operators = self.module.map(|module| m.operators_of(module));
        let outer = operators.map(|it| std::mem::replace(&mut m.dialect.operators, it));
        let attempt = read(m);
        if let Some(outer) = outer {
            m.dialect.operators = outer;
        }
        m.dialect.double_quotes = usual;
        match attempt? {
            Ok(read) => deliver(m, read, term, &self.reports),
            Err(_) if self.fails_on_error => Ok(false),
            Err(message) => Err(Throw::syntax_error(message)),
        }
    }
}

/// What was read, or else the message of the syntax error.
type Attempt = std::result::Result<Read, String>;

/// A term, and its named variables.
type Read = (Cell, Vec<NamedVariable>);

impl Machine {
    /// The longest text to read. It is less than can be written, because a term outgrows its text.
    pub(super) fn max_input_bytes(&self) -> usize {
        self.max_output_bytes() / 5
    }
}

/// `read(+Stream, ?Term)`.
fn read<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, [term]) = split_stream(arguments);
    let id = m.expect_input(stream, Content::Text)?;
    Options::default().read(m, term, |m| from_stream(m, id))
}

/// `read_term(+Stream, ?Term, +Options)`.
fn read_term<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, [term, options]) = split_stream(arguments);
    let options = Options::of(m, options)?;
    let id = m.expect_input(stream, Content::Text)?;
    options.read(m, term, |m| from_stream(m, id))
}

/// `read_term_from_atom(+Text, ?Term, +Options)`: the full stop is optional.
fn read_term_from_atom(m: &mut Machine, [text, term, options]: [Cell; 3]) -> Result<bool> {
    Options::of(m, options)?.read(m, term, |m| from_text(m, text))
}

/// `atom_to_term(+Text, ?Term, ?Names)`.
fn atom_to_term(m: &mut Machine, [text, term, names]: [Cell; 3]) -> Result<bool> {
    let options = Options {
        reports: vec![(Report::Names, names)],
        ..Options::default()
    };
    options.read(m, term, |m| from_text(m, text))
}

/// `term_to_atom(?Term, ?Atom)`: reads if `Atom` is bound, and otherwise writes.
fn term_to_atom(m: &mut Machine, [term, atom]: [Cell; 2]) -> Result<bool> {
    if !atom.is_variable() {
        return read_term_from_atom(m, [atom, term, Cell::NIL]);
    }
    let text = m.term_text(term, WriteOptions::quoted())?;
    m.unify_long_atom(atom, &text)
}

/// `term_string(?Term, ?String, +Options)`: likewise, with options for whichever it does.
fn term_string(m: &mut Machine, [term, string, options]: [Cell; 3]) -> Result<bool> {
    if !string.is_variable() {
        return read_term_from_atom(m, [string, term, options]);
    }
    let defaults = ["quoted", "numbervars"]
        .map(|name| m.heap.new_compound(m.atoms.intern(name), &[Cell::TRUE]));
    let options = m.heap.new_partial_list(defaults, options);
    let text = m.text_with_options(term, options)?;
    m.unify_string(string, &text)
}

fn from_stream(m: &mut Machine, id: StreamId) -> Result<Attempt> {
    let max_bytes = m.max_input_bytes();
    let (text, start) = m.streams.reading(id).clause_text(&m.dialect, max_bytes)?;
    m.heap.spend(text.len());
    let mut reader = Reader::resume(&text, Bookmark { offset: 0, ..start }).strict();
    match reader.read(&mut m.heap, &mut m.atoms, &m.dialect) {
        Ok(Some(read)) => {
            m.adopt_operators_of(&read);
            Ok(Ok((read.term, read.variables)))
        }
        Ok(None) => {
            // Only layout was left. This moves the stream past its end.
            m.streams.reading(id).get_char()?;
            Ok(Ok((Atom::END_OF_FILE.into(), Vec::new())))
        }
        Err(error) => {
            if clause_length(&text, &m.dialect).is_none() {
                // The search for a full stop has run past the end.
                m.streams.reading(id).get_char()?;
            }
            let file = m
                .streams
                .settings(id)
                .and_then(|settings| settings.file_name.as_deref());
            Ok(Err(format!(
                "{}:{error}; {}",
                file.unwrap_or("user_input"),
                error.help
            )))
        }
    }
}

fn from_text(m: &mut Machine, text: Cell) -> Result<Attempt> {
    let text = match text {
        Cell::NIL => "[]".into(),
        _ => m.expect_text(text)?,
    };
    if m.is_swi() && text.trim().is_empty() {
        return Ok(Ok((Atom::END_OF_FILE.into(), Vec::new())));
    }
    if text.len() > m.max_input_bytes() {
        return Err(Throw::out_of_memory());
    }
    m.heap.spend(text.len());
    match read_whole(&text, &mut m.heap, &mut m.atoms, &m.dialect) {
        Ok(read) => {
            m.adopt_operators_of(&read);
            Ok(Ok((read.term, read.variables)))
        }
        Err(SyntaxError { message, help, .. }) => Ok(Err(format!("{message}; {help}"))),
    }
}

fn deliver(
    m: &mut Machine,
    (found, named): Read,
    term: Cell,
    reports: &[(Report, Cell)],
) -> Result<bool> {
    // Every list is made before any unification can bind the term's variables.
    let mut pairs = vec![(term, found)];
    for &(report, answer) in reports {
        let elements = match report {
            Report::Variables => m.heap.variables(found),
            Report::Names => name_pairs(m, named.iter()),
            Report::Singletons => {
                name_pairs(m, named.iter().filter(|variable| variable.occurrences == 1))
            }
        };
        pairs.push((answer, m.heap.new_list(elements)));
    }
    for (left, right) in pairs {
        if !m.unify(left, right)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `Name = Variable` for each.
fn name_pairs<'a>(
    m: &mut Machine,
    variables: impl Iterator<Item = &'a NamedVariable>,
) -> Vec<Cell> {
    let pairs = variables.map(|variable| {
        let name = m.atom(&variable.name);
        m.heap.new_compound(Atom::EQUAL, &[name, variable.cell])
    });
    pairs.collect()
}
