//! Input streams: bytes, characters, lines and the text of a clause.
//!
//! A stream takes from its source's buffer only what has been read, so the host can go on reading
//! standard input where Prolog left off, and it never waits for more than it needs. Text is UTF-8
//! unless an option or a byte order mark says otherwise; a byte that is not is taken for Latin-1.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use super::encoding::BYTE_ORDER_MARK;
use super::{Encoding, Output, Settings};
use crate::error::{Result, Stop, Throw};
use crate::syntax::{Bookmark, Boundary, Dialect, Position, legacy_character};

/// The most bytes that can wait to be read again.
const MAX_PUT_BACK: usize = 1024;

/// Where input comes from.
pub enum Source {
    Stdin,
    /// Reading is a permission error.
    Refused,
    /// The host's reader, which clones of the engine share, or a [`Pipe`](super::Pipe).
    Host(Arc<Mutex<dyn BufRead + Send>>),
    File(BufReader<File>),
    Text(io::Cursor<Vec<u8>>),
}

impl Source {
    pub fn host(reader: impl Read + Send + 'static) -> Self {
        Self::Host(Arc::new(Mutex::new(BufReader::new(reader))))
    }

    #[inline]
    fn with_buffer<R>(&mut self, action: impl FnOnce(&mut dyn BufRead) -> R) -> R {
        match self {
            Self::Stdin => action(&mut io::stdin().lock()),
            Self::Refused => action(&mut io::empty()),
            Self::Host(reader) => {
                action(&mut *reader.lock().unwrap_or_else(PoisonError::into_inner))
            }
            Self::File(file) => action(file),
            Self::Text(text) => action(text),
        }
    }
}

/// A file cannot be shared, so its clone is `Refused`.
impl Clone for Source {
    fn clone(&self) -> Self {
        match self {
            Self::Stdin => Self::Stdin,
            Self::Host(reader) => Self::Host(reader.clone()),
            Self::Refused | Self::File(_) | Self::Text(_) => Self::Refused,
        }
    }
}

/// What reading past the end does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EofAction {
    Error,
    #[default]
    EofCode,
    /// It tries again, as a terminal needs.
    Reset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndOfStream {
    Not,
    At,
    Past,
}

/// What is written before a line is awaited.
#[derive(Clone, Default)]
pub struct Prompt {
    pub every_line: String,
    /// Takes the place of `every_line`, once.
    pub next_line: Option<String>,
    /// The offset at which it was last written.
    shown_at: Option<usize>,
}

impl Prompt {
    fn show(&mut self, at: Bookmark, output: &mut Output) -> io::Result<()> {
        if at.position.column > 1 || self.shown_at.replace(at.offset) == Some(at.offset) {
            return Ok(());
        }
        let once = self.next_line.take();
        output.write(once.as_ref().unwrap_or(&self.every_line).as_bytes())
    }
}

pub struct Input {
    pub settings: Settings,
    pub(super) at: Bookmark,
    /// How many more bytes than characters have been read.
    pub(super) extra_bytes: usize,
    pub(super) prompt: Prompt,
    source: Source,
    /// Taken from the source to look at a character of several bytes, or put back, and not yet read.
    held: Vec<u8>,
    /// Whether the source's buffer may be empty, so that asking for it may block.
    may_wait: bool,
    /// Whether the source has reported its end. A terminal does so only once, so it is remembered.
    is_exhausted: bool,
    is_past: bool,
}

impl Input {
    pub(super) fn new(source: Source, settings: Settings) -> Self {
        Self {
            settings,
            at: Bookmark::default(),
            extra_bytes: 0,
            prompt: Prompt::default(),
            source,
            held: Vec::new(),
            may_wait: true,
            is_exhausted: false,
            is_past: false,
        }
    }

    pub fn is_refused(&self) -> bool {
        matches!(self.source, Source::Refused)
    }

    /// Whether the end has been read already.
    pub fn is_past(&self) -> bool {
        self.is_past
    }

    pub fn may_wait(&self) -> bool {
        self.may_wait && self.held.is_empty() && !self.is_exhausted
    }

    pub(super) fn text_bytes(&self) -> usize {
        match &self.source {
            Source::Text(text) => size_of::<Self>() + text.get_ref().capacity(),
            _ => 0,
        }
    }

