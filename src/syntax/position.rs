//! Where in its source each part of a term was written.

use crate::term::Cell;

/// Both count from 1, the column in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// From `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: Position,
    pub end: Position,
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
            spans: Vec::new(),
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
