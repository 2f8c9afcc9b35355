//! One point as one function: how each kind of point begins.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, Function, InstBuilder, UserFuncName, Value};
use cranelift_codegen::isa::CallConv;

use super::emitter::{Emitter, Field, REGISTER_ARGUMENTS, signature};
use super::exits::Transfer;
use super::generator::{Generator, MAX_ARITY};
use super::pages::Assembly;
use super::runtime::MAX_REGISTERS;
use super::state::{State, Term};
use super::stubs::{ENTRY_PARAMETERS, Stubs};
use crate::code::{Code, Kind, Point, Procedure};
use crate::machine::Machine;
use crate::machine::stack::choice;
use crate::term::Tag;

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
        // A detour is rare, and its registers are in its frame.
        Kind::Return(resume) | Kind::Branch(resume) if resume.spilled.is_some() => return None,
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

        let decline = self.declining(Transfer::Call(procedure, arguments));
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
        let decline = self.declining(Transfer::Start(code, &arguments));
        self.with_room(decline, |this| {
            let level = this.emit.get(Field::CUT_LEVEL);
            let level = Term::Integer(this.emit.add(level, Tag::Integer as i64));
            this.clause(code, 0, level, false);
        });
    }

    fn continuation(&mut self, code: &'a Code, step: usize) {
        let decline = self.declining(Transfer::Return);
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
        (record, self.declining(Transfer::Backtrack))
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
            .map(|&argument| Term::Any(argument).into())
            .enumerate()
            .collect();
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
}
