//! Arithmetic whose shape is known from the source, so that it is never built as a term.

use super::{Profile, Register};
use crate::atom::Atom;
use crate::error::Result;
use crate::term::Number;

/// A small tree, so whatever walks it may recurse.
pub struct Expression {
    pub operation: Operation,
    pub profile: Profile,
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
            profile: Profile::default(),
        }
    }

    pub fn operands(&self) -> &[Self] {
        match &self.operation {
            Operation::Register(_) | Operation::Number(_) => &[],
            Operation::Unary { operand, .. } => std::slice::from_ref(operand),
            Operation::Binary { operands, .. } => &operands[..],
        }
    }

    pub(super) fn note_everywhere(&self, event: u8) {
        self.profile.note(event);
        self.operands()
            .iter()
            .for_each(|operand| operand.note_everywhere(event));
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
