//! Labeling: a depth-first search for values.
//!
//! Most choices fail soon, so the search first keeps its alternatives to itself, each with the tops
//! of the heap and the trail to go back to. It stops at a solution, when a goal of the program has
//! been woken, or when it has run for long. Its alternatives then become the machine's own choice
//! points, and so cuts, exceptions, limits and the collector work as for any other predicate.

use dashu_int::IBig;

use super::bound::{Bound, Precision, Span};
use super::propagate::SLICE;
use super::store::{
    Dialect, Fail, Pruned, Record, Solver, Var, as_integer, as_var, as_word, require, small,
    stored_enum, word,
};
use crate::arith::sources::random_word;
use crate::atom::Functor;
use crate::error::{Result, Throw};
use crate::machine::{Machine, Next};
use crate::term::{Cell, TrailMark};

stored_enum! {
    /// Which variable comes next. Of two that are equally good it is the earlier.
    Selection {
        Leftmost,
        FirstFail,
        /// The fewest values, and then the most constraints.
        MostConstrained,
        Smallest,
        Largest,
        /// The widest gap between the least two values.
        MaxRegret,
        Random,
    }
}

stored_enum! {
    /// Which of its values comes next.
    Order {
        Up,
        Down,
        Middle,
        /// The least and the greatest in turn.
        Limits,
        Random,
    }
}

stored_enum! {
    Branching {
        /// After a value has failed, a variable is selected again.
        Step,
        /// The search stays with a variable until it has tried every value.
        Enum,
        /// The lower half and the upper half.
        Bisect,
    }
}

/// The fields of a search's record. `MOST_COST` and `FAILURES` are not trailed, so they outlast
/// backtracking.
const SELECTION: usize = 1;
/// `[]`, or a narrow variable that each solution must make less than the one before did.
const COST: usize = 4;
/// `[]`, unless selection reorders the variables as GNU Prolog's does. The reordering is not
/// trailed.
const REORDERS: usize = 5;
const MOST_COST: usize = 6;
const FAILURES: usize = 7;
const VARIABLES: usize = 8;

/// When the choice of variable depends on the domains, stronger pruning changes the order of the
/// solutions from that of GNU Prolog and SWI-Prolog. So it is turned on only once a search has
/// failed this often.
const STRUGGLE: usize = 200;

stored_enum! {
    /// What a [`Task`] is to do.
    Mode {
        Select,
        /// Branch on the variable again. The datum is the value that was tried last, or `[]`.
        Branch,
        /// Try each value whose bit is in the datum.
        Remaining,
        Exclude,
        Above,
        NotAbove,
    }
}

/// One step of a search. As arguments of a predicate, it can wait in a choice point.
#[derive(Clone, Copy)]
struct Task {
    mode: Mode,
    /// The field of the first variable that may still be open.
    first: usize,
    variable: Cell,
    datum: Cell,
}

struct Alternative {
    task: Task,
    heap: Cell,
    trail: TrailMark,
}

struct Search<'m> {
    solver: Solver<'m>,
    record: Cell,
    selection: Selection,
    order: Order,
    branching: Branching,
    cost: Option<Var>,
    /// Oldest first.
    alternatives: Vec<Alternative>,
    /// The heap's boundary before there were any.
    floor: Cell,
}

