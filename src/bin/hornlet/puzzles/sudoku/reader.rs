//! Cuts a file into puzzles and the text between them.
//!
//! Every line ends up in exactly one piece, in order. A malformed puzzle is one piece too, so that
//! the puzzles after it are still found. Only a bounded number of lines is held at a time.

use std::collections::VecDeque;

use super::LARGEST_SIZE;
use super::grid::{Grid, PlacedCell};
use super::row::{Kind, Row};
use crate::puzzles::lines::{Line, Lines};
use crate::puzzles::report::{Problem, counted};

const SMALLEST_SIZE: usize = 4;

/// The most lines that one grid may take up, with its rulers and empty lines.
const LOOKAHEAD: usize = 256;

/// How many rows have a say in the size of a grid whose rows disagree.
const VOTERS: usize = 7;

pub enum Piece {
    /// A title or a comment.
    Prose(Line),
    /// An empty line, or a ruler outside a grid.
    Spacing(Line),
    Grid(Grid),
    /// With the lines that it spoils.
    Malformed(Vec<Line>, Problem),
}

pub struct Reader {
    lines: Lines,
    /// Lines that have been read and are in no piece yet. Indices below count from its front.
    ahead: VecDeque<(Line, Kind)>,
    /// What ended the file early.
    failure: Option<Problem>,
    /// The cells to a line of the latest puzzle, and whether it had more lines than one.
    previous: Option<(usize, bool)>,
    has_reported: bool,
    /// The width of a grid that was refused as too large, while its rows are going by.
    refused_width: Option<usize>,
}

impl Iterator for Reader {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let piece = match self.kind(0) {
            Some(Kind::Empty | Kind::Ruler) => Piece::Spacing(self.take(1).pop()?),
            Some(Kind::Prose) => Piece::Prose(self.take(1).pop()?),
            Some(Kind::Row(_)) => self.starting_with_row()?,
            None => Piece::Malformed(Vec::new(), self.last_word()?),
        };
        self.has_reported |= matches!(piece, Piece::Malformed(..));
        Some(piece)
    }
}

impl Reader {
    pub fn new(lines: Lines) -> Self {
        Self {
            lines,
            ahead: VecDeque::new(),
            failure: None,
            previous: None,
            has_reported: false,
            refused_width: None,
        }
    }

    /// The problem to report at the end of the file, if any.
    fn last_word(&mut self) -> Option<Problem> {
        let is_empty = self.previous.is_none() && !self.has_reported;
        self.failure
            .take()
            .or_else(|| is_empty.then(|| Problem::bad_input("no puzzle found")))
    }

    fn kind(&mut self, index: usize) -> Option<&Kind> {
        while self.ahead.len() <= index && index < LOOKAHEAD {
            match self.lines.next()? {
                Ok(line) => {
                    let kind = Kind::of(line.content());
                    self.ahead.push_back((line, kind));
                }
                Err(problem) => self.failure = Some(problem),
            }
        }
        self.ahead.get(index).map(|(_, kind)| kind)
    }

    /// The row at `index`, among the lines read so far.
    fn row(&self, index: usize) -> Option<&Row> {
        match self.ahead.get(index) {
            Some((_, Kind::Row(row))) => Some(row),
            _ => None,
        }
    }

    fn fits(&self, index: usize, width: usize) -> bool {
        self.row(index)
            .is_some_and(|row| row.cells(width).is_some())
    }

    fn take(&mut self, count: usize) -> Vec<Line> {
        self.ahead.drain(..count).map(|(line, _)| line).collect()
    }

    /// The first row with a clue from `index` on, unless a title comes first.
    fn next_with_clues(&mut self, mut index: usize) -> Option<usize> {
        loop {
            match self.kind(index)? {
                Kind::Prose => return None,
                Kind::Row(row) if row.has_clues => return Some(index),
                _ => index += 1,
            }
        }
    }

    fn starting_with_row(&mut self) -> Option<Piece> {
        let (width, has_clues) = self.row(0).map(|row| (row.width(), row.has_clues))?;
        self.refused_width.take_if(|refused| *refused != width);
        if self.refused_width.is_some() {
            return self.take(1).pop().map(Piece::Spacing);
        }
        if self.is_too_large(width, has_clues) {
            self.refused_width = Some(width);
            return Some(self.malformed(1, 0, too_large(width)));
        }
        if !has_clues && self.is_ruler(width) {
            return self.take(1).pop().map(Piece::Spacing);
        }
        if self.is_whole_puzzle(0) {
            return Some(self.grid(&[0], width.isqrt(), width));
        }
        if let Some(rows) = self.complete_grid(0, width) {
            return Some(self.grid(&rows, width, width));
        }
        self.irregular(width)
    }

