//! Tokens (ISO 6.4).
//!
//! The lexer never fails, and always advances. Text that is not a token becomes a [`Flaw`], which the
//! parser rejects like any other unexpected token.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until};
use nom::character::complete::char;
use nom::sequence::{delimited, preceded};

use super::characters::{
    Parsed, before, follows_end, is_alphanumeric, is_layout, is_pictogram, is_symbol, run,
    starts_name, starts_variable,
};
use super::dialect::Leniency;
use super::numerals::{TooLarge, number};
use super::quotes::{QuoteFlaw, Quoting};
use super::{Bookmark, Span};
use crate::term::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bracket {
    Round,
    Square,
    Curly,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind<'text> {
    Name(Cow<'text, str>),
    Variable,
    Number(Number),
    DoubleQuoted(Cow<'text, str>),
    BackQuoted(Cow<'text, str>),
    Open(Bracket),
    Close(Bracket),
    Comma,
    Bar,
    FullStop,
    EndOfText,
    Flawed(Flaw),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    /// The token runs to the end of the line.
    UnclosedQuote,
    /// The token runs to the end of the text.
    UnclosedComment,
    /// A bad escape or a control character, so many bytes into a quoted token.
    InsideQuotes(usize),
    FloatTooLarge,
    IntegerTooLarge,
    StrayCharacter,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'text> {
    pub(super) kind: Kind<'text>,
    /// As it was written.
    pub(super) text: &'text str,
    pub(super) offset: usize,
    pub(super) span: Span,
}

impl Token<'_> {
    pub(super) fn start(&self) -> Bookmark {
        Bookmark {
            offset: self.offset,
            position: self.span.start,
        }
    }

    pub(super) fn end(&self) -> Bookmark {
        Bookmark {
            offset: self.offset + self.text.len(),
            position: self.span.end,
        }
    }
}

/// What a lexer accepts.
#[derive(Clone, Copy)]
pub(super) struct Lexis {
    pub(super) leniency: Leniency,
    /// Whether quoted text can go on past the end of its line.
    pub(super) spans_lines: bool,
}

impl From<Leniency> for Lexis {
    fn from(leniency: Leniency) -> Self {
        Self {
            leniency,
            spans_lines: leniency > Leniency::Iso,
        }
    }
}

pub(super) struct Lexer<'text> {
    pub(super) lexis: Lexis,
    rest: &'text str,
    at: Bookmark,
}

impl<'text> Lexer<'text> {
    pub(super) fn new(text: &'text str, at: Bookmark, lexis: Lexis) -> Self {
        Self {
            lexis,
            rest: &text[at.offset..],
            at,
        }
    }

    #[inline]
    pub(super) fn token(&mut self) -> Token<'text> {
        self.pass(skip_layout(self.rest));
        let start = self.at;
        let (rest, kind) = token(self.rest, self.lexis);
        let text = self.pass(rest);
        let span = Span {
            start: start.position,
            end: self.at.position,
        };
        Token {
            kind,
            text,
            offset: start.offset,
            span,
        }
    }

    /// Whether `(` follows the latest token directly, and so makes it a functor.
    #[inline]
    pub(super) fn at_arguments(&self) -> bool {
        self.rest.starts_with('(')
    }

    /// Advances to `rest`, and returns the text that was skipped.
    #[inline]
    fn pass(&mut self, rest: &'text str) -> &'text str {
        let passed = before(self.rest, rest);
        self.at.offset += passed.len();
        self.at.position = self.at.position.after(passed.as_bytes());
        self.rest = rest;
        passed
    }
}

#[inline]
fn skip_layout(mut input: &str) -> &str {
    loop {
        input = run(input, is_layout).0;
        if !input.starts_with(['%', '/']) {
            return input;
        }
        match comment(input) {
            Ok((rest, _)) => input = rest,
            Err(_) => return input,
        }
    }
}

fn comment(input: &str) -> Parsed<'_, &str> {
    let line = preceded(char('%'), take_till(|character| character == '\n'));
    alt((line, delimited(tag("/*"), take_until("*/"), tag("*/")))).parse(input)
}

#[inline]
fn token<'text>(input: &'text str, lexis: Lexis) -> (&'text str, Kind<'text>) {
    let mut characters = input.chars();
    let Some(first) = characters.next() else {
        return (input, Kind::EndOfText);
    };
    let rest = characters.as_str();
    let name = |rest| (rest, Kind::Name(before(input, rest).into()));
    let quoted = |kind: fn(Cow<'text, str>) -> Kind<'text>| {
        let Lexis {
            leniency,
            spans_lines,
        } = lexis;
        let (rest, text) = Quoting {
            quote: first,
            leniency,
            spans_lines,
        }
        .text(input);
        let kind = match text {
            Ok(text) => kind(text),
            Err(QuoteFlaw::Unclosed) => Kind::Flawed(Flaw::UnclosedQuote),
            Err(QuoteFlaw::At(offset)) => Kind::Flawed(Flaw::InsideQuotes(offset)),
        };
        (rest, kind)
    };
    match first {
        '(' => (rest, Kind::Open(Bracket::Round)),
        ')' => (rest, Kind::Close(Bracket::Round)),
        '[' => (rest, Kind::Open(Bracket::Square)),
        ']' => (rest, Kind::Close(Bracket::Square)),
        '{' => (rest, Kind::Open(Bracket::Curly)),
        '}' => (rest, Kind::Close(Bracket::Curly)),
        ',' => (rest, Kind::Comma),
        '|' => (rest, Kind::Bar),
        '!' | ';' => name(rest),
        '0'..='9' => numeral(input, lexis.leniency),
        '\'' => quoted(Kind::Name),
        '"' => quoted(Kind::DoubleQuoted),
        '`' => quoted(Kind::BackQuoted),
        '.' if characters.next().is_none_or(follows_end) => (rest, Kind::FullStop),
        '/' if rest.starts_with('*') => ("", Kind::Flawed(Flaw::UnclosedComment)),
        _ if starts_name(first) => name(run(rest, is_alphanumeric).0),
        _ if starts_variable(first) => (run(rest, is_alphanumeric).0, Kind::Variable),
        _ if is_symbol(first) => name(run(rest, is_symbol).0),
        _ if lexis.leniency == Leniency::Swi && is_pictogram(first) => name(rest),
        _ => (rest, Kind::Flawed(Flaw::StrayCharacter)),
    }
}

fn numeral(input: &str, leniency: Leniency) -> (&str, Kind<'_>) {
    let (rest, value) = number(input, leniency);
    let kind = match value {
        Ok(value) => Kind::Number(value),
        Err(TooLarge::Float) => Kind::Flawed(Flaw::FloatTooLarge),
        Err(TooLarge::Integer) => Kind::Flawed(Flaw::IntegerTooLarge),
    };
    (rest, kind)
}
