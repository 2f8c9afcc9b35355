//! Source files as editors save them, turned into the one form that the reader takes.

use std::fmt;

/// The bytes are not text in any encoding that is recognised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotText;

impl fmt::Display for NotText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("this is not a text file; save the program as plain text, in UTF-8")
    }
}

/// Windows-1252 is Latin-1 with these for the bytes from 0x80 to 0x9F.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

/// The [tidied](tidy) text of a source file in UTF-8, UTF-16 or Latin-1.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes)?,
        // Without a mark, UTF-16 shows in the zero half of its first character.
        [1..=0x7F, 0, ..] => from_utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=0x7F, ..] => from_utf16(bytes, u16::from_be_bytes)?,
        _ => from_bytes(bytes),
    };
    if text.contains('\0') {
        return Err(NotText);
    }
    Ok(tidy(text))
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
    let special = byte
        .checked_sub(0x80)
        .and_then(|index| WINDOWS_1252.chars().nth(index.into()));
    special.unwrap_or(byte.into())
}

fn from_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(legacy_character));
    }
    text
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, NotText> {
    let (pairs, [] | [b'\n' | 0x1A]) = bytes.as_chunks() else {
        return Err(NotText);
    };
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.map_err(|_| NotText)
}
