//! Why a clause could not be read, and where the next one starts.
//!
//! The parser gives up at the first token that cannot go on, which is often well after the mistake.
//! So the clause is read again as a [`Scene`], and each rule in turn looks in it for one mistake that
//! people make. None of this runs for a correct clause.

mod scene;

use std::fmt;

use super::parser::Failure;
use super::{Bookmark, Operators, Span};
use crate::atom::Atoms;
use scene::Scene;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The mistake.
    pub span: Span,
    /// The cause, in plain words.
    pub message: String,
    /// The fix.
    pub help: String,
    /// Whether more text could complete the clause.
    pub incomplete: bool,
}

impl SyntaxError {
    pub(super) fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: help.into(),
            incomplete: false,
        }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let start = self.span.start;
        write!(
            formatter,
            "{}:{}: {}",
            start.line, start.column, self.message
        )
    }
}

/// The error in the clause that begins at `start`, and the point from which to read on.
#[cold]
pub(super) fn diagnose(
    text: &str,
    start: Bookmark,
    failure: Failure,
    atoms: &Atoms,
    operators: &Operators,
) -> (SyntaxError, Bookmark) {
    let scene = Scene::survey(text, start, failure, atoms, operators);
    let mut error = SyntaxError::new(
        scene.culprit().span,
        "this cannot come here",
        "look for a missing comma, operator or bracket",
    );
    error.incomplete = scene.is_incomplete();
    (error, scene.next_clause)
}
