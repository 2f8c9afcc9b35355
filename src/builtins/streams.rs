//! Opening, choosing and inspecting streams (ISO 8.11), and how any builtin names a stream.
//!
//! A stream's term is `'$stream'(Number)`.

use std::io;

use super::options::{self, Setting};
use crate::atom::{Atom, Functor};
use crate::error::{Result, Stop, Throw};
use crate::machine::{Access, Builtin, Det, Machine};
use crate::stream::{Buffering, Encoding, EndOfStream, EofAction, Mode, Settings, StreamId};
use crate::syntax::{Bookmark, Position};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("open", Access::Outside, &Det(open_plainly)).is("iso"),
    Builtin::public("open", Access::Outside, &Det(open)).is("iso"),
    Builtin::public("close", Access::Pure, &Det(close_plainly)).is("iso"),
    Builtin::public("close", Access::Pure, &Det(close)).is("iso"),
    Builtin::public("current_input", Access::Pure, &Det(current_input)).is("iso"),
    Builtin::public("current_output", Access::Pure, &Det(current_output)).is("iso"),
    Builtin::public("set_input", Access::Pure, &Det(set_input)).is("iso"),
    Builtin::public("set_output", Access::Pure, &Det(set_output)).is("iso"),
    Builtin::public("flush_output", Access::Pure, &Det(flush_output::<0>)).is("iso"),
    Builtin::public("flush_output", Access::Pure, &Det(flush_output::<1>)).is("iso"),
    Builtin::public(
        "at_end_of_stream",
        Access::Pure,
        &Det(at_end_of_stream::<0>),
    )
    .is("iso"),
    Builtin::public(
        "at_end_of_stream",
        Access::Pure,
        &Det(at_end_of_stream::<1>),
    )
    .is("iso"),
    Builtin::public(
        "set_stream_position",
        Access::Pure,
        &Det(set_stream_position),
    )
    .is("iso"),
    Builtin::public("exists_file", Access::Outside, &Det(exists_file)),
    Builtin::internal("stream_properties", Access::Pure, &Det(stream_properties)),
];

const STREAM: Atom = Atom::known("$stream");
const POSITION: Atom = Atom::known("$stream_position");

const MODES: &[(&str, Mode)] = &[
    ("read", Mode::Read),
    ("write", Mode::Write),
    ("append", Mode::Append),
];
const EOF_ACTIONS: &[(&str, EofAction)] = &[
    ("error", EofAction::Error),
    ("eof_code", EofAction::EofCode),
    ("reset", EofAction::Reset),
];
const IS_BINARY: &[(&str, bool)] = &[("text", false), ("binary", true)];
/// The first name of each is the one that `stream_property/2` gives.
const ENCODINGS: &[(&str, Encoding)] = &[
    ("utf8", Encoding::Utf8),
    ("text", Encoding::Utf8),
    ("default", Encoding::Utf8),
    ("iso_latin_1", Encoding::Latin1),
    ("octet", Encoding::Latin1),
    ("ascii", Encoding::Ascii),
    ("utf16le", Encoding::Utf16Little),
    ("unicode_le", Encoding::Utf16Little),
    ("utf16be", Encoding::Utf16Big),
    ("unicode_be", Encoding::Utf16Big),
];
const BUFFERINGS: &[(&str, Buffering)] = &[
    ("full", Buffering::Full),
    ("block", Buffering::Full),
    ("line", Buffering::Line),
    ("false", Buffering::None),
    ("none", Buffering::None),
];
const ENDS: &[(&str, EndOfStream)] = &[
    ("not", EndOfStream::Not),
    ("at", EndOfStream::At),
    ("past", EndOfStream::Past),
];

#[rustfmt::skip]
const PROPERTIES: &[(&str, usize)] = &[
    ("input", 0), ("output", 0), ("file_name", 1), ("mode", 1), ("alias", 1), ("position", 1),
    ("end_of_stream", 1), ("eof_action", 1), ("reposition", 1), ("type", 1), ("encoding", 1),
];

