//! The search behind `sub_atom/5` (ISO 8.16.3) and `sub_string/5`. The library enumerates answers by
//! advancing a cursor.
//!
//! The cursor holds byte offsets as well as counts of characters, so each answer takes time only for
//! its own length, even outside ASCII. It advances before an answer is returned, so the last answer
//! leaves no choice point.

use std::borrow::Cow;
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
        let counts = m.heap.arguments(cursor);
        let count = |index: usize| counts[index].position();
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
struct Wanted<'m> {
    text: Cow<'m, str>,
    start: Option<usize>,
    end: Option<usize>,
    length: Option<usize>,
    part: Option<Cow<'m, str>>,
}

impl<'m> Wanted<'m> {
    /// Returns `None` if the numbers cannot fit the text. Unification detects any other conflict.
    #[inline(always)]
    fn read(
        m: &'m Machine,
        [whole, before, length, after, part]: [Cell; 5],
    ) -> Result<Option<Self>> {
        let (text, total) = m.expect_atom_text(whole)?;
        let part = (!part.is_variable()).then(|| m.expect_atom_text(part));
        let (part, part_length) = part.transpose()?.unzip();
        let count = |term| m.optional(term, Machine::expect_natural);
        let (before, length, after) = (count(before)?, count(length)?, count(after)?);
        let length = part_length.or(length);
        let known = [before, length, after].into_iter().flatten();
        if known.fold(0, usize::saturating_add) > total {
            return Ok(None);
        }
        let end = after.map(|after| total - after);
        Ok(Some(Self {
            text,
            start: before.or(end.zip(length).map(|(end, length)| end - length)),
            end: end.or(before.zip(length).map(|(start, length)| start + length)),
            length,
            part,
        }))
    }

