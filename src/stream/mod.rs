//! Streams (ISO 7.10): an engine's table of them, with their aliases and the current pair.
//!
//! Output is buffered, yet appears in the order that a person expects: standard output is flushed
//! before waiting for standard input and before writing standard error, and at once on a terminal.
//! A stream's number is never used again, and nothing here holds an atom or a cell.

mod alarm;
mod encoding;
mod input;
mod output;
mod pipe;
pub mod terminal;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::io::{self, SeekFrom};
use std::sync::Arc;

pub use alarm::Alarm;
pub use encoding::Encoding;
pub use input::{EndOfStream, EofAction, Input, Prompt, Reading, Source};
pub use output::{Flusher, Output, Sink};
pub use pipe::Pipe;

use crate::error::{Result, Stop, Throw};
use crate::syntax::Bookmark;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StreamId(pub usize);

impl StreamId {
    pub const INPUT: Self = Self(0);
    pub const OUTPUT: Self = Self(1);
    pub const ERROR: Self = Self(2);

    pub fn is_standard(self) -> bool {
        self.0 < STANDARD_ALIASES.len()
    }
}

/// In order of [`StreamId`].
const STANDARD_ALIASES: [&str; 3] = ["user_input", "user_output", "user_error"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Read,
    Write,
    Append,
}

/// When output is sent on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Buffering {
    #[default]
    Full,
    Line,
    None,
}

/// What is settled when a stream is opened.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub file_name: Option<String>,
    pub mode: Mode,
    pub is_binary: bool,
    pub reposition: bool,
    pub eof_action: EofAction,
    pub aliases: Vec<String>,
    pub encoding: Encoding,
    /// The option `bom/1`. Without it, a byte order mark is obeyed in input and not written in output.
    pub has_mark: Option<bool>,
    pub buffering: Buffering,
}

pub struct Streams {
    inputs: BTreeMap<StreamId, Input>,
    outputs: BTreeMap<StreamId, Output>,
    next_number: usize,
    /// The memory of the inputs that read a text.
    text_bytes: usize,
    /// What [`Self::bytes`] last said, unless an output has changed since.
    bytes: Cell<Option<usize>>,
    /// Always an open input stream.
    pub current_input: StreamId,
    /// Always an open output stream.
    pub current_output: StreamId,
    /// Whether standard output is flushed after every write, wherever it goes.
    pub is_unbuffered: bool,
    /// How many more bytes may be written to the standard streams and to files.
    pub allowance: usize,
    flusher: Option<Flusher>,
}

impl Default for Streams {
    fn default() -> Self {
        Self::new(Source::Stdin, Sink::Stdout, Sink::Stderr)
    }
}

impl Drop for Streams {
    fn drop(&mut self) {
        // A failure cannot be reported here. A host that needs to know flushes first.
        let _ = self.flush();
    }
}

/// For the host.
impl Streams {
    pub fn new(input: Source, output: Sink, error: Sink) -> Self {
        let mut streams = Self {
            inputs: BTreeMap::new(),
            outputs: BTreeMap::new(),
            next_number: STANDARD_ALIASES.len(),
            text_bytes: 0,
            bytes: Cell::default(),
            current_input: StreamId::INPUT,
            current_output: StreamId::OUTPUT,
            is_unbuffered: false,
            allowance: usize::MAX,
            flusher: None,
        };
        streams.set_standard_input(input);
        streams.set_standard_sink(StreamId::OUTPUT, output);
        streams.set_standard_sink(StreamId::ERROR, error);
        streams
    }

    /// For a clone of the engine: standard streams of the same kinds, nothing captured, no files.
    pub fn fork(&self) -> Self {
        let sink = |id| self.outputs[&id].fork_sink();
        let mut fork = Self::new(
            self.inputs[&StreamId::INPUT].fork_source(),
            sink(StreamId::OUTPUT),
            sink(StreamId::ERROR),
        );
        fork.is_unbuffered = self.is_unbuffered;
        fork
    }

