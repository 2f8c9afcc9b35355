//! What other systems can do with a stream beyond ISO: streams in memory, changing a setting,
//! seeking, putting input back, prompts and keys. `library/settings.pl` has the public names.

use std::io::{self, IsTerminal, SeekFrom};

use super::streams::{Content, apply_setting};
use crate::error::{Result, Throw};
use crate::machine::Access::{Outside, Pure};
use crate::machine::{Builtin, Det, Machine};
use crate::stream::{Sink, StreamId, terminal};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("named_stream", Pure, &Det(named_stream)),
    Builtin::internal("open_text", Pure, &Det(open_text)),
    Builtin::internal("open_sink", Pure, &Det(open_sink)),
    Builtin::internal("change_stream", Pure, &Det(change_stream)),
    Builtin::internal("stream_counts", Pure, &Det(stream_counts)),
    Builtin::internal("seek_stream", Pure, &Det(seek_stream)),
    Builtin::internal("peek_text", Pure, &Det(peek_text)),
    Builtin::internal("put_back_code", Pure, &Det(put_back_code)),
    Builtin::internal("put_back_byte", Pure, &Det(put_back_byte)),
    Builtin::internal("current_prompt", Pure, &Det(current_prompt)),
    Builtin::internal("set_prompt", Pure, &Det(set_prompt)),
    Builtin::internal("read_key", Pure, &Det(read_key)),
    Builtin::internal("is_terminal", Pure, &Det(is_terminal)),
    Builtin::internal("input_is_ready", Outside, &Det(input_is_ready)),
];

/// `named_stream(+StreamOrAlias, -Stream)`.
fn named_stream(m: &mut Machine, [name, stream]: [Cell; 2]) -> Result<bool> {
    let term = m.stream_term(m.expect_stream(name)?);
    m.unify(stream, term)
}

/// `open_text(+Text, -Stream)`.
fn open_text(m: &mut Machine, [text, stream]: [Cell; 2]) -> Result<bool> {
    let text = m.expect_text(text)?;
    expect_unbound(stream)?;
    m.reserve(text.len())?;
    let id = m.streams.open_text(text);
    let term = m.stream_term(id);
    m.unify(stream, term)
}

/// `open_sink(+Kind, -Stream)`: `memory` keeps the output, and `null` does not.
fn open_sink(m: &mut Machine, [kind, stream]: [Cell; 2]) -> Result<bool> {
    expect_unbound(stream)?;
    m.reserve(0)?;
    let id = match m.text(m.expect_atom(kind)?) {
        "null" => m.streams.open_sink(Sink::host(io::sink())),
        _ => m.streams.open_capture(),
    };
    let term = m.stream_term(id);
    m.unify(stream, term)
}

fn expect_unbound(term: Cell) -> Result<()> {
    (term.is_variable().then_some(())).ok_or_else(|| Throw::uninstantiation_error(term))
}

/// `change_stream(+Stream, +Settings)`. An alias is taken from the stream that had it.
fn change_stream(m: &mut Machine, [stream, list]: [Cell; 2]) -> Result<bool> {
    let id = m.expect_stream(stream)?;
    let is_captured = m.streams.output(id).is_some_and(|it| it.is_captured());
    for option in m.expect_options(list, "stream_property")? {
        let refusal = || Throw::permission_error("modify", "stream_property", option.whole);
        if m.text(option.name) == "alias" {
            let alias = m.text(option.atom()?).to_owned();
            m.reserve(alias.len())?;
            if !m.streams.move_alias(alias, id) {
                return Err(refusal());
            }
            continue;
        }
        let before = m.streams.settings(id).cloned().unwrap_or_default();
        let mut settings = before.clone();
        apply_setting(m, &option, &mut settings)?;
        // What is captured becomes an atom or a string, so it must stay text in UTF-8.
        if is_captured && (settings.is_binary || settings.encoding != before.encoding) {
            return Err(refusal());
        }
        m.streams.change_settings(id, settings);
    }
    Ok(true)
}

/// `stream_counts(+Stream, -counts(Bytes, Characters, Line, Column))`.
fn stream_counts(m: &mut Machine, [stream, counts]: [Cell; 2]) -> Result<bool> {
    let id = m.expect_stream(stream)?;
    let at = m.streams.position(id);
    let [line, column] = [at.position.line, at.position.column].map(|count| count as usize);
    let found = [at.offset, m.streams.characters(id), line, column].map(Cell::count);
    let found = m.heap.new_compound(m.atoms.intern("counts"), &found);
    m.unify(counts, found)
}

