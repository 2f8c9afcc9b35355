//! The formats in which a line can hold the cells of a grid. `docs/puzzles.md` shows each.
//!
//! A line may make sense in several formats, so a `Row` keeps a reading for each. `reader` takes
//! the first format in which a whole grid can be read.

use std::ops::Range;

use nom::Offset;

use super::alphabet::{GAP, HYPHEN, Symbol};
use crate::puzzles::lines::Line;

pub const SMALLEST_SIZE: usize = 4;
pub const LARGEST_SIZE: usize = 36;

/// Splits a line into the text of its cells.
type Splitter = fn(&str) -> Option<Vec<&str>>;

/// They are tried in this order.
pub const FORMATS: [Splitter; 5] = [frame, separated, spreadsheet, characters, exclamations];

/// `| 5   3 |   7   |`: a cell in every other column, and a space for a blank.
fn frame(line: &str) -> Option<Vec<&str>> {
    let is_wall = |character| "|│┃║".contains(character);
    let inside = line.trim().strip_prefix(is_wall)?.strip_suffix(is_wall)?;
    let is_spaced = inside.chars().step_by(2).all(|c| c == ' ');
    let columns = each_character(inside).skip(1).step_by(2);
    let cells = columns.filter(|column| !column.contains(is_wall));
    (is_spaced && !line.contains(USUAL_BLANKS)).then(|| cells.collect())
}

/// `5 . 12` or `[5, null, 12.0]`: a cell to a word. This leaves out `1,,3`, which has three cells,
/// and `12 34`, which has four.
fn separated(line: &str) -> Option<Vec<&str>> {
    let words = words(line);
    let has_gap = [",,", ";;", "\t\t"].iter().any(|gap| line.contains(gap));
    let has_blank = words.iter().any(|word| word.starts_with(USUAL_BLANKS));
    let is_in_pairs = words.len() <= 9 && words.iter().all(|word| word.len() == 2);
    ((has_blank || !has_gap) && (!is_in_pairs || line.contains('['))).then_some(words)
}

/// `5,,12`: a cell to a field, and nothing for a blank.
fn spreadsheet(line: &str) -> Option<Vec<&str>> {
    let delimiter = ",;\t".chars().find(|&c| line.contains(c))?;
    let cell = |field| match words(field)[..] {
        [] => Some(&field[field.len()..]),
        [word] if !field.contains(['[', '{', '(']) => Some(word),
        _ => None,
    };
    line.split(delimiter).map(cell).collect()
}

/// `5.3|.7.`: a cell to a character. A puzzle that is one long word may share its line with a name,
/// a rating or its solution.
fn characters(line: &str) -> Option<Vec<&str>> {
    let mut words = words(line);
    let mut long = words.iter().filter(|word| word.len() > LARGEST_SIZE);
    if let Some(&puzzle) = long.next()
        && let length = puzzle.chars().count()
        && length.isqrt().pow(2) == length
        && !long.any(|word| word.contains(USUAL_BLANKS))
    {
        words = vec![puzzle];
    }
    // A wall is never doubled.
    (!line.contains("!!")).then(|| words.into_iter().flat_map(each_character).collect())
}

/// `5!3!7!`: a cell to a character, where `!` is a blank and not a wall.
fn exclamations(line: &str) -> Option<Vec<&str>> {
    let cells = each_character(line).filter(|&cell| cell == "!" || !cell.contains(is_separator));
    line.contains('!').then(|| cells.collect())
}

const USUAL_BLANKS: [char; 4] = ['-', '.', '_', '0'];

fn each_character(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

/// The text between separators, and the empty text inside `""`. Program text around a list of
/// lists is left out.
fn words(line: &str) -> Vec<&str> {
    let line = &line[..line.rfind("]]").unwrap_or(line.len())];
    let line = &line[line.find("[[").unwrap_or(0)..];
    let is_quoted = |word: &&str| {
        let (before, after) = line.split_at(line.offset(word));
        let quotes = |quote| before.ends_with(quote) && after.starts_with(quote);
        quotes('"') || quotes('\'')
    };
    let words = line.split(is_separator);
    Vec::from_iter(words.filter(|word| !word.is_empty() || is_quoted(word)))
}

pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || !c.is_alphanumeric() && "|!,;:\"'[]{}()│┃║┊┆¦\u{200b}\u{feff}".contains(c)
}

