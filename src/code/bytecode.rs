//! Bytecode: a clause's steps, flattened for the interpreter.
//!
//! A step becomes one operation or several, so native code can hand over at any step. Operations
//! borrow from the steps, and note what they meet in the steps' own profiles.

use std::sync::OnceLock;

use super::{BuiltinId, Comparison, Point, PredicateId, Profile, Register, Site, TypeTest};
use crate::term::Cell;

pub struct Bytecode<'a> {
    pub lines: Box<[Line<'a>]>,
    /// The first line of each step, and then the number of lines.
    pub offsets: Box<[u32]>,
    /// How many registers it uses: the steps' own, and then temporary ones.
    pub registers: usize,
    /// For each step, made when goals are first woken before it.
    pub detours: OnceLock<Box<[OnceLock<Box<Detour>>]>>,
}

/// Two extra points before one step, for a call that the compiler could not foresee, such as one to
/// woken goals. Their frame holds the clause's slots, and then the registers live at that step.
pub struct Detour {
    pub on_return: Point,
    pub on_backtrack: Point,
}

pub struct Line<'a> {
    pub op: Op<'a>,
    /// The step that it is part of.
    pub label: u32,
    /// The line to go to on failure, or [`Self::BACKTRACK`].
    pub on_failure: u32,
}

impl Line<'_> {
    pub const BACKTRACK: u32 = u32::MAX;
}

/// A register, by its offset in bytes.
#[derive(Clone, Copy, PartialEq)]
pub struct Reg(u32);

impl Reg {
    pub fn new(register: Register) -> Self {
        Self(u32::try_from(register * size_of::<Cell>()).expect("a clause has fewer variables"))
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub enum Source {
    Register(Reg),
    Constant(Cell),
}

/// An operand of integer arithmetic. A larger constant is put in a register first.
#[derive(Clone, Copy)]
pub enum Integer {
    Register(Reg),
    Constant(i32),
}

/// One cell of a term that is being built. A term's cells come in the order in which native code lays
/// them out, so that variables compare alike in both tiers.
#[derive(Clone, Copy)]
pub enum Fill {
    /// A new variable, which lives in this cell.
    First(Reg),
    Again(Reg),
    /// An atom, a small integer, a functor or a raw word.
    Constant(Cell),
    /// A pointer, whose position counts from this cell.
    Ahead(Cell),
}

/// What to build where a compound pattern meets an unbound variable.
pub struct Template<'a> {
    pub fills: Box<[Fill]>,
    /// How many lines match the arguments, and are skipped after building.
    pub skip: u32,
    pub profile: &'a Profile,
}

/// The functions on small integers that have no operation of their own.
#[derive(Clone, Copy)]
pub enum IntegerFunction {
    Multiply,
    Quotient,
    Remainder,
    Modulo,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Minimum,
    Maximum,
}

impl IntegerFunction {
    /// `None` for an error, an overflow or an unusual operand. Both operands fit a cell.
    #[inline(always)]
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Multiply => left.checked_mul(right),
            Self::Quotient => left.checked_div(right),
            Self::Remainder => left.checked_rem(right),
            Self::Modulo => (right > 0).then(|| left.rem_euclid(right)),
            Self::ShiftLeft => (0..62)
                .contains(&right)
                .then(|| left.checked_mul(1 << right))?,
            Self::ShiftRight => (0..64).contains(&right).then(|| left >> right),
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
            Self::Xor => Some(left ^ right),
            Self::Minimum => Some(left.min(right)),
            Self::Maximum => Some(left.max(right)),
        }
    }
}

/// The operations without a comment do what the [`Instruction`](super::Instruction) of that name does.
#[repr(u8)]
pub enum Op<'a> {
    /// Takes a list cell apart, or builds one.
    GetList {
        source: Reg,
        head: Reg,
        tail: Reg,
        template: Template<'a>,
    },
    /// Likewise for a structure, whose functor is the template's first cell.
    GetStructure {
        source: Reg,
        targets: Box<[Reg]>,
        template: Box<Template<'a>>,
    },
    GetConstant {
        source: Reg,
        constant: Cell,
        profile: &'a Profile,
    },
    GetValue {
        source: Reg,
        other: Reg,
        profile: &'a Profile,
    },

    Put {
        target: Reg,
        source: Source,
    },
    PutVariable {
        target: Reg,
    },
    /// Builds a compound term or a float. `pointer` has its tag, and position zero.
    PutTerm {
        target: Reg,
        pointer: Cell,
        fills: Box<[Fill]>,
    },

    /// These four are for small integers. For anything else the whole step is [performed](Self::Perform).
    Add {
        target: Reg,
        left: Integer,
        right: Integer,
    },
    Subtract {
        target: Reg,
        left: Integer,
        right: Integer,
    },
    Apply {
        function: IntegerFunction,
        target: Reg,
        left: Integer,
        right: Integer,
    },
    Compare {
        comparison: Comparison,
        left: Integer,
        right: Integer,
    },
    /// Hands the whole step to `Machine::perform`, as native code does with one that it has no code for.
    Perform,

    /// `Test` and `Identical` come just before a `Builtin`. They decide its usual cases and skip
    /// it, and otherwise fall through to it.
    Test {
        source: Reg,
        test: TypeTest,
    },
    Identical {
        left: Reg,
        right: Source,
        expected: bool,
    },
    Builtin {
        builtin: BuiltinId,
        arguments: Box<[Source]>,
    },

    Fail,
    Jump(u32),
    Mark(Reg),
    Commit(Reg),
    Undo(Reg),
    Unmark,
    EntryLevel(Reg),
    Level(Reg),
    Try(&'a Point),
    Cut {
        level: Reg,
        resume: Option<&'a Point>,
    },

    Allocate(u32),
    Save {
        register: Reg,
        slot: u32,
    },
    Load {
        register: Reg,
        slot: u32,
    },
    LoadVariable {
        register: Reg,
        slot: u32,
    },
    Deallocate,
    Call {
        callee: PredicateId,
        arguments: Box<[Source]>,
        resume: &'a Point,
    },
    /// A last call. It has a site if that is to be recorded.
    Execute {
        callee: PredicateId,
        arguments: Box<[Source]>,
        site: Option<&'a Site>,
    },
    Return,
}

/// The slot of a [`Code`](super::Code) that holds its bytecode, which is made when the clause is first
/// interpreted. The bytecode borrows from the same `Code`.
#[derive(Default)]
pub struct LazyBytecode(pub(super) OnceLock<Bytecode<'static>>);
