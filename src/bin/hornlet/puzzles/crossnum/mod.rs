//! `hornlet crossnum`: fills in a layout, with `prolog/hess.pl`.

mod layout;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use hornlet::Term;

use super::lines::{Lines, display_name};
use super::report::{OutputClosed, Problem, print};
use super::{HESS_PROGRAM, count_solutions, engine_with};
use crate::arguments::EngineOptions;
use crate::keyboard;
use crate::status::SUCCESS;
use layout::Layout;

/// Fill a layout so that every run of cells, across or down, is a different square
#[derive(clap::Args)]
pub struct CrossnumArguments {
    /// A picture: `.` or a letter is an open cell, a digit is given, `#` or a space is a block
    layout: PathBuf,

    /// The base in which the squares are written
    #[arg(long, value_name = "B", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(2..))]
    base: u32,

    /// Draw every solution
    #[arg(long, conflicts_with_all = ["answers", "count"])]
    all: bool,

    /// Stop after N solutions
    #[arg(long, value_name = "N")]
    answers: Option<NonZeroUsize>,

    /// Print the number of solutions
    #[arg(long)]
    count: bool,
}

/// Runs the subcommand, and gives its exit status.
pub fn crossnum(arguments: &CrossnumArguments, options: &EngineOptions) -> u8 {
    keyboard::set_timeout(options.timeout);
    solve(arguments, options)
        .unwrap_or_else(|problem| problem.in_file(&display_name(&arguments.layout)).report())
}

fn solve(arguments: &CrossnumArguments, options: &EngineOptions) -> Result<u8, Problem> {
    let layout = Layout::read(Lines::open(&arguments.layout)?, arguments.base)?;
    let mut engine = engine_with(options, "hess.pl", HESS_PROGRAM)?;
    let wanted = match arguments.answers {
        Some(limit) => limit.get(),
        None if arguments.all || arguments.count => usize::MAX,
        None => 1,
    };
    let (digits, entries) = terms(&layout);
    let mut found = 0;
    if arguments.count {
        let goal = Term::compound("crossnum_puzzle", [arguments.base.into(), entries]);
        found = count_solutions(&mut engine, goal, wanted)?;
        if let Err(OutputClosed(status)) = print(format!("{found}\n").as_bytes()) {
            return Ok(status);
        }
    } else {
        let query = engine
            .query("crossnum_puzzle(Base, Entries), ground(Digits)")
            .bind("Digits", digits)
            .bind("Base", arguments.base)
            .bind("Entries", entries);
        for answer in query.into_iter().take(wanted) {
            let picture = layout.draw(&answer?.get::<Vec<u32>>("Digits")?, arguments.base);
            let gap = if found > 0 { layout.line_ending } else { "" };
            found += 1;
            if let Err(OutputClosed(status)) = print(format!("{gap}{picture}").as_bytes()) {
                return Ok(status);
            }
        }
    }
    if found == 0 {
        Err(Problem::no_solution())
    } else {
        Ok(SUCCESS)
    }
}

/// The layout's digits and its entries, which share their variables.
fn terms(layout: &Layout) -> (Term, Term) {
    let digit = |given: &Option<u32>| given.map_or_else(Term::var, Term::from);
    let digits = Vec::from_iter(layout.digits.iter().map(digit));
    let entry = |indices: &Vec<usize>| Vec::from_iter(indices.iter().map(|&index| &digits[index]));
    let entries = Vec::from_iter(layout.entries.iter().map(entry)).into();
    (digits.into(), entries)
}
