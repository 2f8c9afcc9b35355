//! Cuts a file into puzzles and the text between them.
//!
//! Every line ends up in exactly one piece, in order. A malformed puzzle is one piece too, so that
//! the puzzles after it are still found. The reader looks about one grid ahead at most.

use std::collections::VecDeque;

use super::alphabet::{GAP, Symbol};
use super::format::{Cell, Kind, LARGEST_SIZE, Row, SMALLEST_SIZE};
use super::grid::Grid;
use crate::puzzles::lines::{Line, Lines};
use crate::puzzles::report::{Problem, counted};

/// The most lines from one row of a grid to the next.
const ROW_SPACING: usize = 16;

pub enum Piece {
    /// A title or a comment.
    Prose(Line),
    /// An empty line, a ruler or labels outside a grid.
    Spacing(Line),
    Grid(Grid),
    /// With the lines that it spoils.
    Malformed(Vec<Line>, Problem),
}

pub struct Reader {
    lines: Lines,
    /// Lines that have been read and are in no piece yet. Indices below count from its front.
    ahead: VecDeque<Row>,
    /// What ended the file early.
    failure: Option<Problem>,
    /// The cells to a line of the latest puzzle, and whether it had only one line.
    previous: Option<(usize, bool)>,
}

/// What the rows of one grid share: an index in `FORMATS`, and their number of cells in it.
type Shape = (usize, usize);

/// A grid's cells, and the index of the line after its last row.
type Found = (Vec<Cell>, usize);

impl Iterator for Reader {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let Some(kind) = self.kind(0) else {
            let is_empty = self.previous.replace((0, false)).is_none();
            let empty = is_empty.then(|| Problem::bad_input("no puzzle found"));
            return Some(Piece::Malformed(Vec::new(), self.failure.take().or(empty)?));
        };
        if kind == Kind::Prose {
            return self.take(1).pop().map(Piece::Prose);
        }
        if matches!(kind, Kind::Empty | Kind::Ruler) || self.is_heading() {
            return self.take(1).pop().map(Piece::Spacing);
        }
        let Some((cells, end)) = self.one_line(0).or_else(|| self.grid(0)) else {
            return self.malformed();
        };
        let size = cells.len().isqrt();
        self.previous = Some((if end == 1 { cells.len() } else { size }, end == 1));
        Some(match size {
            ..=LARGEST_SIZE => Piece::Grid(Grid::new(self.take(end), cells)),
            _ => self.refuse(1, 0, wrong_size(size)),
        })
    }
}

impl Reader {
    pub fn new(lines: Lines) -> Self {
        Self {
            lines,
            ahead: VecDeque::new(),
            failure: None,
            previous: None,
        }
    }

    fn kind(&mut self, index: usize) -> Option<Kind> {
        while self.ahead.len() <= index {
            match self.lines.next()? {
                Ok(line) => self.ahead.push_back(Row::new(line)),
                Err(problem) => self.failure = Some(problem),
            }
        }
        Some(self.ahead[index].kind)
    }

    fn take(&mut self, count: usize) -> Vec<Line> {
        self.ahead.drain(..count).map(|row| row.line).collect()
    }

    /// The shape of a line in each format that fits it.
    fn shapes(&self, index: usize) -> Vec<Shape> {
        let widths = self.ahead[index].readings.iter().map(Vec::len);
        widths.enumerate().filter(|shape| shape.1 > 0).collect()
    }

    fn cells(&self, index: usize, (format, width): Shape) -> Option<&[Cell]> {
        Some(&self.ahead[index].readings[format][..]).filter(|cells| cells.len() == width)
    }

    fn table(&self, rows: &[usize], shape: Shape) -> Option<Vec<&[Cell]>> {
        rows.iter().map(|&row| self.cells(row, shape)).collect()
    }

    /// Whether a line has this shape, and is certainly no ruler.
    fn is_row(&mut self, index: usize, shape: Shape) -> bool {
        matches!(self.kind(index), Some(Kind::Clues | Kind::Blanks))
            && self.cells(index, shape).is_some()
    }

