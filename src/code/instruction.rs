//! The instruction set.
//!
//! A clause's variables are registers, each written once on any path. A call clobbers them all, so
//! those needed after it are saved in the frame first and loaded when next read.

use super::{BuiltinId, Comparison, Expression, PredicateId, Profile, Register, Site};
use crate::atom::Functor;
use crate::term::{Cell, Stored};

/// The position of a step in its clause.
pub type Label = usize;

/// A small term from the source, to be built or matched. Large ones are [`Instruction::Instantiate`]d,
/// so whatever walks a pattern may recurse. Each part notes what it has been matched with.
#[derive(Debug)]
pub enum Pattern {
    /// A variable's first occurrence, which gives its register a value.
    First(Register),
    Again(Register, Profile),
    /// An atom or a small integer.
    Constant(Cell, Profile),
    Float(f64),
    Compound(Functor, Box<[Pattern]>, Profile),
}

pub enum Instruction {
    /// Unifies a register with a pattern.
    Match {
        source: Register,
        pattern: Pattern,
    },
    Build {
        target: Register,
        pattern: Pattern,
    },
    /// Copies `image`, which is `[Term|Variables]`, to the heap and puts `variables` in for its own.
    Instantiate {
        target: Register,
        image: Stored,
        variables: Box<[Pattern]>,
    },
    Evaluate {
        target: Register,
        expression: Expression,
    },
    Compare {
        comparison: Comparison,
        operands: Box<[Expression; 2]>,
    },
    /// Calls a Rust function that succeeds at most once. It needs no frame and clobbers no register.
    Builtin {
        builtin: BuiltinId,
        functor: Functor,
        arguments: Box<[Pattern]>,
    },
    Fail,
    Jump(Label),

    /// Notes the trail's top, and has every binding trailed. With it, a condition that calls nothing
    /// needs no choice point.
    Mark(Register),
    /// The condition has succeeded. This does nothing, unless woken goals have given it a choice point.
    Commit(Register),
    /// Undoes the bindings made since the `Mark`.
    Undo(Register),
    /// Goes back to trailing only what the newest choice point needs.
    Unmark,

    /// Notes the newest choice point from before the clause was chosen: the level of its `!`.
    EntryLevel(Register),
    /// Notes the newest choice point.
    Level(Register),
    /// Pushes a choice point that resumes at one of the clause's points.
    Try {
        alternative: usize,
    },
    /// Removes the choice points newer than `level`. After a call, one of them may stand for a
    /// cleanup goal, which then runs like a call that returns to the point `resume`.
    Cut {
        level: Register,
        resume: Option<usize>,
    },

    Allocate,
    Save {
        register: Register,
        slot: usize,
    },
    /// Reads a slot of the frame. With `is_variable`, the slot refers to a heap cell outside any
    /// compound term, which `setarg/3` cannot reach. The register then gets that cell's content,
    /// which saves a step of dereferencing later.
    Load {
        register: Register,
        slot: usize,
        is_variable: bool,
    },
    Deallocate,
    /// Calls a predicate. If there is no point to `resume` at, it is a last call.
    Call {
        callee: PredicateId,
        arguments: Box<[Pattern]>,
        resume: Option<usize>,
    },
    Return,
}

pub struct Step {
    pub instruction: Instruction,
    /// Where to go if the instruction fails. Without it, failure backtracks.
    pub on_failure: Option<Label>,
    /// Whether the current frame is this clause's own.
    pub framed: bool,
    pub site: Site,
    pub profile: Profile,
}

impl Step {
    /// Called when an operation of this arithmetic step has met only small integers. The first call
    /// notes that in the profile of every subexpression.
    #[inline]
    pub fn note_small_integers(&self) {
        if self.profile.has(Profile::SMALL) {
            return;
        }
        self.profile.note(Profile::SMALL);
        let expressions = match &self.instruction {
            Instruction::Evaluate { expression, .. } => std::slice::from_ref(expression),
            Instruction::Compare { operands, .. } => &operands[..],
            _ => &[],
        };
        expressions
            .iter()
            .for_each(|expression| expression.note_everywhere(Profile::INTEGER));
    }
}

/// What a step does with a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
}

impl Pattern {
    pub fn again(register: Register) -> Self {
        Self::Again(register, Profile::default())
    }

    pub fn constant(cell: Cell) -> Self {
        Self::Constant(cell, Profile::default())
    }

    /// The most heap that building it can take, if its registers hold cells.
    pub fn cells(&self) -> usize {
        match self {
            Self::Again(..) | Self::Constant(..) => 0,
            Self::First(_) => 1,
            Self::Float(_) => 2,
            Self::Compound(_, arguments, _) => {
                1 + arguments
                    .iter()
                    .map(|argument| 1 + argument.cells())
                    .sum::<usize>()
            }
        }
    }

    fn each_register(&self, visit: &mut impl FnMut(Register, Use)) {
        match self {
            Self::First(register) => visit(*register, Use::Write),
            Self::Again(register, _) => visit(*register, Use::Read),
            Self::Constant(..) | Self::Float(_) => {}
            Self::Compound(_, arguments, _) => arguments
                .iter()
                .for_each(|argument| argument.each_register(visit)),
        }
    }
}

impl Instruction {
    /// Shows `visit` each use of a register, in the order of execution.
    pub fn each_register(&self, mut visit: impl FnMut(Register, Use)) {
        let visit = &mut visit;
        match self {
            Self::Match { source, pattern } => {
                visit(*source, Use::Read);
                pattern.each_register(visit);
            }
            Self::Build { target, pattern } => {
                pattern.each_register(visit);
                visit(*target, Use::Write);
            }
            Self::Instantiate {
                target, variables, ..
            } => {
                variables
                    .iter()
                    .for_each(|variable| variable.each_register(visit));
                visit(*target, Use::Write);
            }
            Self::Evaluate { target, expression } => {
                expression.each_register(&mut |register| visit(register, Use::Read));
                visit(*target, Use::Write);
            }
            Self::Compare { operands, .. } => {
                for operand in operands.iter() {
                    operand.each_register(&mut |register| visit(register, Use::Read));
                }
            }
            Self::Builtin { arguments, .. } | Self::Call { arguments, .. } => {
                arguments
                    .iter()
                    .for_each(|argument| argument.each_register(visit));
            }
            Self::Commit(register)
            | Self::Undo(register)
            | Self::Cut {
                level: register, ..
            }
            | Self::Save { register, .. } => {
                visit(*register, Use::Read);
            }
            Self::Mark(register)
            | Self::EntryLevel(register)
            | Self::Level(register)
            | Self::Load { register, .. } => {
                visit(*register, Use::Write);
            }
            Self::Fail | Self::Jump(_) | Self::Unmark | Self::Try { .. } => {}
            Self::Allocate | Self::Deallocate | Self::Return => {}
        }
    }

    /// The registers that must have a value beforehand, and those that get one.
    pub fn inputs_and_outputs(&self) -> (Vec<Register>, Vec<Register>) {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        // Only a small pattern can read what it has just written, so the search is short.
        let may_reread = !matches!(self, Self::Instantiate { .. });
        self.each_register(|register, usage| match usage {
            Use::Write => outputs.push(register),
            Use::Read if may_reread && outputs.contains(&register) => {}
            Use::Read => inputs.push(register),
        });
        (inputs, outputs)
    }

    /// Whether control can go on to the next step.
    pub fn continues(&self) -> bool {
        !matches!(
            self,
            Self::Fail | Self::Jump(_) | Self::Return | Self::Call { resume: None, .. }
        )
    }
}
