//! Output streams: a buffer in front of a file, a standard stream or the host's writer.

use std::fs::File;
use std::io::{self, IsTerminal, Seek, SeekFrom, Write};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::{Settings, StreamId};
use crate::error::{Stop, Throw};
use crate::syntax::Bookmark;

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
    /// Clones of the engine share it.
    Host(Arc<Mutex<dyn Write + Send>>),
    File(File),
}

impl Sink {
    pub fn host(writer: impl Write + Send + 'static) -> Self {
        Self::Host(Arc::new(Mutex::new(writer)))
    }
}

/// A file cannot be shared, so its clone refuses.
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

pub struct Output {
    pub settings: Settings,
    pub(super) at: Bookmark,
    sink: Sink,
    buffer: Vec<u8>,
}

impl Output {
    pub(super) fn new(sink: Sink, settings: Settings) -> Self {
        Self {
            settings,
            at: Bookmark::default(),
            sink,
            buffer: Vec::new(),
        }
    }

    pub fn is_refused(&self) -> bool {
        matches!(self.sink, Sink::Refused)
    }

    pub fn is_captured(&self) -> bool {
        matches!(self.sink, Sink::Capture)
    }

    pub(super) fn fork_sink(&self) -> Sink {
        self.sink.clone()
    }

    pub(super) fn bytes(&self) -> usize {
        self.buffer.capacity()
    }

    pub(super) fn column(&self) -> usize {
        self.at.position.column.saturating_sub(1) as usize
    }

    pub(super) fn take_captured(&mut self) -> String {
        if !self.is_captured() {
            return String::new();
        }
        String::from_utf8(std::mem::take(&mut self.buffer)).expect("only text streams are captured")
    }

    #[inline]
    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
        self.buffer.extend_from_slice(bytes);
        self.at.offset += bytes.len();
        for piece in bytes.split_inclusive(|&byte| byte == b'\t') {
            self.at.position = self.at.position.after(piece);
            if piece.ends_with(b"\t") {
                let column = (self.at.position.column - 1).checked_next_multiple_of(TAB_WIDTH);
                self.at.position.column = column.unwrap_or(0) + 1;
            }
        }
        if self.buffer.len() >= BUFFER_BYTES || matches!(self.sink, Sink::Stdout) && *IS_TERMINAL {
            return self.flush();
        }
        Ok(())
    }

    /// What cannot be written is dropped, so that a failure is reported once.
    pub(super) fn flush(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() || self.is_captured() {
            return Ok(());
        }
        // Taken out first: if the host's writer panics, unwinding must find nothing left to write.
        let mut buffer = std::mem::take(&mut self.buffer);
        let send = |writer: &mut dyn Write| writer.write_all(&buffer).and_then(|()| writer.flush());
        let sent = match &mut self.sink {
            Sink::Capture | Sink::Refused => Err(io::ErrorKind::PermissionDenied.into()),
            Sink::Stdout => send(&mut io::stdout().lock()),
            Sink::Stderr => send(&mut io::stderr().lock()),
            Sink::Host(writer) => send(&mut *writer.lock().unwrap_or_else(PoisonError::into_inner)),
            Sink::File(file) => send(file),
        };
        buffer.clear();
        buffer.shrink_to(2 * BUFFER_BYTES);
        self.buffer = buffer;
        sent
    }

    pub(super) fn seek(&mut self, at: Bookmark) -> io::Result<()> {
        self.flush()?;
        let Sink::File(file) = &mut self.sink else {
            return Err(io::ErrorKind::NotSeekable.into());
        };
        file.seek(SeekFrom::Start(at.offset as u64))?;
        self.at = at;
        Ok(())
    }

    /// What a failed write means to the program.
    #[cold]
    pub(super) fn failure(&self, id: StreamId, error: &io::Error) -> Throw {
        if id == StreamId::OUTPUT && error.kind() == io::ErrorKind::BrokenPipe {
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
