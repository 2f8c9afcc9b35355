//! Points: the places where execution can arrive from elsewhere.
//!
//! Frames and choice points name a point by its address, and keep nothing alive. That is sound
//! because of the *retirement rule*: an engine drops code only in a collection, after finding that
//! no frame or choice point points into it, or when its stacks are empty.

use std::mem::offset_of;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Code, Label, Procedure, Register, Site};
use crate::term::Cell;

pub static ANSWER: Point = Point::new(Kind::Answer);
pub static BOTTOM: Point = Point::new(Kind::Bottom);
pub static SEARCH: Point = Point::new(Kind::Search);
pub static SPENT: Point = Point::new(Kind::Spent);

pub struct Point {
    /// The address of its machine code, or zero.
    native: AtomicUsize,
    /// How often the interpreter has had to run it, or to finish what its machine code began.
    heat: AtomicU32,
    /// [`Self::ALIVE`] until the point is dropped, for the verifier.
    life: AtomicU32,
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
    /// Only on a [detour](super::bytecode::Detour): the registers in the slots after the clause's own.
    pub spilled: Option<Box<[Register]>>,
}

impl Resume {
    pub fn frame_size(&self) -> usize {
        self.code.get().frame_size + self.spilled.as_ref().map_or(0, |registers| registers.len())
    }
}

impl Point {
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub const NATIVE_OFFSET: usize = offset_of!(Self, native);

    const ALIVE: u32 = 0xA11E_A11E;

    pub const fn new(kind: Kind) -> Self {
        Self {
            native: AtomicUsize::new(0),
            heat: AtomicU32::new(0),
            life: AtomicU32::new(Self::ALIVE),
            kind,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.life.load(Relaxed) == Self::ALIVE
    }

    /// The place in a clause, if the point is in the middle of one.
    #[inline]
    pub fn resume(&self) -> Option<&Resume> {
        match &self.kind {
            Kind::Return(resume) | Kind::Branch(resume) => Some(resume),
            _ => None,
        }
    }

    /// The procedure that the point is the entry of.
    #[inline]
    pub fn procedure(&self) -> Option<&Procedure> {
        match &self.kind {
            Kind::Entry(procedure) => Some(procedure.get()),
            _ => None,
        }
    }

    /// The clause that the point is at the start or in the middle of.
    #[inline]
    pub fn code(&self) -> Option<&Code> {
        match &self.kind {
            Kind::Start(code) => Some(code.get()),
            _ => self.resume().map(|resume| resume.code.get()),
        }
    }

    #[inline]
    pub fn native(&self) -> Option<CodeAddress> {
        NonZeroUsize::new(self.native.load(Acquire)).map(CodeAddress)
    }

    /// The caller has given the code's pages to this point's owner to keep.
    pub fn set_native(&self, address: CodeAddress) {
        self.native.store(address.get(), Release);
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

impl Drop for Point {
    fn drop(&mut self) {
        self.life.store(0, Relaxed);
    }
}

/// Where a function in machine code begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CodeAddress(NonZeroUsize);

impl CodeAddress {
    pub fn new(address: usize) -> Self {
        Self(NonZeroUsize::new(address).expect("no code is mapped at address zero"))
    }

    #[inline]
    pub fn get(self) -> usize {
        self.0.get()
    }
}

/// The address of a step's site, or of none, in one word that either tier can store quickly.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct SiteAddress(usize);

impl SiteAddress {
    /// The address must be [taken](Self::take) or overwritten before the next collection.
    #[inline]
    pub fn of(site: &Site) -> Self {
        Self(std::ptr::from_ref(site).expose_provenance())
    }

    pub fn take(&mut self) -> Option<Site> {
        let site = std::ptr::with_exposed_provenance::<Site>(std::mem::take(&mut self.0));
        // SAFETY: the site is in code that has run since the last collection, which by the
        // retirement rule is still alive.
        unsafe { site.as_ref().copied() }
    }
}

/// A point's address, as a word that a stack can hold.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct PointAddress(Cell);

impl PointAddress {
    /// # Safety
    ///
    /// `word` must have come from [`Self::word`], by way of the current engine's stack.
    #[inline]
    pub unsafe fn from_word(word: Cell) -> Self {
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

impl<T> Clone for Owner<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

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

    pub fn weak(&self) -> Weak<T> {
        self.0.clone()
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
