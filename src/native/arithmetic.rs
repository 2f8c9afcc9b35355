//! Arithmetic on small integers and floats, unboxed within a clause.
//!
//! An expression is compiled for the kinds of number that the interpreter has seen in it. Anything
//! else (another kind, an overflow, a division by zero) is a side exit, so errors are raised in one place only.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::clause::Walk;
use super::emitter::WORD;
use super::function::Generator;
use super::state::Term;
use crate::atom::Atom;
use crate::code::{Comparison, Expression, Operation, Seen};
use crate::term::{Cell, Number, Tag};

const TIMES: Atom = Atom::known("*");
const QUOTIENT: Atom = Atom::known("//");
const REM: Atom = Atom::known("rem");
const MOD: Atom = Atom::known("mod");
const DIV: Atom = Atom::known("div");
const MIN: Atom = Atom::known("min");
const MAX: Atom = Atom::known("max");
const ABS: Atom = Atom::known("abs");
const LEFT: Atom = Atom::known("<<");
const RIGHT: Atom = Atom::known(">>");
const AND: Atom = Atom::known("/\\");
const OR: Atom = Atom::known("\\/");
const XOR: Atom = Atom::known("xor");
const COMPLEMENT: Atom = Atom::known("\\");
const MSB: Atom = Atom::known("msb");
const LSB: Atom = Atom::known("lsb");
const POPCOUNT: Atom = Atom::known("popcount");
const SQRT: Atom = Atom::known("sqrt");
const FLOAT: Atom = Atom::known("float");

const TAG: i64 = Tag::Integer as i64;
const TAG_BITS: i64 = Cell::TAG_BITS as i64;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integer,
    Float,
    /// A register that has held both, which will do wherever it is converted to a float.
    Either,
}

