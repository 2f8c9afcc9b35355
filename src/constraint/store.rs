//! Where the solver keeps its state: in records on the heap.
//!
//! A record is an ordinary compound term, so backtracking, the collector and `findall/3` need to
//! know nothing about constraints. Its fields are changed with [`Heap::assign`]. The positions that
//! [`Var`] and [`Propagator`] hold are good until the next collection, which never happens while a
//! [`Solver`] exists.

use super::agenda::{Agenda, PRIORITIES};
use crate::atom::{Atom, Functor};
use crate::error::Throw;
use crate::machine::Machine;
use crate::term::{Cell, Heap, Tag};

/// The name of every record.
pub const RECORD: Atom = Atom::known("$fd");

/// Whose conventions a constraint follows.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Dialect {
    #[default]
    Gnu,
    Clpfd,
}

impl Dialect {
    /// The greatest value of a new variable in GNU Prolog.
    pub const GNU_MAXIMUM: i64 = (1 << 28) - 1;

    pub fn to_cell(self) -> Cell {
        Cell::count(self as usize)
    }

    pub fn from_cell(cell: Cell) -> Self {
        if cell == Self::Gnu.to_cell() {
            Self::Gnu
        } else {
            Self::Clpfd
        }
    }
}

/// The constraints have no solution, or [`Solver::raise`] has recorded an error.
#[derive(Debug)]
pub struct Fail;

pub type Pruned<T = ()> = Result<T, Fail>;

pub fn require(condition: bool) -> Pruned {
    if condition { Ok(()) } else { Err(Fail) }
}

/// Something whose fields are cells of the heap, counted from one.
pub trait Record: Copy {
    fn position(self) -> usize;

    #[inline]
    fn cell(self) -> Cell {
        Cell::pointer(Tag::Structure, self.position())
    }
}

impl Record for Cell {
    #[inline]
    fn position(self) -> usize {
        Cell::position(self)
    }
}

/// The record of an integer variable. Constants and intermediate results have one too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Var(pub usize);

impl Var {
    /// The domain as a set of bits, if it spans at most [`Self::WORD`] values. Otherwise zero.
    pub const BITS: usize = 1;
    /// The value of the lowest of those bits. Otherwise the least value, or `-OPEN`.
    pub const LOW: usize = 2;
    /// The greatest value, or `OPEN`. Not used with `BITS`.
    pub const HIGH: usize = 3;
    /// `[]`, or a bit vector or intervals that say which values between the two are left.
    pub const HOLES: usize = 4;
    /// The events that some watcher waits for.
    pub const WANTED: usize = 5;
    pub const WATCHERS: usize = 6;
    /// What to do at once when the value is known.
    pub const REACTIONS: usize = 7;
    /// The Prolog variable, or `[]` if the program cannot see this one.
    pub const TERM: usize = 8;
    /// The propagator of [`Kind::Literals`], or `[]`.
    pub const LITERALS: usize = 9;
    pub const DIALECT: usize = 10;
    /// How often the domain has crept during the latest posting. Not trailed.
    pub const CREEP: usize = 11;
    pub const FUNCTOR: Functor = Functor::new(RECORD, Self::CREEP);

    /// How many bits a small integer has.
    pub const WORD: i64 = 61;
    /// A variable is *narrow* if no value has a greater magnitude than this. Sums of a few such
    /// values cannot overflow.
    pub const NARROW: i64 = 1 << 58;
    /// Stands for a bound that is not narrow. It is infinite, unless `HOLES` has it.
    pub const OPEN: i64 = Cell::MAX_INTEGER;
}

impl Record for Var {
    #[inline]
    fn position(self) -> usize {
        self.0
    }
}

/// The record of one constraint on some variables. Its own fields follow the common ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Propagator(pub usize);

impl Propagator {
    /// Its priority, plus [`Self::QUEUED`] while it waits to run; or [`Self::RETIRED`].
    pub const STATE: usize = 1;
    pub const KIND: usize = 2;
    /// See [`Solver::origin`].
    pub const ORIGIN: usize = 3;
    pub const OWN: usize = 4;

    pub const QUEUED: usize = PRIORITIES;
    pub const RETIRED: usize = 8;
}

impl Record for Propagator {
    #[inline]
    fn position(self) -> usize {
        self.0
    }
}

/// Declares an enum whose values can be kept in a field.
macro_rules! stored_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum $name { $($(#[$about])* $variant,)* }

        impl $name {
            #[inline]
            pub const fn to_cell(self) -> $crate::term::Cell {
                $crate::term::Cell::count(self as usize)
            }

            #[inline]
            pub fn from_cell(cell: $crate::term::Cell) -> Self {
                const ALL: &[$name] = &[$($name::$variant,)*];
                ALL[cell.position()]
            }
        }
    };
}
pub(super) use stored_enum;

stored_enum! {
    /// What a propagator enforces. The function that posts each kind describes its fields.
    Kind {
        Offset,
        Mirror,
        Distance,
        Less,
        LessIf,
        EqualIf,
        MemberIf,
        Literals,
        Pairs,
        Gate,
        Clause,
        Tally,
        Addition,
        Maximum,
        Sum,
        AtMost,
        Linear,
        WideLinear,
        Function,
        Distinct,
        Matching,
        Table,
        Element,
        Circuit,
        Cumulative,
        Primality,
    }
}

stored_enum! {
    /// Work that is done as soon as a variable is fixed, with no trip through a queue.
    Reaction {
        /// Removes values near the fixed one from another variable.
        Differ,
        /// Removes the value from the other members of a [`Kind::Distinct`].
        Distinct,
        /// Counts a truth value for a [`Kind::Tally`].
        Tally,
        /// Gives another variable a value or removes it, as the truth value says.
        Literal,
    }
}

/// What a propagator has to say after it has run.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Status {
    /// Running it again would change nothing.
    Stable,
    /// It must run again if it has changed a domain.
    Unsure,
    /// It holds whatever values its variables take.
    Entailed,
}

