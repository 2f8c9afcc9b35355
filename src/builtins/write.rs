//! Writing terms (ISO 8.14.2).
//!
//! A term becomes text before any of it is sent, so an error leaves no half-written term behind.

use super::options::Setting;
use super::streams::{Content, split_stream};
use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine, Next, Transfer};
use crate::program::Space;
use crate::syntax::{Dialect, MAX_PRIORITY, WriteOptions, Writer};
use crate::term::{Cell, ListEnd};

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("write", Access::Pure, &Det(write::<1>)).is("iso, output"),
    Builtin::public("write", Access::Pure, &Det(write::<2>)).is("iso"),
    Builtin::public("writeln", Access::Pure, &Det(writeln::<1>)).is("output"),
    Builtin::public("writeln", Access::Pure, &Det(writeln::<2>)),
    Builtin::public("writeq", Access::Pure, &Det(writeq::<1>)).is("iso, output"),
    Builtin::public("writeq", Access::Pure, &Det(writeq::<2>)).is("iso"),
    Builtin::public("print", Access::Pure, &Transfer(print::<1>)).is("output"),
    Builtin::public("print", Access::Pure, &Transfer(print::<2>)),
    Builtin::public("write_canonical", Access::Pure, &Det(write_canonical::<1>)).is("iso"),
    Builtin::public("write_canonical", Access::Pure, &Det(write_canonical::<2>)).is("iso"),
    Builtin::public("write_term", Access::Pure, &Transfer(write_term::<2>)).is("iso"),
    Builtin::public("write_term", Access::Pure, &Transfer(write_term::<3>)).is("iso"),
    Builtin::public("portray_clause", Access::Pure, &Det(portray_clause::<1>)),
    Builtin::public("portray_clause", Access::Pure, &Det(portray_clause::<2>)),
    Builtin::internal(
        "portray_named_clause",
        Access::Pure,
        &Det(portray_named_clause),
    ),
];

/// A text of this length can be written however full the memory is, so that a program can report
/// running out.
const SHORT_TEXT: usize = 16 * 1024;

impl Machine {
    /// The term as text, unless that would pass the memory limit.
    pub(super) fn term_text(&self, term: Cell, options: WriteOptions) -> Result<String> {
        self.text_in_dialect(term, options, &self.dialect)
    }

    /// As `write_term/2` writes it, with a list of options.
    pub(super) fn text_with_options(&self, term: Cell, list: Cell) -> Result<String> {
        let options = self.expect_write_options(list)?;
        let settings = self.expect_options(list, "write_option")?;
        let Some(module) = settings.iter().rfind(|it| self.text(it.name) == "module") else {
            return self.term_text(term, options);
        };
        let mut dialect = self.dialect.clone();
        dialect.operators = self.operators_of(Space::named(module.atom()?));
        self.text_in_dialect(term, options, &dialect)
    }

    fn text_in_dialect(
        &self,
        term: Cell,
        mut options: WriteOptions,
        dialect: &Dialect,
    ) -> Result<String> {
        options.max_bytes = self.max_output_bytes();
        Writer::new(&self.heap, &self.atoms, dialect)
            .polling(&|| self.poll())
            .text(term, &options)
    }

    /// The longest text that can be built, leaving room for it to grow and to be copied.
    pub(super) fn max_output_bytes(&self) -> usize {
        (self.memory_left() / 3).max(SHORT_TEXT)
    }

    /// Whether `print/1` has a `portray/1` to offer terms to. It does so only in SWI-Prolog's dialect.
    pub(super) fn prints_with_portray(&self) -> bool {
        self.is_swi() && (self.user_predicate(Functor::known("portray", 1))).is_some()
    }

    /// Whether any of the write options is one that `library/portray.pl` carries out.
    pub(super) fn has_hook_option(&self, list: Cell) -> Result<bool> {
        const NAMES: [&str; 6] = [
            "portray",
            "portrayed",
            "portray_goal",
            "namevars",
            "fullstop",
            "nl",
        ];
        let options = self.expect_options(list, "write_option")?;
        Ok((options.iter()).any(|option| NAMES.contains(&self.text(option.name))))
    }

