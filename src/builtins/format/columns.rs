//! The text that `format/2` is making, and its column stops.
//!
//! A stop pads the text since the previous stop, at its fill points (`~t`) or else at its end. Text
//! that is already too wide is left whole, and the stop moves to its end.

use std::iter;

use crate::error::{Result, Throw};

pub(super) struct Page {
    text: String,
    max_bytes: usize,
    column: usize,
    /// The column of the previous stop on this line, or else 0.
    last_stop: usize,
    /// Where in `text` padding may go, and with what.
    fills: Vec<(usize, char)>,
    /// Whether text that overruns a stop pushes the later stops along, as it does in SWI-Prolog.
    shifts_stops: bool,
}

impl Page {
    pub(super) fn new(column: usize, max_bytes: usize, shifts_stops: bool) -> Self {
        Self {
            text: String::new(),
            max_bytes,
            column,
            last_stop: 0,
            fills: Vec::new(),
            shifts_stops,
        }
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }

    pub(super) fn check_room(&self, bytes: usize) -> Result<()> {
        if self.text.len().saturating_add(bytes) > self.max_bytes {
            return Err(Throw::out_of_memory());
        }
        Ok(())
    }

    pub(super) fn push(&mut self, text: &str) -> Result<()> {
        self.check_room(text.len())?;
        self.text.push_str(text);
        for character in text.chars() {
            self.column = match character {
                '\n' => {
                    self.fills.clear();
                    self.last_stop = 0;
                    0
                }
                '\t' => (self.column + 1).next_multiple_of(8),
                _ => self.column + 1,
            };
        }
        Ok(())
    }

    pub(super) fn repeat(&mut self, character: char, count: usize) -> Result<()> {
        self.check_room(count.saturating_mul(character.len_utf8()))?;
        self.push(&character.encode_utf8(&mut [0; 4]).repeat(count))
    }

    /// Starts a new line, unless this one is empty.
    pub(super) fn end_line(&mut self) -> Result<()> {
        self.repeat('\n', self.column.min(1))
    }

    pub(super) fn mark_fill(&mut self, character: char) {
        self.fills.push((self.text.len(), character));
    }

    pub(super) fn stop_after(&mut self, width: usize) -> Result<()> {
        self.stop_at(Some(self.last_stop.saturating_add(width)))
    }

    /// Sets a column stop. Without a `column`, it is at the current end of the text.
    pub(super) fn stop_at(&mut self, column: Option<usize>) -> Result<()> {
        let padding = column.map_or(0, |column| column.saturating_sub(self.column));
        self.check_room(padding)?;
        if self.fills.is_empty() {
            self.mark_fill(' ');
        }
        let (first, count) = (self.fills[0].0, self.fills.len());
        let (cell, mut copied) = (self.text.split_off(first), 0);
        for (index, (at, character)) in self.fills.drain(..).enumerate() {
            self.text.push_str(&cell[copied..at - first]);
            copied = at - first;
            // What does not divide evenly goes to the last fill points.
            self.text
                .extend(iter::repeat_n(character, (padding + index) / count));
        }
        self.text.push_str(&cell[copied..]);
        self.column = match column {
            Some(column) if self.shifts_stops => column,
            _ => self.column + padding,
        };
        self.last_stop = self.column;
        Ok(())
    }
}