    /// Whether the first line starts a square of lines that is too wide to be a grid.
    fn is_too_large(&mut self, width: usize, has_clues: bool) -> bool {
        if width <= LARGEST_SIZE || has_clues && self.is_whole_puzzle(0) {
            return false;
        }
        let is_like = |kind: &Kind| match kind {
            // An empty grid may be the first of many that stand one to a line.
            Kind::Row(row) if !has_clues && row.has_clues && row.suits(width.isqrt()) => false,
            Kind::Row(row) => row.width() == width,
            _ => false,
        };
        (1..=LARGEST_SIZE).all(|index| self.kind(index).is_some_and(is_like))
    }

    /// Whether the first line, which has only blanks, is there for show.
    fn is_ruler(&mut self, width: usize) -> bool {
        if let Some(model) = self.next_with_clues(0) {
            let alike = self
                .row(0)
                .zip(self.row(model))
                .is_some_and(|(row, model)| row.is_written_like(model));
            if alike && self.fits(model, width) {
                return self.is_above_a_grid(width);
            }
            let is_empty_grid = self
                .complete_grid(0, width)
                .is_some_and(|rows| !rows.contains(&model));
            if self.could_be_a_ruler(0) && !is_empty_grid {
                return true;
            }
        }
        let closes_a_grid = self.previous.is_some_and(|(_, many_lines)| many_lines);
        self.complete_grid(0, width).is_none() && (closes_a_grid || !self.is_whole_puzzle(0))
    }

    fn could_be_a_ruler(&mut self, index: usize) -> bool {
        matches!(self.kind(index), Some(Kind::Row(row)) if row.could_be_a_ruler())
    }

    fn has_clues(&mut self, index: usize) -> bool {
        matches!(self.kind(index), Some(Kind::Row(row)) if row.has_clues)
    }

    /// Whether the first line, which looks like a row of blanks, would be one row too many.
    fn is_above_a_grid(&mut self, size: usize) -> bool {
        self.could_be_a_ruler(0)
            && self.complete_grid(1, size).is_some_and(|rows| {
                let end = extent(&rows);
                self.has_clues(end - 1) && !self.has_clues(end)
            })
    }

    /// Whether the line at `start` is a puzzle by itself. Sixteen cells may be a 4x4 grid or a row
    /// of a 16x16 one, and then the symbols of the lines that follow decide.
    fn is_whole_puzzle(&mut self, start: usize) -> bool {
        let Some(first) = self.row(start) else {
            return false;
        };
        let (width, size) = (first.width(), first.width().isqrt());
        if size * size != width || size < SMALLEST_SIZE {
            return false;
        }
        if width > LARGEST_SIZE && first.suits(size) {
            return true;
        }
        let (mut lines, mut suited, mut unsuited) = (0, 0, 0);
        for index in start.. {
            match self.kind(index) {
                Some(Kind::Row(row)) if row.width().abs_diff(width) <= 2 => {
                    lines += 1;
                    suited += usize::from(row.has_clues && row.suits(size));
                    unsuited += usize::from(!row.suits(size));
                }
                Some(Kind::Empty | Kind::Ruler) => {}
                Some(Kind::Row(row)) if !row.has_clues => {}
                _ => break,
            }
            if lines == width.min(LARGEST_SIZE) {
                return suited > unsuited;
            }
        }
        lines == 1 || suited >= unsuited
    }

    /// The rows from `start` on of a grid of side `size`: up to `size` of them, of any width.
    fn rows(&mut self, start: usize, size: usize) -> Vec<usize> {
        let mut rows = Vec::with_capacity(size);
        let mut model = None;
        // How many rows there were at the latest empty line.
        let mut before_gap = 0;
        for index in start.. {
            // An empty line may part two bands of a grid, or a grid that lacks a row from the next
            // grid. In the second case, the rows after it run on past the end.
            if rows.len() == size && before_gap == 0 {
                break;
            }
            let is_row = match self.kind(index) {
                None | Some(Kind::Prose) => break,
                Some(Kind::Empty | Kind::Ruler) if rows.len() == size => break,
                Some(Kind::Empty) => {
                    before_gap = rows.len();
                    false
                }
                Some(Kind::Ruler) => false,
                Some(Kind::Row(row)) if row.has_clues => {
                    if row.width() > LARGEST_SIZE.max(2 * size) {
                        break;
                    }
                    model = model.or(Some(index));
                    true
                }
                Some(Kind::Row(_)) => self.is_blank_row(index, size, model.unwrap_or(start)),
            };
            if is_row && rows.len() == size {
                if self.fits(index, size) {
                    rows.truncate(before_gap);
                }
                break;
            }
            rows.extend(is_row.then_some(index));
        }
        rows
    }

    /// The rows of a grid whose rulers look like rows of blanks, and show only by parting it into
    /// equal bands.
    fn ruled_rows(&mut self, start: usize, size: usize) -> Option<Vec<usize>> {
        let height = (0..=size / 2).find(|&rows| !self.has_clues(start + rows))?;
        if height < 2 || !size.is_multiple_of(height) {
            return None;
        }
        let end = start + size + size / height - 1;
        let is_between_bands = |index: &usize| (index - start) % (height + 1) == height;
        let is_regular = (start..end).all(|index| {
            if is_between_bands(&index) {
                self.could_be_a_ruler(index)
            } else {
                self.has_clues(index) && self.fits(index, size)
            }
        });
        (is_regular && !self.has_clues(end)).then(|| {
            (start..end)
                .filter(|index| !is_between_bands(index))
                .collect()
        })
    }

