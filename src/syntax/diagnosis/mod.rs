//! Why a clause could not be read, and where the next one starts.
//!
//! The parser gives up at the first token that cannot go on, which is often well after the mistake.
//! So the clause is read again as a [`Scene`], and each rule in turn looks in it for one mistake that
//! people make. None of this runs for a correct clause.

mod brackets;
mod characters;
mod comments;
mod foreign;
mod operators;
mod punctuation;
mod scene;

use std::fmt;

use super::lexer::Lexis;
use super::parser::Failure;
use super::{Bookmark, Operators, Position, Span};
use crate::atom::{Atoms, Functor};
pub use comments::{PERCENT_FOR_REMAINDER, percent_for_remainder};
use scene::Scene;

/// The most tokens by which a rule can move the start of the next clause back. Without a limit, a text
/// full of errors would take quadratic time.
const MAX_TOKENS_READ_AGAIN: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The mistake.
    pub span: Span,
    /// The cause, in plain words.
    pub message: String,
    /// The fix.
    pub help: String,
    /// Alternative edits that may mend it: each a span, and the text to put there.
    pub fixes: Vec<(Span, String)>,
    /// Whether more text could complete the clause.
    pub incomplete: bool,
}

impl SyntaxError {
    pub(super) fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: help.into(),
            fixes: Vec::new(),
            incomplete: false,
        }
    }

    /// Says that SWI-Prolog's dialect reads the clause, as a term with this functor.
    pub(super) fn cured_by_swi(mut self, functor: Functor) -> Self {
        const SINGLE_SIDED_RULE: Functor = Functor::known("=>", 2);
        if functor == SINGLE_SIDED_RULE {
            self.help = format!(
                "a rule with `=>` needs `--dialect swi`; otherwise, {}",
                self.help
            );
        } else {
            self.help += "; or, if this is written for SWI-Prolog, use `--dialect swi`";
        }
        self
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Position { line, column } = self.span.start;
        write!(formatter, "{line}:{column}: {}", self.message)
    }
}

/// A mistake that a rule has found.
struct Finding {
    error: SyntaxError,
    /// Where the next clause starts, if the rule knows better than the scene.
    next_clause: Option<Bookmark>,
}

impl Finding {
    fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            error: SyntaxError::new(span, message, help),
            next_clause: None,
        }
    }

    fn replacing(mut self, span: Span, text: &str) -> Self {
        self.error.fixes.push((span, text.into()));
        self
    }

    /// Offers to put `text` after the mistake.
    fn adding(self, text: &str) -> Self {
        let end = self.error.span.end;
        self.replacing(Span { start: end, end }, text)
    }

    fn resuming_at(self, next_clause: Bookmark) -> Self {
        Self {
            next_clause: Some(next_clause),
            ..self
        }
    }
}

/// The first rule that finds something wins, so each comes before those that would see only the
/// symptoms of its mistake.
const RULES: &[fn(&Scene) -> Option<Finding>] = &[
    operators::foreign_comment,
    operators::unopened_comment,
    comments::swallowed_divisor,
    characters::unclosed_quote,
    characters::flawed_token,
    characters::quote_inside_quotes,
    characters::unquoted_text,
    foreign::dict,
    foreign::rational_number,
    characters::malformed_number,
    punctuation::misplaced_dot,
    operators::misspelt_operator,
    operators::joined_operators,
    punctuation::comma_for_full_stop,
    punctuation::arguments_without_name,
    brackets::full_stop_inside,
    brackets::unbalanced,
    brackets::malformed_list,
    operators::foreign_word,
    punctuation::missing_full_stop,
    operators::needs_brackets,
    punctuation::missing_term,
    operators::undeclared_operator,
    punctuation::missing_separator,
];

/// The error in the clause that begins at `start`, and the point from which to read on.
#[cold]
pub(super) fn diagnose(
    text: &str,
    start: Bookmark,
    lexis: Lexis,
    failure: Failure,
    atoms: &Atoms,
    operators: &Operators,
) -> (SyntaxError, Bookmark) {
    let scene = Scene::survey(text, start, lexis, failure, atoms, operators);
    let finding = RULES.iter().find_map(|rule| rule(&scene));
    let Finding {
        mut error,
        next_clause,
    } = finding.unwrap_or_else(|| punctuation::last_resort(&scene));
    error.incomplete = scene.is_incomplete();
    let next_clause =
        next_clause.filter(|_| scene.tokens.len() - scene.at <= MAX_TOKENS_READ_AGAIN);
    (error, next_clause.unwrap_or(scene.next_clause))
}

/// Text in backquotes, cut short if it is long.
fn quote(text: &str) -> String {
    let shown: String = text
        .chars()
        .take_while(|&character| character != '\n')
        .take(30)
        .collect();
    format!(
        "`{shown}{}`",
        if shown.len() < text.len() { "..." } else { "" }
    )
}
