//! Terms copied off the heap, where backtracking cannot reach them.
//!
//! A copy is an *image*: cells laid out as on a heap, whose positions count from the image's start.
//! Loading one is a single pass that adds the heap's top to each position.

use std::sync::Arc;

use foldhash::HashMap;

use super::chains::Chains;
use super::{Cell, Heap, Tag};
use crate::atom::{Atom, Functor};

/// During a copy, each variable is bound to a structure at this impossible position plus that of its copy.
const FORWARDED: usize = 1 << (usize::BITS - 4);

#[derive(Clone, Copy, PartialEq)]
enum Attributes {
    Copied,
    Dropped,
}

/// One term, with variables of its own. The image's first cell is the term. Clones share it.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored(Arc<[Cell]>);

impl Stored {
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.cells())
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        atoms_in(&self.0)
    }

    /// Whether some variable occurs more than once.
    pub fn shares_a_variable(&self) -> bool {
        without_raw_words(&self.0).any(|(at, cell)| cell.is_variable() && cell.position() != at)
    }

    /// Whether it holds a big integer, or a string, which has the same tag.
    pub fn has_big_integer(&self) -> bool {
        without_raw_words(&self.0).any(|(_, cell)| cell.tag() == Tag::BigInteger)
    }

    /// Those of its atoms and its compound terms, lists aside.
    pub fn functors(&self) -> impl Iterator<Item = Functor> {
        functors_in(&self.0)
    }
}

/// A list that grows at its end, for `findall/3`.
#[derive(Default)]
pub struct Bag {
    image: Vec<Cell>,
    /// The position of the last list cell's tail.
    tail: usize,
}

impl Bag {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.image[..])
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        atoms_in(&self.image)
    }
}

impl Heap {
    /// The copy's variables have no attributes.
    pub fn store(&mut self, term: Cell) -> Stored {
        self.store_as(term, Attributes::Dropped)
    }

    pub fn store_with_attributes(&mut self, term: Cell) -> Stored {
        self.store_as(term, Attributes::Copied)
    }

    fn store_as(&mut self, term: Cell, attributes: Attributes) -> Stored {
        self.with_image(term, attributes, |_, image| Stored(image.into()))
    }

    /// Lends `action` an image of the term. A small one is made without allocating.
    #[inline]
    fn with_image<R>(
        &mut self,
        term: Cell,
        attributes: Attributes,
        action: impl FnOnce(&mut Self, &[Cell]) -> R,
    ) -> R {
        let mut image = std::mem::take(&mut self.scratch);
        image.clear();
        image.push(term);
        self.complete_image(&mut image, 0, attributes);
        let result = action(self, &image);
        if image.capacity() <= 1024 {
            self.scratch = image;
        }
        result
    }

    pub fn load(&mut self, stored: &Stored) -> Cell {
        let start = self.load_image(&stored.0);
        self.cells[start]
    }

    /// As [`Self::load`], over unused cells from `position` on.
    pub fn load_at(&mut self, stored: &Stored, position: usize) -> Cell {
        let cells = &mut self.cells[position..][..stored.0.len()];
        cells.copy_from_slice(&stored.0);
        relocate(cells, position);
        cells[0]
    }

    /// `copy_term/2`.
    pub fn copy(&mut self, term: Cell) -> Cell {
        let start = self.with_image(term, Attributes::Copied, Self::load_image);
        self.cells[start]
    }

    #[inline]
    pub fn add_to_bag(&mut self, bag: &mut Bag, term: Cell) {
        let start = bag.image.len();
        if start > 0 {
            bag.image[bag.tail] = Cell::pointer(Tag::List, start);
        }
        let term = self.deref(term);
        bag.image.extend([term, Cell::NIL]);
        bag.tail = start + 1;
        if !term.is_immediate() {
            self.complete_image(&mut bag.image, start, Attributes::Copied);
        }
    }

    /// The bag's terms as a list that ends in `tail`.
    pub fn load_bag(&mut self, bag: &Bag, tail: Cell) -> Cell {
        if bag.image.is_empty() {
            return tail;
        }
        let start = self.load_image(&bag.image);
        self.cells[start + bag.tail] = tail;
        Cell::pointer(Tag::List, start)
    }

    /// Returns where the image begins.
    #[inline]
    pub fn load_image(&mut self, image: &[Cell]) -> usize {
        let start = self.top();
        self.load_part(image, start);
        start
    }

    /// Pushes the later cells of an image whose first lies at `start`.
    #[inline]
    pub fn load_part(&mut self, cells: &[Cell], start: usize) {
        let top = self.top();
        self.cells.extend_from_slice(cells);
        self.spend(cells.len());
        relocate(&mut self.cells[top..], start);
    }

    /// Finishes a copy. The one or two cells from `start` on still point into the heap, so the terms
    /// that they reach are copied in.
    #[inline]
    fn complete_image(&mut self, image: &mut Vec<Cell>, start: usize, attributes: Attributes) {
        if !self.complete_flat_image(image, start) {
            self.complete_any_image(image, start, attributes);
        }
    }

