//! Standard input, which the program shares with the top level.
//!
//! Bytes that have arrived wait in one queue, so neither reader loses the other's input. A wait for
//! more ends at the deadline, and on Ctrl-C.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::screen;
use crate::terminal::{self, CONTROL_D};

/// The error that ends a wait on Ctrl-C. The engine treats it as an interrupt.
pub const INTERRUPTED: ErrorKind = ErrorKind::ConnectionAborted;

/// The longest line or query that the top level reads.
pub const MAX_BYTES: usize = 64 << 20;

static CONTROL_C: AtomicBool = AtomicBool::new(false);
static KEYBOARD: Mutex<Keyboard> = Mutex::new(Keyboard {
    unread: VecDeque::new(),
    deadline: None,
    is_shared: false,
});

struct Keyboard {
    unread: VecDeque<u8>,
    deadline: Option<Instant>,
    is_shared: bool,
}

fn keyboard() -> MutexGuard<'static, Keyboard> {
    KEYBOARD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends waits for input once this long has passed from now.
pub fn set_timeout(timeout: Option<Duration>) {
    keyboard().deadline = timeout.map(|time| Instant::now() + time);
}

/// Waits for a person, whose time does not count towards the timeout.
pub fn off_the_clock<T>(wait: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = wait();
    if let Some(deadline) = &mut keyboard().deadline {
        *deadline += start.elapsed();
    }
    result
}

/// Whether the time for waiting is over.
pub fn is_overdue() -> bool {
    keyboard().is_overdue()
}

/// Whether the top level reads too. The engine is then given only a byte at a time.
pub fn set_shared(is_shared: bool) {
    keyboard().is_shared = is_shared;
}

/// Whether Ctrl-C has been pressed and not yet dealt with.
pub fn set_interrupted(is_interrupted: bool) {
    CONTROL_C.store(is_interrupted, Relaxed);
}

impl Keyboard {
    fn is_overdue(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn take_key(&mut self, key: char) -> bool {
        let is_next = self.unread.front() == Some(&(key as u8)) && io::stdin().is_terminal();
        is_next && self.unread.pop_front().is_some()
    }

    /// Waits until there is something to read, or says that the input has ended.
    fn fill(&mut self) -> io::Result<bool> {
        if self.take_key(CONTROL_D) {
            return Ok(false);
        }
        while self.unread.is_empty() {
            if CONTROL_C.swap(false, Relaxed) {
                terminal::abandon_read();
                return Err(INTERRUPTED.into());
            } else if self.is_overdue() {
                terminal::abandon_read();
                return Err(ErrorKind::TimedOut.into());
            }
            match terminal::read_soon() {
                Ok(None) => {}
                Ok(Some(bytes)) if bytes.is_empty() => return Ok(false),
                Ok(Some(bytes)) => {
                    self.unread.extend(&bytes);
                    if bytes.ends_with(b"\n")
                        && io::stdin().is_terminal()
                        && io::stdout().is_terminal()
                    {
                        screen::line_was_ended();
                    }
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }
}

/// The next line with its line break, or `None` at the end of the input. It stops early after what
/// may be a full stop, so that a line of many queries is not read again for each.
pub fn sentence() -> io::Result<Option<String>> {
    let is_enough = |text: &[u8]| text.ends_with(b"\n") || text.ends_with(b". ");
    let (mut keyboard, mut text) = (keyboard(), Vec::new());
    while !is_enough(&text) && text.len() <= MAX_BYTES && keyboard.fill()? {
        text.extend(keyboard.unread.pop_front());
    }
    Ok((!text.is_empty()).then(|| String::from_utf8_lossy(&text).into_owned()))
}

/// Puts `text` at the front of the unread input.
pub fn put_back(text: &str) {
    let unread = &mut keyboard().unread;
    text.bytes().rev().for_each(|byte| unread.push_front(byte));
}

/// All that has arrived and has not been read, up to any Ctrl-D, and whether there is one.
pub fn take_unread() -> (String, bool) {
    let unread = &mut keyboard().unread;
    let end = unread.iter().position(|&byte| byte == CONTROL_D as u8);
    let text = Vec::from_iter(unread.drain(..end.unwrap_or(unread.len())));
    (String::from_utf8_lossy(&text).into_owned(), end.is_some())
}

/// Whether this key was typed ahead and is next. If so, it has now been read.
pub fn take_key(key: char) -> bool {
    keyboard().take_key(key)
}

/// Standard input, for the engine.
pub struct ProgramInput;

impl Read for ProgramInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut keyboard = keyboard();
        if !keyboard.fill()? {
            return Ok(0);
        }
        let length = if keyboard.is_shared {
            buffer.len().min(1)
        } else {
            buffer.len()
        };
        keyboard.unread.read(&mut buffer[..length])
    }
}
