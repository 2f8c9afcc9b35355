//! Operations on integers of up to 64 bits.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::kind::{
    ABS, AND, COMPLEMENT, DIV, Kind, LEFT, LSB, MAX, MIN, MOD, OR, POPCOUNT, QUOTIENT, REM, RIGHT,
    TIMES, XOR,
};
use crate::atom::Atom;
use crate::code::{Expression, Operation, Profile};
use crate::native::generator::Generator;
use crate::native::generator::Walk;
use crate::native::state::Term;
use crate::term::{Cell, Number, Tag};

const TAG: i64 = Tag::Integer as i64;
const TAG_BITS: i64 = Cell::TAG_BITS as i64;

/// An integer in whichever form the last operation left it.
#[derive(Clone, Copy)]
pub(super) enum Integer {
    Cell(Value),
    /// All 64 bits, untagged.
    Wide(Value),
    Known(i64),
}

impl Integer {
    /// Whether it is sure to fit a cell.
    fn fits(self) -> bool {
        match self {
            Self::Cell(_) => true,
            Self::Wide(_) => false,
            Self::Known(value) => Cell::small(value).is_some(),
        }
    }
}

impl Generator<'_, '_> {
    pub(super) fn integer(&mut self, walk: &mut Walk, expression: &Expression) -> Integer {
        let is_wide = expression.profile.has(Profile::WIDE);
        match &expression.operation {
            Operation::Number(Number::Integer(value)) => Integer::Known(*value),
            Operation::Number(_) => unreachable!("the expression's kind is integer"),
            Operation::Register(register) => match self.register(*register) {
                Term::Constant(cell) if let Some(value) = cell.as_small() => Integer::Known(value),
                Term::Integer(cell) => Integer::Cell(cell),
                term => {
                    let exit = self.side_exit(walk);
                    Integer::Cell(self.expect_integer(term, exit))
                }
            },
            _ if !self.is_in_line(expression, Kind::Integer) => {
                Integer::Wide(self.call_function(walk, expression, Kind::Integer))
            }
            Operation::Unary { name, operand, .. } => {
                let operand = self.integer(walk, operand);
                self.integer_unary(walk, *name, operand, is_wide)
            }
            Operation::Binary { name, operands, .. } => {
                let operands = operands
                    .each_ref()
                    .map(|operand| self.integer(walk, operand));
                match *name {
                    Atom::PLUS | Atom::MINUS | TIMES => {
                        self.checked(walk, *name, operands, is_wide)
                    }
                    QUOTIENT | REM | MOD | DIV => self.divide(walk, *name, operands),
                    LEFT | RIGHT => self.shift(walk, *name, operands),
                    _ => self.combine(*name, operands),
                }
            }
        }
    }

    fn integer_unary(
        &mut self,
        walk: &mut Walk,
        name: Atom,
        operand: Integer,
        is_wide: bool,
    ) -> Integer {
        match name {
            Atom::MINUS => self.checked(walk, name, [Integer::Known(0), operand], is_wide),
            ABS => {
                let negated =
                    self.checked(walk, Atom::MINUS, [Integer::Known(0), operand], is_wide);
                self.combine(MAX, [operand, negated])
            }
            COMPLEMENT => self.combine(XOR, [operand, Integer::Known(-1)]),
            _ => {
                let value = self.widen(operand);
                let is_outside =
                    self.emit
                        .compare(IntCC::SignedLessThan, value, i64::from(name != POPCOUNT));
                self.exit_if(walk, is_outside);
                let count = match name {
                    POPCOUNT => self.emit.ins().popcnt(value),
                    LSB => self.emit.ins().ctz(value),
                    _ => {
                        let zeros = self.emit.ins().clz(value);
                        self.emit.ins().bxor_imm_s(zeros, 63)
                    }
                };
                Integer::Cell(self.tag(count))
            }
        }
    }