    /// Most facts, and many answers, are a structure of atoms and small integers. For any other term
    /// this changes nothing and returns false.
    #[inline(always)]
    fn complete_flat_image(&self, image: &mut Vec<Cell>, start: usize) -> bool {
        const MAX_ARITY: usize = 16;
        let (root, end) = (self.deref(image[start]), image.len());
        if root.tag() != Tag::Structure {
            return false;
        }
        let arity = self.cell_at(root, 0).to_functor().arity();
        if arity > MAX_ARITY {
            return false;
        }
        for &cell in &self.cells[root.position()..][..=arity] {
            let cell = self.deref(cell);
            if !cell.is_immediate() {
                image.truncate(end);
                return false;
            }
            image.push(cell);
        }
        image[start] = root.moved_to(end);
        true
    }

    #[inline(never)]
    fn complete_any_image(&mut self, image: &mut Vec<Cell>, start: usize, attributes: Attributes) {
        let (root, end) = (image[start], image.len());
        // As with a `CycleCheck`, only a copy that outgrows the heap can be going round in circles.
        let limit = Some(end + self.top());
        if !self.scan_image(image, start, limit, attributes, |_, position| position) {
            image.truncate(end);
            image[start] = root;
            let mut copies = HashMap::default();
            self.scan_image(image, start, None, attributes, |term, position| {
                *copies.entry(term).or_insert(position)
            });
        }
        self.spend(image.len() - start);
    }

    /// Cheney's breadth-first copy. `home` says where a term's cells go, given the next free position.
    /// With a `limit` it gives up if the image grows past that, or if there are attributes to copy: those
    /// are often changed in place, so their sharing must be kept.
    #[inline]
    fn scan_image(
        &mut self,
        image: &mut Vec<Cell>,
        mut scan: usize,
        limit: Option<usize>,
        attributes: Attributes,
        mut home: impl FnMut(Cell, usize) -> usize,
    ) -> bool {
        let (mark, mut chains) = (self.mark(), Chains::default());
        while scan < image.len() && image.len() <= limit.unwrap_or(usize::MAX) {
            let cell = image[scan];
            if cell.is_immediate() {
                scan += 1 + cell.raw_words();
                continue;
            }
            let term = chains.deref(self, cell);
            let size = match term.tag() {
                Tag::Reference if attributes == Attributes::Copied && self.is_attributed(term) => {
                    if limit.is_some() {
                        break;
                    }
                    let position = image.len();
                    image.extend([
                        Cell::pointer(Tag::Attributed, position),
                        self.attributes(term),
                    ]);
                    self.bind_quietly(term, Cell::pointer(Tag::Structure, FORWARDED + position));
                    image[scan] = Cell::reference(position);
                    0
                }
                Tag::Reference => {
                    self.bind_quietly(term, Cell::pointer(Tag::Structure, FORWARDED + scan));
                    image[scan] = Cell::reference(scan);
                    0
                }
                Tag::Structure if term.position() >= FORWARDED => {
                    image[scan] = Cell::reference(term.position() - FORWARDED);
                    0
                }
                Tag::Attributed => 0,
                Tag::Integer | Tag::Atom => {
                    image[scan] = term;
                    0
                }
                Tag::List => 2,
                Tag::Structure | Tag::Float | Tag::BigInteger => {
                    1 + self.cells[term.position()].to_functor().arity()
                }
            };
            if size > 0 {
                let position = home(term, image.len());
                if position == image.len() {
                    // The usual sizes are too small for a call to `memcpy` to pay.
                    match &self.cells[term.position()..][..size] {
                        &[first, second] => image.extend([first, second]),
                        &[first, second, third] => image.extend([first, second, third]),
                        cells => image.extend_from_slice(cells),
                    }
                }
                image[scan] = term.moved_to(position);
            }
            scan += 1;
        }
        self.undo(mark);
        scan == image.len()
    }
}

/// Makes the cells of an image fit to lie at `start`.
#[inline]
fn relocate(cells: &mut [Cell], start: usize) {
    let mut cells = cells.iter_mut();
    while let Some(cell) = cells.next() {
        match cell.raw_words() {
            0 => *cell = cell.relocated(start),
            words => _ = cells.nth(words - 1),
        }
    }
}

/// Every atom and functor name in a run of heap cells.
pub fn atoms_in(cells: &[Cell]) -> impl Iterator<Item = Atom> {
    functors_in(cells).map(|functor| functor.name)
}

fn functors_in(cells: &[Cell]) -> impl Iterator<Item = Functor> {
    let names = without_raw_words(cells).filter(|(_, cell)| cell.tag() == Tag::Atom);
    names.map(|(_, cell)| cell.to_functor())
}

/// The cells and their positions, less raw words and their headers.
#[inline]
pub(super) fn without_raw_words(cells: &[Cell]) -> impl Iterator<Item = (usize, Cell)> {
    let mut cells = cells.iter().copied().enumerate();
    std::iter::from_fn(move || {
        loop {
            let (position, cell) = cells.next()?;
            match cell.raw_words() {
                0 => return Some((position, cell)),
                words => _ = cells.nth(words - 1),
            }
        }
    })
}