    fn next(&self, m: &Machine, Slice { start, end }: Slice) -> Option<Slice> {
        let step = |offset: Offset| offset.step(&self.text);
        let (start, end) = match (self.start, self.end, self.length, &self.part) {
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

    fn search(&self, m: &Machine, part: &str, from: Offset) -> Option<Slice> {
        let rest = &self.text[from.bytes..];
        // Preparing the general search takes longer than looking through a short name.
        let found = match *part.as_bytes() {
            [byte] => memchr::memchr(byte, rest.as_bytes()),
            _ => rest.find(part),
        };
        m.heap
            .spend((found.unwrap_or(rest.len()) + part.len()) / size_of::<Cell>());
        let start = from.past(&rest[..found?]);
        Some(Slice {
            start,
            end: start.past(part),
        })
    }
}

/// The offset after so many characters of an atom, a string or a number.
#[inline]
fn locate(m: &mut Machine, whole: Cell, characters: usize) -> Offset {
    let bytes = match whole.as_atom() {
        Some(atom) if m.atoms.length(atom) != m.text(atom).len() => {
            let text = m.atoms.shared_text(atom);
            m.state::<Bookmarks>().move_to(&text, characters)
        }
        None if m.heap.is_string(whole) => m.heap.string_offset(whole, characters),
        _ => characters,
    };
    Offset { characters, bytes }
}

/// The character of any text that has `index` others before it.
pub(super) fn character_at(m: &mut Machine, text: Cell, index: usize) -> Result<Option<char>> {
    match m.expect_atom_text(text) {
        Ok((_, length)) if index < length && text != Cell::NIL => {
            let offset = locate(m, text, index).bytes;
            Ok(m.expect_atom_text(text)?.0[offset..].chars().next())
        }
        Ok(_) => Ok(None),
        Err(_) => Ok(m.expect_text(text)?.chars().nth(index)),
    }
}

/// The last few offsets that were looked up in atoms that are not ASCII, the latest first. Resuming from
/// the nearest makes a loop over positions linear, also if it reads two atoms, or one from both ends.
#[derive(Clone, Default)]
struct Bookmarks([(Arc<str>, Offset); 4]);

impl Bookmarks {
    fn move_to(&mut self, text: &Arc<str>, characters: usize) -> usize {
        /// A step of more characters than this leaves its bookmark behind, and takes the oldest.
        const NEAR: usize = 32;
        let distance = |offset: Offset| offset.characters.abs_diff(characters);
        let marks = self.0.iter().enumerate();
        let nearest = marks
            .filter(|(_, (marked, _))| Arc::ptr_eq(marked, text))
            .map(|(number, &(_, offset))| (number, offset))
            .min_by_key(|&(_, offset)| distance(offset));
        let replaced = match nearest {
            Some((number, offset)) if distance(offset) <= NEAR => number,
            _ => self.0.len() - 1,
        };
        let Offset {
            characters: from,
            bytes,
        } = (nearest.map(|(_, offset)| offset))
            .filter(|&offset| distance(offset) < characters)
            .unwrap_or_default();
        let bytes = if characters >= from {
            let passed = text[bytes..].chars().take(characters - from);
            bytes + passed.map(char::len_utf8).sum::<usize>()
        } else {
            let passed = text[..bytes].chars().rev().take(from - characters);
            bytes - passed.map(char::len_utf8).sum::<usize>()
        };
        self.0[..=replaced].rotate_right(1);
        self.0[0] = (text.clone(), Offset { characters, bytes });
        bytes
    }
}

/// `first_slice(+Kind, +Whole, ?Before, ?Length, ?After, ?Part, -Cursor)`. If that slice is the only
/// one, as it mostly is, this takes it, and `Cursor` is `[]`.
fn first_slice(m: &mut Machine, [kind, query @ .., cursor]: [Cell; 7]) -> Result<bool> {
    if let Some(slice) = fixed_slice(m, query) {
        return Ok(take(m, kind, query, slice)? && m.heap.unify_constant(cursor, Cell::NIL));
    }
    let Some(wanted) = Wanted::read(m, query)? else {
        return Ok(false);
    };
    let (slice, is_last) = match (&wanted.part, wanted.start) {
        (Some(part), None) => {
            let Some(slice) = wanted.search(m, part, Offset::default()) else {
                return Ok(false);
            };
            (slice, wanted.next(m, slice).is_none())
        }
        _ => {
            let is_fixed = wanted.start.is_some() && wanted.end.is_some();
            let start = wanted.start.unwrap_or(0);
            let end = wanted.end.or(wanted.length).unwrap_or(start);
            let [start, end] = [start, end].map(|characters| locate(m, query[0], characters));
            (Slice { start, end }, is_fixed)
        }
    };
    if is_last {
        return Ok(take(m, kind, query, slice)? && m.heap.unify_constant(cursor, Cell::NIL));
    }
    Slice::unify(Some(slice), m, cursor)
}

/// The commonest call: two of the three counts pick a part of an ASCII atom. `None` for any other.
#[inline(always)]
fn fixed_slice(m: &Machine, [whole, before, length, after, part]: [Cell; 5]) -> Option<Slice> {
    let atom = whole.as_atom().filter(|_| part.is_variable())?;
    let total = m.atoms.length(atom);
    let count = |term: Cell| usize::try_from(term.as_small()?).ok();
    let (start, end) = if after.is_variable() {
        (count(before)?, count(before)?.checked_add(count(length)?)?)
    } else {
        let end = total.checked_sub(count(after)?)?;
        match (before.is_variable(), length.is_variable()) {
            (true, _) => (end.checked_sub(count(length)?)?, end),
            (_, true) => (count(before)?, end),
            _ => return None,
        }
    };
    let [start, end] = [start, end].map(|bytes| Offset {
        characters: bytes,
        bytes,
    });
    let fits = start.bytes <= end.bytes && end.bytes <= total;
    (fits && total == m.text(atom).len()).then_some(Slice { start, end })
}

/// `next_slice(+Whole, ?Before, ?Length, ?After, ?Part, +Cursor, -Next)`.
fn next_slice(m: &mut Machine, [query @ .., cursor, next]: [Cell; 7]) -> Result<bool> {
    let slice = Wanted::read(m, query)?.and_then(|wanted| wanted.next(m, Slice::read(m, cursor)));
    Slice::unify(slice, m, next)
}

/// `take_slice(+Kind, +Whole, ?Before, ?Length, ?After, ?Part, +Cursor)`. `Kind` is `atom` or `string`.
fn take_slice(m: &mut Machine, [kind, query @ .., cursor]: [Cell; 7]) -> Result<bool> {
    take(m, kind, query, Slice::read(m, cursor))
}

fn take(
    m: &mut Machine,
    kind: Cell,
    [whole, before, length, after, part]: [Cell; 5],
    Slice { start, end }: Slice,
) -> Result<bool> {
    const ATOM: Cell = Cell::atom(Atom::known("atom"));
    let (text, total) = m.expect_atom_text(whole)?;
    let text = &text[start.bytes..end.bytes];
    // Most parts are atoms that exist already, whose text need not be copied.
    m.heap.spend(text.len() / size_of::<Cell>());
    let known = match part.as_atom() {
        Some(part) if m.text(part) != text => return Ok(false),
        None if kind == ATOM && part.is_variable() => m.atoms.find(text),
        given => given,
    };
    let known = known.ok_or_else(|| text.to_owned());
    Ok(m.unify_count(before, start.characters)?
        && m.unify_count(length, end.characters - start.characters)?
        && m.unify_count(after, total - end.characters)?
        && match known {
            Ok(atom) => m.heap.unify_constant(part, atom.into()),
            Err(text) if kind == ATOM => m.unify_atom_text(part, &text)?,
            Err(text) => m.unify_string(part, &text)?,
        })
}
