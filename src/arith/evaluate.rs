//! Evaluation of a term as an expression (ISO 7.9), left operand first.
//!
//! A small expression is evaluated by recursion, which allocates nothing. One that turns out to be
//! large is started again with a work list, which copes with any depth, sharing or cycle.

use foldhash::HashMap;

use super::{Function, function};
use crate::atom::{Atom, Atoms, Functor};
use crate::error::{Result, Throw};
use crate::term::{Cell, Heap, Number, View};

/// How many operations a small expression has, at most. It bounds the recursion.
const SMALL: usize = 48;

/// The most words of big integers that one evaluation may hold on to, outside the heap.
const MAX_HELD_WORDS: usize = 1 << 23;

/// Functions of three arguments are evaluated by recursion, so they can be nested only so deep.
const MAX_NESTING: usize = 8;

type Unary = fn(Number) -> Result<Number>;
type Binary = fn(Number, Number) -> Result<Number>;

/// The outermost layer of an expression.
enum Node {
    Value(Number),
    Unary(Unary, Cell),
    Binary(Binary, Cell, Cell),
}

/// An operation that is waiting for a value.
enum Waiting {
    Operand(Unary),
    Left(Binary, Cell),
    Right(Binary, Number),
}

#[derive(Clone, Copy)]
struct Evaluator<'a> {
    heap: &'a Heap,
    atoms: &'a Atoms,
    poll: &'a dyn Fn() -> Result<()>,
    /// How many functions of three arguments the expression is inside.
    nesting: usize,
}

/// Evaluates an expression. `poll` is called between operations on big integers, which may be slow, and
/// stops the work by returning an error.
#[inline]
pub fn evaluate(
    heap: &Heap,
    atoms: &Atoms,
    term: Cell,
    poll: &dyn Fn() -> Result<()>,
) -> Result<Number> {
    if let Some(value) = heap.deref(term).as_small() {
        return Ok(Number::Integer(value));
    }
    Evaluator {
        heap,
        atoms,
        poll,
        nesting: 0,
    }
    .value(term)
}

