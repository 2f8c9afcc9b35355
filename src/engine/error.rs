//! What can go wrong, as a host sees it.

use std::{fmt, io};

use super::term::Unfit;
use super::{Term, View};
use crate::diagnostic::{Diagnostic, Severity};
use crate::error::Stop;

/// Why a query, a consult or a conversion did not finish.
///
/// The engine stays usable after every one of these. Changes that the program had already made to
/// its database are not undone. [`Engine::diagnosis`](crate::Engine::diagnosis) says where the
/// program was.
///
/// ```
/// use hornlet::{Engine, Error};
///
/// match Engine::new().query("X is 1 / 0").holds() {
///     Err(Error::Exception(ball)) => {
///         assert_eq!(ball.to_string(), "error(evaluation_error(zero_divisor),(is)/2)");
///     }
///     other => panic!("{other:?}"),
/// }
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The text of a query is not a term.
    Syntax(Diagnostic),
    /// A source had at least one error. These are all its diagnostics, warnings too, in order.
    Load(Vec<Diagnostic>),
    /// The host's file could not be read, or the engine's output could not be written.
    Io(io::Error),
    /// The program threw this ball and did not catch it. Returned from a host predicate, it is
    /// thrown.
    Exception(Term),
    /// A term is not the value that was asked for. This is the ISO term for what is wrong, such as
    /// `type_error(integer, abc)`. Returned from a host predicate, it is thrown as an `error/2`.
    Conversion(Term),
    /// The host asked for something impossible, such as a variable that the query does not have.
    Usage(String),
    /// The program reached the memory limit and did not catch `resource_error(memory)`.
    MemoryLimit,
    /// The program reached the inference limit.
    InferenceLimit,
    /// The program reached the time limit or the query's deadline.
    TimeLimit,
    /// An [`InterruptHandle`](crate::InterruptHandle) stopped the program.
    Interrupted,
    /// The program called `halt/0` or `halt/1`, with this status. The process goes on.
    Halt(i32),
    /// The program tried to write more than the [output limit](crate::Builder::output_limit).
    OutputLimit,
    /// One of the host's predicates returned this. See [`Error::host`].
    Host(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps an error of the host's own. Returned from one of its predicates, it ends the query unseen
    /// by `catch/3`, so a rule cannot take a failed look-up for a "no".
    ///
    /// ```
    /// use hornlet::{Engine, Error};
    ///
    /// let mut engine = Engine::new();
    /// engine.define("banned", |[_]| Err(Error::host(std::io::Error::other("offline"))))?;
    /// let outcome = engine.query(r"\+ catch(banned(ann), _, fail)").holds();
    /// assert!(matches!(outcome, Err(Error::Host(cause)) if cause.is::<std::io::Error>()));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn host(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Host(error.into())
    }

    /// The [`Error::Conversion`] for a term that is not of the `expected` type: a `type_error`, or an
    /// `instantiation_error` if it is unbound. See [`FromTerm`](crate::FromTerm) for an example.
    pub fn expected(expected: &str, found: &Term) -> Self {
        Self::Conversion(match found.view() {
            View::Variable(_) => "instantiation_error".into(),
            _ => Term::compound("type_error", [&expected.into(), found]),
        })
    }

    pub(super) fn reading(file: &str, error: &io::Error) -> Self {
        let cause = match error.kind() {
            _ if let Some(stop) = Stop::inside(error) => return stop.into(),
            io::ErrorKind::OutOfMemory => return Self::MemoryLimit,
            io::ErrorKind::NotFound => "there is no such file".into(),
            _ => error.to_string(),
        };
        Self::Io(io::Error::new(
            error.kind(),
            format!("cannot read {file}: {cause}"),
        ))
    }

    pub(super) fn out_of_range(range: &str, found: &Term) -> Self {
        Self::Conversion(Term::compound("domain_error", [&range.into(), found]))
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Halt(status) => Self::Halt(status),
            Stop::Interrupted => Self::Interrupted,
            Stop::TimeLimit => Self::TimeLimit,
            Stop::InferenceLimit => Self::InferenceLimit,
            Stop::OutputLimit => Self::OutputLimit,
            Stop::Host => Self::host(stop),
            Stop::OutputClosed => Self::Io(io::ErrorKind::BrokenPipe.into()),
        }
    }
}

impl From<Unfit> for Error {
    fn from(unfit: Unfit) -> Self {
        let conversion = |name, word| Self::Conversion(Term::compound(name, [word]));
        match unfit {
            Unfit::Cyclic => conversion("representation_error", "acyclic_term"),
            Unfit::NotFinite => conversion("representation_error", "finite_float"),
            Unfit::Stopped(stop) => stop.into(),
            Unfit::TooLarge => Self::MemoryLimit,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Stop::inside(&error).map_or(Self::Io(error), Self::from)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Syntax(diagnostic) => diagnostic.fmt(formatter),
            Self::Load(diagnostics) => {
                let is_error = |diagnostic: &&Diagnostic| diagnostic.severity() == Severity::Error;
                let errors = diagnostics.iter().filter(is_error).map(ToString::to_string);
                formatter.write_str(&errors.collect::<Vec<_>>().join("\n"))
            }
            Self::Io(error) => error.fmt(formatter),
            Self::Host(error) => error.fmt(formatter),
            Self::Exception(ball) => write!(formatter, "uncaught exception: {ball}"),
            Self::Conversion(fault) => describe_conversion(fault, formatter),
            Self::Usage(message) => formatter.write_str(message),
            Self::MemoryLimit => formatter.write_str("the memory limit was reached"),
            Self::InferenceLimit => formatter.write_str("the inference limit was reached"),
            Self::OutputLimit => formatter.write_str("the output limit was reached"),
            Self::TimeLimit => formatter.write_str("the time limit was reached"),
            Self::Interrupted => formatter.write_str("the program was interrupted"),
            Self::Halt(status) => write!(formatter, "the program halted with status {status}"),
        }
    }
}

fn describe_conversion(fault: &Term, formatter: &mut fmt::Formatter) -> fmt::Result {
    match fault.view() {
        View::Atom("instantiation_error") => {
            formatter.write_str("expected a value, found an unbound variable")
        }
        View::Compound("type_error", [expected, found]) => {
            let expected = expected.get().unwrap_or_else(|_| expected.to_string());
            write!(formatter, "expected {expected}, found {found}")
        }
        View::Compound("in_field", [path, inner]) if let View::Atom(path) = path.view() => {
            write!(formatter, "in the field `{path}`: ")?;
            describe_conversion(inner, formatter)
        }
        View::Compound("invalid_value", [reason]) if let View::Atom(reason) = reason.view() => {
            formatter.write_str(reason)
        }
        View::Compound("domain_error", [range, found]) => {
            write!(formatter, "{found} is out of range for {range}")
        }
        View::Compound(_, [word]) if word.view() == View::Atom("acyclic_term") => {
            formatter.write_str("the term is cyclic")
        }
        View::Compound(_, [word]) if word.view() == View::Atom("finite_float") => {
            formatter.write_str("Prolog has no NaN or infinite float")
        }
        _ => write!(formatter, "cannot convert the term: {fault}"),
    }
}

impl std::error::Error for Error {
    /// The host's error is displayed as this one, so the next in the chain is its own source.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Host(error) => error.source(),
            _ => None,
        }
    }
}
