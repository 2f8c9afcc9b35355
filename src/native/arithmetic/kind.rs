//! The kinds of number that machine code holds, and the names of the operations that it has for them.

use crate::atom::Atom;

pub const TIMES: Atom = Atom::known("*");
pub const QUOTIENT: Atom = Atom::known("//");
pub const REM: Atom = Atom::known("rem");
pub const MOD: Atom = Atom::known("mod");
pub const DIV: Atom = Atom::known("div");
pub const MIN: Atom = Atom::known("min");
pub const MAX: Atom = Atom::known("max");
pub const ABS: Atom = Atom::known("abs");
pub const LEFT: Atom = Atom::known("<<");
pub const RIGHT: Atom = Atom::known(">>");
pub const AND: Atom = Atom::known("/\\");
pub const OR: Atom = Atom::known("\\/");
pub const XOR: Atom = Atom::known("xor");
pub const COMPLEMENT: Atom = Atom::known("\\");
pub const MSB: Atom = Atom::known("msb");
pub const LSB: Atom = Atom::known("lsb");
pub const POPCOUNT: Atom = Atom::known("popcount");
pub const SQRT: Atom = Atom::known("sqrt");
pub const FLOAT: Atom = Atom::known("float");

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Integer,
    Float,
    /// A register that has held both, which will do wherever it is converted to a float.
    Either,
}

impl Kind {
    /// The kind that both operands are converted to.
    pub fn common(kinds: [Self; 2]) -> Option<Self> {
        match kinds {
            [Self::Integer, Self::Integer] => Some(Self::Integer),
            [Self::Float, _] | [_, Self::Float] => Some(Self::Float),
            _ => None,
        }
    }
}
