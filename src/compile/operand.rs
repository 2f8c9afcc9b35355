//! The operands of instructions: terms as patterns and expressions, variables as registers.

use super::generate::Generator;
use crate::arith::{self, Function};
use crate::code::{Expression, Instruction, Operation, Pattern, Profile, Register};
use crate::term::{Cell, Number, Stored, Tag, View};

/// The most subterms that a pattern or an expression may have.
const MAX_SIZE: usize = 64;

/// Whether the code for a clause is sure to put each variable where unifying with the stored term does.
/// Both go depth first, unless an operand is too large for a pattern. `setarg/3` would show a difference.
pub fn places_variables_as_stored(clause: &Stored) -> bool {
    clause.cells().len() <= MAX_SIZE && clause.is_tree() && !clause.has_big_integer()
        || !clause.shares_a_variable()
}

impl Generator<'_> {
    /// The patterns for one instruction's operands. Steps that make the large ones come first.
    pub(super) fn patterns(&mut self, terms: &[Cell]) -> Box<[Pattern]> {
        let large: Vec<_> = terms
            .iter()
            .map(|&term| (!self.is_small(term)).then(|| self.instantiate(term)))
            .collect();
        let pattern = |(&term, large): (&Cell, Option<Register>)| match large {
            Some(register) => Pattern::again(register),
            None => self.small_pattern(term),
        };
        terms.iter().zip(large).map(pattern).collect()
    }

    pub(super) fn pattern(&mut self, term: Cell) -> Pattern {
        if self.is_small(term) {
            self.small_pattern(term)
        } else {
            Pattern::again(self.instantiate(term))
        }
    }

    /// Emits the steps that build the term now, and returns a pattern that only names the result.
    pub(super) fn prebuilt(&mut self, term: Cell) -> Pattern {
        let term = self.heap.deref(term);
        if term.is_immediate() {
            Pattern::constant(term)
        } else {
            Pattern::again(self.in_register(term))
        }
    }

    /// A register that holds the term, built if need be.
    pub(super) fn in_register(&mut self, term: Cell) -> Register {
        match self.pattern(term) {
            Pattern::Again(register, _) => register,
            Pattern::First(register) => {
                self.emit(new_variable(register));
                register
            }
            pattern => {
                let target = self.new_register();
                self.emit(Instruction::Build { target, pattern });
                target
            }
        }
    }

    pub(super) fn expression(&mut self, term: Cell) -> Expression {
        if self.heap.tree_size(term, 4 * MAX_SIZE).is_some() {
            self.small_expression(term)
        } else {
            Expression::new(Operation::Register(self.in_register(term)))
        }
    }

    fn small_expression(&mut self, term: Cell) -> Expression {
        let arguments = self.heap.arguments(term).to_vec();
        let function = self
            .heap
            .functor(term)
            .and_then(|functor| Some((functor.name, arith::function(self.atoms, functor)?)));
        Expression::new(match (self.heap.number(term), function) {
            (Some(number), _) => Operation::Number(number),
            (_, Some((_, Function::Constant(value)))) => Operation::Number(value()),
            (_, Some((name, Function::Unary(function)))) => Operation::Unary {
                name,
                function,
                operand: Box::new(self.small_expression(arguments[0])),
            },
            (_, Some((name, Function::Binary(function)))) => {
                let operands = Box::new([
                    self.small_expression(arguments[0]),
                    self.small_expression(arguments[1]),
                ]);
                Operation::Binary {
                    name,
                    function,
                    operands,
                }
            }
            // A variable, a clock such as `cputime`, or an error to be raised if it is reached.
            _ => Operation::Register(self.in_register(term)),
        })
    }

    fn is_small(&self, term: Cell) -> bool {
        self.heap.tree_size(term, MAX_SIZE).is_some() && !self.has_big_integer(term)
    }

    /// Whether the term holds a big integer, or a string, which has the same tag.
    fn has_big_integer(&self, small_term: Cell) -> bool {
        self.heap.deref(small_term).tag() == Tag::BigInteger
            || self
                .heap
                .arguments(small_term)
                .iter()
                .any(|&argument| self.has_big_integer(argument))
    }

    fn small_pattern(&mut self, term: Cell) -> Pattern {
        match self.heap.view(term) {
            View::Variable(variable) => self.occurrence(variable),
            View::Number(Number::Float(value)) => Pattern::Float(value),
            View::Number(_) | View::Atom(_) => Pattern::constant(self.heap.deref(term)),
            View::String => unreachable!("a term with a string is not small"),
            View::Compound(functor) => Pattern::Compound(
                functor,
                self.heap
                    .places(term)
                    .map(|place| self.small_pattern(place))
                    .collect(),
                Profile::default(),
            ),
        }
    }

    fn instantiate(&mut self, term: Cell) -> Register {
        let variables = self.heap.variables(term);
        let whole = self
            .heap
            .new_list(std::iter::once(term).chain(variables.iter().copied()));
        let image = self.heap.store(whole);
        let variables = variables
            .into_iter()
            .map(|variable| self.occurrence(variable))
            .collect();
        let target = self.new_register();
        self.emit(Instruction::Instantiate {
            target,
            image,
            variables,
        });
        target
    }

    fn occurrence(&mut self, variable: Cell) -> Pattern {
        let register = self.register_of(variable);
        if self.initialise(register) {
            Pattern::First(register)
        } else {
            Pattern::again(register)
        }
    }
}

/// Gives a register a new, unbound variable.
pub(super) fn new_variable(register: Register) -> Instruction {
    Instruction::Build {
        target: register,
        pattern: Pattern::First(register),
    }
}