    pub fn set_standard_input(&mut self, source: Source) {
        let settings = Settings {
            eof_action: EofAction::Reset,
            ..Settings::default()
        };
        self.inputs
            .insert(StreamId::INPUT, Input::new(source, settings));
    }

    /// `id` is [`StreamId::OUTPUT`] or [`StreamId::ERROR`]. Flush first, to keep what is buffered.
    pub fn set_standard_sink(&mut self, id: StreamId, sink: Sink) {
        let settings = Settings {
            mode: Mode::Append,
            eof_action: EofAction::Reset,
            ..Settings::default()
        };
        self.add_output(id, Output::new(sink, settings));
    }

    /// It covers the streams that are opened later too.
    pub fn flusher(&mut self) -> Flusher {
        let flusher = self.flusher.get_or_insert_with(|| {
            let flusher = Flusher::default();
            self.outputs.values().for_each(|output| flusher.add(output));
            flusher
        });
        flusher.clone()
    }

    fn add_output(&mut self, id: StreamId, output: Output) {
        if let Some(flusher) = &self.flusher {
            flusher.add(&output);
        }
        self.outputs.insert(id, output);
    }

    /// What a [`Sink::Capture`] has taken since the last call.
    pub fn take_captured(&mut self, id: StreamId) -> String {
        self.bytes.take();
        self.outputs
            .get_mut(&id)
            .map(Output::take_captured)
            .unwrap_or_default()
    }

    /// Flushes every stream, and reports the first failure. Call it before the host itself uses
    /// the standard streams.
    pub fn flush(&mut self) -> io::Result<()> {
        if let Some(input) = self.inputs.get_mut(&StreamId::INPUT) {
            input.share_buffer();
        }
        self.outputs
            .values_mut()
            .map(Output::flush)
            .fold(Ok(()), io::Result::and)
    }

    /// How far along its line an output stream is, from 0.
    pub fn column(&self, id: StreamId) -> usize {
        self.outputs.get(&id).map_or(0, Output::column)
    }

    /// The memory held, which is mostly captured output.
    #[inline]
    pub fn bytes(&self) -> usize {
        let count = || self.outputs.values().map(Output::bytes).sum();
        let bytes = self.bytes.get().unwrap_or_else(count);
        self.bytes.set(Some(bytes));
        bytes + self.text_bytes
    }
}

/// For the builtins. A method that takes a [`StreamId`] and returns no `Option` relies on its caller
/// to have checked that the stream is open, and goes in the right direction.
impl Streams {
    pub fn ids(&self) -> Vec<StreamId> {
        let mut ids: Vec<_> = self
            .inputs
            .keys()
            .chain(self.outputs.keys())
            .copied()
            .collect();
        ids.sort();
        ids
    }

    pub fn input(&self, id: StreamId) -> Option<&Input> {
        self.inputs.get(&id)
    }

    pub fn output(&self, id: StreamId) -> Option<&Output> {
        self.outputs.get(&id)
    }

    pub fn settings(&self, id: StreamId) -> Option<&Settings> {
        let input = self.input(id).map(|input| &input.settings);
        input.or_else(|| self.output(id).map(|output| &output.settings))
    }

    pub fn aliases(&self, id: StreamId) -> impl Iterator<Item = &str> {
        let given = self
            .settings(id)
            .into_iter()
            .flat_map(|settings| &settings.aliases);
        STANDARD_ALIASES
            .get(id.0)
            .copied()
            .into_iter()
            .chain(given.map(String::as_str))
    }

    pub fn with_alias(&self, alias: &str) -> Option<StreamId> {
        let standard = STANDARD_ALIASES.iter().position(|&it| it == alias);
        let mut ids = self.inputs.keys().chain(self.outputs.keys()).copied();
        (standard.map(StreamId)).or_else(|| ids.find(|&id| self.aliases(id).any(|it| it == alias)))
    }

