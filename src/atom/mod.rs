//! Atoms and functors: names as numbers.
//!
//! Atoms belong to an engine and are never renumbered, so a clone can share clauses with its
//! original. Those in [`known`] have the same number in every engine. The collector frees any other
//! atom that no term mentions, so state kept outside the heap must hold text, not an [`Atom`].

mod known;
mod table;

pub use table::Atoms;

/// A name, as its number in an engine's [`Atoms`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Atom(u32);

impl Atom {
    pub const NIL: Self = Self::known("[]");
    pub const DOT: Self = Self::known(".");
    pub const CURLY: Self = Self::known("{}");
    pub const COMMA: Self = Self::known(",");
    pub const SEMICOLON: Self = Self::known(";");
    pub const BAR: Self = Self::known("|");
    pub const ARROW: Self = Self::known("->");
    pub const SOFT_ARROW: Self = Self::known("*->");
    pub const NOT: Self = Self::known("\\+");
    pub const CUT: Self = Self::known("!");
    pub const NECK: Self = Self::known(":-");
    pub const COLON: Self = Self::known(":");
    pub const USER: Self = Self::known("user");
    pub const EQUAL: Self = Self::known("=");
    pub const LESS: Self = Self::known("<");
    pub const GREATER: Self = Self::known(">");
    pub const MINUS: Self = Self::known("-");
    pub const PLUS: Self = Self::known("+");
    pub const SLASH: Self = Self::known("/");
    pub const TRUE: Self = Self::known("true");
    pub const FALSE: Self = Self::known("false");
    pub const FAIL: Self = Self::known("fail");
    pub const CALL: Self = Self::known("call");
    pub const ERROR: Self = Self::known("error");
    /// SWI-Prolog's `f()`, a compound term with no arguments, is kept as `'$no_arguments'(f)`.
    pub const NO_ARGUMENTS: Self = Self::known("$no_arguments");
    pub const END_OF_FILE: Self = Self::known("end_of_file");

    /// The atom with this text, which must be listed in [`known`]. Use it in a `const`, so that the
    /// lookup happens at compile time and a missing name is a compile error.
    pub const fn known(text: &str) -> Self {
        Self(known::number(text))
    }

    pub const fn from_number(number: u32) -> Self {
        Self(number)
    }

    pub const fn number(self) -> u32 {
        self.0
    }
}

/// A name with an arity. It identifies a compound term's shape, or a predicate.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Functor {
    pub name: Atom,
    arity: u32,
}

impl Functor {
    /// The most arguments that a term can have.
    pub const MAX_ARITY: usize = (1 << 28) - 1;
    pub const LIST: Self = Self::new(Atom::DOT, 2);
    /// `Module:Term`
    pub const QUALIFIED: Self = Self::new(Atom::COLON, 2);

    /// The caller has checked `arity` against [`Self::MAX_ARITY`].
    pub const fn new(name: Atom, arity: usize) -> Self {
        debug_assert!(arity <= Self::MAX_ARITY);
        Self {
            name,
            arity: arity as u32,
        }
    }

    /// See [`Atom::known`].
    pub const fn known(name: &str, arity: usize) -> Self {
        Self::new(Atom::known(name), arity)
    }

    pub const fn arity(self) -> usize {
        self.arity as usize
    }
}
