//! Opening a file that may be a named pipe, so that the wait for its writer ends at `--timeout`.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use crate::keyboard;

/// A read fails with `TimedOut` when a wait for standard input would: see [`keyboard::set_timeout`].
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    if fs::metadata(path)?.is_file() {
        return Ok(Box::new(File::open(path)?));
    }
    let (path, (sender, blocks)) = (path.to_owned(), mpsc::sync_channel(1));
    thread::Builder::new().spawn(move || {
        if let Err(error) = relay(&path, &sender) {
            // If this fails, nobody is reading any more.
            let _ = sender.send(Err(error));
        }
    })?;
    Ok(Box::new(Relayed {
        blocks,
        unread: VecDeque::new(),
    }))
}

fn relay(path: &Path, blocks: &SyncSender<io::Result<Vec<u8>>>) -> io::Result<()> {
    let (mut file, mut block) = (File::open(path)?, vec![0; 64 << 10]);
    loop {
        let length = file.read(&mut block)?;
        if length == 0 || blocks.send(Ok(block[..length].to_vec())).is_err() {
            return Ok(());
        }
    }
}

/// What another thread reads from a file.
struct Relayed {
    blocks: Receiver<io::Result<Vec<u8>>>,
    unread: VecDeque<u8>,
}

impl Read for Relayed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const NAP: Duration = Duration::from_millis(25);
        while self.unread.is_empty() {
            if keyboard::is_overdue() {
                return Err(ErrorKind::TimedOut.into());
            }
            match self.blocks.recv_timeout(NAP) {
                Ok(block) => self.unread = block?.into(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.unread.read(buffer)
    }
}
