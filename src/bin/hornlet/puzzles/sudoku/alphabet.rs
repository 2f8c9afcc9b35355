//! The symbols that a grid uses for its digits, worked out from its clues.
//!
//! Digits run from 1 to the grid's size, whatever they look like. Where clues disagree about the
//! alphabet, the majority decides, so that the error names the stray symbol.

use super::row::{Symbol, letter_index};

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// `1` to `9`, then `A` and on.
    Characters,
    /// `1` to `9`, then `10` and on.
    Decimals,
    /// `A` and on.
    Letters,
}

pub struct Alphabet {
    size: usize,
    style: Style,
    /// The symbols start with `0`.
    from_zero: bool,
    zero_is_blank: bool,
    /// An unusual blank, such as `x` or `*`.
    mark: Option<Symbol>,
    lower_case: bool,
}

/// How often each kind of symbol occurs in a grid.
#[derive(Default)]
struct Census {
    blanks: usize,
    zeros: usize,
    /// `1` to `9`.
    figures: usize,
    decimals: usize,
    /// Letters among the first `size`.
    letters: usize,
    /// Those of them that could not follow the figures.
    late_letters: usize,
    lower_case: usize,
    /// The last symbol of an alphabet that starts with `1`.
    highest: usize,
}

impl Census {
    fn of(symbols: impl Iterator<Item = Symbol>, size: usize) -> Self {
        let mut census = Self::default();
        for symbol in symbols {
            match symbol {
                Symbol::Blank | Symbol::Gap => census.blanks += 1,
                Symbol::Number(0) => census.zeros += 1,
                Symbol::Number(1..=9) => census.figures += 1,
                Symbol::Number(number) => {
                    census.decimals += 1;
                    census.highest += usize::from(usize::from(number) == size);
                }
                Symbol::Other(other) => {
                    if let Some(index) = letter_index(other).filter(|&index| index < size) {
                        census.letters += 1;
                        census.late_letters += usize::from(index + 10 > size);
                        census.highest += usize::from(index + 10 == size);
                        census.lower_case += usize::from(other.is_lowercase());
                    }
                }
            }
        }
        census
    }
}

/// In a grid without the usual blanks, the symbol that occurs more often than a digit can.
fn unusual_blank(symbols: impl Iterator<Item = Symbol> + Clone, size: usize) -> Option<Symbol> {
    if symbols.clone().any(|symbol| symbol == Symbol::Blank) {
        return None;
    }
    let count = |wanted| symbols.clone().filter(|&symbol| symbol == wanted).count();
    // A digit that is repeated by mistake must not pass for a blank.
    let is_frequent =
        |&symbol: &Symbol| matches!(symbol, Symbol::Other(_)) && count(symbol) > size + 1;
    symbols.clone().find(is_frequent)
}

impl Alphabet {
    pub fn of(symbols: impl Iterator<Item = Symbol> + Clone, size: usize) -> Self {
        let mark = unusual_blank(symbols.clone(), size);
        let unmarked = symbols.map(|symbol| {
            if Some(symbol) == mark {
                Symbol::Blank
            } else {
                symbol
            }
        });
        let census = Census::of(unmarked, size);
        let style = if size > 9 && census.decimals > census.letters {
            Style::Decimals
        } else if size <= 26 && census.late_letters > census.figures
            || size == 25 && census.figures == 0
        {
            Style::Letters
        } else {
            Style::Characters
        };
        let zero_is_blank = size <= 9
            || style == Style::Letters
            || census.blanks == 0 && (census.zeros > size || census.highest > 0);
        // Hexadecimal is usual for 16 symbols, and 36 need the zero.
        let from_zero = style == Style::Characters && size == 36
            || !zero_is_blank && census.zeros > census.highest
            || !zero_is_blank && census.highest == 0 && style == Style::Characters && size == 16;
        let lower_case = 2 * census.lower_case > census.letters;
        Self {
            size,
            style,
            from_zero,
            zero_is_blank,
            mark,
            lower_case,
        }
    }

    pub fn is_blank(&self, symbol: Symbol) -> bool {
        matches!(symbol, Symbol::Blank | Symbol::Gap)
            || self.zero_is_blank && symbol == Symbol::Number(0)
            || self.mark == Some(symbol)
    }

    /// The digit that `symbol` stands for, if it is in the alphabet.
    pub fn digit(&self, symbol: Symbol) -> Option<u8> {
        let value = match (symbol, self.style) {
            (Symbol::Number(number), Style::Decimals)
            | (Symbol::Number(number @ 0..=9), Style::Characters) => usize::from(number),
            (Symbol::Other(other), Style::Characters) => letter_index(other)? + 10,
            (Symbol::Other(other), Style::Letters) => letter_index(other)? + 1,
            _ => return None,
        };
        let digit = value + usize::from(self.from_zero);
        u8::try_from(digit)
            .ok()
            .filter(|_| (1..=self.size).contains(&digit))
    }

    /// The symbol for `digit`.
    pub fn spell(&self, digit: u8) -> Spelling {
        let value = digit - u8::from(self.from_zero);
        let letter = |index| {
            if self.lower_case {
                b'a' + index
            } else {
                b'A' + index
            }
        };
        match (self.style, value) {
            (Style::Letters, _) => Spelling::One([letter(value - 1)]),
            (_, 0..=9) => Spelling::One([b'0' + value]),
            (Style::Characters, _) => Spelling::One([letter(value - 10)]),
            (Style::Decimals, _) => Spelling::Two([b'0' + value / 10, b'0' + value % 10]),
        }
    }
}

/// A digit as ASCII text.
pub enum Spelling {
    One([u8; 1]),
    Two([u8; 2]),
}

impl Spelling {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::One(bytes) => bytes,
            Self::Two(bytes) => bytes,
        }
    }
}

impl std::fmt::Display for Spelling {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(&String::from_utf8_lossy(self.bytes()))
    }
}
