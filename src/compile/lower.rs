//! From a clause's steps to its [`Bytecode`].

use std::sync::OnceLock;

use crate::atom::{Atom, Functor};
use crate::code::bytecode::{
    Bytecode, Fill, Integer, IntegerFunction, Line, Op, Reg, Source, Template,
};
use crate::code::{
    Code, Comparison, Expression, Instruction, Operation, Pattern, Profile, Register, Step,
    TypeTest,
};
use crate::term::{Cell, Number, Tag};

struct Lowering<'a> {
    code: &'a Code,
    /// The current step's operations.
    ops: Vec<Op<'a>>,
    /// Temporary registers last for one step.
    next_register: Register,
}

pub fn lower(code: &Code) -> Bytecode<'_> {
    let own_registers = code.last_reads.len();
    let (mut lines, mut offsets, mut registers) = (Vec::new(), vec![0], own_registers);
    for (label, step) in (0..).zip(&code.steps) {
        let mut lowering = Lowering {
            code,
            ops: Vec::new(),
            next_register: own_registers,
        };
        lowering.step(step);
        registers = registers.max(lowering.next_register);
        let on_failure = step
            .on_failure
            .map_or(Line::BACKTRACK, |label| label as u32);
        lines.extend(lowering.ops.into_iter().map(|op| Line {
            op,
            label,
            on_failure,
        }));
        offsets.push(lines.len() as u32);
    }
    for line in &mut lines {
        if line.on_failure != Line::BACKTRACK {
            line.on_failure = offsets[line.on_failure as usize];
        }
        if let Op::Jump(target) = &mut line.op {
            *target = offsets[*target as usize];
        }
    }
    Bytecode {
        lines: lines.into(),
        offsets: offsets.into(),
        registers,
        detours: OnceLock::new(),
    }
}

impl<'a> Lowering<'a> {
    fn step(&mut self, step: &'a Step) {
        let point = |point: usize| &self.code.points[point];
        let op = match step.instruction {
            Instruction::Match {
                source,
                ref pattern,
            } => return self.get(Reg::new(source), pattern),
            Instruction::Build {
                target,
                ref pattern,
            } => return self.put(Reg::new(target), pattern),
            Instruction::Evaluate { .. } | Instruction::Compare { .. } => {
                if self.arithmetic(&step.instruction).is_none() {
                    self.ops = vec![Op::Perform];
                }
                return;
            }
            Instruction::Instantiate { .. } => Op::Perform,
            Instruction::Builtin {
                builtin,
                functor,
                ref arguments,
            } => {
                let arguments = self.sources(arguments);
                self.ops.extend(shortcut(functor, &arguments));
                Op::Builtin { builtin, arguments }
            }
            Instruction::Fail => Op::Fail,
            Instruction::Jump(label) => Op::Jump(label as u32),
            Instruction::Mark(register) => Op::Mark(Reg::new(register)),
            Instruction::Commit(register) => Op::Commit(Reg::new(register)),
            Instruction::Undo(register) => Op::Undo(Reg::new(register)),
            Instruction::Unmark => Op::Unmark,
            Instruction::EntryLevel(register) => Op::EntryLevel(Reg::new(register)),
            Instruction::Level(register) => Op::Level(Reg::new(register)),
            Instruction::Try { alternative } => Op::Try(point(alternative)),
            Instruction::Cut { level, resume } => Op::Cut {
                level: Reg::new(level),
                resume: resume.map(point),
            },
            Instruction::Allocate => Op::Allocate(self.code.frame_size as u32),
            Instruction::Save { register, slot } => Op::Save {
                register: Reg::new(register),
                slot: slot as u32,
            },
            Instruction::Load {
                register,
                slot,
                is_variable,
            } => {
                let (register, slot) = (Reg::new(register), slot as u32);
                if is_variable {
                    Op::LoadVariable { register, slot }
                } else {
                    Op::Load { register, slot }
                }
            }
            Instruction::Deallocate => Op::Deallocate,
            Instruction::Call {
                callee,
                ref arguments,
                resume,
            } => {
                let (resume, arguments) = (resume.map(point), self.sources(arguments));
                let site = Some(&step.site).filter(|site| site.is_worth_recording());
                match resume {
                    Some(resume) => Op::Call {
                        callee,
                        arguments,
                        resume,
                    },
                    None => Op::Execute {
                        callee,
                        arguments,
                        site,
                    },
                }
            }
            Instruction::Return => Op::Return,
        };
        self.ops.push(op);
    }

