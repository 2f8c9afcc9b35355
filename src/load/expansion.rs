//! The loader's part in `term_expansion/2` and `goal_expansion/2`. The rest is in `expansion.pl`.
//!
//! Once the program has a hook, each term that is read is handed out as a loader goal. What the hooks
//! make of it comes back as *generated* terms, which all have the place of the original. If they leave
//! it alone it is read again, because the positions of its goals last only until a collection.

use super::state::{Generated, Load, Loader};
use crate::analysis::{GOAL_EXPANSION, TERM_EXPANSION, hooks};
use crate::atom::Atom;
use crate::code::SourceId;
use crate::error::{Culprit, Result, Throw};
use crate::machine::Machine;
use crate::syntax::{Positions, ReadTerm};
use crate::term::Cell;

impl Load {
    /// Whether the terms that come next from this source go through the hooks.
    pub fn expands(&self, m: &Machine, source: SourceId) -> bool {
        // A program must not rewrite the tests that judge whether it keeps the rules.
        let is_protected = || {
            m.policy.rules.is_some()
                && !m.policy.binds(source)
                && !m.program.modules.is_concealed(m.source_module())
        };
        let has_hook = |name| hooks(m, m.source_module(), name).next().is_some();
        !self.is_dry_run
            && !self.conditionals.are_skipping()
            && (has_hook(TERM_EXPANSION) || has_hook(GOAL_EXPANSION))
            && !is_protected()
    }
}

impl Generated {
    /// As if the term had been read at its place.
    pub fn read(&self, m: &mut Machine) -> ReadTerm {
        let mut positions = Positions::starting_at(m.heap.top());
        let term = m.heap.new_variable();
        m.heap.cells[term.position()] = m.heap.load(&self.term);
        positions.set(term, self.place.span);
        ReadTerm {
            needs_constraint_operators: false,
            term,
            positions,
            variables: Vec::new(),
        }
    }
}

/// `Term-Bindings`, where `Bindings` is a list of `Name = Variable`.
pub fn with_names(m: &mut Machine, read: &ReadTerm) -> Cell {
    let mut bindings = Vec::new();
    for variable in &read.variables {
        let name = m.atom(&variable.name);
        bindings.push(m.heap.new_compound(Atom::EQUAL, &[name, variable.cell]));
    }
    let bindings = m.heap.new_list(bindings);
    m.heap.new_compound(Atom::MINUS, &[read.term, bindings])
}

/// `expansion_hooks(+Name, -Hooks)`: `Module-Arity` for each, in the order in which they apply.
pub fn expansion_hooks(m: &mut Machine, [name, list]: [Cell; 2]) -> Result<bool> {
    let found = Vec::from_iter(hooks(m, m.source_module(), m.expect_atom(name)?));
    let pair = |slot| {
        let (functor, space) = m.program.name(slot);
        let parts = [space.module().into(), Cell::count(functor.arity())];
        m.heap.new_compound(Atom::MINUS, &parts)
    };
    let pairs = found.into_iter().map(pair).collect();
    m.unify_list(list, pairs)
}

/// `keep_term`: the hooks have not changed the term that was read last.
pub fn keep_term(m: &mut Machine, []: [Cell; 0]) -> Result<bool> {
    let texts = m
        .state::<Loader>()
        .open
        .last_mut()
        .map(|load| &mut load.texts);
    if let Some(text) = texts.and_then(|texts| texts.last_mut())
        && let Some(start) = text.expanding.take()
    {
        (text.at, text.is_kept) = (start, true);
    }
    Ok(true)
}

/// `add_generated(+Term)`: it is loaded next, after any that were generated before it.
pub fn add_generated(m: &mut Machine, [term]: [Cell; 1]) -> Result<bool> {
    let Some(load) = m.state::<Loader>().open.last() else {
        let culprit = Culprit::Text("compile_aux_clauses".into());
        return Err(Throw::permission_error("call", "directive", culprit));
    };
    let source = load.sources().next_back().unwrap_or(load.id);
    let place = load.goals.last().cloned().unwrap_or_default();
    if m.heap
        .tree_size(term, m.memory_left() / size_of::<Cell>())
        .is_none()
    {
        return Err(Throw::representation_error("acyclic_term"));
    }
    let term = m.heap.store(term);
    m.reserve(term.bytes())?;
    m.program.hold(term.clone());
    if let Some(load) = m.state::<Loader>().open.last_mut() {
        load.generated.push_back(Generated {
            term,
            source,
            place,
        });
    }
    Ok(true)
}
