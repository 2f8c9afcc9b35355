//! Switching the tracer on and off, and the steps that `tracer.pl` builds it from.

use super::indicators::all_indicated;
use crate::atom::Functor;
use crate::error::Result;
use crate::machine::Access::Pure;
use crate::machine::{Builtin, Det, Machine, Next, Stops, Transfer};
use crate::syntax::{WriteOptions, Writer};
use crate::term::Cell;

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
    if m.tracer.stops() == Stops::Nowhere {
        m.set_tracing(Stops::AtSpyPoints);
    }
    Ok(Next::Return)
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
        m.pause_at_port(&line, enters.then_some(number))?;
    }
    Ok(Next::Return)
}