/// `seek_stream(+Stream, +Offset, +Origin, -Position)`.
fn seek_stream(m: &mut Machine, [stream, offset, origin, position]: [Cell; 4]) -> Result<bool> {
    let (id, distance) = (m.expect_stream(stream)?, m.expect_integer(offset)?);
    let outside = || Throw::domain_error("position", offset);
    let from = |start: usize| (start as u64).checked_add_signed(distance);
    let target = match m.text(m.expect_atom(origin)?) {
        "bof" => SeekFrom::Start(from(0).ok_or_else(outside)?),
        "current" => SeekFrom::Start(from(m.streams.position(id).offset).ok_or_else(outside)?),
        "eof" => SeekFrom::End(distance),
        _ => return Err(Throw::domain_error("seek_method", origin)),
    };
    match m.streams.seek(id, target) {
        Ok(reached) => m.unify_count(position, reached),
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => Err(outside()),
        Err(_) => Err(Throw::permission_error("reposition", "stream", stream)),
    }
}

/// `peek_text(+Stream, +Length, -String)`.
fn peek_text(m: &mut Machine, [stream, length, string]: [Cell; 3]) -> Result<bool> {
    let (id, length) = (
        m.expect_input(Some(stream), Content::Text)?,
        m.expect_natural(length)?,
    );
    let max_bytes = m.max_input_bytes();
    let text = m.streams.reading(id).peek_text(length, max_bytes)?;
    m.unify_string(string, &text)
}

/// `put_back_code(+Stream, +Code)`.
fn put_back_code(m: &mut Machine, [stream, code]: [Cell; 2]) -> Result<bool> {
    let (id, character) = (
        m.expect_input(Some(stream), Content::Text)?,
        m.expect_code(code)?,
    );
    m.streams.reading(id).put_back_char(character)?;
    Ok(true)
}

/// `put_back_byte(+Stream, +Byte)`.
fn put_back_byte(m: &mut Machine, [stream, byte]: [Cell; 2]) -> Result<bool> {
    let id = m.expect_input(Some(stream), Content::Binary)?;
    let value = byte.as_small().and_then(|value| u8::try_from(value).ok());
    let byte = value.ok_or_else(|| m.wrong_type("byte", byte))?;
    m.streams.reading(id).put_back(&[byte])?;
    Ok(true)
}

fn current_prompt(m: &mut Machine, [prompt]: [Cell; 1]) -> Result<bool> {
    let text = m.streams.prompt().every_line.clone();
    m.unify_atom(prompt, &text)
}

/// `set_prompt(+When, +Text)`: `When` is `every_line` or `next_line`.
fn set_prompt(m: &mut Machine, [when, text]: [Cell; 2]) -> Result<bool> {
    let text = m.expect_text(text)?;
    match m.text(m.expect_atom(when)?) {
        "next_line" => m.streams.prompt().next_line = Some(text),
        _ => m.streams.prompt().every_line = text,
    }
    Ok(true)
}

/// `read_key(+Stream, -Code)`: fails unless the stream is a terminal. The sandbox has none.
fn read_key(m: &mut Machine, [stream, code]: [Cell; 2]) -> Result<bool> {
    let id = m.expect_input(Some(stream), Content::Text)?;
    let is_keyboard = id == StreamId::INPUT && !m.policy.sandbox;
    let Some(_mode) = is_keyboard.then(terminal::KeyMode::enter).flatten() else {
        return Ok(false);
    };
    // Other systems see the carriage return that Enter sends, which the terminal has translated.
    let key = match m.streams.reading(id).get_key()? {
        Some('\n') => '\r' as i64,
        key => key.map_or(-1, |key| key as i64),
    };
    let key = m.heap.new_integer(key);
    m.unify(code, key)
}

fn is_terminal(m: &mut Machine, [stream]: [Cell; 1]) -> Result<bool> {
    let id = m.expect_stream(stream)?;
    if id == StreamId::INPUT {
        let may_wait = m.streams.input(id).is_some_and(|input| input.may_wait());
        return Ok(may_wait && !m.policy.sandbox && io::stdin().is_terminal());
    }
    let output = m.streams.output(id);
    Ok(output.is_some_and(|it| it.is_standard_output()) && io::stdout().is_terminal())
}

fn input_is_ready(m: &mut Machine, [stream]: [Cell; 1]) -> Result<bool> {
    let id = m.expect_stream(stream)?;
    let input = m.streams.input(id);
    let input = input.ok_or_else(|| Throw::permission_error("input", "stream", stream))?;
    if id != StreamId::INPUT || !input.may_wait() {
        return Ok(true);
    }
    m.streams.flush_output(StreamId::OUTPUT)?;
    Ok(terminal::is_ready())
}
