//! What a cell holds, and the alphabets in which a grid can write its digits.
//!
//! Digits run from 1 to the grid's size, whatever they look like.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    /// With the character that stands for it.
    Blank(char),
    /// Zero is a blank in some grids and a clue in others.
    Number(u8),
    Other(char),
}

pub const HYPHEN: Symbol = Symbol::Blank('-');

/// An empty field, or a space in a frame.
pub const GAP: Symbol = Symbol::Blank(' ');

impl Symbol {
    /// What `word` holds, in a line of `width` words. `None` if it is more than one cell.
    pub fn of(word: &str, width: usize) -> Option<Self> {
        // Only a grid that is too large has longer numbers, and its message should give its size.
        let is_short = word.len() <= 2 || width > 99;
        Some(match word {
            "" | " " => GAP,
            // Word processors turn hyphens into dashes.
            "-" | "--" | "–" | "—" | "−" => HYPHEN,
            "." | ".." | "_" | "__" | "·" | "•" => Self::Blank('.'),
            "null" | "None" | "nil" | "NaN" | "nan" | "NA" | "<NA>" => Self::Blank('.'),
            _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
                // pandas writes 4 as `4.0`, and NumPy as `4.` or `4.0e+00`.
                let number: f64 = word.parse().ok()?;
                let is_cell = number.fract() == 0.0 && (is_short || word.contains('.'));
                is_cell.then_some(Self::Number(number as u8))?
            }
            _ => Self::Other(word.parse().ok()?),
        })
    }

    pub fn is_blank(self) -> bool {
        matches!(self, Self::Blank(_))
    }

    /// Whether it is a clue in every grid.
    pub fn is_clue(self) -> bool {
        !self.is_blank() && self != Self::Number(0)
    }

    /// Whether some alphabet for a grid of side `size` has a use for it.
    pub fn suits(self, size: usize) -> bool {
        match self {
            Self::Blank(_) => true,
            Self::Number(number) => usize::from(number) <= size,
            Self::Other(_) => self.letter().is_some_and(|index| usize::from(index) < size),
        }
    }

    /// 0 for `A` or `a`, and so on.
    pub fn letter(self) -> Option<u8> {
        match self {
            Self::Other(c) if c.is_ascii_alphabetic() => Some(c.to_ascii_uppercase() as u8 - b'A'),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// `0` to `9`, then `A` for 10 and so on.
    Figures,
    /// `0` to `9`, then `10` and so on.
    Decimals,
    /// `A` for 1, and so on.
    Letters,
}

pub struct Alphabet {
    size: usize,
    style: Style,
    /// The value of the first symbol: 0 or 1.
    first: u8,
    zero_is_blank: bool,
    /// An unusual blank, such as `x` or `*`.
    mark: Option<Symbol>,
    lower_case: bool,
}

impl Alphabet {
    /// The first alphabet that has all the clues. Failing that, it is the one that has the most,
    /// so that the error names the stray symbol.
    pub fn of(symbols: &[Symbol], size: usize) -> Self {
        let count = |wanted| symbols.iter().filter(|&&symbol| symbol == wanted).count();
        let has_blanks = symbols.iter().any(|symbol| symbol.is_blank());
        // A digit that is repeated by mistake must not pass for a blank.
        let is_mark = |&symbol: &Symbol| {
            !has_blanks && matches!(symbol, Symbol::Other(_)) && count(symbol) > size + 1
        };
        let mark = symbols.iter().copied().find(is_mark);
        let mut clues = symbols.iter().filter(|&&symbol| Some(symbol) != mark);
        let letter = clues.find(|symbol| symbol.letter().is_some());
        let is_marked = has_blanks || mark.is_some();
        let zeros = count(Symbol::Number(0));
        let may_start_at_zero = size > 9 && (is_marked || zeros <= size);
        let alphabets = [
            (Style::Letters, 1, size == 25),
            (
                Style::Figures,
                0,
                size == 36 || may_start_at_zero && (zeros > 0 || size == 16),
            ),
            (Style::Figures, 1, size < 36),
            (Style::Decimals, 0, may_start_at_zero && zeros > 0),
            (Style::Decimals, 1, true),
            (Style::Letters, 1, size <= 26),
        ];
        let alphabet = |(style, first, is_possible): (_, _, bool)| {
            is_possible.then_some(Self {
                size,
                style,
                first,
                zero_is_blank: first == 1 && (size <= 9 || style == Style::Letters || !is_marked),
                mark,
                lower_case: matches!(letter, Some(Symbol::Other('a'..='z'))),
            })
        };
        let strays = |alphabet: &Self| symbols.iter().filter(|&&s| alphabet.is_stray(s)).count();
        let best = alphabets
            .into_iter()
            .filter_map(alphabet)
            .min_by_key(strays);
        best.expect("decimals are always possible")
    }

    pub fn is_stray(&self, symbol: Symbol) -> bool {
        !self.is_blank(symbol) && self.digit(symbol).is_none()
    }

    fn is_blank(&self, symbol: Symbol) -> bool {
        symbol.is_blank()
            || self.zero_is_blank && symbol == Symbol::Number(0)
            || self.mark == Some(symbol)
    }

    /// The digit that `symbol` stands for, unless it is a blank or a stray.
    pub fn digit(&self, symbol: Symbol) -> Option<u8> {
        let value = match (symbol, self.style) {
            _ if self.is_blank(symbol) => return None,
            (Symbol::Number(number), Style::Decimals)
            | (Symbol::Number(number @ 0..=9), Style::Figures) => number,
            (_, Style::Figures) => symbol.letter()? + 10,
            (_, Style::Letters) => symbol.letter()? + 1,
            _ => return None,
        };
        let index = value.checked_sub(self.first)?;
        (usize::from(index) < self.size).then(|| index + 1)
    }

    /// The symbol for `digit`.
    pub fn spell(&self, digit: u8) -> String {
        let a = if self.lower_case { b'a' } else { b'A' };
        match (self.style, digit - 1 + self.first) {
            (Style::Letters, value) => char::from(a + value - 1).into(),
            (Style::Figures, value @ 10..) => char::from(a + value - 10).into(),
            (_, value) => value.to_string(),
        }
    }
}
