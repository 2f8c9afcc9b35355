//! Files and positions as the protocol writes them: URIs, and UTF-16 offsets that count from 0.

use std::ops::Range;
use std::path::{Path, PathBuf};

use hornlet::Survey;
use lsp_types::{Position, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// A line and a column that count characters from 1, as the engine gives them.
pub type Place = (usize, usize);

/// A document that is not a file, such as `untitled:1`, goes by its URI.
pub fn path_of(uri: &Uri) -> PathBuf {
    if !uri.as_str().starts_with("file:") {
        return uri.as_str().into();
    }
    let path = percent_decode_str(uri.path().as_str()).decode_utf8_lossy();
    // On Windows the path of `file:///C:/x` starts at the drive.
    PathBuf::from(&path[usize::from(cfg!(windows) && path.starts_with('/'))..])
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_')
        .remove(b'~');
    let path = std::path::absolute(path).ok()?;
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    let path = utf8_percent_encode(path.trim_start_matches('/'), ESCAPED);
    format!("file:///{path}").parse().ok()
}

/// The same for every spelling of a file's path.
pub fn canonical(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref()
        .canonicalize()
        .unwrap_or_else(|_| path.as_ref().into())
}

/// Converts between places and positions in one of a survey's sources.
#[derive(Clone, Copy)]
pub struct Ruler<'a> {
    pub survey: &'a Survey,
    pub source: &'a str,
}

impl<'a> Ruler<'a> {
    pub fn line(self, number: usize) -> &'a str {
        self.survey.line(self.source, number).unwrap_or_default()
    }

    pub fn position(self, (line, column): Place) -> Position {
        let before = self.line(line).chars().take(column.saturating_sub(1));
        let units: usize = before.map(char::len_utf16).sum();
        Position::new(line.saturating_sub(1) as u32, units as u32)
    }

    pub fn range(self, range: &Range<Place>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    pub fn place(self, position: Position) -> Place {
        let (line, mut units) = (position.line as usize + 1, 0);
        let before = self.line(line).chars().take_while(|character| {
            units += character.len_utf16();
            units <= position.character as usize
        });
        (line, before.count() + 1)
    }
}
