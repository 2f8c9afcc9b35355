//! Named pipes and devices, for which a system call may never return.
//!
//! Each such call is made on a thread of its own, so that the engine can give up waiting when its
//! [`Alarm`] goes off. The error then holds the [`Stop`](crate::error::Stop).

use std::collections::VecDeque;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::Alarm;
use crate::platform::Instant;

/// The time between looks at the alarm.
const NAP: Duration = Duration::from_millis(10);
/// A write gets this long whatever the alarm says, so that a query's last output is not lost.
const WRITE_GRACE: Duration = Duration::from_millis(250);
const BLOCK_BYTES: usize = 64 << 10;

pub struct Pipe {
    file: Arc<File>,
    alarm: Arc<Alarm>,
    /// A read or a write that was given up on, and must end before the next begins.
    unfinished: Option<Call<Vec<u8>>>,
    unread: VecDeque<u8>,
}

impl Pipe {
    /// Whether the path names something other than a plain file or a folder.
    pub fn is_at(path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    pub fn open(path: &Path, options: &OpenOptions, alarm: &Arc<Alarm>) -> io::Result<Self> {
        let (path, options) = (path.to_owned(), options.clone());
        let file = Call::start(move || options.open(path))?.wait(alarm, Duration::ZERO)??;
        Ok(Self {
            file: Arc::new(file),
            alarm: alarm.clone(),
            unfinished: None,
            unread: VecDeque::new(),
        })
    }

    /// Waits for the unfinished call, if there is one, and gives the bytes that it has read.
    fn finish(&mut self, grace: Duration) -> io::Result<Vec<u8>> {
        let Some(call) = &self.unfinished else {
            return Ok(Vec::new());
        };
        let outcome = call.wait(&self.alarm, grace)?;
        self.unfinished = None;
        outcome
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            if self.unfinished.is_none() {
                let file = self.file.clone();
                self.unfinished = Some(Call::start(move || {
                    let mut block = vec![0; BLOCK_BYTES];
                    let length = (&*file).read(&mut block)?;
                    block.truncate(length);
                    Ok(block)
                })?);
            }
            self.unread = self.finish(Duration::ZERO)?.into();
        }
        self.unread.read(buffer)
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.finish(WRITE_GRACE)?;
        let (file, block) = (self.file.clone(), bytes.to_vec());
        let write = move || (&*file).write_all(&block).map(|()| Vec::new());
        self.unfinished = Some(Call::start(write)?);
        self.finish(WRITE_GRACE).map(|_| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A system call in progress on another thread.
struct Call<T>(Receiver<io::Result<T>>);

impl<T: Send + 'static> Call<T> {
    fn start(call: impl FnOnce() -> io::Result<T> + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        // Sending fails only if nobody wants the outcome any more.
        thread::Builder::new().spawn(move || drop(sender.send(call())))?;
        Ok(Self(receiver))
    }

    /// The outer error is the alarm's, which is not heeded until `grace` has passed.
    fn wait(&self, alarm: &Alarm, grace: Duration) -> io::Result<io::Result<T>> {
        let start = Instant::now();
        loop {
            if start.elapsed() >= grace {
                alarm.check().map_err(io::Error::other)?;
            }
            match self.0.recv_timeout(NAP) {
                Err(RecvTimeoutError::Timeout) => {}
                outcome => return outcome.map_err(io::Error::other),
            }
        }
    }
}
