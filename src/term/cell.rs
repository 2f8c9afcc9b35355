//! The cell: one 64-bit word, with a tag in its three low bits.

use std::fmt;

use crate::atom::{Atom, Functor};

/// What the upper 61 bits of a cell mean.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Tag {
    /// The position of another cell. An unbound variable refers to itself.
    Reference = 0,
    /// The value itself.
    Integer = 1,
    /// An atom's number, with an arity above it. The arity is zero except in a structure's first
    /// cell, so that one comparison of cells matches both name and arity.
    Atom = 2,
    /// The position of a raw header and the float's bits.
    Float = 3,
    /// The position of a functor, which the arguments follow.
    Structure = 4,
    /// The position of a head, which the tail follows.
    List = 5,
    /// The position of a raw header, a sign word and the magnitude's words. Only for values that
    /// do not fit an `Integer`, so that equal numbers are equal terms. A string has this tag too:
    /// see [`Heap::is_string`](super::Heap::is_string).
    BigInteger = 6,
    /// The cell's own position. It is an unbound variable, and the next cell holds its attributes.
    /// Only that cell has this tag: dereferencing stops at the reference to it.
    Attributed = 7,
}

/// A term, or a word of a stack. Shifted past the tag, a position is also a byte offset.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
#[repr(transparent)]
pub struct Cell(u64);

/// The name in a raw header, which no atom has.
const RAW: Atom = Atom::from_number(u32::MAX);

impl Cell {
    pub const TAG_BITS: u32 = 3;
    pub const TAG_MASK: u64 = 7;
    pub const ARITY_SHIFT: u32 = Self::TAG_BITS + 32;
    pub const MIN_INTEGER: i64 = i64::MIN >> Self::TAG_BITS;
    pub const MAX_INTEGER: i64 = i64::MAX >> Self::TAG_BITS;
    pub const NIL: Self = Self::atom(Atom::NIL);
    pub const TRUE: Self = Self::atom(Atom::TRUE);

    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub const fn pointer(tag: Tag, position: usize) -> Self {
        Self((position as u64) << Self::TAG_BITS | tag as u64)
    }

    #[inline]
    pub const fn reference(position: usize) -> Self {
        Self::pointer(Tag::Reference, position)
    }

    #[inline]
    pub const fn atom(atom: Atom) -> Self {
        Self::functor(Functor::new(atom, 0))
    }

    #[inline]
    pub const fn functor(functor: Functor) -> Self {
        let name = (functor.name.number() as u64) << Self::TAG_BITS;
        Self((functor.arity() as u64) << Self::ARITY_SHIFT | name | Tag::Atom as u64)
    }

    /// The integer, if it is small enough to need no heap.
    #[inline]
    pub const fn small(value: i64) -> Option<Self> {
        if Self::MIN_INTEGER <= value && value <= Self::MAX_INTEGER {
            Some(Self((value << Self::TAG_BITS) as u64 | Tag::Integer as u64))
        } else {
            None
        }
    }

    /// A length, a position or a character code: these always fit.
    #[inline]
    pub const fn count(value: usize) -> Self {
        Self::pointer(Tag::Integer, value)
    }

    /// A count that may not fit a `usize`, which in WebAssembly has 32 bits. It is below 2^60.
    #[inline]
    pub const fn long_count(value: u64) -> Self {
        Self(value << Self::TAG_BITS | Tag::Integer as u64)
    }

    /// The inverse of [`Self::long_count`].
    #[inline]
    pub const fn as_long_count(self) -> u64 {
        self.0 >> Self::TAG_BITS
    }

    /// Announces `words` words that are not cells, so that a scan of the heap can skip them.
    pub const fn raw_header(words: usize) -> Self {
        Self::functor(Functor::new(RAW, words))
    }

    #[inline]
    pub const fn tag(self) -> Tag {
        match self.0 & Self::TAG_MASK {
            0 => Tag::Reference,
            1 => Tag::Integer,
            2 => Tag::Atom,
            3 => Tag::Float,
            4 => Tag::Structure,
            5 => Tag::List,
            6 => Tag::BigInteger,
            _ => Tag::Attributed,
        }
    }

    /// Whether `content`, the cell that this reference points to, shows an unbound variable.
    #[inline(always)]
    pub const fn is_unbound_in(self, content: Self) -> bool {
        content.0 == self.0 || matches!(content.tag(), Tag::Attributed)
    }

    /// Whether a cell that has been dereferenced is an unbound variable.
    #[inline]
    pub const fn is_variable(self) -> bool {
        matches!(self.tag(), Tag::Reference)
    }

    /// Whether a cell that has been dereferenced is a structure or a list cell.
    #[inline]
    pub const fn is_compound(self) -> bool {
        matches!(self.tag(), Tag::Structure | Tag::List)
    }

    /// Whether the cell means the same in any heap.
    #[inline]
    pub const fn is_immediate(self) -> bool {
        matches!(self.tag(), Tag::Integer | Tag::Atom)
    }

    /// Whether the cell is an atom or a small integer, and not the first of a structure.
    #[inline]
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub const fn is_constant(self) -> bool {
        match self.tag() {
            Tag::Atom => self.to_functor().arity() == 0,
            tag => matches!(tag, Tag::Integer),
        }
    }

    /// Where a cell points. Also the inverse of [`Self::count`].
    #[inline]
    pub const fn position(self) -> usize {
        (self.0 >> Self::TAG_BITS) as usize
    }

    /// The same kind of pointer, to another position.
    #[inline]
    pub const fn moved_to(self, position: usize) -> Self {
        Self::pointer(self.tag(), position)
    }

    /// The cell as it must be once its image lies at `start`. It takes no branch, which the processor
    /// would seldom foresee.
    #[inline(always)]
    pub fn relocated(self, start: usize) -> Self {
        let offset = Self::reference(start).0;
        Self(self.0 + std::hint::select_unpredictable(self.is_immediate(), 0, offset))
    }

    #[inline]
    pub const fn as_small(self) -> Option<i64> {
        match self.tag() {
            Tag::Integer => Some(self.0 as i64 >> Self::TAG_BITS),
            _ => None,
        }
    }

    /// The atom, or the name in a structure's first cell.
    #[inline]
    pub const fn as_atom(self) -> Option<Atom> {
        match self.tag() {
            Tag::Atom => Some(self.to_functor().name),
            _ => None,
        }
    }

    /// The meaning of a cell whose tag is `Atom`.
    #[inline]
    pub const fn to_functor(self) -> Functor {
        let name = Atom::from_number((self.0 >> Self::TAG_BITS) as u32);
        Functor::new(name, (self.0 >> Self::ARITY_SHIFT) as usize)
    }

    /// How many raw words follow this cell: none, unless it is a raw header.
    #[inline]
    pub const fn raw_words(self) -> usize {
        let name_and_tag = (1 << Self::ARITY_SHIFT) - 1;
        if self.0 & name_and_tag == Self::raw_header(0).0 {
            self.to_functor().arity()
        } else {
            0
        }
    }
}

impl From<Atom> for Cell {
    fn from(atom: Atom) -> Self {
        Self::atom(atom)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{:?}({})",
            self.tag(),
            self.0 as i64 >> Self::TAG_BITS
        )
    }
}