impl Solver<'_> {
    /// The record of a search for values of the terms, whose domains must be finite.
    pub fn new_search(
        &mut self,
        terms: &[Cell],
        (selection, order, branching): (Selection, Order, Branching),
    ) -> Pruned<Cell> {
        let strategy = [selection.to_cell(), order.to_cell(), branching.to_cell()];
        let mut fields = Vec::from_iter(strategy.into_iter().chain([
            Cell::NIL,
            Cell::NIL,
            small(Var::OPEN),
            word(0),
        ]));
        for &term in terms {
            if !term.is_variable() {
                self.constant(term)?;
                continue;
            }
            let x = self
                .record_of(term)
                .ok_or_else(|| self.raise(Throw::instantiation_error()))?;
            if self.dialect == Dialect::Gnu && self.span(x).high == Bound::Sup {
                self.restrict_to_span(x, Span::new(Bound::Inf, Dialect::GNU_MAXIMUM.into()))?;
            }
            if !self.is_narrow(x) && self.domain(x).size() == Bound::Sup {
                return Err(self.raise(Throw::instantiation_error()));
            }
            fields.push(x.cell());
        }
        Ok(self.new_record(&fields))
    }

    /// Makes the search one by branch and bound, if the cost is narrow.
    pub fn set_cost(&mut self, search: Cell, cost: Var) -> Pruned {
        require(self.is_narrow(cost))?;
        self.set(search, COST, cost.cell());
        Ok(())
    }

    /// Has each variable that is better than those before it change places with the first open one.
    pub fn allow_reordering(&mut self, search: Cell) {
        self.set(search, REORDERS, word(1));
    }

    /// After a solution, has the rest of the search look only for cheaper ones.
    pub fn demand_better(&mut self, search: Cell) {
        let cost = self.bounds(as_var(self.get(search, COST))).low;
        self.overwrite(search, MOST_COST, small(cost - 1));
    }

    pub fn failures(&self, search: Cell) -> Cell {
        self.get(search, FAILURES)
    }
}

/// Goes on with a search, from the task that the other arguments are.
pub fn search(m: &mut Machine, [record, mode, first, variable, datum]: [Cell; 5]) -> Result<Next> {
    const RESUME: Functor = Functor::known("fd_resume", 5);
    const RETRY: Functor = Functor::known("fd_retry", 5);
    let floor = m.heap.boundary;
    let solver = Solver::new(m, Dialect::Clpfd);
    let [selection, order, branching, cost] = solver.fields(record, SELECTION);
    let mut search = Search {
        solver,
        record,
        selection: Selection::from_cell(selection),
        order: Order::from_cell(order),
        branching: Branching::from_cell(branching),
        cost: (cost != Cell::NIL).then(|| as_var(cost)),
        alternatives: Vec::new(),
        floor,
    };
    let outcome = search.run(Task {
        mode: Mode::from_cell(mode),
        first: first.position().max(VARIABLES),
        variable,
        datum,
    });
    let (alternatives, outcome) = (search.alternatives, search.solver.finish(outcome));
    let arguments = |task: Task| {
        [
            record,
            task.mode.to_cell(),
            Cell::count(task.first),
            task.variable,
            task.datum,
        ]
    };
    for Alternative { task, heap, trail } in alternatives {
        m.push_retry(RETRY, &arguments(task), (heap, trail))?;
    }
    Ok(match outcome? {
        None => Next::Backtrack,
        Some(None) => Next::Return,
        Some(Some(task)) => {
            m.arguments[..5].copy_from_slice(&arguments(task));
            m.library_call(RESUME)
        }
    })
}

