//! The part of the syntax that a program can change.

use std::collections::BTreeMap;

use super::Operators;
use crate::atom::{Atom, Atoms};

/// What `"text"` is read as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DoubleQuotes {
    #[default]
    Codes,
    Chars,
    Atom,
    String,
}

/// How much the lexer and the parser accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leniency {
    Iso,
    /// Also the liberties that real programs often take, none of which ISO gives a meaning.
    Common,
    /// All that SWI-Prolog reads, but for dicts and rational numbers. Here `- 1` is no number.
    Swi,
}

#[derive(Clone, Default)]
pub struct Dialect {
    /// Whether terms are read and written as SWI-Prolog does.
    pub is_swi: bool,
    pub operators: Operators,
    pub double_quotes: DoubleQuotes,
    /// The flag `char_conversion`: whether the reader applies `conversions`.
    pub char_conversion: bool,
    /// What `char_conversion/2` has declared. No character maps to itself.
    pub conversions: BTreeMap<char, char>,
}

impl Dialect {
    pub fn swi(atoms: &mut Atoms) -> Self {
        let mut dialect = Self::default();
        dialect.adopt_swi(atoms);
        dialect
    }

    /// Keeps the operators that have been declared.
    pub fn adopt_swi(&mut self, atoms: &mut Atoms) {
        self.is_swi = true;
        self.operators = self.operators.clone().with_swi(atoms);
        self.double_quotes = DoubleQuotes::String;
    }

    pub(super) fn leniency(&self) -> Leniency {
        if self.is_swi {
            Leniency::Swi
        } else {
            Leniency::Iso
        }
    }

    /// The atoms that the collector must keep.
    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.operators.iter().map(|(name, _)| name)
    }

    pub(super) fn converts(&self) -> bool {
        self.char_conversion && !self.conversions.is_empty()
    }

    /// What the reader takes a character outside quotes for.
    #[inline]
    pub(super) fn convert(&self, character: char) -> char {
        if self.char_conversion {
            *self.conversions.get(&character).unwrap_or(&character)
        } else {
            character
        }
    }
}
