//! The `sudoku` and `crossnum` subcommands.
//!
//! Rust reads, checks and prints. Every digit is found by the bundled Prolog programs.

mod crossnum;
mod lines;
mod report;
mod sudoku;

pub use crossnum::{CrossnumArguments, crossnum};
pub use sudoku::{SudokuArguments, sudoku};

use hornlet::{Engine, Term};

use crate::arguments::EngineOptions;
use report::Problem;

/// The text of `prolog/sudoku.pl`.
pub const SUDOKU_PROGRAM: &str = include_str!("../../../../prolog/sudoku.pl");

/// The text of `prolog/hess.pl`.
pub const HESS_PROGRAM: &str = include_str!("../../../../prolog/hess.pl");

/// Builds an engine and loads a bundled program into it.
fn engine_with(options: &EngineOptions, name: &str, program: &str) -> Result<Engine, Problem> {
    let mut engine = options.builder()?.dialect(hornlet::Dialect::Iso).build()?;
    engine.consult_str(name, program)?;

    Ok(engine)
}

/// How many solutions `goal` has, up to `most`. None of them is kept, or leaves Prolog.
fn count_solutions(engine: &mut Engine, goal: Term, most: usize) -> Result<usize, Problem> {
    const COUNT: &str = "
        Tally = tally(0),
        (   call(Goal), arg(1, Tally, Before), Now is Before + 1, nb_setarg(1, Tally, Now),
            Now =:= Most
        ->  Count = Most
        ;   arg(1, Tally, Count)
        )";
    let query = engine.query(COUNT);
    let answer = query.bind("Goal", goal).bind("Most", most).first()?;
    Ok(answer.map_or(Ok(0), |answer| answer.get("Count"))?)
}
