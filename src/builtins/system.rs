//! The world around a program: halting, clocks, and sources of new values.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::arith::sources::{seed, set_seed};
use crate::error::{Result, Stop, Throw};
use crate::machine::Access::{Outside, Pure};
use crate::machine::{ABORTED, Builtin, Det, Machine, Next, Transfer};
use crate::platform::{self, Instant, calendar_time, processor_time};
use crate::term::{Cell, Number};

/// The global variable that holds the goals of `at_halt/1`, for as long as there are any.
pub const HALT_GOALS: &str = "$halt_goals";

pub(super) const TABLE: &[Builtin] = &[
    Builtin::public("halt", Outside, &Transfer(|m, []| halt_with(m, 0))).is("iso"),
    Builtin::public("halt", Outside, &Transfer(halt)).is("iso"),
    Builtin::public(
        "abort",
        Outside,
        &Det(|_, []| Err(Throw::ball(ABORTED.into()))),
    ),
    Builtin::public("sleep", Outside, &Det(sleep)),
    Builtin::public("get_time", Pure, &Det(get_time)),
    Builtin::public("garbage_collect", Pure, &Det(garbage_collect)),
    Builtin::public("statistics", Pure, &Transfer(statistics)),
    // The generator belongs to the thread, which other engines may share.
    Builtin::public("set_random", Outside, &Det(set_random)),
    Builtin::internal("next_serial_number", Pure, &Det(next_serial_number)),
    Builtin::internal("reset_serial_numbers", Pure, &Det(reset_serial_numbers)),
    Builtin::internal("random_state", Outside, &Det(random_state)),
    Builtin::internal("is_swi_dialect", Pure, &Det(|m, []| Ok(m.is_swi()))),
];

/// `halt(+Status)`. ISO 8.17.4.
fn halt(m: &mut Machine, [status]: [Cell; 1]) -> Result<Next> {
    let status = m
        .expect_integer(status)?
        .clamp(i32::MIN.into(), i32::MAX.into());
    halt_with(m, status as i32)
}

fn halt_with(m: &mut Machine, status: i32) -> Result<Next> {
    if m.atoms
        .find(HALT_GOALS)
        .and_then(|name| m.global(name))
        .is_none()
    {
        return Err(Stop::Halt(status).into());
    }
    let variable = m.heap.new_variable();
    m.unify_number(variable, &Number::Integer(status.into()))?;
    Ok(m.hand_over("halt_after_goals", &[variable]))
}

/// `sleep(+Seconds)`: wakes often, to notice an interrupt or the time limit.
fn sleep(m: &mut Machine, [seconds]: [Cell; 1]) -> Result<bool> {
    const NAP: Duration = Duration::from_millis(10);
    let seconds = match m.expect_number(seconds)? {
        Number::Float(seconds) => seconds,
        _ => m.expect_integer(seconds)? as f64,
    };
    let wanted = Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
    let start = Instant::now();
    while let Some(left) = wanted.checked_sub(start.elapsed()) {
        platform::sleep(left.min(NAP));
        m.poll()?;
    }
    Ok(true)
}

/// `get_time(-Seconds)`.
fn get_time(m: &mut Machine, [seconds]: [Cell; 1]) -> Result<bool> {
    m.unify_number(seconds, &Number::Float(calendar_time().as_secs_f64()))
}

fn garbage_collect(m: &mut Machine, []: [Cell; 0]) -> Result<bool> {
    m.collect_soon();
    Ok(true)
}

/// What `statistics/2` last said about each clock.
#[derive(Clone)]
struct Clocks {
    start: Instant,
    processor: Duration,
    wall: Duration,
}

impl Default for Clocks {
    fn default() -> Self {
        Self {
            start: Instant::now(),
            processor: Duration::ZERO,
            wall: Duration::ZERO,
        }
    }
}

/// `statistics(?Key, -Value)`.
fn statistics(m: &mut Machine, [key, value]: [Cell; 2]) -> Result<Next> {
    if key.is_variable() {
        return Ok(m.hand_over("any_statistic", &[key, value]));
    }
    one_statistic(m, key, value).map(Next::from)
}