    pub(super) fn fork_source(&self) -> Source {
        self.source.clone()
    }

    /// Notes that the host may empty the source's buffer.
    pub(super) fn share_buffer(&mut self) {
        self.may_wait = true;
    }

    pub(super) fn seek(&mut self, target: SeekFrom, position: Position) -> io::Result<()> {
        let offset = match &mut self.source {
            Source::File(file) => file.seek(target),
            Source::Text(text) => text.seek(target),
            _ => Err(io::ErrorKind::NotSeekable.into()),
        }? as usize;
        let at = Bookmark { offset, position };
        self.held.clear();
        (self.at, self.is_exhausted, self.is_past) = (at, false, false);
        Ok(())
    }
}

/// An input stream in use. `None` from any method means the end of the stream.
pub struct Reading<'streams> {
    input: &'streams mut Input,
    /// What to flush before waiting.
    prompt: Option<&'streams mut Output>,
}

impl<'streams> Reading<'streams> {
    pub(super) fn new(input: &'streams mut Input, prompt: Option<&'streams mut Output>) -> Self {
        Self { input, prompt }
    }

    /// Where the stream stands, as far as can be told without waiting for a person or a pipe.
    pub fn end_of_stream(&mut self) -> Result<EndOfStream> {
        let is_file = match &self.input.source {
            Source::File(file) => file.get_ref().metadata().is_ok_and(|it| it.is_file()),
            Source::Text(_) => true,
            _ => false,
        };
        Ok(if self.input.is_past {
            EndOfStream::Past
        } else if (is_file || self.input.is_exhausted) && self.is_at_end()? {
            EndOfStream::At
        } else {
            EndOfStream::Not
        })
    }

    pub fn is_at_end(&mut self) -> Result<bool> {
        Ok(
            self.input.is_past && self.input.settings.eof_action != EofAction::Reset
                || self.peek_byte()?.is_none(),
        )
    }

    pub fn peek_byte(&mut self) -> Result<Option<u8>> {
        match self.input.held.first() {
            Some(&byte) => Ok(Some(byte)),
            None => self.pull(|bytes| (0, bytes.first().copied())),
        }
    }

    pub fn get_byte(&mut self) -> Result<Option<u8>> {
        let byte = self.peek_byte()?;
        self.pass(byte.is_some())?;
        Ok(byte)
    }

    pub fn peek_char(&mut self) -> Result<Option<char>> {
        Ok(self.next_char()?.map(|(character, _)| character))
    }

    pub fn get_char(&mut self) -> Result<Option<char>> {
        let next = self.next_char()?;
        match next {
            Some((character, length)) if !self.input.held.is_empty() => {
                self.pass_held(character, length)
            }
            _ => self.pass(next.is_some())?,
        }
        Ok(next.map(|(character, _)| character))
    }

    /// Like [`Self::get_char`], but writes no prompt.
    pub fn get_key(&mut self) -> Result<Option<char>> {
        self.input.prompt.shown_at = Some(self.input.at.offset);
        self.get_char()
    }

    /// The next `length` characters, or as many as there are, which stay to be read.
    pub fn peek_text(&mut self, length: usize, max_bytes: usize) -> Result<String> {
        // This passes any byte order mark.
        self.next_char()?;
        let (mut text, mut passed) = (String::new(), Vec::new());
        let start = self.input.at.offset;
        let mut left = length;
        let outcome = loop {
            match (left > 0).then(|| self.next_char()).transpose() {
                Ok(Some(Some(_))) if text.len() > max_bytes => break Err(Throw::out_of_memory()),
                Ok(Some(Some((character, length)))) => {
                    if self.input.held.is_empty() {
                        self.hold_byte()?;
                    }
                    passed.extend(self.input.held.drain(..length));
                    self.input.at.offset += length;
                    text.push(character);
                    left -= 1;
                }
                other => break other.map(drop),
            }
        };
        self.input.at.offset = start;
        self.input.held.splice(..0, passed);
        outcome.map(|()| text)
    }

