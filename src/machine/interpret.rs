//! The interpreter: one loop that runs [bytecode](crate::code::bytecode), calls, returns and backtracks.
//!
//! It runs everything first, and whatever native code is not prepared for. So native code needs to
//! be right only about the common case. The loop exists twice: with `PROFILE` it notes what it meets
//! and returns to the run loop at any point that has machine code or is hot, and without it does neither.

use super::backtrace::Blame;
use super::builtin::Flow;
use super::stack::CutLevel;
use super::transfer::Landing;
use super::wake::Condition;
use super::{Machine, Next};
use crate::code::bytecode::{Bytecode, Fill, Integer, Line, Op, Reg, Source};
use crate::code::{Code, Label, Profile, SiteAddress};
use crate::compile;
use crate::term::{Cell, Heap, Tag};

impl Machine {
    /// Makes a transfer whose target has no machine code, or whose code has declined it.
    #[inline(never)]
    pub(super) fn interpret_transfer(&mut self, next: Next) -> Flow {
        match self.transfer(next)? {
            Landing::Transfer(next) => Ok(next),
            landing => self.interpret(landing),
        }
    }

    pub(super) fn interpret(&mut self, landing: Landing) -> Flow {
        if self.tiers.is_possible() {
            self.interpret_from::<true>(landing)
        } else {
            self.interpret_from::<false>(landing)
        }
    }