/// What a builtin reads or writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Text,
    Binary,
}

/// Splits the arguments of a builtin that comes with and without a stream as its first.
pub(super) fn split_stream<const ALL: usize, const REST: usize>(
    arguments: [Cell; ALL],
) -> (Option<Cell>, [Cell; REST]) {
    let stream = (ALL > REST).then(|| arguments[0]);
    (
        stream,
        std::array::from_fn(|index| arguments[ALL - REST + index]),
    )
}

/// In these methods, `None` for a stream means the current one.
impl Machine {
    pub(super) fn stream_term(&mut self, id: StreamId) -> Cell {
        self.heap.new_compound(STREAM, &[Cell::count(id.0)])
    }

    /// The open stream that a stream term or an alias names.
    pub(super) fn expect_stream(&self, term: Cell) -> Result<StreamId> {
        let id = match (self.heap.atom(term), self.stream_id(term)) {
            (Some(alias), _) => {
                (self.streams.with_alias(self.text(alias))).or(match self.text(alias) {
                    "current_input" => Some(self.streams.current_input),
                    "current_output" => Some(self.streams.current_output),
                    _ => None,
                })
            }
            (_, Some(id)) => self.streams.settings(id).map(|_| id),
            _ if self.heap.is_variable(term) => return Err(Throw::instantiation_error()),
            _ => return Err(Throw::domain_error("stream_or_alias", term)),
        };
        id.ok_or_else(|| Throw::existence_error("stream", term))
    }

    /// A stream from which `content` can be read now.
    pub(super) fn expect_input(
        &mut self,
        stream: Option<Cell>,
        content: Content,
    ) -> Result<StreamId> {
        let id = stream.map_or(Ok(self.streams.current_input), |it| self.expect_stream(it))?;
        let obstacle = match self.streams.input(id).filter(|input| !input.is_refused()) {
            None => Some("stream"),
            Some(input) => {
                let is_spent = input.is_past() && input.settings.eof_action == EofAction::Error;
                wrong_content(&input.settings, content).or(is_spent.then_some("past_end_of_stream"))
            }
        };
        obstacle.map_or(Ok(id), |kind| Err(self.refusal("input", kind, stream, id)))
    }

    /// A stream to which `content` can be written.
    pub(super) fn expect_output(
        &mut self,
        stream: Option<Cell>,
        content: Content,
    ) -> Result<StreamId> {
        let id = stream.map_or(Ok(self.streams.current_output), |it| self.expect_stream(it))?;
        let obstacle = match self
            .streams
            .output(id)
            .filter(|output| !output.is_refused())
        {
            None => Some("stream"),
            Some(output) => wrong_content(&output.settings, content),
        };
        obstacle.map_or(Ok(id), |kind| Err(self.refusal("output", kind, stream, id)))
    }

    /// Writes to a stream that [`Self::expect_output`] gave, and succeeds.
    pub(super) fn put(&mut self, id: StreamId, bytes: impl AsRef<[u8]>) -> Result<bool> {
        let bytes = bytes.as_ref();
        if self
            .streams
            .output(id)
            .is_some_and(|output| output.is_captured())
        {
            self.reserve(bytes.len())?;
        }
        self.streams.write(id, bytes)?;
        Ok(true)
    }

    #[cold]
    fn refusal(
        &mut self,
        action: &'static str,
        kind: &'static str,
        stream: Option<Cell>,
        id: StreamId,
    ) -> Throw {
        Throw::permission_error(action, kind, stream.unwrap_or_else(|| self.stream_term(id)))
    }

    /// The number in a stream term, whether or not that stream is open.
    fn stream_id(&self, term: Cell) -> Option<StreamId> {
        let [number] = self.heap.unpack(term, STREAM)?;
        Some(StreamId(
            self.heap.deref(number).as_small()?.try_into().ok()?,
        ))
    }

