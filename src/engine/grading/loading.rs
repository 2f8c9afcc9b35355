//! Loading a directive at a time, each as a query with limits of its own.

use std::path::PathBuf;

use super::step::solve;
use crate::diagnostic::{Diagnostic, Location, Reporter, diagnose, running_directive};
use crate::engine::run::Run;
use crate::engine::{Engine, Error};
use crate::load::{Batch, Faults, Teacher};
use crate::machine::Machine;
use crate::platform::Instant;
use crate::term::Cell;

/// All the directives together may take this many times as long as one may.
const PATIENCE: u32 = 10;

/// Loads each file once, leaving out the `known` faults. Gives the diagnostics, and all the faults.
pub fn load_files(
    engine: &mut Engine,
    files: &[PathBuf],
    teacher: Option<Teacher>,
    known: Faults,
) -> (Vec<Diagnostic>, Faults) {
    let limits = engine.limits;
    let allowance = limits.time.and_then(|time| time.checked_mul(PATIENCE));
    let deadline = allowance.and_then(|time| Instant::now().checked_add(time));
    let mut run = Run::new(engine, Location::default(), limits);
    run.machine().state::<Reporter>().collected = Some(Vec::new());
    Batch::begin(run.machine(), files, teacher, known);
    while Batch::has_more(run.machine()) {
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            let message = "loading has taken too long, so the rest of this file is left out";
            let place = running_directive(run.machine()).unwrap_or_default();
            diagnose(run.machine(), place.error("time_limit", message));
            Batch::close_file(run.machine());
        } else if !load_step(&mut run, teacher.is_some()) {
            Batch::close_file(run.machine());
        }
    }
    let faults = Batch::end(run.machine());
    let diagnostics = run.machine().state::<Reporter>().collected.take();
    drop(run);
    engine.take_output();
    (diagnostics.unwrap_or_default(), faults)
}

/// Loads as far as one directive, and runs it. Says whether the file can be read further.
fn load_step(run: &mut Run, is_teacher: bool) -> bool {
    run.renew();
    let before = collected(run.machine()).len();
    let author = run
        .machine()
        .atom(if is_teacher { "teacher" } else { "student" });
    let solved = solve(run, "load_step", &[author]);
    let is_stopped = matches!(
        solved,
        Err(Error::TimeLimit | Error::InferenceLimit | Error::OutputLimit)
    );
    if let Err(error) = &solved {
        let place = running_directive(run.machine()).unwrap_or_default();
        let diagnosis = run
            .engine
            .diagnosis
            .take()
            .filter(|it| !it.source_name().is_empty());
        let kind = diagnosis
            .as_ref()
            .map_or("resource_error", Diagnostic::kind);
        let plain = place.error(kind, error.to_string());
        diagnose(run.machine(), diagnosis.unwrap_or(plain));
    }
    let m = run.machine();
    let latest = collected(m)[before..].last();
    let limit = latest
        .filter(|it| solved.is_err() || it.kind() == "resource_error")
        .cloned();
    Batch::end_directive(m, limit);
    is_stopped || matches!(solved, Ok(Some(Cell::TRUE)))
}

fn collected(m: &mut Machine) -> &[Diagnostic] {
    m.state::<Reporter>()
        .collected
        .as_deref()
        .unwrap_or_default()
}