impl Evaluator<'_> {
    #[inline]
    fn value(self, term: Cell) -> Result<Number> {
        match self.small(term, &mut { SMALL })? {
            Some(value) => Ok(value),
            None => self.large(term),
        }
    }

    #[cold]
    fn three_values(self, operands: &[Cell]) -> Result<[Number; 3]> {
        if self.nesting == MAX_NESTING {
            return Err(Throw::representation_error("nested_powm"));
        }
        let inner = Self {
            nesting: self.nesting + 1,
            ..self
        };
        Ok([
            inner.value(operands[0])?,
            inner.value(operands[1])?,
            inner.value(operands[2])?,
        ])
    }

    /// A list of one code stands for it, so that `"a"` is 97. SWI-Prolog also has `[a]` and `pi()`.
    #[cold]
    fn other_node(self, term: Cell, functor: Functor) -> Result<Node> {
        let heap = self.heap;
        let inner = match (heap.split_list(term), heap.unpack(term, Atom::NO_ARGUMENTS)) {
            (Some((head, tail)), _)
                if heap.deref(tail) == Cell::NIL && !heap.deref(head).is_compound() =>
            {
                head
            }
            (_, Some([name])) => return Ok(Node::Unary(Ok, name)),
            _ => return Err(Throw::type_error("evaluable", functor)),
        };
        let name = heap.atom(inner).filter(|_| self.atoms.is_swi());
        Ok(name
            .and_then(|name| code_of(self.atoms.text(name)))
            .unwrap_or(Node::Unary(Ok, inner)))
    }

    #[inline(always)]
    fn node(self, term: Cell) -> Result<Node> {
        let functor = match self.heap.view(term) {
            View::Number(number) => return self.checkpoint(number).map(Node::Value),
            View::Variable(_) => return Err(Throw::instantiation_error()),
            View::String => {
                let code = self.heap.string(term).and_then(code_of);
                return code.ok_or_else(|| Throw::type_error("evaluable", term));
            }
            View::Atom(name) => Cell::atom(name).to_functor(),
            View::Compound(functor) => functor,
        };
        let arguments = self.heap.arguments(term);
        match function(self.atoms, functor) {
            Some(Function::Constant(value) | Function::Varying(value)) => Ok(Node::Value(value())),
            Some(Function::Unary(unary)) => Ok(Node::Unary(unary, arguments[0])),
            Some(Function::Binary(binary)) => Ok(Node::Binary(binary, arguments[0], arguments[1])),
            Some(Function::Ternary(ternary)) => {
                ternary(self.three_values(arguments)?, self.poll).map(Node::Value)
            }
            None => self.other_node(term, functor),
        }
    }

    /// The value, unless it takes more operations than `allowance`.
    #[inline]
    fn small(self, term: Cell, allowance: &mut usize) -> Result<Option<Number>> {
        match self.heap.deref(term).as_small() {
            Some(value) => Ok(Some(Number::Integer(value))),
            None => self.small_operation(term, allowance),
        }
    }

    fn small_operation(self, term: Cell, allowance: &mut usize) -> Result<Option<Number>> {
        let value = match self.node(term)? {
            Node::Value(value) => return Ok(Some(value)),
            _ if *allowance == 0 => return Ok(None),
            Node::Unary(unary, operand) => {
                *allowance -= 1;
                let Some(operand) = self.small(operand, allowance)? else {
                    return Ok(None);
                };
                unary(operand)?
            }
            Node::Binary(binary, left, right) => {
                *allowance -= 1;
                let Some(left) = self.small(left, allowance)? else {
                    return Ok(None);
                };
                let Some(right) = self.small(right, allowance)? else {
                    return Ok(None);
                };
                binary(left, right)?
            }
        };
        self.checkpoint(value).map(Some)
    }

    #[inline]
    fn checkpoint(self, value: Number) -> Result<Number> {
        if let Number::Big(_) = value {
            (self.poll)()?;
        }
        Ok(value)
    }

    fn large(self, mut term: Cell) -> Result<Number> {
        let mut path: Vec<(Cell, Waiting)> = Vec::new();
        // More operations than the heap has cells means that subterms are shared. From then on their
        // values are cached, or the time could be exponential.
        let mut known: HashMap<Cell, Number> = HashMap::default();
        let (mut operations, mut held) = (0, 0);
        loop {
            let mut value = loop {
                term = self.heap.deref(term);
                if let Some(value) = known.get(&term) {
                    break self.checkpoint(value.clone())?;
                }
                // Brent's method: a cycle leads back to the term whose depth is a power of two.
                if (path.len().checked_ilog2()).is_some_and(|log| path[(1 << log) - 1].0 == term) {
                    return Err(Throw::representation_error("acyclic_term"));
                }
                let (waiting, operand) = match self.node(term)? {
                    Node::Value(value) => break value,
                    Node::Unary(unary, operand) => (Waiting::Operand(unary), operand),
                    Node::Binary(binary, left, right) => (Waiting::Left(binary, right), left),
                };
                path.push((term, waiting));
                term = operand;
            };
            term = loop {
                let Some((parent, waiting)) = path.pop() else {
                    return Ok(value);
                };
                value = match waiting {
                    Waiting::Operand(unary) => unary(value)?,
                    Waiting::Left(binary, right) => {
                        hold(&mut held, &value)?;
                        path.push((parent, Waiting::Right(binary, value)));
                        break right;
                    }
                    Waiting::Right(binary, left) => {
                        held -= words(&left);
                        binary(left, value)?
                    }
                };
                value = self.checkpoint(value)?;
                self.heap.spend(1);
                operations += 1;
                if operations > self.heap.top() {
                    hold(&mut held, &value)?;
                    known.insert(parent, value.clone());
                }
            };
        }
    }
}

/// The code of a text's only character.
fn code_of(text: &str) -> Option<Node> {
    let character: char = text.parse().ok()?;
    Some(Node::Value(Number::Integer(u32::from(character).into())))
}

fn hold(held: &mut usize, value: &Number) -> Result<()> {
    *held += words(value);
    if *held > MAX_HELD_WORDS {
        return Err(Throw::out_of_memory());
    }
    Ok(())
}

#[inline]
fn words(number: &Number) -> usize {
    match number {
        Number::Big(value) => value.as_sign_words().1.len(),
        _ => 0,
    }
}