    /// The first line from `start` on that has a clue or the right shape, unless prose comes first.
    fn next_row(&mut self, start: usize, shape: Shape) -> Option<usize> {
        for index in start..start + ROW_SPACING {
            match self.kind(index)? {
                Kind::Prose => break,
                Kind::Empty | Kind::Ruler => {}
                Kind::Blanks | Kind::RulerOrRow(_) if self.cells(index, shape).is_none() => {}
                _ => return Some(index),
            }
        }
        None
    }

    /// The line at `start` as a whole puzzle. Sixteen cells could also be a row of a larger grid,
    /// so the first line of that shape that leans either way decides.
    fn one_line(&mut self, start: usize) -> Option<Found> {
        let is_square = |&(_, width): &Shape| width.isqrt().pow(2) == width && width >= 16;
        let shape @ (_, width) = self.shapes(start).into_iter().find(is_square)?;
        let most = width.min(LARGEST_SIZE + 1);
        let (mut next, mut lines, mut leans, mut has_clues) = (start, 0, 0, false);
        while leans == 0
            && lines < most
            && let Some(index) = self.next_row(next, shape)
            && let Some(cells) = self.cells(index, shape)
        {
            leans = leaning(cells);
            has_clues |= cells.iter().any(|cell| cell.symbol.is_clue());
            (next, lines) = (index + 1, lines + 1);
        }
        // Hyphens are an empty puzzle only if alone, or among other puzzles of one line.
        let is_ruler = !has_clues
            && !self.is_row(start, shape)
            && self.previous != Some((width, true))
            && (self.previous.is_some()
                || (next..next + 3)
                    .any(|line| self.kind(line).is_some_and(|kind| kind != Kind::Empty)));
        let is_puzzle = leans > 0 || leans == 0 && (has_clues || lines < most);
        (is_puzzle && !is_ruler).then_some((self.cells(start, shape)?.to_vec(), start + 1))
    }

    /// The grid that starts at `start`, in the first format that gives a whole one.
    fn grid(&mut self, start: usize) -> Option<Found> {
        self.shapes(start).into_iter().find_map(|shape| {
            let rows = self.rows(start, shape, None);
            let rows = self.ruled_rows(&rows, shape).unwrap_or(rows);
            Some((square(&self.table(&rows, shape)?)?, rows.last()? + 1))
        })
    }

    /// The rows of a grid from `start` on, leaving out lines of the kind `ruler`. A row with clues
    /// is taken even if it is too short or too long, so that a message can name it.
    fn rows(&mut self, start: usize, shape: Shape, ruler: Option<Kind>) -> Vec<usize> {
        let most = match shape.1 {
            // Indented JSON has one cell to a line.
            1 => LARGEST_SIZE.pow(2),
            width => width.min(LARGEST_SIZE + 1),
        };
        let (mut rows, mut next, mut before_gap) = (Vec::new(), start, 0);
        while rows.len() < most
            && next <= start + most * ROW_SPACING
            && let Some(index) = self.next_row(next, shape)
            && self.ahead[index].width() <= LARGEST_SIZE.max(2 * shape.1)
        {
            if (next..index).any(|line| self.ahead[line].kind == Kind::Empty) {
                before_gap = rows.len();
            }
            rows.extend((Some(self.ahead[index].kind) != ruler).then_some(index));
            next = index + 1;
        }
        // If rows go on past the end, the latest empty line ended a grid that is short of rows.
        if before_gap > 0 && self.is_row(next, shape) {
            rows.truncate(before_gap);
        }
        rows
    }

