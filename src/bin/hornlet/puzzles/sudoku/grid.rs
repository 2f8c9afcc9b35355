//! A puzzle together with the text that it came from.
//!
//! Printing a solution replaces the blanks and keeps every other byte, except for a space that a
//! two-digit number takes to stay in its column.

use super::alphabet::Alphabet;
use super::format::Cell;
use crate::puzzles::lines::Line;
use crate::puzzles::report::Problem;

pub struct Grid {
    /// Consecutive lines that include all the rows. Never empty.
    pub lines: Vec<Line>,
    pub size: usize,
    /// All `size * size` of them, row by row.
    pub cells: Vec<Cell>,
    pub alphabet: Alphabet,
}

/// A grid's digits, row by row, from 1 up. A blank is `None`.
pub type Clues = Vec<Option<u8>>;

impl Grid {
    pub fn new(lines: Vec<Line>, cells: Vec<Cell>) -> Self {
        let size = cells.len().isqrt();
        let alphabet = Alphabet::of(&Vec::from_iter(cells.iter().map(|cell| cell.symbol)), size);
        Self {
            lines,
            size,
            cells,
            alphabet,
        }
    }

    pub fn clues(&self) -> Result<Clues, Problem> {
        let Self { size, alphabet, .. } = self;
        let symbols = self.cells.iter().map(|cell| cell.symbol);
        let Some(stray) = symbols.clone().position(|symbol| alphabet.is_stray(symbol)) else {
            return Ok(symbols.map(|symbol| alphabet.digit(symbol)).collect());
        };
        let (first, last) = (alphabet.spell(1), alphabet.spell(*size as u8));
        Err(self.bad_cell(stray, &format!(
            "is not a symbol of this {size}x{size} grid: use {first} to {last}, or `-` for a blank"
        )))
    }

    /// A problem that names the cell at `index` and goes on with `complaint`.
    pub fn bad_cell(&self, index: usize, complaint: &str) -> Problem {
        let cell = &self.cells[index];
        let symbol = String::from_utf8_lossy(self.around(cell)[1]);
        let symbol = symbol.escape_debug();
        let (row, column) = (index / self.size + 1, index % self.size + 1);
        let cause = format!("`{symbol}` in row {row}, column {column} {complaint}");
        Problem::bad_input(cause).on_line(cell.line)
    }

    /// A cell's line, in three parts: before the cell, the cell, and after it.
    fn around(&self, Cell { line, span, .. }: &Cell) -> [&[u8]; 3] {
        let line = self.lines[line - self.lines[0].number].content();
        [&line[..span.start], &line[span.clone()], &line[span.end..]]
    }

    /// Appends the grid's text to `output`, with `solution` in its blanks.
    pub fn write_filled(&self, solution: &[u8], output: &mut Vec<u8>) {
        let texts = || self.cells.iter().map(|cell| self.around(cell));
        // Columns line up if each one-character cell has a spare space on the same side.
        let narrow = || texts().filter(|[_, text, _]| text.len() == 1);
        let is_cell = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
        let spare_left = narrow().all(
            |[before, ..]| matches!(before, [rest @ .., b' '] if !rest.last().is_some_and(is_cell)),
        );
        let spare_right = narrow().all(|[.., after]| {
            after.is_empty() || after[0] == b' ' && !after.get(1).is_some_and(is_cell)
        });
        let is_zero_padded = texts().any(|[_, text, _]| matches!(text, [b'0', b'0'..=b'9']));
        let is_blank = |(cell, _): &(&Cell, _)| self.alphabet.digit(cell.symbol).is_none();
        let mut blanks = self.cells.iter().zip(solution).filter(is_blank).peekable();
        for line in &self.lines {
            let mut copied = 0;
            while let Some((cell, &digit)) = blanks.next_if(|(cell, _)| cell.line == line.number) {
                let (mut symbol, mut span) = (self.alphabet.spell(digit), cell.span.clone());
                match (symbol.len(), self.around(cell)) {
                    (2, [_, [_], _]) if spare_left => span.start -= 1,
                    (2, [_, [_], [_, ..]]) if spare_right => span.end += 1,
                    (1, [_, [_, _], _]) if is_zero_padded => symbol.insert(0, '0'),
                    (1, [_, [b'-' | b'.' | b'_', _], _]) => symbol.insert(0, ' '),
                    _ => {}
                }
                output.extend_from_slice(&line.bytes[copied..span.start]);
                output.extend_from_slice(symbol.as_bytes());
                copied = span.end;
            }
            output.extend_from_slice(&line.bytes[copied..]);
        }
    }
}