    /// Says whether it could. The standard aliases cannot be moved.
    pub fn move_alias(&mut self, alias: String, id: StreamId) -> bool {
        match self.with_alias(&alias) {
            Some(owner) if owner == id => return true,
            Some(_) if STANDARD_ALIASES.contains(&&*alias) => return false,
            Some(owner) => self.settings_mut(owner).aliases.retain(|it| *it != alias),
            None => {}
        }
        self.settings_mut(id).aliases.push(alias);
        true
    }

    pub fn change_settings(&mut self, id: StreamId, settings: Settings) {
        *self.settings_mut(id) = settings;
    }

    fn settings_mut(&mut self, id: StreamId) -> &mut Settings {
        let input = self.inputs.get_mut(&id).map(|it| &mut it.settings);
        let output = self.outputs.get_mut(&id).map(|it| &mut it.settings);
        input.or(output).expect("the stream is open")
    }

    pub fn prompt(&mut self) -> &mut Prompt {
        let input = self.inputs.get_mut(&StreamId::INPUT);
        &mut input.expect("standard input is always open").prompt
    }

    /// If `settings` asks to reposition a file that cannot be, the error is of kind `NotSeekable`.
    /// The `alarm` ends any wait for a pipe, now or later.
    pub fn open(
        &mut self,
        path: &str,
        mut settings: Settings,
        alarm: &Arc<Alarm>,
    ) -> io::Result<StreamId> {
        let is_pipe = Pipe::is_at(path.as_ref());
        if settings.reposition && (is_pipe || settings.mode == Mode::Append) {
            return Err(io::ErrorKind::NotSeekable.into());
        }
        let mut options = OpenOptions::new();
        match settings.mode {
            Mode::Read => options.read(true),
            Mode::Write => options.write(true).create(true).truncate(true),
            Mode::Append => options.append(true).create(true),
        };
        let pipe = || Pipe::open(path.as_ref(), &options, alarm);
        let file = || match options.open(path)? {
            file if file.metadata()?.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            file => io::Result::Ok(file),
        };
        settings.file_name = Some(path.into());
        if settings.mode == Mode::Read {
            let source = match is_pipe {
                true => Source::host(pipe()?),
                false => Source::File(io::BufReader::new(file()?)),
            };
            let id = self.new_id();
            self.inputs.insert(id, Input::new(source, settings));
            return Ok(id);
        }
        let sink = match is_pipe {
            true => Sink::host(pipe()?),
            false => Sink::File(file()?),
        };
        let is_empty = || std::fs::metadata(path).is_ok_and(|it| it.len() == 0);
        let is_marked = settings.has_mark == Some(true) && is_empty();
        let mut output = Output::new(sink, settings);
        if is_marked {
            output.write_mark()?;
        }
        let id = self.new_id();
        self.add_output(id, output);
        Ok(id)
    }

    pub fn open_text(&mut self, text: String) -> StreamId {
        let settings = Settings {
            has_mark: Some(false),
            ..Settings::default()
        };
        let input = Input::new(Source::Text(io::Cursor::new(text.into_bytes())), settings);
        self.text_bytes += input.text_bytes();
        let id = self.new_id();
        self.inputs.insert(id, input);
        id
    }

    /// A text stream whose output [`Self::take_captured`] gives.
    pub fn open_capture(&mut self) -> StreamId {
        self.open_sink(Sink::Capture)
    }

    pub fn open_sink(&mut self, sink: Sink) -> StreamId {
        self.bytes.take();
        let id = self.new_id();
        let settings = Settings {
            mode: Mode::Write,
            ..Settings::default()
        };
        self.outputs.insert(id, Output::new(sink, settings));
        id
    }

    /// Closes the streams from [`Self::open_capture`] that a stopped query has left open.
    pub fn abandon_captures(&mut self) {
        self.bytes.take();
        self.outputs
            .retain(|id, output| id.is_standard() || !output.is_captured());
        if !self.outputs.contains_key(&self.current_output) {
            self.current_output = StreamId::OUTPUT;
        }
    }

