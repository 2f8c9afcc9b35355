//! Turns a piece of a file into its output, by asking `sudoku/2`.
//!
//! A solver does no input or output itself, so that clones of it can work on several threads.

use std::sync::Arc;

use hornlet::{Engine, Term};

use super::grid::Grid;
use super::pretty::Drawing;
use super::reader::Piece;
use super::variant::Variant;
use crate::puzzles::lines::Line;
use crate::puzzles::report::Problem;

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
    pub fn process(&mut self, piece: Piece) -> Outcome {
        let mut outcome = Outcome::default();
        let is_prose = matches!(piece, Piece::Prose(_));
        let lines = match piece {
            Piece::Prose(line) | Piece::Spacing(line) => vec![line],
            Piece::Malformed(lines, problem) => {
                outcome.is_puzzle = !lines.is_empty();
                outcome.problem = Some(problem);
                lines
            }
            Piece::Grid(grid) => {
                outcome.is_puzzle = true;
                outcome.problem = self.solve(&grid, &mut outcome.output).err();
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

    fn solve(&mut self, grid: &Grid, output: &mut Vec<u8>) -> Result<(), Problem> {
        let at_start = |problem: Problem| problem.on_line(grid.lines[0].number);
        let rules = self.variant.rules(grid.size).map_err(at_start)?;
        let alphabet = grid.alphabet();
        let clues = grid.clues(&alphabet)?;
        rules.check(grid, &clues)?;

        let cell = |clue: &Option<u8>| clue.map_or_else(Term::var, Term::from);
        let rows: Vec<Vec<Term>> = clues
            .chunks(grid.size)
            .map(|row| row.iter().map(cell).collect())
            .collect();
        let query = self
            .engine
            .query("sudoku(Rows, Options)")
            .bind("Rows", rows)
            .bind("Options", rules.options());
        let mut found = 0_u64;
        for answer in query.into_iter().take(self.wanted) {
            let answer = answer.map_err(|error| at_start(error.into()))?;
            found += 1;
            let solution = || answer.get::<Vec<Vec<u8>>>("Rows").map(|rows| rows.concat());
            match self.format {
                Format::Count => {}
                Format::Filled => {
                    if found > 1 {
                        write_gap(grid, output);
                    }
                    grid.write_filled(&alphabet, &solution()?, output);
                }
                Format::Pretty { colour } => {
                    let drawing = Drawing {
                        size: grid.size,
                        blocks: rules.blocks,
                        alphabet: &alphabet,
                        clues: &clues,
                        colour,
                    };
                    output.extend_from_slice(drawing.draw(&solution()?).as_bytes());
                }
            }
        }
        if self.format == Format::Count {
            output.extend_from_slice(format!("{found}\n").as_bytes());
        }
        if found == 0 {
            Err(at_start(Problem::no_solution()))
        } else {
            Ok(())
        }
    }
}

fn unchanged(lines: &[Line]) -> Vec<u8> {
    lines.iter().flat_map(|line| &line.bytes).copied().collect()
}

/// Parts two solutions of one puzzle: by an empty line, unless each is a single line.
fn write_gap(grid: &Grid, output: &mut Vec<u8>) {
    let ending = match grid.lines[0].ending() {
        "" => "\n",
        ending => ending,
    };
    let is_unfinished = grid
        .lines
        .last()
        .is_some_and(|line| line.ending().is_empty());
    let count = usize::from(is_unfinished) + usize::from(grid.lines.len() > 1);
    output.extend_from_slice(ending.repeat(count).as_bytes());
}
