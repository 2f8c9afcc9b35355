//! The heap: making terms and taking them apart.
//!
//! Every variable lives here, often inside the compound term where it first occurs, so no cell ever
//! points into a frame. Methods that read a term dereference it first.

use std::ops::Range;

use super::attributes::Woken;
use super::{Cell, Number, Stack, Tag};
use crate::atom::{Atom, Functor};

/// Terms, and the trail of changes made to them.
#[derive(Default)]
pub struct Heap {
    pub cells: Stack,
    pub trail: Stack,
    /// A reference to the first cell that backtracking would discard. Older ones are trailed.
    pub boundary: Cell,
    /// False until a variable is first given attributes, which saves looking for any in each answer.
    pub may_have_attributes: bool,
    /// How many cells long walks have visited. The machine reads it to know when to look at the clock.
    pub effort: std::cell::Cell<usize>,
    /// The attributed variables that have been bound, and whose goals have yet to run.
    pub(super) woken: Vec<Woken>,
    /// The work list of `unify`, kept to save allocating it.
    pub(super) pending: Vec<(Cell, Cell)>,
    /// Likewise, where `store` builds a small image.
    pub(super) scratch: Vec<Cell>,
}

/// The outermost layer of a term.
#[derive(Clone, Debug, PartialEq)]
pub enum View {
    /// An unbound variable, as the one cell that stands for it.
    Variable(Cell),
    Number(Number),
    Atom(Atom),
    /// [`Heap::string`] gives its text.
    String,
    /// A list cell too, as `'.'/2`.
    Compound(Functor),
}

impl Heap {
    /// The position of the next cell to be made.
    #[inline]
    pub fn top(&self) -> usize {
        self.cells.len()
    }

    /// Frees what a walk over a huge term may have left allocated.
    pub fn release_work_lists(&mut self) {
        self.pending = Vec::new();
    }

    /// Follows bound variables to a value, or to an unbound variable.
    #[inline]
    pub fn deref(&self, mut term: Cell) -> Cell {
        while term.tag() == Tag::Reference {
            let target = self.cell_at(term, 0);
            if term.is_unbound_in(target) {
                break;
            }
            term = target;
        }
        term
    }

    /// The cell `index` places after the one that `pointer` points to.
    #[inline(always)]
    pub fn cell_at(&self, pointer: Cell, index: usize) -> Cell {
        self.cells
            .at_byte(pointer.bits() as usize + index * size_of::<Cell>())
    }

    #[inline]
    pub fn view(&self, term: Cell) -> View {
        let term = self.deref(term);
        match term.tag() {
            Tag::Reference | Tag::Attributed => View::Variable(term),
            Tag::Atom => View::Atom(term.to_functor().name),
            Tag::Structure => View::Compound(self.cells[term.position()].to_functor()),
            Tag::List => View::Compound(Functor::LIST),
            Tag::Integer => View::Number(Number::Integer(term.bits() as i64 >> Cell::TAG_BITS)),
            Tag::Float => View::Number(Number::Float(self.float(term))),
            Tag::BigInteger if self.is_string(term) => View::String,
            Tag::BigInteger => View::Number(self.big_integer(term).into()),
        }
    }

    #[inline]
    pub fn is_variable(&self, term: Cell) -> bool {
        self.deref(term).is_variable()
    }

    #[inline]
    pub fn atom(&self, term: Cell) -> Option<Atom> {
        self.deref(term).as_atom()
    }

    /// The name and arity of an atom or a compound term.
    #[inline]
    pub fn functor(&self, term: Cell) -> Option<Functor> {
        let term = self.deref(term);
        match term.tag() {
            Tag::Atom => Some(term.to_functor()),
            Tag::Structure => Some(self.cells[term.position()].to_functor()),
            Tag::List => Some(Functor::LIST),
            _ => None,
        }
    }

    /// Where the arguments are. The range is empty unless the term is compound.
    #[inline]
    pub fn argument_positions(&self, term: Cell) -> Range<usize> {
        let term = self.deref(term);
        let start = term.position();
        match term.tag() {
            Tag::Structure => start + 1..start + 1 + self.cells[start].to_functor().arity(),
            Tag::List => start..start + 2,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn arguments(&self, term: Cell) -> &[Cell] {
        &self.cells[self.argument_positions(term)]
    }

    /// The arguments, if the term is `name/N`.
    #[inline]
    pub fn unpack<const N: usize>(&self, term: Cell, name: Atom) -> Option<[Cell; N]> {
        const { assert!(N > 0) };
        let start = self.first_argument(term, Functor::new(name, N))?;
        self.cells[start..].first_chunk().copied()
    }

    /// Where the arguments begin, if the term is compound and has this functor.
    #[inline(always)]
    fn first_argument(&self, term: Cell, functor: Functor) -> Option<usize> {
        let term = self.deref(term);
        if functor == Functor::LIST {
            return (term.tag() == Tag::List).then_some(term.position());
        }
        (term.tag() == Tag::Structure && self.cell_at(term, 0) == Cell::functor(functor))
            .then_some(term.position() + 1)
    }

    /// The arguments as *places*: references to the cells that hold them. A place means the same
    /// term as its content, and also says which occurrence is meant, as source positions need.
    pub fn places(
        &self,
        term: Cell,
    ) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator + use<> {
        self.argument_positions(term).map(Cell::reference)
    }

    /// Like [`Self::unpack`], but gives [places](Self::places).
    #[inline]
    pub fn unpack_places<const N: usize>(&self, term: Cell, name: Atom) -> Option<[Cell; N]> {
        let start = self.first_argument(term, Functor::new(name, N))?;
        Some(std::array::from_fn(|index| Cell::reference(start + index)))
    }

    #[inline]
    pub fn new_variable(&mut self) -> Cell {
        self.new_place(Cell::reference(self.top()))
    }

    /// Puts a term in a cell of its own, and returns that [place](Self::places).
    #[inline]
    pub fn new_place(&mut self, term: Cell) -> Cell {
        let place = Cell::reference(self.top());
        self.cells.push(term);
        place
    }

    /// `name(arguments...)`, or the atom if there are none. The caller has checked the arity.
    #[inline]
    pub fn new_compound(&mut self, name: Atom, arguments: &[Cell]) -> Cell {
        let term = self.begin_compound(Functor::new(name, arguments.len()));
        self.cells.extend_from_slice(arguments);
        term
    }

    /// A term whose arguments are all new variables.
    pub fn new_skeleton(&mut self, functor: Functor) -> Cell {
        let term = self.begin_compound(functor);
        for _ in 0..functor.arity() {
            self.new_variable();
        }
        term
    }

    /// `Name/Arity`.
    pub fn new_indicator(&mut self, functor: Functor) -> Cell {
        self.new_compound(
            Atom::SLASH,
            &[functor.name.into(), Cell::count(functor.arity())],
        )
    }

    /// Starts a term. The next cells to be pushed are its arguments.
    #[inline]
    pub fn begin_compound(&mut self, functor: Functor) -> Cell {
        let top = self.top();
        if functor == Functor::LIST {
            Cell::pointer(Tag::List, top)
        } else if functor.arity() == 0 {
            functor.name.into()
        } else {
            self.cells.push(Cell::functor(functor));
            Cell::pointer(Tag::Structure, top)
        }
    }
}