    fn temporary(&mut self) -> Reg {
        self.next_register += 1;
        Reg::new(self.next_register - 1)
    }

    fn get(&mut self, source: Reg, pattern: &'a Pattern) {
        /// Native code does not speculate on floats in patterns.
        static IGNORED: Profile = Profile::new();
        let op = match *pattern {
            Pattern::First(target) => Op::Put {
                target: Reg::new(target),
                source: Source::Register(source),
            },
            Pattern::Again(other, ref profile) => Op::GetValue {
                source,
                other: Reg::new(other),
                profile,
            },
            Pattern::Constant(constant, ref profile) => Op::GetConstant {
                source,
                constant,
                profile,
            },
            Pattern::Float(_) => {
                let other = self.temporary();
                self.put(other, pattern);
                Op::GetValue {
                    source,
                    other,
                    profile: &IGNORED,
                }
            }
            Pattern::Compound(functor, ref arguments, ref profile) => {
                let target = |argument: &Pattern| match *argument {
                    Pattern::First(register) => Reg::new(register),
                    _ => self.temporary(),
                };
                let targets: Box<[Reg]> = arguments.iter().map(target).collect();
                let position = self.ops.len();
                for (&target, argument) in targets.iter().zip(arguments) {
                    if !matches!(argument, Pattern::First(_)) {
                        self.get(target, argument);
                    }
                }
                let skip = (self.ops.len() - position) as u32;
                let template = Template {
                    fills: layout(pattern).1,
                    skip,
                    profile,
                };
                let op = match *targets {
                    [head, tail] if functor == Functor::LIST => Op::GetList {
                        source,
                        head,
                        tail,
                        template,
                    },
                    _ => Op::GetStructure {
                        source,
                        targets,
                        template: template.into(),
                    },
                };
                return self.ops.insert(position, op);
            }
        };
        self.ops.push(op);
    }

    fn put(&mut self, target: Reg, pattern: &Pattern) {
        match *pattern {
            Pattern::Compound(..) | Pattern::Float(_) => {
                let (pointer, fills) = layout(pattern);
                self.ops.push(Op::PutTerm {
                    target,
                    pointer,
                    fills,
                });
            }
            Pattern::First(register) if Reg::new(register) == target => {
                self.ops.push(Op::PutVariable { target })
            }
            _ => {
                let source = self.source(pattern);
                self.ops.push(Op::Put { target, source });
            }
        }
    }

    fn source(&mut self, pattern: &Pattern) -> Source {
        let target = match *pattern {
            Pattern::Again(register, _) => return Source::Register(Reg::new(register)),
            Pattern::Constant(cell, _) => return Source::Constant(cell),
            Pattern::First(register) => Reg::new(register),
            Pattern::Compound(..) | Pattern::Float(_) => self.temporary(),
        };
        self.put(target, pattern);
        Source::Register(target)
    }

    fn sources(&mut self, patterns: &[Pattern]) -> Box<[Source]> {
        patterns
            .iter()
            .map(|pattern| self.source(pattern))
            .collect()
    }

    /// `None` if some part has no operation for small integers.
    fn arithmetic(&mut self, instruction: &Instruction) -> Option<()> {
        match *instruction {
            Instruction::Evaluate {
                target,
                ref expression,
            } => self.compute(Reg::new(target), expression),
            Instruction::Compare {
                comparison,
                ref operands,
            } => {
                let (left, right) = (self.integer(&operands[0])?, self.integer(&operands[1])?);
                self.ops.push(Op::Compare {
                    comparison,
                    left,
                    right,
                });
                Some(())
            }
            _ => None,
        }
    }

    fn compute(&mut self, target: Reg, expression: &Expression) -> Option<()> {
        let zero = Integer::Constant(0);
        let (name, left, right) = match &expression.operation {
            Operation::Register(_) | Operation::Number(_) => {
                (Atom::PLUS, self.integer(expression)?, zero)
            }
            Operation::Unary {
                name: Atom::MINUS,
                operand,
                ..
            } => (Atom::MINUS, zero, self.integer(operand)?),
            Operation::Unary { .. } => return None,
            Operation::Binary { name, operands, .. } => (
                *name,
                self.integer(&operands[0])?,
                self.integer(&operands[1])?,
            ),
        };
        self.ops.push(match name {
            Atom::PLUS => Op::Add {
                target,
                left,
                right,
            },
            Atom::MINUS => Op::Subtract {
                target,
                left,
                right,
            },
            _ => Op::Apply {
                function: integer_function(name)?,
                target,
                left,
                right,
            },
        });
        Some(())
    }

