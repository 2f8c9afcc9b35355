//! Finds the cells in one line of a pasted grid.
//!
//! One line cannot always say what it is: nine hyphens may be a ruler or a row of blanks. A `Row`
//! is whatever could be a row, and `reader` decides from the lines around it.

use std::ops::Range;

use super::LARGEST_SIZE;
use crate::puzzles::lines::BYTE_ORDER_MARK;

/// What a cell holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Symbol {
    /// `-`, `.` or `_`.
    Blank,
    /// Nothing, between two commas or tabs: a spreadsheet's blank.
    Gap,
    /// One or two decimal digits. Zero is a blank in some grids and a clue in others.
    Number(u8),
    Other(char),
}

#[derive(Clone)]
pub struct Cell {
    pub symbol: Symbol,
    /// Its bytes in the line.
    pub span: Range<usize>,
}

pub enum Kind {
    Empty,
    Ruler,
    /// A title or a comment.
    Prose,
    Row(Row),
}

pub struct Row {
    cells: Vec<Cell>,
    /// The cells if empty fields are counted the other way, since a last comma may or may not
    /// stand before a blank.
    second_reading: Option<Vec<Cell>>,
    /// Every cell is set off from the next.
    spaced: bool,
    /// Commas, semicolons or tabs part the cells, and no blank is written as a mark.
    may_have_gaps: bool,
    /// There is a cell that is no blank. Zeros count, so this is never a ruler.
    pub has_clues: bool,
}

impl Kind {
    pub fn of(content: &[u8]) -> Self {
        let Ok(text) = str::from_utf8(content) else {
            return Self::Prose;
        };
        let trimmed = text.trim_matches(|c: char| c.is_whitespace() || c == BYTE_ORDER_MARK);
        if trimmed.is_empty() && !text.contains('\t') {
            return Self::Empty;
        }
        if trimmed.chars().any(is_line_art) && !trimmed.chars().any(char::is_alphanumeric) {
            return Self::Ruler;
        }
        let is_comment = ["#", "%", "//", "`"]
            .iter()
            .any(|start| trimmed.starts_with(start));
        let has_time = content
            .windows(5)
            .any(|run| matches!(run, [b' ' | b'T', b'0'..=b'2', _, b':', b'0'..=b'5']));
        if is_comment || has_time {
            return Self::Prose;
        }
        match Row::read(text) {
            row if row.cells.is_empty() && trimmed.is_empty() => Self::Empty,
            row if row.cells.is_empty() => Self::Ruler,
            row if row.reads_as_words() => Self::Prose,
            row => Self::Row(row),
        }
    }
}

impl Row {
    fn read(text: &str) -> Self {
        let words = words(text);
        let spaced = each_is_a_cell(text, &words);
        let cells: Vec<_> = if spaced {
            words
                .into_iter()
                .map(|span| word_cell(text, span))
                .collect()
        } else {
            let words = whole_puzzle(text, &words).map_or(&words[..], std::slice::from_ref);
            let mut cells = Vec::with_capacity(text.len());
            for word in words {
                cells.extend(
                    text[word.clone()]
                        .char_indices()
                        .map(|(offset, character)| {
                            let start = word.start + offset;
                            Cell {
                                symbol: symbol(character),
                                span: start..start + character.len_utf8(),
                            }
                        }),
                );
            }
            cells
        };
        let holds = |symbol| cells.iter().any(|cell| cell.symbol == symbol);
        let has_clues = cells.iter().any(|cell| cell.symbol != Symbol::Blank);
        let fields = (spaced && !holds(Symbol::Blank))
            .then(|| fields(text, &cells))
            .flatten();
        // A gap at either end may be no more than an indent or a last comma.
        let gap_within =
            |fields: &[Cell], skip| fields[skip..fields.len() - 1].iter().any(Cell::is_gap);
        let has_zero = holds(Symbol::Number(0));
        let may_have_gaps = fields
            .as_ref()
            .is_some_and(|fields| !has_zero || gap_within(fields, 1));
        let (cells, second_reading) = match fields {
            Some(fields) if may_have_gaps && gap_within(&fields, 0) => (fields, Some(cells)),
            fields => (cells, fields),
        };
        Self {
            cells,
            second_reading,
            spaced,
            may_have_gaps,
            has_clues,
        }
    }

    /// The likeliest number of cells.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The cells, if there can be exactly `width` of them.
    pub fn cells(&self, width: usize) -> Option<&[Cell]> {
        let readings = [Some(&self.cells[..]), self.second_reading.as_deref()];
        readings
            .into_iter()
            .flatten()
            .find(|cells| cells.len() == width)
    }

    /// Whether this line of blanks is written like `model`, a row of the grid.
    pub fn is_written_like(&self, model: &Self) -> bool {
        if self.cells.iter().all(Cell::is_gap) {
            model.may_have_gaps
        } else {
            self.spaced == model.spaced
        }
    }

    /// Whether every clue could belong to a grid of side `size`.
    pub fn suits(&self, size: usize) -> bool {
        self.cells.iter().all(|cell| match cell.symbol {
            Symbol::Blank | Symbol::Gap => true,
            Symbol::Number(number) => usize::from(number) <= size,
            Symbol::Other(other) => {
                size > 9 && letter_index(other).is_some_and(|index| index < size)
            }
        })
    }

    /// Whether the line is as short as a date or a serial number, and has as few blanks.
    pub fn could_be_a_title(&self) -> bool {
        let blanks = self
            .cells
            .iter()
            .filter(|cell| cell.symbol == Symbol::Blank)
            .count();
        self.width() < 15 && blanks < 3
    }

