//! Comparisons of constraints, like `X #= Y + 1`, as plain arithmetic when their variables are bound.
//!
//! Most programs that use constraints run them on integers most of the time. So each becomes
//! `( integer(Y) -> X is Y + 1 ; post it )`, which both tiers run as fast as the `is/2` alone.

use super::goal::{Action, Goal, Simple};
use super::reader::Reader;
use crate::atom::{Atom, Functor};
use crate::code::{Comparison, Site};
use crate::term::Cell;

/// Whose meaning the constraints in a clause have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConstraintDialect {
    Gnu,
    Clpfd,
}

/// A longer comparison is unlikely to be used as arithmetic, and is only posted.
const MAX_SIZE: usize = 48;

impl Reader<'_> {
    pub(super) fn expand_constraint(&mut self, place: Cell, site: Site) -> Option<Goal> {
        let &[left, right] = self.heap.arguments(place) else {
            return None;
        };
        let comparison = match self.atoms.text(site.goal.name) {
            "#=" => Comparison::Equal,
            "#\\=" => Comparison::NotEqual,
            "#<" => Comparison::Less,
            "#=<" => Comparison::LessOrEqual,
            "#>" => Comparison::Greater,
            "#>=" => Comparison::GreaterOrEqual,
            _ => return None,
        };
        let dialect = self.linker.constraint_dialect()?;
        if !self.linker.is_standard(self.atoms, site.goal) {
            return None;
        }
        let mut expansion = Expansion {
            reader: self,
            dialect,
            goal: place,
            site,
        };
        Some(
            expansion
                .of(comparison, left, right)
                .unwrap_or_else(|| expansion.post()),
        )
    }
}

struct Expansion<'r, 'a> {
    reader: &'r mut Reader<'a>,
    dialect: ConstraintDialect,
    goal: Cell,
    site: Site,
}

impl Expansion<'_, '_> {
    fn of(&mut self, comparison: Comparison, left: Cell, right: Cell) -> Option<Goal> {
        const VAR: Functor = Functor::known("var", 1);
        self.reader.heap.tree_size(self.goal, MAX_SIZE)?;
        let (condition, sides) = self.as_arithmetic([left, right])?;
        let compare = self.compare(comparison, sides);
        let mut goal = Goal::if_then_else(condition, compare, self.post());
        for (variable, other) in [(right, left), (left, right)] {
            let (heap, variable) = (&self.reader.heap, self.reader.heap.deref(variable));
            if comparison == Comparison::Equal
                && variable.is_variable()
                && !heap.occurs(variable, other)
            {
                let (condition, [expression]) = self.as_arithmetic([other])?;
                let is_unbound = self.reader.helper(VAR, &[variable], self.site);
                let (assign, post) = (self.assign(variable, expression), self.post());
                let assign = Goal::if_then_else(condition, assign, post);
                goal = Goal::if_then_else(is_unbound, assign, goal);
            }
        }
        Some(goal)
    }

    fn post(&mut self) -> Goal {
        const POST_GNU: Functor = Functor::known("fd_post_gnu", 1);
        const POST_CLPFD: Functor = Functor::known("fd_post_clpfd", 1);
        let post = match self.dialect {
            ConstraintDialect::Gnu => POST_GNU,
            ConstraintDialect::Clpfd => POST_CLPFD,
        };
        self.reader.helper(post, &[self.goal], self.site)
    }

    fn simple(&self, action: Action, arguments: [Cell; 2]) -> Goal {
        Goal::Simple(Simple {
            action,
            functor: self.site.goal,
            arguments: arguments.into(),
            site: self.site,
        })
    }

    fn compare(&self, comparison: Comparison, sides: [Cell; 2]) -> Goal {
        self.simple(Action::Compare(comparison), sides)
    }

    fn assign(&mut self, variable: Cell, expression: Cell) -> Goal {
        if self.dialect == ConstraintDialect::Clpfd {
            return self.simple(Action::Is, [variable, expression]);
        }
        // In GNU Prolog's dialect a new variable cannot be negative. So a negative value is not
        // bound here: the constraint is posted, and the solver decides.
        let value = self.reader.heap.new_variable();
        let is_natural = self.compare(Comparison::GreaterOrEqual, [value, Cell::count(0)]);
        let bind = self.simple(Action::Unify, [variable, value]);
        let evaluate = self.simple(Action::Is, [value, expression]);
        Goal::and([evaluate, Goal::if_then_else(is_natural, bind, self.post())])
    }

    /// Translates the expressions for `is/2`. Also gives the condition under which that is exact:
    /// every variable is an integer, and every partial function is defined.
    fn as_arithmetic<const N: usize>(
        &mut self,
        expressions: [Cell; N],
    ) -> Option<(Goal, [Cell; N])> {
        const INTEGER: Functor = Functor::known("integer", 1);
        let (mut plain, mut tests) = (expressions, Vec::new());
        for expression in &mut plain {
            *expression = self.translate(*expression, &mut tests)?;
        }
        let all = self.reader.heap.new_list(expressions);
        let variables = self.reader.heap.variables(all).into_iter();
        let are_integers = variables.map(|it| self.reader.helper(INTEGER, &[it], self.site));
        Some((Goal::and(are_integers.chain(tests)), plain))
    }

    /// Translates one expression. For each partial function in it, innermost first, adds to `tests`
    /// a check of its second operand, such as that a divisor is not zero.
    fn translate(&mut self, term: Cell, tests: &mut Vec<Goal>) -> Option<Cell> {
        use ConstraintDialect::{Clpfd, Gnu};
        const POWER: Atom = Atom::known("^");
        let heap = &self.reader.heap;
        if heap.is_variable(term) || heap.is_integer(heap.deref(term)) {
            return Some(term);
        }
        let (mut name, mut operands) = (heap.functor(term)?.name, heap.arguments(term).to_vec());
        if let ("#" | "?", &[marked], Clpfd) =
            (self.reader.atoms.text(name), &operands[..], self.dialect)
        {
            return heap.is_variable(marked).then_some(marked);
        }
        for operand in &mut operands {
            *operand = self.translate(*operand, tests)?;
        }
        let condition = match (self.reader.atoms.text(name), operands.len(), self.dialect) {
            ("+" | "-" | "*" | "min" | "max", 2, _) | ("-", 1, _) => None,
            ("abs" | "\\", 1, Clpfd) | ("/\\" | "\\/" | "xor" | "<<" | ">>", 2, Clpfd) => None,
            ("//" | "rem", 2, _) | ("div" | "mod", 2, Clpfd) => Some(Comparison::NotEqual),
            ("^", 2, Clpfd) | ("**", 2, Gnu) => {
                name = POWER;
                Some(Comparison::GreaterOrEqual)
            }
            _ => return None,
        };
        tests.extend(condition.map(|it| self.compare(it, [operands[1], Cell::count(0)])));
        Some(self.reader.heap.new_compound(name, &operands))
    }
}
