//! The second pass: goals to instructions, as if registers survived calls.
//!
//! A variable gets its value at its first occurrence on each path, so most never reach the heap.
//! Where paths join, one that has left a variable without a value gives it a new, unbound one.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;

use super::Target;
use super::goal::{Action, Goal, Simple};
use super::operand::new_variable;
use crate::atom::{Atoms, Functor};
use crate::code::{Instruction, Label, Profile, Register, Site, Step};
use crate::term::{Cell, Heap};

/// A clause's steps before its frame is added. A label is still only a name, not a position. A
/// `Try` has a label for its `alternative`, and a `resume` says only whether the call returns.
pub struct Draft {
    pub lines: Vec<Line>,
    pub registers: usize,
    pub labels: usize,
    /// How many steps match the head.
    pub head_steps: usize,
}

pub enum Line {
    Step(Step),
    Label(Label),
    /// Paths are about to join, and some may have made calls. So that they agree, each must now
    /// have a frame with every live register saved in it.
    Spill(Site),
}

/// What surrounds a goal.
#[derive(Clone, Copy)]
struct Context {
    /// The register with the level that `!` cuts to.
    cut: Register,
    /// Whether the clause ends after this goal.
    last: bool,
}

/// One way through a disjunction or an if-then-else.
struct Path {
    lines: Vec<Line>,
    /// `None` if the path never reaches its end.
    initialised: Option<FixedBitSet>,
}

pub struct Generator<'a> {
    pub(super) heap: &'a mut Heap,
    pub(super) atoms: &'a Atoms,
    lines: Vec<Line>,
    site: Site,
    on_failure: Option<Label>,
    /// How many `Mark`s are in force.
    marks: usize,
    reachable: bool,
    initialised: FixedBitSet,
    registers: HashMap<Cell, Register>,
    register_count: usize,
    label_count: usize,
    /// For each variable, the number of the last simple goal that mentions it.
    last_goals: HashMap<Cell, usize>,
    goals_done: usize,
}

pub fn generate(heap: &mut Heap, atoms: &Atoms, head: Cell, body: &Goal, site: Site) -> Draft {
    let arguments = heap.arguments(head).to_vec();
    let mut generator = Generator {
        heap,
        atoms,
        lines: Vec::new(),
        site,
        on_failure: None,
        marks: 0,
        reachable: true,
        initialised: FixedBitSet::new(),
        registers: HashMap::default(),
        register_count: arguments.len(),
        label_count: 0,
        last_goals: HashMap::default(),
        goals_done: 0,
    };
    if body
        .conjuncts()
        .iter()
        .any(|goal| !goal.children().is_empty())
    {
        generator.note_last_goals(body);
        generator.goals_done = 0;
    }
    let cut = generator.new_register();
    generator.emit(Instruction::EntryLevel(cut));
    generator.head(&arguments);
    let head_steps = generator.lines.len() - 1;
    generator.goal(body, Context { cut, last: true });
    Draft {
        lines: generator.lines,
        registers: generator.register_count,
        labels: generator.label_count,
        head_steps,
    }
}

