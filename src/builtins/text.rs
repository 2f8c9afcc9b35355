//! Text in its several forms: atoms, strings, numbers, lists of characters and lists of codes.

use std::borrow::Cow;

use crate::atom::Atom;
use crate::error::{Result, Throw};
use crate::machine::Machine;
use crate::term::{Cell, Heap, ListEnd, View};

/// How a character is written as a term.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    Character,
    Code,
}

/// Room on Rust's stack for a short text, as most names and numbers are. It saves an allocation.
pub(super) type Short = [u8; 64];

impl Unit {
    /// The list for an atom, if its text is short and in ASCII.
    #[inline]
    pub(super) fn short_list(self, m: &mut Machine, atom: Atom) -> Option<Cell> {
        let (atoms, text) = (&m.atoms, m.atoms.text(atom).as_bytes());
        let is_short = text.len() <= size_of::<Short>() && text.len() == atoms.length(atom);
        is_short.then(|| {
            m.heap.new_list(text.iter().map(|&code| match self {
                Self::Character => atoms.ascii(code).into(),
                Self::Code => Cell::count(code.into()),
            }))
        })
    }

    /// As [`Self::read`], for a short list that is complete and in ASCII. `None` for any other term.
    #[inline]
    pub(super) fn read_short<'a>(
        self,
        m: &Machine,
        mut list: Cell,
        room: &'a mut Short,
    ) -> Option<&'a str> {
        let mut length = 0;
        while let Some((element, rest)) = m.heap.split_list(list) {
            let code = match self {
                Self::Character => u32::from(m.character(element)?).into(),
                Self::Code => m.heap.deref(element).as_small()?,
            };
            *room.get_mut(length)? = u8::try_from(code).ok().filter(u8::is_ascii)?;
            (list, length) = (rest, length + 1);
        }
        let is_complete = m.heap.deref(list) == Cell::NIL;
        is_complete.then(|| str::from_utf8(&room[..length]).ok())?
    }

    #[inline]
    pub(super) fn term(self, m: &mut Machine, character: char) -> Cell {
        match self {
            Self::Character => m.atom(character.encode_utf8(&mut [0; 4])),
            Self::Code => Cell::count(character as usize),
        }
    }

    pub(super) fn list(self, m: &mut Machine, text: &str) -> Result<Cell> {
        m.reserve_cells(2 * text.len())?;
        m.heap.spend(text.len());
        let characters = text.chars();
        Ok(match self {
            Self::Code => m
                .heap
                .new_list(characters.map(|code| Cell::count(code as usize))),
            Self::Character => {
                let atoms = characters.map(|each| m.atoms.intern(each.encode_utf8(&mut [0; 4])));
                m.heap.new_list(atoms.map(Cell::from))
            }
        })
    }

    pub(super) fn unify(self, m: &mut Machine, term: Cell, text: &str) -> Result<bool> {
        if let Some(given) = m.heap.string(term) {
            return Ok(given == text);
        }
        let list = self.list(m, text)?;
        m.unify(term, list)
    }

    /// The text of a list, or `None` if it is partial or has an unbound element. A bound element of the
    /// wrong type is an error either way. SWI-Prolog takes characters and codes alike, or a string.
    pub(super) fn read(self, m: &Machine, list: Cell) -> Result<Option<String>> {
        if m.heap.is_variable(list) {
            return Ok(None);
        } else if let Some(text) = m.heap.string(list) {
            return Ok(Some(text.into()));
        }
        let (length, end) = m.heap.measure_list(list);
        if end == ListEnd::Other {
            return Err(Throw::type_error("list", list));
        }
        let (mut text, mut complete) = (String::with_capacity(length), end == ListEnd::Nil);
        for element in m.heap.elements(list) {
            match self {
                Self::Code if let Some(ascii @ 0..128) = element.as_small() => {
                    text.push(char::from(ascii as u8))
                }
                _ if element.is_variable() => complete = false,
                _ if m.is_swi()
                    && let Some(character) = m.character(element) =>
                {
                    text.push(character)
                }
                _ if m.is_swi() && m.heap.number(element).is_some() => {
                    text.push(m.expect_code(element)?)
                }
                Self::Character => text.push(m.expect_character(element)?),
                Self::Code => text.push(m.expect_code(element)?),
            }
        }
        Ok(complete.then_some(text))
    }
}

