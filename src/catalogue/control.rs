//! The control constructs that join two goals.

use crate::atom::{Atom, Functor};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Control {
    /// `(First, Second)`
    And,
    /// `(Either ; Or)`
    Or,
    /// `(Condition -> Then)`
    IfThen,
    /// `(Condition *-> Then)`
    SoftIfThen,
}

impl Control {
    #[inline]
    pub fn of(functor: Functor) -> Option<Self> {
        match (functor.name, functor.arity()) {
            (Atom::COMMA, 2) => Some(Self::And),
            (Atom::SEMICOLON, 2) => Some(Self::Or),
            (Atom::ARROW, 2) => Some(Self::IfThen),
            (Atom::SOFT_ARROW, 2) => Some(Self::SoftIfThen),
            _ => None,
        }
    }
}