    pub(super) fn expect_write_options(&self, list: Cell) -> Result<WriteOptions> {
        let mut options = WriteOptions::default();
        for option in self.expect_options(list, "write_option")? {
            match self.text(option.name) {
                "quoted" => options.quoted = option.boolean(self)?,
                "ignore_ops" => options.ignore_ops = option.boolean(self)?,
                "numbervars" => options.numbervars = option.boolean(self)?,
                "spacing" => {
                    options.spacing =
                        option.choice(self, &[("standard", false), ("next_argument", true)])?
                }
                "space_args" => options.spacing = option.boolean(self)?,
                // A term that is cyclic is refused either way.
                "cycles" => drop(option.boolean(self)?),
                "attributes" => option.choice(self, &[("ignore", ())])?,
                "module" => drop(option.atom()?),
                "max_depth" => {
                    options.max_depth = Some(option.natural()?)
                        .filter(|&depth| depth > 0)
                        .unwrap_or(usize::MAX)
                }
                "priority" => {
                    let priority = u16::try_from(option.natural()?)
                        .ok()
                        .filter(|&it| it <= MAX_PRIORITY);
                    options.priority = priority.ok_or_else(|| option.invalid())?;
                }
                "variable_names" => name_variables(self, &option, &mut options)?,
                _ => return Err(option.invalid()),
            }
        }
        Ok(options)
    }
}

/// The option `variable_names([Name = Variable, ...])`. A variable takes the first of its names.
fn name_variables(m: &Machine, option: &Setting, options: &mut WriteOptions) -> Result<()> {
    let (pairs, end) = m.heap.list_elements(option.value);
    options.variable_names.clear();
    for pair in pairs {
        let parts = m
            .heap
            .unpack(pair, Atom::EQUAL)
            .ok_or_else(|| option.fault_in(pair))?;
        let [name, variable] = parts.map(|part| m.heap.deref(part));
        let name = name.as_atom().ok_or_else(|| option.fault_in(name))?;
        options
            .variable_names
            .entry(variable)
            .or_insert_with(|| m.text(name).into());
    }
    match end {
        ListEnd::Nil => Ok(()),
        ListEnd::Variable(_) => Err(Throw::instantiation_error()),
        ListEnd::Other => Err(option.invalid()),
    }
}

/// `write(+Stream, @Term)`.
fn write<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    send(m, split_stream(arguments), WriteOptions::plain(), "")
}

/// `writeln(+Stream, @Term)`.
fn writeln<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    send(m, split_stream(arguments), WriteOptions::plain(), "\n")
}

/// `writeq(+Stream, @Term)`.
fn writeq<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    send(m, split_stream(arguments), WriteOptions::quoted(), "")
}

/// `print(+Stream, @Term)`.
fn print<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<Next> {
    if !m.prints_with_portray() {
        return writeq(m, arguments).map(Next::from);
    }
    let (stream, [term]) = split_stream(arguments);
    let stream = output_term(m, stream)?;
    Ok(m.hand_over("print_with_hooks", &[stream, term]))
}

fn output_term(m: &mut Machine, stream: Option<Cell>) -> Result<Cell> {
    let id = m.expect_output(stream, Content::Text)?;
    Ok(m.stream_term(id))
}

/// `write_canonical(+Stream, @Term)`.
fn write_canonical<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    send(m, split_stream(arguments), WriteOptions::canonical(), "")
}

/// `write_term(+Stream, @Term, +Options)`.
fn write_term<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<Next> {
    let (stream, [term, options]) = split_stream(arguments);
    if m.has_hook_option(options)? {
        let stream = output_term(m, stream)?;
        return Ok(m.hand_over("write_with_hooks", &[stream, term, options]));
    }
    let text = m.text_with_options(term, options)?;
    let id = m.expect_output(stream, Content::Text)?;
    m.put(id, text).map(Next::from)
}

fn send(
    m: &mut Machine,
    (stream, [term]): (Option<Cell>, [Cell; 1]),
    options: WriteOptions,
    ending: &str,
) -> Result<bool> {
    let id = m.expect_output(stream, Content::Text)?;
    let text = m.term_text(term, options)?;
    m.put(id, text + ending)
}

/// `portray_clause(+Stream, @Clause)`: lays the clause out as a program has it.
fn portray_clause<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, [clause]) = split_stream(arguments);
    send_clause(m, stream, clause, WriteOptions::default())
}

/// `portray_named_clause(+Stream, @Clause, +Options)`: only `variable_names/1` counts.
fn portray_named_clause(m: &mut Machine, [stream, clause, options]: [Cell; 3]) -> Result<bool> {
    send_clause(m, Some(stream), clause, m.expect_write_options(options)?)
}

fn send_clause(
    m: &mut Machine,
    stream: Option<Cell>,
    clause: Cell,
    options: WriteOptions,
) -> Result<bool> {
    let id = m.expect_output(stream, Content::Text)?;
    let text = Writer::new(&m.heap, &m.atoms, &m.dialect)
        .polling(&|| m.poll())
        .clause(clause, options.variable_names, m.max_output_bytes())?;
    m.put(id, text)
}