impl Search<'_> {
    /// Gives the task to go on with, or none at a solution.
    fn run(&mut self, mut task: Task) -> Pruned<Option<Task>> {
        self.note_failures(0);
        loop {
            self.solver.work += 1;
            let stepped = match self.step(task) {
                Ok(None) => return Ok(None),
                Ok(Some(next)) => self.solver.propagate().map(|()| next),
                Err(fail) => Err(fail),
            };
            task = match stepped {
                Ok(next) if !self.solver.agenda.handed_over.is_empty() => return Ok(Some(next)),
                Ok(next) => next,
                Err(fail) if self.solver.error.is_some() => return Err(fail),
                Err(Fail) => self.backtrack()?,
            };
            if self.solver.work > SLICE {
                return Ok(Some(task));
            }
        }
    }

    #[inline]
    fn note_failures(&mut self, more: usize) {
        let failures = self.solver.failures(self.record).position() + more;
        self.solver
            .overwrite(self.record, FAILURES, Cell::count(failures));
        self.solver.is_eager = self.is_static() || failures > STRUGGLE;
    }

    /// Whether the solutions come in the same order however much is pruned.
    #[inline]
    fn is_static(&self) -> bool {
        self.selection == Selection::Leftmost && matches!(self.order, Order::Up | Order::Down)
    }

    #[inline]
    fn backtrack(&mut self) -> Pruned<Task> {
        self.solver.abandon();
        self.note_failures(1);
        let alternative = self.alternatives.pop().ok_or(Fail)?;
        let heap = self.solver.heap();
        heap.undo_to(alternative.trail);
        heap.cells.truncate(alternative.heap.position());
        heap.boundary = self.alternatives.last().map_or(self.floor, |it| it.heap);
        Ok(alternative.task)
    }

    #[inline]
    fn remember(&mut self, task: Task) {
        let heap = self.solver.heap();
        heap.boundary = Cell::reference(heap.top());
        let (heap, trail) = (heap.boundary, heap.trail_top());
        self.alternatives.push(Alternative { task, heap, trail });
    }

    /// Prunes as the task says, and gives the one to do after propagating. There is none if every
    /// variable has its value.
    #[inline]
    fn step(&mut self, mut task: Task) -> Pruned<Option<Task>> {
        let x = as_var(task.variable);
        match task.mode {
            Mode::Branch if self.is_open(x) => return self.branch(task).map(Some),
            Mode::Select | Mode::Branch => {
                let Some(x) = self.select(&mut task.first) else {
                    return Ok(None);
                };
                (task.variable, task.datum) = (x.cell(), Cell::NIL);
                return self.branch(task).map(Some);
            }
            Mode::Remaining => return self.try_remaining(task).map(Some),
            Mode::Exclude => match task.datum.as_small() {
                Some(value) if self.solver.is_narrow(x) => self.solver.remove(x, value)?,
                _ => {
                    let value = self.solver.integer(task.datum)?;
                    self.solver.exclude(x, &value)?;
                }
            },
            Mode::Above | Mode::NotAbove => self.keep_half(task)?,
        }
        if let Some(cost) = self.cost {
            let most = as_integer(self.solver.get(self.record, MOST_COST));
            self.solver.at_most(cost, most)?;
        }
        task.mode = if self.branching == Branching::Enum {
            Mode::Branch
        } else {
            Mode::Select
        };
        Ok(Some(task))
    }

    #[inline(always)]
    fn is_open(&self, x: Var) -> bool {
        match self.solver.bits(x).0 {
            0 => self.solver.exact_value(x).is_none(),
            bits => bits & (bits - 1) != 0,
        }
    }

    /// Also moves `first` past the variables that are fixed.
    #[inline]
    fn select(&mut self, first: &mut usize) -> Option<Var> {
        let all = self.solver.cells_from(self.record, *first);
        let mut open = all.iter().map(|&x| as_var(x)).filter(|&x| self.is_open(x));
        let fixed = all.iter().position(|&x| self.is_open(as_var(x)))?;
        *first += fixed;
        let leftmost = as_var(all[fixed]);
        let is_gnu = || self.solver.dialect_of(leftmost) == Dialect::Gnu;
        let size = |it: &Solver, x| it.size(x).min(1 << 62) as i64;
        Some(match self.selection {
            Selection::Leftmost => leftmost,
            Selection::FirstFail => self.least_by(*first, size, false),
            Selection::MostConstrained => self.least_by(*first, size, true),
            Selection::Smallest => self.least_by(*first, |it, x| it.bounds(x).low, is_gnu()),
            Selection::Largest => self.least_by(*first, |it, x| -it.bounds(x).high, is_gnu()),
            Selection::MaxRegret => {
                let regret = |it: &Solver, x| {
                    let low = it.bounds(x).low;
                    it.value_after(x, low).map_or(0, |next| low - next)
                };
                self.least_by(*first, regret, true)
            }
            Selection::Random => open.nth(random_word() as usize % open.clone().count())?,
        })
    }

    /// The open variable with the least key. The one in the field `first` is open.
    #[inline]
    fn least_by(
        &mut self,
        first: usize,
        key: impl Fn(&Solver, Var) -> i64,
        prefers_constrained: bool,
    ) -> Var {
        let reorders = self.solver.get(self.record, REORDERS) != Cell::NIL;
        let mut best = as_var(self.solver.get(self.record, first));
        let mut least = key(&self.solver, best);
        for field in first + 1..self.solver.length(self.record) + 1 {
            if least == 2 && self.selection == Selection::FirstFail {
                break;
            }
            let x = as_var(self.solver.get(self.record, field));
            if !self.is_open(x) {
                continue;
            }
            let (own, solver) = (key(&self.solver, x), &mut self.solver);
            if own < least
                || (own == least && prefers_constrained && solver.degree(x) > solver.degree(best))
            {
                (best, least) = (x, own);
                if reorders {
                    solver.swap(self.record, first, field);
                }
            }
        }
        best
    }

    /// Makes a choice about the task's variable, and remembers the alternative.
    #[inline]
    fn branch(&mut self, task: Task) -> Pruned<Task> {
        let x = as_var(task.variable);
        let bits = self.solver.bits(x).0;
        let stays = self.branching == Branching::Enum || self.selection == Selection::Leftmost;
        let is_ordered = matches!(self.order, Order::Up | Order::Down);
        if self.branching == Branching::Bisect {
            return self.bisect(task);
        } else if bits != 0 && stays && is_ordered && self.cost.is_none() {
            let datum = word(bits);
            return self.try_remaining(Task { datum, ..task });
        }
        let bounds = self.solver.bounds(x);
        let (mode, next) = (
            Mode::Exclude,
            Task {
                mode: Mode::Select,
                ..task
            },
        );
        if is_ordered && self.solver.is_narrow(x) {
            let value = if self.order == Order::Up {
                bounds.low
            } else {
                bounds.high
            };
            let datum = small(value);
            self.remember(Task {
                mode,
                datum,
                ..task
            });
            return self.solver.fix(x, value).map(|()| next);
        }
        let datum = self.pick(x, task.datum).to_term(self.solver.heap());
        self.remember(Task {
            mode,
            datum,
            ..task
        });
        let value = self.solver.integer(datum)?;
        self.solver.settle(x, &value).map(|()| next)
    }

    #[inline]
    fn try_remaining(&mut self, task: Task) -> Pruned<Task> {
        let (x, remaining) = (as_var(task.variable), as_word(task.datum));
        let bit = match self.order {
            Order::Up => remaining & remaining.wrapping_neg(),
            _ => 1 << remaining.ilog2(),
        };
        if remaining != bit {
            let (mode, datum) = (Mode::Remaining, word(remaining ^ bit));
            self.remember(Task {
                mode,
                datum,
                ..task
            });
        }
        self.solver.shrink_word(x, self.solver.bits(x).0, bit)?;
        Ok(Task {
            mode: Mode::Select,
            ..task
        })
    }

    fn pick(&self, x: Var, last: Cell) -> Bound {
        let span = self.solver.span(x);
        match self.order {
            Order::Up => span.low,
            Order::Down => span.high,
            Order::Limits => match Bound::read(&self.solver.m.heap, last) {
                Some(last) if last < span.low => span.high,
                _ => span.low,
            },
            Order::Middle | Order::Random => {
                let domain = self.solver.domain(x);
                let size = domain.size();
                domain.nth(match size.finite() {
                    Some(size) if self.order == Order::Random => {
                        Bound::At(IBig::from(random_word()) % size)
                    }
                    _ => size.floor_by(&2.into()).shifted(-1),
                })
            }
        }
    }

    fn bisect(&mut self, task: Task) -> Pruned<Task> {
        let Span { low, high } = self.solver.span(as_var(task.variable));
        let datum = low
            .plus(&high)
            .floor_by(&2.into())
            .to_term(self.solver.heap());
        let [now, later] = match self.order {
            Order::Down => [Mode::Above, Mode::NotAbove],
            _ => [Mode::NotAbove, Mode::Above],
        };
        self.remember(Task {
            mode: later,
            datum,
            ..task
        });
        self.keep_half(Task {
            mode: now,
            datum,
            ..task
        })?;
        Ok(Task {
            mode: Mode::Select,
            ..task
        })
    }

    fn keep_half(&mut self, task: Task) -> Pruned {
        let middle = Bound::At(self.solver.integer(task.datum)?);
        self.solver.restrict_to_span(
            as_var(task.variable),
            match task.mode {
                Mode::Above => Span::new(middle.shifted(1), Bound::Sup),
                _ => Span::new(Bound::Inf, middle),
            },
        )
    }
}
