//! Unifying with a stored term where it lies, so that only the parts that bind a variable are copied.

use super::stored::without_raw_words;
use super::{Cell, Heap, Stored, Tag};

/// The value of a variable of the image that has not been met yet. No term is this cell.
const UNSEEN: Cell = Cell::from_bits(u64::MAX);

/// Below this depth a subterm is copied and then unified, which bounds the recursion.
const MAX_DEPTH: usize = 16;

impl Stored {
    /// Whether no subterm is shared, and so none is cyclic. Only such an image can be matched.
    pub fn is_tree(&self) -> bool {
        // An image is laid out breadth first, so each pointer leads further than the one before.
        let mut furthest = 0;
        without_raw_words(self.cells()).all(|(_, cell)| {
            cell.is_immediate()
                || cell.is_variable()
                || std::mem::replace(&mut furthest, cell.position()) < cell.position()
        })
    }
}

struct Matcher<'a> {
    heap: &'a mut Heap,
    image: &'a Stored,
    /// What each variable of the image stands for, by its position.
    values: &'a mut [Cell],
}

impl Heap {
    /// Unifies parts of one fresh copy of a [tree](Stored::is_tree) with terms, pair by pair. A pair
    /// that fails saves copying the later parts.
    #[inline]
    pub fn unify_parts(
        &mut self,
        image: &Stored,
        pairs: impl IntoIterator<Item = (Cell, Cell)>,
    ) -> bool {
        const SMALL: usize = 32;
        let (mut small, mut large) = ([UNSEEN; SMALL], Vec::new());
        let size = image.cells().len();
        if size > SMALL {
            large.resize(size, UNSEEN);
            self.spend(size);
        }
        let mut matcher = Matcher {
            heap: self,
            image,
            values: if size > SMALL { &mut large } else { &mut small },
        };
        pairs
            .into_iter()
            .all(|(part, term)| matcher.unify(part, term, 0))
    }
}

impl Matcher<'_> {
    #[inline(always)]
    fn unify(&mut self, part: Cell, term: Cell, depth: usize) -> bool {
        if part.is_immediate() {
            self.heap.unify_constant(term, part)
        } else if !part.is_variable() {
            self.unify_compound(part, term, depth)
        } else if self.values[part.position()] == UNSEEN {
            self.values[part.position()] = self.heap.deref(term);
            true
        } else {
            self.heap.unify(self.values[part.position()], term)
        }
    }

    /// Also for the numbers and strings that take more than a cell.
    fn unify_compound(&mut self, part: Cell, term: Cell, depth: usize) -> bool {
        let term = self.heap.deref(term);
        if term.is_variable() {
            let copy = self.copy(part);
            self.heap.bind(term, copy);
            return true;
        } else if term.tag() != part.tag() {
            return false;
        } else if !part.is_compound() || depth == MAX_DEPTH {
            let copy = self.copy(part);
            return self.heap.unify(copy, term);
        }
        let mut first = term.position();
        if part.tag() == Tag::Structure {
            if self.image.cells()[part.position()] != self.heap.cells[first] {
                return false;
            }
            first += 1;
        }
        for (index, &argument) in self.image.terms().arguments(part).iter().enumerate() {
            if !self.unify(argument, self.heap.cells[first + index], depth + 1) {
                return false;
            }
        }
        true
    }

    /// Copies a part of the image to the heap. It goes depth first, as compiled code does, so that a
    /// variable lives in the same place either way. `setarg/3` and `@</2` would show a difference.
    fn copy(&mut self, mut part: Cell) -> Cell {
        // Each pending pair is a new cell, and the part that it is to stand for.
        let Heap { cells, pending, .. } = &mut *self.heap;
        let mut value_of = |variable: Cell, place| {
            let value = &mut self.values[variable.position()];
            if *value == UNSEEN {
                *value = place;
            }
            *value
        };
        let copy = part.moved_to(cells.len());
        pending.clear();
        loop {
            let source = &self.image.cells()[part.position()..];
            let source = match part.tag() {
                Tag::List => &source[..2],
                _ => &source[..=source[0].to_functor().arity()],
            };
            if part.is_compound() {
                let older = pending.len();
                cells.extend_with(source, |&cell, place| {
                    if cell.is_variable() && pending.len() == older {
                        return value_of(cell, place);
                    } else if !cell.is_immediate() {
                        pending.push((place, cell));
                    }
                    cell
                });
                pending[older..].reverse();
            } else {
                cells.extend_from_slice(source);
            }
            part = loop {
                let Some((place, next)) = pending.pop() else {
                    return copy;
                };
                if !next.is_variable() {
                    let pointer = next.moved_to(cells.len());
                    cells[place.position()] = pointer;
                    break next;
                }
                cells[place.position()] = value_of(next, place);
            };
        }
    }
}
