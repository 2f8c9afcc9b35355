//! The search behind `sub_atom/5` (ISO 8.16.3). The library enumerates answers by advancing a cursor.
//!
//! The cursor holds byte offsets as well as counts of characters, so each answer takes time only for
//! its own length, even outside ASCII. It advances before an answer is returned, so the last answer
//! leaves no choice point.

use std::sync::Arc;

use crate::atom::Atom;
use crate::error::Result;
use crate::machine::{Access::Pure, Builtin, Det, Machine};
use crate::term::Cell;

pub(super) const TABLE: &[Builtin] = &[
    Builtin::internal("first_slice", Pure, &Det(first_slice)),
    Builtin::internal("next_slice", Pure, &Det(next_slice)),
    Builtin::internal("take_slice", Pure, &Det(take_slice)),
];

/// A place in a text.
#[derive(Clone, Copy, Default)]
struct Offset {
    characters: usize,
    bytes: usize,
}

impl Offset {
    fn past(self, text: &str) -> Self {
        Self {
            characters: self.characters + text.chars().count(),
            bytes: self.bytes + text.len(),
        }
    }

    /// One character further on.
    fn step(self, text: &str) -> Option<Self> {
        let width = text[self.bytes..].chars().next()?.len_utf8();
        Some(Self {
            characters: self.characters + 1,
            bytes: self.bytes + width,
        })
    }
}

#[derive(Clone, Copy)]
struct Slice {
    start: Offset,
    end: Offset,
}

impl Slice {
    fn read(m: &Machine, cursor: Cell) -> Self {
        let count = |index: usize| m.heap.arguments(cursor)[index].position();
        let offset = |index| Offset {
            characters: count(index),
            bytes: count(index + 1),
        };
        Self {
            start: offset(0),
            end: offset(2),
        }
    }

    fn unify(slice: Option<Self>, m: &mut Machine, cursor: Cell) -> Result<bool> {
        let Some(Self { start, end }) = slice else {
            return Ok(false);
        };
        let counts = [start.characters, start.bytes, end.characters, end.bytes];
        let term = m.heap.new_compound(Atom::MINUS, &counts.map(Cell::count));
        m.unify(cursor, term)
    }
}

/// What the caller's arguments say about the slice, in characters.
struct Wanted {
    text: Arc<str>,
    total: usize,
    start: Option<usize>,
    end: Option<usize>,
    length: Option<usize>,
    part: Option<Atom>,
}

impl Wanted {
    /// Returns `None` if the numbers cannot fit the atom. Unification detects any other conflict.
    fn read(m: &Machine, [atom, before, length, after, part]: [Cell; 5]) -> Result<Option<Self>> {
        let atom = m.expect_atom(atom)?;
        let part = m.optional(part, Machine::expect_atom)?;
        let count = |term| m.optional(term, Machine::expect_natural);
        let (before, length, after) = (count(before)?, count(length)?, count(after)?);
        let length = part.map(|part| m.atoms.length(part)).or(length);
        let total = m.atoms.length(atom);
        if [before, length, after]
            .into_iter()
            .flatten()
            .fold(0, usize::saturating_add)
            > total
        {
            return Ok(None);
        }
        let end = after.map(|after| total - after);
        Ok(Some(Self {
            text: m.atoms.shared_text(atom),
            total,
            start: before.or(end.zip(length).map(|(end, length)| end - length)),
            end: end.or(before.zip(length).map(|(start, length)| start + length)),
            length,
            part,
        }))
    }

    fn first(&self, m: &mut Machine) -> Option<Slice> {
        if let (Some(part), None) = (self.part, self.start) {
            return self.search(m, part, Offset::default());
        }
        let start = self.start.unwrap_or(0);
        let end = self.end.or(self.length).unwrap_or(start);
        Some(Slice {
            start: self.locate(m, start),
            end: self.locate(m, end),
        })
    }

