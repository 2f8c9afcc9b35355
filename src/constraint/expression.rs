//! From arithmetic expressions to linear sums.
//!
//! An expression is read from the leaves up, with a work list. Each part comes to a linear sum, and
//! a function that is not linear gets a variable of its own for its result.

use dashu_int::IBig;
use foldhash::HashMap;

use super::bound::{Bound, Span, new_integer, read_integer};
use super::propagators::{Linear, Operation, Relation};
use super::store::{Dialect, Fail, Pruned, Solver, Var, require};

use crate::atom::Functor;
use crate::error::Throw;
use crate::term::Cell;

#[derive(Clone, Copy)]
enum Node {
    Add,
    Subtract,
    Negate,
    Same,
    /// `#(X)` or `?(X)`, which says that `X` is no expression.
    Marked,
    Distance,
    Unary(Operation),
    Binary(Operation),
    /// GNU's `quot_rem(X, Y, Remainder)`.
    QuotientAndRemainder,
}

impl Node {
    fn named(dialect: Dialect, name: &str, arity: usize) -> Option<Self> {
        use Dialect::{Clpfd, Gnu};
        Some(match (name, arity, dialect) {
            ("+", 2, _) => Self::Add,
            ("-", 2, _) => Self::Subtract,
            ("-", 1, _) => Self::Negate,
            ("*", 2, _) => Self::Binary(Operation::Times),
            ("//", 2, _) => Self::Binary(Operation::Truncated),
            ("rem", 2, _) => Self::Binary(Operation::Rem),
            ("min", 2, _) => Self::Binary(Operation::Min),
            ("max", 2, _) => Self::Binary(Operation::Max),
            ("+", 1, Gnu) => Self::Same,
            ("/", 2, Gnu) => Self::Binary(Operation::Exact),
            ("dist", 2, Gnu) => Self::Distance,
            ("quot_rem", 3, Gnu) => Self::QuotientAndRemainder,
            ("**", 2, Gnu) | ("^", 2, Clpfd) => Self::Binary(Operation::Power),
            ("#" | "?", 1, Clpfd) => Self::Marked,
            ("abs", 1, Clpfd) => Self::Unary(Operation::Abs),
            ("div", 2, Clpfd) => Self::Binary(Operation::Floored),
            ("mod", 2, Clpfd) => Self::Binary(Operation::Mod),
            ("/\\", 2, Clpfd) => Self::Binary(Operation::And),
            ("\\/", 2, Clpfd) => Self::Binary(Operation::Or),
            ("xor", 2, Clpfd) => Self::Binary(Operation::Xor),
            ("<<", 2, Clpfd) => Self::Binary(Operation::ShiftLeft),
            (">>", 2, Clpfd) => Self::Binary(Operation::ShiftRight),
            ("\\", 1, Clpfd) => Self::Unary(Operation::Xor),
            ("msb", 1, Clpfd) => Self::Unary(Operation::Msb),
            ("lsb", 1, Clpfd) => Self::Unary(Operation::Lsb),
            ("popcount", 1, Clpfd) => Self::Unary(Operation::Popcount),
            _ => return None,
        })
    }
}

/// A constant plus the reader's terms from `start` on, up to the start of the next sum.
#[derive(Default)]
pub struct Sum {
    start: usize,
    pub constant: IBig,
}

/// Tells when a walk has taken more steps than a tree could need, so that it is in a term that is
/// cyclic or has shared parts.
pub struct Allowance(usize);

impl Allowance {
    pub fn new(solver: &Solver) -> Self {
        Self(solver.m.heap.top() + 1)
    }

    /// Takes a step in `whole`. Says whether parts must be remembered from now on.
    pub fn is_spent(&mut self, solver: &mut Solver, whole: Cell) -> Pruned<bool> {
        if self.0 == 1 && !solver.m.heap.is_acyclic(whole) {
            return Err(solver.raise(Throw::representation_error("acyclic_term")));
        }
        self.0 = self.0.saturating_sub(1);
        if self.0 % 1024 == 1023 {
            let room = solver.m.poll().and_then(|()| solver.m.reserve(0));
            solver.checked(room)?;
        }
        Ok(self.0 == 0)
    }
}

pub struct Reader<'a, 'm> {
    solver: &'a mut Solver<'m>,
    pub terms: Vec<(IBig, Var)>,
    /// In a reified constraint, the truths of its partial functions having a result.
    pub conditions: Option<Vec<Var>>,
    /// For `Variable #= Expression`: the expression and the variable. The outermost function uses
    /// that variable for its result, instead of a new one.
    target: Option<(Cell, Cell)>,
    /// Whether a variable has no upper bound but the one that GNU Prolog gives a new one.
    has_default_bound: bool,
}