/// Whether the line is drawn with characters that only a ruler has. Stars alone may be blanks.
pub fn is_ruler(line: &str) -> bool {
    let is_art = |c| matches!(c, '+' | '=' | '~' | '*' | '#' | '\u{2500}'..='\u{257f}');
    !line.contains(char::is_alphanumeric)
        && (line.contains(|c| is_art(c) && !is_separator(c)) || line.contains("|:-"))
        && line.contains(|c| c != '*' && !is_separator(c))
}

#[derive(Clone)]
pub struct Cell {
    pub symbol: Symbol,
    /// The number of its line, and its bytes there.
    pub line: usize,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Empty,
    Ruler,
    /// A title or a comment.
    Prose,
    /// Hyphens, stars or empty fields. Only the lines around it show if it is a row of blanks.
    RulerOrRow(Symbol),
    /// Blanks of any other kind.
    Blanks,
    /// Some cell is not a blank. Zeros count, because no ruler has them.
    Clues,
}

pub struct Row {
    pub line: Line,
    pub kind: Kind,
    /// Its cells in each of `FORMATS`. There are none in a format that does not fit.
    pub readings: [Vec<Cell>; FORMATS.len()],
    /// The first format that fits.
    pub format: usize,
}

impl Row {
    pub fn new(line: Line) -> Self {
        // Cells are in UTF-8, so a line in another encoding can only be a title.
        let text = str::from_utf8(line.content()).unwrap_or("#title");
        let readings = FORMATS.map(|split| {
            let words = split(text).unwrap_or_default();
            let cell = |word: &&str| {
                let (symbol, start) = (Symbol::of(word, words.len())?, text.offset(word));
                let (line, span) = (line.number, start..start + word.len());
                Some(Cell { symbol, line, span })
            };
            Option::from_iter(words.iter().map(cell)).unwrap_or_else(Vec::new)
        });
        let format = readings.iter().position(|cells| !cells.is_empty());
        let format = format.unwrap_or(0);
        Self {
            kind: kind(text, &readings[format]),
            line,
            readings,
            format,
        }
    }

    pub fn width(&self) -> usize {
        self.readings[self.format].len()
    }
}

fn kind(line: &str, cells: &[Cell]) -> Kind {
    let line = line.trim_start_matches('\u{feff}').trim();
    let symbols = Vec::from_iter(cells.iter().map(|cell| cell.symbol));
    let star = Symbol::Other('*');
    if line.is_empty() && cells.is_empty() {
        Kind::Empty
    } else if cells.is_empty() || is_ruler(line) {
        Kind::Ruler
    } else if line.starts_with(['#', '%', '`'])
        || line.starts_with("//")
        || is_title(line, &symbols)
    {
        Kind::Prose
    } else if symbols.iter().any(|&s| !s.is_blank() && s != star) {
        Kind::Clues
    } else {
        let mut marks = [HYPHEN, star, GAP].into_iter();
        let mark = marks.find(|mark| symbols.contains(mark));
        mark.map_or(Kind::Blanks, Kind::RulerOrRow)
    }
}

/// Whether the line has words or a time of day. A stray symbol or two do not make a row a title.
fn is_title(line: &str, symbols: &[Symbol]) -> bool {
    let width = symbols.len();
    let is_row = width <= LARGEST_SIZE;
    // A puzzle in the digits of another script is to be refused, and not passed over.
    let is_foreign_digit = |symbol: &&Symbol| matches!(symbol, Symbol::Other(c) if c.is_numeric());
    if symbols.iter().filter(is_foreign_digit).count() >= SMALLEST_SIZE.pow(2) {
        return false;
    }
    let size = if is_row { width } else { width.isqrt() + 1 };
    // Words repeat their letters. A row repeats only its blank, which may be an `x`.
    let is_stray = |&(index, &symbol): &(usize, &Symbol)| {
        matches!(symbol, Symbol::Other(c) if !"xX*?".contains(c))
            && (!symbol.suits(size) || is_row && symbols[..index].contains(&symbol))
    };
    let strays = Vec::from_iter(symbols.iter().enumerate().filter(is_stray));
    let is_time = |run: &[u8]| matches!(run, [b' ' | b'T', b'0'..=b'2', _, b':', b'0'..=b'5']);
    let is_name = |run: &[u8]| matches!(run, [b'A'..=b'Z', b'a'..=b'w', b'a'..=b'w' | b'y']);
    let has_letters = symbols.iter().any(|symbol| symbol.letter().is_some());
    strays.iter().any(|stray| stray.1 != strays[0].1)
        && (3 * strays.len() >= width || strays.len() >= 4 && width < 64)
        || width < 64 && has_letters && line.as_bytes().windows(3).any(is_name)
        || line.as_bytes().windows(5).any(is_time)
}
