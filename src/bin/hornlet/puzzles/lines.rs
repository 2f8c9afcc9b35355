//! Reads a puzzle file a line at a time.
//!
//! A line keeps all its bytes, its ending included, so that a file can be printed back exactly.
//! Only UTF-16 changes, into UTF-8. Lines are bounded, so memory is too.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::report::Problem;
use crate::keyboard::ProgramInput;
use crate::pipe;

/// In bytes.
const LONGEST_LINE: usize = 64 << 10;

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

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
        String::from_utf8_lossy(self.content()).replace('\u{feff}', "")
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
        let input: Box<dyn Read + Send> = if path == STANDARD_INPUT {
            Box::new(ProgramInput)
        } else {
            pipe::open(path).map_err(unreadable)?
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        Ok(Self {
            input: BufReader::new(Box::new(decoder.utf8_passthru(true).build(input))),
            number: 0,
            finished: false,
        })
    }

    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for byte in self.input.by_ref().bytes() {
            bytes.push(byte?);
            if matches!(bytes[..], [.., b'\n' | b'\r']) || bytes.len() > LONGEST_LINE {
                break;
            }
        }
        if bytes.ends_with(b"\r") && self.input.fill_buf()?.starts_with(b"\n") {
            bytes.push(b'\n');
            self.input.consume(1);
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
        let number = self.number;
        let line = match self.read_line() {
            Ok(bytes) if bytes.len() <= LONGEST_LINE => Ok(Line { number, bytes }),
            Ok(_) => {
                let cause = format!("the line is too long: the limit is {LONGEST_LINE} bytes");
                Err(Problem::bad_input(cause).on_line(number))
            }
            Err(error) => Err(unreadable(error)),
        };
        self.finished = !line.as_ref().is_ok_and(|line| !line.ending().is_empty());
        Some(line).filter(|line| !line.as_ref().is_ok_and(|line| line.bytes.is_empty()))
    }
}

fn unreadable(error: io::Error) -> Problem {
    match error.kind() {
        ErrorKind::TimedOut => hornlet::Error::TimeLimit.into(),
        _ => Problem::bad_input(format!("cannot read the file: {error}")),
    }
}
