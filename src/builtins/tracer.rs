//! Switching the tracer on and off, and the steps that `tracer.pl` builds it from.

use super::indicators::all_indicated;
use crate::atom::{Atom, Functor};
use crate::catalogue::Control;
use crate::code::{Site, SourceId};
use crate::error::Result;
use crate::machine::Access::Pure;
use crate::machine::{Builtin, Det, Machine, Next, Stops, Transfer};
use crate::program::Name;
use crate::syntax::{Position, WriteOptions, Writer};
use crate::term::{Cell, Heap};

// A builtin that changes where the tracer stops must also end the current slice of fuel, which only a
// `Transfer` may do.
pub(super) const TABLE: &[Builtin] = &[
    Builtin::public(
        "trace",
        Pure,
        &Transfer(|m, []| switch(m, Stops::Everywhere)),
    ),
    Builtin::public(
        "notrace",
        Pure,
        &Transfer(|m, []| switch(m, Stops::Nowhere)),
    ),
    Builtin::internal("add_spy_points", Pure, &Transfer(add_spy_points)),
    Builtin::internal("remove_spy_points", Pure, &Transfer(remove_spy_points)),
    Builtin::internal(
        "tracer_is_watching",
        Pure,
        &Det(|m, []| Ok(m.tracer.is_watching())),
    ),
    Builtin::internal("clear_spy_points", Pure, &Transfer(clear_spy_points)),
    Builtin::internal("stop_at_spy_points", Pure, &Transfer(stop_at_spy_points)),
    Builtin::internal("set_leash", Pure, &Det(set_leash)),
    Builtin::internal(
        "tracer_is_retrying",
        Pure,
        &Det(|m, []| Ok(m.tracer.is_retrying)),
    ),
    Builtin::internal("throw_from", Pure, &Transfer(throw_from)),
    Builtin::internal("number_goal", Pure, &Det(number_goal)),
    Builtin::internal("pass_port", Pure, &Transfer(pass_port)),
];

fn switch(m: &mut Machine, stops: Stops) -> Result<Next> {
    m.set_tracing(stops);
    Ok(Next::Return)
}

fn spy_point(m: &Machine, functor: Functor) -> (String, usize) {
    (m.text(functor.name).into(), functor.arity())
}