    fn is_blank_row(&self, index: usize, size: usize, model: usize) -> bool {
        let rows = self.row(index).zip(self.row(model));
        self.fits(index, size) && rows.is_some_and(|(row, model)| row.is_written_like(model))
    }

    fn complete_grid(&mut self, start: usize, size: usize) -> Option<Vec<usize>> {
        if !(SMALLEST_SIZE..=LARGEST_SIZE).contains(&size) {
            return None;
        }
        let rows = self
            .ruled_rows(start, size)
            .unwrap_or_else(|| self.rows(start, size));
        (rows.len() == size && rows.iter().all(|&index| self.fits(index, size))).then_some(rows)
    }

    /// Takes the lines up to the last of `rows`, each of which has `width` cells.
    fn grid(&mut self, rows: &[usize], size: usize, width: usize) -> Piece {
        self.previous = Some((width, rows.len() > 1));
        if size > LARGEST_SIZE {
            return self.malformed(1, 0, too_large(size));
        }
        let mut cells = Vec::with_capacity(size * size);
        for &line in rows {
            let row = self
                .row(line)
                .and_then(|row| row.cells(width))
                .unwrap_or_default();
            cells.extend(row.iter().map(|cell| PlacedCell {
                line,
                cell: cell.clone(),
            }));
        }
        let lines = self.take(extent(rows));
        Piece::Grid(Grid { lines, size, cells })
    }

    fn malformed(&mut self, lines: usize, culprit: usize, cause: String) -> Piece {
        let problem = Problem::bad_input(cause).on_line(self.ahead[culprit].0.number);
        Piece::Malformed(self.take(lines), problem)
    }

    /// The width of most of the next few rows, or of the first if there is a tie.
    fn usual_width(&mut self) -> Option<usize> {
        let mut widths = Vec::new();
        let mut next = 0;
        while widths.len() < VOTERS.min(widths.first().map_or(1, |&first: &usize| first.max(4)))
            && let Some(index) = self.next_with_clues(next)
        {
            widths.push(self.row(index)?.width());
            next = index + 1;
        }
        let votes = |width: &usize| widths.iter().filter(|&other| other == width).count();
        widths.iter().rev().copied().max_by_key(votes)
    }

    /// The piece that starts with a row of `width` cells, and is not a grid of that size.
    fn irregular(&mut self, width: usize) -> Option<Piece> {
        let size = self.usual_width().unwrap_or(width);
        for size in [size, self.row(0)?.least_width()] {
            if let Some(rows) = self.complete_grid(0, size) {
                return Some(self.grid(&rows, size, size));
            }
        }
        let next = self.next_with_clues(1);
        let next_width = next.and_then(|index| self.row(index)).map(Row::width);
        let stands_alone = match next.zip(next_width) {
            None => true,
            Some((_, next_width)) if next_width == width => false,
            Some((index, next_width)) => {
                self.is_whole_puzzle(index) || self.complete_grid(1, next_width).is_some()
            }
        };
        let is_extra_row = self.previous == Some((width, true));
        if stands_alone && !is_extra_row && self.row(0)?.could_be_a_title() {
            return self.take(1).pop().map(Piece::Prose);
        }
        if stands_alone || width > LARGEST_SIZE && size > LARGEST_SIZE {
            let cause = if is_extra_row {
                format!("this row is left over after a grid of {width} rows")
            } else {
                let cells = counted(width, "cell");
                format!("this line has {cells}: it is neither a whole puzzle nor a row of a grid")
            };
            return Some(self.malformed(1, 0, cause));
        }
        let rows = self.rows(0, size.min(LARGEST_SIZE));
        let odd_one = rows.iter().copied().find(|&index| !self.fits(index, size));
        let (culprit, cause) = match odd_one {
            Some(index) => {
                let cells = counted(self.row(index)?.width(), "cell");
                (
                    index,
                    format!("this row has {cells}, but the grid's other rows have {size}"),
                )
            }
            None if size < SMALLEST_SIZE => (0, too_small(size)),
            None => {
                let found = counted(rows.len(), "row");
                (
                    0,
                    format!("the grid that starts here has {found}, but needs {size}"),
                )
            }
        };
        Some(self.malformed(extent(&rows), culprit, cause))
    }
}

/// How many lines reach to the last of `rows`. At least one, so that the reader always moves on.
fn extent(rows: &[usize]) -> usize {
    rows.last().map_or(1, |last| last + 1)
}

fn too_large(size: usize) -> String {
    format!("a grid of {size}x{size} is too large: the limit is {LARGEST_SIZE}x{LARGEST_SIZE}")
}

fn too_small(size: usize) -> String {
    format!("a grid of {size}x{size} is too small: the least is {SMALLEST_SIZE}x{SMALLEST_SIZE}")
}
