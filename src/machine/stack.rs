//! The local stack: frames and choice points.
//!
//! Both are known by the offset just past their last word, so the free space begins at whichever of
//! the current two is higher, and a choice point protects the frames below it. Offsets are in bytes,
//! and stay right when the stack moves. The constants here count words back from such an offset.
//!
//! Apart from generated code, only this file turns the stack's words into what they mean.

use crate::code::{ANSWER, ClauseSet, Kind, Point, PointAddress, Procedure, Resume};
use crate::term::{Cell, Stack, TrailMark};

/// A frame is its slots, last first, and then these.
pub mod frame {
    pub const PARENT: usize = 1;
    pub const CONTINUATION: usize = 2;
    pub const HEADER: usize = 2;

    pub const fn slot(slot: usize) -> usize {
        HEADER + 1 + slot
    }
}

/// A choice point is its saved words, last first, and then these.
pub mod choice {
    pub const PREVIOUS: usize = 1;
    /// The point to resume at.
    pub const ALTERNATIVE: usize = 2;
    pub const HEAP: usize = 3;
    pub const TRAIL: usize = 4;
    pub const FRAME: usize = 5;
    /// A branch has none, and native code leaves the word as it finds it.
    pub const CONTINUATION: usize = 6;
    /// For a retry, the candidates that are left; for a search, how many words are saved; otherwise a term.
    pub const STATE: usize = 7;
    pub const HEADER: usize = 7;

    pub const fn saved(word: usize) -> usize {
        HEADER + 1 + word
    }
}

const WORD: usize = size_of::<Cell>();

/// Where a frame is. The default stands for the query, which has none.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(transparent)]
pub struct FrameRef(usize);

/// Where a choice point is. A newer one is greater, and the default stands for none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
#[repr(transparent)]
pub struct ChoiceRef(usize);

/// A choice point as an integer, which a register, a frame or a library predicate can hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CutLevel(Cell);

impl FrameRef {
    /// The number of the word after the frame.
    #[inline]
    pub fn end(self) -> usize {
        self.0 / WORD
    }
}

impl ChoiceRef {
    pub const NONE: Self = Self(0);
    /// The choice point that a query begins with.
    pub const BOTTOM: Self = Self(choice::HEADER * WORD);

    /// The number of the word after the choice point.
    #[inline]
    pub fn end(self) -> usize {
        self.0 / WORD
    }

    #[inline]
    pub fn level(self) -> CutLevel {
        CutLevel(Cell::count(self.end()))
    }
}

impl CutLevel {
    /// `term` has been dereferenced, and came from [`Self::term`].
    #[inline]
    pub fn from_term(term: Cell) -> Self {
        debug_assert!(term.as_small().is_some(), "{term:?} is no cut level");
        Self(term)
    }

    #[inline]
    pub fn term(self) -> Cell {
        self.0
    }

    #[inline]
    pub fn choice(self) -> ChoiceRef {
        ChoiceRef(self.0.position() * WORD)
    }
}

/// What backtracking into a choice point does, with the words that its kind has.
#[derive(Clone, Copy)]
pub enum Alternative<'a> {
    Retry {
        procedure: &'a Procedure,
        candidates: ClauseSet,
        continuation: PointAddress,
    },
    /// `state` is `[]` for a plain disjunction. A catch keeps a variable there, and a cleanup its goal.
    Branch {
        resume: &'a Resume,
        state: Cell,
    },
    Search {
        saved_words: usize,
        continuation: PointAddress,
    },
    Spent,
    Bottom {
        kept: Cell,
    },
}

pub struct LocalStack {
    /// All of it is initialised, and most of it is in use.
    pub words: Stack,
    pub frame: FrameRef,
    pub choice: ChoiceRef,
    /// Where the current predicate returns to. It is stale while its clause has a frame.
    pub continuation: PointAddress,
    /// The newest choice point from before the current clause was chosen.
    pub cut_level: ChoiceRef,
    /// The newest choice point that stands for a cleanup goal, if there is one.
    pub cleanup: ChoiceRef,
    /// What `cleanup` was before, for each such choice point.
    pub(super) older_cleanups: Vec<ChoiceRef>,
    /// Whether a `Det` builtin is running, which only builds with assertions keep track of. Native
    /// code calls those without storing its frame and its continuation.
    pub(super) is_stale: bool,
}

