//! A thin layer over Cranelift's instruction builder, which knows where the machine keeps things.

use std::mem::offset_of;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, BlockCall, Function, InsertBuilder, InstBuilder, JumpTableData,
    MemFlagsData, Signature, Type, Value,
};
use cranelift_codegen::isa::CallConv;

use crate::machine::Machine;
use crate::term::{Cell, Heap, Stack, Tag};

pub const WORD: i64 = size_of::<Cell>() as i64;
/// How many arguments a call passes in registers. The rest go through [`Machine::arguments`].
pub const REGISTER_ARGUMENTS: usize = 4;

/// The offset of a word in the [`Machine`].
#[derive(Clone, Copy)]
pub struct Field(usize);

impl Field {
    pub const HEAP_BASE: Self = Self(offset_of!(Machine, heap.cells) + Stack::BASE_OFFSET);
    pub const HEAP_TOP: Self = Self(offset_of!(Machine, heap.cells) + Stack::TOP_OFFSET);
    pub const TRAIL_BASE: Self = Self(offset_of!(Machine, heap.trail) + Stack::BASE_OFFSET);
    pub const TRAIL_TOP: Self = Self(offset_of!(Machine, heap.trail) + Stack::TOP_OFFSET);
    pub const BOUNDARY: Self = Self(offset_of!(Machine, heap.boundary));
    pub const STACK_BASE: Self = Self(offset_of!(Machine, stack.words) + Stack::BASE_OFFSET);
    pub const FRAME: Self = Self(offset_of!(Machine, stack.frame));
    pub const CHOICE: Self = Self(offset_of!(Machine, stack.choice));
    pub const CONTINUATION: Self = Self(offset_of!(Machine, stack.continuation));
    pub const CUT_LEVEL: Self = Self(offset_of!(Machine, stack.cut_level));
    pub const CLEANUP: Self = Self(offset_of!(Machine, stack.cleanup));
    pub const REGISTERS: Self = Self(offset_of!(Machine, registers) + Stack::BASE_OFFSET);
    pub const ENTRIES: Self = Self(offset_of!(Machine, tiers.entries) + Stack::BASE_OFFSET);
    pub const ENTERED: Self = Self(offset_of!(Machine, tiers.entered) + Stack::BASE_OFFSET);
    pub const CALLEES: Self = Self(offset_of!(Machine, tiers.callees));
    pub const CALLEE: Self = Self(offset_of!(Machine, callee));
    pub const FUEL: Self = Self(offset_of!(Machine, meter.fuel));
    pub const GRANTED: Self = Self(offset_of!(Machine, meter.granted));
    pub const TICKS: Self = Self(offset_of!(Machine, meter.ticks));
    pub const HEAP_LIMIT: Self = Self(offset_of!(Machine, memory.heap_limit));
    pub const STACK_LIMIT: Self = Self(offset_of!(Machine, memory.stack_limit));
    pub const TRAIL_LIMIT: Self = Self(offset_of!(Machine, memory.trail_limit));
    pub const LAST_SITE: Self = Self(offset_of!(Machine, last_call.site));
    pub const LAST_CONTINUATION: Self = Self(offset_of!(Machine, last_call.continuation));
    pub const STRESS_COUNTDOWN: Self = Self(offset_of!(Machine, tiers.stress.countdown));

    pub const fn argument(index: usize) -> Self {
        Self(offset_of!(Machine, arguments) + index * size_of::<Cell>())
    }
}

/// Every generated function takes some words and returns a [status](super::status).
pub fn signature(convention: CallConv, parameters: usize) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); parameters],
        returns: vec![AbiParam::new(I64)],
        call_conv: convention,
    }
}

pub struct Emitter<'f> {
    cursor: FuncCursor<'f>,
    /// A copy of the pinned register, and the function's size when it was last used. Making another
    /// is cheaper than keeping one for long.
    machine: Option<(Value, usize)>,
    in_cold_block: bool,
}

impl<'f> Emitter<'f> {
    /// Starts the function's first block, and returns its parameters.
    pub fn new(function: &'f mut Function) -> (Self, Vec<Value>) {
        let count = function.signature.params.len();
        let mut emitter = Self {
            cursor: FuncCursor::new(function),
            machine: None,
            in_cold_block: false,
        };
        let entry = emitter.block();
        emitter.enter(entry);
        let parameters = (0..count).map(|_| emitter.parameter(entry, I64)).collect();
        (emitter, parameters)
    }

    pub fn ins(&mut self) -> InsertBuilder<'_, &mut FuncCursor<'f>> {
        self.cursor.ins()
    }

    /// How many instructions there are so far.
    pub fn size(&self) -> usize {
        self.cursor.func.dfg.num_insts()
    }

    /// A new block, which is cold if the current one is.
    pub fn block(&mut self) -> Block {
        if self.in_cold_block {
            self.cold_block()
        } else {
            self.warm_block()
        }
    }

    pub fn warm_block(&mut self) -> Block {
        let block = self.cursor.func.dfg.make_block();
        self.cursor.func.layout.append_block(block);
        block
    }

