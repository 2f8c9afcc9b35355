//! The steps that either tier hands to Rust whole: large terms, and arithmetic on any kind of number.

use super::{Machine, Next};
use crate::arith;
use crate::code::{
    BuiltinId, Expression, Instruction, Operation, Pattern, Profile, Register, Step,
};
use crate::error::Result;
use crate::term::{Cell, Number, Stored, Tag};

impl Machine {
    /// Says whether the step has succeeded. Its inputs and outputs are in [`Machine::registers`].
    #[inline(never)]
    pub fn perform(&mut self, step: &Step) -> Result<bool> {
        match &step.instruction {
            Instruction::Instantiate {
                target,
                image,
                variables,
            } => self.registers[*target] = self.instantiate(image, variables)?,
            Instruction::Evaluate { target, expression } => {
                let value = self.evaluate(expression)?;
                let result = self.heap.new_number(&value);
                self.registers[*target] = result;
                if result.tag() == Tag::BigInteger {
                    expression.profile.note(Profile::OTHER);
                }
            }
            Instruction::Compare {
                comparison,
                operands,
            } => {
                let (left, right) = (self.evaluate(&operands[0])?, self.evaluate(&operands[1])?);
                return Ok(comparison.holds(&left, &right));
            }
            _ => unreachable!("both tiers have code of their own for the other steps"),
        }
        Ok(true)
    }

    /// Calls the builtin on the leading cells of [`Machine::arguments`].
    #[inline(always)]
    pub fn call_builtin(&mut self, builtin: BuiltinId) -> Result<Next> {
        let next = self.builtin(builtin).function.call(self)?;
        self.after_builtin()?;
        Ok(next)
    }

    fn instantiate(&mut self, image: &Stored, variables: &[Pattern]) -> Result<Cell> {
        let list = self.heap.load(image);
        let (term, mut rest) = self.heap.split_list(list).unwrap_or_default();
        for pattern in variables {
            let variable;
            (variable, rest) = self.heap.split_list(rest).unwrap_or_default();
            match *pattern {
                Pattern::First(register) => self.registers[register] = variable,
                // The copy is newer than any choice point, so this needs no trailing.
                Pattern::Again(register, _) => {
                    self.heap.cells[variable.position()] = self.registers[register]
                }
                _ => unreachable!("a variable's pattern is a register"),
            }
        }
        self.after_builtin()?;
        Ok(term)
    }

    fn evaluate(&self, expression: &Expression) -> Result<Number> {
        let value = match &expression.operation {
            Operation::Number(number) => number.clone(),
            Operation::Register(register) => {
                return self.evaluate_register(*register, &expression.profile);
            }
            Operation::Unary {
                function, operand, ..
            } => function(self.evaluate(operand)?)?,
            Operation::Binary {
                function, operands, ..
            } => function(self.evaluate(&operands[0])?, self.evaluate(&operands[1])?)?,
        };
        expression.profile.note(match value {
            Number::Integer(value) if Cell::small(value).is_none() => Profile::WIDE,
            Number::Integer(_) => Profile::INTEGER,
            Number::Float(_) => Profile::FLOAT,
            Number::Big(_) => {
                self.poll()?;
                Profile::OTHER
            }
        });
        Ok(value)
    }

    #[inline]
    fn evaluate_register(&self, register: Register, profile: &Profile) -> Result<Number> {
        let term = self.heap.deref(self.registers[register]);
        profile.note(match term.tag() {
            Tag::Integer => Profile::INTEGER,
            Tag::Float => Profile::FLOAT,
            _ => {
                self.poll()?;
                Profile::OTHER
            }
        });
        self.value_of(term)
    }

    /// Evaluates a term as an expression.
    #[inline]
    pub fn value_of(&self, term: Cell) -> Result<Number> {
        arith::evaluate(&self.heap, &self.atoms, term, &|| self.poll())
    }
}
