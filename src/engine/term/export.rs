//! Copying terms off a heap, for a host.
//!
//! Before a term is copied, it is measured as a tree, with each shared subterm counted every time.
//! Otherwise a small term with much sharing could exhaust the time or memory of host code that walks
//! it.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Compound, Node, Term};
use crate::atom::{Atom, Atoms};
use crate::diagnostic::variable_names;
use crate::error::Stop;
use crate::stream::Alarm;
use crate::term::{Cell, Heap, Number, Tag, View};

/// How many subterms are kept of a term that cannot be copied whole.
const ABRIDGED_SIZE: usize = 1000;
/// The extra bytes in a compound term: its reference counts, and the headers of its two allocations.
const ALLOCATION_OVERHEAD: usize = 48;

/// Why a term cannot cross between host and engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    Cyclic,
    TooLarge,
    NotFinite,
    Stopped(Stop),
}

/// Looks at a query's alarm now and then, while a term is copied.
#[derive(Default)]
pub(super) struct Pace<'engine> {
    pub alarm: Option<&'engine Alarm>,
    steps: usize,
}

impl Pace<'_> {
    #[inline]
    pub fn step(&mut self) -> Result<(), Unfit> {
        self.steps += 1;
        match self.alarm {
            Some(alarm) if self.steps.is_multiple_of(1024) => alarm.check().map_err(Unfit::Stopped),
            _ => Ok(()),
        }
    }
}

/// A copy in progress. Its terms share their variables.
pub struct Export<'engine> {
    heap: &'engine Heap,
    atoms: &'engine Atoms,
    pace: Pace<'engine>,
    variables: HashMap<Cell, Term>,
    /// Subterms that the host has already. They are not entered, and take no room.
    known: HashMap<Cell, Term>,
    /// Whether each compound term that is copied becomes known.
    remembers: bool,
    /// The name of a list cell, which for a host is the same in every dialect. It is not the atom's
    /// own text, because every thread would be counting references to that.
    dot: Option<Arc<str>>,
    /// How many more bytes may be copied.
    room: usize,
}

/// A compound term is made once its arguments have been.
enum Step {
    Enter(Cell),
    Leave(Cell, Atom),
}

impl<'engine> Export<'engine> {
    pub fn new(heap: &'engine Heap, atoms: &'engine Atoms, room: usize) -> Self {
        Self {
            heap,
            atoms,
            pace: Pace::default(),
            variables: HashMap::default(),
            known: HashMap::default(),
            remembers: false,
            dot: None,
            room,
        }
    }

    /// A long copy then ends when the alarm goes off.
    pub fn heeding(mut self, alarm: &'engine Alarm) -> Self {
        self.pace.alarm = Some(alarm);
        self
    }

    /// Gives these terms for these cells, which must hold the same ground terms.
    pub fn knowing(mut self, known: impl Iterator<Item = (Cell, Term)>) -> Self {
        let heap = self.heap;
        self.known
            .extend(known.map(|(cell, term)| (heap.deref(cell), term)));
        self
    }

    /// Later terms then share what they have in common with earlier ones.
    pub fn remembering(mut self) -> Self {
        self.remembers = true;
        self
    }

    /// How many more bytes may be copied.
    pub fn room(&self) -> usize {
        self.room
    }

    /// Counts something else that the host is given.
    pub fn take_room(&mut self, bytes: usize) -> Result<(), Unfit> {
        self.room = self.room.checked_sub(bytes).ok_or(Unfit::TooLarge)?;
        Ok(())
    }

    /// Terms with the same occurrences of variables as these, but without what is known.
    pub fn unknown_parts(&mut self, terms: impl Iterator<Item = Cell>) -> Vec<Cell> {
        let mut parts = Vec::new();
        for term in terms {
            if self.known.is_empty() {
                parts.extend((!self.heap.is_ground(term)).then_some(term));
            } else if self.measure(term, |variable| parts.push(variable)).is_err() {
                parts.push(term);
            }
        }
        parts
    }

    /// Names the variables that are `named`, and any other that `terms` mention more than once.
    pub fn name_variables(&mut self, terms: &[Cell], named: &[(Cell, &str)]) {
        for (cell, name) in variable_names(self.heap, terms, named) {
            let name = (name != "_").then(|| name.into());
            self.variables.insert(cell, Term::variable(name));
        }
    }

    /// The host's form of an unbound variable.
    pub fn variable(&mut self, variable: Cell) -> Term {
        let entry = self.variables.entry(variable);
        entry.or_insert_with(Term::var).clone()
    }

