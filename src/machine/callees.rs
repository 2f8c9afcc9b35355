//! The predicates that `call/N` has lately found, so that native code can find them again by itself.
//!
//! An entry is never wrong, because a name keeps its slot for good.

use crate::atom::Functor;
use crate::code::PredicateId;
use crate::term::Cell;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Callee {
    pub functor: Cell,
    pub slot: u64,
}

/// Each functor has one place: the top bits of its cell times [`Self::MIXER`].
#[derive(Clone)]
#[repr(transparent)]
pub struct Callees([Callee; 1 << Self::BITS]);

impl Default for Callees {
    fn default() -> Self {
        Self([Callee::default(); _])
    }
}

impl Callees {
    pub const BITS: u32 = 8;
    pub const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

    #[inline]
    pub(super) fn remember(&mut self, functor: Functor, slot: PredicateId) {
        let functor = Cell::functor(functor);
        let place = functor.bits().wrapping_mul(Self::MIXER) >> (u64::BITS - Self::BITS);
        self.0[place as usize] = Callee {
            functor,
            slot: slot.0 as u64,
        };
    }
}
