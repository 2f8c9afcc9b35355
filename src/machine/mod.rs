//! The machine: the state of one engine, and everything that runs a query on it.
//!
//! Prolog never uses the Rust stack. The [run loop](run) carries out one transfer of control at a
//! time (a call, a return or a retry), in native code if there is some and by [interpreting](interpret)
//! if not. Both tiers use the same heap, [stack] and registers, so either can take over from the other.

mod answers;
mod backtrace;
mod bags;
mod bridge;
mod builtin;
mod callees;
mod choice;
mod collect;
mod compiling;
mod concealed;
mod consumers;
mod continuation;
mod define;
mod dialect;
mod dynamic;
mod globals;
mod interpret;
mod library;
mod library_index;
mod link;
mod linker;
mod memory;
mod meter;
mod modules;
mod occurs;
mod operators;
mod pause;
mod perform;
mod policy;
mod qualified;
mod rules;
mod run;
mod scope;
mod sealing;
mod search;
mod single_sided;
#[allow(unsafe_code)]
pub mod stack;
mod state;
mod stress;
mod tabling;
mod tier;
mod transfer;
mod unwind;
mod verify;
mod wake;

pub use backtrace::{Backtrace, LastCall};
pub use builtin::{Access, Builtin, Det, Next, Outcome, Transfer};
#[cfg(feature = "native")]
pub use callees::{Callee, Callees, QualifiedCallee};
pub use concealed::secret_name;
pub use library::Library;
pub use memory::Memory;
pub use meter::{Budget, Meter};
pub use occurs::OccursCheck;
pub use pause::{Pause, PauseHook, Resume, Stops, Tracer};
pub use policy::Policy;
pub use qualified::Stripped;
pub use rules::{Rules, Violation};
pub use scope::Meaning;
pub use search::Purpose;
pub use stack::{ChoiceRef, CutLevel};
#[cfg(feature = "native")]
pub use stress::POISON;
pub use tier::{Backend, Exit, Native, Tiers};
pub use unwind::ABORTED;

use std::any::Any;

use crate::atom::{Atom, Atoms};
use crate::code::{MAX_ARGUMENTS, PredicateId, SourceId};
use crate::error::Result;
use crate::program::Program;
use crate::stream::Streams;
use crate::syntax::Dialect;
use crate::table::Tables;
use crate::term::{Bag, Cell, Heap, Number, Stack, Stored};

/// The flag `unknown`: what a call to an undefined predicate does.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Unknown {
    #[default]
    Error,
    Fail,
    Warning,
}

pub struct Machine {
    pub heap: Heap,
    pub stack: stack::LocalStack,
    /// The predicate that was called last.
    pub callee: PredicateId,
    /// The arguments of the call being made. `clause/2` and `retract/1` put the body after them.
    pub arguments: [Cell; MAX_ARGUMENTS + 1],
    /// The registers of the clause being interpreted.
    pub registers: Stack,
    pub meter: Meter,
    pub memory: Memory,
    pub tiers: Tiers,
    pub tracer: pause::Tracer,

    pub atoms: Atoms,
    pub program: Program,
    pub tables: Tables,
    pub dialect: Dialect,
    pub streams: Streams,
    pub unknown: Unknown,
    /// Change it with [`Self::set_occurs_check`].
    pub occurs_check: OccursCheck,
    /// Set before the first clause is added, because compiled clauses depend on it.
    pub policy: Policy,
    library: library::Loaded,
    globals: globals::Globals,
    states: state::States,

    /// The transfer with which the query continues, unless it has ended.
    resume: Option<Next>,
    /// The open `findall/3` calls, each with the choice point that was newest when it began.
    bags: Vec<(ChoiceRef, Bag)>,
    /// Values that cleanup handlers own, such as a host's iterator. Each is paired with the number of
    /// handlers that were active when it was added.
    held: Vec<(usize, Box<dyn Any + Send>)>,
    /// The ball on its way to a `catch/3`.
    ball: Option<Stored>,
    pub last_call: LastCall,
    /// Where the latest ball was thrown, or the query was stopped.
    pub backtrace: Backtrace,
    /// The calls that the rules have refused, until the host takes them.
    pub violations: Vec<Violation>,
    /// Where the latest directive came from.
    pub directive_source: SourceId,
}