impl Default for LocalStack {
    fn default() -> Self {
        Self {
            words: Stack::default(),
            frame: FrameRef::default(),
            choice: ChoiceRef::NONE,
            continuation: ANSWER.address(),
            cut_level: ChoiceRef::NONE,
            cleanup: ChoiceRef::NONE,
            older_cleanups: Vec::new(),
            is_stale: false,
        }
    }
}

impl LocalStack {
    /// How many words are in use.
    #[inline]
    pub fn top(&self) -> usize {
        self.frame.0.max(self.choice.0) / WORD
    }

    #[inline]
    fn get(&self, record: usize, field: usize) -> Cell {
        self.words.at_byte(record.wrapping_sub(field * WORD))
    }

    #[inline]
    fn set(&mut self, record: usize, field: usize, word: Cell) {
        *self.words.at_byte_mut(record.wrapping_sub(field * WORD)) = word;
    }

    /// `field` is one that holds a point in this kind of record.
    #[inline]
    fn get_point(&self, record: usize, field: usize) -> PointAddress {
        // SAFETY: this file and generated code write only the addresses of points to such fields,
        // and by the retirement rule a point that is on the stack is alive.
        unsafe { PointAddress::from_word(self.get(record, field)) }
    }

    /// Makes room for a record on top, and returns its offset.
    #[inline]
    fn claim(&mut self, words: usize) -> usize {
        debug_assert!(!self.is_stale, "a Det builtin may not push a record");
        let end = self.top() + words;
        if end > self.words.len() {
            self.words.fill_to(end + 64, Cell::NIL);
        }
        end * WORD
    }
}

/// Frames.
impl LocalStack {
    #[inline]
    pub(super) fn push_frame(&mut self, slots: usize) {
        let frame = self.claim(frame::HEADER + slots);
        self.set(frame, frame::PARENT, Cell::from_bits(self.frame.0 as u64));
        self.set(frame, frame::CONTINUATION, self.continuation.word());
        self.frame = FrameRef(frame);
    }

    #[inline]
    pub(super) fn pop_frame(&mut self) {
        (self.continuation, self.frame) = self.caller_of(self.frame);
    }

    #[inline]
    pub fn slot(&self, frame: FrameRef, slot: usize) -> Cell {
        self.get(frame.0, frame::slot(slot))
    }

    #[inline]
    pub fn set_slot(&mut self, frame: FrameRef, slot: usize, term: Cell) {
        self.set(frame.0, frame::slot(slot), term);
    }

    /// Where the clause with this frame returns to, and with which frame.
    #[inline]
    pub fn caller_of(&self, frame: FrameRef) -> (PointAddress, FrameRef) {
        debug_assert!(!self.is_stale, "a Det builtin may not look at frames");
        (
            self.get_point(frame.0, frame::CONTINUATION),
            FrameRef(self.get(frame.0, frame::PARENT).bits() as usize),
        )
    }

    /// The clauses that are waiting for the current call, innermost first, each with its frame.
    pub fn callers(&self) -> impl Iterator<Item = (&Resume, FrameRef)> {
        debug_assert!(!self.is_stale, "a Det builtin may not look at frames");
        self.frames_from(self.continuation, self.frame)
    }

    /// The clause that resumes at `point` with `frame`, and then its callers.
    pub fn frames_from(
        &self,
        point: PointAddress,
        frame: FrameRef,
    ) -> impl Iterator<Item = (&Resume, FrameRef)> {
        let waiting = |(point, frame): (PointAddress, _)| Some((point.get().resume()?, frame));
        std::iter::successors(waiting((point, frame)), move |&(_, frame)| {
            waiting(self.caller_of(frame))
        })
    }
}

/// Choice points.
impl LocalStack {
    /// Pushes a choice point that saves `arguments`, and has room for `extra` words after them.
    #[inline(always)]
    pub(super) fn push_choice(
        &mut self,
        alternative: &Point,
        state: Cell,
        (heap_top, trail_top): (Cell, TrailMark),
        arguments: &[Cell],
        extra: usize,
    ) {
        let size = choice::HEADER + arguments.len() + extra;
        let new = self.claim(size);
        let record = &mut self.words[new / WORD - size..new / WORD];
        let (saved, header) = record.split_at_mut(arguments.len() + extra);
        header[choice::HEADER - choice::PREVIOUS] = Cell::from_bits(self.choice.0 as u64);
        header[choice::HEADER - choice::ALTERNATIVE] = alternative.address().word();
        header[choice::HEADER - choice::HEAP] = heap_top;
        header[choice::HEADER - choice::TRAIL] = trail_top.word();
        header[choice::HEADER - choice::FRAME] = Cell::from_bits(self.frame.0 as u64);
        header[choice::HEADER - choice::CONTINUATION] = self.continuation.word();
        header[choice::HEADER - choice::STATE] = state;
        for (word, &argument) in saved.iter_mut().rev().zip(arguments) {
            *word = argument;
        }
        self.choice = ChoiceRef(new);
    }

