//! Every way in which a point's code returns to Rust.
//!
//! Generated code keeps the heap's top, the frame, some arguments and the clause's registers in the
//! processor. Each exit must store whichever of them the interpreter goes on to read, so each says
//! here what it hands over, and nothing else emits an exit.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, Value};

use super::emitter::{Field, WORD};
use super::generator::{Generator, Walk};
use super::state::{Path, State};
use super::status::{self, Cause, Reason, SideExit};
use crate::code::{Code, Point, Procedure, Register};
use crate::term::Tag;

/// A transfer of control that is left to the run loop, with all of its arguments.
#[derive(Clone, Copy)]
pub enum Transfer<'a> {
    Call(&'a Procedure, &'a [Value]),
    Start(&'a Code, &'a [Value]),
    Return(&'a Point),
    Backtrack,
}

impl Generator<'_, '_> {
    /// A block that leaves this point's own transfer to the interpreter, for lack of fuel or room.
    pub fn declining(&mut self, transfer: Transfer) -> Block {
        let status = match transfer {
            Transfer::Call(..) => status::CALL + status::DECLINED,
            Transfer::Start(..) => self.new_side_exit(Reason::Start),
            Transfer::Return(_) => status::RETURN + status::DECLINED,
            Transfer::Backtrack => status::BACKTRACK + status::DECLINED,
        };
        self.handing_over(transfer, status)
    }

    /// A block that leaves a transfer to the run loop for some other reason.
    pub fn leaving(&mut self, transfer: Transfer, reason: Reason) -> Block {
        let status = self.new_side_exit(reason);
        self.handing_over(transfer, status)
    }

    fn handing_over(&mut self, transfer: Transfer, status: usize) -> Block {
        self.exit_block(status, |this| match transfer {
            Transfer::Call(procedure, arguments) => {
                // A loop or an inlined call enters the predicate without setting the callee.
                let callee = this.emit.constant(procedure.slot.0 as i64);
                this.emit.set(Field::CALLEE, callee);
                this.store_arguments(arguments, procedure.arity);
            }
            Transfer::Start(code, arguments) => this.store_arguments(arguments, code.arity()),
            Transfer::Return(point) => {
                let point = this.emit.address(point);
                this.emit.set(Field::CONTINUATION, point);
            }
            Transfer::Backtrack => {}
        })
    }

    /// The block to go to when the current step's helper has thrown. No register is read after that.
    pub fn throw_exit(&mut self, walk: &Walk) -> Block {
        let status = self.new_side_exit(Reason::Throw {
            clause: walk.code.start.address(),
            step: walk.label,
        });
        self.exit_block(status, |_| {})
    }

    fn exit_block(&mut self, status: usize, store: impl FnOnce(&mut Self)) -> Block {
        let (here, block) = (self.emit.current(), self.emit.cold_block());
        self.emit.enter(block);
        store(self);
        let (status, heap_top) = (self.emit.constant(status as i64), self.heap_top());
        self.emit.exit(heap_top, self.state.frame, status);
        self.emit.enter(here);
        block
    }

    fn store_arguments(&mut self, arguments: &[Value], arity: usize) {
        assert_eq!(
            arguments.len(),
            arity,
            "the interpreter would read a stale argument"
        );
        for (index, &argument) in arguments.iter().enumerate() {
            self.emit.set(Field::argument(index), argument);
        }
    }

    pub fn store_registers(&mut self, wanted: impl IntoIterator<Item = Register>) {
        let registers = self.emit.get(Field::REGISTERS);
        for register in wanted {
            let word = self.word_of(self.state.registers[&register]);
            self.emit.store(word, registers, register as i64 * WORD);
        }
    }

    /// The block that has the interpreter take over from the beginning of the current step, which
    /// must have changed nothing yet, except as a match does.
    pub fn side_exit(&mut self, walk: &mut Walk) -> Block {
        let top = (self.state.heap_top, self.state.claimed);
        if let Some((exit, _)) = walk.exit.filter(|&(_, then)| then == top) {
            return exit;
        }
        let exit = self.repeat_step(walk, Cause::Speculation);
        walk.exit.insert((exit, top)).0
    }