    fn integer(&mut self, expression: &Expression) -> Option<Integer> {
        match expression.operation {
            Operation::Register(register) => Some(Integer::Register(Reg::new(register))),
            Operation::Number(Number::Integer(value)) => i32::try_from(value)
                .map(Integer::Constant)
                .ok()
                .or_else(|| {
                    let (target, source) =
                        (self.temporary(), Source::Constant(Cell::small(value)?));
                    self.ops.push(Op::Put { target, source });
                    Some(Integer::Register(target))
                }),
            Operation::Number(_) => None,
            Operation::Unary { .. } | Operation::Binary { .. } => {
                let target = self.temporary();
                self.compute(target, expression)
                    .map(|()| Integer::Register(target))
            }
        }
    }
}

fn integer_function(name: Atom) -> Option<IntegerFunction> {
    const ALL: [(Atom, IntegerFunction); 11] = [
        (Atom::known("*"), IntegerFunction::Multiply),
        (Atom::known("//"), IntegerFunction::Quotient),
        (Atom::known("rem"), IntegerFunction::Remainder),
        (Atom::known("mod"), IntegerFunction::Modulo),
        (Atom::known("<<"), IntegerFunction::ShiftLeft),
        (Atom::known(">>"), IntegerFunction::ShiftRight),
        (Atom::known("/\\"), IntegerFunction::And),
        (Atom::known("\\/"), IntegerFunction::Or),
        (Atom::known("xor"), IntegerFunction::Xor),
        (Atom::known("min"), IntegerFunction::Minimum),
        (Atom::known("max"), IntegerFunction::Maximum),
    ];
    ALL.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// The operation that can often answer in this builtin's place.
fn shortcut(builtin: Functor, arguments: &[Source]) -> Option<Op<'static>> {
    match *arguments {
        [Source::Register(source)] => TypeTest::of(builtin).map(|test| Op::Test { source, test }),
        [Source::Register(left), right] => match Comparison::of_terms(builtin)? {
            Comparison::Equal => Some(Op::Identical {
                left,
                right,
                expected: true,
            }),
            Comparison::NotEqual => Some(Op::Identical {
                left,
                right,
                expected: false,
            }),
            _ => None,
        },
        _ => None,
    }
}

/// The cells of a compound term or a float, and a pointer to the first of them.
fn layout(pattern: &Pattern) -> (Cell, Box<[Fill]>) {
    let mut fills = Vec::new();
    (lay_out(pattern, &mut fills), fills.into())
}

/// Appends the term's own cells, and then those of each argument in turn.
fn lay_out(pattern: &Pattern, fills: &mut Vec<Fill>) -> Cell {
    let start = fills.len();
    let (functor, arguments) = match *pattern {
        Pattern::Compound(functor, ref arguments, _) => (functor, arguments),
        Pattern::Float(value) => {
            fills.extend(
                [Cell::raw_header(1), Cell::from_bits(value.to_bits())].map(Fill::Constant),
            );
            return Cell::pointer(Tag::Float, start);
        }
        _ => unreachable!("the other patterns fill one cell of their parent"),
    };
    let is_list = functor == Functor::LIST;
    let first = start + usize::from(!is_list);
    fills.resize(
        first + arguments.len(),
        Fill::Constant(Cell::functor(functor)),
    );
    for (position, argument) in (first..).zip(arguments) {
        let ahead = |pointer: Cell| Fill::Ahead(pointer.moved_to(pointer.position() - position));
        fills[position] = match *argument {
            Pattern::First(register) => Fill::First(Reg::new(register)),
            Pattern::Constant(cell, _) => Fill::Constant(cell),
            Pattern::Again(register, _) => {
                // In `f(g(X), X)`, the first occurrence of `X` is laid out after the second. Its
                // register is not set yet when this cell is filled, so point ahead instead.
                let register = Reg::new(register);
                let is_home =
                    |&home: &usize| matches!(fills[home], Fill::First(it) if it == register);
                let home = (position..fills.len()).find(is_home);
                home.map_or(Fill::Again(register), |home| ahead(Cell::reference(home)))
            }
            Pattern::Compound(..) | Pattern::Float(_) => ahead(lay_out(argument, fills)),
        };
    }
    Cell::pointer(if is_list { Tag::List } else { Tag::Structure }, start)
}
