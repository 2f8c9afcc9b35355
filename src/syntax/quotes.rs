//! Quoted text (ISO 6.4.2), and the further escapes that SWI-Prolog has.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while_m_n};
use nom::character::complete::{anychar, char, line_ending, one_of, satisfy};
use nom::combinator::{opt, recognize, value};
use nom::sequence::{preceded, terminated};

use super::characters::{CONTROL_ESCAPES, Parsed, digits, is_layout, is_quote, run};
use super::dialect::Leniency;

pub(super) enum QuoteFlaw {
    Unclosed,
    /// A bad escape or a control character, so many bytes into the token.
    At(usize),
}

/// One kind of quotes, and what they may hold.
#[derive(Clone, Copy)]
pub(super) struct Quoting {
    pub(super) quote: char,
    pub(super) leniency: Leniency,
    pub(super) spans_lines: bool,
}

impl Quoting {
    /// The text that remains, and what the quotes at the start of `input` hold.
    pub(super) fn text(self, input: &str) -> (&str, Result<Cow<'_, str>, QuoteFlaw>) {
        let (mut rest, literal) = run(&input[1..], |character| self.is_literal(character));
        let mut text = Cow::Borrowed(literal);
        let mut flaw = None;
        loop {
            if let Ok((after, character)) = self.character(rest) {
                text.to_mut().push(character);
                rest = after;
            } else if let Some(after) = rest.strip_prefix(self.quote) {
                return (after, flaw.map_or(Ok(text), Err));
            } else if let Ok((after, _)) = self.continuation(rest) {
                rest = after;
            } else if let Ok((after, _)) = bad_character(rest) {
                flaw.get_or_insert(QuoteFlaw::At(input.len() - rest.len()));
                rest = after;
            } else {
                return (rest, Err(QuoteFlaw::Unclosed));
            }
        }
    }

    /// Whether the character stands for itself.
    #[inline]
    fn is_literal(self, character: char) -> bool {
        match character {
            '\\' => false,
            '\n' | '\r' => self.spans_lines,
            '\t' => self.leniency > Leniency::Iso,
            _ if character.is_ascii_control() => self.leniency == Leniency::Swi,
            _ => character != self.quote,
        }
    }

    pub(super) fn character(self, input: &str) -> Parsed<'_, char> {
        let doubled = value(self.quote, (char(self.quote), char(self.quote)));
        let literal = satisfy(|character| self.is_literal(character));
        let escape = |input| match self.leniency {
            Leniency::Swi => alt((escape, swi_escape)).parse(input),
            _ => escape(input),
        };
        alt((literal, doubled, preceded(char('\\'), escape))).parse(input)
    }

    /// A backslash at the end of a line, which stands for nothing. In SWI-Prolog the indentation
    /// after it does not count either, nor any layout after `\c`.
    fn continuation(self, input: &str) -> Parsed<'_, &str> {
        let mut line_end = preceded(char('\\'), line_ending);
        if self.leniency < Leniency::Swi {
            return line_end.parse(input);
        }
        let indentation = take_while(|character| character != '\n' && is_layout(character));
        alt((
            preceded(line_end, indentation),
            preceded(tag("\\c"), take_while(is_layout)),
        ))
        .parse(input)
    }
}

/// What follows a backslash.
fn escape(input: &str) -> Parsed<'_, char> {
    let itself = satisfy(|character| character == '\\' || is_quote(character));
    let control = anychar.map_opt(|letter| {
        let known = CONTROL_ESCAPES.iter().find(|escape| escape.0 == letter);
        known.map(|escape| escape.1)
    });
    alt((itself, control, terminated(numeric_escape, char('\\')))).parse(input)
}

fn swi_escape(input: &str) -> Parsed<'_, char> {
    let unicode = |letter, length| {
        let digits = take_while_m_n(length, length, |digit: char| digit.is_ascii_hexdigit());
        preceded(char(letter), digits).map_opt(|digits| coded(digits, 16))
    };
    let (escape, space) = (value('\x1B', char('e')), value(' ', char('s')));
    alt((
        escape,
        space,
        unicode('u', 4),
        unicode('U', 8),
        numeric_escape,
    ))
    .parse(input)
}

fn numeric_escape(input: &str) -> Parsed<'_, char> {
    let code = |radix| digits(radix).map_opt(move |digits| coded(digits, radix));
    alt((code(8), preceded(char('x'), code(16)))).parse(input)
}

fn coded(digits: &str, radix: u32) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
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