impl<'a, 'm> Reader<'a, 'm> {
    pub fn new(solver: &'a mut Solver<'m>, is_reified: bool) -> Self {
        Self {
            solver,
            terms: Vec::new(),
            conditions: is_reified.then(Vec::new),
            target: None,
            has_default_bound: false,
        }
    }

    pub fn difference(&mut self, left: Cell, right: Cell) -> Pruned<Sum> {
        let mut sum = self.read(left)?;
        self.add(right, -1, Self::QUICK_DEPTH, &mut sum)?;
        Ok(sum)
    }

    /// Equates a variable with an expression. Gives their difference, unless binding it has done.
    pub fn equate(&mut self, variable: Cell, expression: Cell) -> Pruned<Option<Sum>> {
        self.solver.check_unmarked()?;
        self.target = Some((expression, variable));
        let right = self.read(expression)?;
        if self.terms.is_empty() && self.solver.record_of(variable).is_none() {
            require(self.solver.dialect == Dialect::Clpfd || right.constant >= IBig::ZERO)?;
            let value = new_integer(self.solver.heap(), &right.constant);
            return require(self.solver.heap().unify(variable, value)).map(|()| None);
        }
        if expression.is_variable() {
            self.solver.variable(variable)?;
            return require(self.solver.heap().unify(variable, expression)).map(|()| None);
        }
        let result = self.result_variable(variable)?;
        if self.terms == [(IBig::ONE, result)] && right.constant.is_zero() {
            return Ok(None);
        }
        self.terms.push((IBig::NEG_ONE, result));
        Ok(Some(right))
    }

    /// A new variable of GNU's that stands for a result may go beyond the usual upper bound, or
    /// `Z #= X * Y` would lose values that the program's own domains allow.
    fn result_variable(&mut self, variable: Cell) -> Pruned<Var> {
        if self.solver.dialect == Dialect::Gnu && !self.has_default_bound {
            return self
                .solver
                .variable_within(variable, Span::new(0, Var::OPEN));
        }
        self.solver.variable(variable)
    }

    /// Posts `abs(E) #\= N` as two disequalities, which prune far more. Says whether it was one.
    pub fn keep_apart(&mut self, left: Cell, right: Cell) -> Pruned<bool> {
        let (term, gap) = if left.is_compound() {
            (left, right)
        } else {
            (right, left)
        };
        let Some(gap) = gap.as_small().filter(|_| term.is_compound()) else {
            return Ok(false);
        };
        let sum = match (self.node(term)?, self.solver.m.heap.arguments(term)) {
            (Node::Unary(Operation::Abs), &[inner]) => self.read(inner)?,
            (Node::Distance, &[left, right]) => self.difference(left, right)?,
            _ => return Ok(false),
        };
        for value in [gap, -gap].into_iter().filter(|_| gap >= 0) {
            let linear = Linear {
                terms: self.terms.clone(),
                relation: Relation::Differs,
                constant: value - &sum.constant,
            };
            self.solver.post_linear(linear, None)?;
        }
        Ok(true)
    }

    fn node(&mut self, term: Cell) -> Pruned<Node> {
        let (m, dialect) = (&self.solver.m, self.solver.dialect);
        let functor = m.heap.functor(term);
        let node = functor.and_then(|it| Node::named(dialect, m.text(it.name), it.arity()));
        node.ok_or_else(|| {
            self.solver.raise(match (dialect, functor) {
                (Dialect::Clpfd, _) => Throw::domain_error("clpfd_expression", term),
                (Dialect::Gnu, Some(functor)) => Throw::type_error("fd_evaluable", functor),
                (Dialect::Gnu, None) => Throw::type_error("fd_evaluable", term),
            })
        })
    }

    fn unmarked(&mut self, variable: Cell) -> Pruned<Var> {
        self.solver.check_unmarked()?;
        let x = self.solver.variable(variable)?;
        self.has_default_bound |= self.solver.bounds(x).high == Dialect::GNU_MAXIMUM;
        Ok(x)
    }

    /// An integer or a variable.
    fn leaf(&mut self, term: Cell) -> Pruned<Option<Sum>> {
        if term.is_variable() {
            return self.unmarked(term).map(|x| Some(self.single(x)));
        }
        Ok(read_integer(&self.solver.m.heap, term).map(|value| self.constant(value)))
    }

    /// How far [`Self::add`] recurses. Shared parts are read again, so this also bounds that.
    const QUICK_DEPTH: usize = 6;

    pub fn read(&mut self, whole: Cell) -> Pruned<Sum> {
        let mut sum = self.constant(IBig::ZERO);
        self.add(whole, 1, Self::QUICK_DEPTH, &mut sum)?;
        Ok(sum)
    }

