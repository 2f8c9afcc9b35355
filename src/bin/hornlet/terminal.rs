//! What the standard library cannot do with standard input: wait for a limited time or not at all,
//! and read a key without Enter.
//! Away from Unix, a wait has no limit and a key needs Enter.

use std::io;

pub const CONTROL_C: char = '\x03';
pub const CONTROL_D: char = '\x04';

/// Waits a moment at most, and says whether a read would now return at once.
#[cfg(unix)]
pub fn has_input_soon() -> bool {
    use nix::poll::{PollFd, PollFlags, poll};
    use std::os::fd::AsFd;

    const MILLISECONDS: u8 = 25;
    let input = io::stdin();
    match poll(
        &mut [PollFd::new(input.as_fd(), PollFlags::POLLIN)],
        MILLISECONDS,
    ) {
        Ok(ready) => ready > 0,
        Err(error) => error != nix::Error::EINTR,
    }
}

/// Has a terminal in raw mode report the end of the input when no key is waiting, until its mode
/// is next set. Says whether it could.
#[cfg(unix)]
pub fn stop_waiting() -> bool {
    use nix::sys::termios::{SetArg, SpecialCharacterIndices::VMIN, tcgetattr, tcsetattr};

    tcgetattr(io::stdin()).is_ok_and(|mut mode| {
        mode.control_chars[VMIN as usize] = 0;
        tcsetattr(io::stdin(), SetArg::TCSANOW, &mode).is_ok()
    })
}

/// Reads one key, which is not echoed. Ctrl-Z suspends the job, and the prompt is shown again after.
#[cfg(unix)]
pub fn key(prompt: impl Fn() -> io::Result<()>) -> io::Result<char> {
    use nix::sys::signal::{Signal::SIGTSTP, kill};

    const CONTROL_Z: char = '\x1a';
    loop {
        match raw_key(&prompt)? {
            CONTROL_Z => kill(nix::unistd::Pid::from_raw(0), SIGTSTP)?,
            key => return Ok(key),
        }
    }
}

/// The prompt is shown only once the terminal is ready for the key.
#[cfg(unix)]
fn raw_key(prompt: impl FnOnce() -> io::Result<()>) -> io::Result<char> {
    use nix::sys::termios::SpecialCharacterIndices::{VMIN, VTIME};
    use nix::sys::termios::{FlushArg, LocalFlags, SetArg, tcflush, tcgetattr, tcsetattr};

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

#[cfg(not(unix))]
pub fn has_input_soon() -> bool {
    true
}

#[cfg(not(unix))]
pub fn stop_waiting() -> bool {
    false
}

#[cfg(not(unix))]
pub fn key(prompt: impl Fn() -> io::Result<()>) -> io::Result<char> {
    prompt()?;
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(line.replace('\r', "").chars().next().unwrap_or(CONTROL_D))
}
