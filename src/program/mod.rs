//! The database: which predicates there are, and their clauses.
//!
//! Each module has a name [`Space`]. So has the library, whose goals look nowhere else: a program can
//! define its own `append/3` without changing what the library does.

mod clause;
mod clauses;
mod index;
mod mode;
mod modules;
mod name;
mod retired;
mod seal;

use std::sync::Arc;

pub use clause::Clause;
pub use clauses::{ClauseList, Cursor, End};
pub use mode::Mode;
pub use modules::{Concealed, MetaDeclaration, Module, Modules};
pub use name::{Name, Space};
pub use retired::InUse;
pub use seal::{Seal, SealedNames};

use crate::atom::{Atom, Functor};
use crate::code::{BuiltinId, Code, PredicateId, SourceId};
use crate::collections::{Freezable, IndexMap};
use crate::term::Stored;
use retired::Retired;

#[derive(Clone, Default)]
pub enum Definition {
    /// Mentioned, but neither defined nor yet looked for elsewhere.
    #[default]
    Unknown,
    Clauses(Arc<ClauseList>),
    Builtin(BuiltinId),
    /// A name for a predicate of another space, which is defined by clauses.
    Alias(PredicateId),
}

#[derive(Clone, Default)]
pub struct Predicate {
    pub definition: Definition,
    pub dynamic: bool,
    /// How often a change to its clauses has discarded its procedure or its inspector.
    pub procedures_lost: u8,
    pub discontiguous: bool,
    pub multifile: bool,
    /// Whether `clause/2` may read it, even if it is static.
    pub public: bool,
    /// Whether its clauses are `=>` rules. While it has none, this means nothing.
    pub single_sided: bool,
    /// Whether a clause has had a string for its first argument. Only a search tells strings apart.
    pub has_string_keys: bool,
    /// The source that defined or declared it.
    pub source: Option<SourceId>,
    /// The exporter's slot, if the name is imported. For a bridge, the predicate that it leads to.
    pub import: Option<PredicateId>,
    pub meta: Option<Arc<MetaDeclaration>>,
    /// Whether even its own module must call it by way of a bridge, to have its arguments qualified.
    pub is_bridged: bool,
    pub transparent: bool,
    pub is_tabled: bool,
    /// One for each argument, if the predicate is tabled with answer modes.
    pub modes: Option<Arc<[Mode]>>,
    /// Whether incremental tables follow its changes, and its own tables follow those of others.
    pub is_incremental: bool,
    /// Whether some clause, in any module, was compiled on the assumption that the name means the
    /// library's predicate. It is kept on the name's slot in `user`.
    pub assumed_standard: bool,
    /// How many times its list of clauses has been replaced. A search in progress names its list by
    /// this.
    epoch: u32,
}

impl Predicate {
    /// The clauses, if it is defined by clauses in its own name space.
    #[inline]
    pub fn clauses(&self) -> Option<&ClauseList> {
        match &self.definition {
            Definition::Clauses(clauses) => Some(clauses),
            _ => None,
        }
    }

    /// Whether the host has defined it in Rust. Its one clause is then hidden from the program.
    pub fn is_foreign(&self) -> bool {
        self.source == Some(SourceId::LIBRARY)
    }

    pub fn epoch(&self) -> u32 {
        self.epoch
    }
}

const GUESSES: usize = 32;

#[derive(Clone)]
pub struct Program {
    /// A predicate's slot is its position here. None is ever removed.
    predicates: Freezable<IndexMap<(Functor, Space), Predicate>>,
    /// The slots that were found last, by a few bits of their names. `assertz/1`, `clause/2` and
    /// their kin find a predicate by name at each call, and checking a guess is quicker than hashing.
    guesses: [std::cell::Cell<u32>; GUESSES],
    pub modules: Freezable<Modules>,
    pub seal: Option<Arc<Seal>>,
    sources: Freezable<Vec<Arc<str>>>,
    retired: Retired,
    /// The incremental predicates whose clauses have changed, until the tables hear of it.
    changes: Vec<PredicateId>,
    /// Terms that the loader is about to add. They count as memory, and keep their atoms alive.
    held: Vec<Stored>,
    /// How many clauses have been erased. A search ignores the erasures made after it began.
    generation: u64,
    /// How many clauses have been added, which gives each a rank of its own.
    additions: i64,
    bytes: usize,
    pub constraints: ConstraintFlags,
}

