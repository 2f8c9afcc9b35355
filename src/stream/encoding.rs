//! How a text stream's characters are stored as bytes.

pub(super) const BYTE_ORDER_MARK: char = '\u{FEFF}';

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
    /// A byte for each character, whose code it is.
    Latin1,
    /// Read as Latin-1, but only ASCII can be written.
    Ascii,
}

impl Encoding {
    /// Says whether the encoding has the character.
    pub(super) fn encode(self, character: char, bytes: &mut Vec<u8>) -> bool {
        let mut units = [0; 2];
        let units = character.encode_utf16(&mut units).iter().copied();
        match self {
            Self::Utf8 => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            Self::Utf16Little => bytes.extend(units.flat_map(u16::to_le_bytes)),
            Self::Utf16Big => bytes.extend(units.flat_map(u16::to_be_bytes)),
            Self::Latin1 | Self::Ascii => match u8::try_from(character) {
                Ok(byte) if self == Self::Latin1 || byte.is_ascii() => bytes.push(byte),
                _ => return false,
            },
        }
        true
    }

    /// The character that `bytes` start with and its length, for any encoding but UTF-8. `None`
    /// means that more bytes are needed.
    pub(super) fn decode(self, bytes: &[u8]) -> Option<(char, usize)> {
        let unit = match self {
            Self::Utf16Little => u16::from_le_bytes,
            Self::Utf16Big => u16::from_be_bytes,
            _ => return bytes.first().map(|&byte| (byte.into(), 1)),
        };
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        match char::decode_utf16(units).next()? {
            Ok(character) => Some((character, 2 * character.len_utf16())),
            Err(half) if half.unpaired_surrogate() < 0xDC00 && bytes.len() < 4 => None,
            Err(_) => Some((char::REPLACEMENT_CHARACTER, 2)),
        }
    }
}
