//! What is known at one place in a function, and how that is merged where paths join.

use std::collections::BTreeMap;

use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emitter::{Field, WORD};
use super::generator::Generator;
use crate::code::Register;
use crate::term::{Cell, Tag};

/// A term, and what is known about it.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Any(Value),
    /// Dereferenced, and no variable.
    Bound(Value),
    /// Dereferenced, and compound with this [key](crate::term::Terms::key).
    Compound(Value, Cell),
    /// A small integer's cell.
    Integer(Value),
    Constant(Cell),
    /// A float's value, and its cell if it has been put on the heap.
    Float(Value, Option<Value>),
    /// The cut level of the newest choice point. It is loaded from the machine only when it is
    /// needed.
    NewestChoice,
}

/// What a register holds.
#[derive(Clone, Copy, PartialEq)]
pub struct Held {
    pub term: Term,
    /// The word that the register was given, if `term` was found by dereferencing it. It is this word
    /// that is stored and passed on, as in the interpreter, since `setarg/3` may change where it leads.
    original: Option<Value>,
}

impl From<Term> for Held {
    fn from(term: Term) -> Self {
        Self {
            term,
            original: None,
        }
    }
}

impl Held {
    /// What the register holds once [`Generator::word_of`] has made `word` for it. A float now has
    /// its box, and a cut level its value.
    pub fn stored_as(self, word: Value) -> Self {
        let term = match self.term {
            Term::Float(value, None) => Term::Float(value, Some(word)),
            Term::NewestChoice => Term::Integer(word),
            term => term,
        };
        Self { term, ..self }
    }

    /// The word that would be stored, if some instruction has made it.
    fn word(self) -> Option<Value> {
        self.original.or(self.term.cell())
    }
}

impl Term {
    fn cell(self) -> Option<Value> {
        match self {
            Self::Any(cell) | Self::Bound(cell) | Self::Compound(cell, _) | Self::Integer(cell) => {
                Some(cell)
            }
            Self::Float(_, cell) => cell,
            Self::Constant(_) | Self::NewestChoice => None,
        }
    }
}

#[derive(Clone)]
pub struct State {
    pub registers: BTreeMap<Register, Held>,
    /// The heap's top is this value plus `claimed` bytes.
    pub heap_top: Value,
    pub claimed: i64,
    pub heap_base: Value,
    pub frame: Value,
    /// Copies of what is in the machine, once something has needed them.
    pub stack_base: Option<Value>,
    pub choice: Option<Value>,
    /// Whether the clause's choice point is yet to be pushed. See [`Lazy`](super::generator::Lazy).
    pub is_lazy: bool,
    /// Whether a `Mark` is in force.
    pub is_marked: bool,
    /// Changes whenever something may have been trailed.
    pub trail_version: u32,
    /// How much of the slack may have been used, in cells.
    pub heap_used: usize,
    pub stack_used: usize,
    pub unchecked: Unchecked,
}

/// What may have passed its soft limit since the last check for room.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Unchecked {
    pub heap: bool,
    pub frame: bool,
    pub choice: bool,
}

/// A block that has been left open, with the state at its end.
pub struct Path {
    pub block: Block,
    pub state: State,
}

impl State {
    pub fn new(heap_top: Value, heap_base: Value, frame: Value) -> Self {
        Self {
            registers: BTreeMap::new(),
            heap_top,
            claimed: 0,
            heap_base,
            frame,
            stack_base: None,
            choice: None,
            is_lazy: false,
            is_marked: false,
            trail_version: 0,
            heap_used: 0,
            stack_used: 0,
            unchecked: Unchecked::default(),
        }
    }

    pub fn term(&self, register: Register) -> Option<Term> {
        self.registers.get(&register).map(|held| held.term)
    }

    pub fn trails_everything(&self) -> bool {
        self.is_lazy || self.is_marked
    }
}

impl Generator<'_, '_> {
    pub fn register(&self, register: Register) -> Term {
        self.state.registers[&register].term
    }

    pub fn set_register(&mut self, register: Register, term: Term) {
        self.state.registers.insert(register, term.into());
    }

    pub fn copy_register(&mut self, source: Register, target: Register) {
        self.state
            .registers
            .insert(target, self.state.registers[&source]);
    }

    /// Notes what has been found out about a term, in every register that holds it.
    pub fn learn(&mut self, old: Term, new: Term) {
        for held in self
            .state
            .registers
            .values_mut()
            .filter(|held| held.term == old)
        {
            if let Term::Any(word) = old {
                held.original.get_or_insert(word);
            }
            held.term = new;
        }
    }

