//! Output streams: a buffer in front of a file, a standard stream or the host's writer.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, IsTerminal, Seek, SeekFrom, Write};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};

use super::encoding::BYTE_ORDER_MARK;
use super::{Buffering, Encoding, Settings, StreamId};
use crate::error::{Stop, Throw};
use crate::syntax::{Bookmark, Position};

const BUFFER_BYTES: usize = 16 * 1024;
const TAB_WIDTH: u32 = 8;

/// Where output goes.
pub enum Sink {
    Stdout,
    Stderr,
    /// It stays in memory, until it is taken.
    Capture,
    /// Writing is a permission error.
    Refused,
    /// The host's writer, which clones of the engine share, or a [`Pipe`](super::Pipe).
    Host(Arc<Mutex<dyn Write + Send>>),
    File(File),
}

impl Sink {
    pub fn host(writer: impl Write + Send + 'static) -> Self {
        Self::Host(Arc::new(Mutex::new(writer)))
    }
}

/// A file cannot be shared, so its clone is `Refused`.
impl Clone for Sink {
    fn clone(&self) -> Self {
        match self {
            Self::Stdout => Self::Stdout,
            Self::Stderr => Self::Stderr,
            Self::Capture => Self::Capture,
            Self::Host(writer) => Self::Host(writer.clone()),
            Self::Refused | Self::File(_) => Self::Refused,
        }
    }
}

/// The bytes that wait for a sink.
struct Buffer {
    sink: Sink,
    bytes: Vec<u8>,
    /// Why a [`Flusher`] could not write, until the program is told.
    failure: Option<io::Error>,
}

impl Buffer {
    /// What cannot be written is dropped, so that a failure is reported once.
    fn flush(&mut self) -> io::Result<()> {
        let earlier = self.failure.take().map_or(Ok(()), Err);
        if self.bytes.is_empty() || matches!(self.sink, Sink::Capture) {
            return earlier;
        }
        // Taken out first: if the host's writer panics, unwinding must find nothing left to write.
        let mut bytes = std::mem::take(&mut self.bytes);
        let send = |writer: &mut dyn Write| writer.write_all(&bytes).and_then(|()| writer.flush());
        let sent = match &mut self.sink {
            Sink::Capture | Sink::Refused => Err(io::ErrorKind::PermissionDenied.into()),
            Sink::Stdout => send(&mut io::stdout().lock()),
            Sink::Stderr => send(&mut io::stderr().lock()),
            Sink::Host(writer) => send(&mut *lock(writer)),
            Sink::File(file) => send(file),
        };
        bytes.clear();
        bytes.shrink_to(2 * BUFFER_BYTES);
        self.bytes = bytes;
        earlier.and(sent)
    }
}

/// Flushes an engine's output streams from any thread.
#[derive(Clone, Default)]
pub struct Flusher(Arc<Mutex<Vec<Weak<Mutex<Buffer>>>>>);

impl Flusher {
    pub(super) fn add(&self, output: &Output) {
        let mut buffers = lock(&self.0);
        buffers.retain(|buffer| buffer.strong_count() > 0);
        buffers.push(Arc::downgrade(&output.buffer));
    }

    /// The newest stream goes first, so that files do not wait for a standard stream that is blocked.
    pub fn flush(&self) {
        let buffers = lock(&self.0).clone();
        for buffer in buffers.iter().rev().filter_map(Weak::upgrade) {
            let mut buffer = lock(&buffer);
            buffer.failure = buffer.flush().err();
        }
    }
}

/// A panic in the host's writer leaves nothing half changed, so a poisoned lock is as good as any.
fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Output {
    pub settings: Settings,
    pub(super) at: Bookmark,
    /// How many more bytes than characters have been written.
    pub(super) extra_bytes: usize,
    /// A [`Flusher`] may empty it at any moment.
    buffer: Arc<Mutex<Buffer>>,
    // The rest saves taking the lock just to look.
    is_refused: bool,
    is_captured: bool,
    is_flushed: bool,
    capacity: usize,
}

impl Output {
    pub(super) fn new(sink: Sink, settings: Settings) -> Self {
        Self {
            settings,
            at: Bookmark::default(),
            extra_bytes: 0,
            is_refused: matches!(sink, Sink::Refused),
            is_captured: matches!(sink, Sink::Capture),
            is_flushed: true,
            capacity: 0,
            buffer: Arc::new(Mutex::new(Buffer {
                sink,
                bytes: Vec::new(),
                failure: None,
            })),
        }
    }

