//! A term that has just been read, with the positions and variable names that messages need.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Location, Source};
use crate::machine::Machine;
use crate::syntax::{NamedVariable, ReadTerm, Span, WriteOptions, Writer, quoted_atom};
use crate::term::{Cell, Heap};

#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub source: &'a Arc<Source>,
    pub read: &'a ReadTerm,
}

impl<'a> Written<'a> {
    /// Where the [place](Heap::places) was written, or else the whole term.
    pub fn locate(self, place: Cell) -> Location {
        let positions = &self.read.positions;
        let span = positions.get(place).or(positions.get(self.read.term));
        Location::new(self.source, span.unwrap_or_default())
    }

    /// Where the name of an atom or a compound term was written. For an infix operator, that is all
    /// that lies between the operands.
    pub fn name_span(self, m: &Machine, place: Cell) -> Option<Span> {
        let whole = self.read.positions.get(place)?;
        let mut operands = m
            .heap
            .places(place)
            .filter_map(|it| self.read.positions.get(it));
        let (start, end) = match (operands.next(), operands.next()) {
            (Some(left), Some(right)) if left.start == whole.start => (left.end, right.start),
            _ => {
                let name = quoted_atom(m.text(m.heap.functor(place)?.name));
                (
                    whole.start,
                    whole.start.after(name.as_bytes()).min(whole.end),
                )
            }
        };
        Some(Span { start, end })
    }

    /// The fix that gives a term another name, if it is written as a plain name and arguments.
    pub fn renaming(self, m: &Machine, place: Cell, name: &str) -> Option<(Span, String)> {
        let span = self.name_span(m, place)?;
        let old = quoted_atom(m.text(m.heap.functor(place)?.name));
        let is_plain = self.source.rest_of_line(span.start)?.starts_with(&*old);
        is_plain.then(|| (span, quoted_atom(name).into()))
    }

    pub fn warn(
        self,
        kind: &str,
        place: Cell,
        message: String,
        help: impl Into<String>,
    ) -> Diagnostic {
        self.locate(place)
            .warning(kind, message)
            .with_help(help.into())
    }

    pub fn variable(self, heap: &Heap, term: Cell) -> Option<&'a NamedVariable> {
        let mut all = self.read.variables.iter();
        all.find(|named| heap.deref(named.cell) == heap.deref(term))
    }

    /// A part of the term, with the names that its variables were given.
    pub fn show(self, m: &Machine, part: Cell) -> String {
        let name = |variable| {
            self.variable(&m.heap, variable)
                .map_or("_", |named| &named.name)
        };
        let variables = m.heap.variables(part).into_iter().take(64);
        let options = WriteOptions {
            variable_names: variables
                .map(|variable| (variable, name(variable).into()))
                .collect(),
            spacing: true,
            max_bytes: 100,
            ..WriteOptions::quoted()
        };
        Writer::new(&m.heap, &m.atoms, &m.dialect).abbreviated(part, &options)
    }
}

/// The [places](Heap::places) of an acyclic term and of all its subterms, in the order of the text.
pub fn subterms(heap: &Heap, place: Cell) -> impl Iterator<Item = Cell> {
    let mut pending = vec![place];
    std::iter::from_fn(move || {
        let place = pending.pop()?;
        pending.extend(heap.places(place).rev());
        Some(place)
    })
}

/// The name and arity of an atom or a compound term, to match on.
pub fn signature(m: &Machine, term: Cell) -> Option<(&str, usize)> {
    let functor = m.heap.functor(term)?;
    Some((m.text(functor.name), functor.arity()))
}
