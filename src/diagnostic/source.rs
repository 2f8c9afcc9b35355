//! A source's name and text, shared by everything that points into it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::syntax::{Bookmark, Position, Span};

#[derive(Default)]
pub struct Source {
    /// What messages call it: a path as it was given, or the name that a host chose.
    pub name: String,
    pub text: String,
    /// Where each line starts. Only a diagnostic needs them.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
        })
    }

    /// The line with this number, without its line break.
    pub fn line(&self, number: u32) -> Option<&str> {
        let start = self.line_start(number)?;
        Some(self.text[start..].lines().next().unwrap_or_default())
    }

    /// The bookmark from which a reader can resume at this position.
    pub fn bookmark(&self, position: Position) -> Option<Bookmark> {
        let start = self.line_start(position.line)?;
        let mut characters = self.text[start..].char_indices();
        let (offset, _) = characters.nth((position.column as usize).checked_sub(1)?)?;
        Some(Bookmark {
            offset: start + offset,
            position,
        })
    }

    /// The rest of the line, from a position on.
    pub fn rest_of_line(&self, position: Position) -> Option<&str> {
        self.text[self.bookmark(position)?.offset..].lines().next()
    }

    fn line_start(&self, number: u32) -> Option<usize> {
        let starts = self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(offset, _)| offset + 1);
            std::iter::once(0).chain(after_breaks).collect()
        });
        starts.get((number as usize).checked_sub(1)?).copied()
    }
}

/// A stretch of a source.
#[derive(Clone, Default)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Location {
    pub fn new(source: &Arc<Source>, span: Span) -> Self {
        let source = source.clone();
        Self { source, span }
    }

    /// A file as a whole.
    pub fn of_file(path: &Path) -> Self {
        Self::new(&Source::new(path.to_string_lossy(), ""), Span::default())
    }

    /// Another stretch of the same source.
    pub fn at(&self, span: Span) -> Self {
        Self::new(&self.source, span)
    }
}
