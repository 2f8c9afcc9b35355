//! The random generator. It belongs to the thread, so two clones of an engine do not draw the same
//! numbers.

use std::cell::Cell;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig, Word};

use super::bits::positive;
use crate::error::Result;
use crate::platform::entropy;
use crate::term::Number;

thread_local! {
    static GENERATOR: Cell<u64> = Cell::new(entropy());
}

pub fn seed() -> u64 {
    GENERATOR.get()
}

pub fn set_seed(seed: u64) {
    GENERATOR.set(seed);
}

/// SplitMix64. It is not meant for secrets.
pub fn random_word() -> u64 {
    let state = GENERATOR.get().wrapping_add(0x9e37_79b9_7f4a_7c15);
    GENERATOR.set(state);
    let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// A float strictly between zero and one.
pub(super) fn random_float() -> Number {
    Number::Float(((random_word() >> 12) as f64 + 0.5) * f64::EPSILON)
}

/// An integer from zero up to, but not including, `bound`.
pub(super) fn random_below(bound: Number) -> Result<Number> {
    let bound = positive(bound)?;
    // With 64 bits to spare, the bias of taking a remainder is too small to observe.
    let length = (bound.bit_len() + 64).div_ceil(Word::BITS as usize);
    let words: Vec<Word> = (0..length).map(|_| random_word() as Word).collect();
    Ok(IBig::from(UBig::from_words(&words) % bound).into())
}