fn one_statistic(m: &mut Machine, key: Cell, value: Cell) -> Result<bool> {
    let lap = |last: &mut Duration, now: Duration| {
        let [before, now] =
            [std::mem::replace(last, now), now].map(|time| time.as_millis() as usize);
        [now, now.saturating_sub(before)]
    };
    let space = |cells: usize| [cells * size_of::<Cell>(), m.memory_left()];
    let pair = match m.text(m.expect_atom(key)?) {
        "cputime" | "process_cputime" => {
            return m.unify_number(value, &Number::Float(processor_time().as_secs_f64()));
        }
        "inferences" => {
            return m.unify_number(value, &Number::Integer(m.meter.inferences() as i64));
        }
        "atoms" => return m.unify_count(value, m.atoms.count()),
        "stack" | "heapused" => return m.unify_count(value, m.memory_used()),
        "stack_limit" => return m.unify_count(value, m.memory_used() + m.memory_left()),
        "global" | "globalused" => return m.unify_count(value, space(m.heap.top())[0]),
        "local" | "localused" => return m.unify_count(value, space(m.stack.top())[0]),
        "trail" | "trailused" => return m.unify_count(value, space(m.heap.trail.len())[0]),
        // The processor's clock does not tell the system's share apart.
        "system_time" => [0, 0],
        "runtime" | "cpu_time" | "user_time" => {
            lap(&mut m.state::<Clocks>().processor, processor_time())
        }
        "walltime" | "real_time" => {
            let clocks = m.state::<Clocks>();
            lap(&mut clocks.wall, clocks.start.elapsed())
        }
        "memory" | "core" => [m.memory_used(), m.memory_left()],
        "global_stack" => space(m.heap.top()),
        "local_stack" => space(m.stack.top()),
        "trail_stack" => space(m.heap.trail.len()),
        _ => return Err(Throw::domain_error("statistics_key", key)),
    };
    m.unify_list(value, pair.map(Cell::count).into())
}

/// `set_random(+Option)`.
fn set_random(m: &mut Machine, [option]: [Cell; 1]) -> Result<bool> {
    m.expect_callable(option)?;
    let [seed] = (m.heap.unpack(option, m.atoms.intern("seed")))
        .ok_or_else(|| Throw::domain_error("random_option", option))?;
    set_seed(match m.heap.atom(seed) {
        Some(word) if m.text(word) == "random" => platform::entropy(),
        _ => m.expect_integer(seed)? as u64,
    });
    Ok(true)
}

/// `random_state(-Seed)`: a seed with which `set_random/1` goes on from here.
fn random_state(m: &mut Machine, [state]: [Cell; 1]) -> Result<bool> {
    m.unify_number(state, &Number::Integer(seed() as i64))
}

/// The last number that `gensym/2` gave each base.
#[derive(Clone, Default)]
struct SerialNumbers {
    last: BTreeMap<String, usize>,
    bytes: usize,
}

/// `next_serial_number(+Base, -Number)`.
fn next_serial_number(m: &mut Machine, [base, number]: [Cell; 2]) -> Result<bool> {
    let base = m.expect_text(base)?;
    let numbers = m.state::<SerialNumbers>();
    if !numbers.last.contains_key(&base) {
        let bytes = numbers.bytes + base.len() + 2 * size_of::<(String, usize)>();
        m.reserve(bytes)?;
        m.state::<SerialNumbers>().bytes = bytes;
    }
    let last = m.state::<SerialNumbers>().last.entry(base).or_default();
    *last += 1;
    let next = *last;
    m.unify_count(number, next)
}

/// `reset_serial_numbers(+Bases)`: a list of one base, or `all`. The library's own bases start with
/// a dollar sign, and are not among `all`.
fn reset_serial_numbers(m: &mut Machine, [bases]: [Cell; 1]) -> Result<bool> {
    let only = m.heap.split_list(bases);
    let only = only.map(|(base, _)| m.expect_text(base)).transpose()?;
    for (base, last) in &mut m.state::<SerialNumbers>().last {
        if only
            .as_ref()
            .map_or(!base.starts_with('$'), |it| it == base)
        {
            *last = 0;
        }
    }
    Ok(true)
}
