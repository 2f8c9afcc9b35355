//! The goals that only look at their arguments, which the compiler and the native tier know by name.

use std::cmp::Ordering;

use crate::arith;
use crate::atom::Functor;
use crate::term::{Number, Tag};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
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
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }
}

/// A builtin that asks only about a term's tag, but for two exceptions in SWI-Prolog's dialect.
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
