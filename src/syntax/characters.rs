//! The classes of character (ISO 6.5), extended to Unicode. The reader and the writer share them.

use nom::Parser;
use nom::bytes::complete::{take_while, take_while1};

/// The letters that follow a backslash, and the control characters that they stand for.
pub(super) const CONTROL_ESCAPES: [(char, char); 7] = [
    ('a', '\x07'),
    ('b', '\x08'),
    ('t', '\t'),
    ('n', '\n'),
    ('v', '\x0B'),
    ('f', '\x0C'),
    ('r', '\r'),
];

#[inline]
pub(super) fn is_layout(character: char) -> bool {
    character.is_whitespace()
}

/// Whether the character can continue a name or a variable.
#[inline]
pub fn is_alphanumeric(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    // An accent may be saved apart from its letter.
    character.is_alphanumeric() || matches!(character, '\u{300}'..='\u{36F}')
}

#[inline]
pub(super) fn starts_variable(character: char) -> bool {
    character == '_' || character.is_uppercase() && character.is_alphabetic()
}

/// Letters that have no case start names too.
#[inline]
pub(super) fn starts_name(character: char) -> bool {
    character.is_alphabetic() && !character.is_uppercase()
}

/// Whether the character can be part of a name such as `=..`.
#[inline]
#[rustfmt::skip]
pub fn is_symbol(character: char) -> bool {
    matches!(
        character,
        '#' | '$' | '&' | '*' | '+' | '-' | '.' | '/' | ':' | '<' | '=' | '>' | '?' | '@' | '^' | '~' | '\\'
        // Arrows and mathematical operators.
        | '¬' | '±' | '×' | '÷' | '\u{2190}'..='\u{22FF}' | '\u{27F0}'..='\u{27FF}' | '\u{2A00}'..='\u{2AFF}'
    )
}

#[inline]
pub(super) fn is_quote(character: char) -> bool {
    matches!(character, '\'' | '"' | '`')
}

/// Whether a full stop before this character ends a clause.
#[inline]
pub(super) fn follows_end(character: char) -> bool {
    character == '%' || is_layout(character)
}

/// Box drawings, card suits, chess men, emoji and so on. To SWI-Prolog each is a name.
pub(super) fn is_pictogram(character: char) -> bool {
    matches!(character, '\u{2500}'..='\u{27BF}' | '\u{2B00}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}

pub(super) type Parsed<'text, T> = nom::IResult<&'text str, T, ()>;

/// The part of `input` that comes before its suffix `rest`.
#[inline]
pub(super) fn before<'text>(input: &'text str, rest: &str) -> &'text str {
    &input[..input.len() - rest.len()]
}

/// The longest prefix whose characters all pass the test, with the rest first as nom has it.
#[inline]
pub(super) fn run(input: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    let parsed: Parsed<_> = take_while(test).parse(input);
    parsed.unwrap_or((input, ""))
}

pub(super) fn digits<'text>(
    radix: u32,
) -> impl Parser<&'text str, Output = &'text str, Error = ()> {
    take_while1(move |character: char| character.is_digit(radix))
}

/// The atom that a variable's name may have been meant as.
pub fn uncapitalised(name: &str) -> String {
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    first.to_lowercase() + rest
}