    /// The grid of `rows` without its lines of hyphens, if those are rulers. They are if the other
    /// rows write their blanks differently, or if they divide a whole grid into equal bands.
    fn ruled_rows(&mut self, rows: &[usize], shape @ (_, size): Shape) -> Option<Vec<usize>> {
        let mark = rows.iter().find_map(|&row| match self.ahead[row].kind {
            Kind::RulerOrRow(mark) => Some(mark),
            _ => None,
        })?;
        let rows = self.rows(rows[0], shape, Some(Kind::RulerOrRow(mark)));
        let (&first, &last) = (rows.first()?, rows.get(size - 1)?);
        let height = (1..size).find(|&n| rows[n] != first + n).unwrap_or(size);
        let is_banded = size % height == 0 && (0..size).all(|n| rows[n] == first + n + n / height);
        let table = self.table(&rows, shape)?;
        let symbols = Vec::from_iter(table.into_iter().flatten().map(|cell| cell.symbol));
        let has_blanks = symbols.iter().any(|s| !s.is_clue() || !s.suits(size));
        let is_unlike = has_blanks && !symbols.contains(&mark);
        (is_unlike || is_banded && !self.is_row(last + 1, shape)).then_some(rows)
    }

    /// Whether the first line is column labels or hyphens, above a grid that is whole without it.
    fn is_heading(&mut self) -> bool {
        let is_faint = |row: &Row| matches!(row.kind, Kind::RulerOrRow(_));
        let is_labels = |cells: &Vec<Cell>| {
            let labels = cells.iter().filter(|cell| cell.symbol != GAP);
            counts_up(labels.clone()) && labels.count() >= SMALLEST_SIZE
        };
        let (first, format) = (&self.ahead[0], self.ahead[0].format);
        if (is_faint(first) || first.readings.iter().any(is_labels))
            && let Some(start) = self.next_row(1, (format, first.width()))
            && let Some((_, end)) = self.grid(start)
        {
            let is_unlike = is_faint(&self.ahead[0]) && self.ahead[start].format < format;
            return is_unlike
                || !is_faint(&self.ahead[end - 1]) && self.kind(end) != Some(Kind::Clues);
        }
        false
    }

    /// The piece that starts with a line of cells, where no format gives a whole grid.
    fn malformed(&mut self) -> Option<Piece> {
        let (format, width) = (self.ahead[0].format, self.ahead[0].width());
        // The first row may be the faulty one, so the grid's size is the median of three widths.
        let rows = self.rows(0, (format, width.max(3)), None);
        let mut widths = Vec::from_iter(rows.iter().take(3).map(|&row| self.ahead[row].width()));
        widths.sort_unstable();
        let size = widths.get(1).copied().unwrap_or(width);
        let follows_grid = self.previous == Some((width, false));
        if width > LARGEST_SIZE && size == width && rows.len() > LARGEST_SIZE && !follows_grid {
            self.previous = Some((width, false));
            return Some(self.refuse(1, 0, wrong_size(width)));
        }
        if self.ahead[0].kind != Kind::Clues || width > LARGEST_SIZE && follows_grid {
            return self.take(1).pop().map(Piece::Spacing);
        }
        let is_puzzle = |next| self.one_line(next).or_else(|| self.grid(next)).is_some();
        if size > LARGEST_SIZE
            || rows
                .get(1)
                .is_none_or(|&second| (1..=second).any(is_puzzle))
        {
            // A date or a serial number is short, and has few blanks.
            let cells = self.ahead[0].readings[format].iter();
            let blanks = cells.filter(|cell| matches!(cell.symbol, Symbol::Blank('-' | '.')));
            let mut characters =
                self.ahead[0].readings[format]
                    .iter()
                    .filter_map(|cell| match cell.symbol {
                        Symbol::Other(character) => Some(character),
                        _ => None,
                    });
            let foreign_digit = characters.find(|character| character.is_numeric());
            let cells = counted(width, "cell");
            let cause = match (follows_grid, width, blanks.count()) {
                (true, ..) => format!("this row is left over after a grid of {width} rows"),
                (_, ..15, ..3) => return self.take(1).pop().map(Piece::Prose),
                _ if let Some(digit) = foreign_digit => {
                    format!("`{digit}` is not a plain digit: use 0 to 9")
                }
                _ => format!(
                    "this line has {cells}: it is neither a whole puzzle nor a row of a grid"
                ),
            };
            return Some(self.refuse(1, 0, cause));
        }
        let rows = self.rows(0, (format, size), None);
        let is_odd = |&&row: &&usize| self.shapes(row).iter().all(|shape| shape.1 != size);
        let odd = rows.iter().find(is_odd).copied();
        let found = counted(rows.len(), "row");
        let after = rows.last().unwrap_or(&0) + 1;
        let is_cut_short = self.kind(after) == Some(Kind::Prose);
        let cause = match odd.map(|row| counted(self.ahead[row].width(), "cell")) {
            Some(cells) => format!("this row has {cells}, but the grid's other rows have {size}"),
            None if size < SMALLEST_SIZE => wrong_size(size),
            None if rows.len() == size => "the rows of this grid are in different formats".into(),
            None if is_cut_short => format!(
                "the grid that starts here has {found}, but needs {size}: line {} has text that is not a cell",
                self.ahead[after].line.number
            ),
            None => format!("the grid that starts here has {found}, but needs {size}"),
        };
        Some(self.refuse(after, odd.unwrap_or(0), cause))
    }

