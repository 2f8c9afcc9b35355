//! The steps of `call_with_time_limit/2` and `call_with_inference_limit/3`.

use super::options;
use crate::error::{Result, Throw};
use crate::machine::{Access::Pure, Budget, Builtin, Det, Machine};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("current_budget", Pure, &Det(current_budget)),
    Builtin::internal("tighten_budget", Pure, &Det(tighten_budget)),
    Builtin::internal("restore_budget", Pure, &Det(restore_budget)),
];

fn expect_budget(m: &Machine, kind: Cell) -> Result<Budget> {
    let kinds = [("time", Budget::Time), ("inferences", Budget::Inferences)];
    options::meaning(&kinds, m.text(m.expect_atom(kind)?))
        .ok_or_else(|| Throw::domain_error("budget", kind))
}

/// `current_budget(+Kind, -Moment)`: `[]` if it is not set.
fn current_budget(m: &mut Machine, [kind, moment]: [Cell; 2]) -> Result<bool> {
    let current = match m.meter.budget_end(expect_budget(m, kind)?) {
        Some(moment) => m.heap.new_integer(moment as i64),
        None => Cell::NIL,
    };
    m.unify(moment, current)
}

/// `tighten_budget(+Kind, +Delay)`: has it run out after `Delay`, unless it does so sooner.
fn tighten_budget(m: &mut Machine, [kind, delay]: [Cell; 2]) -> Result<bool> {
    let (budget, delay) = (expect_budget(m, kind)?, m.expect_integer(delay)? as u64);
    let current = m.meter.budget_end(budget).unwrap_or(i64::MAX as u64);
    let moment = m.meter.now(budget).saturating_add(delay).min(current);
    m.meter.set_budget_end(budget, Some(moment));
    Ok(true)
}

/// `restore_budget(+Kind, +Moment)`, with what `current_budget/2` gave.
fn restore_budget(m: &mut Machine, [kind, moment]: [Cell; 2]) -> Result<bool> {
    let moment = m.expect_integer(moment).ok().map(|moment| moment as u64);
    m.meter.set_budget_end(expect_budget(m, kind)?, moment);
    Ok(true)
}
