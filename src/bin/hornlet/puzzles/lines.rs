//! Reads a puzzle file a line at a time.
//!
//! A line keeps all its bytes, its ending included, so that a file can be printed back exactly.
//! Lines are bounded, so memory is too.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use super::report::Problem;
use crate::keyboard::ProgramInput;

/// In bytes.
const LONGEST_LINE: usize = 64 << 10;

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

pub const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub bytes: Vec<u8>,
}

impl Line {
    /// `\n`, `\r\n` or `\r`; or nothing, at the end of a file.
    pub fn ending(&self) -> &'static str {
        match self.bytes[..] {
            [.., b'\r', b'\n'] => "\r\n",
            [.., b'\n'] => "\n",
            [.., b'\r'] => "\r",
            _ => "",
        }
    }

    /// The line without its ending.
    pub fn content(&self) -> &[u8] {
        &self.bytes[..self.bytes.len() - self.ending().len()]
    }

    /// The content, for a reader that does not print it back.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.content()).replace(BYTE_ORDER_MARK, "")
    }
}

/// What messages call the file at `path`.
pub fn display_name(path: &Path) -> String {
    if path == STANDARD_INPUT {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// The lines of a file. A problem is the last item.
pub struct Lines {
    input: BufReader<Box<dyn Read + Send>>,
    number: usize,
    finished: bool,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        if path == STANDARD_INPUT {
            return Ok(Self::new(ProgramInput));
        }
        File::open(path).map(Self::new).map_err(unreadable)
    }

    fn new(input: impl Read + Send + 'static) -> Self {
        Self {
            input: BufReader::new(Box::new(input)),
            number: 0,
            finished: false,
        }
    }

    fn buffer(&mut self) -> Result<&[u8], Problem> {
        loop {
            match self.input.fill_buf() {
                Ok(_) => return Ok(self.input.buffer()),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(unreadable(error)),
            }
        }
    }

    fn read_line(&mut self) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        while !matches!(bytes.last(), Some(b'\n' | b'\r')) {
            let buffer = self.buffer()?;
            if buffer.is_empty() {
                self.finished = true;
                break;
            }
            let ending = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = ending.map_or(buffer.len(), |index| index + 1);
            bytes.extend_from_slice(&buffer[..length]);
            self.input.consume(length);
            if bytes.len() > LONGEST_LINE {
                let cause = format!("the line is too long: the limit is {LONGEST_LINE} bytes");
                return Err(Problem::bad_input(cause).on_line(self.number));
            }
        }
        if bytes.last() == Some(&b'\r') && self.buffer()?.first() == Some(&b'\n') {
            bytes.push(b'\n');
            self.input.consume(1);
        }
        if self.number == 1 && matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return Err(Problem::bad_input(
                "the file is in UTF-16; save it as UTF-8",
            ));
        }
        Ok(bytes)
    }
}

impl Iterator for Lines {
    type Item = Result<Line, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        self.number += 1;
        match self.read_line() {
            Ok(bytes) if bytes.is_empty() => None,
            Ok(bytes) => Some(Ok(Line {
                number: self.number,
                bytes,
            })),
            Err(problem) => {
                self.finished = true;
                Some(Err(problem))
            }
        }
    }
}

fn unreadable(error: io::Error) -> Problem {
    match error.kind() {
        ErrorKind::TimedOut => hornlet::Error::TimeLimit.into(),
        _ => Problem::bad_input(format!("cannot read the file: {error}")),
    }
}