    /// The stream is closed even if its last output cannot be written. A standard one stays open.
    pub fn close(&mut self, id: StreamId) -> Result<()> {
        if id.is_standard() {
            return Ok(());
        }
        if self.current_input == id {
            self.current_input = StreamId::INPUT;
        }
        if self.current_output == id {
            self.current_output = StreamId::OUTPUT;
        }
        self.bytes.take();
        self.text_bytes -= self.inputs.remove(&id).map_or(0, |it| it.text_bytes());
        match self.outputs.remove(&id) {
            Some(mut output) => output.flush().map_err(|error| output.failure(id, &error)),
            None => Ok(()),
        }
    }

    pub fn reading(&mut self, id: StreamId) -> Reading<'_> {
        let prompt = (id == StreamId::INPUT).then(|| self.outputs.get_mut(&StreamId::OUTPUT));
        Reading::new(
            self.inputs.get_mut(&id).expect("the stream is open"),
            prompt.flatten(),
        )
    }

    #[inline]
    pub fn write(&mut self, id: StreamId, bytes: &[u8]) -> Result<()> {
        // Text that is being made into a term is not output.
        if id.is_standard() || !self.outputs[&id].is_captured() {
            match self.allowance.checked_sub(bytes.len()) {
                Some(left) => self.allowance = left,
                None => return self.write_last(id, bytes),
            }
        }
        if id == StreamId::ERROR {
            self.flush_output(StreamId::OUTPUT)?;
        }
        let output = self.output_mut(id);
        output
            .write(bytes)
            .map_err(|error| output.failure(id, &error))?;
        if id == StreamId::ERROR || id == StreamId::OUTPUT && self.is_unbuffered {
            self.flush_output(id)
        } else {
            Ok(())
        }
    }

    /// Writes the whole characters that the allowance still covers, and stops the query.
    #[cold]
    fn write_last(&mut self, id: StreamId, bytes: &[u8]) -> Result<()> {
        let length = str::from_utf8(bytes).map_or(self.allowance, |text| {
            text.floor_char_boundary(self.allowance)
        });
        self.write(id, &bytes[..length])?;
        Err(Stop::OutputLimit.into())
    }

    pub fn flush_output(&mut self, id: StreamId) -> Result<()> {
        let output = self.output_mut(id);
        output.flush().map_err(|error| output.failure(id, &error))
    }

    pub fn position(&self, id: StreamId) -> Bookmark {
        self.input(id)
            .map_or_else(|| self.outputs[&id].at, |input| input.at)
    }

    /// How many characters have been read or written.
    pub fn characters(&self, id: StreamId) -> usize {
        let input = self.input(id).map(|input| input.extra_bytes);
        let extra_bytes = input.unwrap_or_else(|| self.outputs[&id].extra_bytes);
        self.position(id).offset.saturating_sub(extra_bytes)
    }

    /// Gives the offset that was reached. The line and the column stay as they were.
    pub fn seek(&mut self, id: StreamId, target: SeekFrom) -> io::Result<usize> {
        let position = self.position(id).position;
        match self.inputs.get_mut(&id) {
            Some(input) => input.seek(target, position),
            None => self.output_mut(id).seek(target, position),
        }?;
        Ok(self.position(id).offset)
    }

    pub fn set_position(&mut self, id: StreamId, at: Bookmark) -> Result<()> {
        let target = SeekFrom::Start(at.offset as u64);
        let moved = match self.inputs.get_mut(&id) {
            Some(input) => input.seek(target, at.position),
            None => self.output_mut(id).seek(target, at.position),
        };
        moved.map_err(|error| Throw::system_error(format!("cannot move in the file: {error}")))
    }

    #[inline]
    fn output_mut(&mut self, id: StreamId) -> &mut Output {
        self.bytes.take();
        self.outputs.get_mut(&id).expect("the stream is open")
    }

    fn new_id(&mut self) -> StreamId {
        self.next_number += 1;
        StreamId(self.next_number - 1)
    }
}
