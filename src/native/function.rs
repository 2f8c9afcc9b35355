//! One point as one function: how each kind of point begins, and the ways in which all of them end.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, Function, InstBuilder, UserFuncName, Value};
use cranelift_codegen::isa::CallConv;

use super::emitter::{Emitter, Field, REGISTER_ARGUMENTS, signature};
use super::pages::Assembly;
use super::records::Lazy;
use super::runtime::{MAX_REGISTERS, Reason, SideExit, status};
use super::state::{State, Term};
use super::stubs::{ENTRY_PARAMETERS, Stubs};
use crate::code::{Code, Kind, Point, PredicateId, Procedure};
use crate::machine::Machine;
use crate::machine::stack::choice;
use crate::term::Tag;

/// Predicates with more arguments stay interpreted.
pub const MAX_ARITY: usize = 32;

pub struct Generator<'a, 'f> {
    pub emit: Emitter<'f>,
    pub state: State,
    pub m: &'a Machine,
    pub stubs: &'a Stubs,
    pub origin: &'a Point,
    assembly: &'a mut Assembly,
    /// In a predicate's entry: its slot, and the block that a recursive call jumps to.
    pub own_loop: Option<(PredicateId, Block)>,
    pub lazy: Option<Lazy<'a>>,
    /// Whether the function's beginning must check for room.
    pub uses_heap: bool,
    pub uses_stack: bool,
    pub trail_versions: u32,
    backtrack: Option<Block>,
}

/// Adds the point's function to the assembly, and returns its offset there.
pub fn compile(
    m: &Machine,
    stubs: &Stubs,
    point: &Point,
    assembly: &mut Assembly,
) -> Option<usize> {
    let mut function = Function::with_name_signature(
        UserFuncName::default(),
        signature(CallConv::Tail, ENTRY_PARAMETERS),
    );
    let (mut emit, parameters) = Emitter::new(&mut function);
    let heap_base = emit.get(Field::HEAP_BASE);
    let mut generator = Generator {
        emit,
        state: State::new(parameters[0], heap_base, parameters[1]),
        m,
        stubs,
        origin: point,
        assembly,
        own_loop: None,
        lazy: None,
        uses_heap: false,
        uses_stack: false,
        trail_versions: 0,
        backtrack: None,
    };
    let fits = |code: &Code| code.arity() <= MAX_ARITY && code.last_reads.len() <= MAX_REGISTERS;
    match &point.kind {
        Kind::Entry(procedure)
            if procedure.get().arity <= MAX_ARITY
                && procedure.get().clauses.iter().all(|code| fits(code)) =>
        {
            generator.entry(procedure.get(), &parameters[2..])
        }
        Kind::Retry(procedure, clause) if fits(&procedure.get().clauses[*clause]) => {
            generator.retry(procedure.get(), *clause)
        }
        Kind::Start(code) if fits(code.get()) => generator.start(code.get(), &parameters[2..]),
        Kind::Return(resume) if fits(resume.code.get()) => {
            generator.continuation(resume.code.get(), resume.step)
        }
        Kind::Branch(resume) if fits(resume.code.get()) => {
            generator.alternative(resume.code.get(), resume.step)
        }
        _ => return None,
    }
    assembly.add(&*stubs.isa, function, || name(m, point))
}

/// What a profiler calls the function.
fn name(m: &Machine, point: &Point) -> String {
    let (predicate, part) = match &point.kind {
        Kind::Entry(procedure) => (m.program.name(procedure.get().slot).0, String::new()),
        Kind::Retry(procedure, clause) => (
            m.program.name(procedure.get().slot).0,
            format!(" retry of clause {}", clause + 1),
        ),
        Kind::Start(code) => (code.get().steps[0].site.caller, " clause".into()),
        Kind::Return(resume) => (
            resume.site.caller,
            format!(
                " after {} on line {}",
                m.text(resume.site.goal.name),
                resume.site.position.line
            ),
        ),
        Kind::Branch(resume) => (
            resume.site.caller,
            format!(" other branch near line {}", resume.site.position.line),
        ),
        Kind::Search | Kind::Spent | Kind::Answer | Kind::Bottom => return String::new(),
    };
    format!(
        "{}/{}{part}",
        m.text(predicate.name).escape_debug(),
        predicate.arity()
    )
}