/// How constraints and waking work, in clauses that are compiled and goals that are called from now on.
#[derive(Clone, Copy, Default)]
pub struct ConstraintFlags {
    /// Whether `library(clpfd)` has been imported. Until then they are GNU Prolog's.
    pub is_clpfd: bool,
    /// The flag `clpfd_monotonic`.
    pub is_monotonic: bool,
    /// Whether a goal that may have effects has ever been made to wait for a variable.
    pub wakes_effects: bool,
}

impl Default for Program {
    fn default() -> Self {
        Self {
            predicates: Freezable::default(),
            guesses: Default::default(),
            modules: Freezable::default(),
            seal: None,
            sources: Freezable::Own(["library", "asserted", "host"].map(Arc::from).into()),
            retired: Retired::default(),
            changes: Vec::new(),
            held: Vec::new(),
            generation: 0,
            additions: 0,
            constraints: ConstraintFlags::default(),
            bytes: 0,
        }
    }
}

impl Program {
    const BYTES_PER_PREDICATE: usize = 512;
    const BYTES_PER_HELD_TERM: usize = 96;

    #[inline(always)]
    pub fn find(&self, functor: Functor, space: Space) -> Option<PredicateId> {
        let guess = &self.guesses[(functor.name.number() as usize ^ functor.arity()) % GUESSES];
        let slot = guess.get() as usize;
        match self.predicates.get_index(slot) {
            Some((&name, _)) if name == (functor, space) => Some(PredicateId(slot)),
            _ => (self.look_up(functor, space)).inspect(|slot| guess.set(slot.0 as u32)),
        }
    }

    #[inline(never)]
    fn look_up(&self, functor: Functor, space: Space) -> Option<PredicateId> {
        let slot = self.predicates.get_index_of(&(functor, space));
        slot.map(PredicateId)
    }

    /// The predicate's slot, which it is given now if it has none.
    pub fn slot(&mut self, functor: Functor, space: Space) -> PredicateId {
        self.find(functor, space).unwrap_or_else(|| {
            let (position, _) = self
                .predicates
                .insert_full((functor, space), Predicate::default());
            PredicateId(position)
        })
    }

    /// Whether a clause or a query, in any module, has ever had a goal with this functor.
    pub fn mentions(&self, functor: Functor) -> bool {
        self.find(functor, Space::User).is_some() || self.modules.links(functor).next().is_some()
    }

    /// Makes the program quick to clone, however many predicates it has.
    pub fn freeze(&mut self) {
        self.predicates.freeze();
        self.modules.freeze();
        self.sources.freeze();
    }

    /// Whether no predicate has been changed, added or linked since it was frozen.
    pub fn is_frozen(&self) -> bool {
        matches!(self.predicates, Freezable::Frozen(_))
    }

    pub fn slots(&self) -> impl ExactSizeIterator<Item = PredicateId> + use<> {
        (0..self.predicates.len()).map(PredicateId)
    }

    #[inline]
    pub fn name(&self, slot: PredicateId) -> (Functor, Space) {
        self.predicates.keys()[slot.0]
    }

    pub fn full_name(&self, slot: PredicateId) -> Name {
        let (functor, space) = self.name(slot);
        Name::new(functor, space)
    }

    /// The slot that a goal in this space calls.
    #[inline]
    pub fn slot_to_call(&mut self, functor: Functor, space: Space) -> PredicateId {
        let slot = self.slot(functor, space);
        if self[slot].is_bridged {
            self.slot(functor, Space::Bridges(space.module()))
        } else {
            slot
        }
    }