    #[inline(never)]
    fn interpret_from<const PROFILE: bool>(&mut self, mut landing: Landing) -> Flow {
        loop {
            let next = 'clause: {
                let (code, bytecode, line) = match landing {
                    Landing::Start(code) => {
                        let bytecode = self.bytecode_of(code);
                        for (register, &argument) in
                            self.arguments[..code.arity()].iter().enumerate()
                        {
                            *self.registers.at_byte_mut(register * size_of::<Cell>()) = argument;
                        }
                        (code, bytecode, 0)
                    }
                    Landing::Step(code, label) => {
                        let bytecode = self.bytecode_of(code);
                        (code, bytecode, bytecode.offsets[label] as usize)
                    }
                    Landing::Transfer(next) => break 'clause next,
                };
                self.run_clause::<PROFILE>(code, bytecode, line)?
            };
            self.check_boundary();
            if PROFILE && !self.stays_interpreted(next) {
                return Ok(next);
            }
            landing = self.transfer(next)?;
        }
    }

    /// The clause's bytecode. Also makes sure that the machine has enough registers to run it.
    #[inline(always)]
    fn bytecode_of<'a>(&mut self, code: &'a Code) -> &'a Bytecode<'a> {
        let bytecode = code.bytecode(compile::lower);
        self.registers.fill_to(bytecode.registers, Cell::NIL);
        bytecode
    }

    /// Runs from line `next` until control leaves the clause.
    #[inline(always)]
    fn run_clause<const PROFILE: bool>(
        &mut self,
        code: &Code,
        bytecode: &Bytecode,
        mut next: usize,
    ) -> Flow {
        // When a binding wakes goals, `lines` is cut short at the place where they must run. The
        // loop's bounds check then doubles as the check for woken goals.
        let mut lines = &bytecode.lines[..];

        loop {
            let Some(line) = lines.get(next) else {
                let label = bytecode.lines[next].label as usize;
                if let Some(wake) = self.wake_in_clause(code, label) {
                    return Ok(wake);
                }
                lines = &bytecode.lines;
                continue;
            };
            next += 1;
            let label = || line.label as usize;
            if PROFILE {
                code.steps[label()].profile.note(Profile::RUN);
            }

            /// An operation that may have bound a variable ends with this.
            macro_rules! after_binding {
                ($succeeded:expr) => {{
                    let succeeded = $succeeded;
                    if self.heap.may_have_woken() {
                        lines = until_waking(code, bytecode, label());
                    }
                    succeeded
                }};
            }
            /// Ends an operation with a unification that has the occurs check.
            macro_rules! unify_checked {
                ($left:expr, $right:expr) => {
                    match self.unify_checked($left, $right) {
                        Ok(unified) => after_binding!(unified),
                        Err(throw) => return self.raise(throw, Blame::Step(&code.steps[label()])),
                    }
                };
            }
            /// Binds a variable to a new term, and skips the lines that would have matched its parts.
            macro_rules! bind_to_template {
                ($variable:expr, $tag:expr, $template:expr) => {{
                    let term = Cell::pointer($tag, self.heap.top());
                    self.fill(&$template.fills);
                    next += $template.skip as usize;
                    if self.checks_occurs() {
                        unify_checked!($variable, term)
                    } else {
                        self.heap.bind($variable, term);
                        after_binding!(true)
                    }
                }};
            }
            /// Has `perform` do the whole step, which gives the result of the operation.
            macro_rules! perform {
                () => {{
                    next = bytecode.offsets[label() + 1] as usize;
                    match self.perform(&code.steps[label()]) {
                        Ok(succeeded) => succeeded,
                        Err(throw) => return self.raise(throw, Blame::Step(&code.steps[label()])),
                    }
                }};
            }
            /// Stores the function's result if it and both operands are small integers.
            macro_rules! compute {
                ($target:expr, $left:expr, $right:expr, $function:expr) => {{
                    let operands = self.integer($left).zip(self.integer($right));
                    match operands.and_then($function).and_then(Cell::small) {
                        Some(result) => {
                            if PROFILE {
                                code.steps[label()].note_small_integers();
                            }
                            self.set($target, result)
                        }
                        None => perform!(),
                    }
                }};
            }

            let succeeded = match line.op {
                Op::GetList {
                    source,
                    head,
                    tail,
                    ref template,
                } => {
                    let term = self.heap.deref(self.get(source));
                    note_binding::<PROFILE>(template.profile, term);
                    if term.tag() == Tag::List {
                        self.set(head, self.heap.cell_at(term, 0));
                        self.set(tail, self.heap.cell_at(term, 1))
                    } else if term.is_variable() {
                        bind_to_template!(term, Tag::List, template)
                    } else {
                        false
                    }
                }
                Op::GetStructure {
                    source,
                    ref targets,
                    ref template,
                } => {
                    let term = self.heap.deref(self.get(source));
                    note_binding::<PROFILE>(template.profile, term);
                    if term.tag() == Tag::Structure {
                        let functor = self.heap.cell_at(term, 0);
                        matches!(template.fills[0], Fill::Constant(own) if own == functor)
                            && (1..).zip(targets).all(|(index, &target)| {
                                self.set(target, self.heap.cell_at(term, index))
                            })
                    } else if term.is_variable() {
                        bind_to_template!(term, Tag::Structure, template)
                    } else {
                        false
                    }
                }
                Op::GetConstant {
                    source,
                    constant,
                    profile,
                } => {
                    let term = self.heap.deref(self.get(source));
                    note_binding::<PROFILE>(profile, term);
                    if term.is_variable() {
                        self.heap.bind(term, constant);
                        after_binding!(true)
                    } else {
                        term == constant
                    }
                }
                Op::GetValue {
                    source,
                    other,
                    profile,
                } => {
                    let [term, other] =
                        [source, other].map(|register| self.heap.deref(self.get(register)));
                    if PROFILE {
                        profile.note(Profile::of_unification(term, other));
                    }
                    if self.checks_occurs() {
                        unify_checked!(term, other)
                    } else {
                        let unified = self.heap.unify_dereferenced(term, other);
                        self.after_walk();
                        after_binding!(unified)
                    }
                }

                Op::Put { target, source } => self.set(target, self.read(source)),
                Op::PutVariable { target } => {
                    let variable = self.heap.new_variable();
                    self.set(target, variable)
                }
                Op::PutTerm {
                    target,
                    pointer,
                    ref fills,
                } => {
                    let term = pointer.moved_to(self.heap.top());
                    self.fill(fills);
                    self.set(target, term)
                }

                Op::Add {
                    target,
                    left,
                    right,
                } => compute!(target, left, right, |(left, right)| Some(left + right)),
                Op::Subtract {
                    target,
                    left,
                    right,
                } => compute!(target, left, right, |(left, right)| Some(left - right)),
                Op::Apply {
                    function,
                    target,
                    left,
                    right,
                } => compute!(target, left, right, |(left, right)| function
                    .apply(left, right)),
                Op::Compare {
                    comparison,
                    left,
                    right,
                } => match (self.integer(left), self.integer(right)) {
                    (Some(left), Some(right)) => {
                        if PROFILE {
                            code.steps[label()].note_small_integers();
                        }
                        comparison.accepts(left.cmp(&right))
                    }
                    _ => perform!(),
                },
                Op::Perform => perform!(),

                Op::Test { source, test } => {
                    match test.decides(self.heap.deref(self.get(source))) {
                        Some(passes) => {
                            next += 1;
                            passes
                        }
                        None => true,
                    }
                }
                Op::Identical {
                    left,
                    right,
                    expected,
                } => {
                    let (left, right) = (
                        self.heap.deref(self.get(left)),
                        self.heap.deref(self.read(right)),
                    );
                    let is_decided = left == right
                        || left.is_variable()
                        || left.is_immediate()
                        || left.tag() != right.tag();
                    next += usize::from(is_decided);
                    !is_decided || (left == right) == expected
                }
                Op::Builtin {
                    builtin,
                    ref arguments,
                } => {
                    self.pass(arguments);
                    match self.call_builtin(builtin) {
                        Ok(outcome) => after_binding!(matches!(outcome, Next::Return)),
                        Err(throw) => return self.raise(throw, Blame::Step(&code.steps[label()])),
                    }
                }

                Op::Fail => false,
                Op::Jump(target) => {
                    next = target as usize;
                    true
                }
                Op::Mark(mark) => {
                    self.heap.boundary = Heap::TRAIL_EVERYTHING;
                    self.set(mark, Cell::count(self.heap.trail.len()))
                }
                Op::Commit(mark) => {
                    if let Condition::Chosen(level) = Condition::from_term(self.get(mark))
                        && let Some(cleanups) = self.cut(level)
                    {
                        self.detour_before(code, label() + 1);
                        return Ok(cleanups);
                    }
                    true
                }
                Op::Undo(mark) => match Condition::from_term(self.get(mark)) {
                    Condition::Marked(trail_top) => {
                        self.heap.undo_to(trail_top);
                        true
                    }
                    Condition::Chosen(_) => return Ok(Next::Backtrack),
                },
                Op::Unmark => {
                    self.cut_to(self.stack.choice);
                    true
                }
                Op::EntryLevel(target) => self.set(target, self.stack.cut_level.level().term()),
                Op::Level(target) => self.set(target, self.choice_level().term()),
                Op::Try(alternative) => {
                    self.push_choice(alternative, Cell::NIL, 0, 0);
                    true
                }
                Op::Cut { level, resume } => {
                    if let (Some(cleanups), Some(resume)) =
                        (self.cut(CutLevel::from_term(self.get(level))), resume)
                    {
                        self.stack.continuation = resume.address();
                        return Ok(cleanups);
                    }
                    true
                }

                Op::Allocate(slots) => {
                    self.stack.push_frame(slots as usize);
                    true
                }
                Op::Save { register, slot } => {
                    self.stack
                        .set_slot(self.stack.frame, slot as usize, self.get(register));
                    true
                }
                Op::Load { register, slot } => {
                    self.set(register, self.stack.slot(self.stack.frame, slot as usize))
                }
                Op::LoadVariable { register, slot } => {
                    let variable = self.stack.slot(self.stack.frame, slot as usize);
                    self.set(register, self.heap.cell_at(variable, 0))
                }
                Op::Deallocate => {
                    self.stack.pop_frame();
                    true
                }
                Op::Call {
                    callee,
                    ref arguments,
                    resume,
                } => {
                    self.pass(arguments);
                    self.stack.continuation = resume.address();
                    return Ok(Next::Call(callee));
                }
                Op::Execute {
                    callee,
                    ref arguments,
                    site,
                } => {
                    self.pass(arguments);
                    if let Some(site) = site {
                        self.last_call.site = SiteAddress::of(site);
                        self.last_call.continuation = self.stack.continuation;
                    }
                    return Ok(Next::Call(callee));
                }
                Op::Return => return Ok(Next::Return),
            };
            if !succeeded {
                if line.on_failure == Line::BACKTRACK {
                    return Ok(Next::Backtrack);
                }
                (lines, next) = (&bytecode.lines, line.on_failure as usize);
            }
        }
    }

    #[inline(always)]
    fn get(&self, register: Reg) -> Cell {
        self.registers.at_byte(register.offset())
    }

    /// Stores the term in the register. Returns `true`, so that a successful operation can end with
    /// this call.
    #[inline(always)]
    fn set(&mut self, register: Reg, term: Cell) -> bool {
        *self.registers.at_byte_mut(register.offset()) = term;
        true
    }

    #[inline(always)]
    fn read(&self, source: Source) -> Cell {
        match source {
            Source::Register(register) => self.get(register),
            Source::Constant(cell) => cell,
        }
    }

    #[inline(always)]
    fn integer(&self, operand: Integer) -> Option<i64> {
        match operand {
            Integer::Register(register) => {
                let term = self.get(register);
                term.as_small().or_else(|| self.heap.deref(term).as_small())
            }
            Integer::Constant(value) => Some(value.into()),
        }
    }

    #[inline(always)]
    fn pass(&mut self, sources: &[Source]) {
        for (argument, &source) in self.arguments.iter_mut().zip(sources) {
            *argument = match source {
                Source::Register(register) => self.registers.at_byte(register.offset()),
                Source::Constant(cell) => cell,
            };
        }
    }

    #[inline(always)]
    fn fill(&mut self, fills: &[Fill]) {
        let registers = &mut self.registers;
        self.heap
            .cells
            .extend_with(fills, |&fill, here| match fill {
                Fill::First(register) => {
                    *registers.at_byte_mut(register.offset()) = here;
                    here
                }
                Fill::Again(register) => registers.at_byte(register.offset()),
                Fill::Constant(cell) => cell,
                Fill::Ahead(pointer) => Cell::from_bits(here.bits() + pointer.bits()),
            });
    }
}

#[inline(always)]
fn note_binding<const PROFILE: bool>(profile: &Profile, term: Cell) {
    if PROFILE {
        profile.note(if term.is_variable() {
            Profile::UNBOUND
        } else {
            Profile::BOUND
        });
    }
}

/// The clause's lines, cut short at the place where the goals woken by step `label` must run.
#[cold]
fn until_waking<'a>(code: &Code, bytecode: &'a Bytecode<'a>, label: Label) -> &'a [Line<'a>] {
    &bytecode.lines[..bytecode.offsets[code.wakes_before(label)] as usize]
}