    /// The block that has the interpreter run the goals that the current step has woken, and go on
    /// with the next. The step is finished.
    pub fn exit_to_wake(&mut self, walk: &mut Walk) -> Block {
        let (here, exit) = (self.suspend(), self.emit.cold_block());
        self.emit.enter(exit);
        let step = walk.label + 1;
        self.state
            .registers
            .retain(|&register, _| walk.code.last_reads[register] >= Some(step));
        let reason = Reason::Step {
            clause: walk.code.start.address(),
            step,
            is_marked: self.state.is_marked,
            cause: Cause::Woken,
        };
        self.leave_clause(walk, reason);
        self.resume(here);
        exit
    }

    /// In stress mode, some of the places where a side exit is allowed take one now and then.
    pub fn exit_under_stress(&mut self, walk: &mut Walk) {
        if !self.m.tiers.stress.is_on || !self.emit.size().is_multiple_of(3) {
            return;
        }
        let exit = self.repeat_step(walk, Cause::Forced);
        self.leave_now_and_then(exit);
    }

    /// Only for stress mode.
    pub fn leave_now_and_then(&mut self, exit: Block) {
        let countdown = self.emit.get(Field::STRESS_COUNTDOWN);
        let countdown = self.emit.add(countdown, -1);
        self.emit.set(Field::STRESS_COUNTDOWN, countdown);
        let is_due = self
            .emit
            .compare(IntCC::SignedLessThanOrEqual, countdown, 0);
        self.emit.leave_if(is_due, exit);
    }

    fn repeat_step(&mut self, walk: &mut Walk, cause: Cause) -> Block {
        let (here, exit) = (self.suspend(), self.emit.cold_block());
        let state = State {
            heap_top: self.state.heap_top,
            claimed: self.state.claimed,
            ..walk.before.clone()
        };
        self.resume(Path { block: exit, state });
        if walk.label == 0 {
            let level = self.cell_of(walk.entry_level);
            let level = self.emit.add(level, -(Tag::Integer as i64));
            self.emit.set(Field::CUT_LEVEL, level);
        }
        assert!(
            walk.has_inputs(),
            "the interpreter would read a stale register"
        );
        let reason = Reason::Step {
            clause: walk.code.start.address(),
            step: walk.label,
            is_marked: self.state.is_marked,
            cause,
        };
        self.leave_clause(walk, reason);
        self.resume(here);
        exit
    }

    /// Ends the current block with an exit that hands over the registers, and any choice point that
    /// has been put off.
    fn leave_clause(&mut self, walk: &mut Walk, reason: Reason) {
        if let Some(continuation) = walk.continuation {
            self.emit.set(Field::CONTINUATION, continuation);
        }
        self.store_registers(Vec::from_iter(self.state.registers.keys().copied()));
        let status = self.new_side_exit(reason);
        let (status, heap_top) = (self.emit.constant(status as i64), self.heap_top());
        if self.state.is_lazy {
            let (from, shared) = (self.emit.current(), self.lazy_exit(walk));
            self.emit.enter(from);
            self.emit.jump(shared, &[heap_top, status]);
        } else {
            self.emit.exit(heap_top, self.state.frame, status);
        }
    }

    fn lazy_exit(&mut self, walk: &mut Walk) -> Block {
        *walk.lazy_exit.get_or_insert_with(|| {
            let block = self.emit.cold_block();
            let [heap_top, status] = [(); 2].map(|()| self.emit.parameter(block, I64));
            self.emit.enter(block);
            self.state.registers.clear();
            (self.state.stack_base, self.state.choice) = (None, None);
            // Every stretch of code leaves room for this one choice point.
            self.settle();
            self.emit.exit(heap_top, self.state.frame, status);
            block
        })
    }

    /// The status with which code says that it has left for this reason.
    fn new_side_exit(&mut self, reason: Reason) -> usize {
        let record = Box::new(SideExit {
            origin: self.origin.address(),
            reason,
        });
        let status = std::ptr::from_ref(&*record).expose_provenance();
        self.assembly.exits.push(record);
        status
    }
}