    fn next(&self, m: &Machine, Slice { start, end }: Slice) -> Option<Slice> {
        let step = |offset: Offset| offset.step(&self.text);
        let (start, end) = match (self.start, self.end, self.length, self.part) {
            (Some(_), Some(_), _, _) => return None,
            (_, _, _, Some(part)) => return self.search(m, part, step(start)?),
            (_, _, Some(_), _) => (step(start)?, step(end)?),
            (Some(_), _, _, _) => (start, step(end)?),
            (_, Some(_), _, _) => (step(start).filter(|start| start.bytes <= end.bytes)?, end),
            _ => match step(end) {
                Some(end) => (start, end),
                None => (step(start)?, step(start)?),
            },
        };
        Some(Slice { start, end })
    }

    fn search(&self, m: &Machine, part: Atom, from: Offset) -> Option<Slice> {
        let (rest, part) = (&self.text[from.bytes..], m.text(part));
        let found = rest.find(part);
        m.heap
            .spend((found.unwrap_or(rest.len()) + part.len()) / size_of::<Cell>());
        let start = from.past(&rest[..found?]);
        Some(Slice {
            start,
            end: start.past(part),
        })
    }

    /// The offset after so many characters.
    fn locate(&self, m: &mut Machine, characters: usize) -> Offset {
        let mut bytes = characters;
        if self.total != self.text.len() {
            bytes = m.state::<Bookmark>().move_to(&self.text, characters);
        }
        Offset { characters, bytes }
    }
}

/// The last offset that was looked up in a text that is not ASCII. Resuming from it makes a loop over
/// positions linear.
#[derive(Clone, Default)]
struct Bookmark {
    text: Arc<str>,
    offset: Offset,
}

impl Bookmark {
    fn move_to(&mut self, text: &Arc<str>, characters: usize) -> usize {
        let Offset {
            characters: from,
            bytes,
        } = if Arc::ptr_eq(&self.text, text) {
            self.offset
        } else {
            self.text = text.clone();
            Offset::default()
        };
        let bytes = if characters >= from {
            let passed = text[bytes..].chars().take(characters - from);
            bytes + passed.map(char::len_utf8).sum::<usize>()
        } else {
            let passed = text[..bytes].chars().rev().take(from - characters);
            bytes - passed.map(char::len_utf8).sum::<usize>()
        };
        self.offset = Offset { characters, bytes };
        bytes
    }
}

/// `first_slice(+Atom, ?Before, ?Length, ?After, ?Part, -Cursor)`.
fn first_slice(m: &mut Machine, [query @ .., cursor]: [Cell; 6]) -> Result<bool> {
    let slice = Wanted::read(m, query)?.and_then(|wanted| wanted.first(m));
    Slice::unify(slice, m, cursor)
}

/// `next_slice(+Atom, ?Before, ?Length, ?After, ?Part, +Cursor, -Next)`.
fn next_slice(m: &mut Machine, [query @ .., cursor, next]: [Cell; 7]) -> Result<bool> {
    let slice = Wanted::read(m, query)?.and_then(|wanted| wanted.next(m, Slice::read(m, cursor)));
    Slice::unify(slice, m, next)
}

/// `take_slice(+Atom, ?Before, ?Length, ?After, ?Part, +Cursor)`.
fn take_slice(
    m: &mut Machine,
    [atom, before, length, after, part, cursor]: [Cell; 6],
) -> Result<bool> {
    let (atom, Slice { start, end }) = (m.expect_atom(atom)?, Slice::read(m, cursor));
    let text = &m.atoms.shared_text(atom)[start.bytes..end.bytes];
    Ok(m.unify_count(before, start.characters)?
        && m.unify_count(length, end.characters - start.characters)?
        && m.unify_count(after, m.atoms.length(atom) - end.characters)?
        && match m.heap.atom(part) {
            Some(part) => m.text(part) == text,
            None => m.unify_long_atom(part, text)?,
        })
}
