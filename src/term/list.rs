//! Lists: making them, and finding out how they end.

use super::chains::Chains;
use super::{Cell, Heap, Tag};
use crate::atom::{Atom, Functor};

/// What follows the last element of a would-be list.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ListEnd {
    /// `[]`: it is a list.
    Nil,
    /// This unbound variable: it is a partial list.
    Variable(Cell),
    /// Anything else, or a cycle: it is no list.
    Other,
}

impl Heap {
    pub fn new_list(&mut self, elements: impl IntoIterator<Item = Cell>) -> Cell {
        self.new_partial_list(elements, Cell::NIL)
    }

    pub fn new_partial_list(
        &mut self,
        elements: impl IntoIterator<Item = Cell>,
        tail: Cell,
    ) -> Cell {
        let start = self.top();
        for element in elements {
            let next = Cell::pointer(Tag::List, self.top() + 2);
            self.cells.extend_from_slice(&[element, next]);
        }
        match self.cells[start..].last_mut() {
            Some(last) => *last = tail,
            None => return tail,
        }
        Cell::pointer(Tag::List, start)
    }

    /// The list of a term's arguments.
    #[inline]
    pub fn argument_list(&mut self, term: Cell) -> Cell {
        self.argument_positions(term)
            .rfold(Cell::NIL, |tail, position| {
                self.new_compound(Atom::DOT, &[self.cells[position], tail])
            })
    }

    /// The head and tail, if the term is a list cell.
    #[inline]
    pub fn split_list(&self, term: Cell) -> Option<(Cell, Cell)> {
        let term = self.deref(term);
        (term.tag() == Tag::List)
            .then(|| (self.cells[term.position()], self.cells[term.position() + 1]))
    }

    /// How many elements there are, and what follows them.
    #[inline]
    pub fn measure_list(&self, list: Cell) -> (usize, ListEnd) {
        let (mut rest, mut length) = (self.deref(list), 0usize);
        // Brent's method: a cycle leads back to a cell that is remembered at each power of two.
        let (mut landmark, mut power) = (rest, 1);
        while rest.tag() == Tag::List {
            rest = self.deref(self.cells[rest.position() + 1]);
            length += 1;
            if rest == landmark {
                break;
            }
            if length == power {
                (landmark, power) = (rest, 2 * power);
            }
        }
        self.spend(length);
        let end = match rest {
            Cell::NIL => ListEnd::Nil,
            _ if rest.is_variable() => ListEnd::Variable(rest),
            _ => ListEnd::Other,
        };
        (length, end)
    }

    /// The elements, dereferenced, and what follows them.
    pub fn list_elements(&self, list: Cell) -> (Vec<Cell>, ListEnd) {
        let (length, end) = self.measure_list(list);
        let mut elements = Vec::with_capacity(length);
        elements.extend(self.elements(list).take(length));
        (elements, end)
    }

    /// The elements, dereferenced. Those of a cyclic list never end.
    #[inline]
    pub fn elements(&self, mut list: Cell) -> impl Iterator<Item = Cell> {
        let mut chains = Chains::default();
        std::iter::from_fn(move || {
            let head;
            (head, list) = self.split_list(list)?;
            Some(chains.deref(self, head))
        })
    }

    /// `name(Elements...)`, for a list with as many elements as the functor has arguments.
    pub fn new_compound_of_list(&mut self, functor: Functor, mut list: Cell) -> Cell {
        let (term, mut chains) = (self.begin_compound(functor), Chains::default());
        while let Some((head, tail)) = self.split_list(list) {
            let argument = chains.deref(self, head);
            self.cells.push(argument);
            list = tail;
        }
        term
    }
}
