//! A table that may still get answers, and the calls that wait for them.
//!
//! Answers are only ever appended, so a consumer just counts those that it has seen. Under an answer
//! mode, a better answer is appended too, and the one that it replaces is skipped from then on.

use std::sync::Arc;

use super::complete::CompleteTable;
use super::rows::{RowSet, Rows};
use crate::atom::Atom;
use crate::code::{Kind, PointAddress, PredicateId};
use crate::program::Mode;
use crate::term::{Cell, Stored, atoms_in};

/// The rest of a computation, from a tabled call up to where it adds an answer to another table.
pub struct Continuation {
    /// Outermost first. A `Return` point stands for a frame, and a `Branch` point for an active
    /// `catch/3` in that frame.
    pub points: Arc<[PointAddress]>,
    /// A term that holds the call's variables, and then the live slots of each point, innermost first.
    pub terms: Stored,
    /// How often the computation had been suspended before.
    pub generation: usize,
}

pub(super) struct Consumer {
    pub continuation: Continuation,
    /// Whether the continuation is inside a `catch/3`.
    pub has_catch: bool,
    /// The position of the table whose clause made the call.
    pub owner: usize,
    pub seen: usize,
}

/// The best answer so far for each value of the arguments without a mode.
pub struct Best {
    pub modes: Arc<[Mode]>,
    keys: RowSet,
    /// The number of each key's answer.
    answers: Vec<usize>,
    /// For each answer, whether a better one has replaced it.
    is_replaced: Vec<bool>,
}

pub struct IncompleteTable {
    pub predicate: PredicateId,
    pub(super) hash: u64,
    pub(super) call: Box<[Cell]>,
    /// The number of values in an answer.
    pub(super) width: usize,
    answers: RowSet,
    /// What [`Self::bytes`] gave when the schedule last asked.
    pub(super) counted_bytes: usize,
    pub best: Option<Box<Best>>,
    pub(super) consumers: Vec<Consumer>,
    /// Whether the schedule has yet to show the latest answers to the consumers.
    pub(super) is_queued: bool,
}

impl Consumer {
    pub fn bytes(&self) -> usize {
        let Continuation { points, terms, .. } = &self.continuation;
        size_of::<Self>() + 48 + size_of_val(&**points) + terms.bytes()
    }
}

impl IncompleteTable {
    #[inline]
    pub fn new(
        predicate: PredicateId,
        hash: u64,
        call: &[Cell],
        width: usize,
        modes: Option<Arc<[Mode]>>,
    ) -> Self {
        let best = |modes| Best {
            modes,
            keys: RowSet::default(),
            answers: Vec::new(),
            is_replaced: Vec::new(),
        };
        Self {
            predicate,
            hash,
            call: call.into(),
            width,
            answers: RowSet::default(),
            counted_bytes: 0,
            best: modes.map(best).map(Box::new),
            consumers: Vec::new(),
            is_queued: false,
        }
    }

    #[inline]
    pub(super) fn answer_count(&self) -> usize {
        self.answers.rows.len()
    }

    /// Whether it is for a call with no variables, which has succeeded. Nothing can be added to that, so
    /// other proofs are not looked for, and nobody has to wait. This is known as *early completion*.
    #[inline]
    pub fn is_proven(&self) -> bool {
        self.width == 0 && self.answer_count() > 0
    }

    /// All the answers that it has had.
    #[inline]
    pub(super) fn rows(&self) -> &Rows {
        &self.answers.rows
    }

    /// Whether no better answer has replaced this one.
    #[inline]
    pub(super) fn is_current(&self, number: usize) -> bool {
        (self.best.as_ref()).is_none_or(|best| !best.is_replaced[number])
    }

    #[inline(always)]
    pub(super) fn add(&mut self, answer: &[Cell]) -> bool {
        self.answers.insert(answer).1
    }

    /// For a table with modes: the number of the key, and its answer. A new key must be given one.
    #[inline]
    pub fn look_up(&mut self, key: &[Cell]) -> (usize, Option<&[Cell]>) {
        let best = self
            .best
            .as_mut()
            .expect("only a table with modes has keys");
        let (key, _) = best.keys.insert(key);
        (
            key,
            best.answers
                .get(key)
                .map(|&number| self.answers.rows.get(number)),
        )
    }

    /// Makes this the key's answer, and says whether that is a change.
    #[inline]
    pub fn replace(&mut self, key: usize, answer: &[Cell]) -> bool {
        let best = self
            .best
            .as_mut()
            .expect("only a table with modes has keys");
        let rows = &mut self.answers.rows;
        match best.answers.get_mut(key) {
            Some(old) if rows.get(*old) == answer => return false,
            Some(old) => best.is_replaced[std::mem::replace(old, rows.len())] = true,
            None => best.answers.push(rows.len()),
        }
        best.is_replaced.push(false);
        rows.push(answer);
        true
    }

    /// The memory that the table takes, not counting its consumers.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        let best = self.best.as_ref().map_or(0, |best| {
            size_of::<Best>()
                + best.keys.bytes()
                + size_of_val(&best.answers[..])
                + best.is_replaced.len()
        });
        size_of::<Self>() + 48 + size_of_val(&*self.call) + self.answers.bytes() + best
    }

    pub(super) fn atoms(&self) -> impl Iterator<Item = Atom> {
        let waiting = self
            .consumers
            .iter()
            .flat_map(|it| it.continuation.terms.atoms());
        atoms_in(&self.call)
            .chain(self.answers.rows.atoms())
            .chain(waiting)
    }

    pub(super) fn into_complete(self) -> CompleteTable {
        let mut answers = self.answers.rows;
        if let Some(best) = self.best.filter(|best| best.answers.len() < answers.len()) {
            let mut kept = Rows::default();
            best.answers
                .iter()
                .for_each(|&number| kept.push(answers.get(number)));
            answers = kept;
        }
        answers.shrink_to_fit();
        CompleteTable {
            hash: self.hash,
            call: self.call,
            answers,
        }
    }
}

impl Continuation {
    pub(super) fn has_catch(&self) -> bool {
        let is_branch = |point: &PointAddress| matches!(point.get().kind, Kind::Branch(_));
        self.points.iter().any(is_branch)
    }
}
