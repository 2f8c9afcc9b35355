//! `hornlet crossnum`: fills in a layout, with `prolog/hess.pl`.

mod layout;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use hornlet::Builder;

use super::lines::{Lines, display_name};
use super::report::{OutputClosed, Problem, print};
use super::{HESS_PROGRAM, engine_with};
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
pub fn crossnum(arguments: &CrossnumArguments, builder: Builder) -> u8 {
    solve(arguments, builder)
        .unwrap_or_else(|problem| problem.in_file(&display_name(&arguments.layout)).report())
}

fn solve(arguments: &CrossnumArguments, builder: Builder) -> Result<u8, Problem> {
    let layout = Layout::read(Lines::open(&arguments.layout)?, arguments.base)?;
    let mut engine = engine_with(builder, "hess.pl", HESS_PROGRAM)?;
    let wanted = match arguments.answers {
        Some(limit) => limit.get(),
        None if arguments.all || arguments.count => usize::MAX,
        None => 1,
    };
    let query = query_for(&layout);
    let mut found = 0_u64;
    for answer in engine
        .query(&query)
        .bind("Base", arguments.base)
        .into_iter()
        .take(wanted)
    {
        let answer = answer?;
        found += 1;
        if !arguments.count {
            let gap = if found > 1 { layout.line_ending } else { "" };
            let picture = layout.draw(&answer.get::<Vec<u32>>("Digits")?, arguments.base);
            if let Err(OutputClosed(status)) = print(format!("{gap}{picture}").as_bytes()) {
                return Ok(status);
            }
        }
    }
    if arguments.count
        && let Err(OutputClosed(status)) = print(format!("{found}\n").as_bytes())
    {
        return Ok(status);
    }
    if found == 0 {
        Err(Problem::no_solution())
    } else {
        Ok(0)
    }
}

/// The query that binds `Digits`. Entries cross by sharing variables, which only a query's text
/// can say. It is made from numbers alone, never from the layout's own text.
fn query_for(layout: &Layout) -> String {
    let term = |index: usize| match layout.digits[index] {
        Some(given) => given.to_string(),
        None => format!("_Digit{index}"),
    };
    let digits = list((0..layout.digits.len()).map(term));
    let entries = list(
        layout
            .entries
            .iter()
            .map(|entry| list(entry.iter().copied().map(term))),
    );
    format!("Digits = {digits}, crossnum_puzzle(Base, {entries})")
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}