impl<'a> Generator<'a, '_> {
    fn entry(&mut self, procedure: &'a Procedure, in_registers: &[Value]) {
        let header = self.emit.block();
        let mut initial = vec![self.state.heap_top, self.state.heap_base, self.state.frame];
        initial.extend(self.incoming_arguments(procedure.arity, in_registers));
        self.emit.jump(header, &initial);
        let parameters: Vec<Value> = initial
            .iter()
            .map(|_| self.emit.parameter(header, I64))
            .collect();
        self.emit.enter(header);
        self.own_loop = Some((procedure.slot, header));
        self.state = State::new(parameters[0], parameters[1], parameters[2]);
        let arguments = &parameters[3..];
        self.set_arguments(arguments);

        let decline = self.declining(arguments, status::CALL + status::DECLINED);
        let start = self.after_checks(decline, |this| this.select(procedure, arguments));
        let fuel = self.emit.get(Field::FUEL);
        self.emit.leave_unless(fuel, decline);
        let fuel = self.emit.add(fuel, -1);
        self.emit.set(Field::FUEL, fuel);
        self.emit.jump(start, &[]);
    }

    fn start(&mut self, code: &'a Code, in_registers: &[Value]) {
        let arguments = self.incoming_arguments(code.arity(), in_registers);
        self.set_arguments(&arguments);
        let record = self.new_side_exit(Reason::Start);
        let decline = self.declining(&[], record);
        self.with_room(decline, |this| {
            let level = this.emit.get(Field::CUT_LEVEL);
            let level = Term::Integer(this.emit.add(level, Tag::Integer as i64));
            this.clause(code, 0, level, false);
        });
    }

    fn continuation(&mut self, code: &'a Code, step: usize) {
        let (here, decline) = (self.emit.current(), self.emit.cold_block());
        self.emit.enter(decline);
        let point = self.emit.address(self.origin);
        self.emit.set(Field::CONTINUATION, point);
        let status = self
            .emit
            .constant((status::RETURN + status::DECLINED) as i64);
        self.emit
            .exit(self.state.heap_top, self.state.frame, status);
        self.emit.enter(here);
        self.with_room(decline, |this| {
            this.clause(code, step, Term::NewestChoice, false)
        });
    }

    /// The choice point stays where it is while there are more candidates.
    fn retry(&mut self, procedure: &'a Procedure, clause: usize) {
        let (record, decline) = self.restore();
        self.with_room(decline, |this| {
            let continuation = this.emit.get_field(record, choice::CONTINUATION);
            this.emit.set(Field::CONTINUATION, continuation);
            let arguments: Vec<Value> = (0..procedure.arity)
                .map(|index| this.emit.get_field(record, choice::saved(index)))
                .collect();
            this.set_arguments(&arguments);
            let previous = this.emit.get_field(record, choice::PREVIOUS);
            if clause + 1 == procedure.clauses.len() {
                this.cut_to(previous);
                return this.clause(&procedure.clauses[clause], 0, Term::NewestChoice, false);
            }
            let candidates = this.emit.get_field(record, choice::STATE);
            let rest = this.emit.ins().bxor_imm_s(candidates, 1i64 << clause);
            let last = this.fork();
            this.emit.leave_unless(rest, last.block);
            let alternative = this.retry_point(procedure, rest);
            this.emit.set_field(record, choice::STATE, rest);
            this.emit
                .set_field(record, choice::ALTERNATIVE, alternative);
            let more = this.suspend();
            this.resume(last);
            this.cut_to(previous);
            let last = this.suspend();
            this.join(vec![more, last]);
            let level = Term::Integer(this.emit.add(previous, Tag::Integer as i64));
            this.clause(&procedure.clauses[clause], 0, level, false);
        });
    }

    fn alternative(&mut self, code: &'a Code, step: usize) {
        let (record, decline) = self.restore();
        let ticks = self.emit.get(Field::TICKS);
        let ticks = self.emit.add(ticks, -1);
        self.emit.set(Field::TICKS, ticks);
        let is_time_to_poll = self.emit.compare(IntCC::SignedLessThanOrEqual, ticks, 0);
        self.emit.leave_if(is_time_to_poll, decline);
        self.with_room(decline, |this| {
            let previous = this.emit.get_field(record, choice::PREVIOUS);
            this.cut_to(previous);
            this.clause(code, step, Term::NewestChoice, false);
        });
    }

    /// Goes back to the newest choice point. Returns its address, and a way to decline the retry.
    fn restore(&mut self) -> (Value, Block) {
        let newest = self.choice();
        let record = self.on_stack(newest);
        let trail_top = self.emit.get_field(record, choice::TRAIL);
        self.emit.undo_to(self.state.heap_base, trail_top);
        self.state.heap_top = self.emit.get_field(record, choice::HEAP);
        self.state.frame = self.emit.get_field(record, choice::FRAME);
        (
            record,
            self.declining(&[], status::BACKTRACK + status::DECLINED),
        )
    }

    fn incoming_arguments(&mut self, arity: usize, in_registers: &[Value]) -> Vec<Value> {
        (0..arity)
            .map(|index| {
                if index < REGISTER_ARGUMENTS {
                    in_registers[index]
                } else {
                    self.emit.get(Field::argument(index))
                }
            })
            .collect()
    }

    fn set_arguments(&mut self, arguments: &[Value]) {
        self.state.registers = arguments
            .iter()
            .map(|&argument| Term::Any(argument))
            .enumerate()
            .collect();
    }

    /// A block that leaves the transfer to the interpreter, as if nothing had happened yet.
    pub fn declining(&mut self, arguments: &[Value], status: usize) -> Block {
        let (here, decline) = (self.emit.current(), self.emit.cold_block());
        self.emit.enter(decline);
        arguments
            .iter()
            .enumerate()
            .for_each(|(index, &argument)| self.emit.set(Field::argument(index), argument));
        let status = self.emit.constant(status as i64);
        self.emit
            .exit(self.state.heap_top, self.state.frame, status);
        self.emit.enter(here);
        decline
    }

    /// Emits `body`, and then before it whichever checks for room it turns out to need.
    fn with_room(&mut self, decline: Block, body: impl FnOnce(&mut Self)) {
        let start = self.after_checks(decline, body);
        self.emit.jump(start, &[]);
    }

    /// Likewise, but stays at the end of the checks. Returns the block that `body` begins in.
    fn after_checks(&mut self, decline: Block, body: impl FnOnce(&mut Self)) -> Block {
        let (checks, start) = (self.suspend(), self.emit.block());
        self.emit.enter(start);
        body(self);
        self.resume(checks);
        if self.uses_heap {
            self.leave_if_above(self.state.heap_top, Field::HEAP_LIMIT, decline);
        }
        if self.uses_stack {
            let top = self.stack_top();
            self.leave_if_above(top, Field::STACK_LIMIT, decline);
        }
        start
    }

    pub fn leave_if_above(&mut self, value: Value, limit: Field, target: Block) {
        let limit = self.emit.get(limit);
        let is_above = self
            .emit
            .ins()
            .icmp(IntCC::UnsignedGreaterThan, value, limit);
        self.emit.leave_if(is_above, target);
    }

    /// The status with which code says that it has left for this reason.
    pub fn new_side_exit(&mut self, reason: Reason) -> usize {
        let record = Box::new(SideExit {
            origin: self.origin.address(),
            reason,
        });
        let status = std::ptr::from_ref(&*record).expose_provenance();
        self.assembly.exits.push(record);
        status
    }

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
        let code = self.code_of(alternative, self.stubs.backtrack_exit);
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
        let state = [self.heap_top(), self.state.frame];
        self.emit.tail_call(code, &[&state, in_registers].concat());
    }

    pub fn return_to(&mut self, continuation: Value) {
        let (code, heap_top) = (
            self.code_of(continuation, self.stubs.return_exit),
            self.heap_top(),
        );
        self.emit
            .tail_call(code, &[heap_top, self.state.frame, continuation]);
    }

    fn code_of(&mut self, point: Value, stand_in: usize) -> Value {
        let (code, stand_in) = (
            self.emit.load(point, Point::NATIVE_OFFSET as i64),
            self.emit.constant(stand_in as i64),
        );
        self.emit.ins().select(code, code, stand_in)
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