    /// The program's own predicates, in all its modules: those that it has given clauses, or declared.
    pub fn user_predicates(&self) -> impl Iterator<Item = (Functor, &Predicate)> {
        let own = self.predicates.iter().filter(|((_, space), predicate)| {
            space.is_module()
                && predicate.clauses().is_some()
                && self.modules.concealed(*space) != Some(Concealed::Tests)
        });
        own.map(|((functor, _), predicate)| (*functor, predicate))
    }

    /// The names of the program's own predicates, and the atoms in their clauses.
    pub fn user_atoms(&self) -> impl Iterator<Item = Atom> {
        self.user_predicates().flat_map(|(functor, predicate)| {
            let inside = predicate.clauses().into_iter().flat_map(ClauseList::atoms);
            inside.chain([functor.name])
        })
    }

    /// The number for a source with this name.
    pub fn source(&mut self, name: &str) -> SourceId {
        let reserved = SourceId::HOST.0 as usize + 1;
        let known = self.sources[reserved..]
            .iter()
            .position(|known| **known == *name);
        SourceId(known.map_or_else(
            || {
                self.sources.push(name.into());
                self.sources.len() - 1
            },
            |position| position + reserved,
        ) as u32)
    }

    /// Gives the predicate another definition. Calls in progress go on with the old one.
    pub fn replace(&mut self, slot: PredicateId, definition: Definition) {
        let predicate = &mut self.predicates[slot.0];
        let old = std::mem::replace(&mut predicate.definition, definition);
        let new_bytes = predicate.clauses().map_or(0, ClauseList::bytes);
        self.bytes += new_bytes;
        if let Definition::Clauses(old) = old {
            self.bytes -= old.bytes();
            // A new list that is not empty shares its clauses with the old one.
            let unshared = old.bytes().saturating_sub(new_bytes);
            self.retired.add_list(slot, predicate.epoch, old, unshared);
            predicate.epoch = predicate.epoch.wrapping_add(1);
        }
    }

    #[inline]
    pub fn note_change(&mut self, slot: PredicateId) {
        if self[slot].is_incremental && !self.changes.contains(&slot) {
            self.changes.push(slot);
        }
    }

    #[inline]
    pub fn take_change(&mut self) -> Option<PredicateId> {
        self.changes.pop()
    }

    /// Adds a clause to a predicate that is defined by clauses.
    pub fn add(&mut self, slot: PredicateId, clause: Clause, end: End) {
        self.note_change(slot);
        self.additions += 1;
        let rank = self.newest_rank(end);
        let predicate = &mut self.predicates[slot.0];
        let Definition::Clauses(clauses) = &mut predicate.definition else {
            return;
        };
        let clauses = Arc::make_mut(clauses);
        for outdated in clauses.take_procedures() {
            self.retired.add_procedure(outdated);
        }
        self.bytes += clause.bytes();
        clauses.add(clause, rank, end);
        if clauses.wastes_memory(1) {
            self.compact(slot);
        } else if predicate.dynamic {
            clauses.index_if_large();
        }
    }

    /// Erases the clause of a dynamic predicate that a search found at `position`, unless it is gone already.
    pub fn erase(&mut self, slot: PredicateId, epoch: u32, mut position: usize) {
        if self[slot].epoch != epoch {
            let found = self[slot]
                .clauses()
                .and_then(|now| now.position_of(self.clauses_at(slot, epoch).rank(position)));
            let Some(moved) = found else { return };
            position = moved;
        }
        self.note_change(slot);
        let Definition::Clauses(clauses) = &mut self.predicates[slot.0].definition else {
            return;
        };
        self.generation += 1;
        let clauses = Arc::make_mut(clauses);
        for outdated in clauses.take_procedures() {
            self.retired.add_procedure(outdated);
        }
        clauses.erase(position, self.generation);
        // A list that only shrinks needs no new memory, so it is compacted later than one that grows.
        if clauses.wastes_memory(6) {
            self.compact(slot);
        }
    }

