//! Where in its source each part of a term was written.

use crate::term::Cell;

/// Both count from 1, the column in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where the next character is, once `text` has been passed.
    #[inline]
    pub fn after(mut self, text: &[u8]) -> Self {
        for &byte in text {
            if byte == b'\n' {
                self.line = self.line.saturating_add(1);
                self.column = 1;
            } else {
                let begins_character = byte & 0xC0 != 0x80;
                self.column = self.column.saturating_add(begins_character.into());
            }
        }
        self
    }
}

/// From `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn through(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end,
        }
    }
}

/// A term, and how it was written.
#[derive(Debug)]
pub struct ReadTerm {
    /// A [place](crate::term::Heap::places), so that `positions` has the span of the whole term too.
    pub term: Cell,
    pub positions: Positions,
    /// All but `_`, in order of first appearance.
    pub variables: Vec<NamedVariable>,
    /// Whether it could be read only with GNU Prolog's operators for constraints.
    pub needs_constraint_operators: bool,
}

#[derive(Clone, Debug)]
pub struct NamedVariable {
    pub name: String,
    pub cell: Cell,
    pub occurrences: usize,
    /// Of the first occurrence.
    pub span: Span,
}

/// A point in a text, from which a [`Reader`](super::Reader) can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bookmark {
    /// In bytes.
    pub offset: usize,
    pub position: Position,
}

impl Default for Bookmark {
    fn default() -> Self {
        Self {
            offset: 0,
            position: Position::START,
        }
    }
}

/// The span of each [place](crate::term::Heap::places) in a term that has just been read.
/// It lasts only until the next collection.
#[derive(Clone, Debug, Default)]
pub struct Positions {
    /// The heap's top when reading began.
    first: usize,
    spans: Vec<Span>,
}

impl Positions {
    pub fn starting_at(heap_top: usize) -> Self {
        Self {
            first: heap_top,
            spans: Vec::with_capacity(32),
        }
    }

    pub fn get(&self, place: Cell) -> Option<Span> {
        let span = *self.spans.get(self.index(place)?)?;
        (span.start.line > 0).then_some(span)
    }

    pub fn set(&mut self, place: Cell, span: Span) {
        let Some(index) = self.index(place) else {
            return;
        };
        if self.spans.len() <= index {
            self.spans.resize(index + 1, Span::default());
        }
        self.spans[index] = span;
    }

    fn index(&self, place: Cell) -> Option<usize> {
        place
            .position()
            .checked_sub(self.first)
            .filter(|_| place.is_variable())
    }
}
