//! Between Prolog's variables and the solver's: making a record for a variable, what happens when
//! one is unified, and the goals that stand for its constraints in an answer.

use dashu_int::IBig;
use foldhash::HashSet;

use super::bound::{Bound, Precision, Span, new_integer, read_integer};
use super::domain::Domain;
use super::propagate::{ATT, ATTRIBUTE};
use super::store::{
    Dialect, Fail, Kind, Propagator, Pruned, Reaction, Record, Solver, Var, as_var, small,
};
use super::wide::plain_span;
use crate::error::Throw;
use crate::term::{Cell, Tag};

impl Solver<'_> {
    /// The record that an attribute's value is, unless a program has put something else there.
    pub fn as_record(&self, value: Cell) -> Option<Var> {
        let value = self.m.heap.deref(value);
        (self.m.heap.functor(value) == Some(Var::FUNCTOR)).then(|| as_var(value))
    }

    /// The record of an unbound variable, which the caller has dereferenced.
    #[inline]
    pub fn record_of(&self, variable: Cell) -> Option<Var> {
        self.as_record(self.attribute_value(variable)?)
    }

    #[inline]
    fn attribute_value(&self, variable: Cell) -> Option<Cell> {
        let heap = &self.m.heap;
        let mut rest = heap.attributes(variable);
        loop {
            let [name, value, more] = heap.unpack(rest, ATT)?;
            if heap.atom(name) == Some(ATTRIBUTE) {
                return Some(value);
            }
            rest = more;
        }
    }

    /// The record for an integer or a variable. A new variable gets the dialect's usual domain.
    #[inline]
    pub fn variable(&mut self, term: Cell) -> Pruned<Var> {
        self.variable_within(
            term,
            match self.dialect {
                Dialect::Gnu => Span::new(0, Dialect::GNU_MAXIMUM),
                Dialect::Clpfd => Span::new(-Var::OPEN, Var::OPEN),
            },
        )
    }

    /// Likewise, but a new variable gets this range, which is not empty. Each end is narrow or open.
    #[inline]
    pub fn variable_within(&mut self, term: Cell, span: Span<i64>) -> Pruned<Var> {
        let term = self.m.heap.deref(term);
        if !term.is_variable() {
            let value = self.constant(term)?;
            return Ok(self.new_constant(value));
        }
        Ok(self.record_of(term).unwrap_or_else(|| {
            let x = self.new_range(span.low, span.high);
            self.attach(term, x);
            self.agenda.fixed.push_if(span.is_point(), x);
            x
        }))
    }

    /// The record for an integer or a variable, which is narrowed to the span.
    pub fn confine(&mut self, term: Cell, span: Span<Bound>) -> Pruned<Var> {
        let plain = plain_span(&span).filter(|it| !it.is_empty());
        let x = self.variable_within(term, plain.unwrap_or(Span::new(-Var::OPEN, Var::OPEN)))?;
        match plain {
            Some(span) if self.is_narrow(x) => self.clamp(x, span.low, span.high)?,
            _ => self.restrict_to_span(x, span)?,
        }
        Ok(x)
    }

    /// The value of a term that stands where a variable could.
    pub fn constant(&mut self, term: Cell) -> Pruned<IBig> {
        read_integer(&self.m.heap, term).ok_or_else(|| {
            let expected = match self.dialect {
                Dialect::Gnu => "fd_variable",
                Dialect::Clpfd => "integer",
            };
            self.raise(self.m.wrong_type(expected, term))
        })
    }

    /// For a variable that stands in an expression without `#/1` around it.
    pub fn check_unmarked(&mut self) -> Pruned {
        if self.is_monotonic {
            return Err(self.raise(Throw::instantiation_error()));
        }
        Ok(())
    }

    /// Puts the record first among the attributes, so that its hook runs before any other goal.
    fn attach(&mut self, variable: Cell, x: Var) {
        let heap = self.heap();
        let others = heap.attributes(variable);
        let attributes = heap.new_compound(ATT, &[ATTRIBUTE.into(), x.cell(), others]);
        let variable = heap.set_attributes(variable, attributes);
        self.set(x, Var::TERM, variable);
    }

    pub fn dialect_of(&self, x: Var) -> Dialect {
        Dialect::from_cell(self.get(x, Var::DIALECT))
    }

    /// The variable of `x` has been bound to `value`, which is dereferenced.
    pub fn unified(&mut self, x: Var, value: Cell) -> Pruned {
        self.dialect = self.dialect_of(x);
        if let Some(integer) = value.as_small().filter(|_| self.is_narrow(x)) {
            return self.fix(x, integer);
        } else if let Some(integer) = read_integer(&self.m.heap, value) {
            return self.settle(x, &integer);
        }
        match (value.is_variable(), self.dialect) {
            (true, _) => self.alias(x, value),
            (false, Dialect::Gnu) => Err(Fail),
            (false, Dialect::Clpfd) => Err(self.raise(Throw::type_error("integer", value))),
        }
    }

    /// `x = y`, for two different records. In clpfd, the variables are unified.
    pub fn post_equal(&mut self, x: Var, y: Var) -> Pruned {
        let [one, other] = [x, y].map(|it| self.get(it, Var::TERM));
        let is_visible = |term| self.m.heap.is_attributed(term);
        if self.dialect_of(x) == Dialect::Clpfd && is_visible(one) && is_visible(other) {
            self.agenda.handed_over.push((one, other));
            return Ok(());
        }
        self.post_offset(x, y, 0)
    }

    /// Propagators point straight at records, so two of those are not merged. They stay
    /// apart, and one more propagator keeps them equal.
    fn alias(&mut self, x: Var, variable: Cell) -> Pruned {
        let Some(y) = self.record_of(variable) else {
            if let Some(value) = self.exact_value(x) {
                let value = new_integer(self.heap(), &value);
                self.agenda.handed_over.push((variable, value));
            } else {
                self.attach(variable, x);
            }
            return Ok(());
        };
        if x == y {
            return Ok(());
        }
        let shared = self.shared_origins(x, y);
        self.origin = Cell::NIL;
        self.restrict(y, &self.domain(x))?;
        self.post_offset(x, y, 0)?;
        shared
            .into_iter()
            .try_for_each(|origin| self.post_again(origin))
    }

    /// The goals that mention both variables. Posting one again shows the solver that they are the
    /// same, so that `X #\= Y, X = Y` fails at once. As that only prunes, a long list is cut short.
    fn shared_origins(&mut self, x: Var, y: Var) -> Vec<Cell> {
        const MOST: usize = 64;
        let mut constraints = [x, y].map(|x| self.constraints_on(x, MOST));
        let [of_x, of_y] =
            (constraints.each_ref()).map(|all| HashSet::from_iter(all.iter().map(|it| it.0)));
        let mut shared = Vec::new();
        for (origin, propagator) in constraints.iter_mut().flat_map(|all| all.drain(..)) {
            let kind = propagator.map(|it| Kind::from_cell(self.get(it, Propagator::KIND)));
            let gains = !matches!(kind, Some(Kind::Table | Kind::Element | Kind::Cumulative));
            if gains && of_x.contains(&origin) && of_y.contains(&origin) {
                propagator.into_iter().for_each(|it| self.retire(it));
                if !shared.contains(&origin) {
                    shared.push(origin);
                }
            }
        }
        shared
    }

    fn post_again(&mut self, origin: Cell) -> Pruned {
        let [dialect, goal] = self.fields(origin, 1);
        self.dialect = Dialect::from_cell(dialect);
        self.post_goal(goal)
    }

    /// The origins of the constraints that still wait for `x`, with their propagators. About `most`
    /// subscribers of each kind are looked at.
    fn constraints_on(&self, x: Var, most: usize) -> Vec<(Cell, Option<Propagator>)> {
        let (mut found, mut records) = (Vec::new(), vec![x]);
        let mut seen = HashSet::from_iter([x]);
        while let Some(x) = records.pop().filter(|_| seen.len() <= most) {
            for p in self.watchers(x, most) {
                let related = match Kind::from_cell(self.get(p, Propagator::KIND)) {
                    _ if self.get(p, Propagator::ORIGIN) != Cell::NIL => {
                        found.push((self.get(p, Propagator::ORIGIN), Some(p)));
                        continue;
                    }
                    Kind::Literals => {
                        let truths = self.literal_truths(p).filter(|&it| !self.is_fixed(it));
                        let reactions = truths.flat_map(|truth| self.reactions(truth, most));
                        let own = reactions
                            .filter(|it| it[0] == Reaction::Literal.to_cell() && it[1] == x.cell());
                        found.extend(own.flat_map(|it| self.origins(it[4])));
                        continue;
                    }
                    _ => self.fields::<2>(p, Propagator::OWN).map(as_var),
                };
                records.extend(related.into_iter().filter(|&it| seen.insert(it)));
            }
            found.extend(self.reactions(x, most).flat_map(|it| self.origins(it[4])));
        }
        found
    }

    /// The origins in a reaction's list.
    fn origins(&self, list: Cell) -> impl Iterator<Item = (Cell, Option<Propagator>)> {
        let all = self.m.heap.list_elements(list).0.into_iter();
        all.filter(|it| it.tag() == Tag::Structure)
            .map(|origin| (origin, None))
    }

    /// Goals that give the variables their domains, and then their constraints, each once.
    pub fn residual_goals(&mut self, variables: &[Cell]) -> Vec<Cell> {
        let (mut goals, mut origins) = (Vec::new(), Vec::new());
        for &variable in variables {
            if let Some(x) = self.record_of(variable) {
                let own = self.constraints_on(x, usize::MAX);
                goals.extend(self.domain_goals(variable, x, own.is_empty()));
                origins.extend(own.into_iter().map(|(origin, _)| origin));
            }
        }
        // The heap keeps the order in which they were posted.
        origins.sort_unstable_by_key(|origin| origin.position());
        let mut shown = HashSet::default();
        let posted = origins.into_iter().map(|origin| self.get(origin, 2));
        goals.extend(posted.filter(|&goal| shown.insert(goal)));
        goals
    }

    fn domain_goals(&mut self, variable: Cell, x: Var, is_alone: bool) -> Vec<Cell> {
        /// The most values that are listed one by one.
        const LISTED: u64 = 32;
        let (domain, span) = (self.domain(x), self.span(x));
        if self.dialect_of(x) == Dialect::Clpfd {
            let set = domain.to_term(self.heap());
            let is_needed = is_alone || domain != Domain::all();
            return Vec::from_iter(is_needed.then(|| self.goal("in", &[variable, set])));
        }
        if domain.intervals().len() > 1 && self.is_narrow(x) && self.size(x) <= LISTED {
            let values = Vec::from_iter(self.values(x).map(small));
            let values = self.heap().new_list(values);
            return vec![self.goal("fd_domain", &[variable, values])];
        }
        let [low, high] = [&span.low, &span.high].map(|end| end.to_term(&mut self.m.heap));
        let mut goals = vec![match span.high {
            Bound::Sup => self.goal("#>=", &[variable, low]),
            _ => self.goal("fd_domain", &[variable, low, high]),
        }];
        for [below, above] in domain.intervals().array_windows() {
            let ends = [below.high.shifted(1), above.low.shifted(-1)];
            let [first, last] = ends.each_ref().map(|end| end.to_term(&mut self.m.heap));
            goals.push(if ends[0] == ends[1] {
                self.goal("#\\=", &[variable, first])
            } else {
                let sides = [
                    self.goal("#<", &[variable, first]),
                    self.goal("#>", &[variable, last]),
                ];
                self.goal("#\\/", &sides)
            });
        }
        goals
    }

    fn goal(&mut self, name: &str, arguments: &[Cell]) -> Cell {
        let name = self.m.atoms.intern(name);
        self.heap().new_compound(name, arguments)
    }
}
