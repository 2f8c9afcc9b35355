//! Posting a goal as the program wrote it: checking its arguments, and choosing its propagators.

use dashu_int::IBig;

use super::bound::{Bound, Span, read_integer};
use super::comparison::Comparison;
use super::domain::Domain;
use super::store::{Dialect, Pruned, Solver, Var, require};
use super::wide::narrow_value;
use crate::atom::Atom;
use crate::error::Throw;
use crate::term::Cell;

impl Solver<'_> {
    /// Anything that is not one of the global constraints is taken for a formula.
    pub fn post_goal(&mut self, goal: Cell) -> Pruned {
        let origin = [self.dialect.to_cell(), goal];
        self.origin = self.heap().new_compound(Atom::MINUS, &origin);
        let name = self
            .m
            .heap
            .functor(goal)
            .map_or("", |it| self.m.text(it.name));
        match (name, self.m.heap.arguments(goal)) {
            _ if name.starts_with('#') => self.post_formula(goal),
            ("all_different" | "fd_all_different", &[list]) => self.post_all_different(list, false),
            ("all_distinct", &[list]) => self.post_all_different(list, true),
            ("element" | "fd_element" | "fd_element_var", &[index, items, value]) => {
                let items = self.variables(items)?;
                let (index, value) = (self.variable(index)?, self.result(value)?);
                self.post_element(index, &items, value)
            }
            ("tuples_in", &[tuples, rows]) => self.post_tuples(tuples, rows),
            ("fd_relation", &[rows, tuple]) => {
                let tuples = self.heap().new_list([tuple]);
                self.post_tuples(tuples, rows)
            }
            ("sum", &[list, relation, total]) => {
                let terms = self.variables(list)?.into_iter().map(|x| (IBig::ONE, x));
                let comparison = self.comparison(relation)?;
                self.post_sum(terms.collect(), comparison, total)
            }
            ("scalar_product", &[factors, list, relation, total]) => {
                let (factors, variables) = (self.integers(factors)?, self.variables(list)?);
                let comparison = self.comparison(relation)?;
                require(factors.len() == variables.len())?;
                self.post_sum(
                    factors.into_iter().zip(variables).collect(),
                    comparison,
                    total,
                )
            }
            ("circuit", &[list]) => {
                let successors = self.variables(list)?;
                self.post_circuit(&successors)
            }
            ("cumulative", &[tasks, options]) => self.post_tasks(tasks, options),
            ("fd_reified_in", &[term, low, high, truth]) => {
                let [low, high] = [self.integer(low)?, self.integer(high)?].map(Bound::At);
                let (x, truth) = (
                    self.variable(term)?,
                    self.confine(truth, Span::new(0.into(), 1.into()))?,
                );
                self.post_member_if(truth, x, &Domain::range(low, high))
            }
            (name @ ("fd_prime" | "fd_not_prime"), &[term]) => {
                let is_wanted = name == "fd_prime";
                let x = self.variable(term)?;
                self.post_primality(x, is_wanted)
            }
            _ => self.post_formula(goal),
        }
    }

    /// Gives each of the terms a value from the set.
    pub fn post_domain(&mut self, terms: &[Cell], set: &Domain) -> Pruned {
        let natural = Domain::range(0.into(), Bound::Sup);
        let set = match self.dialect {
            Dialect::Gnu => &set.intersection(&natural),
            Dialect::Clpfd => set,
        };
        let span = set.span().unwrap_or(Span::new(1.into(), 0.into()));
        for &term in terms {
            let x = self.confine(term, span.clone())?;
            if set.intervals().len() > 1 {
                self.restrict(x, set)?;
            }
        }
        Ok(())
    }

    fn post_all_different(&mut self, list: Cell, is_thorough: bool) -> Pruned {
        let (mut members, mut taken) = (Vec::new(), Vec::new());
        for term in self.list(list)? {
            match term.is_variable() {
                true => members.push(self.variable(term)?),
                false => taken.push(self.constant(term)?),
            }
        }
        self.post_distinct(members, taken, is_thorough)
    }

    fn post_tuples(&mut self, tuples: Cell, rows: Cell) -> Pruned {
        let mut table = Vec::new();
        for row in self.list(rows)? {
            match self
                .integers(row)?
                .iter()
                .map(narrow_value)
                .collect::<Option<Vec<_>>>()
            {
                Some(row) => table.push(row),
                None => {
                    let formula = self.table_as_formula(tuples, rows)?;
                    return self.post_formula(formula);
                }
            }
        }
        let mut all = Vec::new();
        for tuple in self.lists(tuples)? {
            all.push(
                tuple
                    .into_iter()
                    .map(|term| self.result(term))
                    .collect::<Pruned<Vec<_>>>()?,
            );
        }
        for same in all.chunk_by(|one, other| one.len() == other.len()) {
            let fitting = table.iter().filter(|row| row.len() == same[0].len());
            self.post_table(same, &Vec::from_iter(fitting.cloned()))?;
        }
        Ok(())
    }

    /// The library has checked the form of both arguments.
    fn post_tasks(&mut self, tasks: Cell, options: Cell) -> Pruned {
        let option = self.list(options)?[0];
        let limit = self.integer(self.m.heap.arguments(option)[0])?;
        let mut all = Vec::new();
        for task in self.list(tasks)? {
            let [start, length, end, used] = self.fields(task, 1).map(|it| self.variable(it));
            all.push([start?, length?, end?, used?]);
        }
        self.post_cumulative(&all, &limit)
    }

    fn comparison(&mut self, relation: Cell) -> Pruned<Comparison> {
        let name = self.m.expect_atom(relation);
        let name = self.checked(name)?;
        Comparison::named(self.m.text(name))
            .ok_or_else(|| self.raise(Throw::domain_error("scalar_product_relation", relation)))
    }

    /// A variable that takes its values from a table, which may go beyond GNU's usual upper bound.
    fn result(&mut self, term: Cell) -> Pruned<Var> {
        match self.dialect {
            Dialect::Gnu => self.variable_within(term, Span::new(0, Var::NARROW)),
            Dialect::Clpfd => self.variable(term),
        }
    }

    pub fn list(&mut self, list: Cell) -> Pruned<Vec<Cell>> {
        let elements = self.m.expect_list(list);
        self.checked(elements)
    }

    pub fn lists(&mut self, lists: Cell) -> Pruned<Vec<Vec<Cell>>> {
        self.list(lists)?
            .into_iter()
            .map(|list| self.list(list))
            .collect()
    }

    pub fn integer(&mut self, term: Cell) -> Pruned<IBig> {
        read_integer(&self.m.heap, term)
            .ok_or_else(|| self.raise(self.m.wrong_type("integer", term)))
    }

    pub fn integers(&mut self, list: Cell) -> Pruned<Vec<IBig>> {
        self.list(list)?
            .into_iter()
            .map(|term| self.integer(term))
            .collect()
    }

    fn variables(&mut self, list: Cell) -> Pruned<Vec<Var>> {
        self.list(list)?
            .into_iter()
            .map(|term| self.variable(term))
            .collect()
    }
}
