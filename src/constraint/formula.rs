//! From comparisons joined by connectives to propagators on truth values.
//!
//! A formula is read from the top down, and each part is told what its truth must be. A part that
//! must simply hold is posted as it stands, so `A #/\ B` costs no more than `A, B`.

use foldhash::HashMap;

use super::bound::Span;
use super::comparison::Comparison;
use super::domain::Domain;
use super::expression::Allowance;
use super::propagators::Linear;
use super::store::{Dialect, Pruned, Solver, Var};
use crate::error::Throw;
use crate::term::Cell;

/// Truth tables, in which bit `2x + y` is the value for `x` and `y`.
const EQUIVALENT: u64 = 0b1001;
const NOT_FIRST: u64 = 0b0011;
const ALL_ROWS: u64 = 0b1111;

fn connective(name: &str) -> Option<u64> {
    Some(match name {
        "#/\\" => 0b1000,
        "#\\/\\" => 0b0111,
        "#\\/" => 0b1110,
        "#\\\\/" => 0b0001,
        "#<=>" | "#<==>" => EQUIVALENT,
        "#\\<=>" | "##" | "#\\" => 0b0110,
        "#==>" => 0b1011,
        "#\\==>" => 0b0100,
        "#<==" => 0b1101,
        _ => return None,
    })
}

/// A truth table with three true rows is a disjunction: it holds if either side has a certain truth
/// value. Returns those two values.
fn as_disjunction(rows: u64) -> Option<[bool; 2]> {
    let missing = (!rows).trailing_zeros();
    (rows.count_ones() == 3).then_some([missing & 2 == 0, missing & 1 == 0])
}

/// The parts that are still to be read, each with its truth.
type Parts = Vec<(Cell, Var)>;

