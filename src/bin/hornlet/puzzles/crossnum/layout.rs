//! The picture of a cross-number puzzle: reading it, finding its entries and drawing it filled in.
//!
//! In a `Layout`, every cell belongs to an entry.

use std::collections::HashMap;

use crate::puzzles::lines::Lines;
use crate::puzzles::report::Problem;

/// In lines, and in columns.
const LARGEST_SIDE: usize = 200;
const MOST_CELLS: usize = 1000;

#[derive(Clone, Copy)]
enum Square {
    /// With the character that it was drawn with.
    Block(char),
    /// With its index in `Layout::digits`.
    Cell(usize),
}

pub struct Layout {
    rows: Vec<Vec<Square>>,
    /// The puzzle's digits, given or open. Cells with the same letter share one.
    pub digits: Vec<Option<u32>>,
    /// Each run of two or more cells, as indices in `digits`.
    pub entries: Vec<Vec<usize>>,
    pub line_ending: &'static str,
}

/// `#` is also a block, so it starts a comment only before a space and words in lower case.
fn is_comment(line: &str) -> bool {
    let (first, rest) = line.trim_start().split_once(' ').unwrap_or((line, ""));
    let is_hashes = first.starts_with('#') && first.trim_matches('#').is_empty();
    first.starts_with('%')
        || first.starts_with("//")
        || is_hashes && rest.contains(char::is_lowercase)
}

/// Refuses lines that are valid as cells and blocks, but were probably meant as something else.
fn refuse_ambiguity(lines: &[String], base: u32) -> Result<(), Problem> {
    const SPACED: &str =
        "a space is a block: remove the spaces between cells, or draw blocks as `#`";
    const TITLE: &str =
        "this looks like a title: start it with `%`, or end it with `#` if it is a row";
    let refuse = |index: usize, cause| Err(Problem::bad_input(cause).on_line(index + 1));
    let words = lines.iter().flat_map(|line| line.split_whitespace());
    if words.map(|word| word.chars().count()).max() <= Some(columns_per_digit(base))
        && let Some(index) = lines.iter().position(|line| line.trim().contains(' '))
    {
        return refuse(index, SPACED);
    }
    let has_dots = |line: &str| line.trim_end_matches('.').contains('.') || line.contains("..");
    let dotted_width = lines
        .iter()
        .filter(|line| has_dots(line))
        .map(String::len)
        .max();
    let is_empty = |index: usize| lines.get(index).is_none_or(String::is_empty);
    let has_picture =
        dotted_width.is_some() || (1..lines.len()).any(|n| !is_empty(n - 1) && !is_empty(n));
    // Words in a script without capitals show only by standing out from the other lines.
    let is_caseless = |line: &String| {
        line.contains(|c: char| c.is_alphabetic() && !c.is_uppercase() && !c.is_lowercase())
    };
    let is_one_script = lines
        .iter()
        .all(|line| line.is_empty() || is_caseless(line));
    let is_title = |(index, line): (usize, &String)| {
        let mut pairs = line.chars().zip(line.chars().skip(1));
        let is_capitalised = pairs.any(|(a, b)| a.is_uppercase() && b.is_lowercase());
        let mut words = line.split(|c: char| !c.is_alphabetic());
        let is_word = words.any(|word| word.chars().count() > 2);
        let is_apart = is_empty(index + 1) && is_empty(index.wrapping_sub(1));
        let is_misfit = dotted_width.is_some_and(|width| width != line.len());
        let is_text = !line.is_empty()
            && !line.trim_start_matches(['#', ' ']).contains('#')
            && !has_dots(line);
        let stands_out = is_caseless(line) && !is_one_script;
        is_text
            && has_picture
            && (is_apart || stands_out || is_word && (is_capitalised || is_misfit))
    };
    let title = lines.iter().enumerate().position(is_title);
    title.map_or(Ok(()), |index| refuse(index, TITLE))
}

fn columns_per_digit(base: u32) -> usize {
    (base - 1).to_string().len()
}

