//! Writing a host's terms. They go onto a heap of their own, so that there is only one writer.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use super::{Import, Term};
use crate::atom::Atoms;
use crate::diagnostic::variable_names;
use crate::error::Stop;
use crate::machine::Machine;
use crate::syntax::{Dialect, MAX_PRIORITY, Operator, Operators, WriteOptions, Writer};
use crate::term::Heap;

/// An engine's dialect, and how its operators differed from the standard ones at some moment, as text.
#[derive(Clone, Default)]
pub struct Notation {
    is_swi: bool,
    changes: Option<Arc<[Change]>>,
}

/// A priority of 0 removes the operator.
type Change = (Arc<str>, Operator);

impl Notation {
    pub fn of(operators: &Operators, atoms: &Atoms) -> Self {
        let standard = Operators::default();
        let removed = standard.iter().filter_map(|(name, operator)| {
            let is_gone = operators.get(name, operator.specifier.fixity()).is_none();
            is_gone.then_some((
                name,
                Operator {
                    priority: 0,
                    ..operator
                },
            ))
        });
        let defined = operators.iter().filter(|&(name, operator)| {
            standard.get(name, operator.specifier.fixity()) != Some(operator)
        });
        let changes = removed.chain(defined);
        let changes = changes.map(|(name, operator)| (atoms.shared_text(name), operator));
        Self {
            is_swi: atoms.is_swi(),
            changes: Some(changes.collect()),
        }
    }

    /// Writes the term quoted, in brackets if its priority is above `priority`.
    pub fn write(&self, term: &Term, priority: u16, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (mut heap, mut atoms, mut dialect) = <(Heap, Atoms, Dialect)>::default();
        if self.is_swi {
            atoms.adopt_swi();
            dialect.is_swi = true;
        }
        for (name, operator) in self.changes.as_deref().unwrap_or_default() {
            let name = atoms.intern(name);
            dialect
                .operators
                .define(name, operator.priority, operator.specifier);
        }
        let mut import = Import::for_display();
        let term = import.term(&mut heap, &mut atoms, term, usize::MAX);
        let term = term.map_err(|_| fmt::Error)?;
        let names = variable_names(&heap, &[term], &Vec::from_iter(import.names()));
        let options = WriteOptions {
            quoted: true,
            priority,
            variable_names: names.into_iter().collect(),
            max_bytes: usize::MAX,
            ..WriteOptions::default()
        };
        // A long text takes long to make. An empty write now and then lets its reader give up.
        let formatter = RefCell::new(formatter);
        let poll = || (formatter.borrow_mut().write_str("")).map_err(|_| Stop::OutputClosed.into());
        let writer = Writer::new(&heap, &atoms, &dialect).polling(&poll);
        let text = writer.text(term, &options);
        formatter.into_inner().pad(&text.map_err(|_| fmt::Error)?)
    }
}

/// An engine's [`Notation`], which is made again only when its operators have changed.
#[derive(Clone, Default)]
pub struct NotationCache(Option<Arc<(Notation, Operators)>>);

impl NotationCache {
    pub fn get(&mut self, m: &Machine) -> Notation {
        let operators = &m.dialect.operators;
        self.0.take_if(|cached| !cached.1.is_shared_with(operators));
        let make = || Arc::new((Notation::of(operators, &m.atoms), operators.clone()));
        self.0.get_or_insert_with(make).0.clone()
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        Notation::default().write(self, MAX_PRIORITY, formatter)
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
