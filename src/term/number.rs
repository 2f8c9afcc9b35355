//! Numbers as Rust values, and their form on the heap.

use dashu_int::{IBig, Sign, UBig, Word};

use super::{Cell, Heap, Tag};

/// A number off the heap. `Big` is only for what does not fit `Integer`, and a `Float` is finite
/// except in SWI-Prolog's dialect.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Integer(i64),
    Big(IBig),
    Float(f64),
}

impl Number {
    /// The most bits in an integer: about 2.5 million decimal digits. One step on big integers cannot
    /// be interrupted, and at this size the slowest, printing, takes about a second.
    pub const MAX_BITS: usize = 1 << 23;
}

impl From<IBig> for Number {
    fn from(value: IBig) -> Self {
        i64::try_from(&value).map_or(Self::Big(value), Self::Integer)
    }
}

impl Heap {
    #[inline]
    pub fn new_number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Integer(value) => self.new_integer(*value),
            Number::Big(value) => self.new_big_integer(value),
            Number::Float(value) => self.new_float(*value),
        }
    }

    #[inline]
    pub fn new_integer(&mut self, value: i64) -> Cell {
        Cell::small(value).unwrap_or_else(|| self.new_big_integer(&value.into()))
    }

    pub fn new_float(&mut self, value: f64) -> Cell {
        let float = Cell::pointer(Tag::Float, self.top());
        self.cells
            .extend_from_slice(&[Cell::raw_header(1), Cell::from_bits(value.to_bits())]);
        float
    }

    #[allow(
        clippy::useless_conversion,
        reason = "a `Word` is narrower on some targets"
    )]
    fn new_big_integer(&mut self, value: &IBig) -> Cell {
        let integer = Cell::pointer(Tag::BigInteger, self.top());
        let (sign, words) = value.as_sign_words();
        self.cells.push(Cell::raw_header(1 + words.len()));
        self.cells
            .push(Cell::from_bits(u64::from(sign == Sign::Negative)));
        words
            .iter()
            .for_each(|&word| self.cells.push(Cell::from_bits(word.into())));
        integer
    }

    /// The term's value, if it is a number.
    #[inline]
    pub fn number(&self, term: Cell) -> Option<Number> {
        let term = self.deref(term);
        match term.tag() {
            Tag::Integer => term.as_small().map(Number::Integer),
            Tag::Float => Some(Number::Float(self.float(term))),
            Tag::BigInteger if !self.is_string(term) => Some(self.big_integer(term).into()),
            _ => None,
        }
    }

    /// Whether a cell that has been dereferenced is an integer of any size.
    #[inline]
    pub fn is_integer(&self, term: Cell) -> bool {
        matches!(term.tag(), Tag::Integer | Tag::BigInteger) && !self.is_string(term)
    }

    /// The value of a cell whose tag is `Float`.
    #[inline]
    pub(super) fn float(&self, float: Cell) -> f64 {
        f64::from_bits(self.cells[float.position() + 1].bits())
    }

    /// The value of a cell whose tag is `BigInteger`, and which is no string.
    pub(super) fn big_integer(&self, integer: Cell) -> IBig {
        let raw = self.raw_words(integer);
        self.spend(raw.len());
        let sign = if raw[0].bits() == 0 {
            Sign::Positive
        } else {
            Sign::Negative
        };
        let words: Vec<Word> = raw[1..].iter().map(|word| word.bits() as Word).collect();
        IBig::from_parts(sign, UBig::from_words(&words))
    }

    /// The words of a float, a big integer or a string. Equal terms have equal words.
    pub fn raw_words(&self, number: Cell) -> &[Cell] {
        let header = number.position();
        &self.cells[header + 1..][..self.cells[header].raw_words()]
    }
}
