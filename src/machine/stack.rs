//! The local stack: frames and choice points.
//!
//! Both are known by the offset just past their last word, so the free space begins at whichever of
//! the current two is higher, and a choice point protects the frames below it. Offsets are in bytes,
//! kept as references, and stay right when the stack moves. The constants here count words back
//! from such an offset.

use super::Machine;
use crate::code::{Point, PointAddress};
use crate::term::{Cell, Stack};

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
    pub const CONTINUATION: usize = 6;
    /// For a retry, the candidates that are left; for a search, how many words are saved; otherwise a term.
    pub const STATE: usize = 7;
    pub const HEADER: usize = 7;

    pub const fn saved(word: usize) -> usize {
        HEADER + 1 + word
    }
}

pub struct LocalStack {
    /// All of it is initialised, and most of it is in use.
    pub words: Stack,
    pub frame: Cell,
    pub choice: Cell,
    /// Where the current predicate returns to. It is stale while its clause has a frame.
    pub continuation: PointAddress,
    /// The newest choice point from before the current clause was chosen.
    pub cut_level: Cell,
    /// The newest choice point that stands for a cleanup goal, or zero.
    pub cleanup: Cell,
    /// What `cleanup` was before, for each such choice point.
    pub(super) older_cleanups: Vec<Cell>,
}

impl Default for LocalStack {
    fn default() -> Self {
        Self {
            words: Stack::default(),
            frame: Cell::default(),
            choice: Cell::default(),
            continuation: super::run::ANSWER.address(),
            cut_level: Cell::default(),
            cleanup: Cell::default(),
            older_cleanups: Vec::new(),
        }
    }
}

impl LocalStack {
    /// How many words are in use.
    #[inline]
    pub fn top(&self) -> usize {
        self.frame.position().max(self.choice.position())
    }

    #[inline]
    pub fn get(&self, record: Cell, field: usize) -> Cell {
        self.words[record.position() - field]
    }

    #[inline]
    pub fn set(&mut self, record: Cell, field: usize, word: Cell) {
        self.words[record.position() - field] = word;
    }

    #[inline]
    pub fn point<'a>(&self, record: Cell, field: usize) -> &'a Point {
        PointAddress::from_word(self.get(record, field)).get()
    }

    /// The choice points, newest first.
    pub fn choices(&self) -> impl Iterator<Item = Cell> {
        let existing = |choice: Cell| (choice.position() > 0).then_some(choice);
        std::iter::successors(existing(self.choice), move |&choice| {
            existing(self.get(choice, choice::PREVIOUS))
        })
    }

    /// Makes room for a record on top, and returns its offset.
    #[inline]
    fn claim(&mut self, words: usize) -> Cell {
        let end = self.top() + words;
        if end > self.words.len() {
            self.words.fill_to(end + 64, Cell::NIL);
        }
        Cell::reference(end)
    }

    #[inline]
    pub(super) fn push_frame(&mut self, slots: usize) {
        let frame = self.claim(frame::HEADER + slots);
        self.set(frame, frame::PARENT, self.frame);
        self.set(frame, frame::CONTINUATION, self.continuation.word());
        self.frame = frame;
    }

    #[inline]
    pub(super) fn pop_frame(&mut self) {
        (self.continuation, self.frame) = self.caller_of(self.frame);
    }

    /// Where the clause with this frame returns to, and with which frame.
    #[inline]
    pub(super) fn caller_of(&self, frame: Cell) -> (PointAddress, Cell) {
        (
            PointAddress::from_word(self.get(frame, frame::CONTINUATION)),
            self.get(frame, frame::PARENT),
        )
    }
}

impl Machine {
    /// Pushes a choice point that saves the first `arity` arguments, and has room for `extra` words after them.
    #[inline]
    pub(super) fn push_choice(
        &mut self,
        alternative: &Point,
        state: Cell,
        arity: usize,
        extra: usize,
    ) {
        let size = choice::HEADER + arity + extra;
        let new = self.stack.claim(size);
        let stack = &mut self.stack;
        self.heap.boundary = Cell::reference(self.heap.top());
        let record = &mut stack.words[new.position() - size..new.position()];
        let (saved, header) = record.split_at_mut(arity + extra);
        header[choice::HEADER - choice::PREVIOUS] = stack.choice;
        header[choice::HEADER - choice::ALTERNATIVE] = alternative.address().word();
        header[choice::HEADER - choice::HEAP] = self.heap.boundary;
        header[choice::HEADER - choice::TRAIL] = Cell::reference(self.heap.trail.len());
        header[choice::HEADER - choice::FRAME] = stack.frame;
        header[choice::HEADER - choice::CONTINUATION] = stack.continuation.word();
        header[choice::HEADER - choice::STATE] = state;
        for (word, &argument) in saved.iter_mut().rev().zip(&self.arguments[..arity]) {
            *word = argument;
        }
        stack.choice = new;
    }

    /// Goes back to the state that the newest choice point saved, with `arity` arguments.
    #[inline]
    pub(super) fn restore(&mut self, arity: usize) {
        let stack = &mut self.stack;
        let newest = stack.choice;
        self.heap
            .undo_to(stack.get(newest, choice::TRAIL).position());
        self.heap.boundary = stack.get(newest, choice::HEAP);
        self.heap.cells.truncate(self.heap.boundary.position());
        stack.frame = stack.get(newest, choice::FRAME);
        stack.continuation = PointAddress::from_word(stack.get(newest, choice::CONTINUATION));
        for (index, argument) in self.arguments[..arity].iter_mut().enumerate() {
            *argument = stack.get(newest, choice::saved(index));
        }
    }

    /// Makes `level` the newest choice point. The caller has seen to any cleanup goals.
    #[inline]
    pub(super) fn cut_to(&mut self, level: Cell) {
        self.stack.choice = level;
        self.heap.boundary = self.stack.get(level, choice::HEAP);
    }

    #[inline]
    pub(super) fn pop_choice(&mut self) {
        self.cut_to(self.stack.get(self.stack.choice, choice::PREVIOUS));
    }

    /// The newest choice point, as an integer that a program can pass around.
    #[inline]
    pub fn choice_level(&self) -> Cell {
        Cell::count(self.stack.choice.position())
    }

    /// Rules out the alternative of the choice point at `level`, but keeps the newer ones.
    pub fn soft_cut(&mut self, level: Cell) {
        if level == self.choice_level() {
            self.pop_choice();
        } else {
            self.stack.set(
                level,
                choice::ALTERNATIVE,
                super::run::SPENT.address().word(),
            );
        }
    }
}
