//! Copying a host's terms onto a heap.

use std::sync::Arc;

use foldhash::HashMap;

use super::export::Pace;
use super::{Node, Term, Unfit, Variable};
use crate::atom::{Atoms, Functor};
use crate::stream::Alarm;
use crate::term::{Cell, Heap, Number};

/// A copy in progress. Its terms share their variables. It lasts only until the next collection.
#[derive(Default)]
pub struct Import<'engine> {
    pace: Pace<'engine>,
    /// If they are wanted: the largest ground parts of the terms, each with a place that holds it.
    pub ground_parts: Option<Vec<(Cell, Term)>>,
    /// The variables, keyed by address. Each entry holds its `Arc`, so that the address is not reused.
    variables: HashMap<usize, (Arc<Variable>, Cell)>,
    /// Whether the term is only to be written, and so may hold what the dialect lacks.
    is_for_display: bool,
}

impl<'engine> Import<'engine> {
    /// A ground part that is smaller than this is as quick to copy back as to look up.
    const LARGE: u32 = 32;

    /// A long copy ends when the alarm goes off.
    pub fn heeding(alarm: &'engine Alarm) -> Self {
        let mut import = Self::default();
        import.pace.alarm = Some(alarm);
        import
    }

    pub(super) fn for_display() -> Self {
        Self {
            is_for_display: true,
            ..Self::default()
        }
    }

    /// Makes `variable` stand for `cell`, instead of for a new variable.
    pub fn identify(&mut self, variable: &Term, cell: Cell) {
        if let Node::Variable(variable) = &variable.0 {
            self.variable(variable, || cell);
        }
    }

    /// Builds the term in at most `room` bytes.
    pub fn term(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        term: &Term,
        room: usize,
    ) -> Result<Cell, Unfit> {
        let used = |heap: &Heap, atoms: &Atoms| heap.top() * size_of::<Cell>() + atoms.bytes();
        let limit = used(heap, atoms).saturating_add(room);
        let root = heap.new_variable().position();
        let mut pending = Vec::new();
        let mut next = Some((root, term));
        // While a ground part is being copied, how many terms were pending before it.
        let mut outside_part = None;
        while let Some((position, term)) = next {
            self.pace.step()?;
            outside_part.take_if(|&mut waiting| pending.len() < waiting);
            if let (Some(parts), None) = (&mut self.ground_parts, outside_part) {
                let summary = term.summary();
                // In the default dialect a string comes back as a list of codes.
                let is_altered = summary.has_string && !atoms.is_swi();
                if summary.size >= Self::LARGE && !summary.has_variable && !is_altered {
                    parts.push((Cell::reference(position), term.clone()));
                    outside_part = Some(pending.len());
                }
            }
            heap.cells[position] = match &term.0 {
                Node::Variable(variable) => self.variable(variable, || Cell::reference(position)),
                Node::Integer(value) => heap.new_integer(*value),
                Node::BigInteger(value) => heap.new_number(&Number::Big((**value).clone())),
                Node::Float(value) if value.is_finite() => heap.new_float(*value),
                Node::Float(value) if atoms.is_swi() => {
                    heap.new_float(if value.is_nan() { f64::NAN } else { *value })
                }
                Node::Float(value) if self.is_for_display => {
                    atoms.intern(&value.to_string().to_lowercase()).into()
                }
                Node::Float(_) => return Err(Unfit::NotFinite),
                Node::Atom(text) => atoms.intern_iso(text, 0).into(),
                Node::String(text) if text.len() > room.min(Heap::MAX_STRING_BYTES) => {
                    return Err(Unfit::TooLarge);
                }
                Node::String(text) if atoms.is_swi() || self.is_for_display => {
                    heap.new_string(text)
                }
                Node::String(text) => {
                    heap.new_list(text.chars().map(|code| Cell::count(code as usize)))
                }
                Node::Compound(compound) if compound.arguments.len() <= Functor::MAX_ARITY => {
                    let name = atoms.intern_iso(&compound.name, compound.arguments.len());
                    let cell = heap.new_skeleton(Functor::new(name, compound.arguments.len()));
                    pending.extend(heap.argument_positions(cell).zip(&compound.arguments).rev());
                    cell
                }
                Node::Compound(_) => return Err(Unfit::TooLarge),
            };
            if used(heap, atoms) > limit {
                return Err(Unfit::TooLarge);
            }
            next = pending.pop();
        }
        heap.spend(heap.top() - root);
        Ok(heap.cells[root])
    }

    /// The variables met so far that have a name.
    pub(super) fn names(&self) -> impl Iterator<Item = (Cell, &str)> {
        let named = self.variables.values();
        named.filter_map(|(variable, cell)| Some((*cell, variable.name.as_deref()?)))
    }

    fn variable(&mut self, variable: &Arc<Variable>, new: impl FnOnce() -> Cell) -> Cell {
        let entry = self.variables.entry(Arc::as_ptr(variable).addr());
        entry.or_insert_with(|| (variable.clone(), new())).1
    }
}