    /// The choice points, newest first.
    pub fn choices(&self) -> impl Iterator<Item = ChoiceRef> {
        let existing = |choice| (choice != ChoiceRef::NONE).then_some(choice);
        std::iter::successors(existing(self.choice), move |&choice| {
            existing(self.previous(choice))
        })
    }

    #[inline]
    pub fn previous(&self, choice: ChoiceRef) -> ChoiceRef {
        ChoiceRef(self.get(choice.0, choice::PREVIOUS).bits() as usize)
    }

    /// The point that backtracking resumes at.
    #[inline]
    pub fn target(&self, choice: ChoiceRef) -> PointAddress {
        self.get_point(choice.0, choice::ALTERNATIVE)
    }

    #[inline]
    pub(super) fn set_target(&mut self, choice: ChoiceRef, point: &Point) {
        self.set(choice.0, choice::ALTERNATIVE, point.address().word());
    }

    #[inline(always)]
    pub fn alternative<'a>(&self, choice: ChoiceRef) -> Alternative<'a> {
        let state = self.get(choice.0, choice::STATE);
        match &self.target(choice).get().kind {
            Kind::Retry(procedure, _) => Alternative::Retry {
                procedure: procedure.get(),
                candidates: ClauseSet(state.bits()),
                continuation: self.get_point(choice.0, choice::CONTINUATION),
            },
            Kind::Branch(resume) => Alternative::Branch { resume, state },
            Kind::Search => Alternative::Search {
                saved_words: state.position(),
                continuation: self.get_point(choice.0, choice::CONTINUATION),
            },
            Kind::Spent => Alternative::Spent,
            Kind::Bottom => Alternative::Bottom { kept: state },
            Kind::Entry(_) | Kind::Start(_) | Kind::Return(_) | Kind::Answer => {
                unreachable!("no choice point resumes there")
            }
        }
    }

    #[inline]
    pub(super) fn set_state(&mut self, choice: ChoiceRef, state: Cell) {
        self.set(choice.0, choice::STATE, state);
    }

    /// A reference to the first cell that backtracking to the choice point discards.
    #[inline]
    pub fn heap_top(&self, choice: ChoiceRef) -> Cell {
        self.get(choice.0, choice::HEAP)
    }

    pub(super) fn set_heap_top(&mut self, choice: ChoiceRef, top: Cell) {
        self.set(choice.0, choice::HEAP, top);
    }

    #[inline]
    pub fn trail_top(&self, choice: ChoiceRef) -> TrailMark {
        TrailMark::from_word(self.get(choice.0, choice::TRAIL))
    }

    pub(super) fn set_trail_top(&mut self, choice: ChoiceRef, top: TrailMark) {
        self.set(choice.0, choice::TRAIL, top.word());
    }

    #[inline]
    pub fn frame_of(&self, choice: ChoiceRef) -> FrameRef {
        FrameRef(self.get(choice.0, choice::FRAME).bits() as usize)
    }

    #[inline]
    pub fn saved(&self, choice: ChoiceRef, word: usize) -> Cell {
        self.get(choice.0, choice::saved(word))
    }

    /// `N` saved words from number `first` on, as one array that is in the stack's order.
    #[inline(always)]
    pub(super) fn saved_array<const N: usize>(&self, choice: ChoiceRef, first: usize) -> [Cell; N] {
        let offset = choice::saved(first + N - 1) * WORD;
        self.words.array_at_byte(choice.0.wrapping_sub(offset))
    }

    #[inline(always)]
    pub(super) fn saved_array_mut<const N: usize>(
        &mut self,
        choice: ChoiceRef,
        first: usize,
    ) -> &mut [Cell; N] {
        let end = choice.end() - choice::HEADER - first;
        (self.words[..end].last_chunk_mut()).expect("the choice point has these words")
    }
}