    /// Swaps the predicate's list for one without its erased clauses.
    pub fn compact(&mut self, slot: PredicateId) {
        if let Some(compacted) = self[slot]
            .clauses()
            .map(|clauses| clauses.filter_map(|clause| Some(clause.clone())))
        {
            self.replace(slot, Definition::Clauses(Arc::new(compacted)));
        }
    }

    /// The epoch and the list of a predicate that is defined by clauses.
    #[inline(always)]
    pub fn current_clauses(&self, slot: PredicateId) -> (u32, &ClauseList) {
        let predicate = &self[slot];
        let clauses = predicate.clauses().expect("it is defined by clauses");
        (predicate.epoch, clauses)
    }

    /// The list that a search began in.
    #[inline(always)]
    pub fn clauses_at(&self, slot: PredicateId, epoch: u32) -> &ClauseList {
        let predicate = &self[slot];
        match predicate.clauses() {
            Some(clauses) if predicate.epoch == epoch => clauses,
            _ => self.retired.list(slot, epoch),
        }
    }

    /// The rank of the clause that was added last, at this end of its predicate.
    pub fn newest_rank(&self, end: End) -> i64 {
        match end {
            End::Front => -self.additions,
            End::Back => self.additions,
        }
    }

    pub fn hold(&mut self, term: Stored) {
        self.bytes += term.bytes() + Self::BYTES_PER_HELD_TERM;
        self.held.push(term);
    }

    pub fn release_held(&mut self) {
        for term in std::mem::take(&mut self.held) {
            self.bytes -= term.bytes() + Self::BYTES_PER_HELD_TERM;
        }
    }

    /// Gives a rule that a search has found the code that it lacked. The code names predicates by this
    /// engine's numbers, so it goes into this engine's own copy of the list.
    pub fn set_code(&mut self, slot: PredicateId, epoch: u32, position: usize, code: Arc<Code>) {
        let predicate = &mut self.predicates[slot.0];
        match &mut predicate.definition {
            Definition::Clauses(clauses) if predicate.epoch == epoch => {
                self.bytes += code.bytes();
                Arc::make_mut(clauses).set_code(position, code);
            }
            _ => self.retired.add_code(code),
        }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn bytes(&self) -> usize {
        let tables = self.predicates.len() * Self::BYTES_PER_PREDICATE + self.modules.bytes();
        self.bytes + self.retired.bytes() + tables
    }

    /// How much [`Self::drop_retired`] might free.
    pub fn retired_bytes(&self) -> usize {
        self.retired.bytes()
    }

    /// Drops the replaced lists and code, except for what the stacks still point into.
    pub fn drop_retired(&mut self, in_use: InUse) {
        self.retired.keep_only(in_use);
    }

    pub fn each_atom(&self, mut visit: impl FnMut(Atom)) {
        self.modules.each_atom(&mut visit);
        self.held
            .iter()
            .flat_map(Stored::atoms)
            .for_each(&mut visit);
        for ((functor, space), predicate) in self.predicates.iter() {
            visit(functor.name);
            visit(space.module());
            let declaration = predicate.meta.iter().flat_map(|meta| meta.head.atoms());
            declaration.for_each(&mut visit);
            predicate
                .clauses()
                .inspect(|clauses| clauses.atoms().for_each(&mut visit));
        }
        let sealed = self.seal.iter().flat_map(|seal| seal.atoms());
        sealed.for_each(&mut visit);
        self.retired.each_atom(visit);
    }
}

impl std::ops::Index<PredicateId> for Program {
    type Output = Predicate;

    #[inline]
    fn index(&self, slot: PredicateId) -> &Predicate {
        &self.predicates[slot.0]
    }
}

impl std::ops::IndexMut<PredicateId> for Program {
    fn index_mut(&mut self, slot: PredicateId) -> &mut Predicate {
        &mut self.predicates[slot.0]
    }
}
