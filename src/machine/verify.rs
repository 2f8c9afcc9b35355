//! The verifier: walks the stack, the trail and the heap, and panics where they break the
//! [tier contract](crate::code::contract). Only [stress mode](super::stress) calls it.

use fixedbitset::FixedBitSet;

use super::Machine;
use super::stack::{Alternative, ChoiceRef, FrameRef};
use crate::code::PointAddress;
use crate::term::{Cell, Heap, Tag};

impl Machine {
    /// `arity` is the number of live arguments at a call or a return. Elsewhere, as in the middle of
    /// a clause, it is `None`, and the current frames are not looked at.
    pub(super) fn verify(&self, arity: Option<usize>) {
        self.verify_heap();
        self.verify_trail();
        let mut visited = FixedBitSet::with_capacity(self.stack.top() + 1);
        if let Some(arity) = arity {
            let arguments = self.arguments[..arity].iter();
            arguments.for_each(|&term| self.verify_term(term, "an argument"));
            self.verify_frames(self.stack.continuation, self.stack.frame, &mut visited);
        }
        let mut newer = (self.heap.top(), self.heap.trail_top());
        for choice in self.stack.choices() {
            let stack = &self.stack;
            let tops = (stack.heap_top(choice).position(), stack.trail_top(choice));
            assert!(
                tops.0 <= newer.0 && tops.1 <= newer.1 && stack.previous(choice) < choice,
                "{choice:?} is out of order"
            );
            newer = tops;
            let may_be_restored = arity.is_none() && choice == self.stack.choice;
            self.verify_choice(choice, may_be_restored, &mut visited);
        }
    }

    fn verify_choice(&self, choice: ChoiceRef, may_be_restored: bool, visited: &mut FixedBitSet) {
        let target = self.stack.target(choice);
        assert!(target.get().is_alive(), "{choice:?} resumes in freed code");
        let (saved_words, point) = match self.stack.alternative(choice) {
            Alternative::Retry {
                procedure,
                candidates,
                continuation,
            } => {
                let first = candidates.iter().next();
                let retry = first.and_then(|first| procedure.retries.get(first));
                assert!(
                    retry.is_some_and(|retry| retry.address() == target),
                    "{choice:?} does not retry its first candidate"
                );
                (procedure.arity, continuation)
            }
            Alternative::Search {
                saved_words,
                continuation,
            } => (saved_words, continuation),
            Alternative::Branch { state, .. } => {
                // A catch makes its variable after its choice point, so restoring discards it.
                if !may_be_restored {
                    self.verify_term(state, "a branch's state");
                }
                (0, target)
            }
            Alternative::Bottom { kept } => return self.verify_term(kept, "the query"),
            Alternative::Spent => return,
        };
        for word in 0..saved_words {
            self.verify_term(self.stack.saved(choice, word), "a saved argument");
        }
        self.verify_frames(point, self.stack.frame_of(choice), visited);
    }

    fn verify_frames(&self, point: PointAddress, frame: FrameRef, visited: &mut FixedBitSet) {
        assert!(point.get().is_alive(), "a continuation is in freed code");
        for (resume, frame) in self.stack.frames_from(point, frame) {
            for &slot in &resume.live {
                self.verify_term(self.stack.slot(frame, slot as usize), "a live slot");
            }
            let (continuation, parent) = self.stack.caller_of(frame);
            assert!(
                continuation.get().is_alive(),
                "{frame:?} returns to freed code"
            );
            assert!(parent.end() < frame.end(), "{frame:?} is out of order");
            if visited.put(frame.end()) {
                break;
            }
        }
    }

    fn verify_trail(&self) {
        let mut entries = self.heap.trail.iter().rev();
        while let Some(entry) = entries.next() {
            assert!(entry.position() < self.heap.top(), "{entry:?} is trailed");
            if entry.tag() == Heap::ASSIGNMENT {
                let old = entries.next().expect("an assignment has an old value");
                self.verify_content(entry.position(), *old);
            } else {
                assert_eq!(entry.tag(), Tag::Reference, "on the trail");
            }
        }
    }

    fn verify_heap(&self) {
        let mut position = 0;
        while let Some(&cell) = self.heap.cells.get(position) {
            // A functor or a raw header is no term, but looks like an atom with an arity.
            if cell.tag() != Tag::Atom {
                self.verify_content(position, cell);
            }
            position += 1 + cell.raw_words();
        }
        assert_eq!(position, self.heap.top(), "raw words run past the top");
    }

    fn verify_content(&self, position: usize, content: Cell) {
        if content.tag() == Tag::Attributed {
            assert!(
                content.position() == position && position + 1 < self.heap.top(),
                "{content:?} is out of place"
            );
        } else {
            self.verify_term(content, "a heap cell");
        }
    }

    fn verify_term(&self, term: Cell, what: &str) {
        let target = self.heap.cells.get(term.position());
        let is_functor = |cell: &Cell| cell.tag() == Tag::Atom && cell.to_functor().arity() > 0;
        let is_term = match term.tag() {
            Tag::Integer => true,
            Tag::Atom => {
                !is_functor(&term) && self.atoms.count() > term.to_functor().name.number() as usize
            }
            Tag::Reference => target.is_some_and(|target| !is_functor(target)),
            Tag::List => term.position() + 1 < self.heap.top(),
            Tag::Structure => target.is_some_and(|cell| is_functor(cell) && cell.raw_words() == 0),
            Tag::Attributed => false,
            _ => target.is_some_and(|header| header.raw_words() > 0),
        };
        assert!(is_term, "{what} holds {term:?}, which is no term");
    }
}
