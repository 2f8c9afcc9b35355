//! Draws a solved grid with walls around its boxes or regions.
//!
//! Clues stand in brackets, so they can be told from filled cells with or without colour.

use super::alphabet::Alphabet;
use super::grid::Clues;
use super::variant::Division;

const CLUE_STYLE: &str = "\x1b[1m";
const FILLED_STYLE: &str = "\x1b[36m";
const PLAIN_STYLE: &str = "\x1b[0m";

/// Indexed by the walls that meet: 1 up, 2 down, 4 left, 8 right.
const JUNCTIONS: [char; 16] = [
    ' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼',
];

pub struct Drawing<'a> {
    pub size: usize,
    pub blocks: Division<'a>,
    pub alphabet: &'a Alphabet,
    pub clues: &'a Clues,
    pub colour: bool,
}

impl Drawing<'_> {
    pub fn draw(&self, solution: &[u8]) -> String {
        let size = self.size;
        let width = self.alphabet.spell(size as u8).bytes().len();
        // A gap between rows or columns is drawn only if there is a wall somewhere along it.
        let gutters: Vec<bool> = (0..=size)
            .map(|column| (0..size).any(|row| self.wall_left_of(row, column)))
            .collect();
        let mut picture = String::new();
        for row in 0..=size {
            if (0..size).any(|column| self.wall_above(row, column)) {
                for (column, &gutter) in gutters.iter().enumerate() {
                    picture.extend(gutter.then(|| self.junction(row, column)));
                    if column < size {
                        let wall = if self.wall_above(row, column) {
                            "─"
                        } else {
                            " "
                        };
                        picture += &wall.repeat(width + 2);
                    }
                }
                picture.push('\n');
            }
            if row < size {
                for (column, &gutter) in gutters.iter().enumerate() {
                    picture.extend(gutter.then(|| {
                        if self.wall_left_of(row, column) {
                            '│'
                        } else {
                            ' '
                        }
                    }));
                    if column < size {
                        picture += &self.cell(row * size + column, solution, width);
                    }
                }
                picture.push('\n');
            }
        }
        picture
    }

    fn cell(&self, index: usize, solution: &[u8], width: usize) -> String {
        let symbol = self.alphabet.spell(solution[index]);
        let (text, style) = match self.clues[index] {
            Some(_) => (format!("[{symbol:>width$}]"), CLUE_STYLE),
            None => (format!(" {symbol:>width$} "), FILLED_STYLE),
        };
        if self.colour {
            format!("{style}{text}{PLAIN_STYLE}")
        } else {
            text
        }
    }

    /// The block at a place, or `None` outside the grid. An index that wrapped below zero is
    /// outside too.
    fn block(&self, row: usize, column: usize) -> Option<usize> {
        (row.max(column) < self.size).then(|| self.blocks.unit(self.size, row, column))?
    }

    fn wall_above(&self, row: usize, column: usize) -> bool {
        self.block(row.wrapping_sub(1), column) != self.block(row, column)
    }

    fn wall_left_of(&self, row: usize, column: usize) -> bool {
        self.block(row, column.wrapping_sub(1)) != self.block(row, column)
    }

    /// What is drawn at the top left corner of a cell.
    fn junction(&self, row: usize, column: usize) -> char {
        let up = self.wall_left_of(row.wrapping_sub(1), column);
        let down = self.wall_left_of(row, column);
        let left = self.wall_above(row, column.wrapping_sub(1));
        let right = self.wall_above(row, column);
        JUNCTIONS[usize::from(up)
            + 2 * usize::from(down)
            + 4 * usize::from(left)
            + 8 * usize::from(right)]
    }
}