    /// Whether the letters spell words. A stray symbol or two do not make a title of a row.
    fn reads_as_words(&self) -> bool {
        let width = self.width();
        let size = if width > LARGEST_SIZE {
            width.isqrt() + 1
        } else {
            width
        };
        let others: Vec<char> = self.cells.iter().filter_map(Cell::other).collect();
        let is_stray = |other: &char| letter_index(*other).is_none_or(|index| index >= size);
        let strays: Vec<char> = others.iter().copied().filter(is_stray).collect();
        let is_full_of_strays = strays.iter().any(|&stray| stray != strays[0])
            && (3 * strays.len() >= width || strays.len() >= 4 && width < 64);
        let is_capitalised =
            |run: &[char]| run[0].is_uppercase() && run[1..].iter().all(|c| c.is_lowercase());
        // In a wide row nearly every letter is a symbol, but it should occur only once.
        let repeats = || {
            (0..others.len())
                .filter(|&index| others[..index].contains(&others[index]))
                .count()
        };
        is_full_of_strays
            || !self.spaced && width < 64 && others.windows(3).any(is_capitalised)
            || (20..=LARGEST_SIZE).contains(&width) && repeats() > 4
    }
}

impl Cell {
    fn is_gap(&self) -> bool {
        self.symbol == Symbol::Gap
    }

    fn other(&self) -> Option<char> {
        match self.symbol {
            Symbol::Other(other) => Some(other),
            _ => None,
        }
    }
}

/// 0 for `A` or `a`, and so on.
pub fn letter_index(character: char) -> Option<usize> {
    character
        .is_ascii_alphabetic()
        .then(|| character.to_ascii_uppercase() as usize - 'A' as usize)
}

fn symbol(character: char) -> Symbol {
    match character {
        // Word processors turn hyphens into dashes.
        '-' | '.' | '_' | '·' | '–' | '—' => Symbol::Blank,
        '0'..='9' => Symbol::Number(character as u8 - b'0'),
        _ => Symbol::Other(character),
    }
}

pub fn is_separator(character: char) -> bool {
    matches!(
        character,
        '|' | ',' | ';' | ':' | '"' | '\'' | '[' | ']' | '{' | '}'
    ) || matches!(
        character,
        '│' | '┃' | '║' | '┊' | '┆' | '¦' | BYTE_ORDER_MARK
    ) || character.is_whitespace()
}

/// Whether only a ruler would have this character.
pub fn is_line_art(character: char) -> bool {
    matches!(character, '+' | '=' | '~' | '*' | '\u{2500}'..='\u{257f}') && !is_separator(character)
}

/// The runs of characters between separators.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (start, character) in text
        .char_indices()
        .filter(|&(_, character)| !is_separator(character))
    {
        let end = start + character.len_utf8();
        match words.last_mut() {
            Some(word) if word.end == start => word.end = end,
            _ => words.push(start..end),
        }
    }
    words
}

/// Tells `7 . 11 12`, which has a cell to a word, from `12 3-`, which has one to a character.
fn each_is_a_cell(text: &str, words: &[Range<usize>]) -> bool {
    let mut pairs = 0;
    for word in words {
        let mut symbols = text[word.clone()].chars().map(symbol);
        match (symbols.next(), symbols.next(), symbols.next()) {
            (_, None, _) => {}
            (Some(Symbol::Number(_)), Some(Symbol::Number(_)), None)
            | (Some(Symbol::Blank), Some(Symbol::Blank), None) => pairs += 1,
            // Only in a grid that is too large, which should be refused for its true size.
            (Some(Symbol::Number(_)), ..) if words.len() > 99 => {}
            _ => return false,
        }
    }
    pairs == 0 || pairs < words.len() || pairs > 9
}

fn word_cell(text: &str, span: Range<usize>) -> Cell {
    let word = &text[span.clone()];
    let first = word.chars().next().map_or(Symbol::Gap, symbol);
    Cell {
        symbol: word.parse().map_or(first, Symbol::Number),
        span,
    }
}

/// The word that holds a whole puzzle, in a line that also has a name, a rating or the solution.
fn whole_puzzle<'a>(text: &str, words: &'a [Range<usize>]) -> Option<&'a Range<usize>> {
    let mut long = words.iter().filter(|word| word.len() > LARGEST_SIZE);
    let first = long.next()?;
    let has_blanks = |word: &Range<usize>| text[word.clone()].contains(['-', '.', '_', '0']);
    (first.len().isqrt().pow(2) == first.len() && !long.any(has_blanks)).then_some(first)
}

/// The line as a spreadsheet's row, in which a field holds one of `cells` or a gap.
fn fields(text: &str, cells: &[Cell]) -> Option<Vec<Cell>> {
    let delimiter = [',', ';', '\t']
        .into_iter()
        .find(|&delimiter| text.contains(delimiter))?;
    if text.contains(['[', ']', '{', '}']) {
        return None;
    }
    let mut cells = cells.iter().peekable();
    let mut start = 0;
    let mut fields = Vec::new();
    for field in text.split(delimiter) {
        let end = start + field.len();
        let gap = end - usize::from(field.ends_with("\"\""));
        let cell = cells.next_if(|cell| cell.span.end <= end).cloned();
        fields.push(cell.unwrap_or(Cell {
            symbol: Symbol::Gap,
            span: gap..gap,
        }));
        if cells.peek().is_some_and(|cell| cell.span.end <= end) {
            return None;
        }
        start = end + 1;
    }
    Some(fields)
}