    /// An unbound variable, or else the term of an open stream: an alias will not do.
    fn expect_var_or_stream(&self, term: Cell) -> Result<Option<StreamId>> {
        match self
            .stream_id(term)
            .filter(|&id| self.streams.settings(id).is_some())
        {
            None if !term.is_variable() => Err(Throw::domain_error("stream", term)),
            id => Ok(id),
        }
    }

    /// A file's name: an atom, or the list that a double-quoted name is read as.
    pub(super) fn expect_path(&mut self, term: Cell) -> Result<String> {
        if term.is_variable() {
            return Err(Throw::instantiation_error());
        }
        let is_text = self.heap.atom(term).is_some() && term != Cell::NIL
            || self.heap.split_list(term).is_some()
            || self.heap.is_string(term);
        let path = is_text.then(|| self.expect_text(term).ok()).flatten();
        path.ok_or_else(|| Throw::domain_error("source_sink", term))
    }
}

fn wrong_content(settings: &Settings, content: Content) -> Option<&'static str> {
    match (settings.is_binary, content) {
        (true, Content::Text) => Some("binary_stream"),
        (false, Content::Binary) => Some("text_stream"),
        _ => None,
    }
}

fn open_plainly(m: &mut Machine, [file, mode, stream]: [Cell; 3]) -> Result<bool> {
    open(m, [file, mode, stream, Cell::NIL])
}

/// `open(+File, +Mode, -Stream, +Options)`. ISO 8.11.5.
fn open(m: &mut Machine, [file, mode, stream, options]: [Cell; 4]) -> Result<bool> {
    if file.is_variable() {
        return Err(Throw::instantiation_error());
    }
    let mode_name = m.expect_atom(mode)?;
    let options = m.expect_options(options, "stream_option")?;
    if !stream.is_variable() {
        return Err(Throw::uninstantiation_error(stream));
    }
    let path = m.expect_path(file)?;
    let mode = options::meaning(MODES, m.text(mode_name))
        .ok_or_else(|| Throw::domain_error("io_mode", mode))?;
    let settings = open_settings(m, mode, &options)?;
    match m.streams.open(&path, settings, &m.meter.alarm) {
        Ok(id) => {
            let term = m.stream_term(id);
            m.unify(stream, term)
        }
        Err(error) => Err(open_error(m, file, &error)),
    }
}

fn open_settings(m: &Machine, mode: Mode, options: &[Setting]) -> Result<Settings> {
    let mut settings = Settings {
        mode,
        ..Settings::default()
    };
    for option in options {
        match m.text(option.name) {
            "reposition" => settings.reposition = option.boolean(m)?,
            "bom" => settings.has_mark = Some(option.boolean(m)?),
            "alias" => {
                let alias = m.text(option.atom()?);
                if m.streams.with_alias(alias).is_some() {
                    return Err(Throw::permission_error("open", "source_sink", option.whole));
                }
                settings.aliases.push(alias.into());
            }
            _ => apply_setting(m, option, &mut settings)?,
        }
    }
    settings.aliases.sort();
    settings.aliases.dedup();
    Ok(settings)
}

/// One of the options of `open/4` that can also be changed later.
pub(super) fn apply_setting(m: &Machine, option: &Setting, settings: &mut Settings) -> Result<()> {
    match m.text(option.name) {
        "type" => settings.is_binary = option.choice(m, IS_BINARY)?,
        "eof_action" => settings.eof_action = option.choice(m, EOF_ACTIONS)?,
        "encoding" => settings.encoding = option.choice(m, ENCODINGS)?,
        "buffer" | "buffering" => settings.buffering = option.choice(m, BUFFERINGS)?,
        _ => return Err(option.invalid()),
    }
    Ok(())
}

