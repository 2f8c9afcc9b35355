//! Source files as editors save them, turned into the one form that the reader takes.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

const NOT_TEXT: &str = "this is not a text file; save the program as plain text, in UTF-8";

/// The [tidied](tidy) text of a source file in UTF-8, UTF-16 or Latin-1.
pub fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    // A tool that does not know UTF-16 may have appended a line feed or a Ctrl-Z as a single byte.
    let units = match bytes {
        [units @ .., b'\n' | 0x1A] if units.len() % 2 == 0 => units,
        _ => bytes,
    };
    let utf16 = |order: &'static Encoding| {
        order
            .decode_without_bom_handling_and_without_replacement(units)
            .map(Cow::into_owned)
    };
    let text = match bytes {
        // Without a byte order mark, UTF-16 shows in the zero half of its first character.
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(UTF_16BE),
        _ => Some(mixed_text(bytes)),
    };
    text.filter(|text| !text.contains('\0'))
        .map(tidy)
        .ok_or(NOT_TEXT)
}

/// UTF-8 with any other bytes read as Latin-1, since a file that two editors have saved may hold both.
fn mixed_text(bytes: &[u8]) -> String {
    let legacy = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    bytes
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid().into(), legacy(chunk.invalid())])
        .collect()
}

/// Every line ends in a line feed alone, a byte order mark and a final Ctrl-Z are dropped, and a first
/// line `#!...` becomes a comment.
pub fn tidy(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if let Some(rest) = text.trim_end().strip_suffix('\x1A') {
        text.truncate(rest.trim_end_matches('\x1A').len());
    }
    if text.starts_with("#!") {
        text.replace_range(..1, "%");
    }
    text
}

/// What a byte that is not part of a UTF-8 sequence stands for.
pub fn legacy_character(byte: u8) -> char {
    let bytes = [byte];
    let (text, _) = WINDOWS_1252.decode_without_bom_handling(&bytes);
    text.chars().next().unwrap_or(char::REPLACEMENT_CHARACTER)
}
