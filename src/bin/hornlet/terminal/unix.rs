//! The terminal of Unix.

use std::io;
use std::os::fd::AsFd;

use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{Signal::SIGTSTP, kill};
use nix::sys::termios::SpecialCharacterIndices::{VMIN, VTIME};
use nix::sys::termios::{FlushArg, LocalFlags, SetArg, tcflush, tcgetattr, tcsetattr};

use super::{CONTROL_D, CONTROL_Z, MOMENT_MILLISECONDS, read_block};

/// The keys that end the input.
pub const END_OF_INPUT: &str = "Ctrl-D";

/// What arrives within a moment, if anything does. At the end of the input it is empty.
pub fn read_soon() -> io::Result<Option<Vec<u8>>> {
    let input = io::stdin();
    let mut watched = [PollFd::new(input.as_fd(), PollFlags::POLLIN)];
    match poll(&mut watched, MOMENT_MILLISECONDS) {
        Ok(0) | Err(nix::Error::EINTR) => Ok(None),
        _ => read_block().map(Some),
    }
}

/// Nothing to do: a read begins only when there is something to read.
pub fn abandon_read() {}

/// Has a terminal in raw mode report the end of the input when no key is waiting, until its mode
/// is next set. Says whether it could.
pub fn stop_waiting() -> bool {
    tcgetattr(io::stdin()).is_ok_and(|mut mode| {
        mode.control_chars[VMIN as usize] = 0;
        tcsetattr(io::stdin(), SetArg::TCSANOW, &mode).is_ok()
    })
}

/// Reads one key, which is not echoed. Ctrl-Z suspends the job, and the prompt is shown again after.
pub fn key(prompt: impl Fn() -> io::Result<()>) -> io::Result<char> {
    loop {
        match raw_key(&prompt)? {
            CONTROL_Z => kill(nix::unistd::Pid::from_raw(0), SIGTSTP)?,
            key => return Ok(key),
        }
    }
}

/// The prompt is shown only once the terminal is ready for the key.
fn raw_key(prompt: impl FnOnce() -> io::Result<()>) -> io::Result<char> {
    let input = io::stdin();
    let usual = tcgetattr(&input)?;
    let mut raw = usual.clone();
    raw.local_flags -= LocalFlags::ICANON | LocalFlags::ECHO | LocalFlags::ISIG;
    (
        raw.control_chars[VMIN as usize],
        raw.control_chars[VTIME as usize],
    ) = (1, 0);
    tcsetattr(&input, SetArg::TCSANOW, &raw)?;
    let key = prompt().and_then(|()| {
        // The end of the input leaves this in place.
        let mut byte = [CONTROL_D as u8];
        while let Err(error) = nix::unistd::read(&input, &mut byte) {
            if error != nix::Error::EINTR {
                return Err(error.into());
            }
        }
        // An arrow or an accented letter is one key, but several bytes.
        if byte[0] == b'\x1b' || !byte[0].is_ascii() {
            tcflush(&input, FlushArg::TCIFLUSH)?;
        }
        Ok(if byte[0] == b'\r' {
            '\n'
        } else {
            byte[0].into()
        })
    });
    tcsetattr(&input, SetArg::TCSANOW, &usual)?;
    key
}

/// A terminal always obeys escape sequences.
pub fn enable_colour() -> bool {
    true
}