impl Solver<'_> {
    pub fn post_formula(&mut self, whole: Cell) -> Pruned {
        let heap = &self.m.heap;
        if let (Some(functor), &[left, right]) = (heap.functor(whole), heap.arguments(whole))
            && let Some(comparison) = Comparison::named(self.m.text(functor.name))
        {
            return self.post_comparison(comparison, [left, right], None);
        }
        let mut allowance = Allowance::new(self);
        let mut known: HashMap<Cell, Var> = HashMap::default();
        let mut parts = vec![(whole, self.new_range(1, 1))];
        while let Some((part, truth)) = parts.pop() {
            let part = self.m.heap.deref(part);
            let earlier = allowance
                .is_spent(self, whole)?
                .then(|| known.insert(part, truth));
            match (earlier.flatten(), self.truth_value(part)?) {
                (Some(same), _) | (_, Some(same)) => self.link_truths(same, truth)?,
                (None, None) => self.post_part(part, truth, &mut parts)?,
            }
        }
        Ok(())
    }

    fn link_truths(&mut self, one: Var, other: Var) -> Pruned {
        match (self.value(one), self.value(other)) {
            (Some(value), _) => self.fix(other, value),
            (_, Some(value)) => self.fix(one, value),
            _ if one == other => Ok(()),
            _ => self.post_equal(one, other),
        }
    }

    /// The variable for a part that is a variable, 0 or 1.
    fn truth_value(&mut self, part: Cell) -> Pruned<Option<Var>> {
        let mut part = self.m.heap.deref(part);
        if part.is_variable() {
            self.check_unmarked()?;
        } else if let (Some(functor), &[marked]) =
            (self.m.heap.functor(part), self.m.heap.arguments(part))
            && matches!(self.m.text(functor.name), "#" | "?")
        {
            part = marked;
        } else if !matches!(part.as_small(), Some(0 | 1)) {
            return Ok(None);
        }
        self.confine(part, Span::new(0.into(), 1.into())).map(Some)
    }

    /// The truth of a part, which is put on the list if it has to be read.
    fn truth_of(&mut self, part: Cell, parts: &mut Parts) -> Pruned<Var> {
        Ok(self.truth_value(part)?.unwrap_or_else(|| {
            let truth = self.new_range(0, 1);
            parts.push((part, truth));
            truth
        }))
    }

    fn post_part(&mut self, part: Cell, truth: Var, parts: &mut Parts) -> Pruned {
        let functor = self.m.heap.functor(part);
        let name = functor.map_or("", |it| self.m.text(it.name));
        let (comparison, table) = (Comparison::named(name), connective(name));
        match (name, self.m.heap.arguments(part), comparison, table) {
            (_, &[left, right], Some(comparison), _) => {
                let open = (self.truth(truth) != Some(true)).then_some(truth);
                self.post_comparison(comparison, [left, right], open)
            }
            (_, &[left, right], _, Some(table)) => {
                self.post_connective(table, [left, right], truth, parts)
            }
            ("#\\", &[inner], ..) => {
                let x = self.truth_of(inner, parts)?;
                self.post_gate(NOT_FIRST, [x, x, truth])
            }
            ("in" | "in_set", &[variable, set], ..) if self.dialect == Dialect::Clpfd => {
                let set = Domain::read(&self.m.heap, set);
                let (set, x) = (self.checked(set)?, self.variable(variable)?);
                self.post_member_if(truth, x, &set)
            }
            ("tuples_in", &[tuples, rows], ..) if self.dialect == Dialect::Clpfd => {
                let formula = self.table_as_formula(tuples, rows)?;
                parts.push((formula, truth));
                Ok(())
            }
            _ => Err(self.raise(match (self.dialect, functor) {
                (Dialect::Clpfd, _) => Throw::domain_error("clpfd_reifiable_expression", part),
                (Dialect::Gnu, Some(functor)) => Throw::type_error("fd_bool_evaluable", functor),
                (Dialect::Gnu, None) => Throw::type_error("fd_bool_evaluable", part),
            })),
        }
    }

    fn post_connective(
        &mut self,
        table: u64,
        [left, right]: [Cell; 2],
        truth: Var,
        parts: &mut Parts,
    ) -> Pruned {
        let rows = self
            .truth(truth)
            .map(|holds| if holds { table } else { ALL_ROWS & !table });
        if let Some(wanted) = rows.and_then(as_disjunction) {
            return self.post_disjunction([(left, wanted[0]), (right, wanted[1])], parts);
        } else if rows == Some(EQUIVALENT) {
            let is_compound = self.m.heap.deref(left).is_compound();
            let (simpler, other) = if is_compound {
                (right, left)
            } else {
                (left, right)
            };
            let shared = self.truth_of(simpler, parts)?;
            parts.push((other, shared));
            return Ok(());
        }
        // The gate fixes what it can before the parts are read, the left one first.
        let (y, x) = (self.truth_of(right, parts)?, self.truth_of(left, parts)?);
        self.post_gate(table, [x, y, truth])
    }

    /// Posts that at least one side has the truth value that it is paired with. A side that is
    /// itself a disjunction is flattened into the same clause.
    fn post_disjunction(&mut self, [left, right]: [(Cell, bool); 2], parts: &mut Parts) -> Pruned {
        /// Each run of a clause may look at all of it. The limit also ends the walk in a cyclic formula.
        const LONGEST: usize = 256;
        let (mut sides, mut disjuncts) = (vec![right, left], Vec::new());
        while let Some((side, wanted)) = sides.pop() {
            let heap = &self.m.heap;
            let name = heap.functor(side).map_or("", |it| self.m.text(it.name));
            let rows = connective(name).map(|table| if wanted { table } else { ALL_ROWS & !table });
            let has_room = sides.len() + disjuncts.len() < LONGEST;
            let mut disjunct = match (
                heap.arguments(side),
                Comparison::named(name),
                rows.and_then(as_disjunction),
            ) {
                (&[left, right], _, Some(wanted)) if has_room => {
                    sides.extend([(right, wanted[1]), (left, wanted[0])]);
                    continue;
                }
                (&[left, right], Some(comparison), _) => {
                    self.read_comparison(comparison, [left, right])?
                }
                _ => Linear::is_true(self.truth_of(side, parts)?),
            };
            if !wanted {
                disjunct.negate();
            }
            disjuncts.push(disjunct);
        }
        self.post_clause(disjuncts)
    }

    /// That each tuple is one of the rows, said with connectives. Unlike a table's propagator, this
    /// can be reified and takes integers of any size.
    pub fn table_as_formula(&mut self, tuples: Cell, rows: Cell) -> Pruned<Cell> {
        let [and, or, equal] = ["#/\\", "#\\/", "#="].map(|name| self.m.atoms.intern(name));
        let (tuples, rows) = (self.lists(tuples)?, self.lists(rows)?);
        rows.iter()
            .flatten()
            .try_for_each(|&value| self.integer(value).map(drop))?;
        let mut all = Cell::count(1);
        for tuple in tuples {
            tuple
                .iter()
                .try_for_each(|&term| self.variable(term).map(drop))?;
            let room = self.m.reserve_cells(rows.len() * (6 * tuple.len() + 3));
            self.checked(room)?;
            let (heap, mut any) = (self.heap(), Cell::count(0));
            for row in rows.iter().filter(|row| row.len() == tuple.len()) {
                let matches = tuple
                    .iter()
                    .zip(row)
                    .fold(Cell::count(1), |rest, (&x, &value)| {
                        let one = heap.new_compound(equal, &[x, value]);
                        heap.new_compound(and, &[rest, one])
                    });
                any = heap.new_compound(or, &[any, matches]);
            }
            all = heap.new_compound(and, &[all, any]);
        }
        Ok(all)
    }
}
