//! Arithmetic whose shape is known from the source, so that it is never built as a term.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::Register;
use crate::atom::Atom;
use crate::error::Result;
use crate::term::Number;

/// A small tree, so whatever walks it may recurse.
pub struct Expression {
    pub operation: Operation,
    pub seen: Seen,
}

pub enum Operation {
    /// Whatever term the register holds, evaluated.
    Register(Register),
    Number(Number),
    Unary {
        name: Atom,
        function: fn(Number) -> Result<Number>,
        operand: Box<Expression>,
    },
    Binary {
        name: Atom,
        function: fn(Number, Number) -> Result<Number>,
        operands: Box<[Expression; 2]>,
    },
}

impl Expression {
    pub fn new(operation: Operation) -> Self {
        Self {
            operation,
            seen: Seen::default(),
        }
    }

    pub fn operands(&self) -> &[Self] {
        match &self.operation {
            Operation::Register(_) | Operation::Number(_) => &[],
            Operation::Unary { operand, .. } => std::slice::from_ref(operand),
            Operation::Binary { operands, .. } => &operands[..],
        }
    }

    pub(super) fn each_register(&self, visit: &mut impl FnMut(Register)) {
        if let Operation::Register(register) = self.operation {
            visit(register);
        }
        self.operands()
            .iter()
            .for_each(|operand| operand.each_register(visit));
    }
}

/// The kinds of value that the interpreter has found for an expression. Native code bets on them.
#[derive(Default)]
pub struct Seen(AtomicU8);

impl Seen {
    pub const INTEGER: u8 = 1;
    pub const FLOAT: u8 = 2;
    /// A big integer, or a term that had to be evaluated.
    pub const OTHER: u8 = 4;

    #[inline]
    pub fn note(&self, kind: u8) {
        // Reading first keeps threads that share the code from fighting over its cache line.
        if self.kinds() & kind == 0 {
            self.0.fetch_or(kind, Relaxed);
        }
    }

    #[inline]
    pub fn kinds(&self) -> u8 {
        self.0.load(Relaxed)
    }
}