    pub fn term(&mut self, term: Cell) -> Result<Term, Unfit> {
        self.room -= self.measure(term, |_| {})?;
        self.copy(term, |_| true)
    }

    /// A copy of the term. If it is cyclic or too large, only its beginning is copied, with `...`
    /// for what is left out.
    pub fn abridged(&mut self, term: Cell) -> Term {
        let mut seen = HashSet::default();
        let is_wanted = |term| seen.len() < ABRIDGED_SIZE && seen.insert(term);
        let copy = self.term(term).or_else(|_| self.copy(term, is_wanted));
        copy.unwrap_or_else(|_| "...".into())
    }

    #[inline]
    fn known(&self, term: Cell) -> Option<&Term> {
        (!self.known.is_empty()).then(|| self.known.get(&self.heap.deref(term)))?
    }

    /// The bytes that a copy would take, if it can be made. Shows `visit` each variable on the way.
    fn measure(&mut self, root: Cell, mut visit: impl FnMut(Cell)) -> Result<usize, Unfit> {
        // A tree has no more arguments than the heap has cells. Only past that may there be a cycle.
        let (mut bytes, mut arguments, mut is_acyclic) = (0, 0, false);
        let mut pending = Vec::new();
        let mut next = Some(root);
        while let Some(term) = next {
            self.pace.step()?;
            let term = self.heap.deref(term);
            bytes += size_of::<Term>();
            if term.is_variable() {
                visit(term);
            } else if self.known(term).is_none() {
                if let Some(functor) = self.heap.functor(term) {
                    bytes += self.atoms.text(functor.name).len();
                }
                if term.is_compound() {
                    bytes += size_of::<Compound>() + ALLOCATION_OVERHEAD;
                    arguments += self.heap.arguments(term).len();
                    pending.extend(self.heap.arguments(term).iter().rev());
                } else if term.tag() == Tag::BigInteger {
                    bytes += size_of_val(self.heap.raw_words(term));
                }
            }
            if !is_acyclic && (bytes > self.room || arguments > self.heap.top()) {
                if !self.heap.is_acyclic(root) {
                    return Err(Unfit::Cyclic);
                }
                is_acyclic = true;
            }
            if bytes > self.room {
                return Err(Unfit::TooLarge);
            }
            next = pending.pop();
        }
        self.heap.spend(bytes / size_of::<Term>());
        Ok(bytes)
    }

    /// Copies the term, entering only the compound subterms that `admits` lets it.
    fn copy(&mut self, term: Cell, mut admits: impl FnMut(Cell) -> bool) -> Result<Term, Unfit> {
        let (mut steps, mut made) = (Vec::new(), Vec::new());
        let mut step = Step::Enter(term);
        loop {
            self.pace.step()?;
            let term = match step {
                Step::Enter(term) if let Some(known) = self.known(term) => known.clone(),
                Step::Enter(term) => match self.heap.view(term) {
                    View::Variable(variable) => self.variable(variable),
                    View::Number(Number::Integer(value)) => Term(Node::Integer(value)),
                    View::Number(Number::Big(value)) => Term::integer(value),
                    View::Number(Number::Float(value)) => Term(Node::Float(value)),
                    View::Atom(atom) => Term(Node::Atom(self.atoms.shared_text(atom))),
                    View::String => Term::string(self.heap.string(term).unwrap_or_default()),
                    View::Compound(functor) if admits(self.heap.deref(term)) => {
                        let arguments = self.heap.arguments(term);
                        steps.push(Step::Leave(term, functor.name));
                        steps.extend(arguments[1..].iter().rev().copied().map(Step::Enter));
                        step = Step::Enter(arguments[0]);
                        continue;
                    }
                    View::Compound(_) => "...".into(),
                },
                Step::Leave(term, name) => {
                    let first = made.len() - self.heap.arguments(term).len();
                    let name = match self.heap.split_list(term) {
                        Some(_) => self.dot.get_or_insert_with(|| ".".into()).clone(),
                        None => self.atoms.shared_text(name),
                    };
                    let copy = Term::from_parts(name, made.drain(first..).collect());
                    if self.remembers {
                        self.known.insert(self.heap.deref(term), copy.clone());
                    }
                    copy
                }
            };
            let Some(next) = steps.pop() else {
                return Ok(term);
            };
            made.push(term);
            step = next;
        }
    }
}
