//! A clause's steps, from one of its points up to wherever control leaves it.

use std::collections::BTreeMap;

use cranelift_codegen::ir::condcodes::IntCC;

use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::{Field, WORD};
use super::generator::{Generator, MAX_ARITY, Walk};
use super::intrinsic::MAX_SKELETON;
use super::runtime::{self, verdict};
use super::state::Term;
use crate::atom::Functor;
use crate::code::{BuiltinId, Code, Instruction, Label, Pattern, Profile, Step};
use crate::machine::Memory;
use crate::machine::stack::{choice, frame};

use crate::term::{Cell, Tag};

/// A function stops growing here, and leaves the rest to the interpreter.
const MAX_INSTRUCTIONS: usize = 3000;
/// Steps that are this near to leaving the clause are compiled even if they have never run.
const SHORT: usize = 4;

impl<'a> Generator<'a, '_> {
    /// `is_proven` says that the clause's guard is known to hold.
    pub fn clause(&mut self, code: &'a Code, start: Label, entry_level: Term, is_proven: bool) {
        let mut walk = Walk {
            code,
            label: start,
            before: self.state.clone(),
            exit: None,
            ahead: BTreeMap::new(),
            marks: BTreeMap::new(),
            entry_level,
            proven: None,
            continuation: None,
            lazy_exit: None,
        };
        if is_proven {
            walk.proven = code
                .steps
                .iter()
                .position(|step| matches!(step.instruction, Instruction::Compare { .. }));
        }

        let mut falls_through = true;
        for label in start..code.steps.len() {
            let mut paths = walk.ahead.remove(&label).unwrap_or_default();
            paths.extend(falls_through.then(|| self.suspend()));
            if let Instruction::Undo(mark) = code.steps[label].instruction {
                paths.extend(
                    walk.marks
                        .remove(&mark)
                        .into_iter()
                        .flat_map(|rollback| self.roll_back(rollback)),
                );
            }
            if paths.is_empty() {
                continue;
            }
            for path in &mut paths {
                path.state
                    .registers
                    .retain(|&register, _| code.last_reads[register] >= Some(label));
            }
            self.join(paths);
            (walk.label, walk.before, walk.exit) = (label, self.state.clone(), None);
            falls_through = if self.is_cold(&walk) || !self.has_room_for(&walk) {
                self.leave_to_interpreter(&mut walk)
            } else {
                self.exit_under_stress(&mut walk);
                self.step(&mut walk)
            };
        }
    }

    fn is_cold(&self, walk: &Walk) -> bool {
        let stays = |step: &Step| {
            step.instruction.continues() && !matches!(step.instruction, Instruction::Call { .. })
        };
        !self.expects(&walk.step().profile, Profile::RUN)
            && walk.code.steps[walk.label..].iter().take(SHORT).all(stays)
    }

    fn has_room_for(&self, walk: &Walk) -> bool {
        // Each register may hold a float that has yet to be boxed.
        let boxes = 2 * self.state.registers.len();
        let (heap, stack) = match &walk.step().instruction {
            Instruction::Match { pattern, .. } | Instruction::Build { pattern, .. } => {
                (pattern.cells(), 0)
            }
            Instruction::Call { arguments, .. } => (arguments.iter().map(Pattern::cells).sum(), 0),
            Instruction::Builtin { arguments, .. } => (
                arguments.iter().map(Pattern::cells).sum::<usize>() + MAX_SKELETON,
                0,
            ),
            Instruction::Allocate => (0, frame::HEADER + walk.code.frame_size),
            _ => (0, 0),
        };
        walk.continuation.is_some() && heap == 0
            || self.emit.size() < MAX_INSTRUCTIONS
                && self.state.heap_used + heap + boxes < Memory::SLACK - 8
                && self.state.stack_used + stack + 3 * (choice::HEADER + MAX_ARITY) < Memory::SLACK
    }

    fn leave_to_interpreter(&mut self, walk: &mut Walk) -> bool {
        let exit = self.side_exit(walk);
        self.emit.jump(exit, &[]);
        walk.continuation = None;
        false
    }

    /// Says whether control can go on to the next step.
    fn step(&mut self, walk: &mut Walk<'a>) -> bool {
        let step = walk.step();
        match step.instruction {
            Instruction::Match {
                source,
                ref pattern,
            } => {
                self.compare_early(walk);
                let next = walk.label + 1 + usize::from(walk.proven == Some(walk.label + 1));
                let is_final = !self.state.is_marked
                    && matches!(walk.code.steps[next].instruction, Instruction::Cut { level, .. } if self.state.term(level) == Some(Term::NewestChoice));
                match *pattern {
                    Pattern::First(target) => self.copy_register(source, target),
                    _ => self.match_pattern(walk, self.register(source), pattern, is_final),
                }
            }
            Instruction::Build {
                target,
                pattern: Pattern::Again(source, _),
            } => self.copy_register(source, target),
            Instruction::Build {
                target,
                ref pattern,
            } => {
                let term = self.build(pattern);
                self.set_register(target, term);
            }
            Instruction::Compare { .. } if walk.proven == Some(walk.label) => {}
            Instruction::Compare {
                comparison,
                ref operands,
            } if self.can_compare(operands) => self.compare(walk, comparison, operands),
            Instruction::Evaluate {
                target,
                ref expression,
            } if self.can_evaluate(expression) => {
                let term = self.evaluate(walk, expression);
                self.set_register(target, term);
            }
            Instruction::Instantiate { .. }
            | Instruction::Evaluate { .. }
            | Instruction::Compare { .. } => self.perform(walk),
            Instruction::Builtin {
                builtin,
                functor,
                ref arguments,
            } => {
                const CHOICE_LEVEL: Functor = Functor::known("choice_level", 1);
                if functor == CHOICE_LEVEL {
                    self.settle();
                }
                if !self.intrinsic(walk, builtin, functor, arguments) {
                    self.call_builtin(walk, builtin, arguments);
                }
            }
            Instruction::Fail => {
                let failure = self.failure(walk);
                self.emit.jump(failure, &[]);
            }
            Instruction::Jump(label) => walk.ahead.entry(label).or_default().push(self.suspend()),

            Instruction::Mark(register) => {
                self.state.is_marked = true;
                // The register is set first, since a side exit may leave the `Undo` to the interpreter.
                let trail_top = self.emit.get(Field::TRAIL_TOP);
                let mark = self.emit.add(trail_top, Tag::Integer as i64);
                self.set_register(register, Term::Integer(mark));
                walk.marks.insert(register, self.rollback_here());
            }
            // Nothing to emit: `roll_back` has already undone the trail.
            Instruction::Undo(_) => {}
            Instruction::Commit(_) => {}
            Instruction::Unmark => self.state.is_marked = false,

            Instruction::EntryLevel(register) => self.set_register(register, walk.entry_level),
            Instruction::Level(register) => {
                self.settle();
                self.set_register(register, Term::NewestChoice);
            }
            Instruction::Try { alternative } => {
                let (alternative, state) = (
                    self.emit.address(&walk.code.points[alternative]),
                    self.emit.cell(Cell::NIL),
                );
                let (heap_top, trail_top) = (self.heap_top(), self.emit.get(Field::TRAIL_TOP));
                self.push_choice(alternative, state, heap_top, trail_top, &[]);
            }
            Instruction::Cut { level, resume } => {
                self.cut(walk, self.register(level), resume.is_some())
            }

            Instruction::Allocate => {
                self.settle();
                self.push_frame(walk.code.frame_size);
            }
            Instruction::Save { register, slot } => {
                let (cell, record) = (
                    self.word_of(self.state.registers[&register]),
                    self.on_stack(self.state.frame),
                );
                self.emit.set_field(record, frame::slot(slot), cell);
            }
            Instruction::Load { register, .. } if self.state.registers.contains_key(&register) => {}
            Instruction::Load {
                register,
                slot,
                is_variable,
            } => {
                let record = self.on_stack(self.state.frame);
                let mut cell = self.emit.get_field(record, frame::slot(slot));
                if is_variable {
                    let address = self.on_heap(cell);
                    cell = self.emit.load(address, 0);
                }
                self.set_register(register, Term::Any(cell));
            }
            Instruction::Deallocate => walk.continuation = Some(self.pop_frame()),
            Instruction::Call {
                callee,
                ref arguments,
                resume,
            } => {
                self.call(walk, callee, arguments, resume);
                return false;
            }
            Instruction::Return => self.proceed(walk.continuation.take()),
        }
        step.instruction.continues()
    }

    /// Makes a lazy clause's first comparison in the middle of the head, as soon as its operands
    /// are in registers. If it fails, fewer bindings have to be undone. If it holds and a cut
    /// follows, the head's last binding needs only the usual trailing.
    fn compare_early(&mut self, walk: &mut Walk<'a>) {
        let label = walk.code.head_steps;
        if walk.label >= label
            || self
                .lazy
                .as_ref()
                .is_some_and(|it| it.procedure.keeps_order)
        {
            return;
        }
        let step = &walk.code.steps[label];
        let Instruction::Compare {
            comparison,
            operands,
        } = &step.instruction
        else {
            return;
        };
        let is_ready = step
            .instruction
            .inputs_and_outputs()
            .0
            .iter()
            .all(|input| self.state.registers.contains_key(input));
        // An operand may stay unbound until a later part of the head binds it. The early comparison
        // then keeps taking a side exit, which sets `EXITED`, and recompiling leaves it out.
        let is_allowed = self.state.is_lazy
            && !self.state.is_marked
            && walk.proven.is_none()
            && !walk.step().profile.has(Profile::EXITED);
        if is_allowed && is_ready && step.on_failure.is_none() && self.can_compare(operands) {
            self.compare(walk, *comparison, operands);
            walk.proven = Some(label);
        }
    }

    fn cut(&mut self, walk: &mut Walk, level: Term, may_release_cleanups: bool) {
        if level == Term::NewestChoice {
            self.state.is_lazy = false;
            return;
        }
        let level = self.cell_of(level);
        let level = self.emit.add(level, -(Tag::Integer as i64));
        if may_release_cleanups {
            let (cleanup, exit) = (self.emit.get(Field::CLEANUP), self.side_exit(walk));
            let has_cleanups = self
                .emit
                .ins()
                .icmp(IntCC::UnsignedGreaterThan, cleanup, level);
            self.emit.leave_if(has_cleanups, exit);
        }
        self.cut_to(level);
    }

    fn build_cells(&mut self, patterns: &[Pattern]) -> Vec<Value> {
        patterns
            .iter()
            .map(|pattern| self.build_word(pattern))
            .collect()
    }

    pub fn call_builtin(&mut self, walk: &mut Walk, builtin: BuiltinId, arguments: &[Pattern]) {
        for (index, cell) in self.build_cells(arguments).into_iter().enumerate() {
            self.emit.set(Field::argument(index), cell);
        }
        let builtin = self.emit.constant(builtin.0.into());
        let helper = if self.m.tiers.stress.is_on {
            runtime::call_builtin::<true>
        } else {
            runtime::call_builtin::<false>
        };
        self.forget_dereferences();
        let outcome = self.call_fallible(walk, helper as *const (), builtin);
        let exit = self.exit_to_wake(walk);
        self.leave_if_woken(outcome, exit);
    }

    pub fn leave_if_woken(&mut self, outcome: Value, exit: Block) {
        let has_woken = self
            .emit
            .compare(IntCC::Equal, outcome, verdict::WOKEN as i64);
        self.emit.leave_if(has_woken, exit);
    }

    /// Has the interpreter carry out the step, and goes on.
    fn perform(&mut self, walk: &mut Walk) {
        let (inputs, outputs) = walk.step().instruction.inputs_and_outputs();
        self.store_registers(inputs);
        let step = self.emit.address(walk.step());
        let helper = if self.m.tiers.stress.is_on {
            runtime::perform::<true>
        } else {
            runtime::perform::<false>
        };
        self.call_fallible(walk, helper as *const (), step);
        let registers = self.emit.get(Field::REGISTERS);
        for register in outputs
            .into_iter()
            .filter(|&register| !walk.is_unused(register))
        {
            let cell = self.emit.load(registers, register as i64 * WORD);
            self.set_register(register, Term::Any(cell));
        }
    }

    /// Calls a helper that may fail, throw, or move the heap. Returns its verdict where it has succeeded.
    fn call_fallible(&mut self, walk: &mut Walk, helper: *const (), subject: Value) -> Value {
        // The builtins that change choice points come after a `Try`, so never in a lazy clause.
        if !self.state.is_lazy {
            self.pin_levels();
        }
        let trail_all = self.emit.constant(self.state.trails_everything().into());
        let outcome = self.call_helper(helper, &[trail_all, subject]);
        self.note_trailing();
        self.state.unchecked.heap = true;
        (self.state.heap_top, self.state.heap_base) = (
            self.emit.get(Field::HEAP_TOP),
            self.emit.get(Field::HEAP_BASE),
        );
        (self.state.claimed, self.state.heap_used, self.state.choice) = (0, 0, None);

        let (thrown, failure) = (self.throw_exit(walk), self.failure(walk));
        self.emit.leave_unless(outcome, failure);
        let has_thrown = self
            .emit
            .compare(IntCC::Equal, outcome, verdict::THROWN as i64);
        self.emit.leave_if(has_thrown, thrown);
        outcome
    }

    /// The block to go to if the current step fails in the current state.
    pub fn failure(&mut self, walk: &mut Walk) -> Block {
        let rollback = match walk.step().on_failure {
            Some(label) => match walk.code.steps[label].instruction {
                Instruction::Undo(mark) => walk.marks.get_mut(&mark),
                _ => {
                    let path = self.fork();
                    return walk.ahead.entry(label).or_default().push_mut(path).block;
                }
            },
            None => self
                .lazy
                .as_mut()
                .filter(|_| self.state.is_lazy)
                .map(|lazy| &mut lazy.rollback),
        };
        match rollback {
            Some(rollback) => rollback.target(&self.state, || self.emit.warm_block()),
            None => self.backtrack(),
        }
    }
}
