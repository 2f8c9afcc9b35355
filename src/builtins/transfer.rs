//! Input and output of characters, codes, bytes and lines (ISO 8.12 and 8.13).
//!
//! Each builtin comes with and without a stream: `N` is its arity. Arguments are checked before
//! anything is read, so an error consumes no input.

use super::streams::{Content, split_stream};
use super::text::Unit;
use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::{Access, Builtin, Det, Machine};
use crate::term::{Cell, Number};

/// Whether a builtin consumes what it reads.
const GET: bool = true;
const PEEK: bool = false;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("get_char", Access::Pure, &Det(input_char::<GET, 1>)).is("iso"),
    Builtin::public("get_char", Access::Pure, &Det(input_char::<GET, 2>)).is("iso"),
    Builtin::public("peek_char", Access::Pure, &Det(input_char::<PEEK, 1>)).is("iso"),
    Builtin::public("peek_char", Access::Pure, &Det(input_char::<PEEK, 2>)).is("iso"),
    Builtin::public("get_code", Access::Pure, &Det(input_code::<GET, 1>)).is("iso"),
    Builtin::public("get_code", Access::Pure, &Det(input_code::<GET, 2>)).is("iso"),
    Builtin::public("peek_code", Access::Pure, &Det(input_code::<PEEK, 1>)).is("iso"),
    Builtin::public("peek_code", Access::Pure, &Det(input_code::<PEEK, 2>)).is("iso"),
    Builtin::public("get_byte", Access::Pure, &Det(input_byte::<GET, 1>)).is("iso"),
    Builtin::public("get_byte", Access::Pure, &Det(input_byte::<GET, 2>)).is("iso"),
    Builtin::public("peek_byte", Access::Pure, &Det(input_byte::<PEEK, 1>)).is("iso"),
    Builtin::public("peek_byte", Access::Pure, &Det(input_byte::<PEEK, 2>)).is("iso"),
    Builtin::public("put_char", Access::Pure, &Det(put_char::<1>)).is("iso"),
    Builtin::public("put_char", Access::Pure, &Det(put_char::<2>)).is("iso"),
    Builtin::public("put_code", Access::Pure, &Det(put_code::<1>)).is("iso"),
    Builtin::public("put_code", Access::Pure, &Det(put_code::<2>)).is("iso"),
    Builtin::public("put_byte", Access::Pure, &Det(put_byte::<1>)).is("iso"),
    Builtin::public("put_byte", Access::Pure, &Det(put_byte::<2>)).is("iso"),
    Builtin::public("nl", Access::Pure, &Det(nl::<0>)).is("iso, output"),
    Builtin::public("nl", Access::Pure, &Det(nl::<1>)).is("iso"),
    Builtin::public("tab", Access::Pure, &Det(tab::<1>)).is("output"),
    Builtin::public("tab", Access::Pure, &Det(tab::<2>)),
    Builtin::public("read_line_to_codes", Access::Pure, &Det(read_line_to_codes)),
    Builtin::public(
        "read_line_to_string",
        Access::Pure,
        &Det(read_line_to_string),
    ),
];

const END_CODE: Cell = Cell::small(-1).unwrap();

fn next_char(m: &mut Machine, stream: Option<Cell>, consumes: bool) -> Result<Option<char>> {
    let id = m.expect_input(stream, Content::Text)?;
    let mut reading = m.streams.reading(id);
    if consumes {
        reading.get_char()
    } else {
        reading.peek_char()
    }
}

/// `get_char(+Stream, ?Char)` and `peek_char/2`. ISO 8.12.1 and 8.12.2.
fn input_char<const CONSUMES: bool, const N: usize>(
    m: &mut Machine,
    arguments: [Cell; N],
) -> Result<bool> {
    let (stream, [found]) = split_stream(arguments);
    let is_in_character = |atom| atom == Atom::END_OF_FILE || m.atoms.length(atom) == 1;
    if !found.is_variable() && !found.as_atom().is_some_and(is_in_character) {
        return Err(Throw::type_error("in_character", found));
    }
    match next_char(m, stream, CONSUMES)? {
        Some(character) => m.unify_atom(found, character.encode_utf8(&mut [0; 4])),
        None => m.unify(found, Atom::END_OF_FILE.into()),
    }
}