impl Layout {
    pub fn read(lines: Lines, base: u32) -> Result<Self, Problem> {
        let mut layout = Self {
            rows: Vec::new(),
            digits: Vec::new(),
            entries: Vec::new(),
            line_ending: "\n",
        };
        let mut letters = HashMap::new();
        let (mut cells, mut texts) = (0, Vec::new());
        for line in lines {
            let line = line?;
            let bad = |cause| Problem::bad_input(cause).on_line(line.number);
            if line.number == 1 && !line.ending().is_empty() {
                layout.line_ending = line.ending();
            }
            let text = line.text();
            let text = if is_comment(&text) {
                ""
            } else {
                text.trim_end()
            };
            let square = |symbol| layout.square(symbol, base, &mut letters);
            let row: Vec<_> = Result::from_iter(text.chars().map(square)).map_err(bad)?;
            cells += text
                .matches(|c: char| c == '.' || c.is_alphanumeric())
                .count();
            if cells > MOST_CELLS || row.len().max(line.number) > LARGEST_SIDE {
                return Err(bad(format!(
                    "the layout is too large: the limit is {MOST_CELLS} cells, \
                     within {LARGEST_SIDE} lines and {LARGEST_SIDE} columns"
                )));
            }
            layout.rows.push(row);
            texts.push(text.to_owned());
        }
        if cells == 0 {
            return Err(Problem::bad_input(
                "the layout is empty: draw each open cell as `.`",
            ));
        }
        refuse_ambiguity(&texts, base)?;
        layout.find_entries()?;
        while layout.rows.pop_if(|row| row.is_empty()).is_some() {}
        let margin = layout.rows.iter().take_while(|row| row.is_empty()).count();
        layout.rows.drain(..margin);
        Ok(layout)
    }

    fn square(
        &mut self,
        symbol: char,
        base: u32,
        letters: &mut HashMap<char, usize>,
    ) -> Result<Square, String> {
        let mut add = |digit| {
            self.digits.push(digit);
            self.digits.len() - 1
        };
        match (symbol, symbol.to_digit(10)) {
            (_, Some(digit)) if digit >= base => {
                Err(format!("{digit} is not a digit in base {base}"))
            }
            (_, Some(digit)) => Ok(Square::Cell(add(Some(digit)))),
            ('.', _) => Ok(Square::Cell(add(None))),
            ('#', _) => Ok(Square::Block('#')),
            (' ' | '\u{a0}', _) => Ok(Square::Block(' ')),
            _ if symbol.is_alphabetic() => Ok(Square::Cell(
                *letters.entry(symbol).or_insert_with(|| add(None)),
            )),
            _ => Err(format!(
                "`{}` has no meaning in a layout: use `.`, a letter or a digit for a cell, \
                 and `#` or a space for a block",
                symbol.escape_debug()
            )),
        }
    }

    /// The cell at a place, if there is one.
    fn cell(&self, row: usize, column: usize) -> Option<usize> {
        match self.rows.get(row)?.get(column)? {
            Square::Cell(index) => Some(*index),
            Square::Block(_) => None,
        }
    }

    fn find_entries(&mut self) -> Result<(), Problem> {
        for row in 0..self.rows.len() {
            for column in 0..self.rows[row].len() {
                if self.cell(row, column).is_none() {
                    continue;
                }
                let mut in_entry = false;
                for (down, across) in [(0, 1), (1, 0)] {
                    let before = row.checked_sub(down).zip(column.checked_sub(across));
                    if before.is_some_and(|(row, column)| self.cell(row, column).is_some()) {
                        in_entry = true;
                        continue;
                    }
                    let run: Vec<_> = (0..)
                        .map_while(|step| self.cell(row + step * down, column + step * across))
                        .collect();
                    if run.len() > 1 {
                        in_entry = true;
                        self.entries.push(run);
                    }
                }
                if !in_entry {
                    let cause = format!(
                        "the cell in column {} is in no entry: it has no neighbour across or down",
                        column + 1
                    );
                    return Err(Problem::bad_input(cause).on_line(row + 1));
                }
            }
        }
        Ok(())
    }

    /// The picture with `digits` in its cells. Above base 10 they are decimals, in columns.
    pub fn draw(&self, digits: &[u32], base: u32) -> String {
        let width = columns_per_digit(base);
        let gap = if width > 1 { " " } else { "" };
        let draw_square = |square: &Square| match *square {
            Square::Block(symbol) => symbol.to_string().repeat(width),
            Square::Cell(index) => format!("{:>width$}", digits[index]),
        };
        let draw_row = |row: &Vec<Square>| {
            row.iter().map(draw_square).collect::<Vec<_>>().join(gap) + self.line_ending
        };
        self.rows.iter().map(draw_row).collect()
    }
}
