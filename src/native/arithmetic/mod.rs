//! Arithmetic on small integers and floats, unboxed within a clause.
//!
//! An expression is compiled for the kinds of number that the interpreter has seen in it. Anything
//! else (another kind, an overflow, a division by zero) is a side exit, so errors are raised in one place only.

mod call;
mod float;
mod integer;
mod kind;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::generator::Generator;
use super::generator::Walk;
use super::state::Term;
use crate::atom::Atom;
use crate::code::{Comparison, Expression, Operation, Profile};
use crate::term::{Cell, Number};
use integer::Integer;
use kind::{
    ABS, AND, COMPLEMENT, DIV, FLOAT, Kind, LEFT, LSB, MAX, MIN, MOD, MSB, OR, POPCOUNT, QUOTIENT,
    REM, RIGHT, SQRT, TIMES, XOR,
};

pub fn integer_condition(comparison: Comparison) -> IntCC {
    match comparison {
        Comparison::Equal => IntCC::Equal,
        Comparison::NotEqual => IntCC::NotEqual,
        Comparison::Less => IntCC::SignedLessThan,
        Comparison::LessOrEqual => IntCC::SignedLessThanOrEqual,
        Comparison::Greater => IntCC::SignedGreaterThan,
        Comparison::GreaterOrEqual => IntCC::SignedGreaterThanOrEqual,
    }
}

fn float_condition(comparison: Comparison) -> FloatCC {
    match comparison {
        Comparison::Equal => FloatCC::Equal,
        Comparison::NotEqual => FloatCC::NotEqual,
        Comparison::Less => FloatCC::LessThan,
        Comparison::LessOrEqual => FloatCC::LessThanOrEqual,
        Comparison::Greater => FloatCC::GreaterThan,
        Comparison::GreaterOrEqual => FloatCC::GreaterThanOrEqual,
    }
}

impl Generator<'_, '_> {
    pub fn can_evaluate(&self, expression: &Expression) -> bool {
        matches!(self.kind_of(expression), Some(Kind::Integer | Kind::Float))
    }

    pub fn can_compare(&self, operands: &[Expression; 2]) -> bool {
        self.common_kind(operands).is_some()
    }

    pub fn evaluate(&mut self, walk: &mut Walk, expression: &Expression) -> Term {
        if self.kind_of(expression) == Some(Kind::Float) {
            return Term::Float(self.finite_float(walk, expression), None);
        }
        match self.integer(walk, expression) {
            Integer::Known(value) if let Some(cell) = Cell::small(value) => Term::Constant(cell),
            integer => Term::Integer(self.narrow(walk, integer)),
        }
    }

    pub fn compare(&mut self, walk: &mut Walk, comparison: Comparison, operands: &[Expression; 2]) {
        let holds = if self.common_kind(operands) == Some(Kind::Float) {
            let [left, right] = operands
                .each_ref()
                .map(|operand| self.finite_float(walk, operand));
            self.emit
                .ins()
                .fcmp(float_condition(comparison), left, right)
        } else {
            let operands = operands
                .each_ref()
                .map(|operand| self.integer(walk, operand));
            let ([left, right], _) = self.in_same_form(operands);
            self.emit
                .ins()
                .icmp(integer_condition(comparison), left, right)
        };
        let failure = self.failure(walk);
        self.emit.leave_unless(holds, failure);
    }

    /// `None` if the expression is better left to the interpreter.
    fn kind_of(&self, expression: &Expression) -> Option<Kind> {
        if expression.profile.has(Profile::OTHER) {
            return None;
        }
        let mut kinds = [Kind::Integer; 2];
        for (kind, operand) in kinds.iter_mut().zip(expression.operands()) {
            *kind = self.kind_of(operand)?;
        }
        self.kind_in_line(expression, kinds)
            .or_else(|| call::kind_of_result(expression, kinds))
    }

    /// Whether the outermost operation has machine code of its own, for a result of this kind.
    fn is_in_line(&self, expression: &Expression, kind: Kind) -> bool {
        let operand = |index| {
            expression
                .operands()
                .get(index)
                .map_or(Some(Kind::Integer), |operand| self.kind_of(operand))
        };
        operand(0)
            .zip(operand(1))
            .and_then(|kinds| self.kind_in_line(expression, kinds.into()))
            == Some(kind)
    }

    /// The kind of the result, if there is machine code for operands of these kinds.
    fn kind_in_line(&self, expression: &Expression, kinds: [Kind; 2]) -> Option<Kind> {
        let profile = expression.profile.all();
        match &expression.operation {
            Operation::Number(Number::Integer(_)) => Some(Kind::Integer),
            Operation::Number(Number::Float(_)) => Some(Kind::Float),
            Operation::Number(Number::Big(_)) => None,
            Operation::Register(register) => match (self.register(*register), profile) {
                (Term::Float(..), _) => Some(Kind::Float),
                (Term::Integer(_) | Term::Constant(_), _) | (_, 0 | Profile::INTEGER) => {
                    Some(Kind::Integer)
                }
                (_, Profile::FLOAT) => Some(Kind::Float),
                _ => Some(Kind::Either),
            },
            Operation::Unary { name, .. } => match (*name, kinds[0]) {
                (SQRT | FLOAT, _) | (Atom::MINUS | ABS, Kind::Float) => Some(Kind::Float),
                (Atom::MINUS | ABS | COMPLEMENT | MSB | LSB | POPCOUNT, Kind::Integer) => {
                    Some(Kind::Integer)
                }
                _ => None,
            },
            Operation::Binary { name, .. } => match (*name, Kind::common(kinds)?) {
                (Atom::PLUS | Atom::MINUS | TIMES, kind) => Some(kind),
                // In SWI-Prolog the quotient of two integers may be one.
                (Atom::SLASH, Kind::Integer) if self.m.is_swi() => None,
                (Atom::SLASH, _) => Some(Kind::Float),
                (
                    QUOTIENT | REM | MOD | DIV | MIN | MAX | LEFT | RIGHT | AND | OR | XOR,
                    Kind::Integer,
                ) => Some(Kind::Integer),
                _ => None,
            },
        }
    }

    fn common_kind(&self, [left, right]: &[Expression; 2]) -> Option<Kind> {
        Kind::common([self.kind_of(left)?, self.kind_of(right)?])
    }

    /// Exits, because what an earlier operand has shown about a register contradicts what was seen
    /// here. The word stands in for the value that is never computed.
    fn contradiction(&mut self, walk: &mut Walk) -> Value {
        let always = self.emit.constant(1);
        self.exit_if(walk, always);
        always
    }

    pub fn exit_if(&mut self, walk: &mut Walk, condition: Value) {
        let exit = self.side_exit(walk);
        self.emit.leave_if(condition, exit);
    }
}
