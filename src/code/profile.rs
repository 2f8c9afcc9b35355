//! What the interpreter has seen happen at some place, for native code to speculate on.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::term::Cell;

/// A set of events that only grows.
#[derive(Debug, Default)]
pub struct Profile(AtomicU8);

impl Profile {
    /// For an expression: the kinds of value that it has had.
    pub const INTEGER: u8 = 1;
    pub const FLOAT: u8 = 2;
    /// A big integer, or a term that had to be evaluated.
    pub const OTHER: u8 = 4;
    /// An intermediate result that fits a word but not a cell.
    pub const WIDE: u8 = 8;

    /// For an argument that could tell clauses apart, and for the term that a pattern is matched with.
    pub const BOUND: u8 = 1;
    pub const UNBOUND: u8 = 2;
    /// When the pattern is a register, `BOUND` and `UNBOUND` describe the term, and imply that the
    /// register was bound. The other cases are: only the register was unbound; both were unbound;
    /// both were compound terms or boxed numbers.
    pub const REGISTER_UNBOUND: u8 = 4;
    pub const BOTH_UNBOUND: u8 = 8;
    pub const DEEP: u8 = 16;

    /// For a step: that it has been reached; that native code has left it to the interpreter.
    pub const RUN: u8 = 1;
    pub const EXITED: u8 = 2;
    /// For a step: that its arithmetic has met small integers at least once.
    pub const SMALL: u8 = 4;

    /// For a clause: that it has been a call's first candidate but not its last; that its guard has
    /// had an operand that was no small integer.
    pub const CONTESTED: u8 = 1;
    pub const UNDECIDED: u8 = 2;

    pub const fn new() -> Self {
        Self(AtomicU8::new(0))
    }

    /// The event for matching a term with a register. Both have been dereferenced.
    #[inline]
    pub fn of_unification(term: Cell, register: Cell) -> u8 {
        match (term.is_variable(), register.is_variable()) {
            (true, true) => Self::BOTH_UNBOUND,
            (true, false) => Self::UNBOUND,
            (false, true) => Self::REGISTER_UNBOUND,
            _ if term.is_immediate() || register.is_immediate() => Self::BOUND,
            _ => Self::DEEP,
        }
    }

    #[inline]
    pub fn note(&self, event: u8) {
        // Reading first keeps threads that share the code from fighting over its cache line.
        if !self.has(event) {
            self.0.fetch_or(event, Relaxed);
        }
    }

    #[inline]
    pub fn has(&self, event: u8) -> bool {
        self.all() & event != 0
    }

    #[inline]
    pub fn all(&self) -> u8 {
        self.0.load(Relaxed)
    }
}
