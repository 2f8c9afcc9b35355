//! Turns a piece of a file into its output, by asking `sudoku/2`.
//!
//! A solver does no input or output itself, so that clones of it can work on several threads.

use std::mem;
use std::sync::Arc;

use hornlet::{Engine, Error, Term, View};

use super::grid::{Clues, Grid};
use super::pretty;
use super::reader::Piece;
use super::variant::Variant;
use crate::ordered::Emit;
use crate::puzzles::count_solutions;
use crate::puzzles::lines::Line;
use crate::puzzles::report::Problem;

/// Lets a grid come as `grid(row(...), ...)`, which is much cheaper to convert than lists.
pub const ADAPTER: &str = "
    grid_solution(Grid, Options) :-
        Grid =.. [_|Terms],
        row_lists(Terms, Rows),
        sudoku(Rows, Options).

    row_lists([], []).
    row_lists([Term|Terms], [Row|Rows]) :-
        Term =.. [_|Row],
        row_lists(Terms, Rows).
";

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    /// The input, with its blanks filled.
    Filled,
    Pretty {
        colour: bool,
    },
    Count,
}

#[derive(Clone)]
pub struct Solver {
    pub engine: Engine,
    pub variant: Arc<Variant>,
    pub format: Format,
    /// The most solutions to find for a puzzle.
    pub wanted: usize,
}

#[derive(Default)]
pub struct Outcome {
    pub output: Vec<u8>,
    pub problem: Option<Problem>,
    pub is_puzzle: bool,
    /// How much input this accounts for.
    pub bytes_read: usize,
}

impl Solver {
    /// Of several solutions to a puzzle, all but the last go to `emit`.
    pub fn process(&mut self, file: &str, piece: Piece, emit: Emit<Outcome>) -> Outcome {
        let mut outcome = Outcome::default();
        let is_prose = matches!(piece, Piece::Prose(_));
        let lines = match piece {
            Piece::Prose(line) | Piece::Spacing(line) => vec![line],
            Piece::Malformed(lines, problem) => {
                outcome.is_puzzle = !lines.is_empty();
                outcome.problem = Some(problem.in_file(file));
                lines
            }
            Piece::Grid(grid) => {
                outcome.is_puzzle = true;
                let solved = self.solve(&grid, &mut outcome.output, emit);
                outcome.problem = solved.err().map(|problem| problem.in_file(file));
                grid.lines
            }
        };
        outcome.bytes_read = lines.iter().map(|line| line.bytes.len()).sum();
        // A puzzle without a result keeps its place, so that the output lines up with the input.
        if outcome.output.is_empty() {
            outcome.output = match self.format {
                Format::Count if outcome.is_puzzle => b"?\n".into(),
                Format::Filled => unchanged(&lines),
                Format::Pretty { .. } if is_prose => unchanged(&lines),
                Format::Count | Format::Pretty { .. } => Vec::new(),
            };
        }
        outcome
    }

    fn solve(
        &mut self,
        grid: &Grid,
        output: &mut Vec<u8>,
        emit: Emit<Outcome>,
    ) -> Result<(), Problem> {
        let at_start = |problem: Problem| problem.on_line(grid.cells[0].line);
        let rules = self.variant.rules(grid.size).map_err(at_start)?;
        let clues = grid.clues()?;
        rules.check(grid, &clues)?;

        let (puzzle, options) = (grid_term(&clues, grid.size), rules.options());
        let mut found = 0;
        if self.format == Format::Count {
            let goal = Term::compound("grid_solution", [puzzle, options.into()]);
            found = count_solutions(&mut self.engine, goal, self.wanted).map_err(at_start)?;
            output.extend_from_slice(format!("{found}\n").as_bytes());
        } else {
            let query = self.engine.query("grid_solution(Grid, Options)");
            let query = query.bind("Grid", puzzle).bind("Options", options);
            for answer in query.into_iter().take(self.wanted) {
                let solution = answer.and_then(|answer| digits(&answer.get("Grid")?));
                let solution = solution.map_err(|error| at_start(error.into()))?;
                if found > 0 {
                    if self.format == Format::Filled {
                        write_gap(grid, output);
                    }
                    let earlier = Outcome {
                        output: mem::take(output),
                        ..Outcome::default()
                    };
                    if emit(earlier).is_break() {
                        break;
                    }
                }
                found += 1;
                if let Format::Pretty { colour } = self.format {
                    output.extend(pretty::draw(grid, rules.blocks, &solution, colour).bytes());
                } else {
                    grid.write_filled(&solution, output);
                }
            }
        }
        if found == 0 {
            Err(at_start(Problem::no_solution()))
        } else {
            Ok(())
        }
    }
}

/// `grid(row(...), ...)`, with a variable for each blank.
fn grid_term(clues: &Clues, size: usize) -> Term {
    let cell = |clue: &Option<u8>| clue.map_or_else(Term::var, Term::from);
    let rows = clues
        .chunks(size)
        .map(|row| Term::compound("row", row.iter().map(cell)));
    Term::compound("grid", rows)
}

/// The digits of such a term once it is solved, row by row.
fn digits(grid: &Term) -> Result<Vec<u8>, Error> {
    fn arguments(term: &Term) -> &[Term] {
        match term.view() {
            View::Compound(_, arguments) => arguments,
            _ => &[],
        }
    }
    arguments(grid)
        .iter()
        .flat_map(arguments)
        .map(Term::get::<u8>)
        .collect()
}

fn unchanged(lines: &[Line]) -> Vec<u8> {
    lines.iter().flat_map(|line| &line.bytes).copied().collect()
}

/// Separates two solutions of one puzzle by an empty line, unless each is a single line.
fn write_gap(grid: &Grid, output: &mut Vec<u8>) {
    let ending = match grid.lines[0].ending() {
        "" => "\n",
        ending => ending,
    };
    let is_unfinished = grid.lines[grid.lines.len() - 1].ending().is_empty();
    let count = usize::from(is_unfinished) + usize::from(grid.lines.len() > 1);
    output.extend_from_slice(ending.repeat(count).as_bytes());
}