    /// Adds the term, times a sign, to the latest sum. Most expressions are short sums, which need no
    /// work list.
    fn add(&mut self, term: Cell, sign: i64, depth: usize, sum: &mut Sum) -> Pruned {
        const PLUS: Functor = Functor::known("+", 2);
        const MINUS: Functor = Functor::known("-", 2);
        let heap = &self.solver.m.heap;
        let term = heap.deref(term);
        if let Some(value) = term.as_small() {
            sum.constant += sign * value;
        } else if term.is_variable() {
            let x = self.unmarked(term)?;
            match self.solver.value(x) {
                Some(value) => sum.constant += sign * value,
                None => self.terms.push((sign.into(), x)),
            }
        } else if let Some(functor @ (PLUS | MINUS)) = heap.functor(term).filter(|_| depth > 0) {
            let [left, right] = self.solver.fields(term, 1);
            self.add(left, sign, depth - 1, sum)?;
            self.add(
                right,
                if functor == PLUS { sign } else { -sign },
                depth - 1,
                sum,
            )?;
        } else {
            let mut part = self.walk(term)?;
            if sign < 0 {
                self.scale(&mut part, &IBig::NEG_ONE);
            }
            sum.constant += part.constant;
        }
        Ok(())
    }

    fn walk(&mut self, whole: Cell) -> Pruned<Sum> {
        let mut allowance = Allowance::new(self.solver);
        let mut known: HashMap<Cell, Var> = HashMap::default();
        // A task with a node is a term's second visit, when its operands have been read.
        let (mut tasks, mut sums) = (vec![(whole, None)], Vec::new());
        while let Some((term, node)) = tasks.pop() {
            let remembers = allowance.is_spent(self.solver, whole)?;
            let term = self.solver.m.heap.deref(term);
            if let Some(node) = node {
                let mut sum = self.combine(node, term, &mut sums)?;
                if remembers {
                    let x = self.operand(sum)?;
                    known.insert(term, x);
                    sum = self.single(x);
                }
                sums.push(sum);
            } else if let Some(sum) = self.leaf(term)? {
                sums.push(sum);
            } else if let Some(&x) = known.get(&term) {
                sums.push(self.single(x));
            } else {
                let node = self.node(term)?;
                tasks.push((term, Some(node)));
                if !matches!(node, Node::Marked) {
                    let operands = self.solver.m.heap.arguments(term).iter().rev();
                    tasks.extend(operands.map(|&operand| (operand, None)));
                }
            }
        }
        Ok(sums.pop().expect("an expression has a value"))
    }

    fn combine(&mut self, node: Node, term: Cell, sums: &mut Vec<Sum>) -> Pruned<Sum> {
        let mut pop = || sums.pop().expect("the operands have been read");
        let (operation, left, right) = match node {
            Node::Marked => {
                let x = self
                    .solver
                    .variable(self.solver.m.heap.arguments(term)[0])?;
                return Ok(self.single(x));
            }
            Node::Same => return Ok(pop()),
            Node::Add => {
                let (right, mut left) = (pop(), pop());
                left.constant += right.constant;
                return Ok(left);
            }
            Node::Subtract => {
                let (right, left) = (pop(), pop());
                return Ok(self.subtract(left, right));
            }
            Node::Negate | Node::Unary(Operation::Xor) => {
                let mut sum = pop();
                self.scale(&mut sum, &IBig::NEG_ONE);
                // In two's complement, `\ X` is `-X - 1`.
                sum.constant -= u8::from(!matches!(node, Node::Negate));
                return Ok(sum);
            }
            Node::Distance => {
                let (right, left) = (pop(), pop());
                (Operation::Abs, self.subtract(left, right), None)
            }
            Node::QuotientAndRemainder => {
                let (rest, right, left) = (pop(), pop(), pop());
                let (rest, y, x) = (
                    self.operand(rest)?,
                    self.operand(right)?,
                    self.operand(left)?,
                );
                let remainder = self.function(Operation::Rem, [x, y], Cell::NIL)?;
                self.require_equal(remainder, rest)?;
                let quotient = self.function(Operation::Truncated, [x, y], term)?;
                return Ok(self.single(quotient));
            }
            Node::Unary(operation) => (operation, pop(), None),
            Node::Binary(operation) => {
                let (right, left) = (pop(), pop());
                (operation, left, Some(right))
            }
        };
        self.apply(operation, left, right, term)
    }

