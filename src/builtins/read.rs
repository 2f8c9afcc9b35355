//! Reading terms (ISO 8.14.1), from a stream or from a text.

use super::streams::{Content, split_stream};
use super::text::Unit;
use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine};
use crate::stream::StreamId;
use crate::syntax::{
    Bookmark, NamedVariable, Reader, SyntaxError, WriteOptions, clause_length, read_whole,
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
    Builtin::public("term_string", Access::Pure, &Det(term_string)),
];

/// The list that a read option asks for.
#[derive(Clone, Copy)]
enum Report {
    Variables,
    Names,
    Singletons,
}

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
    let (found, _) = from_stream(m, id)?;
    m.unify(term, found)
}

/// `read_term(+Stream, ?Term, +Options)`.
fn read_term<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, [term, options]) = split_stream(arguments);
    let reports = reports(m, options)?;
    let id = m.expect_input(stream, Content::Text)?;
    let read = from_stream(m, id)?;
    deliver(m, read, term, &reports)
}

/// `read_term_from_atom(+Text, ?Term, +Options)`: the full stop is optional.
fn read_term_from_atom(m: &mut Machine, [text, term, options]: [Cell; 3]) -> Result<bool> {
    let reports = reports(m, options)?;
    let read = from_text(m, text)?;
    deliver(m, read, term, &reports)
}

/// `atom_to_term(+Text, ?Term, ?Names)`.
fn atom_to_term(m: &mut Machine, [text, term, names]: [Cell; 3]) -> Result<bool> {
    let read = from_text(m, text)?;
    deliver(m, read, term, &[(Report::Names, names)])
}

/// `term_to_atom(?Term, ?Atom)`: reads if `Atom` is bound, and otherwise writes.
fn term_to_atom(m: &mut Machine, [term, atom]: [Cell; 2]) -> Result<bool> {
    if !atom.is_variable() {
        return read_term_from_atom(m, [atom, term, Cell::NIL]);
    }
    let text = m.term_text(term, WriteOptions::quoted())?;
    m.unify_long_atom(atom, &text)
}

/// `term_string(?Term, ?Codes)`: likewise.
fn term_string(m: &mut Machine, [term, codes]: [Cell; 2]) -> Result<bool> {
    if !codes.is_variable() {
        return read_term_from_atom(m, [codes, term, Cell::NIL]);
    }
    let text = m.term_text(term, WriteOptions::quoted())?;
    Unit::Code.unify(m, codes, &text)
}

fn from_stream(m: &mut Machine, id: StreamId) -> Result<Read> {
    let max_bytes = m.max_input_bytes();
    let (text, start) = m.streams.reading(id).clause_text(&m.dialect, max_bytes)?;
    m.heap.spend(text.len());
    let mut reader = Reader::resume(&text, Bookmark { offset: 0, ..start });
    match reader.read(&mut m.heap, &mut m.atoms, &m.dialect) {
        Ok(Some(read)) => Ok((read.term, read.variables)),
        Ok(None) => {
            // Only layout was left. This moves the stream past its end.
            m.streams.reading(id).get_char()?;
            Ok((Atom::END_OF_FILE.into(), Vec::new()))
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
            Err(Throw::syntax_error(format!(
                "{}:{error}; {}",
                file.unwrap_or("user_input"),
                error.help
            )))
        }
    }
}

fn from_text(m: &mut Machine, text: Cell) -> Result<Read> {
    let text = m.expect_text(text)?;
    if text.len() > m.max_input_bytes() {
        return Err(Throw::out_of_memory());
    }
    m.heap.spend(text.len());
    match read_whole(&text, &mut m.heap, &mut m.atoms, &m.dialect) {
        Ok(read) => Ok((read.term, read.variables)),
        Err(SyntaxError { message, help, .. }) => {
            Err(Throw::syntax_error(format!("{message}; {help}")))
        }
    }
}

/// Each option, with the term that is to receive its answer.
fn reports(m: &Machine, options: Cell) -> Result<Vec<(Report, Cell)>> {
    let options = m.expect_options(options, "read_option")?;
    let reports = options.iter().map(|option| match m.text(option.name) {
        "variables" => Ok((Report::Variables, option.value)),
        "variable_names" => Ok((Report::Names, option.value)),
        "singletons" => Ok((Report::Singletons, option.value)),
        _ => Err(option.invalid()),
    });
    reports.collect()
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
