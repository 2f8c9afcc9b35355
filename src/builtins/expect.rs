//! Checks on a builtin's arguments. Each gives the value in Rust's terms, or the ISO error.

use crate::atom::{Atom, Functor};
use crate::error::{Result, Throw};
use crate::machine::{Machine, Next};
use crate::term::{Cell, ListEnd, Number};

impl Machine {
    /// The error for a term that is not of the `expected` type: an instantiation error if it is
    /// unbound, and otherwise a type error.
    #[cold]
    pub fn wrong_type(&self, expected: &'static str, term: Cell) -> Throw {
        if self.heap.is_variable(term) {
            Throw::instantiation_error()
        } else {
            Throw::type_error(expected, term)
        }
    }

    /// Applies a check, unless the term is a variable: `m.optional(term, Machine::expect_atom)`.
    #[inline]
    pub fn optional<T>(
        &self,
        term: Cell,
        expect: impl FnOnce(&Self, Cell) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.heap.is_variable(term) {
            return Ok(None);
        }
        expect(self, term).map(Some)
    }

    #[inline]
    pub fn expect_atom(&self, term: Cell) -> Result<Atom> {
        let atom = self.heap.atom(term);
        atom.ok_or_else(|| self.wrong_type("atom", term))
    }

    pub fn expect_callable(&self, term: Cell) -> Result<Functor> {
        let functor = self.heap.functor(term);
        functor.ok_or_else(|| self.wrong_type("callable", term))
    }

    pub fn expect_number(&self, term: Cell) -> Result<Number> {
        let number = self.heap.number(term);
        number.ok_or_else(|| self.wrong_type("number", term))
    }

    /// A big integer gives the nearest `i64`, which is outside any range that a caller allows.
    #[inline]
    pub fn expect_integer(&self, term: Cell) -> Result<i64> {
        let small = self.heap.deref(term).as_small();
        small.map_or_else(|| self.expect_large_integer(term), Ok)
    }

    #[cold]
    fn expect_large_integer(&self, term: Cell) -> Result<i64> {
        match self.heap.number(term) {
            Some(Number::Integer(value)) => Ok(value),
            Some(Number::Big(value)) if value < 0.into() => Ok(i64::MIN),
            Some(Number::Big(_)) => Ok(i64::MAX),
            _ => Err(self.wrong_type("integer", term)),
        }
    }

    /// An integer that is not negative. A big one is cut down, as by [`Self::expect_integer`].
    #[inline]
    pub fn expect_natural(&self, term: Cell) -> Result<usize> {
        match self.expect_integer(term)? {
            ..0 => Err(Throw::domain_error("not_less_than_zero", term)),
            value => Ok(value.try_into().unwrap_or(usize::MAX)),
        }
    }

    /// The character, if the term is an atom of length one.
    #[inline]
    pub fn character(&self, term: Cell) -> Option<char> {
        self.atoms.character(self.heap.atom(term)?)
    }

    #[inline]
    pub fn expect_character(&self, term: Cell) -> Result<char> {
        let character = self.character(term);
        character.ok_or_else(|| self.wrong_type("character", term))
    }

    #[inline]
    pub fn expect_code(&self, term: Cell) -> Result<char> {
        let code = u32::try_from(self.expect_integer(term)?).ok();
        (code.and_then(char::from_u32)).ok_or_else(|| Throw::representation_error("character_code"))
    }

    /// The elements, dereferenced.
    pub fn expect_list(&self, term: Cell) -> Result<Vec<Cell>> {
        match self.heap.list_elements(term) {
            (elements, ListEnd::Nil) => Ok(elements),
            (_, ListEnd::Variable(_)) => Err(Throw::instantiation_error()),
            (_, ListEnd::Other) => Err(Throw::type_error("list", term)),
        }
    }

    /// Checks that an output argument could become a list.
    pub fn expect_partial_list(&self, term: Cell) -> Result<()> {
        match self.heap.measure_list(term) {
            (_, ListEnd::Other) => Err(Throw::type_error("list", term)),
            _ => Ok(()),
        }
    }

    /// The key and the value of `Key-Value`.
    #[inline]
    pub fn expect_pair(&self, term: Cell) -> Result<[Cell; 2]> {
        let pair = self.heap.unpack(term, Atom::MINUS);
        pair.ok_or_else(|| self.wrong_type("pair", term))
    }

    /// For a [`Transfer`](crate::machine::Transfer) builtin that needs backtracking or a goal for
    /// this call: goes on with a predicate of the library.
    #[cold]
    pub fn hand_over(&mut self, name: &str, arguments: &[Cell]) -> Next {
        self.arguments[..arguments.len()].copy_from_slice(arguments);
        let functor = Functor::new(self.atoms.intern(name), arguments.len());
        self.library_call(functor)
    }

    /// Makes a list, within the memory limit.
    pub fn new_list(&mut self, elements: impl ExactSizeIterator<Item = Cell>) -> Result<Cell> {
        self.reserve_cells(elements.len().saturating_mul(2))?;
        Ok(self.heap.new_list(elements))
    }

    pub fn unify_list(&mut self, term: Cell, elements: Vec<Cell>) -> Result<bool> {
        let list = self.new_list(elements.into_iter())?;
        self.unify(term, list)
    }

    /// Like [`Self::reserve`], in cells. A small request is not checked, because the next inference
    /// checks the memory anyway.
    #[inline]
    pub fn reserve_cells(&mut self, cells: usize) -> Result<()> {
        if cells <= 64 {
            return Ok(());
        }
        self.reserve(cells.saturating_mul(size_of::<Cell>()))
    }
}
