//! Tokens (ISO 6.4).
//!
//! The lexer never fails and always moves on: text that is no token becomes a [`Flaw`], which the
//! parser finds as unexpected as any other token in the wrong place.

use std::borrow::Cow;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while, take_while1};
use nom::character::complete::{anychar, char, digit1, line_ending, one_of, satisfy};
use nom::combinator::{opt, recognize, value};
use nom::sequence::{delimited, preceded, terminated};

use super::characters::{
    CONTROL_ESCAPES, follows_end, is_alphanumeric, is_layout, is_quote, is_symbol, starts_name,
    starts_variable,
};
use super::{Bookmark, Span};
use crate::term::Number;

type Parsed<'text, T> = nom::IResult<&'text str, T, ()>;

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

pub(super) struct Lexer<'text> {
    rest: &'text str,
    at: Bookmark,
}

impl<'text> Lexer<'text> {
    pub(super) fn new(text: &'text str, at: Bookmark) -> Self {
        Self {
            rest: &text[at.offset..],
            at,
        }
    }

    #[inline]
    pub(super) fn token(&mut self) -> Token<'text> {
        self.pass(skip_layout(self.rest));
        let start = self.at;
        let (rest, kind) = token(self.rest);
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

    /// Moves on to `rest`, and returns the text passed.
    #[inline]
    fn pass(&mut self, rest: &'text str) -> &'text str {
        let passed = before(self.rest, rest);
        self.at.offset += passed.len();
        self.at.position = self.at.position.after(passed.as_bytes());
        self.rest = rest;
        passed
    }
}

/// The part of `input` that comes before its suffix `rest`.
#[inline]
fn before<'text>(input: &'text str, rest: &str) -> &'text str {
    &input[..input.len() - rest.len()]
}

/// The longest prefix whose characters all pass the test, with the rest first as nom has it.
#[inline]
fn run(input: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    let parsed: Parsed<_> = take_while(test).parse(input);
    parsed.unwrap_or((input, ""))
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
fn token(input: &str) -> (&str, Kind<'_>) {
    let mut characters = input.chars();
    let Some(first) = characters.next() else {
        return (input, Kind::EndOfText);
    };
    let rest = characters.as_str();
    let name = |rest| (rest, Kind::Name(before(input, rest).into()));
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
        '0'..='9' => number(input),
        '\'' => quoted(input, first, Kind::Name),
        '"' => quoted(input, first, Kind::DoubleQuoted),
        '`' => quoted(input, first, Kind::BackQuoted),
        '.' if characters.next().is_none_or(follows_end) => (rest, Kind::FullStop),
        '/' if rest.starts_with('*') => ("", Kind::Flawed(Flaw::UnclosedComment)),
        _ if starts_name(first) => name(run(rest, is_alphanumeric).0),
        _ if starts_variable(first) => (run(rest, is_alphanumeric).0, Kind::Variable),
        _ if is_symbol(first) => name(run(rest, is_symbol).0),
        _ => (rest, Kind::Flawed(Flaw::StrayCharacter)),
    }
}

/// The longest number at the start of `input`, which is a digit: `0xg` is `0`, and then a name.
fn number(input: &str) -> (&str, Kind<'_>) {
    if let Some(rest) = input.strip_prefix('0')
        && let Ok(token) = prefixed_integer(rest)
    {
        return token;
    }
    let (rest, digits) = run(input, |character| character.is_ascii_digit());
    let Ok((rest, _)) = fraction(rest) else {
        return (rest, integer(digits, 10));
    };
    match before(input, rest).parse::<f64>() {
        Ok(float) if float.is_finite() => (rest, Kind::Number(Number::Float(float))),
        _ => (rest, Kind::Flawed(Flaw::FloatTooLarge)),
    }
}

fn fraction(input: &str) -> Parsed<'_, &str> {
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    recognize((char('.'), digit1, opt(exponent))).parse(input)
}