/// An integer in whichever form the last operation left it.
#[derive(Clone, Copy)]
enum Integer {
    Cell(Value),
    /// All 64 bits, untagged.
    Wide(Value),
    Known(i64),
}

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
        let seen = expression.seen.all();
        if seen & Seen::OTHER != 0 {
            return None;
        }
        match &expression.operation {
            Operation::Number(Number::Integer(_)) => Some(Kind::Integer),
            Operation::Number(Number::Float(_)) => Some(Kind::Float),
            Operation::Number(Number::Big(_)) => None,
            Operation::Register(register) => match (self.register(*register), seen) {
                (Term::Float(..), _) => Some(Kind::Float),
                (Term::Integer(_) | Term::Constant(_), _) | (_, 0 | Seen::INTEGER) => {
                    Some(Kind::Integer)
                }
                (_, Seen::FLOAT) => Some(Kind::Float),
                _ => Some(Kind::Either),
            },
            Operation::Unary { name, operand, .. } => match (*name, self.kind_of(operand)?) {
                (SQRT | FLOAT, _) | (Atom::MINUS | ABS, Kind::Float) => Some(Kind::Float),
                (Atom::MINUS | ABS | COMPLEMENT | MSB | LSB | POPCOUNT, Kind::Integer) => {
                    Some(Kind::Integer)
                }
                _ => None,
            },
            Operation::Binary { name, operands, .. } => {
                match (*name, self.common_kind(operands)?) {
                    (Atom::PLUS | Atom::MINUS | TIMES, kind) => Some(kind),
                    (Atom::SLASH, _) => Some(Kind::Float),
                    (
                        QUOTIENT | REM | MOD | DIV | MIN | MAX | LEFT | RIGHT | AND | OR | XOR,
                        Kind::Integer,
                    ) => Some(Kind::Integer),
                    _ => None,
                }
            }
        }
    }

    fn common_kind(&self, [left, right]: &[Expression; 2]) -> Option<Kind> {
        match (self.kind_of(left)?, self.kind_of(right)?) {
            (Kind::Integer, Kind::Integer) => Some(Kind::Integer),
            (Kind::Float, _) | (_, Kind::Float) => Some(Kind::Float),
            _ => None,
        }
    }

    fn integer(&mut self, walk: &mut Walk, expression: &Expression) -> Integer {
        let is_wide = expression.seen.has(Seen::WIDE);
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
    fn in_same_form(&mut self, operands: [Integer; 2]) -> ([Value; 2], bool) {
        let are_cells = operands.iter().all(|operand| operand.fits());
        let value = |operand| match operand {
            Integer::Cell(cell) if are_cells => cell,
            Integer::Known(value) if are_cells => self.emit.constant((value << TAG_BITS) + TAG),
            _ => self.widen(operand),
        };
        (operands.map(value), are_cells)
    }

    fn widen(&mut self, integer: Integer) -> Value {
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

    fn narrow(&mut self, walk: &mut Walk, integer: Integer) -> Value {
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

    /// An infinity or a NaN spreads through every operation but as a divisor, so only that and the
    /// final result need a test.
    fn finite_float(&mut self, walk: &mut Walk, expression: &Expression) -> Value {
        let value = self.float(walk, expression);
        if !expression.operands().is_empty() {
            let (size, infinity) = (
                self.emit.ins().fabs(value),
                self.emit.ins().f64const(f64::INFINITY),
            );
            let (is_finite, exit) = (
                self.emit.ins().fcmp(FloatCC::LessThan, size, infinity),
                self.side_exit(walk),
            );
            self.emit.leave_unless(is_finite, exit);
        }
        value
    }

    fn float(&mut self, walk: &mut Walk, expression: &Expression) -> Value {
        match (&expression.operation, self.kind_of(expression)) {
            (_, Some(Kind::Integer)) => {
                let integer = self.integer(walk, expression);
                self.convert_to_float(integer)
            }
            (_, None) => {
                // What an earlier operand has shown about a register contradicts what was seen here.
                let always = self.emit.constant(1);
                self.exit_if(walk, always);
                self.emit.ins().f64const(0.0)
            }
            (Operation::Number(Number::Float(value)), _) => self.emit.ins().f64const(*value),
            (Operation::Number(_), _) => unreachable!("a big integer has no kind"),
            (Operation::Register(register), kind) => match self.register(*register) {
                Term::Float(value, _) => value,
                term => {
                    let exit = self.side_exit(walk);
                    if kind == Some(Kind::Either) {
                        self.any_as_float(term, exit)
                    } else {
                        self.expect_float(term, exit)
                    }
                }
            },
            (Operation::Unary { name, operand, .. }, _) => {
                let operand = self.float(walk, operand);
                match *name {
                    Atom::MINUS => self.emit.ins().fneg(operand),
                    ABS => self.emit.ins().fabs(operand),
                    SQRT => self.emit.ins().sqrt(operand),
                    _ => operand,
                }
            }
            (Operation::Binary { name, operands, .. }, _) => {
                let left = self.float(walk, &operands[0]);
                let right = if *name == Atom::SLASH {
                    self.finite_float(walk, &operands[1])
                } else {
                    self.float(walk, &operands[1])
                };
                match *name {
                    Atom::PLUS => self.emit.ins().fadd(left, right),
                    Atom::MINUS => self.emit.ins().fsub(left, right),
                    TIMES => self.emit.ins().fmul(left, right),
                    _ => self.emit.ins().fdiv(left, right),
                }
            }
        }
    }

    fn convert_to_float(&mut self, integer: Integer) -> Value {
        let value = self.widen(integer);
        self.emit.ins().fcvt_from_sint(F64, value)
    }

    fn expect_float(&mut self, term: Term, otherwise: Block) -> Value {
        let cell = self.expect_tag(term, Tag::Float, otherwise);
        let address = self.on_heap(cell);
        let value = self.emit.load_as(F64, address, WORD - Tag::Float as i64);
        self.learn(Term::Bound(cell), Term::Float(value, Some(cell)));
        value
    }

    fn any_as_float(&mut self, term: Term, otherwise: Block) -> Value {
        let (before, not_float, after) = (
            self.state.registers.clone(),
            self.emit.block(),
            self.emit.block(),
        );
        let value = self.expect_float(term, not_float);
        self.emit.jump(after, &[value]);
        self.emit.enter(not_float);
        let cell = self.expect_integer(term, otherwise);
        let value = self.convert_to_float(Integer::Cell(cell));
        self.emit.jump(after, &[value]);
        self.emit.enter(after);
        self.state.registers = before;
        self.emit.parameter(after, F64)
    }

    pub fn exit_if(&mut self, walk: &mut Walk, condition: Value) {
        let exit = self.side_exit(walk);
        self.emit.leave_if(condition, exit);
    }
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
