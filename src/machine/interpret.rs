//! The interpreter: the meaning of each instruction, in its plainest form.
//!
//! It runs everything first, and whatever native code is not prepared for. So native code needs to
//! be right only about the common case.

use super::builtin::Flow;
use super::stack::CutLevel;
use super::unwind::Blame;
use super::{Machine, Next};
use crate::arith;
use crate::code::{
    BuiltinId, Code, Expression, Instruction, Label, Operation, Pattern, Profile, Register,
    SiteAddress, Step,
};
use crate::error::Result;
use crate::term::{Cell, Heap, Number, Stored, Tag, TrailMark};

impl Machine {
    /// Runs a clause that has been chosen for the current arguments.
    #[inline]
    pub(super) fn start_clause(&mut self, code: &Code) -> Flow {
        self.registers.fill_to(code.last_reads.len(), Cell::NIL);
        for (register, &argument) in self
            .registers
            .iter_mut()
            .zip(&self.arguments[..code.arity()])
        {
            *register = argument;
        }
        self.interpret(code, 0)
    }

    /// Runs from step `label` until control leaves the clause.
    pub(super) fn interpret(&mut self, code: &Code, mut label: Label) -> Flow {
        self.registers.fill_to(code.last_reads.len(), Cell::NIL);
        loop {
            let step = &code.steps[label];
            step.profile.note(Profile::RUN);
            label += 1;
            match step.instruction {
                Instruction::Jump(target) => label = target,
                Instruction::Mark(register) => {
                    self.registers[register] = Cell::count(self.heap.trail.len());
                    self.heap.boundary = Heap::TRAIL_EVERYTHING;
                }
                Instruction::Undo(register) => self
                    .heap
                    .undo_to(TrailMark::after(self.registers[register].position())),
                Instruction::Unmark => self.heap.boundary = self.stack.heap_top(self.stack.choice),
                Instruction::EntryLevel(register) => {
                    self.registers[register] = self.stack.cut_level.level().term()
                }
                Instruction::Level(register) => {
                    self.registers[register] = self.choice_level().term()
                }
                Instruction::Try { alternative } => {
                    self.push_choice(&code.points[alternative], Cell::NIL, 0, 0)
                }
                Instruction::Cut { level, resume } => {
                    if let (Some(cleanups), Some(resume)) =
                        (self.cut(CutLevel::from_term(self.registers[level])), resume)
                    {
                        self.stack.continuation = code.points[resume].address();
                        return Ok(cleanups);
                    }
                }
                Instruction::Allocate => self.stack.push_frame(code.frame_size),
                Instruction::Save { register, slot } => {
                    self.stack
                        .set_slot(self.stack.frame, slot, self.registers[register])
                }
                Instruction::Load {
                    register,
                    slot,
                    is_variable,
                } => {
                    let word = self.stack.slot(self.stack.frame, slot);
                    self.registers[register] = if is_variable {
                        self.heap.cells[word.position()]
                    } else {
                        word
                    }
                }
                Instruction::Deallocate => self.stack.pop_frame(),
                Instruction::Call {
                    callee,
                    ref arguments,
                    resume,
                } => {
                    self.build_arguments(arguments);
                    match resume {
                        Some(resume) => self.stack.continuation = code.points[resume].address(),
                        None if step.site.is_worth_recording() => {
                            self.last_call.site = SiteAddress::of(&step.site);
                            self.last_call.continuation = self.stack.continuation;
                        }
                        None => {}
                    }
                    return Ok(Next::Call(callee));
                }
                Instruction::Return => return Ok(Next::Return),
                _ => match (self.perform(step), step.on_failure) {
                    (Ok(true), _) => {}
                    (Ok(false), Some(target)) => label = target,
                    (Ok(false), None) => return Ok(Next::Backtrack),
                    (Err(throw), _) => return self.raise(throw, Blame::Step(step)),
                },
            }
        }
    }