    /// Drops what was found by following references, because a cell on the way may be assigned to.
    pub fn forget_dereferences(&mut self) {
        for held in self.state.registers.values_mut() {
            if let Some(word) = held.original {
                *held = Term::Any(word).into();
            }
        }
    }

    /// The word to store or to pass for a register.
    pub fn word_of(&mut self, held: Held) -> Value {
        held.original.unwrap_or_else(|| self.cell_of(held.term))
    }

    /// The term as one word, as far as it has been dereferenced.
    pub fn cell_of(&mut self, term: Term) -> Value {
        match term {
            Term::Any(cell)
            | Term::Bound(cell)
            | Term::Compound(cell, _)
            | Term::Integer(cell)
            | Term::Float(_, Some(cell)) => cell,
            Term::Constant(cell) => self.emit.cell(cell),
            Term::NewestChoice => {
                let newest = self.choice();
                self.emit.add(newest, Tag::Integer as i64)
            }
            Term::Float(value, None) => {
                let offset = self.claim(2);
                let header = self.emit.cell(Cell::raw_header(1));
                self.store_on_top(header, offset);
                self.store_on_top(value, offset + WORD);
                let cell = self.pointer_to(offset, Tag::Float);
                self.learn(term, Term::Float(value, Some(cell)));
                cell
            }
        }
    }

    /// Takes room for `cells` cells, and returns their offset from `heap_top`.
    pub fn claim(&mut self, cells: usize) -> i64 {
        self.state.unchecked.heap = true;
        self.state.heap_used += cells;
        self.state.claimed += cells as i64 * WORD;
        self.state.claimed - cells as i64 * WORD
    }

    pub fn pointer_to(&mut self, offset: i64, tag: Tag) -> Value {
        self.emit.add(self.state.heap_top, offset + tag as i64)
    }

    pub fn store_on_top(&mut self, value: Value, offset: i64) {
        let address = self.on_heap(self.state.heap_top);
        self.emit.store(value, address, offset);
    }

    pub fn heap_top(&mut self) -> Value {
        self.pointer_to(self.state.claimed, Tag::Reference)
    }

    /// The address that a cell points to, plus its tag. The sum folds into the load or store that uses it.
    pub fn on_heap(&mut self, cell: Value) -> Value {
        self.emit.ins().iadd(self.state.heap_base, cell)
    }

    /// The address of a frame or a choice point.
    pub fn on_stack(&mut self, record: Value) -> Value {
        let base = self
            .state
            .stack_base
            .unwrap_or_else(|| self.emit.get(Field::STACK_BASE));
        self.emit
            .ins()
            .iadd(*self.state.stack_base.insert(base), record)
    }

    pub fn choice(&mut self) -> Value {
        let choice = self
            .state
            .choice
            .unwrap_or_else(|| self.emit.get(Field::CHOICE));
        *self.state.choice.insert(choice)
    }

    pub fn note_trailing(&mut self) {
        self.trail_versions += 1;
        self.state.trail_version = self.trail_versions;
    }

    /// Leaves the current block open, to be continued or joined later.
    pub fn suspend(&mut self) -> Path {
        Path {
            block: self.emit.current(),
            state: self.state.clone(),
        }
    }

    /// A new block, for a branch to go to with the present state.
    pub fn fork(&mut self) -> Path {
        Path {
            block: self.emit.block(),
            state: self.state.clone(),
        }
    }

    pub fn resume(&mut self, path: Path) {
        self.emit.enter(path.block);
        self.state = path.state;
    }