/// `get_code(+Stream, ?Code)` and `peek_code/2`. ISO 8.12.1 and 8.12.2.
fn input_code<const CONSUMES: bool, const N: usize>(
    m: &mut Machine,
    arguments: [Cell; N],
) -> Result<bool> {
    let (stream, [found]) = split_stream(arguments);
    if !found.is_variable() && found != END_CODE {
        m.expect_integer(found)?;
        m.expect_code(found)
            .map_err(|_| Throw::representation_error("in_character_code"))?;
    }
    let character = next_char(m, stream, CONSUMES)?;
    m.unify(
        found,
        character.map_or(END_CODE, |code| Cell::count(code as usize)),
    )
}

/// `get_byte(+Stream, ?Byte)` and `peek_byte/2`. ISO 8.13.1 and 8.13.2.
fn input_byte<const CONSUMES: bool, const N: usize>(
    m: &mut Machine,
    arguments: [Cell; N],
) -> Result<bool> {
    let (stream, [found]) = split_stream(arguments);
    if !found.is_variable() && !matches!(found.as_small(), Some(-1..=255)) {
        return Err(Throw::type_error("in_byte", found));
    }
    let id = m.expect_input(stream, Content::Binary)?;
    let mut reading = m.streams.reading(id);
    let byte = if CONSUMES {
        reading.get_byte()
    } else {
        reading.peek_byte()
    }?;
    m.unify(
        found,
        byte.map_or(END_CODE, |byte| Cell::count(byte.into())),
    )
}

/// `put_char(+Stream, +Char)`. ISO 8.12.3.
fn put_char<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, [character]) = split_stream(arguments);
    let character = match m.expect_character(character) {
        Err(_) if m.is_swi() && m.heap.is_integer(character) => m.expect_code(character)?,
        Err(fault) if m.is_swi() && m.heap.is_string(character) => {
            m.expect_text(character)?.parse().map_err(|_| fault)?
        }
        found => found?,
    };
    put_character(m, stream, character)
}

/// `put_code(+Stream, +Code)`. ISO 8.12.3.
fn put_code<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, [code]) = split_stream(arguments);
    put_character(m, stream, m.expect_code(code)?)
}

/// `nl(+Stream)`. ISO 8.12.3.
fn nl<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, []) = split_stream(arguments);
    put_character(m, stream, '\n')
}

fn put_character(m: &mut Machine, stream: Option<Cell>, character: char) -> Result<bool> {
    let id = m.expect_output(stream, Content::Text)?;
    m.put(id, character.encode_utf8(&mut [0; 4]))
}

/// `put_byte(+Stream, +Byte)`. ISO 8.13.3.
fn put_byte<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, [byte]) = split_stream(arguments);
    let value = byte.as_small().and_then(|value| u8::try_from(value).ok());
    let byte = value.ok_or_else(|| m.wrong_type("byte", byte))?;
    let id = m.expect_output(stream, Content::Binary)?;
    m.put(id, [byte])
}

/// `tab(+Stream, +Count)`: writes spaces. `Count` is evaluated.
fn tab<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, [count]) = split_stream(arguments);
    let count = match m.value_of(count)? {
        Number::Integer(count) => count.try_into().unwrap_or(0),
        Number::Big(_) => return Err(Throw::out_of_memory()),
        float => return Err(Throw::type_error("integer", float)),
    };
    let id = m.expect_output(stream, Content::Text)?;
    m.reserve(count)?;
    m.put(id, " ".repeat(count))
}

/// `read_line_to_codes(+Stream, ?Codes)`: -1 at the end, or in SWI-Prolog's dialect `end_of_file`.
fn read_line_to_codes(m: &mut Machine, [stream, line]: [Cell; 2]) -> Result<bool> {
    match read_line(m, stream)? {
        Some(text) => Unit::Code.unify(m, line, &text),
        None if m.is_swi() => m.unify(line, Atom::END_OF_FILE.into()),
        None => m.unify(line, END_CODE),
    }
}

/// `read_line_to_string(+Stream, ?String)`: `end_of_file` at the end.
fn read_line_to_string(m: &mut Machine, [stream, line]: [Cell; 2]) -> Result<bool> {
    match read_line(m, stream)? {
        Some(text) => m.unify_string(line, &text),
        None => m.unify(line, Atom::END_OF_FILE.into()),
    }
}

fn read_line(m: &mut Machine, stream: Cell) -> Result<Option<String>> {
    let id = m.expect_input(Some(stream), Content::Text)?;
    let max_bytes = m.max_input_bytes();
    m.streams.reading(id).line(max_bytes)
}