/// What can follow the `0` of `0'a`, `0b1`, `0o7` or `0xF`.
fn prefixed_integer(input: &str) -> Parsed<'_, Kind<'_>> {
    let based = |letter, radix| {
        preceded(char(letter), digits(radix)).map(move |digits| integer(digits, radix))
    };
    let code = preceded(char('\''), |input| quoted_character(input, '\''))
        .map(|character| Kind::Number(Number::Integer(u32::from(character).into())));
    alt((code, based('b', 2), based('o', 8), based('x', 16))).parse(input)
}

fn digits<'text>(radix: u32) -> impl Parser<&'text str, Output = &'text str, Error = ()> {
    take_while1(move |character: char| character.is_digit(radix))
}

#[inline]
fn integer(digits: &str, radix: u32) -> Kind<'static> {
    match i64::from_str_radix(digits, radix) {
        Ok(small) => Kind::Number(Number::Integer(small)),
        Err(_) => {
            big_integer(digits, radix).map_or(Kind::Flawed(Flaw::IntegerTooLarge), Kind::Number)
        }
    }
}

/// Converting digits takes more than linear time, so far too many are refused unread.
fn big_integer(digits: &str, radix: u32) -> Option<Number> {
    let digits = digits.trim_start_matches('0');
    if (digits.len() - 1) * radix.ilog2() as usize >= Number::MAX_BITS {
        return None;
    }
    let value = IBig::from_str_radix(digits, radix).expect("these are digits");
    (value.bit_len() <= Number::MAX_BITS).then_some(Number::Big(value))
}

/// Whether the character stands for itself inside these quotes.
fn is_literal(character: char, quote: char) -> bool {
    character != quote && character != '\\' && !character.is_ascii_control()
}

fn quoted_character(input: &str, quote: char) -> Parsed<'_, char> {
    let doubled = value(quote, (char(quote), char(quote)));
    let literal = satisfy(|character| is_literal(character, quote));
    alt((literal, doubled, preceded(char('\\'), escape))).parse(input)
}

/// What follows a backslash.
fn escape(input: &str) -> Parsed<'_, char> {
    let itself = satisfy(|character| character == '\\' || is_quote(character));
    let control = anychar.map_opt(|letter| {
        let known = CONTROL_ESCAPES.iter().find(|escape| escape.0 == letter);
        known.map(|escape| escape.1)
    });
    let numeric = |radix| {
        terminated(digits(radix), char('\\'))
            .map_opt(move |digits| char::from_u32(u32::from_str_radix(digits, radix).ok()?))
    };
    alt((
        itself,
        control,
        numeric(8),
        preceded(char('x'), numeric(16)),
    ))
    .parse(input)
}

/// A backslash at the end of a line, which stands for nothing.
fn continuation(input: &str) -> Parsed<'_, &str> {
    preceded(char('\\'), line_ending).parse(input)
}

/// A bad escape or a control character: as much as must be skipped to find the closing quote.
fn bad_character(input: &str) -> Parsed<'_, &str> {
    let numeric = (
        char('\\'),
        one_of("x01234567"),
        opt(digits(16)),
        opt(char('\\')),
    );
    alt((
        recognize(numeric),
        recognize(satisfy(|character| character != '\n')),
    ))
    .parse(input)
}

fn quoted<'text>(
    input: &'text str,
    quote: char,
    kind: fn(Cow<'text, str>) -> Kind<'text>,
) -> (&'text str, Kind<'text>) {
    let (mut rest, literal) = run(&input[1..], |character| is_literal(character, quote));
    let mut text = Cow::Borrowed(literal);
    let mut flaw = None;
    loop {
        if let Ok((after, character)) = quoted_character(rest, quote) {
            text.to_mut().push(character);
            rest = after;
        } else if let Some(after) = rest.strip_prefix(quote) {
            return (after, flaw.map_or(kind(text), Kind::Flawed));
        } else if let Ok((after, _)) = continuation(rest) {
            rest = after;
        } else if let Ok((after, _)) = bad_character(rest) {
            flaw.get_or_insert(Flaw::InsideQuotes(input.len() - rest.len()));
            rest = after;
        } else {
            return (rest, Kind::Flawed(Flaw::UnclosedQuote));
        }
    }
}