    fn refuse(&mut self, lines: usize, culprit: usize, cause: String) -> Piece {
        self.previous.get_or_insert((0, false));
        let problem = Problem::bad_input(cause).on_line(self.ahead[culprit].line.number);
        Piece::Malformed(self.take(lines), problem)
    }
}

fn wrong_size(size: usize) -> String {
    let fault = if size > LARGEST_SIZE {
        "large"
    } else {
        "small"
    };
    format!("a grid of {size}x{size} is too {fault}: use {SMALLEST_SIZE} to {LARGEST_SIZE} rows")
}

/// The cells of `table`, if they make a square. A table that is too wide first loses a column of
/// labels, then empty columns on the right, and then empty columns on the left.
fn square(table: &[&[Cell]]) -> Option<Vec<Cell>> {
    let (width, height) = (table.first()?.len(), table.len());
    let column = |index: usize| table.iter().map(move |row| &row[index]);
    let is_empty = |&index: &usize| column(index).all(|cell| cell.symbol == GAP);
    let mut columns = usize::from(width > height && counts_up(column(0)))..width;
    while columns.len() > height && is_empty(&(columns.end - 1)) {
        columns.end -= 1;
    }
    while columns.len() > height {
        columns.next().filter(is_empty)?;
    }
    let cells = Vec::from_iter(table.iter().flat_map(|row| &row[columns.clone()]).cloned());
    let size = if width == 1 { height.isqrt() } else { height };
    // A grid that lacks a row must not pass for a smaller grid with a margin.
    let is_sound = width <= size || cells.iter().all(|cell| cell.symbol.suits(size));
    (is_sound && size >= SMALLEST_SIZE && cells.len() == size * size).then_some(cells)
}

/// Whether the cells are labels, which count from 0, from 1 or from `A`.
fn counts_up<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    let is_label = |(cell, n): (&Cell, u8)| {
        cell.symbol == Symbol::Number(n) || cell.symbol.letter() == Some(n)
    };
    (0..2).any(|first| cells.clone().zip(first..=u8::MAX).all(is_label))
}

/// Positive if a square number of cells looks like a whole puzzle, which repeats its symbols.
/// Negative if it looks like a row, which has symbols that so small a puzzle would not.
fn leaning(cells: &[Cell]) -> isize {
    let mut clues = Vec::from_iter(cells.iter().map(|cell| cell.symbol).filter(|s| s.is_clue()));
    clues.sort_unstable();
    let size = cells.len().isqrt();
    let lean = |same: &[Symbol]| isize::from(same.len() > 1) - isize::from(!same[0].suits(size));
    clues.chunk_by(Symbol::eq).map(lean).sum()
}