    /// On cells, the processor's overflow flag says exactly when the result no longer fits one.
    fn checked(
        &mut self,
        walk: &mut Walk,
        name: Atom,
        operands: [Integer; 2],
        is_wide: bool,
    ) -> Integer {
        let [left, right] = match operands {
            [known @ Integer::Known(_), other] if name != Atom::MINUS => [other, known],
            _ => operands,
        };
        let are_cells = !is_wide && left.fits() && right.fits();
        if let (true, Integer::Known(amount), Atom::PLUS | Atom::MINUS) = (are_cells, right, name) {
            let amount = if name == Atom::PLUS { amount } else { -amount };
            // Cranelift takes three instructions to branch on the overflow flag, and one on a comparison.
            if let Ok(amount) = i32::try_from(amount).map(i64::from) {
                let (condition, edge) = if amount < 0 {
                    (IntCC::SignedLessThan, Cell::MIN_INTEGER)
                } else {
                    (IntCC::SignedGreaterThan, Cell::MAX_INTEGER)
                };
                let cell = self.narrow(walk, left);
                let overflows =
                    self.emit
                        .compare(condition, cell, ((edge - amount) << TAG_BITS) + TAG);
                self.exit_if(walk, overflows);
                return Integer::Cell(self.emit.add(cell, amount << TAG_BITS));
            }
        }
        let (left, right) = match (are_cells, name) {
            (false, _) => (self.widen(left), self.widen(right)),
            (true, TIMES) => (self.scaled(left), self.widen(right)),
            (true, _) => (self.narrow(walk, left), self.scaled(right)),
        };
        let (result, has_overflowed) = match name {
            Atom::PLUS => self.emit.ins().sadd_overflow(left, right),
            Atom::MINUS => self.emit.ins().ssub_overflow(left, right),
            _ => self.emit.ins().smul_overflow(left, right),
        };
        self.exit_if(walk, has_overflowed);
        if are_cells {
            Integer::Cell(self.emit.add(result, if name == TIMES { TAG } else { 0 }))
        } else {
            Integer::Wide(result)
        }
    }

    fn divide(&mut self, walk: &mut Walk, name: Atom, [left, right]: [Integer; 2]) -> Integer {
        let dividend = self.widen(left);
        let (quotient, divisor) = match right {
            Integer::Known(divisor @ 2..) if name == MOD && divisor.count_ones() == 1 => {
                return self.combine(AND, [left, Integer::Known(divisor - 1)]);
            }
            Integer::Known(divisor @ 2..) => (
                self.divide_by_constant(dividend, divisor),
                self.emit.constant(divisor),
            ),
            _ => {
                // The processor traps on 0, and can on -1.
                let divisor = self.widen(right);
                let successor = self.emit.add(divisor, 1);
                let would_trap = self
                    .emit
                    .compare(IntCC::UnsignedLessThanOrEqual, successor, 1);
                self.exit_if(walk, would_trap);
                (self.emit.ins().sdiv(dividend, divisor), divisor)
            }
        };
        let product = self.emit.ins().imul(quotient, divisor);
        let remainder = self.emit.ins().isub(dividend, product);
        // All ones where rounding down differs from rounding towards zero.
        let signs = if matches!(right, Integer::Known(1..)) {
            remainder
        } else {
            self.emit.ins().bxor(remainder, divisor)
        };
        let signs = if signs == remainder {
            signs
        } else {
            self.emit.ins().select(remainder, signs, remainder)
        };
        let adjustment = self.emit.ins().sshr_imm_s(signs, 63);
        let result = match name {
            QUOTIENT => quotient,
            REM => remainder,
            DIV => self.emit.ins().iadd(quotient, adjustment),
            _ => {
                let correction = self.emit.ins().band(adjustment, divisor);
                self.emit.ins().iadd(remainder, correction)
            }
        };
        let fits = if matches!(name, QUOTIENT | DIV) {
            left.fits()
        } else {
            right.fits()
        };
        if fits {
            Integer::Cell(self.tag(result))
        } else {
            Integer::Wide(result)
        }
    }

