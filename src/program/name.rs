//! The full name of a predicate: its functor and its name space.

use crate::atom::{Atom, Functor};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Space {
    /// The module `user`, where queries run and where a file without a header is loaded.
    #[default]
    User,
    /// Any other of the program's modules.
    Module(Atom),
    /// Builtins and the bundled library. No module's name leads here, so their helpers are private.
    Library,
    /// The clauses that qualify the arguments of the calls that this module makes to meta-predicates.
    Bridges(Atom),
}

impl Space {
    pub const SYSTEM: Self = Self::Module(Atom::known("system"));

    #[inline]
    pub fn named(module: Atom) -> Self {
        match module {
            Atom::USER => Self::User,
            _ => Self::Module(module),
        }
    }

    /// Whether the program's own predicates live here.
    #[inline]
    pub fn is_module(self) -> bool {
        matches!(self, Self::User | Self::Module(_))
    }

    /// The module in which a goal that is built here is called. For the library, that is `user`.
    #[inline]
    pub fn module(self) -> Atom {
        match self {
            Self::User | Self::Library => Atom::USER,
            Self::Module(module) | Self::Bridges(module) => module,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Name {
    pub functor: Functor,
    pub space: Space,
}

impl Name {
    #[inline]
    pub fn new(functor: Functor, space: Space) -> Self {
        Self { functor, space }
    }
}

/// A functor alone names a predicate in `user`.
impl From<Functor> for Name {
    #[inline]
    fn from(functor: Functor) -> Self {
        Self::new(functor, Space::User)
    }
}