    /// A block that is laid out away from the rest.
    pub fn cold_block(&mut self) -> Block {
        let block = self.warm_block();
        self.chill(block);
        block
    }

    pub fn chill(&mut self, block: Block) {
        self.cursor.func.layout.set_cold(block);
    }

    pub fn parameter(&mut self, block: Block, kind: Type) -> Value {
        self.cursor.func.dfg.append_block_param(block, kind)
    }

    pub fn enter(&mut self, block: Block) {
        self.cursor.goto_bottom(block);
        self.machine = None;
        self.in_cold_block = self.is_cold(block);
    }

    pub fn is_cold(&self, block: Block) -> bool {
        self.cursor.func.layout.is_cold(block)
    }

    pub fn current(&self) -> Block {
        self.cursor
            .current_block()
            .expect("the cursor is always in a block")
    }

    pub fn jump(&mut self, block: Block, arguments: &[Value]) {
        let arguments: Vec<BlockArg> = arguments.iter().map(|&value| value.into()).collect();
        self.ins().jump(block, &arguments);
    }

    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        self.ins().brif(condition, then, &[], otherwise, &[]);
    }

    /// Goes to `target` if the condition is not zero, and on in a new block if it is.
    pub fn leave_if(&mut self, condition: Value, target: Block) {
        let next = self.block();
        self.branch(condition, target, next);
        self.go_on_in(next);
    }

    pub fn leave_unless(&mut self, condition: Value, target: Block) {
        let next = self.block();
        self.branch(condition, next, target);
        self.go_on_in(next);
    }

    /// Enters a block that only the current one leads to.
    fn go_on_in(&mut self, block: Block) {
        let machine = self.machine;
        self.enter(block);
        self.machine = machine;
    }

    /// Emits `body`, to be run only if the condition is not zero.
    pub fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let after = self.block();
        self.leave_unless(condition, after);
        body(self);
        self.jump(after, &[]);
        self.enter(after);
    }

    /// Jumps by the value of a word. `cases` are sorted.
    pub fn switch(&mut self, value: Value, cases: &[(Cell, Block)], otherwise: Block) {
        let (low, high) = (cases[0].0.bits(), cases[cases.len() - 1].0.bits());
        let span = (high - low) / WORD as u64 + 1;
        if cases.len() <= 3 {
            for &(key, block) in cases {
                let is_key = self.is(value, key);
                self.leave_if(is_key, block);
            }
            self.jump(otherwise, &[]);
        } else if span <= 6 * cases.len() as u64
            && cases.iter().all(|case| case.0.tag() == cases[0].0.tag())
        {
            let index = self.place_among(value, low, span, otherwise);
            let mut targets = vec![otherwise; span as usize];
            cases.iter().for_each(|&(key, block)| {
                targets[((key.bits() - low) / WORD as u64) as usize] = block
            });
            let pool = &mut self.cursor.func.dfg.value_lists;
            let calls: Vec<BlockCall> = targets
                .into_iter()
                .map(|block| BlockCall::new(block, [], pool))
                .collect();
            let table = JumpTableData::new(BlockCall::new(otherwise, [], pool), &calls);
            let table = self.cursor.func.create_jump_table(table);
            let index = self.ins().ireduce(I32, index);
            self.ins().br_table(index, table);
        } else {
            let (lower, upper) = cases.split_at(cases.len() / 2);
            let (is_upper, upper_half) = (
                self.compare(
                    IntCC::UnsignedGreaterThanOrEqual,
                    value,
                    upper[0].0.bits() as i64,
                ),
                self.block(),
            );
            self.leave_if(is_upper, upper_half);
            self.switch(value, lower, otherwise);
            self.enter(upper_half);
            self.switch(value, upper, otherwise);
        }
    }

    /// How many words `cell` is above `low`. Goes to `otherwise` if that is `places` or more, or if
    /// their tags differ.
    pub fn place_among(&mut self, cell: Value, low: u64, places: u64, otherwise: Block) -> Value {
        // Rotating makes a wrong tag look like a huge distance.
        let distance = self.add(cell, low.wrapping_neg() as i64);
        let tag_bits = self.constant(Cell::TAG_BITS.into());
        let place = self.ins().rotr(distance, tag_bits);
        let is_outside = self.compare(IntCC::UnsignedGreaterThanOrEqual, place, places as i64);
        self.leave_if(is_outside, otherwise);
        place
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.ins().iconst(I64, value)
    }

    pub fn cell(&mut self, cell: Cell) -> Value {
        self.constant(cell.bits() as i64)
    }

    pub fn address<T>(&mut self, pointer: *const T) -> Value {
        self.constant(pointer.expose_provenance() as i64)
    }

    pub fn add(&mut self, value: Value, amount: i64) -> Value {
        if amount == 0 {
            value
        } else {
            self.ins().iadd_imm_s(value, amount)
        }
    }

    pub fn compare(&mut self, condition: IntCC, value: Value, constant: i64) -> Value {
        self.ins().icmp_imm_s(condition, value, constant)
    }

    pub fn is(&mut self, value: Value, cell: Cell) -> Value {
        self.compare(IntCC::Equal, value, cell.bits() as i64)
    }

    /// Zero if the cell has this tag.
    pub fn lacks_tag(&mut self, cell: Value, tag: Tag) -> Value {
        let untagged = self.add(cell, -(tag as i64));
        self.ins().band_imm_s(untagged, Cell::TAG_MASK as i64)
    }

    pub fn load(&mut self, address: Value, offset: i64) -> Value {
        self.load_as(I64, address, offset)
    }

    pub fn load_as(&mut self, kind: Type, address: Value, offset: i64) -> Value {
        self.ins()
            .load(kind, MemFlagsData::trusted(), address, offset as i32)
    }

    pub fn store(&mut self, value: Value, address: Value, offset: i64) {
        self.ins()
            .store(MemFlagsData::trusted(), value, address, offset as i32);
    }

    pub fn machine(&mut self) -> Value {
        const RECENT: usize = 16;
        let machine = match self.machine {
            Some((machine, used)) if self.size() - used <= RECENT => machine,
            _ => self.ins().get_pinned_reg(I64),
        };
        self.machine = Some((machine, self.size()));
        machine
    }

    pub fn get(&mut self, field: Field) -> Value {
        let machine = self.machine();
        self.load(machine, field.0 as i64)
    }

    pub fn set(&mut self, field: Field, value: Value) {
        let machine = self.machine();
        self.store(value, machine, field.0 as i64);
    }

    pub fn address_of(&mut self, field: Field) -> Value {
        let machine = self.machine();
        self.add(machine, field.0 as i64)
    }

    /// Field `field` of the frame or choice point that ends at `record`.
    pub fn get_field(&mut self, record: Value, field: usize) -> Value {
        self.load(record, -WORD * field as i64)
    }

    pub fn set_field(&mut self, record: Value, field: usize, value: Value) {
        self.store(value, record, -WORD * field as i64);
    }

    pub fn call(&mut self, convention: CallConv, function: Value, arguments: &[Value]) -> Value {
        let signature = self
            .cursor
            .func
            .import_signature(signature(convention, arguments.len()));
        let call = self.ins().call_indirect(signature, function, arguments);
        self.machine = None;
        self.cursor.func.dfg.first_result(call)
    }

    /// A callee may take fewer arguments than it is given: they are all in registers.
    pub fn tail_call(&mut self, function: Value, arguments: &[Value]) {
        let signature = self
            .cursor
            .func
            .import_signature(signature(CallConv::Tail, arguments.len()));
        self.ins()
            .return_call_indirect(signature, function, arguments);
    }

    /// Brings the machine up to date, and returns to Rust.
    pub fn exit(&mut self, heap_top: Value, frame: Value, status: Value) {
        self.set(Field::HEAP_TOP, heap_top);
        self.set(Field::FRAME, frame);
        #[cfg(target_arch = "x86_64")]
        {
            let leave = self.address(super::shared_frame::leave as *const ());
            self.tail_call(leave, &[status]);
        }
        #[cfg(not(target_arch = "x86_64"))]
        self.ins().return_(&[status]);
    }

    /// [`Heap::undo_to`], for a top in bytes.
    pub fn undo_to(&mut self, heap_base: Value, wanted: Value) {
        let top = self.get(Field::TRAIL_TOP);
        let is_longer = self.ins().icmp(IntCC::NotEqual, top, wanted);
        self.when(is_longer, |this| {
            let base = this.get(Field::TRAIL_BASE);
            this.set(Field::TRAIL_TOP, wanted);
            let (again, assignment, undone, done) =
                (this.block(), this.block(), this.block(), this.block());
            this.jump(again, &[top]);

            let top = this.parameter(again, I64);
            this.enter(again);
            let end = this.ins().iadd(base, top);
            let entry = this.load(end, -WORD);
            let (target, is_assignment) = (
                this.ins().iadd(heap_base, entry),
                this.lacks_tag(entry, Tag::Reference),
            );
            this.leave_if(is_assignment, assignment);
            this.store(entry, target, 0);
            let below = this.add(top, -WORD);
            this.jump(undone, &[below]);

            this.enter(assignment);
            let old = this.load(end, -2 * WORD);
            this.store(old, target, -(Heap::ASSIGNMENT as i64));
            let below = this.add(top, -2 * WORD);
            this.jump(undone, &[below]);

            let top = this.parameter(undone, I64);
            this.enter(undone);
            let is_longer = this.ins().icmp(IntCC::NotEqual, top, wanted);
            this.ins().brif(is_longer, again, &[top.into()], done, &[]);
            this.enter(done);
        });
    }

    pub fn push_on_trail(&mut self, words: &[Value]) {
        let (base, top) = (self.get(Field::TRAIL_BASE), self.get(Field::TRAIL_TOP));
        let end = self.ins().iadd(base, top);
        (0..)
            .zip(words)
            .for_each(|(index, &word)| self.store(word, end, index * WORD));
        let top = self.add(top, words.len() as i64 * WORD);
        self.set(Field::TRAIL_TOP, top);
    }
}
