//! Standard output, which the program shares with the answers, and standard error.
//!
//! Everything goes through here, so it is always known whether a line is unfinished.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::terminal;

static IS_MID_LINE: AtomicBool = AtomicBool::new(false);
static FAILURE: OnceLock<String> = OnceLock::new();

/// Standard output, for the engine.
pub struct ProgramOutput;

impl Write for ProgramOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write_all(bytes).inspect_err(remember)?;
        if let Some(&last) = bytes.last() {
            IS_MID_LINE.store(last != b'\n', Relaxed);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().inspect_err(remember)
    }
}

fn remember(error: &io::Error) {
    if error.kind() != io::ErrorKind::BrokenPipe {
        FAILURE.get_or_init(|| explanation(error));
    }
}

fn explanation(error: &io::Error) -> String {
    format!("cannot write to standard output: {error}")
}

/// Why some output was lost, if any was. The program may have caught the error and gone on.
pub fn failure() -> Option<&'static str> {
    FAILURE.get().map(String::as_str)
}

pub fn print(text: &str) -> io::Result<()> {
    let written = ProgramOutput
        .write_all(text.as_bytes())
        .and_then(|()| ProgramOutput.flush());
    written.map_err(|error| io::Error::new(error.kind(), explanation(&error)))
}

/// Ends the line, if one has been begun.
pub fn end_line() -> io::Result<()> {
    if IS_MID_LINE.load(Relaxed) {
        print("\n")
    } else {
        Ok(())
    }
}

/// Notes that the user has pressed Enter, so the cursor is at the start of a line.
pub fn line_was_ended() {
    IS_MID_LINE.store(false, Relaxed);
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn remark(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// As [`remark`], but starts a new line if standard output has left one unfinished on the same
/// terminal.
pub fn remark_on_new_line(text: &str) {
    if IS_MID_LINE.load(Relaxed) && io::stdout().is_terminal() && io::stderr().is_terminal() {
        remark("\n");
        line_was_ended();
    }
    remark(text);
}

pub fn takes_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb")
        && terminal::enable_colour()
}
