//! One point as one function: how each kind of point begins.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Function, InstBuilder, UserFuncName, Value};
use cranelift_codegen::isa::CallConv;

use super::emitter::{Emitter, Field, REGISTER_ARGUMENTS, signature};
use super::exits::Transfer;
use super::facts;
use super::generator::{Generator, Loop, MAX_ARITY};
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
        loops: Vec::new(),
        inlining: Vec::new(),
        returns: Vec::new(),
        lazy: None,

        trail_versions: 0,
        backtrack: None,
    };
    match &point.kind {
        Kind::Entry(procedure) if Generator::can_enter(procedure.get()) => {
            let arguments = generator.incoming_arguments(procedure.get().arity, &parameters[2..]);
            generator.enter_loop(procedure.get(), &arguments)
        }
        Kind::Retry(procedure, clause) if fits(&procedure.get().clauses[*clause]) => {
            generator.retry(procedure.get(), *clause)
        }
        Kind::Start(code) if fits(code.get()) => generator.start(code.get(), &parameters[2..]),
        // A detour is rare, and its registers are in its frame.
        Kind::Return(resume) | Kind::Branch(resume) if resume.spilled.is_some() => return None,
        Kind::Return(resume) if fits(resume.code.get()) => generator.continuation(point),
        Kind::Branch(resume) if fits(resume.code.get()) => {
            generator.alternative(resume.code.get(), resume.step)
        }
        _ => return None,
    }
    assembly.add(&*stubs.isa, function, || name(m, point))
}

fn fits(code: &Code) -> bool {
    code.arity() <= MAX_ARITY && code.last_reads.len() <= MAX_REGISTERS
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
    pub fn can_enter(procedure: &Procedure) -> bool {
        procedure.arity <= MAX_ARITY && procedure.clauses.iter().all(|code| fits(code))
    }

    /// A call that the predicate's own clauses can jump back to.
    pub fn enter_loop(&mut self, procedure: &'a Procedure, arguments: &[Value]) {
        let header = self.emit.block();
        let mut initial = vec![self.heap_top(), self.state.heap_base, self.state.frame];
        initial.extend(arguments);
        self.emit.jump(header, &initial);
        let parameters: Vec<Value> = initial
            .iter()
            .map(|_| self.emit.parameter(header, I64))
            .collect();
        self.emit.enter(header);
        self.loops.push(Loop {
            callee: procedure.slot,
            header,
            depth: self.returns.len(),
        });
        self.state = State::new(parameters[0], parameters[1], parameters[2]);
        let arguments = &parameters[3..];
        self.set_arguments(arguments);
        self.enter(procedure, arguments);
    }

    /// A call whose arguments are in the registers.
    pub fn enter(&mut self, procedure: &'a Procedure, arguments: &[Value]) {
        let decline = self.declining(Transfer::Call(procedure, arguments));
        let fuel = self.emit.get(Field::FUEL);
        self.emit.leave_unless(fuel, decline);
        let fuel = self.emit.add(fuel, -1);
        self.emit.set(Field::FUEL, fuel);
        self.select(procedure, arguments);
    }

    fn start(&mut self, code: &'a Code, in_registers: &[Value]) {
        let arguments = self.incoming_arguments(code.arity(), in_registers);
        self.set_arguments(&arguments);
        let decline = self.declining(Transfer::Start(code, &arguments));
        self.leave_if_arriving_full(decline);
        // The caller has just checked for room, so without this the tests would hardly ever take that exit.
        if self.m.tiers.stress.is_on {
            self.leave_now_and_then(decline);
        }
        let level = self.emit.get(Field::CUT_LEVEL);
        let level = Term::Integer(self.emit.add(level, Tag::Integer as i64));
        self.clause(code, 0, level, false);
    }

    pub fn continuation(&mut self, point: &'a Point) {
        let resume = point
            .resume()
            .expect("a call returns to the middle of a clause");
        self.leave_if_full(|this| this.declining(Transfer::Return(point)));
        self.clause(resume.code.get(), resume.step, Term::NewestChoice, false);
    }

    fn retry(&mut self, procedure: &'a Procedure, clause: usize) {
        let record = self.restore();

        let continuation = self.emit.get_field(record, choice::CONTINUATION);
        self.emit.set(Field::CONTINUATION, continuation);
        let arguments: Vec<Value> = (0..procedure.arity)
            .map(|index| self.emit.get_field(record, choice::saved(index)))
            .collect();
        self.set_arguments(&arguments);
        if facts::is_table(procedure) {
            return self.retry_table(procedure, record);
        }
        let previous = self.emit.get_field(record, choice::PREVIOUS);
        if clause + 1 == procedure.clauses.len() {
            self.cut_to(previous);
            return self.clause(&procedure.clauses[clause], 0, Term::NewestChoice, false);
        }
        let candidates = self.emit.get_field(record, choice::STATE);
        let rest = self.emit.ins().bxor_imm_s(candidates, 1i64 << clause);
        self.keep_or_pop(procedure, record, rest);
        let level = Term::Integer(self.emit.add(previous, Tag::Integer as i64));
        self.clause(&procedure.clauses[clause], 0, level, false);
    }

    fn alternative(&mut self, code: &'a Code, step: usize) {
        let (record, decline) = (self.restore(), self.declining(Transfer::Backtrack));
        let ticks = self.emit.get(Field::TICKS);
        let ticks = self.emit.add(ticks, -1);
        self.emit.set(Field::TICKS, ticks);
        let is_time_to_poll = self.emit.compare(IntCC::SignedLessThanOrEqual, ticks, 0);
        self.emit.leave_if(is_time_to_poll, decline);
        self.leave_if_arriving_full(decline);
        let previous = self.emit.get_field(record, choice::PREVIOUS);
        self.cut_to(previous);
        self.clause(code, step, Term::NewestChoice, false);
    }

    /// Goes back to the newest choice point. Returns its address.
    fn restore(&mut self) -> Value {
        let newest = self.choice();
        let record = self.on_stack(newest);
        let trail_top = self.emit.get_field(record, choice::TRAIL);
        self.emit.undo_to(self.state.heap_base, trail_top);
        self.state.heap_top = self.emit.get_field(record, choice::HEAP);
        self.state.frame = self.emit.get_field(record, choice::FRAME);
        record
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
}
