//! A cache of the predicates that `call/N` has found, so that native code can make such a call without
//! leaving.
//!
//! An entry does not go stale, because a name keeps its slot for good. The few changes that send a
//! name elsewhere, such as `meta_predicate/1` giving it a bridge, empty the tables.

use crate::atom::{Atom, Functor};
use crate::code::PredicateId;
use crate::term::Cell;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Callee {
    pub functor: Cell,
    pub slot: u64,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct QualifiedCallee {
    pub callee: Callee,
    pub module: Cell,
}

/// Each goal has one place: the top bits of its key times [`Self::MIXER`].
#[derive(Clone)]
#[repr(C)]
pub struct Callees {
    /// For goals without a qualifier. The key is the functor's cell.
    pub plain: [Callee; 1 << Self::BITS],
    /// The key is the functor's cell, plus the module's shifted by [`Self::MODULE_SHIFT`].
    pub qualified: [QualifiedCallee; 1 << Self::BITS],
}

impl Default for Callees {
    fn default() -> Self {
        Self {
            plain: [Callee::default(); _],
            qualified: [QualifiedCallee::default(); _],
        }
    }
}

impl Callees {
    pub const BITS: u32 = 8;
    pub const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
    pub const MODULE_SHIFT: u32 = 16;

    #[inline]
    pub(super) fn remember(&mut self, module: Atom, functor: Functor, slot: PredicateId) {
        let place = |key: u64| (key.wrapping_mul(Self::MIXER) >> (u64::BITS - Self::BITS)) as usize;
        let (functor, slot) = (Cell::functor(functor), slot.0 as u64);
        let callee = Callee { functor, slot };
        if module == Atom::USER {
            self.plain[place(functor.bits())] = callee;
        }
        let module = Cell::from(module);
        let key = functor
            .bits()
            .wrapping_add(module.bits() << Self::MODULE_SHIFT);
        self.qualified[place(key)] = QualifiedCallee { callee, module };
    }
}
