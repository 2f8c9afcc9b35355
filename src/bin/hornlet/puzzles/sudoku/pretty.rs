//! Draws a solved grid with walls around its boxes or regions.
//!
//! Clues stand in brackets, so they can be told from filled cells with or without colour.

use super::grid::Grid;
use super::variant::Division;

const CLUE_STYLE: &str = "\x1b[1m";
const FILLED_STYLE: &str = "\x1b[36m";
const PLAIN_STYLE: &str = "\x1b[0m";

/// Indexed by the walls that meet: 1 up, 2 down, 4 left, 8 right.
const JUNCTIONS: [char; 16] = [
    ' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼',
];

pub fn draw(grid: &Grid, blocks: Division, solution: &[u8], colour: bool) -> String {
    let Grid { size, alphabet, .. } = grid;
    let (size, width) = (*size, alphabet.spell(*size as u8).len());
    // Rows and columns count from 1 here, so that 0 is outside the grid, as `size + 1` is.
    let block = |row: usize, column: usize| {
        let is_inside = row.min(column) >= 1 && row.max(column) <= size;
        is_inside.then(|| blocks.unit(size, row - 1, column - 1))
    };
    let wall_above = |row: usize, column| block(row - 1, column) != block(row, column);
    let wall_left = |row, column: usize| block(row, column - 1) != block(row, column);
    let corner = |row: usize, column: usize| {
        let (up, down) = (wall_left(row - 1, column), wall_left(row, column));
        let walls = [
            wall_above(row, column),
            wall_above(row, column - 1),
            down,
            up,
        ];
        JUNCTIONS[walls.iter().fold(0, |n, &wall| 2 * n + usize::from(wall))]
    };
    let cell = |index: usize| {
        let symbol = alphabet.spell(solution[index]);
        let (text, style) = match alphabet.digit(grid.cells[index].symbol) {
            Some(_) => (format!("[{symbol:>width$}]"), CLUE_STYLE),
            None => (format!(" {symbol:>width$} "), FILLED_STYLE),
        };
        match colour {
            true => format!("{style}{text}{PLAIN_STYLE}"),
            false => text,
        }
    };
    let mut picture = String::new();
    for row in 1..=size + 1 {
        let (mut walls, mut cells) = (String::new(), String::new());
        for column in 1..=size + 1 {
            // A gap between rows or columns is drawn only if there is a wall somewhere along it.
            if (1..=size).any(|row| wall_left(row, column)) {
                walls.push(corner(row, column));
                cells.push(if wall_left(row, column) { '│' } else { ' ' });
            }
            if column <= size {
                walls += &if wall_above(row, column) { "─" } else { " " }.repeat(width + 2);
                cells.extend((row <= size).then(|| cell((row - 1) * size + column - 1)));
            }
        }
        picture.extend(walls.contains('─').then(|| walls + "\n"));
        picture.extend((row <= size).then(|| cells + "\n"));
    }
    picture
}