impl Machine {
    pub fn new(library: &'static Library, backend: Option<&'static Backend>) -> Self {
        Self::with_program(
            library::Loaded::new(library),
            Tiers::new(backend),
            Atoms::default(),
            Program::default(),
            Dialect::default(),
            Streams::default(),
        )
    }

    #[inline(always)]
    fn with_program(
        library: library::Loaded,
        tiers: Tiers,
        atoms: Atoms,
        program: Program,
        dialect: Dialect,
        streams: Streams,
    ) -> Self {
        Self {
            heap: Heap::default(),
            stack: stack::LocalStack::default(),
            callee: PredicateId::default(),
            arguments: [Cell::NIL; MAX_ARGUMENTS + 1],
            registers: Stack::default(),
            meter: Meter::default(),
            memory: Memory::default(),
            tiers,
            tracer: pause::Tracer::default(),
            atoms,
            program,
            tables: Tables::default(),
            dialect,
            streams,
            unknown: Unknown::default(),
            occurs_check: OccursCheck::default(),
            policy: Policy::default(),
            library,
            globals: globals::Globals::default(),
            states: state::States::default(),
            resume: None,
            bags: Vec::new(),
            held: Vec::new(),
            ball: None,
            last_call: LastCall::default(),
            backtrace: Backtrace::default(),
            violations: Vec::new(),
            directive_source: SourceId::ASSERTED,
        }
    }

    /// Makes an idle machine quick to clone, however large its program is. A clone then touches only
    /// reference counts that are this machine's own, so threads with one each do not slow each other.
    pub fn freeze(&mut self) {
        self.atoms.freeze();
        self.program.freeze();
        self.states.freeze();
        self.tables.complete.freeze();
        self.tiers.bytes.freeze();
        self.dialect.operators = self.dialect.operators.unshared();
        self.freeze_seal();
        // Otherwise every clone might begin by collecting the same atoms.
        self.schedule_collection(collect::Scope::CellsAndAtoms, 0);
    }

    #[inline]
    pub fn unify(&mut self, left: Cell, right: Cell) -> Result<bool> {
        if self.checks_occurs() {
            return self.unify_checked(left, right);
        }
        Ok(self.heap.unify(left, right))
    }

    pub fn atom(&mut self, text: &str) -> Cell {
        self.atoms.intern(text).into()
    }

    #[inline]
    pub fn text(&self, atom: Atom) -> &str {
        self.atoms.text(atom)
    }

    pub fn unify_atom(&mut self, term: Cell, text: &str) -> Result<bool> {
        // Adding up the memory in use takes longer than finding an atom that exists.
        let is_long = text.len() >= Memory::SLACK;
        if is_long {
            self.reserve(text.len())?;
        }
        let before = self.atoms.bytes();
        let atom = self.atom(text);
        if !is_long && self.atoms.bytes() > before {
            self.reserve(0)?;
        }
        Ok(self.heap.unify_constant(term, atom))
    }

    pub fn unify_number(&mut self, term: Cell, number: &Number) -> Result<bool> {
        let number = self.heap.new_number(number);
        self.unify(term, number)
    }

    #[inline]
    pub fn unify_count(&mut self, term: Cell, count: usize) -> Result<bool> {
        Ok(self.heap.unify_constant(term, Cell::count(count)))
    }
}

/// An independent machine with the same program and settings, and no query in progress.
impl Clone for Machine {
    fn clone(&self) -> Self {
        let mut clone = Self::with_program(
            self.library.clone(),
            self.tiers.clone(),
            self.atoms.clone(),
            self.program.clone(),
            self.dialect.clone(),
            self.streams.fork(),
        );
        clone.tables = self.tables.fork();
        clone.meter = self.meter.fork();
        clone.memory = self.memory.fork();
        clone.tracer = self.tracer.clone();
        clone.unknown = self.unknown;
        clone.occurs_check = self.occurs_check;
        clone.policy = self.policy.clone();
        clone.globals = self.globals.fork(&self.heap);
        clone.states = self.states.clone();
        clone
    }
}