/// `add_spy_points(+Indicators)`.
fn add_spy_points(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<Next> {
    for functor in all_indicated(m, indicators)? {
        let point = spy_point(m, functor);
        // The memory limit does not otherwise count the names that spy points keep.
        let all = m.tracer.spy_points.iter().chain([&point]);
        m.reserve(
            all.map(|point| point.0.len() + 2 * size_of_val(point))
                .sum(),
        )?;
        m.poll()?;
        m.tracer.spy_points.insert(point);
    }
    stop_at_spy_points(m, [])
}

fn stop_at_spy_points(m: &mut Machine, []: [Cell; 0]) -> Result<Next> {
    if m.tracer.stops() == Stops::Nowhere && !m.tracer.spy_points.is_empty() {
        m.set_tracing(Stops::AtSpyPoints);
    }
    Ok(Next::Return)
}

fn clear_spy_points(m: &mut Machine, []: [Cell; 0]) -> Result<Next> {
    m.tracer.spy_points.clear();
    remove_spy_points(m, [Cell::NIL])
}

/// `set_leash(+Ports)`.
fn set_leash(m: &mut Machine, [ports]: [Cell; 1]) -> Result<bool> {
    let leashed = Vec::from_iter(
        m.expect_list(ports)?
            .into_iter()
            .filter_map(|it| m.heap.atom(it)),
    );
    let is_leashed = |port: &str| {
        leashed
            .iter()
            .any(|&it| m.text(it).eq_ignore_ascii_case(port))
    };
    let ports = ["Call", "Exit", "Redo", "Fail", "Exception"].into_iter();
    m.tracer.unleashed = ports.filter(|port| !is_leashed(port)).collect();
    Ok(true)
}

/// `remove_spy_points(+Indicators)`.
fn remove_spy_points(m: &mut Machine, [indicators]: [Cell; 1]) -> Result<Next> {
    for functor in all_indicated(m, indicators)? {
        let point = spy_point(m, functor);
        m.tracer.spy_points.remove(&point);
    }
    if m.tracer.spy_points.is_empty() && m.tracer.stops() == Stops::AtSpyPoints {
        m.set_tracing(Stops::Nowhere);
    }
    Ok(Next::Return)
}

/// `number_goal(-Number, -Depth)`: for the goal that is about to be called.
fn number_goal(m: &mut Machine, [number, depth]: [Cell; 2]) -> Result<bool> {
    m.tracer.goals += 1;
    Ok(m.unify_count(number, m.tracer.goals)? && m.unify_count(depth, m.tracer.depth + 1)?)
}

/// `pass_port(+Port, +Number, +Depth, +Goal)`: pauses, if the tracer stops here.
fn pass_port(m: &mut Machine, [port, number, depth, goal]: [Cell; 4]) -> Result<Next> {
    let (number, depth) = (m.expect_natural(number)?, m.expect_natural(depth)?);
    let port = m.text(m.expect_atom(port)?).to_owned();
    let enters = matches!(&*port, "Call" | "Redo");
    m.tracer.is_retrying = false;
    m.tracer.depth = depth - usize::from(!enters);
    let is_spied = m
        .tracer
        .spy_points
        .contains(&spy_point(m, m.expect_callable(m.strip_module(goal).term)?));
    let stops_here = match m.tracer.stops() {
        Stops::Nowhere => false,
        Stops::Everywhere => true,
        Stops::AtSpyPoints => is_spied,
        Stops::After(skipped) => skipped == number,
    };
    if stops_here {
        let writer = Writer::new(&m.heap, &m.atoms, &m.dialect);
        let goal = writer.abbreviated(goal, &WriteOptions::quoted());
        let mark = if is_spied { '+' } else { ' ' };
        let line = format!(" {mark}{number:>5}{depth:>5}  {port}: {goal}");
        let waits = is_spied || !m.tracer.unleashed.contains(&&*port);
        m.pause_at_port(&line, enters.then_some(number), waits)?;
        // At its first port, a goal is where a retry would take it.
        m.tracer.is_retrying &= port != "Call";
    }
    Ok(Next::Return)
}

/// `throw_from(+Ball, +Goal, +Clause)`: passes the ball on. The tracer's goals have no frames of their
/// own, so this adds the goal's place to the ball's backtrace.
fn throw_from(m: &mut Machine, [ball, goal, clause]: [Cell; 3]) -> Result<Next> {
    let site = site_of(m, goal, clause);
    Err(m.throw_again(ball, site))
}

/// Where a goal was written, given the instance of a clause that it is part of.
fn site_of(m: &mut Machine, goal: Cell, clause: Cell) -> Option<Site> {
    let (clause, goal) = (m.strip_module(clause), m.strip_module(goal).term);
    let [head, body] = m.heap.unpack(clause.term, Atom::NECK)?;
    let (caller, callee) = (m.heap.functor(head)?, m.heap.functor(goal)?);
    let slot = m.visible_predicate(Name::new(caller, clause.space))?;
    let top = m.heap.top();
    let written = m.program[slot].clauses()?.iter().find(|candidate| {
        let (own_head, own_body) = candidate.load(&mut m.heap);
        let fits = has_shape(&m.heap, own_head, head) && has_shape(&m.heap, own_body, body);
        m.heap.cells.truncate(top);
        fits
    })?;
    let sites = written
        .code
        .iter()
        .flat_map(|code| &code.steps)
        .map(|step| step.site);
    let mut sites =
        Vec::from_iter(sites.filter(|it| it.goal == callee && it.source != SourceId::LIBRARY));
    sites.sort_by_key(|site| site.position);
    sites.dedup();
    let site = sites.get(namesakes_before(m, goal, body)).or(sites.last());
    let position = Position {
        line: written.line,
        column: 1,
    };
    Some(site.copied().unwrap_or(Site {
        goal: callee,
        caller,
        source: written.source,
        position,
    }))
}

/// Whether `term` has the functor of each part of `pattern` that is not a variable.
fn has_shape(heap: &Heap, pattern: Cell, term: Cell) -> bool {
    let mut pending = vec![(pattern, term)];
    while let Some((pattern, term)) = pending.pop() {
        let key = heap.terms().key(pattern);
        if key.is_some() && key != heap.terms().key(term) {
            return false;
        }
        pending.extend(heap.places(pattern).zip(heap.places(term)));
    }
    true
}

/// How many goals of the same predicate come before `goal` in `body`.
fn namesakes_before(m: &Machine, goal: Cell, body: Cell) -> usize {
    let (heap, mut pending, mut count) = (&m.heap, vec![body], 0);
    while let Some(next) = pending.pop().map(|it| m.strip_module(it).term)
        && heap.deref(next) != heap.deref(goal)
    {
        match heap.functor(next).and_then(Control::of) {
            Some(_) => pending.extend(heap.places(next).rev()),
            None => count += usize::from(heap.functor(next) == heap.functor(goal)),
        }
    }
    count
}
