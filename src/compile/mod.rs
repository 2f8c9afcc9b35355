//! From a clause to its [`Code`], in three passes.
//!
//! [`reader`] reads the body into a tree of goals, [`generate`] turns that into instructions on an
//! unlimited number of registers, and [`frame`] adds what carries the registers across calls.
//! The passes recurse, so a body past [their limits](reader::Reader) is not compiled but interpreted.

mod body;
mod constraint;
mod detour;
mod frame;
mod generate;
mod goal;
mod guard;
mod lower;
mod matching;
mod operand;
mod reader;

use std::sync::Arc;

pub use body::{is_control, to_body, to_body_in};

pub use constraint::ConstraintDialect;
pub use detour::detour;
pub use lower::lower;
pub use operand::places_variables_as_stored;

use crate::atom::{Atom, Atoms, Functor};
use crate::code::{
    BuiltinId, Code, Instruction, Kind, Owner, Pages, Point, PredicateId, Profile, Site, SourceId,
};
use crate::syntax::Position;
use crate::term::{Cell, Heap, Stored};

/// What a goal's name stands for.
#[derive(Clone, Copy)]
pub enum Target {
    /// A builtin that can be called in line. An `internal` one is not to be named in errors.
    Builtin {
        builtin: BuiltinId,
        internal: bool,
    },
    Predicate(PredicateId),
}

/// What an assignment's rules need of a goal.
#[derive(Clone, Copy, PartialEq)]
pub enum Supervision {
    None,
    /// It is never a last call, so that whatever it calls in turn can be traced to this clause.
    KeepFrame,
    /// Likewise, and it goes by way of `call/1`, which may refuse it.
    Check,
}

/// What the compiler needs to know about the program that the clause is joining.
pub trait Linker {
    fn resolve(&mut self, atoms: &Atoms, goal: Functor) -> Target;

    /// Whether the goal has its standard meaning here, so that the compiler may expand it.
    fn is_standard(&mut self, atoms: &Atoms, goal: Functor) -> bool;

    /// The module in which names are being resolved. The library's clauses have none.
    fn module(&self) -> Option<Atom>;

    fn set_module(&mut self, module: Option<Atom>);

    fn supervision(&mut self, atoms: &Atoms, goal: Functor) -> Supervision;

    /// There is none if every constraint must go to the solver.
    fn constraint_dialect(&self) -> Option<ConstraintDialect>;

    /// A part of the library that expansions are made of.
    fn helper(&mut self, atoms: &Atoms, helper: Functor) -> Target;

    /// Where the goal at this [place](Heap::places) was written. Goals are asked about in order.
    fn locate(&mut self, place: Cell, goal: Functor) -> Position;
}

/// A clause whose head is callable, with at most [`MAX_ARGUMENTS`](crate::code::MAX_ARGUMENTS)
/// arguments, and whose body [`to_body`] has accepted.
pub struct Source {
    pub head: Cell,
    pub body: Cell,
    pub term: Stored,
    pub origin: SourceId,
    /// Whether it stands for a `=>` rule.
    pub is_single_sided: bool,
    /// A dynamic predicate's clauses are chosen by their heads alone, so they get no guard.
    pub is_dynamic: bool,
}

pub fn compile(
    heap: &mut Heap,
    atoms: &Atoms,
    linker: &mut dyn Linker,
    source: Source,
) -> Arc<Code> {
    let predicate = heap
        .functor(source.head)
        .unwrap_or(Functor::new(Atom::NIL, 0));
    let site = Site {
        goal: predicate,
        caller: predicate,
        source: source.origin,
        position: Position::default(),
    };
    let kept_whole = shares_too_much(heap, source.body);
    let body = reader::Reader::new(heap, atoms, linker, site).read_body(source.body, kept_whole);
    let keys = heap
        .arguments(source.head)
        .iter()
        .map(|&argument| heap.terms().key(argument))
        .collect();
    let guard = guard::find(heap, source.head, &body);
    let guard = guard.filter(|_| !source.is_single_sided && !source.is_dynamic);
    let (head, body) = if source.is_single_sided {
        reader::Reader::new(heap, atoms, linker, site).match_head(source.head, body)
    } else if shares_too_much(heap, source.head) {
        reader::Reader::move_head_into_body(heap, source.head, body, site)
    } else {
        (source.head, body)
    };
    let draft = generate::generate(heap, atoms, head, &body, site);
    let head_steps = draft.head_steps;
    let framed = frame::add_frame(draft, predicate.arity());
    let has_level = matches!(framed.steps[0].instruction, Instruction::EntryLevel(_));
    Arc::new_cyclic(|this| Code {
        term: source.term,
        keys,
        guard,
        commits: body.commits(),
        head_steps: usize::from(has_level) + head_steps,
        bytecode: Default::default(),
        last_reads: framed.last_reads(),
        frame_size: framed.frame_size,
        start: Point::new(Kind::Start(Owner::new(this))),
        points: framed
            .points
            .into_iter()
            .map(|point| point.owned_by(this))
            .collect(),
        steps: framed.steps.into(),
        profile: Profile::default(),
        pages: Pages::default(),
    })
}

/// Whether the term, written out in full, is much larger than it is on the heap. Each operand gets
/// its own copy of what it shares with the others, so compiling such a term piece by piece could
/// take any amount of memory.
fn shares_too_much(heap: &Heap, term: Cell) -> bool {
    const SMALL: usize = 256;
    let exceeds = |limit| heap.tree_size_with_numbers(term, limit).is_none();
    exceeds(SMALL) && exceeds(SMALL + 4 * heap.graph_size(term))
}
