//! Operations on floats.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::integer::Integer;
use super::kind::{ABS, Kind, SQRT, TIMES};
use crate::atom::Atom;
use crate::code::{Expression, Operation};
use crate::native::emitter::WORD;
use crate::native::generator::Generator;
use crate::native::generator::Walk;
use crate::native::state::Term;
use crate::term::{Number, Tag};

impl Generator<'_, '_> {
    /// Evaluates to a float, and takes a side exit unless that is finite. An infinity or a NaN
    /// carries through every operation unless it is a divisor, so only divisors and the final
    /// result are tested.
    pub(super) fn finite_float(&mut self, walk: &mut Walk, expression: &Expression) -> Value {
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
                self.contradiction(walk);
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
            _ if !self.is_in_line(expression, Kind::Float) => {
                self.call_function(walk, expression, Kind::Float)
            }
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
}
