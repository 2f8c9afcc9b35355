//! Going on to other machine code, and calling Rust.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::{Field, REGISTER_ARGUMENTS};
use super::generator::Generator;
use crate::code::Point;
use crate::machine::POISON;
use crate::machine::stack::choice;

impl Generator<'_, '_> {
    /// The block that jumps to the newest choice point's alternative.
    pub fn backtrack(&mut self) -> Block {
        if let Some(block) = self.backtrack {
            return block;
        }
        let (here, block) = (self.emit.current(), self.emit.warm_block());
        self.emit.enter(block);
        let (stack, newest) = (
            self.emit.get(Field::STACK_BASE),
            self.emit.get(Field::CHOICE),
        );
        let record = self.emit.ins().iadd(stack, newest);
        let alternative = self.emit.get_field(record, choice::ALTERNATIVE);
        let stand_in = self.emit.cold_block();
        let code = self.code_of(alternative, (stand_in, self.stubs.backtrack_exit));
        self.emit.tail_call(code, &[]);
        self.emit.enter(here);
        *self.backtrack.insert(block)
    }

    /// Leaves for the code of an entry or a start.
    pub fn jump_with(&mut self, code: Value, arguments: &[Value]) {
        let (in_registers, in_memory) = arguments.split_at(arguments.len().min(REGISTER_ARGUMENTS));
        for (index, &cell) in (REGISTER_ARGUMENTS..).zip(in_memory) {
            self.emit.set(Field::argument(index), cell);
        }
        if self.m.tiers.stress.is_on {
            let poison = self.emit.cell(POISON);
            (0..REGISTER_ARGUMENTS).for_each(|index| self.emit.set(Field::argument(index), poison));
        }
        let state = [self.heap_top(), self.state.frame];
        self.emit.tail_call(code, &[&state, in_registers].concat());
    }

    /// Jumps to the continuation's code. If a soft limit has been passed, it leaves the return to
    /// the run loop instead, as if the point had no code.
    pub fn return_to(&mut self, continuation: Value) {
        let stand_in = self.emit.cold_block();
        self.leave_if_full(|_| stand_in);
        let code = self.code_of(continuation, (stand_in, self.stubs.return_exit));
        let heap_top = self.heap_top();
        self.emit
            .tail_call(code, &[heap_top, self.state.frame, continuation]);
    }

    /// The point's code. If it has none, this goes by way of the empty block to the stub.
    fn code_of(&mut self, point: Value, (block, stub): (Block, usize)) -> Value {
        let (code, found) = (
            self.emit.load(point, Point::NATIVE_OFFSET as i64),
            self.emit.block(),
        );
        self.emit
            .ins()
            .brif(code, found, &[code.into()], block, &[]);
        self.emit.enter(block);
        let stub = self.emit.constant(stub as i64);
        self.emit.jump(found, &[stub]);
        self.emit.enter(found);
        self.emit.parameter(found, I64)
    }

    /// Calls a function in [`runtime`](super::runtime), with the machine and then `arguments`.
    pub fn call_helper(&mut self, helper: *const (), arguments: &[Value]) -> Value {
        let heap_top = self.heap_top();
        self.emit.set(Field::HEAP_TOP, heap_top);
        let all: Vec<Value> = [self.emit.machine()]
            .iter()
            .chain(arguments)
            .copied()
            .collect();
        let helper = self.emit.address(helper);
        self.emit
            .call(self.stubs.isa.default_call_conv(), helper, &all)
    }
}
