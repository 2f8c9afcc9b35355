//! Functions with no machine code of their own, such as `sin` and `floor`. Generated code calls the
//! interpreter's function with unboxed numbers, and speculates on the kind of the result.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};

use super::kind::Kind;
use crate::atom::Atom;
use crate::code::{Expression, Operation, Profile};
use crate::native::generator::Generator;
use crate::native::generator::Walk;
use crate::term::Number;

const RANDOM: Atom = Atom::known("random");

/// What `apply` returns when the interpreter must work out the result. Read as a float, it is a NaN
/// that no term holds.
const DECLINED: i64 = i64::MAX - 1;
/// A mask tells `apply` which values are floats. Bits 0 and 1 are for the operands, and this bit is
/// for the result.
const RESULT: usize = 2;

/// `None` unless the operands and the result have each been of one kind.
pub(super) fn kind_of_result(expression: &Expression, operands: [Kind; 2]) -> Option<Kind> {
    match expression.operation {
        // A side exit evaluates the whole expression again, which would draw a second number.
        Operation::Unary { name: RANDOM, .. } => return None,
        Operation::Unary { .. } | Operation::Binary { .. } if !operands.contains(&Kind::Either) => {
        }
        _ => return None,
    }
    let profile = &expression.profile;
    match (
        profile.has(Profile::INTEGER | Profile::WIDE),
        profile.has(Profile::FLOAT),
    ) {
        (true, false) => Some(Kind::Integer),
        (false, true) => Some(Kind::Float),
        _ => None,
    }
}

impl Generator<'_, '_> {
    /// The value of the outermost function, as a float or as all 64 bits of an integer.
    pub(super) fn call_function(
        &mut self,
        walk: &mut Walk,
        expression: &Expression,
        kind: Kind,
    ) -> Value {
        let mut floats = i64::from(kind == Kind::Float) << RESULT;
        let mut words = [self.emit.constant(0); 2];
        for (index, operand) in expression.operands().iter().enumerate() {
            words[index] = match self.kind_of(operand) {
                Some(Kind::Integer) => {
                    let integer = self.integer(walk, operand);
                    self.widen(integer)
                }
                Some(Kind::Float) => {
                    floats |= 1 << index;
                    let float = self.finite_float(walk, operand);
                    self.emit.ins().bitcast(I64, MemFlagsData::new(), float)
                }
                _ => self.contradiction(walk),
            };
        }
        let arguments = [
            self.emit.address(&expression.operation),
            self.emit.constant(floats),
            words[0],
            words[1],
        ];
        let helper = self.emit.address(apply as *const ());
        let word = self
            .emit
            .call(self.stubs.isa.default_call_conv(), helper, &arguments);
        let is_declined = self.emit.compare(IntCC::Equal, word, DECLINED);
        self.exit_if(walk, is_declined);
        match kind {
            Kind::Float => self.emit.ins().bitcast(F64, MemFlagsData::new(), word),
            _ => word,
        }
    }
}

/// An error or a panic is declined like any other surprise, and happens again in the interpreter.
extern "C" fn apply(operation: &Operation, floats: usize, left: i64, right: i64) -> i64 {
    let is_float = |bit: usize| floats >> bit & 1 == 1;
    let operand = |bit, word: i64| {
        if is_float(bit) {
            Number::Float(f64::from_bits(word as u64))
        } else {
            Number::Integer(word)
        }
    };
    let result = catch_unwind(AssertUnwindSafe(|| match operation {
        Operation::Unary { function, .. } => function(operand(0, left)).ok(),
        Operation::Binary { function, .. } => function(operand(0, left), operand(1, right)).ok(),
        Operation::Register(_) | Operation::Number(_) => None,
    }));
    match (result, is_float(RESULT)) {
        (Ok(Some(Number::Integer(value))), false) => value,
        (Ok(Some(Number::Float(value))), true) => value.to_bits() as i64,
        _ => DECLINED,
    }
}
