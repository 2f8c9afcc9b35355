//! `hornlet sudoku`: solves the grids in some files, with `prolog/sudoku.pl`.
//!
//! The files stream through `reader`, which cuts them into pieces, and `solver`, which makes each
//! piece's output. Output and messages come in the order of the input, however many threads work.

mod alphabet;
mod format;
mod grid;
mod pretty;
mod progress;
mod reader;
mod solver;
mod variant;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{iter, thread};

use super::lines::{Lines, STANDARD_INPUT, display_name};
use super::report::{OutputClosed, Problem, print};
use super::{SUDOKU_PROGRAM, engine_with};
use crate::arguments::EngineOptions;
use crate::ordered::{self, Emit};
use crate::status::SUCCESS;
use crate::{json, keyboard, screen};
use progress::Progress;
use reader::{Piece, Reader};
use solver::{ADAPTER, Format, Outcome, Solver};
use variant::{BoxShape, Map, Role, Variant};

const MOST_JOBS: i64 = 256;

/// Solve sudoku grids, and print each with its blanks filled
#[derive(clap::Args)]
pub struct SudokuArguments {
    /// Files of grids, in which `-`, `.`, `_` or `0` is a blank [default: standard input]
    #[arg(value_name = "FILE", default_value = STANDARD_INPUT, hide_default_value = true)]
    files: Vec<PathBuf>,

    /// The rows and columns of a box [default: as square as can be, no taller than wide]
    #[arg(long = "box", value_name = "RxC")]
    boxes: Option<BoxShape>,

    /// The two long diagonals must not repeat a digit either
    #[arg(long)]
    diagonals: bool,

    /// Regions in place of boxes: a grid in which cells with the same letter form one
    #[arg(long, value_name = "MAP", conflicts_with = "boxes")]
    regions: Option<PathBuf>,

    /// Regions as well as boxes, with `-` for a cell in none; may be repeated
    #[arg(long, value_name = "MAP")]
    extra: Vec<PathBuf>,

    /// Print the number of solutions of each puzzle
    #[arg(long, conflicts_with = "pretty")]
    count: bool,

    /// Stop after N solutions of each puzzle [default: 1, or all with --count]
    #[arg(long, value_name = "N")]
    answers: Option<NonZeroUsize>,

    /// Draw each grid with its walls, and its clues in brackets
    #[arg(long)]
    pretty: bool,

    /// How many puzzles to solve at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
}

/// Runs the subcommand, and gives its exit status.
pub fn sudoku(arguments: &SudokuArguments, options: &EngineOptions) -> u8 {
    let timeout = options.timeout;
    keyboard::set_timeout(timeout);
    let mut solver = match arguments.solver(options) {
        Ok(solver) => solver,
        Err(problem) => return problem.report(),
    };
    let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let jobs = arguments.jobs.map_or_else(cores, usize::from);
    let files = arguments.files.clone().into_iter();
    let pieces = files.flat_map(move |path| pieces(path, timeout));
    let solve =
        move |(file, piece): (Arc<str>, _), emit: Emit<_>| solver.process(&file, piece, emit);
    let mut printer = Printer::new(&arguments.files);
    // If the output closes early, `printer.status` already says so.
    let _ = ordered::for_each(pieces, jobs, solve, |outcome| printer.print(outcome));
    printer.status
}

impl SudokuArguments {
    fn solver(&self, options: &EngineOptions) -> Result<Solver, Problem> {
        let regions = |path: &PathBuf| Map::read(path, Role::Regions);
        let extras = self.extra.iter().map(|path| Map::read(path, Role::Extra));
        let variant = Variant {
            boxes: self.boxes,
            regions: self.regions.as_ref().map(regions).transpose()?,
            extras: extras.collect::<Result<_, _>>()?,
            diagonals: self.diagonals,
        };
        let format = if self.count {
            Format::Count
        } else if self.pretty {
            Format::Pretty {
                colour: screen::takes_colour(&io::stdout()) && !json::is_enabled(),
            }
        } else {
            Format::Filled
        };
        let wanted = self
            .answers
            .map_or(if self.count { usize::MAX } else { 1 }, NonZeroUsize::get);
        let mut engine = engine_with(options, "sudoku.pl", SUDOKU_PROGRAM)?;
        engine.consult_str("adapter", ADAPTER)?;
        Ok(Solver {
            engine,
            variant: Arc::new(variant),
            format,
            wanted,
        })
    }
}

/// The pieces of a file, each with the file's name. `timeout` limits the wait for each.
fn pieces(path: PathBuf, timeout: Option<Duration>) -> impl Iterator<Item = (Arc<str>, Piece)> {
    if path.as_os_str() == STANDARD_INPUT && io::stdin().is_terminal() {
        let end = crate::terminal::END_OF_INPUT;
        screen::remark(&format!(
            "Type or paste a grid, with `-` for a blank. {end} ends.\n"
        ));
    }
    let (mut reader, failure) = match Lines::open(&path) {
        Ok(lines) => (Some(Reader::new(lines)), None),
        Err(problem) => (None, Some(Piece::Malformed(Vec::new(), problem))),
    };
    let read = iter::from_fn(move || {
        keyboard::set_timeout(timeout);
        reader.as_mut()?.next()
    });
    iter::repeat(Arc::from(display_name(&path))).zip(read.chain(failure))
}

struct Printer {
    progress: Progress,
    to_terminal: bool,
    /// A file may stop in mid-line, and the next one must not continue that line.
    in_mid_line: bool,
    status: u8,
}

impl Printer {
    fn new(files: &[PathBuf]) -> Self {
        Self {
            progress: Progress::new(files),
            to_terminal: io::stdout().is_terminal(),
            in_mid_line: false,
            status: SUCCESS,
        }
    }

    /// Breaks if standard output takes no more.
    fn print(&mut self, mut outcome: Outcome) -> ControlFlow<()> {
        if let Some(&last) = outcome.output.last() {
            if self.in_mid_line {
                outcome.output.insert(0, b'\n');
            }
            self.in_mid_line = !matches!(last, b'\n' | b'\r');
            let write = || print(&outcome.output);
            if let Err(OutputClosed(status)) = self.progress.around(self.to_terminal, write) {
                self.status = self.status.max(status);
                return ControlFlow::Break(());
            }
        }
        if let Some(problem) = outcome.problem {
            let status = self.progress.around(true, || problem.report());
            self.status = self.status.max(status);
        }
        self.progress.advance(outcome.bytes_read, outcome.is_puzzle);
        ControlFlow::Continue(())
    }
}