    /// Goes on from where these paths meet. There is at least one.
    pub fn join(&mut self, mut paths: Vec<Path>) {
        if paths.len() == 1 {
            return self.resume(paths.swap_remove(0));
        }
        if let Some(warm) = paths.iter().find(|path| !self.emit.is_cold(path.block)) {
            self.emit.enter(warm.block);
        }
        let (block, states) = (self.emit.block(), paths.iter().map(|path| &path.state));
        let mut joined = paths[0].state.clone();
        let mut parameters = Vec::new();
        let mut parameter = |source: Source, kind| {
            parameters.push(source);
            self.emit.parameter(block, kind)
        };
        if states
            .clone()
            .any(|state| (state.heap_top, state.claimed) != (joined.heap_top, joined.claimed))
        {
            (joined.heap_top, joined.claimed) = (parameter(Source::HeapTop, I64), 0);
        }
        if states
            .clone()
            .any(|state| state.heap_base != joined.heap_base)
        {
            joined.heap_base = parameter(Source::HeapBase, I64);
        }
        if states.clone().any(|state| state.frame != joined.frame) {
            joined.frame = parameter(Source::Frame, I64);
        }
        joined.registers.retain(|&register, held| {
            let all = states
                .clone()
                .map(|state| state.registers.get(&register).copied());
            let Some(all) = all.collect::<Option<Vec<_>>>() else {
                return false;
            };
            let is_dereferenced = all.iter().any(|other| other.original.is_some());
            if is_dereferenced && all.iter().any(|other| other.word() != held.word()) {
                *held = Term::Any(parameter(Source::Word(register), I64)).into();
                return true;
            }
            held.original = held.word().filter(|_| is_dereferenced);
            if all.iter().any(|other| other.term != held.term) {
                held.term = match (common(&all), held.original) {
                    (None, _) => Term::Float(parameter(Source::Float(register), F64), None),
                    (Some(Known::Nothing), Some(word)) => Term::Any(word),
                    (Some(known), _) => known.with(parameter(Source::Cell(register), I64)),
                };
            }
            true
        });
        let is_unboxed = |register| {
            states
                .clone()
                .any(|state| matches!(state.term(register), Some(Term::Float(_, None))))
        };
        let boxes_floats = parameters.iter().any(|source| {
            matches!(*source, Source::Cell(register) | Source::Word(register) if is_unboxed(register))
        });
        if boxes_floats && !parameters.contains(&Source::HeapTop) {
            parameters.push(Source::HeapTop);
            (joined.heap_top, joined.claimed) = (self.emit.parameter(block, I64), 0);
        }

        for path in paths {
            self.resume(path);
            // Boxing a float moves the heap's top, so that is read last.
            let mut arguments: Vec<Value> =
                parameters.iter().map(|source| self.read(*source)).collect();
            if let Some(position) = parameters
                .iter()
                .position(|source| *source == Source::HeapTop)
            {
                arguments[position] = self.heap_top();
            }
            self.emit.jump(block, &arguments);
            joined.stack_base = joined
                .stack_base
                .filter(|&base| Some(base) == self.state.stack_base);
            joined.choice = joined
                .choice
                .filter(|&choice| Some(choice) == self.state.choice);
            joined.heap_used = joined.heap_used.max(self.state.heap_used);
            joined.stack_used = joined.stack_used.max(self.state.stack_used);
            joined.unchecked.heap |= self.state.unchecked.heap;
            joined.unchecked.frame |= self.state.unchecked.frame;
            joined.unchecked.choice |= self.state.unchecked.choice;
            if joined.trail_version != self.state.trail_version {
                self.trail_versions += 1;
                joined.trail_version = self.trail_versions;
            }
        }
        self.resume(Path {
            block,
            state: joined,
        });
    }

    fn read(&mut self, source: Source) -> Value {
        match source {
            Source::HeapTop => self.state.heap_top,
            Source::HeapBase => self.state.heap_base,
            Source::Frame => self.state.frame,
            Source::Cell(register) => self.cell_of(self.register(register)),
            Source::Word(register) => self.word_of(self.state.registers[&register]),
            Source::Float(register) => match self.register(register) {
                Term::Float(value, _) => value,
                _ => unreachable!("the register holds a float on every path"),
            },
        }
    }
}

/// What a joining path passes for one of the block's parameters.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    HeapTop,
    HeapBase,
    Frame,
    Word(Register),
    Cell(Register),
    Float(Register),
}

/// What can be known about a cell without having it.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    Nothing,
    Bound,
    Compound(Cell),
    Integer,
}

impl Known {
    fn of(term: Term) -> Self {
        match term {
            Term::Any(_) => Self::Nothing,
            Term::Compound(_, key) => Self::Compound(key),
            Term::Integer(_) | Term::NewestChoice => Self::Integer,
            Term::Constant(cell) if cell.tag() == Tag::Integer => Self::Integer,
            Term::Bound(_) | Term::Constant(_) | Term::Float(..) => Self::Bound,
        }
    }

    fn with(self, cell: Value) -> Term {
        match self {
            Self::Nothing => Term::Any(cell),
            Self::Bound => Term::Bound(cell),
            Self::Compound(key) => Term::Compound(cell, key),
            Self::Integer => Term::Integer(cell),
        }
    }
}

/// What holds for all the terms, or `None` if they are all floats and can stay unboxed.
fn common(all: &[Held]) -> Option<Known> {
    if all.iter().all(|held| matches!(held.term, Term::Float(..))) {
        return None;
    }
    all.iter()
        .map(|held| Known::of(held.term))
        .reduce(|left, right| match (left, right) {
            _ if left == right => left,
            (Known::Nothing, _) | (_, Known::Nothing) => Known::Nothing,
            _ => Known::Bound,
        })
}