    fn apply(
        &mut self,
        operation: Operation,
        left: Sum,
        right: Option<Sum>,
        term: Cell,
    ) -> Pruned<Sum> {
        if left.start == self.terms.len() {
            let second = right.map_or_else(|| left.constant.clone(), |it| it.constant);
            let result = self.solver.apply(operation, left.constant, second)?;
            if result.is_none() {
                let never = self.solver.new_range(0, 0);
                self.conditions.as_mut().ok_or(Fail)?.push(never);
            }
            return Ok(self.constant(result.unwrap_or_default()));
        }
        let is_constant = |sum: &Sum| sum.start == self.terms.len();
        let (operation, left, right) = match (operation, right) {
            (Operation::Times, Some(right)) if is_constant(&right) || left.start == right.start => {
                let (mut sum, factor) = if is_constant(&right) {
                    (left, right)
                } else {
                    (right, left)
                };
                self.scale(&mut sum, &factor.constant);
                return Ok(sum);
            }
            (Operation::Power, Some(right))
                if is_constant(&right) && right.constant == 2.into() =>
            {
                (Operation::Times, left, None)
            }
            (operation, right) => (operation, left, right),
        };
        if let (Operation::Abs, [(a, x), (b, y)]) = (operation, &self.terms[left.start..])
            && left.constant.is_zero()
            && *a == -b
            && (a.is_one() || b.is_one())
            && let [x, y] = [*x, *y]
            && self.solver.is_narrow(x)
            && self.solver.is_narrow(y)
            && let gaps = self
                .solver
                .bounds(x)
                .plus(&self.solver.bounds(y).negated())
                .magnitude()
            && gaps.high <= Var::NARROW
        {
            self.terms.truncate(left.start);
            let z = self.variable_for(term)?;
            self.solver.enclose(z, gaps)?;
            self.solver.post_distance([x, y, z])?;
            return Ok(self.single(z));
        }
        let y = right.map(|right| self.operand(right)).transpose()?;
        let x = self.operand(left)?;
        let z = self.function(operation, [x, y.unwrap_or(x)], term)?;
        Ok(self.single(z))
    }

    fn function(&mut self, operation: Operation, [x, y]: [Var; 2], term: Cell) -> Pruned<Var> {
        let z = self.variable_for(term)?;
        let conditions = self.conditions.as_mut().filter(|_| operation.is_partial());
        let defined = conditions.map(|all| *all.push_mut(self.solver.new_range(0, 1)));
        self.solver.post_function(operation, [x, y, z], defined)?;
        Ok(z)
    }

    /// The variable for the value of a function.
    fn variable_for(&mut self, term: Cell) -> Pruned<Var> {
        match self.target {
            Some((whole, variable)) if whole == term => self.result_variable(variable),
            _ => Ok(self.solver.new_unbounded()),
        }
    }

    /// Makes it a condition of the whole comparison that the two are equal.
    fn require_equal(&mut self, x: Var, y: Var) -> Pruned {
        let truth =
            (self.conditions.as_mut()).map(|all| *all.push_mut(self.solver.new_range(0, 1)));
        let linear = Linear {
            terms: vec![(IBig::ONE, x), (IBig::NEG_ONE, y)],
            relation: Relation::Equal,
            constant: IBig::ZERO,
        };
        self.solver.post_linear(linear, truth)
    }

    /// Replaces the latest sum with one variable.
    fn operand(&mut self, sum: Sum) -> Pruned<Var> {
        let mut terms = self.terms.split_off(sum.start);
        match &terms[..] {
            [] => return Ok(self.solver.new_constant(sum.constant)),
            [(factor, x)] if factor.is_one() && sum.constant.is_zero() => return Ok(*x),
            _ => {}
        }
        let part =
            |(factor, x): &(IBig, Var)| self.solver.span(*x).scaled(&Bound::At(factor.clone()));
        let start = Span::point(Bound::At(sum.constant.clone()));
        let span = terms
            .iter()
            .map(part)
            .fold(start, |sum, part| sum.plus(&part));
        let x = self.solver.new_span(span)?;
        terms.push((IBig::NEG_ONE, x));
        let linear = Linear {
            terms,
            relation: Relation::Equal,
            constant: -sum.constant,
        };
        self.solver.post_linear(linear, None).map(|()| x)
    }

    fn constant(&self, constant: IBig) -> Sum {
        let start = self.terms.len();
        Sum { start, constant }
    }

    fn single(&mut self, x: Var) -> Sum {
        let value = self.solver.exact_value(x);
        let is_open = value.is_none();
        let sum = self.constant(value.unwrap_or_default());
        self.terms.extend(is_open.then_some((IBig::ONE, x)));
        sum
    }

    /// Multiplies the latest sum.
    pub fn scale(&mut self, sum: &mut Sum, factor: &IBig) {
        sum.constant *= factor;
        self.terms[sum.start..]
            .iter_mut()
            .for_each(|(it, _)| *it *= factor);
    }

    /// `right` is the latest sum.
    pub fn subtract(&mut self, mut left: Sum, mut right: Sum) -> Sum {
        self.scale(&mut right, &IBig::NEG_ONE);
        left.constant += right.constant;
        left
    }
}