    /// Carries out a step that can only succeed, fail or throw. Native code asks for this too.
    #[inline]
    pub fn perform(&mut self, step: &Step) -> Result<bool> {
        match &step.instruction {
            Instruction::Match { source, pattern } => {
                let matched = self.matches(self.registers[*source], pattern);
                self.after_walk();
                return Ok(matched);
            }
            Instruction::Build { target, pattern } => self.registers[*target] = self.build(pattern),
            Instruction::Instantiate {
                target,
                image,
                variables,
            } => self.registers[*target] = self.instantiate(image, variables)?,
            Instruction::Evaluate { target, expression } => {
                let value = self.evaluate(expression)?;
                let result = self.heap.new_number(&value);
                self.registers[*target] = result;
                if result.tag() == Tag::BigInteger {
                    expression.profile.note(Profile::OTHER);
                }
            }
            Instruction::Compare {
                comparison,
                operands,
            } => {
                let (left, right) = (self.evaluate(&operands[0])?, self.evaluate(&operands[1])?);
                return Ok(comparison.holds(&left, &right));
            }
            Instruction::Builtin {
                builtin, arguments, ..
            } => {
                self.build_arguments(arguments);
                return self
                    .call_builtin(*builtin)
                    .map(|next| matches!(next, Next::Return));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// With the first of [`Machine::arguments`].
    #[inline]
    pub fn call_builtin(&mut self, builtin: BuiltinId) -> Result<Next> {
        let next = self.builtin(builtin).function.call(self)?;
        self.after_builtin()?;
        Ok(next)
    }

    #[inline]
    fn build_arguments(&mut self, patterns: &[Pattern]) {
        for (index, pattern) in patterns.iter().enumerate() {
            self.arguments[index] = self.build(pattern);
        }
    }

    fn matches(&mut self, term: Cell, pattern: &Pattern) -> bool {
        if let Pattern::First(register) = *pattern {
            self.registers[register] = term;
            return true;
        }
        let term = self.heap.deref(term);
        match *pattern {
            Pattern::Compound(functor, ref patterns, ref profile) if !term.is_variable() => {
                profile.note(Profile::BOUND);
                let mut parts = self.heap.argument_positions(term).zip(patterns);
                return self.heap.functor(term) == Some(functor)
                    && parts.all(|(at, pattern)| self.matches(self.heap.cells[at], pattern));
            }
            Pattern::Compound(.., ref profile) | Pattern::Constant(_, ref profile) => {
                profile.note(if term.is_variable() {
                    Profile::UNBOUND
                } else {
                    Profile::BOUND
                });
            }
            Pattern::Again(register, ref profile) => {
                let other = self.heap.deref(self.registers[register]);
                profile.note(match (term.is_variable(), other.is_variable()) {
                    (true, true) => Profile::BOTH_UNBOUND,
                    (true, false) => Profile::UNBOUND,
                    (false, true) => Profile::REGISTER_UNBOUND,
                    _ if term.is_immediate() || other.is_immediate() => Profile::BOUND,
                    _ => Profile::DEEP,
                });
            }
            Pattern::First(_) | Pattern::Float(_) => {}
        }
        let built = self.build(pattern);
        self.heap.unify(term, built)
    }

    #[inline]
    fn build(&mut self, pattern: &Pattern) -> Cell {
        match *pattern {
            Pattern::Again(register, _) => self.registers[register],
            Pattern::Constant(constant, _) => constant,
            _ => self.build_on_heap(pattern),
        }
    }

    fn build_on_heap(&mut self, pattern: &Pattern) -> Cell {
        match *pattern {
            Pattern::First(register) => {
                self.registers[register] = self.heap.new_variable();
                self.registers[register]
            }
            Pattern::Float(value) => self.heap.new_float(value),
            Pattern::Compound(functor, ref patterns, _) => {
                let term = self.heap.new_skeleton(functor);
                for (position, pattern) in (self.heap.top() - patterns.len()..).zip(patterns) {
                    match *pattern {
                        Pattern::First(register) => {
                            self.registers[register] = Cell::reference(position)
                        }
                        _ => self.heap.cells[position] = self.build(pattern),
                    }
                }
                term
            }
            Pattern::Again(..) | Pattern::Constant(..) => self.build(pattern),
        }
    }

    fn instantiate(&mut self, image: &Stored, variables: &[Pattern]) -> Result<Cell> {
        let list = self.heap.load(image);
        let (term, mut rest) = self.heap.split_list(list).unwrap_or_default();
        for pattern in variables {
            let variable;
            (variable, rest) = self.heap.split_list(rest).unwrap_or_default();
            match *pattern {
                Pattern::First(register) => self.registers[register] = variable,
                // The copy is newer than any choice point, so this needs no trailing.
                _ => self.heap.cells[variable.position()] = self.build(pattern),
            }
        }
        self.after_builtin()?;
        Ok(term)
    }

    fn evaluate(&self, expression: &Expression) -> Result<Number> {
        let value = match &expression.operation {
            Operation::Number(number) => number.clone(),
            Operation::Register(register) => {
                return self.evaluate_register(*register, &expression.profile);
            }
            Operation::Unary {
                function, operand, ..
            } => function(self.evaluate(operand)?)?,
            Operation::Binary {
                function, operands, ..
            } => function(self.evaluate(&operands[0])?, self.evaluate(&operands[1])?)?,
        };
        expression.profile.note(match value {
            Number::Integer(value) if Cell::small(value).is_none() => Profile::WIDE,
            Number::Integer(_) => Profile::INTEGER,
            Number::Float(_) => Profile::FLOAT,
            Number::Big(_) => {
                self.poll()?;
                Profile::OTHER
            }
        });
        Ok(value)
    }

    #[inline]
    fn evaluate_register(&self, register: Register, profile: &Profile) -> Result<Number> {
        let term = self.heap.deref(self.registers[register]);
        profile.note(match term.tag() {
            Tag::Integer => Profile::INTEGER,
            Tag::Float => Profile::FLOAT,
            _ => {
                self.poll()?;
                Profile::OTHER
            }
        });
        self.value_of(term)
    }

    /// Evaluates a term as an expression.
    #[inline]
    pub fn value_of(&self, term: Cell) -> Result<Number> {
        arith::evaluate(&self.heap, &self.atoms, term, &|| self.poll())
    }
}