impl Machine {
    /// The text of an atom, and its length in characters. Where ISO wants an atom, SWI-Prolog takes
    /// a string or a number too.
    #[inline(always)]
    pub(super) fn expect_atom_text(&self, term: Cell) -> Result<(Cow<'_, str>, usize)> {
        match self.heap.atom(term) {
            Some(atom) => Ok((self.text(atom).into(), self.atoms.length(atom))),
            None => self.expect_string_or_number_text(term),
        }
    }

    #[inline(never)]
    fn expect_string_or_number_text(&self, term: Cell) -> Result<(Cow<'_, str>, usize)> {
        if let Some((text, length)) = self.heap.counted_string(term) {
            return Ok((text.into(), length));
        }
        let number = self.heap.number(term).filter(|_| self.is_swi());
        let text = self
            .dialect
            .number_text(&number.ok_or_else(|| self.wrong_type("atom", term))?);
        let length = text.len();
        Ok((text.into(), length))
    }

    /// The length in characters of any text.
    pub(super) fn text_length(&self, term: Cell) -> Result<usize> {
        match self.expect_atom_text(term) {
            Ok((_, length)) if self.heap.deref(term) != Cell::NIL => Ok(length),
            _ => Ok(self.expect_text(term)?.chars().count()),
        }
    }

    /// Unifies with an atom. SWI-Prolog compares it with a string or a number, by their texts.
    pub(super) fn unify_atom_text(&mut self, term: Cell, text: &str) -> Result<bool> {
        if self.is_swi()
            && let Ok((given, _)) = self.expect_atom_text(term)
        {
            return Ok(given == text);
        }
        self.unify_long_atom(term, text)
    }

    /// The text of an atom, a string, a number or a list, or `None` if it is not instantiated enough.
    /// `[]` is the empty text.
    pub(super) fn known_text(&self, term: Cell) -> Result<Option<String>> {
        match (self.heap.view(term), self.heap.split_list(term)) {
            (View::Variable(_), _) => Ok(None),
            (View::Atom(atom), _) if Cell::from(atom) == Cell::NIL => Ok(Some(String::new())),
            (View::Atom(atom), _) => Ok(Some(self.text(atom).to_owned())),
            (View::String, _) => {
                self.heap
                    .spend(self.heap.raw_words(self.heap.deref(term)).len());
                Ok(self.heap.string(term).map(String::from))
            }
            (View::Number(number), _) => Ok(Some(self.dialect.number_text(&number))),
            (_, Some((first, _))) if self.heap.atom(first).is_some() => {
                Unit::Character.read(self, term)
            }
            (_, Some(_)) => Unit::Code.read(self, term),
            (_, None) => Err(Throw::type_error("text", term)),
        }
    }

    /// An atom, a string, a number, a list of characters or a list of codes, as text.
    pub fn expect_text(&self, term: Cell) -> Result<String> {
        self.known_text(term)?
            .ok_or_else(Throw::instantiation_error)
    }

    /// A string in SWI-Prolog's dialect, and otherwise a list of codes.
    pub fn new_string(&mut self, text: &str) -> Result<Cell> {
        if !self.is_swi() {
            return Unit::Code.list(self, text);
        }
        if text.len() > Heap::MAX_STRING_BYTES {
            return Err(Throw::out_of_memory());
        }
        self.reserve_cells(text.len() / size_of::<Cell>())?;
        Ok(self.heap.new_string(text))
    }

    /// Compares with text of any form, or else unifies with a [string](Self::new_string).
    pub fn unify_string(&mut self, term: Cell, text: &str) -> Result<bool> {
        if let Ok(Some(given)) = self.known_text(term) {
            return Ok(given == text);
        }
        let string = self.new_string(text)?;
        self.unify(term, string)
    }

    /// Unifies with the atom for a text that may be long.
    pub(super) fn unify_long_atom(&mut self, term: Cell, text: &str) -> Result<bool> {
        self.heap.spend(text.len() / size_of::<Cell>());
        self.unify_atom(term, text)
    }
}