    pub fn is_refused(&self) -> bool {
        self.is_refused
    }

    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(lock(&self.buffer).sink, Sink::Stdout)
    }

    pub(super) fn fork_sink(&self) -> Sink {
        lock(&self.buffer).sink.clone()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of::<Buffer>() + self.capacity
    }

    pub(super) fn column(&self) -> usize {
        self.at.position.column.saturating_sub(1) as usize
    }

    pub(super) fn take_captured(&mut self) -> String {
        if !self.is_captured {
            return String::new();
        }
        self.capacity = 0;
        let bytes = std::mem::take(&mut lock(&self.buffer).bytes);
        String::from_utf8(bytes).expect("only text streams are captured")
    }

    #[inline]
    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
        let is_plain = self.settings.encoding == Encoding::Utf8 && bytes.is_ascii();
        let encoded = match is_plain || self.settings.is_binary {
            true => Cow::Borrowed(bytes),
            false => self.encoded(&String::from_utf8_lossy(bytes))?.into(),
        };
        self.at.offset += encoded.len();
        for piece in bytes.split_inclusive(|&byte| byte == b'\t') {
            self.at.position = self.at.position.after(piece);
            if piece.ends_with(b"\t") {
                let column = (self.at.position.column - 1).checked_next_multiple_of(TAB_WIDTH);
                self.at.position.column = column.unwrap_or(0) + 1;
            }
        }
        let mut buffer = lock(&self.buffer);
        buffer.bytes.extend_from_slice(&encoded);
        (self.is_flushed, self.capacity) = (false, buffer.bytes.capacity());
        let is_due = buffer.bytes.len() >= BUFFER_BYTES
            || buffer.failure.is_some()
            || self.settings.buffering == Buffering::None
            || self.settings.buffering == Buffering::Line && bytes.contains(&b'\n')
            || matches!(buffer.sink, Sink::Stdout) && *IS_TERMINAL;
        drop(buffer);
        if is_due { self.flush() } else { Ok(()) }
    }

    /// The bytes for a text that is about to be written.
    fn encoded(&mut self, text: &str) -> io::Result<Vec<u8>> {
        let (mut bytes, encoding) = (Vec::with_capacity(text.len()), self.settings.encoding);
        if let Some(missing) = text.chars().find(|&it| !encoding.encode(it, &mut bytes)) {
            let why = format!("its encoding has no character U+{:04X}", missing as u32);
            return Err(io::Error::other(why));
        }
        self.extra_bytes += bytes.len() - text.chars().count();
        Ok(bytes)
    }

    /// Begins with a byte order mark, if the encoding has one.
    pub(super) fn write_mark(&mut self) -> io::Result<()> {
        if !matches!(self.settings.encoding, Encoding::Latin1 | Encoding::Ascii) {
            self.write(BYTE_ORDER_MARK.encode_utf8(&mut [0; 4]).as_bytes())?;
            (self.at.position, self.extra_bytes) = (Position::START, self.at.offset);
        }
        Ok(())
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        if self.is_captured || std::mem::replace(&mut self.is_flushed, true) {
            return Ok(());
        }
        self.capacity = self.capacity.min(2 * BUFFER_BYTES);
        lock(&self.buffer).flush()
    }

    pub(super) fn seek(&mut self, target: SeekFrom, position: Position) -> io::Result<()> {
        self.flush()?;
        let Sink::File(file) = &mut lock(&self.buffer).sink else {
            return Err(io::ErrorKind::NotSeekable.into());
        };
        let offset = file.seek(target)? as usize;
        self.at = Bookmark { offset, position };
        Ok(())
    }

    /// What a failed write means to the program.
    #[cold]
    pub(super) fn failure(&self, id: StreamId, error: &io::Error) -> Throw {
        if let Some(stop) = Stop::inside(error) {
            return stop.into();
        } else if id == StreamId::OUTPUT && error.kind() == io::ErrorKind::BrokenPipe {
            return Stop::OutputClosed.into();
        }
        let standard = if id == StreamId::ERROR {
            "standard error"
        } else {
            "standard output"
        };
        let name = self.settings.file_name.as_deref().unwrap_or(standard);
        Throw::system_error(format!("cannot write to {name}: {error}"))
    }
}
