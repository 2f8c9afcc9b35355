//! What goes wrong with a puzzle, and how that reaches the user.
//!
//! A run's exit status is the highest among its problems.

use std::fmt;
use std::io::{self, ErrorKind, Write};

use hornlet::{Error, Severity};

use crate::status::{self, ERROR, FAILURE};
use crate::{json, screen};

/// A reason why a puzzle was not solved.
#[derive(Debug)]
pub struct Problem {
    status: u8,
    file: Option<String>,
    line: Option<usize>,
    cause: String,
}

impl Problem {
    fn new(status: u8, cause: String) -> Self {
        Self {
            status,
            file: None,
            line: None,
            cause,
        }
    }

    pub fn bad_input(cause: impl Into<String>) -> Self {
        Self::new(ERROR, cause.into())
    }

    pub fn no_solution() -> Self {
        Self::new(FAILURE, "the puzzle has no solution".into())
    }

    pub fn on_line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    pub fn in_file(self, file: &str) -> Self {
        Self {
            file: Some(file.into()),
            ..self
        }
    }

    fn record(&self) -> serde_json::Value {
        let (severity, kind) = match self.status {
            FAILURE => (Severity::Warning, "no_solution"),
            ERROR => (Severity::Error, "bad_input"),
            _ => (Severity::Error, "limit"),
        };
        let mut record = json::message(severity, kind, &self.cause);
        record["file"] = self.file.as_deref().into();
        record["line"] = self.line.into();
        record
    }

    /// Prints the problem, and gives the exit status that it calls for.
    pub fn report(&self) -> u8 {
        if !json::is_enabled() || json::print(&self.record()).is_err() {
            screen::remark(&format!("{self}\n"));
        }
        self.status
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.status != FAILURE {
            write!(formatter, "error: ")?;
        }
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, "{file}:{line}: {}", self.cause),
            (Some(file), None) => write!(formatter, "{file}: {}", self.cause),
            (None, _) => write!(formatter, "{}", self.cause),
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::new(status::of_error(&error), error.to_string())
    }
}

/// Standard output takes no more, so the run should end, with at least this exit status.
pub struct OutputClosed(pub u8);

/// Writes to standard output at once. A closed pipe is no error, and is not reported.
pub fn print(text: &[u8]) -> Result<(), OutputClosed> {
    let mut output = io::stdout().lock();
    let written = if json::is_enabled() {
        json::ProgramOutput("user_output").write_all(text)
    } else {
        output.write_all(text).and_then(|()| output.flush())
    };
    written.map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => OutputClosed(0),
        _ => OutputClosed(Problem::bad_input(format!("cannot write the output: {error}")).report()),
    })
}

/// A count with its noun: "1 row", "8 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