    /// A multiplication by the divisor's reciprocal (Granlund and Montgomery, 1994, figure 5.2).
    fn divide_by_constant(&mut self, dividend: Value, divisor: i64) -> Value {
        let bits = (divisor - 1).ilog2() + 1;
        let reciprocal = self
            .emit
            .constant(((1u128 << (63 + bits)) / divisor as u128 + 1) as i64);
        let high = self.emit.ins().smulhi(dividend, reciprocal);
        let sum = self.emit.ins().iadd(high, dividend);
        let (floor, sign) = (
            self.emit.ins().sshr_imm_s(sum, i64::from(bits - 1)),
            self.emit.ins().sshr_imm_s(dividend, 63),
        );
        self.emit.ins().isub(floor, sign)
    }

    fn shift(&mut self, walk: &mut Walk, name: Atom, [left, right]: [Integer; 2]) -> Integer {
        let (value, distance) = (self.widen(left), self.widen(right));
        if !matches!(right, Integer::Known(0..64)) {
            let is_outside = self.emit.compare(IntCC::UnsignedGreaterThan, distance, 63);
            self.exit_if(walk, is_outside);
        }
        if name == RIGHT {
            let result = self.emit.ins().sshr(value, distance);
            return if left.fits() {
                Integer::Cell(self.tag(result))
            } else {
                Integer::Wide(result)
            };
        }
        let result = self.emit.ins().ishl(value, distance);
        let back = self.emit.ins().sshr(result, distance);
        let has_lost_bits = self.emit.ins().icmp(IntCC::NotEqual, back, value);
        self.exit_if(walk, has_lost_bits);
        Integer::Wide(result)
    }

    /// The operations that cannot overflow, and work on cells as they are.
    fn combine(&mut self, name: Atom, operands: [Integer; 2]) -> Integer {
        let ([left, right], are_cells) = self.in_same_form(operands);
        let result = match name {
            AND => self.emit.ins().band(left, right),
            OR => self.emit.ins().bor(left, right),
            MIN => self.emit.ins().smin(left, right),
            MAX => self.emit.ins().smax(left, right),
            _ => {
                let right = if are_cells {
                    self.scaled(operands[1])
                } else {
                    right
                };
                self.emit.ins().bxor(left, right)
            }
        };
        if are_cells {
            Integer::Cell(result)
        } else {
            Integer::Wide(result)
        }
    }

    /// Both as cells if both fit, and otherwise both wide. Says which.
    pub(super) fn in_same_form(&mut self, operands: [Integer; 2]) -> ([Value; 2], bool) {
        let are_cells = operands.iter().all(|operand| operand.fits());
        let value = |operand| match operand {
            Integer::Cell(cell) if are_cells => cell,
            Integer::Known(value) if are_cells => self.emit.constant((value << TAG_BITS) + TAG),
            _ => self.widen(operand),
        };
        (operands.map(value), are_cells)
    }

    pub(super) fn widen(&mut self, integer: Integer) -> Value {
        match integer {
            Integer::Cell(cell) => self.emit.ins().sshr_imm_s(cell, TAG_BITS),
            Integer::Wide(value) => value,
            Integer::Known(value) => self.emit.constant(value),
        }
    }

    /// The cell, without its tag, of an integer that fits one.
    fn scaled(&mut self, integer: Integer) -> Value {
        match integer {
            Integer::Cell(cell) => self.emit.add(cell, -TAG),
            Integer::Wide(value) => self.emit.ins().ishl_imm_s(value, TAG_BITS),
            Integer::Known(value) => self.emit.constant(value << TAG_BITS),
        }
    }

    /// The cell for a value that is known to fit.
    pub fn tag(&mut self, value: Value) -> Value {
        let scaled = self.scaled(Integer::Wide(value));
        self.emit.add(scaled, TAG)
    }

    pub(super) fn narrow(&mut self, walk: &mut Walk, integer: Integer) -> Value {
        match integer {
            Integer::Cell(cell) => cell,
            Integer::Known(value) if let Some(cell) = Cell::small(value) => self.emit.cell(cell),
            _ => {
                let value = self.widen(integer);
                let cell = self.tag(value);
                let back = self.widen(Integer::Cell(cell));
                let has_lost_bits = self.emit.ins().icmp(IntCC::NotEqual, back, value);
                self.exit_if(walk, has_lost_bits);
                cell
            }
        }
    }
}