fn open_error(m: &mut Machine, file: Cell, error: &io::Error) -> Throw {
    const TOO_MANY_FILES: [i32; 2] = [23, 24];
    match error.kind() {
        _ if let Some(stop) = Stop::inside(error) => stop.into(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
            Throw::existence_error("source_sink", file)
        }
        io::ErrorKind::InvalidInput => Throw::domain_error("source_sink", file),
        io::ErrorKind::NotSeekable => {
            let option = m
                .heap
                .new_compound(m.atoms.intern("reposition"), &[Cell::TRUE]);
            Throw::permission_error("open", "source_sink", option)
        }
        _ if cfg!(unix)
            && error
                .raw_os_error()
                .is_some_and(|code| TOO_MANY_FILES.contains(&code)) =>
        {
            Throw::resource_error("open_files")
        }
        _ => Throw::permission_error("open", "source_sink", file),
    }
}

fn close_plainly(m: &mut Machine, [stream]: [Cell; 1]) -> Result<bool> {
    close(m, [stream, Cell::NIL])
}

/// `close(+Stream, +Options)`: `force(true)` ignores a failure to write. ISO 8.11.6.
fn close(m: &mut Machine, [stream, options]: [Cell; 2]) -> Result<bool> {
    if stream.is_variable() {
        return Err(Throw::instantiation_error());
    }
    let mut is_forced = false;
    for option in m.expect_options(options, "close_option")? {
        match m.text(option.name) {
            "force" => is_forced = option.boolean(m)?,
            _ => return Err(option.invalid()),
        }
    }
    let id = m.expect_stream(stream)?;
    match m.streams.close(id) {
        Err(error) if !is_forced => Err(error),
        _ => Ok(true),
    }
}

/// `current_input(?Stream)`. ISO 8.11.1.
fn current_input(m: &mut Machine, [stream]: [Cell; 1]) -> Result<bool> {
    unify_stream(m, stream, m.streams.current_input)
}

/// `current_output(?Stream)`. ISO 8.11.2.
fn current_output(m: &mut Machine, [stream]: [Cell; 1]) -> Result<bool> {
    unify_stream(m, stream, m.streams.current_output)
}

fn unify_stream(m: &mut Machine, stream: Cell, id: StreamId) -> Result<bool> {
    m.expect_var_or_stream(stream)?;
    let term = m.stream_term(id);
    m.unify(stream, term)
}

/// `set_input(+Stream)`. ISO 8.11.3.
fn set_input(m: &mut Machine, [stream]: [Cell; 1]) -> Result<bool> {
    let id = m.expect_stream(stream)?;
    if m.streams.input(id).is_none() {
        return Err(Throw::permission_error("input", "stream", stream));
    }
    m.streams.current_input = id;
    Ok(true)
}

/// `set_output(+Stream)`. ISO 8.11.4.
fn set_output(m: &mut Machine, [stream]: [Cell; 1]) -> Result<bool> {
    m.streams.current_output = any_output(m, stream)?;
    Ok(true)
}

/// `flush_output(+Stream)`. ISO 8.11.7.
fn flush_output<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, []) = split_stream(arguments);
    let id = stream.map_or(Ok(m.streams.current_output), |it| any_output(m, it))?;
    m.streams.flush_output(id)?;
    Ok(true)
}

fn any_output(m: &Machine, stream: Cell) -> Result<StreamId> {
    let id = m.expect_stream(stream)?;
    let is_output = m.streams.output(id).is_some();
    is_output
        .then_some(id)
        .ok_or_else(|| Throw::permission_error("output", "stream", stream))
}

/// `at_end_of_stream(+Stream)`: waits for input, if that is the only way to know. ISO 8.11.8.
fn at_end_of_stream<const N: usize>(m: &mut Machine, arguments: [Cell; N]) -> Result<bool> {
    let (stream, []) = split_stream(arguments);
    let id = stream.map_or(Ok(m.streams.current_input), |it| m.expect_stream(it))?;
    if m.streams.input(id).is_none() {
        return Err(m.refusal("input", "stream", stream, id));
    }
    m.streams.reading(id).is_at_end()
}

