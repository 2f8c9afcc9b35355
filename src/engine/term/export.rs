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
}

/// A copy in progress. Its terms share their variables.
pub struct Export<'engine> {
    heap: &'engine Heap,
    atoms: &'engine Atoms,
    variables: HashMap<Cell, Term>,
    /// The name of a list cell, which for a host is the same in every dialect.
    dot: Arc<str>,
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
            variables: HashMap::default(),
            dot: if atoms.is_swi() {
                ".".into()
            } else {
                atoms.shared_text(Atom::DOT)
            },
            room,
        }
    }

    /// How many more bytes may be copied.
    pub fn room(&self) -> usize {
        self.room
    }

    pub fn are_ground(&self, terms: &[Cell]) -> bool {
        terms.iter().all(|&term| self.heap.is_ground(term))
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
        if !self.heap.is_acyclic(term) {
            return Err(Unfit::Cyclic);
        }
        self.room -= self.measure(term).ok_or(Unfit::TooLarge)?;
        Ok(self.copy(term, |_| true))
    }

    /// The whole term if it can be copied, and otherwise its beginning, with `...` for what is left
    /// out.
    pub fn abridged(&mut self, term: Cell) -> Term {
        self.term(term).unwrap_or_else(|_| {
            let mut seen = HashSet::default();
            self.copy(term, |term| seen.len() < ABRIDGED_SIZE && seen.insert(term))
        })
    }

    /// The bytes that an acyclic term takes, unless there is no room for them.
    fn measure(&self, term: Cell) -> Option<usize> {
        let mut bytes = 0;
        let mut pending = Vec::new();
        let mut next = Some(term);
        while let Some(term) = next {
            let term = self.heap.deref(term);
            bytes += size_of::<Term>();
            if let Some(functor) = self.heap.functor(term) {
                bytes += self.atoms.text(functor.name).len();
            }
            if term.is_compound() {
                bytes += size_of::<Compound>() + ALLOCATION_OVERHEAD;
                pending.extend(self.heap.arguments(term).iter().rev());
            } else if term.tag() == Tag::BigInteger {
                bytes += size_of_val(self.heap.raw_words(term));
            }
            if bytes > self.room {
                return None;
            }
            next = pending.pop();
        }
        self.heap.spend(bytes / size_of::<Term>());
        Some(bytes)
    }

    /// Copies the term. A compound subterm that `admits` rejects is left out.
    fn copy(&mut self, term: Cell, mut admits: impl FnMut(Cell) -> bool) -> Term {
        let (mut steps, mut made) = (Vec::new(), Vec::new());
        let mut step = Step::Enter(term);
        loop {
            let term = match step {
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
                        Some(_) => self.dot.clone(),
                        None => self.atoms.shared_text(name),
                    };
                    Term::from_parts(name, made.drain(first..).collect())
                }
            };
            let Some(next) = steps.pop() else {
                return term;
            };
            made.push(term);
            step = next;
        }
    }
}