    pub fn put_back_char(&mut self, character: char) -> Result<()> {
        let mut bytes = Vec::new();
        if !self.input.settings.encoding.encode(character, &mut bytes) {
            return Err(Throw::representation_error("character"));
        }
        self.put_back(&bytes)?;
        let Input {
            at, extra_bytes, ..
        } = self.input;
        *extra_bytes = extra_bytes.saturating_sub(bytes.len() - 1);
        let count = match character {
            '\n' => &mut at.position.line,
            _ => &mut at.position.column,
        };
        *count = (*count - 1).max(1);
        Ok(())
    }

    pub fn put_back(&mut self, bytes: &[u8]) -> Result<()> {
        let input = &mut *self.input;
        if input.held.len() >= MAX_PUT_BACK {
            return Err(Throw::representation_error("too_many_ungets"));
        }
        input.held.splice(..0, bytes.iter().copied());
        input.at.offset = input.at.offset.saturating_sub(bytes.len());
        input.is_past = false;
        Ok(())
    }

    /// The next line, without its ending.
    pub fn line(&mut self, max_bytes: usize) -> Result<Option<String>> {
        let mut line = self.text_until(max_bytes, |character| character == '\n')?;
        if line.is_empty() || self.peek_byte()?.is_some() {
            if self.get_char()?.is_none() {
                return Ok(None);
            }
            line.truncate(line.strip_suffix('\r').unwrap_or(&line).len());
        }
        Ok(Some(line))
    }

    /// The text through the next full stop, or else to the end of the stream, and where it began.
    pub fn clause_text(
        &mut self,
        dialect: &Dialect,
        max_bytes: usize,
    ) -> Result<(String, Bookmark)> {
        self.next_char()?;
        let (start, mut boundary) = (self.input.at, Boundary::default());
        let text = self.text_until(max_bytes, |character| {
            boundary.ends_before(character, dialect)
        })?;
        Ok((text, start))
    }

    /// Reads the characters before the first that passes the test. Each is tested once.
    fn text_until(
        &mut self,
        max_bytes: usize,
        mut is_end: impl FnMut(char) -> bool,
    ) -> Result<String> {
        let mut text = String::new();
        while let Some((character, length)) = self.next_char()? {
            if text.len() > max_bytes {
                return Err(Throw::out_of_memory());
            }
            if !self.input.held.is_empty() {
                if is_end(character) {
                    break;
                }
                text.push(character);
                self.pass_held(character, length);
                continue;
            }
            // A run of ASCII is taken straight from the buffer.
            let start = text.len();
            let has_ended = self.pull(|bytes| {
                let length = bytes
                    .iter()
                    .position(|&byte| !byte.is_ascii() || is_end(byte.into()));
                let run = &bytes[..length.unwrap_or(bytes.len())];
                text.extend(run.iter().copied().map(char::from));
                (run.len(), bytes.get(run.len()).is_some_and(u8::is_ascii))
            })?;
            advance(&mut self.input.at, &text.as_bytes()[start..]);
            if has_ended {
                break;
            }
        }
        Ok(text)
    }

    /// The next character and its length in bytes. Unless it is ASCII in UTF-8, it is left in `held`.
    fn next_char(&mut self) -> Result<Option<(char, usize)>> {
        let next = match self.input.settings.encoding {
            Encoding::Utf8 => self.next_utf8(),
            encoding => self.next_encoded(encoding),
        }?;
        let input = &mut *self.input;
        if input.at.offset > 0 || input.settings.has_mark == Some(false) {
            return Ok(next);
        }
        let may_switch = input.settings.encoding == Encoding::Utf8;
        let marked = [Encoding::Utf16Little, Encoding::Utf16Big].into_iter();
        let mut marked = marked.filter(|it| it.decode(&input.held) == Some((BYTE_ORDER_MARK, 2)));
        let length = match (next, marked.next()) {
            (Some((BYTE_ORDER_MARK, length)), _) => length,
            (_, Some(encoding)) if may_switch => {
                input.settings.encoding = encoding;
                2
            }
            _ => return Ok(next),
        };
        input.held.drain(..length);
        (input.at.offset, input.extra_bytes) = (length, length);
        self.next_char()
    }

