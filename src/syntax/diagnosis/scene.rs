//! The tokens of a clause that could not be read, and what they show of its shape.
//!
//! A faulty clause may have lost its full stop, so its end is also sought in the layout: a line that
//! starts as far left as the clause did is likely to be the next clause.

use std::ops::RangeInclusive;

use crate::atom::Atoms;
use crate::syntax::lexer::{Flaw, Kind, Lexer, Lexis, Token};
use crate::syntax::operators::Roles;
use crate::syntax::parser::{Failure, Reason};
use crate::syntax::{Bookmark, Operators, Span};

pub(super) struct Scene<'a> {
    pub(super) text: &'a str,
    pub(super) lexis: Lexis,
    atoms: &'a Atoms,
    operators: &'a Operators,
    /// The last is what ended the clause: a full stop, the end of the text, an unclosed quote, or
    /// the first token of the next clause.
    pub(super) tokens: Vec<Token<'a>>,
    /// The index of the token at which the parser gave up.
    pub(super) at: usize,
    pub(super) reason: Reason,
    pub(super) next_clause: Bookmark,
}

impl<'a> Scene<'a> {
    pub(super) fn survey(
        text: &'a str,
        start: Bookmark,
        lexis: Lexis,
        failure: Failure,
        atoms: &'a Atoms,
        operators: &'a Operators,
    ) -> Self {
        let mut scene = Self {
            text,
            lexis,
            atoms,
            operators,
            tokens: Vec::new(),
            at: 0,
            reason: failure.reason,
            next_clause: start,
        };
        let mut lexer = Lexer::new(text, start, lexis);
        // If the clause's own lines are not indented, a line at the margin need not start a new clause.
        let mut is_indented = true;
        scene.next_clause = loop {
            let token = lexer.token();
            let (start, end) = (token.start(), token.end());
            let is_last = match token.kind {
                Kind::FullStop | Kind::EndOfText => true,
                Kind::Flawed(Flaw::UnclosedQuote) => ends_with_full_stop(token.text),
                _ => false,
            };
            let index = scene.tokens.len();
            scene.tokens.push(token);
            if start.offset <= failure.offset {
                scene.at = index;
            }
            // Past the mistake, a quote that is left open must not take the next clauses with it.
            lexer.lexis.spans_lines &= start.offset < failure.offset;
            if is_last {
                break end;
            }
            if scene.is_at_margin(index) {
                if start.offset >= failure.offset
                    && (is_indented || scene.follows_blank_line(index))
                    && scene.could_start_clause(index)
                {
                    break start;
                }
                is_indented = false;
            }
        };
        scene
    }

    /// The token at which the parser gave up.
    pub(super) fn culprit(&self) -> &Token<'a> {
        &self.tokens[self.at]
    }

    /// The token before the culprit.
    pub(super) fn previous(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.at.checked_sub(1)?)
    }

    /// The indices of the culprit and of the token before it, in order.
    pub(super) fn suspects(&self) -> RangeInclusive<usize> {
        self.at.saturating_sub(1)..=self.at
    }

    /// The text from the start of a token on.
    pub(super) fn text_from(&self, index: usize) -> &'a str {
        &self.text[self.tokens[index].offset..]
    }

    /// The span of the first `length` bytes of [`Self::text_from`].
    pub(super) fn span_from(&self, index: usize, length: usize) -> Span {
        let start = self.tokens[index].span.start;
        Span {
            start,
            end: start.after(&self.text_from(index).as_bytes()[..length]),
        }
    }

    /// Whether a token follows the one before it with no layout between them.
    pub(super) fn is_joined(&self, index: usize) -> bool {
        (1..self.tokens.len()).contains(&index) && self.gap_before(index).is_empty()
    }

    /// Whether the token is followed directly by `(`.
    pub(super) fn is_functor(&self, index: usize) -> bool {
        self.text[self.tokens[index].end().offset..].starts_with('(')
    }

    /// Whether the token is a name that is no operator.
    pub(super) fn is_plain_name(&self, token: &Token) -> bool {
        matches!(token.kind, Kind::Name(_)) && self.roles(token).is_none()
    }

    /// The indices of the brackets that are still open before a token, innermost last.
    pub(super) fn open_brackets(&self, before: usize) -> Vec<usize> {
        let mut open = Vec::new();
        for (index, token) in self.tokens[..before].iter().enumerate() {
            match token.kind {
                Kind::Open(_) => open.push(index),
                Kind::Close(_) => drop(open.pop()),
                _ => {}
            }
        }
        open
    }

    /// Whether a rule's body, or a directive, has begun before a token.
    pub(super) fn is_in_body(&self, index: usize) -> bool {
        self.tokens[..index].iter().any(is_neck)
    }

    pub(super) fn is_incomplete(&self) -> bool {
        match self.culprit().kind {
            Kind::EndOfText | Kind::Flawed(Flaw::UnclosedComment) => true,
            Kind::Flawed(Flaw::UnclosedQuote) => self.culprit().text.ends_with('\n'),
            _ => {
                let is_last = self
                    .tokens
                    .get(self.at + 1)
                    .is_some_and(|next| next.kind == Kind::EndOfText);
                self.reason == Reason::BareOperator && is_last
            }
        }
    }

    /// What the token means as an operator, if it is one.
    pub(super) fn roles(&self, token: &Token) -> Option<Roles> {
        match &token.kind {
            Kind::Name(name) => self.roles_of(name),
            Kind::Comma | Kind::Bar => self.roles_of(token.text),
            _ => None,
        }
    }

    pub(super) fn roles_of(&self, name: &str) -> Option<Roles> {
        self.operators.roles(self.atoms.find(name)?)
    }

    /// The layout and comments before a token other than the first.
    pub(super) fn gap_before(&self, index: usize) -> &'a str {
        &self.text[self.tokens[index - 1].end().offset..self.tokens[index].offset]
    }

    /// Whether a token other than the first is the first on its line.
    pub(super) fn starts_line(&self, index: usize) -> bool {
        index > 0 && self.tokens[index - 1].span.end.line < self.tokens[index].span.start.line
    }

    /// Whether the token starts a line, no further right than the clause does.
    pub(super) fn is_at_margin(&self, index: usize) -> bool {
        self.starts_line(index)
            && self.tokens[index].span.start.column <= self.tokens[0].span.start.column
    }

    fn follows_blank_line(&self, index: usize) -> bool {
        self.tokens[index - 1].span.end.line + 1 < self.tokens[index].span.start.line
    }

    fn could_start_clause(&self, index: usize) -> bool {
        let (previous, token) = (&self.tokens[index - 1], &self.tokens[index]);
        let is_head = self.is_plain_name(token);
        let ends_term = match previous.kind {
            Kind::Open(_) | Kind::Comma | Kind::Bar => false,
            Kind::Flawed(Flaw::UnclosedQuote) => {
                !previous.text.trim_end().ends_with([',', ';', '-', '>'])
            }
            _ => self.roles(previous).is_none(),
        };
        ends_term && (is_head || matches!(token.text, ":-" | "?-"))
    }
}

pub(super) fn is_neck(token: &Token) -> bool {
    matches!(token.text, ":-" | "-->" | "?-")
}

/// Whether a line ends in a full stop, perhaps with a comment after it.
pub(super) fn ends_with_full_stop(line: &str) -> bool {
    let ends = |text: &str| text.trim_end().ends_with('.');
    ends(line) || line.split('%').rev().skip(1).any(ends)
}