impl Status {
    #[inline]
    pub fn or_entailed(self, is_entailed: bool) -> Self {
        if is_entailed { Self::Entailed } else { self }
    }
}

/// The ways in which a domain can change, as bits.
pub mod event {
    /// Part of every change.
    pub const ANY: u64 = 1;
    pub const LOW: u64 = 2;
    pub const HIGH: u64 = 4;
    pub const FIXED: u64 = 8;
    pub const BOUNDS: u64 = LOW | HIGH;
}

/// The machine, for the length of one builtin that posts, wakes or searches.
pub struct Solver<'m> {
    pub m: &'m mut Machine,
    pub agenda: Agenda<Propagator, Var>,
    pub dialect: Dialect,
    /// The goal that is being posted, as `Dialect-Goal`. Each of its propagators keeps it, and an
    /// answer shows it for as long as one of them is left.
    pub origin: Cell,
    /// How many propagators have run, with the long ones counted several times.
    pub work: usize,
    /// How many times a domain has changed.
    pub changes: usize,
    /// Whether to prune more than GNU Prolog and SWI-Prolog do, which only a search asks for.
    pub is_eager: bool,
    /// Whether a variable in an expression must be written `#(X)`, as the flag `clpfd_monotonic` asks.
    pub is_monotonic: bool,
    pub error: Option<Throw>,
}

/// A narrow value, or one that is near enough to fit a cell.
#[inline]
pub const fn small(value: i64) -> Cell {
    debug_assert!(Cell::small(value).is_some());
    Cell::from_bits((value << Cell::TAG_BITS) as u64 | Tag::Integer as u64)
}

/// A set of up to [`Var::WORD`] bits as a cell.
#[inline]
pub const fn word(bits: u64) -> Cell {
    Cell::from_bits(bits << Cell::TAG_BITS | Tag::Integer as u64)
}

#[inline]
pub const fn as_integer(cell: Cell) -> i64 {
    cell.bits() as i64 >> Cell::TAG_BITS
}

#[inline]
pub const fn as_word(cell: Cell) -> u64 {
    cell.bits() >> Cell::TAG_BITS
}

#[inline]
pub const fn as_var(cell: Cell) -> Var {
    Var(cell.position())
}

/// The positions of the bits that are set, lowest first.
#[inline]
pub fn ones(mut bits: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| i64::from(bits.trailing_zeros()))?;
        bits &= bits - 1;
        Some(position)
    })
}

impl Solver<'_> {
    #[inline]
    pub fn heap(&mut self) -> &mut Heap {
        &mut self.m.heap
    }

    #[inline(always)]
    pub fn get(&self, record: impl Record, field: usize) -> Cell {
        let [cell] = self.fields(record, field);
        cell
    }

    /// `N` fields in a row.
    #[inline(always)]
    pub fn fields<const N: usize>(&self, record: impl Record, first: usize) -> [Cell; N] {
        let start = Cell::reference(record.position() + first);
        self.m.heap.cells.array_at_byte(start.bits() as usize)
    }

    /// The number of the last field.
    #[inline]
    pub fn length(&self, record: impl Record) -> usize {
        self.get(record, 0).to_functor().arity()
    }

    /// The fields from `first` on.
    #[inline(always)]
    pub fn cells_from(&self, record: impl Record, first: usize) -> &[Cell] {
        let start = record.position();
        &self.m.heap.cells[start + first..start + 1 + self.length(record)]
    }

    /// The variables in the fields from `first` on.
    pub fn variables_from(&self, record: impl Record, first: usize) -> Vec<Var> {
        let fields = first..=self.length(record);
        fields.map(|at| as_var(self.get(record, at))).collect()
    }

    /// Changes a field until backtracking.
    #[inline(always)]
    pub fn set(&mut self, record: impl Record, field: usize, value: Cell) {
        self.m.heap.assign(record.position() + field, value);
    }

    /// Changes a field for good. The value is no newer than the record.
    #[inline(always)]
    pub fn overwrite(&mut self, record: impl Record, field: usize, value: Cell) {
        let place = Cell::reference(record.position() + field);
        *self.m.heap.cells.at_byte_mut(place.bits() as usize) = value;
    }

    /// Exchanges two fields for good, which suits a set whose order does not matter.
    #[inline]
    pub fn swap(&mut self, record: impl Record, one: usize, other: usize) {
        let start = record.position();
        self.m.heap.cells.swap(start + one, start + other);
    }

    pub fn new_record(&mut self, fields: &[Cell]) -> Cell {
        self.m.heap.new_compound(RECORD, fields)
    }

    /// Records an error, and returns the failure that carries it out to `finish`.
    #[cold]
    pub fn raise(&mut self, error: Throw) -> Fail {
        self.error = Some(error);
        Fail
    }

    #[inline]
    pub fn checked<T>(&mut self, result: Result<T, Throw>) -> Pruned<T> {
        result.map_err(|error| self.raise(error))
    }
}
