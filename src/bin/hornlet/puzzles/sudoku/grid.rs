//! A puzzle together with the text that it came from.
//!
//! Printing a solution replaces the blanks and keeps every other byte, except for a space that a
//! two-digit number takes to stay in its column.

use super::alphabet::Alphabet;
use super::row::Cell;
use crate::puzzles::lines::Line;
use crate::puzzles::report::Problem;

pub struct PlacedCell {
    /// An index in `Grid::lines`.
    pub line: usize,
    pub cell: Cell,
}

pub struct Grid {
    /// From the first row to the last, with whatever lies between. Never empty.
    pub lines: Vec<Line>,
    pub size: usize,
    /// All `size * size` of them, row by row.
    pub cells: Vec<PlacedCell>,
}

/// A grid's digits, row by row, from 1 up. A blank is `None`.
pub type Clues = Vec<Option<u8>>;

/// Where a two-digit number finds room in a grid whose columns line up.
#[derive(Clone, Copy, PartialEq)]
enum Spare {
    Left,
    Right,
    Nowhere,
}

impl Grid {
    pub fn alphabet(&self) -> Alphabet {
        Alphabet::of(
            self.cells.iter().map(|placed| placed.cell.symbol),
            self.size,
        )
    }

    pub fn clues(&self, alphabet: &Alphabet) -> Result<Clues, Problem> {
        let mut clues = Vec::with_capacity(self.cells.len());
        for (index, placed) in self.cells.iter().enumerate() {
            let symbol = placed.cell.symbol;
            if alphabet.is_blank(symbol) {
                clues.push(None);
            } else {
                clues.push(Some(
                    alphabet
                        .digit(symbol)
                        .ok_or_else(|| self.stray(index, alphabet))?,
                ));
            }
        }
        Ok(clues)
    }

    fn stray(&self, index: usize, alphabet: &Alphabet) -> Problem {
        let size = self.size;
        let (first, last) = (alphabet.spell(1), alphabet.spell(size as u8));
        self.bad_cell(index, &format!(
            "is not a symbol of this {size}x{size} grid: use {first} to {last}, or `-` for a blank"
        ))
    }

    /// A problem that names the cell at `index` and goes on with `complaint`.
    pub fn bad_cell(&self, index: usize, complaint: &str) -> Problem {
        let placed = &self.cells[index];
        let symbol = String::from_utf8_lossy(self.text(placed));
        let (row, column) = (index / self.size + 1, index % self.size + 1);
        let cause = format!(
            "`{}` in row {row}, column {column} {complaint}",
            symbol.escape_debug()
        );
        Problem::bad_input(cause).on_line(self.lines[placed.line].number)
    }

    fn text(&self, placed: &PlacedCell) -> &[u8] {
        &self.lines[placed.line].bytes[placed.cell.span.clone()]
    }

    /// Appends the grid's text to `output`, with `solution` in its blanks.
    pub fn write_filled(&self, alphabet: &Alphabet, solution: &[u8], output: &mut Vec<u8>) {
        let spare = self.spare();
        let zero_padded = self
            .cells
            .iter()
            .any(|placed| matches!(self.text(placed), [b'0', _]));
        let mut blanks = (self.cells.iter().zip(solution))
            .filter(|(placed, _)| alphabet.is_blank(placed.cell.symbol))
            .peekable();
        for (index, line) in self.lines.iter().enumerate() {
            let mut copied = 0;
            while let Some((placed, &digit)) = blanks.next_if(|(placed, _)| placed.line == index) {
                let spelling = alphabet.spell(digit);
                let mut span = placed.cell.span.clone();
                let mut padding = None;
                match (spelling.bytes().len(), self.text(placed)) {
                    (2, [_]) if spare == Spare::Left => span.start -= 1,
                    (2, [_])
                        if spare == Spare::Right && line.bytes.get(span.end) == Some(&b' ') =>
                    {
                        span.end += 1;
                    }
                    (1, [first, _]) if first.is_ascii() => {
                        padding = Some(if zero_padded { b'0' } else { b' ' });
                    }
                    _ => {}
                }
                output.extend_from_slice(&line.bytes[copied..span.start]);
                output.extend(padding);
                output.extend_from_slice(spelling.bytes());
                copied = span.end;
            }
            output.extend_from_slice(&line.bytes[copied..]);
        }
    }

    fn spare(&self) -> Spare {
        // Every one-character cell needs a space to give, and a separator to keep beyond it.
        let all_have_room = |room: fn(&[u8], usize) -> bool| {
            let mut narrow = self
                .cells
                .iter()
                .filter(|placed| placed.cell.span.len() == 1);
            narrow.all(|placed| room(self.lines[placed.line].content(), placed.cell.span.start))
        };
        if all_have_room(|line, at| {
            line[..at]
                .strip_suffix(b" ")
                .is_some_and(|rest| is_no_cell(rest.last()))
        }) {
            Spare::Left
        } else if all_have_room(|line, at| match &line[at + 1..] {
            [b' ', rest @ ..] => is_no_cell(rest.first()),
            rest => rest.is_empty(),
        }) {
            Spare::Right
        } else {
            Spare::Nowhere
        }
    }
}

fn is_no_cell(byte: Option<&u8>) -> bool {
    byte.is_none_or(|byte| !byte.is_ascii_alphanumeric() && !b"-._".contains(byte))
}
