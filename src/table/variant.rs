//! Terms in a form that is equal just if the terms are variants.
//!
//! A *row* is an [image](crate::term::Stored) of several terms, which are its first cells. It is copied
//! breadth first and shares nothing, and a variable is a reference to its first occurrence. So its cells
//! depend only on the shape of the terms, and loading it takes one pass.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use crate::atom::Atom;
use crate::term::{Cell, Heap, Tag};

/// The name of a *holder*: a term whose arguments are what an answer gives values to.
pub const HOLDER: Atom = Atom::MINUS;

/// Up to this many variables, searching is quicker than hashing.
const FEW_VARIABLES: usize = 8;

/// Makes one row at a time, and keeps its buffers for the next.
#[derive(Default)]
pub struct Encoder {
    /// From `scanned` on, its cells still point into the heap.
    row: Vec<Cell>,
    scanned: usize,
    /// The terms' variables, in the order of the row, each with its position there.
    variables: Vec<(Cell, usize)>,
    later_variables: HashMap<Cell, usize>,
}

impl Encoder {
    #[inline]
    pub fn begin(&mut self, terms: impl IntoIterator<Item = Cell>) {
        self.row.clear();
        self.row.extend(terms);
        self.scanned = 0;
        if self.variables.len() > FEW_VARIABLES {
            self.later_variables = HashMap::default();
        }
        self.variables.clear();
    }

    /// Goes on copying until the row is finished or has more than `limit` cells. Returns true if it
    /// is finished.
    #[inline]
    pub fn scan(&mut self, heap: &Heap, limit: usize) -> bool {
        let mut scan = self.scanned;
        while scan < self.row.len() && self.row.len() <= limit {
            if self.row[scan].is_immediate() {
                scan += 1 + self.row[scan].raw_words();
                continue;
            }
            let term = heap.deref(self.row[scan]);
            self.row[scan] = match term.tag() {
                Tag::Integer | Tag::Atom => term,
                Tag::Reference | Tag::Attributed => Cell::reference(self.home_of(term, scan)),
                Tag::List if scan + 1 == self.row.len() => {
                    scan = self.append_list(heap, term, limit);
                    continue;
                }
                Tag::List => self.append(heap, term, 2),
                Tag::Structure | Tag::Float | Tag::BigInteger => {
                    let size = 1 + heap.cells[term.position()].to_functor().arity();
                    self.append(heap, term, size)
                }
            };
            scan += 1;
        }
        heap.spend(scan - self.scanned);
        self.scanned = scan;
        scan == self.row.len()
    }

    /// Copies a list that is all there is left to scan, such as a grammar's tokens, for as long as its
    /// elements are atoms and small integers. Returns where the scan goes on.
    fn append_list(&mut self, heap: &Heap, mut list: Cell, limit: usize) -> usize {
        self.row.pop();
        loop {
            let head_position = self.row.len() + 1;
            let [head, tail] = heap.cells.array_at_byte(list.bits() as usize);
            self.row.extend([list.moved_to(head_position), head]);
            list = heap.deref(tail);
            if !head.is_immediate() || list.tag() != Tag::List || head_position > limit {
                self.row.push(list);
                return head_position;
            }
        }
    }

    #[inline(always)]
    fn append(&mut self, heap: &Heap, term: Cell, size: usize) -> Cell {
        let copy = term.moved_to(self.row.len());
        // Copying a few cells takes less time than a call to `memcpy`.
        match heap.cells[term.position()..][..size] {
            [first, second] => self.row.extend([first, second]),
            [first, second, third] => self.row.extend([first, second, third]),
            ref cells => self.row.extend_from_slice(cells),
        }
        copy
    }

    fn home_of(&mut self, variable: Cell, here: usize) -> usize {
        let mut first_few = self.variables.iter().take(FEW_VARIABLES);
        if let Some(&(_, home)) = first_few.find(|known| known.0 == variable) {
            return home;
        }
        let home = match self.variables.len() {
            ..FEW_VARIABLES => here,
            _ => *self.later_variables.entry(variable).or_insert(here),
        };
        if home == here {
            self.variables.push((variable, here));
        }
        home
    }

    #[inline]
    pub fn row(&self) -> &[Cell] {
        &self.row
    }

    #[inline]
    pub fn variables(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.variables.iter().map(|&(variable, _)| variable)
    }
}

#[inline(always)]
pub fn hash(row: &[Cell]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for cell in row {
        hasher.write_u64(cell.bits());
    }
    hasher.finish()
}

/// Unifies the arguments of `holder` with a copy of the row's first terms.
#[inline]
pub fn unify_row(heap: &mut Heap, row: &[Cell], holder: Cell) -> bool {
    let mut places = heap.places(holder).enumerate();
    if row.len() == places.len() && row.iter().all(|cell| cell.is_immediate()) {
        return places.all(|(index, place)| heap.unify_constant(place, row[index]));
    }
    let start = heap.load_image(row);
    places.all(|(index, place)| heap.unify(place, heap.cells[start + index]))
}
