//! The goals that only look at their arguments, which the compiler and the native tier know by name.

use std::cmp::Ordering;

use crate::arith;
use crate::atom::Functor;
use crate::term::{Cell, Number, Tag};

/// Each has a bit for the orders that it accepts: less is the lowest, and greater the highest.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Comparison {
    Equal = 0b010,
    NotEqual = 0b101,
    Less = 0b001,
    LessOrEqual = 0b011,
    Greater = 0b100,
    GreaterOrEqual = 0b110,
}

impl Comparison {
    const ARITHMETIC: [(Functor, Self); 6] = [
        (Functor::known("=:=", 2), Self::Equal),
        (Functor::known("=\\=", 2), Self::NotEqual),
        (Functor::known("<", 2), Self::Less),
        (Functor::known("=<", 2), Self::LessOrEqual),
        (Functor::known(">", 2), Self::Greater),
        (Functor::known(">=", 2), Self::GreaterOrEqual),
    ];
    const STANDARD_ORDER: [(Functor, Self); 6] = [
        (Functor::known("==", 2), Self::Equal),
        (Functor::known("\\==", 2), Self::NotEqual),
        (Functor::known("@<", 2), Self::Less),
        (Functor::known("@=<", 2), Self::LessOrEqual),
        (Functor::known("@>", 2), Self::Greater),
        (Functor::known("@>=", 2), Self::GreaterOrEqual),
    ];

    /// The comparison that `=:=` or one of its kin makes.
    pub fn of_numbers(goal: Functor) -> Option<Self> {
        Self::ARITHMETIC
            .iter()
            .find(|row| row.0 == goal)
            .map(|row| row.1)
    }

    /// The comparison that `==` or one of its kin makes.
    pub fn of_terms(goal: Functor) -> Option<Self> {
        Self::STANDARD_ORDER
            .iter()
            .find(|row| row.0 == goal)
            .map(|row| row.1)
    }

    /// Only `=\=` holds of NaN.
    #[inline]
    pub fn holds(self, left: &Number, right: &Number) -> bool {
        arith::order(left, right).map_or(self == Self::NotEqual, |order| self.accepts(order))
    }

    #[inline]
    pub fn accepts(self, order: Ordering) -> bool {
        self as u8 >> (order as i8 + 1) & 1 != 0
    }
}

/// A type test, such as `atom/1`. The term's tag decides it, except for strings and `[]` in
/// SWI-Prolog's dialect, which have the tags of big integers and atoms.
#[derive(Clone, Copy)]
pub struct TypeTest {
    /// A bit for each [`Tag`] that passes.
    pub tags: u8,
}

impl TypeTest {
    const ALL: [(Functor, &[Tag]); 9] = [
        (Functor::known("var", 1), &[Tag::Reference]),
        (
            Functor::known("nonvar", 1),
            &[
                Tag::Integer,
                Tag::Atom,
                Tag::Float,
                Tag::Structure,
                Tag::List,
                Tag::BigInteger,
            ],
        ),
        (Functor::known("atom", 1), &[Tag::Atom]),
        (
            Functor::known("number", 1),
            &[Tag::Integer, Tag::Float, Tag::BigInteger],
        ),
        (
            Functor::known("integer", 1),
            &[Tag::Integer, Tag::BigInteger],
        ),
        (Functor::known("float", 1), &[Tag::Float]),
        (
            Functor::known("atomic", 1),
            &[Tag::Integer, Tag::Atom, Tag::Float, Tag::BigInteger],
        ),
        (Functor::known("compound", 1), &[Tag::Structure, Tag::List]),
        (
            Functor::known("callable", 1),
            &[Tag::Atom, Tag::Structure, Tag::List],
        ),
    ];

    /// The answer for a dereferenced term, unless it depends on more than the tag.
    #[inline]
    pub fn decides(self, term: Cell) -> Option<bool> {
        let is_doubtful = term.tag() == Tag::BigInteger || term == Cell::NIL && self.refuses_nil();
        (!is_doubtful).then(|| self.admits(term.tag()))
    }

    #[inline]
    fn admits(self, tag: Tag) -> bool {
        self.tags & 1 << tag as u8 != 0
    }

    /// Whether it wants a number, and so refuses a string, which has the tag of a big integer.
    pub fn refuses_strings(self) -> bool {
        self.admits(Tag::BigInteger) && !self.admits(Tag::Atom)
    }

    /// Whether it wants an atom, and so refuses SWI-Prolog's `[]`, which has the tag of one.
    pub fn refuses_nil(self) -> bool {
        self.admits(Tag::Atom) && !self.admits(Tag::Integer)
    }

    pub fn of(goal: Functor) -> Option<Self> {
        let (_, tags) = Self::ALL.iter().find(|row| row.0 == goal)?;
        Some(Self {
            tags: tags.iter().map(|&tag| 1 << tag as u8).sum(),
        })
    }
}
