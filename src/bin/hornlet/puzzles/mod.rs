//! The `sudoku` and `crossnum` subcommands.
//!
//! Rust reads, checks and prints. Every digit is found by the bundled Prolog programs.

mod crossnum;
mod lines;
mod ordered;
mod report;
mod sudoku;

pub use crossnum::{CrossnumArguments, crossnum};
pub use sudoku::{SudokuArguments, sudoku};

use hornlet::{Builder, Engine};
use report::Problem;

/// The text of `prolog/sudoku.pl`.
pub const SUDOKU_PROGRAM: &str = include_str!("../../../../prolog/sudoku.pl");

/// The text of `prolog/hess.pl`.
pub const HESS_PROGRAM: &str = include_str!("../../../../prolog/hess.pl");

/// Builds an engine and loads a bundled program into it.
fn engine_with(builder: Builder, name: &str, program: &str) -> Result<Engine, Problem> {
    let mut engine = builder.build()?;
    engine.consult_str(name, program)?;
    Ok(engine)
}