impl Generator<'_> {
    fn note_last_goals(&mut self, goal: &Goal) {
        if let Goal::Simple(simple) = goal {
            self.goals_done += 1;
            for variable in simple
                .arguments
                .iter()
                .flat_map(|&argument| self.heap.variables(argument))
            {
                self.last_goals.insert(variable, self.goals_done);
            }
        }
        goal.children()
            .iter()
            .for_each(|child| self.note_last_goals(child));
    }

    fn head(&mut self, arguments: &[Cell]) {
        for (source, &argument) in arguments.iter().enumerate() {
            let argument = self.heap.deref(argument);
            if argument.is_variable() && !self.registers.contains_key(&argument) {
                self.registers.insert(argument, source);
                self.initialise(source);
            } else {
                let pattern = self.pattern(argument);
                self.emit(Instruction::Match { source, pattern });
            }
        }
    }

    fn goal(&mut self, goal: &Goal, context: Context) {
        match goal {
            Goal::Simple(simple) => self.simple(simple, context.last),
            Goal::Cut => self.emit(Instruction::Cut {
                level: context.cut,
                resume: None,
            }),
            Goal::Fail => self.emit(Instruction::Fail),
            Goal::And(goals) => {
                for (index, goal) in goals.iter().enumerate() {
                    self.goal(
                        goal,
                        Context {
                            last: context.last && index + 1 == goals.len(),
                            ..context
                        },
                    );
                }
            }
            Goal::Or(sides) => self.disjunction(sides, context),
            Goal::If(parts) if self.tests_new_variable(&parts[0]) => {
                self.goals_done += parts[0].size();
                self.goal(&parts[1], context);
                self.goals_done += parts[2].size();
            }
            Goal::If(parts) if parts[0].is_inline() => {
                self.branch(parts, goal.is_inline(), context)
            }
            Goal::If(parts) => self.if_then_else(parts, context),
            Goal::Opaque(goal) => self.opaque(goal, context.last),
            Goal::CutLevel(variable) => _ = self.registers.insert(*variable, context.cut),
        }
        if context.last {
            self.emit(Instruction::Return);
        }
    }

    /// Whether the goal is `var/1` of a variable that has no value yet, and so is sure to succeed.
    fn tests_new_variable(&self, goal: &Goal) -> bool {
        const VAR: Functor = Functor::known("var", 1);
        matches!(goal, Goal::Simple(test)
            if test.functor == VAR && goal.is_test() && self.is_uninitialised(test.arguments[0]))
    }

    fn opaque(&mut self, goal: &Goal, last: bool) {
        let cut = self.new_register();
        if goal.cuts() {
            self.emit(Instruction::Level(cut));
        }
        self.goal(goal, Context { cut, last });
    }

    fn simple(&mut self, goal: &Simple, last: bool) {
        self.goals_done += 1;
        self.site = goal.site;
        let instruction = match (goal.action, &goal.arguments[..]) {
            (Action::Unify, &[left, right]) => self.unification(left, right),
            (Action::Is, &[result, expression]) => {
                let expression = self.expression(expression);
                if let Some(target) = self.claim(result) {
                    Instruction::Evaluate { target, expression }
                } else {
                    let source = self.new_register();
                    self.emit(Instruction::Evaluate {
                        target: source,
                        expression,
                    });
                    Instruction::Match {
                        source,
                        pattern: self.pattern(result),
                    }
                }
            }
            (Action::Compare(comparison), &[left, right]) => Instruction::Compare {
                comparison,
                operands: Box::new([self.expression(left), self.expression(right)]),
            },
            (Action::Call(Target::Builtin { builtin, .. }), arguments) => Instruction::Builtin {
                builtin,
                functor: goal.functor,
                arguments: self.patterns(arguments),
            },
            (Action::Call(Target::Predicate(callee)), arguments) if last => Instruction::Call {
                callee,
                arguments: self.patterns(arguments),
                resume: None,
            },
            (Action::Call(Target::Predicate(callee)), arguments) => {
                // The arguments are built first, so that their new variables can be saved.
                let arguments = arguments
                    .iter()
                    .map(|&argument| self.prebuilt(argument))
                    .collect();
                Instruction::Call {
                    callee,
                    arguments,
                    resume: Some(0),
                }
            }
            _ => unreachable!("unification and arithmetic have two arguments"),
        };
        self.emit(instruction);
    }

    fn unification(&mut self, left: Cell, right: Cell) -> Instruction {
        for (variable, value) in [(left, right), (right, left)] {
            if self.is_uninitialised(variable)
                && !self.heap.occurs(self.heap.deref(variable), value)
            {
                let pattern = self.pattern(value);
                let target = self.register_of(self.heap.deref(variable));
                self.initialise(target);
                return Instruction::Build { target, pattern };
            }
        }
        let (source, pattern) = if self.heap.is_variable(right) {
            (right, left)
        } else {
            (left, right)
        };
        Instruction::Match {
            source: self.in_register(source),
            pattern: self.pattern(pattern),
        }
    }

    fn disjunction(&mut self, [left, right]: &[Goal; 2], context: Context) {
        let alternative = self.new_label();
        self.emit(Instruction::Try { alternative });
        let left = self.path(None, |this| this.goal(left, context));
        let right = self.path(Some(alternative), |this| this.goal(right, context));
        self.join([left, right], true);
    }

    fn if_then_else(&mut self, [condition, then, otherwise]: &[Goal; 3], context: Context) {
        let (level, alternative) = (self.new_register(), self.new_label());
        self.emit(Instruction::Level(level));
        self.emit(Instruction::Try { alternative });
        let then = self.path(None, |this| {
            this.opaque(condition, false);
            this.emit(Instruction::Cut {
                level,
                resume: None,
            });
            this.goal(then, context);
        });
        let otherwise = self.path(Some(alternative), |this| this.goal(otherwise, context));
        self.join([then, otherwise], true);
    }

    /// An if-then-else whose condition needs no choice point.
    fn branch(
        &mut self,
        [condition, then, otherwise]: &[Goal; 3],
        all_inline: bool,
        context: Context,
    ) {
        let label = self.new_label();
        let mark = (!condition.is_test()).then(|| self.new_register());
        let unmark = (mark.is_some() && self.marks == 0).then_some(());
        self.emit_each(mark.map(Instruction::Mark));
        let then = self.path(None, |this| {
            let outer = (this.on_failure.replace(label), this.marks);
            this.marks += usize::from(mark.is_some());
            this.goal(
                condition,
                Context {
                    last: false,
                    ..context
                },
            );
            (this.on_failure, this.marks) = outer;
            this.emit_each(mark.map(Instruction::Commit));
            this.emit_each(unmark.map(|()| Instruction::Unmark));
            this.goal(then, context);
        });
        let otherwise = self.path(Some(label), |this| {
            this.emit_each(mark.map(Instruction::Undo));
            this.emit_each(unmark.map(|()| Instruction::Unmark));
            this.goal(otherwise, context);
        });
        self.join([then, otherwise], !all_inline);
    }

    /// Generates one path from the present state, and goes back to that state.
    fn path(&mut self, label: Option<Label>, generate: impl FnOnce(&mut Self)) -> Path {
        let before = std::mem::replace(
            &mut self.lines,
            label.map(Line::Label).into_iter().collect(),
        );
        let (initialised, reachable) = (self.initialised.clone(), self.reachable);
        generate(self);
        let after = std::mem::replace(&mut self.initialised, initialised);
        let ends = std::mem::replace(&mut self.reachable, reachable);
        Path {
            lines: std::mem::replace(&mut self.lines, before),
            initialised: ends.then_some(after),
        }
    }

    fn join(&mut self, paths: [Path; 2], spill: bool) {
        let both_end = paths.iter().all(|path| path.initialised.is_some());
        let mut after = FixedBitSet::new();
        paths
            .iter()
            .flat_map(|path| &path.initialised)
            .for_each(|initialised| after.union_with(initialised));
        let still_needed = |variable| {
            self.last_goals
                .get(variable)
                .is_some_and(|&last| last > self.goals_done)
        };
        let mut needed: Vec<Register> = (self.registers.iter())
            .filter(|&(variable, &register)| after.contains(register) && still_needed(variable))
            .map(|(_, &register)| register)
            .collect();
        needed.sort_unstable();

        let end = self.new_label();
        let any_ends = paths.iter().any(|path| path.initialised.is_some());
        for path in paths {
            self.lines.extend(path.lines);
            let Some(initialised) = path.initialised else {
                continue;
            };
            self.reachable = true;
            self.emit_each(
                needed
                    .iter()
                    .filter(|&&register| !initialised.contains(register))
                    .map(|&register| new_variable(register)),
            );
            if spill && both_end {
                self.lines.push(Line::Spill(self.site));
            }
            self.emit(Instruction::Jump(end));
        }
        self.lines.push(Line::Label(end));
        (self.initialised, self.reachable) = (after, any_ends);
    }

    pub(super) fn emit(&mut self, instruction: Instruction) {
        if self.reachable {
            self.reachable = instruction.continues();
            self.lines.push(Line::Step(Step {
                instruction,
                on_failure: self.on_failure,
                framed: false,
                profile: Profile::default(),
                site: self.site,
            }));
        }
    }

    fn emit_each(&mut self, instructions: impl IntoIterator<Item = Instruction>) {
        instructions
            .into_iter()
            .for_each(|instruction| self.emit(instruction));
    }

    fn is_uninitialised(&self, term: Cell) -> bool {
        let term = self.heap.deref(term);
        term.is_variable()
            && self
                .registers
                .get(&term)
                .is_none_or(|&register| !self.initialised.contains(register))
    }

    /// The register of a variable that has no value yet, which the caller now gives it.
    fn claim(&mut self, term: Cell) -> Option<Register> {
        let register = self
            .is_uninitialised(term)
            .then(|| self.register_of(self.heap.deref(term)))?;
        self.initialise(register);
        Some(register)
    }

    /// Notes that the register has a value from here on. Returns true if it had none before.
    pub(super) fn initialise(&mut self, register: Register) -> bool {
        let is_new = !self.initialised.contains(register);
        if register >= self.initialised.len() {
            self.initialised.grow(2 * register + 64);
        }
        self.initialised.insert(register);
        is_new
    }

    pub(super) fn register_of(&mut self, variable: Cell) -> Register {
        *self.registers.entry(variable).or_insert_with(|| {
            self.register_count += 1;
            self.register_count - 1
        })
    }

    /// A register for something other than a variable, which the caller gives a value.
    pub(super) fn new_register(&mut self) -> Register {
        self.register_count += 1;
        self.initialise(self.register_count - 1);
        self.register_count - 1
    }

    fn new_label(&mut self) -> Label {
        self.label_count += 1;
        self.label_count - 1
    }
}
