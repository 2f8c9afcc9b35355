//! Strings on the heap. Only SWI-Prolog's dialect makes them.
//!
//! A string has the tag of a big integer, so that copying, collection, indexing and unification need
//! not know of it. In place of the sign it has a word with [`STRING_BIT`] and its two lengths. Its
//! UTF-8 follows, padded with zeros, so equal strings have equal words. Unless it is all ASCII, the
//! byte offset of every [`STRIDE`]th character comes last, so any character is found in constant time.

use super::{Cell, Heap, Tag};

/// Set in the word after a string's raw header, and never in a big integer's sign.
pub const STRING_BIT: u64 = 2;

const STRIDE: usize = 64;
const LENGTH_BITS: u32 = 31;
const BYTES_SHIFT: u32 = 2;
const CHARACTERS_SHIFT: u32 = BYTES_SHIFT + LENGTH_BITS;

impl Heap {
    /// The most bytes in a string. A raw header can count the words for so many.
    pub const MAX_STRING_BYTES: usize = 1 << (LENGTH_BITS - 1);

    /// The caller has checked the length against [`Self::MAX_STRING_BYTES`].
    pub fn new_string(&mut self, text: &str) -> Cell {
        assert!(text.len() <= Self::MAX_STRING_BYTES);
        let string = Cell::pointer(Tag::BigInteger, self.top());
        let chunks = text.as_bytes().chunks(size_of::<Cell>());
        let characters = text.chars().count();
        let landmarks = if characters == text.len() {
            0
        } else {
            (characters - 1) / STRIDE
        };
        let lengths = (characters as u64) << CHARACTERS_SHIFT | (text.len() as u64) << BYTES_SHIFT;
        self.cells.extend_from_slice(&[
            Cell::raw_header(1 + chunks.len() + landmarks),
            Cell::from_bits(lengths | STRING_BIT),
        ]);
        self.spend(chunks.len());
        for chunk in chunks {
            let mut word = [0; size_of::<Cell>()];
            word[..chunk.len()].copy_from_slice(chunk);
            self.cells.push(Cell::from_bits(u64::from_ne_bytes(word)));
        }
        let offsets = text.char_indices().step_by(STRIDE).skip(1).take(landmarks);
        offsets.for_each(|(offset, _)| self.cells.push(Cell::count(offset)));
        string
    }

    /// How many bytes the first `characters` of a string take. It has at least so many.
    pub fn string_offset(&self, string: Cell, characters: usize) -> usize {
        let (text, length) = self.counted_string(string).unwrap_or_default();
        if length == text.len() {
            return characters;
        } else if characters == length {
            return text.len();
        }
        let landmarks =
            &self.raw_words(self.deref(string))[1 + text.len().div_ceil(size_of::<Cell>())..];
        let start = (characters / STRIDE)
            .checked_sub(1)
            .map_or(0, |index| landmarks[index].position());
        let passed = text[start..].chars().take(characters % STRIDE);
        start + passed.map(char::len_utf8).sum::<usize>()
    }

    /// Whether a cell that has been dereferenced is a string.
    #[inline]
    pub fn is_string(&self, term: Cell) -> bool {
        term.tag() == Tag::BigInteger && self.cells[term.position() + 1].bits() & STRING_BIT != 0
    }

    /// The text, if the term is a string.
    #[inline]
    pub fn string(&self, term: Cell) -> Option<&str> {
        Some(self.counted_string(term)?.0)
    }

    /// The text of a string and its length in characters, in constant time.
    #[inline]
    pub fn counted_string(&self, term: Cell) -> Option<(&str, usize)> {
        let term = self.deref(term);
        if !self.is_string(term) {
            return None;
        }
        let (lengths, words) = self.raw_words(term).split_first()?;
        let length = |shift: u32| (lengths.bits() >> shift & ((1 << LENGTH_BITS) - 1)) as usize;
        // SAFETY: a cell is a plain word, so every byte of one is initialised.
        let (_, bytes, _) = unsafe { words.align_to::<u8>() };
        // SAFETY: `new_string` took these bytes from a `str`, and raw words are only ever moved whole.
        let text = unsafe { str::from_utf8_unchecked(&bytes[..length(BYTES_SHIFT)]) };
        Some((text, length(CHARACTERS_SHIFT)))
    }
}
