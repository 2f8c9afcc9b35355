//! Choices read from a tape of random bytes.
//!
//! proptest shrinks a tape by dropping bytes and lowering them, and a spent tape reads as zeros. So
//! wherever a choice is made, the lowest roll stands for the simplest thing.

pub struct Dice<'tape>(std::slice::Iter<'tape, u8>);

impl<'tape> Dice<'tape> {
    pub fn new(tape: &'tape [u8]) -> Self {
        Self(tape.iter())
    }

    /// A number below `sides`.
    pub fn roll(&mut self, sides: usize) -> usize {
        self.0
            .next()
            .map_or(0, |&byte| usize::from(byte) * sides / 256)
    }

    pub fn one_in(&mut self, sides: usize) -> bool {
        self.roll(sides) == sides - 1
    }

    /// One of the words, which are separated by spaces.
    pub fn word(&mut self, words: &'static str) -> &'static str {
        let words: Vec<_> = words.split_whitespace().collect();
        words[self.roll(words.len())]
    }
}
