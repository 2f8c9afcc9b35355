//! Messages about a program, each tied to a place in its source.

use std::fmt;
use std::ops::Range;

use super::Location;
use crate::syntax::Span;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// One of another diagnostic's [notes](Diagnostic::notes).
    Note,
    /// Probably a mistake, but the program loaded as it is written.
    Warning,
    /// A clause was left out, or a goal did not finish.
    Error,
}

/// A message about a place in a program or a query.
///
/// It displays on one line, as `name:line:column: severity: message`.
///
/// ```
/// use hornlet::{Engine, Severity};
///
/// let warnings = Engine::new().consult_str("shapes", "area(square(Side), 1).")?;
/// let [warning] = &warnings[..] else { panic!("expected one warning") };
/// assert_eq!(warning.severity(), Severity::Warning);
/// assert_eq!((warning.source_name(), warning.line(), warning.column()), ("shapes", 1, 13));
/// assert_eq!(warning.message(), "singleton variable `Side`: it appears only once in this clause");
/// # Ok::<(), hornlet::Error>(())
/// ```
#[derive(Clone)]
pub struct Diagnostic(Box<Details>);

/// An edit to a [`Diagnostic`]'s source that probably mends the mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The text to replace, as lines and columns that count from 1. It is empty for an insertion.
    pub range: Range<(usize, usize)>,
    /// What to put there.
    pub text: String,
}

#[derive(Clone)]
struct Details {
    severity: Severity,
    kind: String,
    message: String,
    location: Location,
    help: Option<String>,
    ball: Option<String>,
    predicate: Option<String>,
    notes: Vec<Diagnostic>,
    fixes: Vec<Fix>,
    incomplete: bool,
}

impl Diagnostic {
    /// Whether this is an error, a warning or a note.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// A word for programs to match on, such as `syntax_error` or `singleton_variable`. For an ISO
    /// error it is the class, such as `type_error` or `resource_error`.
    pub fn kind(&self) -> &str {
        &self.0.kind
    }

    /// What is wrong, in words. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to put it right, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The file's path, the name given to [`consult_str`](crate::Engine::consult_str), or `query`.
    pub fn source_name(&self) -> &str {
        &self.0.location.source.name
    }

    /// The line where the place starts, counting from 1.
    pub fn line(&self) -> usize {
        self.0.location.span.start.line.max(1) as usize
    }

    /// The column where the place starts, counting characters from 1.
    pub fn column(&self) -> usize {
        self.0.location.span.start.column.max(1) as usize
    }

    /// The line and column just after the place.
    pub fn end(&self) -> (usize, usize) {
        let end = self.0.location.span.end;
        (end.line as usize, end.column as usize).max((self.line(), self.column()))
    }

    /// The text of the [line](Self::line). It is missing for a goal in a very large file, whose
    /// text is not kept once it has loaded.
    pub fn source_line(&self) -> Option<&str> {
        let Location { source, span } = &self.0.location;
        source
            .line(span.start.line)
            .filter(|_| !source.text.is_empty())
    }

    /// For an uncaught exception, the ball as `writeq/1` writes it with the program's operators.
    pub fn ball(&self) -> Option<&str> {
        self.0.ball.as_deref()
    }

    /// For a goal that was running, the predicate whose clause it is in, as `name/arity`.
    pub fn predicate(&self) -> Option<&str> {
        self.0.predicate.as_deref()
    }

    /// Other places that bear on this one. For a goal that was running, these are its callers, the
    /// nearest first. A caller whose last goal had been reached has left no trace.
    pub fn notes(&self) -> &[Self] {
        &self.0.notes
    }

    /// The edits that an editor may offer. They are alternatives, and most diagnostics have none.
    pub fn fixes(&self) -> &[Fix] {
        &self.0.fixes
    }

    /// Whether this is a syntax error that more text could put right, as when a bracket is still
    /// open at the end of a query.
    pub fn is_incomplete(&self) -> bool {
        self.0.incomplete
    }

    pub(crate) fn new(
        severity: Severity,
        kind: impl Into<String>,
        location: Location,
        message: impl Into<String>,
    ) -> Self {
        Self(Box::new(Details {
            severity,
            kind: kind.into(),
            message: message.into(),
            location,
            help: None,
            ball: None,
            predicate: None,
            notes: Vec::new(),
            fixes: Vec::new(),
            incomplete: false,
        }))
    }

    pub(crate) fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into();
        self
    }

    pub(crate) fn with_ball(mut self, ball: String) -> Self {
        self.0.ball = Some(ball);
        self
    }

    pub(crate) fn with_predicate(mut self, predicate: Option<String>) -> Self {
        self.0.predicate = predicate;
        self
    }

    pub(crate) fn with_note(mut self, note: impl Into<Option<Self>>) -> Self {
        self.0.notes.extend(note.into());
        self
    }

    pub(crate) fn with_fixes(mut self, fixes: impl IntoIterator<Item = (Span, String)>) -> Self {
        let fix = |(span, text)| Fix {
            range: range_of(span),
            text,
        };
        self.0.fixes.extend(fixes.into_iter().map(fix));
        self
    }

    pub(crate) fn incomplete_if(mut self, incomplete: bool) -> Self {
        self.0.incomplete = incomplete;
        self
    }
}

/// A span in the form that the public types have.
pub fn range_of(span: Span) -> Range<(usize, usize)> {
    let [start, end] = [span.start, span.end].map(|it| (it.line as usize, it.column as usize));
    start..end
}

impl Location {
    pub fn error(self, kind: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, kind, self, message)
    }

    pub fn warning(self, kind: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, kind, self, message)
    }

    pub fn note(self, kind: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Note, kind, self, message)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (name, line, column) = (self.source_name(), self.line(), self.column());
        let (severity, message) = (self.severity(), self.message());
        write!(formatter, "{name}:{line}:{column}: {severity}: {message}")
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut tuple = formatter.debug_tuple("Diagnostic");
        tuple.field(&self.to_string()).finish()
    }
}