/// `set_stream_position(+Stream, +Position)`. ISO 8.11.9.
fn set_stream_position(m: &mut Machine, [stream, position]: [Cell; 2]) -> Result<bool> {
    if position.is_variable() {
        return Err(Throw::instantiation_error());
    }
    let id = m.expect_stream(stream)?;
    let at =
        bookmark(m, position).ok_or_else(|| Throw::domain_error("stream_position", position))?;
    if !m
        .streams
        .settings(id)
        .is_some_and(|settings| settings.reposition)
    {
        return Err(Throw::permission_error("reposition", "stream", stream));
    }
    m.streams.set_position(id, at)?;
    Ok(true)
}

/// The meaning of `'$stream_position'(Byte, Line, Column)`.
fn bookmark(m: &Machine, position: Cell) -> Option<Bookmark> {
    let [offset, line, column] = m
        .heap
        .unpack(position, POSITION)?
        .map(|it| m.heap.deref(it).as_small());
    let from_one = |count: Option<i64>| u32::try_from(count?).ok().filter(|&count| count > 0);
    let position = Position {
        line: from_one(line)?,
        column: from_one(column)?,
    };
    Some(Bookmark {
        offset: offset?.try_into().ok()?,
        position,
    })
}

/// `exists_file(+File)`: false for a directory.
fn exists_file(m: &mut Machine, [file]: [Cell; 1]) -> Result<bool> {
    Ok(std::path::Path::new(&m.expect_path(file)?).is_file())
}

/// `stream_properties(?Stream, ?Property, -Pairs)`: the answers to `stream_property/2`. ISO 8.11.8.
fn stream_properties(m: &mut Machine, [stream, property, pairs]: [Cell; 3]) -> Result<bool> {
    let ids = m
        .expect_var_or_stream(stream)?
        .map_or_else(|| m.streams.ids(), |id| vec![id]);
    let is_property =
        |functor: Functor| PROPERTIES.contains(&(m.text(functor.name), functor.arity()));
    if !property.is_variable() && !m.heap.functor(property).is_some_and(is_property) {
        return Err(Throw::domain_error("stream_property", property));
    }
    let mut answers = Vec::new();
    for id in ids {
        let term = m.stream_term(id);
        for found in properties_of(m, id, !property.is_variable())? {
            if m.heap.tentatively(|heap| heap.unify(property, found)) {
                answers.push(m.heap.new_compound(Atom::MINUS, &[term, found]));
            }
        }
    }
    m.unify_list(pairs, answers)
}

/// Those beyond ISO's are given only to a program that `names_one`.
fn properties_of(m: &mut Machine, id: StreamId, names_one: bool) -> Result<Vec<Cell>> {
    let settings = m.streams.settings(id).cloned().unwrap_or_default();
    let aliases: Vec<String> = m.streams.aliases(id).map(String::from).collect();
    let is_input = settings.mode == Mode::Read;
    let mut words = Vec::from_iter(
        settings
            .file_name
            .as_deref()
            .map(|name| ("file_name", name)),
    );
    words.push(("mode", options::word(MODES, settings.mode)));
    words.extend(aliases.iter().map(|alias| ("alias", alias.as_str())));
    if is_input {
        words.push((
            "end_of_stream",
            options::word(ENDS, m.streams.reading(id).end_of_stream()?),
        ));
    }
    words.push((
        "eof_action",
        options::word(EOF_ACTIONS, settings.eof_action),
    ));
    words.push((
        "reposition",
        options::word(options::BOOLEANS, settings.reposition),
    ));
    words.push(("type", options::word(IS_BINARY, settings.is_binary)));
    words.extend(names_one.then(|| ("encoding", options::word(ENCODINGS, settings.encoding))));

    let mut properties = vec![m.atom(if is_input { "input" } else { "output" })];
    for (name, value) in words {
        let value = m.atom(value);
        properties.push(m.heap.new_compound(m.atoms.intern(name), &[value]));
    }
    let Bookmark { offset, position } = m.streams.position(id);
    let counts = [offset, position.line as usize, position.column as usize].map(Cell::count);
    let position = m.heap.new_compound(POSITION, &counts);
    properties.push(m.heap.new_compound(m.atoms.intern("position"), &[position]));
    Ok(properties)
}
