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
    /// Nothing between two commas or tabs, or a space in a frame.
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
    /// Commas, semicolons, tabs or a frame place the cells, and no blank is written as a mark.
    may_have_gaps: bool,
    /// How its blanks seem to be written, if it has any.
    mark: Option<char>,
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
        if is_ruler(trimmed) {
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
        let has_clues = cells.iter().any(|cell| !cell.may_be_blank());
        let mark = mark(text, &cells);
        let unmarked = spaced && !holds(Symbol::Blank);
        if unmarked
            && !holds(Symbol::Number(0))
            && let Some(framed) = framed(text, &cells)
        {
            return Self {
                cells: framed,
                second_reading: Some(cells),
                spaced,
                may_have_gaps: true,
                mark,
                has_clues,
            };
        }
        let fields = unmarked.then(|| fields(text, &cells)).flatten();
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
            mark,
            has_clues,
        }
    }

    /// The likeliest number of cells.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells if empty places are not counted.
    pub fn least_width(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_gap()).count()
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
        if self.is_all_gaps() {
            return model.may_have_gaps;
        }
        // Hyphens and stars also make rulers, so they are blanks only among their like.
        let marks_agree = match self.mark {
            Some('-') => model.mark.is_none_or(|mark| mark == '-'),
            Some('*') => model.mark == self.mark,
            _ => true,
        };
        marks_agree && self.spaced == model.spaced
    }

    fn is_all_gaps(&self) -> bool {
        self.cells.iter().all(Cell::is_gap)
    }

    /// Whether it has nothing but what a ruler or an empty line may have.
    pub fn could_be_a_ruler(&self) -> bool {
        !self.has_clues && matches!(self.mark, None | Some('-' | '*'))
    }

    /// Whether every clue could belong to a grid of side `size`.
    pub fn suits(&self, size: usize) -> bool {
        self.cells.iter().all(|cell| match cell.symbol {
            Symbol::Blank | Symbol::Gap => true,
            Symbol::Number(number) => usize::from(number) <= size,
            Symbol::Other(other) => {
                self.mark == Some(other)
                    || size > 9 && letter_index(other).is_some_and(|index| index < size)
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
        // Words repeat most letters, but hardly an `x`.
        let blank = self
            .mark
            .filter(|mark| !mark.is_alphabetic() || matches!(mark, 'x' | 'X'));
        let others = self.cells.iter().filter_map(Cell::other);
        let others: Vec<char> = others.filter(|&other| Some(other) != blank).collect();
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

    fn may_be_blank(&self) -> bool {
        matches!(self.symbol, Symbol::Blank | Symbol::Other('*'))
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
        '-' | '.' | '_' | '·' | '•' | '–' | '—' | '−' => Symbol::Blank,
        '0'..='9' => Symbol::Number(character as u8 - b'0'),
        _ => Symbol::Other(character),
    }
}

pub fn is_separator(character: char) -> bool {
    matches!(
        character,
        '|' | ',' | ';' | ':' | '"' | '\'' | '[' | ']' | '{' | '}' | '(' | ')'
    ) || matches!(
        character,
        '│' | '┃' | '║' | '┊' | '┆' | '¦' | '\u{200b}' | BYTE_ORDER_MARK
    ) || character.is_whitespace()
}

/// Whether only a ruler would have this character.
pub fn is_line_art(character: char) -> bool {
    matches!(character, '+' | '=' | '~' | '*' | '\u{2500}'..='\u{257f}') && !is_separator(character)
}

/// Whether the line is a ruler in any company. Stars alone may be blanks.
fn is_ruler(line: &str) -> bool {
    let is_drawn = line.chars().any(is_line_art) || line.starts_with('#') || line.contains("|:-");
    is_drawn
        && !line.chars().any(char::is_alphanumeric)
        && !line
            .chars()
            .all(|character| character == '*' || is_separator(character))
}

/// How the blanks among `cells` are written: as a usual blank, or else as a symbol that repeats.
fn mark(text: &str, cells: &[Cell]) -> Option<char> {
    let repeats = |cell: &&Cell| {
        matches!(cell.symbol, Symbol::Number(0) | Symbol::Other(_))
            && cells
                .iter()
                .filter(|other| other.symbol == cell.symbol)
                .nth(1)
                .is_some()
    };
    // A ruler's corners may be dots, so a hyphen comes before any other blank.
    let blanks = cells.iter().filter(|cell| cell.may_be_blank());
    let blank = blanks.min_by_key(|cell| text.as_bytes()[cell.span.start] != b'-');
    let cell = blank.or_else(|| cells.iter().take(LARGEST_SIZE).find(repeats))?;
    text[cell.span.clone()].chars().next()
}

/// The runs of characters between separators. Program text around a list of lists is left out.
fn words(text: &str) -> Vec<Range<usize>> {
    let grid = text.find("[[").unwrap_or(0)..text.rfind("]]").unwrap_or(text.len());
    let mut words: Vec<Range<usize>> = Vec::new();
    for (start, character) in text
        .char_indices()
        .filter(|&(at, character)| grid.contains(&at) && !is_separator(character))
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
    if text.contains(['[', ']', '{', '}', '(', ')']) {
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

/// The line as a row in a frame, such as `| 5   3 |   7   |`, in which every other column holds one
/// of `cells` or a gap.
fn framed(text: &str, cells: &[Cell]) -> Option<Vec<Cell>> {
    let is_wall = |character| matches!(character, '|' | '│' | '┃' | '║');
    let line = text.trim_start();
    let start = text.len() - line.len();
    if !line.starts_with(is_wall) || !line.trim_end().ends_with(is_wall) {
        return None;
    }
    let mut cells = cells.iter().peekable();
    let mut placed = Vec::new();
    for (column, (offset, character)) in line.trim_end().char_indices().enumerate() {
        let at = start + offset;
        match (column % 2, character) {
            (0, ' ') => placed.push(Cell {
                symbol: Symbol::Gap,
                span: at..at + 1,
            }),
            (0, _) if is_wall(character) => {}
            (0, _) => placed.push(cells.next_if(|cell| cell.span.start == at)?.clone()),
            (_, ' ') => {}
            _ => return None,
        }
    }
    Some(placed)
}
