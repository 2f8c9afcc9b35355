//! Points: the places where execution can arrive from elsewhere.
//!
//! Frames and choice points name a point by its address, and keep nothing alive. That is sound
//! because of the *retirement rule*: an engine drops code only in a collection, after finding that
//! no frame or choice point points into it, or when its stacks are empty.

use std::mem::offset_of;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Code, Label, Procedure, Site};
use crate::term::Cell;

pub struct Point {
    /// The address of its machine code, or zero.
    native: AtomicUsize,
    /// How often the interpreter has had to run it, or to finish what its machine code began.
    heat: AtomicU32,
    pub kind: Kind,
}

pub enum Kind {
    /// A call, which has yet to choose a clause.
    Entry(Owner<Procedure>),
    /// Backtracking into the clause with this number.
    Retry(Owner<Procedure>, usize),
    /// The start of a clause that a search has chosen.
    Start(Owner<Code>),
    /// The return from a call.
    Return(Resume),
    /// Backtracking into the other side of a disjunction.
    Branch(Resume),
    /// Backtracking into a search of a large or dynamic predicate.
    Search,
    /// Backtracking into a branch that a soft cut has ruled out.
    Spent,
    /// The return from the query: an answer.
    Answer,
    /// Backtracking out of the query.
    Bottom,
}

/// A place in the middle of a clause. The clause has a frame there, and nothing in its registers.
pub struct Resume {
    pub code: Owner<Code>,
    pub step: Label,
    /// The frame's slots that will still be read.
    pub live: Box<[u32]>,
    pub site: Site,
}

impl Point {
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub const NATIVE_OFFSET: usize = offset_of!(Self, native);

    pub const fn new(kind: Kind) -> Self {
        Self {
            native: AtomicUsize::new(0),
            heat: AtomicU32::new(0),
            kind,
        }
    }

    #[inline]
    pub fn native(&self) -> Option<usize> {
        Some(self.native.load(Acquire)).filter(|&address| address != 0)
    }

    /// The caller has put the code's pages in the care of this point's owner.
    pub fn set_native(&self, address: usize) {
        self.native.store(address, Release);
    }

    pub fn heat(&self) -> u32 {
        self.heat.load(Relaxed)
    }

    /// Threads may lose each other's counts, which does no harm.
    #[inline]
    pub fn set_heat(&self, heat: u32) {
        self.heat.store(heat, Relaxed);
    }

    pub fn address(&self) -> PointAddress {
        PointAddress(Cell::from_bits(
            std::ptr::from_ref(self).expose_provenance() as u64,
        ))
    }
}

/// A point's address, as a word that a stack can hold.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct PointAddress(Cell);

impl PointAddress {
    /// `word` must have come from [`Self::word`], by way of the current engine's stack.
    #[inline]
    pub fn from_word(word: Cell) -> Self {
        Self(word)
    }

    #[inline]
    pub fn word(self) -> Cell {
        self.0
    }

    /// The point. The reference must not be kept past a collection that no longer finds the address.
    #[inline]
    pub fn get<'a>(self) -> &'a Point {
        // SAFETY: the address was taken from a point, and by the retirement rule the engine keeps
        // that point's code for as long as the address is on its stack or in its registers.
        unsafe { &*std::ptr::with_exposed_provenance(self.0.bits() as usize) }
    }
}

/// The way back from a point to the code or procedure that holds it.
pub struct Owner<T>(Weak<T>);

impl<T> Owner<T> {
    /// For `Arc::new_cyclic`, to make a point that becomes part of the value being built.
    pub fn new(owner: &Weak<T>) -> Self {
        Self(owner.clone())
    }

    #[inline]
    pub fn get(&self) -> &T {
        // SAFETY: `self` is part of a point inside the owner, so while it is borrowed the owner is alive.
        unsafe { &*self.0.as_ptr() }
    }

    pub fn share(&self) -> Arc<T> {
        self.0
            .upgrade()
            .expect("a point lives no longer than its owner")
    }
}

/// The executable memory that an owner's points lead into, freed with the owner.
#[derive(Default)]
pub struct Pages(Mutex<Vec<Arc<dyn Send + Sync>>>);

impl Pages {
    pub fn keep(&self, pages: Arc<dyn Send + Sync>) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(pages);
    }
}
