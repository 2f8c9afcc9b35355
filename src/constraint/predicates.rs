//! The builtins that the two libraries are written on. Programs cannot call them.

use super::bound::{Bound, Precision};
use super::domain::Domain;
use super::search::{Branching, Order, Selection, search};
use super::store::{Dialect, Pruned, Solver, Var, require};
use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Builtin, Det, Machine, Transfer};
use crate::term::Cell;

pub const TABLE: &[Builtin] = &[
    Builtin::internal("fd_post", Pure, &Det(post)),
    Builtin::internal(
        "fd_post_gnu",
        Pure,
        &Det(|m, [goal]| post_in(m, Dialect::Gnu, goal)),
    ),
    Builtin::internal(
        "fd_post_clpfd",
        Pure,
        &Det(|m, [goal]| post_in(m, Dialect::Clpfd, goal)),
    ),
    Builtin::internal("fd_confine", Pure, &Det(confine)),
    Builtin::internal("fd_woken", Pure, &Det(woken)),
    Builtin::internal("fd_residue", Pure, &Det(residue)),
    Builtin::internal("fd_constrained", Pure, &Det(constrained)),
    Builtin::internal("fd_measure", Pure, &Det(measure)),
    Builtin::internal("fd_set_measure", Pure, &Det(set_measure)),
    Builtin::internal("fd_new_search", Pure, &Det(new_search)),
    Builtin::internal("fd_search", Pure, &Transfer(search)),
    Builtin::internal("fd_allow_reordering", Pure, &Det(allow_reordering)),
    Builtin::internal("fd_set_cost", Pure, &Det(set_cost)),
    Builtin::internal("fd_demand_better", Pure, &Det(demand_better)),
    Builtin::internal("fd_failures", Pure, &Det(failures)),
    Builtin::internal("fd_adopt_clpfd", Pure, &Det(adopt_clpfd)),
    Builtin::internal("fd_vector_limit", Pure, &Det(vector_limit)),
];

/// `fd_post(+Goal)`, in the dialect that the engine has now.
fn post(m: &mut Machine, [goal]: [Cell; 1]) -> Result<bool> {
    let flags = m.program.constraints;
    let dialect = if flags.is_clpfd {
        Dialect::Clpfd
    } else {
        Dialect::Gnu
    };
    Solver::run(m, dialect, |solver| {
        solver.is_monotonic = flags.is_clpfd && flags.is_monotonic;
        solver.post_goal(goal)
    })
}

fn post_in(m: &mut Machine, dialect: Dialect, goal: Cell) -> Result<bool> {
    Solver::run(m, dialect, |solver| solver.post_goal(goal))
}

/// `fd_adopt_clpfd`: from now on, the predicates that both dialects have are those of clpfd.
fn adopt_clpfd(m: &mut Machine, []: [Cell; 0]) -> Result<bool> {
    if !m.program.constraints.is_clpfd {
        m.check_constraints_unsealed()?;
    }
    m.program.constraints.is_clpfd = true;
    Ok(true)
}

fn word_of(m: &Machine, term: Cell) -> &str {
    m.heap.atom(term).map_or("", |atom| m.text(atom))
}

fn dialect_named(m: &Machine, name: Cell) -> Dialect {
    match word_of(m, name) {
        "gnu" => Dialect::Gnu,
        _ => Dialect::Clpfd,
    }
}

fn unify(solver: &mut Solver, left: Cell, right: Cell) -> Pruned {
    require(solver.heap().unify(left, right))
}

/// `fd_confine(+Dialect, +Terms, +Set)`.
fn confine(m: &mut Machine, [dialect, terms, set]: [Cell; 3]) -> Result<bool> {
    let (terms, set) = (m.expect_list(terms)?, Domain::read(&m.heap, set)?);
    Solver::run(m, dialect_named(m, dialect), |solver| {
        solver.post_domain(&terms, &set)
    })
}

/// `fd_woken(+Attribute, +Value)`: a variable with that attribute has been bound.
fn woken(m: &mut Machine, [attribute, value]: [Cell; 2]) -> Result<bool> {
    const UNIFY: Functor = Functor::new(Atom::EQUAL, 2);
    let outcome = Solver::run(m, Dialect::Clpfd, |solver| {
        match solver.as_record(attribute) {
            Some(x) => solver.unified(x, value),
            None => (solver.resume(attribute))
                .ok_or_else(|| solver.raise(Throw::domain_error("clpfd_attribute", attribute))),
        }
    });
    outcome.map_err(|error| m.blame(error, UNIFY))
}

/// `fd_residue(+Variables, -Goals)`.
fn residue(m: &mut Machine, [variables, goals]: [Cell; 2]) -> Result<bool> {
    let variables = m.expect_list(variables)?;
    Solver::run(m, Dialect::Clpfd, |solver| {
        let found = solver.residual_goals(&variables);
        let list = solver.heap().new_list(found);
        unify(solver, goals, list)
    })
}

/// `fd_constrained(@Term)`.
fn constrained(m: &mut Machine, [term]: [Cell; 1]) -> Result<bool> {
    Solver::run(m, Dialect::Clpfd, |solver| {
        require(term.is_variable() && solver.record_of(term).is_some())
    })
}

