//! Checking for room on the heap and the local stack.
//!
//! A stretch of code begins below the soft limits, and uses no more than the slack above them. So it
//! checks at its end, and only on the paths that have used anything.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::Field;
use super::generator::Generator;
use super::state::Unchecked;

impl Generator<'_, '_> {
    /// Goes to the block that `target` makes if this stretch has passed a limit, and begins the next.
    pub fn leave_if_full(&mut self, target: impl FnOnce(&mut Self) -> Block) {
        let unchecked = std::mem::take(&mut self.state.unchecked);
        (self.state.heap_used, self.state.stack_used) = (0, 0);
        if unchecked == Unchecked::default() {
            return;
        }
        let newest = unchecked.choice.then(|| self.choice());
        let target = target(self);
        if unchecked.heap {
            let top = self.heap_top();
            self.leave_if_above(top, Field::HEAP_LIMIT, target);
        }
        if unchecked.frame {
            self.leave_if_above(self.state.frame, Field::STACK_LIMIT, target);
        }
        if let Some(newest) = newest {
            self.leave_if_above(newest, Field::STACK_LIMIT, target);
        }
    }

    /// Checks every limit at the start of a point that can be reached without a check, such as by
    /// failing after a `Try`.
    pub fn leave_if_arriving_full(&mut self, target: Block) {
        self.state.unchecked = Unchecked {
            heap: true,
            frame: true,
            choice: true,
        };
        self.leave_if_full(|_| target);
    }

    /// Comes before a call. If this stretch has passed a limit, it takes away the fuel. The callee
    /// then leaves for the run loop, which makes room.
    pub fn end_slice_if_full(&mut self) {
        let mut full = None;
        self.leave_if_full(|this| *full.insert(this.emit.cold_block()));
        let Some(full) = full else { return };
        let after = self.emit.block();
        self.emit.jump(after, &[]);
        self.emit.enter(full);
        let (granted, fuel) = (self.emit.get(Field::GRANTED), self.emit.get(Field::FUEL));
        let (granted, none) = (self.emit.ins().isub(granted, fuel), self.emit.constant(0));
        self.emit.set(Field::GRANTED, granted);
        self.emit.set(Field::FUEL, none);
        self.emit.jump(after, &[]);
        self.emit.enter(after);
    }

    pub fn leave_if_above(&mut self, value: Value, limit: Field, target: Block) {
        let limit = self.emit.get(limit);
        let is_above = (self.emit.ins()).icmp(IntCC::UnsignedGreaterThan, value, limit);
        self.emit.leave_if(is_above, target);
    }
}