    fn next_encoded(&mut self, encoding: Encoding) -> Result<Option<(char, usize)>> {
        loop {
            if let Some(next) = encoding.decode(&self.input.held) {
                return Ok(Some(next));
            } else if !self.hold_byte()? {
                let left = self.input.held.len();
                return Ok((left > 0).then_some((char::REPLACEMENT_CHARACTER, left)));
            }
        }
    }

    /// Moves a byte from the source to `held`, and says whether there was one.
    fn hold_byte(&mut self) -> Result<bool> {
        let byte = self.pull(|bytes| (bytes.len().min(1), bytes.first().copied()))?;
        self.input.held.extend(byte);
        Ok(byte.is_some())
    }

    fn next_utf8(&mut self) -> Result<Option<(char, usize)>> {
        let first = match self.peek_byte()? {
            Some(byte) if byte.is_ascii() => return Ok(Some((byte.into(), 1))),
            Some(byte) => byte,
            None => return Ok(None),
        };
        let length = (first.leading_ones() as usize).min(4);
        while self.input.held.len() < length {
            let take = |bytes: &[u8]| match bytes.first() {
                Some(&byte) if !byte.is_ascii() => (1, Some(byte)),
                _ => (0, None),
            };
            let Some(byte) = self.pull(take)? else { break };
            self.input.held.push(byte);
        }
        let valid = self
            .input
            .held
            .utf8_chunks()
            .next()
            .and_then(|chunk| chunk.valid().chars().next());
        Ok(Some(
            valid.map_or((legacy_character(first), 1), |character| {
                (character, length)
            }),
        ))
    }

    /// Reads the character that was just looked at, which is in `held`.
    fn pass_held(&mut self, character: char, length: usize) {
        let input = &mut *self.input;
        input.held.drain(..length);
        input.is_past = false;
        input.at.offset += length;
        input.extra_bytes += length - 1;
        input.at.position =
            (input.at.position).after(character.encode_utf8(&mut [0; 4]).as_bytes());
    }

    /// Reads the byte that was just looked at, or else the end.
    fn pass(&mut self, is_byte: bool) -> Result<()> {
        let input = &mut *self.input;
        input.is_past = !is_byte;
        if !is_byte {
            input.is_exhausted = input.settings.eof_action != EofAction::Reset;
        } else if !input.held.is_empty() {
            advance(&mut input.at, &[input.held.remove(0)]);
        } else {
            let byte = self.pull(|bytes| (bytes.len().min(1), bytes.first().copied()))?;
            advance(&mut self.input.at, byte.as_slice());
        }
        Ok(())
    }

    /// Calls `take` with the buffered bytes, which are empty only at the end of the stream, and
    /// consumes as many as it returns.
    #[inline]
    fn pull<R>(&mut self, take: impl FnOnce(&[u8]) -> (usize, R)) -> Result<R> {
        let input = &mut *self.input;
        if input.is_exhausted {
            return Ok(take(&[]).1);
        }
        if input.may_wait
            && let Some(prompt) = &mut self.prompt
        {
            (input.prompt.show(input.at, prompt))
                .and_then(|()| prompt.flush())
                .map_err(|error| prompt.failure(super::StreamId::OUTPUT, &error))?;
        }
        let pulled = input.source.with_buffer(|source| {
            let bytes = loop {
                match source.fill_buf() {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    bytes => break bytes?,
                }
            };
            let (count, result) = take(bytes);
            (input.is_exhausted, input.may_wait) = (bytes.is_empty(), count == bytes.len());
            source.consume(count);
            io::Result::Ok(result)
        });
        pulled.map_err(|error| {
            if let Some(stop) = Stop::inside(&error) {
                return stop.into();
            }
            match (&input.source, error.kind()) {
                (Source::Host(_), io::ErrorKind::TimedOut) => return Stop::TimeLimit.into(),
                (Source::Host(_), io::ErrorKind::ConnectionAborted) => {
                    return Stop::Interrupted.into();
                }
                _ => {}
            }
            let name = input
                .settings
                .file_name
                .as_deref()
                .unwrap_or("standard input");
            Throw::system_error(format!("cannot read from {name}: {error}"))
        })
    }
}

fn advance(at: &mut Bookmark, bytes: &[u8]) {
    at.offset += bytes.len();
    at.position = at.position.after(bytes);
}
