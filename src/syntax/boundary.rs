//! Finding where a clause ends, one character at a time.
//!
//! A stream must not wait for more input than a term needs, and so cannot hand the lexer a whole
//! text. This automaton knows just enough of the tokens to tell a full stop from any other dot.

use super::Dialect;
use super::characters::{follows_end, is_alphanumeric, is_layout, is_quote, is_symbol};

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    BetweenTokens,
    Word,
    Symbols,
    /// A token that so far is `0`.
    Zero,
    /// In SWI-Prolog, a token that so far is other digits, which may be the base in `16'ff`.
    Digits,
    /// A token that so far is `.`.
    Dot,
    /// A token that so far is `/`.
    Slash,
    LineComment,
    BlockComment,
    BlockCommentStar,
    /// After `0'`.
    Code,
    /// After `0''`.
    CodeQuote,
    Quoted(char),
    /// After a backslash, inside these quotes or else in a character code.
    Escape(Option<char>),
    NumericEscape(Option<char>),
}

use State::*;

/// Watches the characters of one clause go by.
#[derive(Clone, Default)]
pub struct Boundary {
    state: State,
    /// The last character that was not layout.
    last_visible: char,
}

impl Boundary {
    /// Whether the clause ends just before this character. If it does not, the character is consumed.
    #[inline]
    pub fn ends_before(&mut self, character: char, dialect: &Dialect) -> bool {
        let character = self.convert(character, dialect);
        let ends = match self.state {
            Dot => follows_end(character),
            // A quote that was left open has swallowed the full stop.
            Quoted(_) => !dialect.is_swi && character == '\n' && self.last_visible == '.',
            _ => false,
        };
        self.state = match (self.state, character) {
            _ if !dialect.is_swi => self.state.after(character),
            (Quoted(_), '\n') => self.state,
            (NumericEscape(Some(quote)), '\n') => Quoted(quote),
            (Digits, '\'') => Word,
            (Digits, '0'..='9') | (BetweenTokens | Symbols | Slash, '1'..='9') => Digits,
            _ => self.state.after(character),
        };
        if !is_layout(character) {
            self.last_visible = character;
        }
        ends
    }

    /// The character after `char_conversion/2`, which does not apply inside quotes.
    #[inline]
    pub(super) fn convert(&self, character: char, dialect: &Dialect) -> char {
        match self.state {
            Code | Quoted(_) | Escape(_) | NumericEscape(_) => character,
            _ => dialect.convert(character),
        }
    }
}

impl State {
    #[inline]
    fn after(self, character: char) -> Self {
        let after_escape = |quote: Option<char>| quote.map_or(BetweenTokens, Quoted);
        match (self, character) {
            (LineComment | Quoted(_), '\n') | (BlockCommentStar, '/') => BetweenTokens,
            (LineComment, _) => LineComment,
            (BlockComment | BlockCommentStar, '*') => BlockCommentStar,
            (BlockComment | BlockCommentStar, _) | (Slash, '*') => BlockComment,

            (Zero, '\'') => Code,
            (Code, '\'') => CodeQuote,
            (Code, '\\') => Escape(None),
            (Code, _) | (CodeQuote, '\'') => BetweenTokens,

            (Quoted(quote), '\\') => Escape(Some(quote)),
            (Quoted(quote), _) if character == quote => BetweenTokens,
            (Quoted(_), _) => self,
            // No character code continues on the next line, so this is 0 and a quoted atom.
            (Escape(None), '\n') => Quoted('\''),
            (Escape(_), '\r') => self,
            (Escape(quote), 'x' | '0'..='7') => NumericEscape(quote),
            (Escape(quote), _) | (NumericEscape(quote), '\\') => after_escape(quote),
            (NumericEscape(_), _) if character.is_ascii_hexdigit() => self,
            (NumericEscape(quote), _) => after_escape(quote).after(character),

            (Word | Zero | Digits | Dot, _) if is_alphanumeric(character) => Word,
            (Symbols | Dot | Slash, _) if is_symbol(character) => Symbols,
            (_, '0') => Zero,
            (_, '.') => Dot,
            (_, '/') => Slash,
            (_, '%') => LineComment,
            _ if is_alphanumeric(character) => Word,
            _ if is_symbol(character) => Symbols,
            _ if is_quote(character) => Quoted(character),
            _ => BetweenTokens,
        }
    }
}

/// The length in bytes of the first clause, through its full stop, if the text holds all of it.
pub fn clause_length(text: &str, dialect: &Dialect) -> Option<usize> {
    let mut boundary = Boundary::default();
    let mut characters = text.char_indices().chain([(text.len(), '\n')]);
    let (length, _) =
        characters.find(|&(_, character)| boundary.ends_before(character, dialect))?;
    Some(length)
}