/// `fd_measure(+Dialect, +What, +Term, -Value)`. To clpfd, a plain variable can be any integer.
fn measure(m: &mut Machine, [dialect, what, term, value]: [Cell; 4]) -> Result<bool> {
    Solver::run(m, dialect_named(m, dialect), |solver| {
        let x: Var = match term.is_variable().then(|| solver.record_of(term)) {
            Some(Some(x)) => x,
            Some(None) if solver.dialect == Dialect::Clpfd => solver.new_unbounded(),
            _ => solver.constant(term).map(|it| solver.new_constant(it))?,
        };
        let result = match word_of(solver.m, what) {
            "degree" => Cell::count(solver.degree(x)),
            "min" => solver.span(x).low.to_term(solver.heap()),
            "max" => solver.span(x).high.to_term(solver.heap()),
            "size" if solver.is_narrow(x) => Cell::count(solver.size(x) as usize),
            _ => {
                let measured = measure_set(solver.m, what, &solver.domain(x));
                solver.checked(measured)?
            }
        };
        unify(solver, value, result)
    })
}

/// `fd_set_measure(+What, +Set, -Value)`.
fn set_measure(m: &mut Machine, [what, set, value]: [Cell; 3]) -> Result<bool> {
    let result = measure_set(m, what, &Domain::read(&m.heap, set)?)?;
    m.unify(value, result)
}

fn measure_set(m: &mut Machine, what: Cell, set: &Domain) -> Result<Cell> {
    Ok(match word_of(m, what) {
        "size" => set.size().to_term(&mut m.heap),
        "complement" => set.complement().to_term(&mut m.heap),
        "intervals" => {
            let pairs = Vec::from_iter(set.intervals().iter().map(|interval| {
                let ends = [&interval.low, &interval.high].map(|end| end.to_term(&mut m.heap));
                m.heap.new_compound(Atom::MINUS, &ends)
            }));
            m.heap.new_list(pairs)
        }
        "values" => {
            let size = set
                .size()
                .finite()
                .ok_or_else(Throw::instantiation_error)?
                .clone();
            m.reserve_cells(usize::try_from(size * 3).unwrap_or(usize::MAX))?;
            let mut values = Vec::new();
            for interval in set.intervals() {
                let next = |value: &Bound| (*value < interval.high).then(|| value.shifted(1));
                let all = std::iter::successors(Some(interval.low.clone()), next);
                values.extend(all.map(|value| value.to_term(&mut m.heap)));
            }
            m.heap.new_list(values)
        }
        _ => set.to_term(&mut m.heap),
    })
}

/// `fd_new_search(+Dialect, +Terms, +Selection, +Order, +Branching, -Search)`.
fn new_search(
    m: &mut Machine,
    [dialect, terms, selection, order, branching, search]: [Cell; 6],
) -> Result<bool> {
    let selection = match word_of(m, selection) {
        "ff" => Selection::FirstFail,
        "ffc" => Selection::MostConstrained,
        "min" => Selection::Smallest,
        "max" => Selection::Largest,
        "max_regret" => Selection::MaxRegret,
        "random" => Selection::Random,
        _ => Selection::Leftmost,
    };
    let order = match word_of(m, order) {
        "down" => Order::Down,
        "middle" => Order::Middle,
        "limits" => Order::Limits,
        "random" => Order::Random,
        _ => Order::Up,
    };
    let branching = match word_of(m, branching) {
        "enum" => Branching::Enum,
        "bisect" => Branching::Bisect,
        _ => Branching::Step,
    };
    let terms = m.expect_list(terms)?;
    Solver::run(m, dialect_named(m, dialect), |solver| {
        let record = solver.new_search(&terms, (selection, order, branching))?;
        unify(solver, search, record)
    })
}

/// `fd_set_cost(+Search, +Cost)`. Fails if the search cannot bound such a cost.
fn set_cost(m: &mut Machine, [search, cost]: [Cell; 2]) -> Result<bool> {
    Solver::run(m, Dialect::Clpfd, |solver| {
        let cost = solver.variable(cost)?;
        solver.set_cost(search, cost)
    })
}

/// `fd_allow_reordering(+Search)`.
fn allow_reordering(m: &mut Machine, [search]: [Cell; 1]) -> Result<bool> {
    Solver::run(m, Dialect::Gnu, |solver| {
        solver.allow_reordering(search);
        Ok(())
    })
}

/// `fd_demand_better(+Search)`.
fn demand_better(m: &mut Machine, [search]: [Cell; 1]) -> Result<bool> {
    Solver::run(m, Dialect::Clpfd, |solver| {
        solver.demand_better(search);
        Ok(())
    })
}

/// `fd_failures(+Search, -Count)`.
fn failures(m: &mut Machine, [search, count]: [Cell; 2]) -> Result<bool> {
    Solver::run(m, Dialect::Clpfd, |solver| {
        unify(solver, count, solver.failures(search))
    })
}

/// GNU Prolog's `vector_max`, which programs set and read. No domain here is limited by it.
#[derive(Clone, Default)]
struct VectorLimit(Option<usize>);

/// `fd_vector_limit(-Old, +New)`.
fn vector_limit(m: &mut Machine, [old, new]: [Cell; 2]) -> Result<bool> {
    let limit = m.state::<VectorLimit>().0.unwrap_or(127);
    if !m.unify_count(old, limit)? {
        return Ok(false);
    }
    let widest = usize::try_from(Var::NARROW).unwrap_or(usize::MAX);
    m.state::<VectorLimit>().0 = Some(m.expect_natural(new)?.min(widest));
    Ok(true)
}
